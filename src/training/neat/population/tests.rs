use super::super::genes::UNIT;
use super::*;
use crate::bots::neat::head::Head;
use crate::bots::neat::network::{FRESH, ONE, Probe};
use crate::deal::Seed;

const HEAD: Head = Head::TRUMP;

/// The bias and two inputs, and NEAT's classic mutations alone.
fn xor_habitat() -> Habitat {
    Habitat {
        heads: vec![(HEAD, 3)],
        deviation: UNIT / 2,
        perturb: (80, 50),
        add_link: 40,
        toggle_link: 2,
        split_link: 5,
        sprout_node: 0,
    }
}

/// How far off each of the four answers is. Each gets a fresh state, so their order is no help.
fn xor_errors(genes: &Genes) -> [f64; 4] {
    let network = genes.network();
    [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(a, b)| {
        let answer = network.rate(&Probe::new(HEAD, [ONE, a * ONE, b * ONE]), &mut FRESH.clone());
        f64::from((answer.clamp(0, ONE) - (a ^ b) * ONE).abs()) / f64::from(ONE)
    })
}

/// The generation in which a member first has every answer within a quarter.
fn solve_xor(seed: u64, habitat: &Habitat, generations: usize) -> Option<usize> {
    let mut draws = Draws::new(&Seed::for_simulation(seed));
    let mut population = Population::new(150, habitat, &mut draws);
    (1..=generations).find(|_| {
        let errors: Vec<_> = population.members.iter().map(xor_errors).collect();
        let fitness = |errors: &[f64; 4]| {
            let right = 4.01 - errors.iter().map(|error| error * error).sum::<f64>();
            right * right
        };
        population.breed(&errors.iter().map(fitness).collect::<Vec<_>>(), habitat, &mut draws);
        errors.iter().any(|errors| errors.iter().all(|&error| error < 0.25))
    })
}

#[test]
fn evolution_solves_xor_from_every_seed() {
    let generations: Vec<_> = (1..=10).map(|seed| solve_xor(seed, &xor_habitat(), 300)).collect();
    println!("XOR is solved in generations {generations:?}");
    assert!(generations.iter().all(Option::is_some));
}

#[test]
fn xor_is_not_solved_without_new_nodes() {
    assert_eq!(solve_xor(1, &Habitat { split_link: 0, ..xor_habitat() }, 60), None);
}

#[test]
fn breeding_keeps_the_fittest_and_gives_each_innovation_one_meaning() {
    let habitat = Habitat { split_link: 30, sprout_node: 10, add_link: 90, ..xor_habitat() };
    let mut draws = Draws::new(&Seed::for_simulation(1));
    let mut population = Population::new(30, &habitat, &mut draws);
    let (mut meanings, mut recurrent) = (std::collections::BTreeMap::new(), 0);
    for _ in 0..40 {
        let fitness: Vec<f64> = (0..30).map(|_| 1.0 + draws.below(1000) as f64).collect();
        let fittest = population.members[best_first(&fitness)[0]].clone();
        population.breed(&fitness, &habitat, &mut draws);
        assert!(population.members.len() == 30 && population.members.contains(&fittest));
        assert!(population.is_sound());
        for link in population.members.iter().flat_map(Genes::links) {
            let ends = (link.from, link.to);
            assert_eq!(*meanings.entry(link.innovation).or_insert(ends), ends);
            recurrent += usize::from(link.from == link.to || link.from == HEAD.node());
        }
    }
    assert!(recurrent > 0 && population.species_count() > 1);
}

#[test]
fn a_species_breeds_by_its_mean_fitness_and_not_by_its_size() {
    let habitat = Habitat { perturb: (0, 0), split_link: 0, ..xor_habitat() };
    let mut draws = Draws::new(&Seed::for_simulation(1));
    let mut population = Population::new(20, &habitat, &mut draws);
    population.members[0].genes.iter_mut().for_each(|gene| gene.link.weight = 100 * UNIT);
    population.breed(&[1.0; 20], &habitat, &mut draws);
    let is_rare = |genes: &&Genes| genes.genes[0].link.weight == 100 * UNIT;
    assert_eq!(population.members.iter().filter(is_rare).count(), 10);
}
