//! Renaming, merging and splitting people. Each is one step, with the open evenings that it bears on.

use std::sync::Arc;

use super::directory::{Directory, Known};
use super::{Person, Register};
use crate::club::{Club, ClubError, Refusal};
use crate::json::composed;
use crate::log::{Record, RecordKind};
use crate::store::Step;
use crate::tournament::evening::{Entry, Mend, check_id, check_name};
use crate::tournament::people::{Amendment, Identities, Revision, member_number};
use crate::tournament::{Evening, Grounds};

const MAX_ENTRIES: usize = 20_000;

/// The register within a step. New entries count at once here, and are stored with the step.
pub(in crate::club) struct Amending<'a> {
    club: &'a Club,
    pub(in crate::club) register: Arc<Identities>,
}

impl<'a> Amending<'a> {
    pub(in crate::club) fn begin(
        club: &'a Club,
        step: &mut Step<'_>,
    ) -> Result<Amending<'a>, ClubError> {
        Ok(Amending { club, register: step.read(&club.register, Register::sound)?? })
    }

    pub(in crate::club) fn look<T>(
        &self,
        step: &mut Step<'_>,
        read: impl FnOnce(&Directory<'_>) -> T,
    ) -> Result<T, ClubError> {
        let (register, full_names) = (&*self.register, &self.club.full_names()?);
        Ok(step
            .read(&self.club.evenings, |index| read(&Directory { index, register, full_names }))?)
    }

    pub(in crate::club) fn add(
        &mut self,
        step: &mut Step<'_>,
        change: Revision,
        grounds: &Grounds,
    ) -> Result<(), ClubError> {
        grounds.check().map_err(Refusal::from)?;
        change.ids().into_iter().try_for_each(check_id).map_err(Refusal::from)?;
        if let Revision::Rename { name, .. } = &change {
            check_name(name).map_err(Refusal::from)?;
        }
        let number = self.register.entries.len() + 1;
        if number > MAX_ENTRIES {
            return Err(Refusal::RegisterFull { most: MAX_ENTRIES }.into());
        }
        let entry = Amendment { number, time: self.club.now(), change, grounds: grounds.clone() };
        step.add(Vec::new(), vec![Record::new(RecordKind::People, entry.to_json().into())]);
        Arc::make_mut(&mut self.register).add(entry);
        Ok(())
    }

    /// Makes a person's id a former one of a number that nobody has.
    pub(in crate::club) fn give_number(
        &mut self,
        step: &mut Step<'_>,
        person: &Known,
        number: &str,
        grounds: &Grounds,
    ) -> Result<(), ClubError> {
        self.add(step, Revision::Merge { id: person.id.clone(), into: number.into() }, grounds)?;
        match self.register.name(&person.id) {
            Some(name) => {
                self.add(step, Revision::Rename { id: number.into(), name: name.into() }, grounds)
            }
            None => Ok(()),
        }
    }

    /// Gives a person her name in the evenings that are not closed, and leaves her one seat in each.
    fn update_evenings(
        &self,
        step: &mut Step<'_>,
        id: &str,
        grounds: &Grounds,
    ) -> Result<(), ClubError> {
        let (person, mut evenings) = self.look(step, |directory| {
            let person = directory.known(id);
            let visits = person.iter().flat_map(|person| &person.visits);
            let open = visits
                .map(|&visit| directory.index.at(visit).0)
                .filter(|evening| !evening.is_closed());
            let open = Vec::from_iter(open.cloned());
            (person, open)
        })?;
        evenings.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let (Some(person), now) = (person, self.club.now()) else { return Ok(()) };
        for evening in evenings {
            let (stored, mut evening) = (evening.records().len(), Arc::unwrap_or_clone(evening));
            let is_hers = |&number: &usize| {
                self.register.person_at(evening.opening(), &evening.members()[number].id)
                    == person.id
            };
            let mut hers = Vec::from_iter((0..evening.members().len()).filter(is_hers));
            // The one that she has played as is the one to stay.
            hers.sort_by_key(|&number| {
                (!evening.members()[number].present, evening.games_with(number).is_empty())
            });
            for &number in hers.iter().skip(1) {
                if evening.members()[number].present && !evening.has_ended() {
                    evening.append(Entry::Withdraw(number as u16), now)?;
                }
            }
            if let Some(&number) =
                hers.first().filter(|&&number| evening.members()[number].name != person.name)
            {
                rename_member(&mut evening, number, &person.name, grounds, now)?;
            }
            step.add(Vec::new(), evening.records()[stored..].to_vec());
        }
        Ok(())
    }
}

