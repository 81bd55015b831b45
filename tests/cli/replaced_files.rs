//! An output replaces only a file of its own kind.

use crate::support::{Scratch, assert_contains};

#[test]
fn nothing_of_another_kind_is_replaced() {
    let scratch = Scratch::with_copy_of("fixtures/released/v2");
    scratch.write("token", "a-token-that-was-chosen\r\n");
    scratch.write("notes", "Buy coffee\n");
    scratch.write("photo", b"\x89PNG\0\0");
    for (name, cause) in [
        ("store/club.key", "a secret key"),
        ("store/club.key.pub", "a public key"),
        ("store/operator-token", "a secret or a token"),
        ("token", "a secret or a token"),
        ("store/journal", "a store's own"),
        ("store/lock", "a store's own"),
        ("store/sled/../sled/conf", "a store's own"),
        ("friday.amlog", "a log"),
        ("games.jsonl", "a log"),
        ("commitment.json", "a commitment"),
        ("round-1.txt", "a signed roll call"),
        ("seal.txt", "a seal"),
        ("audit.memory", "memory"),
        ("notes", "other text"),
        ("photo", "unknown kind"),
    ] {
        let before = scratch.read(name);
        let printed = scratch.run(&format!("verify friday.amlog --no-bots --junit {name}"), 2);
        assert_contains(&printed.stderr, cause);
        assert_eq!(scratch.read(name), before, "{name}");
    }
    scratch.run("verify friday.amlog --no-bots --junit store/open", 2);
    assert!(!scratch.path("store/open").exists());
}

#[test]
fn a_roll_call_replaces_a_roll_call_and_never_the_key() {
    let scratch = Scratch::new();
    scratch.write("roster.csv", "navn\nÅse\nPer\nKari\nOla\n");
    scratch.run("tournament open --store club --name friday --out commitment.json", 0);
    scratch.run("tournament check-in club --name friday --roster roster.csv", 0);
    let key = scratch.read("club/club.key");
    for (name, status) in [("club/club.key", 2), ("commitment.json", 2), ("call", 0), ("call", 0)] {
        scratch.run(&format!("tournament roll-call club --name friday --out {name}"), status);
    }
    assert_eq!(scratch.read("club/club.key"), key);
}

#[test]
fn each_output_replaces_its_like_and_an_empty_file_but_no_input() {
    let scratch = Scratch::with("game.jsonl", &crate::samples::finished());
    for (command, name) in [
        ("export game.jsonl --out", "out.amlog"),
        ("export game.jsonl --out", "out.jsonl"),
        ("report game.jsonl --out", "out.html"),
        ("verify game.jsonl --junit", "out.xml"),
        ("tournament standings game.jsonl --out", "out.csv"),
        ("tournament standings game.jsonl --out", "out.xlsx"),
    ] {
        scratch.write(name, "");
        for lang in ["no", "en", "no"] {
            scratch.run(&format!("{command} {name} --lang {lang}"), 0);
        }
        scratch.write(name, "navn\nÅse\n");
        assert_contains(&scratch.run(&format!("{command} {name}"), 2).stderr, "move it away");
    }
    assert_contains(&scratch.run("export game.jsonl --out game.jsonl", 2).stderr, "a transcript");
    assert_eq!(scratch.run("man --out man", 0).stdout, scratch.run("man --out man", 0).stdout);
}
