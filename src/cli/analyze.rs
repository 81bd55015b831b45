use std::env;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::analysis::rows::Rows;
use crate::analysis::{Analysis, League, Memory};
use crate::cli::output::{self, BOLD, Exit, Out};
use crate::cli::table_output::{TableArgs, TableFile};
use crate::cli::{Common, inputs};
use crate::lang::{Lang, say};
use crate::printable::printable;
use crate::tournament::Season;
use crate::web::season_page;

/// Judge play across games: skill with luck taken out, the deals, and fair play
///
/// What it prints on fair play is for the director alone. It is a reason to look and no verdict, so the exit
/// status is 0 either way.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay analyze club --out season.html --rounds rounds.xlsx"
)]
pub struct Args {
    /// Stores, log files, transcripts, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the season's page, which has nothing on fair play
    #[arg(long, value_name = "FILE.html", value_parser = PathBufValueParser::new().try_map(page))]
    out: Option<PathBuf>,
    /// Count only each player's best N evenings in the page's standings
    #[arg(long, value_name = "N", requires = "out")]
    best: Option<NonZeroUsize>,
    /// Write a row for each round, as .xlsx, .csv or .jsonl
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(RowFile::by_ending))]
    rounds: Option<RowFile>,
    /// Write a row for each move, in the same way
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(RowFile::by_ending))]
    decisions: Option<RowFile>,
}

#[derive(Clone)]
enum RowFile {
    Table(TableFile),
    Lines(PathBuf),
}

fn ends_in(path: &Path, endings: [&str; 2]) -> bool {
    path.extension()
        .is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

fn page(path: PathBuf) -> Result<PathBuf, &'static str> {
    Some(path).filter(|path| ends_in(path, ["html", "htm"])).ok_or("the name must end in .html")
}

impl RowFile {
    fn by_ending(path: PathBuf) -> Result<RowFile, &'static str> {
        match ends_in(&path, ["jsonl", "ndjson"]) {
            true => Ok(RowFile::Lines(path)),
            false => TableFile::by_ending(path)
                .map(RowFile::Table)
                .or(Err("the name must end in .xlsx, .csv or .jsonl")),
        }
    }

    fn path(&self) -> &Path {
        match self {
            RowFile::Table(file) => &file.path,
            RowFile::Lines(path) => path,
        }
    }

    fn write(
        &self,
        rows: Rows,
        league: &League,
        memory: &Memory,
        lang: Lang,
    ) -> anyhow::Result<()> {
        match self {
            RowFile::Table(file) => file.write(&rows.table(league, memory, lang), lang),
            RowFile::Lines(path) => write_text(path, &rows.lines(league, memory)),
        }
    }
}

fn write_text(path: &Path, text: &str) -> anyhow::Result<()> {
    output::write_file(path, false, |file| {
        file.write_all(text.as_bytes()).with_context(|| format!("cannot write {}", path.display()))
    })
}

/// In the system's usual place for what can be made again.
pub fn memory() -> Memory {
    let named =
        |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let usual = match env::consts::OS {
        "windows" => named("LOCALAPPDATA"),
        "macos" => env::home_dir().map(|home| home.join("Library/Caches")),
        _ => env::home_dir().map(|home| home.join(".cache")),
    };
    let folder =
        named("XDG_CACHE_HOME").or(usual).map(|it| it.join("amerikaner-replay").join("analysis"));
    folder.map_or_else(Memory::default, Memory::in_folder)
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let [rounds, decisions] =
        [&args.rounds, &args.decisions].map(|file| file.as_ref().map(RowFile::path));
    ensure!(rounds.is_none() || rounds != decisions, "--rounds and --decisions need a file each");
    let (lang, memory) = (common.lang, memory());
    let (league, evenings) = crate::club::league(&mut inputs::find(&args.paths, lang))?;
    let bar = output::progress(league.deal_count() as u64);
    let analysis = league.analyze(&memory, &|| bar.inc(1));
    drop(bar);
    ensure!(
        analysis.rounds > 0 || (args.out.is_some() && !evenings.is_empty()),
        "there is no round here that was played out with recorded cards; a score sheet has none"
    );
    for (file, rows) in [(&args.rounds, Rows::Rounds), (&args.decisions, Rows::Decisions)] {
        file.iter().try_for_each(|file| file.write(rows, &league, &memory, lang))?;
    }
    if let Some(path) = &args.out {
        write_text(path, &season_page(&Season::of(&evenings, args.best), &analysis, lang))?;
    }
    if common.json {
        out.json(&analysis)?;
        return Ok(Exit::Fine);
    }
    if analysis.rounds > 0 {
        tell(&analysis, lang, out)?;
    }
    for path in [rounds, decisions, args.out.as_deref()].into_iter().flatten() {
        out.say(say!(lang, "Wrote {}.", "Skrev {}.", printable(&path.display().to_string())))?;
    }
    Ok(Exit::Fine)
}

#[rustfmt::skip]
fn tell(analysis: &Analysis, lang: Lang, out: &mut Out) -> anyhow::Result<()> {
    TableArgs::default().show(&analysis.table(lang), lang, out)?;
    out.break_lines();
    let (games, rounds) = (analysis.games, analysis.rounds);
    out.say(say!(lang,
        "Games: {games}. Rounds: {rounds}. The figures are points for a round, and the truth lies within ± 19 times of 20. Skill is points less luck. Where a place is a range, those players cannot be told apart. The last four columns are what her own moves gave, against an expert's.",
        "Kamper: {games}. Runder: {rounds}. Tallene er poeng per runde, og sannheten ligger innenfor ± 19 av 20 ganger. Dyktighet er poeng minus flaks. Der plassen er et spenn, kan ikke de spillerne skilles. De fire siste kolonnene er det hennes egne trekk ga, mot en eksperts."))?;
    out.say(format_args!("\n{BOLD}{}{BOLD:#}", lang.pick("The cards", "Kortene")))?;
    for player in &analysis.players {
        out.say(format_args!("{}: {}", printable(&player.name), player.cards.describe(lang)))?;
    }
    out.say(format_args!("\n{BOLD}{}{BOLD:#}", lang.pick("Fair play, for the director alone", "Ærlig spill, bare for turneringslederen")))?;
    for (text, evidence) in analysis.on_fair_play(lang) {
        out.say(printable(&text))?;
        evidence.iter().try_for_each(|it| out.say(format_args!("  {}", printable(&it.describe(lang)))))?;
    }
    if analysis.players.iter().any(|player| player.flagged) {
        out.say(say!(lang,
            "To open a move: amerikaner-replay report PATH --game ID --out game.html, and add #step=N to the page's address.",
            "Slik åpner du et trekk: amerikaner-replay report PATH --game ID --out kamp.html, og legg #step=N til sidens adresse."))?;
    }
    Ok(())
}
