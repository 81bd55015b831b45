use std::time::Duration;

use amerikaner_replay::log::{Change, Erasure, Player, Setup};
use amerikaner_replay::store::{
    self, Condition, Filter, News, NewsFeed, Outcome, Store, Submission, Summary, Update, Version,
};
use amerikaner_replay::{Action, Bid, Deals, Rules, Seat, Seed, View};

#[test]
fn a_game_is_stored_followed_and_erased() -> crate::Outcome {
    let folder = tempfile::tempdir()?;
    let (store, seat) = (Store::create(folder.path())?, Seat::new(1).unwrap());
    store.create_game(Setup::new("friday", Rules::STANDARD, Deals::Seeded(Seed::random()?)))?;
    let (view, version): (View, Version) = store.clone().view("friday", Some(seat))?;
    assert!(view.is_to_act());

    let bid =
        |id| Submission::new(seat, Action::Bid { seat, bid: Bid::Tricks(7) }, version.revision, id);
    let Outcome::Applied(moved) = store.submit("friday", &bid("a"))? else { panic!("refused") };
    assert_eq!(store.submit("friday", &bid("a"))?, Outcome::Duplicate(moved));
    assert!(matches!(store.submit("friday", &bid("b"))?, Outcome::Conflict { .. }));
    let again = Submission::new(seat, Action::Bid { seat, bid: Bid::Pass }, moved.revision, "c");
    assert!(matches!(store.submit("friday", &again)?, Outcome::Illegal(_)));
    store.check_head("friday", moved.revision, moved.head)?;

    let kari = Change::Player { seat, player: Player::named("Kari") };
    assert!(matches!(store.instruct("friday", &kari.clone().into())?, Outcome::Applied(_)));
    store.append("friday", Change::Revoke { seat: None })?;
    store.append_once("friday", kari, "once")?;
    assert_eq!(store.abandon("friday", "rain")?.revision, 5);

    let updates: Vec<Update> = store.events("friday", 0)?;
    assert_eq!(store.follow("friday", 0)?.wait(Duration::ZERO)?.len(), updates.len());
    let news: Vec<News> = store.news(None).page(100)?;
    assert_eq!(NewsFeed::open(folder.path(), None)?.wait(100, Duration::ZERO)?.len(), news.len());
    let mut filter = Filter::default();
    (filter.player, filter.newest_first) = (Some("Kari".into()), true);
    let games: Vec<Summary> = store.list(&filter, None, 10)?;
    assert_eq!(games.len(), 1);

    store.check_in_background();
    let _: Condition = store.condition();
    store.health()?;
    store.close()?;
    drop(store);
    let erasure: Erasure = store::erase(folder.path(), "friday", "asked for")?;
    assert_eq!(erasure.game, "friday");
    Ok(())
}
