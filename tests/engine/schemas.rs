//! The JSON Schemas admit what we write and what the original wrote, and little else.

use std::sync::LazyLock;

use amerikaner_replay::json::{JsonLogWriter, TranscriptOptions, write_transcript};
use amerikaner_replay::log::{Change, GameLog, Header, Player, Setup};
use amerikaner_replay::{Deals, Phase, Rules};
use jsonschema::{Resource, Validator};
use serde_json::{Value, json};

use crate::games::{Played, for_all_games, play};
use crate::{json_lines, project_file, seat, to_json};

const NAMES: [&str; 9] =
    ["card", "rules", "action", "event", "legal", "view", "state", "transcript-line", "log-line"];

fn schema_file(name: &str) -> Value {
    serde_json::from_str(&project_file(&format!("schemas/{name}.schema.json"))).unwrap()
}

static VALIDATORS: LazyLock<Vec<Validator>> = LazyLock::new(|| {
    let shared = Resource::from_contents(schema_file("amerikaner")).unwrap();
    // The base URI that the crate gives a schema without `$id`.
    let options =
        jsonschema::options().with_resource("json-schema:///amerikaner.schema.json", shared);
    NAMES.iter().map(|name| options.build(&schema_file(name)).unwrap()).collect()
});

fn validator(name: &str) -> &'static Validator {
    &VALIDATORS[NAMES.iter().position(|known| *known == name).unwrap()]
}

#[track_caller]
fn assert_valid(name: &str, value: &Value) {
    assert!(validator(name).is_valid(value), "not a valid {name}: {value}");
}

fn log_of(played: &Played) -> GameLog {
    let mut setup = Setup::new("game", *played.moves[0].before.table().rules(), played.deals);
    setup.players[0] = Player::named("Åse");
    let mut log = GameLog::new(Header::simulated(setup)).unwrap();
    played.moves.iter().for_each(|made| drop(log.append(&made.change.clone().into()).unwrap()));
    log
}

fn transcript(log: &GameLog, options: TranscriptOptions) -> Vec<Value> {
    let mut text = Vec::new();
    write_transcript(&mut text, log, options).unwrap();
    json_lines(std::str::from_utf8(&text).unwrap())
}

fn hashed_lines(log: &GameLog) -> Vec<Value> {
    let mut writer = JsonLogWriter::new(Vec::new());
    writer.game(log).unwrap();
    json_lines(std::str::from_utf8(&writer.finish().unwrap()).unwrap())
}

#[test]
fn the_schemas_are_themselves_valid() {
    for name in NAMES.iter().chain(&["amerikaner"]) {
        assert!(jsonschema::draft202012::meta::is_valid(&schema_file(name)), "{name}");
    }
}

#[test]
fn what_the_engine_writes_is_valid() {
    for_all_games(1, |played| {
        assert_valid("rules", &to_json(played.moves[0].before.table().rules()));
        for (game, _) in played.sampled_states() {
            assert_valid("state", &to_json(game));
            assert_valid("legal", &to_json(&game.legal()));
            assert_valid("view", &to_json(&game.spectator_view()));
            assert_valid("view", &to_json(&game.view(game.table().turn().unwrap_or_default())));
        }
        for made in &played.moves {
            made.events.iter().for_each(|event| assert_valid("event", &to_json(event)));
            if let Change::Action(action) = made.change {
                assert_valid("action", &to_json(&action));
            }
        }
    });
}

#[test]
fn transcripts_and_hashed_logs_are_valid() {
    for_all_games(1, |played| {
        let log = log_of(played);
        hashed_lines(&log).iter().for_each(|line| assert_valid("log-line", line));
        let mut for_one_seat = TranscriptOptions::default();
        (for_one_seat.seat, for_one_seat.views, for_one_seat.until) =
            (Some(seat(0)), true, Some(15));
        for options in [TranscriptOptions::default(), for_one_seat] {
            transcript(&log, options).iter().for_each(|line| assert_valid("transcript-line", line));
        }
    });
}

