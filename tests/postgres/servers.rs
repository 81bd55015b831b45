//! Two `serve` processes on one database.

use std::sync::RwLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::cli::{Scratch, assert_contains, json_lines};
use crate::client::{Answer, Connection};
use crate::cluster::{Cluster, Database};
use crate::commands::start_cup;
use crate::support::{OPERATOR, Server, choose, people, wait_until};

fn command(scratch: &Scratch, database: &Database) -> std::process::Command {
    scratch.command(&format!("serve --listen 127.0.0.1:0 --json --store {}", database.url))
}

fn serve(scratch: &Scratch, database: &Database) -> Server {
    Server::spawn(command(scratch, database).env("AMERIKANER_TOKEN", OPERATOR))
}

/// Sends each request to the next living server, and repeats it until it is answered.
struct Balancer {
    servers: RwLock<Vec<Server>>,
    calls: AtomicUsize,
    moves: AtomicUsize,
}

impl Balancer {
    fn call(&self, route: &str, token: &str, body: &str) -> Answer {
        let mut answer = None;
        wait_until(|| {
            // Connecting under the lock keeps off a port that a killed server has given up.
            let servers = self.servers.read().unwrap();
            let server = &servers[self.calls.fetch_add(1, SeqCst) % servers.len()];
            let connection = Connection::open(server.address);
            drop(servers);
            let answered = connection.and_then(|mut line| line.call(route, token, body));
            answer = answered.ok().filter(|answer| answer.status != 503);
            if answer.is_none() {
                thread::sleep(Duration::from_millis(100));
            }
            answer.is_some()
        });
        answer.unwrap()
    }

