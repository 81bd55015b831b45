//! `Debug` ends up in log lines and panics, so it shows no secret.

use amerikaner_replay::log::{Change, Entry, GameLog, Header, Setup};
use amerikaner_replay::{Deal, Deals, Game, Rules, Seed};

/// What `Debug` gives for everything that holds a seed, a key or a deal.
fn debug_of_secrets(deals: Deals, key: Seed) -> String {
    let log = GameLog::new(Header::live(Setup::new("game", Rules::STANDARD, deals), key)).unwrap();
    let game = log.game();
    let deal = Entry::from(Change::Deal(Deal::new(&Rules::STANDARD, &game.hands()).unwrap()));
    let all = (deals, key, log.header(), &log, log.bot_key(Default::default()), game, deal);
    // The head is public.
    format!("{all:?} {all:#?}").replace(&log.head().to_string(), "head")
}

#[test]
fn other_secrets_give_the_same_debug_output() {
    let [one, two, three, four] = [1, 2, 3, 4].map(Seed::for_simulation);
    assert_eq!(
        debug_of_secrets(Deals::Seeded(one), two),
        debug_of_secrets(Deals::Seeded(three), four)
    );
    assert_eq!(
        debug_of_secrets(Deals::Original(1), two),
        debug_of_secrets(Deals::Original(2), four)
    );
}

#[test]
fn a_seats_own_view_does_show_its_cards() {
    let shown = |seed| {
        let game = Game::new(Rules::STANDARD, Deals::Original(seed)).unwrap();
        format!("{:?}", game.view(crate::seat(0)))
    };
    assert_ne!(shown(1), shown(2));
}

#[test]
fn a_mistyped_seed_is_not_quoted() {
    let nearly = &Seed::for_simulation(1).reveal()[1..];
    let mut state = crate::to_json(&Game::new(Rules::STANDARD, Deals::Original(1)).unwrap());
    state["frø"] = nearly.into();
    let errors =
        (nearly.parse::<Seed>().unwrap_err(), serde_json::from_value::<Game>(state).unwrap_err());
    let shown = format!("{errors:?} {} {}", errors.0, errors.1);
    assert!(shown.contains("64 hex digits") && !shown.contains(&nearly[..8]), "{shown}");
}
