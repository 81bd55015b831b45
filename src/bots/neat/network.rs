//! A genome at work. It is all in integers, so every platform gets the same ratings.

use std::collections::BTreeMap;
use std::ops::Range;

use super::genome::{FIRST_HIDDEN, Genome, INPUTS};
use super::head::Head;

/// The value 1, in a node.
pub(crate) const ONE: i32 = 1 << 12;
/// A weight is in units of two to minus this.
pub(crate) const WEIGHT_BITS: u32 = 16;
/// No value goes beyond this, so no sum overflows, whatever the weights.
pub(crate) const LIMIT: i32 = 64 * ONE;

/// One candidate as the network sees it.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    pub(crate) head: Head,
    pub(crate) inputs: [i32; INPUTS],
}

impl Probe {
    #[inline]
    pub(crate) fn new<const N: usize>(head: Head, given: [i32; N]) -> Probe {
        let mut inputs = [0; INPUTS];
        inputs[..N].copy_from_slice(&given);
        Probe { head, inputs }
    }
}

/// Each node's value, by slot: the inputs, the outputs, and the hidden nodes in their order.
pub(crate) type State = [i32; 256];
pub(crate) const FRESH: State = [0; 256];

/// An enabled link, as its target reads it.
#[derive(Clone, Copy)]
pub(crate) struct Term {
    pub(crate) source: u8,
    pub(crate) weight: i32,
    /// Its place among the genome's links.
    #[cfg(feature = "cli")]
    pub(crate) link: u16,
}

#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) slot: u8,
    pub(crate) terms: Range<usize>,
    /// The least value: a hidden node is rectified, and an output is not.
    pub(crate) floor: i32,
}

#[derive(Clone)]
pub(crate) struct Network {
    pub(crate) terms: Vec<Term>,
    /// For each head, the nodes that it depends on, in the order of evaluation.
    plans: Vec<Vec<Node>>,
}

impl Network {
    /// The genome must have passed its check.
    pub(crate) fn new(genome: &Genome) -> Network {
        let hidden: BTreeMap<u32, u32> =
            genome.hidden.iter().copied().zip(FIRST_HIDDEN..).collect();
        let slot = |node: u32| if node < FIRST_HIDDEN { node as u8 } else { hidden[&node] as u8 };
        let mut incoming = vec![Vec::new(); FRESH.len()];
        for (_place, link) in genome.links.iter().enumerate().filter(|(_, link)| link.enabled) {
            incoming[usize::from(slot(link.to))].push(Term {
                source: slot(link.from),
                weight: link.weight,
                #[cfg(feature = "cli")]
                link: _place as u16,
            });
        }
        let (mut terms, mut nodes) = (Vec::new(), Vec::new());
        let outputs = INPUTS as u32..FIRST_HIDDEN;
        for slot in (FIRST_HIDDEN..).take(genome.hidden.len()).chain(outputs) {
            let first = terms.len();
            terms.extend(&incoming[slot as usize]);
            let floor = if slot < FIRST_HIDDEN { -LIMIT } else { 0 };
            nodes.push(Node { slot: slot as u8, terms: first..terms.len(), floor });
        }
        let plan = |head: Head| {
            let (mut needed, mut open) = ([false; FRESH.len()], vec![head.node() as usize]);
            while let Some(slot) = open.pop() {
                if !std::mem::replace(&mut needed[slot], true) {
                    open.extend(incoming[slot].iter().map(|term| usize::from(term.source)));
                }
            }
            nodes.iter().filter(|node| needed[usize::from(node.slot)]).cloned().collect()
        };
        Network { terms, plans: Head::all().map(plan).collect() }
    }

    pub(crate) fn plan(&self, head: Head) -> &[Node] {
        &self.plans[head.index()]
    }

    /// Rates one candidate. A recurrent link reads what an earlier candidate left in `state`.
    #[inline]
    pub(crate) fn rate(&self, probe: &Probe, state: &mut State) -> i32 {
        state[..INPUTS].copy_from_slice(&probe.inputs);
        for node in self.plan(probe.head) {
            let product =
                |term: &Term| i64::from(term.weight) * i64::from(state[usize::from(term.source)]);
            let sum: i64 = self.terms[node.terms.clone()].iter().map(product).sum();
            state[usize::from(node.slot)] =
                (sum >> WEIGHT_BITS).clamp(node.floor.into(), LIMIT.into()) as i32;
        }
        state[probe.head.node() as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::super::genome::{Link, MAX_LINKS};
    use super::*;

    const OUTPUT: u32 = 48;

    fn network(hidden: &[u32], links: &[(u32, u32, i32)]) -> Network {
        let link = |(innovation, &(from, to, weight))| Link {
            innovation,
            from,
            to,
            weight,
            enabled: true,
        };
        Network::new(&Genome {
            hidden: hidden.to_vec(),
            links: (0..).zip(links).map(link).collect(),
        })
    }

    fn ratings<const N: usize>(network: &Network, inputs: [i32; N]) -> [i32; N] {
        let mut state = FRESH;
        inputs.map(|input| network.rate(&Probe::new(Head::TRUMP, [input]), &mut state))
    }

    #[test]
    fn a_hidden_node_is_rectified_and_an_output_is_not() {
        let network = network(&[99], &[(0, 99, 2 << 16), (99, OUTPUT, -1 << 15)]);
        assert_eq!(ratings(&network, [10, -10]), [-10, 0]);
    }

    #[test]
    fn a_link_against_the_order_reads_the_candidate_before() {
        let links = [(0, 98, 1 << 16), (98, 99, 1 << 16), (99, OUTPUT, 1 << 16)];
        assert_eq!(ratings(&network(&[98, 99], &links), [5, 7, 9]), [5, 7, 9]);
        assert_eq!(ratings(&network(&[99, 98], &links), [5, 7, 9]), [0, 5, 7]);
    }

    #[test]
    fn the_largest_weights_saturate_and_do_not_overflow() {
        let mut links = vec![(OUTPUT, OUTPUT, i32::MIN); MAX_LINKS];
        links[0] = (0, OUTPUT, i32::MAX);
        assert_eq!(ratings(&network(&[], &links), [ONE; 3]), [LIMIT, -LIMIT, LIMIT]);
    }
}
