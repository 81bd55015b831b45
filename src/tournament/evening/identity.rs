//! Which member of an evening a name or an id stands for, and who has a seat.

use super::{Entry, Evening, Member};
use crate::json::composed;
use crate::lang::words;
use crate::log::GameLog;
use crate::log::kinds::Effect;
use crate::rules::Seat;
use crate::tournament::TournamentError::{self, Disallowed};
use crate::tournament::people::{called, listed, number_key};

impl Evening {
    /// The members with this id, or else of this name.
    pub(crate) fn members_called(&self, id_or_name: &str) -> Vec<usize> {
        let (text, members) = (composed(id_or_name.trim()), self.members());
        let with_id = |is_same: &dyn Fn(&str) -> bool| {
            Vec::from_iter((0..members.len()).filter(|&number| is_same(&members[number].id)))
        };
        let ways: [&dyn Fn() -> Vec<usize>; 4] = [
            &|| with_id(&|id| id == text),
            &|| called(&text, members.iter().map(|member| &member.name)),
            &|| called(&text, self.labels().iter()),
            &|| with_id(&|id| number_key(id) == number_key(&text)),
        ];
        ways.into_iter().map(|way| way()).find(|found| !found.is_empty()).unwrap_or_default()
    }

    /// The number of the member with this id, or else the only one of this name.
    pub(crate) fn member_called(&self, id_or_name: &str) -> Result<usize, TournamentError> {
        let (text, members) = (id_or_name.trim(), self.members());
        let shown = |some: &mut dyn Iterator<Item = &Member>| {
            listed(some.map(|member| (&*member.id, &*member.name)))
        };
        Err(Disallowed(match &self.members_called(text)[..] {
            &[only] => return Ok(only),
            [] if members.is_empty() => words!("nobody has checked in", "ingen er sjekket inn"),
            [] => words!(
                "nobody here has the id or name {text:?}; the players are {}",
                "ingen her har medlemsnummeret eller navnet {text:?}; spillerne er {}",
                shown(&mut members.iter())
            ),
            found => words!(
                "which {text:?} is this? Give her id: {}",
                "hvilken {text:?} er dette? Oppgi medlemsnummeret: {}",
                shown(&mut found.iter().map(|&number| &members[number]))
            ),
        }))
    }

    /// Whether the last entry checked this member in.
    pub(crate) fn has_just_let_in(&self, id: &str) -> bool {
        let last = self.records().last().and_then(|record| Entry::decode(record.data()).ok());
        matches!(last, Some(Entry::CheckIn(all)) if all.iter().any(|(own, _)| own == id))
    }

    /// A game's place among all that were drawn.
    pub(crate) fn place_of(&self, game: &str) -> Option<usize> {
        self.tables().position(|table| table.game == game)
    }

    /// The games in which a member was drawn or has stood in.
    pub(crate) fn games_with(&self, member: usize) -> Vec<String> {
        let stand_ins =
            || self.mended.stand_ins.iter().filter(|it| usize::from(it.member) == member);
        let tables = self.tables().zip(0..).filter(|(table, place)| {
            table.seats.contains(&Some(member)) || stand_ins().any(|it| it.game == *place)
        });
        tables.map(|(table, _)| table.game.clone()).collect()
    }

    /// The member who sits in a seat now, and so the only one whose link may lead to it. A name does not
    /// tell, since a substitute from outside can be anybody's namesake.
    pub(crate) fn holder(&self, place: usize, log: &GameLog, seat: Seat) -> Option<usize> {
        let mut stand_ins = self.mended.stand_ins.iter();
        let latest =
            stand_ins.rfind(|it| (it.game as usize, it.seat.into()) == (place, seat.index()));
        let is_still_there = |since: u64| {
            !log.entries_after(since).any(
                |(entry, _)| matches!(entry.change.effect(), Effect::Seat(own, _) if own == seat),
            )
        };
        if let Some(stand_in) = latest.filter(|it| is_still_there(it.revision)) {
            return Some(stand_in.member.into());
        }
        let is_first =
            log.players().get(seat.index())? == &log.header().setup().players[seat.index()];
        self.tables().nth(place)?.seats.get(seat.index())?.filter(|_| is_first)
    }
}
