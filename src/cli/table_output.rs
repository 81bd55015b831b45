//! A table on the terminal, as CSV, or in a file for a spreadsheet.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::Lang;
use crate::cli::output::{self, BOLD, Out};
use crate::printable::printable;
use crate::spreadsheet::{Cell, Table};

#[derive(clap::Args, Default)]
pub struct TableArgs {
    /// Print CSV; with --lang no, as Norwegian Excel reads it
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Write the table to a .xlsx file, or to a .csv file for the Excel of --lang
    #[arg(
        long,
        value_name = "FILE",
        conflicts_with_all = ["csv", "json"],
        value_parser = PathBufValueParser::new().try_map(TableFile::by_ending)
    )]
    out: Option<TableFile>,
}

#[derive(Clone)]
pub struct TableFile {
    pub path: PathBuf,
    is_workbook: bool,
}

impl TableFile {
    pub fn by_ending(path: PathBuf) -> Result<TableFile, &'static str> {
        let ends_in = |ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
        match (ends_in("xlsx"), ends_in("csv")) {
            (false, false) => Err("the name must end in .xlsx or .csv"),
            (is_workbook, _) => Ok(TableFile { path, is_workbook }),
        }
    }

    pub fn write(&self, table: &Table, lang: Lang) -> anyhow::Result<()> {
        let place = || format!("cannot write {}", self.path.display());
        let bytes = match self.is_workbook {
            true => table.to_xlsx().map_err(anyhow::Error::msg).with_context(place)?,
            false => table.to_csv_file(lang),
        };
        output::write_file(&self.path, false, |file| file.write_all(&bytes).with_context(place))
    }
}

impl TableArgs {
    /// Whether the table goes to a reader, so that other lines may stand around it.
    pub fn is_for_people(&self) -> bool {
        !self.csv && self.out.is_none()
    }

    pub fn show(&self, table: &Table, lang: Lang, out: &mut Out) -> anyhow::Result<()> {
        if let Some(file) = &self.out {
            return file.write(table, lang);
        }
        if self.csv {
            return Ok(out.write_all(table.to_csv(lang).as_bytes())?);
        }
        let lines = aligned(table, lang);
        out.say(format_args!("{BOLD}{}{BOLD:#}", lines[0]))?;
        Ok(lines[1..].iter().try_for_each(|line| out.say(line))?)
    }
}

/// The heading's line, and one for each row. A column with a number in it stands to the right.
fn aligned(table: &Table, lang: Lang) -> Vec<String> {
    let heading = table.heading.iter().map(|title| printable(title).into_owned()).collect();
    let rows = table.rows.iter().map(|row| row.iter().map(|cell| cell.shown(lang)).collect());
    let lines: Vec<Vec<String>> = [heading].into_iter().chain(rows).collect();
    let layout = |column: usize| {
        let widths = lines.iter().filter_map(|line| Some(line.get(column)?.chars().count()));
        let has_number =
            table.rows.iter().any(|row| matches!(row.get(column), Some(Cell::Number(_))));
        (widths.max().unwrap_or_default(), has_number)
    };
    let columns: Vec<_> = (0..lines.iter().map(Vec::len).max().unwrap_or(0)).map(layout).collect();
    let padded = |(text, &(width, has_number)): (&String, &(usize, bool))| {
        let blanks = " ".repeat(width - text.chars().count());
        if has_number { blanks + text } else { format!("{text}{blanks}") }
    };
    let joined = |line: &Vec<String>| {
        line.iter().zip(&columns).map(padded).collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    lines.iter().map(joined).collect()
}

#[cfg(test)]
mod tests {
    use super::{Cell, Lang, Table, aligned};

    #[test]
    fn text_stands_to_the_left_and_numbers_to_the_right() {
        let text = |text: &str| Cell::Text(text.into());
        let table = Table {
            title: String::new(),
            heading: ["navn", "poeng", "bord"].map(String::from).into(),
            rows: vec![
                vec![text("Åse"), Cell::Number(-2.5), text("A")],
                vec![text("Per\tOla"), Cell::Empty, text("B")],
                vec![text("Liv"), Cell::Number(7.0)],
            ],
        };
        assert_eq!(
            aligned(&table, Lang::Norwegian),
            [
                "navn      poeng  bord",
                "Åse        -2,5  A",
                "Per\\tOla         B",
                "Liv           7"
            ]
        );
    }
}
