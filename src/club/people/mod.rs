//! A club's register of people: who they are, and the entries that put that right.

mod amending;
mod directory;
mod full_names;
mod matching;

use std::sync::Arc;

pub(super) use amending::{Amending, rename_member};
#[cfg(feature = "server")]
pub(super) use directory::Known;
#[cfg(feature = "server")]
pub(crate) use matching::Doubt;
pub(super) use matching::{Identified, Match};
use serde::{Deserialize, Serialize};

use super::{Club, ClubError};
use crate::log::{Fault, Record, RecordKind};
use crate::store::{RecordFold, StoreError};
use crate::tournament::people::{Amendment, Identities};
use directory::Directory;

/// Somebody that the club knows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(all(test, feature = "server"), derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Person {
    /// Her member number, or an id that was made from her name.
    pub id: String,
    /// What she is shown as.
    pub name: String,
    /// Her name, with her id if another has that name too.
    pub label: String,
    /// The name behind her nickname, until it is forgotten.
    pub full_name: Option<String>,
    /// Whether her id is a member number.
    pub has_number: bool,
    /// The ids that were merged into hers.
    pub former_ids: Vec<String>,
    /// Whether a bot played under her name last.
    pub is_bot: bool,
    /// Where she has checked in, oldest first.
    pub evenings: Vec<Attended>,
    /// The ids of others who could be her: they have about her name or number, and never came on the same evening.
    pub may_be: Vec<String>,
    /// Whether her evenings have names that no entry explains, as when another has used her number.
    pub may_be_two: bool,
}

/// One evening of a [`Person`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(all(test, feature = "server"), derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Attended {
    /// Its name.
    pub tournament: String,
    /// When it was opened, in milliseconds since 1970.
    pub time: u64,
    /// Her id there.
    pub id: String,
    /// Her name there.
    pub name: String,
}

/// The register's entries, kept folded.
#[derive(Default)]
pub(super) struct Register {
    identities: Arc<Identities>,
    trouble: Option<Fault>,
}

impl Register {
    pub(super) fn sound(&self) -> Result<Arc<Identities>, StoreError> {
        self.trouble.as_ref().map_or(Ok(self.identities.clone()), |fault| {
            Err(StoreError::Damaged(fault.to_string()))
        })
    }
}

impl RecordFold for Register {
    const KIND: RecordKind = RecordKind::People;

    fn take(&mut self, records: &[Record]) {
        for record in records {
            match Amendment::read(record.data()) {
                Ok(entry) => Arc::make_mut(&mut self.identities).add(entry),
                Err(fault) => self.trouble = Some(fault),
            }
        }
    }
}

impl Club {
    /// Everybody who has checked in to any of the club's tournaments, by name.
    pub fn people(&self) -> Result<Vec<Person>, ClubError> {
        self.with_directory(|directory| directory.everybody())
    }

    /// The games that count as one person's, oldest first.
    #[cfg(feature = "server")]
    pub(super) fn games_of_person(&self, id_or_name: &str) -> Result<Vec<String>, ClubError> {
        self.with_directory(|directory| {
            let mut games = Vec::new();
            for visit in directory.called(id_or_name)?.visits {
                let evening = directory.index.at(visit).0;
                let tables = evening
                    .rounds()
                    .iter()
                    .flat_map(|round| round.tables.iter().zip(evening.credited(round)));
                games.extend(
                    tables
                        .filter(|(_, seats)| seats.contains(&Some(visit.1)))
                        .map(|(table, _)| table.game.clone()),
                );
            }
            Ok(games)
        })?
    }

    pub(super) fn identities(&self) -> Result<Arc<Identities>, ClubError> {
        Ok(self.register.read(&self.store, Register::sound)??)
    }

    /// The nickname of the one person whose full name this is.
    pub(super) fn nickname_for(&self, name: &str) -> Result<Option<String>, ClubError> {
        let found = self.with_directory(|directory| directory.called(name))?;
        Ok(found.ok().filter(|person| person.full_name.is_some()).map(|person| person.name))
    }

    pub(super) fn with_directory<T>(
        &self,
        read: impl FnOnce(&Directory<'_>) -> T,
    ) -> Result<T, ClubError> {
        let (register, full_names) = (&*self.identities()?, &self.full_names()?);
        Ok(self
            .evenings
            .read(&self.store, |index| read(&Directory { index, register, full_names }))?)
    }
}
