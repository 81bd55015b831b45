//! Nothing that a seat is shown depends on a card that it cannot see.

use std::cell::Cell;

use amerikaner_replay::log::Change;
use amerikaner_replay::{
    Action, Bid, Card, CardSet, Deals, Events, Game, Illegal, Phase, Rules, Seat,
};
use serde_json::{Value, json};

use crate::games::{Dice, conceivable_actions, for_all_games, play};
use crate::{seat, to_json};

/// The game with another seed, and the cards that `viewer` cannot see moved about. Loading refuses
/// a redeal that contradicts the play so far, so each new try moves fewer cards.
fn redealt(game: &Game, viewer: Option<Seat>, dice: &mut Dice) -> Option<Game> {
    let table = game.table();
    let declarer = table.contract().map(|contract| contract.declarer);
    let own_hand = viewer.map_or(CardSet::EMPTY, |seat| game.hands()[seat.index()]);
    let own_discard =
        if viewer.is_some() && viewer == declarer { game.face_down() } else { CardSet::EMPTY };
    let unplayed = game.hands().iter().copied().collect::<CardSet>() | game.face_down();
    let hidden = unplayed - own_hand - own_discard;
    [52, 6, 3, 2].into_iter().filter(|_| hidden.len() >= 2).find_map(|count| {
        let cycle: Vec<Card> = dice.shuffled(hidden).into_iter().take(count).collect();
        let moved = |card| match cycle.iter().position(|&other| other == card) {
            Some(place) => cycle[(place + 1) % cycle.len()],
            None => card,
        };
        let redeal = |pile: &CardSet| pile.iter().map(moved).collect::<CardSet>();
        let hands: Vec<CardSet> = game.hands().iter().map(redeal).collect();
        let mut state = to_json(game);
        if !state["frø"].is_null() {
            state["frø"] = "5a".repeat(32).into();
        }
        state["hender"] = json!(hands);
        state[if declarer.is_some() { "vrak" } else { "talong" }] =
            json!(redeal(&game.face_down()));
        if !state["makker"].is_null() && table.partner().is_none() {
            state["makker"] =
                json!(hands.iter().position(|hand| hand.contains(table.called().unwrap())));
        }
        serde_json::from_value::<Game>(state).ok().filter(|other| other.hands() != game.hands())
    })
}

/// A view's bytes, and the answer to everything that its seat can try. Messages and the JSON of
/// events are made from these answers alone.
fn shown_to(game: &Game, viewer: Option<Seat>) -> (String, Vec<Result<Events, Illegal>>) {
    let view = viewer.map_or(game.spectator_view(), |seat| game.view(seat));
    let own = conceivable_actions(game).into_iter().filter(|action| action.seat() == viewer);
    let answer = |action| game.apply(action).map(|(_, events)| events);
    let text = format!("{} {view:?} {:?}", serde_json::to_string(&view).unwrap(), view.legal());
    (text, own.map(answer).collect())
}

#[test]
fn redealing_hidden_cards_changes_no_view_event_or_refusal() {
    let redeals = Cell::new(0);
    for_all_games(2, |played| {
        let mut dice = Dice::new(played.moves.len() as u64);
        for (game, rest) in played.sampled_states() {
            let viewer = match dice.below(4) {
                0 => None,
                1 => Some(seat(dice.below(game.table().rules().seat_count()))),
                _ => game.table().turn(),
            };
            let Some(other) = redealt(game, viewer, &mut dice) else { continue };
            redeals.set(redeals.get() + 1);
            assert_eq!(shown_to(&other, viewer), shown_to(game, viewer));
            if let Some(made) = rest.first()
                && let Change::Action(action) = made.change
                && let Ok((_, events)) = other.apply(action)
            {
                assert_eq!(events, made.events);
            }
        }
    });
    assert!(redeals.get() > 1000, "only {} redeals were tried", redeals.get());
}

#[test]
fn redealing_would_expose_a_view_that_leaked() {
    let played = play(Rules::STANDARD, Deals::Original(1), 1);
    let mut dice = Dice::new(0);
    for secret in ["hender", "talong", "vrak", "makker", "frø"] {
        let exposed = played.states().any(|game| {
            let other = redealt(game, Some(seat(0)), &mut dice);
            other.is_some_and(|other| to_json(&other)[secret] != to_json(game)[secret])
        });
        assert!(exposed, "no redeal changed {secret}");
    }
}

#[test]
fn every_discard_looks_the_same_to_the_others() {
    let game = Game::new(Rules::STANDARD, Deals::Original(1)).unwrap();
    let (game, _) = game.apply(Action::Bid { seat: seat(1), bid: Bid::Solo }).unwrap();
    let seen = |discard: &Action| {
        let (after, events) = game.apply(*discard).unwrap();
        (events, after.spectator_view(), [0, 2, 3].map(|other| after.view(seat(other))))
    };
    let discards = game.legal().actions();
    assert_eq!(game.table().phase(), Phase::Discard);
    assert!(discards.iter().all(|discard| seen(discard) == seen(&discards[0])));
}

fn cards_in(value: &Value) -> CardSet {
    match value {
        Value::Object(card) if card.contains_key("farge") => {
            serde_json::from_value::<Card>(value.clone()).unwrap().into()
        }
        Value::Object(fields) => fields.values().map(cards_in).collect(),
        Value::Array(items) => items.iter().map(cards_in).collect(),
        _ => CardSet::EMPTY,
    }
}

#[test]
fn a_spectator_sees_the_played_cards_and_the_called_card_alone() {
    for_all_games(2, |played| {
        for (game, _) in played.sampled_states() {
            let table = game.table();
            let public = table.played() | table.called().into_iter().collect::<CardSet>();
            let view = to_json(&game.spectator_view());
            assert_eq!(cards_in(&view), public);
            let has_fallen = table.called().is_some_and(|called| table.played().contains(called));
            assert!(has_fallen || view["makker"].is_null());
            if let Some(absent) = Seat::new(table.rules().seat_count()) {
                assert_eq!(game.view(absent), game.spectator_view());
            }
        }
    });
}
