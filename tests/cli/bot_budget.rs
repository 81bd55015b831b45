//! The work that a log can ask of `verify` is bounded.

use std::fs::File;

use amerikaner_replay::verify::{Audit, Level, Options, Source};
use serde_json::json;

use crate::support::{Scratch, assert_contains, column, json_lines, run};

/// One bid, whose receipt asks for 100,000 worlds that are solved from the first trick.
const SLOW: &[u8] = include_bytes!("data/faults/slow-audit.amlog");

#[test]
fn a_log_that_asks_for_too_much_is_left_unchecked() {
    let scratch = Scratch::new();
    scratch.write("slow.amlog", SLOW);
    let report = scratch.verify("slow.amlog --bots --max-worlds 1000", 2);
    assert_eq!(column(&report["unchecked"], "code"), json!(["too-many-worlds"]));
    assert_contains(&report.to_string(), "ask for 100000 worlds");
    assert_eq!(report["checked"], json!(["rules", "hashes"]));
    for flags in ["", "--bots"] {
        let report = scratch.verify(&format!("slow.amlog {flags}"), 2);
        assert_contains(report["unchecked"][0]["message"].as_str().unwrap(), "--max-worlds 100000");
    }
    assert_eq!(scratch.verify("slow.amlog --no-bots", 0)["checked"], json!(["rules", "hashes"]));

    let mut piped = scratch.command("verify - --bots --max-worlds 99999");
    let printed = run(piped.stdin(File::open(scratch.path("slow.amlog")).unwrap()), 2);
    assert_contains(&printed.stdout, "[too-many-worlds]");
    assert_eq!(printed.stderr, "");
}

#[test]
fn the_library_keeps_to_the_budget() {
    let mut options = Options::default();
    (options.bots, options.max_worlds) = (true, Some(1000));
    let mut audit = Audit::new(options);
    audit.check(Source::reader("slow.amlog", SLOW), |_| {});
    let report = audit.finish();
    assert_eq!(report.unchecked[0].code, "too-many-worlds");
    assert!(!report.checked.contains(&Level::Bots));
}

#[test]
fn the_budget_is_for_the_whole_audit_on_any_number_of_threads() {
    let scratch = Scratch::new();
    let mut worlds = 0;
    for name in ["1", "2"] {
        let games = r#"--games 2 --bots pimc:worlds=2:exact=0 --rules {"antallRunder":1}"#;
        let log = scratch.run(&format!("simulate --seed {name} {games}"), 0).stdout;
        let lines = json_lines(&log);
        worlds += lines.iter().filter_map(|line| line["receipt"]["worlds"].as_u64()).sum::<u64>();
        scratch.write(&format!("games/{name}.jsonl"), log);
    }
    let unbounded = scratch.verify("games --bots", 0);
    for threads in [1, 3] {
        let arguments = format!("games --bots --threads {threads} --max-worlds");
        assert_eq!(scratch.verify(&format!("{arguments} {worlds}"), 0), unbounded);
        let short = scratch.verify(&format!("{arguments} {}", worlds - 1), 2);
        assert_eq!((&short["games"], &short["bots"]["decisions"]), (&json!(4), &json!(0)));
    }
}

#[test]
fn a_long_audit_is_announced_before_its_work() {
    use std::io::{BufRead, BufReader};

    let scratch = Scratch::new();
    scratch.write("slow.amlog", SLOW);
    let mut command = scratch.command("verify slow.amlog --max-worlds 100000 --threads 1");
    let mut audit = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut note = String::new();
    let read = BufReader::new(audit.stderr.take().unwrap()).read_line(&mut note);
    let was_running = audit.try_wait().unwrap().is_none();
    audit.kill().and(audit.wait()).and(read).unwrap();
    assert_contains(&note, "recomputing the bots takes about");
    assert!(was_running);
}

#[test]
fn many_moves_that_each_are_allowed_are_refused_together_and_none_is_recomputed() {
    use amerikaner_replay::log::{Entry, GameLog, Header, LogWriter, Player, Setup};
    use amerikaner_replay::{Deals, Rules, Seed, bots::Bot};

    // The receipts are never worked out, so any legal move will do.
    let slow = Source::reader("slow.amlog", SLOW);
    let mut first: Option<Entry> = None;
    let _ = slow.try_for_each(|item| {
        if let amerikaner_replay::verify::Item::Game(game) = item {
            first = game.log.unwrap().entries().next().map(|(entry, _)| entry);
        }
        Ok::<_, ()>(())
    });
    let mut writer = LogWriter::new(Vec::new()).unwrap();
    for number in 0..40 {
        let mut setup = Setup::new(
            format!("g{number}"),
            Rules::STANDARD,
            Deals::Seeded(Seed::for_simulation(number)),
        );
        setup.players[1] = Player::bot("master:worlds=100000".parse::<Bot>().unwrap().pin());
        let mut log = GameLog::new(Header::simulated(setup)).unwrap();
        log.append(first.as_ref().unwrap()).unwrap();
        writer.game(&log).unwrap();
    }
    let scratch = Scratch::new();
    scratch.write("many.amlog", writer.finish().unwrap());
    let report = scratch.verify("many.amlog", 2);
    assert_contains(report["unchecked"][0]["message"].as_str().unwrap(), "--bots does it all");
    assert_eq!((&report["bots"]["decisions"], &report["findings"]), (&json!(0), &json!([])));
}
