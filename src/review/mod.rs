//! One round in hindsight: whether its contract could be made, and which card decided it.
//!
//! All of it follows from the round's last [`Game`], with every hand known and best play by both
//! sides. The discard and the trump are taken as they were chosen.

pub(crate) mod coach;
pub(crate) mod deals;
pub(crate) mod weighing;
mod words;

use crate::cards::{Card, CardSet};
use crate::engine::{Action, Game};
use crate::rules::Seat;
use crate::solver::{Position, Solver, Stopped};

pub(crate) use words::tally;

/// Work is counted in nodes, so that a review is the same on any machine.
const NODES_PER_POSITION: u64 = 1_500_000;
/// For a round's fate, and again for the values of its cards.
pub(crate) const NODES_PER_ROUND: u64 = 4_000_000;
pub(crate) const SOLVER_BYTES: usize = 48 << 20;

/// A card that was played, and the position that it was chosen in.
struct Play {
    seat: Seat,
    card: Card,
    position: Position,
    /// The declaring side's tricks before it.
    taken: usize,
}

/// The cards of a round, so far.
pub(crate) struct Round {
    game: Game,
    plays: Vec<Play>,
    /// The position after the last card, unless the round is over.
    rest: Option<Position>,
    taken: usize,
    needed: usize,
}

/// A card after which best play gives the contract another outcome than before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    /// The card's place among the round's cards, from 0.
    pub(crate) place: usize,
    /// From 1.
    pub(crate) trick: usize,
    pub(crate) seat: Seat,
    pub(crate) card: Card,
    /// Whether the declaring side lost the contract. If not, the defence gave it away.
    pub(crate) loses: bool,
    /// The cards that would have kept the outcome.
    pub(crate) better: CardSet,
}

/// How a contract's chances went.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fate {
    /// In the order of play. The last is the one that decided the contract.
    pub(crate) turns: Vec<Turn>,
    /// Whether it could be made from the first card. There is no answer if the work ran out, and
    /// then the earliest turns may be missing.
    pub(crate) makeable: Option<bool>,
    /// If the round is not played out and can still be made, one way: the rest of each trick, with its number.
    pub(crate) way: Vec<(usize, Vec<Card>)>,
}

/// The tricks that a player's own side takes in the whole round, after each of the legal cards.
pub(crate) type Values = Vec<(Card, usize)>;

impl Round {
    /// None, unless the round has come as far as its first lead.
    pub(crate) fn of(game: &Game) -> Option<Round> {
        let (table, rest) = (*game.table(), Position::of(game));
        let contract = table.contract().filter(|_| rest.is_some() || table.result().is_some())?;
        let team = contract.declarer.bit() | game.secret_partner().map_or(0, Seat::bit);
        let whole = table.tricks().map(|(trick, winner)| (trick, Some(winner)));
        let tricks: Vec<_> = whole.chain([(table.current_trick(), None)]).collect();
        let mut hands = game.hands();
        for (seat, card) in tricks.iter().flat_map(|(trick, _)| trick.plays()) {
            hands[seat.index()] |= card;
        }

        let (mut plays, mut taken) = (Vec::new(), 0);
        for (number, (trick, winner)) in tricks.into_iter().enumerate() {
            let mut position = Position {
                hands,
                trump: table.trump(),
                leader: trick.leader(),
                team,
                trick: Default::default(),
                first_trick: number == 0,
                called: table.called().filter(|_| number == 0),
            };
            for (seat, card) in trick.plays() {
                plays.push(Play { seat, card, position: position.clone(), taken });
                position.put(card);
            }
            hands = position.hands;
            taken += usize::from(winner.is_some_and(|winner| position.is_team(winner)));
        }
        Some(Round {
            game: game.clone(),
            plays,
            rest,
            taken,
            needed: table.rules().tricks_needed(contract.bid),
        })
    }

    /// Whether the contract could be made and where that changed, in at most `nodes` of search.
    pub(crate) fn fate(&self, solver: &mut Solver, nodes: u64) -> Fate {
        let mut turns = Vec::new();
        let mut work = Work::new(solver, nodes);
        let makeable = self.trace(&mut work, &mut turns).ok();
        turns.reverse();
        Fate { turns, makeable, way: self.way(&mut work).unwrap_or_default() }
    }

