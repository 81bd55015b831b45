//! The files behind the tests of cheating, for the checker's tests in a browser.

use std::fs;
use std::path::PathBuf;

use crate::verify::{Evidence, Options};

/// If `FORGERIES` names a folder, writes a folder in it with all that an audit was given.
pub(crate) fn keep(games: &[u8], options: &Options) {
    let Some(root) = std::env::var_os("FORGERIES") else { return };
    let mut proofs = Vec::new();
    let mut add = |name: &str, text: String| proofs.push((name.to_owned(), text));
    let Evidence { openings, schedules, secrets, dice, keys, checkpoints, signed_heads, .. } =
        &options.evidence;
    openings.iter().for_each(|it| add("commitment.json", it.to_json()));
    schedules.iter().for_each(|it| add("commitment.json", it.to_json(None)));
    secrets.iter().for_each(|it| add("secret.txt", it.reveal()));
    keys.iter().for_each(|it| add("club.key.pub", it.to_string()));
    checkpoints.iter().for_each(|it| add("checkpoint.txt", it.to_string()));
    for (place, head) in signed_heads.iter().enumerate() {
        add(&format!("round-{}.txt", place + 1), head.to_string());
    }
    add("dice", dice.join("\n"));
    let hash =
        blake3::Hasher::new().update(games).update(format!("{proofs:?}").as_bytes()).finalize();
    let folder = PathBuf::from(root).join(&hash.to_hex()[..12]);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("cup.amlog"), games).unwrap();
    proofs.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
}
