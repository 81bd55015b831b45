//! The people that a club knows, from its evenings and its register.

use std::collections::BTreeSet;

use super::full_names::FullNames;
use super::{Attended, Person};
use crate::club::evening_index::{EveningIndex, Visit};
use crate::json::composed;
use crate::lang::words;
use crate::tournament::TournamentError::{self, Disallowed};
use crate::tournament::people::{
    Identities, Revision, Spelling, called, id_from_name, is_numberless, listed, number_key,
    told_apart,
};

pub(in crate::club) struct Directory<'a> {
    pub(super) index: &'a EveningIndex,
    pub(super) register: &'a Identities,
    pub(super) full_names: &'a FullNames,
}

/// One person.
#[derive(Clone)]
pub(in crate::club) struct Known {
    pub(in crate::club) id: String,
    /// What she is shown as.
    pub(in crate::club) name: String,
    pub(super) full_name: Option<String>,
    /// Those that are surely hers. An older release let another take over a number, so not every name that it has had is.
    pub(super) names: Vec<String>,
    /// Oldest first.
    pub(in crate::club) visits: Vec<Visit>,
}

impl Known {
    pub(super) fn is_like(&self, spelling: &Spelling) -> bool {
        self.names.iter().any(|name| Spelling::of(name).is_like(spelling))
    }

    pub(super) fn has_number(&self) -> bool {
        !is_numberless(&self.id)
    }
}

pub(super) fn named(people: &[Known]) -> String {
    listed(people.iter().map(|person| (&*person.id, &*person.name)))
}

