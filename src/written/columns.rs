//! A score sheet's heading, and its cells as people fill them in.

use std::collections::HashSet;

use super::seat_named;
use crate::log::Fault;
use crate::paper::Row;
use crate::rules::{Bid, Points, Seat};
use crate::spreadsheet;
use crate::text::typed;
use crate::tournament::folded;

const HEADINGS: [[&str; 2]; 4] =
    [["runde", "round"], ["budvinner", "declarer"], ["bud", "bid"], ["makker", "partner"]];
/// Columns that change no score.
const ASIDES: [&str; 24] = [
    "trumf",
    "trump",
    "trumps",
    "farge",
    "suit",
    "dato",
    "date",
    "tid",
    "time",
    "klokka",
    "kommentar",
    "kommentarer",
    "merknad",
    "merknader",
    "notat",
    "notater",
    "comment",
    "comments",
    "remark",
    "remarks",
    "note",
    "notes",
    "giver",
    "dealer",
];
/// What a printed sheet has where a name is to be written.
const SEATS: [&str; 7] = ["", "spiller", "player", "navn", "name", "plass", "seat"];
const SUMS: [&str; 8] =
    ["sum", "sums", "total", "totals", "totalt", "i alt", "til sammen", "sluttsum"];
const MINUSES: [char; 3] = ['−', '–', '—'];

/// Where the heading puts each thing.
#[derive(Clone)]
pub(crate) struct Columns {
    /// Those of [`HEADINGS`].
    known: [Option<usize>; 4],
    asides: Vec<usize>,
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

fn rounds(rows: &[spreadsheet::Row]) -> impl Iterator<Item = &spreadsheet::Row> {
    rows.iter().filter(|row| !row.texts().any(|(_, text)| SUMS.contains(&&*label(text))))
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

/// The trump may stand before or after it, as in `8♠`.
fn bid(text: &str) -> Option<Bid> {
    const LONGEST: usize = 40;
    let halves = text.char_indices().take(LONGEST).map(|(at, _)| text.split_at(at));
    let beside_suit = halves.flat_map(|(start, end)| [(start, end), (end, start)]);
    let mut rests = beside_suit.filter(|(suit, _)| typed::suit(suit).is_some());
    bare_bid(text).or_else(|| rests.find_map(|(_, rest)| bare_bid(rest.trim())))
}

fn bare_bid(text: &str) -> Option<Bid> {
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
        let mut columns = Columns {
            known: [None; 4],
            asides: Vec::new(),
            players: Vec::new(),
            names: Vec::new(),
        };
        for (column, text) in heading.texts() {
            match HEADINGS.iter().position(|titles| titles.contains(&&*label(text))) {
                Some(which) if columns.known[which].is_none() => {
                    columns.known[which] = Some(column)
                }
                _ if ASIDES.contains(&&*label(text)) => columns.asides.push(column),
                _ => {
                    columns.players.push(column);
                    columns.names.push(text.to_owned());
                }
            }
        }
        columns
    }

    /// Without the players who have no figure, and never declare or partner, as on a sheet with room for six.
    pub(super) fn without_empty(&self, rows: &[spreadsheet::Row]) -> Columns {
        let sides = rows
            .iter()
            .flat_map(|row| [1, 3].map(|which| row.cell(self.known[which]?).ok()?))
            .flatten();
        let named = HashSet::<String>::from_iter(sides.map(folded));
        let rounds = Vec::from_iter(rounds(rows));
        let mut columns = Columns { players: Vec::new(), names: Vec::new(), ..self.clone() };
        for (&column, name) in self.players.iter().zip(&self.names) {
            if named.contains(&folded(name)) || rounds.iter().any(|row| !row.is_empty_at(column)) {
                columns.players.push(column);
                columns.names.push(name.clone());
            } else {
                columns.asides.push(column);
            }
        }
        columns
    }

    /// The first of `all`'s players that these columns lack, unless her heading only counts the seats, or a
    /// row with everybody's figure shows the table's size. Otherwise her zeros may just be left blank.
    pub(super) fn in_doubt(&self, all: &Columns, rows: &[spreadsheet::Row]) -> Option<usize> {
        let is_whole =
            |row: &spreadsheet::Row| self.players.iter().all(|&column| !row.is_empty_at(column));
        let is_seat = |name: &str| {
            SEATS.contains(&label(name).trim_end_matches(|sign: char| !sign.is_alphabetic()))
        };
        let mut seats = 0..all.players.len();
        let lacking = seats
            .find(|&seat| !self.players.contains(&all.players[seat]) && !is_seat(&all.names[seat]));
        lacking.filter(|_| !rounds(rows).any(is_whole))
    }

    /// The first column that counts, and that the sheet does not show.
    pub(super) fn hidden_in(&self, sheet: &spreadsheet::Sheet) -> Option<usize> {
        self.players
            .iter()
            .chain(self.known[1..].iter().flatten())
            .copied()
            .find(|&column| sheet.hides(column))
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

    /// The word for a sum stands before the figures.
    fn is_remark(&self, column: usize) -> bool {
        self.asides.contains(&column) && self.players.first() < Some(&column)
    }

    pub(super) fn read(&self, row: &spreadsheet::Row) -> Result<Filled, Fault> {
        let wrong = |column: usize, cause: String| {
            Fault::Malformed(format!("cell {}: {cause}", row.cell_name(column)))
        };
        let is_sum =
            |text: &str| SUMS.contains(&&*label(text)) && seat_named(&self.names, text).is_err();
        let is_labelled_sum =
            row.texts().any(|(column, text)| is_sum(text) && !self.is_remark(column));
        let text = |column: Option<usize>| match column
            .map(|column| Ok((column, row.cell(column)?)))
            .transpose()
        {
            Ok(Some((column, Some(text)))) if !is_sum(text) => Ok(Some((column, text))),
            Ok(_) => Ok(None),
            Err(error @ spreadsheet::SheetError::Uncalculated(_)) => {
                Err(Fault::Ambiguous(error.to_string()))
            }
            Err(error) => Err(Fault::malformed(error)),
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
            .chain(&self.asides)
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
            asides: Vec::new(),
            players: (3..3 + names.len()).collect(),
            names,
        };
        super::sheet::to_row(&columns.read(&row)?, cells, &[]).map_err(|seat| {
            Fault::Malformed(format!("{} has no number of tricks", columns.names[seat]))
        })
    }
}
