use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Context;
use rayon::prelude::*;
use serde::Serialize;

use crate::Card;
use crate::cli::output::{self, Exit, Out};
use crate::cli::{Common, telling};
use crate::printable::printable;
use crate::solver::problems::{Problem, read_positions};
use crate::solver::{Position, Solver, Stopped};
use crate::text::signs;

/// Find the tricks that a side takes with all hands known
///
/// Each line of FILE is a position:
///
/// {"id":"a","hands":[["SA","SQ"],["SK","S2"],["H3","H2"]],"trump":"H","leader":1,"team":[0]}
///
/// "trump" may be null. "trick" lists the cards already on the table, and "called" or "firstTrick"
/// gives the trick the duties of a round's first.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay solve fixtures/positions/any-seating.ndjson --all-cards"
)]
pub struct Args {
    /// JSON Lines of positions, or - for standard input
    file: PathBuf,
    /// Also give the tricks after each legal card
    #[arg(long)]
    all_cards: bool,
    /// Only answer whether the side takes at least N tricks
    #[arg(long, value_name = "N", conflicts_with = "all_cards")]
    at_least: Option<usize>,
    /// Give up on a position after this many nodes, with exit status 2
    #[arg(long, value_name = "N")]
    node_cap: Option<u64>,
    /// The most memory for each thread, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 256)]
    memory: u16,
    /// Use no instruction beyond the processor family's baseline
    #[arg(long)]
    portable: bool,
}

#[derive(Default, Serialize)]
struct Answer {
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    tricks: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "by_id")]
    cards: Option<Vec<(Card, usize)>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    takes: Option<bool>,
    nodes: u64,
}

fn by_id<S: serde::Serializer>(
    cards: &Option<Vec<(Card, usize)>>,
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map(cards.iter().flatten().map(|(card, tricks)| (card.to_string(), tricks)))
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    const BATCH: usize = 1024;
    let name = args.file.display().to_string();
    let input: Box<dyn Read + Send> = if args.file == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(&args.file).context(name.clone())?)
    };
    let mut problems = read_positions(input);
    let (mut exit, mut count) = (Exit::Fine, 0);
    loop {
        let batch: Vec<Problem> =
            problems.by_ref().take(BATCH).collect::<Result<_, _>>().context(name.clone())?;
        if batch.is_empty() {
            anyhow::ensure!(count > 0, "{name} holds no positions");
            return Ok(exit);
        }
        count += batch.len();
        let bar = output::progress(batch.len() as u64);
        let answers: Vec<_> = batch
            .par_iter()
            .with_max_len(1)
            .map(|problem| answer(problem, &args))
            .inspect(|_| bar.inc(1))
            .collect();
        drop(bar);
        for (problem, answer) in batch.iter().zip(answers) {
            match answer {
                Ok(answer) if common.json => out.json(&answer)?,
                Ok(answer) => out.say(describe(&answer, common))?,
                Err((status, cause)) => {
                    output::complain(format_args!("{name}:{}: {cause}", problem.line));
                    exit = exit.and(status);
                }
            }
        }
    }
}

fn answer(problem: &Problem, args: &Args) -> Result<Answer, (Exit, String)> {
    thread_local!(static SOLVER: RefCell<Option<Solver>> = const { RefCell::new(None) });
    let id = problem.id.clone().unwrap_or_else(|| problem.line.to_string());
    let named = |cause: &dyn std::fmt::Display| {
        problem.id.as_ref().map_or(cause.to_string(), |id| format!("{id}: {cause}"))
    };
    let position = problem.position.as_ref().map_err(|fault| (Exit::FoundWrong, named(fault)))?;
    SOLVER.with_borrow_mut(|solver| {
        let solver =
            solver.get_or_insert_with(|| Solver::with_memory(usize::from(args.memory) << 20));
        // So that neither the thread count nor the lines before decide where the cap falls.
        solver.clear();
        solver.set_node_cap(args.node_cap);
        solver.set_portable(args.portable);
        let before = solver.nodes();
        let answer = solve(solver, position, args)
            .map_err(|stopped| (Exit::CouldNotCheck, named(&stopped)))?;
        Ok(Answer { id, nodes: solver.nodes() - before, ..answer })
    })
}

fn solve(solver: &mut Solver, position: &Position, args: &Args) -> Result<Answer, Stopped> {
    if let Some(tricks) = args.at_least {
        return Ok(Answer { takes: Some(solver.can_take(position, tricks)?), ..Answer::default() });
    }
    let tricks = Some(solver.tricks(position)?);
    Ok(Answer {
        tricks,
        cards: args.all_cards.then(|| solver.cards(position)).transpose()?,
        ..Answer::default()
    })
}

fn describe(answer: &Answer, common: &Common) -> String {
    let lang = common.lang;
    let verdict = match (answer.takes, answer.tricks) {
        (Some(true), _) => lang.pick("yes", "ja").into(),
        (_, Some(tricks)) => {
            lang.pick(output::counted(tricks as u64, "trick"), format!("{tricks} stikk"))
        }
        _ => lang.pick("no", "nei").into(),
    };
    let cards = answer.cards.iter().flatten();
    let sorted = signs::sorted(cards.clone().map(|&(card, _)| card).collect());
    let values = sorted.filter_map(|card| cards.clone().find(|(other, _)| *other == card));
    values.fold(format!("{}: {verdict}", printable(&answer.id)), |line, &(card, tricks)| {
        format!("{line}  {} {tricks}", telling::card(card))
    })
}
