//! The routes in another program's runtime.

use amerikaner_replay::server::{Config, Service};
use amerikaner_replay::store::Store;

use crate::client::Connection;
use crate::support::{OPERATOR, wait_until};

#[test]
fn the_router_serves_under_any_path_and_its_bots_play() {
    let folder = tempfile::tempdir().unwrap();
    let service =
        Service::start(Store::create(folder.path()).unwrap(), Config::new(OPERATOR).unwrap())
            .unwrap();
    let site = axum::Router::new().nest("/clubs/{club}", service.router());
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let mut client = Connection::open(listener.local_addr().unwrap()).unwrap();
    runtime.spawn(async {
        let (socket, _) = { listener }.accept().await.unwrap();
        let (socket, site) = (
            hyper_util::rt::TokioIo::new(socket),
            hyper_util::service::TowerToHyperService::new(site),
        );
        hyper::server::conn::http1::Builder::new().serve_connection(socket, site).await
    });

    let game = r#"{"id":"g","spillere":[null,{"bot":"greedy"},null,null]}"#;
    client.call("POST /clubs/oslo/games", OPERATOR, game).unwrap().json(201);
    wait_until(|| {
        client.call("GET /clubs/oslo/games/g", OPERATOR, "").unwrap().json(200)["actions"] == 1
    });
    service.close().unwrap();
}
