//! One thing that an evening's organizer did, and the words for it.

use std::time::{Duration, UNIX_EPOCH};

use serde::Serialize;

use crate::lang::{Lang, say};
use crate::log::{BotPin, Hash, titled};
use crate::tournament::Grounds;
use crate::tournament::people::Revision;

/// One thing that was done in a tournament.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Act {
    /// Its entry's place in the log, from 1. Those who check in together share one.
    pub entry: usize,
    /// In milliseconds since 1970, by the organizer's clock.
    pub time: u64,
    #[serde(flatten)]
    pub(crate) kind: Deed,
    /// Who decided and why, if it mends a mistake.
    #[serde(flatten)]
    pub grounds: Option<Grounds>,
}

/// `late` is after the first roll call. A check-in that changes several things is named for the
/// gravest, and its keys tell the rest.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub(crate) enum Deed {
    Opening {
        name: String,
        commitment: Hash,
    },
    CheckIn {
        id: String,
        player: String,
        bot: Option<BotPin>,
        late: bool,
    },
    Return {
        id: String,
        player: String,
        bot: Option<BotPin>,
        late: bool,
    },
    Rename {
        id: String,
        from: String,
        to: String,
        from_bot: Option<BotPin>,
        bot: Option<BotPin>,
        returns: bool,
    },
    BotChange {
        id: String,
        player: String,
        from_bot: Option<BotPin>,
        bot: Option<BotPin>,
        returns: bool,
    },
    Withdrawal {
        id: String,
        player: String,
    },
    NewLink {
        id: String,
        player: String,
    },
    RollCall {
        round: u32,
        #[serde(rename = "final")]
        is_final: bool,
        present: usize,
    },
    Draw {
        round: u32,
        #[serde(rename = "final")]
        is_final: bool,
        outside_value: String,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        phones: Vec<String>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        missing: Vec<String>,
        tables: Vec<Seated>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        by_lot: Vec<String>,
    },
    Timer {
        round: u32,
        ends: Option<u64>,
    },
    Closing {
        again: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        replaces: Option<Hash>,
    },
    Seal,
    Recall {
        round: u32,
    },
    /// A roll call is taken back when phones have promised.
    Redraw {
        round: u32,
        missing: Vec<String>,
    },
    Key {
        id: String,
        player: String,
    },
    Swap {
        round: u32,
        players: [Sitter; 2],
    },
    Appeal,
    Cancellation {
        cancelled: bool,
    },
    StandIn {
        id: String,
        player: String,
        game: String,
    },
    Register {
        change: Revision,
    },
}

/// A table as it was drawn.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Seated {
    pub(crate) game: String,
    pub(crate) players: Vec<Sitter>,
}

/// Who was drawn for a seat, under the name that she had then. The bot that fills has no id.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Sitter {
    pub(crate) id: Option<String>,
    pub(crate) name: String,
    pub(crate) bot: Option<BotPin>,
}

impl Act {
    /// Whether an organizer could change a result by it. Most such acts are honest.
    pub fn can_change_result(&self) -> bool {
        match self.kind {
            Deed::Rename { .. }
            | Deed::BotChange { .. }
            | Deed::Withdrawal { .. }
            | Deed::NewLink { .. }
            | Deed::Recall { .. }
 | Deed::Redraw { .. }
            | Deed::Swap { .. }
            | Deed::Appeal
            | Deed::Cancellation { .. }
            | Deed::Register { .. } => true,
            Deed::CheckIn { late, .. } | Deed::Return { late, .. } => late,
            Deed::Closing { again, .. } => again,
            Deed::Draw { ref missing, .. } => !missing.is_empty(),
            Deed::Opening { .. }
            | Deed::RollCall { .. }
            | Deed::Key { .. }
            | Deed::Timer { .. }
            // The game's own log has the substitution.
            | Deed::StandIn { .. }
            | Deed::Seal => false,
        }
    }

    /// The date and the time, such as `2026-03-06 18:30:05 UTC`.
    pub fn when(&self) -> String {
        utc(self.time)
    }

