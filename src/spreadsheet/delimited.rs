//! Reading CSV, with semicolons, commas or tabs.

use std::io;

use super::limits::{Limit, MAX_COLUMNS, Tally};
use super::row::Content;
use super::{Row, Sheet, SheetError};
use crate::json::encoding::decode;

pub(super) fn read(bytes: &[u8], is_heading: &dyn Fn(&Row) -> bool) -> Result<Sheet, SheetError> {
    let text = decode(bytes)?;
    for separator in [b';', b',', b'\t'] {
        if let Some(sheet) = Sheet::from_heading(None, rows(&text, separator)?, is_heading) {
            return Ok(sheet);
        }
    }
    Err(SheetError::NoHeading)
}

fn rows(text: &str, separator: u8) -> Result<Vec<Row>, SheetError> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut rows, mut tally, mut record) =
        (Vec::new(), Tally::default(), csv::StringRecord::new());
    while reader.read_record(&mut record).map_err(io::Error::from)? {
        // The reader counts the blank lines before a row as part of it.
        let (line, byte) = record.position().map_or((0, 0), |at| (at.line(), at.byte() as usize));
        let blank = text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count();
        let number = line + blank as u64;
        if record.len() > MAX_COLUMNS {
            return Err(Limit::Columns(number).into());
        }
        for (column, cell) in record.iter().enumerate() {
            if let Some(content) = Content::text(cell) {
                tally.push(&mut rows, (number, column), content)?;
            }
        }
        if let Some(row) = rows.last_mut().filter(|row| row.number == number) {
            row.width = record.len();
        }
    }
    Ok(rows)
}
