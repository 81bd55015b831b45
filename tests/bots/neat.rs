//! The shipped champion, other genomes, and what training makes of random ones.

use amerikaner_replay::bots::{Bot, BotError, simulate};
use amerikaner_replay::internal::Evolution;
use amerikaner_replay::log::LogWriter;
use amerikaner_replay::training::{Arena, DealsOutcome};
use amerikaner_replay::*;

use crate::{audit, audit_bytes, bot, one_round};

fn untrained(seed: u64) -> Evolution {
    Evolution::new(Seed::for_simulation(seed), 4, 10)
}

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
fn a_few_generations_teach_random_networks_to_make_contracts() {
    let mut run = untrained(1);
    let before = against_greedy(run.champion(), Rules::STANDARD, 200);
    (0..12).for_each(|_| run.advance());
    let after = against_greedy(run.champion(), Rules::STANDARD, 200);
    let luck = before.edge.stderr.unwrap() + after.edge.stderr.unwrap();
    assert!(after.edge.mean > before.edge.mean + 3.0 * luck, "{before:?} {after:?}");
    assert!(after.conduct[0].made > 80, "{after:?}");
}

#[test]
fn any_genome_plays_legally_at_every_table() {
    for seed in 0..32 {
        let preset = [Rules::STANDARD, Rules::TRADITIONAL][seed as usize / 4 % 2];
        let (neat, key) = (untrained(seed).champion(), Seed::for_simulation(seed));
        let mut game =
            Game::new(one_round(preset, 3 + seed as u8 % 4), Deals::Seeded(key)).unwrap();
        // A random network may never bid.
        game.advance(game.legal().actions()[1]).unwrap();
        while let Some(seat) = game.table().turn() {
            game.advance(neat.decide(&game.view(seat), &key).unwrap().action).unwrap();
        }
        assert_eq!(game.table().phase(), Phase::Finished);
    }
}

#[test]
fn an_audit_needs_the_very_genome_unless_it_is_a_shipped_one() {
    let (rules, seed) = (one_round(Rules::STANDARD, 4), Seed::for_simulation(1));
    assert!(audit(&simulate("game", rules, seed, &[bot("neat")]).unwrap()).is_ok());

    let [played, other] = [1, 2].map(|seed| untrained(seed).champion());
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
