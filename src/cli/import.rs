use std::path::PathBuf;

use serde::Serialize;

use crate::cli::output::{self, Exit, Failure, Out, counted};
use crate::cli::{Common, inputs};
use crate::log::{GameLog, Record, RecordKind};
use crate::store::{Added, Store};
use crate::verify::Item;

/// Check games, then store them
///
/// Nothing is stored unless every game is valid. Importing again changes nothing, and a longer copy
/// of a stored game extends it. A transcript that states no id gets its file's stem.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay import fixtures/games --store club")]
pub struct Args {
    /// Stores, log files, transcripts, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The store, which is made if it is new
    #[arg(long)]
    store: PathBuf,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let mut inputs = inputs::find(&args.paths);
    inputs.iter_mut().try_for_each(inputs::Input::make_rereadable)?;
    let (mut exit, mut games) = (Exit::Fine, 0);
    inputs::each_item(&inputs, None, common.lang, |item| {
        inputs::refuse_withheld(&item)?;
        games += u64::from(matches!(item, Item::Game(_)));
        if let Some(problem) = inputs::problem_of(&item) {
            output::complain(problem.describe(common.lang));
            exit = exit.and(Exit::of(problem));
        }
        Ok(())
    })?;
    if exit != Exit::Fine {
        return Err(Failure(exit, "nothing was imported".into()).into());
    }
    anyhow::ensure!(games > 0, "there are no games to import");

    let mut importer = Importer::new(inputs::open_store(&args.store, true)?);
    inputs::each_item(&inputs, None, common.lang, |item| match item {
        // A seal speaks of the whole store that it was made of. Only `backup` carries that over.
        Item::Record(record) if record.kind() == RecordKind::Seal => Ok(()),
        item => importer.take(item, common),
    })?;
    importer.finish(common, out)
}

#[derive(Default, Serialize)]
struct Counts {
    new: u64,
    extended: u64,
    unchanged: u64,
    refused: u64,
}

/// Adds games to a store, many to a sync.
pub struct Importer {
    store: Store,
    games: Vec<GameLog>,
    records: Vec<Record>,
    /// Stored last, and only if every game was: a store must not hold a seal that it contradicts.
    seals: Vec<Record>,
    waiting_entries: u64,
    counts: Counts,
}

impl Importer {
    const ENTRIES_PER_SYNC: u64 = 100_000;

    pub fn new(store: Store) -> Importer {
        Importer {
            store,
            games: Vec::new(),
            records: Vec::new(),
            seals: Vec::new(),
            waiting_entries: 0,
            counts: Counts::default(),
        }
    }

    pub fn take(&mut self, item: Item, common: &Common) -> anyhow::Result<()> {
        if let Some(problem) = inputs::problem_of(&item) {
            return Err(Failure::of(problem, common.lang).into());
        }
        match item {
            Item::Game(game) => return game.log.map_or(Ok(()), |log| self.game(log)),
            Item::Record(record) if record.kind() == RecordKind::Seal => self.seals.push(record),
            Item::Record(record) => self.records.push(record),
            _ => {}
        }
        Ok(())
    }

    pub fn game(&mut self, log: GameLog) -> anyhow::Result<()> {
        self.waiting_entries += log.revision() + 50;
        self.games.push(log);
        if self.waiting_entries >= Importer::ENTRIES_PER_SYNC { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> anyhow::Result<()> {
        let outcomes = self.store.add(&self.games, &std::mem::take(&mut self.records))?;
        for (log, outcome) in self.games.drain(..).zip(outcomes) {
            *match outcome {
                Added::New => &mut self.counts.new,
                Added::Extended => &mut self.counts.extended,
                Added::Unchanged => &mut self.counts.unchanged,
                _ => {
                    output::complain(format_args!(
                        "the store has a different game with the id {:?}; this one was not stored",
                        log.id()
                    ));
                    &mut self.counts.refused
                }
            } += 1;
        }
        self.waiting_entries = 0;
        Ok(())
    }

    pub fn finish(mut self, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
        self.flush()?;
        if self.counts.refused == 0 {
            self.store.add(&[], &self.seals)?;
        }
        self.store.close()?;
        let Counts { new, extended, unchanged, refused } = self.counts;
        if common.json {
            out.json(&self.counts)?;
        } else {
            out.say(format_args!(
                "Stored {}; {extended} extended, {unchanged} unchanged, {refused} refused.",
                counted(new, "new game")
            ))?;
        }
        Ok(if refused > 0 { Exit::FoundWrong } else { Exit::Fine })
    }
}
