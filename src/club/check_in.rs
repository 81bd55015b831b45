//! Letting players in to an evening, each as the person that she is.

use super::people::{Amending, Identified, Match, rename_member};
use super::{Attendance, ClubError, Desk, Refusal};
use crate::lang::words;
use crate::log::Player;
use crate::store::Step;
use crate::tournament::evening::{Entry, check_name};
use crate::tournament::people::Revision;
use crate::tournament::{Absence, Arrival, Evening, Grounds, LeftOut};

const MAX_ARRIVALS: usize = 1000;

/// Each arrival as the club knows her, and her number in the evening if she has one.
pub(super) type Recognised = Vec<(Identified, Option<usize>)>;

impl Desk<'_> {
    /// Lets players in for the rounds whose roll is not called yet. If it is not sure who one of them is,
    /// nobody is let in, and the refusal asks.
    pub fn check_in(&self, arrivals: &[Arrival]) -> Result<Attendance, ClubError> {
        self.let_in(arrivals, false)
    }

    /// [`Desk::check_in`] for a list, which does not bring back those who have withdrawn.
    pub fn check_in_roster(&self, arrivals: &[Arrival]) -> Result<Attendance, ClubError> {
        self.let_in(arrivals, true)
    }

    /// Who a check-in would take each arrival for. It stores nothing.
    #[cfg(feature = "server")]
    pub(super) fn recognise(
        &self,
        arrivals: &[Arrival],
    ) -> Result<(Evening, Recognised), ClubError> {
        self.step(|evening, step| {
            Ok((
                evening.clone(),
                recognise(&Amending::begin(self.club, step)?, step, evening, arrivals)?,
            ))
        })
    }

    fn let_in(&self, arrivals: &[Arrival], is_roster: bool) -> Result<Attendance, ClubError> {
        let (attendance, full_names) = self.step(|evening, step| {
            let mut amending = Amending::begin(self.club, step)?;
            let all = recognise(&amending, step, evening, arrivals)?;
            refuse_doubts(&all)?;
            let (mut players, mut ids, mut full_names) = (Vec::new(), Vec::new(), Vec::new());
            let (mut already, mut left_out) = (Vec::new(), Vec::new());
            for ((one, number), Arrival { bot, .. }) in all.into_iter().zip(arrivals) {
                let member = number.map(|number| evening.members()[number].clone());
                if is_roster && member.as_ref().is_some_and(|member| !member.present) {
                    left_out.push(LeftOut { line: None, name: one.name, why: Absence::Withdrawn });
                    continue;
                }
                let (person, name) = self.enrol(&one, &mut amending, step)?;
                let (id, name) = match number.zip(member.as_ref()) {
                    Some((number, member)) => {
                        if one.nickname.is_some() && member.name != name {
                            rename_member(
                                evening,
                                number,
                                &name,
                                &self.at_check_in(),
                                self.club.now(),
                            )?;
                        }
                        (member.id.clone(), evening.members()[number].name.clone())
                    }
                    None => (self.free_place(evening, &person, &mut amending, step)?, name),
                };
                full_names.extend(one.nickname.is_some().then_some((person, one.name)));
                match member.is_some_and(|member| member.present && member.bot == *bot) {
                    true => already.push(id.clone()),
                    false => {
                        players.push((id.clone(), Player { name: Some(name), bot: bot.clone() }))
                    }
                }
                ids.push(id);
            }
            let changed = players.len();
            if changed > 0 {
                evening.append(Entry::CheckIn(players), self.club.now())?;
            }
            Ok((
                Attendance { already, left_out, ..Attendance::of(evening, &ids, changed) },
                full_names,
            ))
        })?;
        if !full_names.is_empty() {
            self.club.change_full_names(|names| names.extend(full_names.clone()))?;
        }
        Ok(attendance)
    }

    fn at_check_in(&self) -> Grounds {
        Grounds::new(self.director.as_deref().unwrap_or("the desk"), "given at check-in")
    }

    /// Tells the register of a number or a nickname that is new. Gives her id and the name to show.
    fn enrol(
        &self,
        one: &Identified,
        amending: &mut Amending<'_>,
        step: &mut Step<'_>,
    ) -> Result<(String, String), ClubError> {
        check_name(&one.name).map_err(Refusal::from)?;
        let (person, number) = match &one.found {
            Match::New { id } => {
                return Ok((id.clone(), one.nickname.as_ref().unwrap_or(&one.name).clone()));
            }
            Match::Known(person, number) => (person, number),
            Match::Doubt(_) => unreachable!("doubts were refused"),
        };
        if let Some(number) = number {
            amending.give_number(step, person, number, &self.at_check_in())?;
        }
        let (id, name) =
            (number.as_ref().unwrap_or(&person.id), one.nickname.as_ref().unwrap_or(&person.name));
        if *name != person.name {
            amending.add(
                step,
                Revision::Rename { id: id.clone(), name: name.clone() },
                &self.at_check_in(),
            )?;
        }
        Ok((id.clone(), name.clone()))
    }

    /// Her id in this evening. Her own is taken if another came in under it, and has since been split from her.
    fn free_place(
        &self,
        evening: &Evening,
        person: &str,
        amending: &mut Amending<'_>,
        step: &mut Step<'_>,
    ) -> Result<String, ClubError> {
        let mut ids =
            [person.to_owned()].into_iter().chain((2..).map(|count| format!("{person}/{count}")));
        let id = ids
            .find(|id| evening.members().iter().all(|member| member.id != *id))
            .expect("ids do not run out");
        if id != person {
            let change = Revision::Move {
                id: id.clone(),
                evening: evening.opening().hash(),
                into: person.into(),
            };
            amending.add(step, change, &self.at_check_in())?;
        }
        Ok(id)
    }
}

fn recognise(
    amending: &Amending<'_>,
    step: &mut Step<'_>,
    evening: &Evening,
    arrivals: &[Arrival],
) -> Result<Recognised, ClubError> {
    if arrivals.len() > MAX_ARRIVALS {
        let words = words!(
            "a tournament has at most 1,000 players",
            "en turnering har høyst 1000 spillere"
        );
        return Err(Refusal::OutOfOrder { words }.into());
    }
    amending.look(step, |directory| {
        let placed = |one: Identified| {
            let number = if let Match::Known(person, _) = &one.found {
                directory.member_in(evening, person)
            } else {
                None
            };
            (one, number)
        };
        Ok(directory.identify(evening, arrivals)?.into_iter().map(placed).collect())
    })?
}

fn refuse_doubts(all: &Recognised) -> Result<(), Refusal> {
    let mut questions = all.iter().filter_map(|(one, _)| one.question());
    let Some(first) = questions.next() else { return Ok(()) };
    Err(Refusal::WhoIsThis {
        words: match questions.count() + 1 {
            1 => first,
            count => words!(
                "{count} are in doubt. The first: {first}",
                "{count} er usikre. Den første: {first:#}"
            ),
        },
    })
}
