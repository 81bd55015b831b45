//! Fits the belief network of version 2 by watching rounds. It begins as that of version 1.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::learner::{Gradient, Learner};
use super::lessons::{any_game, bidding, world_of};
use crate::bots::knowledge::Knowledge;
use crate::bots::master::beliefs::{FACE_DOWN, holder_of};
use crate::bots::master::beliefs_2::Beliefs;
use crate::bots::master::bidding::{Auction, Style};
use crate::bots::master::network::{Network, all_odds, luck, pick};
use crate::bots::master::round::Round;
use crate::bots::master::traces::{FACTS, Traces};
use crate::bots::master::weights::SHIPPED;
use crate::bots::master::{card_play, card_play_2};
use crate::bots::sampler::World;
use crate::bots::{Bot, greedy};
use crate::cards::Suit;
use crate::deal::{Deals, Draws, Seed};
use crate::engine::{Action, Game, Phase};
use crate::rules::{PerSeat, Rules};

/// A batch is split in this many parts whatever the threads, so that its sums do not depend on them.
const PARTS: u64 = 2;
const ROUNDS_IN_PART: u64 = 48;
/// The size of the first step. It falls evenly to nothing.
const RATE: f32 = 0.006;
/// The exchanges for each unseen card that lead away from the real world.
const EXCHANGES: usize = 16;

/// `cards` is the card network of version 2. `progress` is called after each step.
pub(super) fn fit(
    cards: &Network<128>,
    seed: Seed,
    steps: u32,
    mut progress: impl FnMut(),
) -> Network<32> {
    let mut network = Network::from_fn(FACTS, || 0);
    let (output, facts) = SHIPPED.beliefs.rows.split_last().expect("it has rows");
    network.rows[..facts.len()].copy_from_slice(facts);
    network.rows[FACTS] = *output;
    // The new facts lean above zero, since a unit that is cut off learns nothing.
    let mut draws = Draws::new(&seed.derive("beliefs", 0));
    for row in &mut network.rows[facts.len()..FACTS] {
        row.0 = row.0.map(|_| draws.below(25) as i16 - 8);
    }

    let declarer: Bot = "master:worlds=8".parse().expect("it is one of ours");
    let mut parts: Vec<_> = (0..PARTS).map(|_| Gradient::new(&network)).collect();
    let mut learner = Learner::new(&network);
    for step in 0..steps {
        let seed = seed.derive("watch", step.into());
        parts.par_iter_mut().enumerate().for_each(|(part, gradient)| {
            for number in 0..ROUNDS_IN_PART {
                let seed = seed.derive("deal", number * PARTS + part as u64);
                watch(cards, &declarer, seed, |known, real, draws| {
                    locate(gradient, &network, known, real, draws)
                });
            }
        });
        learner.step(&mut network, parts.iter_mut(), RATE * (steps - step) as f32 / steps as f32);
        progress();
    }
    network
}

/// Plays a round among players of several kinds, and shows some of its turns beside the real cards.
fn watch(
    cards: &Network<128>,
    declarer: &Bot,
    seed: Seed,
    mut show: impl FnMut(&Knowledge<'_>, World, &mut Draws),
) {
    let mut draws = Draws::new(&seed);
    let mut game = match draws.below(3) {
        0 => Game::new(Rules::STANDARD, Deals::Seeded(seed)).expect("a full seed fits all rules"),
        _ => any_game(seed, &mut draws),
    };
    let field = if draws.below(4) == 0 { &Style::FIELD[..] } else { &[Style::Shrewd] };
    // Each has a style of bidding, and plays its cards by the network of version 1 or else 2.
    let players = PerSeat::from_fn(game.hands().len(), |_| {
        (field[draws.below(field.len())], draws.below(2) == 0)
    });
    while let Some(seat) = bidding(&game) {
        let menu = Auction::of(game.table()).describe(game.hands()[seat.index()]);
        let scores = SHIPPED.bidders[players[seat.index()].0 as usize].scores(&menu);
        let bid = menu.choices[pick(&all_odds(&scores), luck(&mut draws))].0;
        game.advance(Action::Bid { seat, bid }).expect("the bid is legal");
    }
    let Some(contract) = game.table().contract() else { return };
    while game.table().phase() != Phase::Play {
        // In so few worlds the bot would keep to its rule of thumb. The tricks show what more would find.
        let decision =
            declarer.decide(&game.view(contract.declarer), &seed).expect("it is his turn");
        let best = decision.candidates.iter().min_by_key(|it| Reverse(it.millitricks));
        game.advance(best.map_or(decision.action, |it| it.action)).expect("it is legal");
    }

    let mut round = Round::of(game.table()).in_world(&world_of(&game));
    let (mut first, mut second) =
        (card_play::CardMenu::default(), card_play_2::CardMenu::default());
    while !round.is_over() {
        let (seat, choices, view) = (round.turn, round.choices(), game.view(round.turn));
        let known = Knowledge::of(&view).expect("it is the seat's turn");
        if choices.len() > 1 && draws.below(3) == 0 {
            show(&known, world_of(&game), &mut draws);
        }
        let by_network = |place| choices.iter().nth(place).expect("it is one of the choices");
        let card = match players[seat.index()] {
            _ if choices.len() == 1 => by_network(0),
            _ if draws.below(25) == 0 => by_network(draws.below(choices.len())),
            (Style::Careful, _) => greedy::card(&known),
            (_, true) => {
                card_play::describe(&round, choices, &mut first);
                by_network(pick(&all_odds(&SHIPPED.cards.scores(&first)), luck(&mut draws)))
            }
            (_, false) => {
                card_play_2::describe(&round, choices, &mut second);
                by_network(pick(&all_odds(&cards.scores(&second)), luck(&mut draws)))
            }
        };
        round.play(card);
        game.advance(Action::Play { seat, card }).expect("the card is legal");
    }
}

/// Makes the real world likelier than the one that the beliefs stir it into (contrastive divergence).
fn locate(
    gradient: &mut Gradient<32>,
    network: &Network<32>,
    known: &Knowledge<'_>,
    real: World,
    draws: &mut Draws,
) {
    let traces = Traces::of(known);
    let beliefs = Beliefs::new(network, &traces);
    let mut dealt = beliefs.deal(&real);
    beliefs.stir(&mut dealt, EXCHANGES, draws);
    let worlds = [real, beliefs.world(real, &dealt)];
    let hands = worlds.map(|world| beliefs.hands(&world));
    let mut contrast = |right: &[u16], wrong: &[u16]| {
        if right != wrong {
            gradient.push(network, &[], [(right, 1.0), (wrong, -1.0)].into_iter());
        }
    };
    for card in known.unseen {
        let [right, wrong] = worlds.map(|world| traces.of_card(card, holder_of(&world, card)));
        contrast(&right, &wrong);
    }
    for suit in Suit::ALL {
        for holder in (0..known.rules().seat_count()).chain([FACE_DOWN]) {
            let [right, wrong] = hands
                .map(|hands| traces.of_holding(holder, suit, beliefs.holding(hands[holder], suit)));
            contrast(&right, &wrong);
        }
        let [right, wrong] =
            hands.map(|hands| traces.of_division(suit, beliefs.division(&hands, suit)));
        contrast(&right, &wrong);
    }
}
