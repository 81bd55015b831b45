//! Tells a log, entry by entry, to one who may see only some of its cards.

use std::collections::HashMap;

use super::signs;
use crate::engine::{Action, Event, Trick};
use crate::lang::{Lang, say};
use crate::log::{Change, GameLog, Mark, Player, Step, Verdict};
use crate::paper::{Figures, Motion, Row};
use crate::printable::printable;
use crate::rules::{Bid, Points, Seat};

/// Whose hidden cards may be told.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sight {
    Nobody,
    Seat(Seat),
    Everybody,
}

impl Sight {
    pub(crate) fn sees(self, seat: Seat) -> bool {
        self == Sight::Everybody || self == Sight::Seat(seat)
    }
}

/// Whether cards are told as they fall, or when their trick is whole.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pace {
    ByCard,
    ByTrick,
}

/// What a sentence is about, so that it can be set apart.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Topic {
    /// An entry that is no part of the play, such as a ruling.
    Notice,
    NewRound,
    Dealt,
    Play,
    Outcome,
}

/// Who sits in a seat, and as which bot.
#[cfg(feature = "cli")]
pub(crate) fn seated(seat: Seat, player: &Player, lang: Lang) -> String {
    say!(lang, "Seat {seat}: {}", "Plass {seat}: {}", printable(&player.title(seat, lang)))
}

pub(crate) struct Narrator {
    pub(crate) lang: Lang,
    pub(crate) sight: Sight,
    /// As they are at the entry that was told last.
    names: Vec<String>,
    /// Who a change of player takes over from.
    players: Vec<Player>,
    /// Whose the results are.
    first_names: Vec<String>,
    label: fn(&Player, Seat, Lang) -> String,
    /// What each ruling that was told decided, by its revision, so that an undoing can say what it takes back.
    verdicts: HashMap<u64, Verdict>,
}

impl Narrator {
    /// A narrator at the start of the game.
    pub(crate) fn new(log: &GameLog, sight: Sight, lang: Lang) -> Narrator {
        Narrator::calling(Player::label, log, sight, lang)
    }

    /// The same, with another way to call the players.
    pub(crate) fn calling(
        label: fn(&Player, Seat, Lang) -> String,
        log: &GameLog,
        sight: Sight,
        lang: Lang,
    ) -> Narrator {
        let setup = log.header().setup();
        let seated = setup.rules.seats().zip(&setup.players);
        let names = seated.map(|(seat, player)| printable(&label(player, seat, lang)).into_owned());
        let names: Vec<_> = names.collect();
        Narrator {
            lang,
            sight,
            first_names: names.clone(),
            names,
            players: setup.players.clone(),
            label,
            verdicts: HashMap::new(),
        }
    }

    /// A narrator of the latest `steps`, who calls the players what they are called now.
    #[cfg(feature = "server")]
    pub(crate) fn of_the_present(
        log: &GameLog,
        steps: &[Step],
        sight: Sight,
        lang: Lang,
    ) -> Narrator {
        use crate::log::kinds::Effect;
        let mut narrator = Narrator::calling(Player::shown, log, sight, lang);
        for (seat, player) in log.header().setup().rules.seats().zip(log.players()) {
            narrator.names[seat.index()] = printable(&player.shown(seat, lang)).into_owned();
        }
        // The earlier entries are read only in the rare case that they matter.
        if steps
            .iter()
            .any(|step| matches!(step.entry.change.effect(), Effect::Seat(..) | Effect::Rule(_)))
        {
            for ((entry, _), revision) in log.entries().zip(1..steps[0].revision) {
                if let Effect::Seat(seat, player) = entry.change.effect() {
                    narrator.players[seat.index()] = player.clone();
                } else if let Effect::Rule(ruling) = entry.change.effect() {
                    narrator.verdicts.insert(revision, ruling.verdict);
                }
            }
        }
        narrator
    }

    pub(crate) fn name(&self, seat: Seat) -> &str {
        &self.names[seat.index()]
    }

