use std::time::Duration;

use amerikaner_replay::bots::{Agent, Bot, Turn};
use amerikaner_replay::log::{GameLog, Header, Player, Record, Setup};
use amerikaner_replay::solver::{Layout, Position, Solver, Stopped};
use amerikaner_replay::verify::{Audit, Options, Report};
use amerikaner_replay::web::{ReportOptions, report_data, report_page};
use amerikaner_replay::{Deals, Game, Rules, Seat, Seed};

use crate::Outcome;

#[test]
fn a_bot_moves_in_a_log_that_becomes_a_report() -> Outcome {
    let genome: Record = "neat".parse::<Bot>()?.genome().unwrap().clone();
    let mut setup = Setup::new("demo", Rules::STANDARD, Deals::Seeded(Seed::for_simulation(7)));
    setup.players[1] = Player::bot(Bot::from_genome(genome.data())?.pin());
    let (mut log, records) = (GameLog::new(Header::simulated(setup))?, [genome]);
    while let Some(turn) = Turn::of(&log) {
        log.append(&turn.decide(&records)?.into())?;
    }
    assert_eq!(log.revision(), 1);

    let mut checks = Options::default();
    checks.no_bots = true;
    let audit: Report = Audit::new(checks).finish();
    let mut options = ReportOptions::default();
    options.seat = Seat::new(1);
    let data: String = report_data(&log, &records, &audit, None, &options);
    assert_eq!(serde_json::from_str::<serde_json::Value>(&data)?["id"], "demo");
    let page: String = report_page(&log, &records, &audit, None, &options);
    assert!(page.contains("<html"));
    Ok(())
}

#[test]
fn an_agent_that_has_pondered_decides_as_its_bot() -> Outcome {
    let (game, key) = (Game::new(Rules::STANDARD, Deals::Original(3))?, Seed::for_simulation(1));
    let (bot, view) = ("pimc:worlds=2".parse::<Bot>()?, game.view(game.table().turn().unwrap()));
    let mut agent = Agent::new(bot.clone(), key);
    agent.ponder(&view, Duration::from_millis(1));
    assert_eq!(agent.decide(&view)?.action, bot.decide(&view, &key)?.action);
    Ok(())
}

#[test]
fn a_position_is_solved_or_stopped() -> Outcome {
    let position: Position = serde_json::from_str(
        r#"{"hands":[["SA","SQ"],["SK","S2"],["H3","H2"]],"trump":null,"leader":1,"team":[0]}"#,
    )?;
    let mut solver = Solver::new();
    solver.set_portable(true);
    assert!(solver.tricks(&position)? == 2 && solver.can_take(&position, 2)?);
    assert!(Position::new(&Layout::default()).is_err());

    let mut game = Game::new(Rules::STANDARD, Deals::Original(42))?;
    while Position::of(&game).is_none() {
        let view = game.view(game.table().turn().unwrap());
        game =
            game.apply("greedy".parse::<Bot>()?.decide(&view, &Seed::for_simulation(1))?.action)?.0;
    }
    solver.set_node_cap(Some(1));
    solver.stop_when(|| false);
    let answer: Result<usize, Stopped> = solver.tricks(&Position::of(&game).unwrap());
    assert!(answer.is_err());
    Ok(())
}
