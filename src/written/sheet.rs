//! A score sheet in CSV or `.xlsx`, as a paper game.

use super::columns::{Columns, Filled};
use super::{Cells, Reading, Written, new_log};
use crate::log::{Change, Fault, GameLog, Mark};
use crate::paper::{HouseRules, Impossible, Row};
use crate::rules::{MAX_DEALS, Points};
use crate::spreadsheet::{Sheet, SheetError};

/// The most faults that are told of one sheet.
const MAX_FAULTS: usize = 1000;
/// The most columns that are looked through for players.
const MAX_NAMES: usize = 50;

pub(crate) fn read(bytes: &[u8], id: &str, reading: &Reading) -> Written {
    let sheet = match find_heading(bytes) {
        Ok(sheet) => sheet,
        Err(SheetError::NoHeading) => {
            return Written::failed(
                Fault::malformed(
                    "a sheet needs a heading, such as Runde;Budvinner;Bud;Makker and then each player's name",
                ),
                None,
            );
        }
        Err(error) => return Written::failed(Fault::malformed(error), None),
    };
    let read_with = |columns: &Columns| {
        read_rows(&sheet, columns, id, reading)
            .unwrap_or_else(|(fault, line)| Written::failed(fault, Some(line)))
    };
    let all = Columns::of(&sheet.heading);
    let filled = Some(&all)
        .filter(|all| all.names.len() <= MAX_NAMES)
        .map(|all| all.without_empty(&sheet.rows));
    let Some(filled) = filled.filter(|filled| (3..all.names.len()).contains(&filled.names.len()))
    else {
        return read_with(&all);
    };
    let (written, whole) = (read_with(&filled), read_with(&all));
    match (filled.in_doubt(&all, &sheet.rows), written.faults.is_empty(), whole.faults.is_empty()) {
        (Some(seat), true, false) if sheet.rows.len() > 1 => {
            let (cell, name) = (all.cell_of(&sheet.heading, seat), &all.names[seat]);
            let cause = format!(
                "cell {cell}: did {name:?} play? Her column is empty; delete it, or write 0 where she took no trick"
            );
            Written::failed(Fault::Ambiguous(cause), Some(sheet.heading.number))
        }
        (Some(_), ..) | (None, false, true) => whole,
        (None, ..) => written,
    }
}

fn find_heading(bytes: &[u8]) -> Result<Sheet, SheetError> {
    let mut sheet = match Sheet::read(bytes, |row| Columns::of(row).is_titled()) {
        Err(SheetError::NoHeading) => Sheet::read(bytes, |row| Columns::of(row).is_names())?,
        titled => return titled,
    };
    // A title can look like names too.
    let titles = sheet.rows.iter().take_while(|row| Columns::of(row).is_names()).count();
    if let Some(last) = sheet.rows.drain(..titles).next_back() {
        sheet.heading = last;
    }
    Ok(sheet)
}

fn read_rows(
    sheet: &Sheet,
    columns: &Columns,
    id: &str,
    reading: &Reading,
) -> Result<Written, (Fault, u64)> {
    let heading = sheet.heading.number;
    let hidden = |cell: String, what: &str| {
        Fault::Ambiguous(format!(
            "cell {cell} is in a hidden {what}, which may or may not count; show it, or delete it"
        ))
    };
    if let Some(column) = columns.hidden_in(sheet) {
        return Err((hidden(sheet.heading.cell_name(column), "column"), heading));
    }
    let mut log = new_log(id, reading.rules, &columns.names).map_err(|fault| (fault, heading))?;
    let jokers = reading.jokers.then(|| HouseRules::tricks_with_jokers(columns.names.len()));
    let house = HouseRules { tricks: jokers.or(reading.house.tricks), ..reading.house };
    log.append(&Change::Paper(house).into()).map_err(|fault| (fault, heading))?;
    let mut rows = Vec::new();
    for row in &sheet.rows {
        let filled = columns.read(row).map_err(|fault| (fault, row.number))?;
        // A printed sheet has its rounds numbered beforehand.
        if filled.has_contract() || filled.figures.iter().any(Option::is_some) {
            if row.is_hidden {
                return Err((hidden(row.cell_name(0), "row"), row.number));
            }
            rows.push((filled, row));
        }
    }
    let ask = |cause: String, line| {
        let advice = "give --cells points if the cells hold each round's points, or --cells totals for running totals";
        Err((Fault::Ambiguous(format!("{cause}; {advice}")), line))
    };
    match rows.get(usize::from(MAX_DEALS) + 1) {
        Some((beyond, _)) => {
            return Err((Fault::malformed("a sheet has at most 10,000 rounds"), beyond.line));
        }
        None if rows.is_empty() => {
            return Err((Fault::malformed("the sheet has no rounds"), heading));
        }
        None if reading.cells == Cells::Tricks && !columns.has_contracts() => {
            return ask(
                format!(
                    "cell {}: tricks need the columns Budvinner and Bud, or Declarer and Bid",
                    columns.cell_of(&sheet.heading, 0)
                ),
                heading,
            );
        }
        None => {}
    }
    let filled: Vec<_> = rows.iter().map(|(filled, _)| filled).collect();
    let read_as =
        |cells| Reader { log: log.clone(), faults: Vec::new(), cells, columns }.read(&filled);
    let name_cell = |place: usize, seat| (columns.cell_of(rows[place].1, seat), rows[place].0.line);
    match read_as(reading.cells) {
        Err((place, seat)) => {
            let (cell, line) = name_cell(place, seat);
            ask(format!("cell {cell} holds no number of tricks"), line)
        }
        Ok(written) if !written.faults.is_empty() => {
            let others = [(Cells::Points, "points"), (Cells::Totals, "totals")].into_iter();
            let mut fitting = others.filter(|&(cells, _)| {
                cells != reading.cells && read_as(cells).is_ok_and(|other| other.faults.is_empty())
            });
            match (fitting.next(), reading.cells) {
                (Some((_, flag)), Cells::Tricks) => {
                    let (cell, line) = name_cell(0, 0);
                    Err((
                        Fault::Ambiguous(format!(
                            "from cell {cell} on, the figures are impossible as tricks and right as {flag}; if that is what they are, give --cells {flag}"
                        )),
                        line,
                    ))
                }
                _ => Ok(written),
            }
        }
        Ok(written) => Ok(written),
    }
}

