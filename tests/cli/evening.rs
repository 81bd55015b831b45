//! An evening from the command line, as the manual tells it.

use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::schemas::assert_described;
use crate::support::{Scratch, assert_contains, column};

const ROSTER: &str = "Klubben\n\nMedlemsnr;Navn;Bot\n1;Åse;greedy\n2;Ola;greedy\n3;Ola;greedy\n4;=Per;greedy\n5;Liv;greedy\n6;Nils;greedy\n7;Siri;greedy\n";

fn steps(name: &str) -> Vec<String> {
    let steps = [
        r#"open --name NAME --store club --out NAME.json --rules {"antallRunder":2}"#,
        "check-in club --name NAME --roster roster.csv",
        "roll-call club --name NAME --out NAME-1.txt",
        "draw club --name NAME --outside-value 35166241",
        "substitute club --game NAME-r1-t1 --seat 1 --bot random --by Kari --why ill",
        "end club --game NAME-r1-t2 --by Kari --why time",
        "play club",
        "rule club --game NAME-r1-t1 --seat 0 --adjust -5 --by Kari --why talk",
        "withdraw club --name NAME --player 7",
        "draw club --name NAME --outside-value 22614453",
        "play club",
        "close club --name NAME --out NAME.amlog",
    ];
    steps.map(|step| format!("tournament {} --json", step.replace("NAME", name))).into()
}

fn club() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("roster.csv", ROSTER);
    scratch
}

fn evening(scratch: &Scratch, name: &str) -> Vec<Value> {
    steps(name).iter().map(|step| scratch.run(step, 0).json()).collect()
}

const CHECK: &str = "--commitment friday.json --outside-value 35166241 --outside-value 22614453 --signed-head friday-1.txt --bots";

#[test]
fn a_player_checks_the_evening_in_one_command_also_beside_another() {
    let scratch = club();
    let answers = evening(&scratch, "friday");
    evening(&scratch, "monday");
    let validator = crate::schemas::validator("tournament-step");
    answers.iter().for_each(|answer| assert!(validator.is_valid(answer), "{answer}"));
    assert_described(
        "opening",
        &[serde_json::from_str(&scratch.read_text("friday.json")).unwrap()],
    );

    scratch.run("backup club --out copy", 0);
    scratch.run("export club --out all.jsonl", 0);
    scratch.run("import friday.amlog --store other", 0);
    let standings = scratch.run("tournament standings club --name friday --json", 0).json();
    assert_described("ranking", std::slice::from_ref(&standings));
    for path in ["friday.amlog", "club", "copy", "all.jsonl", "other"] {
        let report = scratch.verify(&format!("{path} {CHECK} --key club/club.key.pub"), 0);
        // Where Monday's games lie too, its dice would be needed for `deals`.
        let levels = ["rules", "hashes", "bots", "deals", "seal"].into_iter();
        let is_alone = ["friday.amlog", "other"].contains(&path);
        assert_eq!(
            report["checked"],
            json!(Vec::from_iter(levels.filter(|&it| is_alone || it != "deals"))),
            "{path}"
        );
        assert_eq!(report["tournaments"][0]["deals"], true, "{path}");
        assert_eq!(
            scratch
                .run(&format!("tournament standings {path} --commitment friday.json --json"), 0)
                .json(),
            standings
        );
    }
    let report = scratch.verify(&format!("friday.amlog {CHECK}"), 0);
    assert_eq!(
        column(&report["interventions"]["listed"], "kind"),
        json!(["substitute", "adjust", "stop"])
    );
    assert_described("verify-report", &[report]);
    scratch.verify(&format!("friday.amlog {CHECK} --game friday-r2-t1"), 0);
    scratch.verify(&format!("club {CHECK} --game monday-r2-t1"), 2);
    assert_eq!(
        scratch.verify(&format!("monday.amlog {CHECK}"), 1)["findings"][0]["code"],
        "other-commitment"
    );
    assert!(!scratch.read_text("all.jsonl").contains(r#""kind":"secret""#));
}

#[test]
fn a_season_adds_up_by_id_and_its_files_keep_names_as_text() {
    let scratch = club();
    evening(&scratch, "friday");
    evening(&scratch, "monday");
    let season = scratch.run("tournament season club --json", 0).json();
    assert_eq!(season, scratch.run("tournament season friday.amlog monday.amlog --json", 0).json());
    assert_described("season", std::slice::from_ref(&season));
    let best = scratch.run("tournament season club --best 1 --json", 0).json();
    assert_eq!(best["standings"].as_array().unwrap().len(), 7);
    for player in best["standings"].as_array().unwrap() {
        let scores = column(&player["evenings"], "score");
        assert_eq!(
            player["score"].as_f64(),
            scores.as_array().unwrap().iter().flat_map(Value::as_f64).reduce(f64::max)
        );
        assert_eq!(player["games"], if player["id"] == "7" { 2 } else { 4 });
    }
    scratch.run("tournament season club --lang no --out season.csv", 0);
    assert_contains(&scratch.read_text("season.csv"), ";'=Per;4;");
    let printed = scratch.run("tournament standings club --name friday --csv", 0).stdout;
    assert!(
        printed.starts_with("rank,name,points,wins,best,games,adjustments,id,score"),
        "{printed}"
    );
}

#[test]
fn a_step_that_is_killed_or_repeated_leaves_the_same_evening() {
    let scratch = club();
    for (step, wait) in steps("friday").iter().zip(0..) {
        for millis in [wait * 3, 40 + wait * 7] {
            let mut killed =
                scratch.command(step).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            std::thread::sleep(Duration::from_millis(millis));
            killed.kill().and_then(|()| killed.wait()).unwrap();
        }
        scratch.run(step, 0);
        let journal = scratch.read("club/journal");
        scratch.run(step, 0);
        assert!(scratch.read("club/journal") == journal, "{step}");
    }
    let report = scratch.verify(&format!("friday.amlog {CHECK}"), 0);
    assert_eq!((&report["games"], &report["interventions"]["rulings"]), (&json!(4), &json!(2)));
}

#[test]
fn doubts_get_a_question_and_mistakes_a_cause() {
    let scratch = club();
    for step in &steps("friday")[..4] {
        scratch.run(step, 0);
    }
    for (step, cause) in [
        ("check-in club --name friday --player ÅSE", r#"is "ÅSE" the same person as "Åse" (id 1)"#),
        ("withdraw club --name friday --player Ola", r#"which "Ola" is this?"#),
        ("withdraw club --name friday --player Eva", r#""Siri" (id 7)"#),
        ("draw club --name fredag --outside-value 11111111", r#"the latest are "friday""#),
        ("draw club --name friday --outside-value 11111111", "round 1 is not over"),
        ("close club --name friday --out friday.amlog", "round 1 is not over"),
        ("open --name friday --store club --out other.json", r#"the name "friday" is taken"#),
        ("open --name monday --store club --out friday.json", "exists already"),
        ("rule club --game friday-r1-t1 --player Eva --absent --by K --why x", "the players are"),
        ("rule club --game friday-r1-t1 --undo 9 --by K --why x", "not a ruling"),
    ] {
        assert_contains(&scratch.run(&format!("tournament {step}"), 2).stderr, cause);
    }
    assert_contains(
        &scratch.run("game seat club --game friday-r1-t1 --seat 0 --name Eva", 2).stderr,
        "substitute",
    );
}
