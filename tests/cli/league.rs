//! A league that is kept in a repository: its policy, what a change may do, and the action.

use amerikaner_replay::log::{Change, GameLog, Header, LogWriter, Player, Ruling, Setup, Verdict};
use amerikaner_replay::{Deals, Points, Rules, Seat, Seed};
use serde_json::json;

use crate::support::{Scratch, assert_contains, column};

const POLICY: &str = r#"rules = { "antallRunder" = 1 }
players = ["Kari", "Ola", "Per", "Åse"]
directors = ["Liv"]
"#;

fn setup(id: &str, seed: u64) -> Setup {
    let rules: Rules = serde_json::from_value(json!({ "antallRunder": 1 })).unwrap();
    let mut setup = Setup::new(id, rules, Deals::Seeded(Seed::for_simulation(seed)));
    setup.players = ["Kari", "Ola", "Per", "Åse"].map(Player::named).into();
    setup
}

/// Each takes the last legal move, or else the first.
fn play(setup: Setup, takes_last: bool) -> GameLog {
    let mut log = GameLog::new(Header::live(setup, Seed::for_simulation(99))).unwrap();
    while log.game().table().winner().is_none() {
        let legal = log.game().legal().actions();
        let is_auction = log.game().table().contract().is_none();
        log.append(&legal[if takes_last || is_auction { legal.len() - 1 } else { 0 }].into())
            .unwrap();
    }
    log
}

fn game(id: &str, seed: u64) -> GameLog {
    play(setup(id, seed), true)
}

fn ruled(mut log: GameLog, by: &str) -> GameLog {
    let verdict = Verdict::Adjust { seat: Seat::default(), points: Points::whole(1000) };
    log.append(&Change::Ruling(Ruling::new(verdict, by, "well played")).into()).unwrap();
    log
}

/// As JSON Lines.
fn put(scratch: &Scratch, name: &str, log: &GameLog) {
    let mut writer = LogWriter::new(Vec::new()).unwrap();
    writer.game(log).unwrap();
    scratch.write("draft.amlog", writer.finish().unwrap());
    scratch.write(name, scratch.run("export draft.amlog --out -", 0).stdout);
}

/// `old` and `new` have the same two games.
fn league(policy: Option<&str>) -> Scratch {
    let scratch = Scratch::new();
    for folder in ["old", "new"] {
        policy.iter().for_each(|policy| scratch.write(&format!("{folder}/league.toml"), policy));
        put(&scratch, &format!("{folder}/a.jsonl"), &game("a", 1));
        put(&scratch, &format!("{folder}/b.jsonl"), &game("b", 2));
    }
    scratch
}

#[track_caller]
fn assert_refused(scratch: &Scratch, code: &str) {
    assert_eq!(column(&scratch.verify("new --against old", 1)["findings"], "code")[0], code);
}

#[test]
fn an_honest_change_passes_and_gives_standings() {
    let scratch = league(Some(POLICY));
    put(&scratch, "new/c.jsonl", &game("c", 3));
    put(&scratch, "new/a.jsonl", &ruled(game("a", 1), "Liv"));
    put(&scratch, "new/moved/b.jsonl", &game("b", 2));
    std::fs::remove_file(scratch.path("new/b.jsonl")).unwrap();
    let report = scratch.verify("new --against old", 0);
    assert_eq!((&report["changedPolicy"], &report["skipped"]), (&json!(null), &json!([])));
    scratch.run("tournament standings new", 0);
}

