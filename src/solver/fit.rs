//! Fits the weights of `order.rs`, and rewrites `order.bin`. `docs/solver.md` has the command.
//!
//! Nodes are sampled from searches with the present weights. Every move of a sampled node is then searched from an empty
//! table, and the weights learn to put first the move whose proof is cheapest.

use rayon::prelude::*;

use super::Solver;
use super::order::{self, CELLS, Sink, Weights};
use super::ranking::Moves;
use super::tests::random_position;
use crate::deal::{Draws, Seed};

/// A move's cells, and the log of how much more it costs to try first than the best one.
type Example = Vec<(Vec<u16>, f32)>;
type Job = Box<dyn FnOnce(&mut Solver) -> Example + Send>;

pub(super) struct Sampler {
    draws: Draws,
    jobs: Vec<Job>,
}

#[derive(Default)]
struct Described(Vec<(u64, Vec<u16>)>);

impl Sink for Described {
    type Shared = ([usize; 4], usize);

    fn share<const K: usize>(&self, cells: [usize; K]) -> Self::Shared {
        (std::array::from_fn(|at| cells.get(at).copied().unwrap_or(0)), K)
    }

    fn card<const K: usize>(
        &mut self,
        card: u64,
        (shared, count): Self::Shared,
        cells: [usize; K],
    ) {
        self.0
            .push((card, shared[..count].iter().chain(&cells).map(|&cell| cell as u16).collect()));
    }
}

impl Sampler {
    /// Larger proofs matter more, and cost more to measure.
    #[inline(never)]
    pub(super) fn offer<const N: usize>(&mut self, moves: &Moves<'_, N>, place: usize, size: u64) {
        if moves.cards.count_ones() < 2
            || size > 500
            || self.draws.below(250) as u64 > (size * size.isqrt()).isqrt()
        {
            return;
        }
        let (node, played, need, mut described) =
            (*moves.node, moves.trick.played, moves.need, Described::default());
        moves.describe(place, &mut described);
        self.jobs.push(Box::new(move |solver| {
            let tried = described.0.iter().map(|&(card, _)| {
                solver.clear();
                solver.search.begin(Some(4000));
                solver.search.duties = [played | card; 6];
                let before = solver.nodes();
                let proof = solver.search_root(&node, need);
                let works =
                    proof.made() == (node.friends >> place & 1 == 1) && !solver.search.stopped;
                // A proof that names fewer ranks serves more nodes later.
                let ranks: u32 = (0..4)
                    .map(|lane| 16 - ((proof.ranks() >> (16 * lane)) as u16).leading_zeros())
                    .sum();
                let cost = (solver.nodes() - before) as f32 + 2.0;
                (cost, works.then(|| cost * (0.1 * ranks as f32).exp()))
            });
            let tried: Vec<_> = tried.collect();
            let working = || tried.iter().filter_map(|&(cost, charged)| Some((cost, charged?)));
            let (cheapest, least_charged) = working()
                .fold((f32::MAX, f32::MAX), |(a, b), (cost, charged)| {
                    (a.min(cost), b.min(charged))
                });
            let loss = |&(cost, charged): &(f32, Option<f32>)| {
                charged.map_or(cost / cheapest + 3.0, |charged| charged / least_charged).ln()
            };
            described
                .0
                .into_iter()
                .zip(&tried)
                .map(|((_, cells), tried)| (cells, loss(tried)))
                .collect()
        }));
    }
}

fn examples(seats: usize, seed: Seed) -> Vec<Example> {
    let mut draws = Draws::new(&seed);
    let seats = if seats == 5 { 5 + draws.below(2) } else { seats };
    let cards = [0, 0, 0, 15 + draws.below(3), 12 + draws.below(2), 10, 8][seats];
    let mut position = random_position(&mut draws, seats, cards);
    if seats == 4 && draws.below(3) == 0 {
        position.team = 0b0101;
    }
    let mut solver = Solver::new();
    solver.search.weights = order::fitted(seats);
    solver.search.sampler = Some(Sampler { draws, jobs: Vec::new() });
    solver.search.begin(Some(40_000));
    let _ = solver.value(&position);
    let jobs = solver.search.sampler.take().unwrap().jobs;
    jobs.into_iter().map(|job| job(&mut solver)).collect()
}

/// Adagrad on the cross-entropy between the softmax of the scores and a target that favours cheap moves.
fn train(examples: &mut [Example], draws: &mut Draws) -> Weights {
    let (mut weights, mut squares) = (vec![0.0f32; CELLS], vec![1.0f32; CELLS]);
    let softmax = |scores: Vec<f32>| {
        let total: f32 = scores.iter().map(|score| score.exp()).sum();
        scores.into_iter().map(move |score| score.exp() / total)
    };
    for epoch in 0..4 {
        draws.shuffle(examples);
        for example in &*examples {
            let scores = example
                .iter()
                .map(|(cells, _)| cells.iter().map(|&cell| weights[usize::from(cell)]).sum())
                .collect();
            let chances: Vec<f32> = softmax(scores).collect();
            let expected: f32 =
                example.iter().zip(&chances).map(|((_, loss), chance)| loss * chance).sum();
            let targets = softmax(example.iter().map(|(_, loss)| -3.0 * loss).collect());
            for (((cells, loss), chance), target) in example.iter().zip(chances).zip(targets) {
                // The later passes turn to what counts, the expected loss, which alone gets stuck.
                let gradient = if epoch < 2 {
                    chance - target
                } else {
                    3.0 * chance * (loss - expected) + 0.1 * (chance - target)
                };
                for cell in cells.iter().map(|&cell| usize::from(cell)) {
                    squares[cell] += gradient * gradient;
                    weights[cell] -= 0.15 * gradient / squares[cell].sqrt();
                }
            }
        }
    }
    std::array::from_fn(|cell| (weights[cell] * 20.0).round() as i8 as u8)
}

#[test]
#[ignore = "rewrites order.bin, and takes minutes"]
fn fit_move_order() {
    let mut file = Vec::new();
    for (seats, deals) in [(3, 3000), (4, 6500), (5, 1500)] {
        let seed = Seed::for_simulation(seats as u64);
        let mut all: Vec<Example> = (0..deals)
            .into_par_iter()
            .flat_map_iter(|deal| examples(seats, seed.derive("fit", deal)))
            .collect();
        println!("{seats} seats: {} examples", all.len());
        let weights = train(&mut all, &mut Draws::new(&seed));
        assert!(weights.iter().any(|&weight| weight != 0));
        file.extend(weights);
    }
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/solver/order.bin"), file).unwrap();
}
