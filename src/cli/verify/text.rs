//! An audit for people: the verdict first, then what stands behind it.

use std::io;

use anstyle::Style;

use crate::cli::output::{BAD, BOLD, DIM, GOOD, Out, WARN};
use crate::lang::{Lang, say};
use crate::printable::printable;
use crate::verify::{BotCounts, Grade, Interventions, Newer, Remembered, Report};

/// The most skipped files and bots that are named. JSON has more.
const MOST_NAMED: usize = 20;

/// A heading, and lines that quote users' text, each after its sign.
pub(super) struct Section {
    pub(super) heading: String,
    pub(super) lines: Vec<(char, String)>,
}

pub(super) fn print(report: &Report, lang: Lang, out: &mut Out) -> io::Result<()> {
    let verdict = report.verdict(lang);
    let style = match verdict.grade {
        Grade::Proved => GOOD,
        Grade::Wrong => BAD,
        Grade::Unchecked => WARN,
        _ => BOLD,
    };
    out.say(format_args!("{style}{}{style:#}: {}", verdict.title, verdict.summary))?;
    for Section { heading, lines } in sections(report, lang) {
        out.say(format_args!("\n{BOLD}{heading}{BOLD:#}"))?;
        for (sign, line) in lines {
            let style = style_of(sign);
            out.say(format_args!("{style}{sign}{style:#} {}", printable(&line)))?;
        }
    }
    Ok(())
}

fn style_of(sign: char) -> Style {
    match sign {
        '✓' => GOOD,
        '✗' => BAD,
        '?' | '!' => WARN,
        _ => DIM,
    }
}

/// Those that have anything in them.
pub(super) fn sections(report: &Report, lang: Lang) -> Vec<Section> {
    fn signed(sign: char, lines: impl IntoIterator<Item = String>) -> Vec<(char, String)> {
        lines.into_iter().map(|line| (sign, line)).collect()
    }
    let verdict = report.verdict(lang);
    let shown = match verdict.grade {
        Grade::Proved => lang.pick("Proved:", "Bevist:"),
        _ => lang.pick("Checked:", "Kontrollert:"),
    };
    let mut tournaments = Vec::new();
    for tournament in &report.tournaments {
        tournaments.push(('·', tournament.describe(lang)));
        tournaments.extend(
            tournament
                .acts
                .iter()
                .map(|act| ('!', format!("{}: {}", act.when(), act.describe(lang)))),
        );
    }
    let interventions = report.interventions.listed.iter().map(|it| it.describe(lang));
    let bots = report.bot_players.listed().iter().map(|it| it.describe(lang));
    let unsigned =
        report.signatures.seats.iter().filter(|it| it.unsigned > 0).map(|it| it.describe(lang));
    let policy = report.changed_policy.iter().map(|file| {
        say!(
            lang,
            "{file} is changed. That applies from the next audit, so read the change",
            "{file} er endret. Det gjelder fra neste kontroll, så les endringen"
        )
    });
    let all = [
        (
            say!(lang, "What is wrong:", "Dette er galt:"),
            signed('✗', report.findings.iter().map(|it| it.describe(lang))),
        ),
        (
            say!(lang, "What could not be checked:", "Dette kunne ikke kontrolleres:"),
            signed('?', report.unchecked.iter().map(|it| it.describe(lang))),
        ),
        (shown.into(), signed('✓', verdict.shown.into_iter().map(|it| it.text))),
        (
            say!(lang, "Not proved:", "Ikke bevist:"),
            signed('–', verdict.open.into_iter().map(|it| it.text)),
        ),
        (say!(lang, "The league:", "Ligaen:"), signed('!', policy)),
        (
            say!(
                lang,
                "Tournaments, and what their organizers did:",
                "Turneringer, og det arrangørene gjorde:"
            ),
            tournaments,
        ),
        (
            say!(lang, "Draws:", "Trekninger:"),
            signed('·', first_few(report.draws.iter().map(|it| it.describe(lang)).collect(), lang)),
        ),
        (
            say!(
                lang,
                "Seats with moves that are not signed:",
                "Plasser med trekk som ikke er signert:"
            ),
            signed('!', first_few(unsigned.collect(), lang)),
        ),
        (counts_of(&report.interventions, lang), signed('!', interventions)),
        (
            say!(lang, "Erased games: {}.", "Slettede kamper: {}.", report.erased.len()),
            signed('!', report.erased.iter().map(|it| it.describe(lang))),
        ),
        (say!(lang, "Bots:", "Boter:"), signed('·', first_few(bots.collect(), lang))),
        (
            say!(
                lang,
                "Files that were not read: {}. Name a sheet or a piece of evidence to have it used.",
                "Filer som ikke ble lest: {}. Oppgi et ark eller et bevis ved navn for å få det med.",
                report.skipped.len()
            ),
            signed('·', first_few(sheets_first(&report.skipped), lang)),
        ),
        (say!(lang, "Also:", "Dessuten:"), signed('·', remarks(report, lang))),
    ];
    all.into_iter()
        .filter(|(_, lines)| !lines.is_empty())
        .map(|(heading, lines)| Section { heading, lines })
        .collect()
}

