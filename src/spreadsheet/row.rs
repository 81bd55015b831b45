//! A row that was read, and the names of its cells.

use super::SheetError;
use crate::json::composed;

/// What a cell that is not empty holds.
#[derive(Debug)]
pub(super) enum Content {
    Text(Box<str>),
    /// A date or an error, described for a message. It matters only if someone asks for the cell.
    Unreadable(Box<str>),
    /// A formula whose result is not in the file.
    Uncalculated,
}

impl Content {
    /// Trimmed and composed, or none if it is blank.
    pub(super) fn text(text: &str) -> Option<Content> {
        let text = text.trim();
        (!text.is_empty()).then(|| Content::Text(composed(text).into()))
    }
}

/// A row with something in it. Columns count from 0.
#[derive(Debug)]
pub(crate) struct Row {
    /// From 1: its first line in CSV, or its row in a worksheet.
    pub(crate) number: u64,
    /// How many cells it has. In CSV that counts the empty ones at its end too.
    pub(crate) width: usize,
    /// By hand, or by a filter.
    pub(crate) is_hidden: bool,
    /// By rising column, and without the empty ones, so that a cell far to the right costs nothing.
    cells: Vec<(usize, Content)>,
}

impl Row {
    pub(super) fn starting_with(number: u64, column: usize, content: Content) -> Row {
        Row { number, width: column + 1, is_hidden: false, cells: vec![(column, content)] }
    }

    pub(super) fn push(&mut self, column: usize, content: Content) {
        self.width = column + 1;
        self.cells.push((column, content));
    }

    /// A cell's text, which is trimmed and in NFC, or none if it is empty.
    pub(crate) fn cell(&self, column: usize) -> Result<Option<&str>, SheetError> {
        let found = self.cells.binary_search_by_key(&column, |(column, _)| *column);
        match found.map(|at| &self.cells[at].1) {
            Ok(Content::Text(text)) => Ok(Some(text)),
            Ok(Content::Unreadable(what)) => {
                Err(SheetError::Unreadable { cell: self.cell_name(column), what: what.to_string() })
            }
            Ok(Content::Uncalculated) => Err(SheetError::Uncalculated(self.cell_name(column))),
            Err(_) => Ok(None),
        }
    }

    pub(crate) fn is_empty_at(&self, column: usize) -> bool {
        matches!(self.cell(column), Ok(None))
    }

    /// The cells that hold text or a number, each with its column.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().filter_map(|(column, content)| match content {
            Content::Text(text) => Some((*column, &**text)),
            Content::Unreadable(_) | Content::Uncalculated => None,
        })
    }

    /// Such as `C7`.
    pub(crate) fn cell_name(&self, column: usize) -> String {
        let places = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1));
        let letters: Vec<char> = places.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
        format!("{}{}", letters.iter().rev().collect::<String>(), self.number)
    }
}
