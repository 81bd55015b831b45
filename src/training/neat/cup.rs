//! Selection: groups of four play the same deals from every seat.

use rayon::prelude::*;

use super::table::{self, Player};
use crate::bots::neat::network::Network;
use crate::deal::{Draws, Seed};
use crate::rules::Rules;

const GROUP: usize = 4;

/// How far a network came.
#[derive(Clone, Copy, Default)]
pub(super) struct Showing {
    /// The groups that it won.
    pub(super) depth: u32,
    /// Its mean lead in points over the rest of its first group.
    pub(super) lead: f64,
}

/// A knockout. Each group has up to three networks, and its best goes on. The other seats go to
/// `frozen` opponents, who keep the population from settling on habits that only work among its own.
pub(super) fn cup(
    networks: &[Network],
    frozen: &[Player<'_>],
    deals: u32,
    seed: &Seed,
) -> Vec<Showing> {
    let mut showings = vec![Showing::default(); networks.len()];
    let mut left: Vec<usize> = (0..networks.len()).collect();
    Draws::new(&seed.derive("groups", 0)).shuffle(&mut left);
    for stage in 0.. {
        let seed = seed.derive("stage", stage as u64);
        // Only the first stage ranks everybody, so it gets the most deals.
        let deals = if stage == 0 { deals } else { deals.div_ceil(3) };
        let play = |group: &[usize]| {
            let entrants = group.iter().map(|&entrant| Player::Network(&networks[entrant]));
            leads(entrants.chain(frozen.iter().copied().cycle().skip(stage)), deals, &seed)
        };
        let outcomes: Vec<_> = left.par_chunks(GROUP - 1).map(play).collect();
        let mut winners = Vec::new();
        for (group, leads) in left.chunks(GROUP - 1).zip(outcomes) {
            if stage == 0 {
                group.iter().zip(leads).for_each(|(&entrant, lead)| showings[entrant].lead = lead);
            }
            let best = (0..group.len()).max_by(|&a, &b| leads[a].total_cmp(&leads[b]));
            winners.extend(best.map(|place| group[place]));
        }
        winners.iter().for_each(|&winner| showings[winner].depth += 1);
        left = winners;
        if left.len() == 1 {
            break;
        }
    }
    showings
}

/// Whether the challenger takes the title. The champion keeps it on a tie.
pub(super) fn dethrones(
    [challenger, champion]: [&Network; 2],
    frozen: &[Player<'_>],
    deals: u32,
    seed: &Seed,
) -> bool {
    let rivals = [challenger, champion].map(Player::Network);
    let leads = leads(rivals.into_iter().chain(frozen.iter().copied().cycle()), deals, seed);
    leads[0] > leads[1]
}

/// The mean lead of each of the first four players, when each has played every hand of every deal.
fn leads<'a>(players: impl Iterator<Item = Player<'a>>, deals: u32, seed: &Seed) -> [f64; GROUP] {
    let group: Vec<Player<'_>> = players.take(GROUP).collect();
    let play = |number: u32| {
        let seed = seed.derive("deal", number.into());
        let (game, mut quarters) = (table::deal(Rules::STANDARD, seed), [0; GROUP]);
        // It matters who bids after whom.
        let mut order: [usize; GROUP] = std::array::from_fn(|place| place);
        Draws::new(&seed.derive("order", 0)).shuffle(&mut order);
        for _ in 0..GROUP {
            order.rotate_left(1);
            if let Some(result) = table::finish(game.clone(), &order.map(|place| group[place])) {
                for (&place, points) in order.iter().zip(result.points.iter()) {
                    quarters[place] += i64::from(points.quarters());
                }
            }
        }
        quarters
    };
    let add = |a: [i64; GROUP], b: [i64; GROUP]| std::array::from_fn(|place| a[place] + b[place]);
    let quarters = (0..deals).into_par_iter().map(play).reduce(|| [0; GROUP], add);
    let (all, rounds) = (quarters.iter().sum::<i64>(), f64::from(deals) * GROUP as f64);
    quarters.map(|own| (own as f64 - (all - own) as f64 / (GROUP - 1) as f64) / 4.0 / rounds)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bots::neat::genome::Genome;

    fn shipped() -> Network {
        Network::new(&Genome::decode(include_bytes!("../../bots/neat/champion-1.genome")).unwrap())
    }

    /// It rates all moves alike, so it passes and plays its lowest card.
    fn blank() -> Network {
        Network::new(&Genome { hidden: Vec::new(), links: Vec::new() })
    }

    #[test]
    fn duplicate_deals_leave_no_luck_between_equals() {
        let equals = std::iter::repeat(Player::Greedy);
        assert_eq!(leads(equals, 10, &Seed::for_simulation(1)), [0.0; GROUP]);
    }

    #[test]
    fn the_one_good_network_wins_every_stage() {
        let mut networks = vec![blank(); 10];
        networks[6] = shipped();
        let showings = cup(&networks, &[Player::Greedy], 20, &Seed::for_simulation(1));
        assert_eq!(showings[6].depth, 3);
        assert_eq!(showings.iter().filter(|it| it.depth == 3 || it.lead > 0.0).count(), 1);
    }

    #[test]
    fn the_title_goes_only_to_a_better_challenger() {
        let (good, bad, seed) = (shipped(), blank(), Seed::for_simulation(1));
        assert!(dethrones([&good, &bad], &[Player::Greedy], 20, &seed));
        assert!(!dethrones([&bad, &good], &[Player::Greedy], 20, &seed));
    }
}
