//! What the feed of all games tells, and its JSON.

use std::sync::Arc;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Position, Update};
use crate::json::{change_entries, object};
use crate::log::{Change, Player, Status};
use crate::rules::Rules;

/// One update of the feed of all games. It holds no secret.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct News {
    /// Resume after this, to get all that follows and nothing twice.
    pub position: Position,
    /// The game's id.
    pub game: Arc<str>,
    /// What happened to it.
    pub kind: NewsKind,
    /// The game's version and the time. Only an entry has more.
    pub update: Update,
    /// Where the game stands after it. An erased game stands nowhere.
    pub status: Option<Status>,
}

/// What a piece of [`News`] is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum NewsKind {
    /// The game was created. Its revision is 0.
    #[non_exhaustive]
    Created { rules: Rules, players: Vec<Player> },
    /// It got an entry.
    Entry,
    /// It got an entry, whose events are left out because a table of its duplicate group may still
    /// play the same cards. Ask for the game's events when the group is done.
    Withheld,
    /// It was erased. Forget what was told of it: the feed no longer has that.
    #[non_exhaustive]
    Erased { why: String },
}

impl Update {
    /// `notice` stands in for the update's own.
    fn entries<M: SerializeMap>(
        &self,
        map: &mut M,
        notice: Option<Notice<'_>>,
    ) -> Result<(), M::Error> {
        map.serialize_entry("revision", &self.version.revision)?;
        map.serialize_entry("head", &self.version.head)?;
        map.serialize_entry("time", &self.time)?;
        map.serialize_entry("hendelser", &self.events)?;
        map.serialize_entry("notice", &notice.or(self.notice.as_ref().map(Notice::Entry)))?;
        if self.timed_out { map.serialize_entry("timedOut", &true) } else { Ok(()) }
    }
}

impl Serialize for Update {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        self.entries(&mut map, None)?;
        map.end()
    }
}

impl Serialize for News {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("position", &self.position)?;
        map.serialize_entry("game", &*self.game)?;
        map.serialize_entry("status", &self.status.map(Status::name))?;
        let notice = match &self.kind {
            NewsKind::Created { rules, players } => Some(Notice::Created(rules, players)),
            NewsKind::Erased { why } => Some(Notice::Erased(why)),
            NewsKind::Withheld => map.serialize_entry("withheld", &true).map(|()| None)?,
            NewsKind::Entry => None,
        };
        self.update.entries(&mut map, notice)?;
        map.end()
    }
}

enum Notice<'a> {
    /// Spelt as in a log.
    Entry(&'a Change),
    Created(&'a Rules, &'a [Player]),
    Erased(&'a str),
}

impl Serialize for Notice<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Notice::Entry(change) => {
                let mut map = out.serialize_map(None)?;
                change_entries(&mut map, change)?;
                map.end()
            }
            Notice::Created(rules, players) => {
                object!(out, { "kind": "created", "regler": rules, "players": players })
            }
            Notice::Erased(why) => object!(out, { "kind": "erased", "why": why }),
        }
    }
}
