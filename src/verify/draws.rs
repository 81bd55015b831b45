//! Whose phones, and which dice, each draw came from.

use serde::Serialize;

use crate::lang::{Lang, say};
use crate::log::chance::Pledge;
use crate::log::{Chance, GameLog};
use crate::rules::Seat;
use crate::tournament::Evening;
use crate::tournament::evening::drawn_from;

/// The draw of a tournament's round, or of a table of friends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AuditedDraw {
    /// The tournament's name, or the game's id.
    pub name: String,
    /// None for a table.
    pub round: Option<u32>,
    /// Those whose phones took part.
    pub phones: Vec<String>,
    /// Those who promised a value that did not come. At a table, that was in an earlier attempt.
    pub missing: Vec<String>,
    /// Empty if it has none.
    pub dice: String,
    /// The attempts before it. The organizer may have seen what each would have given.
    pub thrown_away: usize,
}

impl AuditedDraw {
    pub(super) const MAX_LISTED: usize = 1000;

    pub(super) fn of_evening(evening: &Evening) -> impl Iterator<Item = AuditedDraw> {
        evening.rounds().iter().map(|round| {
            let ([phones, missing], dice) = (round.call.phones(), round.outside_value.clone());
            let (name, thrown_away) =
                (evening.name().into(), evening.attempts_thrown_away(round.number));
            AuditedDraw { name, round: Some(round.number), phones, missing, dice, thrown_away }
        })
    }

    pub(super) fn of_table(log: &GameLog, chance: &Chance, lang: Lang) -> AuditedDraw {
        let name = |pledge: &Pledge| {
            Seat::new(pledge.who.into())
                .map(|seat| log.header().setup.players[seat.index()].label(seat, lang))
        };
        let missing = chance.attempts.iter().flatten().filter(|pledge| pledge.value.is_none());
        AuditedDraw {
            name: log.id().into(),
            round: None,
            phones: chance.pledges().iter().filter_map(name).collect(),
            missing: missing.filter_map(name).collect(),
            dice: String::new(),
            thrown_away: chance.attempts.len() - 1,
        }
    }

    /// One line for people. It quotes users' text.
    pub fn describe(&self, lang: Lang) -> String {
        let AuditedDraw { name, phones, missing, dice, .. } = self;
        let round = self.round.map(|round| say!(lang, ", round {round}", ", runde {round}"));
        let (round, from) = (round.unwrap_or_default(), drawn_from(phones, missing, dice, lang));
        match self.thrown_away + 1 {
            1 => {
                say!(lang, "{name}{round}: drawn from {from}", "{name}{round}: trukket med {from}")
            }
            attempt => say!(
                lang,
                "{name}{round}: drawn from {from}, in attempt number {attempt}",
                "{name}{round}: trukket med {from}, i forsøk nummer {attempt}"
            ),
        }
    }
}