    /// Plays a seat to the end, and returns each move with its acknowledgement.
    fn play(&self, id: &str, token: &str) -> Vec<[Value; 2]> {
        let (mut acknowledged, mut seen, mut is_over) = (Vec::new(), 0, false);
        while !is_over {
            let mut view = Value::Null;
            wait_until(|| {
                view = self.call(&format!("GET /games/{id}/view"), token, "").json(200);
                let revision = view["revision"].as_u64().unwrap();
                assert!(revision >= seen, "a server showed {revision} after {seen}");
                (seen, is_over) = (revision, view["status"] == "finished");
                is_over || choose(&view).is_some()
            });
            let Some(chosen) = choose(&view) else { continue };
            let answer =
                self.call(&format!("POST /games/{id}/actions"), token, &chosen.to_string());
            // Both people may send NESTE, and one of them is too late.
            if answer.status != 409 {
                seen = answer.json(200)["revision"].as_u64().unwrap();
                acknowledged.push([chosen, answer.json(200)]);
                self.moves.fetch_add(1, SeqCst);
            }
        }
        acknowledged
    }
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn games_go_on_while_servers_are_killed_and_the_database_is_restarted() {
    let (cluster, scratch) = (Cluster::start(), Scratch::new());
    let database = cluster.database();
    let servers = [(); 2].map(|()| serve(&scratch, &database));
    let (greedy, pimc) = (json!({ "bot": "greedy" }), json!({ "bot": "pimc:worlds=2:exact=3" }));
    let games = [("a", 0), ("b", 1), ("c", 0)]
        .map(|(id, server)| (id, servers[server].create(id, json!(["Åse", greedy, "Bo", pimc]))));
    servers[0].create("bots", json!([pimc, greedy, pimc, greedy]));
    let (calls, moves) = Default::default();
    let site = &Balancer { servers: RwLock::new(servers.into()), calls, moves };

    let acknowledged = thread::scope(|scope| {
        let clients = games.each_ref().map(|(id, tokens)| {
            [0, 2].map(|seat| scope.spawn(move || site.play(id, &tokens[seat])))
        });
        for (round, mode) in ["immediate", "fast", "immediate"].into_iter().enumerate() {
            wait_until(|| site.moves.load(SeqCst) > round * 40 + 10);
            site.servers.write().unwrap().remove(0);
            wait_until(|| site.moves.load(SeqCst) > round * 40 + 20);
            let successor = serve(&scratch, &database);
            site.servers.write().unwrap().push(successor);
            wait_until(|| site.moves.load(SeqCst) > round * 40 + 35);
            cluster.stop(mode);
            assert_eq!(site.servers.read().unwrap()[0].get("/health", "").status, 503);
            cluster.resume();
        }
        clients.map(|seats| seats.map(|client| client.join().unwrap()).concat())
    });

    for ((id, _), acknowledged) in games.iter().zip(acknowledged) {
        let log = json_lines(&site.call(&format!("GET /games/{id}/log"), OPERATOR, "").body);
        let commands = log.iter().filter(|line| line["command"].is_object());
        assert_eq!(commands.count(), acknowledged.len());
        for [sent, answer] in acknowledged {
            let entry = &log[answer["revision"].as_u64().unwrap() as usize];
            assert_eq!(entry["command"]["id"], sent["commandId"]);
            assert_eq!((&entry["handling"], &entry["hash"]), (&sent["handling"], &answer["head"]));
        }
    }
    wait_until(|| site.call("GET /games/bots", OPERATOR, "").json(200)["finished"] == true);
    let audit = "--bots --require hashes,bots --require-finished --expect-games 4";
    scratch.verify(&format!("{} {audit}", database.url), 0);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_server_that_gets_no_request_takes_over_the_bots_of_a_killed_one() {
    let (database, scratch) = (Database::new(), Scratch::new());
    let [mut doomed, _survivor] = [(); 2].map(|()| serve(&scratch, &database));
    let bot = json!({ "bot": "greedy" });
    let game = json!({ "regler": { "antallRunder": 20 }, "spillere": [bot, bot, bot, bot] });
    doomed.post("/games", OPERATOR, &game).json(201);
    doomed.kill();
    let revision = || database.sql("SELECT revision FROM games").parse::<u64>().unwrap();
    let at_the_kill = revision();
    wait_until(|| revision() > at_the_kill + 60);
    scratch.verify(&format!("{} --bots --require bots", database.url), 0);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_stream_on_one_server_has_every_move_made_on_the_other() {
    let (database, scratch) = (Database::new(), Scratch::new());
    let [one, other] = [(); 2].map(|()| serve(&scratch, &database));
    let tokens = one.create("g", people());
    let mut stream = other.connect();
    stream.call("GET /games/g/stream", &tokens[0], "").unwrap();
    let mut text = stream.chunk().unwrap();
    while !one.step("g", &tokens) {}
    while !text.contains("event: end") {
        text += &stream.chunk().unwrap();
    }
    let last = one.get("/games/g", OPERATOR).json(200)["revision"].as_u64().unwrap();
    let ids = text.lines().filter_map(|line| line.strip_prefix("id: ")?.parse::<u64>().ok());
    assert_eq!(Vec::from_iter(ids), Vec::from_iter(1..=last));
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn servers_that_are_given_no_token_share_one() {
    let (database, scratch) = (Database::new(), Scratch::new());
    let [one, other] = [(); 2]
        .map(|()| Server::spawn(command(&scratch, &database).env_remove("AMERIKANER_TOKEN")));
    let operator = database.sql("SELECT token FROM amerikaner.tokens");
    let created = one.post("/games", &operator, &json!({ "id": "g" })).json(201);
    assert_eq!(other.get("/games/g/tokens", &operator).json(200)["tokens"], created["tokens"]);
    other.get("/games/g/view", created["tokens"][0].as_str().unwrap()).json(200);
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 0);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_finished_table_is_withheld_while_another_server_plays_its_cards() {
    let (database, scratch) = (Database::new(), Scratch::new());
    start_cup(&scratch, &database.url, "name\nA\nB\nC\nD\nE\nF\nG\nH\n");
    let servers = [(); 2].map(|()| serve(&scratch, &database));
    let play_out = |server: &Server, id: &str| {
        let tokens = server.get(&format!("/games/{id}/tokens"), OPERATOR).json(200);
        let tokens: Vec<String> = serde_json::from_value(tokens["tokens"].clone()).unwrap();
        while !server.step(id, &tokens) {}
    };
    let statuses =
        || servers.each_ref().map(|one| one.get("/games/cup-r1-t1/log", OPERATOR).status);
    let replay = format!("replay {} --game cup-r1-t1", database.url);

    play_out(&servers[0], "cup-r1-t1");
    assert_eq!(statuses(), [403, 403]);
    assert_contains(&scratch.run(&replay, 2).stderr, "withheld");
    play_out(&servers[1], "cup-r1-t2");
    assert_eq!(statuses(), [200, 200]);
    scratch.run(&replay, 0);
}
