//! Gradient descent on an integer network. It uses only the float operations that IEEE 754 fixes to
//! the bit, in a fixed order, so every machine learns the same.

use crate::bots::master::network::{CERTAIN, DOUBLING, Menu, Network, Row, UNIT, all_odds, luck};
use crate::bots::master::vectors::with_vectors;
use crate::deal::Draws;

/// No sum of rows wraps below this weight, and no score does.
const LARGEST_WEIGHT: f32 = 3.0;
/// Lets the rows of rare facts fade, which would otherwise keep their random start.
const DECAY: f32 = 0.02;

/// How each weight should move.
pub(super) struct Gradient<const WIDTH: usize>(Vec<Row<f32, WIDTH>>);

impl<const WIDTH: usize> Gradient<WIDTH> {
    pub(super) fn new(network: &Network<WIDTH>) -> Self {
        Gradient(vec![Row([0.0; WIDTH]); network.rows.len()])
    }

    /// Asks for a higher score of each choice by its amount, or a lower one.
    #[inline(always)]
    pub(super) fn push<'a>(
        &mut self,
        network: &Network<WIDTH>,
        shared: &[u16],
        choices: impl Iterator<Item = (&'a [u16], f32)>,
    ) {
        let (base, mut all, last) =
            (network.add([0; WIDTH], shared), [0.0; WIDTH], self.0.len() - 1);
        for (facts, amount) in choices {
            let (sum, output, amount) =
                (network.add(base, facts), network.output(), amount / UNIT as f32);
            let (mut of_rows, of_output) = ([0.0; WIDTH], &mut self.0[last].0);
            for at in 0..WIDTH {
                of_rows[at] = amount * f32::from(output[at] * i16::from(sum[at] > 0));
                of_output[at] += amount * f32::from(sum[at].max(0));
            }
            add(&mut all, &of_rows);
            for &fact in facts {
                add(&mut self.0[usize::from(fact)].0, &of_rows);
            }
        }
        for &fact in shared {
            add(&mut self.0[usize::from(fact)].0, &all);
        }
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
    #[inline(always)]
    pub(super) fn reinforce<T: Copy, const S: usize, const O: usize, const G: usize>(
        &mut self,
        network: &Network<WIDTH>,
        menu: &Menu<T, S, O, G>,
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

#[inline(always)]
fn add<const WIDTH: usize>(to: &mut [f32; WIDTH], more: &[f32; WIDTH]) {
    for at in 0..WIDTH {
        to[at] += more[at];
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
        let weights: Vec<f32> =
            network.weights().map(|weight| f32::from(weight) / UNIT as f32).collect();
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
        let total = &mut gradients.next().expect("there is a gradient").0;
        let mut others: Vec<_> = gradients.collect();
        self.start *= 0.998;
        let scale = 1.0 / (1.0 - self.start);
        let moments = self
            .momentum
            .as_chunks_mut::<W>()
            .0
            .iter_mut()
            .zip(self.squares.as_chunks_mut::<W>().0);
        let weights = self.weights.as_chunks_mut::<W>().0.iter_mut().zip(&mut network.rows);
        with_vectors(
            #[inline(always)]
            || {
                for (row, ((weights, rounded), (momentum, squares))) in
                    weights.zip(moments).enumerate()
                {
                    let mut sum = std::mem::replace(&mut total[row].0, [0.0; W]);
                    for other in &mut others {
                        add(&mut sum, &std::mem::replace(&mut other.0[row].0, [0.0; W]));
                    }
                    for at in 0..W {
                        // The tiny terms keep the numbers out of the subnormal range, where arithmetic is slow.
                        let gradient = sum[at] + 1e-12;
                        momentum[at] = 0.9 * momentum[at] + 0.1 * gradient;
                        squares[at] = 0.998 * squares[at] + 0.002 * gradient * gradient;
                        let push = momentum[at] / ((squares[at] * scale).sqrt() + 0.03);
                        let moved = weights[at] + rate * (push - DECAY * weights[at]);
                        weights[at] = moved.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
                        rounded.0[at] = nearest(weights[at] * UNIT as f32);
                    }
                }
            },
        )
    }
}

/// Rounds a small number. Adding 1.5 × 2²³ leaves it in the low bits, which vectorizes where a cast does not.
#[inline(always)]
fn nearest(number: f32) -> i16 {
    (number + 12_582_912.0).to_bits() as i16
}
