//! Who each arrival is. A name is no identity and a number can be mistyped, so doubt gets a question.

use serde::Serialize;

use super::directory::{Directory, Known, named};
use crate::json::composed;
use crate::lang::{Words, words};
use crate::tournament::people::{Spelling, folded, member_number, number_key};
use crate::tournament::{Arrival, Evening, TournamentError};

/// What must be asked.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(all(test, feature = "server"), derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Doubt {
    /// The number is that of somebody with another name.
    NumberTaken,
    /// Somebody has about that name.
    Alike,
    /// Several have that name.
    Which,
    /// She is said to be new, and nothing tells her from her namesake.
    Namesake,
    /// An earlier one in the list is the same person.
    Twice,
}

pub(in crate::club) enum Match {
    New {
        id: String,
    },
    /// With the number that she is to get.
    Known(Known, Option<String>),
    Doubt(Doubt),
}

/// An arrival, and who she is.
pub(in crate::club) struct Identified {
    pub(in crate::club) name: String,
    pub(in crate::club) number: Option<String>,
    pub(in crate::club) nickname: Option<String>,
    pub(in crate::club) found: Match,
    /// Those that she could be besides.
    pub(in crate::club) candidates: Vec<Known>,
}

impl Identified {
    fn id(&self) -> Option<&str> {
        match &self.found {
            Match::New { id } | Match::Known(Known { id, .. }, _) => Some(id),
            Match::Doubt(_) => None,
        }
    }

    pub(in crate::club) fn question(&self) -> Option<Words> {
        let Match::Doubt(doubt) = self.found else { return None };
        let (name, number, known) =
            (&self.name, self.number.as_deref().unwrap_or_default(), named(&self.candidates));
        Some(match doubt {
            Doubt::NumberTaken => words!(
                "the member number {number} is not that of {name:?}, as far as the club knows. Is she {known}? Check the number, or say who she is",
                "medlemsnummer {number} hører ikke til {name:?}, så vidt klubben vet. Er hun {known}? Sjekk nummeret, eller si hvem hun er"
            ),
            Doubt::Alike => words!(
                "is {name:?} the same person as {known}? Say who she is",
                "er {name:?} samme person som {known}? Si hvem hun er"
            ),
            Doubt::Which => words!(
                "which {name:?} is this: {known}? Say who she is",
                "hvilken {name:?} er dette: {known}? Si hvem hun er"
            ),
            Doubt::Namesake => words!(
                "how is the new {name:?} to be told from {known}? Give her a member number, or a name such as \"{name} (2)\", or say who she is",
                "hvordan skal den nye {name:?} skilles fra {known}? Gi henne et medlemsnummer, eller et navn som \"{name} (2)\", eller si hvem hun er"
            ),
            Doubt::Twice => words!(
                "{name:?} is there twice. Is it one person? Then take her out once. If not, give each a member number, or say who she is",
                "{name:?} står der to ganger. Er det én person, så fjern henne én gang. Hvis ikke, gi hver sitt medlemsnummer, eller si hvem hun er"
            ),
        })
    }
}

fn tidy(text: &str) -> String {
    composed(text.trim()).into_owned()
}

