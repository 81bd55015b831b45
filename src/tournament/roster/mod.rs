//! The list of players, from CSV or `.xlsx` as people and spreadsheets save it.

mod columns;

use std::io::Read;

use columns::{Columns, Reply, is_heading};
use serde::{Deserialize, Serialize};

use super::people::{folded, member_number, number_key};
use super::promise::MAX_PLAYERS;
use super::{TournamentError, invalid};
use crate::lang::{Lang, Words, say, words};
use crate::spreadsheet::{Row, Sheet, SheetError};

/// A row of a roster.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entrant {
    /// The row's line in the file, or its number in the worksheet, from 1.
    pub line: u64,
    /// The player's name.
    pub name: String,
    /// What she is to be shown as, if not her name.
    pub nickname: Option<String>,
    /// The player's member number, if the roster gives one.
    pub id: Option<String>,
    /// The name of the bot that plays for it, if any.
    pub bot: Option<String>,
}

/// Why a row is not among those who come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(all(test, feature = "server"), derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Absence {
    /// The row is hidden, by hand or by a filter.
    Hidden,
    /// She has said no.
    Declined,
    /// She has not said yes.
    Unanswered,
    /// Her answer is neither a yes nor a no.
    Unclear,
    /// She has withdrawn from the tournament, and a list does not bring her back.
    Withdrawn,
}

/// Somebody on a roster who is not checked in by it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(all(test, feature = "server"), derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LeftOut {
    /// Her row, if it is known.
    pub line: Option<u64>,
    /// Her name.
    pub name: String,
    /// Why.
    pub why: Absence,
}

impl LeftOut {
    /// A sentence without its full stop. It quotes users' text.
    pub fn describe(&self, lang: Lang) -> String {
        let why = match self.why {
            Absence::Hidden => lang.pick("her row is hidden", "raden er skjult"),
            Absence::Declined => lang.pick("she has said no", "hun har svart nei"),
            Absence::Unanswered => lang.pick("she has not said yes", "hun har ikke svart ja"),
            Absence::Unclear => {
                lang.pick("her answer is no yes or no", "svaret er verken ja eller nei")
            }
            Absence::Withdrawn => lang.pick("she has withdrawn", "hun har meldt seg av"),
        };
        say!(lang, "{:?} is left out: {why}", "{:?} er utelatt: {why}", self.name)
    }
}

/// What a roster's file says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Roster {
    /// Those who come.
    pub entrants: Vec<Entrant>,
    /// The others.
    pub left_out: Vec<LeftOut>,
    is_workbook: bool,
}

/// Reads those who come from a roster that leaves no doubt: [`Roster::read`], and then [`Roster::check`].
pub fn read_roster(input: impl Read + Send) -> Result<Vec<Entrant>, TournamentError> {
    let roster = Roster::read(input)?;
    roster.check().map(|()| roster.entrants)
}

impl Roster {
    /// Reads CSV or `.xlsx`. The heading has a column of names, such as `navn` or `name`, and may have a member
    /// number, a nickname, an answer to whether she comes, and `bot`. Other columns, and rows above it, are passed over.
    pub fn read(input: impl Read + Send) -> Result<Roster, TournamentError> {
        // Without a heading, a title could not be told from a player.
        let sheet = Sheet::read(input, is_heading).map_err(|error| match error {
            SheetError::NoHeading => TournamentError::Disallowed(words!(
                "the roster needs a heading with a column called navn or name",
                "spillerlisten må ha en kolonne som heter navn"
            )),
            other => invalid(other),
        })?;
        let (columns, is_workbook) = (Columns::of(&sheet), sheet.worksheet.is_some());
        let mut roster = Roster { entrants: Vec::new(), left_out: Vec::new(), is_workbook };
        for row in &sheet.rows {
            // In CSV, a cell beyond the heading means that a name was cut in two.
            let is_cut =
                !is_workbook && row.texts().any(|(column, _)| column >= sheet.heading.width);
            match (columns.absence(row), columns.entrant(row, is_cut)) {
                (None, Ok(_)) if roster.entrants.len() == MAX_PLAYERS => {
                    let cause = words!(
                        "a roster has at most {MAX_PLAYERS} players",
                        "en spillerliste har høyst {MAX_PLAYERS} spillere"
                    );
                    return Err(roster.fault(row.number, &cause));
                }
                (None, Ok(entrant)) => roster.entrants.push(entrant),
                (Some(why), Ok(Entrant { line, name, .. })) => {
                    roster.left_out.push(LeftOut { line: Some(line), name, why })
                }
                (Some(Absence::Hidden), Err(_)) => {}
                (Some(_), Err(_))
                    if !is_cut && columns.name.iter().all(|&column| row.is_empty_at(column)) => {}
                (_, Err(cause)) => return Err(roster.fault(row.number, &cause)),
            }
        }
        Ok(roster)
    }

