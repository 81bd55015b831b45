//! Version 2 of `master` stops when one move is left, so its receipts differ in their worlds.

use std::time::Duration;

use amerikaner_replay::bots::{Agent, BotError, simulate};
use amerikaner_replay::*;

use crate::{audit, bot, honest, one_round, record};

#[test]
fn a_receipt_must_show_exactly_the_worlds_that_the_race_took() {
    let [own, fewer, more] = [64, 48, 128].map(|worlds| bot(&format!("expert:worlds={worlds}")));
    let (mut early, mut refused) = (0, 0);
    let log = record(one_round(Rules::STANDARD, 4), 1, &own, |log, seat| {
        let (view, key) = (log.game().view(seat), log.bot_key(seat));
        let receipt = own.decide(&view, &key).unwrap().receipt;
        early += usize::from(receipt.as_ref().unwrap().worlds() == 32);
        for other in [&fewer, &more].map(|other| other.decide(&view, &key).unwrap().receipt) {
            let outcome = own.recompute(&view, &key, other.as_ref());
            assert_eq!(matches!(outcome, Err(BotError::BadReceipt(_))), other != receipt);
            refused += usize::from(other != receipt);
        }
        honest(&own, log, seat)
    });
    assert!(early > 3 && refused > 10, "{early} {refused}");
    let report = audit(&log);
    assert!(report.is_ok() && report.bots.cut_short == 0, "{report:?}");
}

#[test]
fn a_race_that_is_pondered_in_slices_ends_as_one_in_a_stretch() {
    let expert = bot("expert:worlds=200:ms=3600000");
    let log =
        simulate("game", one_round(Rules::STANDARD, 4), Seed::for_simulation(2), &[bot("greedy")])
            .unwrap();
    for step in log.steps().take(20) {
        let seat = step.before.table().turn().unwrap();
        let (view, mut agent) =
            (step.before.view(seat), Agent::new(expert.clone(), log.bot_key(seat)));
        while agent.ponder(&view, Duration::from_secs(60)) {}
        assert_eq!(agent.decide(&view), expert.decide(&view, &log.bot_key(seat)));
    }
}
