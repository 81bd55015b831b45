//! The bytes of a state, as they are hashed. Frozen, and specified in `docs/format.md`.

use super::{Game, Phase, Table, Trick};
use crate::cards::{Card, CardSet};
use crate::rules::Seat;

/// Small enough that a hash, a state and a plain entry fit in two BLAKE3 blocks.
pub(crate) const STATE_BYTES: usize = 72;

/// One block of BLAKE3.
pub(crate) const SIGHT_BYTES: usize = 64;

const NONE: u8 = 0xFF;

fn seat(seat: Option<Seat>) -> u8 {
    seat.map_or(NONE, |seat| seat.index() as u8)
}

impl Game {
    /// The rules, the auction's history and past tricks are left out: the chain covers them.
    #[inline(always)]
    pub(crate) fn write_state(&self, out: &mut [u8; STATE_BYTES]) {
        let table = &self.table;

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

    /// What a seat knows of the round so far, as `docs/witness.md` has it.
    pub(crate) fn write_round(&self, own: Seat, out: &mut Vec<u8>) {
        for (seat, bid) in self.table.bids().into_iter().flatten() {
            out.extend([seat.index() as u8, bid.code()]);
        }
        out.push(NONE);
        for (seat, card) in self.table.tricks().flat_map(|(trick, _)| trick.plays()) {
            out.extend([seat.index() as u8, card.number()]);
        }
        let declares = self.table.contract.is_some_and(|contract| contract.declarer == own);
        out.extend(if declares { self.aside.bits() } else { 0 }.to_le_bytes());
    }
}

impl Table {
    /// What a page shows of the table, as `docs/witness.md` has it. The first eight bytes are for the seat's hand.
    pub(crate) fn sight(&self) -> [u8; SIGHT_BYTES] {
        let mut out = [NONE; SIGHT_BYTES];
        for (place, score) in out[8..32].chunks_exact_mut(4).zip(self.scores.padded()) {
            place.copy_from_slice(&score.quarters().to_le_bytes());
        }
        out[32..34].copy_from_slice(&self.round.to_le_bytes());
        out[34..42].copy_from_slice(&[
            phase_code(self.phase),
            seat(self.winner),
            self.auction.passed,
            seat(self.auction.highest.map(|(seat, _)| seat)),
            self.auction.highest.map_or(0, |(_, bid)| bid.code()),
            self.trump.map_or(NONE, |suit| suit.index() as u8),
            self.called.map_or(NONE, Card::number),
            seat(self.partner()),
        ]);
        out[42..48].copy_from_slice(self.tricks_won.padded());
        let mut write_trick = |at: usize, trick: Trick| {
            out[at] = seat((!trick.cards().is_empty()).then(|| trick.leader()));
            trick.plays().for_each(|(seat, card)| out[at + 1 + seat.index()] = card.number());
        };
        write_trick(48, self.current_trick());
        if let Some((trick, winner)) = self.tricks().next_back() {
            write_trick(55, trick);
            out[62] = winner.index() as u8;
        }
        out[63] = self.contract.map_or(0, |contract| contract.bid.code());
        out
    }
}

pub(crate) fn phase_code(phase: Phase) -> u8 {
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
