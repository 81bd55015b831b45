//! A score sheet's heading, and its cells as people fill them in.

use super::seat_named;
use crate::log::Fault;
use crate::paper::Row;
use crate::rules::{Bid, Points, Seat};
use crate::spreadsheet;
use crate::text::typed;
use crate::tournament::folded;

const HEADINGS: [[&str; 2]; 4] =
    [["runde", "round"], ["budvinner", "declarer"], ["bud", "bid"], ["makker", "partner"]];
const SUMS: [&str; 8] =
    ["sum", "sums", "total", "totals", "totalt", "i alt", "til sammen", "sluttsum"];
const MINUSES: [char; 3] = ['−', '–', '—'];

/// Where the heading puts each thing.
pub(crate) struct Columns {
    /// Those of [`HEADINGS`].
    known: [Option<usize>; 4],
    players: Vec<usize>,
    pub(super) names: Vec<String>,
}

/// A row's cells, before it is known whether the figures are tricks or points.
pub(super) struct Filled {
    pub(super) line: u64,
    /// It has no figures yet.
    pub(super) contract: Row,
    pub(super) figures: Vec<Option<Points>>,
    pub(super) has_number: bool,
    pub(super) is_labelled_sum: bool,
}

impl Filled {
    pub(super) fn has_contract(&self) -> bool {
        self.contract.declarer.is_some() || self.contract.bid.is_some()
    }
}

fn label(text: &str) -> String {
    folded(text.trim_end_matches([':', '.', '=']))
}

fn is_dash(text: &str) -> bool {
    text.chars().all(|sign| sign == '-' || MINUSES.contains(&sign))
}

/// Three digits after a mark could be thousands, and no quarter has three.
fn number(text: &str) -> Option<Points> {
    let plain = text
        .replace(MINUSES, "-")
        .replace('÷', "-")
        .replace(',', ".")
        .replace(char::is_whitespace, "");
    let is_plain = plain.split_once('.').is_none_or(|(_, decimals)| decimals.len() != 3)
        && !plain.contains(char::is_alphabetic);
    plain.parse().ok().filter(|_| is_plain).and_then(Points::from_f64)
}

fn bid(text: &str) -> Option<Bid> {
    let tricks = || {
        number(text)
            .filter(|tricks| tricks.quarters() % 4 == 0)
            .and_then(|tricks| u8::try_from(tricks.quarters() / 4).ok())
    };
    match &*label(text) {
        "am" | "a" | "amerikanar" | "american" => Some(Bid::Amerikaner),
        "alle pass" | "alle passet" | "all pass" | "all passed" | "passet" => Some(Bid::Pass),
        text => typed::bid(text).or_else(|| tricks().map(Bid::Tricks)),
    }
}

impl Columns {
    pub(super) fn of(heading: &spreadsheet::Row) -> Columns {
        let mut columns = Columns { known: [None; 4], players: Vec::new(), names: Vec::new() };
        for (column, text) in heading.texts() {
            match HEADINGS.iter().position(|titles| titles.contains(&&*label(text))) {
                Some(which) if columns.known[which].is_none() => {
                    columns.known[which] = Some(column)
                }
                _ => {
                    columns.players.push(column);
                    columns.names.push(text.to_owned());
                }
            }
        }
        columns
    }

    /// Whether it has one of the four known columns.
    pub(super) fn is_titled(&self) -> bool {
        let known = self.known.iter().flatten().count();
        known >= 2 || (known == 1 && self.is_names())
    }

    pub(super) fn is_names(&self) -> bool {
        self.names.len() >= 3
            && self.names.iter().all(|name| number(name).is_none() && !is_dash(name))
    }

    pub(super) fn has_contracts(&self) -> bool {
        self.known[1].is_some() && self.known[2].is_some()
    }

    pub(super) fn has_numbers(&self) -> bool {
        self.known[0].is_some()
    }

    pub(super) fn cell_of(&self, row: &spreadsheet::Row, seat: usize) -> String {
        row.cell_name(self.players[seat])
    }

