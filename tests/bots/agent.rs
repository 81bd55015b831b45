use std::time::Duration;

use amerikaner_replay::bots::Agent;
use amerikaner_replay::*;

use crate::{audit, bot, one_round, record};

#[test]
fn decisions_cut_short_or_pondered_replay_without_a_clock() {
    for (seats, name) in
        (3..=6).zip(["pimc:quality", "pimc:max", "pimc:worlds=9000:nodes=40", "pimc:quality"])
    {
        let (live, mut agents) = (bot(name).live(), Vec::new());
        let log = record(one_round(Rules::STANDARD, seats), 2, &live, |log, seat| {
            let all_seats = log.game().table().rules().seats();
            agents.extend(
                all_seats
                    .skip(agents.len())
                    .map(|seat| (seat, Agent::new(live.clone(), log.bot_key(seat)))),
            );
            let (waiting, agent) = &mut agents[(seat.index() + 1) % usize::from(seats)];
            agent.ponder(&log.game().view(*waiting), Duration::from_millis(2));
            let time = Duration::from_millis(log.actions() % 3);
            agents[seat.index()].1.decide_within(&log.game().view(seat), time).unwrap().into()
        });
        let report = audit(&log);
        assert!(report.is_ok() && report.bots.cut_short > 0, "{report:?}");
    }
}
