//! Which member a name or an id stands for. A name is no identity, so doubt gets a question.

use std::collections::HashMap;

use super::{Arrival, DrawnTable, Evening, Member};
use crate::json::composed;
use crate::lang::words;
use crate::log::{Hash, Player};
use crate::rules::Seat;
use crate::tournament::TournamentError::{self, Disallowed};
use crate::tournament::roster::{called, folded};

/// The id of one who has no member number. It is the same in any store, so that a season adds up.
fn id_from_name(name: &str) -> String {
    format!("p{:.10}", Hash::of(folded(name).as_bytes()))
}

fn listed<'a>(members: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    const MOST: usize = 50;
    let mut each: Vec<_> =
        members.take(MOST + 1).map(|(id, name)| format!("{name:?} (id {id})")).collect();
    each.iter_mut().skip(MOST).for_each(|last| *last = "…".into());
    each.join(", ")
}

/// The ids and names of some members, by folded name.
#[derive(Default)]
struct Namesakes(HashMap<String, Vec<(String, String)>>);

impl Namesakes {
    fn add(&mut self, id: &str, name: &str) {
        let all = self.0.entry(folded(name)).or_default();
        all.retain(|(known, _)| known != id);
        all.push((id.into(), name.into()));
    }

    fn id_of(&self, name: &str) -> Option<Result<String, TournamentError>> {
        let all = self.0.get(&folded(name))?;
        let known = listed(all.iter().map(|(id, name)| (&**id, &**name)));
        Some(match Vec::from_iter(all.iter().filter(|(_, known)| known == name))[..] {
            [(id, _)] => Ok(id.clone()),
            [] => Err(Disallowed(words!(
                "is {name:?} the same person as {known}? They differ only in case or blanks. If so, give that name or id; if not, give her an id of her own",
                "er {name:?} samme person som {known}? Bruk i så fall det navnet. Hvis ikke, gi henne et eget medlemsnummer"
            ))),
            _ => Err(Disallowed(words!(
                "which {name:?} is this? Give her id: {known}",
                "hvilken {name:?} er dette? Oppgi medlemsnummeret: {known}"
            ))),
        })
    }
}

impl Evening {
    /// Each arrival's id, and her name and bot. A name without an id is looked for in this evening, and
    /// then among `earlier`: the ids and names of the club's members who have been called about the same.
    pub(crate) fn identify(
        &self,
        arrivals: &[Arrival],
        earlier: &[(String, String)],
    ) -> Result<Vec<(String, Player)>, TournamentError> {
        let (mut tonight, mut before) = (Namesakes::default(), Namesakes::default());
        self.members().iter().for_each(|member| tonight.add(&member.id, &member.name));
        earlier.iter().for_each(|(id, name)| before.add(id, name));
        let mut found: Vec<(String, Player)> = Vec::new();
        for Arrival { name, id, bot } in arrivals {
            let name = composed(name.trim()).into_owned();
            let id = match id {
                Some(id) => composed(id.trim()).into_owned(),
                None => tonight
                    .id_of(&name)
                    .or_else(|| before.id_of(&name))
                    .unwrap_or_else(|| Ok(id_from_name(&name)))?,
            };
            if found.iter().any(|(taken, _)| *taken == id) {
                return Err(Disallowed(words!(
                    "{name:?} (id {id}) is there twice; give two people an id each",
                    "{name:?} (id {id}) står der to ganger; gi to personer hvert sitt medlemsnummer"
                )));
            }
            tonight.add(&id, &name);
            found.push((id, Player { name: Some(name), bot: bot.clone() }));
        }
        Ok(found)
    }

    /// The tables that a member was drawn at, with her seat at each.
    pub(crate) fn seats_of(&self, member: usize) -> impl Iterator<Item = (&DrawnTable, Seat)> {
        self.tables().filter_map(move |table| {
            Some((table, Seat::new(table.seats.iter().position(|&seat| seat == Some(member))?)?))
        })
    }

    /// The number of the member with this id, or else the only one of this name.
    pub(crate) fn member_called(&self, id_or_name: &str) -> Result<usize, TournamentError> {
        let (text, members) = (composed(id_or_name.trim()), self.members());
        let found = match members.iter().position(|member| member.id == text) {
            Some(number) => vec![number],
            None => called(&text, members.iter().map(|member| &member.name)),
        };
        let shown = |some: &mut dyn Iterator<Item = &Member>| {
            listed(some.map(|member| (&*member.id, &*member.name)))
        };
        Err(Disallowed(match found[..] {
            [only] => return Ok(only),
            [] if members.is_empty() => words!("nobody has checked in", "ingen er sjekket inn"),
            [] => words!(
                "nobody here has the id or name {text:?}; the players are {}",
                "ingen her har medlemsnummeret eller navnet {text:?}; spillerne er {}",
                shown(&mut members.iter())
            ),
            _ => words!(
                "which {text:?} is this? Give her id: {}",
                "hvilken {text:?} er dette? Oppgi medlemsnummeret: {}",
                shown(&mut found.iter().map(|&number| &members[number]))
            ),
        }))
    }
}
