//! `simulate` plays whole games, and the same ones each time.

use crate::support::Scratch;

#[test]
fn every_table_and_preset_gives_the_same_whole_games_on_one_thread_or_two() {
    let scratch = Scratch::new();
    for (players, rules) in (3..=6).flat_map(|seats| [(seats, "standard"), (seats, "traditional")])
    {
        let arguments = format!("simulate --games 4 --seed 1 --players {players} --rules {rules}");
        scratch.run(&format!("{arguments} --threads 1 --out one.amlog"), 0);
        scratch.run(&format!("{arguments} --threads 2 --out two.amlog"), 0);
        assert!(scratch.read("one.amlog") == scratch.read("two.amlog"), "{arguments}");
        scratch.verify("one.amlog --require hashes --require-finished --expect-games 4", 0);
        for row in scratch.list("one.amlog") {
            assert_eq!(row["scores"].as_array().unwrap().len(), players);
            assert!(row["winner"].is_u64(), "{row}");
        }
    }
}

#[test]
fn printed_and_stored_games_are_the_same() {
    let scratch = Scratch::new();
    let arguments = "simulate --games 2 --seed 7 --bots greedy,greedy,random";
    scratch.write("printed.jsonl", scratch.run(arguments, 0).stdout);
    let store = || scratch.run(&format!("{arguments} --store club --json"), 0).json();
    assert_eq!(store()["new"], 2);
    assert_eq!(store()["unchanged"], 2);
    assert_eq!(scratch.list("club"), scratch.list("printed.jsonl"));
}

#[test]
fn other_seeds_and_rules_fit_in_the_same_store() {
    let scratch = Scratch::new();
    for options in ["--seed 1", "--seed 2", "--seed 1 --rules traditional"] {
        scratch.run(&format!("simulate --games 2 --store club {options}"), 0);
    }
    scratch.verify("club --expect-games 6", 0);
}

#[test]
fn switches_are_judged_at_the_table_that_players_names() {
    let scratch = Scratch::new();
    let arguments =
        r#"simulate --games 1 --seed 1 --bots random --rules {"minsteBud":14,"antallRunder":1}"#;
    let rules = &scratch.run(&format!("{arguments} --players 3"), 0).json_lines()[0]["regler"];
    assert!(rules["antallSpillere"] == 3 && rules["minsteBud"] == 14, "{rules}");
    scratch.run(&format!("{arguments} --players 4"), 2);
}
