//! Evenings added up, by the players' ids in their clubs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::num::NonZeroUsize;

use serde::Serialize;

use super::ranking::ahead_of_each;
use super::{Evening, Placing, Ranking, Score};
use crate::log::{BotPin, Hash, add_bots};
use crate::rules::MAX_SEATS;
use crate::tournament::folded;
use crate::tournament::people::{Identities, told_apart};

/// One player's line in a season, with her record.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Career {
    /// From 1. Players that nothing separates share a rank.
    pub rank: usize,
    /// The player's id.
    pub id: String,
    /// Her name in the club's register, or else on her latest evening.
    pub name: String,
    /// Her name, with her id if another has that name too.
    pub label: String,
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
    /// The public keys of the clubs that she played in.
    pub clubs: Vec<String>,
    /// Each bot that has played under her name or in her seat.
    pub bots: Vec<BotPin>,
}

/// One player's result on one evening.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Appearance {
    /// The tournament's name.
    pub name: String,
    /// The hash that tells it from others of that name.
    pub commitment: Hash,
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
    /// Those that do not, since they are not closed, were called off, or a game of theirs is erased.
    pub left_out: Vec<String>,
    /// Those of them that have lost a game to an erasure, and so cannot be audited.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub erased: Vec<String>,
    /// Those of them that were called off.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cancelled: Vec<String>,
    /// The public keys that opened the evenings that count. Each stands for a club.
    pub clubs: Vec<String>,
    /// The players, best first.
    pub standings: Vec<Career>,
}