    pub(super) fn read(&self, row: &spreadsheet::Row) -> Result<Filled, Fault> {
        let wrong = |column: usize, cause: String| {
            Fault::Malformed(format!("cell {}: {cause}", row.cell_name(column)))
        };
        let is_sum =
            |text: &str| SUMS.contains(&&*label(text)) && seat_named(&self.names, text).is_err();
        let is_labelled_sum = row.texts().any(|(_, text)| is_sum(text));
        let text = |column: Option<usize>| match column
            .map(|column| Ok((column, row.cell(column)?)))
            .transpose()
        {
            Ok(Some((column, Some(text)))) if !is_sum(text) => Ok(Some((column, text))),
            Ok(_) => Ok(None),
            Err::<_, spreadsheet::SheetError>(error) => Err(Fault::malformed(error)),
        };
        // The columns before the players' are passed over in a row of sums, which may add up the bids too.
        let [round, declarer, contract, partner] =
            self.known.map(|column| text(column.filter(|_| !is_labelled_sum)));
        let [declarer, contract, partner] =
            [declarer?, contract?, partner?].map(|cell| cell.filter(|(_, text)| !is_dash(text)));
        let seat = |cell: Option<(usize, &str)>| match cell
            .map(|(column, name)| (column, name, seat_named(&self.names, name)))
        {
            Some((_, name, Err(_)))
                if ["alene", "alone", "ingen", "none", "pass"].contains(&&*label(name)) =>
            {
                Ok(None)
            }
            cell => {
                cell.map(|(column, _, seat)| seat.map_err(|cause| wrong(column, cause))).transpose()
            }
        };
        let contract = contract.map(|(column, text)| {
            bid(text).ok_or_else(|| {
                wrong(column, format!("{text:?} is no bid; write a number, am, solo or pass"))
            })
        });
        let contract = Row {
            declarer: seat(declarer)?,
            bid: contract.transpose()?,
            partner: seat(partner)?,
            ..Row::passed(0)
        };

        let last = self
            .players
            .iter()
            .chain(self.known.iter().flatten())
            .copied()
            .max()
            .unwrap_or_default();
        if let Some((column, _)) =
            row.texts().find(|&(column, text)| column > last && number(text).is_some())
        {
            let cause = "this number is under no heading; if a decimal comma has cut a cell in two, save the sheet with semicolons";
            return Err(Fault::Ambiguous(format!("cell {}: {cause}", row.cell_name(column))));
        }
        let figure = |(&column, place): (&usize, usize)| match text(Some(column))? {
            // For a defender a dash is none, and for the declaring side it is no figure.
            Some((_, text)) if is_dash(text) => Ok(Some(Points::ZERO).filter(|_| {
                contract.declarer.is_some()
                    && ![contract.declarer, contract.partner].contains(&Seat::new(place))
            })),
            Some((_, text)) => number(text).map(Some).ok_or_else(|| {
                wrong(
                    column,
                    format!(
                        "{text:?} is no number of tricks or points, in the column of {:?}",
                        self.names[place]
                    ),
                )
            }),
            None => Ok(None),
        };
        let figures = self.players.iter().zip(0..).map(figure).collect::<Result<_, _>>()?;
        Ok(Filled {
            line: row.number,
            contract,
            figures,
            has_number: round.is_ok_and(|cell| cell.is_some()),
            is_labelled_sum,
        })
    }

    /// One round for these players, written as a line of a sheet without its number, such as `Åse;8;Kari;5;2;4;1`.
    #[cfg(feature = "cli")]
    pub(crate) fn read_line(
        names: Vec<String>,
        line: &str,
        cells: super::Cells,
    ) -> Result<Row, Fault> {
        let has_fields = |row: &spreadsheet::Row| row.width == 3 + names.len();
        let cause = || {
            format!(
                "write the declarer, the bid, the partner and a figure for each of {}, with semicolons between",
                names.join(", ")
            )
        };
        let row = spreadsheet::Sheet::read(line.as_bytes(), has_fields)
            .map_err(|_| Fault::Malformed(cause()))?
            .heading;
        let columns = Columns {
            known: [None, Some(0), Some(1), Some(2)],
            players: (3..3 + names.len()).collect(),
            names,
        };
        super::sheet::to_row(&columns.read(&row)?, cells, &[]).map_err(|seat| {
            Fault::Malformed(format!("{} has no number of tricks", columns.names[seat]))
        })
    }
}
