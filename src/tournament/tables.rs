//! Standings and seasons as tables, for a terminal or a spreadsheet.

use super::{Career, Placing, Ranking, Scoring, Season};
use crate::lang::Lang;
use crate::log::BotPin;
use crate::spreadsheet::{Cell, Table};

/// A column's heading in English and in Norwegian, and its cell.
type Column<T> = ([&'static str; 2], fn(&T) -> Cell);

fn table<T>(title: &str, columns: &[Column<T>], rows: &[T], lang: Lang) -> Table {
    Table {
        title: title.into(),
        heading: columns
            .iter()
            .map(|([english, norwegian], _)| lang.pick(*english, *norwegian).into())
            .collect(),
        rows: rows.iter().map(|row| columns.iter().map(|(_, cell)| cell(row)).collect()).collect(),
    }
}

/// Adds a last column with each row's bots, if there are any.
pub(crate) fn with_bots<'a>(
    mut table: Table,
    bots: impl Iterator<Item = &'a [BotPin]> + Clone,
    lang: Lang,
) -> Table {
    if bots.clone().any(|bots| !bots.is_empty()) {
        table.heading.push(lang.pick("bots", "boter").into());
        for (row, bots) in table.rows.iter_mut().zip(bots) {
            row.push(match bots {
                [] => Cell::Empty,
                _ => Cell::Text(Vec::from_iter(bots.iter().map(BotPin::to_string)).join(" + ")),
            });
        }
    }
    table
}

fn count(number: u32) -> Cell {
    Cell::Number(number.into())
}

/// The first seven are those of every table of standings, which scripts read by their places.
const STANDINGS: [Column<Placing>; 12] = [
    (["rank", "plass"], |player| count(player.rank as u32)),
    (["name", "navn"], |player| Cell::Text(player.name.clone())),
    (["points", "poeng"], |player| Cell::Number(player.points.to_f64())),
    (["wins", "seire"], |player| count(player.wins)),
    (["best", "beste"], |player| {
        player.best.map_or(Cell::Empty, |best| Cell::Number(best.to_f64()))
    }),
    (["games", "kamper"], |player| count(player.games)),
    (["adjustments", "justering"], |player| Cell::Number(player.adjustments.to_f64())),
    (["id", "id"], |player| Cell::Text(player.id.clone())),
    (["score", "score"], |player| Cell::Number(player.score.to_f64())),
    (["final", "finale"], |player| {
        player.final_place.map_or(Cell::Empty, |place| count(place as u32))
    }),
    (["missed", "fravær"], |player| count(player.missed)),
    (["margin", "margin"], |player| Cell::Number(player.margin.to_f64())),
];

impl Ranking {
    pub(crate) fn table(&self, lang: Lang) -> Table {
        let columns =
            &STANDINGS[..STANDINGS.len() - usize::from(self.scoring != Scoring::Duplicate)];
        let table = table(lang.pick("Standings", "Resultater"), columns, &self.standings, lang);
        with_bots(table, self.standings.iter().map(|player| &player.bots[..]), lang)
    }

    /// The headings of the columns that rank the players.
    #[cfg(feature = "cli")]
    pub(crate) fn order_in(&self, lang: Lang) -> Vec<&'static str> {
        let heading = |key: &&str| {
            STANDINGS
                .iter()
                .find(|(names, _)| names[0] == *key)
                .map(|(names, _)| lang.pick(names[0], names[1]))
        };
        self.scoring.order().iter().filter_map(heading).collect()
    }
}

impl Season {
    pub(crate) fn table(&self, lang: Lang) -> Table {
        let columns: [Column<Career>; _] = [
            (["rank", "plass"], |player| count(player.rank as u32)),
            (["name", "navn"], |player| Cell::Text(player.name.clone())),
            (["id", "id"], |player| Cell::Text(player.id.clone())),
            (["score", "score"], |player| Cell::Number(player.score.to_f64())),
            (["evenings", "kvelder"], |player| count(player.evenings.len() as u32)),
            (["games", "kamper"], |player| count(player.games)),
            (["wins", "seire"], |player| count(player.wins)),
            (["1st", "nr. 1"], |player| count(player.places[0])),
            (["2nd", "nr. 2"], |player| count(player.places[1])),
            (["3rd", "nr. 3"], |player| count(player.places[2])),
            (["lower", "lavere"], |player| count(player.places[3..].iter().sum())),
            (["bids", "bud"], |player| count(player.bids)),
            (["made", "klart"], |player| count(player.made)),
            (["club", "klubb"], |player| {
                Cell::Text(Vec::from_iter(player.clubs.iter().map(|key| short(key))).join(" "))
            }),
        ];
        let columns = &columns[..columns.len() - usize::from(self.clubs.len() == 1)];
        let table = table(lang.pick("Season", "Sesong"), columns, &self.standings, lang);
        let bots = self.standings.iter().map(|player| &player.bots[..]);
        with_bots(table, bots, lang)
    }
}

/// A public key's name and its eight hex digits, since most keys are just called `club`.
fn short(key: &str) -> String {
    Vec::from_iter(key.split('+').take(2)).join("+")
}
