//! The choice of the discard, and of trump and call.

use super::manner::Version;
use super::network::DOUBLING;
use super::round::{Round, usual_declaration};
use super::shortlist::{Shortlist, Trust, measure};
use super::trails::Trails;
use super::worth::Worth;
use super::{Inquiry, Master};
use crate::bots::Candidate;
use crate::bots::greedy::{best_call, suits_by_strength};
use crate::bots::knowledge::Knowledge;
use crate::bots::pimc::{Declaration, note_trumps};
use crate::bots::playout::Judge;
use crate::bots::race::Race;
use crate::bots::sampler::World;
use crate::bots::study::Question;
use crate::cards::{CardSet, Suit};
use crate::deal::Draws;
use crate::engine::{Action, Call, Contract, Phase};
use crate::rules::Rules;
use crate::solver::Stopped;

const TRUST: Trust = Trust { moves: 16, doublings: 6, points: 40 };

struct WhichDeclaration {
    rules: Rules,
    contract: Contract,
    choices: Shortlist<(Action, Declaration)>,
    worth: Worth,
    version: Version,
}

pub(super) fn inquire(known: &Knowledge<'_>, master: &Master) -> Inquiry {
    let (rules, seat, call) = (*known.rules(), known.seat, known.table.call());
    let contract = known.table.contract().expect("the auction is over");
    let callable = |suit: &Suit| call != Call::Required || best_call(known, *suit).is_some();
    let suits: Vec<Suit> = suits_by_strength(known.hand).into_iter().filter(callable).collect();
    let length = |suit| known.hand.in_suit(suit).len();
    let rivals = suits.iter().copied().filter(|&suit| length(suit) + 1 >= length(suits[0]));
    let trumps: Vec<Option<Suit>> =
        if rules.has_trump(contract.bid) { rivals.map(Some).collect() } else { vec![None] };

    // Each choice is scored as a network would: the usual one best.
    let (usual, mut scored) = (usual_declaration(&rules, contract.bid, known.hand), Vec::new());
    for (order, trump) in trumps.into_iter().enumerate() {
        let (called, score) =
            (trump.and_then(|suit| best_call(known, suit)), -(order as i32) * DOUBLING);
        if let (Phase::Choose, Some(suit)) = (known.table.phase(), trump) {
            let calls = [called].into_iter().chain((call == Call::Optional).then_some(None));
            scored.extend(calls.map(|called| {
                let declaration = Declaration { discard: CardSet::EMPTY, trump, called };
                ((Action::Choose { seat, trump: suit, called }, declaration), score)
            }));
        } else {
            let mut choices = discards(known.hand, trump, rules.kitty_size());
            choices
                .extend((order == 0 && !choices.contains(&usual.discard)).then_some(usual.discard));
            scored.extend(choices.into_iter().map(|discard| {
                let honours: i32 = discard
                    .iter()
                    .map(|card| [0, 1, 2, 4, 8][usize::from(card.rank().saturating_sub(10))])
                    .sum();
                let oddness = if discard == usual.discard { 0 } else { 2 + honours };
                let choice = (
                    Action::Discard { seat, cards: discard },
                    Declaration { discard, trump, called },
                );
                (choice, score - oddness * DOUBLING / 2)
            }));
        }
    }
    let choices = Shortlist::new(scored.into_iter(), TRUST);
    let (favourite, worth) = (choices.favourite().0, Worth::new(known, master));
    let is_open = choices.moves.iter().any(|&((action, _), _)| action != favourite);
    (
        favourite,
        is_open.then(|| {
            Box::new(WhichDeclaration { rules, contract, choices, worth, version: master.version })
                as _
        }),
    )
}

/// Every way to put away `count` cards from the bottom of the side suits.
fn discards(hand: CardSet, trump: Option<Suit>, count: usize) -> Vec<CardSet> {
    let mut found = vec![CardSet::EMPTY];
    for suit in Suit::ALL.into_iter().filter(|&suit| Some(suit) != trump) {
        let cards = hand.in_suit(suit);
        let extend = |begun: CardSet| {
            (0..=cards.len().min(count - begun.len()))
                .map(move |more| begun | cards.iter().take(more).collect::<CardSet>())
        };
        found = found.into_iter().flat_map(extend).collect();
    }
    found.retain(|cards| cards.len() == count);
    found
}

impl Question for WhichDeclaration {
    fn judge(
        &self,
        world: &World,
        _: &mut Draws,
        judge: &mut Judge<'_>,
    ) -> Result<Vec<i64>, Stopped> {
        let seat = self.contract.declarer;
        Ok(self.choices.try_each(judge, |(_, Declaration { discard, trump, called })| {
            let mut world = *world;
            world.hands[seat.index()] -= discard;
            world.face_down |= discard;
            let round = Round::declared(&self.rules, self.contract, trump, called).in_world(&world);
            measure(
                &self.worth,
                seat,
                &self.version.play_out(self.worth.aim(round), &mut Trails::default()),
            )
        }))
    }

    fn race(&self) -> Option<Race> {
        (self.version == Version::Second).then(|| Race::new(self.choices.doubts()))
    }

    fn conclude(&self, sums: &[i64], worlds: u32) -> (Action, Vec<Candidate>) {
        let (action, mut candidates) = self.choices.settle(|(action, _)| action, sums, worlds);
        note_trumps(&mut candidates, self.choices.moves.iter().map(|((_, declared), _)| declared));
        (action, candidates)
    }
}
