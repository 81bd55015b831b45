//! `verify --remember` skips what it has checked, and passes nothing that is wrong.

use amerikaner_replay::bots::{Bot, play_out};
use amerikaner_replay::log::{Change, GameLog, Player, Ruling, Verdict};
use amerikaner_replay::{Points, Seat};
use serde_json::{Value, json};

use crate::logs::{cut, evolved, greedy, played};
use crate::support::{Scratch, assert_contains, column};

/// Audits with the memory, checks that the report and the JUnit file are as without it, and gives
/// what was skipped.
#[track_caller]
fn skipped(scratch: &Scratch, arguments: &str, status: i32) -> Value {
    let plain = scratch.verify(&format!("{arguments} --junit plain.xml"), status);
    let mut report =
        scratch.verify(&format!("{arguments} --junit short.xml --remember memory"), status);
    let skipped = report["remembered"].take();
    assert_eq!(report, plain);
    assert_eq!(scratch.read_text("short.xml"), scratch.read_text("plain.xml"));
    skipped
}

#[track_caller]
fn findings(scratch: &Scratch, path: &str) -> Value {
    let report = scratch.verify(&format!("{path} --remember memory"), 1);
    json!([column(&report["findings"], "game"), column(&report["findings"], "code")])
}

fn eventful() -> GameLog {
    let (mut log, seat) = (cut(&greedy("eventful", 3), 9), Seat::default());
    let verdict = Verdict::Adjust { seat, points: Points::whole(-5) };
    for change in [
        Change::Player { seat, player: Player::named("Åse Hansen") },
        Change::Ruling(Ruling::new(verdict, "Liv", "showed a card")),
        Change::Abandon { reason: "the lights went out".into() },
    ] {
        log.append(&change.into()).unwrap();
    }
    log
}

#[test]
fn a_second_audit_skips_every_game_and_reports_the_same_whatever_the_options() {
    let scratch = Scratch::new();
    let (whole, other) = (greedy("whole", 1), greedy("running", 2));
    scratch.store("club", &[&cut(&whole, 20), &cut(&other, 7)]);
    scratch.run("tournament keygen --name club.example --out club.key", 0);
    scratch.run("tournament seal club --key club.key --out early.txt", 0);
    scratch.store("club", &[&whole, &eventful()]);
    scratch.store("rival", &[&greedy("whole", 9), &other]);
    scratch.run("tournament seal rival --key club.key --out rival.txt", 0);
    scratch.run("export club --include-running --out club.amlog", 0);
    scratch.run("export club --include-running --out club.jsonl", 0);
    for path in ["club", "club.amlog", "club.jsonl"] {
        assert_eq!(skipped(&scratch, path, 0)["games"], 0);
        for (options, status) in [
            ("--expect-games 3", 0),
            ("--expect-games 4 --require-finished --lang no", 1),
            ("--checkpoint early.txt --key club.key.pub", 0),
            ("--checkpoint rival.txt --key club.key.pub", 1),
        ] {
            let expected = json!({ "games": 3, "actions": whole.actions() + 16, "decisions": whole.actions() + 16 });
            assert_eq!(skipped(&scratch, &format!("{path} {options}"), status), expected);
        }
        assert_eq!(skipped(&scratch, &format!("{path} --game whole"), 0)["games"], 1);
        let text = scratch.run(&format!("verify {path} --remember memory"), 0).stdout;
        assert_contains(&text, "Remembered, and so skipped: games: 3");
        let memory = String::from_utf8_lossy(&scratch.read("memory")).into_owned();
        assert!(!memory.contains("Hansen") && !memory.contains("lights"));
        std::fs::remove_file(scratch.path("memory")).unwrap();
    }
}

