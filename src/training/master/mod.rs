//! Fits the networks of `master`: first the styles of other bidders by watching them, and then its own
//! bids, cards and beliefs by playing against a mix of itself and them.

mod learner;
mod lessons;
mod reading;
mod second;

use rayon::prelude::*;

use self::learner::Learner;
use self::lessons::Lessons;
use crate::bots::Bot;
use crate::bots::master::bidding::Style;
use crate::bots::master::card_play_2;
use crate::bots::master::weights::{SECOND_BYTES, SHIPPED_BYTES, Weights, from_steps, in_steps};
use crate::deal::{Draws, Seed};

/// A batch is split in this many parts whatever the threads, so that its sums do not depend on them.
const PARTS: u64 = 4;
const AUCTIONS_IN_PART: u64 = 12;
const ROUNDS_IN_PART: u64 = 24;
/// One in this many steps watches other bidders.
const WATCHING: u32 = 10;
/// The size of the first step of each stage. It falls evenly to nothing.
const RATE: f32 = 0.006;

/// The outcome of [`fit_master`].
#[derive(Clone, PartialEq, Eq)]
pub struct MasterWeights(Vec<u8>);

impl MasterWeights {
    /// The file that `master` is built with.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// Whether this program's `master` has these very weights.
    pub fn is_shipped(&self) -> bool {
        self.0 == SHIPPED_BYTES || self.0 == SECOND_BYTES
    }
}

/// [`fit_master`] for version 2: this many steps for its card network, and as many for its beliefs.
pub fn fit_master_2(seed: Seed, steps: u32, mut progress: impl FnMut()) -> MasterWeights {
    let cards = second::fit(seed, steps, &mut progress);
    let beliefs = reading::fit(&from_steps(card_play_2::FACTS, &cards), seed, steps, progress);
    MasterWeights([cards, in_steps(&beliefs)].concat())
}

/// Fits the weights of `master` in this many steps. `progress` is called after each.
/// Equal arguments give equal bytes, on any number of threads.
pub fn fit_master(seed: Seed, steps: u32, mut progress: impl FnMut()) -> MasterWeights {
    let mut draws = Draws::new(&seed.derive("weights", 0));
    let mut weights = Weights::from_fn(|| draws.below(101) as i16 - 50);
    let mut parts: Vec<Lessons> = (0..PARTS).map(|_| Lessons::new(&weights)).collect();
    let mut bidders = weights.bidders.each_ref().map(Learner::new);
    let (mut cards, mut beliefs) = (Learner::new(&weights.cards), Learner::new(&weights.beliefs));
    let named = |name: &str, style| (name.parse::<Bot>().expect("it is one of ours"), style);
    let field = [
        named("pimc:fast", Some(Style::Direct)),
        named("pimc:fast", Some(Style::Direct)),
        named("greedy", Some(Style::Careful)),
        named("greedy", Some(Style::Careful)),
        named("random", None),
    ];

    let watching = steps / WATCHING;
    for step in 0..steps {
        let (seed, is_watching) = (seed.derive("step", step.into()), step < watching);
        parts.par_iter_mut().enumerate().for_each(|(part, lessons)| {
            let seeds =
                |count| (0..count).map(|number| seed.derive("deal", number * PARTS + part as u64));
            match is_watching {
                true => {
                    seeds(AUCTIONS_IN_PART).for_each(|seed| lessons.watch(&weights, &field, seed))
                }
                false => seeds(ROUNDS_IN_PART).for_each(|seed| lessons.play(&weights, seed)),
            }
        });
        let (first, end) = if is_watching { (0, watching) } else { (watching, steps) };
        let rate = RATE * (end - step) as f32 / (end - first) as f32;
        let styles =
            if is_watching { &[Style::Direct, Style::Careful][..] } else { &[Style::Shrewd] };
        for at in styles.iter().map(|&style| style as usize) {
            bidders[at].step(
                &mut weights.bidders[at],
                parts.iter_mut().map(|part| &mut part.bidders[at]),
                rate,
            );
        }
        if !is_watching {
            cards.step(&mut weights.cards, parts.iter_mut().map(|part| &mut part.cards), rate);
            beliefs.step(
                &mut weights.beliefs,
                parts.iter_mut().map(|part| &mut part.beliefs),
                rate / 2.0,
            );
        }
        progress();
    }
    MasterWeights(weights.to_bytes())
}
