//! The club's signature on an evening's log, as a C2SP signed note.

use std::fmt;
use std::io::Read;

use super::fold::{Call, Closing};
use super::{Breach, Evening};
use crate::lang::words;
use crate::log::Hash;
use crate::tournament::{SigningKey, TournamentError, VerifyingKey, invalid, read_text};
use crate::verify::Code;

const FIRST_LINE: &str = "amerikaner-replay tournament 1";

/// A signed statement of an evening's log at a roll call. Shown before the dice, it binds the organizer
/// to who is present, and to every result and ruling so far. It prints as the note to keep.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignedHead {
    claim: Claim,
    signatures: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Claim {
    commitment: Hash,
    end: (usize, Hash),
    /// The round that is about to be drawn, how many are present, and the hash of their ids. A closing has none.
    roll: Option<(usize, usize, Hash)>,
    /// The head that a closing after an appeal sets aside.
    replaces: Option<Hash>,
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Claim { commitment, end: (entries, head), roll, replaces } = self;
        writeln!(f, "{FIRST_LINE}\ncommitment {commitment}\nentries {entries} head {head}")?;
        match (roll, replaces) {
            (Some((round, count, ids)), _) => writeln!(f, "round {round} present {count} {ids}"),
            (None, Some(old)) => writeln!(f, "closed in place of {old}"),
            (None, None) => writeln!(f, "closed"),
        }
    }
}

impl SignedHead {
    /// Reads a note. An audit checks its signature.
    pub fn read(input: impl Read + Send) -> Result<SignedHead, TournamentError> {
        let note = read_text(input)?;
        let read = || {
            let (text, signatures) = note.trim().split_once("\n\n")?;
            let words: Vec<_> = text.strip_prefix(FIRST_LINE)?.split_whitespace().collect();
            let [
                "commitment",
                commitment,
                "entries",
                entries,
                "head",
                head,
                "round",
                round,
                "present",
                count,
                ids,
            ] = words[..]
            else {
                return None;
            };
            let claim = Claim {
                commitment: commitment.parse().ok()?,
                end: (entries.parse().ok()?, head.parse().ok()?),
                roll: Some((round.parse().ok()?, count.parse().ok()?, ids.parse().ok()?)),
                replaces: None,
            };
            Some(SignedHead { claim, signatures: format!("{signatures}\n") })
        };
        read().ok_or_else(|| {
            invalid("this is not a signed head, as `tournament roll-call` writes it")
        })
    }

    /// The head that was signed.
    pub fn head(&self) -> Hash {
        self.claim.end.1
    }

    pub(crate) fn commitment(&self) -> Hash {
        self.claim.commitment
    }
}

impl fmt::Display for SignedHead {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.claim, self.signatures)
    }
}

impl Evening {
    /// The roll call before a round, which counts from 1.
    pub(crate) fn call_of(&self, round: usize) -> Option<&Call> {
        self.rounds().iter().map(|round| &round.call).chain(&self.call).nth(round.checked_sub(1)?)
    }

    fn claim_at(&self, round: usize) -> Option<Claim> {
        self.call_of(round).map(|call| self.claim_of(round, call))
    }

    fn claim_of(&self, round: usize, call: &Call) -> Claim {
        let ids: String = call
            .present
            .iter()
            .map(|&number| format!("{}\n", self.members()[usize::from(number)].id))
            .collect();
        let roll = Some((round, call.present.len(), Hash::of(ids.as_bytes())));
        Claim { commitment: self.opening().hash(), end: call.end, roll, replaces: None }
    }

    fn closing_claim(&self) -> Option<Claim> {
        let &Closing { end, replaces, .. } = self.closings.last()?;
        Some(Claim { commitment: self.opening().hash(), end, roll: None, replaces })
    }

    /// Signs the roll call before a round, which counts from 1, if there has been one.
    pub fn signed_head(&self, round: usize, key: &SigningKey) -> Option<SignedHead> {
        self.call_of(round).map(|call| self.sign_call(round, call, key))
    }

    pub(crate) fn sign_call(&self, round: usize, call: &Call, key: &SigningKey) -> SignedHead {
        let claim = self.claim_of(round, call);
        SignedHead { claim, signatures: key.signature_of(&claim.to_string()) }
    }

    /// The entry that signs the last closing.
    #[cfg(feature = "club")]
    pub(crate) fn seal(&self, key: &SigningKey) -> Option<super::Entry> {
        self.closing_claim().map(|claim| super::Entry::Seal(key.signature_of(&claim.to_string())))
    }

    /// Whether the last closing bears signatures, and none that is said to be this key's.
    pub(crate) fn is_sealed_by_other_than(&self, key: &VerifyingKey) -> bool {
        let signatures = self.closings.last().and_then(|closing| closing.signatures.as_deref());
        signatures.is_some_and(|signatures| key.is_stranger_to(signatures))
    }

    pub(crate) fn check_seal(&self, key: &VerifyingKey) -> Result<(), Breach> {
        let signatures = self.closings.last().and_then(|closing| closing.signatures.as_deref());
        let (claim, signatures) = self.closing_claim().zip(signatures).ok_or_else(|| {
            Breach::new(
                Code::SealSignature,
                words!("its closing is not signed", "avslutningen er ikke signert"),
            )
        })?;
        key.check(&claim.to_string(), signatures).map_err(|error| {
            Breach::new(
                Code::SealSignature,
                words!("its seal does not hold: {error}", "seglet holder ikke ({error})"),
            )
        })
    }

    /// Checks that a head which a player kept is one of this log's.
    pub(crate) fn check_head(
        &self,
        SignedHead { claim, signatures }: &SignedHead,
    ) -> Result<(), Breach> {
        self.opening().key().check(&claim.to_string(), signatures).map_err(|error| {
            Breach::new(
                Code::SealSignature,
                words!(
                    "the seal of a roll call does not hold: {error}",
                    "seglet på et opprop holder ikke ({error})"
                ),
            )
        })?;
        let round = claim.roll.map_or(0, |(round, ..)| round);
        let mut calls = self.calls().into_iter().filter(|(_, call)| call.end == claim.end);
        if calls.any(|(round, call)| self.claim_of(round, call) == *claim) {
            return Ok(());
        }
        Err(match self.claim_at(round) {
            Some(own) if own.roll != claim.roll => Breach::new(
                Code::LateCheckIn,
                words!(
                    "those present for round {round} are not those that the club signed for before the dice",
                    "de frammøtte i runde {round} er ikke de som klubben signerte for før terningene"
                ),
            ),
            Some(_) => Breach::new(
                Code::LogRewritten,
                words!(
                    "the log, a result or a ruling before round {round} is not what the club signed for before the dice",
                    "loggen, et resultat eller en avgjørelse før runde {round} er ikke det klubben signerte for før terningene"
                ),
            ),
            None => Breach::new(
                Code::DroppedRound,
                words!(
                    "the club signed a roll call for round {round}, and the log has none",
                    "klubben signerte et opprop til runde {round}, og loggen har ikke noe"
                ),
            ),
        })
    }
}
