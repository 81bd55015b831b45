//! An HTTP server over a [`Store`], with pages for players and directors, and routes for programs.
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

mod agenda;
mod app;
mod call;
mod codes;
mod config;
mod connections;
mod door;
mod duties;
mod events;
mod feed;
mod layers;
mod metrics;
#[cfg(test)]
mod openapi;
mod operations;
mod outages;
mod pages;
mod reply;
mod routes;
mod slow;
mod streams;
mod sweep;
mod thinkers;

pub use config::Config;
#[cfg(feature = "cli")]
pub(crate) use {
    call::{InPath, PathValues},
    reply::{Error, Messages},
    routes::Route,
};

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
    /// This is not the origin of a page.
    #[error("{0:?} is no origin: write it as https://cards.example, with no path and no *")]
    BadOrigin(String),
    /// The store could not be read or closed.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The system refused a thread, the socket or a signal handler.
    #[error("cannot serve: {0}")]
    Io(io::Error),
}

/// Serves until the process gets SIGINT, SIGTERM or SIGHUP. It then ends the event streams, finishes the
/// requests under way and closes the store.
///
/// `ready` is called once those signals are handled. This blocks, so call it outside any async runtime.
pub fn serve(
    store: Store,
    listener: TcpListener,
    config: Config,
    ready: impl FnOnce(),
) -> Result<(), ServerError> {
    serve_club(store, listener, config, |_| ready())
}

pub(crate) fn serve_club(
    store: Store,
    listener: TcpListener,
    config: Config,
    ready: impl FnOnce(&crate::club::Club),
) -> Result<(), ServerError> {
    let service = Service::start(store, config)?;
    let ready = || ready(&service.0.club);
    let served =
        connections::run(&service.0, service.router(), listener, ready).map_err(ServerError::Io);
    served.and(service.close())
}

/// The routes and the bots of a server, for a program that has its own runtime and listener. The
/// limits on connections and on slow headers are then that program's to set.
///
/// ```
/// use amerikaner_replay::server::{Config, Service};
/// use amerikaner_replay::store::Store;
///
/// # let folder = tempfile::tempdir()?;
/// let service = Service::start(Store::create(folder.path())?, Config::new("a-long-random-token")?)?;
/// let site = axum::Router::new().nest("/amerikaner", service.router());
/// // Give `site` to `axum::serve`, and call `service.stop()` when it begins to shut down.
/// service.close()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Service(Arc<App>, axum::Router);

impl Service {
    /// Starts the bots and the clocks, on threads of their own. It reads the store, so it may block.
    pub fn start(store: Store, config: Config) -> Result<Service, ServerError> {
        let app = Arc::new(App::new(store, config));
        let service = Service(app.clone(), layers::around(routes::router(app.clone()), &app)?);
        app.store().check_in_background();
        outages::start(&app)?;
        sweep::start(&service.0)?;
        duties::start(&service.0)?;
        Ok(service)
    }

    /// Every route, for axum 0.8 on tokio. It can be nested under any path.
    pub fn router(&self) -> axum::Router {
        self.1.clone()
    }

    /// Ends the event streams, which a graceful shutdown would wait for without end, and stops the
    /// bots. One that is thinking makes its move after the next start. A drop does the same.
    pub fn stop(&self) {
        self.0.stop();
        self.0.agenda.close();
        self.0.thinkers.close();
    }

    /// Stops, and closes the store.
    pub fn close(self) -> Result<(), ServerError> {
        self.stop();
        Ok(self.0.store().close()?)
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.stop();
    }
}

impl std::fmt::Debug for Service {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Service").finish_non_exhaustive()
    }
}
