use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

use crate::bots::pinned_genomes;
use crate::cli::output::{self, Exit, Out, counted};
use crate::cli::paper_args::PaperArgs;
use crate::cli::{Common, inputs};
use crate::club::inputs::WITHHELD;
use crate::json::JsonLogWriter;
use crate::log::{Erasure, GameLog, Hash, LogWriter, Record, RecordKind, Status};
use crate::tournament::evening::Chains;
use crate::verify::Item;

/// Write games to a log file, with their hashes
///
/// A log holds the seed, and so every hand. A running game is therefore left out unless asked for.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay export club --game final --out final.jsonl")]
pub struct Args {
    /// The store, or any other path that holds games
    store: PathBuf,
    /// Only the game with this id
    #[arg(long, value_name = "ID")]
    game: Option<String>,
    /// The file to write: .amlog for MessagePack, .jsonl for JSON Lines, or - for JSON Lines on standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Also export games that are not over
    #[arg(long)]
    include_running: bool,
    #[command(flatten)]
    paper: PaperArgs,
}

/// A log file in either form.
pub enum Writer<W> {
    Binary(LogWriter<W>),
    Text(JsonLogWriter<W>),
}

impl<W: Write> Writer<W> {
    pub fn game(&mut self, log: &GameLog) -> io::Result<()> {
        match self {
            Writer::Binary(writer) => writer.game(log),
            Writer::Text(writer) => writer.game(log),
        }
    }

    pub fn record(&mut self, record: &Record) -> io::Result<()> {
        match self {
            Writer::Binary(writer) => writer.record(record),
            Writer::Text(writer) => writer.record(record),
        }
    }

    fn finish(self) -> io::Result<W> {
        match self {
            Writer::Binary(writer) => writer.finish(),
            Writer::Text(writer) => writer.finish(),
        }
    }
}

/// Writes a log in the form that its name asks for. If `fill` fails, there is no file, or no trailer.
pub fn write_log<T>(
    path: &Path,
    secret: bool,
    out: &mut Out,
    fill: impl FnOnce(&mut Writer<&mut (dyn Write + Send)>) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    let write = |file: &mut (dyn Write + Send)| {
        let mut writer = if ending == "amlog" {
            Writer::Binary(LogWriter::new(file)?)
        } else {
            Writer::Text(JsonLogWriter::new(file))
        };
        let filled = fill(&mut writer)?;
        writer.finish()?;
        Ok(filled)
    };
    if path == Path::new("-") {
        return write(out);
    }
    check_ending(path)?;
    output::write_file(path, secret, write)
}

pub fn check_ending(path: &Path) -> anyhow::Result<()> {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    ensure!(
        ending == "amlog" || ending == "jsonl",
        "the name {} must end in .amlog or .jsonl",
        path.display()
    );
    Ok(())
}

/// Lets through the genomes that the exported games pin, each once.
#[derive(Default)]
struct Genomes {
    unwanted: HashMap<Hash, Record>,
    /// Each pinned genome, and whether it is written.
    pinned: HashMap<Hash, bool>,
}

impl Genomes {
    /// One that its source has after its game stays after it, and is not lost.
    fn offer(&mut self, genome: Record, writer: &mut Writer<impl Write>) -> io::Result<()> {
        let hash = genome.hash();
        match self.pinned.get_mut(&hash).map(|is_written| std::mem::replace(is_written, true)) {
            Some(false) => writer.record(&genome)?,
            Some(true) => {}
            None => drop(self.unwanted.insert(hash, genome)),
        }
        Ok(())
    }

    fn precede(&mut self, log: &GameLog, writer: &mut Writer<impl Write>) -> io::Result<()> {
        pinned_genomes(log).into_iter().try_for_each(|hash| {
            self.pinned.entry(hash).or_insert(false);
            self.unwanted.remove(&hash).map_or(Ok(()), |genome| self.offer(genome, writer))
        })
    }
}

#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct Exported {
    games: u64,
    left_out: u64,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let inputs = inputs::find(&[&args.store], common.lang).reading(args.paper.reading()?);
    let (mut games, mut running, mut withheld) = (0, 0, 0);
    let (mut erasures, mut chains) = (Vec::new(), Chains::default());
    write_log(&args.out, args.include_running, out, |writer| {
        let (mut ids, mut erased_ids, mut genomes) =
            (HashSet::new(), HashSet::new(), Genomes::default());
        let both = |id: &str| {
            format!(
                "the game {id:?} is erased in one place and kept in another, and a log cannot say both"
            )
        };
        inputs.each_item(args.game.as_deref(), |item| -> anyhow::Result<()> {
            item.valid_game()?;
            if args.game.is_some() {
                item.refuse_withheld()?;
            }
            match item {
                Item::Game(game) if game.withheld => withheld += 1,
                Item::Game(game) => match game.log {
                    Some(log)
                        if !args.include_running
                            && (log.status() == Status::Running
                                || inputs::may_play_on(&log, &chains)) =>
                    {
                        running += 1
                    }
                    Some(log) => {
                        ensure!(
                            ids.insert(log.id().to_owned()),
                            "two games have the id {:?}, and a log can hold only one",
                            log.id()
                        );
                        ensure!(!erased_ids.contains(log.id()), both(log.id()));
                        genomes.precede(&log, writer)?;
                        writer.game(&log)?;
                        games += 1;
                    }
                    None => {}
                },
                Item::Record(record) if record.kind() == RecordKind::Genome => {
                    genomes.offer(record, writer)?
                }
                Item::Record(record) => {
                    chains.add(&record);
                    // One game's export says nothing of the others, and none is made of an erased one.
                    let Some(erasure) = Erasure::of(&record) else { return Ok(()) };
                    if args.game.is_none() && erased_ids.insert(erasure.game.clone()) {
                        ensure!(!ids.contains(&erasure.game), both(&erasure.game));
                        writer.record(&record)?;
                    }
                    erasures.push(erasure);
                }
                _ => {}
            }
            Ok(())
        })?;
        // An open tournament's log would name games that were left out.
        for (evening, _) in chains.openings().iter().map(|opening| chains.fold(opening)) {
            if evening.has_ended() && args.game.is_none() {
                evening.records().iter().try_for_each(|record| writer.record(record))?;
            }
        }
        match (games, running) {
            (0, _) if withheld > 0 => bail!("no game can be exported: {}", WITHHELD),
            (0, 0) => Err(inputs::no_game(&args.store, args.game.as_deref(), &erasures)),
            (0, _) => {
                bail!("a running game's log shows every hand: pass --include-running to export it")
            }
            _ => Ok(()),
        }
    })?;
    erasures.iter().for_each(|erasure| output::note(erasure.told()));
    if withheld > 0 {
        output::note(format_args!(
            "left out {}: for each, {}",
            counted(withheld, "game"),
            WITHHELD
        ));
    }
    if running > 0 {
        output::note(format_args!(
            "left out {}; --include-running exports those too",
            counted(running, "running game")
        ));
    }
    match (args.out == Path::new("-"), common.json) {
        (true, _) => {}
        (false, true) => out.json(&Exported { games, left_out: running + withheld })?,
        (false, false) => out.say(format_args!("Exported {}.", counted(games, "game")))?,
    }
    Ok(Exit::Fine)
}
