//! Gradient descent on an integer network. It uses only the float operations that IEEE 754 fixes to
//! the bit, in a fixed order, so every machine learns the same.

use crate::bots::master::network::{CERTAIN, DOUBLING, Menu, Network, UNIT, all_odds, luck};
use crate::deal::Draws;

/// No sum of rows wraps below this weight, and no score does.
const LARGEST_WEIGHT: f32 = 3.0;
/// Lets the rows of rare facts fade, which would otherwise keep their random start.
const DECAY: f32 = 0.02;

/// How each weight should move.
pub(super) struct Gradient<const WIDTH: usize>(Vec<[f32; WIDTH]>);

impl<const WIDTH: usize> Gradient<WIDTH> {
    pub(super) fn new(network: &Network<WIDTH>) -> Self {
        Gradient(vec![[0.0; WIDTH]; network.rows.len()])
    }

    /// Asks for a higher score of each choice by its amount, or a lower one.
    pub(super) fn push<'a>(
        &mut self,
        network: &Network<WIDTH>,
        shared: &[u16],
        choices: impl Iterator<Item = (&'a [u16], f32)>,
    ) {
        let (base, mut all, last) =
            (network.add([0; WIDTH], shared), [0.0; WIDTH], self.0.len() - 1);
        let add = |to: &mut [f32; WIDTH], more: &[f32; WIDTH]| {
            to.iter_mut().zip(more).for_each(|(to, more)| *to += more)
        };
        for (facts, amount) in choices {
            let (sum, output, amount) =
                (network.add(base, facts), network.output(), amount / UNIT as f32);
            let (mut of_rows, of_output) = ([0.0; WIDTH], &mut self.0[last]);
            for at in 0..WIDTH {
                of_rows[at] = amount * f32::from(output[at] * i16::from(sum[at] > 0));
                of_output[at] += amount * f32::from(sum[at].max(0));
            }
            add(&mut all, &of_rows);
            facts.iter().for_each(|&fact| add(&mut self.0[usize::from(fact)], &of_rows));
        }
        shared.iter().for_each(|&fact| add(&mut self.0[usize::from(fact)], &all));
    }

    /// Makes the choice at `place` likelier.
    pub(super) fn imitate<T, const S: usize, const O: usize>(
        &mut self,
        network: &Network<WIDTH>,
        menu: &Menu<T, S, O>,
        place: usize,
    ) {
        let shares = shares(&network.scores(menu));
        let amount = |at| f32::from(at == place) - shares[at];
        let choices =
            menu.choices.iter().enumerate().map(|(at, (_, facts))| (&facts[..], amount(at)));
        self.push(network, &menu.shared, choices);
    }

    /// Moves towards scores at which a choice that is `points_to_double` better is twice as likely.
    /// This is a policy gradient over all likely choices, with an unlikely one now and then.
    pub(super) fn reinforce<T: Copy, const S: usize, const O: usize>(
        &mut self,
        network: &Network<WIDTH>,
        menu: &Menu<T, S, O>,
        points_to_double: f32,
        draws: &mut Draws,
        mut points: impl FnMut(T) -> f32,
    ) {
        let scores = network.scores(menu);
        // Trying a choice costs a playout. One below this share is tried by lot, and then counts in full.
        const LIKELY: f32 = 0.08;
        const LEAST: f32 = 0.004;
        let mut is_tried = |share: f32| (luck(draws) as f32) < share / LIKELY * CERTAIN as f32;
        let shares = shares(&scores).into_iter().map(|share| share + LEAST).enumerate();
        let tried: Vec<(usize, f32)> = shares
            .filter(|&(_, share)| is_tried(share))
            .map(|(at, share)| (at, share.max(LIKELY)))
            .collect();
        if tried.len() < 2 {
            return;
        }
        let surprise = |&(at, _): &(usize, f32)| {
            points(menu.choices[at].0) - points_to_double * scores[at] as f32 / DOUBLING as f32
        };
        let surprises: Vec<f32> = tried.iter().map(surprise).collect();
        let weighed = tried.iter().zip(&surprises).map(|((_, say), surprise)| say * surprise);
        let mean = weighed.sum::<f32>() / tried.iter().map(|(_, say)| say).sum::<f32>();
        let choices = tried
            .iter()
            .zip(&surprises)
            .map(|(&(at, say), surprise)| (&menu.choices[at].1[..], say * (surprise - mean)));
        self.push(network, &menu.shared, choices);
    }
}

fn shares(scores: &[i32]) -> Vec<f32> {
    let odds = all_odds(scores);
    let total = odds.iter().sum::<u32>() as f32;
    odds.iter().map(|&odds| odds as f32 / total).collect()
}

/// Adam, on exact copies of a network's weights.
pub(super) struct Learner {
    weights: Vec<f32>,
    momentum: Vec<f32>,
    squares: Vec<f32>,
    /// What is left of the zero that `squares` began as.
    start: f32,
}

impl Learner {
    pub(super) fn new<const W: usize>(network: &Network<W>) -> Learner {
        let weights: Vec<f32> = network
            .rows
            .as_flattened()
            .iter()
            .map(|&weight| f32::from(weight) / UNIT as f32)
            .collect();
        Learner {
            momentum: vec![0.0; weights.len()],
            squares: vec![0.0; weights.len()],
            weights,
            start: 1.0,
        }
    }

    /// Takes one step along the sum of the gradients, and clears them.
    pub(super) fn step<'a, const W: usize>(
        &mut self,
        network: &mut Network<W>,
        mut gradients: impl Iterator<Item = &'a mut Gradient<W>>,
        rate: f32,
    ) {
        let total = gradients.next().expect("there is a gradient").0.as_flattened_mut();
        for other in gradients {
            total
                .iter_mut()
                .zip(other.0.as_flattened_mut())
                .for_each(|(total, other)| *total += std::mem::take(other));
        }
        self.start *= 0.998;
        let (scale, moments) =
            (1.0 / (1.0 - self.start), self.momentum.iter_mut().zip(&mut self.squares));
        let weights = self.weights.iter_mut().zip(network.rows.as_flattened_mut());
        for (((weight, rounded), (momentum, square)), gradient) in weights.zip(moments).zip(total) {
            // The tiny terms keep the numbers out of the subnormal range, where arithmetic is slow.
            let gradient = std::mem::take(gradient) + 1e-12;
            *momentum = 0.9 * *momentum + 0.1 * gradient;
            *square = 0.998 * *square + 0.002 * gradient * gradient;
            let moved =
                *weight + rate * (*momentum / ((*square * scale).sqrt() + 0.03) - DECAY * *weight);
            *weight = moved.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
            *rounded = nearest(*weight * UNIT as f32);
        }
    }
}

/// Rounds a small number. Adding 1.5 × 2²³ leaves it in the low bits, which vectorizes where a cast does not.
fn nearest(number: f32) -> i16 {
    (number + 12_582_912.0).to_bits() as i16
}
