//! What holds in every state of every game.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};

use amerikaner_replay::{Action, Bid, CardSet, Deals, Event, Game, Phase};
use serde_json::json;

use crate::games::{Move, conceivable_actions, for_all_games, play};
use crate::{referee, rules, to_json};

/// An action on which `apply`, the offer and the referee do not all agree.
fn disputed_action(game: &Game, offered: &[Action]) -> Option<Action> {
    let is_offered: HashSet<_> = offered.iter().collect();
    conceivable_actions(game).into_iter().chain(offered.iter().copied()).find(|action| {
        let refusal = game.apply(*action).err().map(|refusal| refusal.code());
        refusal != referee::broken_rule(game, *action)
            || refusal.is_none() != is_offered.contains(action)
    })
}

#[test]
fn apply_accepts_exactly_what_legal_offers_and_the_rules_allow() {
    for_all_games(3, |played| {
        for game in played.states() {
            assert_eq!(disputed_action(game, &game.legal().actions()), None);
            for seat in game.table().rules().seats() {
                let expected = (game.table().turn() == Some(seat)).then(|| game.legal());
                assert_eq!(game.view(seat).legal(), expected);
            }
        }
    });
}

#[test]
fn an_offer_with_one_action_too_few_or_too_many_is_noticed() {
    let game = Game::new(rules(json!({})), Deals::Original(1)).unwrap();
    let offered = game.legal().actions();
    assert_eq!(disputed_action(&game, &offered[1..]), Some(offered[0]));
    let extra = Action::Bid { seat: game.table().turn().unwrap(), bid: Bid::Tricks(4) };
    assert_eq!(disputed_action(&game, &[&offered[..], &[extra]].concat()), Some(extra));
}

#[test]
fn every_discard_from_the_hand_is_offered_once() {
    // The ways to choose 1 of 18, 4 of 16, 2 of 12 and 4 of 12.
    for (seats, ways) in [(3, 18), (4, 1820), (5, 66), (6, 495)] {
        let played = play(rules(json!({ "antallSpillere": seats })), Deals::Original(1), 1);
        let game = played.states().find(|game| game.table().phase() == Phase::Discard).unwrap();
        let offered = game.legal().actions();
        assert_eq!((offered.len(), offered.iter().collect::<HashSet<_>>().len()), (ways, ways));
        assert_eq!(disputed_action(game, &offered), None);
    }
}

#[test]
fn no_card_is_lost_or_doubled() {
    for_all_games(20, |played| {
        for game in played.states().filter(|game| game.table().phase() != Phase::Dealing) {
            let table = game.table();
            let (each, kitty, deck) = referee::deal_sizes(table.rules());
            let tricks = table.tricks().map(|(trick, _)| trick).chain([table.current_trick()]);
            let mut cards: Vec<_> = tricks.flat_map(|trick| trick.cards().to_vec()).collect();
            assert_eq!(cards.iter().copied().collect::<CardSet>(), table.played());
            cards.extend(game.hands().iter().copied().flatten().chain(game.face_down()));
            cards.sort();
            assert_eq!(cards, deck.iter().collect::<Vec<_>>());

            let sizes: Vec<u8> = game.hands().iter().map(|hand| hand.len() as u8).collect();
            assert_eq!(table.hand_sizes()[..], sizes);
            if table.phase() == Phase::Auction {
                assert!(sizes.iter().all(|&size| usize::from(size) == each));
                assert_eq!(game.face_down().len(), kitty);
            }
        }
    });
}

#[test]
fn the_phase_and_the_turn_follow_the_rules() {
    for_all_games(20, |played| {
        for game in played.states() {
            let table = game.table();
            let seats = table.rules().seat_count();
            assert_eq!(table.dealer().index(), usize::from(table.round()) % seats);
            match table.phase() {
                Phase::Dealing | Phase::RoundOver | Phase::Finished => {
                    assert_eq!(table.turn(), None)
                }
                phase => assert_eq!((phase, table.turn().unwrap()), referee::awaited(game)),
            }
        }
    });
}

#[test]
fn scores_and_winners_follow_the_rules() {
    for_all_games(40, |played| {
        let mut totals = vec![0.0; played.moves[0].before.table().rules().seat_count()];
        let mut rounds = 0;
        for Move { after, events, .. } in &played.moves {
            let table = after.table();
            let mut winner = None;
            if events.iter().any(|event| matches!(event, Event::RoundOver { .. })) {
                assert!(after.hands().iter().all(|hand| hand.is_empty()));
                rounds += 1;
                totals
                    .iter_mut()
                    .zip(referee::points(table))
                    .for_each(|(total, won)| *total += won);
                winner = referee::winner(table, rounds);
            }
            assert_eq!(
                table.scores().iter().map(|score| score.to_f64()).collect::<Vec<_>>(),
                totals
            );
            assert_eq!((table.rounds_played(), table.winner()), (rounds, winner));
            assert_eq!(table.phase() == Phase::Finished, winner.is_some());
        }
    });
}

/// The laws above say nothing of what the random games never reach.
#[test]
fn the_random_games_reach_every_phase_event_and_contract() {
    let seen = RefCell::new(BTreeSet::new());
    for_all_games(3, |played| {
        for Move { after, events, .. } in &played.moves {
            let (table, mut seen) = (after.table(), seen.borrow_mut());
            seen.insert(format!("phase {:?}", table.phase()));
            seen.extend(events.iter().map(|event| format!("event {}", to_json(event)["type"])));
            if let (Phase::Play, Some(contract)) = (table.phase(), table.contract()) {
                let bid =
                    if let Bid::Tricks(_) = contract.bid { Bid::Tricks(0) } else { contract.bid };
                let (trump, call) = (table.trump().is_some(), table.called().is_some());
                seen.insert(format!("contract {bid}, trump {trump}, call {call}"));
            }
        }
    });
    let seen = seen.into_inner();
    let count = |kind| seen.iter().filter(|name| name.starts_with(kind)).count();
    // A number, three ways to play AMERIKANER, and SOLO with and without a call.
    assert_eq!(["phase", "event", "contract"].map(count), [7, 13, 6], "{seen:#?}");
}
