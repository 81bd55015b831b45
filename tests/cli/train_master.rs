//! `bot train master`.

use crate::schemas::assert_described;
use crate::support::{Scratch, assert_contains};

#[test]
fn a_seed_gives_the_same_weights_on_one_thread_and_two() {
    let scratch = Scratch::new();
    let fit = |arguments: &str| {
        let report = scratch.run(&format!("bot train master --out w --json {arguments}"), 0).json();
        assert_eq!(report["shipped"], false);
        assert_described("train-master", &[report]);
        scratch.read("w")
    };
    let weights = fit("--steps 10 --threads 1");
    assert!(weights == fit("--steps 10 --threads 2"));
    assert!(weights != fit("--steps 1"));
    let second = fit("--bot-version 2 --steps 2 --threads 1");
    assert!(second == fit("--bot-version 2 --steps 2 --threads 2"));
    assert!(second != fit("--bot-version 2 --steps 1"));
}

#[test]
fn a_bad_path_is_refused_before_the_work() {
    let printed = Scratch::new().run("bot train master --out missing/weights.bin", 2);
    assert_contains(&printed.stderr, "cannot write");
}
