//! The checker's calls. `js/checker/types.d.ts` describes what they answer.

mod pile;
mod survey;

use amerikaner_replay::tournament::Ranking;
use amerikaner_replay::verify::{Finding, Item, Report};
use amerikaner_replay::web::{ReportOptions, finding_in_words, report_data};
use serde::Serialize;

use self::pile::{Pile, Sorted};
use self::survey::{GameLine, Schedule, Survey};
use crate::message::{Answer, Refusal, Request};

#[derive(Serialize)]
struct Outcome<'a> {
    files: &'a [Sorted],
    report: &'a Report,
    findings: Vec<String>,
    unchecked: Vec<String>,
    tournaments: Vec<String>,
    draws: Vec<String>,
    rulings: Vec<String>,
    bots: Vec<String>,
    games: Vec<GameLine>,
    evenings: Vec<Ranked<'a>>,
    schedules: Vec<Schedule>,
}

#[derive(Serialize)]
struct Ranked<'a> {
    name: &'a str,
    ranking: &'a Ranking,
}

pub fn check(request: &Request<'_>) -> Result<Answer, Refusal> {
    let pile = Pile::of(request)?;
    let (survey, lang) = (Survey::of(&pile), pile.lang);
    let audit = pile.audit(None, request.get("allBots")?);
    let evenings = audit.standings();
    let report = audit.finish();

    let told = |findings: &[Finding]| -> Vec<String> {
        findings.iter().map(|finding| finding_in_words(finding, lang)).collect()
    };
    let acts = report.tournaments.iter().flat_map(|tournament| {
        tournament
            .acts
            .iter()
            .map(move |act| format!("{}, {}: {}", tournament.name, act.when(), act.describe(lang)))
    });
    let rulings = report.interventions.listed.iter().map(|it| it.describe(lang));
    let unsigned =
        report.signatures.seats.iter().filter(|it| it.unsigned > 0).map(|it| it.describe(lang));
    let erased = report.erased.iter().map(|erased| erased.describe(lang));
    let evenings =
        evenings.iter().map(|(evening, ranking)| Ranked { name: evening.name(), ranking });
    Ok(Answer::of(&Outcome {
        files: &pile.sorted,
        report: &report,
        findings: told(&report.findings),
        unchecked: told(&report.unchecked),
        tournaments: Vec::from_iter(report.tournaments.iter().map(|it| it.describe(lang))),
        draws: Vec::from_iter(report.draws.iter().map(|it| it.describe(lang))),
        rulings: Vec::from_iter(acts.chain(rulings).chain(erased).chain(unsigned)),
        bots: Vec::from_iter(report.bot_players.listed().iter().map(|it| it.describe(lang))),
        games: survey.games,
        evenings: Vec::from_iter(evenings),
        schedules: survey.schedules,
    }))
}

/// A game's data for the report's viewer.
pub fn show_game(request: &Request<'_>) -> Result<Answer, Refusal> {
    let (mut pile, file, id): (_, usize, String) =
        (Pile::of(request)?, request.get("file")?, request.get("game")?);
    let missing = || Refusal::new("no-games", format!("there is no game {id:?}"));
    pile.files.get(file).ok_or_else(missing)?;
    let (mut found, mut fault, mut records) = (None, None, Vec::new());
    pile::for_each(pile.source(file).only(Some(&id)), |item| match item {
        Item::Game(game) if found.is_none() && game.log.is_some() => {
            (found, fault) = (game.log, fault.take().or(game.problem));
        }
        Item::Problem(problem) => drop(fault.get_or_insert(*problem)),
        Item::Record(record) => records.push(record),
        _ => {}
    });
    let log = found.ok_or_else(missing)?;

    // Another file may have a game of this id, and other evidence is of other games.
    pile.files = vec![pile.files.swap_remove(file)];
    let mut audit = pile.audit(Some(&id), request.get("allBots")?).finish();
    audit.unchecked.retain(|finding| finding.code != "unused-evidence");
    let mut shown = ReportOptions::default();
    shown.lang = pile.lang;
    Ok(Answer::verbatim(report_data(&log, &records, &audit, fault.as_ref(), &shown)))
}
