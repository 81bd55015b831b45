//! The choice of a card.

use super::beliefs::{Beliefs, Clues};
use super::card_play::{CardMenu, describe, play_out};
use super::round::Round;
use super::shortlist::{Shortlist, Trust, measure};
use super::weights::SHIPPED;
use super::worth::Worth;
use super::{Inquiry, Master};
use crate::bots::Candidate;
use crate::bots::knowledge::Knowledge;
use crate::bots::playout::Judge;
use crate::bots::sampler::World;
use crate::bots::study::Question;
use crate::cards::{Card, CardSet};
use crate::deal::Draws;
use crate::engine::Action;
use crate::rules::PerSeat;
use crate::solver::Stopped;

const TRUST: Trust = Trust { moves: 5, doublings: 8, points: 10 };

struct WhichCard {
    round: Round,
    cards: Shortlist<Card>,
    beliefs: Option<Beliefs>,
    worth: Worth,
}

/// The round with the seat's own cards in it, and no other's.
fn own_round(round: &Round, known: &Knowledge<'_>) -> Round {
    let mut hands = PerSeat::new(known.rules().seat_count());
    hands[known.seat.index()] = known.hand;
    round.in_world(&World { hands, face_down: known.view.discard() })
}

/// The legal cards that it tells apart.
pub(crate) fn distinct_cards(known: &Knowledge<'_>) -> CardSet {
    own_round(&Round::of(known.table), known).choices()
}

pub(super) fn inquire(known: &Knowledge<'_>, master: &Master) -> Inquiry {
    let (seat, worth) = (known.seat, Worth::new(known.table, known.seat, master.minds_score));
    let round = Round::of(known.table);
    let own = worth.aim(own_round(&round, known));
    let choices = own.choices();
    if let (Some(card), 1) = (choices.lowest(), choices.len()) {
        return (Action::Play { seat, card }, None);
    }
    let mut menu = CardMenu::default();
    describe(&own, choices, &mut menu);
    let scored = menu.choices.iter().map(|&(card, _)| card).zip(SHIPPED.cards.scores(&menu));
    let cards = Shortlist::new(scored, TRUST);
    let beliefs = master.reads_others.then(|| Beliefs::new(&SHIPPED.beliefs, &Clues::of(known)));
    (
        Action::Play { seat, card: cards.favourite() },
        Some(Box::new(WhichCard { round, cards, beliefs, worth })),
    )
}

impl Question for WhichCard {
    fn judge(
        &self,
        world: &World,
        draws: &mut Draws,
        _: &mut Judge<'_>,
    ) -> Result<Vec<i64>, Stopped> {
        let world = self.beliefs.as_ref().map_or(*world, |beliefs| beliefs.stir(*world, draws));
        let round = self.worth.aim(self.round.in_world(&world));
        let after = |&(card, _): &(Card, i32)| {
            let mut next = round;
            next.play(card);
            measure(&self.worth, round.turn, &play_out(&SHIPPED.cards, next))
        };
        Ok(self.cards.moves.iter().flat_map(after).collect())
    }

    fn conclude(&self, sums: &[i64], worlds: u32) -> (Action, Vec<Candidate>) {
        self.cards.settle(|card| Action::Play { seat: self.round.turn, card }, sums, worlds)
    }
}
