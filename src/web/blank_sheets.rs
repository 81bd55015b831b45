//! A round's score sheets, to print: a page for each table, with the names in their seats.

use crate::lang::{Lang, say};
use crate::log::GameLog;
use crate::printable::printable;

const TEMPLATE: &str = include_str!("assets/print/sheets.html");
const STYLE: &str = include_str!("assets/print/sheets.css");
/// As many as a page has room for.
const ROWS: usize = 22;

/// One HTML file with no script. The headings are those that a typed sheet has, so it can be copied as it is.
pub fn blank_sheets<'a>(games: impl IntoIterator<Item = &'a GameLog>, lang: Lang) -> String {
    let pages = blank_pages(games, lang);
    let page = TEMPLATE
        .replace("@LANG@", lang.pick("en", "no"))
        .replace("@TITLE@", lang.pick("Score sheets", "Poengark"));
    page.replace("@STYLE@", STYLE).replace("@PAGES@", &pages)
}

/// The sheets alone, for a page that has their style already.
pub(crate) fn blank_pages<'a>(games: impl IntoIterator<Item = &'a GameLog>, lang: Lang) -> String {
    games.into_iter().map(|log| page(log, lang)).collect()
}

fn text(text: &str) -> String {
    html_escape::encode_text(&printable(text)).into_owned()
}

fn page(log: &GameLog, lang: Lang) -> String {
    let (setup, table) = (log.header().setup(), log.game().table());
    let names =
        setup.rules.seats().zip(&setup.players).map(|(seat, player)| {
            format!("<th><bdi>{}</bdi></th>", text(&player.label(seat, lang)))
        });
    let headings = lang
        .pick(["Round", "Declarer", "Bid", "Partner"], ["Runde", "Budvinner", "Bud", "Makker"])
        .map(|title| format!("<th>{title}</th>"));
    let heading: String = headings.into_iter().chain(names).collect();
    let blanks = |count| "<td></td>".repeat(count);
    let first = log.sheet().map_or(0, |sheet| sheet.lines().len()) + 1;
    let rows: String = (first..first + ROWS)
        .map(|round| format!("<tr><th>{round}</th>{}</tr>\n", blanks(3 + setup.players.len())))
        .collect();
    let tricks = log.sheet().map_or(setup.rules.tricks() as u8, |sheet| sheet.scorer.tricks());
    let goal = super::report::house_rules(&setup.rules, lang);
    let mut help = say!(
        lang,
        "{goal}. Write each player's tricks, {tricks} in all. The declaring side's may be left blank.",
        "{goal}. Skriv stikkene til hver spiller, {tricks} i alt. Budlagets kan stå tomme."
    );
    if table.rounds_played() > 0 {
        let scores = Vec::from_iter(table.scores().iter().map(ToString::to_string)).join(" · ");
        help += &say!(lang, " Scores so far: {scores}.", " Poeng så langt: {scores}.");
    }
    let (id, signatures) =
        (text(log.id()), lang.pick("Signed by two players:", "Underskrift fra to spillere:"));
    format!(
        "<section class=\"blank\"><h2>{id}</h2><p>{help}</p>\n<table><thead><tr>{heading}</tr></thead><tbody>\n{rows}</tbody></table><p>{signatures}</p></section>\n"
    )
}
