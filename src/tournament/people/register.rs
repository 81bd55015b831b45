//! The log of a club's register of people. Everybody who has checked in is in the register, under the id
//! that she had then, and these entries say where that is not the whole truth.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::lang::{Lang, say};
use crate::log::{Fault, Hash};
use crate::tournament::{Grounds, Opening};

/// One entry. It is stored as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Amendment {
    /// From 1.
    pub(crate) number: usize,
    pub(crate) time: u64,
    pub(crate) change: Revision,
    #[serde(flatten)]
    pub(crate) grounds: Grounds,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Revision {
    Rename {
        id: String,
        name: String,
    },
    Merge {
        id: String,
        into: String,
    },
    /// Undoes a merge.
    Part {
        id: String,
    },
    /// The member with this id in one evening is the person `into`.
    Move {
        id: String,
        evening: Hash,
        into: String,
    },
    /// Her full name is deleted.
    Forget {
        id: String,
    },
}

impl Amendment {
    pub(crate) fn read(bytes: &[u8]) -> Result<Amendment, Fault> {
        let entry: Amendment = serde_json::from_slice(bytes).map_err(|error| {
            Fault::Malformed(format!("an entry of the register of people: {error}"))
        })?;
        entry.grounds.check().map(|()| entry)
    }

    #[cfg(feature = "club")]
    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(self).expect("it has string keys")
    }

    pub(crate) fn describe(&self, lang: Lang) -> String {
        self.change.describe(lang) + &self.grounds.describe(lang)
    }
}

impl Revision {
    pub(crate) fn describe(&self, lang: Lang) -> String {
        match self {
            Revision::Rename { id, name } => {
                say!(
                    lang,
                    "The player with the id {id} is called {name}.",
                    "Spilleren med id {id} heter {name}."
                )
            }
            Revision::Merge { id, into } => say!(
                lang,
                "The ids {id} and {into} are one person's, and the season counts her as {into}.",
                "Id {id} og {into} er samme person, og sesongen fører henne som {into}."
            ),
            Revision::Part { id } => {
                say!(
                    lang,
                    "The id {id} is a person of her own again.",
                    "Id {id} er en egen person igjen."
                )
            }
            Revision::Move { id, evening, into } => say!(
                lang,
                "In the tournament {evening:.12}, the result of the id {id} belongs to {into}.",
                "I turneringen {evening:.12} hører resultatet til id {id} til {into}."
            ),
            Revision::Forget { id } => {
                say!(
                    lang,
                    "The full name of the id {id} is forgotten.",
                    "Det fulle navnet til id {id} er glemt."
                )
            }
        }
    }

    /// The ids that it is about.
    #[cfg(feature = "club")]
    pub(crate) fn ids(&self) -> [&str; 2] {
        match self {
            Revision::Merge { id, into } | Revision::Move { id, into, .. } => [id, into],
            Revision::Rename { id, .. } | Revision::Part { id } | Revision::Forget { id } => {
                [id, id]
            }
        }
    }
}

/// What the entries add up to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Identities {
    pub(crate) entries: Vec<Amendment>,
    /// No chain of these is a circle.
    merged: HashMap<String, String>,
    moved: HashMap<String, HashMap<Hash, String>>,
    names: HashMap<String, String>,
}

impl Identities {
    pub(crate) fn add(&mut self, entry: Amendment) {
        match entry.change.clone() {
            Revision::Rename { id, name } => drop(self.names.insert(id, name)),
            Revision::Merge { id, into } => {
                // A file's entries can have gaps, so an older merge may still stand.
                self.merged.remove(&id);
                if self.person(&into) != id {
                    self.merged.insert(id, into);
                }
            }
            Revision::Part { id } => drop(self.merged.remove(&id)),
            Revision::Move { id, evening, into } => {
                drop(self.moved.entry(id).or_default().insert(evening, into))
            }
            Revision::Forget { .. } => {}
        }
        self.entries.push(entry);
    }

    /// The id that the owner of this one has now.
    pub(crate) fn person<'a>(&'a self, mut id: &'a str) -> &'a str {
        while let Some(into) = self.merged.get(id) {
            id = into;
        }
        id
    }

    /// The same for a member of an evening.
    pub(crate) fn person_at<'a>(&'a self, evening: &Opening, id: &'a str) -> &'a str {
        let moved = self.moved.get(id).and_then(|moved| moved.get(&evening.hash()));
        self.person(moved.map_or(id, String::as_str))
    }

    /// The name that an entry has given her.
    pub(crate) fn name(&self, person: &str) -> Option<&str> {
        self.names.get(person).map(String::as_str)
    }

    /// Every id that is this person's, her present one first.
    #[cfg(feature = "club")]
    pub(crate) fn ids_of<'a>(&'a self, person: &'a str) -> Vec<&'a str> {
        let mut former = Vec::from_iter(
            self.merged.keys().map(String::as_str).filter(|id| self.person(id) == person),
        );
        former.sort_unstable();
        [person].into_iter().chain(former).collect()
    }

    /// The entries that bear on any of these ids, also by way of other entries.
    #[cfg(feature = "club")]
    pub(crate) fn about<'a>(&'a self, ids: impl Iterator<Item = &'a str>) -> Vec<&'a Amendment> {
        let mut ids: std::collections::HashSet<&str> = ids.collect();
        loop {
            let is_about =
                |entry: &&Amendment| entry.change.ids().iter().any(|id| ids.contains(id));
            let (entries, known) =
                (Vec::from_iter(self.entries.iter().filter(is_about)), ids.len());
            ids.extend(entries.iter().flat_map(|entry| entry.change.ids()));
            if ids.len() == known {
                return entries;
            }
        }
    }
}

impl FromIterator<Amendment> for Identities {
    fn from_iter<All: IntoIterator<Item = Amendment>>(entries: All) -> Identities {
        let mut identities = Identities::default();
        entries.into_iter().for_each(|entry| identities.add(entry));
        identities
    }
}