fn counts_of(all: &Interventions, lang: Lang) -> String {
    let Interventions { rulings, player_changes, abandonments, shown, new_phones, .. } = all;
    let mut line = say!(
        lang,
        "Rulings: {rulings}. Changes of player: {player_changes}. Abandonments: {abandonments}.",
        "Avgjørelser: {rulings}. Spillerbytter: {player_changes}. Avbrutte kamper: {abandonments}."
    );
    if *shown > 0 {
        line += &say!(lang, " Looks at the cards: {shown}.", " Innsyn i kortene: {shown}.");
    }
    if *new_phones > 0 {
        line += &say!(lang, " New phones: {new_phones}.", " Nye telefoner: {new_phones}.");
    }
    match all.count() - all.listed.len() as u64 {
        0 => line,
        unlisted => say!(lang, "{line} Not listed: {unlisted}.", "{line} Ikke listet: {unlisted}."),
    }
}

fn sheets_first(files: &[String]) -> Vec<String> {
    let mut files = files.to_vec();
    files.sort_by_key(|name| ![".csv", ".xlsx"].iter().any(|it| name.to_lowercase().ends_with(it)));
    files
}

fn first_few(mut lines: Vec<String>, lang: Lang) -> Vec<String> {
    let more = lines.len().saturating_sub(MOST_NAMED);
    lines.truncate(MOST_NAMED);
    lines.extend((more > 0).then(|| {
        say!(lang, "and {more} more, which --json names", "og {more} til, som --json viser")
    }));
    lines
}

fn remarks(report: &Report, lang: Lang) -> Vec<String> {
    let newer = |Newer { game, sealed, entries, .. }: &Newer| match sealed {
        true => say!(
            lang,
            "{game}: entries newer than the seal: {entries}",
            "{game}: oppføringer nyere enn seglet: {entries}"
        ),
        false => say!(
            lang,
            "{game}: the whole game is newer than the seal",
            "{game}: hele kampen er nyere enn seglet"
        ),
    };
    let mut lines =
        Vec::from_iter(report.newer.iter().map(newer).chain(report.notes.iter().cloned()));
    if let time_outs @ 1.. = report.time_outs {
        lines.push(say!(lang, "Time-outs: {time_outs}.", "Tidsavbrudd: {time_outs}."));
    }
    let BotCounts { cut_short, fell_back, .. } = report.bots;
    if cut_short + fell_back > 0 {
        lines.push(say!(
            lang,
            "Bots' moves that a clock cut short: {cut_short}. With a world at the node cap: {fell_back}.",
            "Bottrekk avkortet av klokken: {cut_short}. Med en verden ved nodetaket: {fell_back}."
        ));
    }
    if let Some(Remembered { games, actions, decisions, .. }) = report.remembered {
        lines.push(say!(
            lang,
            "Remembered, and so skipped: games: {games}, moves: {actions}, bots' moves: {decisions}.",
            "Husket, og derfor hoppet over: kamper: {games}, trekk: {actions}, bottrekk: {decisions}."
        ));
    }
    lines
}
