//! A saved state that no game could reach is refused.

use amerikaner_replay::{Bid, Deals, Game, Phase, Rules};
use serde_json::{Value, json};

use crate::rigged::round;
use crate::to_json;

/// The last state of this phase in a game's second round. Seat 1 bids 7 and calls seat 3's
/// spade. The first round left the scores at 2, 14, 3 and 7.
fn state(phase: Phase) -> Value {
    let seven = round(1, Bid::Tricks(7), Some(3), [2, 4, 3, 3]);
    let states = seven.states(&seven.play(&Game::new(Rules::STANDARD, Deals::Given).unwrap()));
    // In card play: two whole tricks, and one card on the table.
    let is_wanted = |game: &&Game| {
        game.table().phase() == phase && (phase != Phase::Play || game.table().played().len() == 9)
    };
    to_json(states.iter().rfind(is_wanted).unwrap())
}

#[track_caller]
fn check_refused(phase: Phase, mutations: &[(&str, Value, &str)]) {
    let valid = state(phase);
    serde_json::from_value::<Game>(valid.clone()).unwrap();
    for (pointer, value, cause) in mutations {
        let mut state = valid.clone();
        *state.pointer_mut(pointer).expect(pointer) = value.clone();
        let error = serde_json::from_value::<Game>(state).expect_err(pointer).to_string();
        assert!(error.contains(cause), "{pointer} = {value}: {error}");
    }
}

#[test]
fn an_impossible_table_or_auction_is_refused() {
    check_refused(
        Phase::Auction,
        &[
            ("/regler/antallSpillere", json!(5), "seats"),
            ("/regler/medByttekort", json!(false), "not 13"),
            ("/regler/førsteBud", json!("GIVER"), "turn"),
            ("/antallSpillere", json!(3), "antallSpillere"),
            ("/giving/talong", json!(3), "giving.talong"),
            ("/giver", json!(0), "giver"),
            ("/rundeNr", json!(10_000), "10000 deals"),
            ("/iTur", json!(2), "iTur"),
            ("/iTur", json!(4), "iTur"),
            ("/fase", json!("SPILL"), "fase"),
            ("/fase", json!("GIVING"), "impossible"),
            ("/hender/0/0", json!("S2"), "talong"),
            ("/hender/0/0", json!("KA"), "twice"),
            ("/hender/0", json!([]), "0 cards"),
            ("/talong", json!([]), "talong"),
            ("/vrak", json!(["S2"]), "vrak"),
            ("/trumf", json!("S"), "trumf"),
            ("/budvinner", json!(1), "budvinner"),
            ("/budrunde/passet/1", json!(true), "passet"),
            ("/budrunde/høyeste", json!({ "spiller": 0, "bud": 9 }), "høyeste"),
            ("/budhistorikk/0/spiller", json!(3), "turn"),
            ("/budhistorikk/0/bud", json!(4), "from 5 to 12"),
        ],
    );
}

#[test]
fn an_impossible_contract_is_refused() {
    check_refused(
        Phase::Discard,
        &[
            ("/talong", json!(["S2", "H2", "R2", "K2"]), "talong"),
            ("/melding/bud", json!(8), "melding.bud"),
            ("/iTur", json!(0), "iTur"),
        ],
    );
    check_refused(
        Phase::Choose,
        &[
            ("/vrak", json!(["S2", "H2", "R2"]), "kitty"),
            ("/vrak", json!([]), "impossible"),
            ("/makker", json!(3), "makker"),
        ],
    );
}

#[test]
fn impossible_card_play_is_refused() {
    check_refused(
        Phase::Play,
        &[
            ("/etterlyst", json!("S2"), "discarded"),
            ("/etterlyst", json!("SK"), "holds"),
            ("/etterlyst", json!("S4"), "first trick"),
            ("/etterlyst", json!(null), "must call"),
            ("/trumf", json!("H"), "trump suit"),
            ("/makker", json!(2), "makker"),
            ("/makkerAvslørt", json!(false), "makkerAvslørt"),
            ("/utspiller", json!(1), "utspiller"),
            ("/stikkSpilt", json!(3), "stikkSpilt"),
            ("/stikkVunnet", json!([1, 1, 0, 0]), "stikkVunnet"),
            ("/historikk/0/vinner", json!(1), "historikk[0].vinner"),
            ("/historikk/1/kort/1/kort", json!("H2"), "impossible"),
            ("/forrigeStikk", json!(null), "forrigeStikk"),
            ("/bord", json!([]), "11 cards"),
            ("/vinner", json!(1), "vinner"),
        ],
    );
}

#[test]
fn an_impossible_score_is_refused() {
    check_refused(
        Phase::Auction,
        &[
            ("/totalPoeng/0", json!(100), "was over"),
            ("/totalPoeng/0", json!(-101), "totalPoeng"),
            ("/totalPoeng/0", json!(0.1), "0.25"),
            ("/regler/antallRunder", json!(1), "was over"),
            ("/spilteRunder", json!(0), "totalPoeng"),
            ("/spilteRunder", json!(2), "spilteRunder"),
            ("/sisteRunde", json!({ "delta": [0, 0, 0, 0] }), "impossible"),
        ],
    );
    check_refused(
        Phase::RoundOver,
        &[
            ("/fase", json!("FERDIG"), "fase"),
            ("/totalPoeng/1", json!(100), "fase"),
            ("/spilteRunder", json!(0), "spilteRunder"),
            ("/sisteRunde", json!(null), "impossible"),
            ("/sisteRunde/delta/1", json!(7), "impossible"),
            ("/sisteRunde/klart", json!(false), "sisteRunde.klart"),
            ("/sisteRunde/makker", json!(1), "sisteRunde.makker"),
            ("/sisteRunde/stikkVunnet/0", json!(3), "sisteRunde.stikkVunnet"),
            ("/sisteRunde/melding/bud", json!(6), "sisteRunde.melding.bud"),
        ],
    );
}

#[test]
fn an_auction_without_its_history_must_still_be_possible() {
    let mut state = state(Phase::Discard);
    state["budhistorikk"].take();
    serde_json::from_value::<Game>(state.clone()).unwrap();
    // The declarer cannot have passed.
    state["budrunde"]["passet"][1] = true.into();
    let error = serde_json::from_value::<Game>(state).unwrap_err().to_string();
    assert!(error.contains("no auction"), "{error}");
}

#[test]
fn a_game_that_waits_for_its_deal_has_no_bids() {
    let mut state = to_json(&Game::new(Rules::STANDARD, Deals::Given).unwrap());
    state["budhistorikk"] = json!([{ "spiller": 1, "bud": 7 }]);
    let error = serde_json::from_value::<Game>(state).unwrap_err().to_string();
    assert!(error.contains("not dealt yet"), "{error}");
}

#[test]
fn the_hands_are_not_compared_with_the_seed() {
    let mut state = state(Phase::Play);
    state["frø"] = 42.into();
    assert_eq!(to_json(&serde_json::from_value::<Game>(state.clone()).unwrap()), state);
}
