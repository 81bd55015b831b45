//! The list of players, from CSV as people and spreadsheets save it.

use std::io::Read;

use super::{TournamentError, invalid, read_text};
use crate::json::node::composed;

/// A row of a roster.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entrant {
    /// The row's line in the file, from 1.
    pub line: u64,
    /// The player's name.
    pub name: String,
    /// The name of the bot that plays for it, if any.
    pub bot: Option<String>,
}

struct Row {
    line: u64,
    cells: Vec<String>,
}

impl Row {
    fn column(&self, titles: &[&str]) -> Option<usize> {
        self.cells
            .iter()
            .position(|cell| titles.contains(&cell.to_lowercase().trim_end_matches(':')))
    }

    /// The columns that make up a name, if this row is the heading.
    fn name_columns(&self) -> Option<Vec<usize>> {
        let surname = self.column(&["etternavn", "last name", "surname"]);
        // Beside a column of names, one called "player" tends to hold numbers.
        let name = self
            .column(&["navn", "name"])
            .or(surname.and(self.column(&["fornavn", "first name"])))
            .or(self.column(&["spiller", "player"]))?;
        Some([name].into_iter().chain(surname).collect())
    }

    fn cell(&self, column: usize) -> Option<&str> {
        self.cells.get(column).map(String::as_str).filter(|cell| !cell.is_empty())
    }
}

/// Reads a roster. Its heading has a column `navn` or `name`, and may have `bot`; other columns, and
/// rows above the heading, are passed over. Cells are parted by semicolons, commas or tabs.
pub fn read_roster(input: impl Read + Send) -> Result<Vec<Entrant>, TournamentError> {
    let text = composed(&read_text(input)?).into_owned();
    let with_heading = [b';', b',', b'\t'].into_iter().find_map(|delimiter| {
        let rows = rows(&text, delimiter);
        let (heading, columns) =
            rows.iter().enumerate().find_map(|(at, row)| Some((at, row.name_columns()?)))?;
        Some((rows, heading, columns))
    });
    // Without one, a title could not be told from a player.
    let (rows, heading, columns) = with_heading
        .ok_or_else(|| invalid("the roster needs a heading with a column called navn or name"))?;
    let (bot_column, width) = (rows[heading].column(&["bot"]), rows[heading].cells.len());

    let mut entrants: Vec<Entrant> = Vec::new();
    for row in &rows[heading + 1..] {
        let refused = |cause: String| invalid(format!("line {}: {cause}", row.line));
        let name =
            columns.iter().filter_map(|&column| row.cell(column)).collect::<Vec<_>>().join(" ");
        if (width..row.cells.len()).any(|column| row.cell(column).is_some()) {
            return Err(refused("the row has more cells than the heading; put quotes around a name that holds the separator".into()));
        }
        if !name.contains(char::is_alphanumeric) || name.contains(char::is_control) {
            return Err(refused(
                "the row has no name, or one with line breaks or control characters".into(),
            ));
        }
        if row.name_columns().is_some()
            || row.column(&["sum", "total", "totalt", "antall"]).is_some()
        {
            return Err(refused(
                "the row looks like a heading or a total, not a player; remove it".into(),
            ));
        }
        if let Some(first) =
            entrants.iter().find(|other| other.name.to_lowercase() == name.to_lowercase())
        {
            return Err(refused(format!(
                "{name:?} is on line {} too; give each player a name of their own",
                first.line
            )));
        }
        if entrants.len() == super::commitment::MAX_PLAYERS {
            return Err(refused(format!("a roster has at most {} players", entrants.len())));
        }
        entrants.push(Entrant {
            line: row.line,
            name,
            bot: bot_column.and_then(|column| row.cell(column)).map(bot_name),
        });
    }
    Ok(entrants)
}

/// In lower case, but for the path of a genome.
fn bot_name(cell: &str) -> String {
    match cell.split_once(':') {
        Some((name, path)) if name.eq_ignore_ascii_case("neat") => format!("neat:{path}"),
        _ => cell.to_lowercase(),
    }
}

/// The rows that are not blank, with their cells trimmed.
fn rows(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let rows = reader.records().map_while(Result::ok).map(|record| {
        // The reader counts the blank lines before a row as part of it.
        let (line, byte) = record
            .position()
            .map_or((0, 0), |position| (position.line(), position.byte() as usize));
        let blank = text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count();
        Row {
            line: line + blank as u64,
            cells: record.iter().map(|cell| cell.trim().to_owned()).collect(),
        }
    });
    rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty())).collect()
}