impl Directory<'_> {
    /// Her number in an evening, if she has checked in to it.
    pub(in crate::club) fn member_in(&self, evening: &Evening, person: &Known) -> Option<usize> {
        let visits = person
            .visits
            .iter()
            .rev()
            .filter(|&&visit| self.index.at(visit).0.opening() == evening.opening());
        // The index can be ahead of `evening`. The step is then overtaken, and made again.
        let members =
            visits.filter_map(|&(_, number)| Some((number, evening.members().get(number)?)));
        members.min_by_key(|(_, member)| !member.present).map(|(number, _)| number)
    }

    pub(in crate::club) fn identify(
        &self,
        evening: &Evening,
        arrivals: &[Arrival],
    ) -> Result<Vec<Identified>, TournamentError> {
        // Whoever another in the list surely is, nobody else needs to be asked about.
        let sure =
            arrivals.iter().map(|arrival| self.surely(arrival)).collect::<Result<Vec<_>, _>>()?;
        let taken = Vec::from_iter(sure.iter().flatten().map(|person| person.id.clone()));
        let names = Vec::from_iter(arrivals.iter().map(|arrival| folded(&arrival.name)));
        let (mut all, mut ids) = (Vec::new(), std::collections::HashSet::new());
        for ((arrival, sure), name) in arrivals.iter().zip(sure).zip(&names) {
            let has_namesake = names.iter().filter(|other| *other == name).count() > 1;
            let mut one = self.identify_one(evening, arrival, sure, &taken, has_namesake);
            if one.id().is_some_and(|id| !ids.insert(number_key(id))) {
                one.found = Match::Doubt(Doubt::Twice);
            }
            all.push(one);
        }
        Ok(all)
    }

    /// The one that the director has pointed to, or whose number and name both fit.
    fn surely(&self, arrival: &Arrival) -> Result<Option<Known>, TournamentError> {
        if let Some(id) = &arrival.same_as {
            return self.called(id).map(Some);
        }
        let Some(number) = arrival.id.as_deref().and_then(member_number) else { return Ok(None) };
        let spellings = Vec::from_iter(
            [&arrival.name].into_iter().chain(&arrival.nickname).map(|name| Spelling::of(name)),
        );
        let mut owners = self.numbered(&number);
        owners.retain(|owner| spellings.iter().any(|spelling| owner.is_like(spelling)));
        Ok(owners.pop().filter(|_| owners.is_empty()))
    }

    fn identify_one(
        &self,
        evening: &Evening,
        arrival: &Arrival,
        sure: Option<Known>,
        taken: &[String],
        has_namesake: bool,
    ) -> Identified {
        let (name, number) = (tidy(&arrival.name), arrival.id.as_deref().and_then(member_number));
        let nickname = arrival
            .nickname
            .as_deref()
            .map(tidy)
            .filter(|nickname| !nickname.is_empty() && *nickname != name);
        let owners = number.iter().flat_map(|number| self.numbered(number)).collect::<Vec<_>>();
        let mut alike = Vec::new();
        for person in [&name]
            .into_iter()
            .chain(&nickname)
            .filter(|_| sure.is_none())
            .flat_map(|name| self.like(name))
        {
            if alike.iter().chain(&owners).all(|known: &Known| known.id != person.id) {
                alike.push(person);
            }
        }
        let is_exact = |person: &Known| person.names.contains(&name);
        let is_here = |person: &Known| self.member_in(evening, person).is_some();
        let new = || Match::New {
            id: number.clone().unwrap_or_else(|| self.free_id(nickname.as_ref().unwrap_or(&name))),
        };
        let is_spelt_so =
            |person: &&Known| person.names.iter().any(|own| folded(own) == folded(&name));
        let namesake = alike.iter().find(is_spelt_so).cloned();
        let count = alike.len();
        alike.retain(|person| !taken.contains(&person.id));

        let found = match (sure, &number) {
            (Some(person), _) => {
                let gift = number.clone().filter(|_| owners.is_empty() && !person.has_number());
                Match::Known(person, gift)
            }
            (None, Some(_)) if !owners.is_empty() => {
                alike.splice(0..0, owners);
                Match::Doubt(Doubt::NumberTaken)
            }
            // Two with a number each may share a name. But a mistyped number must not publish a name that is kept out of the logs.
            (None, Some(_))
                if arrival.is_new
                    || alike.iter().all(|it| it.has_number() && it.full_name.is_none()) =>
            {
                new()
            }
            // One without a number is known by her name, so this is no more of a guess than her other check-ins.
            (None, Some(_))
                if count == 1 && is_exact(&alike[0]) && !is_here(&alike[0]) && !has_namesake =>
            {
                Match::Known(alike.remove(0), number.clone())
            }
            (None, Some(_)) => Match::Doubt(Doubt::Alike),
            (None, None) if arrival.is_new => match namesake {
                // The same request again.
                Some(person) if count > 1 && evening.has_just_let_in(&person.id) => {
                    Match::Known(person, None)
                }
                Some(person) if nickname.is_none() => {
                    alike = vec![person];
                    Match::Doubt(Doubt::Namesake)
                }
                _ => new(),
            },
            (None, None) => {
                let has_remark = |person: &Known| Spelling::of(&person.name).has_remark;
                let may_be_meant = |person: &&Known| {
                    is_exact(person)
                        || (has_remark(person)
                            && !Spelling::of(&name).has_remark
                            && !is_here(person))
                };
                match Vec::from_iter(alike.iter().filter(may_be_meant))[..] {
                    [only] if is_exact(only) => Match::Known(only.clone(), None),
                    [_, _, ..] => Match::Doubt(Doubt::Which),
                    _ if !alike.is_empty() => Match::Doubt(Doubt::Alike),
                    _ if namesake.is_some() => Match::Doubt(Doubt::Twice),
                    _ => new(),
                }
            }
        };
        if let Match::Known(person, _) = &found {
            alike.retain(|other| other.id != person.id);
        }
        Identified { name, number, nickname, found, candidates: alike }
    }
}
