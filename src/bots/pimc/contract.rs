//! The discard, and trump and call.

use super::{PARTS, best_of};
use crate::bots::Candidate;
use crate::bots::greedy::{best_call, discard_for, suits_by_strength};
use crate::bots::knowledge::Knowledge;
use crate::bots::playout::Judge;
use crate::bots::sampler::World;
use crate::bots::study::Question;
use crate::cards::{Card, CardSet, Suit};
use crate::deal::Draws;
use crate::engine::{Action, Call, Phase};
use crate::rules::{Bid, PerSeat, Rules, Seat};
use crate::solver::{Position, Stopped};

/// All that a declarer decides before the first card.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Declaration {
    pub(crate) discard: CardSet,
    pub(crate) trump: Option<Suit>,
    pub(crate) called: Option<Card>,
}

impl Declaration {
    /// The position at the first card.
    pub(crate) fn position(
        &self,
        mut hands: PerSeat<CardSet>,
        declarer: Seat,
        alone: bool,
    ) -> Position {
        hands[declarer.index()] -= self.discard;
        let partner = hands
            .iter()
            .position(|hand| !alone && self.called.is_some_and(|called| hand.contains(called)));
        let team = declarer.bit() | partner.map_or(0, |seat| 1 << seat);
        Position {
            hands,
            trump: self.trump,
            leader: declarer,
            team,
            trick: Default::default(),
            first_trick: true,
            called: self.called,
        }
    }
}

/// Gives each discard among the candidates the trump of its declaration.
pub(crate) fn note_trumps<'a>(
    candidates: &mut [Candidate],
    declarations: impl Iterator<Item = &'a Declaration>,
) {
    for (candidate, declaration) in candidates.iter_mut().zip(declarations) {
        candidate.trump = declaration.trump.filter(|_| !declaration.discard.is_empty());
    }
}

struct WhichDeclaration {
    rules: Rules,
    seat: Seat,
    bid: Bid,
    choices: Vec<(Action, Declaration)>,
}

pub(super) fn question(known: &Knowledge<'_>) -> Result<Box<dyn Question>, Action> {
    let (rules, seat, call) = (*known.rules(), known.seat, known.table.call());
    let bid = known.table.contract().expect("the auction is over").bid;
    let callable = |suit: &Suit| call != Call::Required || best_call(known, *suit).is_some();
    let suits = suits_by_strength(known.hand).into_iter().filter(callable).take(3);
    let trumps: Vec<Option<Suit>> =
        if rules.has_trump(bid) { suits.map(Some).collect() } else { vec![None] };

    let mut choices = Vec::new();
    for trump in trumps {
        match (known.table.phase(), trump) {
            (Phase::Choose, Some(suit)) => {
                let calls = known
                    .unseen
                    .in_suit(suit)
                    .iter()
                    .rev()
                    .take(if call == Call::Forbidden { 0 } else { 2 });
                for called in calls.map(Some).chain((call != Call::Required).then_some(None)) {
                    choices.push((
                        Action::Choose { seat, trump: suit, called },
                        Declaration { discard: CardSet::EMPTY, trump, called },
                    ));
                }
            }
            _ => {
                for void_weight in [3, 8, 0] {
                    let discard = discard_for(known.hand, trump, rules.kitty_size(), void_weight);
                    let declaration = Declaration {
                        discard,
                        trump,
                        called: trump.and_then(|suit| best_call(known, suit)),
                    };
                    let choice = (Action::Discard { seat, cards: discard }, declaration);
                    if !choices.contains(&choice) {
                        choices.push(choice);
                    }
                }
            }
        }
    }
    match choices[..] {
        [(only, _), ..] if choices.iter().all(|&(action, _)| action == only) => Err(only),
        _ => Ok(Box::new(WhichDeclaration { rules, seat, bid, choices })),
    }
}

impl Question for WhichDeclaration {
    fn judge(
        &self,
        world: &World,
        _: &mut Draws,
        judge: &mut Judge<'_>,
    ) -> Result<Vec<i64>, Stopped> {
        let stake = i64::from(self.rules.stakes(self.bid).0.quarters()) * PARTS / 4;
        let mut numbers = Vec::new();
        for (_, declaration) in &self.choices {
            let tricks = judge.tricks(declaration.position(
                world.hands,
                self.seat,
                self.rules.is_alone(self.bid),
            ))?;
            numbers.extend([
                if tricks >= self.rules.tricks_needed(self.bid) { stake } else { -stake },
                tricks as i64,
            ]);
        }
        Ok(numbers)
    }

    fn conclude(&self, sums: &[i64], worlds: u32) -> (Action, Vec<Candidate>) {
        let (action, mut candidates) =
            best_of(self.choices.iter().map(|&(action, _)| action), sums, worlds);
        note_trumps(&mut candidates, self.choices.iter().map(|(_, declaration)| declaration));
        (action, candidates)
    }
}
