use super::Master;
use super::bidding::Auction;
use super::card_play_2::{CardMenu, describe};
use super::manner::Version;
use super::reader::Reader;
use super::round::Round;
use super::weights::{CARDS_2, SHIPPED, SHIPPED_BYTES};
use super::worth::Worth;
use crate::bots::knowledge::Knowledge;
use crate::bots::sampler::{Sampler, World};
use crate::cards::CardSet;
use crate::deal::{Deals, Draws, Seed};
use crate::engine::{Action, Game, Phase};
use crate::rules::{Amerikaner, Bid, Rules};

/// Calls `check` with each game and the next, through a round of random moves at every kind of table.
fn random_rounds(mut check: impl FnMut(&Game, Action, &Game)) {
    for number in 0..240 {
        let mut switches = Rules::STANDARD.switches();
        (switches.seats, switches.kitty) = (3 + number % 4, number % 5 < 3);
        switches.amerikaner =
            [Amerikaner::WithPartner, Amerikaner::Alone, Amerikaner::AloneNoTrump]
                [usize::from(number % 3)];
        let seed = Seed::for_simulation(number.into());
        let mut game = Game::new(Rules::new(switches).unwrap(), Deals::Seeded(seed)).unwrap();
        let mut draws = Draws::new(&seed);
        while game.table().turn().is_some() && game.table().round() == 0 {
            let actions = game.legal().actions();
            let passes = game.table().phase() == Phase::Auction && draws.below(3) > 0;
            let action = actions[if passes { 0 } else { draws.below(actions.len()) }];
            let next = game.apply(action).unwrap().0;
            check(&game, action, &next);
            game = next;
        }
    }
}

fn round_of(game: &Game) -> Round {
    Round::of(game.table()).in_world(&World { hands: game.hands(), face_down: game.face_down() })
}

#[test]
fn an_imagined_round_follows_the_engine() {
    random_rounds(|game, action, next| match action {
        Action::Bid { bid, .. } => {
            let mut auction = Auction::of(game.table());
            let goes_on = next.table().phase() == Phase::Auction && next.table().round() == 0;
            assert_eq!(auction.say(bid), goes_on);
            assert!(!goes_on || Some(auction.turn) == next.table().turn());
        }
        Action::Play { seat, card } => {
            let mut round = round_of(game);
            let legal = game.view(seat).legal_cards();
            let dividers =
                legal | round.unseen() | round.trick.iter().map(|it| it.2).collect::<CardSet>();
            let is_lowest_of_run = |card: &crate::Card| {
                let below = dividers.in_suit(card.suit()).iter().rfind(|other| other < card);
                below.is_none_or(|below| !legal.contains(below))
            };
            assert_eq!(round.choices(), legal.iter().filter(is_lowest_of_run).collect());
            round.play(card);
            assert_eq!(round.is_over().then(|| round.result()), next.table().result());
            assert!(round.is_over() || Some(round.turn) == next.table().turn());
        }
        _ => {}
    });
}

#[test]
fn a_player_in_a_playout_sees_only_his_own_cards() {
    let mut draws = Draws::new(&Seed::for_simulation(0));
    random_rounds(|game, action, _| {
        let Action::Play { seat, .. } = action else { return };
        let (real, view) = (round_of(game), game.view(seat));
        if real.choices().len() > 1 && game.table().tricks_played() < 3 {
            let other = Sampler::new(&Knowledge::of(&view).unwrap()).draw(&mut draws);
            let [real, other] = [real, real.in_world(&other)].map(|round| {
                let mut menu = CardMenu::default();
                describe(&round, round.choices(), &mut menu);
                assert_eq!(CARDS_2.scores(&menu), CARDS_2.plain_scores(&menu));
                (menu.shared, menu.choices)
            });
            assert_eq!(real, other);
        }
    });
}

#[test]
fn a_likely_world_is_a_possible_one_after_any_play() {
    let mut draws = Draws::new(&Seed::for_simulation(0));
    random_rounds(|game, action, _| {
        let Action::Play { seat, .. } = action else { return };
        if draws.below(8) > 0 {
            return;
        }
        let view = game.view(seat);
        let known = Knowledge::of(&view).unwrap();
        for version in [Version::First, Version::Second] {
            let even = Sampler::new(&known).draw(&mut draws);
            let world = Reader::new(&known, version).likely(even, &mut draws);
            assert_eq!(world.hands[seat.index()], known.hand);
            for (other, hand) in world.hands.iter().enumerate() {
                assert_eq!(hand.len(), game.hands()[other].len());
                assert!((*hand - known.possible[other] - known.hand).is_empty());
            }
            let all = |world: &World| world.hands.iter().fold(world.face_down, |all, &it| all | it);
            assert_eq!(all(&world), all(&even));
        }
    });
}

