//! An HTTP server over a [`Store`], for game servers in other languages.
//!
//! `docs/server.md` is its manual, and `schemas/openapi.json` describes its routes.
//!
//! ```no_run
//! use amerikaner_replay::server::{Config, serve};
//! use amerikaner_replay::store::Store;
//!
//! let config = Config::new(&std::env::var("AMERIKANER_TOKEN")?)?;
//! let listener = std::net::TcpListener::bind("127.0.0.1:8080")?;
//! serve(Store::open_or_create("club")?, listener, config, || println!("ready"))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod access;
mod app;
mod bot_queue;
mod bot_seats;
mod bot_sweep;
mod config;
mod connections;
mod events;
mod games;
mod new_game;
mod play;
mod reply;
mod request;
mod routes;
mod stall;
mod tokens;

pub use config::Config;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use crate::store::{Store, StoreError};
use app::App;

/// Why a server could not start, or could not stop cleanly.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServerError {
    /// The operator's token is too short, or cannot be sent in a header. It is not repeated.
    #[error(
        "the operator's token must be 16 to 1024 ASCII letters, digits or signs, without blanks"
    )]
    BadToken,
    /// The store could not be read or closed.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The system refused a thread, the socket or a signal handler.
    #[error("cannot serve: {0}")]
    Io(io::Error),
}

/// Serves until the process gets SIGINT or SIGTERM. It then ends the event streams, finishes the
/// requests under way and closes the store.
///
/// `ready` is called once those signals are handled. This blocks, so call it outside any async runtime.
pub fn serve(
    store: Store,
    listener: TcpListener,
    config: Config,
    ready: impl FnOnce(),
) -> Result<(), ServerError> {
    let app = Arc::new(App::new(store, config));
    let served = bot_sweep::start(&app)
        .and_then(|()| bot_seats::start(&app))
        .and_then(|()| connections::run(&app, listener, ready).map_err(ServerError::Io));
    // A bot that is still thinking is not waited for: it makes its move after the next start.
    app.bot_queue.close();
    let closed = app.store.close();
    served.and(closed.map_err(ServerError::Store))
}