    /// One sentence, without the time. Names are as the log has them, and are not escaped.
    pub fn describe(&self, lang: Lang) -> String {
        let grounds = self.grounds.iter().map(|grounds| grounds.describe(lang));
        self.deed(lang) + &String::from_iter(grounds)
    }

    fn deed(&self, lang: Lang) -> String {
        let who = |name: &str, id: &str, bot: &Option<BotPin>| {
            titled(&format!("{name} (id {id})"), bot.as_slice())
        };
        let after = |late: bool| match late {
            true => lang.pick(" after the first roll call", " etter første opprop"),
            false => "",
        };
        let back = |returns: bool| match returns {
            true => lang.pick(", and comes back", ", og kommer tilbake"),
            false => "",
        };
        match &self.kind {
            Deed::Opening { name, .. } => {
                say!(lang, "The tournament {name} is opened.", "Turneringen {name} åpnes.")
            }
            Deed::CheckIn { id, player, bot, late } => {
                say!(
                    lang,
                    "{} checks in{}.",
                    "{} sjekker inn{}.",
                    who(player, id, bot),
                    after(*late)
                )
            }
            Deed::Return { id, player, bot, late } => {
                say!(
                    lang,
                    "{} comes back{}.",
                    "{} kommer tilbake{}.",
                    who(player, id, bot),
                    after(*late)
                )
            }
            Deed::Rename { id, from, to, from_bot, bot, returns } => {
                let (who, change) = match from_bot == bot {
                    true => (who(from, id, bot), String::new()),
                    false => {
                        (who(from, id, &None), format!(", {}", played_by(from_bot, bot, lang)))
                    }
                };
                say!(
                    lang,
                    "{who} is renamed to {to}{change}{}.",
                    "{who} får navnet {to}{change}{}.",
                    back(*returns)
                )
            }
            Deed::BotChange { id, player, from_bot, bot, returns } => {
                format!(
                    "{} {}{}.",
                    who(player, id, &None),
                    played_by(from_bot, bot, lang),
                    back(*returns)
                )
            }
            Deed::Withdrawal { id, player } => {
                say!(
                    lang,
                    "{} is withdrawn.",
                    "{} trekkes fra turneringen.",
                    who(player, id, &None)
                )
            }
            Deed::NewLink { id, player } => {
                say!(lang, "{} gets a new link.", "{} får en ny lenke.", who(player, id, &None))
            }
            Deed::RollCall { round, is_final, present } => say!(
                lang,
                "The roll is called for {}, with {present} present.",
                "Det er opprop til {}, med {present} til stede.",
                round_name(*round, *is_final, lang)
            ),
            Deed::Draw { round, is_final, outside_value, phones, missing, by_lot, .. } => {
                let (round, from) = (
                    round_name(*round, *is_final, lang),
                    drawn_from(phones, missing, outside_value, lang),
                );
                let drawn = say!(
                    lang,
                    "The tables of {round} are drawn from {from}.",
                    "Bordene i {round} trekkes med {from}."
                );
                match by_lot.join(", ") {
                    names if names.is_empty() => drawn,
                    names => say!(
                        lang,
                        "{drawn} Its last seats go by lot among {names}.",
                        "{drawn} De siste plassene går ved loddtrekning blant {names}."
                    ),
                }
            }
            Deed::Timer { round, ends: Some(ends) } => {
                say!(
                    lang,
                    "Round {round} is to be over at {}.",
                    "Runde {round} skal være over {}.",
                    utc(*ends)
                )
            }
            Deed::Timer { round, ends: None } => {
                say!(
                    lang,
                    "Round {round} has no time limit.",
                    "Runde {round} har ingen tidsgrense."
                )
            }
            Deed::Closing { replaces: Some(old), .. } => say!(
                lang,
                "The tournament is closed after an appeal, and this closing replaces that with the head {old}.",
                "Turneringen avsluttes etter en anke, og denne avslutningen erstatter den med hodet {old}."
            ),
            Deed::Closing { again: false, .. } => {
                say!(lang, "The tournament is closed.", "Turneringen avsluttes.")
            }
            Deed::Closing { again: true, .. } => say!(
                lang,
                "The tournament is closed again, and this closing counts.",
                "Turneringen avsluttes på nytt, og denne avslutningen gjelder."
            ),
            Deed::Seal => say!(lang, "The result is sealed.", "Resultatet forsegles."),
            Deed::Recall { round } => say!(
                lang,
                "The roll call for round {round} is taken back. That is fair only if its dice were not rolled yet.",
                "Oppropet til runde {round} trekkes tilbake. Det er bare rettferdig hvis terningene ikke var kastet ennå."
            ),
            Deed::Redraw { round, missing } => say!(
                lang,
                "An attempt to draw round {round} from the phones is thrown away. Values that had not come: {}.",
                "Et forsøk på å trekke runde {round} fra telefonene forkastes. Verdier som ikke var kommet: {}.",
                if missing.is_empty() { "0".into() } else { missing.join(", ") }
            ),
            Deed::Key { id, player } => {
                say!(
                    lang,
                    "A phone signs for {}.",
                    "En telefon signerer for {}.",
                    who(player, id, &None)
                )
            }
            Deed::Swap { round, players } => {
                let [a, b] = players
                    .each_ref()
                    .map(|it| who(&it.name, it.id.as_deref().unwrap_or_default(), &None));
                say!(
                    lang,
                    "{a} and {b} had each other's chairs in round {round}, and each gets the result that she played for.",
                    "{a} og {b} hadde hverandres stoler i runde {round}, og hver får resultatet hun spilte for."
                )
            }
            Deed::Appeal => say!(
                lang,
                "The closing is set aside by an appeal.",
                "Avslutningen settes til side etter en anke."
            ),
            Deed::Cancellation { cancelled: true } => say!(
                lang,
                "The tournament is called off, and counts in no season.",
                "Turneringen avlyses, og teller ikke i noen sesong."
            ),
            Deed::Cancellation { cancelled: false } => {
                say!(
                    lang,
                    "The tournament is to count after all.",
                    "Turneringen skal telle likevel."
                )
            }
            Deed::StandIn { id, player, game } => {
                say!(
                    lang,
                    "{} takes a seat in {game}.",
                    "{} tar en plass i {game}.",
                    who(player, id, &None)
                )
            }
            Deed::Register { change } => change.describe(lang),
        }
    }
}

