//! The narrator's words, laid out and coloured for a terminal.

use crate::bots::reasons::{Reasons, shown};
use crate::cli::output::{BOLD, DIM, RED};
use crate::lang::say;
use crate::log::Step;
use crate::text::{Narrator, Pace, Sight, Topic, signs};
use crate::{Card, CardSet, Game, Lang};

/// The text, with its hearts and diamonds in red.
pub fn coloured(text: &str) -> String {
    let paint = |word: &str| match word.starts_with(['♥', '♦']) {
        true => format!("{RED}{word}{RED:#}"),
        false => word.to_owned(),
    };
    text.split(' ').map(paint).collect::<Vec<_>>().join(" ")
}

pub fn card(card: Card) -> String {
    coloured(&card.pretty())
}

pub fn cards(cards: CardSet) -> String {
    coloured(&signs::cards(cards))
}

/// The moves that a bot weighed: its choice with a mark, then the others from the best down.
pub fn candidates(reasons: &Reasons, lang: Lang) -> Vec<String> {
    let rows = reasons.candidates.iter().enumerate().map(|(place, candidate)| {
        let tricks = candidate.millitricks.map(|it| format!("{:.2}", shown(it)));
        let trump =
            candidate.trump.map(|it| say!(lang, "  (trump {})", "  (trumf {})", it.symbol()));
        format!(
            "{:8.2} {:>7}  {} {}{}",
            shown(candidate.millipoints),
            tricks.unwrap_or_default(),
            if place == 0 { '→' } else { ' ' },
            coloured(&signs::action(candidate.action)),
            trump.unwrap_or_default()
        )
    });
    let figure = match reasons.are_ratings {
        true => lang.pick("rating", "verdi"),
        false => lang.pick("points", "poeng"),
    };
    let heading =
        format!("{DIM}{figure:>8}{}{DIM:#}", lang.pick("  tricks    move", "   stikk    trekk"));
    (!reasons.candidates.is_empty()).then_some(heading).into_iter().chain(rows).collect()
}

/// The heading of a round, and the hands that may be shown.
pub fn deal(narrator: &Narrator, game: &Game) -> Vec<String> {
    let (table, seats) = (game.table(), || game.table().rules().seats());
    let heading = narrator.new_round(table.round(), table.dealer());
    let width = seats().map(|seat| narrator.name(seat).chars().count()).fold(6, usize::max);
    let row = |label: &str, held| format!("  {label:width$}  {}", cards(held));
    let mut lines = vec![String::new(), format!("{BOLD}{heading}{BOLD:#}")];
    let shown = seats().filter(|&seat| narrator.sight.sees(seat));
    lines.extend(shown.map(|seat| row(narrator.name(seat), game.view(seat).hand())));
    if narrator.sight == Sight::Everybody && !game.face_down().is_empty() {
        lines.push(row(narrator.lang.pick("kitty", "talong"), game.face_down()));
    }
    lines
}

/// What one entry did. Told by the trick, each line has its step, for `--until` and `bot explain`.
pub fn step(narrator: &mut Narrator, step: &Step, pace: Pace) -> Vec<String> {
    let margin = match pace {
        Pace::ByTrick => format!("{DIM}{:>5}{DIM:#}  ", step.step),
        Pace::ByCard => "  ".into(),
    };
    let mut lines = Vec::new();
    for (topic, text) in narrator.tell(step, pace) {
        match topic {
            Topic::NewRound => {}
            Topic::Dealt => lines.extend(deal(narrator, &step.after)),
            Topic::Notice => lines.push(text),
            Topic::Play => lines.push(format!("{margin}{}", coloured(&text))),
            Topic::Outcome => lines.push(format!("{margin}{BOLD}{text}{BOLD:#}")),
        }
    }
    lines
}

/// The cards of a trick that is not whole.
pub fn table(narrator: &Narrator, game: &Game) -> Option<String> {
    let plays = coloured(&narrator.plays(game.table().current_trick(), |_| ""));
    (!plays.is_empty()).then(|| say!(narrator.lang, "On the table: {plays}", "På bordet: {plays}"))
}