    /// What the next entry did, in sentences without their full stops.
    pub(crate) fn tell(&mut self, step: &Step, pace: Pace) -> Vec<(Topic, String)> {
        let lang = self.lang;
        let notice = self.change(&step.entry.change);
        if let Change::Ruling(ruling) = &step.entry.change {
            self.verdicts.insert(step.revision, ruling.verdict);
        }
        let actor = step.entry.actor.as_deref().map(printable);
        let actor = actor.map(|actor| say!(lang, "Entered by {actor}", "Ført inn av {actor}"));
        let events = step.events.iter().filter_map(|event| self.event(event, step, pace));
        let as_notice = |text| (Topic::Notice, text);
        let (before, after) = (step.before.table().scores(), step.after.table().scores());
        let changes: Vec<_> =
            after.iter().zip(before.iter()).map(|(&after, &before)| after + -before).collect();
        let totals = (notice.is_some() && before != after && step.entry.action().is_none())
            .then(|| (Topic::Outcome, self.scores(&after, &changes)));
        notice
            .map(as_notice)
            .into_iter()
            .chain(totals)
            .chain(events)
            .chain(actor.map(as_notice))
            .collect()
    }

    /// `round` counts from 0.
    pub(crate) fn new_round(&self, round: u16, dealer: Seat) -> String {
        let (round, dealer) = (u32::from(round) + 1, self.name(dealer));
        say!(self.lang, "Round {round}, dealt by {dealer}", "Runde {round}, {dealer} gir")
    }

    /// The cards of a trick, each with its player and what `remark` adds.
    pub(crate) fn plays(&self, trick: Trick, remark: impl Fn(Seat) -> &'static str) -> String {
        let each = trick
            .plays()
            .map(|(seat, card)| format!("{} {}{}", self.name(seat), card.pretty(), remark(seat)));
        each.collect::<Vec<_>>().join(", ")
    }

    #[rustfmt::skip]
    #[deny(clippy::wildcard_enum_match_arm)]
    fn change(&mut self, change: &Change) -> Option<String> {
        let lang = self.lang;
        Some(match change {
            Change::Action(_) | Change::Deal(_) => return None,
            Change::TimedOut(action) => match action.seat() {
                Some(seat) => say!(lang, "{} is out of time, so a bot moves", "Tiden er ute for {}, så en bot gjør trekket", self.name(seat)),
                None => say!(lang, "The clock goes on to the next round", "Klokken går videre til neste runde"),
            },
            Change::Clock(clock) => {
                let [each, bank] = [clock.move_ms, clock.bank_ms].map(|millis| f64::from(millis) / 1000.0);
                let bot = printable(&clock.stand_in.to_string()).into_owned();
                say!(lang, "The clock gives {each} s for a move, and {bank} s in the bank. Then the bot {bot} moves",
                    "Klokken gir {each} s per trekk, og {bank} s i banken. Deretter trekker boten {bot}")
            }
            Change::Paper(_) => say!(lang, "The game is played with real cards", "Kampen spilles med ekte kort"),
            Change::Sheet(Mark::Write(row)) => self.row(row),
            Change::Sheet(Mark::Propose { seat, motion }) => say!(lang, "{} proposes: {}", "{} foreslår: {}", self.name(*seat), self.motion(motion)),
            Change::Sheet(Mark::Keep { seat, motion: Motion::Stop }) => say!(lang, "{} stops the game, with the scores so far", "{} avslutter kampen, med poengene så langt", self.name(*seat)),
            Change::Sheet(Mark::Keep { seat, motion }) => say!(lang, "{} writes {}", "{} fører {}", self.name(*seat), self.motion(motion)),
            Change::Sheet(Mark::Confirm { seat, .. }) => say!(lang, "{} confirms", "{} bekrefter", self.name(*seat)),
            Change::Sheet(Mark::Dispute { seat, why }) => say!(lang, "{} disputes it ({})", "{} er uenig ({})", self.name(*seat), printable(why)),
            Change::Shown => say!(lang, "The operator asked to see all the cards", "Operatøren ba om å få se alle kortene"),
            Change::Chance(chance) => match Vec::from_iter(chance.pledges().iter().filter_map(|it| Seat::new(it.who.into())).map(|seat| self.name(seat))).join(", ") {
                names if names.is_empty() => say!(lang, "No phone took part in shuffling the cards", "Ingen telefon var med på å stokke kortene"),
                names => say!(lang, "These players' phones took part in shuffling the cards: {names}", "Disse spillernes telefoner var med på å stokke kortene: {names}"),
            },
            Change::Key { seat, .. } => say!(lang, "From here on, a phone signs for {}", "Herfra signerer en telefon for {}", self.name(*seat)),
            Change::Resume => say!(lang, "The clock starts again", "Klokken starter igjen"),
            Change::Revoke { seat: Some(seat) } => say!(lang, "{} gets a new token", "{} får ny tilgangskode", self.name(*seat)),
            Change::Revoke { seat: None } => say!(lang, "The spectators get a new token", "Tilskuerne får ny tilgangskode"),
            Change::Player { seat, player } => self.take_over(*seat, player),
            Change::Substitute { seat, player, by, why } => {
                let (what, by, why) = (self.take_over(*seat, player), printable(by), printable(why));
                say!(lang, "Ruling by {by}: {what} ({why})", "Avgjørelse av {by}: {what} ({why})")
            }
            Change::Ruling(ruling) => {
                let verdict = self.verdict(ruling.verdict);
                let (by, why) = (printable(&ruling.by), printable(&ruling.why));
                say!(lang, "Ruling by {by}: {verdict} ({why})", "Avgjørelse av {by}: {verdict} ({why})")
            }
            Change::Abandon { reason } if reason.is_empty() => say!(lang, "The game was abandoned", "Kampen ble avbrutt"),
            Change::Abandon { reason } => say!(lang, "The game was abandoned: {}", "Kampen ble avbrutt: {}", printable(reason)),
        })
    }

