#![no_main]

use std::sync::LazyLock;

use amerikaner_replay::store::Snapshot;
use amerikaner_replay::verify::Source;
use amerikaner_replay_fuzz::read;
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

/// Mends the checksums, so that mutations reach what lies behind them.
fn reseal(mut frames: &mut [u8]) -> Option<()> {
    loop {
        let length = u32::from_le_bytes(*frames.get(12..)?.first_chunk()?) as usize;
        let (content, rest) = frames.split_at_mut_checked(20 + length)?;
        let (checksum, rest) = rest.split_at_mut_checked(16)?;
        let head = blake3::hash(&content[..16]);
        content[16..20].copy_from_slice(&head.as_bytes()[..4]);
        checksum.copy_from_slice(&blake3::hash(content).as_bytes()[..16]);
        frames = rest;
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut resealed = bytes.to_vec();
    resealed.get_mut(8..).map(reseal);
    for journal in [bytes, &resealed] {
        std::fs::write(FOLDER.path().join("journal"), journal).unwrap();
        if let Ok(snapshot) = Snapshot::open_journal_only(FOLDER.path()) {
            read(Source::store("fuzz", &snapshot));
        }
    }
});
