//! The rounds that `master` learns from.

use super::learner::Gradient;
use crate::bots::knowledge::Knowledge;
use crate::bots::master::beliefs::{Beliefs, Clues, holder_of};
use crate::bots::master::bidding::{Auction, Bidder, Style};
use crate::bots::master::card_play::{CardMenu, describe, play_out};
use crate::bots::master::network::{all_odds, luck, pick};
use crate::bots::master::round::{Round, usual_declaration};
use crate::bots::master::weights::Weights;
use crate::bots::master::worth::lead;
use crate::bots::sampler::World;
use crate::bots::{Bot, greedy};
use crate::deal::{Deals, Draws, Seed};
use crate::engine::{Action, Contract, Game, Phase, RoundResult};
use crate::rules::{Amerikaner, PerSeat, Rules, Seat};

/// The points by which a card, and a bid, must be better to be twice as likely.
const CARD_POINTS: f32 = 0.04;
const BID_POINTS: f32 = 0.25;
/// A lucky big contract must not drown a whole batch of ordinary ones.
const MOST_POINTS: f32 = 60.0;

/// What a batch of rounds asks of each network.
pub(super) struct Lessons {
    pub(super) bidders: [Gradient<32>; 3],
    pub(super) cards: Gradient<64>,
    pub(super) beliefs: Gradient<32>,
}

impl Lessons {
    pub(super) fn new(weights: &Weights) -> Lessons {
        Lessons {
            bidders: weights.bidders.each_ref().map(Gradient::new),
            cards: Gradient::new(&weights.cards),
            beliefs: Gradient::new(&weights.beliefs),
        }
    }

    /// Watches an auction of other bots, each in the style that it stands for, if any.
    pub(super) fn watch(&mut self, weights: &Weights, field: &[(Bot, Option<Style>)], seed: Seed) {
        let mut draws = Draws::new(&seed);
        let mut game = any_game(seed, &mut draws);
        let seated = PerSeat::from_fn(game.hands().len(), |_| draws.below(field.len()));
        while let Some(seat) = bidding(&game) {
            let (bot, style) = &field[seated[seat.index()]];
            let key = seed.derive("seat", seat.index() as u64);
            let action = bot.decide(&game.view(seat), &key).expect("it is the seat's turn").action;
            let menu = Auction::of(game.table()).describe(game.hands()[seat.index()]);
            let place =
                menu.choices.iter().position(|&(bid, _)| action == Action::Bid { seat, bid });
            if let Some((style, place)) = style.zip(place) {
                self.bidders[style as usize].imitate(
                    &weights.bidders[style as usize],
                    &menu,
                    place,
                );
            }
            game.advance(action).expect("our bots make legal moves");
        }
    }

    /// Plays a round against a mixed field. At each turn the choices are played out on the real cards.
    pub(super) fn play(&mut self, weights: &Weights, seed: Seed) {
        let mut draws = Draws::new(&seed);
        let mut game = any_game(seed, &mut draws);
        let bidders = PerSeat::from_fn(game.hands().len(), |seat| Bidder {
            hand: game.hands()[seat.index()],
            style: Style::FIELD[draws.below(Style::FIELD.len())],
            luck: luck(&mut draws),
        });
        self.auction(weights, &mut game, &bidders, &mut draws);
        if let Some(contract) = game.table().contract() {
            declare(&mut game, contract);
            self.card_play(weights, game, &bidders, &mut draws);
        }
    }

    fn auction(
        &mut self,
        weights: &Weights,
        game: &mut Game,
        bidders: &[Bidder],
        draws: &mut Draws,
    ) {
        let (rules, world) = (*game.table().rules(), world_of(game));
        let mut outcomes: Vec<RoundResult> = Vec::new();
        let mut outcome = |contract| {
            outcomes.iter().copied().find(|result| result.contract == contract).unwrap_or_else(
                || {
                    let result = play_out(
                        &weights.cards,
                        Round::after_auction(&rules, contract, world),
                        &mut Default::default(),
                    );
                    outcomes.push(result);
                    result
                },
            )
        };
        while let Some(seat) = bidding(game) {
            let (auction, Bidder { hand, style, luck }) =
                (Auction::of(game.table()), bidders[seat.index()]);
            let menu = auction.describe(hand);
            let own = Style::Shrewd as usize;
            self.bidders[own].reinforce(&weights.bidders[own], &menu, BID_POINTS, draws, |bid| {
                auction
                    .conclude(bid, weights, bidders)
                    .map_or(0.0, |contract| points(&outcome(contract), seat))
            });

            // An odd bid now and then brings contracts that the networks would never meet.
            let place = match draws.below(100) {
                0 => draws.below(menu.choices.len()),
                _ => pick(&all_odds(&weights.bidders[style as usize].scores(&menu)), luck),
            };
            game.advance(Action::Bid { seat, bid: menu.choices[place].0 })
                .expect("the bid is legal");
        }
    }

