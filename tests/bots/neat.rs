//! The shipped champion, other genomes, and what training makes of random ones.

use amerikaner_replay::bots::{Bot, BotError, simulate};
use amerikaner_replay::log::LogWriter;
use amerikaner_replay::training::{Arena, DealsOutcome};
use amerikaner_replay::*;

use crate::{audit, audit_bytes, bot, one_round};

fn against_greedy(neat: Bot, rules: Rules, deals: u32) -> DealsOutcome {
    let arena = Arena::new(rules, Seed::for_simulation(99));
    arena.deals(&neat.into(), &bot("greedy").into(), deals, || {}).unwrap()
}

#[test]
fn the_champion_bids_and_beats_greedy() {
    let DealsOutcome { edge, conduct, .. } = against_greedy(bot("neat"), Rules::STANDARD, 400);
    assert!(edge.mean > 3.0 * edge.stderr.unwrap(), "{edge:?}");
    assert!(conduct[0].declared > 4 * 400 / 10, "{conduct:?}");
}

#[test]
fn an_audit_needs_the_very_genome_unless_it_is_a_shipped_one() {
    let (rules, seed) = (one_round(Rules::STANDARD, 4), Seed::for_simulation(1));
    assert!(audit(&simulate("game", rules, seed, &[bot("neat")]).unwrap()).is_ok());

    let unshipped = include_bytes!("../../fixtures/released/v1/evolution/champion.genome");
    let (played, other) = (Bot::from_genome(unshipped).unwrap(), bot("neat"));
    let log = simulate("game", rules, seed, &[played.clone(), bot("greedy")]).unwrap();
    let audit_with = |neat: &Bot| {
        let mut writer = LogWriter::new(Vec::new()).unwrap();
        writer.record(neat.genome().unwrap()).unwrap();
        writer.game(&log).unwrap();
        audit_bytes("game.amlog", &writer.finish().unwrap())
    };
    assert!(audit_with(&played).is_ok());
    let refused = audit_with(&other);
    assert!(!refused.is_ok() && format!("{refused:?}").contains("is not stored"), "{refused:?}");
}

#[test]
fn every_champion_that_has_shipped_is_still_known() {
    let first = "genome=ef7abab9e6488c5970d0c96658e7d43e408a282a97172fd468d23af3b084d668";
    assert_eq!(bot(&format!("neat:{first}")).pin().settings(), first);
}

#[test]
fn parsing_a_name_opens_no_file() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/bots/neat/champion-1.genome");
    assert!(Bot::from_genome(&std::fs::read(path).unwrap()).is_ok());
    assert!(matches!(format!("neat:{path}").parse::<Bot>(), Err(BotError::Unknown(_))));
}