impl Season {
    /// Adds up the closed evenings that have all their games. With `best`, only that many of each player's count. Ranks are
    /// compared and not scores, so evenings of any length, size and scoring weigh the same.
    ///
    /// An id belongs to the club whose key opened the evening. Under two keys it is one person's only
    /// if the name is the same too. The club's register says which ids are one person's.
    pub fn of(evenings: &[(Evening, Ranking)], best: Option<NonZeroUsize>) -> Season {
        let (mut closed, others): (Vec<_>, Vec<_>) =
            evenings.iter().partition(|(evening, ranking)| {
                evening.is_closed() && !evening.is_cancelled() && ranking.erased.is_empty()
            });
        closed.sort_by_key(|(evening, _)| (evening.opening().time(), evening.name()));
        let taken_along = registers(evenings);
        let results = Vec::from_iter(closed.iter().map(|(evening, ranking)| {
            let register = evening.register.as_deref().unwrap_or(&taken_along[&club_of(evening)]);
            (evening, players(evening, ranking, register))
        }));
        let people = People::of(&results);
        let (mut careers, mut clubs) = (BTreeMap::<_, Career>::new(), Vec::new());
        for (evening, players) in &results {
            let club = club_of(evening);
            for player in players {
                let others = players.iter().filter(|other| other.id != player.id);
                let score = Score::share(others.map(|other| other.rank.cmp(&player.rank)));
                let career =
                    careers.entry((&player.id, people.number(&player.id, &club))).or_default();
                career.add(evening, player, score);
                add_club(&mut career.clubs, &club);
            }
            add_club(&mut clubs, &club);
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
        let labels = told_apart(standings.iter().map(|career| (&*career.id, &*career.name)), false);
        standings.iter_mut().zip(labels).for_each(|(career, label)| career.label = label);
        standings.sort_by(|a, b| (a.rank, &a.name).cmp(&(b.rank, &b.name)));
        let names = |some: Vec<&(Evening, Ranking)>| {
            some.iter().map(|(evening, _)| evening.name().into()).collect()
        };
        let erased =
            names(others.iter().copied().filter(|(_, it)| !it.erased.is_empty()).collect());
        let cancelled = names(others.iter().copied().filter(|(it, _)| it.is_cancelled()).collect());
        Season {
            evenings: names(closed),
            left_out: names(others),
            erased,
            cancelled,
            clubs,
            standings,
        }
    }
}

/// For each evening, who its members are: an id, which of its bearers she is, and her name.
#[cfg(feature = "server")]
pub(crate) fn identities(evenings: &[(Evening, Ranking)]) -> Vec<Vec<((String, usize), String)>> {
    let taken_along = registers(evenings);
    let register_of = |evening: &Evening| {
        evening.register.clone().unwrap_or_else(|| taken_along[&club_of(evening)].clone().into())
    };
    let results = Vec::from_iter(
        evenings
            .iter()
            .map(|(evening, ranking)| (evening, players(evening, ranking, &register_of(evening)))),
    );
    let people = People::of(&results);
    let members = |evening: &Evening| {
        let (register, club) = (register_of(evening), club_of(evening));
        let identity = |member: &super::Member| {
            let id = register.person_at(evening.opening(), &member.id);
            let bearer =
                people.0.get(id).and_then(|all| all.iter().position(|it| it.clubs.contains(&club)));
            (
                (id.to_owned(), bearer.unwrap_or(usize::MAX)),
                register.name(id).unwrap_or(&member.name).to_owned(),
            )
        };
        evening.members().iter().map(identity).collect()
    };
    evenings.iter().map(|(evening, _)| members(evening)).collect()
}

/// For each club, as much of its register as its closings took along.
fn registers(evenings: &[(Evening, Ranking)]) -> HashMap<String, Identities> {
    let mut clubs = HashMap::<_, BTreeMap<_, _>>::new();
    for (evening, _) in evenings {
        let entries = evening.mended.register.iter().filter(|_| evening.is_closed());
        clubs
            .entry(club_of(evening))
            .or_default()
            .extend(entries.map(|it| ((it.number, it.time), it.clone())));
    }
    clubs.into_iter().map(|(club, entries)| (club, entries.into_values().collect())).collect()
}

/// Those with a game that counts, as the register knows them. Nobody else is in a share. One who was
/// checked in twice has the better of her places.
fn players(evening: &Evening, ranking: &Ranking, register: &Identities) -> Vec<Placing> {
    let mut players = Vec::<Placing>::new();
    for player in ranking.standings.iter().filter(|player| player.games > 0) {
        let id = register.person_at(evening.opening(), &player.id);
        if players.iter().all(|known| known.id != id) {
            let name = register.name(id).unwrap_or(&player.name).to_owned();
            players.push(Placing { id: id.to_owned(), name, ..player.clone() });
        }
    }
    players
}

fn club_of(evening: &Evening) -> String {
    evening.opening().key().to_string()
}

fn add_club(clubs: &mut Vec<String>, club: &String) {
    if !clubs.contains(club) {
        clubs.push(club.clone());
    }
}

/// The different people who have each id.
struct People<'a>(HashMap<&'a str, Vec<Person>>);

struct Person {
    clubs: BTreeSet<String>,
    names: BTreeSet<String>,
}

impl<'a> People<'a> {
    fn of(evenings: &'a [(&Evening, Vec<Placing>)]) -> People<'a> {
        let mut people = HashMap::<_, Vec<Person>>::new();
        for (evening, players) in evenings {
            let club = club_of(evening);
            for player in players {
                let (name, bearers) =
                    (folded(&player.name), people.entry(&*player.id).or_default());
                let mut person =
                    Person { clubs: [club.clone()].into(), names: [name.clone()].into() };
                // An evening can show that two who seemed different are one.
                for same in bearers.extract_if(.., |known| {
                    known.clubs.contains(&club) || known.names.contains(&name)
                }) {
                    person.clubs.extend(same.clubs);
                    person.names.extend(same.names);
                }
                bearers.push(person);
            }
        }
        People(people)
    }

    /// Which of those with this id is the club's.
    fn number(&self, id: &str, club: &str) -> usize {
        self.0[id].iter().position(|person| person.clubs.contains(club)).expect("she was counted")
    }
}

impl Career {
    fn add(&mut self, evening: &Evening, player: &Placing, score: Score) {
        (self.id, self.name) = (player.id.clone(), player.name.clone());
        self.evenings.push(Appearance {
            name: evening.name().into(),
            commitment: evening.opening().hash(),
            rank: player.rank,
            score,
            counts: false,
        });
        add_bots(&mut self.bots, &player.bots);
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
