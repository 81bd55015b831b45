//! A row for each round, for each move and for each player.

use serde_json::{Value, json};

use super::league::{League, Studied};
use super::{Analysis, Memory};
use crate::engine::Action;
use crate::lang::Lang;
use crate::rules::Seat;
use crate::spreadsheet::{Cell, Table};
use crate::text::signs;

/// A column's key, which is its English heading, and its Norwegian heading.
type Column = [&'static str; 2];

#[derive(Clone, Copy)]
pub(crate) enum Rows {
    Rounds,
    Decisions,
}

#[rustfmt::skip]
const ROUNDS: &[Column] = &[
    ["game", "kamp"], ["round", "runde"], ["declarer", "budvinner"], ["partner", "makker"], ["defenders", "forsvar"], ["bid", "bud"], ["trump", "trumf"],
    ["called", "etterlyst"], ["tricks", "stikk"], ["made", "klart"], ["makeable", "kunne klares"], ["points", "poeng"], ["decidedBy", "avgjort av"],
    ["decidedTrick", "avgjort i stikk"], ["decidedCard", "avgjørende kort"], ["betterCards", "bedre kort"], ["decidedStep", "avgjort i steg"], ["seconds", "sekunder"],
];

#[rustfmt::skip]
const DECISIONS: &[Column] = &[
    ["game", "kamp"], ["round", "runde"], ["step", "steg"], ["player", "spiller"], ["seat", "sete"], ["role", "rolle"], ["bid", "bud"], ["type", "type"], ["trick", "stikk"], ["move", "trekk"],
    ["seconds", "sekunder"], ["expert", "ekspert"], ["cost", "kostnad"], ["costStderr", "standardfeil"], ["hindsightPoints", "poeng i ettertid"], ["hindsightTricks", "stikk i ettertid"], ["decided", "avgjorde"],
];

fn thousandths(number: impl Into<i128>) -> f64 {
    number.into() as f64 / 1000.0
}

fn round(Studied { game, seated, figures }: Studied<'_>, names: &[String]) -> Option<Value> {
    let (result, table, acts) = (seated.result()?, seated.end.table(), &seated.deal.acts);
    let (name, declarer) =
        (|seat: Seat| seated.seats[seat.index()].map(|who| &*names[who]), result.contract.declarer);
    let defenders =
        table.rules().seats().filter(|&seat| seat != declarer && Some(seat) != result.partner);
    let (decider, better) = figures.decider.unzip();
    let times: Option<u64> =
        acts.iter().filter_map(|act| act.thinking_ms).reduce(u64::saturating_add);
    Some(json!([
        game.1,
        seated.deal.number(),
        name(declarer),
        result.partner.and_then(name),
        Vec::from_iter(defenders.filter_map(name)).join(", "),
        result.contract.bid,
        table.trump().map(|suit| suit.symbol()),
        table.called().map(|card| card.pretty()),
        result.side_tricks,
        result.made,
        figures.makeable,
        result.points[declarer.index()].to_f64(),
        decider.and_then(|place| seated.movers[place]).map(|who| &names[who]),
        decider.and_then(|place| trick_of(seated, place)),
        decider.map(|place| signs::action(acts[place].action)),
        better.map(signs::cards),
        decider.map(|place| acts[place].step),
        times.map(thousandths),
    ]))
}

/// From 1, if the move is a card.
fn trick_of(seated: &super::league::Seated, place: usize) -> Option<usize> {
    let first =
        seated.deal.acts.iter().position(|act| matches!(act.action, Action::Play { .. }))?;
    Some(place.checked_sub(first)? / seated.seats.len() + 1)
}

fn decision(
    Studied { game, seated, figures }: Studied<'_>,
    place: usize,
    names: &[String],
) -> Value {
    let (act, judged, result) = (&seated.deal.acts[place], &figures.moves[place], seated.result());
    let role = result.map(|result| match act.seat {
        seat if seat == result.contract.declarer => "declarer",
        seat if Some(seat) == result.partner => "partner",
        _ => "defender",
    });
    let weight = judged.rival.as_ref().map(|(_, weight)| *weight).unwrap_or_default();
    json!([
        game.1,
        seated.deal.number(),
        act.step,
        seated.movers[place].map(|who| &names[who]),
        act.seat,
        role,
        result.map(|result| result.contract.bid),
        json!(act.action)["type"],
        trick_of(seated, place),
        signs::action(act.action),
        act.thinking_ms.map(thousandths),
        judged.rival.as_ref().map(|(rival, _)| rival),
        thousandths(weight.cost),
        thousandths(weight.error),
        thousandths(weight.real_cost),
        judged.tricks_lost,
        figures.decider.is_some_and(|(decider, _)| decider == place),
    ])
}

fn cell(value: Value, lang: Lang) -> Cell {
    match value {
        Value::Bool(true) => Cell::Text(lang.pick("yes", "ja").into()),
        Value::Bool(false) => Cell::Text(lang.pick("no", "nei").into()),
        Value::String(text) => Cell::Text(text),
        other => other.as_f64().map_or(Cell::Empty, Cell::Number),
    }
}

fn cells(row: Value) -> Vec<Value> {
    if let Value::Array(cells) = row { cells } else { Vec::new() }
}

fn table(title: &str, columns: &[Column], rows: Vec<Vec<Cell>>, lang: Lang) -> Table {
    Table {
        title: title.into(),
        heading: columns
            .iter()
            .map(|[key, norwegian]| lang.pick(*key, *norwegian).into())
            .collect(),
        rows,
    }
}

impl Rows {
    fn columns(self) -> &'static [Column] {
        match self {
            Rows::Rounds => ROUNDS,
            Rows::Decisions => DECISIONS,
        }
    }

    fn each<T>(self, league: &League, memory: &Memory, shape: impl Fn(Vec<Value>) -> T) -> Vec<T> {
        let names = Vec::from_iter(league.people.names().into_iter().map(|(name, _)| name));
        let of_deal = |&deal: &Studied<'_>| match self {
            Rows::Rounds => Vec::from_iter(round(deal, &names)),
            Rows::Decisions => {
                (0..deal.seated.movers.len()).map(|place| decision(deal, place, &names)).collect()
            }
        };
        league.study(memory, &|| (), |deals| {
            deals.iter().flat_map(of_deal).map(cells).map(shape).collect()
        })
    }

    pub(crate) fn table(self, league: &League, memory: &Memory, lang: Lang) -> Table {
        let title = match self {
            Rows::Rounds => lang.pick("Rounds", "Runder"),
            Rows::Decisions => lang.pick("Decisions", "Trekk"),
        };
        table(
            title,
            self.columns(),
            self.each(league, memory, |row| row.into_iter().map(|it| cell(it, lang)).collect()),
            lang,
        )
    }

    /// JSON Lines, with the keys in the order of the columns.
    pub(crate) fn lines(self, league: &League, memory: &Memory) -> String {
        let line = |row: Vec<Value>| {
            let fields = self
                .columns()
                .iter()
                .zip(row)
                .map(|([key, _], value)| format!("\"{key}\":{value}"));
            format!("{{{}}}\n", Vec::from_iter(fields).join(","))
        };
        self.each(league, memory, line).concat()
    }
}

