use super::Evolution;
use crate::bots::Bot;
use crate::training::{Arena, DealsOutcome};
use crate::{Deals, Game, Phase, Rules, Seed};

fn untrained(seed: u64) -> Evolution {
    Evolution::new(Seed::for_simulation(seed), 4, 10)
}

fn against_greedy(neat: Bot) -> DealsOutcome {
    let arena = Arena::new(Rules::STANDARD, Seed::for_simulation(99));
    arena.deals(&neat.into(), &"greedy".parse().unwrap(), 200, || {}).unwrap()
}

#[test]
fn a_few_generations_teach_random_networks_to_make_contracts() {
    let mut run = untrained(1);
    let before = against_greedy(run.champion());
    (0..12).for_each(|_| run.advance());
    let after = against_greedy(run.champion());
    let luck = before.edge.stderr.unwrap() + after.edge.stderr.unwrap();
    assert!(after.edge.mean > before.edge.mean + 3.0 * luck, "{before:?} {after:?}");
    assert!(after.conduct[0].made > 80, "{after:?}");

    let resumed = Evolution::from_checkpoint(&run.checkpoint()).unwrap();
    assert_eq!(resumed.champion().pin(), run.champion().pin());
}

#[test]
fn any_genome_plays_legally_at_every_table() {
    for seed in 0..32 {
        let mut switches = [Rules::STANDARD, Rules::TRADITIONAL][seed as usize / 4 % 2].switches();
        (switches.seats, switches.rounds, switches.lowest_bid) = (3 + seed as u8 % 4, Some(1), 2);
        let (neat, key) = (untrained(seed).champion(), Seed::for_simulation(seed));
        let mut game = Game::new(Rules::new(switches).unwrap(), Deals::Seeded(key)).unwrap();
        // A random network may never bid.
        game.advance(game.legal().actions()[1]).unwrap();
        while let Some(seat) = game.table().turn() {
            game.advance(neat.decide(&game.view(seat), &key).unwrap().action).unwrap();
        }
        assert_eq!(game.table().phase(), Phase::Finished);
    }
}
