//! An evening's standings, from its log and its games. Frozen, and specified in `docs/evenings.md`.

use std::cmp::Reverse;

use serde::Serialize;

use super::{Evening, Score, Scoring};
use crate::log::outcome::Outcome;
use crate::log::{BotPin, Status, add_bots};
use crate::rules::{MAX_SEATS, Points};

/// One player's line in an evening's standings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Placing {
    /// From 1. Players that nothing separates share a rank.
    pub rank: usize,
    /// The player's id.
    pub id: String,
    /// Her name.
    pub name: String,
    /// Her name, with her id if another has that name too.
    pub label: String,
    /// The sum of her scores in the rounds before the final.
    pub score: Score,
    /// In duplicate play, the sum of her leads in points over the same seat at the other tables.
    pub margin: Score,
    /// Her place in the final, if she played one that counts.
    #[serde(rename = "final")]
    pub final_place: Option<usize>,
    /// Her points in all games that count, with the adjustments.
    pub points: Points,
    /// What rulings added or took.
    pub adjustments: Points,
    /// The games that she won.
    pub wins: u32,
    /// The games of hers that count.
    pub games: u32,
    /// Her highest score at the table in one of them.
    pub best: Option<Points>,
    /// The rounds before the final that she was not drawn in, or was absent from.
    pub missed: u32,
    /// How often she came first at her table, second, and so on.
    pub places: [u32; MAX_SEATS],
    /// The contracts that she declared.
    pub bids: u32,
    /// Those that she made.
    pub made: u32,
    /// Each bot that has played under her name or in her seat, in any round.
    pub bots: Vec<BotPin>,
}

/// An evening's standings.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ranking {
    /// How they were scored.
    pub scoring: Scoring,
    /// The players, best first. Once the evening is closed, those who were never drawn are left out.
    pub standings: Vec<Placing>,
    /// The games that gave no scores, and where they stand. While a table of a duplicate round is
    /// playing, or may play on, all its games are here.
    pub left_out: Vec<(String, Status)>,
    /// Those of them that were erased. They count as void, but a closing's ranks and scores stand.
    pub erased: Vec<String>,
}

impl Scoring {
    /// What ranks the players, after the final: a key of [`Placing`], and then its tie-breaks.
    pub fn order(self) -> &'static [&'static str] {
        match self {
            Scoring::Placement => &["score", "wins", "points"],
            Scoring::Points => &["points", "wins", "best"],
            Scoring::Duplicate => &["score", "margin"],
        }
    }

    /// The greater is the better. One who has no result at all comes last, also behind negative points.
    fn merit(self, player: &Placing) -> (bool, Score, i64, Option<Points>) {
        let (has_result, wins) = (player.games > 0 || player.score > Score(0), player.wins.into());
        match self {
            Scoring::Placement => (has_result, player.score, wins, Some(player.points)),
            Scoring::Points => (has_result, player.score, wins, player.best),
            Scoring::Duplicate => (has_result, player.score, player.margin.0, None),
        }
    }
}

impl Placing {
    fn count(&mut self, game: &Outcome, seat: usize) {
        let own = &game.seats[seat];
        self.points += own.points();
        self.adjustments += own.adjustment;
        self.wins += u32::from(game.is_won_by(seat));
        self.games += 1;
        self.best = self.best.max(Some(own.score));
        self.places[game.place(seat) - 1] += 1;
        (self.bids, self.made) = (self.bids + own.bids, self.made + own.made);
    }
}

/// For each key, how many are less.
pub(super) fn ahead_of_each<K: Ord>(keys: &[K]) -> Vec<usize> {
    let mut sorted: Vec<&K> = keys.iter().collect();
    sorted.sort_unstable();
    keys.iter().map(|key| sorted.partition_point(|other| *other < key)).collect()
}

/// The standings, in the order of the members' numbers.
pub(crate) struct Tally {
    players: Vec<Placing>,
    /// The less is the better.
    keys: Vec<(usize, usize)>,
    left_out: Vec<(String, Status)>,
    /// Whether a final has been played that counts.
    pub(crate) is_decided: bool,
}

impl Evening {
    /// `games` are those of the first rounds, or of all, in order. Each has its table's number of seats.
    /// Only the log's first `entries` say whose they are.
    pub(crate) fn tally(&self, games: &[Outcome], entries: usize) -> Tally {
        self.tally_beside(games, entries, None)
    }