    /// The declaring side plays so that no defence can beat it. The defence takes a trick when it can.
    fn way(&self, work: &mut Work<'_>) -> Result<Vec<(usize, Vec<Card>)>, Stopped> {
        let (mut game, mut taken, mut way) = (self.game.clone(), self.taken, Vec::new());
        match &self.rest {
            Some(rest) if work.solver()?.can_take(rest, self.needed.saturating_sub(taken))? => {}
            _ => return Ok(way),
        }
        while let Some((position, seat)) =
            Position::of(&game).zip(game.table().turn()).filter(|_| taken < self.needed)
        {
            let (table, legal) = (*game.table(), position.legal_cards());
            let best = table.current_trick().best(table.trump());
            let takes = |card: &Card| {
                best.is_some_and(|(holder, best)| {
                    position.is_team(holder) && card.beats(best, table.trump())
                })
            };
            let mut chosen = legal.iter().find(takes).or(legal.lowest());
            if position.is_team(seat) {
                let mut cards = legal.iter().rev();
                chosen = loop {
                    let Some(card) = cards.next() else { break None };
                    if work.solver()?.can_take_after(&position, card, self.needed - taken)? {
                        break Some(card);
                    }
                };
            }
            let Some(card) = chosen else { return Ok(Vec::new()) };
            game.advance(Action::Play { seat, card }).expect("the card is legal");
            match way.last_mut().filter(|(trick, _)| *trick == table.tricks_played() + 1) {
                Some((_, cards)) => Vec::push(cards, card),
                None => way.push((table.tricks_played() + 1, vec![card])),
            }
            let winner = game.table().tricks().nth(table.tricks_played()).map(|(_, winner)| winner);
            taken += usize::from(winner.is_some_and(|winner| position.is_team(winner)));
        }
        Ok(way)
    }

    /// Goes from the last card to the first: endings are cheap, and their proofs serve what came before.
    fn trace(&self, work: &mut Work<'_>, turns: &mut Vec<Turn>) -> Result<bool, Stopped> {
        let lacking = |taken| self.needed.saturating_sub(taken);
        let mut makeable = match &self.rest {
            Some(position) => work.solver()?.can_take(position, lacking(self.taken))?,
            None => lacking(self.taken) == 0,
        };
        for (place, &Play { seat, card, ref position, taken }) in
            self.plays.iter().enumerate().rev()
        {
            // A card that leaves its own side winning cannot have been the one that turned.
            let (declares, mut better) = (position.is_team(seat), CardSet::EMPTY);
            if declares == makeable {
                continue;
            }
            for other in position.legal_cards() - card {
                if work.solver()?.can_take_after(position, other, lacking(taken))? == declares {
                    better |= other;
                }
            }
            if !better.is_empty() {
                let trick = place / self.game.table().rules().seat_count() + 1;
                turns.push(Turn { place, trick, seat, card, loses: declares, better });
                makeable = declares;
            }
        }
        Ok(makeable)
    }

    /// For each card in the order of play, what the choices were worth. A forced card has nothing.
    pub(crate) fn values(
        &self,
        solver: &mut Solver,
        nodes: u64,
    ) -> Vec<Option<Result<Values, Stopped>>> {
        let (mut work, all) = (Work::new(solver, nodes), self.game.table().rules().tricks());
        // The declaring side's tricks in the whole round, with best play after the card in hand.
        let mut after = self.rest.is_none().then_some(self.taken);
        let mut judge = |&Play { seat, card, ref position, taken }: &Play| {
            let own = |team| if position.is_team(seat) { team } else { all - team };
            let known = after.take().map(|tricks| (card, tricks - taken));
            let values = work.solver()?.cards_knowing(position, known)?;
            let values = Values::from_iter(
                values.into_iter().map(|(card, tricks)| (card, own(taken + tricks))),
            );
            after = values.iter().map(|&(_, tricks)| tricks).max().map(own);
            Ok(values)
        };
        let last_first = self.plays.iter().rev();
        let mut values: Vec<_> = last_first
            .map(|play| (play.position.legal_cards().len() > 1).then(|| judge(play)))
            .collect();
        values.reverse();
        values
    }
}

/// The tricks that a card cost its side.
pub(crate) fn tricks_lost(values: &Values, card: Card) -> Option<usize> {
    let &(_, got) = values.iter().find(|&&(other, _)| other == card)?;
    values.iter().map(|&(_, tricks)| tricks.saturating_sub(got)).max()
}

/// A solver with an allowance of nodes.
struct Work<'a> {
    solver: &'a mut Solver,
    last_node: u64,
}

impl<'a> Work<'a> {
    fn new(solver: &'a mut Solver, nodes: u64) -> Work<'a> {
        Work { last_node: solver.nodes().saturating_add(nodes), solver }
    }

    /// The solver, capped for one more question.
    fn solver(&mut self) -> Result<&mut Solver, Stopped> {
        let left = self.last_node.saturating_sub(self.solver.nodes());
        self.solver.set_node_cap(Some(left.min(NODES_PER_POSITION)));
        if left > 0 { Ok(self.solver) } else { Err(Stopped) }
    }
}

#[cfg(test)]
mod tests;