impl Analysis {
    /// For a terminal. Each ± is two standard errors.
    pub(crate) fn table(&self, lang: Lang) -> Table {
        #[rustfmt::skip]
        let columns = [
            ["place", "plass"], ["name", "navn"], ["rounds", "runder"], ["points", "poeng"], ["±", "±"], ["luck", "flaks"], ["skill", "dyktighet"], ["±", "±"],
            ["bidding", "bud"], ["declaring", "budvinner"], ["partnering", "makker"], ["defence", "forsvar"],
        ];
        let row = |super::Player { name, skill: it, .. }: &super::Player| {
            let ([best, worst], parts) = (it.places, it.parts);
            let places = if best == worst { best.to_string() } else { format!("{best}–{worst}") };
            let (points, skill) = (
                [it.points, 2.0 * it.points_stderr.unwrap_or(f64::NAN)],
                [it.luck, it.skill, 2.0 * it.skill_stderr],
            );
            let figures = points.into_iter().chain(skill).chain([
                parts.bidding,
                parts.declaring,
                parts.partnering,
                parts.defence,
            ]);
            let figures = figures.map(|figure| json!((figure * 10.0).round() / 10.0));
            [json!(places), json!(name), json!(it.rounds)]
                .into_iter()
                .chain(figures)
                .map(|it| cell(it, lang))
                .collect()
        };
        table("", &columns, self.players.iter().map(row).collect(), lang)
    }
}