    /// The stopped tables of the round `may_resume` are not taken to be over.
    fn tally_beside(
        &self,
        mut games: &[Outcome],
        entries: usize,
        may_resume: Option<u32>,
    ) -> Tally {
        let new = |member: &super::Member| Placing {
            id: member.id.clone(),
            name: member.name.clone(),
            ..Placing::default()
        };
        let (mut players, mut left_out, mut decider) =
            (Vec::from_iter(self.members().iter().map(new)), Vec::new(), None);
        for round in self.rounds() {
            let Some(own) = games.split_off(..round.tables.len()) else { break };
            let is_playing = |game: &Outcome| {
                game.status == Status::Running
                    || (game.is_suspended && may_resume == Some(round.number))
            };
            let is_hidden = self.shares_deals(round) && own.iter().any(is_playing);
            let uncounted = round
                .tables
                .iter()
                .zip(own)
                .filter(|(_, game)| is_hidden || !game.status.gives_scores());
            left_out.extend(uncounted.map(|(table, game)| (table.game.clone(), game.status)));
            let mut tables = self.credited_at(round, entries);
            let is_void = !self.opening().is_first_version()
                && own
                    .iter()
                    .all(|game| game.status != Status::Running && !game.status.gives_scores());
            if round.is_final {
                decider =
                    decider.or(own[0].status.gives_scores().then(|| (tables.remove(0), &own[0])));
            } else if !is_hidden && !is_void {
                self.score_round(&tables, own, &mut players);
            }
        }
        let merits: Vec<_> =
            players.iter().map(|player| Reverse(self.terms().scoring.merit(player))).collect();
        let mut keys: Vec<_> =
            ahead_of_each(&merits).into_iter().map(|ahead| (usize::MAX, ahead)).collect();
        for (table, game) in decider.iter() {
            for (seat, member) in seated(table) {
                if game.seats[seat].is_absent {
                    keys[member].0 = MAX_SEATS + 1;
                } else {
                    players[member].count(game, seat);
                    (keys[member].0, players[member].final_place) =
                        (game.place(seat), Some(game.place(seat)));
                }
            }
        }
        players
            .iter_mut()
            .zip(ahead_of_each(&keys))
            .for_each(|(player, ahead)| player.rank = ahead + 1);
        Tally { players, keys, left_out, is_decided: decider.is_some() }
    }

    fn score_round(
        &self,
        tables: &[Vec<Option<usize>>],
        games: &[Outcome],
        players: &mut [Placing],
    ) {
        let scoring = self.terms().scoring;
        players.iter_mut().for_each(|player| player.missed += 1);
        for (nth, (table, game)) in tables.iter().zip(games).enumerate() {
            for (seat, member) in seated(table).filter(|&(seat, _)| !game.seats[seat].is_absent) {
                let player = &mut players[member];
                player.missed -= 1;
                if !game.status.gives_scores() {
                    // It is not her fault that the game does not count.
                    if game.status != Status::Running && scoring != Scoring::Points {
                        player.score += Score::AVERAGE;
                    }
                    continue;
                }
                player.count(game, seat);
                match scoring {
                    Scoring::Placement => player.score += game.placement(seat),
                    Scoring::Points => player.score += Score::of_points(game.seats[seat].points()),
                    Scoring::Duplicate => {
                        let (share, lead) =
                            game.duplicate(seat, games[..nth].iter().chain(&games[nth + 1..]));
                        player.score += share;
                        player.margin += lead;
                    }
                }
            }
        }
    }

    /// It names the bots that were drawn. `Substitutes::name_in` adds the others.
    pub(crate) fn ranking(&self, games: &[Outcome]) -> Ranking {
        let may_resume = self.present_round().map(|round| round.number);
        let Tally { mut players, left_out, .. } = self.tally_beside(games, usize::MAX, may_resume);
        players.iter_mut().zip(self.labels()).for_each(|(player, label)| player.label = label);
        let erased = self.tables().zip(games).filter(|(_, game)| game.is_erased);
        let erased = Vec::from_iter(erased.map(|(table, _)| table.game.clone()));
        if let Some(closing) = self.closings.last().filter(|_| !erased.is_empty()) {
            for (player, &(rank, score)) in players.iter_mut().zip(&closing.standings) {
                (player.rank, player.score) = (rank.into(), Score(score));
            }
        }
        let mut is_drawn = vec![false; players.len()];
        for round in self.rounds() {
            for (_, member) in round.tables.iter().flat_map(|table| seated(&table.seats)) {
                is_drawn[member] = true;
                add_bots(&mut players[member].bots, &self.player_in(round, Some(member)).bot);
            }
        }
        for number in (0..players.len()).filter(|&number| !is_drawn[number]) {
            players[number].bots.extend(self.members()[number].bot.clone());
        }
        if self.has_ended() {
            // One who was never drawn is ahead of nobody, so the others keep the ranks that the closing states.
            players = players
                .into_iter()
                .zip(is_drawn)
                .filter_map(|(player, is_drawn)| is_drawn.then_some(player))
                .collect();
        }
        players.sort_by(|a, b| (a.rank, &a.name, &a.id).cmp(&(b.rank, &b.name, &b.id)));
        Ranking { scoring: self.terms().scoring, standings: players, left_out, erased }
    }
}

/// Each seat that has a member, with her number.
pub(super) fn seated(seats: &[Option<usize>]) -> impl Iterator<Item = (usize, usize)> {
    seats.iter().enumerate().filter_map(|(seat, member)| Some((seat, (*member)?)))
}

impl Tally {
    /// As a roll call states them.
    pub(crate) fn ranks(&self, present: &[u16]) -> Vec<u16> {
        let keys: Vec<_> = present.iter().map(|&member| self.keys[usize::from(member)]).collect();
        ahead_of_each(&keys).into_iter().map(|ahead| ahead as u16).collect()
    }

    /// As a closing states them.
    pub(crate) fn standings(&self) -> Vec<(u16, i64)> {
        self.players.iter().map(|player| (player.rank as u16, player.score.0)).collect()
    }
}

impl Serialize for Ranking {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct LeftOut<'a> {
            id: &'a str,
            status: &'static str,
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            erased: bool,
        }
        let left_out: Vec<_> = self
            .left_out
            .iter()
            .map(|(id, status)| LeftOut {
                id,
                status: status.name(),
                erased: self.erased.contains(id),
            })
            .collect();
        crate::json::object!(out, {
            "scoring": self.scoring.name(),
            "order": self.scoring.order(),
            "standings": self.standings,
            "leftOut": left_out,
        })
    }
}
