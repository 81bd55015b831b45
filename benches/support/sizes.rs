//! What must not grow with a folder's size: opening, a page of games, and an empty poll. And the feed.

use std::hint::black_box;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use amerikaner_replay::log::{Change, Entry, GameLog, Header, Player, Setup, Status};
use amerikaner_replay::store::{Filter, Store};
use amerikaner_replay::{Deals, Rules, Seat, Seed, bots};

use crate::support::appends::Scripts;
use crate::support::{bytes_in, median, seconds, text};

/// Each is in a twenty-fifth of the games.
const PLAYERS: u64 = 100;
const PAGE: usize = 20;

pub fn run(scratch: &Path, games: u64) {
    let sizes = [games / 10, games];
    let paths = sizes.map(|games| scratch.join(format!("{games}-games")));
    for (path, games) in paths.iter().zip(sizes) {
        let time = seconds(|| fill(path, games));
        println!(
            "{games} whole games take {time:.0} s to make, and {} MB",
            bytes_in(path) / 1_000_000
        );
    }
    println!("\n{:<36}{:>12}{:>12}", "games", sizes[0], sizes[1]);
    compare("opening after a clean close", 5, |size| opening(&paths[size]));

    let stores = paths.each_ref().map(|path| Store::open(path).unwrap());
    let page = |name: &str, narrow: &dyn Fn(&mut Filter, u64)| {
        compare(name, 200, |size| {
            let mut filter = Filter::default();
            filter.player = Some("player 8".into());
            narrow(&mut filter, sizes[size]);
            seconds(|| assert!(!stores[size].list(&filter, None, PAGE).unwrap().is_empty()))
        })
    };
    page("a page of a player's games", &|_, _| {});
    page("  by status", &|filter, _| filter.status = Some(Status::Finished));
    page("  newest first", &|filter, _| filter.newest_first = true);
    page("  of the last 1,000 games", &|filter, games| {
        filter.began_from = Some(games.saturating_sub(1000))
    });
    page("  of the later half, newest first", &|filter, games| {
        (filter.began_from, filter.newest_first) = (Some(games / 2), true)
    });
    page("  of one who was replaced", &|filter, _| filter.player = Some("leaver".into()));
    let imported = catching_up(&stores[0]);
    drop(stores);
    compare("opening after a kill", 5, |size| {
        kill_a_writer(&paths[size]);
        opening(&paths[size])
    });

    println!("\nthe feed of imported games          {imported:9.0} updates a second");
    for writers in [1, 64] {
        let store = Store::create(scratch.join(format!("{writers}-writers"))).unwrap();
        let scripts = Scripts::new(Rules::STANDARD);
        let start = Instant::now();
        play(&store, &scripts, writers, || start.elapsed() < Duration::from_secs(3));
        println!(
            "the feed of moves by {writers:>2} at a time   {:9.0} updates a second",
            catching_up(&store)
        );
    }
    empty_poll(&scratch.join("polls"));
}

/// Prints the median times of two cases, measured in turns.
fn compare(name: &str, rounds: usize, measure: impl Fn(usize) -> f64) {
    let times: Vec<_> = (0..rounds).map(|_| [0, 1].map(&measure)).collect();
    let [small, large] =
        [0, 1].map(|case| 1e3 * median(&times.iter().map(|it| it[case]).collect::<Vec<_>>()));
    println!("{name:<36}{small:9.4} ms{large:9.4} ms  {:.2} times", large / small);
}

