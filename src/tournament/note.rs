//! Ed25519 keys and signatures in the C2SP signed-note format (c2sp.org/signed-note).

use std::fmt;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use ed25519_dalek::Signer;
use sha2::{Digest, Sha256};

use super::{TournamentError, invalid, read_text};
use crate::deal::Seed;
use crate::json::node::composed;

const ED25519: u8 = 1;
const SECRET_PREFIX: &str = "PRIVATE+KEY+";

/// An organizer's secret key.
#[derive(Clone)]
pub struct SigningKey {
    name: String,
    key: ed25519_dalek::SigningKey,
}

/// An organizer's public key. It prints as the line to publish.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyingKey {
    name: String,
    key: ed25519_dalek::VerifyingKey,
}

impl SigningKey {
    /// The key that this random seed gives. The name has no blanks and no `+`.
    pub fn new(name: &str, seed: &Seed) -> Result<SigningKey, TournamentError> {
        if name.is_empty()
            || name.len() > 128
            || name.contains(|sign: char| sign.is_whitespace() || sign.is_control() || sign == '+')
        {
            return Err(invalid(
                "a key's name has 1 to 128 bytes, with no blank and no +, such as klubben.example",
            ));
        }
        Ok(SigningKey {
            name: composed(name).into_owned(),
            key: ed25519_dalek::SigningKey::from_bytes(&seed.to_bytes()),
        })
    }

    /// Reads a key file. An error never quotes it.
    pub fn read(input: impl Read + Send) -> Result<SigningKey, TournamentError> {
        let text = read_text(input)?;
        let key = text.trim().strip_prefix(SECRET_PREFIX).and_then(split_key).and_then(
            |(name, id, bytes)| {
                SigningKey::new(&name, &Seed::from_bytes(bytes))
                    .ok()
                    .filter(|key| key.verifying_key().id() == id)
            },
        );
        key.ok_or_else(|| invalid("this is not a secret key, as `tournament keygen` writes it"))
    }

    /// The secret, as the line of a key file.
    pub fn reveal(&self) -> String {
        format!(
            "{SECRET_PREFIX}{}",
            join_key(&self.name, self.verifying_key().id(), self.key.as_bytes())
        )
    }

    /// The public half.
    pub fn verifying_key(&self) -> VerifyingKey {
        VerifyingKey { name: self.name.clone(), key: self.key.verifying_key() }
    }

    /// The text, which ends in a newline, with a signature below it.
    pub(super) fn sign(&self, text: &str) -> String {
        let signature =
            [&self.verifying_key().id()[..], &self.key.sign(text.as_bytes()).to_bytes()].concat();
        format!("{text}\n— {} {}\n", self.name, BASE64.encode(signature))
    }
}

impl VerifyingKey {
    /// Reads a `.pub` file.
    pub fn read(input: impl Read + Send) -> Result<VerifyingKey, TournamentError> {
        let text = read_text(input)?;
        if text.trim().starts_with(SECRET_PREFIX) {
            return Err(invalid(
                "this is the secret key; checking takes the public one, in the .pub file",
            ));
        }
        let key = split_key(text.trim()).and_then(|(name, id, bytes)| {
            Some(VerifyingKey { name, key: ed25519_dalek::VerifyingKey::from_bytes(&bytes).ok()? })
                .filter(|key| key.id() == id)
        });
        key.ok_or_else(|| invalid("this is not a public key, as `tournament keygen` writes it"))
    }

    fn id(&self) -> [u8; 4] {
        let digest = Sha256::new()
            .chain_update(&self.name)
            .chain_update([b'\n', ED25519])
            .chain_update(self.key)
            .finalize();
        [digest[0], digest[1], digest[2], digest[3]]
    }

    /// Checks that this key signed the text. Others may have signed it too.
    pub(super) fn check(&self, text: &str, signatures: &str) -> Result<(), TournamentError> {
        let own = signatures.lines().filter_map(|line| {
            let (name, signature) = line.strip_prefix("— ")?.trim_end().split_once(' ')?;
            BASE64
                .decode(signature)
                .ok()
                .filter(|bytes| composed(name) == self.name && bytes.starts_with(&self.id()))
        });
        let holds = |bytes: Vec<u8>| {
            ed25519_dalek::Signature::from_slice(&bytes[4..])
                .and_then(|signature| self.key.verify_strict(text.as_bytes(), &signature))
        };
        match own.map(holds).next() {
            Some(Ok(())) => Ok(()),
            Some(Err(_)) => Err(TournamentError::BadSignature(
                "the checkpoint was changed after it was signed".into(),
            )),
            None => Err(TournamentError::BadSignature(format!(
                "the checkpoint is not signed with the key {}+{}",
                self.name,
                hex::encode(self.id())
            ))),
        }
    }
}

fn join_key(name: &str, id: [u8; 4], key: &[u8; 32]) -> String {
    format!("{name}+{}+{}", hex::encode(id), BASE64.encode([&[ED25519][..], key].concat()))
}

fn split_key(line: &str) -> Option<(String, [u8; 4], [u8; 32])> {
    let (name, rest) = line.split_once('+')?;
    let (id, key) = rest.split_once('+')?;
    let key = BASE64.decode(key).ok()?.strip_prefix(&[ED25519])?.try_into().ok()?;
    Some((composed(name).into_owned(), hex::FromHex::from_hex(id).ok()?, key))
}

impl fmt::Display for VerifyingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&join_key(&self.name, self.id(), self.key.as_bytes()))
    }
}

impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("name", &self.name).finish_non_exhaustive()
    }
}
