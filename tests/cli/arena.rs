//! `bot arena` and `bot strength`, and outside programs as bots.

use serde_json::json;

use crate::support::{Scratch, assert_contains};

#[test]
fn a_bot_against_itself_is_exactly_even_at_every_table() {
    let scratch = Scratch::new();
    for (seats, rules) in (3..=6).flat_map(|seats| [(seats, "standard"), (seats, "traditional")]) {
        let table = format!("--seed 1 --players {seats} --rules {rules} --json");
        let deals = scratch.run(&format!("bot arena random random --deals 20 {table}"), 0).json();
        assert!(deals["edge"] == 0.0 && deals["stderr"] == 0.0, "{deals}");
        assert!(deals["a"] == deals["b"] && deals["a"]["declared"] != 0, "{deals}");
        let arguments = format!("bot arena greedy greedy --games {} {table}", 2 * seats);
        let games = scratch.run(&arguments, 0).json();
        assert!(games["wins"] == 2 && games["win_rate"] == games["par"], "{games}");
    }
}

#[test]
fn the_better_bot_has_the_edge_from_either_side() {
    let scratch = Scratch::new();
    let [ahead, behind] = ["greedy random", "random greedy"].map(|bots| {
        scratch.run(&format!("bot arena {bots} --deals 100 --seed 1 --json"), 0).json()
    });
    let edge = ahead["edge"].as_f64().unwrap();
    assert!(edge > 3.0 * ahead["stderr"].as_f64().unwrap(), "{ahead}");
    assert_eq!((&behind["edge"], &behind["b"]), (&json!(-edge), &ahead["a"]));
}

#[test]
fn the_networks_of_master_beat_greedy_also_when_one_bot_bids_for_both() {
    let scratch = Scratch::new();
    let [own_bids, same_bids] = ["", "--bidder greedy"].map(|bidder| {
        let arguments =
            format!("bot arena master:worlds=0 greedy --deals 1500 --seed 1 --json {bidder}");
        let report = scratch.run(arguments.trim(), 0).json();
        assert!(
            report["edge"].as_f64() > report["stderr"].as_f64().map(|error| 3.0 * error),
            "{report}"
        );
        report["a"]["declared"] == report["b"]["declared"]
    });
    assert!(same_bids && !own_bids);
}

#[test]
fn one_thread_and_two_measure_the_same() {
    let scratch = Scratch::new();
    for command in [
        "arena pimc:fast greedy --deals 3 --seed 1",
        "arena greedy random --games 9 --seed 1",
        "strength pimc:fast --deals 3",
    ] {
        let [one, two] =
            [1, 2].map(|n| scratch.run(&format!("bot {command} --threads {n}"), 0).stdout);
        assert_contains(&one, "±");
        assert_eq!(one, two);
    }
}

#[test]
fn the_strength_test_has_the_originals_baseline() {
    let scratch = Scratch::new();
    let measure = |bot| {
        let report = scratch.run(&format!("bot strength {bot} --deals 1000 --json"), 0).json();
        ["attack", "defence", "random"].map(|key| report[key].as_f64().unwrap())
    };
    let [attack, defence, random] = measure("greedy");
    assert!((random - 7.31).abs() < 0.2, "{random}");
    assert!(defence < random && random < attack, "{attack} {defence}");
    assert_eq!(measure("random"), [random; 3]);
}

#[cfg(unix)]
mod outside_programs {
    use std::process::{Command, Stdio};
    use std::thread::sleep;
    use std::time::Duration;

    use super::*;

    /// Passes, and plays its first legal card.
    const TIMID: &str = r#"
while read -r view; do
    seat=${view#*'"deg":'}; seat=${seat%%[,\}]*}
    card=${view#*'"lovligeKort":['}; card=${card%%\}*}
    case $view in
        *'"fase":"BUDRUNDE"'*) echo "{\"type\":\"BUD\",\"spiller\":$seat,\"bud\":\"PASS\"}" ;;
        *) echo "{\"type\":\"SPILL\",\"spiller\":$seat,\"kort\":$card}}" ;;
    esac
done"#;

    /// A folder where `exec:./bot` runs this script.
    fn with_bot(script: &str) -> Scratch {
        let scratch = Scratch::new();
        scratch.write("script", script);
        // A link, since a file that was just written cannot always be run.
        let starter = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/run-script.sh");
        std::os::unix::fs::symlink(starter, scratch.path("bot")).unwrap();
        scratch
    }

    fn soon(holds: impl Fn() -> bool) -> bool {
        (0..500).any(|_| {
            sleep(Duration::from_millis(10));
            holds()
        })
    }

