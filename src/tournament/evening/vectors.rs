//! The test vector of a tournament in `docs/format.md` is what the code gives.

use super::{Entry, Evening, Opening, Terms};
use crate::log::Player;
use crate::log::vectors::{assert_documented, counting_seed};
use crate::tournament::SigningKey;
use crate::tournament::promise::secret_hash;

#[test]
fn a_draw_in_each_version() {
    [1, 2].into_iter().for_each(draw);
}

fn draw(version: u8) {
    let (secret, dice) = (counting_seed(), "35166241");
    let key = SigningKey::new("club", &secret).unwrap();
    let opening =
        Opening::checked(version, Terms::new("cup"), secret_hash(&secret), key.verifying_key(), 0);
    let mut evening = Evening::open(opening.unwrap());
    let players = ('a'..='i').map(|id| (id.into(), Player::named(id))).collect();
    evening.append(Entry::CheckIn(players), 0).unwrap();
    evening
        .append(
            Entry::RollCall {
                promises: Vec::new(),
                is_final: false,
                pins: Vec::new(),
                ranks: vec![0; 9],
            },
            0,
        )
        .unwrap();
    let tables = evening.seating(0, evening.call.as_ref().unwrap(), &secret, dice);
    evening.append(Entry::Draw { outside_value: dice.into(), tables }, 0).unwrap();

    let records = evening.records().iter().map(|record| hex::encode(record.data()));
    let games = evening.games(&evening.rounds()[0], &secret).unwrap();
    let heads = games.iter().map(|log| format!("{} {}", log.id(), log.head()));
    let note = evening.signed_head(1, &key).unwrap().to_string();
    assert_documented(records.chain(heads).chain(note.lines().map(String::from)));
}
