//! The list of players, from CSV or `.xlsx` as people and spreadsheets save it.

use std::io::Read;

use super::promise::MAX_PLAYERS;
use super::{TournamentError, invalid};
use crate::json::composed;
use crate::spreadsheet::{Row, Sheet, SheetError};

/// Headings of a member number, by their letters alone, and the surest first. A bare `nr`, `no` or `#`
/// tends to count the rows.
const ID_TITLES: [&str; 13] = [
    "medlemsnummer",
    "medlemsnr",
    "medlemnummer",
    "medlemnr",
    "medlemsid",
    "membernumber",
    "memberno",
    "memberid",
    "membershipnumber",
    "membershipno",
    "spillerid",
    "playerid",
    "id",
];

/// A row of a roster.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entrant {
    /// The row's line in the file, or its number in the worksheet, from 1.
    pub line: u64,
    /// The player's name.
    pub name: String,
    /// The player's member number, if the roster gives one.
    pub id: Option<String>,
    /// The name of the bot that plays for it, if any.
    pub bot: Option<String>,
}

/// Reads a roster, in CSV or `.xlsx`. Its heading has a column `navn` or `name`, and may have `bot` and a
/// member number, such as `medlemsnr` or `id`; other columns, and rows above the heading, are passed over.
/// In CSV, cells are parted by semicolons, commas or tabs.
///
/// Two players may share a name only if each has a member number of their own.
pub fn read_roster(input: impl Read + Send) -> Result<Vec<Entrant>, TournamentError> {
    // Without a heading, a title could not be told from a player.
    let sheet = Sheet::read(input, is_heading).map_err(|error| match error {
        SheetError::NoHeading => TournamentError::Disallowed(crate::lang::words!(
            "the roster needs a heading with a column called navn or name",
            "spillerlisten må ha en kolonne som heter navn"
        )),
        other => invalid(other),
    })?;
    let (columns, mut roster) = (Columns::of(&sheet), Roster::default());
    for row in &sheet.rows {
        (columns.entrant(row).and_then(|entrant| roster.admit(entrant, &sheet)))
            .map_err(|cause| invalid(format!("{}: {cause}", sheet.place(row.number))))?;
    }
    Ok(roster.entrants)
}

/// A name without what people vary by accident: its case, its blanks, and how its letters are composed.
pub(crate) fn folded(name: &str) -> String {
    composed(&name.to_lowercase()).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The places of those who are called so: exactly if any are, and otherwise but for case and blanks.
pub(crate) fn called<'a>(
    name: &str,
    names: impl Iterator<Item = &'a String> + Clone,
) -> Vec<usize> {
    let alike = |spell: fn(&str) -> String| {
        let (wanted, places) = (spell(name), names.clone().enumerate());
        Vec::from_iter(places.filter(|(_, known)| spell(known) == wanted).map(|(place, _)| place))
    };
    Some(alike(|name| composed(name.trim()).into_owned()))
        .filter(|exact| !exact.is_empty())
        .unwrap_or_else(|| alike(folded))
}

fn column(row: &Row, titles: &[&str]) -> Option<usize> {
    let is_title = |text: &str| titles.contains(&text.to_lowercase().trim_end_matches(':'));
    row.texts().find(|(_, text)| is_title(text)).map(|(column, _)| column)
}

fn is_heading(row: &Row) -> bool {
    name_columns(row).is_some()
}

/// The columns that make up a name, if this row is the heading.
fn name_columns(row: &Row) -> Option<Vec<usize>> {
    let surname = column(row, &["etternavn", "last name", "surname"]);
    // Beside a column of names, one called "player" tends to hold numbers.
    let name = column(row, &["navn", "name"])
        .or(surname.and(column(row, &["fornavn", "first name"])))
        .or(column(row, &["spiller", "player"]))?;
    Some([name].into_iter().chain(surname).collect())
}

fn id_column(heading: &Row) -> Option<usize> {
    let ranked = heading.texts().filter_map(|(column, text)| {
        let letters = text.to_lowercase().replace(|sign: char| !sign.is_alphanumeric(), "");
        Some((ID_TITLES.iter().position(|title| *title == letters)?, column))
    });
    ranked.min().map(|(_, column)| column)
}

/// Where the heading puts each thing.
struct Columns {
    name: Vec<usize>,
    id: Option<usize>,
    bot: Option<usize>,
    /// The heading's width in CSV, where a cell beyond it means that a name was cut in two.
    width: Option<usize>,
}

impl Columns {
    fn of(Sheet { worksheet, heading, .. }: &Sheet) -> Columns {
        Columns {
            name: name_columns(heading).unwrap_or_default(),
            id: id_column(heading),
            bot: column(heading, &["bot"]),
            width: worksheet.is_none().then_some(heading.width),
        }
    }

    fn entrant(&self, row: &Row) -> Result<Entrant, String> {
        let cell = |column: Option<usize>| {
            column.map_or(Ok(None), |column| row.cell(column)).map_err(|error| error.to_string())
        };
        let parts = self.name.iter().filter_map(|&column| cell(Some(column)).transpose());
        let name = parts.collect::<Result<Vec<_>, _>>()?.join(" ");
        if self.width.is_some_and(|width| row.texts().any(|(column, _)| column >= width)) {
            return Err("the row has more cells than the heading; put quotes around a name that holds the separator".into());
        }
        if !name.contains(char::is_alphanumeric) || name.contains(char::is_control) {
            return Err("the row has no name, or one with line breaks or control characters".into());
        }
        if is_heading(row) || column(row, &["sum", "total", "totalt", "antall"]).is_some() {
            return Err("the row looks like a heading or a total, not a player; remove it".into());
        }
        Ok(Entrant {
            line: row.number,
            name,
            // A dash or a question mark says that there is none.
            id: cell(self.id)?.filter(|id| id.contains(char::is_alphanumeric)).map(str::to_owned),
            bot: cell(self.bot)?.map(bot_name),
        })
    }
}

/// The entrants so far, who can all be told apart.
#[derive(Default)]
struct Roster {
    entrants: Vec<Entrant>,
    /// The folded name and id of each.
    keys: Vec<(String, Option<String>)>,
}

impl Roster {
    fn admit(&mut self, entrant: Entrant, sheet: &Sheet) -> Result<(), String> {
        let (name, id) = (folded(&entrant.name), entrant.id.as_deref().map(folded));
        for (other, (other_name, other_id)) in self.entrants.iter().zip(&self.keys) {
            if let Some(number) = entrant.id.as_ref().filter(|_| id == *other_id) {
                return Err(format!(
                    "the member number {number:?} is on {} too; give each player their own, or leave the cell empty",
                    sheet.place(other.line)
                ));
            }
            if name == *other_name && (id.is_none() || other_id.is_none()) {
                return Err(one_person_or_two(&entrant, other, &sheet.place(other.line)));
            }
        }
        if self.entrants.len() == MAX_PLAYERS {
            return Err(format!("a roster has at most {MAX_PLAYERS} players"));
        }
        self.entrants.push(entrant);
        self.keys.push((name, id));
        Ok(())
    }
}

fn one_person_or_two(entrant: &Entrant, first: &Entrant, place: &str) -> String {
    let spelling =
        if first.name == entrant.name { String::new() } else { format!(", as {:?}", first.name) };
    format!(
        "{:?} is on {place} too{spelling}; are they one person? If so, remove one of the rows. If not, \
         make the names differ, or give each a member number in a column called medlemsnr or id",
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