    fn card_play(
        &mut self,
        weights: &Weights,
        mut game: Game,
        bidders: &[Bidder],
        draws: &mut Draws,
    ) {
        let mut round = Round::of(game.table()).in_world(&world_of(&game));
        round.spoiler = match draws.below(40) {
            0 | 1 => round.partner(),
            2 => Some(round.turn),
            _ => None,
        };
        let mut menu = CardMenu::default();
        while !round.is_over() {
            let (seat, choices, view) = (round.turn, round.choices(), game.view(round.turn));
            let mut card = choices.lowest().expect("the seat has a card");
            if choices.len() > 1 {
                describe(&round, choices, &mut menu);
                self.cards.reinforce(&weights.cards, &menu, CARD_POINTS, draws, |card| {
                    let mut next = round;
                    next.play(card);
                    let result = play_out(&weights.cards, next, &mut Default::default());
                    match round.spoiler == Some(seat) {
                        true => -points(&result, result.contract.declarer),
                        false => points(&result, seat),
                    }
                });

                let known = Knowledge::of(&view).expect("it is the seat's turn");
                if draws.below(8) == 0 && round.spoiler.is_none() {
                    self.locate(weights, &known, world_of(&game), draws);
                }
                let place = match draws.below(25) {
                    0 => draws.below(menu.choices.len()),
                    _ => pick(&all_odds(&weights.cards.scores(&menu)), luck(draws)),
                };
                card = match (bidders[seat.index()].style, round.spoiler) {
                    (Style::Careful, None) => greedy::card(&known),
                    _ => menu.choices[place].0,
                };
            }
            round.play(card);
            game.advance(Action::Play { seat, card }).expect("the card is legal");
        }
    }

    /// Makes the real world likelier than the one that the beliefs stir it into (contrastive divergence).
    fn locate(&mut self, weights: &Weights, known: &Knowledge<'_>, real: World, draws: &mut Draws) {
        let clues = Clues::of(known);
        let stirred = Beliefs::new(&weights.beliefs, &clues).stir(real, draws);
        for card in known.unseen {
            let holders = [&real, &stirred].map(|world| holder_of(world, card));
            if holders[0] != holders[1] {
                let [right, wrong] = holders.map(|holder| clues.describe(card, holder));
                self.beliefs.push(
                    &weights.beliefs,
                    &[],
                    [(&right[..], 1.0), (&wrong[..], -1.0)].into_iter(),
                );
            }
        }
    }
}

/// Half of the games have the standard rules. The rest have any table and any switches that bear on a round.
pub(super) fn any_game(seed: Seed, draws: &mut Draws) -> Game {
    let mut switches =
        [Rules::STANDARD, Rules::TRADITIONAL][usize::from(draws.below(4) == 0)].switches();
    if draws.below(8) < 3 {
        switches.seats = 3 + draws.below(4) as u8;
        if draws.below(3) == 0 {
            switches.amerikaner = [Amerikaner::WithPartner, Amerikaner::Alone][draws.below(2)];
            (switches.kitty, switches.declarer_factor) =
                (draws.below(2) == 0, 1 + draws.below(2) as u8);
            (switches.lowest_bid, switches.target) =
                (1 + draws.below(7) as u8, 20 + draws.below(100) as u16);
        }
    }
    let rules = Rules::new(switches).expect("the switches are in range");
    Game::new(rules, Deals::Seeded(seed)).expect("a full seed fits all rules")
}

/// The seat to bid on the first deal.
pub(super) fn bidding(game: &Game) -> Option<Seat> {
    game.table()
        .turn()
        .filter(|_| game.table().phase() == Phase::Auction && game.table().round() == 0)
}

fn declare(game: &mut Game, Contract { declarer: seat, bid }: Contract) {
    let usual = usual_declaration(game.table().rules(), bid, game.hands()[seat.index()]);
    let discard =
        (!usual.discard.is_empty()).then_some(Action::Discard { seat, cards: usual.discard });
    let choice = usual.trump.map(|trump| Action::Choose { seat, trump, called: usual.called });
    for action in discard.into_iter().chain(choice) {
        game.advance(action).expect("the declaration is legal");
    }
}

pub(super) fn world_of(game: &Game) -> World {
    World { hands: game.hands(), face_down: game.face_down() }
}

pub(super) fn points(result: &RoundResult, seat: Seat) -> f32 {
    (lead(&result.points, seat) as f32 / 1000.0).clamp(-MOST_POINTS, MOST_POINTS)
}
