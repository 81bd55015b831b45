//! A game in words, for the terminal.

use crate::bots::Decision;
use crate::cli::output::{BOLD, DIM, RED};
use crate::log::{Change, GameLog, Step, Verdict};
use crate::printable::printable;
use crate::{Action, Card, CardSet, Event, Game, Lang, Points, Seat, Suit};

/// `format!` in the narrator's language.
macro_rules! say {
    ($lang:expr, $english:literal, $norwegian:literal $(, $argument:expr)*) => {
        $lang.pick(format!($english $(, $argument)*), format!($norwegian $(, $argument)*))
    };
}
pub(crate) use say;

pub fn card(card: Card) -> String {
    match card.suit() {
        Suit::Hearts | Suit::Diamonds => format!("{RED}{}{RED:#}", card.pretty()),
        _ => card.pretty(),
    }
}

/// By suit, highest first.
pub fn sorted(cards: CardSet) -> impl Iterator<Item = Card> {
    Suit::ALL.into_iter().flat_map(move |suit| cards.in_suit(suit).iter().rev())
}

pub fn cards(cards: CardSet) -> String {
    sorted(cards).map(card).collect::<Vec<_>>().join(" ")
}

/// A move in a few signs.
pub fn action(action: Action) -> String {
    match action {
        Action::Bid { bid, .. } => bid.to_string(),
        Action::Discard { cards: discard, .. } => cards(discard),
        Action::Choose { trump, called, .. } => called.map_or(trump.symbol().into(), |called| {
            format!("{}, {}", trump.symbol(), card(called))
        }),
        Action::Play { card: played, .. } => card(played),
        _ => "NESTE".into(),
    }
}

/// The moves that a bot weighed, best first, with a mark at its choice.
pub fn candidates(decision: &Decision, lang: Lang) -> Vec<String> {
    let mut candidates = decision.candidates.clone();
    candidates
        .sort_by_key(|candidate| std::cmp::Reverse((candidate.millipoints, candidate.millitricks)));
    let rows = candidates.iter().map(|candidate| {
        let tricks = candidate
            .millitricks
            .map(|tricks| format!("{:.2}", tricks as f64 / 1000.0))
            .unwrap_or_default();
        let mark = if candidate.action == decision.action { '→' } else { ' ' };
        format!(
            "{:8.2} {tricks:>7}  {mark} {}",
            candidate.millipoints as f64 / 1000.0,
            action(candidate.action)
        )
    });
    let heading = format!(
        "{DIM}{}{DIM:#}",
        lang.pick("  points  tricks    move", "   poeng   stikk    trekk")
    );
    (!candidates.is_empty()).then_some(heading).into_iter().chain(rows).collect()
}

pub struct Narrator {
    lang: Lang,
    names: Vec<String>,
    /// The seat whose knowledge is shown, or none to show all.
    seat: Option<Seat>,
}

impl Narrator {
    pub fn new(log: &GameLog, seat: Option<Seat>, lang: Lang) -> Narrator {
        // Names are told from the start, so later changes of player must not show yet.
        let start = GameLog::new(log.header().clone()).expect("the header is a valid log's");
        let names = start
            .game()
            .table()
            .rules()
            .seats()
            .map(|seat| printable(&start.player_name(seat, lang)).into_owned());
        Narrator { lang, names: names.collect(), seat }
    }

    pub fn name(&self, seat: Seat) -> &str {
        &self.names[seat.index()]
    }

    fn sees(&self, seat: Seat) -> bool {
        self.seat.is_none_or(|own| own == seat)
    }

    /// The heading of a round, and the hands that may be shown.
    pub fn deal(&self, game: &Game) -> Vec<String> {
        let (table, lang) = (game.table(), self.lang);
        let (round, dealer) = (table.round() + 1, self.name(table.dealer()));
        let mut lines = vec![
            String::new(),
            say!(
                lang,
                "{BOLD}Round {round}{BOLD:#}, dealt by {dealer}",
                "{BOLD}Runde {round}{BOLD:#}, {dealer} gir"
            ),
        ];
        let width = self.names.iter().map(|name| name.chars().count()).max().unwrap_or(0).max(6);
        let shown = table.rules().seats().filter(|&seat| self.sees(seat));
        lines.extend(shown.map(|seat| {
            format!("  {:width$}  {}", self.name(seat), cards(game.view(seat).hand()))
        }));
        if self.seat.is_none() && !game.face_down().is_empty() {
            lines.push(format!(
                "  {:width$}  {}",
                lang.pick("kitty", "talong"),
                cards(game.face_down())
            ));
        }
        lines
    }

    /// What one entry did. With `by_trick`, cards are told only when their trick is whole.
    pub fn step(&mut self, step: &Step, by_trick: bool) -> Vec<String> {
        let mut lines: Vec<String> = self.change(&step.entry.change).into_iter().collect();
        for event in &step.events {
            match event {
                Event::Dealt { .. } => lines.extend(self.deal(&step.after)),
                Event::Played { .. } | Event::CalledCardFell { .. } if by_trick => {}
                _ => lines.extend(self.event(event, step).map(|text| match by_trick {
                    true => format!("{DIM}{:>5}{DIM:#}  {text}", step.step),
                    false => format!("  {text}"),
                })),
            }
        }
        lines
    }

