//! `report --seat`.

use amerikaner_replay::bots::Bot;
use amerikaner_replay::log::{Change, GameLog, Header, Player, Setup};
use amerikaner_replay::{Action, CardSet, Deal, Deals, Game, Rules, Seed};
use serde_json::{Value, json};

use super::faults::{revoke, with_step};
use super::{frames, report, said, save};
use crate::support::Scratch;

/// A game of `greedy` from these hands, with these moves.
fn game(hands: &[CardSet], moves: &[Action]) -> Option<GameLog> {
    let mut setup = Setup::new("game", Rules::STANDARD, Deals::Given);
    setup.players = vec![Player::bot("greedy".parse::<Bot>().unwrap().pin()); 4];
    let mut log = GameLog::new(Header::live(setup, Seed::for_simulation(2))).unwrap();
    log.append(&Change::Deal(Deal::new(&Rules::STANDARD, hands).unwrap()).into()).unwrap();
    moves.iter().try_for_each(|&action| log.append(&action.into()).map(drop)).ok()?;
    Some(log)
}

#[test]
fn the_file_is_the_same_wherever_the_cards_lie_that_the_seat_has_not_seen() {
    let (bot, seed): (Bot, _) = ("greedy".parse().unwrap(), Seed::for_simulation(1));
    let mut state = Game::new(Rules::STANDARD, Deals::Seeded(seed)).unwrap();
    let (hands, mut moves) = (state.hands().to_vec(), Vec::new());
    while state.table().tricks_played() < 3 {
        moves.push(bot.decide(&state.view(state.table().turn().unwrap()), &seed).unwrap().action);
        state.advance(moves[moves.len() - 1]).unwrap();
    }
    let scratch = Scratch::new();
    let data = |log: &GameLog, seat: &str| {
        save(&scratch, "game.amlog", log);
        let mut data =
            report(&scratch, &format!("game.amlog --no-bots --include-running {seat}"), 0);
        // The head is keyed, and tells of no card.
        data["checks"]["head"].take();
        data
    };
    let real = game(&hands, &moves).unwrap();
    for seat in 0..4 {
        let [a, b] = [(seat + 1) % 4, (seat + 2) % 4];
        let unplayed = |seat: usize| (state.hands()[seat] & hands[seat]).iter();
        let pairs = unplayed(a).flat_map(|x| unplayed(b).map(move |y| (x, y)));
        let mut others = pairs.filter_map(|(x, y)| {
            let mut hands = hands.clone();
            (hands[a], hands[b]) = ((hands[a] - x) | y, (hands[b] - y) | x);
            game(&hands, &moves)
        });
        let other = others.next().unwrap();
        let (own, holder) = (format!("--seat {seat}"), format!("--seat {a}"));
        assert_eq!(data(&real, &own), data(&other, &own));
        assert_ne!(data(&real, &holder), data(&other, &holder));
    }
}

#[test]
fn it_has_no_other_hand_discard_choice_or_hindsight() {
    let scratch = Scratch::with("game.jsonl", &revoke());
    scratch.write_lines("kitty.jsonl", &crate::samples::finished());
    for (name, status) in [("game.jsonl", 1), ("kitty.jsonl", 0)] {
        let data = report(&scratch, &format!("{name} --seat 0"), status);
        for frame in frames(&data) {
            let mut secrets = frame["secrets"].as_object().unwrap().iter();
            let is_own = |(key, value): (&String, &Value)| {
                key == "0" || [json!(""), json!(null), json!(0)].contains(value)
            };
            assert!(secrets.all(is_own) && frame["hindsight"].is_null(), "{frame}");
            let keys = frame["move"].as_object().map_or(0, |choice| choice.len());
            assert_eq!(keys > 1, frame["move"]["seat"] == 0, "{frame}");
        }
        assert!(data["rounds"].as_array().unwrap().iter().all(|round| round["fate"].is_null()));
    }
}

#[test]
fn another_seats_refusal_and_a_quoted_line_stay_out() {
    let scratch = Scratch::with("revoke.jsonl", &revoke());
    let page = |arguments: &str| {
        let data = report(&scratch, arguments, 1);
        (said(&data, &data["result"])[0].clone(), data.to_string())
    };
    let (result, text) = page("revoke.jsonl --seat 0");
    assert_eq!(result, "Per made an illegal move in round 2.");
    for secret in ["Per played ♠9", "must-follow-suit"] {
        assert!(!text.contains(secret) && page("revoke.jsonl --seat 3").1.contains(secret));
    }
    let line = json!({ "type": "VRAK", "spiller": 2, "kort": ["H2", "H3", "H4", "HEMMELIG"] });
    scratch.write_lines("line.jsonl", &with_step(2, line));
    assert!(page("line.jsonl").1.contains("HEMMELIG"));
    assert!(!page("line.jsonl --seat 0").1.contains("HEMMELIG"));
}
