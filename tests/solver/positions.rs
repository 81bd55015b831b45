use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use amerikaner_replay::solver::{Position, Solver};
use serde_json::{Value, json};

fn solved(file: &str) -> Vec<(Position, Value)> {
    let text = std::fs::read_to_string(format!(
        "{}/fixtures/positions/{file}.ndjson",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap();
    text.lines()
        .map(|line| (serde_json::from_str(line).unwrap(), serde_json::from_str(line).unwrap()))
        .collect()
}

#[test]
fn every_known_answer_is_found_on_both_code_paths_from_the_same_nodes() {
    let (mut fast, mut portable) = (Solver::new(), Solver::new());
    portable.set_portable(true);
    let cases = [("any-seating", 400), ("full-deals", 40), ("opposite-12", 20)];
    for (position, known) in
        cases.into_iter().flat_map(|(file, count)| solved(file).into_iter().take(count))
    {
        for solver in [&mut fast, &mut portable] {
            assert_eq!(
                json!(solver.tricks(&position).unwrap()),
                known["tricks"],
                "{}",
                known["id"]
            );
            let cards = solver
                .cards(&position)
                .unwrap()
                .into_iter()
                .map(|(card, tricks)| (card.to_string(), json!(tricks)));
            assert_eq!(Value::Object(cards.collect()), known["cards"], "{}", known["id"]);
        }
        assert_eq!(fast.nodes(), portable.nodes());
    }
}

#[test]
fn a_stopped_search_gives_no_value_and_spoils_no_later_one() {
    let (mut solver, mut stops) = (Solver::new(), 0);
    for (position, known) in solved("opposite-12").into_iter().take(20) {
        for cap in (0..).map(|round| 7 * round * round) {
            let before = solver.nodes();
            solver.set_node_cap(Some(cap));
            let answer = solver.tricks(&position);
            assert!(solver.nodes() - before <= cap);
            match answer {
                Ok(tricks) => {
                    assert_eq!(json!(tricks), known["tricks"]);
                    break;
                }
                Err(_) => stops += 1,
            }
        }
    }
    assert!(stops > 100);
}

#[test]
fn the_caller_can_stop_a_search() {
    let ((position, known), stop) =
        (solved("opposite-12").remove(1), Arc::new(AtomicBool::new(true)));
    let (mut solver, flag) = (Solver::new(), stop.clone());
    solver.stop_when(move || flag.load(Ordering::Relaxed));
    assert!(solver.tricks(&position).is_err() && solver.cards(&position).is_err());
    stop.store(false, Ordering::Relaxed);
    assert_eq!(json!(solver.tricks(&position).unwrap()), known["tricks"]);
}

#[test]
fn an_impossible_position_is_refused_with_its_cause() {
    let valid = json!({ "hands": [["SA", "H2"], ["SK", "H3"], ["S2", "H4"]], "trump": "S", "leader": 0, "team": [0] });
    assert!(serde_json::from_value::<Position>(valid.clone()).is_ok());
    for (change, cause) in [
        (json!({ "hands": [["SA"], ["SK"]] }), "3 to 6 hands"),
        (json!({ "hands": [["SA"], ["SA"], ["S2"]] }), "SA is in two places"),
        (json!({ "hands": [["SA"], ["SK", "H3"], ["S2"]] }), "seat 1 began the trick with 2"),
        (json!({ "leader": 3 }), "no seat 3"),
        (json!({ "team": [] }), "at least one seat"),
        (json!({ "team": [0, 1, 2] }), "one opponent"),
        (json!({ "team": [1, 1] }), "twice"),
        (json!({ "called": "H3" }), "not a trump"),
        (json!({ "called": "SQ" }), "nobody holds"),
        (json!({ "called": "SA" }), "his own"),
        (
            json!({ "hands": [["H2"], ["SK"], ["S2", "H4"]], "trick": ["SA", "H3"] }),
            "seat 1 could not legally play H3",
        ),
        (
            json!({ "hands": [["SA"], ["SK", "H3"], ["S2", "H4"]], "trick": ["H2"], "firstTrick": true }),
            "seat 0 could not",
        ),
        (json!({ "caled": "SK" }), "unknown key"),
    ] {
        let mut position = valid.clone();
        position.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        let error = serde_json::from_value::<Position>(position).unwrap_err().to_string();
        assert!(error.contains(cause), "{change}: {error}");
    }
}
