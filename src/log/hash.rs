use std::fmt;
use std::str::FromStr;

use crate::deal::Seed;
use crate::engine::{Game, STATE_BYTES};

/// A BLAKE3 hash. It prints and parses as 64 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hash(pub(crate) [u8; 32]);

impl Hash {
    /// What comes before the first hash of a chain.
    pub(crate) const ZERO: Hash = Hash([0; 32]);

    pub(crate) fn of(bytes: &[u8]) -> Hash {
        Hash(*blake3::hash(bytes).as_bytes())
    }

    /// Half of the hash, for sets with an entry for each game.
    pub(crate) fn short(self) -> u128 {
        u128::from_le_bytes(*self.0.first_chunk().expect("a hash has 32 bytes"))
    }

    /// The hash's bytes.
    pub fn to_bytes(self) -> [u8; 32] {
        self.0
    }

    /// The next link of a game's chain. It is keyed so that a player who is shown a head cannot
    /// try hidden cards against it.
    #[inline]
    pub(crate) fn next(&self, key: &Seed, state: &Game, entry: &[u8]) -> Hash {
        const FIXED: usize = 32 + STATE_BYTES;
        let mut input = [0; 128];
        input[..32].copy_from_slice(&self.0);
        state.write_state(input[32..].first_chunk_mut().expect("the state fits"));
        let key = key.to_bytes();
        let hash = match input.get_mut(FIXED..FIXED + entry.len()) {
            Some(room) => {
                room.copy_from_slice(entry);
                blake3::keyed_hash(&key, &input[..FIXED + entry.len()])
            }
            None => {
                blake3::Hasher::new_keyed(&key).update(&input[..FIXED]).update(entry).finalize()
            }
        };
        Hash(*hash.as_bytes())
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

impl fmt::Debug for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Hash {
    type Err = super::Fault;

    fn from_str(text: &str) -> Result<Hash, super::Fault> {
        hex::FromHex::from_hex(text)
            .map(Hash)
            .map_err(|_| super::Fault::malformed("a hash is 64 hex digits"))
    }
}
