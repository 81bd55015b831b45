//! Files as people save them give the heads that clean ones give.

use encoding_rs::WINDOWS_1252;
use serde_json::{Value, json};

use crate::samples;
use crate::support::{Scratch, assert_contains, json_lines, to_text};

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

fn in_other_case(text: &str) -> String {
    let names = ["BUD", "PASS", "SOLO", "VRAK", "VELG", "SPILL", "KORT_SPILT", "S", "H", "R", "K"];
    let lowered = names
        .iter()
        .map(|name| format!("\"{name}\""))
        .fold(text.to_owned(), |text, name| text.replace(&name, &name.to_lowercase()));
    lowered.replace("\"action\"", "\"ACTION\"").replace("\"end\"", "\"End\"")
}

fn assert_every_way_of_saving_gives_the_same_game(text: &str) {
    let windows = text.replace('\n', "\r\n");
    let indented: Vec<_> = json_lines(text).iter().map(|line| format!("{line:#}")).collect();
    let variants: [(&str, Vec<u8>); 13] = [
        ("bom", format!("\u{feff}{text}").into()),
        ("bom-on-each-line", text.replace('\n', "\n\u{feff}").into()),
        ("crlf", windows.clone().into()),
        ("cr", text.replace('\n', "\r").into()),
        ("blank-lines", format!("\n{}", text.replace('\n', "\n \t\n\n")).into()),
        ("no-last-break", text.trim_end().into()),
        ("utf-16le", utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes)),
        ("utf-16be", utf16(&format!("\u{feff}{text}"), u16::to_be_bytes)),
        ("windows-1252", WINDOWS_1252.encode(&windows).0.into()),
        ("decomposed", text.replace('å', "a\u{30a}").replace('Å', "A\u{30a}").into()),
        ("escaped", text.replace('å', "\\u00e5").replace('ø', "\\u00f8").into()),
        ("indented", to_text(&indented).into()),
        ("other-case", in_other_case(text).into()),
    ];
    let scratch = Scratch::new();
    scratch.write("clean/game.jsonl", text);
    let clean = scratch.list("clean");
    for (name, bytes) in variants {
        assert_ne!(bytes, text.as_bytes(), "{name}");
        scratch.write(&format!("{name}/game.jsonl"), bytes);
        assert_eq!(scratch.list(name), clean, "{name}");
    }
}

fn two_games() -> Vec<Value> {
    [samples::finished(), samples::running()].concat()
}

#[test]
fn a_transcript_may_be_saved_in_any_way() {
    assert_every_way_of_saving_gives_the_same_game(&to_text(&two_games()));
}

#[test]
fn a_hashed_log_may_be_saved_in_any_way() {
    let scratch = Scratch::with("games.jsonl", &two_games());
    let log = scratch.run("export games.jsonl --include-running --out -", 0).stdout;
    assert_every_way_of_saving_gives_the_same_game(&log);
}

#[test]
fn a_card_may_be_a_short_id_in_any_case() {
    let mut lines = samples::finished();
    let scratch = Scratch::with("clean/game.jsonl", &lines);
    lines[5] = json!({ "type": "Spill", "spiller": 2, "kort": "ha" });
    scratch.write_lines("short/game.jsonl", &lines);
    assert_eq!(scratch.list("short"), scratch.list("clean"));
}

#[test]
fn text_that_would_be_misread_is_refused_with_its_line() {
    let scratch = Scratch::new();
    scratch.write("game.jsonl", utf16(&to_text(&two_games()), u16::to_le_bytes));
    assert_contains(&scratch.run("list game.jsonl", 1).stderr, "UTF-16 without a BOM");
    scratch.write("roster.csv", b"\xEF\xBB\xBFNavn;Merknad\nBj\xC3\xB8rn;\nPer;\nOla;kaf\xE9\n");
    assert_contains(&scratch.run(crate::tournament::COMMIT, 2).stderr, "line 4: a letter");
}