/// Nobody may take a name that another has played under.
pub(in crate::club) fn rename_member(
    evening: &mut Evening,
    number: usize,
    to: &str,
    grounds: &Grounds,
    now: u64,
) -> Result<(), ClubError> {
    let (id, from) = (evening.members()[number].id.clone(), evening.members()[number].name.clone());
    evening.append(Entry::Mend(Mend::Rename(number as u16, to.into()), grounds.clone()), now)?;
    match evening.taken_names().last().is_some_and(|act| act.entry == evening.records().len()) {
        true => Err(Refusal::PlayersName { id, from, to: to.into() }.into()),
        false => Ok(()),
    }
}

impl Club {
    /// `work` gives the id of the person that it has changed.
    fn amend(
        &self,
        grounds: &Grounds,
        work: impl Fn(&mut Amending<'_>, &mut Step<'_>) -> Result<String, ClubError>,
    ) -> Result<Person, ClubError> {
        grounds.check().map_err(Refusal::from)?;
        let id = self.store.step(|step| {
            let mut amending = Amending::begin(self, step)?;
            let id = work(&mut amending, step)?;
            amending.update_evenings(step, &id, grounds).map(|()| id)
        })?;
        let id = self.identities()?.person(&id).to_owned();
        let person = self.people()?.into_iter().find(|person| person.id == id);
        Ok(person.ok_or_else(|| Refusal::failed("the register has lost a person"))?)
    }

    /// Gives a person a new name, in the season and in every tournament that is not closed.
    pub fn rename(
        &self,
        id_or_name: &str,
        name: &str,
        grounds: &Grounds,
    ) -> Result<Person, ClubError> {
        let name = composed(name.trim()).into_owned();
        self.amend(grounds, |amending, step| {
            let Known { id, name: old, .. } =
                amending.look(step, |directory| directory.called(id_or_name))??;
            if old != name {
                amending.add(
                    step,
                    Revision::Rename { id: id.clone(), name: name.clone() },
                    grounds,
                )?;
            }
            Ok(id)
        })
    }

    /// [`Club::rename`], but her present name is kept as her full name, which only directors see.
    pub fn give_nickname(
        &self,
        id_or_name: &str,
        nickname: &str,
        grounds: &Grounds,
    ) -> Result<Person, ClubError> {
        let before = self.with_directory(|directory| directory.called(id_or_name))??;
        let person = self.rename(&before.id, nickname, grounds)?;
        if before.full_name.is_some() || before.name == person.name {
            return Ok(person);
        }
        self.change_full_names(|names| drop(names.insert(person.id.clone(), before.name.clone())))?;
        Ok(Person { full_name: Some(before.name), ..person })
    }

    /// Deletes the full name behind a nickname. Logs that she entered under her name keep it.
    pub fn forget(&self, id_or_name: &str, grounds: &Grounds) -> Result<Person, ClubError> {
        let person = self.amend(grounds, |amending, step| {
            let Known { id, name, full_name, .. } =
                amending.look(step, |directory| directory.called(id_or_name))??;
            let change = Revision::Forget { id: id.clone() };
            let is_repeat = amending.register.entries.iter().any(|entry| entry.change == change);
            match full_name {
                Some(_) => amending.add(step, change, grounds)?,
                None if is_repeat => {}
                None => return Err(Refusal::NoFullName { name }.into()),
            }
            Ok(id)
        })?;
        self.change_full_names(|names| {
            names.retain(|id, _| *id != person.id && !person.former_ids.contains(id))
        })?;
        Ok(Person { full_name: None, ..person })
    }

