//! One connection, whose calls block the thread that makes them and never wait without end.
//!
//! Behind a pooler it keeps nothing in the session: no setting, no prepared statement, no `LISTEN`.
//! A pooler does not tell its mode, so each is taken to share sessions between transactions.

use std::collections::HashMap;
use std::io;
use std::time::Duration;

use tokio::runtime::{Builder, Handle, Runtime, RuntimeFlavor};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::{self, JoinSet};
use tokio::time::timeout;
use tokio_postgres::types::{FromSql, ToSql};
use tokio_postgres::{Client, Row, Statement};

use super::failure::{Failure, silence};
use super::login::{Login, log_in};
use super::settings;
use super::target::Target;
use super::value::Values;

/// How long an answer is waited for.
pub(super) const PATIENCE: Duration = Duration::from_secs(30);

/// The mode of a transaction that writes.
pub(super) const READ_COMMITTED: &str = "isolation level read committed";

/// None if the time ran out.
type Answer<T> = Option<Result<T, tokio_postgres::Error>>;

pub(super) struct Connection {
    /// None once the connection is lost, so that later calls fail at once.
    client: Option<Client>,
    is_pooled: bool,
    is_in_transaction: bool,
    statements: HashMap<String, Statement>,
    notifications: UnboundedReceiver<String>,
    socket_task: JoinSet<()>,
    driver: Driver,
}

impl Connection {
    pub(super) fn open(target: &Target) -> Result<Connection, Failure> {
        let failed = |cause| Failure::Connection(format!("cannot connect: {cause}"));
        let driver = Driver::new().map_err(|error| failed(error.to_string()))?;
        let Login { client, notifications, socket_task, is_pooled } =
            driver.finish(log_in(target)).map_err(failed)?;
        let mut connection = Connection {
            client: Some(client),
            is_pooled,
            is_in_transaction: false,
            statements: HashMap::new(),
            notifications,
            socket_task,
            driver,
        };
        if !is_pooled {
            connection.script(&settings::for_session())?;
        }
        Ok(connection)
    }

    /// Runs one statement. Outside a transaction it is committed on return.
    pub(super) fn query(&mut self, sql: &str, values: Values<'_>) -> Result<Vec<Row>, Failure> {
        let answer = if self.is_pooled {
            self.query_unprepared(sql, values)?
        } else {
            self.query_prepared(sql, values)?
        };
        self.take_answer(answer, PATIENCE)
    }

    fn query_prepared(
        &mut self,
        sql: &str,
        values: Values<'_>,
    ) -> Result<Answer<Vec<Row>>, Failure> {
        let client = self.client.as_ref().ok_or_else(lost_earlier)?;
        let values: Vec<_> = values.iter().map(|&value| value as &(dyn ToSql + Sync)).collect();
        let statements = &mut self.statements;
        Ok(self.driver.run(PATIENCE, async {
            if !statements.contains_key(sql) {
                statements.insert(sql.to_owned(), client.prepare(sql).await?);
            }
            client.query(&statements[sql], &values).await
        }))
    }

    fn query_unprepared(&self, sql: &str, values: Values<'_>) -> Result<Answer<Vec<Row>>, Failure> {
        let client = self.client.as_ref().ok_or_else(lost_earlier)?;
        let values: Vec<_> =
            values.iter().map(|&value| (value as &(dyn ToSql + Sync), value.sql_type())).collect();
        let query = client.query_typed(sql, &values);
        if self.is_in_transaction {
            return Ok(self.driver.run(PATIENCE, query));
        }
        let begin = self.opening(READ_COMMITTED);
        Ok(self.driver.run(PATIENCE, async {
            // Requests are sent in the order in which they are first polled, in one round trip.
            let (begun, rows, committed) = tokio::join!(
                biased;
                client.batch_execute(&begin),
                query,
                client.batch_execute("COMMIT")
            );
            begun.and(rows).and_then(|rows| committed.map(|()| rows))
        }))
    }

    fn opening(&self, mode: &str) -> String {
        let settings = if self.is_pooled { settings::for_transaction() } else { String::new() };
        format!("BEGIN {mode}; {settings}")
    }

    pub(super) fn begin(&mut self, mode: &str) -> Result<(), Failure> {
        self.is_in_transaction = true;
        self.script(&self.opening(mode))
    }

    pub(super) fn commit(&mut self) -> Result<(), Failure> {
        self.is_in_transaction = false;
        self.script("COMMIT")
    }

    pub(super) fn roll_back(&mut self) -> Result<(), Failure> {
        self.is_in_transaction = false;
        self.script("ROLLBACK")
    }

    /// Whether notifications will come. Behind a pooler they could reach another client instead.
    pub(super) fn listen(&mut self, channel: &str) -> Result<bool, Failure> {
        if !self.is_pooled {
            self.script(&format!("LISTEN {channel}"))?;
        }
        Ok(!self.is_pooled)
    }

    /// Runs a statement that gives exactly one row unless the store is damaged.
    pub(super) fn one(&mut self, sql: &str, values: Values<'_>) -> Result<Row, Failure> {
        let [row] = self.query(sql, values)?.try_into().map_err(|rows: Vec<_>| {
            Failure::Damaged(format!("a table that must have one row has {}", rows.len()))
        })?;
        Ok(row)
    }

    /// Runs statements that take no values. They must leave nothing in a pooler's session.
    pub(super) fn script(&mut self, sql: &str) -> Result<(), Failure> {
        self.script_within(PATIENCE, sql)
    }

    pub(super) fn script_within(&mut self, time: Duration, sql: &str) -> Result<(), Failure> {
        let client = self.client.as_ref().ok_or_else(lost_earlier)?;
        let answer = self.driver.run(time, client.batch_execute(sql));
        self.take_answer(answer, time)
    }

    fn take_answer<T>(&mut self, answer: Answer<T>, time: Duration) -> Result<T, Failure> {
        let answer = answer.map_or_else(
            || Err(Failure::lost(silence(time))),
            |answer| answer.map_err(Failure::of_statement),
        );
        if matches!(answer, Err(Failure::Connection(_))) {
            self.client = None;
            self.socket_task.abort_all();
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
            self.driver.run(Duration::from_millis(100), self.socket_task.join_next());
        }
    }
}

/// A column's value. It can have another type only if somebody has altered the table.
pub(super) fn column<'a, T: FromSql<'a>>(row: &'a Row, name: &str) -> Result<T, Failure> {
    row.try_get(name)
        .map_err(|_| Failure::Damaged(format!("the column {name} is null or of another type")))
}

/// A time, from a column that was cast to text.
pub(super) fn time_column(row: &Row, name: &str) -> Result<Option<u64>, Failure> {
    let time = column::<Option<&str>>(row, name)?.map(str::parse).transpose();
    time.map_err(|_| Failure::Damaged(format!("the column {name} holds what is no time")))
}

fn lost_earlier() -> Failure {
    Failure::lost("it is closed")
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
        self.finish(async { timeout(time, work).await.ok() })
    }

    /// For work that keeps its own time.
    fn finish<T: Send>(&self, work: impl Future<Output = T> + Send) -> T {
        let run = || self.runtime().block_on(work);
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
