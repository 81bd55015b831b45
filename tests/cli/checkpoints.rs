//! Keys and checkpoints keep to the signed-note format, and to the bytes that were released.

use amerikaner_replay::Seed;
use amerikaner_replay::log::{GameLog, Header, Setup};
use amerikaner_replay::tournament::{
    Checkpoint, Sealer, SigningKey, TournamentError, VerifyingKey,
};
use amerikaner_replay::{Deals, Rules};

// The secret is that of test 1 in RFC 8032, and the rest was worked out with OpenSSL.
const SEED: &str = "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60";
const SECRET: &str =
    "PRIVATE+KEY+blå.example+903956a3+AZ1hsZ3v/VpguoRK9JLsLMREScVpezJpGXA7rAMcrn9g";
const PUBLIC: &str = "blå.example+903956a3+AddamAGCsQq31Uv+08lkBzoO4XLz2qYjJa8CGmj3B1Ea";
const TEXT: &str = "amerikaner-replay checkpoint 1\none game\n\
    7 abababababababababababababababababababababababababababababababab runde 1 på Ås\n";
const SIGNATURE: &str = "— blå.example kDlWo9aDbPtmLtyA26Bznj51TJF4vpfMNwrI673xyIib6p36laac2MGcFQF9JkqLkoiGIRkJwXbfNXaxe46ig3vOTAk=\n";

fn note() -> String {
    format!("{TEXT}\n{SIGNATURE}")
}

fn check(note: &str) -> Result<Checkpoint, TournamentError> {
    Checkpoint::read(note.as_bytes())?.check_signature(&VerifyingKey::read(PUBLIC.as_bytes())?)
}

/// A signature line that is well formed, of another text.
fn signature_by(key: &SigningKey) -> String {
    let note = Checkpoint::of_game(key, "other", 1, "ab".repeat(32).parse().unwrap()).to_string();
    note.split_once("\n\n").unwrap().1.to_owned()
}

#[test]
fn keys_and_notes_have_the_known_bytes() {
    let key = SigningKey::new("blå.example", &SEED.parse().unwrap()).unwrap();
    assert_eq!((&*key.reveal(), &*key.verifying_key().to_string()), (SECRET, PUBLIC));
    let saved = format!("\u{feff}{}\r\n", SECRET.replace('å', "a\u{30a}"));
    let key = SigningKey::read(saved.as_bytes()).unwrap();
    let signed = Checkpoint::of_game(&key, "runde 1 på Ås", 7, "ab".repeat(32).parse().unwrap());
    assert_eq!(signed.to_string(), note());
}

#[test]
fn a_note_holds_however_it_is_saved_and_whoever_else_signed() {
    let witness = SigningKey::new("witness.example", &Seed::for_simulation(1)).unwrap();
    for saved in [
        format!("\u{feff}\n\n{}\n \n", note()).replace('\n', "\r\n"),
        note().replace('\n', "\r"),
        note().replace('å', "a\u{30a}"),
        note().trim_end().to_owned(),
        note() + SIGNATURE,
        format!("{TEXT}\n{} \n{SIGNATURE}", signature_by(&witness).trim_end()),
    ] {
        assert_eq!(check(&saved).map(|signed| signed.game_count()), Ok(1), "{saved:?}");
    }
}

#[test]
fn nothing_but_good_signatures_may_follow_the_text() {
    let bad = signature_by(&SigningKey::read(SECRET.as_bytes()).unwrap());
    for forged in [
        note() + "Kari won.\n",
        note() + "— Kari won\n",
        note().trim_end().to_owned() + " Kari won.\n",
        format!("{TEXT}\nKari won.\n{SIGNATURE}"),
        note() + "— \u{1b}[2J AAAAAAAA\n",
        note() + &bad,
        format!("{TEXT}\n{bad}{SIGNATURE}"),
        note() + &SIGNATURE.repeat(100),
        note().replace("\n7 ", "\n8 "),
    ] {
        assert!(matches!(check(&forged), Err(TournamentError::BadSignature(_))), "{forged:?}");
    }
    assert!(check(&(note() + "\nKari won.\n")).is_err());
}

#[test]
fn a_key_that_anybody_can_sign_for_proves_nothing() {
    // The curve's neutral point as the key and as R, with S = 0, satisfies the equation for any text.
    let key =
        VerifyingKey::read(&b"weak+8b94416d+AQEAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"[..])
            .unwrap();
    let note = format!(
        "{TEXT}\n— weak i5RBbQEAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=\n"
    );
    let refusal = Checkpoint::read(note.as_bytes()).unwrap().check_signature(&key).unwrap_err();
    assert!(refusal.to_string().contains("anybody"));
}

#[test]
fn a_seal_may_be_over_a_megabyte() {
    let mut sealer = Sealer::new(&[], Vec::new()).unwrap();
    for game in 0..6000 {
        let setup = Setup::new(format!("{game:0128}"), Rules::STANDARD, Deals::Original(1));
        sealer.add(&GameLog::new(Header::simulated(setup)).unwrap()).unwrap();
    }
    let note = sealer.sign(&SigningKey::read(SECRET.as_bytes()).unwrap()).unwrap().to_string();
    assert!(note.len() > 1 << 20);
    assert_eq!(check(&note).unwrap().game_count(), 6000);
}

#[test]
fn a_large_seal_is_kept_as_its_changes_which_a_backup_carries_and_an_import_does_not() {
    use amerikaner_replay::log::RecordKind;
    use amerikaner_replay::store::Snapshot;
    use amerikaner_replay::tournament::Checkpoint;

    use crate::support::Scratch;

    let scratch = Scratch::new();
    let game = |number| crate::logs::new_game(&format!("{number:0128}"), number, None);
    let games: Vec<_> = (0..400).map(game).collect();
    scratch.run("tournament keygen --name club.example --out club.key", 0);
    for part in [&games[..399], &games[399..]] {
        scratch.store("club", &part.iter().collect::<Vec<_>>());
        scratch.run("tournament seal club --key club.key --out seal.txt", 0);
    }
    scratch.run("backup club --out copy", 0);
    scratch.run("import club --store imported", 0);
    let records = |store| Snapshot::open(scratch.path(store)).unwrap().records().to_vec();
    let copied = records("copy");
    assert!(copied[1].kind() == RecordKind::SealChanges && copied[1].data().len() < 500);
    let newest = Checkpoint::kept_in(&copied).unwrap().next_back().unwrap().unwrap();
    assert_eq!(newest.to_string(), scratch.read_text("seal.txt"));
    assert_eq!(records("imported"), []);
}
