//! The files behind the tests of cheating, for the checker's tests in a browser.

use std::fs;
use std::path::PathBuf;

use crate::verify::Options;

/// If `FORGERIES` names a folder, writes a folder in it with all that an audit was given.
pub(super) fn keep(games: &[u8], options: &Options) {
    let Some(root) = std::env::var_os("FORGERIES") else { return };
    let mut proofs = Vec::new();
    let mut add = |name: &str, text: String| proofs.push((name.to_owned(), text));
    if let Some(witness) = &options.witness {
        witness.opening.iter().for_each(|opening| add("commitment.json", opening.to_json()));
        witness.key.iter().for_each(|key| add("club.key.pub", key.to_string()));
        add("dice", witness.outside_values.join("\n"));
        for (place, head) in witness.signed_heads.iter().enumerate() {
            add(&format!("round-{}.txt", place + 1), head.to_string());
        }
    }
    if let Some(promise) = &options.promise {
        add("commitment.json", promise.commitment.to_json(None));
        add("dice", promise.outside_value.clone());
        promise.secret.iter().for_each(|secret| add("secret.txt", secret.reveal()));
    }
    if let Some((checkpoint, key)) = &options.checkpoint {
        add("checkpoint.txt", checkpoint.to_string());
        add("club.key.pub", key.to_string());
    }
    let hash =
        blake3::Hasher::new().update(games).update(format!("{proofs:?}").as_bytes()).finalize();
    let folder = PathBuf::from(root).join(&hash.to_hex()[..12]);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("cup.amlog"), games).unwrap();
    proofs.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
}
