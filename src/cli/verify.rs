use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Context;
use indicatif::ProgressBar;

use crate::Lang;
use crate::cli::output::{self, BAD, DIM, Exit, GOOD, Out, WARN, counted};
use crate::cli::paper_args::PaperArgs;
use crate::cli::proof_args::ProofArgs;
use crate::cli::{Common, inputs, junit};
use crate::club::input::{Input, OpenSnapshot};
use crate::printable::printable;
use crate::store::Snapshot;
use crate::verify::{Audit, BotCounts, Interventions, Level, Memory, Newer, Remembered, Report};

/// From this many worlds on, an audit is announced. They can take from seconds to hours.
const MANY_WORLDS: u64 = 100_000;

/// Audit games, and name every bad one
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  amerikaner-replay verify games/ --require rules,hashes --junit results.xml

Exit status: 0 all is well, 1 something was found wrong, 2 could not check.")]
pub struct Args {
    /// Stores, log files, transcripts, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check this game alone
    #[arg(long, value_name = "ID")]
    game: Option<String>,
    #[command(flatten)]
    proofs: ProofArgs,
    /// Fail unless these levels were checked: rules, hashes, bots, deals, seal, scores
    #[arg(long, value_name = "LEVELS", value_delimiter = ',')]
    require: Vec<Level>,
    /// Read a store's journal alone, and do not compare sled's copy with it
    #[arg(long)]
    journal_only: bool,
    /// Fail unless there are exactly this many different games
    #[arg(long, value_name = "N")]
    expect_games: Option<u64>,
    /// Fail on a game that is running or abandoned
    #[arg(long)]
    require_finished: bool,
    /// With --require-finished, let an abandoned game pass
    #[arg(long, requires = "require_finished")]
    allow_abandoned: bool,
    /// Skip what earlier audits recorded in this file, catch any change to it, and record what is new
    #[arg(long, value_name = "FILE")]
    remember: Option<PathBuf>,
    /// Also write the outcome as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    paper: PaperArgs,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let mut options = args.proofs.options()?;
    (options.lang, options.game, options.require) = (common.lang, args.game, args.require);
    (options.expect_games, options.require_finished) = (args.expect_games, args.require_finished);
    options.allow_abandoned = args.allow_abandoned;
    options.memory = args.remember.as_deref().map(read_memory).transpose()?;
    let (bots, max_worlds) = (options.bots, options.max_worlds);
    let mut audit = Audit::new(options);

    let mut inputs = inputs::find(&args.paths, common.lang).reading(args.paper.reading()?).each;
    if bots {
        let worlds = foresee(&mut audit, &mut inputs)?;
        if (MANY_WORLDS..=max_worlds.unwrap_or(u64::MAX)).contains(&worlds) {
            output::note(format_args!(
                "this may take long: the bots' receipts ask for {worlds} worlds; --max-worlds sets a limit"
            ));
        }
    }
    let bar = output::progress(inputs.iter().map(Input::size).sum());
    let open_store: OpenSnapshot = match args.journal_only {
        true => |path| Snapshot::open_journal_only(path),
        false => |path| Snapshot::open_for_audit(path),
    };
    let mut valid_games = Vec::new();
    for input in &inputs {
        input.open(open_store, &bar, |source| {
            audit.check_each(source, |id, _| {
                input.count_game(&bar);
                valid_games
                    .extend(args.junit.is_some().then(|| (input.name.as_str(), id.to_owned())));
            });
        });
    }
    drop(bar);

    let report = audit.finish();
    let exit = report
        .findings
        .iter()
        .chain(&report.unchecked)
        .fold(Exit::Fine, |exit, finding| exit.and(Exit::of(finding)));
    let mut written =
        if common.json { out.json(&report) } else { print(&report, exit, common.lang, out) }
            .map_err(Into::into);
    if let Some(path) = &args.junit {
        written = written.and(output::write_file(path, false, |file| {
            Ok(junit::write(file, &report, &valid_games, common.lang)?)
        }));
    }
    if let Some((path, remembered)) = args.remember.zip(report.remembered) {
        written = written.and(output::write_file(&path, false, |file| {
            let bytes = remembered.memory.to_bytes();
            file.write_all(&bytes).with_context(|| format!("cannot write {}", path.display()))
        }));
    }
    written.map(|()| exit).or_else(|error| {
        output::complain(format_args!("{error:#}"));
        Ok(exit.and(Exit::CouldNotCheck))
    })
}

/// A file that is not there yet is an empty memory.
fn read_memory(path: &Path) -> anyhow::Result<Memory> {
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Memory::default()),
        file => file.and_then(Memory::read).with_context(|| path.display().to_string()),
    }
}

/// The worlds that the audit of these inputs will recompute, if it may.
fn foresee(audit: &mut Audit, inputs: &mut [Input]) -> anyhow::Result<u64> {
    inputs.iter_mut().try_fold(0, |_, input| {
        input.make_rereadable().with_context(|| format!("cannot read {}", input.name))?;
        Ok(input.open(
            |path| Snapshot::open_journal_only(path),
            &ProgressBar::hidden(),
            |source| audit.foresee(source),
        ))
    })
}

