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

use super::app::App;
use super::layers;
use super::stall::StallGuard;

const MAX_HEADER_BYTES: usize = 16 * 1024;
/// Connections that are being turned away at once. More wait in the system's backlog.
const MAX_REFUSALS: usize = 64;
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
    // Dropping the runtime waits for the store calls that have begun.
    tokio::runtime::Builder::new_multi_thread().enable_all().build()?.block_on(async {
        let (listener, signal) = (TcpListener::from_std(listener)?, stop_signal()?);
        let limit = app.config.max_connections.get();
        let places = Arc::new(Semaphore::new(limit.into()));
        ready();
        tokio::select! {
            () = accept(app, router, listener, &places) => {}
            () = signal => {}
        }
        app.stop();
        let _ = timeout(GRACE, places.acquire_many(limit.into())).await;
        Ok(())
    })
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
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

async fn accept(app: &Arc<App>, router: Router, listener: TcpListener, places: &Arc<Semaphore>) {
    let (refusals, full) = (Arc::new(Semaphore::new(MAX_REFUSALS)), layers::when_full(app));
    loop {
        match listener.accept().await {
            Ok((socket, _)) => {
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
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(limit)
        .max_buf_size(MAX_HEADER_BYTES)
        .serve_connection(
            TokioIo::new(StallGuard::new(socket, limit)),
            TowerToHyperService::new(router),
        );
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
