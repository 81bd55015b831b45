//! Appends to PostgreSQL beside `pgbench`, which inserts one row per transaction in the same database.
//!
//! It starts a cluster of its own in the temporary folder. Set `TMPDIR` if that is in memory, where a
//! sync is free.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/postgres/cluster.rs"]
mod cluster;
mod support;

use std::fs;
use std::time::Instant;

use amerikaner_replay::Rules;
use amerikaner_replay::store::Store;
use cluster::{Cluster, Database, program, stdout_of};
use support::appends::{STRETCH_SECONDS, Scripts, stretch};
use support::{median, quantile, run};

const ROUNDS: usize = 5;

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
