//! The games that can be opened, and the standings of each whole schedule.

use amerikaner_replay::log::GameLog;
use amerikaner_replay::tournament::{Standing, Standings};
use amerikaner_replay::verify::Item;
use amerikaner_replay::{Lang, Points};
use serde::Serialize;

use super::pile::{self, Pile};

pub struct Survey {
    pub games: Vec<GameLine>,
    /// Those whose games are here, and do not contradict each other.
    pub schedules: Vec<Schedule>,
}

#[derive(Serialize)]
pub struct GameLine {
    file: usize,
    id: String,
    valid: bool,
    status: &'static str,
    players: Vec<String>,
    scores: Vec<Points>,
}

#[derive(Serialize)]
pub struct Schedule {
    name: String,
    standings: Vec<Standing>,
}

impl Survey {
    pub fn of(pile: &Pile<'_>) -> Survey {
        let mut games = Vec::new();
        let mut schedules = Vec::from_iter(
            pile.evidence.schedules.iter().map(|it| (it, it.hash(), Standings::default())),
        );
        for (file, source) in pile.sources().enumerate() {
            pile::for_each(source, |item| {
                let Item::Game(game) = item else { return };
                let Some(log) = &game.log else { return };
                games.push(line(file, log, game.problem.is_none(), pile.lang));
                schedules.retain_mut(|(_, hash, standings)| {
                    log.header().commitment() != Some(*hash) || standings.add(log).is_ok()
                });
            });
        }
        let tables = schedules
            .iter()
            .map(|(schedule, _, standings)| (&schedule.plan().name, standings.table()));
        let schedules = tables
            .filter(|(_, table)| !table.is_empty())
            .map(|(name, table)| Schedule { name: name.clone(), standings: table });
        Survey { games, schedules: schedules.collect() }
    }
}

fn line(file: usize, log: &GameLog, is_valid: bool, lang: Lang) -> GameLine {
    let table = log.game().table();
    let players = table.rules().seats().map(|seat| log.player_name(seat, lang));
    GameLine {
        file,
        id: log.id().into(),
        valid: is_valid,
        status: log.status().name(),
        players: Vec::from_iter(players),
        scores: table.scores().to_vec(),
    }
}
