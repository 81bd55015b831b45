//! The seals of games and stores: nothing that one lists was rewritten or removed.
//!
//! A seal names its games by id alone, which another club may use too. So a game that differs from what
//! was sealed is a finding only if nothing shows it to be somebody else's.

use std::collections::{HashMap, HashSet};

use super::ledger::{Ledger, Row};
use super::{Code, Finding, Newer};
use crate::json::composed;
use crate::lang::words;
use crate::log::Hash;
use crate::log::relation::{History, Relation};
use crate::tournament::{Checkpoint, VerifyingKey};

#[derive(Default)]
pub(super) struct Checkpoints {
    all: Vec<Checkpoint>,
    /// By composed id, since an editor may have decomposed a seal's letters.
    listed: HashMap<String, Vec<Listing>>,
}

/// One line of one checkpoint.
struct Listing {
    checkpoint: usize,
    end: (u64, Hash),
    /// The ledger's games of that id, and how each stands to it.
    met: Vec<(usize, Relation)>,
}

/// The keys that an audit knows.
pub(super) struct Keys<'a> {
    /// The auditor's own. Only these give the level `seal`.
    pub(super) trusted: Vec<&'a VerifyingKey>,
    /// Each evening's, by its commitment.
    pub(super) of_evenings: HashMap<Hash, &'a VerifyingKey>,
}

#[derive(Default)]
pub(super) struct Sealed<'a> {
    pub(super) findings: Vec<Finding>,
    /// The places in the ledger that a trusted seal covers, or is older than.
    pub(super) rows: HashSet<usize>,
    pub(super) newer: Vec<Newer>,
    /// The keys that signed a seal of some game here.
    pub(super) signers: Vec<&'a VerifyingKey>,
    /// For each seal that is of no game here, what it would mean if it had to be.
    pub(super) unused: Vec<Finding>,
}

impl Checkpoints {
    pub(super) fn new(all: Vec<Checkpoint>) -> Checkpoints {
        let mut listed = HashMap::<_, Vec<_>>::new();
        for (checkpoint, note) in all.iter().enumerate() {
            for (id, &end) in &note.games {
                listed.entry(composed(id).into_owned()).or_default().push(Listing {
                    checkpoint,
                    end,
                    met: Vec::new(),
                });
            }
        }
        Checkpoints { all, listed }
    }

    pub(super) fn meet(&mut self, game: &impl History, row: usize) {
        for listing in self.listed.get_mut(&*composed(game.id())).into_iter().flatten() {
            listing.met.push((row, game.relation_to(listing.end)));
        }
    }

