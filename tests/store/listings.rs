//! Listings by player, status and time.

use std::path::Path;

use amerikaner_replay::Seat;
use amerikaner_replay::log::{Change, Player, Status};
use amerikaner_replay::store::{Filter, Store, Summary};

use crate::clocks::Time;
use crate::{next_move, setup};

on_both_backends!(every_filter_pages_as_a_plain_search_would);

fn paged(store: &Store, filter: &Filter) -> Vec<Summary> {
    let mut games: Vec<Summary> = Vec::new();
    loop {
        match store.list(filter, games.last().map(|game| &*game.id), 2).unwrap() {
            page if page.is_empty() => return games,
            page => games.extend(page),
        }
    }
}

fn every_filter_pages_as_a_plain_search_would(location: &Path) {
    let time = Time::default();
    let mut club = time.serve(location);
    let began = |game: u64| 100 + game * 7 % 5;
    for game in 0..12 {
        let id = format!("g{game:02}");
        time.set(began(game));
        club.create_game(setup(&id, game), None).unwrap();
        time.set(200);
        let _ = club.submit(&id, &next_move(club.store(), &id).unwrap()).unwrap();
        if game % 3 == 0 {
            club.store()
                .append(&id, Change::Player { seat: Seat::default(), player: Player::named("Åse") })
                .unwrap();
        }
        if game % 4 == 0 {
            club.store().abandon(&id, "").unwrap();
        }
    }
    for _ in ["as written", "opened again"] {
        for case in 0..3 * 3 * 2 * 2 {
            let mut filter = Filter::default();
            filter.player =
                [None, Some("player 0"), Some("A\u{30a}se")][case % 3].map(str::to_owned);
            filter.status = [None, Some(Status::Running), Some(Status::Abandoned)][case / 3 % 3];
            (filter.began_from, filter.began_before) =
                [(None, None), (Some(101), Some(104))][case / 9 % 2];
            filter.newest_first = case >= 18;
            let mut expected: Vec<u64> = (0..12)
                .filter(|game| game % [1, 2, 3][case % 3] == 0)
                .filter(|game| {
                    filter
                        .status
                        .is_none_or(|status| (status == Status::Abandoned) == (game % 4 == 0))
                })
                .filter(|&game| filter.began_from.is_none() || (101..104).contains(&began(game)))
                .collect();
            if filter.newest_first {
                expected.sort_by_key(|&game| std::cmp::Reverse((began(game), game)));
            }
            let row = |game: u64| {
                (format!("g{game:02}"), Some(began(game)), Some(200), !game.is_multiple_of(4))
            };
            let found = paged(club.store(), &filter)
                .into_iter()
                .map(|game| (game.id, game.began, game.moved, game.turn.is_some()));
            assert_eq!(
                found.collect::<Vec<_>>(),
                expected.into_iter().map(row).collect::<Vec<_>>(),
                "{filter:?}"
            );
        }
        drop(club);
        club = time.serve(location);
    }
}
