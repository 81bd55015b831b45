//! Card play.

use super::{PARTS, best_of};
use crate::bots::Candidate;
use crate::bots::knowledge::{Knowledge, above};
use crate::bots::playout::Judge;
use crate::bots::sampler::World;
use crate::bots::study::Question;
use crate::cards::{Card, CardSet};
use crate::deal::Draws;
use crate::engine::{Action, Game, Table};
use crate::rules::Seat;
use crate::solver::{Position, Stopped};

/// The lowest legal card of each run that no other seat's card, held or on the table, divides.
pub(crate) fn distinct_cards(known: &Knowledge<'_>) -> CardSet {
    let legal = known.view.legal_cards();
    let dividers =
        known.unseen | known.table.current_trick().cards().iter().copied().collect::<CardSet>();
    let next_below =
        |card: Card| ((legal | dividers).in_suit(card.suit()) - above(card) - card).highest();
    legal
        .iter()
        .filter(|&card| !next_below(card).is_some_and(|below| legal.contains(below)))
        .collect()
}

struct WhichCard {
    table: Table,
    seat: Seat,
    /// The lowest rank first, so that a tie spends the least.
    cards: Vec<Card>,
}

pub(super) fn question(known: &Knowledge<'_>) -> Result<Box<dyn Question>, Action> {
    let mut cards: Vec<Card> = distinct_cards(known).iter().collect();
    cards.sort_by_key(|card| (Some(card.suit()) == known.table.trump(), card.rank()));
    match cards[..] {
        [card] => Err(Action::Play { seat: known.seat, card }),
        _ => Ok(Box::new(WhichCard { table: *known.table, seat: known.seat, cards })),
    }
}

impl WhichCard {
    /// The seat's points and its side's tricks, when the declaring side ends with `declared`.
    fn worth(&self, position: &Position, declared: usize) -> [i64; 2] {
        let (rules, contract) =
            (self.table.rules(), self.table.contract().expect("cards are played under a contract"));
        if !position.is_team(self.seat) {
            // A defender's points are taken as an equal share of the defence's tricks.
            let (tricks, defenders) = (
                (rules.tricks() - declared) as i64,
                rules.seat_count() as i64 - i64::from(position.team.count_ones()),
            );
            return [tricks * PARTS / defenders, tricks];
        }
        let (declarer_stake, partner_stake) = rules.stakes(contract.bid);
        let stake = i64::from(
            if self.seat == contract.declarer { declarer_stake } else { partner_stake }.quarters(),
        ) * PARTS
            / 4;
        [
            if declared >= rules.tricks_needed(contract.bid) { stake } else { -stake },
            declared as i64,
        ]
    }
}

impl Question for WhichCard {
    fn judge(
        &self,
        world: &World,
        _: &mut Draws,
        judge: &mut Judge<'_>,
    ) -> Result<Vec<i64>, Stopped> {
        let position = Position::of(&Game::imagined(&self.table, world.hands, world.face_down))
            .expect("the game is in card play");
        let team = self.table.rules().seats().filter(|&seat| position.is_team(seat));
        let taken: usize =
            team.map(|seat| usize::from(self.table.tricks_won()[seat.index()])).sum();
        let tricks = judge.cards(&position, &self.cards)?;
        Ok(tricks.into_iter().flat_map(|tricks| self.worth(&position, taken + tricks)).collect())
    }

    fn conclude(&self, sums: &[i64], worlds: u32) -> (Action, Vec<Candidate>) {
        best_of(self.cards.iter().map(|&card| Action::Play { seat: self.seat, card }), sums, worlds)
    }
}
