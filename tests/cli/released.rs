//! What a release stored must open in every later one. If a test here fails, mend the program: the
//! samples are never made anew.

use std::path::Path;

use serde_json::json;

use crate::support::{Scratch, column, json_lines};

const PROOFS: &str = "--checkpoint seal.txt --key club.key.pub";

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

fn first_release() -> Scratch {
    let scratch = Scratch::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/released/v1"), &scratch.path(""));
    scratch
}

#[test]
fn the_store_and_both_logs_hold_the_same_sealed_games_with_every_bots_moves() {
    let scratch = first_release();
    let expected = json!(json_lines(&scratch.read_text("list.ndjson")));
    for path in ["store", "games.amlog", "games.jsonl"] {
        // Recomputing the bots once is enough, since equal heads mean equal games.
        let bots = if path == "games.jsonl" { "--bots" } else { "" };
        let report = scratch.verify(&format!("{path} {PROOFS} {bots} --require hashes,seal"), 0);
        assert_eq!(report["games"], expected.as_array().unwrap().len());
        // Rows have gained keys since.
        let rows = json!(scratch.list(path));
        for key in expected[0].as_object().unwrap().keys() {
            assert_eq!(column(&rows, key), column(&expected, key), "{key}");
        }
    }
    let text = scratch.read_text("games.jsonl");
    for bot in ["random", "greedy", "pimc", "master", "neat"] {
        assert!(text.contains(&format!(r#""bot":{{"name":"{bot}""#)), "{bot}");
    }
}

#[test]
fn the_tournament_is_still_the_promised_one() {
    let arguments = "store --game v1-r1-t1 --commitment revealed.json --outside-value 7,11,19";
    first_release().verify(&format!("{arguments} --require deals"), 0);
}

#[test]
fn the_store_can_be_written_to_sealed_again_and_rebuilt_from_sled_alone() {
    let scratch = first_release();
    scratch.run("tournament rule store --game v1-r1-t1 --void --by Åse --why Test", 0);
    scratch.run("tournament keygen --name later.example --out later.key", 0);
    scratch.run("tournament seal store --key later.key --out later.txt", 0);
    scratch.verify(&format!("store {PROOFS}"), 0);

    let scratch = first_release();
    std::fs::remove_file(scratch.path("store/journal")).unwrap();
    scratch.run("repair store", 0);
    scratch.verify(&format!("store {PROOFS}"), 0);
}

#[test]
fn a_saved_evolution_goes_on() {
    let scratch = first_release();
    scratch.run("bot train neat --out evolution --population 8 --deals 2 --generations 3", 0);
    let curves = [scratch, first_release()].map(|it| it.read_text("evolution/curve.csv"));
    assert!(curves[0].starts_with(&curves[1]) && curves[0] != curves[1]);
}
