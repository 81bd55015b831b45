//! The level `seal`: nothing was rewritten or removed since a signed checkpoint.

use std::collections::BTreeSet;

use super::{Finding, Newer};
use crate::log::relation::{History, Relation};
use crate::tournament::{Checkpoint, VerifyingKey};

pub(super) struct Seal {
    checkpoint: Checkpoint,
    unseen: BTreeSet<String>,
}

impl Seal {
    pub(super) fn new(checkpoint: &Checkpoint, key: &VerifyingKey) -> Result<Seal, Box<Finding>> {
        let checkpoint = checkpoint
            .check_signature(key)
            .map_err(|error| Finding::new("seal-signature", error))?;
        Ok(Seal { unseen: checkpoint.games.keys().cloned().collect(), checkpoint })
    }

    /// A bad game has its finding already, and is not missing too.
    pub(super) fn excuse(&mut self, id: &str) {
        self.unseen.remove(id);
    }

    /// What the game has beyond the seal, if it has all that was sealed.
    pub(super) fn check(&mut self, game: &impl History) -> Result<Option<Newer>, Box<Finding>> {
        self.excuse(game.id());
        let newer = |sealed, entries| Some(Newer { game: game.id().to_owned(), sealed, entries });
        let sealed = self.checkpoint.games.get(game.id());
        Err(Box::new(match sealed.map(|&end| game.relation_to(end)) {
            Some(Relation::Extends(0)) => return Ok(None),
            Some(Relation::Extends(entries)) => return Ok(newer(true, entries)),
            None if self.checkpoint.is_whole_store => return Ok(newer(false, game.end().0)),
            None => Finding::unchecked(
                "level-unchecked",
                "the checkpoint is of one other game, so this one was not checked",
            ),
            Some(Relation::Shortened(entries)) => Finding::new(
                "seal-shortened",
                format!("the game is shorter than it was when sealed; entries missing: {entries}"),
            ),
            Some(Relation::Rewritten) => {
                Finding::new("seal-rewritten", "the game does not have the history that was sealed")
            }
        }))
    }

    /// `one_game` is set when the audit looked for one game alone, so that the others are not missed.
    pub(super) fn missing(&self, one_game: Option<&str>, games_read: u64) -> Vec<Finding> {
        let removed = |id: &str| {
            Finding::new("seal-removed", "the game was sealed, and is not there").in_game(id)
        };
        let lists_none = games_read > 0 && self.unseen.len() == self.checkpoint.games.len();
        let means_all =
            one_game.is_none() && self.checkpoint.is_whole_store && !self.unseen.is_empty();
        match one_game {
            Some(id) if self.unseen.contains(id) => vec![removed(id)],
            _ if lists_none && !means_all => vec![Finding::new(
                "seal-other-game",
                "the checkpoint lists none of the games that were checked",
            )],
            Some(_) => Vec::new(),
            None => self.unseen.iter().map(|id| removed(id)).collect(),
        }
    }
}
