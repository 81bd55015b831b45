use std::collections::HashMap;

use super::{Sampler, World};
use crate::bots::knowledge::Knowledge;
use crate::cards::CardSet;
use crate::deal::{Deal, Deals, Draws, Seed};
use crate::engine::{Action, Game, Phase, View};
use crate::rules::{Bid, Rules};

/// A round of random legal moves, with every state and every action in it.
fn round(seed: u64) -> Vec<(Game, Action)> {
    let mut draws = Draws::new(&Seed::for_simulation(seed));
    let mut switches = [Rules::STANDARD, Rules::TRADITIONAL][draws.below(2)].switches();
    switches.seats = 3 + draws.below(4) as u8;
    let mut game =
        Game::new(Rules::new(switches).unwrap(), Deals::Seeded(Seed::for_simulation(seed)))
            .unwrap();
    let mut steps = Vec::new();
    while game.table().turn().is_some() {
        let actions = game.legal().actions();
        let action = match (game.table().phase(), game.table().highest_bid()) {
            (Phase::Auction, None) => actions[[1, 1, 1, actions.len() - 1][draws.below(4)]],
            (Phase::Auction, _) => actions[0],
            _ => actions[draws.below(actions.len())],
        };
        steps.push((game.clone(), action));
        game.advance(action).unwrap();
    }
    steps
}

/// The engine's verdict: could this round's actions have been played from a deal that leads to `world`?
fn agrees(world: &World, view: &View, actions: &[Action]) -> bool {
    let rules = *view.table().rules();
    let mut hands = world.hands;
    for action in actions {
        if let Action::Play { seat, card } = *action {
            hands[seat.index()] |= card;
        }
    }
    let dealt = Game::new(rules, Deals::Given)
        .unwrap()
        .deal(&Deal::new(&rules, &hands).unwrap())
        .unwrap()
        .0;
    let redo = |game: Game, &action: &Action| {
        let action = if let Action::Discard { seat, .. } = action {
            Action::Discard { seat, cards: world.face_down }
        } else {
            action
        };
        Some(game.apply(action).ok()?.0)
    };
    actions
        .iter()
        .try_fold(dealt, redo)
        .is_some_and(|game| game.view(view.seat().unwrap()) == *view)
}

/// Every way to put these cards where there is room, whatever the play has shown.
fn all_worlds(cards: CardSet, world: World, sizes: &[usize], found: &mut Vec<World>) {
    let Some(card) = cards.lowest() else { return found.push(world) };
    for (holder, &size) in sizes.iter().enumerate() {
        let mut next = world;
        let hand = next.hands.get_mut(holder).unwrap_or(&mut next.face_down);
        if hand.len() < size {
            *hand |= card;
            all_worlds(cards - card, next, sizes, found);
        }
    }
}

#[test]
fn every_sampled_world_could_have_given_the_view() {
    let mut draws = Draws::new(&Seed::for_simulation(0));
    for steps in (0..150).map(round) {
        let actions: Vec<Action> = steps.iter().map(|&(_, action)| action).collect();
        for (step, (game, _)) in
            steps.iter().enumerate().filter(|(_, (game, _))| game.table().phase() != Phase::Discard)
        {
            let view = game.view(game.table().turn().unwrap());
            let world = Sampler::new(&Knowledge::of(&view).unwrap()).draw(&mut draws);
            assert!(agrees(&world, &view, &actions[..step]), "{view:?}");
        }
    }
}

#[test]
fn the_frequencies_are_those_of_exact_enumeration() {
    let (mut draws, mut constrained) = (Draws::new(&Seed::for_simulation(0)), 0);
    for steps in (0..120).map(round) {
        let actions: Vec<Action> = steps.iter().map(|&(_, action)| action).collect();
        let view_at = |step: usize| steps[step].0.view(steps[step].0.table().turn().unwrap());
        let step = (0..steps.len())
            .find(|&step| Knowledge::of(&view_at(step)).unwrap().unseen.len() <= 8)
            .unwrap();
        let view = view_at(step);
        let sampler = Sampler::new(&Knowledge::of(&view).unwrap());

        let mut sizes: Vec<usize> =
            view.table().hand_sizes().iter().map(|&size| size.into()).collect();
        sizes.push(view.table().rules().kitty_size());
        let mut worlds = Vec::new();
        all_worlds(sampler.cards.iter().copied().collect(), sampler.known, &sizes, &mut worlds);
        let agreeing = worlds.iter().filter(|world| agrees(world, &view, &actions[..step]));
        let mut counts: HashMap<World, f64> = agreeing.map(|&world| (world, 0.0)).collect();
        constrained += usize::from(counts.len() > 1 && counts.len() < worlds.len());

        const EACH: usize = 40;
        (0..EACH * counts.len())
            .for_each(|_| *counts.get_mut(&sampler.draw(&mut draws)).unwrap() += 1.0);
        let statistic: f64 =
            counts.values().map(|count| (count - EACH as f64).powi(2) / EACH as f64).sum();
        let freedom = counts.len() as f64 - 1.0;
        assert!(
            counts.values().all(|&count| count > 0.0),
            "a possible world is never drawn: {view:?}"
        );
        assert!(
            statistic <= freedom + 5.0 * (2.0 * freedom).sqrt() + 5.0,
            "{statistic} for {freedom} degrees of freedom"
        );
    }
    assert!(constrained > 40, "only {constrained} endings had voids that matter");
}

#[test]
fn the_first_trick_shows_who_lacks_trumps_and_the_called_card() {
    let mut seen = 0;
    for (game, _) in (0..400).flat_map(round).filter(|(game, _)| game.table().tricks_played() == 1)
    {
        let (table, view) = (game.table(), game.view(game.table().turn().unwrap()));
        let (Some(called), Some((first, _))) = (table.called(), table.tricks().next()) else {
            continue;
        };
        let known = Knowledge::of(&view).unwrap();
        if known.unseen.contains(called) && table.contract().unwrap().bid != Bid::Solo {
            seen += 1;
            assert!(known.possible[first.leader().index()].in_suit(called.suit()).is_empty());
            for (seat, card) in first.plays().skip(1).filter(|&(seat, _)| seat != known.seat) {
                assert_eq!(
                    known.possible[seat.index()].contains(called),
                    card.suit() == first.cards()[0].suit()
                );
            }
        }
    }
    assert!(seen > 0);
}
