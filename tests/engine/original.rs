//! Agreement with what the original engine recorded.

use amerikaner_replay::{Action, CardSet, Deal, Deals, Game, Illegal, Suit};
use serde_json::{Value, json};

use crate::{json_lines, project_file, rules, to_json};

fn fixture(name: &str) -> Vec<Value> {
    json_lines(&project_file(&format!("fixtures/{name}")))
}

fn start(first_line: &Value) -> Game {
    let seed = first_line["frø"].as_u64().unwrap() as u32;
    Game::new(rules(first_line["regler"].clone()), Deals::Original(seed)).unwrap()
}

fn action(json: &Value) -> Action {
    serde_json::from_value(json.clone()).unwrap()
}

/// The value with its sets of cards sorted, and without the fields that we add.
fn comparable(value: &Value) -> Value {
    const ADDED: [&str; 4] = ["regler", "spilteRunder", "budhistorikk", "kanEtterlyse"];
    match value {
        Value::Object(fields) => {
            let shared = fields.iter().filter(|(key, _)| !ADDED.contains(&key.as_str()));
            shared.map(|(key, value)| (key.clone(), comparable(value))).collect()
        }
        Value::Array(cards) if value[0].get("farge").is_some() => {
            let mut cards = cards.clone();
            cards.sort_by_key(Value::to_string);
            cards.into()
        }
        Value::Array(items) => items.iter().map(comparable).collect(),
        _ => value.clone(),
    }
}

/// The game after these lines of a transcript, whose events must be ours.
fn replay(game: Game, lines: &[Value]) -> Game {
    lines.iter().fold(game, |game, line| {
        let action = action(&line["handling"]);
        assert_eq!(comparable(&to_json(&action)), comparable(&line["handling"]));
        let (next, events) = game.apply(action).unwrap();
        assert_eq!(to_json(&events), line["hendelser"]);
        next
    })
}

#[test]
fn its_games_give_the_same_events() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/games")).unwrap();
    let names: Vec<_> =
        folder.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    assert!(names.len() >= 8);
    for name in names {
        let lines = fixture(&format!("games/{name}"));
        assert!(replay(start(&lines[0]), &lines[1..]).table().rounds_played() > 0, "{name}");
    }
}

#[test]
#[should_panic(expected = "left == right")]
fn a_changed_event_is_noticed() {
    let mut lines = fixture("games/match-3p-t30.jsonl");
    lines[1]["hendelser"][0]["spiller"] = json!(5);
    replay(start(&lines[0]), &lines[1..]);
}

#[test]
fn its_saved_states_are_ours_and_can_be_played_on() {
    let cases = fixture("original/states.ndjson");
    assert_eq!(cases.len(), 27);
    for case in cases {
        let lines = fixture(&format!("games/{}.jsonl", case["game"].as_str().unwrap()));
        let (done, rest) = lines[1..].split_at(case["after_step"].as_u64().unwrap() as usize + 1);
        let ours = replay(start(&lines[0]), done);
        let loaded: Game = serde_json::from_value(case["state"].clone()).unwrap();
        assert_eq!(loaded.table().rules(), ours.table().rules());
        assert_eq!(comparable(&to_json(&ours)), comparable(&case["state"]));
        assert_eq!(comparable(&to_json(&loaded)), comparable(&case["state"]));
        replay(loaded, rest);
    }
}

#[test]
fn what_it_refuses_is_refused_for_the_same_reason() {
    let cases = fixture("original/illegal.ndjson");
    assert_eq!(cases.len(), 153);
    for case in cases {
        let legal = case["handlinger"].as_array().unwrap().iter().map(action);
        let game = legal.fold(start(&case), |game, action| game.apply(action).unwrap().0);
        let refusal = match serde_json::from_value::<Action>(case["ulovlig"].clone()) {
            Ok(action) => game.apply(action).unwrap_err(),
            // An action holds a set of cards, so a doubled one is refused as it is read.
            Err(error) => {
                let cards = case["ulovlig"]["kort"].as_array().unwrap().iter();
                let cards = cards.map(|card| serde_json::from_value(card.clone()).unwrap());
                let mut doubled = cards.map(|card| Illegal::DuplicateDiscard { card });
                doubled.find(|refusal| refusal.to_string() == error.to_string()).unwrap()
            }
        };
        assert_eq!(refusal.code(), case["feil"], "{}", case["ulovlig"]);
    }
}

#[test]
fn its_views_and_legal_actions_are_ours() {
    let lines = fixture("original/views.ndjson");
    assert_eq!(lines.len(), 55);
    let mut game = start(&lines[0]);
    assert_eq!(comparable(&to_json(&game)), comparable(&lines[0]["state"]));
    for line in &lines[1..] {
        assert_eq!(comparable(&to_json(&game.legal())), comparable(&line["lovlige"]));
        game = replay(game, std::slice::from_ref(line));
        let views: Vec<_> = game.table().rules().seats().map(|seat| game.view(seat)).collect();
        assert_eq!(comparable(&to_json(&views)), comparable(&line["visninger"]));
    }
}

#[test]
fn a_suit_with_no_card_to_call_is_not_offered_as_trump() {
    let rules = rules(json!({ "medByttekort": false }));
    let hands = Suit::ALL.map(CardSet::of_suit);
    let deal = Deal::new(&rules, &hands).unwrap();
    let (game, _) = Game::new(rules, Deals::Given).unwrap().deal(&deal).unwrap();
    let trumps_after = |bids: &[Value]| {
        let game = bids.iter().fold(game.clone(), |game, bid| {
            let bid = json!({ "type": "BUD", "spiller": game.table().turn(), "bud": bid });
            game.apply(action(&bid)).unwrap().0
        });
        to_json(&game.legal())["trumf"].take()
    };
    // Seat 1 holds every heart.
    let pass = || json!("PASS");
    assert_eq!(trumps_after(&[json!(5), pass(), pass(), pass()]), json!(["S", "R", "K"]));
    assert_eq!(trumps_after(&[json!("SOLO")]), json!(["S", "H", "R", "K"]));
}
