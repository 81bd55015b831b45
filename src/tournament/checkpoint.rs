//! Signed statements of how long each game was, and what its head was.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::io::Read;

use super::{SigningKey, TournamentError, VerifyingKey, invalid, read_text};
use crate::json::composed;
use crate::log::{Hash, Record, RecordKind};

const FIRST_LINE: &str = "amerikaner-replay checkpoint 1";

/// Each game's number of entries and head.
pub(crate) type Games = BTreeMap<String, (u64, Hash)>;

/// Games' ids, lengths and heads under a signature. It prints as the note to publish, and holds no secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    text: String,
    pub(crate) signatures: String,
    /// Whether it lists every game of a store, and not just one.
    pub(crate) is_whole_store: bool,
    pub(crate) games: Games,
}

impl Checkpoint {
    /// Signs one game at one revision, as a server does for each move.
    pub fn of_game(key: &SigningKey, id: &str, revision: u64, head: Hash) -> Checkpoint {
        let games = BTreeMap::from([(id.to_owned(), (revision, head))]);
        Checkpoint::write(None, games, |text| key.signature_of(text))
    }

    /// `previous` is none for one game, and for a whole store holds the hash of the seal before, if any.
    pub(super) fn write(
        previous: Option<Option<Hash>>,
        games: Games,
        sign: impl FnOnce(&str) -> String,
    ) -> Checkpoint {
        let mut text = match previous {
            None => format!("{FIRST_LINE}\none game\n"),
            Some(None) => format!("{FIRST_LINE}\nall games\n"),
            Some(Some(previous)) => format!("{FIRST_LINE}\nall games after {previous}\n"),
        };
        for (id, (revision, head)) in &games {
            writeln!(text, "{revision} {head} {id}").expect("a string takes any text");
        }
        let signatures = sign(&text);
        Checkpoint { text, signatures, is_whole_store: previous.is_some(), games }
    }

    /// Reads a note. It is not to be trusted before [`Checkpoint::check_signature`].
    pub fn read(input: impl Read + Send) -> Result<Checkpoint, TournamentError> {
        let note = read_text(input)?;
        let (text, signatures) = note
            .trim()
            .rsplit_once("\n\n")
            .ok_or_else(|| invalid("a checkpoint has its text, a blank line and a signature"))?;
        let mut lines = text.split('\n');
        if lines.next() != Some(FIRST_LINE) {
            return Err(invalid(format!(
                "line 1: expected {FIRST_LINE:?}; this is no checkpoint, or one newer than this program"
            )));
        }
        let is_whole_store = match lines.next().unwrap_or_default() {
            "one game" => false,
            scope if scope.starts_with("all games") => true,
            _ => return Err(invalid("line 2: expected \"all games\" or \"one game\"")),
        };
        let mut games = BTreeMap::new();
        for (line, number) in lines.zip(3..) {
            let game = line.split_once(' ').and_then(|(revision, rest)| {
                let (head, id) = rest.split_once(' ')?;
                Some((id.to_owned(), (revision.parse().ok()?, head.parse().ok()?)))
            });
            if game.is_none_or(|(id, sealed)| games.insert(id, sealed).is_some()) {
                return Err(invalid(format!(
                    "line {number}: expected a length, a head and an id that is not listed before"
                )));
            }
        }
        Ok(Checkpoint {
            text: format!("{text}\n"),
            signatures: format!("{signatures}\n"),
            is_whole_store,
            games,
        })
    }

    /// Checks that this key signed it, and returns what was signed.
    pub fn check_signature(&self, key: &VerifyingKey) -> Result<Checkpoint, TournamentError> {
        key.check(&self.text, &self.signatures).map(|()| self.clone()).or_else(|error| {
            // An editor may have decomposed its letters.
            let recomposed = Checkpoint::read(composed(&self.to_string()).as_bytes())?;
            key.check(&recomposed.text, &recomposed.signatures)
                .map(|()| recomposed)
                .map_err(|_| error)
        })
    }

    /// The BLAKE3 hash of its text, by which the next seal names it.
    pub fn hash(&self) -> Hash {
        Hash::of(self.text.as_bytes())
    }

    /// The number of games that it lists.
    pub fn game_count(&self) -> usize {
        self.games.len()
    }

    /// The id of its game, if it is of one game and not of a whole store.
    pub fn only_game(&self) -> Option<&str> {
        self.games.keys().next().filter(|_| !self.is_whole_store).map(String::as_str)
    }

    /// The whole checkpoint, as a record for a store.
    pub fn record(&self) -> Record {
        Record::new(RecordKind::Seal, self.to_string().into_bytes())
    }
}

impl fmt::Display for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.text, self.signatures)
    }
}