/// The example in the manual is real output, and has the kinds that random games lack.
#[test]
fn the_documented_log_is_valid() {
    let manual = project_file("docs/format.md");
    let lines: Vec<_> = manual
        .lines()
        .filter(|line| line.starts_with('{') && line.contains(r#""kind":"#))
        .collect();
    assert!(lines.len() > 10);
    json_lines(&lines.join("\n")).iter().for_each(|line| assert_valid("log-line", line));
}

#[test]
fn what_the_original_wrote_is_valid() {
    for case in json_lines(&project_file("fixtures/original/states.ndjson")) {
        assert_valid("state", &case["state"]);
    }
    for path in ["fixtures/original/views.ndjson", "fixtures/games/match-3p-t30.jsonl"] {
        json_lines(&project_file(path))
            .iter()
            .for_each(|line| assert_valid("transcript-line", line));
    }
}

#[test]
fn the_short_forms_of_input_are_valid() {
    assert_valid("card", &json!("H10"));
    assert_valid("rules", &json!({}));
    assert_valid("transcript-line", &json!({ "frø": 42 }));
    assert_valid("transcript-line", &json!({ "type": "SPILL", "spiller": 1, "kort": "SA" }));
}

#[test]
fn wrong_output_is_invalid() {
    let played = play(Rules::STANDARD, Deals::Original(1), 1);
    let made = played.moves.iter().find(|made| made.before.table().phase() == Phase::Play).unwrap();
    let (game, log) = (&made.before, log_of(&played));
    let (transcript, hashed) = (transcript(&log, Default::default()), hashed_lines(&log));
    let (state, view) = (to_json(game), to_json(&game.view(seat(0))));
    let (legal, event) = (to_json(&game.legal()), to_json(&made.events[0]));
    let bid = json!({ "type": "BUD", "spiller": 1, "bud": 7 });
    // A schema, a valid value, and a key that is then set or removed.
    let mutations = [
        ("card", &legal["kort"][0], "verdi", Some(json!(15))),
        ("card", &legal["kort"][0], "farge", Some(json!("D"))),
        ("rules", &state["regler"], "malPoeng", Some(json!(100))),
        ("rules", &state["regler"], "antallSpillere", Some(json!(7))),
        ("action", &bid, "bud", Some(json!("FOO"))),
        ("action", &bid, "type", Some(json!("SPILL"))),
        ("action", &bid, "spiller", None),
        ("event", &event, "type", Some(json!("VRAKET"))),
        ("event", &event, "spiller", Some(json!(6))),
        ("legal", &legal, "kort", None),
        ("legal", &legal, "kort", Some(json!(["SA", "SA"]))),
        ("view", &view, "hender", Some(state["hender"].clone())),
        ("view", &view, "frø", Some(json!(1))),
        ("view", &view, "dinHånd", None),
        ("state", &state, "totalPoeng", Some(json!([0, 0]))),
        ("state", &state, "frø", Some(json!("abc"))),
        ("state", &state, "fase", Some(json!("PAUSE"))),
        ("transcript-line", &transcript[0], "frø", None),
        ("transcript-line", &transcript[0], "givinger", Some(json!([]))),
        ("transcript-line", &transcript[1], "hendelser", Some(json!([{ "type": "PAUSE" }]))),
        ("log-line", &hashed[0], "key", None),
        ("log-line", &hashed[0], "version", Some(json!(2))),
        ("log-line", &hashed[1], "hash", None),
        ("log-line", &hashed[1], "note", Some(json!("unhashed"))),
        ("log-line", hashed.last().unwrap(), "digest", Some(json!("00"))),
    ];
    for (name, valid, key, value) in mutations {
        assert_valid(name, valid);
        let mut wrong = valid.as_object().unwrap().clone();
        match value {
            Some(value) => wrong.insert(key.into(), value),
            None => wrong.remove(key),
        };
        assert!(!validator(name).is_valid(&wrong.into()), "a {name} with a wrong {key} is valid");
    }
}
