#![no_main]

use amerikaner_replay::verify::Source;
use amerikaner_replay_fuzz::{check_round_trips, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_round_trips(&read(Source::reader("fuzz.jsonl", bytes)).0);
});
