//! Tries a target's hosts in turn, as libpq does, and logs in at the first that will do.

use std::error::Error;
use std::future::poll_fn;
use std::io;
use std::net::IpAddr;

use tokio::net::lookup_host;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_postgres::config::SslMode;
use tokio_postgres::error::SqlState;
use tokio_postgres::{AsyncMessage, Client};

use super::failure::{cause, silence};
use super::target::{Host, Kind, Target};

/// PostgreSQL names the source `client` for what came in the packet that started the session. A
/// pooler starts sessions itself, and passes these two on with `SET` or not at all.
const SURVEY: &str = "
    SELECT current_setting('transaction_read_only') = 'on', pg_is_in_recovery(), count(*) < 2
    FROM pg_settings WHERE name IN ('application_name', 'client_encoding') AND source = 'client'";

pub(super) struct Login {
    pub(super) client: Client,
    pub(super) notifications: UnboundedReceiver<String>,
    /// Reads and writes the socket, until it is dropped.
    pub(super) socket_task: JoinSet<()>,
    /// Each transaction may then get another session, which other clients use too.
    pub(super) is_pooled: bool,
}

pub(super) async fn log_in(target: &Target) -> Result<Login, String> {
    let mut causes = vec![String::new(); target.hosts.len()];
    for &kind in target.kinds {
        for (index, host) in in_order(target, target.hosts.iter().enumerate()) {
            match try_host(target, host, kind).await {
                Ok(login) => return Ok(login),
                Err(cause) => causes[index] = cause,
            }
        }
    }
    if causes.len() > 1 {
        // Not by name, since a parameter may be a piece of a password.
        causes = (1..).zip(causes).map(|(number, why)| format!("host {number}: {why}")).collect();
    }
    Err(causes.join("; "))
}

fn in_order<T>(target: &Target, choices: impl Iterator<Item = T>) -> Vec<T> {
    let mut choices: Vec<_> = choices.collect();
    if target.shuffles {
        choices.sort_by_cached_key(|_| getrandom::u64().unwrap_or_default());
    }
    choices
}

/// Each of a name's addresses gets the whole of `connect_timeout`.
async fn try_host(target: &Target, host: &Host, kind: Kind) -> Result<Login, String> {
    let addresses = if host.address.is_some() || host.is_socket() {
        vec![host.address]
    } else {
        let found = timeout(target.patience, lookup_host((&*host.name, host.port))).await;
        let found = found.map_err(|_| silence(target.patience))?;
        let found = found.map_err(|error| error.to_string())?;
        in_order(target, found.map(|address| Some(address.ip())))
    };
    let mut last_cause = "the name has no address".to_owned();
    for address in addresses {
        match timeout(target.patience, try_address(target, host, address, kind)).await {
            Ok(Ok(login)) => return Ok(login),
            Ok(Err(cause)) => last_cause = cause,
            Err(_) => last_cause = silence(target.patience),
        }
    }
    Err(last_cause)
}

async fn try_address(
    target: &Target,
    host: &Host,
    address: Option<IpAddr>,
    kind: Kind,
) -> Result<Login, String> {
    let mut config = target.config.clone();
    config.host(&host.name).port(host.port);
    if let Some(address) = address {
        config.hostaddr(address);
    }
    let tls = &target.tls;
    let connect = async |mode| config.clone().ssl_mode(mode).connect(tls.connector.clone()).await;
    let (mode, fallback) =
        if host.is_socket() { (SslMode::Disable, None) } else { (tls.mode, tls.fallback) };

    let mut downgrade = None;
    let (client, mut socket) = match (connect(mode).await, fallback) {
        (Err(error), Some(fallback)) if may_concern_tls(&error) => {
            let first = cause(&error);
            if fallback == SslMode::Disable {
                tls.permit_downgrade(&first)?;
                downgrade = Some(first.clone());
            }
            connect(fallback).await.map_err(|second| match cause(&second) {
                second if second == first => second,
                second => format!("{first}; then: {second}"),
            })?
        }
        // The driver tells of every failed handshake, and of a server without TLS, in these words alone.
        (Err(error), None) if error.to_string().contains("TLS") => {
            return Err(cause(&error) + tls.advice());
        }
        (connected, _) => connected.map_err(|error| cause(&error))?,
    };

    let ((notify, notifications), mut socket_task) = (unbounded_channel(), JoinSet::new());
    socket_task.spawn(async move {
        while let Some(Ok(message)) = poll_fn(|context| socket.poll_message(context)).await {
            if let AsyncMessage::Notification(notification) = message {
                let _ = notify.send(notification.payload().to_owned());
            }
        }
    });
    let (is_read_only, is_standby, is_pooled) =
        survey(&client).await.map_err(|error| cause(&error))?;
    match kind {
        Kind::ReadWrite if is_read_only => Err("the database does not allow writes")?,
        Kind::ReadOnly if !is_read_only => Err("the database is not read-only")?,
        Kind::Primary if is_standby => Err("the server is a standby")?,
        Kind::Standby if !is_standby => Err("the server is not a standby")?,
        _ => tls.record(downgrade),
    }
    Ok(Login { client, notifications, socket_task, is_pooled })
}

async fn survey(client: &Client) -> Result<(bool, bool, bool), tokio_postgres::Error> {
    let row = client.query_typed_one(SURVEY, &[]).await?;
    Ok((row.try_get(0)?, row.try_get(1)?, row.try_get(2)?))
}

/// Whether the handshake failed, or `pg_hba.conf` has no line for this kind of connection.
fn may_concern_tls(error: &tokio_postgres::Error) -> bool {
    let inner = error.source().and_then(|source| source.downcast_ref::<io::Error>()?.get_ref());
    inner.is_some_and(|inner| inner.is::<rustls::Error>())
        || error.code() == Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION)
}