#[test]
fn a_remembered_game_is_still_held_to_a_commitment() {
    let scratch = Scratch::new();
    scratch.tournament("club");
    scratch.run("export club --include-running --out club.amlog", 0);
    let store = amerikaner_replay::store::Store::open(scratch.path("club")).unwrap();
    let mut games = ["cup-r1-t1", "cup-r2-t1"].map(|id| store.log(id).unwrap());
    let ringer = Change::Player { seat: Seat::default(), player: Player::named("a ringer") };
    games[0].append(&ringer.into()).unwrap();
    scratch.write_log("ringer.amlog", &[], &[&games[0], &games[1]]);

    let promise = "--commitment cup.json --secret cup.secret --outside-value";
    skipped(&scratch, "club.amlog", 0);
    assert_eq!(skipped(&scratch, &format!("club.amlog {promise} 7"), 0)["games"], 2);
    assert_eq!(skipped(&scratch, &format!("club.amlog {promise} 8"), 1)["games"], 2);
    skipped(&scratch, "ringer.amlog", 0);
    assert_eq!(skipped(&scratch, &format!("ringer.amlog {promise} 7"), 1)["games"], 2);
}

#[test]
fn a_rewritten_shortened_or_removed_game_is_a_finding_until_it_is_back() {
    let scratch = Scratch::new();
    let [a, b] = [cut(&greedy("a", 1), 30), greedy("b", 2)];
    scratch.write_log("log.amlog", &[], &[&a, &b]);
    skipped(&scratch, "log.amlog", 0);
    for (games, code) in [
        (&[&greedy("a", 7), &b][..], "memory-rewritten"),
        (&[&cut(&a, 29), &b], "memory-shortened"),
        (&[&b], "memory-removed"),
    ] {
        scratch.write_log("log.amlog", &[], games);
        scratch.verify("log.amlog", 0);
        for _night in 0..2 {
            assert_eq!(findings(&scratch, "log.amlog"), json!([["a"], [code]]));
        }
        skipped(&scratch, "log.amlog --game b", 0);
    }
    scratch.write_log("moved.amlog", &[], &[&a, &b]);
    assert_eq!(skipped(&scratch, "moved.amlog", 0)["games"], 2);
}

#[test]
fn a_copy_elsewhere_does_not_hide_a_loss_and_two_games_may_share_an_id() {
    let scratch = Scratch::new();
    let [a, b] = [greedy("a", 1), greedy("b", 2)];
    scratch.write_log("all/club.amlog", &[], &[&a, &b]);
    scratch.write_log("all/copy.amlog", &[], &[&a, &b]);
    scratch.write_log("all/other.amlog", &[], &[&greedy("a", 5)]);
    skipped(&scratch, "all", 0);
    assert_eq!(skipped(&scratch, "all", 0)["games"], 5);
    scratch.write_log("all/club.amlog", &[], &[&b]);
    assert_eq!(findings(&scratch, "all"), json!([["a"], ["memory-removed"]]));
}

#[test]
fn damage_to_a_remembered_game_is_found_as_without_the_memory() {
    let scratch = Scratch::new();
    scratch.write_log("log.amlog", &[], &[&cut(&greedy("a", 1), 3)]);
    skipped(&scratch, "log.amlog", 0);
    let whole = scratch.read("log.amlog");
    for place in (whole.len() - 140..whole.len()).step_by(23) {
        let mut damaged = whole.clone();
        damaged[place] ^= 1;
        for bytes in [&damaged[..], &whole[..place]] {
            scratch.write("log.amlog", bytes);
            skipped(&scratch, "log.amlog", 1);
        }
    }
    scratch.write("log.amlog", whole);
    assert_eq!(skipped(&scratch, "log.amlog", 0)["games"], 1);
}

#[test]
fn a_stores_second_copy_is_still_compared() {
    let scratch = Scratch::new();
    scratch.store("club", &[&cut(&greedy("a", 1), 9)]);
    scratch.store("other", &[&cut(&greedy("a", 2), 9)]);
    skipped(&scratch, "club", 0);
    std::fs::remove_dir_all(scratch.path("club/sled")).unwrap();
    std::fs::rename(scratch.path("other/sled"), scratch.path("club/sled")).unwrap();
    assert_eq!(skipped(&scratch, "club", 1)["games"], 0);
}

