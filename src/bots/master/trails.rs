//! Playouts of one world that begin with different cards often come to the same position, and then end alike.

use arrayvec::ArrayVec;

use super::round::Round;
use crate::cards::CardSet;
use crate::rules::{PerSeat, Seat};

/// All of a round, between two tricks, that playouts of the same world can differ in.
#[derive(Clone, Copy, PartialEq)]
struct Junction {
    unplayed: CardSet,
    turn: Seat,
    tricks_won: PerSeat<u8>,
    void: [u8; 4],
    last_led_by: [Option<Seat>; 4],
    /// Only version 2 looks at these.
    habits: [[u8; 4]; 2],
}

/// Where the earlier playouts of a world have been.
#[derive(Default)]
pub(crate) struct Trails {
    /// Each with its playout.
    junctions: ArrayVec<(Junction, u8), 96>,
    /// The tricks that each playout ended with.
    endings: ArrayVec<PerSeat<u8>, 16>,
}

impl Trails {
    /// The tricks that the round ends with, if they can be claimed or an earlier playout came here. If not, this one is noted.
    #[inline(always)]
    pub(super) fn ending_from(&mut self, round: &Round, minds_habits: bool) -> Option<PerSeat<u8>> {
        if let claimed @ Some(_) = round.claim() {
            return claimed;
        }
        let Round { unplayed, turn, tricks_won, void, last_led_by, .. } = *round;
        let habits = if minds_habits { [round.times_led, round.thrown] } else { [[0; 4]; 2] };
        let here = Junction { unplayed, turn, tricks_won, void, last_led_by, habits };
        for (other, playout) in &self.junctions {
            if *other == here {
                return self.endings.get(usize::from(*playout)).copied();
            }
        }
        let _ = self.junctions.try_push((here, self.endings.len() as u8));
        None
    }

    #[inline(always)]
    pub(super) fn end(&mut self, tricks_won: PerSeat<u8>) {
        let _ = self.endings.try_push(tricks_won);
    }
}
