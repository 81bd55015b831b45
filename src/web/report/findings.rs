//! Findings in both languages. Only an illegal move is told under a player's name.

use serde::Serialize;

use super::texts::{TextId, Texts};
use crate::engine::{Action, Illegal};
use crate::lang::{Lang, say};
use crate::log::GameLog;
use crate::printable::printable;
use crate::rules::{Bid, Seat};
use crate::text::{Sight, signs};
use crate::verify::{Code, Finding};

#[derive(Default, Serialize)]
pub(super) struct Told {
    step: Option<u64>,
    wrong: bool,
    text: TextId,
    #[serde(skip_serializing_if = "Option::is_none")]
    offender: Option<Seat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refused: Option<Refused>,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
}

#[derive(Serialize)]
struct Refused {
    text: TextId,
    code: &'static str,
    r#move: String,
}

/// The seat that made an illegal move. Damage to a file is nobody's move.
pub(super) fn offender(log: &GameLog, finding: &Finding) -> Option<Seat> {
    let (illegal, action) = **finding.refusal.as_ref()?;
    let seat = match (action, illegal) {
        (Some(action), _) => action.seat(),
        (None, Illegal::DuplicateDiscard { .. }) => finding.seat,
        (None, _) => None,
    };
    seat.filter(|seat| seat.index() < log.players().len())
}

fn name(log: &GameLog, seat: Seat, lang: Lang) -> String {
    printable(&log.players().get(seat.index()).cloned().unwrap_or_default().shown(seat, lang))
        .into_owned()
}

/// What stopped the log, in words that tell of no hand.
#[rustfmt::skip]
pub(super) fn headline(log: &GameLog, fault: &Finding, lang: Lang) -> String {
    let round = u32::from(log.game().table().round()) + 1;
    match offender(log, fault) {
        Some(seat) => say!(lang, "{} made an illegal move in round {round}.", "{} gjorde et ulovlig trekk i runde {round}.", name(log, seat, lang)),
        None if fault.code == "impossible-round" => say!(lang, "Round {round} on the sheet is impossible.", "Runde {round} på arket er umulig."),
        None if fault.is_unchecked() => say!(lang, "The record could not be read to its end.", "Loggen kunne ikke leses helt ut."),
        None if fault.step.is_some() => say!(lang, "The record is damaged, and stops in round {round}.", "Loggen er skadet, og stopper i runde {round}."),
        None => say!(lang, "The record is damaged.", "Loggen er skadet."),
    }
}

/// A finding for the page. What can tell of a hand is left out, unless `sight` sees that hand.
pub(super) fn told(log: &GameLog, finding: &Finding, sight: Sight, texts: &mut Texts) -> Told {
    let mut told = Told { step: finding.step, wrong: !finding.is_unchecked(), ..Told::default() };
    if let Some((seat, refusal)) = offender(log, finding).zip(finding.refusal.as_deref()) {
        told.offender = Some(seat);
        told.text = texts.add(|lang| headline(log, finding, lang));
        if sight.sees(seat) {
            let text = texts.add(|lang| refused(log, seat, refusal, lang));
            told.refused = Some(Refused { text, code: finding.code, r#move: sign(refusal) });
        }
        return told;
    }
    told.text = texts.add(|lang| meaning(finding, lang).to_owned());
    // The message can quote any part of the file.
    if sight == Sight::Everybody {
        let line = finding.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        told.detail = Some(format!("{line}{} [{}]", printable(&finding.message), finding.code));
    }
    told
}

/// The refused cards or bid.
fn sign(&(illegal, action): &(Illegal, Option<Action>)) -> String {
    match illegal {
        Illegal::DuplicateDiscard { card } => card.pretty(),
        _ => action.map(signs::action).unwrap_or_default(),
    }
}

#[rustfmt::skip]
fn refused(log: &GameLog, seat: Seat, refusal: &(Illegal, Option<Action>), lang: Lang) -> String {
    let (&(illegal, action), player, sign) = (refusal, name(log, seat, lang), sign(refusal));
    let deed = match action {
        Some(Action::Bid { bid: Bid::Pass, .. }) => say!(lang, "{player} passed", "{player} passet"),
        Some(Action::Bid { .. }) => say!(lang, "{player} bid {sign}", "{player} bød {sign}"),
        Some(Action::Play { .. }) => say!(lang, "{player} played {sign}", "{player} la {sign}"),
        Some(Action::Choose { trump, called: None, .. }) => say!(lang, "{player} named {} as trump", "{player} valgte {} som trumf", lang.suit(trump)),
        Some(Action::Choose { trump, .. }) => say!(lang,
            "{player} named {} as trump and called {sign}", "{player} valgte {} som trumf og etterlyste {sign}", lang.suit(trump)),
        _ if sign.is_empty() => say!(lang, "{player} discarded nothing", "{player} vraket ingenting"),
        _ => say!(lang, "{player} discarded {sign}", "{player} vraket {sign}"),
    };
    let rule = match illegal {
        Illegal::NotYourTurn { turn } => say!(lang,
            "it was {}’s turn (REGLER.md § {})", "det var {} sin tur (REGLER.md § {})", name(log, turn, lang), illegal.paragraph()),
        _ => illegal.message(lang),
    };
    format!("{deed}: {rule}.")
}

/// What a finding means, in a sentence for a player. It quotes no users' text, and can tell of a hand.
pub fn finding_in_words(finding: &Finding, lang: Lang) -> String {
    match finding.refusal.as_deref() {
        Some((illegal, _)) => {
            say!(lang, "An illegal move: {}.", "Et ulovlig trekk: {}.", illegal.message(lang))
        }
        None => meaning(finding, lang).to_owned(),
    }
}

/// What a finding that is no player's move means.
#[rustfmt::skip]
fn meaning(finding: &Finding, lang: Lang) -> &'static str {
    let (english, norwegian) = match Code::named(finding.code) {
        Some(code) => return code.meaning(lang),
        None if finding.paragraph.is_some() => (
            "The record holds a move that no player can have made there, so it was changed or damaged.",
            "Loggen har et trekk som ingen spiller kan ha gjort der, så den er endret eller skadet."),
        None => ("The audit found a fault in the record.", "Kontrollen fant en feil i loggen."),
    };
    lang.pick(english, norwegian)
}
