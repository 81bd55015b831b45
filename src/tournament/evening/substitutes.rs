//! The bots that came into an evening's games after the draw. Only the games know of them.

use std::collections::HashMap;

use super::ranking::seated;
use super::{Evening, Ranking};
use crate::log::{BotPin, GameLog, Hash, add_bots};

/// Each seat's bots, by the game's commitment and id.
#[derive(Default)]
pub(crate) struct Substitutes(HashMap<(Hash, String), Vec<Vec<BotPin>>>);

impl Substitutes {
    /// Games may come in any order, and more than once.
    pub(crate) fn add(&mut self, log: &GameLog) {
        let Some(commitment) = log.header().commitment() else { return };
        let bots = log.bots();
        let first = log.header().setup().players.iter().map(|player| player.bot.as_slice());
        if !first.eq(bots.iter().map(Vec::as_slice)) {
            let known = self.0.entry((commitment, log.id().into())).or_default();
            known.resize(bots.len(), Vec::new());
            known.iter_mut().zip(&bots).for_each(|(known, bots)| add_bots(known, bots));
        }
    }

    /// Names each in the line of the player whose seat it had.
    pub(crate) fn name_in(&self, ranking: &mut Ranking, evening: &Evening) {
        let rounds = evening.rounds().iter();
        for (table, seats) in
            rounds.flat_map(|round| round.tables.iter().zip(evening.credited(round)))
        {
            let key = (evening.opening().hash(), table.game.clone());
            let Some(bots) = self.0.get(&key) else { continue };
            for (seat, member) in seated(&seats) {
                let id = &evening.members()[member].id;
                if let Some(line) = ranking.standings.iter_mut().find(|line| line.id == *id) {
                    add_bots(&mut line.bots, bots.get(seat).into_iter().flatten());
                }
            }
        }
    }
}
