mod github;
mod junit;
mod text;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use indicatif::ProgressBar;

use crate::cli::output::{self, Exit, Out};
use crate::cli::paper_args::PaperArgs;
use crate::cli::proof_args::ProofArgs;
use crate::cli::{Common, inputs};
use crate::club::audit::Conduct;
use crate::club::paths::OpenSnapshot;
use crate::lang::{Lang, say};
use crate::store::Snapshot;
use crate::verify::{Audit, Level, Memory};

/// Work on the bots that is longer than this is announced, also where there is no bar to see.
const LONG: Duration = Duration::from_secs(20);

/// Audit games and tournaments, and say what is proved
///
/// With no options it checks all that the files allow. Add what you got or saw yourself to prove the rest.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  amerikaner-replay verify friday.amlog --commitment commitment.json --dice 35166241 --dice 22614453

Exit status: 0 all is well, 1 something was found wrong, 2 could not check.")]
pub struct Args {
    /// Stores, log files, witness files, transcripts, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check this game alone
    #[arg(long, value_name = "ID")]
    game: Option<String>,
    #[command(flatten)]
    proofs: ProofArgs,
    /// Fail unless these levels were checked: rules, hashes, bots, deals, seal, scores, signed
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
    /// Also fail on all that this earlier copy has and that is lost or changed, under its league.toml. Repeat it for each path
    #[arg(long, value_name = "OLD")]
    against: Vec<PathBuf>,
    /// Also give GitHub Actions an annotation for each finding, and a summary
    #[arg(long, conflicts_with = "json")]
    github: bool,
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

    let reading = args.paper.reading()?;
    let find = |paths: &[PathBuf]| inputs::find(paths, common.lang).reading(reading);
    let open_store: OpenSnapshot = match args.journal_only {
        true => |path| Snapshot::open_journal_only(path),
        false => |path| Snapshot::open_for_audit(path),
    };
    let (bar, mut valid_games) = (output::progress(0), Vec::new());
    let conduct = Conduct {
        open_store,
        meter: &bar,
        prepare: &|audit| show_bots(audit, bar.clone(), common.lang),
        on_game: &mut |source, id| {
            valid_games.extend(args.junit.is_some().then(|| (source.to_owned(), id.to_owned())))
        },
    };
    let before = (!args.against.is_empty()).then(|| find(&args.against));
    let report = find(&args.paths).conduct_audit(options, before.as_ref(), conduct)?;
    bar.finish_and_clear();

    let exit = report
        .findings
        .iter()
        .chain(&report.unchecked)
        .fold(Exit::Fine, |exit, finding| exit.and(Exit::of(finding)));
    let mut written = match (common.json, args.github) {
        (true, _) => out.json(&report).map_err(Into::into),
        (_, true) => github::print(&report, common.lang, out),
        _ => text::print(&report, common.lang, out).map_err(Into::into),
    };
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

/// The bar goes on with the bots once the files are read.
fn show_bots(audit: &mut Audit, bar: ProgressBar, lang: Lang) {
    let announced = std::sync::Once::new();
    audit.on_bot_progress(move |done, all| {
        if all > LONG {
            let seconds = all.as_secs();
            let note = || {
                say!(
                    lang,
                    "recomputing the bots takes about {seconds} s of one core",
                    "å regne etter botene tar om lag {seconds} s på én kjerne"
                )
            };
            announced.call_once(|| bar.suspend(|| output::note(note())));
        }
        if done.is_zero() {
            bar.reset();
            bar.set_message(lang.pick("bots,", "boter,"));
        }
        bar.set_length(all.as_millis() as u64);
        bar.set_position(done.as_millis() as u64);
    });
}
