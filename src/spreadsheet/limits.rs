//! How much a file may ask of the reader.

use super::row::{Content, Row};

pub(crate) const MAX_FILE_BYTES: u64 = 16 << 20;
pub(super) const MAX_UNPACKED_BYTES: u64 = 64 << 20;
pub(super) const MAX_WORKSHEETS: usize = 100;
/// As in Excel.
pub(super) const MAX_COLUMNS: usize = 16_384;
pub(super) const MAX_ROWS: usize = 200_000;
const MAX_CELLS: usize = 2_000_000;

/// The limit that a file is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Limit {
    #[error("the file is over {} MiB", MAX_FILE_BYTES >> 20)]
    File,
    #[error("the workbook is over {} MiB when it is unpacked", MAX_UNPACKED_BYTES >> 20)]
    Unpacked,
    #[error("the workbook has too many cell formats; copy the values to a new one")]
    Formats,
    #[error("the workbook has over {MAX_WORKSHEETS} worksheets")]
    Worksheets,
    #[error("line {0} has over {MAX_COLUMNS} columns")]
    Columns(u64),
    #[error("the file has over {MAX_ROWS} rows that are not empty")]
    Rows,
    #[error("the file has over {MAX_CELLS} cells that are not empty")]
    Cells,
}

/// What has been read of one file so far.
#[derive(Default)]
pub(super) struct Tally {
    rows: usize,
    cells: usize,
    text_bytes: u64,
}

impl Tally {
    /// Adds a cell to the last row, or to a new one if that has another number.
    pub(super) fn push(
        &mut self,
        rows: &mut Vec<Row>,
        (number, column): (u64, usize),
        content: Content,
    ) -> Result<(), Limit> {
        self.cells += 1;
        match rows.last_mut().filter(|row| row.number == number) {
            Some(row) => row.push(column, content),
            None => {
                self.rows += 1;
                rows.push(Row::starting_with(number, column, content));
            }
        }
        if self.rows > MAX_ROWS {
            return Err(Limit::Rows);
        }
        if self.cells > MAX_CELLS { Err(Limit::Cells) } else { Ok(()) }
    }

    /// A workbook stores a text once, however many cells show it.
    pub(super) fn unpack(&mut self, text: &str) -> Result<(), Limit> {
        self.text_bytes += text.len() as u64;
        if self.text_bytes > MAX_UNPACKED_BYTES { Err(Limit::Unpacked) } else { Ok(()) }
    }
}
