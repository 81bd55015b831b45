use amerikaner_replay::log::{Change, GameLog, Header, LogWriter, Mark, Setup};
use amerikaner_replay::paper::{HouseRules, Row};
use amerikaner_replay::verify::{Audit, Level, Memory, Options, Report, Source};
use amerikaner_replay::{Action, Bid, Deals, Game, Phase, Points, Rules, Seat, Seed};

use crate::Outcome;

#[test]
fn a_round_is_played_and_saved_as_json() -> Outcome {
    let bid: Action = serde_json::from_str(r#"{"type":"BUD","spiller":1,"bud":7}"#)?;
    let (mut game, events) = Game::new(Rules::STANDARD, Deals::Original(42))?.apply(bid)?;
    assert_eq!(serde_json::to_string(&events)?, r#"[{"type":"BUD","spiller":1,"bud":7}]"#);
    while game.table().result().is_none() {
        game = game.apply(*game.legal().actions().last().unwrap())?.0;
    }
    assert_eq!(game.table().phase(), Phase::RoundOver);
    assert_eq!(serde_json::from_str::<Game>(&serde_json::to_string(&game)?)?, game);
    Ok(())
}

#[test]
fn a_log_is_written_audited_and_remembered() -> Outcome {
    let setup = Setup::new("demo", Rules::TRADITIONAL, Deals::Seeded(Seed::for_simulation(7)));
    let mut log = GameLog::new(Header::simulated(setup))?;
    let pass: Action = log.game().legal().actions()[0];
    log.append(&pass.into())?;
    assert_eq!(log.append(&pass.into()).unwrap_err().code(), "not-your-turn");
    let mut writer = LogWriter::new(Vec::new())?;
    writer.game(&log)?;
    let file: Vec<u8> = writer.finish()?;

    let mut saved: Vec<u8> = Memory::default().to_bytes();
    for skipped in [0, 1] {
        let mut options = Options::default();
        options.memory = Some(Memory::read(&saved[..])?);
        let mut audit = Audit::new(options);
        audit.check(Source::reader("club.amlog", &file[..]), |_| {});
        let report: Report = audit.finish();
        assert!(report.is_ok() && report.checked.contains(&Level::Hashes));
        let remembered = report.remembered.unwrap();
        assert_eq!(remembered.games, skipped);
        saved = remembered.memory.to_bytes();
    }
    Ok(())
}

#[test]
fn a_score_sheet_is_kept() -> Outcome {
    let setup = Setup::new("kitchen", Rules::STANDARD, Deals::Given);
    let mut log = GameLog::new(Header::live(setup, Seed::for_simulation(1)))?;
    log.append(&Change::Paper(HouseRules::default()).into())?;
    let row = Row::of_tricks(
        Seat::default(),
        Bid::Tricks(8),
        Seat::new(2),
        &[None, Some(2), None, Some(1)],
    );
    log.append(&Change::Sheet(Mark::Write(row)).into())?;
    assert_eq!(log.game().table().scores()[..], [16, 2, 8, 1].map(Points::whole));
    Ok(())
}
