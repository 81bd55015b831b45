//! A member of the population: its genes, how they cross, and how far apart two members are.

use serde::{Deserialize, Serialize};

use crate::bots::neat::genome::{Genome, Link};
use crate::bots::neat::network::{Network, WEIGHT_BITS};
use crate::deal::Draws;

/// The weight 1.
pub(super) const UNIT: i32 = 1 << WEIGHT_BITS;

/// A link, with what learning remembers of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Gene {
    pub(super) link: Link,
    /// The running mean of its squared gradients, or 0 before the first.
    pub(super) mean_square: f32,
    /// The generations in which it has learnt.
    pub(super) age: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Genes {
    /// In the order of evaluation.
    pub(super) hidden: Vec<u32>,
    /// By rising innovation number.
    pub(super) genes: Vec<Gene>,
}

impl Genes {
    pub(super) fn genome(&self) -> Genome {
        Genome { hidden: self.hidden.clone(), links: self.links().copied().collect() }
    }

    pub(super) fn network(&self) -> Network {
        Network::new(&self.genome())
    }

    pub(super) fn links(&self) -> impl Iterator<Item = &Link> {
        self.genes.iter().map(|gene| &gene.link)
    }

    /// Each gene, with the other's of the same innovation.
    fn aligned<'a>(
        &'a self,
        other: &'a Genes,
    ) -> impl Iterator<Item = (&'a Gene, Option<&'a Gene>)> {
        let mut theirs = other.genes.iter().peekable();
        self.genes.iter().map(move |gene| {
            while theirs.next_if(|it| it.link.innovation < gene.link.innovation).is_some() {}
            (gene, theirs.next_if(|it| it.link.innovation == gene.link.innovation))
        })
    }

    /// A child with the structure of this parent, the fitter. Each weight that both parents have
    /// comes from either.
    pub(super) fn cross(&self, mate: &Genes, draws: &mut Draws) -> Genes {
        let inherit = |(own, theirs): (&Gene, Option<&Gene>)| {
            // A link that only one parent has split does another job in each.
            let theirs = theirs.filter(|theirs| theirs.link.enabled == own.link.enabled);
            *theirs.filter(|_| draws.below(2) == 0).unwrap_or(own)
        };
        Genes { hidden: self.hidden.clone(), genes: self.aligned(mate).map(inherit).collect() }
    }

    /// The genes that only one of them has, plus the mean difference of the others' weights.
    pub(super) fn distance(&self, other: &Genes) -> f64 {
        let (mut shared, mut apart) = (0, 0);
        for (own, theirs) in self.aligned(other) {
            if let Some(theirs) = theirs {
                shared += 1;
                apart += u64::from(own.link.weight.abs_diff(theirs.link.weight));
            }
        }
        let unshared = self.genes.len() + other.genes.len() - 2 * shared;
        unshared as f64 + apart as f64 / f64::from(UNIT) / shared.max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::deal::Seed;

    fn genes(innovations: impl IntoIterator<Item = u32>, weight: i32) -> Genes {
        let link = |innovation| Link { innovation, from: 0, to: 40, weight, enabled: true };
        let gene = |innovation| Gene { link: link(innovation), mean_square: 0.0, age: 0 };
        Genes { hidden: Vec::new(), genes: innovations.into_iter().map(gene).collect() }
    }

    #[test]
    fn a_child_has_the_fitter_structure_and_shared_weights_from_both() {
        let (fitter, mate) = (genes(0..40, 1), genes(20..60, 2));
        let child = fitter.cross(&mate, &mut Draws::new(&Seed::for_simulation(1)));
        assert!(child.links().map(|link| link.innovation).eq(0..40));
        let weights: Vec<i32> = child.links().map(|link| link.weight).collect();
        assert!(!weights[..20].contains(&2));
        assert!(weights[20..].contains(&1) && weights[20..].contains(&2));
    }

    #[test]
    fn distance_counts_unshared_genes_and_weights() {
        let (a, b) = (genes([0, 1, 4], UNIT), genes([0, 2, 4, 7], UNIT / 2));
        assert_eq!([a.distance(&a), a.distance(&b), b.distance(&a)], [0.0, 3.5, 3.5]);
    }
}
