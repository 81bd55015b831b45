//! Which bots have had a hand in a game.

use super::kinds::Effect;
use super::{BotPin, GameLog};

/// Adds those that are not there yet.
pub(crate) fn add_bots<'a>(bots: &mut Vec<BotPin>, more: impl IntoIterator<Item = &'a BotPin>) {
    for bot in more {
        if !bots.contains(bot) {
            bots.push(bot.clone());
        }
    }
}

impl GameLog {
    /// For each seat, the bots that have sat there or have moved for it when its time was out.
    pub(crate) fn bots(&self) -> Vec<Vec<BotPin>> {
        let first = self.header().setup().players.iter();
        let mut bots: Vec<_> = first.map(|player| Vec::from_iter(player.bot.clone())).collect();
        if self.revision() == self.actions() {
            return bots;
        }
        let mut stand_in = None;
        for (entry, _) in self.entries() {
            match entry.change.effect() {
                Effect::Seat(seat, player) => add_bots(&mut bots[seat.index()], &player.bot),
                Effect::SetClock(clock) => stand_in = Some(clock.stand_in.clone()),
                Effect::TimeOut(action) => action
                    .seat()
                    .iter()
                    .for_each(|seat| add_bots(&mut bots[seat.index()], &stand_in)),
                _ => {}
            }
        }
        bots
    }
}
