//! Accepting connections within the limits, and ending them on a signal.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;

use super::app::App;
use super::layers;

const MAX_HEADER_BYTES: usize = 16 * 1024;
/// Connections that are being turned away at once. More wait in the system's backlog.
const MAX_REFUSALS: u16 = 32;
/// The open files that are kept for the store and the runtime.
const OWN_FILES: u16 = 80;
const REFUSAL_TIME: Duration = Duration::from_millis(250);
/// How long a shutdown waits for the requests under way.
const GRACE: Duration = Duration::from_secs(10);
/// Accepting fails when files run out, and trying again at once would only spin.
const ACCEPT_PAUSE: Duration = Duration::from_millis(500);
/// hyper adds its limit to the clock, which overflows on `Duration::MAX`.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);

pub(super) fn run(
    app: &Arc<App>,
    router: Router,
    listener: std::net::TcpListener,
    ready: impl FnOnce(),
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let limit = connection_limit(app);
    // Dropping the runtime waits for the store calls that have begun.
    tokio::runtime::Builder::new_multi_thread().enable_all().build()?.block_on(async {
        let (listener, signal) = (TcpListener::from_std(listener)?, stop_signal()?);
        let places = Arc::new(Semaphore::new(limit.into()));
        ready();
        tokio::select! {
            served = accept_and_open(app, router, listener, &places) => served?,
            () = signal => {}
        }
        app.stop();
        let _ = timeout(GRACE, places.acquire_many(limit.into())).await;
        Ok(())
    })
}

/// As many as were asked for, if there are files enough. Connections must never take the store's.
fn connection_limit(app: &App) -> u16 {
    let (asked, others) = (app.config.max_connections.get(), u64::from(MAX_REFUSALS + OWN_FILES));
    // Twice the need, since a program that embeds the server has files of its own.
    let files = rlimit::increase_nofile_limit(2 * (u64::from(asked) + others)).unwrap_or(u64::MAX);
    let limit = files.saturating_sub(others).clamp(1, asked.into()) as u16;
    if limit < asked {
        (app.config.report)(&format!(
            "the system allows {files} open files, so connections are limited to {limit}; raise `ulimit -n` for {asked}"
        ));
    }
    limit
}

/// Whether the process was started to outlive its terminal, as by `nohup`. A handler would undo that.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call reads what a signal does")]
fn ignores_hangup() -> bool {
    // SAFETY: all zeroes are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let hangup = (!ignores_hangup()).then(|| signal(SignalKind::hangup())).transpose()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            Some(()) = async { hangup?.recv().await } => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
    let (mut interrupt, mut stop, mut close) = (ctrl_c()?, ctrl_break()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = stop.recv() => {}
            _ = close.recv() => {}
        }
    })
}

/// Moves to the network's address when the first guest is invited. The connections so far go on.
async fn accept_and_open(
    app: &Arc<App>,
    router: Router,
    listener: TcpListener,
    places: &Arc<Semaphore>,
) -> io::Result<()> {
    let own = listener.local_addr()?;
    let wider = tokio::select! {
        () = accept(app, router.clone(), &listener, places) => return Ok(()),
        Some(wider) = app.config.laptop.opening() => wider,
    };
    drop(listener);
    let listener = match TcpListener::bind(wider).await {
        Ok(listener) => listener,
        Err(error) => {
            (app.config.report)(&format!("no phone can get in: cannot listen on {wider}: {error}"));
            TcpListener::bind(own).await?
        }
    };
    accept(app, router, &listener, places).await;
    Ok(())
}

async fn accept(app: &Arc<App>, router: Router, listener: &TcpListener, places: &Arc<Semaphore>) {
    let (refusals, full) = (Arc::new(Semaphore::new(MAX_REFUSALS.into())), layers::when_full(app));
    loop {
        match listener.accept().await {
            Ok((socket, peer)) => {
                if let Ok(own) = socket.local_addr() {
                    app.config.laptop.note_connection(own, peer, app.club.now());
                }
                if let Ok(place) = places.clone().try_acquire_owned() {
                    tokio::spawn(converse(app.clone(), router.clone(), socket, place));
                } else if let Ok(place) = refusals.clone().acquire_owned().await {
                    tokio::spawn(timeout(REFUSAL_TIME, turn_away(full.clone(), socket, place)));
                }
            }
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
            Err(error) => {
                (app.config.report)(&format!("cannot accept a connection: {error}"));
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

/// A connection's errors are its client's, so none is reported.
async fn converse(app: Arc<App>, router: Router, socket: TcpStream, _place: OwnedSemaphorePermit) {
    let _ = socket.set_nodelay(true);
    let limit = app.config.client_timeout.min(LONGEST_TIMEOUT);
    // hyper has no limit for a client that stops reading.
    let mut socket = TimeoutWriter::new(socket);
    socket.set_timeout(Some(limit));
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(limit)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(Box::pin(socket)), TowerToHyperService::new(router));
    let mut connection = pin!(connection);
    tokio::select! {
        _ = connection.as_mut() => return,
        () = app.stopping() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}

async fn turn_away(
    full: Router,
    mut socket: TcpStream,
    _place: OwnedSemaphorePermit,
) -> io::Result<()> {
    let mut http = http1::Builder::new();
    http.keep_alive(false).max_buf_size(MAX_HEADER_BYTES);
    let _ = http.serve_connection(TokioIo::new(&mut socket), TowerToHyperService::new(full)).await;
    socket.shutdown().await?;
    // Closing with a body unread would reset the connection, and could lose the answer.
    tokio::io::copy(&mut socket, &mut tokio::io::sink()).await.map(drop)
}