    /// Refuses a roster that somebody must be asked about. Two players may share a name only if each has a member number.
    pub fn check(&self) -> Result<(), TournamentError> {
        if let Some(LeftOut { line, name, .. }) =
            self.left_out.iter().find(|it| it.why == Absence::Unclear)
        {
            let cause = words!(
                "is {name:?} coming? Write yes or no as her answer",
                "kommer {name:?}? Skriv ja eller nei som svar"
            );
            return Err(self.fault(line.unwrap_or_default(), &cause));
        }
        let keys = Vec::from_iter(
            self.entrants.iter().map(|it| (folded(&it.name), it.id.as_deref().map(number_key))),
        );
        for (place, (entrant, (name, id))) in self.entrants.iter().zip(&keys).enumerate() {
            for (other, (other_name, other_id)) in self.entrants.iter().zip(&keys[..place]) {
                if let Some(number) = entrant.id.as_ref().filter(|_| id == other_id) {
                    let there = self.place(other.line);
                    let cause = words!(
                        "the member number {number:?} is on {there} too; give each player their own, or leave the cell empty",
                        "medlemsnummeret {number:?} står også på {there:#}; gi hver spiller sitt eget, eller la cellen stå tom"
                    );
                    return Err(self.fault(entrant.line, &cause));
                }
                if name == other_name && (id.is_none() || other_id.is_none()) {
                    return Err(self.fault(
                        entrant.line,
                        &one_person_or_two(entrant, other, &self.place(other.line)),
                    ));
                }
            }
        }
        Ok(())
    }

    fn place(&self, number: u64) -> Words {
        if self.is_workbook {
            words!("row {number}", "rad {number}")
        } else {
            words!("line {number}", "linje {number}")
        }
    }

    fn fault(&self, line: u64, cause: &Words) -> TournamentError {
        let place = self.place(line);
        TournamentError::Disallowed(words!("{place}: {cause}", "{place:#}: {cause:#}"))
    }
}

impl Columns {
    fn absence(&self, row: &Row) -> Option<Absence> {
        if row.is_hidden {
            return Some(Absence::Hidden);
        }
        let (column, blank) = self.reply?;
        match row.cell(column).ok().and_then(|cell| cell.map_or(Some(blank), Reply::of)) {
            Some(Reply::Yes) => None,
            Some(Reply::No) => Some(Absence::Declined),
            Some(Reply::Open) => Some(Absence::Unanswered),
            None => Some(Absence::Unclear),
        }
    }

    fn entrant(&self, row: &Row, is_cut: bool) -> Result<Entrant, Words> {
        let cell = |column: Option<usize>| {
            let text = column.map_or(Ok(None), |column| row.cell(column));
            text.map_err(|error| Words::quoting("en celle kan ikke leses", error))
        };
        let parts = self.name.iter().filter_map(|&column| cell(Some(column)).transpose());
        let name = parts.collect::<Result<Vec<_>, _>>()?.join(" ");
        if is_cut {
            return Err(words!(
                "the row has more cells than the heading; put quotes around a name that holds the separator",
                "raden har flere celler enn overskriften; sett anførselstegn rundt et navn som har skilletegnet i seg"
            ));
        }
        if !name.contains(char::is_alphanumeric) || name.contains(char::is_control) {
            return Err(words!(
                "the row has no name, or one with line breaks or control characters",
                "raden har ikke noe navn, eller et med linjeskift eller kontrolltegn"
            ));
        }
        if self.is_no_player(row) {
            return Err(words!(
                "the row looks like a heading or a total, not a player; remove it",
                "raden ser ut som en overskrift eller en sum, ikke en spiller; fjern den"
            ));
        }
        let id = match self.id.map(|column| row.cell(column)) {
            // A formula that looks the number up has found none.
            Some(Err(SheetError::Unreadable { what, .. })) if what.ends_with("#N/A") => None,
            _ => cell(self.id)?.and_then(member_number),
        };
        let nickname =
            cell(self.nickname)?.filter(|text| member_number(text).is_some()).map(str::to_owned);
        Ok(Entrant { line: row.number, name, nickname, id, bot: cell(self.bot)?.map(bot_name) })
    }
}

fn one_person_or_two(entrant: &Entrant, first: &Entrant, place: &Words) -> Words {
    let spelling = match first.name == entrant.name {
        true => Words::default(),
        false => words!(", as {:?}", ", som {:?}", first.name),
    };
    words!(
        "{:?} is on {place} too{spelling}; are they one person? If so, remove one of the rows. If not, make the names differ, or give each a member number in a column called medlemsnr or id",
        "{:?} står også på {place:#}{spelling:#}; er det samme person? Fjern i så fall en av radene. Hvis ikke, gi dem ulike navn, eller hvert sitt medlemsnummer i en kolonne som heter medlemsnr",
        entrant.name
    )
}

/// In lower case, but for the path of a genome.
fn bot_name(cell: &str) -> String {
    match cell.split_once(':') {
        Some((name, path)) if name.eq_ignore_ascii_case("neat") => format!("neat:{path}"),
        _ => cell.to_lowercase(),
    }
}
