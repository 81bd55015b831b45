//! New weights, links and nodes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::chance::Chance;
use super::genes::{Gene, Genes, UNIT};
use crate::bots::neat::genome::{FIRST_HIDDEN, INPUTS, Link, MAX_HIDDEN, MAX_LINKS};
use crate::bots::neat::head::Head;
use crate::deal::Draws;

/// What a population evolves on, and how boldly. Chances are percentages for each child.
pub(super) struct Habitat {
    /// The outputs in use, each with the number of inputs that it sees. Input 0 is the bias.
    pub(super) heads: Vec<(Head, usize)>,
    /// The standard deviation of a new weight, and of a change to one.
    pub(super) deviation: i32,
    /// The chance that a child's weights change, and then the chance for each of them.
    pub(super) perturb: (usize, usize),
    pub(super) add_link: usize,
    pub(super) toggle_link: usize,
    pub(super) split_link: usize,
    pub(super) sprout_node: usize,
}

/// The inputs that a sprouted node reads.
const SPROUT_INPUTS: usize = 8;

/// Numbers for new genes. The same mutation gets the same numbers throughout a generation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Innovations {
    links: u32,
    nodes: u32,
    #[serde(skip)]
    new_links: BTreeMap<(u32, u32), u32>,
    #[serde(skip)]
    splits: BTreeMap<u32, u32>,
}

impl Innovations {
    pub(super) fn end_generation(&mut self) {
        self.new_links.clear();
        self.splits.clear();
    }

    /// Whether every number in these genes has been given out.
    pub(super) fn cover(&self, genes: &Genes) -> bool {
        genes.links().all(|link| link.innovation < self.links)
            && genes.hidden.iter().all(|&node| node - FIRST_HIDDEN < self.nodes)
    }

    fn link(&mut self, from: u32, to: u32) -> u32 {
        *self.new_links.entry((from, to)).or_insert_with(|| next(&mut self.links))
    }

    fn node(&mut self) -> u32 {
        FIRST_HIDDEN + next(&mut self.nodes)
    }

    fn split(&mut self, link: u32) -> u32 {
        *self.splits.entry(link).or_insert_with(|| FIRST_HIDDEN + next(&mut self.nodes))
    }
}

fn next(counter: &mut u32) -> u32 {
    std::mem::replace(counter, *counter + 1)
}

pub(super) struct Mutator<'a> {
    pub(super) habitat: &'a Habitat,
    pub(super) innovations: &'a mut Innovations,
    pub(super) draws: &'a mut Draws,
}

impl Mutator<'_> {
    /// No hidden node, and a link of random weight from each input to each head that sees it.
    pub(super) fn founder(&mut self) -> Genes {
        let mut genes = Genes::default();
        for &(head, inputs) in &self.habitat.heads {
            for input in 0..inputs as u32 {
                let weight = self.draws.noise(self.habitat.deviation);
                self.connect(&mut genes, input, head.node(), weight);
            }
        }
        genes
    }

    pub(super) fn mutate(&mut self, genes: &mut Genes) {
        let Habitat { deviation, perturb, .. } = *self.habitat;
        if self.draws.percent(perturb.0) {
            for Gene { link, .. } in &mut genes.genes {
                if self.draws.percent(perturb.1) {
                    link.weight = link.weight.saturating_add(self.draws.noise(deviation));
                }
            }
        }
        if self.draws.percent(self.habitat.toggle_link) {
            let at = self.draws.below(genes.genes.len());
            genes.genes[at].link.enabled ^= true;
        }
        let has_room = |genes: &Genes| {
            genes.hidden.len() < MAX_HIDDEN && genes.genes.len() + SPROUT_INPUTS + 2 <= MAX_LINKS
        };
        if self.draws.percent(self.habitat.split_link) && has_room(genes) {
            self.split_link(genes);
        }
        if self.draws.percent(self.habitat.sprout_node) && has_room(genes) {
            self.sprout_node(genes);
        }
        if self.draws.percent(self.habitat.add_link) && genes.genes.len() < MAX_LINKS {
            self.add_link(genes);
        }
    }

    /// Joins two nodes of one head, in either direction, so the link may be recurrent.
    fn add_link(&mut self, genes: &mut Genes) {
        let &(head, inputs) = self.draws.pick(&self.habitat.heads);
        let targets = feeding(genes, head);
        let sources: Vec<u32> = (0..inputs as u32).chain(targets.iter().copied()).collect();
        let (from, to) = (*self.draws.pick(&sources), *self.draws.pick(&targets));
        let weight = self.draws.noise(self.habitat.deviation);
        self.connect(genes, from, to, weight);
    }

    /// Puts a node in the middle of a link. Until it gets more links, it changes no positive signal.
    fn split_link(&mut self, genes: &mut Genes) {
        let at = self.draws.below(genes.genes.len());
        let Link { innovation, from, to, weight, enabled } = genes.genes[at].link;
        if enabled {
            let node = self.innovations.split(innovation);
            genes.genes[at].link.enabled = false;
            let place = genes.hidden.iter().position(|&hidden| hidden == to);
            genes.hidden.insert(place.unwrap_or(genes.hidden.len()), node);
            self.connect(genes, from, node, UNIT);
            self.connect(genes, node, to, weight);
        }
    }

    /// Adds a node that reads several inputs and has no say yet. Learning finds a use for such a
    /// node far sooner than for one on a single link.
    fn sprout_node(&mut self, genes: &mut Genes) {
        let &(head, inputs) = self.draws.pick(&self.habitat.heads);
        let node = self.innovations.node();
        genes.hidden.push(node);
        self.connect(genes, 0, node, 0);
        for _ in 0..SPROUT_INPUTS {
            let (input, weight) = (self.draws.below(inputs) as u32, self.draws.noise(UNIT / 2));
            self.connect(genes, input, node, weight);
        }
        self.connect(genes, node, head.node(), 0);
    }

    fn connect(&mut self, genes: &mut Genes, from: u32, to: u32, weight: i32) {
        if genes.links().all(|link| (link.from, link.to) != (from, to)) {
            let innovation = self.innovations.link(from, to);
            let link = Link { innovation, from, to, weight, enabled: true };
            let at = genes.genes.partition_point(|gene| gene.link.innovation < innovation);
            genes.genes.insert(at, Gene { link, mean_square: 0.0, age: 0 });
        }
    }
}

/// A head's node, and the hidden nodes that lead to it.
fn feeding(genes: &Genes, head: Head) -> Vec<u32> {
    let (mut nodes, mut done) = (vec![head.node()], 0);
    while let Some(&node) = nodes.get(done) {
        for link in genes.links().filter(|link| link.to == node && link.from >= INPUTS as u32) {
            if !nodes.contains(&link.from) {
                nodes.push(link.from);
            }
        }
        done += 1;
    }
    nodes
}