    /// Makes two people one, with the id and the name of `into`. That can also be a member number that nobody has yet.
    pub fn merge(
        &self,
        id_or_name: &str,
        into: &str,
        grounds: &Grounds,
    ) -> Result<Person, ClubError> {
        self.amend(grounds, |amending, step| {
            let (person, other, is_unknown) = amending.look(step, |directory| {
                (
                    directory.called(id_or_name),
                    directory.called(into),
                    directory.all_called(into).is_empty(),
                )
            })?;
            let number = member_number(into)
                .filter(|number| is_unknown && number.contains(|sign: char| sign.is_ascii_digit()));
            let person = person?;
            if let Some(number) = number {
                return amending.give_number(step, &person, &number, grounds).map(|()| number);
            }
            let other = other?;
            if person.id == other.id {
                return Ok(other.id);
            }
            if let Some((tournament, round)) =
                amending.look(step, |directory| directory.shared_round(&person, &other))?
            {
                return Err(Refusal::PlayedTogether {
                    one: person.name,
                    other: other.name,
                    tournament,
                    round,
                }
                .into());
            }
            // She who has asked for a nickname keeps it.
            let name = if person.full_name.is_some() && other.full_name.is_none() {
                &person.name
            } else {
                &other.name
            };
            amending.add(
                step,
                Revision::Merge { id: person.id.clone(), into: other.id.clone() },
                grounds,
            )?;
            if person.name != other.name {
                amending.add(
                    step,
                    Revision::Rename { id: other.id.clone(), name: name.clone() },
                    grounds,
                )?;
            }
            Ok(other.id)
        })
    }

    /// [`Club::merge`], but only into a member number that is nobody else's.
    pub fn give_number(
        &self,
        id_or_name: &str,
        number: &str,
        grounds: &Grounds,
    ) -> Result<Person, ClubError> {
        let (person, owners) = self.with_directory(|directory| {
            (directory.called(id_or_name), directory.all_called(number))
        })?;
        let id = person?.id;
        match owners.into_iter().find(|owner| owner.id != id) {
            Some(owner) => {
                Err(Refusal::NumberTaken { number: number.into(), name: owner.name }.into())
            }
            None => self.merge(&id, number, grounds),
        }
    }

    /// Undoes a merge: the id that was merged into another is a person of her own again.
    pub fn unmerge(&self, former_id: &str, grounds: &Grounds) -> Result<Person, ClubError> {
        let id = composed(former_id.trim()).into_owned();
        self.amend(grounds, |amending, step| {
            let change = Revision::Part { id: id.clone() };
            if amending.register.person(&id) != id {
                let name = amending.look(step, |directory| directory.name_before_merge(&id))?;
                [change]
                    .into_iter()
                    .chain(name)
                    .try_for_each(|it| amending.add(step, it, grounds))?;
            } else if amending.register.entries.iter().all(|entry| entry.change != change) {
                return Err(Refusal::NeverMerged { id: id.clone() }.into());
            }
            Ok(id.clone())
        })
    }

    /// Gives some of a person's tournaments to the one who really played them: somebody that the club knows by
    /// the id or name `into`, or else a new person of that name.
    pub fn split(
        &self,
        id_or_name: &str,
        tournaments: &[&str],
        into: &str,
        grounds: &Grounds,
    ) -> Result<Person, ClubError> {
        self.amend(grounds, |amending, step| {
            let (changes, id) = amending
                .look(step, |directory| directory.moves_of(id_or_name, tournaments, into))??;
            changes.into_iter().try_for_each(|change| amending.add(step, change, grounds))?;
            Ok(id)
        })
    }
}

