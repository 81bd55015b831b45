//! Seals that are too large for a store to keep each of them whole.

use super::{Checkpoint, Sealer, SigningKey, TournamentError};
use crate::deal::{Deals, Seed};
use crate::log::{GameLog, Header, Record, RecordKind, Setup};
use crate::rules::Rules;

fn key() -> SigningKey {
    SigningKey::new("club", &Seed::for_simulation(2)).unwrap()
}

fn game(number: u64) -> GameLog {
    let deals = Deals::Seeded(Seed::for_simulation(number));
    GameLog::new(Header::simulated(Setup::new(format!("game {number}"), Rules::STANDARD, deals)))
        .unwrap()
}

fn play(log: &mut GameLog, choice: usize) {
    log.append(&log.game().legal().actions()[choice].into()).unwrap();
}

fn seal(
    games: &[GameLog],
    records: &[Record],
    elsewhere: &[Checkpoint],
) -> Result<(Checkpoint, Record), TournamentError> {
    let mut sealer = Sealer::new(records, elsewhere.to_vec())?;
    games.iter().try_for_each(|log| sealer.add(log))?;
    sealer.sign_for_store(&key())
}

/// Before each seal, one more game is made, and one that was there gets a move.
fn history(size: u64, seals: usize) -> (Vec<GameLog>, Vec<Checkpoint>, Vec<Record>) {
    let mut games: Vec<_> = (0..size).map(game).collect();
    let (mut published, mut records) = (Vec::new(), Vec::new());
    for number in 0..seals {
        games.push(game(games.len() as u64));
        play(&mut games[number], 0);
        let (checkpoint, record) = seal(&games, &records, &[]).unwrap();
        published.push(checkpoint);
        records.push(record);
    }
    (games, published, records)
}

fn rebuilt(records: &[Record]) -> Result<Vec<Checkpoint>, TournamentError> {
    Checkpoint::kept_in(records)?.collect()
}

#[test]
fn a_small_seal_is_kept_whole() {
    let (_, published, records) = history(10, 3);
    assert_eq!(records, published.iter().map(Checkpoint::record).collect::<Vec<_>>());
}

#[test]
fn a_large_seal_takes_the_room_of_its_changes_and_is_rebuilt_as_it_was_signed() {
    let (_, published, records) = history(1000, 4);
    assert_eq!(records[0], published[0].record());
    for record in &records[1..] {
        assert!(record.kind() == RecordKind::SealChanges && record.data().len() < 400);
    }
    assert_eq!(rebuilt(&records).unwrap(), published);
    for pair in published.windows(2) {
        assert!(pair[1].to_string().contains(&format!("after {}\n", pair[0].hash())));
        pair[1].check_signature(&key().verifying_key()).unwrap();
    }
}

#[test]
fn what_only_the_changes_say_still_binds() {
    let (games, _, records) = history(1000, 3);
    let refusal = |games: &[GameLog]| seal(games, &records, &[]).unwrap_err().to_string();
    assert!(refusal(&games[..games.len() - 1]).contains(r#""game 1002" is gone"#));
    let mut changed = games;
    changed[1] = game(1);
    assert!(refusal(&changed).contains(r#""game 1" is shorter"#));
    play(&mut changed[1], 1);
    assert!(refusal(&changed).contains(r#""game 1" has another history"#));
}

#[test]
fn a_seal_may_name_one_that_the_store_does_not_keep() {
    let (mut games, _, mut records) = history(1000, 2);
    games.push(game(5000));
    let (elsewhere, _) = seal(&games, &records, &[]).unwrap();
    games.push(game(5001));
    let (last, record) = seal(&games, &records, std::slice::from_ref(&elsewhere)).unwrap();
    records.push(record);
    assert!(last.to_string().contains(&format!("after {}\n", elsewhere.hash())));
    assert_eq!(rebuilt(&records).unwrap().last(), Some(&last));
}

#[test]
fn a_missing_or_edited_record_is_refused() {
    let (games, _, records) = history(1000, 3);
    let mut edited = records[1].data().to_vec();
    let place = edited.windows(6).position(|bytes| bytes == b"game 1").unwrap();
    edited[place + 10] ^= 1;
    let with =
        |data| [records[0].clone(), Record::new(RecordKind::SealChanges, data), records[2].clone()];
    for records in [&records[1..], &with(edited), &with(vec![0x96, 2])] {
        assert!(rebuilt(records).is_err() && seal(&games, records, &[]).is_err());
    }
}
