//! The bytes of a state, as they are hashed. Frozen, and specified in `docs/format.md`.

use super::{Game, Phase};
use crate::cards::{Card, CardSet};
use crate::rules::Seat;

/// Small enough that a hash, a state and a plain entry fit in two BLAKE3 blocks.
pub(crate) const STATE_BYTES: usize = 72;

const NONE: u8 = 0xFF;

impl Game {
    /// The rules, the auction's history and past tricks are left out: the chain covers them.
    #[inline]
    pub(crate) fn write_state(&self, out: &mut [u8; STATE_BYTES]) {
        let table = &self.table;
        let seat = |seat: Option<Seat>| seat.map_or(NONE, |seat| seat.index() as u8);

        // Each card's place is a number of three bits: 0 gone, 1 to 6 a seat's hand, 7 face down.
        let [h1, h2, h3, h4, h5, h6] = self.hands.padded().map(CardSet::bits);
        let aside = self.aside.bits();
        out[0..8].copy_from_slice(&(h1 | h3 | h5 | aside).to_le_bytes());
        out[8..16].copy_from_slice(&(h2 | h3 | h6 | aside).to_le_bytes());
        out[16..24].copy_from_slice(&(h4 | h5 | h6 | aside).to_le_bytes());

        for (place, score) in out[24..48].chunks_exact_mut(4).zip(table.scores.padded()) {
            place.copy_from_slice(&score.quarters().to_le_bytes());
        }
        out[48..50].copy_from_slice(&table.round.to_le_bytes());
        out[50..52].copy_from_slice(&table.rounds_played.to_le_bytes());
        out[52] = phase_code(table.phase);
        out[53] = seat(table.turn);
        out[54] = seat(table.winner);
        out[55] = table.auction.passed;
        out[56] = seat(table.auction.highest.map(|(seat, _)| seat));
        out[57] = table.auction.highest.map_or(0, |(_, bid)| bid.code());
        out[58] = table.trump.map_or(NONE, |suit| suit.index() as u8);
        out[59] = table.called.map_or(NONE, Card::number);
        out[60] = seat(table.called_from);
        out[61..67].copy_from_slice(table.tricks_won.padded());
        let first = table.tricks_played() * table.rules.seat_count();
        for (place, byte) in out[67..72].iter_mut().enumerate() {
            *byte = if place < table.on_table.into() {
                table.plays[first + place].number()
            } else {
                NONE
            };
        }
    }
}

fn phase_code(phase: Phase) -> u8 {
    match phase {
        Phase::Dealing => 0,
        Phase::Auction => 1,
        Phase::Discard => 2,
        Phase::Choose => 3,
        Phase::Play => 4,
        Phase::RoundOver => 5,
        Phase::Finished => 6,
    }
}
