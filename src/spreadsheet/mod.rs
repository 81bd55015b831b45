//! Tables as people keep them: CSV and `.xlsx` in, and the same out. Only bytes pass through here,
//! never a path.

mod archive;
mod delimited;
mod layout;
mod limits;
mod row;
#[cfg(feature = "server")]
mod table;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod workbook;

use std::io::Read;
use std::ops::RangeInclusive;

use limits::Limit;
pub(crate) use limits::MAX_FILE_BYTES;
pub(crate) use row::Row;
#[cfg(feature = "server")]
pub(crate) use table::{Cell, Table};

const ZIP_START: &[u8] = b"PK\x03\x04";
/// The container of Excel 97, which also wraps an encrypted `.xlsx`.
const COMPOUND_FILE_START: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

/// A heading and the rows below it that are not empty.
#[derive(Debug)]
pub(crate) struct Sheet {
    /// The worksheet's name, or none for CSV.
    pub(crate) worksheet: Option<String>,
    pub(crate) heading: Row,
    pub(crate) rows: Vec<Row>,
    hidden_columns: Vec<RangeInclusive<usize>>,
}

/// Why a file, or a cell in it, gives no text.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SheetError {
    /// The caller knows what it looked for, and should say so.
    #[error("no row is the heading")]
    NoHeading,
    #[error("the worksheets {} each have such a heading; keep one, and hide or remove the rest", quoted(.0))]
    SeveralHeadings(Vec<String>),
    #[error("the file is {0}; save it as .xlsx or CSV")]
    OtherFormat(&'static str),
    #[error("the file is damaged, or is no .xlsx workbook: {}", .0.replace(char::is_control, " "))]
    Damaged(String),
    #[error(transparent)]
    TooLarge(#[from] Limit),
    #[error("cell {cell} holds {what}")]
    Unreadable { cell: String, what: String },
    #[error(
        "cell {0} holds a formula that was never worked out; open the file in a spreadsheet, and save it"
    )]
    Uncalculated(String),
    #[error(transparent)]
    NotText(#[from] crate::json::encoding::NotText),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

fn damaged(cause: impl ToString) -> SheetError {
    SheetError::Damaged(cause.to_string())
}

fn quoted(names: &[String]) -> String {
    names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(", ")
}

impl Sheet {
    /// Reads CSV or `.xlsx`, told apart by content. The heading is the first row that `is_heading`
    /// accepts, and that settles the separator and the worksheet too.
    pub(crate) fn read(
        input: impl Read,
        is_heading: impl Fn(&Row) -> bool,
    ) -> Result<Sheet, SheetError> {
        let mut bytes = Vec::new();
        input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            Err(Limit::File.into())
        } else if bytes.starts_with(ZIP_START) {
            workbook::read(&bytes, &is_heading)
        } else if bytes.starts_with(COMPOUND_FILE_START) {
            Err(SheetError::OtherFormat("an old .xls workbook, or one with a password"))
        } else {
            delimited::read(&bytes, &is_heading)
        }
    }

    fn from_heading(
        worksheet: Option<&str>,
        rows: Vec<Row>,
        is_heading: &dyn Fn(&Row) -> bool,
    ) -> Option<Sheet> {
        let mut rows = rows.into_iter();
        let heading = rows.find(is_heading)?;
        Some(Sheet {
            worksheet: worksheet.map(str::to_owned),
            heading,
            rows: rows.collect(),
            hidden_columns: Vec::new(),
        })
    }

    pub(crate) fn hides(&self, column: usize) -> bool {
        self.hidden_columns.iter().any(|hidden| hidden.contains(&column))
    }
}
