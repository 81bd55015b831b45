//! A hash of what a backend keeps beside a game's bytes, for an audit's memory.

use crate::log::Hash;

/// Another platform or compiler may give another hash, which only costs an audit a whole check.
pub(super) fn fingerprint(value: &impl std::hash::Hash) -> Hash {
    let mut bytes = Bytes(Vec::new());
    value.hash(&mut bytes);
    Hash::of(&bytes.0)
}

/// Gathered first, since BLAKE3 is much faster on one long input.
struct Bytes(Vec<u8>);

impl std::hash::Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        Hash::of(&self.0).short() as u64
    }
}
