//! `play`, with a person's lines on standard input.

use std::collections::BTreeSet;
use std::fs::File;

use crate::support::{self, Scratch, assert_contains};

const SHORT_GAME: &str = r#"--store club --seed 1 --rules {"antallRunder":1}"#;

#[track_caller]
fn play(scratch: &Scratch, arguments: &str, typed: impl AsRef<[u8]>) -> String {
    scratch.write("typed", typed);
    let mut command = scratch.command(&format!("play {arguments}"));
    command.env("XDG_DATA_HOME", scratch.path("data"));
    support::run(command.stdin(File::open(scratch.path("typed")).unwrap()), 0).stdout
}

/// Passes, and takes the first choice. A line that does not fit the question is asked again.
fn timid_lines() -> String {
    "pass\n1\n".repeat(100)
}

fn cards_in(text: &str) -> BTreeSet<&str> {
    let words = text.split(|sign: char| !sign.is_alphanumeric() && !"♠♥♦♣".contains(sign));
    words.filter(|word| word.contains(['♠', '♥', '♦', '♣']) && word.chars().count() > 1).collect()
}

#[test]
fn a_resumed_game_is_played_to_its_end_and_passes_the_audit_of_its_bots() {
    let scratch = Scratch::new();
    let arguments = format!("{SHORT_GAME} --bots pimc:fast,greedy --seat 2 --name Åse");
    assert_contains(&play(&scratch, &arguments, "pass\npass\nhint\n1\nquit\n"), "Hint: ");
    assert_eq!(scratch.list("club")[0]["status"], "running");
    let shown = play(&scratch, "--store club", timid_lines());
    assert_contains(&shown, "Resuming play-000001");
    assert_contains(&shown, "wins the game");
    let report = scratch.verify("club --bots --require-finished --expect-games 1", 0);
    assert!(report["bots"]["decisions"].as_u64().unwrap() >= 39, "{report}");
    assert_eq!(scratch.list("club")[0]["players"][2], "Åse");
}

#[test]
fn the_person_can_declare_and_a_quit_changes_nothing() {
    let (whole, parts) = (Scratch::new(), Scratch::new());
    let arguments = format!("{SHORT_GAME} --bots greedy --seat 1");
    let (start, rest) = ("12\n1 2\n1, 2, 3, 4\n", timid_lines());
    let shown = play(&whole, &arguments, format!("{start}{rest}"));
    assert_contains(&shown, "seat 1 wins the auction with 12");
    assert_contains(&shown, "REGLER.md § 4");
    play(&parts, &arguments, start);
    play(&parts, &arguments, rest);
    assert_eq!(whole.list("club")[0]["status"], "finished");
    assert_eq!(whole.list("club"), parts.list("club"));
}

#[test]
fn no_card_is_shown_that_the_seat_does_not_know() {
    let scratch = Scratch::new();
    let first = play(&scratch, &format!("{SHORT_GAME} --bots greedy"), "pass\nhint\n1\nscore\n");
    let shown = first + &play(&scratch, "--store club", "");
    let known = scratch.run("replay club --seat 0", 0).stdout;
    assert_contains(&shown, "face down");
    assert!((13..25).contains(&cards_in(&shown).len()), "{shown}");
    assert_eq!(cards_in(&shown), cards_in(&known));
}

#[test]
fn nonsense_is_asked_again_in_the_persons_language() {
    let scratch = Scratch::new();
    let typed =
        [b"\x1b[2J\n\xff\n\n99\n".as_slice(), &[b'x'; 5000], b"\nhjelp\navslutt\n"].concat();
    let shown = play(&scratch, &format!("{SHORT_GAME} --seat 1 --lang no"), typed);
    assert_eq!(shown.matches("er ikke et av valgene").count(), 4, "{shown}");
    ["Din hånd", "Vraking", "er lagret."].iter().for_each(|part| assert_contains(&shown, part));
    assert!(!shown.contains('\x1b'));
    assert_eq!(scratch.list("club")[0]["actions"], 0);
}

#[test]
fn new_games_get_their_own_ids_and_cards_in_the_default_store() {
    let scratch = Scratch::new();
    let [first, second] = ["", "--new"].map(|new| play(&scratch, &format!("--seat 1 {new}"), ""));
    assert_ne!(cards_in(&first), cards_in(&second));
    assert_eq!(cards_in(&play(&scratch, "--game play-000001", "")), cards_in(&first));
    scratch.verify("data/amerikaner-replay/games --expect-games 2", 0);
}

#[test]
fn a_game_that_is_over_is_not_resumed() {
    let scratch = Scratch::new();
    play(&scratch, &format!("{SHORT_GAME} --bots greedy --game final"), timid_lines());
    assert_contains(&scratch.run("play --store club --game final", 2).stderr, "is finished");
    assert_contains(&play(&scratch, "--store club --seat 1", ""), "New game");
}

#[test]
fn the_bots_have_names_and_the_rules_are_told_in_lines_that_fit() {
    let scratch = Scratch::new();
    scratch.write("typed", "regler\nslutt\n");
    let mut command = scratch.command(&format!("play {SHORT_GAME} --name Astrid --lang no"));
    command.env("COLUMNS", "40").stdin(File::open(scratch.path("typed")).unwrap());
    let shown = support::run(&mut command, 0).stdout;
    assert!(
        shown.lines().all(|line| line.trim_start_matches("> ").chars().count() <= 40),
        "{shown}"
    );
    assert_contains(&shown.replace('\n', " "), "Den som har flest poeng etter runde 1, vinner.");
    assert_eq!(
        scratch.list("club")[0]["players"],
        serde_json::json!(["Astrid", "Bjørn", "Carina", "Dag"])
    );
}