#[test]
fn bots_are_recomputed_once_and_only_an_audit_of_them_counts() {
    let scratch = Scratch::new();
    let game = played("a", 1, &"pimc:worlds=2:exact=0".parse::<Bot>().unwrap());
    let decisions =
        |arguments: &str, status| skipped(&scratch, arguments, status)["decisions"].clone();
    scratch.write_log("log.amlog", &[], &[&cut(&game, 20)]);
    skipped(&scratch, "log.amlog --no-bots", 0);
    assert_eq!(decisions("log.amlog --bots --max-worlds 0", 2), 0);
    assert_eq!(decisions("log.amlog --bots", 0), 0);
    assert_eq!(decisions("log.amlog --bots", 0), 20);

    scratch.write_log("log.amlog", &[], &[&game]);
    assert_eq!(skipped(&scratch, "log.amlog --no-bots", 0)["games"], 0);
    let receipts = game.entries().skip(20).filter_map(|(entry, _)| entry.receipt);
    let new_worlds: u32 = receipts.map(|receipt| receipt.worlds()).sum();
    let budget = |worlds| format!("log.amlog --bots --remember memory --max-worlds {worlds}");
    scratch.verify(&budget(new_worlds - 1), 2);
    assert_eq!(scratch.verify(&budget(new_worlds), 0)["remembered"]["decisions"], 20);
    assert_eq!(decisions("log.amlog --bots", 0), game.actions());
    scratch.verify(&budget(0), 0);
}

#[test]
fn a_wrong_move_after_the_remembered_ones_is_never_taken_in() {
    let scratch = Scratch::new();
    let honest = greedy("a", 1);
    let mut cheat = cut(&honest, 1);
    scratch.write_log("log.amlog", &[], &[&cheat]);
    skipped(&scratch, "log.amlog --bots", 0);
    let due = honest.entries().nth(1).unwrap().0.action();
    let other = cheat.game().legal().actions().into_iter().find(|&action| Some(action) != due);
    cheat.append(&other.unwrap().into()).unwrap();
    play_out(&mut cheat, &[]).unwrap();
    scratch.write_log("log.amlog", &[], &[&cheat]);
    for _night in 0..2 {
        assert_eq!(skipped(&scratch, "log.amlog --bots", 1)["games"], 0);
    }
    scratch.write_log("log.amlog", &[], &[&honest]);
    skipped(&scratch, "log.amlog --bots", 0);
}

#[test]
fn a_genome_that_is_gone_is_still_missed() {
    let (scratch, bot) = (Scratch::new(), evolved());
    let game = played("a", 1, &bot);
    scratch.write_log("log.amlog", bot.genome().cloned().as_slice(), &[&game]);
    skipped(&scratch, "log.amlog --bots", 0);
    assert_eq!(skipped(&scratch, "log.amlog --bots", 0)["games"], 1);
    scratch.write_log("log.amlog", &[], &[&game]);
    skipped(&scratch, "log.amlog --bots", 2);
}

#[test]
fn a_file_that_is_no_whole_memory_is_an_error_and_is_left_alone() {
    let scratch = Scratch::new();
    scratch.write_log("log.amlog", &[], &[&greedy("a", 1)]);
    crate::schemas::assert_described(
        "verify-report",
        &[scratch.verify("log.amlog --remember memory", 0)],
    );
    let whole = scratch.read("memory");
    for (bytes, cause) in [
        (&whole[..whole.len() - 1], "memory: the audit's memory is damaged"),
        (&scratch.read("log.amlog"), "memory: this is not an audit's memory"),
        (b"", "memory: this is not an audit's memory"),
    ] {
        scratch.write("memory", bytes);
        assert_contains(&scratch.run("verify log.amlog --remember memory", 2).stderr, cause);
        assert_eq!(scratch.read("memory"), bytes);
    }
    assert_contains(
        &scratch.run("verify log.amlog --remember no/memory", 2).stderr,
        "cannot write",
    );
}
