use std::fmt;
use std::str::FromStr;

/// 256 secret bits: the seed of a game's deals, a game's key, or a key derived from one.
///
/// It parses from 64 hex digits, and prints only through [`Seed::reveal`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Seed([u8; 32]);

impl Seed {
    /// A seed from the operating system.
    #[cfg(feature = "entropy")]
    pub fn random() -> std::io::Result<Seed> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
        Ok(Seed(bytes))
    }

    /// A seed of these bytes.
    pub const fn from_bytes(bytes: [u8; 32]) -> Seed {
        Seed(bytes)
    }

    /// A seed that anyone can guess, for simulations and tests.
    pub fn for_simulation(number: u64) -> Seed {
        Seed([0; 32]).derive("simulation", number)
    }

    /// The secret bytes.
    pub const fn to_bytes(self) -> [u8; 32] {
        self.0
    }

    /// The secret, as 64 hex digits.
    pub fn reveal(&self) -> String {
        hex::encode(self.0)
    }

    /// Seed number `index` for one purpose. It tells nothing of this seed or of the others.
    pub fn derive(&self, purpose: &str, index: u64) -> Seed {
        self.derive_from(purpose, &index.to_le_bytes())
    }

    pub(crate) fn derive_from(&self, purpose: &str, input: &[u8]) -> Seed {
        let mut hasher = blake3::Hasher::new_keyed(&self.0);
        hasher.update(purpose.as_bytes()).update(&[0]).update(input);
        Seed(*hasher.finalize().as_bytes())
    }
}

impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Seed(secret)")
    }
}

/// The text is not 64 hex digits. It is not repeated, since it may be nearly a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a seed is 64 hex digits")]
#[non_exhaustive]
pub struct ParseSeedError;

impl FromStr for Seed {
    type Err = ParseSeedError;

    fn from_str(text: &str) -> Result<Seed, ParseSeedError> {
        hex::FromHex::from_hex(text).map(Seed).map_err(|_| ParseSeedError)
    }
}
