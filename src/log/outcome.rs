//! All that standings need to know of a game.

use super::kinds::Effect;
use super::rulings::{Ending, Rulings};
use super::sheet::AnySheet;
use super::{Erasure, GameLog, Hash, Status};
use crate::engine::{Event, Game};
use crate::rules::{PerSeat, Points, Seat};

/// A game at one revision.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome {
    pub(crate) revision: u64,
    pub(crate) head: Hash,
    /// How many there have been, in force or not.
    pub(crate) rulings: u64,
    pub(crate) status: Status,
    /// See [`GameLog::is_suspended`].
    pub(crate) is_suspended: bool,
    pub(crate) is_erased: bool,
    pub(crate) winner: Option<Seat>,
    pub(crate) seats: PerSeat<SeatOutcome>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SeatOutcome {
    pub(crate) score: Points,
    pub(crate) adjustment: Points,
    pub(crate) is_absent: bool,
    /// The rounds that it declared, and those in which it made its contract.
    pub(crate) bids: u32,
    pub(crate) made: u32,
}

impl Outcome {
    /// An erased game counts as one that is void.
    pub(crate) fn erased(erasure: &Erasure, seats: usize) -> Outcome {
        Outcome {
            revision: erasure.revision,
            head: erasure.head,
            rulings: 0,
            status: Status::Voided,
            is_suspended: false,
            is_erased: true,
            winner: None,
            seats: PerSeat::new(seats),
        }
    }
}

impl SeatOutcome {
    pub(crate) fn points(&self) -> Points {
        self.score + self.adjustment
    }
}

struct Fold {
    game: Game,
    sheet: AnySheet,
    rulings: Rulings,
    ending: Ending,
    contracts: PerSeat<(u32, u32)>,
}

impl Fold {
    fn status(&self) -> Status {
        Status::of(&self.game, self.ending.status())
    }

    fn outcome(&self, revision: u64, head: Hash) -> Outcome {
        let (table, scores) = (self.game.table(), self.game.table().scores());
        let mut contracts = self.contracts;
        let lines = self.sheet.iter().flat_map(|sheet| sheet.lines()).filter(|line| line.counts);
        for (declarer, is_made) in lines.filter_map(|line| line.outcome()) {
            let (bids, made) = &mut contracts[declarer.index()];
            (*bids, *made) = (*bids + 1, *made + u32::from(is_made));
        }
        let seats = PerSeat::from_fn(scores.len(), |seat| SeatOutcome {
            score: scores[seat.index()],
            adjustment: self.rulings.adjustment(seat),
            is_absent: self.rulings.is_absent(seat),
            bids: contracts[seat.index()].0,
            made: contracts[seat.index()].1,
        });
        let rulings = self.rulings.len() as u64;
        Outcome {
            revision,
            head,
            rulings,
            status: self.status(),
            is_suspended: self.ending.suspends(&self.game),
            is_erased: false,
            winner: table.winner(),
            seats,
        }
    }
}

impl GameLog {
    /// The game at each revision at which it was over, and last as it is now.
    pub(crate) fn outcomes(&self) -> Vec<Outcome> {
        let (contracts, mut outcomes) = (PerSeat::new(self.players().len()), Vec::new());
        let (rulings, ending) = Default::default();
        let mut fold = Fold { game: self.first_state(), sheet: None, rulings, ending, contracts };
        for ((entry, head), revision) in self.entries().zip(1..) {
            let (effect, status) = (entry.change.effect(), fold.status());
            if let Effect::Rule(ruling) = effect {
                fold.rulings.add(ruling, revision, status).expect("a log holds only legal entries");
            }
            fold.ending.pass(effect, revision);
            for event in &entry
                .change
                .replay(&mut fold.game, &mut fold.sheet)
                .expect("a log holds only legal entries")
            {
                if let Event::RoundOver { result, .. } = event {
                    let (bids, made) = &mut fold.contracts[result.contract.declarer.index()];
                    (*bids, *made) = (*bids + 1, *made + u32::from(result.made));
                }
            }
            if fold.status() != Status::Running && revision < self.revision() {
                outcomes.push(fold.outcome(revision, head));
            }
        }
        outcomes.push(fold.outcome(self.revision(), self.head()));
        outcomes
    }

    pub(crate) fn outcome(&self) -> Outcome {
        self.outcomes().pop().expect("there is always the last")
    }
}
