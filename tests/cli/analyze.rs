use amerikaner_replay::Seed;
use amerikaner_replay::log::LogWriter;
use serde_json::{Value, json};

use crate::cheats::Habit::{self, Hides, Honest, Looks};
use crate::cheats::{log_of, play};
use crate::schemas::assert_described;
use crate::support::{Scratch, column, json_lines};

const NAMES: [&str; 4] = ["Kari", "=Ola</script>", "Åse", "Per"];

fn league(scratch: &Scratch, file: &str, seed: u64, rounds: u16, habits: [Habit; 4]) {
    let seed = Seed::for_simulation(seed);
    let bots = ["regular", "master:worlds=0", "expert:worlds=0", "random"];
    let actions = play(
        seed,
        rounds,
        [0, 1, 2, 3].map(|seat| {
            (if rounds > 3 && seat == 3 { "regular" } else { bots[seat] }, habits[seat])
        }),
    );
    let mut writer = LogWriter::new(Vec::new()).unwrap();
    writer.game(&log_of(seed, rounds, &actions, NAMES.map(String::from))).unwrap();
    std::fs::write(scratch.path(file), writer.finish().unwrap()).unwrap();
}

fn player<'a>(analysis: &'a Value, name: &str) -> &'a Value {
    analysis["players"].as_array().unwrap().iter().find(|it| it["name"] == name).expect(name)
}

#[test]
fn one_who_sees_the_cards_is_named_to_the_director_and_to_nobody_else() {
    let scratch = Scratch::new();
    league(&scratch, "league.amlog", 1, 60, [Hides, Honest, Honest, Honest]);
    let analysis = scratch.run("analyze league.amlog --json --out season.html", 0).json();
    assert_eq!(
        NAMES.map(|name| player(&analysis, name)["flagged"].clone()),
        [true, false, false, false].map(Value::from)
    );
    assert_described("analysis", std::slice::from_ref(&analysis));
    let evidence = &player(&analysis, "Kari")["fairPlay"]["evidence"][0];
    let explained = scratch
        .run(&format!("bot explain league.amlog --step {} --json", evidence["step"]), 0)
        .json();
    assert_eq!((&explained["seat"], &explained["tricksLost"]), (&json!(0), &json!(0)));

    for name in NAMES {
        let figure = |key: &str| player(&analysis, name)[key].as_f64().unwrap();
        assert!(figure("skillStderr") < figure("pointsStderr") / 2.0, "{name}");
        assert!((figure("points") - figure("luck") - figure("skill")).abs() < 0.01);
        let parts = player(&analysis, name)["parts"].as_object().unwrap().values();
        assert!(
            (parts.map(|part| part.as_f64().unwrap()).sum::<f64>() - figure("skill")).abs() < 0.01
        );
    }
    let told = scratch.run("analyze league.amlog", 0).stdout;
    assert!(told.contains("Kari: a reason to look") && told.contains("no verdict"), "{told}");
    let page = scratch.read_text("season.html");
    assert!(
        ["flagged", "fairPlay", "reason to look", "Ola</script>"]
            .iter()
            .all(|text| !page.contains(text))
    );
    scratch.verify("league.amlog", 0);
}

#[test]
fn the_figures_are_the_same_for_any_threads_copies_and_memory() {
    let scratch = Scratch::new();
    league(&scratch, "a.amlog", 2, 3, [Looks(1), Honest, Honest, Honest]);
    let first = scratch.run("analyze a.amlog --json --threads 2", 0).json();
    assert_eq!(
        (&first["rounds"], &player(&first, "Kari")["fairPlay"]["signal"]),
        (&json!(3), &json!("too-little-play"))
    );
    let kept = Vec::from_iter(
        std::fs::read_dir(scratch.path(".cache/amerikaner-replay/analysis"))
            .unwrap()
            .map(|it| it.unwrap().path()),
    );
    assert_eq!(kept.len(), 3);
    std::fs::copy(&kept[0], &kept[1]).unwrap();
    std::fs::write(&kept[2], b"torn").unwrap();
    scratch.run("export a.amlog --out a.jsonl", 0);
    assert_eq!(scratch.run("analyze a.jsonl a.amlog --json --threads 1", 0).json(), first);
    assert!(scratch.run("analyze a.amlog --lang no", 0).stdout.contains("for lite til å si"));
}

