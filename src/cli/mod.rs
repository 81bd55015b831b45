//! The command `amerikaner-replay`: its arguments, its output and its files, one module for each
//! subcommand. `docs/commands.md` is its manual.

mod analyze;
mod args;
mod backup;
mod bot;
mod caretaker;
mod client;
mod completions;
mod door;
mod double_click;
mod erase;
mod export;
mod feed;
mod file_kind;
mod game;
mod import;
mod inputs;
mod list;
mod man;
mod network;
mod output;
mod paper_args;
mod passwords;
mod play;
mod proof_args;
mod remote;
mod repair;
mod replay;
mod report;
mod serve;
mod sheet;
mod simulate;
mod solve;
mod story;
mod table_output;
mod telling;
mod token;
mod tournament;
mod verify;
mod welcome;

use std::num::NonZeroU16;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use output::{Exit, Failure, Out};

use crate::Lang;

/// Plays, records and audits the Norwegian card game Amerikaner.
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Example:
  amerikaner-replay verify fixtures

Exit status: 0 all is well, 1 something was found wrong, 2 could not check."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten, next_help_heading = "Common options")]
    common: Common,
}

#[derive(clap::Args)]
struct Common {
    /// Print JSON, for programs
    #[arg(long, global = true)]
    json: bool,
    /// The language of the game and its rules: en or no
    #[arg(long, global = true, default_value = "en", value_parser = args::lang)]
    lang: Lang,
    /// How many threads to compute on [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = args::threads)]
    threads: Option<NonZeroU16>,
}

#[derive(Subcommand)]
enum Command {
    Verify(verify::Args),
    Replay(replay::Args),
    Report(report::Args),
    Analyze(analyze::Args),
    List(list::Args),
    Import(import::Args),
    Export(export::Args),
    Backup(backup::Args),
    Repair(repair::Args),
    Erase(erase::Args),
    Simulate(simulate::Args),
    Solve(solve::Args),
    Play(play::Args),
    Serve(serve::Args),
    Client(client::Args),
    Feed(feed::Args),
    /// Change a stored game: a seat, a token or its end
    #[command(
        subcommand,
        after_help = "Example:\n  amerikaner-replay game seat club --game final --seat 2 --bot master"
    )]
    Game(game::Command),
    /// Let directors and programs in, and shut them out
    #[command(subcommand, after_help = "Example:\n  amerikaner-replay token invite club")]
    Token(token::Command),
    /// Measure, explain and train bots
    #[command(
        subcommand,
        after_help = "Example:\n  amerikaner-replay bot arena pimc greedy --deals 500 --seed 1"
    )]
    Bot(bot::Command),
    /// Fair deals, seals, rulings and standings
    #[command(subcommand, after_help = "Example:\n  amerikaner-replay tournament standings club")]
    Tournament(tournament::Command),
    Completions(completions::Args),
    Man(man::Args),
}

/// Runs the command with this process's arguments and standard streams. Call it once.
pub fn main() -> ExitCode {
    output::quiet_sled_panics();
    let work = || match double_click::is_how_it_started() {
        true => double_click::serve(),
        false => {
            let Cli { command, common } = passwords::parse_arguments();
            conclude(command, &common)
        }
    };
    // Windows gives the first thread an eighth of the stack that Linux does.
    let thread = std::thread::Builder::new().stack_size(8 << 20).spawn(work);
    let exit = thread.map_or_else(|_| Ok(work()), |thread| thread.join());
    ExitCode::from(exit.unwrap_or_else(|panic| std::panic::resume_unwind(panic)) as u8)
}

/// Runs a command, and tells of what went wrong.
fn conclude(command: Command, common: &Common) -> Exit {
    let mut out = Out::new();
    let outcome =
        run(command, common, &mut out).and_then(|exit| Ok(out.finish().map(|()| exit)?));
    outcome.unwrap_or_else(|error| {
        let _ = out.finish();
        Failure::report(&error, common.lang)
    })
}

fn run(command: Command, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let threads = common.threads.map_or(0, |threads| threads.get().into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    // This thread is one of the workers, so `--threads 1` means one. A server's is busy listening.
    let is_server = matches!(command, Command::Serve(_));
    if is_server { pool } else { pool.use_current_thread() }.build_global()?;
    match command {
        Command::Verify(args) => verify::run(args, common, out),
        Command::Replay(args) => replay::run(args, common, out),
        Command::Report(args) => report::run(args, common, out),
        Command::Analyze(args) => analyze::run(args, common, out),
        Command::List(args) => list::run(args, common, out),
        Command::Import(args) => import::run(args, common, out),
        Command::Backup(args) => backup::run(args, common, out),
        Command::Repair(args) => repair::run(args, common, out),
        Command::Erase(args) => erase::run(args, common, out),
        Command::Export(args) => export::run(args, common, out),
        Command::Bot(command) => bot::run(command, common, out),
        Command::Tournament(command) => tournament::run(command, common, out),
        Command::Solve(args) => solve::run(args, common, out),
        Command::Play(args) => play::run(args, common, out),
        Command::Serve(args) => serve::run(args, common, out),
        Command::Client(args) => client::run(args, common, out),
        Command::Feed(args) => feed::run(args, common, out),
        Command::Game(command) => game::run(command, common, out),
        Command::Token(command) => token::run(command, common, out),
        Command::Simulate(args) => simulate::run(args, common, out),
        Command::Completions(args) => completions::run(args, common, out),
        Command::Man(args) => man::run(args, common, out),
    }
}
