//! Score sheets and typed rounds, through the commands.

use serde_json::json;

use crate::samples;
use crate::schemas::{assert_described, validator};
use crate::support::{Scratch, assert_contains, column, json_lines, project_file};

fn table() -> Scratch {
    let scratch = Scratch::new();
    ["sheet.csv", "round.txt"]
        .iter()
        .for_each(|name| scratch.write(name, project_file(&format!("fixtures/paper/{name}"))));
    scratch.write("revoke.txt", scratch.read_text("round.txt").replace("♠2 ♠6", "♠2 ♥8"));
    scratch
}

#[test]
fn a_sheet_is_stored_sealed_exported_and_ranked_and_passes_scores_alone() {
    let scratch = table();
    assert_eq!(scratch.verify("sheet.csv", 0)["checked"], json!(["scores"]));
    scratch.verify("sheet.csv --require rules", 2);
    scratch.run("import sheet.csv --store club", 0);
    scratch.run("tournament rule club --game sheet --player Per --adjust -5 --by Liv --why late --evidence revoke.txt", 0);
    scratch.run("tournament keygen --name club --out key", 0);
    scratch.run("tournament seal club --key key --out seal.txt", 0);
    scratch.run("export club --out sheet.jsonl", 0);
    let schema = validator("log-line");
    json_lines(&scratch.read_text("sheet.jsonl"))
        .iter()
        .for_each(|line| assert!(schema.is_valid(line), "{line}"));
    let report = scratch
        .verify("sheet.jsonl --bots --checkpoint seal.txt --key key.pub --remember memory", 0);
    assert_eq!(report["checked"], json!(["hashes", "seal", "scores"]));
    assert_contains(
        report["interventions"]["listed"][0]["evidenceShows"].as_str().unwrap(),
        "trick 2, Kari",
    );
    assert_described("verify-report", &[report]);
    assert_eq!(
        scratch.verify("sheet.jsonl --remember memory", 0)["checked"],
        json!(["hashes", "scores"])
    );
    let standings = scratch.run("tournament standings club --json", 0).json();
    assert_eq!(column(&standings["standings"], "points"), json!([109, 19, 10, 10]));
    assert_contains(
        &scratch.run("replay sheet.csv", 0).stdout,
        "Per bids 7, with Ola. Tricks: Åse 3, Kari 2",
    );
    scratch.run("report sheet.csv --out sheet.html", 0);
}

#[test]
fn a_mixed_audit_says_what_it_checked_and_a_log_is_a_log_whatever_its_name() {
    let scratch = table();
    scratch.write_lines("game.csv", &samples::running());
    assert_eq!(scratch.verify("game.csv round.txt", 0)["checked"], json!(["rules"]));
    let said = scratch.run("verify game.csv sheet.csv", 0).stdout;
    assert_contains(&said, "Games on paper: 1 of 2");
    assert_contains(&said, "the totals are right. Rounds: 4.");
    assert_eq!(scratch.verify(".", 2)["unchecked"][0]["code"], "no-games");
    scratch.write("slip.csv", scratch.read_text("sheet.csv").replace(";4;1", ";4;2"));
    let finding = &scratch.verify("slip.csv --lang no", 1)["findings"][0];
    assert_eq!((&finding["code"], &finding["line"]), (&json!("impossible-round"), &json!(2)));
    assert_contains(finding["message"].as_str().unwrap(), "stikkene blir 13");
}

#[test]
fn a_typed_round_shows_its_revoke_and_how_its_contract_is_made() {
    let scratch = table();
    let finding = &scratch.verify("revoke.txt", 1)["findings"][0];
    assert_eq!(
        [&finding["code"], &finding["player"], &finding["line"]],
        [&json!("must-follow-suit"), &json!("Kari"), &json!(9)]
    );
    for (bid, verdict) in [
        ("5", "can be made against any defence. One way, by trick, is 3: "),
        ("12", "could not be made"),
    ] {
        scratch.write(
            "bid.txt",
            scratch.read_text("round.txt").replace("Åse 8", &format!("Åse {bid}")),
        );
        scratch.run("report bid.txt --out bid.html", 0);
        assert_contains(&scratch.read_text("bid.html"), verdict);
    }
}

#[test]
fn a_paper_evening_is_printed_typed_in_corrected_and_proved() {
    let scratch = table();
    let step = |step: &str| scratch.run(&format!("tournament {step} --json"), 0).json();
    scratch.write("roster.csv", "navn\nÅse\n<b>Ola\nKari\nPer\n");
    step("open --name cup --store club --out cup.json --paper");
    step("check-in club --name cup --roster roster.csv");
    step("roll-call club --name cup");
    let names = column(
        &step("draw club --name cup --outside-value 35166241")["tables"][0]["players"],
        "name",
    );
    let [a, b, c, d]: [String; 4] = serde_json::from_value(names).unwrap();
    step("sheets club --name cup --out sheets.html");
    assert_contains(&scratch.read_text("sheets.html"), "<bdi>&lt;b&gt;Ola</bdi>");

    assert_eq!(
        column(&step("standings club --name cup")["standings"], "games"),
        json!([0, 0, 0, 0])
    );
    scratch.write(
        "table.csv",
        format!("Budvinner;Bud;Makker;{a};{b};{c};{d}\n{a};8;{b};;;2;1\n{c};solo;;0;0;12;0\n"),
    );
    for written in [2, 0] {
        assert_eq!(
            scratch.run("game sheet club --game cup-r1-t1 table.csv --json", 0).json()["written"],
            written
        );
    }
    step(&format!(
        "rule club --game cup-r1-t1 --round 1 --row {a};8;{b};5;4;2;2 --by Liv --why joker"
    ));
    step("close club --name cup --out cup.amlog");
    let report = scratch.verify("cup.amlog --commitment cup.json --outside-value 35166241", 0);
    assert_eq!(report["checked"], json!(["hashes", "seal", "scores"]));
    assert_eq!(
        report["interventions"]["listed"][0]["impossible"],
        "the tricks add up to 13, and a round has 12"
    );
    assert_eq!(
        column(&step("standings cup.amlog --name cup")["standings"], "points"),
        json!([102, 16, 8, 2])
    );
}