    #[rustfmt::skip]
    fn verdict(&self, verdict: Verdict) -> String {
        let lang = self.lang;
        match verdict {
            Verdict::Adjust { seat, points } => say!(lang, "{} {points:+} points", "{} {points:+} poeng", self.first_names[seat.index()]),
            Verdict::Paper => say!(lang, "the game goes on with real cards", "kampen fortsetter med ekte kort"),
            Verdict::Round { number, row } => self.motion(&Motion::Round { number, row }),
            Verdict::Void => say!(lang, "the game is void", "kampen er annullert"),
            Verdict::End => say!(lang, "the game ends, and the scores stand", "kampen avsluttes, og poengene står"),
            Verdict::Absent { seat } => say!(lang, "{} was absent", "{} møtte ikke", self.first_names[seat.index()]),
            Verdict::Undo { revision } => match self.verdicts.get(&revision) {
                Some(&undone) => say!(lang, "the ruling “{}” is undone", "avgjørelsen «{}» omgjøres", self.verdict(undone)),
                None => say!(lang, "an earlier ruling is undone", "en tidligere avgjørelse omgjøres"),
            },
        }
    }

    pub(crate) fn motion(&self, motion: &Motion) -> String {
        match motion {
            Motion::Round { number, row } => {
                say!(self.lang, "round {number}: {}", "runde {number}: {}", self.row(row))
            }
            Motion::Stop => say!(
                self.lang,
                "to stop, with the scores so far",
                "å avslutte, med poengene så langt"
            ),
        }
    }

    /// A round of a sheet, as far as it was written down.
    pub(crate) fn row(&self, row: &Row) -> String {
        let lang = self.lang;
        let partner = row
            .partner
            .map(|seat| say!(lang, ", with {}", ", med {}", self.name(seat)))
            .unwrap_or_default();
        let contract = match (row.declarer, row.bid) {
            (_, Some(Bid::Pass)) => return say!(lang, "All passed", "Alle passet"),
            (Some(seat), Some(bid)) => {
                say!(lang, "{} bids {bid}{partner}. ", "{} byr {bid}{partner}. ", self.name(seat))
            }
            _ => String::new(),
        };
        let (unit, figures): (_, Vec<_>) = match row.figures {
            Figures::Tricks(tricks) => (
                lang.pick("Tricks", "Stikk"),
                tricks.iter().map(|tricks| tricks.map(|tricks| tricks.to_string())).collect(),
            ),
            Figures::Points(points) => (
                lang.pick("Points", "Poeng"),
                points.iter().map(|points| Some(points.to_string())).collect(),
            ),
        };
        let each = self
            .names
            .iter()
            .zip(figures)
            .filter_map(|(name, figure)| Some(format!("{name} {}", figure?)));
        format!("{contract}{unit}: {}", each.collect::<Vec<_>>().join(", "))
    }

    fn take_over(&mut self, seat: Seat, player: &Player) -> String {
        self.names[seat.index()] = printable(&(self.label)(player, seat, self.lang)).into_owned();
        let old = std::mem::replace(&mut self.players[seat.index()], player.clone());
        let [new, old] = [player, &old].map(|it| {
            let label = (self.label)(it, seat, self.lang);
            printable(&crate::log::titled(&label, it.bot.as_slice())).into_owned()
        });
        match new == old {
            true => say!(self.lang, "{new} takes the seat", "{new} tar plassen"),
            false => say!(self.lang, "{new} takes over from {old}", "{new} tar over for {old}"),
        }
    }

