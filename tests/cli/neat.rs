//! `bot train neat`, and genomes on their way from a file to an audit.

use std::process::Stdio;
use std::time::{Duration, Instant};

use amerikaner_replay::bots::Bot;
use serde_json::Value;

use crate::schemas::assert_described;
use crate::support::{Scratch, assert_contains, column};
use crate::tournament::COMMIT;

const TRAIN: &str = "bot train neat --population 5 --deals 1";
const FILES: [&str; 4] = ["checkpoint", "champion.genome", "curve.csv", "curve.svg"];
const SHORT: &str = r#"--seed 1 --rules {"antallRunder":1}"#;

/// A folder with a genome that the program does not ship, and that genome's hash.
fn with_genome() -> (Scratch, String) {
    let bytes = include_bytes!("../../fixtures/released/v1/evolution/champion.genome");
    let (scratch, genome) =
        (Scratch::new(), Bot::from_genome(bytes).unwrap().genome().unwrap().clone());
    scratch.write("Åse.Genome", genome.data());
    (scratch, genome.hash().to_string())
}

fn files(scratch: &Scratch, run: &str) -> [Vec<u8>; 4] {
    FILES.map(|name| scratch.read(&format!("{run}/{name}")))
}

#[test]
fn a_killed_run_resumes_to_the_result_of_an_unbroken_one_on_other_threads() {
    let scratch = Scratch::new();
    // Far enough for a past champion to have joined the opponents.
    let train = format!("{TRAIN} --generations 24");
    let summary = scratch.run(&format!("{train} --out whole --threads 1 --json"), 0).json();
    // If this changes, so has the method: the defaults no longer give the shipped champion, and
    // checkpoints need a new version.
    assert_eq!(
        summary["genome"],
        "38450b280457952eed26a7211ddd7deec0ea4c5b3a65f5a3a8a2182f074852d3"
    );
    assert_described("train-neat", &[summary]);

    let mut command = scratch.command(&format!("{train} --out parts --threads 3"));
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let started = Instant::now();
    while !scratch.path("parts/curve.csv").exists() {
        assert!(started.elapsed() < Duration::from_secs(120), "no generation was saved");
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let resumed = scratch.run(&format!("{train} --out parts --threads 2"), 0);
    assert_contains(&resumed.stderr, "resuming after generation");
    assert!(files(&scratch, "whole") == files(&scratch, "parts"));

    scratch.run(&format!("{TRAIN} --generations 21 --out longer"), 0);
    scratch.run(&format!("{train} --out longer"), 0);
    assert!(files(&scratch, "whole") == files(&scratch, "longer"));

    let curve = scratch.read_text("whole/curve.csv");
    assert!(curve.starts_with("generation,new_champion,edge,") && curve.lines().count() == 25);
    assert_eq!(scratch.read_text("whole/curve.svg").matches("<polyline").count(), 4);
}

#[test]
fn a_run_never_replaces_another() {
    let scratch = Scratch::new();
    let train = format!("{TRAIN} --out run");
    scratch.run(&format!("{train} --generations 2"), 0);
    let saved = files(&scratch, "run");
    assert_contains(&scratch.run(&format!("{train} --seed 2"), 2).stderr, "another --seed");
    assert_contains(&scratch.run(&format!("{train} --generations 1"), 2).stderr, "generation 2");
    assert!(files(&scratch, "run") == saved);

    scratch.write("run/checkpoint", &saved[0][..saved[0].len() - 1]);
    assert_contains(&scratch.run(&train, 2).stderr, "checkpoint: the checkpoint is damaged");
    std::fs::remove_file(scratch.path("run/checkpoint")).unwrap();
    assert_contains(&scratch.run(&train, 2).stderr, "a champion but no checkpoint");
    assert!(scratch.read("run/champion.genome") == saved[1]);
}

#[test]
fn a_bad_genome_file_is_named_with_its_fault() {
    let (scratch, _) = with_genome();
    let whole = scratch.read("Åse.Genome");
    let changed = |at: usize| [&whole[..at], &[whole[at] ^ 2], &whole[at + 1..]].concat();
    for (bytes, fault) in [
        (Vec::new(), "not a genome"),
        (b"{\"links\":[]}".to_vec(), "not a genome"),
        (whole[..100].to_vec(), "the genome is damaged: it has 100 bytes"),
        (changed(500), "the genome is damaged: its checksum"),
        (changed(8), "genome version 3 is not supported"),
        (whole.repeat(100), "not a genome: it is too long"),
    ] {
        scratch.write("bad", bytes);
        let printed = scratch.run("bot arena neat:bad greedy --deals 1 --seed 1", 2);
        assert_contains(&printed.stderr, &format!("bad: {fault}"));
    }
    assert_contains(&scratch.run("bot strength neat:gone --deals 1", 2).stderr, "gone: ");
}

#[test]
fn a_genome_follows_its_games_through_stores_and_both_forms_of_export() {
    let (scratch, hash) = with_genome();
    let simulate = format!("simulate --games 2 {SHORT} --bots neat:Åse.Genome,neat");
    scratch.run(&format!("{simulate} --store club"), 0);
    scratch.run(&format!("{simulate} --out direct.amlog"), 0);
    scratch.write("printed.jsonl", scratch.run(&simulate, 0).stdout);
    std::fs::remove_file(scratch.path("Åse.Genome")).unwrap();
    scratch.run("export club --out out.jsonl", 0);
    scratch.run("import out.jsonl --store other", 0);
    scratch.run("export other --out out.amlog", 0);
    for path in ["club", "direct.amlog", "printed.jsonl", "out.jsonl", "other", "out.amlog"] {
        let report = scratch.verify(&format!("{path} --bots --require bots"), 0);
        assert!(report["bots"]["decisions"].as_u64().unwrap() > 100, "{report}");
    }
    let id = scratch.list("club")[0]["id"].as_str().unwrap().to_owned();
    let explained = scratch.run(&format!("bot explain out.amlog --game {id} --step 0 --json"), 0);
    let values = column(&explained.json()["candidates"], "value");
    let values: Vec<f64> = values.as_array().unwrap().iter().filter_map(Value::as_f64).collect();
    assert!(values.len() == 11 && values.contains(&0.0) && values.iter().all(|&it| it <= 0.0));
    let text = scratch.read_text("out.jsonl");
    assert!(text.contains(&format!("genome={hash}")) && !text.contains("Åse.Genome"));
}

#[test]
fn a_person_can_resume_a_game_whose_genome_file_is_gone() {
    let (scratch, _) = with_genome();
    scratch.run(&format!("play --store club {SHORT} --bots neat:Åse.Genome"), 0);
    std::fs::remove_file(scratch.path("Åse.Genome")).unwrap();
    assert_contains(&scratch.run("play --store club", 0).stdout, "Resuming");
    scratch.verify("club --bots --require bots", 0);
}

#[test]
fn a_tournament_commits_to_its_genomes_and_does_not_start_without_them() {
    let (scratch, hash) = with_genome();
    scratch.write("roster.csv", "navn;bot\nA;NEAT:Åse.Genome\nB;Neat\nC;Greedy\nD;greedy\n");
    scratch.run(&format!("{COMMIT} --rounds 1"), 0);
    assert_contains(&scratch.read_text("commitment.json"), &hash);
    let start = "tournament start --commitment commitment.json --secret cup.secret --store club --outside-value 7";
    assert_contains(&scratch.run(start, 2).stderr, "--genome");
    assert!(!scratch.path("club").exists());
    scratch.run(&format!("{start} --genome Åse.Genome"), 0);
    scratch.run("tournament play club", 0);
    scratch.verify("club --bots --require bots --require-finished", 0);
}
