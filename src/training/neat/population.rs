//! Species, shared fitness and the next generation. Nothing here knows of the game.

use serde::{Deserialize, Serialize};

use super::chance::Chance;
use super::genes::Genes;
use super::mutation::{Habitat, Innovations, Mutator};
use crate::deal::Draws;

/// The distance that divides species is steered towards one species for so many members.
const MEMBERS_PER_SPECIES: usize = 12;
const CROSSOVER_PERCENT: usize = 60;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Population {
    pub(super) members: Vec<Genes>,
    /// The fittest member of each species of the last generation.
    representatives: Vec<Genes>,
    /// A member belongs to the first species whose representative is nearer than this.
    threshold: f64,
    innovations: Innovations,
}

impl Population {
    pub(super) fn new(size: usize, habitat: &Habitat, draws: &mut Draws) -> Population {
        let mut innovations = Innovations::default();
        let mut mutator = Mutator { habitat, innovations: &mut innovations, draws };
        let members = (0..size).map(|_| mutator.founder()).collect();
        innovations.end_generation();
        Population { members, representatives: Vec::new(), threshold: 3.0, innovations }
    }

    pub(super) fn species_count(&self) -> usize {
        self.representatives.len()
    }

    /// Whether it can breed: a saved one may have come from anywhere.
    pub(super) fn is_sound(&self) -> bool {
        self.members.iter().all(|genes| {
            !genes.genes.is_empty()
                && genes.genome().check().is_ok()
                && self.innovations.cover(genes)
        })
    }

    /// Replaces the members by their offspring. `fitness` has a positive number for each. The fittest
    /// of each species that breeds lives on unchanged, and the fittest of all always does.
    pub(super) fn breed(&mut self, fitness: &[f64], habitat: &Habitat, draws: &mut Draws) {
        let species = self.speciate(fitness);
        // Each member shares its fitness with its species, so a species cannot win by its size.
        let shared = |members: &Vec<usize>| {
            members.iter().map(|&member| fitness[member]).sum::<f64>() / members.len() as f64
        };
        let quotas = apportion(&species.iter().map(shared).collect::<Vec<_>>(), fitness.len());
        let mut mutator = Mutator { habitat, innovations: &mut self.innovations, draws };
        let mut offspring = Vec::new();
        for (members, quota) in species.iter().zip(quotas).filter(|&(_, quota)| quota > 0) {
            offspring.push(self.members[members[0]].clone());
            let parents = members.len().div_ceil(3);
            for _ in 1..quota {
                let places = [(); 2].map(|()| mutator.draws.below(parents));
                let parent = |place: usize| &self.members[members[place]];
                let mut child = if mutator.draws.percent(CROSSOVER_PERCENT) {
                    let [a, b] = places;
                    parent(a.min(b)).cross(parent(a.max(b)), mutator.draws)
                } else {
                    parent(places[0]).clone()
                };
                mutator.mutate(&mut child);
                offspring.push(child);
            }
        }
        self.innovations.end_generation();
        self.members = offspring;
    }

    /// The members of each species, fittest first. The species come in the order of their fittest.
    fn speciate(&mut self, fitness: &[f64]) -> Vec<Vec<usize>> {
        let mut species: Vec<(&Genes, Vec<usize>)> =
            self.representatives.iter().map(|genes| (genes, Vec::new())).collect();
        for member in best_first(fitness) {
            let genes = &self.members[member];
            match species.iter_mut().find(|(typical, _)| typical.distance(genes) < self.threshold) {
                Some((_, members)) => members.push(member),
                None => species.push((genes, vec![member])),
            }
        }
        let mut species: Vec<Vec<usize>> = species.into_iter().map(|(_, all)| all).collect();
        species.retain(|members| !members.is_empty());
        species.sort_by(|a, b| fitness[b[0]].total_cmp(&fitness[a[0]]));
        self.representatives = species.iter().map(|all| self.members[all[0]].clone()).collect();
        let too_many = species.len() > self.members.len().div_ceil(MEMBERS_PER_SPECIES);
        self.threshold = (self.threshold * if too_many { 1.2 } else { 0.9 }).max(0.5);
        species
    }
}

/// The indices from the highest score down. Equal scores keep their order.
pub(super) fn best_first(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order
}

/// Divides `places` in proportion to `claims`, by Sainte-Laguë's method. The first gets at least one.
fn apportion(claims: &[f64], places: usize) -> Vec<usize> {
    let mut quotas = vec![0; claims.len()];
    quotas[0] = 1;
    for _ in 1..places {
        let quotient = |at: usize| claims[at] / (2 * quotas[at] + 1) as f64;
        let next = (0..claims.len()).rev().max_by(|&a, &b| quotient(a).total_cmp(&quotient(b)));
        quotas[next.expect("there is a species")] += 1;
    }
    quotas
}

#[cfg(test)]
mod tests;
