//! A game has at most 10,000 deals.

use amerikaner_replay::{Action, Bid, Deals, Event, Game, Legal, Phase, Rules};

use crate::rigged::{all_pass, round};
use crate::{seat, to_json};

fn before_the_last_deal() -> Game {
    (0..9_999).fold(Game::new(Rules::STANDARD, Deals::Given).unwrap(), |game, _| all_pass(&game))
}

#[test]
fn a_table_that_always_passes_ends_without_a_winner() {
    let mut game = Game::new(Rules::STANDARD, Deals::Original(1)).unwrap();
    let mut last_events = Default::default();
    for _ in 0..4 * 10_000 {
        let seat = game.table().turn().unwrap();
        (game, last_events) = game.apply(Action::Bid { seat, bid: Bid::Pass }).unwrap();
    }
    assert_eq!(last_events[1..], [Event::AllPassed, Event::GameOver { winner: None }]);
    assert_eq!((game.table().round(), game.legal()), (9_999, Legal::Finished));
    assert_eq!(serde_json::from_value::<Game>(to_json(&game)).unwrap(), game);
}

#[test]
fn the_last_deal_is_scored_and_can_be_won() {
    let game = before_the_last_deal();
    for (bid, winner) in [(Bid::Tricks(5), None), (Bid::Solo, Some(seat(1)))] {
        let game = round(1, bid, Some(3), [0, 12, 0, 0]).play(&game);
        assert_eq!((game.table().phase(), game.table().winner()), (Phase::Finished, winner));
        assert_eq!(serde_json::from_value::<Game>(to_json(&game)).unwrap(), game);
    }
}
