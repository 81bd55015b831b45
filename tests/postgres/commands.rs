//! The commands, with a URL for a store.

use crate::cli::{Scratch, assert_contains, project_file, run};
use crate::cluster::Database;

/// Starts a tournament of two tables with the same deals.
pub fn start_cup(scratch: &Scratch, url: &str, roster: &str) {
    scratch.write("roster.csv", roster);
    let plan = r#"--name cup --rounds 1 --duplicate --rules {"antallRunder":1} --out cup.json"#;
    let outside = "--secret cup.secret --outside-source a --outside-spelling b";
    scratch.run(&format!("tournament commit roster.csv {plan} {outside}"), 0);
    let start = "tournament start --commitment cup.json --secret cup.secret --outside-value 7";
    scratch.run(&format!("{start} --store {url}"), 0);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn every_command_takes_a_url_and_none_shows_its_password() {
    let (database, scratch) = (Database::new(), Scratch::new());
    let roster: String = ('A'..='H').map(|name| format!("{name},greedy\n")).collect();
    start_cup(&scratch, &database.url, &format!("name,bot\n{roster}"));
    scratch.write("old.jsonl", project_file("fixtures/games/uncallable-suit-solo-4p-t50.jsonl"));
    scratch.run("tournament keygen --name club --out key", 0);
    let password = database.password();
    let as_parameter =
        format!("{}?password={password}", database.url.replace(&format!(":{password}"), ""));
    let commands = [
        ("tournament play URL", 0),
        ("tournament rule URL --game cup-r1-t1 --seat 0 --adjust 1 --by x --why y", 0),
        ("tournament standings URL", 0),
        (
            "tournament reveal --commitment cup.json --secret cup.secret --store URL --out open.json",
            0,
        ),
        ("import old.jsonl --store URL", 0),
        ("simulate --games 1 --seed 1 --store URL", 0),
        ("play --bots greedy --store URL", 0),
        ("list URL", 0),
        ("replay URL --game cup-r1-t1", 0),
        ("replay URL", 2),
        ("replay URL --game none", 2),
        ("bot explain URL --game cup-r1-t1 --step 0", 0),
        ("report URL --game cup-r1-t1 --out page.html", 0),
        ("export URL --out all.amlog", 0),
        ("tournament seal URL --key key --out seal.txt", 0),
        ("repair URL", 0),
        ("verify URL --bots --checkpoint seal.txt --key key.pub --junit audit.xml", 0),
        ("verify URL --require-finished --json", 1),
    ];
    for url in [&database.url, &as_parameter] {
        for (command, status) in commands {
            let printed = scratch.run(&command.replace("URL", url), status);
            assert!(!(printed.stdout + &printed.stderr).contains(password), "{command}");
        }
        for file in ["page.html", "audit.xml"] {
            assert!(!scratch.read_text(file).contains(password), "{file}");
        }
    }
    assert_contains(&scratch.read_text("audit.xml"), &database.name);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_password_can_come_from_the_environment_and_a_wrong_one_is_not_repeated() {
    let (database, scratch) = (Database::new(), Scratch::new());
    let password = database.password();
    let simulate =
        |url: String| scratch.command(&format!("simulate --games 1 --seed 1 --store {url}"));
    let refused = run(&mut simulate(database.url.replace(password, "hemmelig")), 2).stderr;
    assert_contains(&refused, "password authentication failed");
    assert!(!refused.contains("hemmelig"));
    run(simulate(database.url.replace(password, "")).env("PGPASSWORD", password), 0);
}

#[test]
#[ignore = "needs PostgreSQL: run .ci/postgres"]
fn a_backup_goes_there_and_back_with_heads_and_seals() {
    let (database, scratch) = (Database::new(), Scratch::new());
    let url = &database.url;
    start_cup(&scratch, "club", "name\nA\nB\nC\nD\nE\nF\nG\nH\n");
    scratch.run("simulate --games 3 --seed 1 --store club", 0);
    scratch.run("tournament keygen --name club --out key", 0);
    scratch.run("tournament seal club --key key --out first.txt", 0);
    assert_eq!(scratch.run(&format!("backup club --json --out {url}"), 0).json()["new"], 5);
    assert_eq!(scratch.list(url), scratch.list("club"));

    scratch.run(&format!("tournament rule {url} --game cup-r1-t1 --void --by x --why y"), 0);
    scratch.run(&format!("tournament seal {url} --key key --out second.txt"), 0);
    assert_eq!(scratch.run(&format!("backup {url} --json --out club"), 0).json()["extended"], 1);
    scratch.run(&format!("backup {url} --out copy"), 0);
    let records =
        |store: &str| amerikaner_replay::store::Store::open(store).unwrap().records().unwrap();
    assert_eq!(records(url).len(), 3);
    for folder in ["club", "copy"] {
        assert_eq!(scratch.list(folder), scratch.list(url));
        assert_eq!(records(scratch.path(folder).to_str().unwrap()), records(url));
    }
    for (store, seal) in [(url.as_str(), "first"), (url, "second"), ("copy", "second")] {
        scratch.verify(&format!("{store} --checkpoint {seal}.txt --key key.pub --require seal"), 0);
    }
}
