//! The level `deals`: the games are exactly those that a commitment promised, with the promised cards.

use std::collections::{BTreeMap, HashSet};

use super::valid::Valid;
use super::{Finding, Report};
use crate::deal::{Deals, Seed};
use crate::lang::Lang;
use crate::log::relation::History;
use crate::log::{Change, Hash, Header};
use crate::tournament::{Commitment, TournamentError};

/// What an auditor brings to check the deals.
#[derive(Clone, Debug)]
pub struct Promise {
    pub(crate) commitment: Commitment,
    pub(crate) secret: Option<Seed>,
    pub(crate) outside_value: String,
}

impl Promise {
    /// The commitment as it was published before play, the secret if it is revealed, and the
    /// outside value as the auditor looked it up herself.
    pub fn new(commitment: Commitment, secret: Option<Seed>, outside_value: &str) -> Promise {
        Promise { commitment, secret, outside_value: outside_value.to_owned() }
    }
}

pub(super) struct FairDeals {
    hash: Hash,
    /// Each promised game's header, and the longest copy of it so far, as its hashes.
    promised: BTreeMap<String, (Header, Option<Vec<u128>>)>,
    seeds: HashSet<[u8; 32]>,
    foreign: Foreign,
}

impl FairDeals {
    pub(super) fn new(promise: &Promise) -> Result<(FairDeals, String), Box<Finding>> {
        let Promise { commitment, secret, outside_value } = promise;
        let unrevealed = || {
            Finding::unchecked(
                "secret-unrevealed",
                "the deals cannot be checked without the secret, which `tournament reveal` publishes",
            )
        };
        let games =
            commitment.games(&secret.ok_or_else(unrevealed)?, outside_value).map_err(|error| {
                match error {
                    TournamentError::WrongSecret => Finding::new("wrong-secret", error),
                    _ => Finding::unchecked("level-unchecked", error),
                }
            })?;
        let seeds = games.iter().filter_map(|log| seed_of(log.header())).collect();
        let promised =
            games.iter().map(|log| (log.id().to_owned(), (log.header().clone(), None))).collect();
        let (hash, plan) = (commitment.hash(), commitment.plan());
        let note = format!(
            "the commitment {hash} must be the one published before this was known: {} (written as: {})",
            plan.outside_source, plan.outside_spelling
        );
        Ok((FairDeals { hash, promised, seeds, foreign: Foreign(0) }, note))
    }

    /// A bad or erased game has its finding already, and is not missing too.
    pub(super) fn excuse(&mut self, id: &str) {
        if let Some((_, seen)) = self.promised.get_mut(id) {
            seen.get_or_insert_default();
        }
    }

    pub(super) fn check(&mut self, game: Valid<'_>, lang: Lang) -> Option<Finding> {
        let Some((promised, seen)) = self.promised.get_mut(game.id()) else {
            let finding = unpromised(game.header(), self.hash, &self.seeds);
            self.foreign.0 += u64::from(finding.is_none());
            return finding;
        };
        let hashes: Vec<u128> =
            crate::log::items::items(game.body()).map(|(_, hash)| hash.short()).collect();
        let known = seen.get_or_insert_default();
        if let Some(finding) = header_fault(game.header(), promised) {
            return Some(finding);
        }
        if hashes.starts_with(known) {
            *known = hashes;
        } else if !known.starts_with(&hashes) {
            return Some(Finding::new(
                "played-again",
                "the promised game is there twice, with different moves",
            ));
        }
        replaced_player(game, lang)
    }

    pub(super) fn tell_of_foreign(&self, report: &mut Report) -> Option<Finding> {
        self.foreign.tell(self.promised.values().any(|(_, seen)| seen.is_some()), report)
    }

    pub(super) fn missing(&self) -> impl Iterator<Item = Finding> {
        let missing = self.promised.iter().filter(|(_, (_, seen))| seen.is_none());
        missing.map(|(id, _)| {
            Finding::new("dropped-game", "the commitment promises this game, and it is not there")
                .in_game(id)
        })
    }
}

/// How many games lie beside a tournament's own, such as last week's.
pub(super) struct Foreign(pub(super) u64);

impl Foreign {
    /// They are no fault, but alone they show nothing.
    pub(super) fn tell(&self, has_own: bool, report: &mut Report) -> Option<Finding> {
        let message = format!(
            "games that are not of this tournament, so that their deals were not checked: {}",
            self.0
        );
        match (self.0, has_own) {
            (0, _) => {}
            (_, true) => report.notes.push(message),
            (_, false) => return Some(Finding::unchecked("level-unchecked", message)),
        }
        None
    }
}

/// What is wrong with a game whose id is not promised. `seeds` are those of the promised ones.
pub(super) fn unpromised(
    header: &Header,
    commitment: Hash,
    seeds: &HashSet<[u8; 32]>,
) -> Option<Finding> {
    if seed_of(header).is_some_and(|seed| seeds.contains(&seed)) {
        return Some(Finding::new(
            "played-again",
            "the game has the cards of a promised game, under another id",
        ));
    }
    (header.commitment() == Some(commitment)).then(|| {
        Finding::new("unpromised-game", "the game names the commitment, which does not promise it")
    })
}

/// A substitute who was declared, with who decided and why, is no finding.
pub(super) fn replaced_player(game: Valid<'_>, lang: Lang) -> Option<Finding> {
    let replaces = |change: &Change| matches!(change, Change::Player { .. });
    if !(game.may_have_interventions() && game.entries().any(|entry| replaces(&entry.change))) {
        return None;
    }
    let log = game.log();
    log.steps().find(|step| replaces(&step.entry.change)).map(|step| {
        Finding::new("player-replaced", "another player than the promised one took over a seat")
            .at_step(&log, step.step, step.before.table(), lang)
    })
}

pub(super) fn seed_of(header: &Header) -> Option<[u8; 32]> {
    if let Deals::Seeded(seed) = header.setup().deals { Some(seed.to_bytes()) } else { None }
}

pub(super) fn header_fault(found: &Header, promised: &Header) -> Option<Finding> {
    let (setup, promised_setup) = (&found.setup, &promised.setup);
    let (same_deals, same_key) = (setup.deals == promised_setup.deals, found.key == promised.key);
    let faults = [
        (
            found.commitment != promised.commitment,
            "other-commitment",
            "the game was not made under this commitment",
        ),
        (
            !same_deals && !same_key,
            "other-outside-value",
            "the game was not made from this outside value; if yours is spelt as promised, the organizer used another",
        ),
        (
            !same_deals,
            "chosen-seed",
            "the game's cards do not come from the committed secret and the outside value",
        ),
        (
            setup.players != promised_setup.players,
            "swapped-seats",
            "the seats do not have the promised players",
        ),
        (
            setup.rules != promised_setup.rules,
            "other-rules",
            "the game does not have the promised rules",
        ),
        (
            found != promised,
            "other-header",
            "the game does not have the promised key, origin or duplicate group",
        ),
    ];
    faults
        .into_iter()
        .find(|(applies, ..)| *applies)
        .map(|(_, code, message)| Finding::new(code, message))
}
