//! `fixtures/witness.json`: all that one phone is told, and all that it answers. The npm package's tests read it too.
//! `UPDATE_SCHEMAS=1 cargo test --lib witness` writes it.

use super::*;
use crate::log::Mark;

#[test]
fn a_phone_answers_as_the_vectors_say() {
    let (secret, seat) = (Seed::for_simulation(10), Seat::new(1).unwrap());
    let (mut phone, mut calls) = (Witness::new(secret), Vec::new());
    let mut log = shuffled(&mut phone, |phone, answer| {
        calls.push(json!(["hear", [answer], phone.hear(&answer).unwrap()]));
        calls.push(json!(["chance", [], phone.chance()]));
    });
    log.append(&Change::Key { seat, key: phone.key() }.into()).unwrap();
    let mut steps = Vec::new();
    let mut make = |log: &mut GameLog, steps: &mut Vec<Value>, body: Value, change: Change| {
        let seen = view(log, seat);
        calls.push(json!([
            "see",
            [seen, steps],
            phone.see(&seen, &std::mem::take(steps)).unwrap()
        ]));
        let signature = phone.sign(&seen, &body).unwrap();
        calls.push(json!(["sign", [seen, body], signature]));
        let entry = Entry {
            signed: Some(Box::new(Signed { revision: log.revision(), signature })),
            ..change.into()
        };
        log.check_signature(&entry).and_then(|()| log.append(&entry)).unwrap();
    };
    while log.game().table().tricks_played() < 2 || log.game().table().turn() != Some(seat) {
        let solo = Action::Bid { seat, bid: crate::Bid::Solo };
        match greedy_move(&log) {
            (own, action) if own == seat => {
                let action = if log.game().table().contract().is_none() { solo } else { action };
                make(&mut log, &mut steps, json!({ "handling": action }), Change::Action(action))
            }
            (_, action) => drop(log.append(&action.into()).unwrap()),
        }
        steps.push(json!(log.game().view(seat)));
    }
    let paper = crate::log::Ruling::new(crate::log::Verdict::Paper, "Liv", "no power");
    log.append(&Change::Ruling(paper).into()).unwrap();
    let row = json!({ "declarer": 0, "bid": 7, "partner": 2, "tricks": [null, 2, null, 1] });
    let motion = json!({ "number": 1, "row": row });
    let read = crate::json::paper::motion(crate::json::node::Node::root(&motion), 4).unwrap();
    let (proposal, why) = (Mark::Propose { seat, motion: read }, "Åtte".to_owned());
    make(&mut log, &mut steps, json!({ "propose": motion }), Change::Sheet(proposal));
    make(
        &mut log,
        &mut steps,
        json!({ "dispute": why }),
        Change::Sheet(Mark::Dispute { seat, why }),
    );
    let seen = view(&log, seat);
    calls.push(json!(["signWish", [seen, "stop"], phone.sign_wish(&seen, "stop").unwrap()]));
    assert_eq!(phone.doubts(), 0);

    let calls = Vec::from_iter(calls.iter().map(Value::to_string)).join(",\n");
    let (secret, key, file) = (secret.reveal(), phone.key(), hex::encode(phone.file(&[])));
    let text = format!(
        "{{\"secret\":\"{secret}\",\"key\":\"{key}\",\"calls\":[\n{calls}\n],\n\"file\":\"{file}\"}}\n"
    );
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/witness.json");
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "the protocol has changed");
}
