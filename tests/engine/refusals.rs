//! Every refusal has a documented code, a paragraph of REGLER.md, and a text in both languages.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use amerikaner_replay::{Action, Deal, Deals, Game, Illegal, Lang, Rules};
use serde_json::json;

use crate::games::{conceivable_actions, for_all_games};
use crate::{card, project_file};

/// One refusal for each code and paragraph, and for each phase that an action can be wrong in.
fn refusals() -> Vec<Illegal> {
    let found = RefCell::new(BTreeMap::new());
    for_all_games(3, |played| {
        for (game, _) in played.sampled_states() {
            let mut found = found.borrow_mut();
            for refusal in
                conceivable_actions(game).into_iter().filter_map(|action| game.apply(action).err())
            {
                found.insert(
                    (refusal.code(), refusal.paragraph(), game.table().phase() as u8),
                    refusal,
                );
            }
        }
    });
    let hands = Game::new(Rules::TRADITIONAL, Deals::Original(1)).unwrap().hands();
    let thirteen_each = Deal::new(&Rules::TRADITIONAL, &hands).unwrap();
    let misdeal =
        Game::new(Rules::STANDARD, Deals::Given).unwrap().deal(&thirteen_each).unwrap_err();
    let only_from_json = Illegal::DuplicateDiscard { card: card("SA") };
    found.into_inner().into_values().chain([misdeal, only_from_json]).collect()
}

/// The rows of the manual's table of refusals.
fn documented() -> BTreeSet<(String, u8)> {
    let manual = project_file("docs/rules.md");
    let row = |line: &str| {
        let (code, rest) = line.strip_prefix("| `")?.split_once("` | § ")?;
        Some((code.to_owned(), rest.split_once(' ')?.0.parse().ok()?))
    };
    manual.lines().filter_map(row).collect()
}

#[test]
fn every_refusal_is_documented_and_explained_in_both_languages() {
    let (refusals, regler) = (refusals(), project_file("REGLER.md"));
    let met = refusals.iter().map(|refusal| (refusal.code().to_owned(), refusal.paragraph()));
    assert_eq!(met.collect::<BTreeSet<_>>(), documented());
    for refusal in refusals {
        let paragraph = refusal.paragraph();
        assert!(regler.contains(&format!("\n## § {paragraph} ")), "{refusal:?}");
        let texts = [Lang::English, Lang::Norwegian].map(|lang| refusal.message(lang));
        assert_ne!(texts[0], texts[1]);
        assert_eq!(texts[0], refusal.to_string());
        assert!(texts.iter().all(|text| text.ends_with(&format!(" (REGLER.md § {paragraph})"))));
    }
}

#[test]
fn an_action_that_the_original_lets_through_is_refused() {
    for (action, cause) in [
        (json!({ "type": "BUD", "spiller": 1, "bud": "FOO" }), "bud:"),
        (json!({ "type": "BUD", "spiller": 1, "bud": 7.5 }), "bud:"),
        (
            json!({ "type": "SPILL", "spiller": 1, "kort": { "farge": "S", "verdi": 15 } }),
            "kort.verdi:",
        ),
        (json!({ "type": "DOBLE", "spiller": 1 }), "type:"),
    ] {
        let error = serde_json::from_value::<Action>(action).unwrap_err().to_string();
        assert!(error.starts_with(cause), "{error}");
    }
}

#[test]
fn a_misspelt_switch_or_one_out_of_range_is_refused_by_name() {
    for (key, value) in [
        ("antallSpillere", json!(2)),
        ("antallSpillere", json!(7)),
        ("målPoeng", json!(0)),
        ("målPoeng", json!(10_001)),
        ("målPoeng", json!("100")),
        ("antallRunder", json!(0)),
        ("minsteBud", json!(0)),
        ("minsteBud", json!(13)),
        ("budvinnerFaktor", json!(3)),
        ("amerikaner", json!("SOLO")),
        ("malPoeng", json!(100)),
    ] {
        let error = serde_json::from_value::<Rules>(json!({ key: value })).unwrap_err().to_string();
        assert!(error.contains(key), "{error}");
    }
}
