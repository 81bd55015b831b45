//! A first look at the games, which decides what the audit is asked for.

use amerikaner_replay::Lang;
use amerikaner_replay::log::{GameLog, RecordKind};
use amerikaner_replay::tournament::{Checkpoint, Standing, Standings};
use amerikaner_replay::verify::{Audit, Item};
use serde_json::{Value, json};

use super::pile::{self, Pile};

pub struct Survey {
    /// A line for each game that can be shown.
    pub games: Vec<Value>,
    pub has_evening: bool,
    /// What the bots' receipts ask for.
    pub worlds: u64,
    /// Those of a whole schedule, unless its games contradict each other.
    pub standings: Option<Vec<Standing>>,
}

impl Survey {
    pub fn of(pile: &Pile<'_>) -> Survey {
        let (mut games, mut has_evening) = (Vec::new(), false);
        let schedule = pile.proofs.schedule.as_ref().map(|schedule| schedule.hash());
        let mut standings = schedule.map(|_| Standings::default());
        for (file, source) in pile.sources().enumerate() {
            pile::for_each(source, |item| match item {
                Item::Record(record) => has_evening |= record.kind() == RecordKind::Tournament,
                Item::Game(game) => {
                    let Some(log) = &game.log else { return };
                    games.push(line(file, log, game.problem.is_none(), pile.lang));
                    if log.header().commitment() == schedule {
                        standings.take_if(|standings| standings.add(log).is_err());
                    }
                }
                _ => {}
            });
        }
        let mut options = pile.options(None);
        options.bots = true;
        let mut audit = Audit::new(options);
        let worlds = pile.sources().fold(0, |_, source| audit.foresee(source));
        Survey { games, has_evening, worlds, standings: standings.map(|it| it.table()) }
    }

    /// Whether the checkpoint speaks of all that is here.
    pub fn is_covered_by(&self, checkpoint: &Checkpoint) -> bool {
        checkpoint.only_game().is_none_or(|id| self.games.iter().all(|game| game["id"] == id))
    }
}

fn line(file: usize, log: &GameLog, is_valid: bool, lang: Lang) -> Value {
    let table = log.game().table();
    let players = table.rules().seats().map(|seat| log.player_name(seat, lang));
    json!({
        "file": file,
        "id": log.id(),
        "valid": is_valid,
        "status": log.status().name(),
        "players": Vec::from_iter(players),
        "scores": table.scores(),
    })
}