/// `before` are the totals of the row above. The error is the seat of a figure that cannot be tricks.
pub(super) fn to_row(filled: &Filled, cells: Cells, before: &[Points]) -> Result<Row, usize> {
    let figures = filled.figures.iter().enumerate();
    let figures = match cells {
        Cells::Tricks => {
            let tricks = |points: Points| {
                u8::try_from(points.quarters() / 4)
                    .ok()
                    .filter(|&tricks| tricks < 100 && Points::whole(tricks.into()) == points)
            };
            let each = figures
                .map(|(seat, figure)| figure.map(|points| tricks(points).ok_or(seat)).transpose());
            filled.contract.with_tricks(&each.collect::<Result<Vec<_>, _>>()?)
        }
        Cells::Points | Cells::Totals => {
            let earlier = |seat: usize| {
                before.get(seat).filter(|_| cells == Cells::Totals).copied().unwrap_or_default()
            };
            Row::of_points(&Vec::from_iter(figures.map(|(seat, figure)| {
                figure.map_or(Points::ZERO, |figure| figure + -earlier(seat))
            })))
        }
    };
    Ok(Row { figures: figures.figures, ..filled.contract })
}

struct Reader<'a> {
    log: GameLog,
    faults: Vec<(Fault, Option<u64>)>,
    cells: Cells,
    columns: &'a Columns,
}

impl Reader<'_> {
    /// The error is the place and the seat of a figure that cannot be tricks.
    fn read(mut self, rows: &[&Filled]) -> Result<Written, (usize, usize)> {
        // Each column added up, or with totals its last figure.
        let mut column = vec![Points::ZERO; self.columns.names.len()];
        for (place, filled) in rows.iter().enumerate() {
            let row = to_row(filled, self.cells, &column).map_err(|seat| (place, seat));
            if filled.is_labelled_sum
                || (place > 0
                    && place + 1 == rows.len()
                    && self.is_bare_sum(filled, rows[0], row.ok(), &column))
            {
                self.check_sum(filled, &column);
                continue;
            }
            for (sum, figure) in column.iter_mut().zip(&filled.figures) {
                *sum = figure.map_or(*sum, |figure| {
                    if self.cells == Cells::Totals { figure } else { *sum + figure }
                });
            }
            if !self.take(row?, filled.line) {
                break;
            }
        }
        Ok(Written { log: Some(self.log), faults: self.faults })
    }

    /// Whether the last row is one of sums, though it does not say so.
    fn is_bare_sum(
        &self,
        filled: &Filled,
        first: &Filled,
        row: Option<Row>,
        column: &[Points],
    ) -> bool {
        let is_round = row.is_some_and(|row| self.judge(row).is_ok());
        let lacks_number = self.columns.has_numbers() && first.has_number && !filled.has_number;
        !filled.has_contract()
            && !filled.has_number
            && (self.cells == Cells::Tricks
                || agrees(filled, column) && (lacks_number || !is_round))
    }

    fn judge(&self, row: Row) -> Result<bool, Fault> {
        let scorer = self.log.sheet().expect("the log began on paper").scorer;
        match row.fits(self.columns.names.len()) {
            true => {
                scorer.readings(&row).map(|rounds| !rounds.is_empty()).map_err(Fault::Impossible)
            }
            false => Err(Fault::Impossible(Impossible::NoRound)),
        }
    }

    /// After a fault the totals are unknown, so the later rows are judged each alone. Says whether to go on.
    fn take(&mut self, row: Row, line: u64) -> bool {
        let fault = match self.judge(row) {
            Ok(is_played) if self.faults.is_empty() => {
                match self.log.append(&Change::Sheet(Mark::Write(row)).into()) {
                    Err(Fault::Impossible(Impossible::AfterTheEnd { .. })) if !is_played => None,
                    appended => appended.err(),
                }
            }
            judged => judged.err(),
        };
        self.faults.extend(fault.map(|fault| (fault, Some(line))));
        self.faults.len() < MAX_FAULTS
    }

    /// Under tricks, people add up either the points or the tricks.
    fn check_sum(&mut self, filled: &Filled, column: &[Points]) {
        let scores = self.log.game().table().scores();
        if self.faults.is_empty() && !agrees(filled, &scores) && !agrees(filled, column) {
            let each = self
                .columns
                .names
                .iter()
                .zip(scores.iter())
                .map(|(name, score)| format!("{name} {score}"));
            let cause = format!(
                "the sums are not those of the rounds above, which give {}",
                each.collect::<Vec<_>>().join(", ")
            );
            self.faults.push((Fault::WrongClaim(cause), Some(filled.line)));
        }
    }
}

fn agrees(filled: &Filled, sums: &[Points]) -> bool {
    filled.figures.iter().zip(sums).all(|(figure, sum)| figure.is_none_or(|figure| figure == *sum))
}