    /// With `one_game`, the others are not missed.
    pub(super) fn finish<'a>(
        &self,
        ledger: &Ledger,
        keys: &Keys<'a>,
        one_game: Option<&str>,
    ) -> Sealed<'a> {
        let mut sealed = Sealed::default();
        let signers = Vec::from_iter(self.all.iter().map(|note| signer(note, keys, &mut sealed)));
        // Who has signed for each game as it is, and for some game of each tournament.
        let (mut vouchers, mut servers) =
            (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for listing in self.listed.values().flatten() {
            for (row, _) in
                listing.met.iter().filter(|(_, relation)| matches!(relation, Relation::Extends(_)))
            {
                vouchers.entry(*row).or_default().extend(signers[listing.checkpoint]);
                servers
                    .entry(ledger.rows[*row].commitment)
                    .or_default()
                    .extend(signers[listing.checkpoint]);
            }
        }
        let is_of_other_club = |place: usize, signer: &VerifyingKey| {
            let commitment = ledger.rows[place].commitment;
            match commitment.and_then(|it| keys.of_evenings.get(&it)) {
                Some(own) => {
                    *own != signer
                        && !servers.get(&commitment).is_some_and(|all| all.contains(&signer))
                }
                None => vouchers
                    .get(&place)
                    .is_some_and(|all| !all.is_empty() && !all.contains(&signer)),
            }
        };
        let mut unsealed = HashMap::new();
        for (number, signer) in
            signers.into_iter().enumerate().filter_map(|(number, signer)| Some((number, signer?)))
        {
            let is_own = |row| !is_of_other_club(row, signer);
            let Some(covered) = self.hold(number, ledger, &is_own, one_game, &mut sealed) else {
                continue;
            };
            sealed.signers.push(signer);
            let later = (0..ledger.rows.len())
                .filter(|&row| self.all[number].is_whole_store && is_own(row));
            let later = later.map(|row| (row, (true, ledger.rows[row].revision)));
            for (row, newer) in
                later.chain(covered.into_iter().map(|(row, more)| (row, (false, more))))
            {
                sealed.rows.extend(keys.trusted.contains(&signer).then_some(row));
                unsealed.entry(row).and_modify(|least| *least = newer.min(*least)).or_insert(newer);
            }
        }
        let newer = ledger.rows.iter().enumerate().filter_map(|(place, row)| {
            let &(is_whole, entries) =
                unsealed.get(&place).filter(|&&newer| newer != (false, 0))?;
            Some(Newer { game: row.id.clone(), sealed: !is_whole, entries })
        });
        sealed.newer.splice(..0, newer);
        sealed
    }

    /// The games that have all that one checkpoint lists, with how many entries more. There are none
    /// at all if it is of no game here.
    fn hold(
        &self,
        number: usize,
        ledger: &Ledger,
        is_own: &dyn Fn(usize) -> bool,
        one_game: Option<&str>,
        sealed: &mut Sealed<'_>,
    ) -> Option<Vec<(usize, u64)>> {
        let (note, mut covered, mut missing, mut is_here) =
            (&self.all[number], Vec::new(), Vec::new(), false);
        for (id, &end) in &note.games {
            let listing = self.listed[&*composed(id)]
                .iter()
                .find(|it| it.checkpoint == number && it.end == end);
            let met = listing.map_or(&[][..], |listing| &listing.met);
            let holds =
                |&&(_, relation): &&(usize, Relation)| matches!(relation, Relation::Extends(_));
            let original: Option<&Row> = met.iter().find(holds).map(|&(row, _)| &ledger.rows[row]);
            let mut is_met = ledger.bad.contains(id);
            for &(place, relation) in met {
                let row = &ledger.rows[place];
                match relation {
                    Relation::Extends(more) => covered.push((place, more)),
                    _ if original
                        .map_or(!is_own(place), |original| original.first != row.first) =>
                    {
                        continue;
                    }
                    _ => sealed.findings.push(broken(relation).in_game(id).in_source(&row.source)),
                }
                is_met = true;
            }
            for (source, erasure) in
                ledger.erased.get(id).into_iter().flatten().filter(|_| original.is_none())
            {
                match erasure.relation_to(end) {
                    Relation::Extends(0) => {}
                    Relation::Extends(entries) => {
                        sealed.newer.push(Newer { game: id.clone(), sealed: true, entries })
                    }
                    relation => {
                        sealed.findings.push(broken(relation).in_game(id).in_source(source))
                    }
                }
                is_met = true;
            }
            is_here |= is_met;
            if !is_met && one_game.is_none_or(|only| composed(only) == composed(id)) {
                let cause = words!(
                    "the game was sealed, and is not there",
                    "kampen ble forseglet, men er ikke her"
                );
                missing.push(Finding::new(Code::SealRemoved, cause).in_game(id));
            }
        }
        if is_here || (note.is_whole_store && note.games.is_empty()) {
            sealed.findings.extend(missing);
            return Some(covered);
        }
        if missing.is_empty() || !(note.is_whole_store || one_game.is_some()) {
            let cause = words!(
                "the seal lists none of the games that were checked",
                "seglet gjelder ingen av kampene som ble kontrollert"
            );
            missing = vec![Finding::new(Code::SealOtherGame, cause)];
        }
        sealed.unused.extend(missing);
        None
    }
}

/// The key that signed a checkpoint, if that is known and the signature holds.
fn signer<'a>(
    note: &Checkpoint,
    keys: &Keys<'a>,
    sealed: &mut Sealed<'_>,
) -> Option<&'a VerifyingKey> {
    let mut known = keys.trusted.iter().chain(keys.of_evenings.values());
    let Some(&key) = known.find(|key| !key.is_stranger_to(&note.signatures)) else {
        sealed.unused.push(match keys.trusted.is_empty() {
            true => Finding::new(
                Code::UnusedEvidence,
                words!(
                    "a seal needs the key of the club that signed it",
                    "et segl trenger nøkkelen til klubben som signerte det"
                ),
            ),
            false => Finding::new(
                Code::SealSignature,
                words!(
                    "the seal is not signed with any key that you gave",
                    "seglet er ikke signert med noen nøkkel du la ved"
                ),
            ),
        });
        return None;
    };
    let failed = |error| sealed.findings.push(Finding::quoting(Code::SealSignature, error));
    note.check_signature(key).map(|_| key).map_err(failed).ok()
}

fn broken(relation: Relation) -> Finding {
    match relation {
        Relation::Shortened(entries) => Finding::new(
            Code::SealShortened,
            words!(
                "the game is shorter than it was when sealed; entries missing: {entries}",
                "kampen er kortere enn da den ble forseglet; oppføringer som mangler: {entries}"
            ),
        ),
        _ => Finding::new(
            Code::SealRewritten,
            words!(
                "the game does not have the history that was sealed",
                "kampen har en annen historie enn den som ble forseglet"
            ),
        ),
    }
}
