//! The choice of a bid.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::bidding::{Auction, Bidder};
use super::manner::Version;
use super::network::{CERTAIN, all_odds, luck, pick};
use super::round::Round;
use super::shortlist::{Shortlist, Trust, measure};
use super::trails::Trails;
use super::vectors::with_vectors;
use super::weights::SHIPPED;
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
use crate::engine::{Action, Contract};
use crate::rules::{Bid, PerSeat, Rules, Seat};
use crate::solver::Stopped;

/// The hands that are tried for a seat that has bid, and for one that has only passed, to pick one that fits.
const TRIES: [usize; 2] = [16, 4];

const TRUST: Trust = Trust { moves: 4, doublings: 12, points: 40 };

struct WhichBid {
    bids: Shortlist<Bid>,
    rivals: Rivals,
    worth: Worth,
}

/// What a bidder has heard from the others.
pub(super) struct Rivals {
    rules: Rules,
    auction: Auction,
    /// The other seats, the highest bidder first, each with what it said and when.
    others: Vec<(Seat, Vec<(Auction, Bid)>)>,
    unseen: CardSet,
    version: Version,
}

pub(super) fn inquire(known: &Knowledge<'_>, master: &Master) -> Inquiry {
    let (seat, auction) = (known.seat, Auction::of(known.table));
    let menu = auction.describe(master.memory.appraise(known.hand));
    let scores = SHIPPED.bidders[master.bids_as as usize].scores(&menu);
    let scored = || menu.choices.iter().map(|&(bid, _)| bid).zip(scores.iter().copied());
    if scores.len() == 1 {
        return (Action::Bid { seat, bid: Bid::Pass }, None);
    }
    let mut bids = Shortlist::new(scored(), TRUST);
    // The network does not know the score, which can call for a pass or a sacrifice.
    for (bid, score) in scored().take(2) {
        if bids.moves.iter().all(|&(listed, _)| listed != bid) {
            bids.moves.push((bid, scores.iter().max().unwrap_or(&score) - score));
        }
    }

    let favourite = Action::Bid { seat, bid: bids.favourite() };
    let (rivals, worth) =
        (Rivals::new(known, master.version, master.reads_others), Worth::new(known, master));
    (favourite, Some(Box::new(WhichBid { bids, rivals, worth })))
}

/// How likely a bidder is to have said these things, in parts of [`CERTAIN`].
#[inline(always)]
fn likelihood(bidder: &Bidder, said: &[(Auction, Bid)]) -> u32 {
    let mut so_far = u64::from(CERTAIN) << 8;
    for (auction, bid) in said {
        let menu = auction.describe(bidder.hand);
        let odds = all_odds(&SHIPPED.bidders[bidder.style as usize].scores(&menu));
        let place = menu.choices.iter().position(|(other, _)| other == bid);
        // People say things that no style would, and some hand must be picked then too.
        let own = u64::from(place.map_or(0, |place| odds[place]) + CERTAIN / 256);
        so_far = so_far * own / u64::from(odds.iter().sum::<u32>());
    }
    1 + so_far as u32
}

impl Rivals {
    pub(super) fn new(known: &Knowledge<'_>, version: Version, reads: bool) -> Rivals {
        let (seat, table) = (known.seat, known.table);
        let others = table.rules().seats().filter(|&other| other != seat);
        let mut others: Vec<(Seat, Vec<(Auction, Bid)>)> =
            others.map(|other| (other, Vec::new())).collect();
        let mut then = Auction::opening(table);
        for (speaker, bid) in table.bids().into_iter().flatten().filter(|_| reads) {
            others
                .iter_mut()
                .filter(|(other, _)| *other == speaker)
                .for_each(|(_, said)| said.push((then, bid)));
            then.say(bid);
        }
        others.sort_by_key(|(_, said)| Reverse(said.iter().map(|&(_, bid)| bid).max()));
        Rivals {
            rules: *table.rules(),
            auction: Auction::of(table),
            others,
            unseen: known.unseen,
            version,
        }
    }

    /// Deals the others hands and styles that fit what they said. The rest is the kitty.
    pub(super) fn deal(&self, own: CardSet, draws: &mut Draws) -> (PerSeat<Bidder>, World) {
        let (seats, size) = (self.rules.seat_count(), self.rules.tricks());
        let (mut bidders, mut left) = (PerSeat::<Bidder>::new(seats), self.unseen);
        bidders[self.auction.turn.index()].hand = own;
        let field = self.version.field();
        for (seat, said) in &self.others {
            let mut cards: ArrayVec<Card, 52> = left.iter().collect();
            let mut draw = |_| {
                for place in 0..size {
                    let other = place + draws.below(cards.len() - place);
                    cards.swap(place, other);
                }
                let style = field[draws.below(field.len())];
                Bidder { hand: cards[..size].iter().copied().collect(), style, luck: luck(draws) }
            };
            let bidder = match said.first() {
                None => draw(0),
                Some(&(_, first)) => {
                    let tried: Vec<Bidder> =
                        (0..TRIES[usize::from(first == Bid::Pass)]).map(draw).collect();
                    let odds: Vec<u32> = tried
                        .iter()
                        .map(|bidder| {
                            with_vectors(
                                #[inline(always)]
                                || likelihood(bidder, said),
                            )
                        })
                        .collect();
                    tried[pick(&odds, luck(draws))]
                }
            };
            left -= bidder.hand;
            bidders[seat.index()] = bidder;
        }
        (
            bidders,
            World {
                hands: PerSeat::from_fn(seats, |seat| bidders[seat.index()].hand),
                face_down: left,
            },
        )
    }
}

impl Question for WhichBid {
    fn judge(
        &self,
        world: &World,
        draws: &mut Draws,
        judge: &mut Judge<'_>,
    ) -> Result<Vec<i64>, Stopped> {
        let seat = self.rivals.auction.turn;
        let (bidders, world) = self.rivals.deal(world.hands[seat.index()], draws);
        let play = |contract: Contract| {
            let round = self.worth.aim(Round::after_auction(&self.rivals.rules, contract, world));
            measure(&self.worth, seat, &self.rivals.version.play_out(round, &mut Trails::default()))
        };
        let mut outcomes: Vec<(Option<Contract>, [i64; 2])> = Vec::new();
        Ok(self.bids.try_each(judge, |bid| {
            let contract = with_vectors(
                #[inline(always)]
                || self.rivals.auction.conclude(bid, &SHIPPED, &bidders),
            );
            let known =
                outcomes.iter().find(|(other, _)| *other == contract).map(|&(_, outcome)| outcome);
            let outcome = known.or_else(|| contract.map(play)).unwrap_or_default();
            outcomes.push((contract, outcome));
            outcome
        }))
    }

    fn race(&self) -> Option<Race> {
        (self.rivals.version == Version::Second).then(|| Race::new(self.bids.doubts()))
    }

    fn conclude(&self, sums: &[i64], worlds: u32) -> (Action, Vec<Candidate>) {
        self.bids.settle(|bid| Action::Bid { seat: self.rivals.auction.turn, bid }, sums, worlds)
    }
}