#[test]
fn each_version_finds_more_cards_than_the_last() {
    let (mut draws, mut right) = (Draws::new(&Seed::for_simulation(0)), [0; 3]);
    let player: crate::bots::Bot = "master:worlds=0".parse().unwrap();
    for seed in (0..200).map(Seed::for_simulation) {
        let mut game = Game::new(Rules::STANDARD, Deals::Seeded(seed)).unwrap();
        while let Some(view) = game.table().turn().map(|seat| game.view(seat)) {
            let known = Knowledge::of(&view).unwrap();
            if (4..7).contains(&game.table().tricks_played()) {
                let even = Sampler::new(&known).draw(&mut draws);
                let [first, second] = [Version::First, Version::Second]
                    .map(|version| Reader::new(&known, version).likely(even, &mut draws));
                for (right, world) in right.iter_mut().zip([even, first, second]) {
                    for (imagined, real) in world.hands.iter().zip(game.hands().iter()) {
                        *right += (*imagined & *real & known.unseen).len();
                    }
                }
            }
            game.advance(player.decide(&view, &seed).unwrap().action).unwrap();
        }
    }
    assert!(right[1] > right[0] * 11 / 10 && right[2] > right[1] * 21 / 20, "{right:?}");
}

#[test]
fn a_partner_spoils_only_a_contract_that_would_win_the_game_for_the_declarer() {
    // In a game of one round the loss would not save him either.
    let games = [(100, None, false), (17, None, false), (16, None, true), (16, Some(1), false)];
    for (target, rounds, spoils) in games {
        let mut switches = Rules::STANDARD.switches();
        (switches.target, switches.rounds) = (target, rounds);
        let game = Game::new(Rules::new(switches).unwrap(), Deals::Seeded(Seed::for_simulation(1)))
            .unwrap();
        let (table, declarer) = (game.table(), game.table().dealer());
        let contract = crate::Contract { declarer, bid: Bid::Tricks(8) };
        let world = World { hands: game.hands(), face_down: game.face_down() };
        let round = Round::after_auction(table.rules(), contract, world);
        for seat in table.rules().seats() {
            let expected = (spoils && Some(seat) == round.partner).then_some(seat);
            let view = game.view(seat);
            let known = Knowledge::of_seat(&view).unwrap();
            let spoiler = |master| Worth::new(&known, &master).aim(round).spoiler;
            assert_eq!(spoiler(Master::FIRST), expected);
            assert_eq!(spoiler(Master::SECOND), round.partner.filter(|_| spoils));
            assert_eq!(spoiler(Master::EXPERT), None);
        }
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_shipped_weights_fit_the_networks_exactly_and_stay_under_two_megabytes() {
    assert!(SHIPPED.to_bytes() == SHIPPED_BYTES && SHIPPED_BYTES.len() < 2_000_000);
    use super::weights::{BELIEFS_2, SECOND_BYTES, in_steps};
    let second = [in_steps(&CARDS_2), in_steps(&BELIEFS_2)].concat();
    assert!(second == SECOND_BYTES && SECOND_BYTES.len() < 2_000_000);
}

#[test]
fn an_expert_values_its_sides_contract_even_when_it_loses_the_game_by_it() {
    let mut switches = Rules::STANDARD.switches();
    switches.target = 10;
    let mut game =
        Game::new(Rules::new(switches).unwrap(), Deals::Seeded(Seed::for_simulation(1))).unwrap();
    while game.table().partner().is_none() {
        let view = game.view(game.table().turn().unwrap());
        game.advance(crate::bots::greedy::decide(&Knowledge::of(&view).unwrap())).unwrap();
    }
    let (table, partner) = (game.table(), game.table().partner());
    let (view, contract) = (game.view(partner.unwrap()), table.contract().unwrap());
    let prefers_to_make = |master| {
        let worth = Worth::new(&Knowledge::of_seat(&view).unwrap(), &master);
        let [lost, made] = [0, 12].map(|tricks| {
            let tricks =
                crate::PerSeat::from_fn(
                    4,
                    |seat| if seat == contract.declarer { tricks } else { 0 },
                );
            worth.of(&crate::RoundResult::new(table.rules(), contract, partner, tricks))
        });
        made > lost
    };
    assert_eq!([Master::SECOND, Master::EXPERT].map(prefers_to_make), [false, true]);
}
