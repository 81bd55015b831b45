use std::net::TcpListener;

use amerikaner_replay::server::{Config, ServerError, Service, serve};
use amerikaner_replay::store::Store;

/// It serves until a signal comes, so only its type is checked.
const _: Serve = serve;
type Serve = fn(Store, TcpListener, Config, fn()) -> Result<(), ServerError>;

#[test]
fn the_routes_are_mounted_in_axum() -> crate::Outcome {
    let folder = tempfile::tempdir()?;
    let config = Config::new("a-long-random-token")?;
    let service = Service::start(Store::open_or_create(folder.path())?, config)?;
    let site: axum::Router = axum::Router::new().nest("/amerikaner", service.router());
    assert!(site.has_routes());
    service.stop();
    Ok(service.close()?)
}
