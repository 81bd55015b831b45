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

#[test]
fn the_newest_come_first_and_a_row_tells_whose_turn_it_is_and_who_has_left() {
    use amerikaner_replay::Seat;
    use amerikaner_replay::log::{Change, Entry, Player};

    let scratch = Scratch::new();
    let games =
        [("a", Some(20)), ("b", None), ("c", Some(10)), ("d", Some(20))].map(|(id, time)| {
            let mut log = crate::logs::new_game(id, 1, None);
            let mut bid = Entry::from(log.game().legal().actions()[0]);
            bid.time = time;
            log.append(&bid).unwrap();
            for player in ["Åse", "Per"].map(Player::named) {
                log.append(&Change::Player { seat: Seat::default(), player }.into()).unwrap();
            }
            log
        });
    scratch.write_log("log.amlog", &[], &games.each_ref());
    let rows = json!(scratch.list("log.amlog --newest --player Åse"));
    assert_eq!(column(&rows, "id"), json!(["d", "a", "c", "b"]));
    let row = ["turn", "began", "moved", "formerPlayers"].map(|key| &rows[0][key]);
    assert_eq!(json!(row), json!([2, 20, 20, ["Åse"]]));
    let table = scratch.run("list log.amlog --newest", 0).stdout;
    assert_eq!(table.lines().map(|line| &line[..1]).collect::<String>(), "gdacb");
}
