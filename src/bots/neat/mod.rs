//! `neat`, version 1: one evolved network rates every candidate move. What its inputs and outputs
//! mean is frozen, since recorded games and users' genomes depend on it.

pub(crate) mod genome;
pub(crate) mod head;
pub(crate) mod network;
pub(crate) mod player;
pub(crate) mod senses;

use std::fmt;
use std::sync::{Arc, LazyLock};

use self::genome::Genome;
use self::network::Network;
use super::Decision;
use super::knowledge::Knowledge;
use crate::log::{Hash, Record, RecordKind};

/// Every champion that a release has shipped, the newest last. None may ever leave the list: a
/// program that embeds the library can have recorded games without their genome.
static CHAMPIONS: LazyLock<[Neat; 1]> = LazyLock::new(|| {
    [&include_bytes!("champion-1.genome")[..]]
        .map(|bytes| Neat::read(bytes).expect("a shipped genome is whole"))
});

/// A genome that is ready to play.
#[derive(Clone)]
pub(super) struct Neat(Arc<(Record, Hash, Network)>);

impl Neat {
    pub(super) fn champion() -> Neat {
        let [.., newest] = &*CHAMPIONS;
        newest.clone()
    }

    pub(super) fn read(bytes: &[u8]) -> Result<Neat, String> {
        let network = Network::new(&Genome::decode(bytes)?);
        let record = Record::new(RecordKind::Genome, bytes.to_vec());
        let hash = record.hash();
        Ok(Neat(Arc::new((record, hash, network))))
    }

    /// The one that a setting names by its hash, among the shipped champions and `records`.
    pub(super) fn find(setting: &str, records: &[Record]) -> Result<Neat, String> {
        let hash: Hash = (setting.strip_prefix("genome=").and_then(|hex| hex.parse().ok()))
            .ok_or("no such genome was given, and no file is opened here")?;
        if let Some(shipped) = CHAMPIONS.iter().find(|champion| champion.0.1 == hash) {
            return Ok(shipped.clone());
        }
        let mut genomes = records.iter().filter(|record| record.kind() == RecordKind::Genome);
        let found = genomes.find(|record| record.hash() == hash);
        Neat::read(
            found.ok_or("its genome is not stored with the games, or comes after this one")?.data(),
        )
    }

    pub(super) fn record(&self) -> &Record {
        &self.0.0
    }

    pub(super) fn decide(&self, known: &Knowledge<'_>) -> Decision {
        player::decide(&self.0.2, known)
    }
}

/// As a header pins it.
impl fmt::Display for Neat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "genome={}", self.0.1)
    }
}

impl fmt::Debug for Neat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
