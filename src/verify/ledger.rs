//! What an audit keeps of the games that a commitment or a seal may speak of. They can come in any
//! order, and two clubs can use the same id, so a promised game is known by its commitment too.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::promised::{Played, seed_of};
use super::valid::Valid;
use super::{Code, Finding};
use crate::lang::{Lang, words};
use crate::log::items::items;
use crate::log::relation::History;
use crate::log::{Erasure, GameLog, Hash};

/// One valid game, or one copy of it.
pub(super) struct Row {
    pub(super) id: String,
    pub(super) source: String,
    pub(super) commitment: Option<Hash>,
    /// Its header's hash, which copies of one game share.
    pub(super) first: u128,
    pub(super) revision: u64,
}

#[derive(Default)]
pub(super) struct Ledger {
    pub(super) rows: Vec<Row>,
    by_id: HashMap<String, Vec<usize>>,
    by_seed: HashMap<[u8; 32], Vec<usize>>,
    played: HashMap<Hash, BTreeMap<String, Played>>,
    /// The ids of the games that have a finding already, and so are not missing too.
    pub(super) bad: HashSet<String>,
    /// By id, each with its source.
    pub(super) erased: BTreeMap<String, Vec<(String, Erasure)>>,
}

/// The games that one commitment promises.
pub(super) struct Promises<'a> {
    pub(super) commitment: Hash,
    /// Before their first move. Without the secret they have made-up cards, which are not compared.
    pub(super) games: &'a [GameLog],
    pub(super) has_secret: bool,
    /// Where the commitment was found, if it was not brought.
    pub(super) source: Option<&'a str>,
    /// Whether a game that is not there should have been.
    pub(super) misses: &'a dyn Fn(&str) -> bool,
    /// Whether a commitment is that of some tournament that the audit knows.
    pub(super) is_known: &'a dyn Fn(Hash) -> bool,
}

impl Ledger {
    /// Gives the game's place in `rows`. `is_promised` keeps what it takes to match it with its promise.
    pub(super) fn add(
        &mut self,
        game: Valid<'_>,
        source: &str,
        is_promised: bool,
        lang: Lang,
    ) -> usize {
        let (id, commitment, place) =
            (game.id().to_owned(), game.header().commitment(), self.rows.len());
        if let Some(commitment) = commitment.filter(|_| is_promised) {
            let copies = self.played.entry(commitment).or_default();
            let played = Played::of(&game.log(), source, copies.remove(&id), lang);
            copies.insert(id.clone(), played);
        }
        self.by_id.entry(id.clone()).or_default().push(place);
        seed_of(game.header())
            .into_iter()
            .for_each(|seed| self.by_seed.entry(seed).or_default().push(place));
        let first = items(game.body()).next().map_or(0, |(_, first)| first.short());
        self.rows.push(Row {
            id,
            source: source.to_owned(),
            commitment,
            first,
            revision: game.end().0,
        });
        place
    }

    pub(super) fn with_id(&self, id: &str) -> impl Iterator<Item = &Row> {
        self.by_id.get(id).into_iter().flatten().map(|&place| &self.rows[place])
    }

    /// The games that name a commitment.
    pub(super) fn under(&self, commitment: Hash) -> impl Iterator<Item = &Played> {
        self.played.get(&commitment).into_iter().flat_map(BTreeMap::values)
    }

    /// Each promised game, if it is there and began as promised, and all that is wrong.
    pub(super) fn hold_to(&self, promises: &Promises<'_>) -> (Vec<Option<&Played>>, Vec<Finding>) {
        let (mut findings, played) = (Vec::new(), self.played.get(&promises.commitment));
        let ids: HashSet<_> = promises.games.iter().map(GameLog::id).collect();
        let mut find = |promised: &GameLog| {
            let game = played.and_then(|played| played.get(promised.id()));
            let fault =
                self.fault(promised, game, promises).map(|fault| fault.in_game(promised.id()));
            let game = game.filter(|_| fault.is_none());
            findings.extend(fault);
            game
        };
        let games: Vec<_> = promises.games.iter().map(&mut find).collect();

        let seeds = promises
            .games
            .iter()
            .filter(|_| promises.has_secret)
            .filter_map(|log| seed_of(log.header()));
        let alike = seeds.filter_map(|seed| self.by_seed.get(&seed)).flatten().copied();
        let mut again = HashSet::new();
        for row in
            std::collections::BTreeSet::from_iter(alike).into_iter().map(|place| &self.rows[place])
        {
            // One under a promised id has its finding, unless the promised game is there as well.
            let is_twin = row.commitment != Some(promises.commitment)
                && played.is_some_and(|it| it.contains_key(&row.id));
            if (is_twin || !ids.contains(&*row.id)) && again.insert(&row.id) {
                let cause = words!(
                    "the game has the cards of a promised game, and is not that game",
                    "kampen har kortene til en lovet kamp, og er ikke den kampen"
                );
                findings.push(
                    Finding::new(Code::PlayedAgain, cause).in_game(&row.id).in_source(&row.source),
                );
            }
        }
        for game in self.under(promises.commitment) {
            let id = &game.header.setup.id;
            if !ids.contains(&**id) && !again.contains(id) {
                findings
                    .push(Finding::plain(Code::UnpromisedGame).in_game(id).in_source(&game.source));
            }
        }
        (games, findings)
    }

    fn fault(
        &self,
        promised: &GameLog,
        game: Option<&Played>,
        promises: &Promises<'_>,
    ) -> Option<Finding> {
        let id = promised.id();
        let mut erasures = self.erased.get(id).into_iter().flatten();
        if let Some((source, erasure)) =
            erasures.find(|(source, _)| game.is_none() || promises.source == Some(source))
        {
            return Some(erased_promised(erasure).in_source(source));
        }
        if let Some(game) = game {
            return game
                .fault(promised, promises.has_secret)
                .map(|fault| fault.in_source(&game.source));
        }
        if let Some(row) =
            self.with_id(id).find(|row| !row.commitment.is_some_and(promises.is_known))
        {
            let cause = words!(
                "the game was not made under this commitment",
                "kampen er ikke laget under denne forpliktelsen"
            );
            return Some(Finding::new(Code::OtherCommitment, cause).in_source(&row.source));
        }
        let cause = words!(
            "the tournament has this game, and it is not there",
            "turneringen har denne kampen, men den er ikke her"
        );
        let mut missing = Finding::new(Code::DroppedGame, cause);
        missing.source = promises.source.map(str::to_owned);
        Some(missing).filter(|_| !self.bad.contains(id) && (promises.misses)(id))
    }
}

pub(super) fn erased_promised(Erasure { game, why, .. }: &Erasure) -> Finding {
    let cause = words!(
        "a commitment promises this game, and it was erased: {why}",
        "en forpliktelse lover denne kampen, og den er slettet: {why}"
    );
    Finding::new(Code::ErasedPromised, cause).in_game(game)
}