impl Directory<'_> {
    fn moves(&self) -> impl Iterator<Item = (&str, &str)> {
        self.register.entries.iter().filter_map(|entry| match &entry.change {
            Revision::Move { id, into, .. } => Some((&**id, &**into)),
            _ => None,
        })
    }

    /// Whoever has this id, or had it.
    pub(super) fn known(&self, id: &str) -> Option<Known> {
        let (register, id) = (self.register, self.register.person(id));
        let ids = register.ids_of(id);
        let moved_in = self.moves().filter(|(_, into)| ids.contains(into)).map(|(from, _)| from);
        let members = BTreeSet::from_iter(ids.iter().copied().chain(moved_in));
        let is_hers = |&visit: &Visit| {
            let (evening, member) = self.index.at(visit);
            register.person_at(evening.opening(), &member.id) == id
        };
        let visits = members.into_iter().flat_map(|member| self.index.visits(member)).copied();
        let mut visits = Vec::from_iter(visits.filter(is_hers));
        visits.sort_unstable();
        let name_at = |&visit: &Visit| &*self.index.at(visit).1.name;
        let latest = name_at(visits.last()?);
        let name = register.name(id).unwrap_or(latest);
        let full_name = ids.iter().find_map(|id| self.full_names.get(*id));
        let own = visits.iter().filter(|&&visit| ids.contains(&&*self.index.at(visit).1.id));
        let earlier = own.map(name_at).filter(|_| register.name(id).is_some());
        let names = BTreeSet::from_iter(earlier.chain([name]).chain(full_name.map(String::as_str)));
        Some(Known {
            id: id.into(),
            name: name.into(),
            full_name: full_name.cloned(),
            names: names.into_iter().map(String::from).collect(),
            visits,
        })
    }

    /// The people behind these ids, each once.
    fn behind<'a>(&'a self, ids: impl Iterator<Item = &'a str>) -> Vec<Known> {
        let people = BTreeSet::from_iter(ids.map(|id| self.register.person(id)));
        people.into_iter().filter_map(|id| self.known(id)).collect()
    }

    /// The ids that the register's entries name, which no evening need have.
    fn registered(&self) -> impl Iterator<Item = &str> {
        self.register.entries.iter().flat_map(|entry| entry.change.ids())
    }

    /// Those who have this member number, or had it: as it is spelt if any do, and else in any spelling.
    pub(super) fn numbered(&self, number: &str) -> Vec<Known> {
        self.known(number).map(|known| vec![known]).unwrap_or_else(|| self.numbered_about(number))
    }

    fn numbered_about(&self, number: &str) -> Vec<Known> {
        let key = number_key(number);
        self.behind(
            self.index
                .ids_numbered(&key)
                .chain(self.registered().filter(|id| number_key(id) == key)),
        )
    }

    /// Those with a name that is like this one.
    pub(super) fn like(&self, name: &str) -> Vec<Known> {
        let (spelling, entries) = (Spelling::of(name), self.register.entries.iter());
        let renamed = entries.filter_map(|entry| match &entry.change {
            Revision::Rename { id, name } => Some((id, name)),
            _ => None,
        });
        let key = spelling.key();
        let others =
            renamed.chain(self.full_names).filter(|(_, name)| Spelling::of(name).key() == key);
        let mut people = self.behind(self.index.ids_spelt(&key).chain(others.map(|(id, _)| &**id)));
        people.retain(|person| person.is_like(&spelling));
        people
    }

    /// Those with this id, or else with this name.
    pub(super) fn all_called(&self, id_or_name: &str) -> Vec<Known> {
        let text = composed(id_or_name.trim());
        let (numbered, mut alike) = (self.numbered(&text), self.like(&text));
        let is_exact = |person: &Known| person.names.iter().any(|name| *name == text);
        let has_exact = alike.iter().any(is_exact);
        alike.retain(|it| {
            if has_exact { is_exact(it) } else { !called(&text, it.names.iter()).is_empty() }
        });
        if numbered.is_empty() { alike } else { numbered }
    }

    /// The only one with this id or name.
    pub(in crate::club) fn called(&self, id_or_name: &str) -> Result<Known, TournamentError> {
        let (mut found, text) = (self.all_called(id_or_name), id_or_name.trim());
        Err(Disallowed(match found.len() {
            1 => return Ok(found.remove(0)),
            0 => words!(
                "the club knows nobody with the id or name {text:?}",
                "klubben kjenner ingen med medlemsnummeret eller navnet {text:?}"
            ),
            _ => words!(
                "which {text:?} is this? Give her id: {}",
                "hvilken {text:?} er dette? Oppgi medlemsnummeret: {}",
                named(&found)
            ),
        }))
    }

    /// An id for a new person without a number. The one that her name gives may be that of one who was renamed.
    pub(super) fn free_id(&self, name: &str) -> String {
        let mut ids = [id_from_name(name)]
            .into_iter()
            .chain((2..).map(|count| id_from_name(&format!("{name} #{count}"))));
        ids.find(|id| {
            self.index.visits(id).is_empty() && self.registered().all(|known| known != id)
        })
        .expect("ids do not run out")
    }

    /// Everybody, by name.
    pub(super) fn everybody(&self) -> Vec<Person> {
        let all = self.behind(self.index.ids().chain(self.registered()));
        let labels = told_apart(all.iter().map(|known| (&*known.id, &*known.name)), false);
        let mut people = Vec::from_iter(
            all.iter().zip(labels).map(|(known, label)| Person { label, ..self.person(known) }),
        );
        people.sort_by_cached_key(|person| (person.name.to_lowercase(), person.id.clone()));
        people
    }

    fn person(&self, known: &Known) -> Person {
        let attended = |&visit: &Visit| {
            let (evening, member) = self.index.at(visit);
            let (tournament, time) = (evening.name().into(), evening.opening().time());
            Attended { tournament, time, id: member.id.clone(), name: member.name.clone() }
        };
        let evenings = Vec::from_iter(known.visits.iter().map(attended));
        let has_met = |other: &Known| {
            other.visits.iter().any(|theirs| known.visits.iter().any(|own| own.0 == theirs.0))
        };
        let alike = self.like(&known.name).into_iter().chain(self.numbered_about(&known.id));
        let names = BTreeSet::from_iter(evenings.iter().map(|evening| &evening.name));
        Person {
            id: known.id.clone(),
            name: known.name.clone(),
            label: known.name.clone(),
            full_name: known.full_name.clone(),
            has_number: known.has_number(),
            former_ids: self.register.ids_of(&known.id)[1..].iter().map(|&id| id.into()).collect(),
            is_bot: known.visits.last().is_some_and(|&visit| self.index.at(visit).1.bot.is_some()),
            may_be: BTreeSet::from_iter(
                alike.filter(|other| !has_met(other)).map(|other| other.id),
            )
            .into_iter()
            .collect(),
            may_be_two: self.register.name(&known.id).is_none()
                && names.iter().any(|name| !known.is_like(&Spelling::of(name))),
            evenings,
        }
    }
}