    fn change(&mut self, change: &Change) -> Option<String> {
        let lang = self.lang;
        Some(match change {
            Change::Player { seat, player } => {
                let bot = player.bot.as_ref().map(|bot| bot.name().to_owned());
                let new = printable(
                    &player
                        .name
                        .clone()
                        .or(bot)
                        .unwrap_or_else(|| say!(lang, "seat {seat}", "plass {seat}")),
                )
                .into_owned();
                let old = std::mem::replace(&mut self.names[seat.index()], new.clone());
                say!(lang, "{new} takes over from {old}", "{new} tar over for {old}")
            }
            Change::Ruling(ruling) => {
                let verdict = match ruling.verdict {
                    Verdict::Adjust { seat, points } => format!("{} {points:+}", self.name(seat)),
                    _ => lang.pick("the game is void", "kampen er annullert").into(),
                };
                let (by, why) = (printable(&ruling.by), printable(&ruling.why));
                say!(
                    lang,
                    "Ruling by {by}: {verdict} ({why})",
                    "Avgjørelse av {by}: {verdict} ({why})"
                )
            }
            Change::Abandon { reason } => say!(
                lang,
                "The game was abandoned: {}",
                "Kampen ble avbrutt: {}",
                printable(reason)
            ),
            _ => return None,
        })
    }

    #[rustfmt::skip]
    fn event(&self, event: &Event, step: &Step) -> Option<String> {
        let (lang, table) = (self.lang, step.after.table());
        Some(match *event {
            Event::Bid { seat, bid } => say!(lang, "{} bids {bid}", "{} byr {bid}", self.name(seat)),
            Event::Passed { seat } => say!(lang, "{} passes", "{} passer", self.name(seat)),
            Event::AllPassed => lang.pick("All passed", "Alle passet").into(),
            Event::AuctionWon { seat, bid } => {
                let kitty = step.before.face_down();
                let won = say!(lang, "{} wins the auction with {bid}", "{} vinner budrunden med {bid}", self.name(seat));
                if self.sees(seat) && !kitty.is_empty() { say!(lang, "{won}, and takes {}", "{won}, og tar opp {}", cards(kitty)) } else { won }
            }
            Event::Discarded { seat, count } => {
                let what = match step.entry.action() {
                    Some(Action::Discard { cards: discard, .. }) if self.sees(seat) => cards(discard),
                    _ => say!(lang, "{count} face down", "{count} kort"),
                };
                say!(lang, "{} discards {what}", "{} vraker {what}", self.name(seat))
            }
            Event::TrumpChosen { trump, called } => {
                let trump = say!(lang, "Trump is {} {}", "Trumf er {} {}", trump.symbol(), lang.suit(trump));
                called.map_or(trump.clone(), |called| say!(lang, "{trump}, and {} is called", "{trump}, og {} er etterlyst", card(called)))
            }
            Event::Played { seat, card: played } => say!(lang, "{} plays {}", "{} legger {}", self.name(seat), card(played)),
            Event::CalledCardFell { seat } => say!(lang, "{} is the partner", "{} er makker", self.name(table.partner().and(Some(seat))?)),
            Event::TrickWon { winner, trick } => {
                let mark = |played| if table.partner().is_some() && table.called() == Some(played) { lang.pick(" (partner)", " (makker)") } else { "" };
                let plays: Vec<_> = trick.plays().map(|(seat, played)| format!("{} {}{}", self.name(seat), card(played), mark(played))).collect();
                say!(lang, "Trick {}: {} → {}", "Stikk {}: {} → {}", table.tricks_played(), plays.join(", "), self.name(winner))
            }
            Event::RoundOver { result, scores } => {
                let outcome = if result.made { lang.pick("made", "klart") } else { lang.pick("failed", "ikke klart") };
                say!(lang, "{BOLD}{} {outcome}{BOLD:#} (tricks: {}). {}", "{BOLD}{} {outcome}{BOLD:#} (stikk: {}). {}",
                    result.contract.bid, result.side_tricks, self.scores(&scores, &result.points))
            }
            Event::GameOver { winner: Some(seat) } => say!(lang, "{BOLD}{} wins the game{BOLD:#}", "{BOLD}{} vinner kampen{BOLD:#}", self.name(seat)),
            Event::GameOver { winner: None } => lang.pick("The game ends without a winner", "Kampen ender uten vinner").into(),
            _ => return None,
        })
    }

    fn scores(&self, totals: &[Points], changes: &[Points]) -> String {
        let each = self
            .names
            .iter()
            .zip(totals)
            .zip(changes)
            .map(|((name, total), change)| format!("{name}: {total} ({change:+})"));
        each.collect::<Vec<_>>().join(", ")
    }

    /// The cards of a trick that is not whole.
    pub fn table(&self, game: &Game) -> Option<String> {
        let plays = game
            .table()
            .current_trick()
            .plays()
            .map(|(seat, played)| format!("{} {}", self.name(seat), card(played)));
        plays
            .reduce(|all, next| format!("{all}, {next}"))
            .map(|plays| say!(self.lang, "On the table: {plays}", "På bordet: {plays}"))
    }
}