#[test]
fn each_dishonest_change_is_refused() {
    let with = |change: fn(&mut Setup)| {
        let mut setup = setup("c", 3);
        change(&mut setup);
        play(setup, true)
    };
    for (file, log, code) in [
        (
            "c",
            with(|it| it.rules = serde_json::from_value(json!({ "målPoeng": 1 })).unwrap()),
            "league-rules",
        ),
        ("c", with(|it| it.deals = Deals::Original(7)), "league-seed"),
        ("c", with(|it| it.players[1] = Player::named("Nils")), "league-player"),
        ("c", with(|it| it.players[1] = Player::default()), "league-player"),
        ("a", ruled(game("a", 1), "Kari"), "league-director"),
        ("c", game("c", 1), "no-standings"),
        ("c", play(setup("c", 1), false), "league-seed"),
        ("c", game("a", 3), "no-standings"),
        ("a", game("a", 3), "against-rewritten"),
        ("a", game("c", 3), "against-removed"),
    ] {
        let scratch = league(Some(POLICY));
        put(&scratch, &format!("new/{file}.jsonl"), &log);
        assert_refused(&scratch, code);
    }
}

#[test]
fn without_a_policy_nothing_may_be_lost_and_nobody_may_rule_on_an_old_game() {
    let scratch = league(None);
    put(&scratch, "new/a.jsonl", &ruled(game("a", 1), "Kari"));
    assert_refused(&scratch, "against-changed");
    assert_eq!(scratch.verify("old --against new", 1)["findings"][0]["code"], "against-shortened");

    scratch.run("import old --store store", 0);
    scratch.run("erase store --game a --why lost", 0);
    std::fs::remove_dir_all(scratch.path("new")).unwrap();
    scratch.write("new/all.jsonl", scratch.run("export store --out -", 0).stdout);
    scratch.verify("new", 0);
    assert_refused(&scratch, "against-removed");
    scratch.verify("new --against new", 0);
    scratch.run("verify new --against nowhere", 2);
}

#[test]
fn a_changed_policy_is_listed_and_applies_afterwards() {
    let scratch = league(Some(POLICY));
    scratch.write("new/league.toml", POLICY.replace("Liv", "Kari").replace("Ola", "Nils"));
    assert_contains(&scratch.run("verify new --against old", 0).stdout, "league.toml is changed");
    put(&scratch, "new/a.jsonl", &ruled(game("a", 1), "Kari"));
    assert_refused(&scratch, "league-director");
    scratch.write("old/league.toml", scratch.read("new/league.toml"));
    scratch.verify("new --against old", 0);
    put(&scratch, "new/c.jsonl", &game("c", 3));
    assert_refused(&scratch, "league-player");

    scratch.write("new/league.toml", "\u{feff}rules = 'standard'\r\ndirector = ['Kari']\r\n");
    assert_contains(
        &scratch.run("verify new --against old", 2).stderr,
        "line 2: unknown field `director`",
    );
}

#[test]
fn one_command_proves_the_evenings_of_several_clubs() {
    let scratch = Scratch::with_copy_of("tests/cli/data/faults/three-fridays");
    let tournaments = scratch.verify(".", 0)["tournaments"].clone();
    let entry = |place: usize| {
        format!(
            "[[tournaments]]\ncommitment = {}\ndice = {}\n",
            tournaments[place]["commitment"], tournaments[place]["dice"]
        )
    };
    scratch.write("league.toml", [0, 1, 2].map(entry).concat());
    scratch.verify(". --require deals,seal", 0);
    scratch.write("league.toml", [0, 1].map(entry).concat());
    assert_eq!(column(&scratch.verify(".", 1)["findings"], "code"), json!(["league-untrusted"]));

    let scratch = Scratch::with_copy_of("tests/cli/data/faults/own-checkpoint");
    scratch.write("league.toml", "keys = ['club.key.pub']\n");
    scratch.verify(". --require seal", 0);
    scratch.write(
        "league.toml",
        "[[tournaments]]\ncommitment = 'commitment.json'\ndice = [35166241, '22614454']\n",
    );
    assert_eq!(column(&scratch.verify(".", 1)["findings"], "code"), json!(["drawn-again"]));
}