fn played_by(before: &Option<BotPin>, now: &Option<BotPin>, lang: Lang) -> String {
    let [before, now] = [before, now].map(|bot| match bot {
        Some(bot) => say!(lang, "the bot {bot}", "boten {bot}"),
        None => say!(lang, "a person", "et menneske"),
    });
    say!(
        lang,
        "is now played by {now} instead of {before}",
        "spilles nå av {now} i stedet for {before}"
    )
}

/// Where a draw's chance came from, to follow "drawn from".
pub(crate) fn drawn_from(phones: &[String], missing: &[String], dice: &str, lang: Lang) -> String {
    let (phones, missing) = (phones.join(", "), missing.join(", "));
    let parts = [
        (!phones.is_empty())
            .then(|| say!(lang, "the phones of {phones}", "telefonene til {phones}")),
        (!dice.is_empty()).then(|| say!(lang, "the dice {dice}", "terningene {dice}")),
    ];
    match Vec::from_iter(parts.into_iter().flatten()).join(lang.pick(", and ", ", og ")) {
        from if from.is_empty() => {
            say!(lang, "the server's own chance", "bare serverens egen tilfeldighet")
        }
        from if missing.is_empty() => from,
        from => say!(
            lang,
            "{from} (no value came from {missing})",
            "{from} (det kom ingen verdi fra {missing})"
        ),
    }
}

fn round_name(round: u32, is_final: bool, lang: Lang) -> String {
    match is_final {
        true => say!(lang, "the final", "finalen"),
        false => say!(lang, "round {round}", "runde {round}"),
    }
}

pub(crate) fn utc(ms: u64) -> String {
    /// A log may state any time, and the calendar ends here.
    const YEAR_10000_MS: u64 = 253_402_300_800_000;
    if ms >= YEAR_10000_MS {
        return format!("1970-01-01 00:00:00 UTC + {ms} ms");
    }
    let time = humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(ms));
    time.to_string().replace('T', " ").replace('Z', " UTC")
}
