#![no_main]

use amerikaner_replay::verify::Source;
use amerikaner_replay_fuzz::{binary_form, check_round_trips, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (games, is_clean) = read(Source::reader("fuzz.amlog", bytes));
    if is_clean && bytes.starts_with(b"AMLOG") {
        assert!(binary_form(&games) == bytes, "a log has one spelling");
    } else {
        check_round_trips(&games[..games.len().min(1)]);
    }
});
