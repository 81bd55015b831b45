//! The evolution of `neat`. `docs/neat.md` describes the method.

mod chance;
mod checkpoint;
mod cup;
mod curve;
mod genes;
mod learning;
mod lessons;
mod mutation;
mod population;
mod table;
#[cfg(test)]
mod tests;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::curve::Generation;
use self::genes::{Genes, UNIT};
use self::learning::Regret;
use self::mutation::Habitat;
use self::population::{Population, best_first};
use self::table::Player;
use super::{Arena, Entrant};
use crate::bots::Bot;
use crate::bots::neat::head::Head;
use crate::bots::neat::network::Network;
use crate::bots::neat::senses::POINTS_PER_UNIT;
use crate::deal::{Draws, Seed};
use crate::rules::Rules;

/// The champion of every so many generations joins the frozen opponents, and so many of them stay.
const HALL_INTERVAL: usize = 20;
const HALL_SIZE: usize = 2;
/// The deals of the lessons, the title match and the curve, for each deal of a group.
const LESSON_DEALS: u32 = 2;
const TITLE_DEALS: u32 = 2;
const CURVE_DEALS: u32 = 5;

/// A run of NEAT, between two generations.
///
/// All of it follows from the seed and the two sizes, on any platform and any number of threads.
#[derive(Clone)]
pub struct Evolution(Run);

#[derive(Clone, Serialize, Deserialize)]
struct Run {
    seed: [u8; 32],
    deals: u32,
    population: Population,
    /// It neither learns nor mutates while it holds the title.
    champion: Genes,
    /// Past champions, the newest last.
    hall: Vec<Genes>,
    curve: Vec<Generation>,
}

impl Evolution {
    /// The largest population.
    pub const MAX_POPULATION: u32 = 4096;
    /// The most deals that a group can play.
    pub const MAX_DEALS: u32 = 5000;

    /// A population of random networks with no hidden node. Each group of a cup will play `deals`
    /// deals. Both sizes are brought within 1 and their limits.
    pub fn new(seed: Seed, population: u32, deals: u32) -> Evolution {
        let size = population.clamp(1, Evolution::MAX_POPULATION) as usize;
        let mut draws = Draws::new(&seed.derive("founders", 0));
        let population = Population::new(size, &habitat(), &mut draws);
        Evolution(Run {
            seed: seed.to_bytes(),
            deals: deals.clamp(1, Evolution::MAX_DEALS),
            champion: population.members[0].clone(),
            population,
            hall: Vec::new(),
            curve: Vec::new(),
        })
    }

    /// The arguments of [`Evolution::new`] that began this run.
    pub fn origin(&self) -> (Seed, u32, u32) {
        (Seed::from_bytes(self.0.seed), self.0.population.members.len() as u32, self.0.deals)
    }

    /// The network that holds the title. [`Bot::genome`] has the contents of its file.
    pub fn champion(&self) -> Bot {
        Bot::from_genome(&self.0.champion.genome().encode()).expect("evolution keeps genes sound")
    }

    /// One row for each generation so far.
    pub fn curve(&self) -> &[Generation] {
        &self.0.curve
    }

    /// Runs one generation: lessons, the cup, the title match and breeding.
    pub fn advance(&mut self) {
        let run = &mut self.0;
        let number = run.curve.len() + 1;
        let seed = |purpose| Seed::from_bytes(run.seed).derive(purpose, number as u64);
        let (champion, hall) = (run.champion.network(), networks(&run.hall));
        let frozen: Vec<_> =
            std::iter::once(Player::Greedy).chain(hall.iter().map(Player::Network)).collect();

        let deals = LESSON_DEALS * run.deals;
        let lessons = lessons::gather(&champion, &frozen, deals, &seed("lessons"));
        let members = &mut run.population.members;
        let regrets: Vec<Regret> =
            members.par_iter_mut().map(|genes| learning::learn(genes, &lessons)).collect();
        let entrants = networks(members);
        let showings = cup::cup(&entrants, &frozen, run.deals, &seed("cup"));
        let scores: Vec<f64> = (showings.iter().zip(&regrets))
            .map(|(showing, regret)| score(showing, regret, deals))
            .collect();
        let ranking = best_first(&scores);

        let (challenger, rivals) = (ranking[0], [&entrants[ranking[0]], &champion]);
        let crowned = cup::dethrones(rivals, &frozen, TITLE_DEALS * run.deals, &seed("title"));
        if crowned {
            run.champion = members[challenger].clone();
        }
        if number.is_multiple_of(HALL_INTERVAL) {
            run.hall.push(run.champion.clone());
            run.hall.drain(..run.hall.len().saturating_sub(HALL_SIZE));
        }
        // By rank, since the gaps between scores shrink greatly during a run.
        let mut fitness = vec![0.0; ranking.len()];
        for (below, &member) in ranking.iter().rev().enumerate() {
            fitness[member] = (below + 1) as f64;
        }
        run.population.breed(&fitness, &habitat(), &mut Draws::new(&seed("breeding")));
        let bidding_regret = regrets[challenger].bidding * f64::from(POINTS_PER_UNIT);
        self.add_row(crowned, bidding_regret / f64::from(deals));
    }

    /// The champion meets `greedy` on the same deals throughout the run. Nothing is chosen by them.
    fn add_row(&mut self, new_champion: bool, bidding_regret: f64) {
        let run = &self.0;
        let (edge, declared, made) = match run.curve.last() {
            Some(last) if !new_champion => (last.edge, last.declared, last.made),
            _ => {
                let arena = Arena::new(Rules::STANDARD, self.origin().0.derive("curve", 0));
                let greedy: Entrant = "greedy".parse().expect("greedy is a bot");
                let deals = CURVE_DEALS * run.deals;
                let outcome = arena.deals(&self.champion().into(), &greedy, deals, || {});
                let outcome = outcome.expect("no process is started");
                let (declared, made) = (outcome.conduct[0].declared, outcome.conduct[0].made);
                let rounds_of_a_seat = 4.0 * f64::from(deals);
                (
                    outcome.edge.mean,
                    declared as f64 / rounds_of_a_seat,
                    made as f64 / declared.max(1) as f64,
                )
            }
        };
        let row = Generation {
            number: run.curve.len() as u32 + 1,
            new_champion,
            edge,
            declared,
            made,
            bidding_regret,
            species: run.population.species_count() as u32,
            hidden_nodes: run.champion.hidden.len() as u32,
            links: run.champion.links().filter(|link| link.enabled).count() as u32,
        };
        self.0.curve.push(row);
    }
}

impl std::fmt::Debug for Evolution {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Evolution")
            .field("generations", &self.curve().len())
            .finish_non_exhaustive()
    }
}

fn networks(members: &[Genes]) -> Vec<Network> {
    members.par_iter().map(Genes::network).collect()
}

/// Roughly in points for each round. The cup counts for little, since it has far more luck in it than
/// regret, which all members earn on the very same decisions.
fn score(showing: &cup::Showing, regret: &Regret, lesson_deals: u32) -> f64 {
    const POINTS_PER_TRICK: f64 = 5.0;
    let regret = regret.bidding * f64::from(POINTS_PER_UNIT) + regret.play * POINTS_PER_TRICK;
    0.05 * (showing.lead + 0.5 * f64::from(showing.depth)) - regret / f64::from(lesson_deals)
}

fn habitat() -> Habitat {
    Habitat {
        heads: Head::all().map(|head| (head, head.inputs())).collect(),
        deviation: UNIT / 50,
        perturb: (20, 2),
        add_link: 80,
        toggle_link: 2,
        split_link: 3,
        sprout_node: 40,
    }
}
