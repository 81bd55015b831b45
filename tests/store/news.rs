//! The feed of all games.

use std::path::Path;
use std::time::Duration;

use amerikaner_replay::log::{Change, Player, Ruling, Verdict};
use amerikaner_replay::store::{
    Added, News, NewsFeed, NewsKind, Position, Store, StoreError, erase,
};
use amerikaner_replay::tournament::{Commitment, Plan};
use amerikaner_replay::*;

use crate::{audit, make_move, setup};

#[allow(dead_code, reason = "its main function")]
#[path = "../../examples/ratings.rs"]
mod ratings;

on_both_backends!(
    followers_beside_many_writers_get_every_update_once_in_one_order,
    a_duplicate_groups_cards_are_withheld_until_it_is_done,
    an_erased_game_leaves_the_feed_and_every_position_still_holds,
    the_example_counts_each_game_once_however_often_it_is_killed,
);

fn after(store: &Store, position: Option<Position>) -> Vec<News> {
    store.news(position).page(usize::MAX).unwrap()
}

fn followers_beside_many_writers_get_every_update_once_in_one_order(location: &Path) {
    let store = Store::create(location).unwrap();
    let follow = |mut feed: NewsFeed, limit| {
        let mut seen = Vec::new();
        while seen.len() < 8 * 41 {
            let page = feed.wait(limit, Duration::from_secs(30)).unwrap();
            assert!(!page.is_empty(), "the follower was not woken");
            seen.extend(page);
        }
        seen
    };
    let [own, other] = std::thread::scope(|scope| {
        let followers = [(store.news(None), 1000), (NewsFeed::open(location, None).unwrap(), 3)];
        let followers = followers.map(|(feed, limit)| scope.spawn(move || follow(feed, limit)));
        for (id, store) in (0..8).map(|game| (game.to_string(), &store)) {
            scope.spawn(move || {
                store.create_game(setup(&id, 1)).unwrap();
                (0..40).for_each(|_| assert!(make_move(store, &id).is_some()));
            });
        }
        followers.map(|follower| follower.join().unwrap())
    });
    assert!(own == other && own == after(&store, None));
    for id in (0..8).map(|game| game.to_string()) {
        let updates = own.iter().filter(|news| *news.game == id).map(|news| news.update.clone());
        assert_eq!(updates.skip(1).collect::<Vec<_>>(), store.events(&id, 0).unwrap());
    }
    drop(store);
    let store = Store::open(location).unwrap();
    for at in [0, 1, 100, own.len() - 1] {
        assert!(after(&store, own[at].position.to_string().parse().ok()) == own[at + 1..]);
    }
}

fn a_duplicate_groups_cards_are_withheld_until_it_is_done(location: &Path) {
    let mut plan = Plan::new(
        "cup",
        (0..8).map(|number| Player::named(number.to_string())).collect(),
        "dice",
        "digits",
    );
    (plan.duplicate, plan.rules) = (true, Rules::TRADITIONAL);
    let (store, secret) = (Store::create(location).unwrap(), Seed::for_simulation(1));
    store.add(&Commitment::new(&plan, &secret).unwrap().games(&secret, "6").unwrap(), &[]).unwrap();
    while make_move(&store, "cup-r1-t1").is_some() {}
    let hidden = after(&store, None);
    assert!(
        hidden.len() > 50
            && hidden[2..]
                .iter()
                .all(|news| news.kind == NewsKind::Withheld && news.update.events.is_empty())
    );
    assert_eq!(hidden.last().unwrap().status, Some(log::Status::Finished));
    store.abandon("cup-r1-t2", "").unwrap();
    assert!(after(&store, None)[2..hidden.len()].iter().all(|news| !news.update.events.is_empty()));
}

fn an_erased_game_leaves_the_feed_and_every_position_still_holds(location: &Path) {
    let store = Store::create(location).unwrap();
    ["a", "b"].iter().for_each(|id| _ = store.create_game(setup(id, 1)).unwrap());
    ["a", "b"].repeat(3).iter().for_each(|id| _ = make_move(&store, id));
    let (before, log) = (after(&store, None), store.log("b").unwrap());
    drop(store);
    let erasure = erase(location, "b", "she asked").unwrap();
    assert_eq!((erasure.revision, erasure.head), (3, log.head()));
    assert_eq!(erase(location, "b", "again").unwrap(), erasure);

    let store = Store::open(location).unwrap();
    for at in 0..before.len() {
        let mut now = after(&store, Some(before[at].position));
        let last = now.pop().unwrap();
        assert!(
            matches!(last.kind, NewsKind::Erased { .. })
                && after(&store, Some(last.position)).is_empty()
        );
        assert!(now.iter().eq(before[at + 1..].iter().filter(|news| &*news.game == "a")));
    }
    assert!(matches!(store.log("b"), Err(StoreError::Erased(_))));
    assert!(matches!(store.create_game(setup("b", 2)), Err(StoreError::IdTaken(_))));
    assert_eq!(store.add(&[log], &[]).unwrap(), [Added::Erased]);
    assert!(make_move(&store, "a").is_some() && audit(location).is_ok());
}

fn the_example_counts_each_game_once_however_often_it_is_killed(location: &Path) {
    let (store, folder) = (Store::create(location).unwrap(), tempfile::tempdir().unwrap());
    for game in 0..3 {
        let mut setup = setup(&game.to_string(), game);
        setup.players = ["Åse", "Bo", "Cato", "Dina"].map(Player::named).into();
        store.create_game(setup).unwrap();
        while make_move(&store, &game.to_string()).is_some() {}
    }
    // Each run takes one page, and reads another that it never gets to save.
    let rate = |name: &str, limit| loop {
        let file = folder.path().join(name);
        let mut ratings = ratings::Ratings::load(&file).unwrap();
        let mut feed = ratings.follow(location).unwrap();
        match feed.page(limit).unwrap() {
            page if page.is_empty() => break ratings,
            page => ratings.save_with(&page, &file).unwrap(),
        }
        feed.page(limit).unwrap();
    };
    let unbroken = rate("unbroken", usize::MAX);
    assert!(unbroken.players.values().any(|&rating| rating > 0) && rate("killed", 97) == unbroken);
    for game in 0..3 {
        store
            .append(
                &game.to_string(),
                Change::Ruling(Ruling::new(Verdict::Void, "judge", "a test")),
            )
            .unwrap();
    }
    assert!(rate("killed", 2).players.values().all(|&rating| rating == 0));
}
