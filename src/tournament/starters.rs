//! Whose result a seat's is, when others have sat there too.

use crate::lang::Lang;
use crate::log::{Change, GameLog, Player};
use crate::rules::Seat;

/// The player who started in a seat, and those who took it over.
pub(super) struct Starter {
    pub(super) name: String,
    /// As a note calls them, each once.
    pub(super) substitutes: Vec<String>,
}

/// One for each seat. A seat that was opened without a name belongs to whoever had it at its first move.
pub(super) fn starters(log: &GameLog) -> Vec<Starter> {
    let setup = log.header().setup();
    let mut sitters: Vec<Vec<Player>> =
        setup.players.iter().map(|player| vec![player.clone()]).collect();
    let mut is_open: Vec<bool> = setup.players.iter().map(|player| player.name.is_none()).collect();
    for (entry, _) in log.entries() {
        if let Some(seat) = entry.action().and_then(|action| action.seat()) {
            is_open[seat.index()] = false;
        } else if let Change::Player { seat, player } | Change::Substitute { seat, player, .. } =
            entry.change
        {
            if is_open[seat.index()] {
                sitters[seat.index()].clear();
            }
            sitters[seat.index()].push(player);
        }
    }
    setup.rules.seats().zip(&sitters).map(|(seat, sitters)| starter(seat, sitters)).collect()
}

fn starter(seat: Seat, sitters: &[Player]) -> Starter {
    let others = sitters.iter().filter(|player| **player != sitters[0]);
    let mut substitutes: Vec<String> = others
        .map(|player| match (&player.bot, &player.name) {
            (Some(bot), _) => format!("the bot {:?}", bot.to_string()),
            (None, Some(name)) => format!("{name:?}"),
            (None, None) => "someone with no name".to_owned(),
        })
        .collect();
    substitutes.sort_unstable();
    substitutes.dedup();
    Starter { name: sitters[0].label(seat, Lang::English), substitutes }
}
