//! Signed statements of how long each game was, and what its head was.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::io::Read;

use super::{SigningKey, TournamentError, VerifyingKey, invalid, read_text};
use crate::json::node::composed;
use crate::log::{GameLog, Hash, Record, RecordKind};

const FIRST_LINE: &str = "amerikaner-replay checkpoint 1";

/// Games' ids, lengths and heads under a signature. It prints as the note to publish, and holds no secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    text: String,
    signatures: String,
    /// Whether it lists every game of a store, and not just one.
    pub(crate) is_whole_store: bool,
    pub(crate) games: BTreeMap<String, (u64, Hash)>,
}

/// How a game stands to a checkpoint that lists it.
pub(crate) enum Relation {
    /// It has all that was sealed, and this many entries more.
    Extends(u64),
    /// It lacks this many entries.
    Shortened(u64),
    Rewritten,
}

impl Checkpoint {
    /// Signs one game at one revision, as a server does for each move.
    pub fn of_game(key: &SigningKey, id: &str, revision: u64, head: Hash) -> Checkpoint {
        Checkpoint::sign(key, None, BTreeMap::from([(id.to_owned(), (revision, head))]))
    }

    /// `previous` is none for one game, and for a whole store holds the hash of the seal before, if any.
    fn sign(
        key: &SigningKey,
        previous: Option<Option<Hash>>,
        games: BTreeMap<String, (u64, Hash)>,
    ) -> Checkpoint {
        let mut text = match previous {
            None => format!("{FIRST_LINE}\none game\n"),
            Some(None) => format!("{FIRST_LINE}\nall games\n"),
            Some(Some(previous)) => format!("{FIRST_LINE}\nall games after {previous}\n"),
        };
        for (id, (revision, head)) in &games {
            writeln!(text, "{revision} {head} {id}").expect("a string takes any text");
        }
        let signatures = key.signature_of(&text);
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

    /// The checkpoint as a store keeps it.
    pub fn record(&self) -> Record {
        Record::new(RecordKind::Seal, self.to_string().into_bytes())
    }

    pub(crate) fn relation(&self, log: &GameLog) -> Option<Relation> {
        let &(revision, head) = self.games.get(log.id())?;
        Some(match log.head_at(revision) {
            None => Relation::Shortened(revision - log.revision()),
            Some(found) if found == head => Relation::Extends(log.revision() - revision),
            Some(_) => Relation::Rewritten,
        })
    }
}

impl fmt::Display for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.text, self.signatures)
    }
}

/// Gathers every game of a store for a seal, and refuses a history that contradicts an earlier one.
#[derive(Debug)]
pub struct Sealer {
    earlier: Vec<Checkpoint>,
    games: BTreeMap<String, (u64, Hash)>,
}

impl Sealer {
    /// Starts a seal after those among a store's records, and after others that were kept elsewhere.
    pub fn new(
        records: &[Record],
        kept_elsewhere: Vec<Checkpoint>,
    ) -> Result<Sealer, TournamentError> {
        let seals = records.iter().filter(|record| record.kind() == RecordKind::Seal);
        let mut earlier =
            seals.map(|record| Checkpoint::read(record.data())).collect::<Result<Vec<_>, _>>()?;
        for checkpoint in kept_elsewhere {
            if !earlier.contains(&checkpoint) {
                earlier.push(checkpoint);
            }
        }
        Ok(Sealer { earlier, games: BTreeMap::new() })
    }

    /// Adds a valid game.
    pub fn add(&mut self, log: &GameLog) -> Result<(), TournamentError> {
        for seal in &self.earlier {
            match seal.relation(log) {
                Some(Relation::Shortened(_)) => {
                    return Err(contradiction(log.id(), "is shorter than in", seal));
                }
                Some(Relation::Rewritten) => {
                    return Err(contradiction(log.id(), "has another history than in", seal));
                }
                _ => {}
            }
        }
        self.games.insert(log.id().to_owned(), (log.revision(), log.head()));
        Ok(())
    }

    /// Signs what was added.
    pub fn sign(self, key: &SigningKey) -> Result<Checkpoint, TournamentError> {
        for seal in &self.earlier {
            if let Some(id) = seal.games.keys().find(|id| !self.games.contains_key(*id)) {
                return Err(contradiction(id, "is gone, and was in", seal));
            }
        }
        // Each seal of a growing history covers at least as many entries as those before it.
        let seals = self.earlier.iter().filter(|seal| seal.is_whole_store);
        let newest = seals
            .max_by_key(|seal| seal.games.values().map(|(revision, _)| revision + 1).sum::<u64>());
        Ok(Checkpoint::sign(key, Some(newest.map(Checkpoint::hash)), self.games))
    }
}

fn contradiction(id: &str, how: &str, seal: &Checkpoint) -> TournamentError {
    TournamentError::Contradiction(format!(
        "nothing was signed: the game {id:?} {how} the earlier seal {:.12}",
        seal.hash()
    ))
}
