//! A whole evening through the real command, from the commitment to a player's offline check.

use amerikaner_replay::store::Store;
use serde_json::{Value, json};

use crate::support::{Scratch, assert_contains, column, project_file};

pub const COMMIT: &str = "tournament commit roster.csv --name cup --outside-source lottery --outside-spelling commas \
    --rules traditional --out commitment.json --secret cup.secret";
pub const START: &str = "tournament start --commitment commitment.json --secret cup.secret --store club --outside-value";
const REVEAL: &str = "tournament reveal --commitment commitment.json --secret cup.secret --store club --out revealed.json";

pub fn with_roster(players: usize, bot: &str) -> Scratch {
    let scratch = Scratch::new();
    let rows: String =
        (1..=players).map(|number| format!("Spiller-æøå-{number};{bot}\r\n")).collect();
    scratch.write("roster.csv", format!("\u{feff}Navn;Bot\r\n{rows}"));
    scratch
}

#[track_caller]
pub fn assert_described(schema: &str, value: &Value) {
    let schema =
        serde_json::from_str(&project_file(&format!("schemas/{schema}.schema.json"))).unwrap();
    assert!(
        jsonschema::is_valid(&schema, value) && !jsonschema::is_valid(&schema, &json!({})),
        "{value}"
    );
}

