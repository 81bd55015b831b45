//! Every forgery here has all its hashes recomputed, so only the level `bots` can catch it.

use amerikaner_replay::bots::{Bot, explain};
use amerikaner_replay::log::{Change, Entry, GameLog, Player};
use amerikaner_replay::verify::Level;
use amerikaner_replay::*;

use crate::{QUICK_BOTS, audit, bot, honest, one_round, record};

/// A game in which `forge` changes the first entry, in card play, that had a real choice.
fn forged(bot: &Bot, forge: impl Fn(&GameLog, Seat, &mut Entry)) -> (GameLog, u64) {
    let mut step = None;
    let log = record(one_round(Rules::STANDARD, 4), 1, bot, |log, seat| {
        let mut entry = honest(bot, log, seat);
        let worked = entry.receipt.as_ref().is_none_or(|receipt| receipt.worlds() > 0);
        if step.is_none() && worked && log.game().view(seat).legal_cards().len() > 2 {
            step = Some(log.actions());
            forge(log, seat, &mut entry);
        }
        entry
    });
    (log, step.unwrap())
}

#[track_caller]
fn assert_caught((log, step): (GameLog, u64), code: &str) {
    let report = audit(&log);
    assert_eq!(
        report.findings.iter().map(|finding| (finding.code, finding.step)).collect::<Vec<_>>(),
        [(code, Some(step))]
    );
    assert_eq!(report.checked, [Level::Rules, Level::Hashes]);
}

#[test]
fn honest_play_passes_and_is_explained() {
    for name in QUICK_BOTS {
        let (log, step) = forged(&bot(name), |_, _, _| {});
        let report = audit(&log);
        assert_eq!(
            (report.checked, report.bots.decisions),
            (vec![Level::Rules, Level::Hashes, Level::Bots], log.actions())
        );
        let (_, decision) = explain(&log, step, &[]).unwrap().unwrap();
        assert_eq!(Some(decision.action), log.entries().nth(step as usize).unwrap().0.action());
        assert!(decision.candidates.len() > 1);
    }
}

#[test]
fn another_move_than_the_bots_is_a_finding() {
    for name in [QUICK_BOTS, &["greedy", "random"]].concat() {
        let other_move = |log: &GameLog, _, entry: &mut Entry| {
            let other = log
                .game()
                .legal()
                .actions()
                .into_iter()
                .find(|&action| Some(action) != entry.action());
            entry.change = Change::Action(other.unwrap());
        };
        assert_caught(forged(&bot(name), other_move), "bot-move");
    }
}

#[test]
fn a_missing_receipt_is_a_finding() {
    assert_caught(
        forged(&bot(QUICK_BOTS[0]), |_, _, entry| entry.receipt = None),
        "bot-receipt-missing",
    );
}

#[test]
fn a_bot_of_fixed_work_cannot_be_steered_by_its_receipt() {
    for steered in
        ["pimc:worlds=2:exact=8", "pimc:worlds=4:exact=8", "pimc:worlds=3:exact=8:nodes=1"]
    {
        let forge =
            |log: &GameLog, seat, entry: &mut Entry| *entry = honest(&bot(steered), log, seat);
        assert_caught(forged(&bot("pimc:worlds=3:exact=8"), forge), "bot-receipt");
    }
}

#[test]
fn a_seat_is_checked_only_while_a_bot_sits_in_it() {
    let (greedy, seat) = (bot("greedy"), Seat::new(1).unwrap());
    let whole =
        record(one_round(Rules::STANDARD, 4), 1, &greedy, |log, seat| honest(&greedy, log, seat));
    let wild_bid = Action::Bid { seat, bid: Bid::Solo }.into();
    for (player, passes) in
        [(Player::named("Åse"), true), (Player::bot(bot("random").pin()), false)]
    {
        let mut log = GameLog::new(whole.header().clone()).unwrap();
        log.append(&Change::Player { seat, player }.into()).unwrap();
        log.append(&wild_bid).unwrap();
        assert_eq!(audit(&log).is_ok(), passes);
    }
}
