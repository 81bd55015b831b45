//! `list` and its filters.

use serde_json::json;

use crate::samples;
use crate::support::{Scratch, assert_contains, column};

#[test]
fn a_row_has_the_games_outcome() {
    let scratch = Scratch::with("game.jsonl", &samples::finished());
    let row = &scratch.list("game.jsonl")[0];
    assert_eq!(
        json!([row["id"], row["actions"], row["finished"], row["scores"], row["winner"]]),
        json!(["game", 52, true, [0, 0, 50, 0], 2])
    );
    let table = scratch.run("list game.jsonl", 0).stdout;
    assert_contains(&table, "Åse: 0, Ola: 0, Kari: 50 ★, Per: 0");
    assert_contains(&table, &row["head"].as_str().unwrap()[..12]);
}

#[test]
fn filters_may_match_nothing_but_a_named_game_must_exist() {
    let scratch = Scratch::with("games/a.jsonl", &samples::running());
    scratch.write_lines("games/b.jsonl", &samples::recorded("match-3p-t30"));
    let ids = |filter| column(&scratch.list(&format!("games {filter}")).into(), "id");
    assert_eq!(ids("--player Åse"), json!(["a"]));
    assert_eq!(ids("--status finished"), json!(["b"]));
    assert_eq!(ids("--game b"), json!(["b"]));
    assert_eq!(ids("--player Åse --status finished"), json!([]));
    assert_contains(&scratch.run("list games --game c", 2).stderr, r#"holds no game "c""#);
}