#[test]
fn a_new_evening_is_held_to_the_dice_that_come_with_it_and_its_games_need_its_log() {
    let scratch = Scratch::with_copy_of("tests/cli/data/faults/own-checkpoint");
    let policy = format!("keys = ['{}']\n", scratch.read_text("club.key.pub").trim());
    ["old", "new"]
        .iter()
        .for_each(|folder| scratch.write(&format!("{folder}/league.toml"), &policy));
    scratch.run("export evening.amlog --game nm-r1-t1 --out new/evening.amlog", 0);
    assert_refused(&scratch, "league-untrusted");

    scratch.write("new/evening.amlog", scratch.read("evening.amlog"));
    scratch.verify("new --against old", 0);
    let with = |dice| {
        format!(
            "{policy}[[tournaments]]\ncommitment = '../commitment.json'\ndice = [{dice}, 22614453]\n"
        )
    };
    scratch.write("new/league.toml", with(11111111));
    assert_refused(&scratch, "drawn-again");

    // A slip that was merged stops all but the change that mends it.
    scratch.write("old/evening.amlog", scratch.read("evening.amlog"));
    scratch.write("old/league.toml", with(11111111));
    assert_refused(&scratch, "drawn-again");
    scratch.write("new/league.toml", with(35166241));
    scratch.verify("new --against old", 0);
}

#[cfg(unix)]
mod action {
    use std::process::Command;

    use super::*;
    use crate::support::run;

    fn script(scratch: &Scratch, name: &str) -> Command {
        let mut command = Command::new(
            std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("action").join(name),
        );
        command.current_dir(scratch.path(""));
        command
    }

    fn git(scratch: &Scratch, words: &str) {
        let identity = [
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@localhost",
            "-c",
            "commit.gpgsign=false",
        ];
        run(
            Command::new("git").args(identity).args(words.split(' ')).current_dir(scratch.path("")),
            0,
        );
    }

    #[test]
    fn it_compares_with_the_base_and_annotates_the_line() {
        let scratch = league(Some(POLICY));
        ["init --quiet", "add new", "commit --quiet --message games"]
            .iter()
            .for_each(|words| git(&scratch, words));
        let mut action = script(&scratch, "verify.sh");
        action.envs([
            ("VERIFIER", env!("CARGO_BIN_EXE_amerikaner-replay")),
            ("PATHS", "new\n"),
            ("BASE", "HEAD"),
        ]);
        action.envs([
            ("OPTIONS", "--junit 'an audit.xml'\n--require-finished"),
            ("GITHUB_STEP_SUMMARY", "summary.md"),
        ]);
        run(&mut action, 0);
        assert_contains(&scratch.read_text("an audit.xml"), "<testsuites");

        let forged = ruled(game("a", 1), "<b>Kari%0A");
        put(&scratch, "new/a.jsonl", &forged);
        scratch.write("new/league.toml", "");
        let said = run(&mut action, 1).stdout;
        assert_contains(
            &said,
            &format!(
                "\n::error file=new/a.jsonl,line={},title=league-director::",
                forged.revision() + 1
            ),
        );
        assert_contains(&said, "Kari%250A");
        assert_contains(&said, "\n::warning file=new/league.toml,");
        assert_contains(&scratch.read_text("summary.md"), "&lt;b&gt;Kari");
        run(action.env("OPTIONS", "--game 'a"), 2);
    }

    #[test]
    fn its_cache_key_follows_its_source_in_a_subfolder_and_the_systems_version() {
        let scratch = Scratch::new();
        git(&scratch, "init --quiet");
        scratch.write(
            "tools/ours/action/cache-key.sh",
            crate::support::project_file("action/cache-key.sh"),
        );
        let key = |source: &str, system: &str| {
            for name in ["Cargo.toml", "Cargo.lock", "src/lib.rs", "schemas/a.json"] {
                scratch.write(
                    &format!("tools/ours/{name}"),
                    if name == "src/lib.rs" { source } else { "" },
                );
            }
            run(
                Command::new("bash")
                    .arg(scratch.path("tools/ours/action/cache-key.sh"))
                    .env("ImageOS", system),
                0,
            )
            .stdout
        };
        assert_eq!(key("a", "ubuntu24"), key("a", "ubuntu24"));
        assert_ne!(key("a", "ubuntu24"), key("b", "ubuntu24"));
        assert_ne!(key("a", "ubuntu24"), key("a", "ubuntu26"));
    }
}
