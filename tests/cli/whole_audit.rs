//! `verify` with no options passes no forgery that it could see, and no evidence makes it accuse the honest.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_contains, column};

const DICE: &str = "--dice 35166241 --dice 22614453";
const EVERY_LEVEL: [&str; 5] = ["rules", "hashes", "bots", "deals", "seal"];

fn faults() -> Scratch {
    Scratch::with_copy_of("tests/cli/data/faults")
}

fn every_proof(folder: &str) -> String {
    let heads = format!("--signed-head {folder}/head-1.txt --seal {folder}/head-2.txt");
    format!("{folder}/evening.amlog --commitment {folder}/commitment.json {heads} {DICE}")
}

fn codes(report: &Value) -> Value {
    column(&report["findings"], "code")
}

/// A closed evening of four bots called `fredag`, in its own club. Gives the flags for its evidence.
fn club(scratch: &Scratch, club: &str, dice: &str) -> String {
    scratch.write(
        "roster.csv",
        "id,name,bot\n1,Kari,greedy\n2,Ola,greedy\n3,Per,greedy\n4,Åse,greedy\n",
    );
    scratch.write("files/.keep", "");
    for step in [
        format!(
            r#"open --store {club} --name fredag --rules {{"antallRunder":1}} --out {club}.json"#
        ),
        format!("check-in {club} --name fredag --roster roster.csv"),
        format!("draw {club} --name fredag --outside-value {dice}"),
        format!("play {club}"),
        format!("close {club} --name fredag --out files/{club}.amlog"),
        format!("seal {club} --key {club}/club.key --out {club}.seal"),
    ] {
        scratch.run(&format!("tournament {step}"), 0);
    }
    format!("--commitment {club}.json --dice {dice}")
}

#[test]
fn a_steered_bot_fails_unless_the_bots_are_given_up() {
    let scratch = faults();
    assert_eq!(codes(&scratch.verify("steered-bot.amlog", 1)), json!(["bot-move"]));
    assert_contains(&scratch.run("verify steered-bot.amlog --no-bots", 0).stdout, "left unchecked");
    scratch.run("report steered-bot.amlog --out page.html --include-running", 1);
}

#[test]
fn swapped_names_fail_with_and_without_proof() {
    let scratch = faults();
    for arguments in ["swapped-names", &every_proof("swapped-names")] {
        assert_eq!(codes(&scratch.verify(arguments, 1)), json!(["name-taken", "name-taken"]));
    }
}

#[test]
fn bots_are_named_under_the_names_that_they_had() {
    let said = faults().run(&format!("verify {}", every_proof("bots-in-disguise")), 0).stdout;
    assert_contains(&said, "played as Ola");
    assert_contains(&said, "Kari [bot: ");
    assert!(!said.contains("Kari took over seat 0 from Kari"), "{said}");
}

#[test]
fn a_file_alone_does_not_read_as_proved() {
    let scratch = faults();
    let first_line = |arguments: &str| {
        let said = scratch.run(&format!("verify {arguments}"), 0).stdout;
        said.split(':').next().unwrap().to_owned()
    };
    assert_eq!(first_line("own-checkpoint/evening.amlog"), "OK, BUT NOT PROVED");
    assert_eq!(first_line("own-checkpoint/evening.amlog --lang no"), "OK, MEN IKKE BEVIST");
    assert_eq!(first_line(&format!("own-checkpoint/evening.amlog {DICE}")), "OK, BUT NOT PROVED");
    assert_eq!(
        first_line("own-checkpoint/evening.amlog own-checkpoint/club.key.pub"),
        "OK, AND PARTLY PROVED"
    );
    assert_eq!(first_line(&every_proof("own-checkpoint")), "OK, AND PROVED");
    let alone = scratch.verify("own-checkpoint", 0);
    assert_eq!(column(&alone["verdict"]["open"], "level"), json!(["deals", "seal"]));
    assert_eq!(alone["skipped"].as_array().unwrap().len(), 5);
}

#[test]
fn a_players_own_checkpoint_takes_nothing_away() {
    let (scratch, proofs) = (faults(), every_proof("own-checkpoint"));
    for key in ["", "--key own-checkpoint/club.key.pub"] {
        let report = scratch
            .verify(&format!("{proofs} --checkpoint own-checkpoint/checkpoint.txt {key}"), 0);
        assert_eq!(report["checked"], json!(EVERY_LEVEL));
    }
}