    /// Whether every process whose id is in the file `pids` has ended.
    fn all_ended(scratch: &Scratch) -> bool {
        scratch.read_text("pids").lines().all(|pid| {
            let state =
                Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
            matches!(state.trim_ascii().first(), None | Some(b'Z'))
        })
    }

    #[test]
    fn a_program_plays_and_its_games_cannot_be_recomputed() {
        let scratch = with_bot(TIMID);
        let report = scratch.run("bot arena exec:./bot greedy --deals 4 --seed 1 --json", 0).json();
        assert_eq!(report["a"], json!({"declared": 0, "made": 0, "forfeits": 0}));
        assert!(report["b"]["declared"] != 0, "{report}");
        assert_eq!(
            scratch.run("bot strength exec:./bot --deals 2 --json", 0).json()["forfeits"],
            0
        );

        scratch.run("simulate --games 1 --seed 1 --bots exec:./bot,greedy --out log.jsonl", 0);
        assert!(!scratch.read_text("log.jsonl").contains("./bot"));
        scratch.verify("log.jsonl --require-finished", 0);
        assert_eq!(scratch.verify("log.jsonl --bots", 2)["unchecked"][0]["code"], "bot-unchecked");
    }

    #[test]
    fn every_kind_of_bad_answer_forfeits() {
        for (script, limit, reason) in [
            ("sleep 60", 50, "no answer within 50 ms"),
            ("echo hello", 5000, "not an action"),
            (r"printf '\377\n'", 5000, "not an action"),
            ("cat /dev/zero", 5000, "over 4096 bytes"),
            (r#"yes '{"type":"NESTE"}'"#, 5000, "illegal move"),
            (r"printf 'oops\033[2J' >&2", 5000, r"its standard error ends: oops\u{1b}[2J"),
        ] {
            let arguments = "bot arena exec:./bot greedy --deals 1 --seed 1 --json --time-limit";
            let printed = with_bot(script).run(&format!("{arguments} {limit}"), 0);
            assert_contains(&printed.stderr, reason);
            let report = printed.json();
            assert!(report["edge"] == -100.0 && report["a"]["forfeits"] == 2, "{report}");
        }
    }

    #[test]
    fn a_forfeit_loses_the_game_or_every_trick() {
        let scratch = Scratch::new();
        let report = |command: &str| scratch.run(&format!("bot {command} --json"), 0).json();
        assert_eq!(report("arena exec:true greedy --games 3 --seed 1")["wins"], 0);
        assert_eq!(report("arena greedy exec:true --games 3 --seed 1")["wins"], 3);
        let strength = report("strength exec:true --deals 2");
        assert!(strength["attack"] == 0.0 && strength["defence"] == 12.0, "{strength}");

        scratch.run("simulate --games 1 --seed 1 --bots exec:true,greedy --store club", 0);
        assert_eq!(scratch.list("club")[0]["status"], "abandoned");
        assert_contains(&scratch.run("replay club", 0).stdout, "seat 2 forfeits: it ended");
    }

    #[test]
    fn no_process_outlives_a_forfeit() {
        let scratch = with_bot("sleep 60 & echo $! >> pids; echo hello; wait");
        scratch.run("simulate --games 2 --seed 1 --bots exec:./bot,greedy,greedy,greedy", 0);
        assert_eq!(scratch.read_text("pids").lines().count(), 2);
        assert!(soon(|| all_ended(&scratch)));
    }

    #[test]
    fn no_process_outlives_a_killed_arena() {
        let scratch = with_bot("sleep 60 & echo $! > draft; mv draft pids; wait");
        let mut arena =
            scratch.command("bot arena exec:./bot greedy --games 1 --seed 1 --time-limit 60000");
        let mut arena = arena.stdout(Stdio::null()).spawn().unwrap();
        let started = soon(|| scratch.path("pids").exists()) && !all_ended(&scratch);
        arena.kill().and_then(|()| arena.wait()).unwrap();
        assert!(started && soon(|| all_ended(&scratch)));
    }
}

#[test]
fn each_level_is_a_point_above_the_last_and_version_2s_network_beats_version_1s() {
    for (pair, deals, least) in [
        ("regular beginner", 3000, 1.0),
        ("expert:worlds=0 regular", 3000, 0.7),
        ("master:version=2:worlds=0 master:worlds=0", 6000, 0.05),
    ] {
        let arguments = format!("bot arena {pair} --deals {deals} --seed 1 --json");
        let report = Scratch::new().run(&arguments, 0).json();
        assert!(report["edge"].as_f64().unwrap() > least, "{pair}: {report}");
    }
}
