//! Recorded games freeze each version of a bot. If one fails, the change needs a new version.

use crate::audit_bytes;

#[test]
fn every_recorded_bot_game_is_still_what_its_bots_would_play() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/bots");
    let mut decisions = 0;
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let report = audit_bytes(path.to_str().unwrap(), &std::fs::read(&path).unwrap());
        assert!(report.is_ok(), "{report:?}");
        decisions += report.bots.decisions;
    }
    assert!(decisions > 3000, "{decisions}");
}
