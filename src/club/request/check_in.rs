//! Letting players in to a tournament, and a look at that beforehand.

use serde::Serialize;

use super::{Answered, Request};
use crate::club::access::{Actor, Need};
use crate::club::answer::{Attendance, Candidate, Footing, Preview, PreviewRow};
use crate::club::people::{Known, Match};
use crate::club::subject::TournamentName;
use crate::club::{Club, Desk, Refusal};
use crate::tournament::{Arrival, Entrant, LeftOut, Roster};

requests! {
    /// Let players in
    #[derive(Serialize)]
    CheckIn {
        players: Vec<Newcomer>,
        /// They are from a list, which does not bring back those who have withdrawn.
        roster: Option<bool>,
    }

    /// Who a check-in would take each player for
    PreviewCheckIn { players: Vec<Newcomer> }

    #[derive(Default, Serialize)]
    Newcomer {
        name: String,
        /// Her member number.
        id: Option<String>,
        bot: Option<String>,
        /// What she is to be shown as. Her name then enters no log.
        nickname: Option<String>,
        /// Answers a question: she is the known person with this id.
        same_as: Option<String>,
        /// Answers a question: she is none of the known people.
        new: Option<bool>,
    }
}

/// Let in those who come, of a CSV or .xlsx file
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct CheckInRoster(pub(crate) Vec<u8>);

/// Who is new and who is known in a CSV or .xlsx file, and who would be left out
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct PreviewRoster(pub(crate) Vec<u8>);

impl From<Entrant> for Newcomer {
    fn from(Entrant { name, nickname, id, bot, .. }: Entrant) -> Newcomer {
        Newcomer { name, id, bot, nickname, ..Newcomer::default() }
    }
}

impl Newcomer {
    fn arrival(&self) -> Arrival {
        let Newcomer { name, id, nickname, same_as, new, .. } = self;
        Arrival {
            id: id.clone(),
            nickname: nickname.clone(),
            same_as: same_as.clone(),
            is_new: *new == Some(true),
            ..Arrival::named(name)
        }
    }
}

steps! {
    CheckIn: Direct -> Attendance, |CheckIn { players, roster }, club, actor, name| {
        let placed = players.into_iter().enumerate().map(|(place, one)| (format!("players[{place}].bot"), one));
        club.let_in(actor, name, placed, roster == Some(true))
    }

    CheckInRoster: Direct + IS_HEAVY -> Attendance, |CheckInRoster(file), club, actor, name| {
        let roster = Roster::read(&file[..])?;
        roster.check()?;
        let placed = roster.entrants.into_iter().map(|one| (format!("line {}", one.line), one.into()));
        let mut attendance = club.let_in(actor, name, placed, true)?;
        attendance.left_out.splice(0..0, roster.left_out);
        Ok(attendance)
    }

    PreviewCheckIn: Direct -> Preview, |PreviewCheckIn { players }, club, _, name| {
        club.preview(name, players, Vec::new())
    }

    PreviewRoster: Direct + IS_HEAVY -> Preview, |PreviewRoster(file), club, _, name| {
        let Roster { entrants, left_out, .. } = Roster::read(&file[..])?;
        club.preview(name, entrants.into_iter().map(Newcomer::from).collect(), left_out)
    }
}

impl Club {
    /// Each newcomer comes with the place that names her bot.
    fn let_in(
        &self,
        actor: &Actor,
        name: &str,
        players: impl Iterator<Item = (String, Newcomer)>,
        is_roster: bool,
    ) -> Result<Attendance, Refusal> {
        let arrival = |(place, one): (String, Newcomer)| {
            Ok(Arrival { bot: self.entered(one.bot.clone(), &place)?, ..one.arrival() })
        };
        let arrivals: Vec<_> = players.map(arrival).collect::<Result<_, Refusal>>()?;
        self.step(name, |desk| {
            let desk = Desk { director: actor.name().map(String::from), ..desk };
            if is_roster { desk.check_in_roster(&arrivals) } else { desk.check_in(&arrivals) }
        })
    }

    fn preview(
        &self,
        name: &str,
        players: Vec<Newcomer>,
        left_out: Vec<LeftOut>,
    ) -> Result<Preview, Refusal> {
        let (evening, all) =
            self.desk(name).recognise(&Vec::from_iter(players.iter().map(Newcomer::arrival)))?;
        let candidate = |known: Known| Candidate {
            evenings: known.visits.len(),
            id: known.id,
            name: known.name,
        };
        let rows = all.into_iter().zip(players).map(|((one, number), Newcomer { bot, .. })| {
            let footing = match (&one.found, number.map(|number| evening.members()[number].present))
            {
                (Match::Doubt(_), _) => Footing::Doubtful,
                (Match::New { .. }, _) => Footing::New,
                (Match::Known(..), None) => Footing::Known,
                (Match::Known(..), Some(true)) => Footing::Present,
                (Match::Known(..), Some(false)) => Footing::Withdrawn,
            };
            let (doubt, person, gets_number) = match one.found {
                Match::Doubt(doubt) => (Some(doubt), None, false),
                Match::New { .. } => (None, None, false),
                Match::Known(person, number) => (None, Some(candidate(person)), number.is_some()),
            };
            let candidates = one.candidates.into_iter().map(candidate).collect();
            PreviewRow {
                name: one.name,
                id: one.number,
                nickname: one.nickname,
                bot,
                footing,
                doubt,
                person,
                gets_number,
                candidates,
            }
        });
        Ok(Preview { rows: rows.collect(), left_out })
    }
}
