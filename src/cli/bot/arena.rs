use serde::Serialize;

use super::plus_minus;
use crate::Seed;
use crate::bots::Bot;
use crate::cli::Common;
use crate::cli::args::{self, RulesArgs, TimeLimit};
use crate::cli::output::{self, BOLD, Exit, Out, counted};
use crate::training::{Arena, Conduct, Entrant};

/// Measure one bot against another, on the same cards
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("length").required(true),
    after_help = "Examples:
  amerikaner-replay bot arena pimc greedy --deals 500 --seed 1
  amerikaner-replay bot arena 'exec:python3 bot.py' greedy --games 100 --seed 1"
)]
pub struct Args {
    /// The bot to measure, or exec:COMMAND
    #[arg(value_parser = args::entrant)]
    a: Entrant,
    /// Its opponent
    #[arg(value_parser = args::entrant)]
    b: Entrant,
    /// Play this many deals twice, with the seats swapped
    #[arg(long, value_name = "N", group = "length", value_parser = args::count)]
    deals: Option<u32>,
    /// Play this many whole games, one A against a table of B
    #[arg(long, value_name = "N", group = "length", value_parser = args::count)]
    games: Option<u32>,
    /// Also measure the edge with luck taken out, which takes fewer deals and 0.1 s for each
    #[arg(long, conflicts_with = "games")]
    skill: bool,
    /// Let this bot bid for both, to measure only their play
    #[arg(long, value_name = "BOT", value_parser = args::bot)]
    bidder: Option<Bot>,
    /// A number, or 64 hex digits
    #[arg(long, value_name = "S", value_parser = args::seed)]
    seed: Seed,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    time_limit: TimeLimit,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    measure: Measure,
    #[serde(flatten)]
    skill: Option<Skill>,
    a: Side,
    b: Side,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Measure {
    Deals { edge: f64, stderr: Option<f64>, deals: u32 },
    Games { win_rate: f64, stderr: Option<f64>, games: u32, wins: u64, par: f64 },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Skill {
    skill: f64,
    skill_stderr: Option<f64>,
}

#[derive(Serialize)]
struct Side {
    declared: u64,
    made: u64,
    forfeits: u64,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let rules = args.rules.resolve()?;
    let arena = args.bidder.into_iter().fold(Arena::new(rules, args.seed), Arena::with_bidder);
    let (arena, mut skill) = (if args.skill { arena.with_skill() } else { arena }, None);
    let [a, b] = [&args.a, &args.b].map(|entrant| args.time_limit.on(entrant));
    let count = args.deals.or(args.games).expect("clap requires one");
    let bar = output::progress(count.into());

    let (measure, verdict, conduct) = if args.deals.is_some() {
        let outcome = arena.deals(&a, &b, count, || bar.inc(1))?;
        let edge = outcome.edge;
        skill = outcome.skill;
        let verdict = format!(
            "Edge of A: {BOLD}{:+.2}{}{BOLD:#} points per round, over {} played twice",
            edge.mean,
            plus_minus(edge, 1.0),
            counted(count.into(), "deal")
        );
        let measure = Measure::Deals { edge: edge.mean, stderr: edge.stderr, deals: count };
        (measure, verdict, outcome.conduct)
    } else {
        let outcome = arena.games(&a, &b, count, || bar.inc(1))?;
        let (rate, par) = (outcome.win_rate, 1.0 / rules.seat_count() as f64);
        let verdict = format!(
            "A won {} of {}: {BOLD}{:.2}{}%{BOLD:#}, where par is {:.2}%",
            outcome.wins,
            counted(count.into(), "game"),
            100.0 * rate.mean,
            plus_minus(rate, 100.0),
            100.0 * par
        );
        let measure = Measure::Games {
            win_rate: rate.mean,
            stderr: rate.stderr,
            games: count,
            wins: outcome.wins,
            par,
        };
        (measure, verdict, outcome.conduct)
    };
    drop(bar);

    let side =
        |&Conduct { declared, made, forfeits, .. }: &Conduct| Side { declared, made, forfeits };
    let report = Report {
        measure,
        skill: skill.map(|it| Skill { skill: it.mean, skill_stderr: it.stderr }),
        a: side(&conduct[0]),
        b: side(&conduct[1]),
    };
    let mut lines = vec![verdict];
    lines.extend(skill.map(|it| {
        format!("With luck taken out: {BOLD}{:+.2}{}{BOLD:#}", it.mean, plus_minus(it, 1.0))
    }));
    for ((side, entrant), conduct) in [("A", a), ("B", b)].into_iter().zip(conduct) {
        let Conduct { declared, made, forfeits, first_forfeit, .. } = conduct;
        if let Some(first) = first_forfeit {
            output::note(format_args!(
                "{side} has {}. The first: {first}",
                counted(forfeits, "forfeit")
            ));
        }
        lines.push(format!(
            "{side}, {}: declared {declared}, made {made}, forfeited {forfeits}",
            entrant.pin()
        ));
    }
    if common.json { out.json(&report) } else { lines.iter().try_for_each(|line| out.say(line)) }?;
    Ok(Exit::Fine)
}
