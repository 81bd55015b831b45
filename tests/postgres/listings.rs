//! Pages of games: what they hold, and how many rows the database reads for one.

use std::ops::Range;

use amerikaner_replay::Seat;
use amerikaner_replay::log::{Change, Entry, GameLog, Header, Player, Status};
use amerikaner_replay::store::{Filter, Store, Summary};

use crate::cluster::Database;
use crate::moves::{audit, make_move, setup};
use crate::outages::store_with_game;
use crate::support::wait_until;

fn seat(name: &str, time: Option<u64>) -> Entry {
    let player = Player::named(name);
    let mut entry = Entry::from(Change::Player { seat: Seat::new(0).unwrap(), player });
    entry.time = time;
    entry
}

/// Times repeat and do not follow the ids. Every third game stays running.
fn add_games(store: &Store, numbers: Range<u64>) {
    let game = |number: u64| {
        let mut log =
            GameLog::new(Header::simulated(setup(&format!("{number:04}"), number))).unwrap();
        let time =
            [None, Some(u64::MAX)].get(number as usize).map_or(Some(number * 7 % 23), |t| *t);
        log.append(&seat(["Åse", "B\0", "C"][number as usize % 5 % 3], time)).unwrap();
        if !number.is_multiple_of(3) {
            log.append(&Change::Abandon { reason: String::new() }.into()).unwrap();
        }
        log
    };
    store.add(&Vec::from_iter(numbers.map(game)), &[]).unwrap();
}

fn filters() -> Vec<Filter> {
    let mut filters = Vec::new();
    for player in [None, Some("player 1"), Some("B\0"), Some("nobody")] {
        for status in [None, Some(Status::Running), Some(Status::Finished)] {
            for span in [(None, None), (Some(5), Some(12)), (None, Some(1)), (Some(u64::MAX), None)]
            {
                for newest_first in [false, true] {
                    let mut filter = Filter::default();
                    (filter.player, filter.status) = (player.map(String::from), status);
                    ((filter.began_from, filter.began_before), filter.newest_first) =
                        (span, newest_first);
                    filters.push(filter);
                }
            }
        }
    }
    filters
}

fn expected(all: &[Summary], filter: &Filter) -> Vec<Summary> {
    let mut games = all.to_vec();
    games.retain(|game| {
        let mut names = game.players.iter().flatten().chain(&game.former_players);
        let began = game.began.unwrap_or(0);
        filter.player.as_ref().is_none_or(|wanted| names.any(|name| name == wanted))
            && filter.status.is_none_or(|status| status == game.status)
            && filter.began_from.is_none_or(|from| began >= from)
            && filter.began_before.is_none_or(|before| began < before)
    });
    if filter.newest_first {
        games.sort_by_key(|game| std::cmp::Reverse((game.began.unwrap_or(0), game.id.clone())));
    }
    games
}

pub fn page_through_every_filter(url: &str) {
    let store = Store::open_or_create(url).unwrap();
    add_games(&store, 0..30);
    // These change a game's time, its names and its status, one move at a time.
    let mut log = store.log("0000").unwrap();
    for entry in [seat("Åse", Some(6)), seat("B\0", None)] {
        log.append(&entry).unwrap();
        store.add(std::slice::from_ref(&log), &[]).unwrap();
    }
    store.abandon("0003", "a test").unwrap();
    let all = store.list(&Filter::default(), None, 99).unwrap();
    assert!(all.len() == 30 && all.is_sorted_by_key(|game| &game.id));
    assert_eq!((all[0].began, all[1].began), (Some(6), Some(u64::MAX)));
    assert_eq!(all[0].former_players, ["player 0", "Åse"]);
    for filter in filters() {
        let mut games = Vec::<Summary>::new();
        while let page = store.list(&filter, games.last().map(|game| &*game.id), 4).unwrap()
            && !page.is_empty()
        {
            games.extend(page);
            assert!(games.len() <= all.len());
        }
        assert_eq!(games, expected(&all, &filter), "{filter:?}");
    }
    assert!(audit(url).is_ok());
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn pages_hold_each_game_that_the_filter_takes_in_its_order() {
    page_through_every_filter(&Database::new().url);
}

/// A session has reported all that it did once it is gone.
fn statistic(database: &Database, query: &str) -> u64 {
    let others = "SELECT count(*) FROM pg_stat_activity
        WHERE datname = current_database() AND pid <> pg_backend_pid()";
    wait_until(|| database.sql(others) == "0");
    database.sql(query).parse().unwrap()
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_page_reads_few_rows_whenever_its_statement_was_planned() {
    const ROWS_READ: &str = "
        SELECT (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes)
            + (SELECT sum(seq_tup_read) FROM pg_stat_user_tables)";
    // A span of time in the order of ids reads the span.
    let mut filters = filters();
    filters.retain(|filter| {
        filter.newest_first || filter.began_from.or(filter.began_before).is_none()
    });
    for mut filter in filters.clone().into_iter().filter(|filter| filter.player.is_none()) {
        filter.group = Some("no group".into());
        filters.push(filter);
    }
    let list = |store: &Store| filters.iter().for_each(|f| _ = store.list(f, None, 2).unwrap());
    let (database, games) = (Database::new(), 1500);
    let early = Store::create(&database.url).unwrap();
    list(&early);
    add_games(&Store::open(&database.url).unwrap(), 0..games);
    list(&early);
    drop(early);
    let planned_early = statistic(&database, ROWS_READ);
    database.sql("ANALYZE");
    let before = statistic(&database, ROWS_READ);
    list(&Store::open(&database.url).unwrap());
    let planned_late = statistic(&database, ROWS_READ) - before;
    // One page that walks a whole status would read 500.
    assert!((100..500).contains(&planned_early), "{planned_early}");
    assert!((100..500).contains(&planned_late), "{planned_late}");
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_move_changes_no_index_of_the_games_or_the_players() {
    let database = Database::new();
    let store = store_with_game(&database.url);
    // So few fit in the page without pruning, which other sessions can put off.
    (0..20).for_each(|_| _ = make_move(&store, "a").unwrap());
    drop(store);
    let of = |table| format!("FROM pg_stat_user_tables WHERE relname = '{table}'");
    assert_eq!(statistic(&database, &format!("SELECT n_tup_hot_upd {}", of("games"))), 20);
    assert_eq!(statistic(&database, &format!("SELECT n_tup_ins {}", of("players"))), 1);
}
