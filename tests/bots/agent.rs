use std::time::Duration;

use amerikaner_replay::bots::Agent;
use amerikaner_replay::*;

use crate::{QUICK_BOTS, audit, bot, one_round, record};

const AMPLE: Duration = Duration::from_secs(600);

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

#[test]
fn pondering_off_turn_has_the_answer_ready() {
    for name in QUICK_BOTS {
        let (own, greedy, key) = (Seat::new(0).unwrap(), bot("greedy"), Seed::for_simulation(5));
        let mut game = Game::new(Rules::STANDARD, Deals::Seeded(key)).unwrap();
        let (mut agent, mut ready) = (Agent::new(bot(name), key), 0);
        while let Some(seat) = game.table().turn() {
            let view = game.view(own);
            if seat != own {
                assert!(!agent.ponder(&view, AMPLE));
            } else if agent.banked(&view) > 0 {
                ready += 1;
                assert_eq!(
                    agent.decide_within(&view, Duration::ZERO),
                    bot(name).decide(&view, &key)
                );
            }
            game.advance(greedy.decide(&game.view(seat), &key).unwrap().action).unwrap();
        }
        assert!(ready >= 3, "{name}: only {ready} positions were foreseen");
    }
}

#[test]
fn pondering_banks_worlds_across_calls() {
    let game = Game::new(Rules::STANDARD, Deals::Original(3)).unwrap();
    let (view, key) = (game.view(game.table().turn().unwrap()), Seed::for_simulation(1));
    let bot = bot("pimc:worlds=400");
    let mut agent = Agent::new(bot.clone(), key);
    let mut banked = vec![0];
    while agent.ponder(&view, Duration::from_millis(1) * banked.len() as u32) {
        banked.push(agent.banked(&view));
    }
    assert!(banked.is_sorted() && agent.banked(&view) == 400);
    assert_eq!(agent.decide_within(&view, Duration::ZERO), bot.decide(&view, &key));
}