#[test]
fn the_rows_agree_with_the_game_and_can_be_written_again() {
    let scratch = Scratch::new();
    league(&scratch, "a.amlog", 3, 3, [Looks(1), Honest, Honest, Honest]);
    scratch.run("analyze a.amlog --rounds r.jsonl --decisions d.jsonl", 0);
    let [rounds, moves] = ["r.jsonl", "d.jsonl"].map(|file| json_lines(&scratch.read_text(file)));
    assert_eq!(column(&json!(rounds), "round"), json!([1, 2, 3]));
    assert_eq!(json!(moves.len() + 2), scratch.verify("a.amlog", 0)["actions"]);
    let lost = |name: &str| {
        moves
            .iter()
            .filter(|it| it["player"] == name)
            .filter_map(|it| it["hindsightTricks"].as_u64())
            .sum::<u64>()
    };
    assert!(lost("Kari") == 0 && lost("Per") > 0);
    assert!(
        moves
            .iter()
            .all(|it| it["player"] != "Åse" || it["type"] != "SPILL" || it["expert"].is_null())
    );
    let deciders = Vec::from_iter(
        moves
            .iter()
            .filter(|it| it["decided"] == true)
            .map(|it| [&it["player"], &it["move"], &it["trick"]]),
    );
    let decided = rounds.iter().filter(|it| !it["decidedBy"].is_null());
    assert_eq!(
        deciders,
        Vec::from_iter(decided.map(|it| [
            &it["decidedBy"],
            &it["decidedCard"],
            &it["decidedTrick"]
        ]))
    );
    assert!(!deciders.is_empty());

    let worst =
        moves.iter().max_by_key(|it| (it["cost"].as_f64().unwrap() * 1000.0) as i64).unwrap();
    let explained =
        scratch.run(&format!("bot explain a.amlog --step {} --json", worst["step"]), 0).json();
    assert_eq!((&worst["player"], &explained["judgement"]), (&json!("Per"), &json!("mistake")));
    assert_described("coach", &[explained]);
    scratch.run("report a.amlog --out a.html", 0);
    assert!(scratch.read_text("a.html").contains("was a mistake. Knowing no more"));
    scratch.run("report a.amlog --seat 3 --out own.html", 0);
    let own = scratch.read_text("own.html");
    assert!(own.contains("was a mistake") && !own.contains("as they lay"));

    for _ in 0..2 {
        scratch.run("analyze a.amlog --rounds r.csv --decisions d.xlsx --lang no", 0);
    }
    let sheet = scratch.read_text("r.csv");
    assert!(sheet.contains("kamp;runde;budvinner") && !sheet.contains(";=Ola"));
    scratch.run("analyze a.amlog --rounds a.txt", 2);
    scratch.run("export a.amlog --out a.jsonl", 0);
    scratch.run("analyze a.amlog --rounds a.jsonl", 2);
}

#[test]
fn a_damaged_game_is_refused_and_one_in_play_is_left_out() {
    let scratch = Scratch::with_copy_of("fixtures/released/v2");
    let run = scratch.run("analyze store --json", 0);
    assert!(run.stderr.contains("still in play"), "{}", run.stderr);
    let season = scratch.run("tournament season store --json", 0).json();
    for career in season["standings"].as_array().unwrap() {
        assert_eq!(player(&run.json(), career["label"].as_str().unwrap())["id"], career["id"]);
    }
    league(&scratch, "a.amlog", 4, 1, [Honest; 4]);
    let mut bytes = std::fs::read(scratch.path("a.amlog")).unwrap();
    bytes[600] ^= 1;
    std::fs::write(scratch.path("a.amlog"), bytes).unwrap();
    scratch.run("analyze a.amlog", 1);
}

#[test]
fn the_arena_measures_an_edge_in_fewer_deals_without_luck() {
    let measured = Scratch::new()
        .run("bot arena master:worlds=0 greedy --deals 30 --seed 1 --skill --json", 0)
        .json();
    let [edge, error, skill, skill_error] =
        ["edge", "stderr", "skill", "skillStderr"].map(|key| measured[key].as_f64().unwrap());
    assert!(
        skill > 3.0 * skill_error
            && skill_error < error / 2.0
            && (skill - edge).abs() < 3.0 * error,
        "{measured}"
    );
}

#[test]
fn a_deal_that_is_played_again_is_no_new_evidence() {
    let scratch = Scratch::new();
    league(&scratch, "a.amlog", 5, 3, [Looks(1), Honest, Honest, Honest]);
    league(&scratch, "b.amlog", 5, 3, [Looks(1), Looks(1), Looks(1), Looks(1)]);
    let [once, twice] = ["a.amlog", "a.amlog b.amlog"]
        .map(|paths| scratch.run(&format!("analyze {paths} --json"), 0).json());
    assert!(twice["rounds"].as_u64() > once["rounds"].as_u64());
    for key in ["fairPlay", "cards"] {
        assert_eq!(player(&once, "Kari")[key], player(&twice, "Kari")[key]);
    }
}
