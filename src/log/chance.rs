//! Chance from phones: each promises a value, and shows it once all the promises are signed. Specified in `docs/witness.md`.

use serde_bytes::ByteArray;

use super::{Fault, Hash, Header, MAX_NAME_BYTES};
use crate::deal::{Deals, Seed};

/// Three with phones, and one without.
pub(crate) const MAX_ATTEMPTS: usize = 4;

/// One phone's part in a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Pledge {
    /// A seat, or in an evening a member.
    pub(crate) who: u16,
    pub(crate) promise: Hash,
    pub(crate) value: Option<Hash>,
}

pub(super) type PledgeV1 = (u16, ByteArray<32>, Option<ByteArray<32>>);

impl Pledge {
    pub(crate) fn promise_of(value: Hash) -> Hash {
        value.derive("promise", &[0; 8])
    }

    pub(crate) fn is_true(&self) -> bool {
        self.value.is_none_or(|value| Pledge::promise_of(value) == self.promise)
    }

    pub(crate) fn are_kept(all: &[Pledge]) -> bool {
        all.iter().all(|pledge| pledge.value.is_some())
    }

    pub(crate) fn mix(all: &[Pledge]) -> Hash {
        let parts = all.iter().flat_map(|it| [it.promise.0, it.value.unwrap_or(Hash::ZERO).0]);
        Hash::of(Vec::from_iter(parts).as_flattened())
    }

    pub(super) fn to_wire(self) -> PledgeV1 {
        (self.who, self.promise.0.into(), self.value.map(|value| value.0.into()))
    }

    pub(super) fn from_wire((who, promise, value): PledgeV1) -> Pledge {
        Pledge { who, promise: Hash(*promise), value: value.map(|value| Hash(*value)) }
    }
}

/// How a table's seed came from its server's secret and its players' phones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chance {
    pub(crate) secret: Seed,
    /// The line of the public key that signs for the table.
    pub(crate) club: String,
    /// The last one counts.
    pub(crate) attempts: Vec<Vec<Pledge>>,
}

impl Chance {
    #[cfg(feature = "tournament")]
    pub(crate) fn commitment(&self) -> Hash {
        Hash(self.secret.derive("commitment", 0).to_bytes())
    }

    pub(crate) fn pledges(&self) -> &[Pledge] {
        self.attempts.last().map_or(&[], Vec::as_slice)
    }

    pub(crate) fn seed(&self) -> Seed {
        self.secret.derive_from("table", &Pledge::mix(self.pledges()).0)
    }

    pub(super) fn check(&self, header: &Header) -> Result<(), Fault> {
        let seats = header.setup.players.len();
        let is_sound = |attempt: &Vec<Pledge>| {
            attempt.is_sorted_by(|a, b| a.who < b.who)
                && attempt.iter().all(|it| usize::from(it.who) < seats && it.is_true())
        };
        let holds = (1..=MAX_ATTEMPTS).contains(&self.attempts.len())
            && self.club.len() <= MAX_NAME_BYTES
            && self.attempts.iter().all(is_sound)
            && Pledge::are_kept(self.pledges())
            && header.setup.deals == Deals::Seeded(self.seed());
        let cause = "the game's cards are not those that its secret and its phones' values give";
        holds.then_some(()).ok_or_else(|| Fault::malformed(cause))
    }
}
