use amerikaner_replay::bots::{BotError, simulate};
use amerikaner_replay::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{QUICK_BOTS, audit, bot, one_round};

fn any_rules() -> impl Strategy<Value = Rules> {
    let amerikaner = prop::sample::select(
        &[Amerikaner::WithPartner, Amerikaner::Alone, Amerikaner::AloneNoTrump][..],
    );
    (3..=6u8, any::<[bool; 3]>(), amerikaner).prop_map(|(seats, flags, amerikaner)| {
        let mut switches = one_round(Rules::STANDARD, seats).switches();
        (switches.kitty, switches.amerikaner, switches.declarer_factor) =
            (flags[0], amerikaner, 1 + u8::from(flags[1]));
        switches.first_bid = if flags[2] { FirstBid::Dealer } else { FirstBid::Forehand };
        Rules::new(switches).unwrap()
    })
}

/// The game with two cards exchanged between two other hands than `seat`'s, if the play so far allows it.
fn redealt(game: &Game, seat: Seat, pick: usize) -> Option<Game> {
    let seats = game.hands().len();
    let mut state = serde_json::to_value(game).unwrap();
    let [first, second] = [1, 2].map(|steps| {
        let other = (seat.index() + steps) % seats;
        format!("/hender/{other}/{}", pick % game.hands()[other].len().max(1))
    });
    let card = state.pointer(&first)?.clone();
    *state.pointer_mut(&first)? = std::mem::replace(state.pointer_mut(&second)?, card);
    serde_json::from_value(state).ok()
}

proptest! {
    #![proptest_config(Config { cases: 90, rng_seed: RngSeed::Fixed(4), failure_persistence: None, max_shrink_iters: 0, ..Config::default() })]

    #[test]
    fn every_bot_plays_every_contract_legally_and_blind(rules in any_rules(), seed: u64, opening in 0..4usize, name in prop::sample::select([QUICK_BOTS, &["greedy", "random", "neat", "beginner", "regular"]].concat())) {
        let (bot, key) = (bot(name), Seed::for_simulation(seed));
        let mut game = Game::new(rules, Deals::Seeded(key)).unwrap();
        // Left to themselves, bots seldom come to the big contracts.
        let bids = game.legal().actions();
        game.advance([bids[1], bids[2], bids[bids.len() - 2], bids[bids.len() - 1]][opening]).unwrap();
        let mut compared = 0;
        while let Some(seat) = game.table().turn() {
            let decision = bot.decide(&game.view(seat), &key).unwrap();
            if let Some(other) = redealt(&game, seat, game.table().played().len()) {
                prop_assert_ne!(&other, &game);
                prop_assert_eq!(&bot.decide(&other.view(seat), &key).unwrap(), &decision);
                compared += 1;
            }
            prop_assert!(game.advance(decision.action).is_ok(), "{:?}", decision);
        }
        prop_assert!(compared > 0);
    }
}

#[test]
fn one_thread_and_two_give_the_same_head_even_with_a_node_cap() {
    let bots = [bot("pimc:worlds=6:exact=8:nodes=150"), bot("master:worlds=16")];
    let [one, two] = [1, 2].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            simulate("game", one_round(Rules::STANDARD, 4), Seed::for_simulation(1), &bots).unwrap()
        })
    });
    assert_eq!(one.head(), two.head());
    let report = audit(&one);
    assert!(
        report.is_ok() && report.bots.fell_back > 0 && report.bots.cut_short == 0,
        "{report:?}"
    );
}

#[test]
fn a_bot_moves_only_on_its_turn() {
    let game = Game::new(Rules::STANDARD, Deals::Original(1)).unwrap();
    for view in [game.view(Seat::new(0).unwrap()), game.spectator_view()] {
        assert_eq!(bot("pimc").decide(&view, &Seed::for_simulation(1)), Err(BotError::NotToAct));
    }
}

#[test]
fn a_name_resolves_to_its_settings() {
    for (name, settings) in [
        ("pimc", "worlds=20,exact=7"),
        ("pimc:fast", "worlds=10,exact=6"),
        ("master", "worlds=256"),
        ("master:ms=9:without=score:worlds=0", "worlds=0,without=score,ms=9"),
        ("master:version=2", "worlds=512"),
        ("expert", "worlds=512,without=spoiling"),
        ("pimc:max", "worlds=40,exact=17"),
        ("pimc:fast:ms=50:nodes=9:worlds=3", "worlds=3,exact=6,nodes=9,ms=50"),
    ] {
        assert_eq!(bot(name).pin().settings(), settings);
    }
    for name in [
        "",
        "pimk",
        "pimc:slow",
        "pimc:worlds=0",
        "pimc:exact=18",
        "greedy:fast",
        "master:exact=3",
        "master:without=spoiling",
    ] {
        assert!(matches!(name.parse::<bots::Bot>(), Err(BotError::Unknown(_))), "{name}");
    }
}

#[test]
fn a_name_means_version_1_and_an_unknown_version_is_refused() {
    for name in ["random", "greedy", "pimc:fast", "master:worlds=3", "neat"] {
        assert_eq!(bot(&format!("{name}:version=1")).pin(), bot(name).pin());
        let error =
            format!("{name}:version=99").parse::<amerikaner_replay::bots::Bot>().unwrap_err();
        assert!(error.to_string().contains("the newest version"), "{error}");
    }
}
