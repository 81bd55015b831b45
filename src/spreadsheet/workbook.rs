//! Reading `.xlsx`, one cell at a time: a whole range would have room for every empty cell too.

use std::collections::HashMap;
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::limits::{Limit, MAX_UNPACKED_BYTES, MAX_WORKSHEETS, Tally};
use super::row::Content;
use super::{Row, Sheet, SheetError, archive, damaged};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;
/// A row and a column, from 0.
type Position = (u32, u32);

/// The most digits that a pattern of zeros is taken to ask for.
const MAX_PADDING: usize = 30;

pub(super) fn read(bytes: &[u8], is_heading: &dyn Fn(&Row) -> bool) -> Result<Sheet, SheetError> {
    let layout = archive::survey(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let names: Vec<String> = (workbook.sheets_metadata().iter())
        .filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible)
        .map(|sheet| sheet.name.clone())
        .collect();
    if names.len() > MAX_WORKSHEETS {
        return Err(Limit::Worksheets.into());
    }
    let part = |name: &String| {
        layout
            .part_of(name)
            .ok_or_else(|| damaged(format!("the worksheet {name:?} has no part of its own")))
    };
    let parts = names.iter().map(part).collect::<Result<Vec<_>, _>>()?;
    // Any number of worksheets can name the same part, which is then read for each.
    if parts.iter().map(|part| part.bytes).sum::<u64>() > MAX_UNPACKED_BYTES {
        return Err(Limit::Unpacked.into());
    }
    let (mut sheets, mut tally) = (Vec::new(), Tally::default());
    for (name, part) in names.iter().zip(parts) {
        let mut rows = rows(&mut workbook, name, layout.is_uncalculated, &mut tally)?;
        rows.iter_mut().for_each(|row| row.is_hidden = part.hidden_rows.contains(&row.number));
        let sheet = Sheet::from_heading(Some(name), rows, is_heading);
        sheets.extend(
            sheet.map(|sheet| Sheet { hidden_columns: part.hidden_columns.clone(), ..sheet }),
        );
    }
    if sheets.len() > 1 {
        let names = sheets.into_iter().filter_map(|sheet| sheet.worksheet);
        return Err(SheetError::SeveralHeadings(names.collect()));
    }
    sheets.pop().ok_or(SheetError::NoHeading)
}

fn rows(
    workbook: &mut Workbook,
    name: &str,
    is_uncalculated: bool,
    tally: &mut Tally,
) -> Result<Vec<Row>, SheetError> {
    let padded = padded_cells(workbook, name)?;
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut rows, mut last) = (Vec::new(), None);
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        if last.replace(cell.pos) >= Some(cell.pos) {
            return Err(damaged(format!("the cells of the worksheet {name:?} are out of order")));
        }
        if let DataRef::SharedString(text) = cell.value {
            tally.unpack(text)?;
        }
        let digits = padded.get(&cell.pos).copied().unwrap_or_default();
        let is_unknown = cell.formula.is_some()
            && match cell.value {
                DataRef::Empty => true,
                DataRef::Int(number) => is_uncalculated && number == 0,
                DataRef::Float(number) => is_uncalculated && number == 0.0,
                _ => false,
            };
        let content =
            if is_unknown { Some(Content::Uncalculated) } else { content(&cell.value, digits) };
        if let Some(content) = content {
            tally.push(&mut rows, (u64::from(cell.pos.0) + 1, cell.pos.1 as usize), content)?;
        }
    }
    Ok(rows)
}

/// The cells with a pattern such as `00000`, which shows member 42 as 00042, and their digits.
fn padded_cells(
    workbook: &mut Workbook,
    name: &str,
) -> Result<HashMap<Position, usize>, SheetError> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let digits_of = |style: &calamine::Style| {
        let pattern = &style.number_format.as_ref()?.format_code;
        let pads = (2..=MAX_PADDING).contains(&pattern.len()) && pattern.bytes().all(|b| b == b'0');
        pads.then_some(pattern.len())
    };
    let digits: Vec<Option<usize>> = cells.styles().iter().map(digits_of).collect();
    let mut padded = HashMap::new();
    if digits.iter().any(Option::is_some) {
        while let Some((row, column, style)) = cells.next_style_id().map_err(damaged)? {
            padded.extend(digits.get(style).copied().flatten().map(|count| ((row, column), count)));
        }
    }
    Ok(padded)
}

fn content(value: &DataRef, digits: usize) -> Option<Content> {
    let unreadable = |what: &str| Some(Content::Unreadable(what.into()));
    match value {
        DataRef::String(text) => Content::text(text),
        DataRef::SharedString(text) => Content::text(text),
        DataRef::Int(number) => Content::text(&format!("{number:0digits$}")),
        DataRef::Float(number) if number.is_finite() => {
            Content::text(&format!("{:0digits$}", as_shown(*number)))
        }
        DataRef::Float(_) => unreadable("a number that is out of range"),
        DataRef::Bool(true) => Content::text("TRUE"),
        DataRef::Bool(false) => Content::text("FALSE"),
        // Excel makes a date of 3-4 or 1.5, and what was typed is gone.
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => {
            unreadable("a date or a time; format the cell as text, and type it again")
        }
        DataRef::Error(error) => {
            unreadable(&format!("the error {}", error.to_string().escape_debug()))
        }
        DataRef::Empty => None,
    }
}

/// Excel shows 15 digits, so that 0.1 + 0.2 is 0.3, and no minus before a zero.
fn as_shown(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number) + 0.0
}
