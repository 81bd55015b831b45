//! The choice of a card.

use super::manner::Version;
use super::reader::Reader;
use super::round::Round;
use super::shortlist::{Shortlist, Trust, measure};
use super::trails::Trails;
use super::worth::Worth;
use super::{Inquiry, Master};
use crate::bots::Candidate;
use crate::bots::knowledge::Knowledge;
use crate::bots::playout::Judge;
use crate::bots::race::Race;
use crate::bots::sampler::World;
use crate::bots::study::Question;
use crate::cards::{Card, CardSet};
use crate::deal::Draws;
use crate::engine::Action;
use crate::rules::PerSeat;
use crate::solver::Stopped;

const TRUST: Trust = Trust { moves: 5, doublings: 8, points: 10 };
/// A move that is dropped early costs little, so more are tried.
const RACING_TRUST: Trust = Trust { moves: 7, doublings: 14, points: 14 };

struct WhichCard {
    round: Round,
    cards: Shortlist<Card>,
    reader: Option<Reader>,
    worth: Worth,
    version: Version,
}

/// The round with the seat's own cards in it, and no other's.
pub(super) fn own_round(round: &Round, known: &Knowledge<'_>) -> Round {
    let mut hands = PerSeat::new(known.rules().seat_count());
    hands[known.seat.index()] = known.hand;
    round.in_world(&World { hands, face_down: known.view.discard() })
}

/// The legal cards that it tells apart.
pub(crate) fn distinct_cards(known: &Knowledge<'_>) -> CardSet {
    own_round(&Round::of(known.table), known).choices()
}

pub(super) fn inquire(known: &Knowledge<'_>, master: &Master) -> Inquiry {
    let (seat, worth) = (known.seat, Worth::new(known, master));
    let round = Round::of(known.table);
    let own = master.memory.recall(known.table, worth.aim(own_round(&round, known)));
    let choices = own.choices();
    if let (Some(card), 1) = (choices.lowest(), choices.len()) {
        return (Action::Play { seat, card }, None);
    }
    let trust = if master.version == Version::First { TRUST } else { RACING_TRUST };
    let cards = Shortlist::new(master.version.rate(&own, choices).into_iter(), trust);
    let reads = master.reads_others && master.work.worlds > 0;
    let reader = reads.then(|| Reader::new(known, master.version));
    (
        Action::Play { seat, card: cards.favourite() },
        Some(Box::new(WhichCard { round, cards, reader, worth, version: master.version })),
    )
}

impl Question for WhichCard {
    fn judge(
        &self,
        world: &World,
        draws: &mut Draws,
        judge: &mut Judge<'_>,
    ) -> Result<Vec<i64>, Stopped> {
        let world = self.reader.as_ref().map_or(*world, |reader| reader.likely(*world, draws));
        let round = self.worth.aim(self.round.in_world(&world));
        let mut trails = Trails::default();
        Ok(self.cards.try_each(judge, |card| {
            let mut next = round;
            next.play(card);
            measure(&self.worth, round.turn, &self.version.play_out(next, &mut trails))
        }))
    }

    fn race(&self) -> Option<Race> {
        (self.version == Version::Second).then(|| Race::new(self.cards.doubts()))
    }

    fn conclude(&self, sums: &[i64], worlds: u32) -> (Action, Vec<Candidate>) {
        self.cards.settle(|card| Action::Play { seat: self.round.turn, card }, sums, worlds)
    }
}
