//! The checker's calls. `js/checker/types.d.ts` describes what they answer.

mod bots;
mod pile;
mod survey;

use amerikaner_replay::tournament::Checkpoint;
use amerikaner_replay::verify::{Finding, Item, Level, Options, Report};
use amerikaner_replay::web::{ReportOptions, finding_in_words, report_data};
use serde_json::{Value, json};

use self::pile::Pile;
use self::survey::Survey;
use crate::abi;
use crate::message::{Answer, Refusal, Request};

/// The bots are recomputed without being asked for if that takes about a second.
const QUICK_WORLDS: u64 = 5000;

pub fn check(request: &Request<'_>) -> Result<Answer, Refusal> {
    let pile = Pile::of(request)?;
    let survey = Survey::of(&pile);
    let has_bots = survey.worlds <= QUICK_WORLDS || request.get("allBots")?;
    let (mut done, steps) = (0, survey.games.len() * (1 + usize::from(has_bots)));
    let mut progress = || {
        done += 1;
        abi::progress(f64::from(done) / steps.max(1) as f64);
    };

    let checkpoints = &pile.proofs.checkpoints;
    let widest = checkpoints.iter().find(|checkpoint| survey.is_covered_by(checkpoint));
    let audit = pile.audit(options(&pile, &survey, None, widest), &mut progress);
    let evenings = audit.standings();
    let mut report = audit.finish();
    if has_bots {
        bots::recompute(&pile, &mut report, progress);
    }
    if pile.key().is_some() {
        checkpoints
            .iter()
            .for_each(|checkpoint| hold_against(&pile, &survey, checkpoint, &mut report));
    }

    let told = |findings: &[Finding]| -> Vec<Value> {
        findings.iter().map(|finding| finding_in_words(finding, pile.lang).into()).collect()
    };
    let rulings = report.interventions.listed.iter().map(|it| it.describe(pile.lang));
    let erased = report.erased.iter().map(|erased| erased.describe(pile.lang));
    let evenings = evenings
        .iter()
        .map(|(evening, ranking)| json!({ "name": evening.name(), "ranking": ranking }));
    let schedule = pile.proofs.schedule.as_ref().zip(survey.standings.as_ref());
    let schedule = schedule.filter(|_| report.findings.is_empty());
    Ok(Answer::of(&json!({
        "files": pile.sorted,
        "report": report,
        "findings": told(&report.findings),
        "unchecked": told(&report.unchecked),
        "rulings": Vec::from_iter(rulings.chain(erased)),
        "games": survey.games,
        "evenings": Vec::from_iter(evenings),
        "schedule": schedule.map(|(it, standings)| json!({ "name": it.plan().name, "standings": standings })),
        "hasEvening": survey.has_evening,
        "botsWait": !has_bots,
        "lacks": lacks(&pile),
    })))
}

fn options(
    pile: &Pile<'_>,
    survey: &Survey,
    game: Option<&str>,
    checkpoint: Option<&Checkpoint>,
) -> Options {
    // A key that came for the checkpoints asks for no evening's seal where there is no evening.
    let is_for_seal = survey.has_evening || pile.proofs.checkpoints.is_empty();
    let mut options = pile.options(game);
    pile.proofs.ask_for(&mut options, checkpoint.zip(pile.key()), is_for_seal);
    options
}

/// A phone keeps a checkpoint for each game, and an audit takes one, so each gets an audit of its own.
fn hold_against(pile: &Pile<'_>, survey: &Survey, checkpoint: &Checkpoint, report: &mut Report) {
    // One of a game that is not here is held against all, as the command does: it may belong to another file.
    let game = checkpoint.only_game().filter(|&id| survey.games.iter().any(|it| it["id"] == id));
    let is_stray = game != checkpoint.only_game();
    let mut options = pile.options(game);
    options.checkpoint = pile.key().map(|key| (checkpoint.clone(), key.clone()));
    let alone = pile.audit(options, || ()).finish();
    // A checkpoint whose game is missing proves nothing, and must not be passed over.
    if !alone.checked.contains(&Level::Seal) && (is_stray || alone.findings.is_empty()) {
        report.checked.retain(|level| *level != Level::Seal);
        let news =
            Vec::from_iter(alone.unchecked.into_iter().filter(|it| !report.unchecked.contains(it)));
        report.unchecked.extend(news);
    }
    for finding in alone.findings.into_iter().filter(|it| it.code.starts_with("seal-")) {
        report.checked.retain(|level| *level != Level::Seal);
        if !report.findings.contains(&finding) {
            report.findings.push(finding);
        }
    }
}

/// What the player must add before all that she has brought can be used.
fn lacks(pile: &Pile<'_>) -> Vec<&'static str> {
    let proofs = &pile.proofs;
    let (values, has_commitment) =
        (proofs.outside_values.len(), proofs.opening.is_some() || proofs.schedule.is_some());
    [
        (!proofs.checkpoints.is_empty() && pile.key().is_none(), "key"),
        (values > 0 && !has_commitment, "commitment"),
        (proofs.schedule.is_some() && values != 1, "oneValue"),
    ]
    .into_iter()
    .filter_map(|(lacks, what)| lacks.then_some(what))
    .collect()
}

/// A game's data for the report's viewer.
pub fn show_game(request: &Request<'_>) -> Result<Answer, Refusal> {
    let (pile, file, id): (_, usize, String) =
        (Pile::of(request)?, request.get("file")?, request.get("game")?);
    let missing = || Refusal::new("no-games", format!("there is no game {id:?}"));
    pile.files.get(file).ok_or_else(missing)?;
    let (mut found, mut fault, mut records) = (None, None, Vec::new());
    pile::for_each(pile.source(file).only(Some(&id)), |item| match item {
        Item::Game(game) if found.is_none() && game.log.is_some() => {
            (found, fault) =
                (game.log.map(|log| (log, game.hashed)), fault.take().or(game.problem));
        }
        Item::Problem(problem) => drop(fault.get_or_insert(*problem)),
        Item::Record(record) => records.push(record),
        _ => {}
    });
    let (log, is_hashed) = found.ok_or_else(missing)?;

    let is_of_game = |it: &&Checkpoint| it.only_game().is_none_or(|only| only == id);
    let checkpoint = pile.proofs.checkpoints.iter().find(is_of_game);
    let mut options = options(&pile, &Survey::of(&pile), Some(&id), checkpoint);
    options.bots = is_hashed && request.get("bots")?;
    let audit = pile.audit(options, || ()).finish();
    let mut shown = ReportOptions::default();
    shown.lang = pile.lang;
    Ok(Answer::verbatim(report_data(&log, &records, &audit, fault.as_ref(), &shown)))
}
