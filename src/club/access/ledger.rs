//! The store's records of access, and what they add up to. None holds a token.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::club::{Club, Refusal};
use crate::log::{Hash, Record, RecordKind};
use crate::rules::Seat;
use crate::store::RecordFold;

/// What a listed token is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    Director,
    Reader,
    Projector,
}

/// One record, as JSON.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Line {
    Grant(Grant),
    Revoke {
        id: String,
        by: Option<String>,
        time: u64,
    },
    Device(Visit),
    Call {
        game: String,
        calling: bool,
        time: u64,
    },
    /// A seat wants to stop. Without one, somebody has said no.
    Stop {
        game: String,
        seat: Option<Seat>,
        time: u64,
    },
    Account {
        account: Hash,
        game: String,
        seat: Seat,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Grant {
    pub(super) token: Hash,
    pub(super) role: Role,
    pub(super) name: String,
    /// The director who invited her.
    pub(super) by: Option<String>,
    /// The hash of the code that she came with.
    pub(super) code: Option<Hash>,
    pub(super) time: u64,
}

/// The first time that a device opened a link.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Visit {
    pub(super) holder: Hash,
    pub(super) link: Hash,
    pub(super) device: Hash,
    pub(super) time: u64,
}

#[derive(Default)]
pub(in crate::club) struct Ledger {
    /// Why a record could not be read. It may be a revocation, so nobody is let in past it.
    trouble: Option<String>,
    pub(super) grants: HashMap<Hash, Grant>,
    pub(super) revoked: HashSet<String>,
    pub(super) visits: HashMap<Hash, Vec<Visit>>,
    /// By game: whether its table is calling, and how often it has.
    pub(super) calls: HashMap<String, (bool, u32)>,
    /// By game: when each seat said that it wants to stop, and how many wishes there have been.
    pub(super) stops: HashMap<String, (Vec<(Seat, u64)>, u32)>,
    pub(super) accounts: HashMap<Hash, Vec<(String, Seat)>>,
    pub(super) account_at: HashMap<(String, Seat), Hash>,
}

impl RecordFold for Ledger {
    const KIND: RecordKind = RecordKind::Access;

    fn take(&mut self, records: &[Record]) {
        for record in records {
            match serde_json::from_slice(record.data()) {
                Ok(Line::Grant(grant)) => drop(self.grants.insert(grant.token, grant)),
                Ok(Line::Revoke { id, .. }) => drop(self.revoked.insert(id)),
                Ok(Line::Device(visit)) => self.visits.entry(visit.holder).or_default().push(visit),
                Ok(Line::Call { game, calling, .. }) => {
                    let call = self.calls.entry(game).or_default();
                    *call = (calling, call.1 + u32::from(calling));
                }
                Ok(Line::Stop { game, seat, time }) => {
                    let (wishes, count) = self.stops.entry(game).or_default();
                    wishes.retain(|&(own, _)| seat.is_some_and(|seat| seat != own));
                    wishes.extend(seat.map(|seat| (seat, time)));
                    *count += u32::from(seat.is_some());
                }
                Ok(Line::Account { account, game, seat }) => {
                    self.accounts.entry(account).or_default().push((game.clone(), seat));
                    self.account_at.insert((game, seat), account);
                }
                Err(error) => self.trouble = Some(format!("a record of access: {error}")),
            }
        }
    }
}

impl Club {
    /// Reads the ledger as the store has it now, so that a revocation holds at once on every server.
    pub(super) fn ledger<T>(&self, read: impl FnOnce(&Ledger) -> T) -> Result<T, Refusal> {
        self.host.ledger.read(&self.store, |ledger| match &ledger.trouble {
            Some(cause) => Err(Refusal::failed(cause)),
            None => Ok(read(ledger)),
        })?
    }

    /// Stores the line that `plan` makes of the ledger, if it makes one, in one step with its checks.
    pub(super) fn write_ledger(
        &self,
        plan: impl Fn(&Ledger) -> Result<Option<Line>, Refusal>,
    ) -> Result<(), Refusal> {
        if self.ledger(&plan)??.is_none() {
            return Ok(());
        }
        self.store.add_planned(|| {
            let record = self.ledger(&plan)??.map(|line| {
                Record::new(
                    RecordKind::Access,
                    serde_json::to_vec(&line).expect("it has string keys"),
                )
            });
            Ok((Vec::new(), Vec::from_iter(record), ()))
        })
    }
}
