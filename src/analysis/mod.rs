//! Play judged across games: skill with luck taken out, the cards that each was dealt, and whether anybody's moves depend on
//! cards that she could not see. `docs/analysis.md` has the method.
//!
//! It is pure: the same games give the same figures on every machine.
//!
//! ```
//! use amerikaner_replay::analysis::{League, Memory};
//! use amerikaner_replay::{Rules, Seed, bots};
//!
//! let mut switches = Rules::STANDARD.switches();
//! switches.rounds = Some(2);
//! let log = bots::simulate("demo", Rules::new(switches)?, Seed::for_simulation(1), &["regular".parse()?])?;
//! let mut league = League::new(&[]);
//! league.add(&log);
//! let analysis = league.analyze(&Memory::default(), &|| ());
//! assert_eq!((analysis.players.len(), analysis.players[0].skill.rounds), (4, 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cards;
mod fair_play;
mod figures;
mod league;
mod memory;
mod people;
#[cfg(feature = "cli")]
pub(crate) mod rows;
mod skill;

use serde::Serialize;

pub use self::cards::Cards;
pub use self::fair_play::{Evidence, FairPlay, Pair, Signal, Suspicion};
#[cfg(feature = "training")]
pub(crate) use self::figures::without_luck;
pub use self::league::League;
pub use self::memory::Memory;
pub use self::skill::{Parts, Skill};
use crate::lang::{Lang, say};

/// What a league's games come to. Only [`Analysis::published`] is for anybody but the director.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Analysis {
    /// The games that have a round in it.
    pub games: usize,
    /// The rounds that were played out.
    pub rounds: usize,
    /// By skill, the best first.
    pub players: Vec<Player>,
    /// What bears on all the tests of fair play.
    pub fair_play: FairPlay,
}

/// One player's figures.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Player {
    /// No other has the same.
    pub name: String,
    /// In the register of people, if these are her games in tournaments.
    pub id: Option<String>,
    /// Her points, and what is left of them without luck.
    #[serde(flatten)]
    pub skill: Skill,
    /// What she was dealt.
    pub cards: Cards,
    /// Whether there is a reason to look at her play, alone or in a pair. It is no verdict.
    pub flagged: bool,
    /// The test of her own play.
    pub fair_play: Suspicion,
}

/// A player, without a word on fair play.
#[derive(Serialize)]
struct Published<'a> {
    name: &'a str,
    id: Option<&'a str>,
    #[serde(flatten)]
    skill: &'a Skill,
    trend: &'a [[f64; 2]],
    cards: [String; 2],
}

impl Analysis {
    /// The players as a season's page has them.
    pub fn published(&self) -> impl Serialize {
        let players = self.players.iter().map(|Player { name, id, skill, cards, .. }| Published {
            name,
            id: id.as_deref(),
            skill,
            trend: &skill.trend,
            cards: [Lang::English, Lang::Norwegian].map(|lang| cards.describe(lang)),
        });
        Vec::from_iter(players)
    }

    /// What the director is told of fair play: paragraphs, each with the moves that a judge should open. They quote users' text.
    #[rustfmt::skip]
    pub fn on_fair_play(&self, lang: Lang) -> Vec<(String, &[Evidence])> {
        let once_in = |chance: f64| match 1.0 / chance {
            rarely if rarely >= 1e6 => say!(lang, "less than once in a million", "sjeldnere enn én av en million ganger"),
            times => say!(lang, "about once in {times:.0}", "omtrent én av {times:.0} ganger"),
        };
        let with = |signal| self.players.iter().filter(move |it| it.fair_play.signal == signal);
        let mut told = Vec::from_iter(with(Signal::Look).map(|Player { name, skill, fair_play, .. }| {
            let (rounds, often) = (skill.rounds, once_in(fair_play.chance));
            (say!(lang,
                "{name}: a reason to look. In {rounds} rounds her cards did better in the real deals than in others that would have looked the same to her. Honest play does that {often}.",
                "{name}: en grunn til å se nærmere. I {rounds} runder gikk kortene hennes bedre i de virkelige givingene enn i andre som ville ha sett like ut for henne. Ærlig spill gjør det {often}."), &fair_play.evidence[..])
        }));
        told.extend(self.fair_play.pairs.iter().map(|Pair { names: [one, other], rounds, chance, evidence }| {
            let often = once_in(*chance);
            (say!(lang,
                "{one} and {other}: a reason to look. In their {rounds} rounds at one table, the cards of both did better in the real deals than in others that would have looked the same to them. Two honest players do that {often}.",
                "{one} og {other}: en grunn til å se nærmere. I de {rounds} rundene ved samme bord gikk kortene til begge bedre i de virkelige givingene enn i andre som ville ha sett like ut for dem. To ærlige spillere gjør det {often}."), &evidence[..])
        }));
        let (players, few, least) = (self.players.len(), with(Signal::TooLittlePlay).count(), fair_play::ENOUGH_ROUNDS);
        let (pairs, often) = (self.fair_play.pairs_tested, once_in(self.fair_play.false_flag_chance));
        let last = match (told.is_empty(), few == players) {
            (true, true) => say!(lang, "There is too little play to tell whether anybody sees hidden cards. It takes {least} rounds each.", "Det er spilt for lite til å si om noen ser skjulte kort. Det trengs {least} runder hver."),
            (true, false) => say!(lang, "Nothing suggests that anybody sees hidden cards. Players with too little play to tell, under {least} rounds: {few} of {players}.", "Ingenting tyder på at noen ser skjulte kort. Spillere som har spilt for lite til å si noe, under {least} runder: {few} av {players}."),
            (false, _) => say!(lang,
                "This is no verdict, and must not be passed on: open the moves, and ask. Among {players} players and {pairs} pairs, some honest one is named {often}. The test is calibrated on bots, and a person may read a table better than they do.",
                "Dette er ingen dom, og skal ikke gis videre: åpne trekkene, og spør. Blant {players} spillere og {pairs} par blir en ærlig nevnt {often}. Testen er kalibrert på boter, og et menneske kan lese et bord bedre enn dem."),
        };
        told.push((last, &[]));
        told
    }
}

/// The chance that a normal variable is this many deviations above its mean, or more.
fn upper_tail(score: f64) -> f64 {
    libm::erfc(score / std::f64::consts::SQRT_2) / 2.0
}

fn rounded(figure: f64) -> f64 {
    (figure * 1000.0).round() / 1000.0 + 0.0
}
