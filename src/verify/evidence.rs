//! What an auditor brings beside the games.

use crate::deal::Seed;
use crate::tournament::{
    Checkpoint, Commitment, Opening, SignedHead, TournamentError, VerifyingKey,
};
use crate::witness::Testimony;

/// What the auditor got or saw herself. There can be any number of each, and each finds its own games.
///
/// ```
/// use amerikaner_replay::verify::{Audit, EvidenceKind, Grade, Options, Source};
///
/// # let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/released/v2");
/// let mut options = Options::default();
/// options.evidence.add(EvidenceKind::Commitment, &std::fs::read(folder.join("commitment.json"))?)?;
/// options.evidence.dice = vec!["35166241".into(), "22614453".into()];
/// let mut audit = Audit::new(options);
/// audit.check(Source::reader("friday.amlog", std::fs::File::open(folder.join("friday.amlog"))?), |_| {});
/// assert_eq!(audit.finish().verdict(Default::default()).grade, Grade::Proved);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Evidence {
    /// The commitments of evenings, as they were published before the first draw.
    pub openings: Vec<Opening>,
    /// The commitments that fix a whole schedule.
    pub schedules: Vec<Commitment>,
    /// The secrets of such schedules.
    pub secrets: Vec<Seed>,
    /// Each round's outside value, in order, for one commitment after the other.
    pub dice: Vec<String>,
    /// The clubs' public keys. An evening's commitment brings its own.
    pub keys: Vec<VerifyingKey>,
    /// Seals of a game or of a store.
    pub checkpoints: Vec<Checkpoint>,
    /// Seals of roll calls.
    pub signed_heads: Vec<SignedHead>,
    /// What phones saw.
    pub(crate) witnesses: Vec<Testimony>,
    /// Set where nobody said what the files are, so that one which fits nothing is only "could not be used".
    pub may_be_stray: bool,
}

/// What a file of [`Evidence`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum EvidenceKind {
    /// A club's public key.
    Key,
    /// A commitment of either kind.
    Commitment,
    /// A schedule's secret, alone or in its revealed commitment.
    Secret,
    /// What the club has signed: a roll call, a game or a store.
    Seal,
    /// A witness file. Its games, if it has any, must be checked as those of any log.
    Witness,
}

/// The visible ASCII of a file, which is the same in each encoding that is read.
fn ascii(bytes: &[u8], most: usize) -> String {
    bytes
        .iter()
        .take(most)
        .filter(|byte| byte.is_ascii_graphic())
        .map(|&it| char::from(it))
        .collect()
}

impl EvidenceKind {
    /// What a file looks like, also if it is damaged. Its first MiB is enough.
    pub fn of(bytes: &[u8]) -> Option<EvidenceKind> {
        let start = ascii(bytes, 400);
        // A program may have sorted its keys, so the format need not come first.
        let is_commitment =
            || ascii(bytes, 1 << 20).contains(r#""format":"amerikaner-commitment""#);
        Some(match () {
            () if Testimony::is_in(bytes) => EvidenceKind::Witness,
            () if start.starts_with("amerikaner-replaycheckpoint") => EvidenceKind::Seal,
            () if start.starts_with(ROLL_CALL) => EvidenceKind::Seal,
            () if start.starts_with('{') && is_commitment() => EvidenceKind::Commitment,
            () if start.parse::<Seed>().is_ok() => EvidenceKind::Secret,
            () if start.starts_with("PRIVATE+KEY+") => EvidenceKind::Key,
            () if bytes.len() < 4096 && VerifyingKey::read(bytes).is_ok() => EvidenceKind::Key,
            () => return None,
        })
    }
}

const ROLL_CALL: &str = "amerikaner-replaytournament";

impl Evidence {
    /// Adds a file's contents. A copy of what is there changes nothing.
    pub fn add(&mut self, kind: EvidenceKind, bytes: &[u8]) -> Result<(), TournamentError> {
        fn once<T: PartialEq>(all: &mut Vec<T>, new: T) {
            all.extend(Some(new).filter(|new| !all.contains(new)));
        }
        match kind {
            EvidenceKind::Key => once(&mut self.keys, VerifyingKey::read(bytes)?),
            EvidenceKind::Seal if ascii(bytes, 400).starts_with(ROLL_CALL) => {
                once(&mut self.signed_heads, SignedHead::read(bytes)?)
            }
            EvidenceKind::Seal => once(&mut self.checkpoints, Checkpoint::read(bytes)?),
            EvidenceKind::Commitment if Opening::is_file(bytes)? => {
                once(&mut self.openings, Opening::read(bytes)?)
            }
            EvidenceKind::Commitment => {
                let (schedule, secret) = Commitment::read(bytes)?;
                if self.schedules.iter().all(|known| known.hash() != schedule.hash()) {
                    self.schedules.push(schedule);
                }
                self.secrets.extend(secret);
            }
            EvidenceKind::Witness => {
                let read = Testimony::read(bytes)
                    .map_err(|fault| TournamentError::Invalid(fault.to_string()));
                once(&mut self.witnesses, read?)
            }
            EvidenceKind::Secret => self.secrets.push(secret_in(bytes)?),
        }
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        let Evidence { openings, schedules, keys, checkpoints, signed_heads, .. } = self;
        openings.len() + schedules.len() + keys.len() + checkpoints.len() + signed_heads.len() == 0
            && self.witnesses.is_empty()
    }
}

/// The secret in an organizer's own file, or in a revealed commitment.
pub(crate) fn secret_in(bytes: &[u8]) -> Result<Seed, TournamentError> {
    let start = ascii(bytes, 400);
    let secret =
        if start.starts_with('{') { Commitment::read(bytes)?.1 } else { start.parse().ok() };
    secret.ok_or_else(|| TournamentError::Invalid("it holds no secret of 64 hex digits".into()))
}