fn print(report: &Report, exit: Exit, lang: Lang, out: &mut Out) -> io::Result<()> {
    for finding in &report.findings {
        out.say(format_args!("{BAD}✗{BAD:#} {}", printable(&finding.describe(lang))))?;
    }
    for finding in &report.unchecked {
        out.say(format_args!("{WARN}?{WARN:#} {}", printable(&finding.describe(lang))))?;
    }
    for Newer { game, sealed, entries, .. } in &report.newer {
        let what = match sealed {
            true => lang.pick(
                format!("entries newer than the seal: {entries}"),
                format!("oppføringer nyere enn seglet: {entries}"),
            ),
            false => lang
                .pick("the whole game is newer than the seal", "hele kampen er nyere enn seglet")
                .into(),
        };
        out.say(format_args!("{DIM}·{DIM:#} {}: {what}", printable(game)))?;
    }
    for note in &report.notes {
        out.say(format_args!("{DIM}·{DIM:#} {}", printable(note)))?;
    }
    let (style, verdict) = match exit {
        Exit::Fine => (GOOD, "OK"),
        Exit::FoundWrong => (BAD, lang.pick("FAILED", "FEIL")),
        Exit::CouldNotCheck => (WARN, lang.pick("COULD NOT CHECK", "KUNNE IKKE KONTROLLERE")),
    };
    let Report { games, actions, claims, unfinished, .. } = *report;
    let findings = report.findings.len() as u64;
    let counts = lang.pick(
        format!(
            "{} ({unfinished} unfinished), {}, {} checked, {}",
            counted(games, "game"),
            counted(actions, "action"),
            counted(claims, "claim"),
            counted(findings, "finding")
        ),
        format!("kamper: {games} (uferdige: {unfinished}), handlinger: {actions}, påstander: {claims}, funn: {findings}"),
    );
    out.say(format_args!("{style}{verdict}{style:#}: {counts}"))?;

    if let (paper @ 1.., rounds) = (report.paper_games, report.paper_rounds) {
        out.say(lang.pick(
            format!("On paper: {}, with {}. Their scores were checked; their cards were not recorded, so no play, bot or deal was.", counted(paper, "game"), counted(rounds, "round")),
            format!("På papir: kamper: {paper}, runder: {rounds}. Poengene er kontrollert. Kortene er ikke ført, så spill, boter og givinger er det ikke."),
        ))?;
        if let others @ 1.. = games.saturating_sub(paper) {
            out.say(lang.pick(
                format!("With recorded cards: {}, checked in full, though a level is listed only if it holds for all.", counted(others, "game")),
                format!("Med førte kort: kamper: {others}, fullt kontrollert, men et nivå nevnes bare når det gjelder alle."),
            ))?;
        }
    }
    print_interventions(&report.interventions, lang, out)?;
    if !report.erased.is_empty() {
        out.say(format_args!(
            "{}: {}.",
            lang.pick("Erased games", "Slettede kamper"),
            report.erased.len()
        ))?;
    }
    for erased in &report.erased {
        out.say(format_args!("{WARN}!{WARN:#} {}", printable(&erased.describe(lang))))?;
    }
    if report.time_outs > 0 {
        out.say(format_args!("{}: {}.", lang.pick("Time-outs", "Tidsavbrudd"), report.time_outs))?;
    }
    if let BotCounts { decisions: decisions @ 1.., cut_short, fell_back, .. } = report.bots {
        out.say(lang.pick(
            format!("Bot moves recomputed: {decisions}. Cut short by a clock: {cut_short}. With a world at the node cap: {fell_back}."),
            format!("Bottrekk regnet ut på nytt: {decisions}. Avkortet av klokken: {cut_short}. Med en verden ved nodetaket: {fell_back}."),
        ))?;
    }
    if let Some(Remembered { games, actions, decisions, .. }) = report.remembered {
        out.say(lang.pick(
            format!("Remembered, and so skipped: {}, {}, {}.", counted(games, "game"), counted(actions, "action"), counted(decisions, "bot move")),
            format!("Husket, og derfor hoppet over: kamper: {games}, handlinger: {actions}, bottrekk: {decisions}."),
        ))?;
    }
    let levels = |checked: bool| {
        let names: Vec<_> = Level::ALL
            .iter()
            .chain(report.checked.iter().filter(|level| !Level::ALL.contains(level)))
            .filter(|level| report.checked.contains(level) == checked)
            .map(|level| level.name())
            .collect();
        if names.is_empty() { lang.pick("none", "ingen").to_owned() } else { names.join(", ") }
    };
    let (held, not_shown) =
        lang.pick(("Levels checked", "Not shown"), ("Kontrollerte nivåer", "Ikke vist"));
    out.say(format_args!("{held}: {}. {not_shown}: {}.", levels(true), levels(false)))
}

fn print_interventions(all: &Interventions, lang: Lang, out: &mut Out) -> io::Result<()> {
    if all.count() == 0 {
        return Ok(());
    }
    let Interventions { rulings, player_changes, abandonments, .. } = all;
    let mut line = lang.pick(
        format!("Rulings: {rulings}. Changes of player: {player_changes}. Abandonments: {abandonments}."),
        format!("Avgjørelser: {rulings}. Spillerbytter: {player_changes}. Avbrutte kamper: {abandonments}."),
    );
    if let unlisted @ 1.. = all.count() - all.listed.len() as u64 {
        line += &format!(" {}: {unlisted}.", lang.pick("Not listed", "Ikke listet"));
    }
    out.say(line)?;
    all.listed.iter().try_for_each(|intervention| {
        out.say(format_args!("{WARN}!{WARN:#} {}", printable(&intervention.describe(lang))))
    })
}
