//! Writing a table, as CSV or `.xlsx`.

use rust_xlsxwriter::{ColNum, Format, RowNum, Workbook, Worksheet, XlsxError};

#[cfg(feature = "cli")]
use crate::lang::Lang;
use crate::printable::printable;

/// Excel takes a file for UTF-8 only if it starts with this.
#[cfg(feature = "cli")]
const BOM: &str = "\u{feff}";
/// In UTF-16 units.
const MAX_TITLE_LENGTH: usize = 31;

/// A cell to write.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell {
    /// Anyone's text. It is made printable, and never becomes a formula.
    Text(String),
    Number(f64),
    Empty,
}

#[cfg(feature = "cli")]
impl Cell {
    /// As a person reads it, with the language's decimal mark.
    pub(crate) fn shown(&self, lang: Lang) -> String {
        match self {
            Cell::Text(text) => printable(text).into_owned(),
            // Adding zero takes the minus off a zero.
            Cell::Number(number) => lang.decimal(number + 0.0),
            Cell::Empty => String::new(),
        }
    }
}

/// A table to write.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table {
    /// Names the worksheet, as far as Excel allows.
    pub(crate) title: String,
    pub(crate) heading: Vec<String>,
    pub(crate) rows: Vec<Vec<Cell>>,
}

impl Table {
    /// CSV for standard output. Only the Norwegian form has a BOM, since programs read the English.
    #[cfg(feature = "cli")]
    pub(crate) fn to_csv(&self, lang: Lang) -> String {
        self.csv(lang, lang.pick("", BOM), "\n")
    }

    /// CSV that this language's Excel opens right on a double click.
    #[cfg(feature = "cli")]
    pub(crate) fn to_csv_file(&self, lang: Lang) -> Vec<u8> {
        self.csv(lang, BOM, "\r\n").into_bytes()
    }

    #[cfg(feature = "cli")]
    fn csv(&self, lang: Lang, start: &str, line_end: &str) -> String {
        let line = |cells: Vec<String>| cells.join(lang.pick(",", ";")) + line_end;
        let field = |cell: &Cell| match cell {
            Cell::Text(text) => csv_text(text),
            _ => cell.shown(lang),
        };
        let heading = line(self.heading.iter().map(|title| csv_text(title)).collect());
        let rows = self.rows.iter().map(|row| line(row.iter().map(field).collect()));
        [start.to_owned(), heading].into_iter().chain(rows).collect()
    }

    /// A workbook of one worksheet.
    pub(crate) fn to_xlsx(&self) -> Result<Vec<u8>, String> {
        let mut workbook = Workbook::new();
        self.fill(workbook.add_worksheet())
            .and_then(|()| workbook.save_to_buffer())
            .map_err(|error| format!("the table does not fit in a workbook: {error}"))
    }

    fn fill(&self, sheet: &mut Worksheet) -> Result<(), XlsxError> {
        if let Some(name) = worksheet_name(&self.title) {
            sheet.set_name(name)?;
        }
        let heading: Vec<Cell> = self.heading.iter().cloned().map(Cell::Text).collect();
        for (row, cells) in (0..=RowNum::MAX).zip([&heading].into_iter().chain(&self.rows)) {
            for (column, cell) in (0..=ColNum::MAX).zip(cells) {
                match cell {
                    Cell::Text(text) => {
                        let format = text_format(text, row == 0);
                        sheet.write_string_with_format(row, column, printable(text), &format)?;
                    }
                    Cell::Number(number) => drop(sheet.write_number(row, column, number + 0.0)?),
                    Cell::Empty => {}
                }
            }
        }
        sheet.set_freeze_panes(1, 0)?.autofit();
        Ok(())
    }
}

fn looks_like_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@'])
}

/// A user's text as one cell, whichever separator the spreadsheet splits at, and never a formula. The
/// `csv` crate quotes only for the separator that it writes.
#[cfg(feature = "cli")]
fn csv_text(text: &str) -> String {
    let text = printable(text);
    let guard = if looks_like_formula(&text) { "'" } else { "" };
    match text.contains([',', ';', '"']) {
        true => format!("\"{guard}{}\"", text.replace('"', "\"\"")),
        false => format!("{guard}{text}"),
    }
}

fn text_format(text: &str, is_heading: bool) -> Format {
    let format = if is_heading { Format::new().set_bold() } else { Format::new() };
    // Without the prefix, Excel would make a formula of it once someone edits the cell.
    if looks_like_formula(text) { format.set_quote_prefix() } else { format }
}

/// The title without what Excel forbids, unless nothing is left or Excel keeps the name for itself.
fn worksheet_name(title: &str) -> Option<String> {
    let is_trimmed = |sign: char| sign == '\'' || sign.is_whitespace();
    let allowed = printable(title).replace(['[', ']', ':', '*', '?', '/', '\\'], "-");
    let mut length = 0;
    let fitting = allowed.trim_start_matches(is_trimmed).chars().take_while(|sign| {
        length += sign.len_utf16();
        length <= MAX_TITLE_LENGTH
    });
    let name = fitting.collect::<String>().trim_end_matches(is_trimmed).to_owned();
    (!name.is_empty() && !name.eq_ignore_ascii_case("history")).then_some(name)
}
