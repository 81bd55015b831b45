//! Evenings added up, by the players' ids.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use serde::Serialize;

use super::ranking::ahead_of_each;
use super::{Evening, Placing, Ranking, Score};
use crate::rules::MAX_SEATS;

/// One player's line in a season, with her record.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Career {
    /// From 1. Players that nothing separates share a rank.
    pub rank: usize,
    /// The player's id.
    pub id: String,
    /// Her name on her latest evening.
    pub name: String,
    /// The sum of her best evenings' scores.
    pub score: Score,
    /// The evenings that she played, oldest first.
    pub evenings: Vec<Appearance>,
    /// Her games on all of them.
    pub games: u32,
    /// The games that she won.
    pub wins: u32,
    /// How often she came first at her table, second, and so on.
    pub places: [u32; MAX_SEATS],
    /// The contracts that she declared.
    pub bids: u32,
    /// Those that she made.
    pub made: u32,
}

/// One player's result on one evening.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Appearance {
    /// The tournament's name.
    pub name: String,
    /// Her rank there.
    pub rank: usize,
    /// From 0 to 100: the share of the evening's other players that she finished ahead of.
    pub score: Score,
    /// Whether it is among her best.
    pub counts: bool,
}

/// The standings of several evenings. The order is by score, then evenings won, then games won.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Season {
    /// The evenings that count, oldest first.
    pub evenings: Vec<String>,
    /// Those that do not, since they are not closed.
    pub left_out: Vec<String>,
    /// The players, best first.
    pub standings: Vec<Career>,
}

impl Season {
    /// Adds up the closed evenings. With `best`, only that many of each player's count. Ranks are
    /// compared and not scores, so evenings of any length, size and scoring weigh the same.
    pub fn of(evenings: &[(Evening, Ranking)], best: Option<NonZeroUsize>) -> Season {
        let (mut closed, open): (Vec<_>, Vec<_>) =
            evenings.iter().partition(|(evening, _)| evening.is_closed());
        closed.sort_by_key(|(evening, _)| (evening.opening().time(), evening.name()));
        let mut careers = BTreeMap::<&str, Career>::new();
        for (evening, ranking) in &closed {
            let players = || ranking.standings.iter().filter(|player| player.games > 0);
            for player in players() {
                let others = players().filter(|other| other.id != player.id);
                let score = Score::share(others.map(|other| other.rank.cmp(&player.rank)));
                careers.entry(&player.id).or_default().add(evening.name(), player, score);
            }
        }
        let mut standings: Vec<_> = careers.into_values().collect();
        standings
            .iter_mut()
            .for_each(|career| career.count_best(best.map_or(usize::MAX, NonZeroUsize::get)));
        let merit = |career: &Career| {
            Reverse((
                career.score,
                career.evenings.iter().filter(|evening| evening.rank == 1).count(),
                career.wins,
            ))
        };
        let ahead = ahead_of_each(&Vec::from_iter(standings.iter().map(merit)));
        standings.iter_mut().zip(ahead).for_each(|(career, ahead)| career.rank = ahead + 1);
        standings.sort_by(|a, b| (a.rank, &a.name).cmp(&(b.rank, &b.name)));
        let names = |some: Vec<&(Evening, Ranking)>| {
            some.iter().map(|(evening, _)| evening.name().into()).collect()
        };
        Season { evenings: names(closed), left_out: names(open), standings }
    }
}

impl Career {
    fn add(&mut self, evening: &str, player: &Placing, score: Score) {
        (self.id, self.name) = (player.id.clone(), player.name.clone());
        self.evenings.push(Appearance {
            name: evening.into(),
            rank: player.rank,
            score,
            counts: false,
        });
        (self.games, self.wins) = (self.games + player.games, self.wins + player.wins);
        (self.bids, self.made) = (self.bids + player.bids, self.made + player.made);
        self.places.iter_mut().zip(player.places).for_each(|(sum, more)| *sum += more);
    }

    fn count_best(&mut self, count: usize) {
        let mut by_score: Vec<_> = self.evenings.iter_mut().collect();
        by_score.sort_by_key(|evening| Reverse(evening.score));
        for evening in by_score.into_iter().take(count) {
            evening.counts = true;
            self.score += evening.score;
        }
    }
}
