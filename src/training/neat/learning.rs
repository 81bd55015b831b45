//! Gradient steps on lessons, written back to the genes.
//!
//! The floats here see only the four basic operations and square roots, in a fixed order. IEEE 754
//! defines those exactly, so every platform learns the same weights.

use arrayvec::ArrayVec;

use super::genes::{Genes, UNIT};
use super::lessons::{Lesson, Subject};
use crate::bots::neat::genome::INPUTS;
use crate::bots::neat::network::{FRESH, LIMIT, Network, ONE, Probe, State};

/// The lessons behind each step.
const BATCH: usize = 96;
/// The size of a step at first, for the founders' genes and for later ones.
const RATE: f32 = 0.01;
const RATE_OF_NEW_GENES: f32 = 0.002;
/// The generations after which a step is half that.
const HALVING_AGE: f32 = 5.0;
/// A candidate that is rated this much lower is preferred e times less.
const TEMPERATURE: f32 = 0.15;
/// Even a candidate that is out of favour goes on being learnt, so that it can come back.
const LEAST_WEIGHT: f32 = 0.03;

/// The most are a pass, 17 numbers and the two big bids.
type PerCandidate = ArrayVec<f32, 20>;

/// What a network's choices lost against the best in hindsight, summed over lessons that it had not
/// yet learnt from.
#[derive(Clone, Copy, Default)]
pub(super) struct Regret {
    /// On the scale of a bid's rating.
    pub(super) bidding: f64,
    /// In tricks.
    pub(super) play: f64,
}

pub(super) fn learn(genes: &mut Genes, lessons: &[Lesson]) -> Regret {
    let network = genes.network();
    let gradient = vec![0.0; network.terms.len()];
    let mut pupil = Pupil { network, gradient, overwritten: Vec::new(), regret: Regret::default() };
    for batch in lessons.chunks(BATCH) {
        batch.iter().for_each(|lesson| pupil.study(lesson));
        pupil.step(genes);
    }
    genes.genes.iter_mut().for_each(|gene| gene.age = gene.age.saturating_add(1));
    pupil.regret
}

struct Pupil {
    network: Network,
    /// For each of the network's terms, the direction in which its weight would do better.
    gradient: Vec<f32>,
    /// The value that each node had before it was evaluated, in the order of a lesson's evaluations.
    overwritten: Vec<i32>,
    regret: Regret,
}

impl Pupil {
    fn study(&mut self, lesson: &Lesson) {
        let (mut ratings, mut state) = (PerCandidate::new(), FRESH);
        for probe in &lesson.probes {
            let plan = self.network.plan(probe.head);
            self.overwritten.extend(plan.iter().map(|node| state[usize::from(node.slot)]));
            ratings.push(self.network.rate(probe, &mut state) as f32 / ONE as f32);
        }
        let mut errors: PerCandidate = lesson
            .outcomes
            .iter()
            .zip(&ratings)
            .map(|(outcome, rating)| outcome - rating)
            .collect();
        if lesson.subject != Subject::Estimate {
            let odds = preferences(&ratings);
            let best = lesson.outcomes.iter().copied().fold(f32::MIN, f32::max);
            let regret = f64::from(best - mean(&lesson.outcomes, &odds));
            match lesson.subject {
                Subject::Bid => self.regret.bidding += regret,
                _ => self.regret.play += regret,
            }
            // Only differences between candidates count, which takes the luck of the deal out. And
            // they count most among those that the network might choose.
            let weights: PerCandidate = odds.iter().map(|odds| odds + LEAST_WEIGHT).collect();
            let luck = mean(&errors, &weights);
            errors
                .iter_mut()
                .zip(weights)
                .for_each(|(error, weight)| *error = weight * (*error - luck));
        }
        let mut blame = [0.0; FRESH.len()];
        for (probe, error) in lesson.probes.iter().zip(errors).rev() {
            blame[probe.head.node() as usize] += error;
            self.propagate(probe, &mut state, &mut blame);
        }
    }

    /// Undoes the evaluation of one candidate, and passes each node's blame on to what it read. A
    /// recurrent link thus passes it on to an earlier candidate.
    fn propagate(&mut self, probe: &Probe, state: &mut State, blame: &mut [f32; FRESH.len()]) {
        state[..INPUTS].copy_from_slice(&probe.inputs);
        for node in self.network.plan(probe.head).iter().rev() {
            let (slot, before) = (usize::from(node.slot), self.overwritten.pop());
            let value = std::mem::replace(&mut state[slot], before.expect("it was evaluated"));
            let error = std::mem::take(&mut blame[slot]);
            if value == node.floor || value == LIMIT || error == 0.0 {
                continue;
            }
            let terms = &self.network.terms[node.terms.clone()];
            for (term, gradient) in terms.iter().zip(&mut self.gradient[node.terms.clone()]) {
                let source = usize::from(term.source);
                *gradient += error * state[source] as f32;
                if source >= INPUTS {
                    blame[source] += error * term.weight as f32 / UNIT as f32;
                }
            }
        }
    }

    /// RMSprop. A gene's steps shrink as it ages, so old ones settle while new ones find their place.
    fn step(&mut self, genes: &mut Genes) {
        let founders_age = genes.genes[0].age;
        let decayed = |rate: f32, age: u32| rate / (1.0 + age as f32 / HALVING_AGE);
        for (term, gradient) in self.network.terms.iter_mut().zip(&mut self.gradient) {
            let gradient = std::mem::take(gradient) / ONE as f32;
            if gradient == 0.0 {
                continue;
            }
            let gene = &mut genes.genes[usize::from(term.link)];
            let square = gradient * gradient;
            gene.mean_square +=
                (square - gene.mean_square) * if gene.mean_square == 0.0 { 1.0 } else { 0.02 };
            let rate = decayed(RATE, founders_age).max(decayed(RATE_OF_NEW_GENES, gene.age));
            let step = rate * gradient / (gene.mean_square + 1e-6).sqrt();
            term.weight = term.weight.saturating_add((step * UNIT as f32) as i32);
            gene.link.weight = term.weight;
        }
    }
}

/// A softmax, which makes regret a smooth measure.
fn preferences(ratings: &[f32]) -> PerCandidate {
    let best = ratings.iter().copied().fold(f32::MIN, f32::max);
    // (1 + x/16)^16 stands in for `exp`, which differs between platforms.
    let exp = |x: f32| (0..4).fold((1.0 + x / 16.0).max(0.1), |power, _| power * power);
    let odds: PerCandidate =
        ratings.iter().map(|rating| exp((rating - best) / TEMPERATURE)).collect();
    let sum: f32 = odds.iter().sum();
    odds.iter().map(|odds| odds / sum).collect()
}

fn mean(values: &[f32], weights: &[f32]) -> f32 {
    let sum: f32 = values.iter().zip(weights).map(|(value, weight)| value * weight).sum();
    sum / weights.iter().sum::<f32>()
}
