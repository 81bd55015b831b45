//! What a later program wrote is unsupported in both forms of a log, and the next game is still read.

use amerikaner_replay::json::JsonLogWriter;
use amerikaner_replay::log::LogWriter;
use amerikaner_replay::verify::{Item, Source};
use serde_json::{Value, json};

use crate::samples;
use crate::support::{Scratch, column, json_lines};

/// A record, the game `demo`, and a game of 52 actions, as `log.jsonl` and `log.amlog`.
fn logs() -> (Scratch, Vec<Value>) {
    let scratch = Scratch::with("demo.jsonl", &samples::every_kind_of_entry());
    scratch.write_lines("next.jsonl", &samples::finished());
    let (mut text, mut binary) =
        (JsonLogWriter::new(Vec::new()), LogWriter::new(Vec::new()).unwrap());
    for name in ["demo.jsonl", "next.jsonl"] {
        let written =
            Source::reader(name, &scratch.read(name)[..]).try_for_each(|item| match item {
                Item::Record(record) => text.record(&record).and(binary.record(&record)),
                Item::Game(game) => {
                    game.log.iter().try_for_each(|log| text.game(log).and(binary.game(log)))
                }
                other => panic!("{other:?}"),
            });
        written.unwrap();
    }
    scratch.write("log.amlog", binary.finish().unwrap());
    (scratch, json_lines(std::str::from_utf8(&text.finish().unwrap()).unwrap()))
}

#[track_caller]
fn assert_passed_over(report: &Value) {
    assert_eq!(column(&report["unchecked"], "code"), json!(["unsupported"]), "{report}");
    assert!(report["games"] == 2 && report["actions"].as_u64() >= Some(52), "{report}");
}

#[test]
fn in_json_lines() {
    let (scratch, lines) = logs();
    for (line, pointer, newer) in [
        (0, "/kind", json!("photo")),
        (1, "/version", json!(2)),
        (1, "/rulesVersion", json!(2)),
        (1, "/origin", json!("paper")),
        (1, "/regler/amerikaner", json!("BLIND")),
        (1, "/regler/førsteBud", json!("ELDST")),
        (1, "/regler/vinnerregel", json!("LAVEST")),
        (3, "/kind", json!("teleport")),
        (3, "/handling/type", json!("DOBLE")),
    ] {
        let mut lines = lines.clone();
        *lines[line].pointer_mut(pointer).unwrap() = newer;
        scratch.write_lines("log.jsonl", &lines);
        let report = scratch.verify("log.jsonl --no-bots", 2);
        assert_passed_over(&report);
        assert_eq!(report["unchecked"][0]["line"], line + 1, "{pointer}");

        *lines[line].pointer_mut(pointer).unwrap() = json!(true);
        scratch.write_lines("log.jsonl", &lines);
        assert_eq!(
            scratch.verify("log.jsonl --no-bots", 1)["findings"][0]["code"],
            "malformed",
            "{pointer}"
        );
    }
}

#[test]
fn in_the_binary_form() {
    let (scratch, _) = logs();
    let log = scratch.read("log.amlog");
    let id = log.windows(4).position(|bytes| bytes == b"demo").unwrap();
    // The record's kind, the two versions, the origin, and the three switches that are codes.
    for place in [13, id - 3, id - 2, id + 4, id + 12, id + 13, id + 14] {
        let mut log = log.clone();
        log[place] = 99;
        scratch.write("log.amlog", log);
        // Here the trailer can be checked, and shows the edit.
        let report = scratch.verify("log.amlog --no-bots", 1);
        assert_passed_over(&report);
        assert_eq!(column(&report["findings"], "code"), json!(["trailer-mismatch"]));
    }
}

#[test]
fn a_newer_layout_of_the_file_stops_it() {
    let (scratch, lines) = logs();
    for (line, games) in [(0, 0), (lines.len() - 1, 2)] {
        let mut lines = lines.clone();
        lines[line]["version"] = json!(2);
        scratch.write_lines("log.jsonl", &lines);
        let report = scratch.verify("log.jsonl --no-bots", 2);
        assert_eq!(column(&report["unchecked"], "code"), json!(["unsupported"]));
        assert_eq!(report["games"], games);
    }
}

#[test]
fn in_a_transcript_an_unknown_switch_is_a_misspelling() {
    let scratch =
        Scratch::with("game.jsonl", &[json!({ "regler": { "amerikaner": "ALEN" }, "frø": 1 })]);
    assert_eq!(
        column(&scratch.verify("game.jsonl --no-bots", 1)["findings"], "code"),
        json!(["malformed"])
    );
}
