//! At a limit a file passes, and past it there is a clear refusal.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_contains, to_text};

#[track_caller]
fn assert_limit(limit: usize, first_line: fn(String) -> Value, refusal: &str) {
    let scratch = Scratch::with("at.jsonl", &[first_line("x".repeat(limit))]);
    scratch.write_lines("past.jsonl", &[first_line("x".repeat(limit + 1))]);
    scratch.verify("at.jsonl", 0);
    assert_contains(&scratch.run("verify past.jsonl", 1).stdout, refusal);
}

#[test]
fn an_id_has_128_bytes() {
    assert_limit(128, |id| json!({ "frø": 1, "id": id }), "may have 128");
}

#[test]
fn a_name_has_256_bytes() {
    assert_limit(
        256,
        |name| json!({ "frø": 1, "spillere": [name, "b", "c", "d"] }),
        "may have 256",
    );
}

#[test]
fn a_line_has_one_mebibyte() {
    let line = |note| json!({ "frø": 1, "note": note });
    assert_limit((1 << 20) - line(String::new()).to_string().len(), line, "over 1 MiB");
}

#[test]
fn a_game_ends_after_ten_thousand_deals() {
    let mut lines = vec![json!({ "regler": { "antallSpillere": 3 }, "frø": 1 })];
    let turns = (0..10_000).flat_map(|dealer| (1..=3).map(move |next| (dealer + next) % 3));
    lines.extend(turns.map(|seat| json!({ "type": "BUD", "spiller": seat, "bud": "PASS" })));
    let scratch = Scratch::with("at.jsonl", &lines);
    let row = &scratch.list("at.jsonl")[0];
    assert_eq!((&row["finished"], &row["winner"]), (&json!(true), &Value::Null));
    lines.push(lines[4].clone());
    scratch.write_lines("past.jsonl", &lines);
    assert_eq!(scratch.verify("past.jsonl", 1)["findings"][0]["step"], 30_000);
}

#[test]
fn no_input_overflows_the_stack() {
    let scratch = Scratch::new();
    scratch.write("deep.jsonl", format!("{{\"frø\":{}}}", "[".repeat(500_000)));
    assert_eq!(scratch.verify("deep.jsonl", 1)["findings"][0]["code"], "malformed");
    scratch.write("boms.jsonl", "\u{feff}\n".repeat(500_000) + &to_text(&[json!({ "frø": 1 })]));
    assert_eq!(scratch.verify("boms.jsonl", 0)["games"], 1);
}

#[test]
fn a_blocks_length_is_not_trusted() {
    let scratch = Scratch::new();
    scratch.write("huge.amlog", b"AMLOG\x01\xFE\nG\xFF\xFF\xFF\xFF");
    assert_contains(&scratch.run("verify huge.amlog", 1).stdout, "over 256 MiB");
}
