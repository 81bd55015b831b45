use std::path::PathBuf;

use anyhow::ensure;

use crate::cli::output::{self, Exit, Out};
use crate::cli::proof_args::ProofArgs;
use crate::cli::{Common, inputs};
use crate::log::{Origin, Status};
use crate::printable::printable;
use crate::store::Snapshot;
use crate::verify::Audit;
use crate::{Lang, report};

/// Write one game as a web page that works offline
///
/// The page holds every hand, but neither the seed nor the key. A game with a bad step is shown up
/// to that step, and the exit status is then 1.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay report club --game final --out final.html")]
pub struct Args {
    /// A store, a log file, a transcript, a folder of them, or - for standard input
    path: PathBuf,
    /// The game, where there are several
    #[arg(long, value_name = "ID")]
    game: Option<String>,
    /// The page to write
    #[arg(long, value_name = "FILE.html")]
    out: PathBuf,
    #[command(flatten)]
    proofs: ProofArgs,
    /// Allow a live game that is not over
    #[arg(long)]
    include_running: bool,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    // This also keeps a slip of the hand from replacing a log with its page.
    let extension = args.out.extension().unwrap_or_default().to_ascii_lowercase();
    ensure!(extension == "html" || extension == "htm", "--out must name an .html file");

    let mut sources = inputs::find(&[&args.path], common.lang);
    sources.make_rereadable()?;
    let mut select = |lang| {
        sources.lang = lang;
        inputs::select_among(&sources, &args.path, args.game.as_deref())
    };
    let inputs::Selected { log, problem, records } = select(common.lang)?;
    let in_play = log.status() == Status::Running && log.header().origin() == Origin::Live;
    ensure!(
        !in_play
            || problem.as_ref().is_some_and(|problem| problem.step.is_some())
            || args.include_running,
        "a running game's page shows every hand: pass --include-running to write it"
    );
    let fault = match problem {
        // A finding is worded as it is read, and the page needs both languages.
        Some(problem) => {
            let other = select(common.lang.pick(Lang::Norwegian, Lang::English))?.problem;
            let other = other.unwrap_or_else(|| problem.clone());
            Some(common.lang.pick([problem.clone(), other.clone()], [other, problem]))
        }
        None => None,
    };

    let mut options = args.proofs.options()?;
    (options.lang, options.game) = (common.lang, Some(log.id().to_owned()));
    let mut audit = Audit::new(options);
    for source in &sources.each {
        source.open(
            |path| Snapshot::open_for_audit(path),
            &(),
            |source| audit.check(source, |_| {}),
        );
    }
    let audit = audit.finish();
    let page = report::page(&log, &records, &audit, fault.as_ref(), common.lang);
    output::write_file(&args.out, in_play, |file| Ok(file.write_all(page.as_bytes())?))?;

    if common.json {
        out.json(&audit)?;
    } else {
        out.say(format_args!("Wrote {}.", printable(&args.out.display().to_string())))?;
    }
    Ok(output::complain_of(audit.findings.iter().chain(&audit.unchecked), common.lang))
}
