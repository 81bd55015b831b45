//! What a release stored must open in every later one. If a test here fails, mend the program: the
//! samples are never made anew.

use serde_json::json;

use crate::support::{Scratch, column, json_lines};

const PROOFS: &str = "--checkpoint seal.txt --key club.key.pub";

fn first_release() -> Scratch {
    Scratch::with_copy_of("fixtures/released/v1")
}

fn second_release() -> Scratch {
    Scratch::with_copy_of("fixtures/released/v2")
}

/// Rows may have gained keys since.
#[track_caller]
fn assert_lists_as_then(scratch: &Scratch, path: &str) {
    let (rows, expected) =
        (json!(scratch.list(path)), json!(json_lines(&scratch.read_text("list.ndjson"))));
    for key in expected[0].as_object().unwrap().keys() {
        assert_eq!(column(&rows, key), column(&expected, key), "{key}");
    }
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
        assert_lists_as_then(&scratch, path);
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

#[test]
fn the_second_releases_store_and_log_hold_every_kind_of_entry_and_pass_its_seal_and_memory() {
    let scratch = second_release();
    let sealed = "--checkpoint seal.txt --key store/club.key.pub --bots";
    let report = scratch.verify(&format!("games.jsonl {sealed}"), 0);
    assert!(report["timeOuts"].as_u64() > Some(2) && report["erased"][0]["game"] == "erased");
    scratch.verify(&format!("store {sealed} --remember audit.memory"), 0);
    assert_lists_as_then(&scratch, "store");
    scratch.verify("friday.amlog --remember audit.memory", 1);

    std::fs::remove_file(scratch.path("store/journal")).unwrap();
    scratch.run("repair store", 0);
    scratch.verify(&format!("store {sealed}"), 0);
}

#[test]
fn its_evening_has_the_same_draws_and_standings_and_its_open_one_can_be_closed() {
    let scratch = second_release();
    let dice = "--outside-value 35166241 --outside-value 22614453";
    let seen = format!("--commitment commitment.json --signed-head round-1.txt {dice}");
    scratch.verify(&format!("friday.amlog {seen} --require deals,seal"), 0);
    let standings = scratch.run("tournament standings store --name friday --json", 0).json();
    let then = &json_lines(&scratch.read_text("standings.ndjson"))[0];
    for key in then["standings"][0].as_object().unwrap().keys() {
        assert_eq!(column(&standings["standings"], key), column(&then["standings"], key), "{key}");
    }
    scratch.run("tournament end store --game cards-r1-t1 --by Åse --why Test", 0);
    scratch.run("tournament close store --name cards --out cards.amlog", 0);
    scratch.verify("cards.amlog --key store/club.key.pub --require seal", 0);
}

#[test]
fn its_feed_goes_on_from_a_saved_position_and_its_large_seals_are_built_on() {
    let scratch = second_release();
    let saved = &json_lines(&scratch.read_text("position.ndjson"))[0];
    let feed =
        scratch.run(&format!("feed store --json --after {}", saved["after"].as_str().unwrap()), 0);
    assert_eq!(json_lines(&feed.stdout)[0]["position"], saved["next"]);

    std::fs::create_dir(scratch.path("large")).unwrap();
    std::fs::rename(scratch.path("large-seals.journal"), scratch.path("large/journal")).unwrap();
    scratch.run("repair large", 0);
    scratch.run("tournament seal large --key store/club.key --out third.txt", 0);
    assert!(scratch.read_text("third.txt").contains("all games after "));
}

#[test]
fn a_witness_file_proves_its_evening_alone() {
    let scratch = Scratch::with_copy_of("fixtures/released/v3");
    let report = scratch.verify("witness.amlog --require rules,hashes,bots,deals,seal,signed", 0);
    assert_eq!(report["verdict"]["grade"], "proved");
    assert_eq!(column(&report["draws"], "dice"), json!([""]));
}

#[test]
fn the_third_store_and_its_files_hold_the_same_games_people_and_season() {
    let scratch = Scratch::with_copy_of("fixtures/released/v3");
    for path in ["store", "games.jsonl"] {
        assert_eq!(scratch.verify(path, 0)["games"], 5);
    }
    assert_lists_as_then(&scratch, "store");
    scratch.verify("cup.amlog --key store/club.key.pub --require rules,hashes,seal", 0);
    let (then, now) = (
        &json_lines(&scratch.read_text("season.ndjson"))[0],
        scratch.run("tournament season store --json", 0).json(),
    );
    for key in then["standings"][0].as_object().unwrap().keys() {
        assert_eq!(column(&now["standings"], key), column(&then["standings"], key), "{key}");
    }
    assert!(scratch.run("tournament people store", 0).stdout.contains("Åse Bø"));
    let opening = amerikaner_replay::tournament::Opening::read(
        scratch.read_text("commitment.json").as_bytes(),
    )
    .unwrap();
    assert!(opening.hash().to_string().starts_with("573e3b8f408ead12"));
}
