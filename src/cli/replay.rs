use std::io;
use std::path::PathBuf;

use crate::cli::output::{BOLD, Exit, Failure, Out};
use crate::cli::paper_args::PaperArgs;
use crate::cli::telling;
use crate::cli::{Common, args, inputs, story};
use crate::json::{TranscriptOptions, write_transcript};
use crate::log::{GameLog, Player, Status};
use crate::printable::printable;
use crate::text::{Narrator, Pace, Sight, seated};
use crate::{Lang, Phase, Seat};

/// Tell a game move by move, or a tournament act by act
///
/// With --json it prints the transcript, with the events of each action. A game with a bad step is
/// told up to that step. A path that holds tournaments gives their stories, unless --game picks a game.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay replay fixtures/games/match-3p-t30.jsonl --seat 1 --until 40"
)]
pub struct Args {
    /// A store, a log file, a transcript, a folder of them, or - for standard input
    path: PathBuf,
    /// The game, where there are several
    #[arg(long, value_name = "ID")]
    game: Option<String>,
    /// Stop after this step, counted from 0
    #[arg(long, value_name = "STEP")]
    until: Option<u64>,
    /// Show only what this seat knew
    #[arg(long, value_name = "N", value_parser = args::seat)]
    seat: Option<Seat>,
    /// Add the legal actions and the seats' views at each step
    #[arg(long, requires = "json")]
    views: bool,
    /// Allow a live game that is not over
    #[arg(long)]
    include_running: bool,
    #[command(flatten)]
    paper: PaperArgs,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let mut games = inputs::find(&[&args.path], common.lang).reading(args.paper.reading()?);
    let is_about_a_game =
        args.game.is_some() || args.seat.is_some() || args.until.is_some() || args.views;
    if !is_about_a_game {
        games.make_rereadable()?;
        let survey = story::Survey::of(&games, common.json)?;
        if survey.has_story() {
            return story::tell(&survey, &games, common, out).map(|()| Exit::Fine);
        }
    }
    let inputs::Selected { log, problem, .. } =
        inputs::select_among(&games, &args.path, args.game.as_deref())?
            .for_showing(args.include_running)?;
    args::check_seat(args.seat, &log)?;
    if common.json {
        anyhow::ensure!(
            log.sheet().is_none(),
            "a transcript holds cards, and a paper game has none; `export` writes its log as JSON"
        );
        let mut options = TranscriptOptions::default();
        (options.until, options.seat, options.views) = (args.until, args.seat, args.views);
        write_transcript(out, &log, options)?;
    } else {
        tell(&log, &args, common.lang, out)?;
    }
    match problem {
        // The reason for another seat's refusal can tell what it holds.
        Some(problem)
            if args.seat.is_some() && problem.seat != args.seat && problem.step.is_some() =>
        {
            let mut problem = problem.worded(crate::lang::words!(
                "the step is not valid; `verify` says why",
                "steget er ikke gyldig; `verify` sier hvorfor"
            ));
            problem.code = "invalid";
            Err(Failure::of(&problem, common.lang).into())
        }
        Some(problem) => Err(Failure::of(&problem, common.lang).into()),
        None => Ok(Exit::Fine),
    }
}

fn tell(log: &GameLog, args: &Args, lang: Lang, out: &mut Out) -> io::Result<()> {
    let mut narrator = Narrator::new(log, args.seat.map_or(Sight::Everybody, Sight::Seat), lang);
    let (mut game, mut revision) = (log.first_state(), 0);
    out.say(format_args!("{BOLD}{}{BOLD:#}", printable(log.id())))?;
    let setup = log.header().setup();
    if setup.players.iter().any(|player| *player != Player::default()) {
        let mut seats = setup.rules.seats().zip(&setup.players);
        seats.try_for_each(|(seat, player)| out.say(seated(seat, player, lang)))?;
    }
    if game.table().phase() != Phase::Dealing {
        telling::deal(&narrator, &game).iter().try_for_each(|line| out.say(line))?;
    }
    for step in log.steps().take_while(|step| {
        args.until.is_none_or(|until| step.step <= until || step.entry.action().is_none())
    }) {
        telling::step(&mut narrator, &step, Pace::ByTrick)
            .iter()
            .try_for_each(|line| out.say(line))?;
        revision = step.revision;
        game = step.after;
    }
    if let Some(turn) = game.table().turn() {
        out.say("")?;
        telling::table(&narrator, &game).map_or(Ok(()), |line| out.say(line))?;
        for seat in game.table().rules().seats().filter(|&seat| narrator.sight.sees(seat)) {
            out.say(format_args!(
                "  {}: {}",
                narrator.name(seat),
                telling::cards(game.view(seat).hand())
            ))?;
        }
        if log.cursor_at(revision).is_some_and(|cursor| cursor.status() == Status::Running) {
            out.say(format_args!("{}: {}", lang.pick("To act", "I tur"), narrator.name(turn)))?;
        }
    }
    Ok(())
}