#[test]
fn a_player_checks_her_game_alone_and_offline() {
    let organizer = with_roster(32, "greedy");
    let step = |arguments: &str| {
        let printed = organizer.run(&format!("{arguments} --json"), 0).json();
        assert_described("tournament-step", &printed);
        printed
    };
    step("tournament keygen --name klubben.example --out club.key");
    let committed = step(&format!("{COMMIT} --rounds 3 --duplicate"));
    assert_eq!(committed["games"].as_array().unwrap().len(), 24);
    assert!(
        !organizer.read_text("commitment.json").contains(organizer.read_text("cup.secret").trim())
    );
    assert_eq!(step(&format!("{START} 3,9,14"))["new"], 24);
    organizer.run(&format!("{START} 3,9,15"), 1);
    assert_contains(&organizer.run(REVEAL, 2).stderr, "not over");
    step("tournament seal club --key club.key --out seal.txt");
    assert_eq!(step("tournament play club")["played"], 24);

    let before = organizer.run("tournament standings club --json", 0).json();
    let name = committed["games"][0]["players"][2].as_str().unwrap();
    step(&format!(
        "tournament rule club --game cup-r1-t1 --player {name} --adjust -2,5 --by judge --why late"
    ));
    step("tournament seal club --key club.key --out seal.txt");
    step(REVEAL);
    assert_described(
        "commitment",
        &serde_json::from_str(&organizer.read_text("revealed.json")).unwrap(),
    );
    let after =
        organizer.run("tournament standings club --commitment commitment.json --json", 0).json();
    assert_described("standings", &after);
    let points = |table: &Value| {
        table["standings"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()["points"].as_f64().unwrap()
    };
    assert_eq!(points(&after), points(&before) - 2.5);

    let proofs = "--bots --checkpoint seal.txt --key club.key.pub --commitment commitment.json --secret revealed.json --outside-value";
    let every_level = json!(["rules", "hashes", "bots", "deals", "seal"]);
    assert_eq!(organizer.verify(&format!("club {proofs} 3,9,14"), 0)["checked"], every_level);
    organizer.run("export club --game cup-r1-t1 --out mine.jsonl", 0);

    // Her copies have been through Windows.
    let player = Scratch::new();
    for file in ["mine.jsonl", "seal.txt", "club.key.pub", "commitment.json", "revealed.json"] {
        player.write(file, format!("\u{feff}{}", organizer.read_text(file).replace('\n', "\r\n")));
    }
    drop(organizer);
    assert_eq!(
        player.verify(&format!("mine.jsonl --game cup-r1-t1 {proofs} 3,9,14"), 0)["checked"],
        every_level
    );
    let wrong_value = player.verify(&format!("mine.jsonl --game cup-r1-t1 {proofs} 3,9,15"), 1);
    assert_eq!(column(&wrong_value["findings"], "code"), json!(["other-outside-value"]));
    let reported =
        player.run(&format!("report mine.jsonl --out mine.html --json {proofs} 3,9,14"), 0);
    assert_eq!(reported.json()["checked"], every_level);
    assert_contains(&player.run("replay mine.jsonl", 0).stdout, "Ruling by judge");
}

#[test]
fn a_duplicate_groups_cards_are_withheld_until_every_table_is_done() {
    let scratch = with_roster(8, "greedy");
    scratch.run(&format!("{COMMIT} --rounds 1 --duplicate"), 0);
    scratch.run(&format!("{START} 7"), 0);
    let store = Store::open(scratch.path("club")).unwrap();
    let (mut first, second) = (store.log("cup-r1-t1").unwrap(), store.log("cup-r1-t2").unwrap());
    assert_eq!(first.game().hands(), second.game().hands());
    amerikaner_replay::bots::play_out(&mut first, &[]).unwrap();
    store.add(&[first], &[]).unwrap();
    assert!(store.withholds("cup-r1-t1").unwrap());
    drop(store);

    let showing = [
        "replay club --game cup-r1-t1",
        "replay club --game cup-r1-t1 --seat 0 --json",
        "export club --game cup-r1-t1 --out game.jsonl",
        "export club --include-running --out -",
        "bot explain club --game cup-r1-t1 --step 0",
        "report club --game cup-r1-t1 --include-running --out game.html",
        "import club --store other",
    ];
    for command in showing {
        let printed = scratch.run(command, 2);
        assert_contains(&printed.stderr, "duplicate group");
        assert_eq!(printed.stdout, "", "{command}");
    }
    scratch.run("backup club --out copy", 0);
    scratch.run("replay copy --game cup-r1-t1", 2);
    scratch.run("tournament rule club --game cup-r1-t2 --void --by judge --why left", 0);
    showing.iter().for_each(|command| drop(scratch.run(command, 0)));
    let standings = scratch.run("tournament standings club --json", 0).json();
    assert_eq!(standings["leftOut"], json!([{ "id": "cup-r1-t2", "status": "voided" }]));
    // The four at the void table are equal in everything.
    let ranks = column(&standings["standings"], "rank");
    assert!(
        ranks.as_array().unwrap().windows(4).any(|four| four.iter().all(|rank| *rank == four[0])),
        "{ranks}"
    );
}

#[test]
fn a_seal_is_refused_over_a_store_that_has_lost_what_was_sealed() {
    let scratch = Scratch::new();
    scratch.run("tournament keygen --name club --out key", 0);
    scratch.run("simulate --games 1 --seed 1 --store club", 0);
    scratch.run("backup club --out old", 0);
    scratch.run("simulate --games 2 --seed 1 --store club", 0);
    scratch.run("tournament seal club --key key --out seal.txt", 0);
    let seal = scratch.read("seal.txt");
    assert_contains(
        &scratch.run("tournament seal old --key key --out seal.txt", 1).stderr,
        "is gone",
    );
    scratch.run("tournament seal old --key key --out other.txt --previous seal.txt", 1);
    assert!(scratch.read("seal.txt") == seal && !scratch.path("other.txt").exists());
    scratch.run("tournament keygen --name club --out key", 2);
    assert_contains(
        &scratch.run("verify club --checkpoint seal.txt --key key", 2).stderr,
        "secret key",
    );
}

#[test]
fn one_thing_left_unchecked_hides_no_removed_game() {
    let scratch = with_roster(8, "greedy");
    for step in [
        &format!("{COMMIT} --rounds 1"),
        &format!("{START} 1"),
        "tournament play club",
        "tournament keygen --name club --out key",
        "tournament seal club --key key --out seal.txt",
        "export club --game cup-r1-t1 --out one.amlog",
    ] {
        scratch.run(step, 0);
    }
    let report = scratch.verify("one.amlog --checkpoint seal.txt --key key.pub --commitment commitment.json --outside-value 1", 1);
    assert_eq!(
        (column(&report["findings"], "code"), &report["checked"]),
        (json!(["dropped-game", "seal-removed"]), &json!(["rules", "hashes", "bots"]))
    );

    // A refused copy leaves no seal behind that the other store could never satisfy.
    scratch.run(&format!("{} 2", START.replace("club", "other")), 0);
    scratch.run("import club --store other", 1);
    scratch.run("backup club --out other", 1);
    scratch.run("tournament seal other --key key --out other.txt", 0);
    assert_contains(&scratch.run("verify club other", 0).stdout, "differs from an earlier one");

    assert_contains(
        &scratch.run(&REVEAL.replace("revealed.json", "key"), 2).stderr,
        "exists already",
    );
    let same_file = COMMIT.replace("commitment.json", "./same").replace("cup.secret", "same");
    assert_contains(&scratch.run(&same_file, 2).stderr, "exists already");
}
