//! 0 all is well, 1 something was found wrong, 2 could not check.

use std::fs::{self, File};

use amerikaner_replay::store::Store;
use serde_json::json;

use crate::samples;
use crate::support::{Scratch, assert_contains, column, run};

const READERS: [&str; 5] =
    ["verify", "list", "replay", "import --store new", "export --out new.amlog"];

#[test]
fn the_fixtures_pass() {
    let mut command = Scratch::new().command("verify fixtures --no-bots");
    let printed = run(command.current_dir(env!("CARGO_MANIFEST_DIR")), 0);
    assert!(printed.stdout.starts_with("OK, BUT NOT PROVED: "), "{}", printed.stdout);
    assert_eq!(printed.stderr, "");
}

#[test]
fn every_reader_tells_a_good_game_from_a_bad_one() {
    let scratch = Scratch::with("good.jsonl", &samples::finished());
    scratch.write_lines("bad.jsonl", &samples::illegal());
    for reader in READERS {
        scratch.run(&format!("{reader} good.jsonl"), 0);
        let printed = scratch.run(&format!("{reader} bad.jsonl"), 1);
        assert_contains(&(printed.stdout + &printed.stderr), "[card-not-in-hand]");
    }
}

#[test]
fn no_games_is_never_a_pass() {
    let scratch = Scratch::new();
    scratch.write("empty.jsonl", "");
    scratch.write("blank.jsonl", "\u{feff}\r\n\r\n");
    scratch.write("other/notes.txt", "no game");
    fs::create_dir(scratch.path("folder")).unwrap();
    Store::create(scratch.path("store")).unwrap().close().unwrap();
    for path in ["missing", "empty.jsonl", "blank.jsonl", "folder", "other", "store", "-"] {
        for reader in READERS {
            scratch.run(&format!("{reader} {path}"), 2);
        }
    }
    for name in ["missing", "new", "new.amlog"] {
        assert!(!scratch.path(name).exists(), "{name}");
    }
}

#[test]
fn a_good_game_does_not_cover_for_a_path_without_any() {
    let scratch = Scratch::with("games/good.jsonl", &samples::finished());
    scratch.write("games/empty.jsonl", "");
    let report = scratch.verify("games missing", 2);
    assert_eq!(column(&report["unchecked"], "code"), json!(["no-games", "unreadable"]));
    assert_eq!((&report["games"], &report["checked"]), (&json!(1), &json!([])));
}

#[test]
fn a_finding_outranks_what_could_not_be_checked() {
    let scratch = Scratch::with("bad.jsonl", &samples::illegal());
    scratch.verify("missing bad.jsonl", 1);
    scratch.verify("bad.jsonl missing", 1);
}

#[test]
fn a_newer_version_is_unsupported_and_not_wrong() {
    let mut lines = samples::every_kind_of_entry();
    lines[1]["rulesVersion"] = json!(2);
    let scratch = Scratch::with("newer.jsonl", &lines);
    scratch.write("newer.amlog", b"AMLOG\x02\xFD\n");
    let report = scratch.verify("newer.jsonl newer.amlog", 2);
    assert_eq!(column(&report["unchecked"], "code"), json!(["unsupported", "unsupported"]));
}

#[test]
fn standard_input_is_a_path() {
    let scratch = Scratch::with("game.jsonl", &samples::finished());
    scratch.run("export game.jsonl --out game.amlog", 0);
    for name in ["game.jsonl", "game.amlog"] {
        for reader in READERS {
            let input = File::open(scratch.path(name)).unwrap();
            run(scratch.command(&format!("{reader} -")).stdin(input), 0);
        }
    }
    assert_eq!(column(&scratch.list("new").into(), "id"), json!(["stdin", "game"]));
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    let scratch = Scratch::with("good.jsonl", &samples::finished());
    scratch.write_lines("bad.jsonl", &samples::illegal());
    for (arguments, status) in [
        ("verify good.jsonl", 0),
        ("verify bad.jsonl", 1),
        ("verify missing --json", 2),
        ("replay good.jsonl --json --views", 0),
        ("export good.jsonl --out -", 0),
        // These end only because they notice that nobody reads.
        ("simulate --games 1000000000 --seed 1", 0),
        ("simulate --games 1000000000 --seed 1 --out -", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(run(scratch.command(arguments).stdout(writer), status).stderr, "");
    }
}

#[test]
fn a_report_that_cannot_be_written_is_no_pass() {
    let scratch = Scratch::with("good.jsonl", &samples::finished());
    let printed = scratch.run("verify good.jsonl --junit missing/out.xml", 2);
    assert_contains(&printed.stderr, "cannot write missing/out.xml");
}

/// The only server in these URLs is a socket in the empty scratch folder.
#[test]
fn a_url_that_leads_nowhere_makes_no_folder_and_never_shows_its_password() {
    let scratch = Scratch::new();
    let socket = format!("host={}", scratch.path("").display());
    let urls = [
        format!("postgres://club:hemmelig@/games?{socket}"),
        format!("postgresql:///games?{socket}&password=x,hemmelig"),
        format!("postgres:///games?{socket}&password=x&hemmelig"),
        format!("postgres://club:x/hemmelig@/games?{socket}"),
        "postgres:/club:hemmelig@/games".into(),
        "mysql://club:hemmelig@/games".into(),
        "password=hemmelig".into(),
    ];
    let commands = [
        "verify URL",
        "verify --json URL",
        "list URL",
        "repair URL",
        "replay URL",
        "simulate --games 1 --seed 1 --store=URL",
        "backup URL --out copy",
        "serve --store URL --listen 127.0.0.1:0",
        "URL",
        "list a URL",
        "list --stroe=URL",
        "verify a --require URL",
        "solve URL",
    ];
    for (url, command) in urls.iter().flat_map(|url| commands.map(|command| (url, command))) {
        let printed = scratch.run(&command.replace("URL", url), 2);
        assert!(!(printed.stdout + &printed.stderr).contains("hemmelig"), "{command}: {url}");
    }
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 0);

    let cause = if cfg!(feature = "postgres") { "cannot connect" } else { "feature `postgres`" };
    assert_contains(&scratch.run(&format!("list {}", urls[0]), 2).stderr, cause);
}
