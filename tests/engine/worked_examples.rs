//! Scores and winners worked out from REGLER.md §§ 8, 9 and 11.

use amerikaner_replay::Bid::{Amerikaner, Solo, Tricks};
use amerikaner_replay::{Action, DealError, Deals, Game, Phase, Rules};
use serde_json::{Value, json};

use crate::rigged::{Round, all_pass, round};
use crate::{rules, seat, to_json};

fn new_game(switches: Value) -> Game {
    Game::new(rules(switches), Deals::Given).unwrap()
}

#[track_caller]
fn check(switches: Value, rounds: &[Round], scores: Value, winner: Option<usize>) {
    let game = rounds.iter().fold(new_game(switches), |game, round| round.play(&game));
    let table = game.table();
    assert_eq!((to_json(&table.scores()), table.winner()), (scores, winner.map(seat)));
    assert_eq!(table.phase(), if winner.is_some() { Phase::Finished } else { Phase::RoundOver });
}

#[test]
fn a_number_is_worth_double_to_the_declarer_and_overtricks_nothing() {
    let bid = |number| [round(1, Tricks(number), Some(3), [2, 4, 3, 3])];
    check(json!({}), &bid(7), json!([2, 14, 3, 7]), None);
    check(json!({}), &bid(5), json!([2, 10, 3, 5]), None);
    check(json!({}), &bid(8), json!([2, -16, 3, -8]), None);
    check(json!({ "minsteBud": 1 }), &bid(1), json!([2, 2, 3, 1]), None);
    check(json!({ "budvinnerFaktor": 1 }), &bid(7), json!([2, 7, 3, 7]), None);
    check(json!({ "budvinnerFaktor": 1 }), &bid(8), json!([2, -8, 3, -8]), None);
}

#[test]
fn amerikaner_with_a_partner_is_worth_half_and_a_quarter_of_the_target() {
    let [made, lost] =
        [[0, 7, 0, 5], [1, 6, 0, 5]].map(|tricks| [round(1, Amerikaner, Some(3), tricks)]);
    check(json!({}), &made, json!([0, 50, 0, 25]), None);
    check(json!({}), &lost, json!([1, -50, 0, -25]), None);
    check(json!({ "målPoeng": 50 }), &made, json!([0, 25, 0, 12.5]), None);
    check(json!({ "målPoeng": 25 }), &lost, json!([1, -12.5, 0, -6.25]), None);
    check(json!({ "budvinnerFaktor": 1 }), &made, json!([0, 50, 0, 25]), None);
}

#[test]
fn solo_is_worth_the_target_and_its_call_makes_no_partner() {
    check(json!({}), &[round(1, Solo, None, [0, 12, 0, 0])], json!([0, 100, 0, 0]), Some(1));
    check(json!({}), &[round(1, Solo, Some(3), [0, 12, 0, 0])], json!([0, 100, 0, 0]), Some(1));
    check(json!({}), &[round(1, Solo, Some(3), [0, 11, 0, 1])], json!([0, -100, 0, 1]), None);
}

#[test]
fn amerikaner_alone_is_worth_the_target() {
    for way in ["ALENE", "ALENE_UTEN_TRUMF"] {
        let bid = |tricks| [round(2, Amerikaner, None, tricks)];
        check(json!({ "amerikaner": way }), &bid([0, 0, 12, 0]), json!([0, 0, 100, 0]), Some(2));
        check(json!({ "amerikaner": way }), &bid([1, 0, 11, 0]), json!([1, 0, -100, 0]), None);
    }
}

#[test]
fn the_traditional_game_has_thirteen_tricks_and_ends_at_52() {
    let switches = json!({
        "antallSpillere": 4, "målPoeng": 52, "medByttekort": false, "antallRunder": null, "minsteBud": 6,
        "budvinnerFaktor": 1, "amerikaner": "ALENE_UTEN_TRUMF", "førsteBud": "FORHÅND", "vinnerregel": "HØYEST",
    });
    assert_eq!(to_json(&Rules::TRADITIONAL), switches);
    let thirteen = round(1, Tricks(13), Some(3), [0, 9, 0, 4]);
    check(switches.clone(), &[thirteen; 3], json!([0, 39, 0, 39]), None);
    check(switches.clone(), &[thirteen; 4], json!([0, 52, 0, 52]), Some(1));
    check(
        switches.clone(),
        &[round(0, Amerikaner, None, [13, 0, 0, 0])],
        json!([52, 0, 0, 0]),
        Some(0),
    );
    check(switches, &[round(0, Amerikaner, None, [12, 0, 1, 0])], json!([-52, 0, 1, 0]), None);
}

