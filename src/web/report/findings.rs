//! Findings in both languages. Only an illegal move is told under a player's name.

use serde_json::{Value, json};

use super::texts::Texts;
use crate::engine::{Action, Illegal};
use crate::lang::{Lang, say};
use crate::log::GameLog;
use crate::printable::printable;
use crate::rules::{Bid, Seat};
use crate::text::{Sight, signs};
use crate::verify::Finding;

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
    printable(&log.player_name(seat, lang)).into_owned()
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
pub(super) fn told(log: &GameLog, finding: &Finding, sight: Sight, texts: &mut Texts) -> Value {
    let mut told = json!({ "step": finding.step, "wrong": !finding.is_unchecked() });
    if let Some((seat, refusal)) = offender(log, finding).zip(finding.refusal.as_deref()) {
        told["offender"] = json!(seat);
        told["text"] = texts.add(|lang| headline(log, finding, lang)).into();
        if sight.sees(seat) {
            let text = texts.add(|lang| refused(log, seat, refusal, lang));
            told["refused"] = json!({ "text": text, "code": finding.code, "move": sign(refusal) });
        }
        return told;
    }
    told["text"] = texts.add(|lang| meaning(finding, lang).to_owned()).into();
    // The message can quote any part of the file.
    if sight == Sight::Everybody {
        let line = finding.line.map(|line| format!("line {line}: ")).unwrap_or_default();
        told["detail"] = format!("{line}{} [{}]", printable(&finding.message), finding.code).into();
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
    let (english, norwegian) = match known(finding.code) {
        Some(known) => known,
        None if finding.paragraph.is_some() => (
            "The record holds a move that no player can have made there, so it was changed or damaged.",
            "Loggen har et trekk som ingen spiller kan ha gjort der, så den er endret eller skadet."),
        None if finding.is_unchecked() => ("Something could not be checked.", "Noe kunne ikke kontrolleres."),
        None => ("The audit found a fault in the record.", "Kontrollen fant en feil i loggen."),
    };
    lang.pick(english, norwegian)
}

#[rustfmt::skip]
fn known(code: &str) -> Option<(&'static str, &'static str)> {
    Some(match code {
        "wrong-claim" => ("The record claims another outcome than the move gives.", "Loggen oppgir et annet utfall enn det trekket gir."),
        "malformed" => ("A part of the file is not in the log’s format.", "En del av filen følger ikke loggformatet."),
        "truncated" => ("The file was cut short.", "Filen er kuttet av."),
        "hash-mismatch" => ("A recorded hash does not fit the game: the log was changed or damaged.", "En lagret hash stemmer ikke med kampen: loggen er endret eller skadet."),
        "trailer-mismatch" => ("The file does not hold what its last part says: it was changed or damaged.", "Filen inneholder ikke det avslutningen sier: den er endret eller skadet."),
        "duplicate-game" => ("The file holds a game’s id twice.", "Filen har samme kamp-id to ganger."),
        "erased-but-present" => ("A game that was erased is still there.", "En kamp som er slettet, finnes fortsatt."),
        "erased-promised" => ("A promised game was erased.", "En lovet kamp er slettet."),
        "early-time-out" => ("The clock made a move before the time had run out.", "Klokken gjorde et trekk før tiden var ute."),
        "game-ended" => ("The record goes on after the game has ended.", "Loggen fortsetter etter at kampen er slutt."),
        "command-reused" => ("The record holds the same request twice.", "Loggen har samme forespørsel to ganger."),
        "store-damaged" => ("The store is damaged.", "Lageret er skadet."),
        "bot-move" => ("The bot would not have made this move.", "Boten ville ikke ha gjort dette trekket."),
        "bot-receipt-missing" => ("A bot’s move has no receipt for its work.", "Et bottrekk mangler kvittering for arbeidet."),
        "bot-receipt" => ("A bot’s move has a receipt that its settings rule out.", "Et bottrekk har en kvittering som innstillingene utelukker."),
        "wrong-secret" => ("The revealed secret is not the one that was promised.", "Hemmeligheten som er vist, er ikke den som ble lovet."),
        "other-commitment" => ("The game was made under another commitment.", "Kampen er laget under en annen forpliktelse."),
        "other-outside-value" => ("The cards come from another outside value.", "Kortene kommer fra en annen ytre verdi."),
        "chosen-seed" => ("The cards are not those that were promised.", "Kortene er ikke de som ble lovet."),
        "swapped-seats" => ("The players are not seated as promised.", "Spillerne sitter ikke slik det ble lovet."),
        "player-replaced" => ("A promised player was replaced.", "En lovet spiller er byttet ut."),
        "other-rules" => ("The rules are not those that were promised.", "Reglene er ikke de som ble lovet."),
        "other-header" => ("The game was not set up as promised.", "Kampen er ikke satt opp slik det ble lovet."),
        "dropped-game" => ("A promised game is missing.", "En lovet kamp mangler."),
        "unpromised-game" => ("The game claims a commitment that does not promise it.", "Kampen viser til en forpliktelse som ikke lover den."),
        "played-again" => ("Promised cards were played twice.", "Lovede kort er spilt to ganger."),
        "chosen-seating" => ("The seats are not those that the draw gives.", "Plassene er ikke de som trekningen gir."),
        "drawn-again" => ("A round was drawn again.", "En runde er trukket på nytt."),
        "late-check-in" => ("Those present were changed after the roll call.", "Listen over frammøtte er endret etter oppropet."),
        "hidden-ruling" => ("A ruling was removed, or left out of the standings.", "En avgjørelse er fjernet, eller holdt utenfor resultatene."),
        "game-rewritten" => ("The game was changed after the tournament counted it.", "Kampen er endret etter at turneringen talte den."),
        "log-rewritten" => ("The tournament’s log was changed.", "Turneringens logg er endret."),
        "dropped-round" => ("A round of the tournament is missing.", "En runde i turneringen mangler."),
        "edited-standings" => ("The standings do not follow from the games.", "Resultatene følger ikke av kampene."),
        "impossible-round" => ("No legal round gives a row of the sheet.", "Ingen lovlig runde gir en av radene på arket."),
        "ambiguous" => ("What was written can be read in two ways.", "Det som er skrevet, kan leses på to måter."),
        "seal-signature" => ("The seal was edited, or signed with another key.", "Seglet er endret, eller signert med en annen nøkkel."),
        "seal-rewritten" => ("The game was rewritten after it was sealed.", "Kampen er skrevet om etter at den ble forseglet."),
        "seal-shortened" => ("Entries were removed after the game was sealed.", "Oppføringer er fjernet etter at kampen ble forseglet."),
        "seal-removed" => ("A sealed game is gone.", "En forseglet kamp er borte."),
        "seal-other-game" => ("The seal does not cover this game.", "Seglet dekker ikke denne kampen."),
        "memory-rewritten" => ("The game was rewritten after an earlier audit.", "Kampen er skrevet om etter en tidligere kontroll."),
        "memory-shortened" => ("Entries were removed after an earlier audit.", "Oppføringer er fjernet etter en tidligere kontroll."),
        "memory-removed" => ("A game of an earlier audit is gone.", "En kamp fra en tidligere kontroll er borte."),
        "unfinished" => ("The game is not finished.", "Kampen er ikke ferdig."),
        "game-count" => ("The number of games is not the one expected.", "Antallet kamper er ikke som ventet."),
        "unreadable" => ("A file or a store could not be read.", "En fil eller et lager kunne ikke leses."),
        "no-games" => ("A file or a folder holds no games.", "En fil eller en mappe har ingen kamper."),
        "unsupported" => ("A newer program wrote a part of this, which may well be valid.", "Et nyere program har skrevet en del av dette, og det kan godt være gyldig."),
        "bot-unchecked" => ("This program cannot recompute one of the bots.", "Dette programmet kan ikke regne etter en av botene."),
        "too-many-worlds" => ("Recomputing the bots would take more work than was allowed.", "Å regne etter botene ville kreve mer arbeid enn tillatt."),
        "secret-unrevealed" => ("The commitment’s secret is not revealed yet.", "Hemmeligheten bak forpliktelsen er ikke vist ennå."),
        "level-unchecked" => ("A check that was asked for could not be made.", "En kontroll det ble bedt om, kunne ikke gjøres."),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_code_in_the_manual_has_its_sentences() {
        let manual = include_str!("../../../docs/verify.md");
        let (_, rest) = manual.split_once("These are the other codes").unwrap();
        let rows = rest.split("\n## ").next().unwrap().lines().filter(|it| it.starts_with("| `"));
        let first_cells = rows.filter_map(|row| row.split('|').nth(1));
        let codes: Vec<_> = first_cells.flat_map(|it| it.split('`').skip(1).step_by(2)).collect();
        assert!(codes.len() > 40);
        for code in codes {
            assert!(super::known(code).is_some(), "{code}");
        }
    }
}
