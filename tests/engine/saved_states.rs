//! A game saved as JSON goes on as if it had never been saved.

use amerikaner_replay::{Game, Rules};
use serde_json::{Value, json};

use crate::games::{advance, for_all_games};
use crate::to_json;

#[test]
fn a_state_comes_back_equal_and_goes_on_the_same() {
    for_all_games(3, |played| {
        for (game, rest) in played.sampled_states() {
            let mut loaded: Game =
                serde_json::from_str(&serde_json::to_string(game).unwrap()).unwrap();
            assert_eq!(&loaded, game);
            for made in rest {
                let (next, events) = advance(&loaded, &made.change);
                assert_eq!((&next, &events), (&made.after, &made.events));
                loaded = next;
            }
        }
    });
}

/// The state without the fields that the original lacks and that the rules can do without.
fn as_the_original_saves(game: &Game) -> Value {
    let mut state = to_json(game);
    let (fields, standard) = (state.as_object_mut().unwrap(), to_json(&Rules::STANDARD));
    fields.remove("budhistorikk").unwrap();
    if game.table().rules().switches().rounds.is_none() {
        fields.remove("spilteRunder").unwrap();
    }
    fields["regler"].as_object_mut().unwrap().retain(|key, value| *value != standard[key]);
    state
}

#[test]
fn a_state_without_our_added_fields_goes_on_the_same() {
    for_all_games(2, |played| {
        for (game, rest) in played.sampled_states() {
            let saved = as_the_original_saves(game);
            let loaded: Game = serde_json::from_value(saved.clone()).unwrap();
            assert_eq!(as_the_original_saves(&loaded), saved);
            // What was not saved is unknown, and stays so when the game is saved again.
            let again = to_json(&loaded);
            assert!([json!(null), json!([])].contains(&again["budhistorikk"]));
            assert_eq!(serde_json::from_value::<Game>(again).unwrap(), loaded);

            let last = rest.iter().fold(loaded, |game, made| {
                let (next, events) = advance(&game, &made.change);
                assert_eq!((next.hands(), &events), (made.after.hands(), &made.events));
                next
            });
            let expected = &played.moves.last().unwrap().after;
            assert_eq!(as_the_original_saves(&last), as_the_original_saves(expected));
        }
    });
}
