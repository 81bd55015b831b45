use std::path::PathBuf;

use anyhow::ensure;

use crate::Seat;
use crate::cli::output::{self, Exit, Out};
use crate::cli::paper_args::PaperArgs;
use crate::cli::proof_args::ProofArgs;
use crate::cli::{Common, args, inputs};
use crate::printable::printable;
use crate::web::{ReportOptions, report_page};

/// Write one game as a web page that works offline
///
/// It opens on a summary of each round. The page holds every hand unless --seat is given, but
/// neither the seed nor the key. A game with a bad step is shown up to that step, and the exit status
/// is then 1.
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
    /// Write only what this seat knew
    #[arg(long, value_name = "N", value_parser = args::seat)]
    seat: Option<Seat>,
    /// Recompute the figures behind every bot move, however long that takes
    #[arg(long)]
    all_reasons: bool,
    #[command(flatten)]
    proofs: ProofArgs,
    /// Allow a live game that is not over
    #[arg(long)]
    include_running: bool,
    #[command(flatten)]
    paper: PaperArgs,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let extension = args.out.extension().unwrap_or_default().to_ascii_lowercase();
    ensure!(extension == "html" || extension == "htm", "--out must name an .html file");

    let mut sources = inputs::find(&[&args.path], common.lang).reading(args.paper.reading()?);
    sources.make_rereadable()?;
    let inputs::Selected { log, problem, records } =
        inputs::select_among(&sources, &args.path, args.game.as_deref())?
            .for_showing(args.include_running)?;
    args::check_seat(args.seat, &log)?;

    let mut options = args.proofs.options()?;
    (options.lang, options.game) = (common.lang, Some(log.id().to_owned()));
    let audit = sources.audit(options, None)?;
    let options = ReportOptions {
        lang: common.lang,
        seat: args.seat,
        all_reasons: args.all_reasons,
        reasons_later: false,
    };
    let page = report_page(&log, &records, &audit, problem.as_ref(), &options);
    output::write_file(&args.out, inputs::has_secret_cards(&log), |file| {
        Ok(file.write_all(page.as_bytes())?)
    })?;

    if common.json {
        out.json(&audit)?;
    } else {
        out.say(format_args!("Wrote {}.", printable(&args.out.display().to_string())))?;
    }
    Ok(output::complain_of(audit.findings.iter().chain(&audit.unchecked), common.lang))
}
