//! The moves that a clock made, in audits and in both forms of a log.

use amerikaner_replay::Seat;
use amerikaner_replay::bots::Bot;
use amerikaner_replay::log::{Change, Clock, Entry, GameLog};
use serde_json::json;

use crate::logs::new_game;
use crate::support::{Scratch, assert_contains, column, json_lines};

fn at(time: u64, change: Change) -> Entry {
    let mut entry = Entry::from(change);
    entry.time = Some(time);
    entry
}

/// A game of people whose first wait ends at the time 6,000, and the stand-in's move for it.
fn timed() -> (GameLog, Entry) {
    let stand_in: Bot = "pimc:worlds=3:exact=0".parse().unwrap();
    let mut log = new_game("timed", 1, None);
    log.append(&at(1000, Change::Clock(Clock::new(5000, stand_in.pin())))).unwrap();
    let seat = log.game().table().turn().unwrap();
    let decision = stand_in.decide(&log.game().view(seat), &log.bot_key(seat)).unwrap();
    let mut entry = at(6000, Change::TimedOut(decision.action));
    entry.receipt = decision.receipt;
    (log, entry)
}

fn written(mut log: GameLog, entries: &[Entry]) -> Scratch {
    let scratch = Scratch::new();
    entries.iter().for_each(|entry| drop(log.append(entry).unwrap()));
    scratch.write_log("log.amlog", &[], &[&log]);
    scratch
}

#[test]
fn an_honest_time_out_is_counted_and_recomputed_within_the_budget() {
    let (log, time_out) = timed();
    let scratch = written(log, &[time_out]);
    for _night in 0..2 {
        let report = scratch.verify("log.amlog --bots --max-worlds 3 --remember memory", 0);
        assert_eq!(json!([report["timeOuts"], report["bots"]["decisions"]]), json!([1, 1]));
    }
    let short = scratch.verify("log.amlog --bots --max-worlds 2", 2);
    assert_eq!(column(&short["unchecked"], "code"), json!(["too-many-worlds"]));
    assert_contains(&scratch.run("verify log.amlog", 0).stdout, "Time-outs: 1.");
}

#[test]
fn another_move_than_the_stand_ins_is_a_finding() {
    let (log, mut time_out) = timed();
    let mut others = log.game().legal().actions().into_iter();
    time_out.change = Change::TimedOut(others.find(|&it| Some(it) != time_out.action()).unwrap());
    let report = written(log, &[time_out]).verify("log.amlog --bots", 1);
    assert_eq!(column(&report["findings"], "code"), json!(["bot-move"]));
    assert_contains(&report.to_string(), "the clock's stand-in");
}

#[test]
fn a_time_out_before_its_deadline_is_a_finding() {
    let (log, time_out) = timed();
    let scratch = written(log, &[time_out]);
    let mut lines =
        json_lines(&scratch.run("export log.amlog --include-running --out -", 0).stdout);
    assert_eq!(std::mem::replace(&mut lines[2]["time"], json!(5999)), 6000);
    scratch.write_lines("early.jsonl", &lines);
    assert_eq!(scratch.verify("early.jsonl", 1)["findings"][0]["code"], "early-time-out");
}

#[test]
fn the_clocks_entries_and_revocations_go_round_both_forms() {
    let (log, time_out) = timed();
    let revocations = [Seat::new(2), None].map(|seat| Change::Revoke { seat }.into());
    let scratch = written(log, &[&[time_out, at(9000, Change::Resume)][..], &revocations].concat());
    scratch.run("export log.amlog --include-running --out log.jsonl", 0);
    scratch.run("export log.jsonl --include-running --out again.amlog", 0);
    assert_eq!(scratch.read("again.amlog"), scratch.read("log.amlog"));
    assert_eq!(scratch.list("log.jsonl"), scratch.list("log.amlog"));
    assert_eq!(scratch.list("log.jsonl")[0]["revision"], 5);
    scratch.verify("log.jsonl --bots", 0);
}
