//! One connection, whose calls block the thread that makes them and never wait without end.

use std::collections::HashMap;
use std::error::Error;
use std::future::poll_fn;
use std::io;
use std::time::Duration;

use tokio::runtime::{Builder, Handle, Runtime, RuntimeFlavor};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::task::{self, JoinHandle};
use tokio::time::timeout;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{FromSql, ToSql};
use tokio_postgres::{AsyncMessage, Client, Row, Statement};

use super::failure::{Failure, cause};
use super::target::Target;

/// How long an answer is waited for.
pub(super) const PATIENCE: Duration = Duration::from_secs(30);

/// Every statement finds its rows by an index. The planner must not decide otherwise while the
/// tables are small, since a plan is kept as they grow.
const SETTINGS: &str = "
    SET default_transaction_isolation = 'read committed';
    SET plan_cache_mode = force_generic_plan;
    SET enable_seqscan = off;
    SET enable_hashjoin = off;
    SET enable_mergejoin = off;
    SET jit = off;
    SET lock_timeout = '10s'";

pub(super) type Values<'a> = &'a [&'a (dyn ToSql + Sync)];

pub(super) struct Connection {
    /// None once the connection is lost, so that later calls fail at once.
    client: Option<Client>,
    statements: HashMap<String, Statement>,
    notifications: UnboundedReceiver<String>,
    socket_task: JoinHandle<()>,
    driver: Driver,
}

impl Connection {
    pub(super) fn open(target: &Target) -> Result<Connection, Failure> {
        let failed = |cause| Failure::Connection(format!("cannot connect: {cause}"));
        let driver = Driver::new().map_err(|error| failed(error.to_string()))?;
        let connect = async |mode| {
            target.config.clone().ssl_mode(mode).connect(target.tls.connector.clone()).await
        };
        let connected = driver.run(target.patience(), async {
            match (connect(target.tls.mode).await, target.tls.fallback) {
                (Err(error), Some(mode)) if may_concern_tls(&error) => {
                    connect(mode).await.map_err(|second| match cause(&second) {
                        second if second == cause(&error) => second,
                        second => format!("{}; then: {second}", cause(&error)),
                    })
                }
                (connected, _) => connected.map_err(|error| cause(&error)),
            }
        });
        let (client, mut socket) =
            connected.unwrap_or_else(|| Err(silence(target.patience()))).map_err(failed)?;

        let (notify, notifications) = unbounded_channel();
        let socket_task = driver.runtime().spawn(async move {
            while let Some(Ok(message)) = poll_fn(|context| socket.poll_message(context)).await {
                if let AsyncMessage::Notification(notification) = message {
                    let _ = notify.send(notification.payload().to_owned());
                }
            }
        });
        let (client, statements) = (Some(client), HashMap::new());
        let mut connection = Connection { client, statements, notifications, socket_task, driver };
        connection.script(SETTINGS)?;
        Ok(connection)
    }

    /// Runs one statement, which is prepared once. Outside a transaction it is committed on return.
    pub(super) fn query(&mut self, sql: &str, values: Values<'_>) -> Result<Vec<Row>, Failure> {
        let client = self.client.as_ref().ok_or_else(lost_earlier)?;
        let statements = &mut self.statements;
        let answer = self.driver.run(PATIENCE, async {
            if !statements.contains_key(sql) {
                statements.insert(sql.to_owned(), client.prepare(sql).await?);
            }
            client.query(&statements[sql], values).await
        });
        self.take_answer(answer)
    }

    /// Runs a statement that gives exactly one row unless the store is damaged.
    pub(super) fn one(&mut self, sql: &str, values: Values<'_>) -> Result<Row, Failure> {
        let [row] = self.query(sql, values)?.try_into().map_err(|rows: Vec<_>| {
            Failure::Damaged(format!("a table that must have one row has {}", rows.len()))
        })?;
        Ok(row)
    }

    /// Runs statements that take no values.
    pub(super) fn script(&mut self, sql: &str) -> Result<(), Failure> {
        let client = self.client.as_ref().ok_or_else(lost_earlier)?;
        let answer = self.driver.run(PATIENCE, client.batch_execute(sql));
        self.take_answer(answer)
    }

    fn take_answer<T>(
        &mut self,
        answer: Option<Result<T, tokio_postgres::Error>>,
    ) -> Result<T, Failure> {
        let answer = answer.map_or_else(
            || Err(Failure::lost(silence(PATIENCE))),
            |answer| answer.map_err(Failure::of_statement),
        );
        if matches!(answer, Err(Failure::Connection(_))) {
            self.client = None;
            self.socket_task.abort();
        }
        answer
    }

    /// Whether the server has not hung up, as far as can be told without asking it.
    pub(super) fn is_open(&mut self) -> bool {
        // One turn polls the socket, and the next lets its task read what came.
        self.driver.run(PATIENCE, async {
            task::yield_now().await;
            task::yield_now().await;
        });
        self.client.as_ref().is_some_and(|client| !client.is_closed())
    }

    /// The payloads of the notifications that have come. It waits for the first until `interrupt`
    /// completes or the time is up.
    pub(super) fn notifications(
        &mut self,
        time: Duration,
        interrupt: impl Future<Output = ()> + Send,
    ) -> Result<Vec<String>, Failure> {
        let mut payloads = Vec::new();
        let has_ended = self.driver.run(time, async {
            tokio::select! {
                biased;
                count = self.notifications.recv_many(&mut payloads, usize::MAX) => count == 0,
                () = interrupt => false,
            }
        });
        if has_ended == Some(true) { Err(lost_earlier()) } else { Ok(payloads) }
    }
}

impl Drop for Connection {
    /// Says goodbye, so that the database's log has nothing to complain of.
    fn drop(&mut self) {
        if self.client.take().is_some() {
            self.driver.run(Duration::from_millis(100), &mut self.socket_task);
        }
    }
}

/// A column's value. It can have another type only if somebody has altered the table.
pub(super) fn column<'a, T: FromSql<'a>>(row: &'a Row, name: &str) -> Result<T, Failure> {
    row.try_get(name)
        .map_err(|_| Failure::Damaged(format!("the column {name} is null or of another type")))
}

fn silence(time: Duration) -> String {
    format!("no answer came in {} s", time.as_secs())
}

fn lost_earlier() -> Failure {
    Failure::lost("it is closed")
}

/// Whether the handshake failed, or `pg_hba.conf` has no line for this kind of connection.
fn may_concern_tls(error: &tokio_postgres::Error) -> bool {
    let inner = error.source().and_then(|source| source.downcast_ref::<io::Error>()?.get_ref());
    inner.is_some_and(|inner| inner.is::<rustls::Error>())
        || error.code() == Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION)
}

/// A runtime that runs on its caller's thread, so that no call waits for another thread to wake.
struct Driver(Option<Runtime>);

impl Driver {
    fn new() -> io::Result<Driver> {
        Ok(Driver(Some(Builder::new_current_thread().enable_all().build()?)))
    }

    fn runtime(&self) -> &Runtime {
        self.0.as_ref().expect("the runtime is held until the drop")
    }

    /// None if the time runs out.
    fn run<T: Send>(&self, time: Duration, work: impl Future<Output = T> + Send) -> Option<T> {
        let run = || self.runtime().block_on(async { timeout(time, work).await.ok() });
        // An embedder may call from a task, and tokio panics if one runtime is entered from another.
        match Handle::try_current().map(|outer| outer.runtime_flavor()) {
            Err(_) => run(),
            Ok(RuntimeFlavor::MultiThread) => task::block_in_place(run),
            Ok(_) => std::thread::scope(|scope| scope.spawn(run).join())
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        }
    }
}

impl Drop for Driver {
    /// A plain drop would panic within a task.
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
