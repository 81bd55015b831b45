//! No damage to a log passes. These go through the library, since they read thousands of files.

use amerikaner_replay::json::JsonLogWriter;
use amerikaner_replay::log::{GameLog, Header, LogWriter, Record, Setup};
use amerikaner_replay::verify::{Audit, Item, Options, Report, Source};
use amerikaner_replay::{Amerikaner, Deals, FirstBid, Rules, Seed, WinnerRule};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::Value;

use crate::samples;
use crate::support::{json_lines, to_text};

fn audit(name: &str, bytes: &[u8]) -> Report {
    // The manual's sample has a bot that is only for show.
    let mut options = Options::default();
    options.no_bots = true;
    let mut audit = Audit::new(options);
    audit.check(Source::reader(name, bytes), |_| {});
    audit.finish()
}

/// "Unsupported" alone would not do: it says that the file may be fine.
#[track_caller]
fn assert_found(name: &str, bytes: &[u8], damage: std::fmt::Arguments<'_>) {
    let report = audit(name, bytes);
    assert!(!report.findings.is_empty() && report.checked.is_empty(), "{damage}: {report:?}");
}

/// One log in both forms.
struct Log {
    binary: Vec<u8>,
    text: Vec<u8>,
}

impl Log {
    fn of(records: &[Record], games: &[GameLog]) -> Log {
        let (mut binary, mut text) =
            (LogWriter::new(Vec::new()).unwrap(), JsonLogWriter::new(Vec::new()));
        records.iter().for_each(|record| binary.record(record).and(text.record(record)).unwrap());
        games.iter().for_each(|game| binary.game(game).and(text.game(game)).unwrap());
        let log = Log { binary: binary.finish().unwrap(), text: text.finish().unwrap() };
        assert!(audit("log.amlog", &log.binary).is_ok() && audit("log.jsonl", &log.text).is_ok());
        log
    }

    /// A record and two games, with every kind of entry.
    fn sample() -> Log {
        let (mut records, mut games) = (Vec::new(), Vec::new());
        for lines in [samples::every_kind_of_entry(), samples::running()] {
            let text = to_text(&lines);
            let read = Source::reader("sample", text.as_bytes()).try_for_each(|item| {
                match item {
                    Item::Game(game) => games.extend(game.log),
                    Item::Record(record) => records.push(record),
                    other => return Err(other),
                }
                Ok(())
            });
            read.unwrap();
        }
        assert_eq!((records.len(), games.len()), (1, 2));
        Log::of(&records, &games)
    }

    fn lines(&self) -> Vec<Value> {
        json_lines(std::str::from_utf8(&self.text).unwrap())
    }

    fn assert_flip_is_found(&self, bit: usize) {
        let mut bytes = self.binary.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert_found("log.amlog", &bytes, format_args!("bit {bit}"));
    }

    fn assert_binary_cut_is_found(&self, length: usize) {
        assert_found("log.amlog", &self.binary[..length], format_args!("cut at {length}"));
    }

    /// An empty file is no finding, and the last line break is optional.
    fn text_cuts(&self) -> std::ops::Range<usize> {
        1..self.text.len() - 1
    }

    fn assert_text_cut_is_found(&self, length: usize) {
        assert_found("log.jsonl", &self.text[..length], format_args!("cut at {length}"));
    }

    /// Drops the line, doubles it, and strips its hash.
    fn assert_line_edits_are_found(&self, line: usize) {
        let (mut dropped, mut doubled, mut stripped) = (self.lines(), self.lines(), self.lines());
        doubled.insert(line, dropped.remove(line));
        assert_found("log.jsonl", to_text(&dropped).as_bytes(), format_args!("no line {line}"));
        assert_found("log.jsonl", to_text(&doubled).as_bytes(), format_args!("line {line} twice"));
        if stripped[line].as_object_mut().unwrap().remove("hash").is_some() {
            assert_found(
                "log.jsonl",
                to_text(&stripped).as_bytes(),
                format_args!("no hash {line}"),
            );
        }
    }
}