/// Game number n begins at the time n. In every tenth a player is replaced.
fn fill(path: &Path, games: u64) {
    let seed = |number: u64| Seed::for_simulation(number % 64);
    let script = |number| {
        let log =
            bots::simulate("script", Rules::STANDARD, seed(number), &["greedy".parse().unwrap()]);
        log.unwrap().entries().filter_map(|(entry, _)| entry.action()).collect::<Vec<_>>()
    };
    let scripts: Vec<_> = (0..64).map(script).collect();
    let game = |number: u64| {
        // Ids in no order, as a site's would be.
        let id = format!("{:016x}", number.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let mut setup = Setup::new(&id, Rules::STANDARD, Deals::Seeded(seed(number)));
        for (player, seat) in setup.players.iter_mut().zip(0..) {
            *player = Player::named(format!("player {}", (number + seat) % PLAYERS));
        }
        let (seat, player) = (Seat::default(), setup.players[0].clone());
        let replacement = number.is_multiple_of(10).then_some(Change::Player { seat, player });
        if replacement.is_some() {
            setup.players[0] = Player::named("leaver");
        }
        let mut log = GameLog::new(Header::simulated(setup)).unwrap();
        let moves = scripts[number as usize % 64].iter().map(|&action| Change::Action(action));
        for change in replacement.into_iter().chain(moves) {
            let mut entry = Entry::from(change);
            entry.time = (log.revision() == 0).then_some(number);
            log.append(&entry).unwrap();
        }
        log
    };
    let store = Store::create(path).unwrap();
    for first in (0..games).step_by(250) {
        store.add(&(first..games.min(first + 250)).map(game).collect::<Vec<_>>(), &[]).unwrap();
    }
    store.close().unwrap();
}

/// Until the first page is listed.
fn opening(path: &Path) -> f64 {
    let start = Instant::now();
    let store = Store::open(path).unwrap();
    black_box(store.list(&Filter::default(), None, PAGE).unwrap());
    let time = start.elapsed().as_secs_f64();
    store.close().unwrap();
    time
}

fn play(store: &Store, scripts: &Scripts, writers: usize, go_on: impl Fn() -> bool + Sync) {
    let writer = || {
        while go_on() {
            scripts.play(store, |_| go_on());
        }
    };
    std::thread::scope(|scope| (0..writers).for_each(|_| drop(scope.spawn(writer))));
}

pub fn write_until_killed(path: &Path) {
    let (scripts, store) = (Scripts::new(Rules::STANDARD), Store::open(path).unwrap());
    // Ids that no earlier victim has used.
    scripts.started.store(u64::from(std::process::id()) << 32, Ordering::Relaxed);
    println!("ready");
    play(&store, &scripts, 64, || true);
}

/// Kills 64 writers at full speed, late in the half second between two commits of the index.
fn kill_a_writer(path: &Path) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let mut victim = command.args(["victim", text(path)]).stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(victim.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    std::thread::sleep(Duration::from_millis(1450));
    victim.kill().unwrap();
    victim.wait().unwrap();
}

/// Updates a second, from the start of the feed to its end.
fn catching_up(store: &Store) -> f64 {
    let rate = |_| {
        let (mut feed, mut updates) = (store.news(None), 0);
        let time = seconds(|| {
            while let count @ 1.. = feed.page(1000).unwrap().len() {
                updates += count;
            }
        });
        updates as f64 / time
    };
    median(&[0, 1, 2].map(rate))
}

fn empty_poll(path: &Path) {
    let (store, revisions) = (Store::create(path).unwrap(), [500, 50_000]);
    let ids = revisions.map(|revision| format!("revision-{revision}"));
    for (id, revision) in ids.iter().zip(revisions) {
        let setup = Setup::new(id, Rules::STANDARD, Deals::Seeded(Seed::for_simulation(1)));
        let mut log = GameLog::new(Header::simulated(setup)).unwrap();
        // A change of player is an entry that never ends the game.
        while log.revision() < revision {
            let player = Player::named(format!("player {}", log.revision() % 2));
            log.append(&Change::Player { seat: Seat::default(), player }.into()).unwrap();
        }
        store.add(&[log], &[]).unwrap();
    }
    println!("\n{:<36}{:>12}{:>12}", "revision", revisions[0], revisions[1]);
    compare("an empty poll", 2000, |case| {
        seconds(|| assert!(store.events(&ids[case], revisions[case]).unwrap().is_empty()))
    });
}
