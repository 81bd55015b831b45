use serde::Serialize;

use super::Code;
use crate::engine::{Action, Illegal, Phase, Table};
use crate::lang::{Lang, Words, say};
use crate::log::{Fault, GameLog};
use crate::rules::Seat;

/// Something that is wrong, or that could not be checked, with its place.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The game's id, if it concerns one game.
    pub game: Option<String>,
    /// The index of the action, from 0.
    pub step: Option<u64>,
    /// A stable name for programs.
    pub code: &'static str,
    /// The cause, for people. It can quote users' text.
    pub message: String,
    /// The file or store.
    pub source: Option<String>,
    /// The line of a text file, from 1.
    pub line: Option<u64>,
    /// The deal, from 1.
    pub round: Option<u32>,
    /// The trick, from 1.
    pub trick: Option<u32>,
    /// The seat that acted.
    pub seat: Option<Seat>,
    /// What that seat's player is called.
    pub player: Option<String>,
    /// The paragraph of REGLER.md that was broken.
    pub paragraph: Option<u8>,
    #[serde(skip)]
    words: Box<Words>,
    /// The entry's number in the game's log, where a line is still to be found.
    #[serde(skip)]
    pub(super) entry: Option<u64>,
    /// The rule that a transcript's move broke, and the move. A hashed log has none: nothing can
    /// write an illegal move to one, so there it is damage.
    #[serde(skip)]
    pub(crate) refusal: Option<Box<(Illegal, Option<Action>)>>,
}

impl Finding {
    pub(crate) fn new(code: Code, words: Words) -> Finding {
        Finding { code: code.name(), ..Finding::default() }.worded(words)
    }

    /// A finding whose cause exists only in English.
    pub(crate) fn quoting(code: Code, cause: impl ToString) -> Finding {
        Finding::new(code, code.quoting(cause))
    }

    /// A finding that its code says all about.
    #[cfg(feature = "tournament")]
    pub(crate) fn plain(code: Code) -> Finding {
        Finding::new(code, Words::of(|lang| code.meaning(lang).trim_end_matches('.').to_owned()))
    }

    pub(crate) fn worded(self, words: Words) -> Finding {
        Finding { message: words.english.clone(), words: Box::new(words), ..self }
    }

    pub(crate) fn in_lang(self, lang: Lang) -> Finding {
        Finding { message: self.words.get(lang).to_owned(), ..self }
    }

    /// Whether this only says that something could not be checked.
    pub fn is_unchecked(&self) -> bool {
        Code::named(self.code).is_some_and(Code::is_unchecked)
    }

    pub(crate) fn of_fault(fault: &Fault) -> Finding {
        let bare = Finding { code: fault.code(), ..Finding::default() };
        match fault {
            Fault::Illegal { seat, illegal } => {
                Finding { seat: *seat, paragraph: Some(illegal.paragraph()), ..bare }
                    .worded(Words::of(|lang| illegal.message(lang)))
            }
            Fault::Impossible(cause) => {
                Finding { seat: cause.seat(), ..bare }.worded(Words::of(|lang| cause.message(lang)))
            }
            Fault::Disallowed(words) => bare.worded(words.clone()),
            _ => Finding::quoting(Code::of_fault(fault), fault),
        }
    }

    #[cfg(any(feature = "bots", feature = "tournament"))]
    pub(super) fn at_entry(self, entry: u64) -> Finding {
        Finding { entry: Some(entry), ..self }
    }

    pub(crate) fn in_source(self, source: &str) -> Finding {
        Finding { source: Some(source.to_owned()), ..self }
    }

    pub(crate) fn in_game(self, id: &str) -> Finding {
        Finding { game: Some(id.to_owned()), ..self }
    }

    /// Places the finding at the action that was due at `table`.
    pub(crate) fn at_step(self, log: &GameLog, step: u64, table: &Table, lang: Lang) -> Finding {
        let seat = self.seat.or(table.turn());
        Finding {
            step: Some(step),
            round: Some(u32::from(table.round()) + 1),
            trick: (table.phase() == Phase::Play).then(|| table.tricks_played() as u32 + 1),
            player: seat.map(|seat| log.player_name(seat, lang)),
            seat,
            ..self.in_game(log.id())
        }
    }

    /// One line for people: where, then why. It can quote users' text.
    pub fn describe(&self, lang: Lang) -> String {
        let source = self
            .source
            .as_ref()
            .map(|source| self.line.map_or(source.clone(), |line| format!("{source}:{line}")));
        let within = [
            self.game.as_ref().map(|game| say!(lang, "game {game}", "kamp {game}")),
            self.step.map(|step| say!(lang, "step {step}", "steg {step}")),
            self.round.map(|round| say!(lang, "round {round}", "runde {round}")),
            self.trick.map(|trick| say!(lang, "trick {trick}", "stikk {trick}")),
            self.player.clone(),
        ];
        let within = within.into_iter().flatten().reduce(|all, next| format!("{all}, {next}"));
        let parts: Vec<String> =
            [source, within, Some(format!("{} [{}]", self.words.get(lang), self.code))]
                .into_iter()
                .flatten()
                .collect();
        parts.join(": ")
    }
}

#[cfg(feature = "store")]
impl From<crate::store::StoreError> for Finding {
    fn from(error: crate::store::StoreError) -> Finding {
        use crate::store::StoreError;
        match error {
            StoreError::Damaged(cause) => {
                Finding::quoting(Code::StoreDamaged, format!("{cause}; {}", crate::store::ADVICE))
            }
            StoreError::Unsupported(_) => Finding::quoting(Code::Unsupported, error),
            _ => Finding::quoting(Code::Unreadable, error),
        }
    }
}