    #[rustfmt::skip]
    fn event(&self, event: &Event, step: &Step, pace: Pace) -> Option<(Topic, String)> {
        let (lang, table) = (self.lang, step.after.table());
        let topic = match event {
            Event::NewRound { .. } => Topic::NewRound,
            Event::Dealt { .. } => Topic::Dealt,
            Event::RoundOver { .. } | Event::GameOver { .. } => Topic::Outcome,
            _ => Topic::Play,
        };
        let text = match *event {
            Event::NewRound { round, dealer } => self.new_round(round, dealer),
            Event::Dealt { .. } => say!(lang, "The cards are dealt", "Kortene er gitt"),
            Event::Bid { seat, bid } => say!(lang, "{} bids {bid}", "{} byr {bid}", self.name(seat)),
            Event::Passed { seat } => say!(lang, "{} passes", "{} passer", self.name(seat)),
            Event::AllPassed => say!(lang, "All passed", "Alle passet"),
            Event::AuctionWon { seat, bid } => {
                let won = say!(lang, "{} wins the auction with {bid}", "{} vinner budrunden med {bid}", self.name(seat));
                match step.before.face_down() {
                    kitty if kitty.is_empty() || !self.sight.sees(seat) => won,
                    kitty => say!(lang, "{won}, and takes {}", "{won}, og tar opp {}", signs::cards(kitty)),
                }
            }
            Event::Discarded { seat, count } => {
                let what = match step.entry.action() {
                    Some(Action::Discard { cards, .. }) if self.sight.sees(seat) => signs::cards(cards),
                    _ => say!(lang, "{count} face down", "{count} kort"),
                };
                say!(lang, "{} discards {what}", "{} vraker {what}", self.name(seat))
            }
            Event::TrumpChosen { trump, called } => {
                let trump = say!(lang, "Trump is {} {}", "Trumf er {} {}", trump.symbol(), lang.suit(trump));
                match called {
                    Some(card) => say!(lang, "{trump}, and {} is called", "{trump}, og {} er etterlyst", card.pretty()),
                    None => trump,
                }
            }
            Event::Played { .. } | Event::CalledCardFell { .. } if pace == Pace::ByTrick => return None,
            Event::Played { seat, card } => say!(lang, "{} plays {}", "{} legger {}", self.name(seat), card.pretty()),
            Event::CalledCardFell { .. } => say!(lang, "{} is the partner", "{} er makker", self.name(table.partner()?)),
            Event::TrickWon { winner, .. } if pace == Pace::ByCard => say!(lang,
                "{} takes trick {}", "{} tar stikk {}", self.name(winner), table.tricks_played()),
            Event::TrickWon { winner, trick } => {
                let shows_partner = |seat| table.partner() == Some(seat) && trick.plays().any(|(_, card)| Some(card) == table.called());
                let plays = self.plays(trick, |seat| if shows_partner(seat) { lang.pick(" (partner)", " (makker)") } else { "" });
                say!(lang, "Trick {}: {plays} → {}", "Stikk {}: {plays} → {}", table.tricks_played(), self.name(winner))
            }
            Event::RoundOver { result, scores } => {
                let outcome = if result.made { lang.pick("is made", "er klart") } else { lang.pick("fails", "ryker") };
                say!(lang, "The bid of {} {outcome} (tricks: {}). {}", "Budet på {} {outcome} (stikk: {}). {}",
                    result.contract.bid, result.side_tricks, self.scores(&scores, &result.points))
            }
            Event::GameOver { winner: Some(seat) } => say!(lang, "{} wins the game", "{} vinner kampen", self.name(seat)),
            Event::GameOver { winner: None } => say!(lang, "The game ends without a winner", "Kampen ender uten vinner"),
        };
        Some((topic, text))
    }

    fn scores(&self, totals: &[Points], changes: &[Points]) -> String {
        let each = self.names.iter().zip(totals).zip(changes);
        let each = each.map(|((name, total), change)| format!("{name}: {total} ({change:+})"));
        each.collect::<Vec<_>>().join(", ")
    }
}
