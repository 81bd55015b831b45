//! Appends to PostgreSQL beside `pgbench`, which inserts one row per transaction in the same database.
//! Then a page of one player's games, in a store and in one of ten times the games.
//!
//! It starts a cluster of its own in the temporary folder. Set `TMPDIR` if that is in memory, where a
//! sync is free.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/postgres/cluster.rs"]
mod cluster;
mod support;

use std::fs;
use std::time::Instant;

use amerikaner_replay::log::{GameLog, Header, Player, Setup};
use amerikaner_replay::store::{Filter, Store};
use amerikaner_replay::{Deals, Rules, Seed};
use cluster::{Cluster, Database, program, stdout_of};
use support::appends::{STRETCH_SECONDS, Scripts, stretch};
use support::{median, quantile, run, seconds};

const ROUNDS: usize = 5;
const PAGE: usize = 50;

fn main() {
    let cluster = Cluster::start();
    let database = cluster.database();
    let (store, scripts) = (Store::create(&database.url).unwrap(), Scripts::new(Rules::STANDARD));
    database.sql("CREATE TABLE public.peer (number bigserial PRIMARY KEY, entry bytea NOT NULL)");
    let submit = |start: &Instant, times: &mut Vec<f64>| {
        scripts.play(&store, |time| {
            times.push(time);
            start.elapsed().as_secs_f64() < STRETCH_SECONDS
        });
    };
    for writers in [1, 64] {
        let round = |_| {
            scripts.prepare(&store, writers);
            (pgbench(&database, writers), stretch(writers, submit))
        };
        let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
        let figure =
            |of: fn(&([f64; 2], [f64; 2])) -> f64| median(&Vec::from_iter(rounds.iter().map(of)));
        println!(
            "writers {writers:2}: pgbench {:6.0} a second, p99 {:6.2} ms;  \
            the store {:6.0} a second, p99 {:6.2} ms;  {:.2} times pgbench",
            figure(|(peer, _)| peer[0]),
            figure(|(peer, _)| peer[1]),
            figure(|(_, own)| own[0]),
            figure(|(_, own)| own[1]),
            figure(|(peer, own)| own[0] / peer[0]),
        );
    }
    print!("{}", run(&["verify", &database.url]));
    listings(&cluster);
}

fn listings(cluster: &Cluster) {
    let stores = [2_000, 20_000].map(|games| store_of(&cluster.database(), games));
    for (order, newest_first) in [("by id", false), ("newest first", true)] {
        let mut filter = Filter::default();
        (filter.player, filter.newest_first) = (Some("player 0".into()), newest_first);
        let page = |store: &Store| {
            1e3 * seconds(|| assert_eq!(store.list(&filter, None, PAGE).unwrap().len(), PAGE))
        };
        let rounds: Vec<_> = (0..200).map(|_| stores.each_ref().map(page)).collect();
        let [few, many] =
            [0, 1].map(|store| median(&Vec::from_iter(rounds.iter().map(|ms| ms[store]))));
        println!(
            "{PAGE} of a player's games, {order}: {few:.2} ms among 2,000 games, \
            {many:.2} ms among 20,000;  {:.2} times",
            many / few
        );
    }
}

/// Each player is in a hundred games, which are spread over the whole store.
fn store_of(database: &Database, games: u64) -> Store {
    let game = |number| {
        let deals = Deals::Seeded(Seed::for_simulation(number));
        let mut setup = Setup::new(format!("game-{number:05}"), Rules::STANDARD, deals);
        for (player, seat) in setup.players.iter_mut().zip(0..) {
            *player = Player::named(format!("player {}", (4 * number + seat) % (games / 25)));
        }
        GameLog::new(Header::simulated(setup)).unwrap()
    };
    let store = Store::create(&database.url).unwrap();
    store.add(&Vec::from_iter((0..games).map(game)), &[]).unwrap();
    store
}

/// Transactions a second, and the p99 in ms. The statement is prepared, as the store's is.
fn pgbench(database: &Database, clients: usize) -> [f64; 2] {
    let folder = tempfile::tempdir().unwrap();
    let insert = format!("INSERT INTO peer (entry) VALUES ('{}')", "x".repeat(50));
    fs::write(folder.path().join("insert.sql"), insert).unwrap();
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(clients);
    // The time includes the logins, which are slow on purpose.
    let time = STRETCH_SECONDS as usize + clients / 8;
    let options = format!(
        "--no-vacuum --protocol prepared --file insert.sql --log --log-prefix times \
        --client {clients} --jobs {threads} --time {time}"
    );
    let mut command = program("pgbench");
    command.args(options.split_whitespace()).arg(&database.url).current_dir(&folder);
    let said = stdout_of(&mut command);
    // This rate leaves out the time for connecting.
    let rate = said.lines().find_map(|line| line.strip_prefix("tps = ")?.split(' ').next());

    let mut microseconds = Vec::new();
    for file in fs::read_dir(&folder).unwrap().map(Result::unwrap) {
        if file.file_name() != "insert.sql" {
            let log = fs::read_to_string(file.path()).unwrap();
            let time = |line: &str| line.split(' ').nth(2).unwrap().parse::<f64>().unwrap();
            microseconds.extend(log.lines().map(time));
        }
    }
    [rate.unwrap().parse().unwrap(), quantile(&microseconds, 0.99) / 1e3]
}
