//! A network's genes, and their bytes as `docs/format.md` specifies them.

use std::collections::BTreeSet;

use super::head::Head;
use crate::log::Hash;

/// The inputs are the nodes below this number. The outputs follow, one for each [`Head`].
pub(crate) const INPUTS: usize = 40;
pub(crate) const FIRST_HIDDEN: u32 = (INPUTS + Head::COUNT) as u32;
/// With the inputs and outputs, that makes 256 nodes.
pub(crate) const MAX_HIDDEN: usize = 256 - FIRST_HIDDEN as usize;
pub(crate) const MAX_LINKS: usize = 4096;

const MAGIC: &[u8; 8] = b"AMGENOME";
const VERSION: u32 = 1;
const CHECKSUM_BYTES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Link {
    /// Links that stem from one mutation have the same number, in whatever genome.
    pub(crate) innovation: u32,
    pub(crate) from: u32,
    pub(crate) to: u32,
    /// In 65,536ths.
    pub(crate) weight: i32,
    pub(crate) enabled: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Genome {
    /// In the order of evaluation. A link that goes against that order is recurrent.
    pub(crate) hidden: Vec<u32>,
    /// By rising innovation number.
    pub(crate) links: Vec<Link>,
}

impl Genome {
    #[cfg(any(feature = "cli", test))]
    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut words = vec![VERSION, self.hidden.len() as u32, self.links.len() as u32];
        words.extend(&self.hidden);
        for link in &self.links {
            let weight = link.weight.cast_unsigned();
            words.extend([link.innovation, link.from, link.to, weight, link.enabled.into()]);
        }
        let mut bytes = MAGIC.to_vec();
        bytes.extend(words.into_iter().flat_map(u32::to_le_bytes));
        bytes.extend(Hash::of(&bytes).to_bytes());
        bytes
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Genome, String> {
        let body =
            bytes.strip_prefix(MAGIC).ok_or("not a genome: it does not start with AMGENOME")?;
        let words: Vec<u32> = body.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let damaged = |cause: String| format!("the genome is damaged: {cause}");
        let (hidden, links, genes) = match words[..] {
            [VERSION, hidden, links, ref genes @ ..] => (hidden as usize, links as usize, genes),
            [version, _, _, ..] => {
                return Err(format!("genome version {version} is not supported by this program"));
            }
            _ => return Err(damaged(format!("it ends after {} bytes", bytes.len()))),
        };
        if hidden > MAX_HIDDEN || links > MAX_LINKS {
            return Err(damaged(format!(
                "it claims {hidden} hidden nodes and {links} links, and the limits are {MAX_HIDDEN} and {MAX_LINKS}"
            )));
        }
        let length = MAGIC.len() + 4 * (3 + hidden + 5 * links) + CHECKSUM_BYTES;
        if bytes.len() != length {
            return Err(damaged(format!("it has {} bytes, and should have {length}", bytes.len())));
        }
        let (checked, checksum) = bytes.split_at(length - CHECKSUM_BYTES);
        if Hash::of(checked).to_bytes() != checksum {
            return Err(damaged("its checksum does not match".into()));
        }
        let link = |&[innovation, from, to, weight, enabled]: &[u32; 5]| match enabled {
            0 | 1 => Ok(Link {
                innovation,
                from,
                to,
                weight: weight.cast_signed(),
                enabled: enabled == 1,
            }),
            _ => Err(damaged(format!("link {innovation} is neither enabled nor disabled"))),
        };
        let links = genes[hidden..].as_chunks().0[..links].iter().map(link);
        let genome =
            Genome { hidden: genes[..hidden].to_vec(), links: links.collect::<Result<_, _>>()? };
        genome.check().map_err(damaged)?;
        Ok(genome)
    }

    /// Whether a network can be built from it.
    pub(crate) fn check(&self) -> Result<(), String> {
        if self.hidden.len() > MAX_HIDDEN || self.links.len() > MAX_LINKS {
            return Err("it is too large".into());
        }
        let mut nodes: BTreeSet<u32> = (0..FIRST_HIDDEN).collect();
        if let Some(node) = self.hidden.iter().find(|&&node| !nodes.insert(node)) {
            return Err(format!("there are two nodes {node}"));
        }
        let mut last = None;
        for &Link { innovation, from, to, .. } in &self.links {
            if last.replace(innovation) >= Some(innovation) {
                return Err(format!("link {innovation} is out of order"));
            }
            if let Some(node) = [from, to].iter().find(|node| !nodes.contains(node)) {
                return Err(format!("link {innovation} names node {node}, which does not exist"));
            }
            if to < INPUTS as u32 {
                return Err(format!("link {innovation} leads to an input"));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn small() -> Genome {
        let link = |innovation, from, to| Link { innovation, from, to, weight: -3, enabled: true };
        Genome { hidden: vec![90], links: vec![link(0, 1, 90), link(4, 90, 40)] }
    }

    #[test]
    fn every_cut_every_flipped_bit_and_any_tail_is_refused() {
        let bytes = small().encode();
        assert_eq!(Genome::decode(&bytes), Ok(small()));
        for at in 0..bytes.len() {
            assert!(Genome::decode(&bytes[..at]).is_err(), "cut at {at}");
            for bit in 0..8 {
                let mut flipped = bytes.clone();
                flipped[at] ^= 1 << bit;
                assert!(Genome::decode(&flipped).is_err(), "bit {bit} of byte {at}");
            }
        }
        assert!(Genome::decode(&[&bytes[..], b"\n"].concat()).is_err());
    }

    #[test]
    fn a_right_checksum_does_not_excuse_impossible_genes() {
        let refusal = |spoil: fn(&mut Genome)| {
            let mut genome = small();
            spoil(&mut genome);
            Genome::decode(&genome.encode()).unwrap_err()
        };
        assert!(refusal(|it| it.hidden.push(90)).ends_with("there are two nodes 90"));
        assert!(refusal(|it| it.hidden.push(3)).ends_with("there are two nodes 3"));
        assert!(refusal(|it| it.hidden.clear()).contains("link 0 names node 90"));
        assert!(refusal(|it| it.hidden.extend(100..300)).contains("201 hidden nodes"));
        assert!(refusal(|it| it.links[1].innovation = 0).ends_with("link 0 is out of order"));
        assert!(refusal(|it| it.links[1].to = 39).ends_with("link 4 leads to an input"));
    }
}