#[test]
fn the_target_must_be_reached_and_need_not_be_passed() {
    let seven = [round(1, Tricks(7), Some(3), [2, 4, 3, 3])];
    check(json!({ "målPoeng": 15 }), &seven, json!([2, 14, 3, 7]), None);
    check(json!({ "målPoeng": 14 }), &seven, json!([2, 14, 3, 7]), Some(1));
}

#[test]
fn the_winner_rule_chooses_among_those_at_the_target() {
    let opening = round(0, Tricks(1), Some(1), [1, 0, 4, 7]);
    let three = |tricks| round(1, Tricks(3), Some(3), tricks);
    // The target, the rounds, the scores, and the winner under BUDLAG and under HØYEST.
    let examples = [
        (6, vec![three([8, 2, 1, 1])], [8, 6, 1, 3], 1, 0),
        (7, vec![three([8, 2, 1, 1])], [8, 6, 1, 3], 0, 0),
        (6, vec![three([6, 2, 3, 1])], [6, 6, 3, 3], 1, 1),
        (4, vec![three([4, 0, 7, 1])], [4, -6, 7, -3], 2, 2),
        (4, vec![three([5, 1, 5, 1])], [5, -6, 5, -3], 0, 0),
        (10, vec![opening, three([0, 2, 9, 1])], [2, 7, 13, 10], 3, 2),
        (10, vec![opening, three([3, 2, 6, 1])], [5, 7, 10, 10], 3, 3),
        (9, vec![opening, round(1, Tricks(4), Some(3), [4, 2, 4, 2])], [6, 9, 8, 11], 1, 3),
    ];
    for (target, rounds, scores, by_side, by_score) in examples {
        for (rule, winner) in [("BUDLAG", by_side), ("HØYEST", by_score)] {
            let switches = json!({ "målPoeng": target, "minsteBud": 1, "vinnerregel": rule });
            check(switches, &rounds, json!(scores), Some(winner));
        }
    }
}

#[test]
fn a_fixed_number_of_rounds_ends_on_the_highest_score_whatever_the_target() {
    let switches = |target| json!({ "antallRunder": 2, "målPoeng": target, "minsteBud": 1 });
    let three = round(1, Tricks(3), Some(3), [8, 2, 1, 1]);
    check(switches(5), &[three], json!([8, 6, 1, 3]), None);
    check(switches(5), &[three; 2], json!([16, 12, 2, 6]), Some(0));
    check(switches(100), &[three; 2], json!([16, 12, 2, 6]), Some(0));
    check(
        switches(5),
        &[round(1, Tricks(3), Some(3), [6, 2, 3, 1]); 2],
        json!([12, 12, 6, 6]),
        Some(1),
    );
    check(switches(5), &[round(2, Solo, None, [0, 0, 12, 0]), three], json!([8, 6, 6, 3]), Some(0));
}

#[test]
fn a_deal_that_all_pass_moves_the_dealer_and_is_no_played_round() {
    let game = all_pass(&all_pass(&new_game(json!({ "antallRunder": 1 }))));
    let table = game.table();
    assert_eq!((table.round(), table.dealer(), table.rounds_played()), (2, seat(2), 0));
    assert_eq!(game.apply(Action::Next).unwrap_err().code(), "wrong-phase");
    let game = round(0, Tricks(5), Some(1), [3, 3, 3, 3]).play(&game);
    assert_eq!(game.table().winner(), Some(seat(0)));
}

#[test]
fn the_forehand_or_the_dealer_bids_first() {
    for (first_bid, first) in [("FORHÅND", 1), ("GIVER", 0)] {
        let game = Game::new(rules(json!({ "førsteBud": first_bid })), Deals::Original(1)).unwrap();
        assert_eq!(game.table().turn(), Some(seat(first)));
    }
}

#[test]
fn a_numeric_seed_is_refused_where_twos_are_dropped() {
    for seats in [3, 5, 6] {
        let rules = rules(json!({ "antallSpillere": seats, "medByttekort": false }));
        assert_eq!(Game::new(rules, Deals::Original(1)), Err(DealError::NumericSeed));
    }
}