#[test]
fn dice_agree_whatever_their_blanks_and_others_are_shown_side_by_side() {
    let (scratch, evening) =
        (faults(), "spaced-dice/evening.amlog --commitment spaced-dice/commitment.json");
    let report = scratch.verify(&format!("{evening} --outside-value 35166241"), 0);
    assert_eq!(report["checked"], json!(EVERY_LEVEL));
    assert_contains(report["notes"][0].as_str().unwrap(), "let the spelling matter");
    for (lang, said) in [
        ("en", "the file has 3 5 1 6 6 2 4 1, you typed 35166242"),
        ("no", "filen 3 5 1 6 6 2 4 1, du skrev 35166242"),
    ] {
        assert_contains(
            &scratch.run(&format!("verify {evening} --dice 35166242 --lang {lang}"), 1).stdout,
            said,
        );
    }
}

#[test]
fn three_clubs_may_each_have_a_friday() {
    let scratch = faults();
    let report = scratch.verify("three-fridays", 0);
    assert_eq!(column(&report["tournaments"], "name"), json!(["fredag", "fredag", "fredag"]));
    assert_eq!(report["notes"], json!([]));
    let season = scratch.run("tournament season three-fridays --json", 0).json();
    assert_eq!(season["evenings"].as_array().unwrap().len(), 3);
    assert_eq!(season["standings"].as_array().unwrap().len(), 12);
    assert_contains(&scratch.run("tournament season three-fridays", 0).stdout, "club");
}

#[test]
fn each_piece_of_evidence_finds_its_own_games_and_a_level_needs_them_all() {
    let scratch = Scratch::new();
    let [a, b, c] = [("a", "11111111"), ("b", "22222222"), ("c", "11111111")]
        .map(|(name, dice)| club(&scratch, name, dice));
    let seal = |club| format!("--key {club}/club.key.pub --checkpoint {club}.seal");
    for some in
        [a.clone(), format!("{c} {a}"), seal("b"), format!("{} {} {a}", seal("a"), seal("c"))]
    {
        assert_eq!(
            scratch.verify(&format!("files {some}"), 0)["checked"],
            json!(["rules", "hashes", "bots"])
        );
        for level in ["deals", "seal"] {
            assert_contains(
                &scratch.run(&format!("verify files {some} --require {level}"), 2).stdout,
                level,
            );
        }
    }
    let all = format!("{b} {c} {a} {} {} {}", seal("a"), seal("b"), seal("c"));
    for path in ["files", "files/b.amlog"] {
        let report = scratch.verify(&format!("{path} {all}"), 0);
        assert_eq!((&report["checked"], &report["newer"]), (&json!(EVERY_LEVEL), &json!([])));
    }
    let wrong = scratch.verify(&format!("files {a} --commitment b.json --dice 33333333 {c}"), 1);
    assert_eq!(
        column(&wrong["findings"], "source"),
        json!([format!("files{}b.amlog", std::path::MAIN_SEPARATOR)])
    );

    // Two evenings that claim the same dice need them twice, and dice of an absent one accuse nobody.
    scratch
        .verify(&format!("files/a.amlog files/c.amlog {a} --commitment c.json --require deals"), 2);
    scratch.verify(&format!("files/b.amlog {a} --commitment b.json"), 0);
    scratch.verify(&format!("files/a.amlog files/b.amlog {a} --dice 22222222"), 0);
    let extra = scratch.verify(&format!("files {a} {b} {c} --dice 44444444"), 2);
    assert_eq!(extra["checked"], json!(["rules", "hashes", "bots", "seal"]));

    scratch.run("simulate --games 1 --seed 1 --out files/unsigned.amlog", 0);
    scratch.verify(&format!("files {a} {b} {c} --require seal"), 2);
    scratch.write("files/sheet.csv", "Kari;Ola;Per\n");
    assert_contains(&scratch.run("verify files", 0).stdout, "sheet.csv");
}

#[test]
fn a_memory_holds_an_evening_to_its_log_and_its_closing() {
    let scratch = Scratch::new();
    club(&scratch, "a", "11111111");
    scratch.verify("files --remember memory", 0);
    let whole = scratch.read("files/a.amlog");
    // The same games, with no tournament around them.
    scratch.run("export a --game fredag-r1-t1 --out files/a.amlog", 0);
    let report = scratch.verify("files --remember memory", 1);
    assert_eq!(codes(&report), json!(["memory-removed"]));
    assert_contains(&report.to_string(), "closed tournament");
    scratch.write("files/a.amlog", whole);
    scratch.verify("files --remember memory", 0);
}