#[test]
fn every_flipped_bit_and_every_cut_of_the_binary_form_is_found() {
    let log = Log::sample();
    (0..log.binary.len() * 8).for_each(|bit| log.assert_flip_is_found(bit));
    (0..log.binary.len()).for_each(|length| log.assert_binary_cut_is_found(length));
}

#[test]
fn every_cut_and_every_edited_line_of_the_text_form_is_found() {
    let log = Log::sample();
    log.text_cuts().for_each(|length| log.assert_text_cut_is_found(length));
    (0..log.lines().len()).for_each(|line| log.assert_line_edits_are_found(line));
}

#[test]
fn a_log_without_its_hashes_is_not_taken_for_a_transcript() {
    for keys in [&["hash"][..], &["hash", "format"], &["hash", "format", "kind"]] {
        let mut lines = Log::sample().lines();
        lines.retain(|line| line.get("hash").is_some());
        for line in &mut lines {
            line.as_object_mut().unwrap().retain(|key, _| !keys.contains(&key.as_str()));
        }
        assert_found("log.jsonl", to_text(&lines).as_bytes(), format_args!("no {keys:?}"));
    }
}

#[test]
fn nothing_may_follow_the_trailer() {
    let log = Log::sample();
    for (name, bytes) in [("log.amlog", &log.binary), ("log.jsonl", &log.text)] {
        assert_found(name, &bytes.repeat(2), format_args!("{name} twice"));
        assert_found(name, &[bytes, &b"x"[..]].concat(), format_args!("a byte after {name}"));
    }
}

fn house_rules(seats: u8, kitty: bool) -> impl Strategy<Value = Rules> {
    let switches = (
        (1..=200u16, proptest::option::of(1..=3u16), 1..=8u8, 1..=2u8),
        select(&[Amerikaner::WithPartner, Amerikaner::Alone, Amerikaner::AloneNoTrump][..]),
        select(&[FirstBid::Forehand, FirstBid::Dealer][..]),
        select(&[WinnerRule::DeclaringSide, WinnerRule::Highest][..]),
    );
    switches.prop_map(move |(numbers, amerikaner, first_bid, winner)| {
        let mut all = Rules::STANDARD.switches();
        (all.seats, all.kitty) = (seats, kitty);
        (all.target, all.rounds, all.lowest_bid, all.declarer_factor) = numbers;
        (all.amerikaner, all.first_bid, all.winner) = (amerikaner, first_bid, winner);
        Rules::new(all).unwrap()
    })
}

fn random_game(rules: Rules, seed: u64, choices: &[Index]) -> GameLog {
    let setup = Setup::new("game", rules, Deals::Seeded(Seed::for_simulation(seed)));
    let mut log = GameLog::new(Header::simulated(setup)).unwrap();
    for choice in choices {
        let actions = log.game().legal().actions();
        if !actions.is_empty() {
            log.append(&(*choice.get(&actions)).into()).unwrap();
        }
    }
    log
}

#[test]
fn damage_is_found_at_every_table_and_under_every_switch() {
    for (seats, kitty) in (3..=6).flat_map(|seats| [(seats, true), (seats, false)]) {
        let config = Config { cases: 6, failure_persistence: None, ..Config::default() };
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[2 * seats + u8::from(kitty); 32]);
        let cases =
            (house_rules(seats, kitty), any::<u64>(), any::<[Index; 80]>(), any::<[Index; 12]>());
        let outcome =
            TestRunner::new_with_rng(config, rng).run(&cases, |(rules, seed, choices, places)| {
                let log = Log::of(&[], &[random_game(rules, seed, &choices)]);
                let (cuts, lines) = (log.text_cuts(), log.lines().len());
                for place in places {
                    log.assert_flip_is_found(place.index(log.binary.len() * 8));
                    log.assert_binary_cut_is_found(place.index(log.binary.len()));
                    log.assert_text_cut_is_found(cuts.start + place.index(cuts.len()));
                    log.assert_line_edits_are_found(place.index(lines));
                }
                Ok(())
            });
        outcome.unwrap();
    }
}
