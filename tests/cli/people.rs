//! Rosters as clubs get them, and the register from the command line.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_contains, column};

fn club() -> Scratch {
    Scratch::with_copy_of("tests/cli/data/faults/rosters")
}

fn check_in(scratch: &Scratch, name: &str, who: &str) -> Value {
    scratch.run(&format!("tournament open --name {name} --store club --out {name}.json"), 0);
    scratch.run(&format!("tournament check-in club --name {name} {who} --json"), 0).json()
}

#[test]
fn a_roster_lets_in_those_who_come_and_names_the_others() {
    let four = json!(["Åse Lien", "Ola Berg", "Kari Moe", "Per Dahl"]);
    for (file, names, left_out) in [
        ("filtered.xlsx", &four, json!(["hidden", "hidden", "hidden", "hidden"])),
        ("spond-event.xlsx", &four, json!(["declined", "declined", "unanswered", "unanswered"])),
        ("full-name.csv", &four, json!([])),
        ("middle.csv", &json!(["Ola Johan Berg", "Ola Petter Berg", "Kari Moe"]), json!([])),
    ] {
        let answer = check_in(&club(), "cup", &format!("--roster {file}"));
        assert_eq!(
            (&column(&answer["players"], "name"), column(&answer["leftOut"], "why")),
            (names, left_out)
        );
    }
    let scratch = club();
    scratch.write("paid.csv", "Navn;Status;Medlemsnr\nÅse;betalt;n/a\nPer;skylder;n/a\n");
    assert_eq!(check_in(&scratch, "cup", "--roster paid.csv")["present"], 2);
    scratch.run("tournament withdraw club --name cup --player Per", 0);
    let again = check_in(&scratch, "cup", "--roster paid.csv");
    assert_eq!((&again["present"], &again["leftOut"][0]["why"]), (&json!(1), &json!("withdrawn")));
    scratch.write("late.csv", "Navn;Kommer du?\nLiv;Ja\nTor;etter åtte\n");
    assert_contains(
        &scratch.run("tournament check-in club --name cup --roster late.csv", 2).stderr,
        "line 3: is \"Tor\" coming?",
    );
}

#[test]
fn the_count_of_a_forms_answers_is_no_member_number() {
    let scratch = club();
    for week in ["week1", "week2"] {
        check_in(&scratch, week, &format!("--roster forms-{week}.xlsx"));
    }
    let people = scratch.run("tournament people club --json", 0).json();
    let evenings = people["people"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["evenings"].as_array().unwrap().len());
    assert_eq!(Vec::from_iter(evenings), [1, 1, 1, 1, 2, 2]);
}

#[test]
fn a_question_names_its_answers_and_a_released_store_has_its_people() {
    let scratch = Scratch::with_copy_of("fixtures/released/v2");
    scratch.run("import friday.amlog --store club", 0);
    let first = scratch.run("tournament people club --json", 0).json()["people"][0].take();
    let id = first["id"].as_str().unwrap();
    scratch.run("tournament open --name next --store club --out next.json", 0);
    let asked = scratch
        .run(&format!("tournament check-in club --name next --player Newcomer --id {id}"), 2);
    assert_contains(&asked.stderr, "--same-as ID");
    check_in(&scratch, "next", "--player Newcomer --id 900");
    let grounds = "--by Liv --why slip --json";
    let validator = crate::schemas::validator("tournament-step");
    for step in [
        format!("merge club --player 900 --into {id}"),
        format!("rename club --player {id} --to Ess --nickname"),
    ] {
        assert!(
            validator.is_valid(&scratch.run(&format!("tournament {step} {grounds}"), 0).json())
        );
    }
    assert_contains(&scratch.run("tournament season club --csv", 0).stdout, ",Ess,");
    scratch.run("backup club --out copy", 0);
    let full_names = || {
        column(&scratch.run("tournament people copy --json", 0).json()["people"], "fullName")
            .to_string()
    };
    assert_contains(&full_names(), first["name"].as_str().unwrap());
    scratch.run(&format!("tournament forget club --player Ess {grounds}"), 0);
    scratch.run("backup club --out copy", 0);
    assert!(!full_names().contains('"'));
}

#[test]
fn the_commands_mend_a_roll_call_a_swap_and_a_closed_result() {
    let scratch = club();
    check_in(&scratch, "cup", "--roster full-name.csv");
    for step in [
        "roll-call club --name cup --out first.txt",
        "roll-call club --name cup --again GROUNDS",
        "draw club --name cup --outside-value 35166241",
        "end club --game cup-r1-t1 GROUNDS",
        "close club --name cup --out old.amlog",
        "rule club --game cup-r1-t1 --seat 0 --adjust 5 --appeal GROUNDS",
        "swap club --name cup --player ONE --with OTHER --appeal GROUNDS",
        "close club --name cup --out cup.amlog",
    ] {
        let ids = column(&scratch.run("tournament people club --json", 0).json()["people"], "id");
        let step = step
            .replace("ONE", ids[0].as_str().unwrap())
            .replace("OTHER", ids[1].as_str().unwrap());
        scratch.run(&format!("tournament {}", step.replace("GROUNDS", "--by Liv --why slip")), 0);
    }
    let report = scratch.verify(
        "cup.amlog --commitment cup.json --dice 35166241 --seal first.txt --require deals,seal",
        0,
    );
    assert_eq!(
        column(&report["tournaments"][0]["acts"], "kind"),
        json!(["recall", "appeal", "swap", "closing"])
    );
    for (folder, file) in [("before", "old.amlog"), ("after", "cup.amlog")] {
        scratch.write(&format!("{folder}/cup.amlog"), scratch.read(file));
    }
    for (director, status) in [("Liv", 0), ("Per", 1)] {
        scratch.write("before/league.toml", format!("directors = [\"{director}\"]"));
        scratch.write("after/league.toml", scratch.read("before/league.toml"));
        let codes = column(&scratch.verify("after --against before", status)["findings"], "code");
        assert_eq!(codes.as_array().unwrap().len(), 2 * status as usize, "{codes}");
    }
}
