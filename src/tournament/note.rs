//! Ed25519 keys and signatures in the C2SP signed-note format (c2sp.org/signed-note).
//!
//! Keys, ids and signature lines are those of the `signed_note` crate. Its `Note` is not used: it
//! refuses a text over 1 MB, which a seal of 12,000 games can be, and it skips every signature
//! after a key's first, good or bad.

use std::fmt;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use signed_note::{Signature, Signer, StandardSigner, StandardVerifier, Verifier};

use super::{TournamentError, invalid, read_text};
use crate::deal::Seed;
use crate::json::composed;

const ED25519: u8 = 1;
const SECRET_PREFIX: &str = "PRIVATE+KEY+";
const MAX_SIGNATURES: usize = 100;

/// An organizer's secret key.
#[derive(Clone)]
pub struct SigningKey {
    signer: StandardSigner,
    /// The line of its file, which the signer does not give back.
    secret: String,
    public: VerifyingKey,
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
        let bad_name = || {
            invalid(
                "a key's name has 1 to 128 bytes, with no blank and no +, such as klubben.example",
            )
        };
        if !signed_note::is_key_name_valid(name)
            || name.len() > 128
            || name.contains(char::is_control)
        {
            return Err(bad_name());
        }
        let (name, seed) = (composed(name).into_owned(), seed.to_bytes());
        let key = ed25519_dalek::SigningKey::from_bytes(&seed).verifying_key();
        // The crate spells out only the secrets that it draws itself.
        let id = signed_note::key_id(&name, &tagged(key.as_bytes()));
        let secret = format!("{SECRET_PREFIX}{name}+{id:08x}+{}", BASE64.encode(tagged(&seed)));
        let signer = StandardSigner::new(&secret).map_err(|_| bad_name())?;
        Ok(SigningKey { signer, secret, public: VerifyingKey { name, key } })
    }

    /// Reads a key file. An error never quotes it.
    pub fn read(input: impl Read + Send) -> Result<SigningKey, TournamentError> {
        let text = read_text(input)?;
        let line = composed(text.trim());
        let key = StandardSigner::new(&line).ok().and_then(|signer| {
            SigningKey::new(signer.name(), &Seed::from_bytes(key_bytes(&line)?)).ok()
        });
        key.ok_or_else(|| invalid("this is not a secret key, as `tournament keygen` writes it"))
    }

    /// The secret, as the line of a key file.
    pub fn reveal(&self) -> String {
        self.secret.clone()
    }

    /// The public half.
    pub fn verifying_key(&self) -> VerifyingKey {
        self.public.clone()
    }

    /// The line that signs a text.
    pub(crate) fn signature_of(&self, text: &str) -> String {
        let bytes = self.signer.sign(text.as_bytes()).expect("Ed25519 signs any text");
        let signature = Signature::new(self.signer.name().into(), self.signer.key_id(), bytes);
        String::from_utf8(signature.expect("a signer's name is valid").to_bytes())
            .expect("a signature's line is text")
    }
}

impl VerifyingKey {
    /// Reads a `.pub` file.
    pub fn read(input: impl Read + Send) -> Result<VerifyingKey, TournamentError> {
        let text = read_text(input)?;
        let line = composed(text.trim());
        if line.starts_with(SECRET_PREFIX) {
            return Err(invalid(
                "this is the secret key; checking takes the public one, in the .pub file",
            ));
        }
        let key = StandardVerifier::new(&line).ok().and_then(|verifier| {
            let key = ed25519_dalek::VerifyingKey::from_bytes(&key_bytes(&line)?).ok()?;
            Some(VerifyingKey { name: verifier.name().into(), key })
        });
        key.ok_or_else(|| invalid("this is not a public key, as `tournament keygen` writes it"))
    }

    /// Whether these are signatures, and all of them in the names of other keys.
    pub(crate) fn is_stranger_to(&self, signatures: &str) -> bool {
        let own = (&*self.name, signed_note::key_id(&self.name, &tagged(self.key.as_bytes())));
        read_signatures(signatures)
            .is_ok_and(|all| !all.is_empty() && all.iter().all(|it| (it.name(), it.id()) != own))
    }

    /// Checks that this key signed the text, and that each of its signatures holds. Others may have
    /// signed it too.
    pub(crate) fn check(&self, text: &str, signatures: &str) -> Result<(), TournamentError> {
        // The crate takes a key of small order, for which anybody can sign.
        if self.key.is_weak() {
            return Err(bad_signature("the key is one that anybody can sign for"));
        }
        let verifier = StandardVerifier::new(&self.to_string()).map_err(invalid)?;
        let (name, id) = (verifier.name(), verifier.key_id());
        let mut own = read_signatures(signatures)?;
        own.retain(|signature| (signature.name(), signature.id()) == (name, id));
        if own.is_empty() {
            Err(bad_signature(format!("the checkpoint is not signed with the key {name}+{id:08x}")))
        } else if own.iter().all(|own| verifier.verify(text.as_bytes(), own.signature())) {
            Ok(())
        } else {
            Err(bad_signature("the checkpoint was changed after it was signed"))
        }
    }
}

fn read_signatures(lines: &str) -> Result<Vec<Signature>, TournamentError> {
    let read = |(line, number): (&str, usize)| {
        if number > MAX_SIGNATURES {
            return Err(bad_signature(format!(
                "the checkpoint has over {MAX_SIGNATURES} signatures"
            )));
        }
        let line = composed(line.trim_end());
        let signature = Signature::from_bytes(line.as_bytes()).ok();
        signature.filter(|_| !line.contains(char::is_control)).ok_or_else(|| {
            bad_signature(format!(
                "only signatures may follow the checkpoint's blank line, and line {number} after it is not one"
            ))
        })
    };
    lines.lines().zip(1..).map(read).collect()
}

fn bad_signature(cause: impl Into<String>) -> TournamentError {
    TournamentError::BadSignature(cause.into())
}

fn tagged(key: &[u8; 32]) -> Vec<u8> {
    [&[ED25519][..], key].concat()
}

/// The key in a line that the crate has accepted, and whose bytes it keeps to itself.
fn key_bytes(line: &str) -> Option<[u8; 32]> {
    // The algorithm's byte and the key are 44 digits of base64.
    BASE64.decode(line.as_bytes().last_chunk::<44>()?).ok()?.last_chunk().copied()
}

impl fmt::Display for VerifyingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&signed_note::new_ed25519_verifier_key(&self.name, &self.key))
    }
}

impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("name", &self.public.name).finish_non_exhaustive()
    }
}