/// A round that both members were drawn in, unless the evening was called off.
fn round_with(evening: &Evening, members: [usize; 2]) -> Option<u32> {
    let round = evening.rounds().iter().find(|round| {
        members.iter().all(|&it| round.tables.iter().any(|table| table.seats.contains(&Some(it))))
    });
    round.filter(|_| !evening.is_cancelled()).map(|round| round.number)
}

impl Directory<'_> {
    /// Gives back the name that the other had before a merge renamed her, unless she has been renamed since.
    fn name_before_merge(&self, former_id: &str) -> Option<Revision> {
        let changes = Vec::from_iter(self.register.entries.iter().map(|entry| &entry.change));
        let merge = changes
            .iter()
            .rposition(|it| matches!(it, Revision::Merge { id, .. } if id == former_id))?;
        let Revision::Merge { into, .. } = changes[merge] else { return None };
        let name_given = |change: &&Revision| match change {
            Revision::Rename { id, name } if id == into => Some(name.clone()),
            _ => None,
        };
        let given = changes
            .get(merge + 1)
            .and_then(name_given)
            .filter(|_| changes[merge + 2..].iter().all(|it| name_given(it).is_none()))?;
        let first = || Some(self.index.at(*self.index.visits(into).first()?).1.name.clone());
        let name = changes[..merge].iter().rev().find_map(name_given).or_else(first)?;
        let was_the_others =
            self.index.visits(former_id).iter().any(|&it| self.index.at(it).1.name == given)
                || self.register.name(former_id) == Some(&given);
        (was_the_others && name != given).then(|| Revision::Rename { id: into.clone(), name })
    }

    /// A round in which both were drawn, which shows that they are two.
    fn shared_round(&self, one: &Known, other: &Known) -> Option<(String, u32)> {
        let mut pairs = one
            .visits
            .iter()
            .flat_map(|a| other.visits.iter().filter(|b| a.0 == b.0).map(move |b| (*a, *b)));
        pairs.find_map(|(a, b)| {
            let evening = self.index.at(a).0;
            round_with(evening, [a.1, b.1]).map(|round| (evening.name().into(), round))
        })
    }

    fn moves_of(
        &self,
        id_or_name: &str,
        tournaments: &[&str],
        into: &str,
    ) -> Result<(Vec<Revision>, String), ClubError> {
        let (person, name) = (self.called(id_or_name)?, composed(into.trim()).into_owned());
        let other = (!self.all_called(&name).is_empty()).then(|| self.called(&name)).transpose()?;
        if other.as_ref().is_some_and(|other| other.id == person.id) {
            return Err(Refusal::SameName { name }.into());
        }
        let (id, mut changes) = (
            other.as_ref().map_or_else(|| self.free_id(&name), |other| other.id.clone()),
            Vec::new(),
        );
        for tournament in tournaments {
            let evening = self.index.named(&composed(tournament))?;
            match (
                self.member_in(&evening, &person),
                other.as_ref().and_then(|other| self.member_in(&evening, other)),
            ) {
                (Some(number), theirs) => {
                    if let Some(round) =
                        theirs.and_then(|theirs| round_with(&evening, [number, theirs]))
                    {
                        let (tournament, other) = (evening.name().into(), name);
                        return Err(Refusal::PlayedTogether {
                            one: person.name,
                            other,
                            tournament,
                            round,
                        }
                        .into());
                    }
                    changes.push(Revision::Move {
                        id: evening.members()[number].id.clone(),
                        evening: evening.opening().hash(),
                        into: id.clone(),
                    })
                }
                (None, Some(_)) => {}
                (None, None) => {
                    return Err(Refusal::WasNotThere {
                        name: person.name,
                        tournament: evening.name().into(),
                    }
                    .into());
                }
            }
        }
        let name = other.map_or(name, |other| other.name);
        if !changes.is_empty() && self.register.name(&id) != Some(&name) {
            changes.push(Revision::Rename { id: id.clone(), name });
        }
        Ok((changes, id))
    }
}
