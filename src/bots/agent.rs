use std::fmt;
use std::time::Duration;

use super::bot::{Plan, decision_key, working_time};
use super::clock::Deadline;
use super::knowledge::Knowledge;
use super::sampler::Sampler;
use super::study::Study;
use super::{Bot, BotError, Decision, greedy, random};
use crate::deal::{Draws, Seed};
use crate::engine::{Game, Phase, View};

/// How many times the play is imagined up to the agent's next turn.
const FORECASTS: u64 = 32;
/// How many of the positions that come up so are worked on.
const FUTURES: usize = 12;

/// A bot in live play. It keeps a deadline, and can think while it waits.
///
/// Pondering only finishes worlds sooner, so its decisions replay from their receipts like any other,
/// if the game pins [`Agent::bot`] and the key is [`crate::log::GameLog::bot_key`]. Without pondering,
/// [`super::Turn`] sees to both.
///
/// ```
/// use std::time::Duration;
///
/// use amerikaner_replay::bots::Agent;
/// use amerikaner_replay::{Deals, Game, Rules, Seed};
///
/// let game = Game::new(Rules::STANDARD, Deals::Seeded(Seed::for_simulation(1)))?;
/// let view = game.view(game.table().turn().unwrap());
/// let mut agent = Agent::new("pimc".parse()?, Seed::for_simulation(2));
/// agent.ponder(&view, Duration::from_millis(5));
/// assert!(game.apply(agent.decide(&view)?.action).is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Agent {
    bot: Bot,
    key: Seed,
    /// The view that `bank` was chosen for.
    pondered: Option<View>,
    /// The positions being worked on, each with how often it was foreseen.
    bank: Vec<(View, u32, Study)>,
}

impl Agent {
    /// An agent for the seat whose key this is. It plays as [`Bot::live`] does, so that is the bot to pin.
    pub fn new(bot: Bot, key: Seed) -> Agent {
        Agent { bot: bot.live(), key, pondered: None, bank: Vec::new() }
    }

    /// The bot that the game's header must pin.
    pub fn bot(&self) -> &Bot {
        &self.bot
    }

    /// The move, within the bot's time budget.
    pub fn decide(&mut self, view: &View) -> Result<Decision, BotError> {
        self.decide_within(view, self.bot.time_budget().unwrap_or_default())
    }

    /// The move, within this time. With no time at all it is made from what was pondered.
    pub fn decide_within(&mut self, view: &View, time: Duration) -> Result<Decision, BotError> {
        let deadline = working_time(time);
        let plan = match self.bank.iter().position(|(banked, ..)| banked == view) {
            Some(at) => Plan::Study(self.bank.swap_remove(at).2),
            None => self.bot.plan(view, &self.key)?,
        };
        self.pondered = None;
        Ok(plan.carry_out(deadline))
    }

    /// Works for at most this long: on its move if it is to act, and otherwise on the positions
    /// that may come next. It returns whether there is more to do for this view.
    pub fn ponder(&mut self, view: &View, time: Duration) -> bool {
        let deadline = working_time(time);
        if self.pondered.as_ref() != Some(view) && !self.choose_futures(view, deadline) {
            return true;
        }
        loop {
            // The likelier a position is, the more worlds it gets.
            let open = self.bank.iter_mut().filter(|(.., study)| !study.is_complete());
            let Some((.., study)) = open
                .min_by_key(|(_, weight, study)| (study.worlds() + 1) * FORECASTS as u32 / weight)
            else {
                return false;
            };
            if deadline.has_passed() {
                return true;
            }
            study.work(study.worlds() + 8, deadline);
        }
    }

    /// Returns whether there was time to choose them all.
    fn choose_futures(&mut self, view: &View, deadline: Deadline) -> bool {
        let mut futures =
            if view.is_to_act() { vec![(*view, 1)] } else { forecast(view, &self.key) };
        futures.sort_by_key(|&(_, weight)| std::cmp::Reverse(weight));
        futures.truncate(FUTURES);
        self.bank.retain(|(banked, ..)| futures.iter().any(|(future, _)| future == banked));
        for (future, weight) in futures {
            if let Some((_, banked_weight, _)) =
                self.bank.iter_mut().find(|(banked, ..)| *banked == future)
            {
                *banked_weight = weight;
            } else if deadline.has_passed() {
                return false;
            } else if let Ok(Plan::Study(study)) = self.bot.plan(&future, &self.key) {
                self.bank.push((future, weight, study));
            }
        }
        self.pondered = Some(*view);
        true
    }
}

/// The seat's views at its next turn, as the others play on in sampled worlds, and how often each comes.
fn forecast(view: &View, key: &Seed) -> Vec<(View, u32)> {
    let Some(known) = Knowledge::of_seat(view).filter(|_| view.table().turn().is_some()) else {
        return Vec::new();
    };
    let (sampler, key) = (Sampler::new(&known), decision_key(view, key));
    let mut futures: Vec<(View, u32)> = Vec::new();
    for number in 0..FORECASTS {
        let key = key.derive("forecast", number);
        let world = sampler.draw(&mut Draws::new(&key));
        let mut game = Game::imagined(view.table(), world.hands, world.face_down);
        while let Some(seat) = game.table().turn().filter(|&seat| seat != known.seat) {
            let their_view = game.view(seat);
            let theirs = Knowledge::of(&their_view).expect("it is their turn");
            // People do not play as `greedy` does, so some futures are left to chance.
            let action = if number % 4 == 3 {
                random::decide(&theirs, &key)
            } else {
                greedy::decide(&theirs)
            };
            game.advance(action).expect("our bots make legal moves");
        }
        // A kitty cannot be foreseen.
        let future = game.view(known.seat);
        match futures.iter_mut().find(|(other, _)| *other == future) {
            Some((_, weight)) => *weight += 1,
            None if future.is_to_act() && future.table().phase() != Phase::Discard => {
                futures.push((future, 1))
            }
            None => {}
        }
    }
    futures
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent").field("bot", &self.bot).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Deals, Game, Rules, Seat};

    const AMPLE: Duration = Duration::from_secs(600);
    const QUICK_BOTS: &[&str] = &["pimc:worlds=3:exact=4", "master:worlds=3", "expert:worlds=3"];

    fn bot(name: &str) -> Bot {
        name.parse().unwrap()
    }

    impl Agent {
        fn banked(&self, view: &View) -> u32 {
            self.bank
                .iter()
                .find(|(banked, ..)| banked == view)
                .map_or(0, |(.., study)| study.worlds())
        }
    }

    #[test]
    fn pondering_off_turn_has_the_answer_ready() {
        for name in QUICK_BOTS {
            let (own, greedy, key) =
                (Seat::new(0).unwrap(), bot("greedy"), Seed::for_simulation(5));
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
}
