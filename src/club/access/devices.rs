//! The devices that have opened a player's link. A director hands out links, so she could open one; then she is seen.

use serde::Serialize;

use super::ledger::{Line, Visit};
use crate::club::subject::MemberNumber;
use crate::club::{Club, Refusal};
use crate::log::Hash;
use crate::rules::Seat;
use crate::tournament::Evening;

/// A browser that forgets what it stored counts as a new device each time.
const MAX_DEVICES: usize = 50;

/// Whose link it is. Its list outlasts a new link, which would otherwise cover a director's tracks.
#[derive(Clone, Copy)]
pub(in crate::club) struct Holder(Hash);

impl Holder {
    pub(in crate::club) fn seat(game: &str, seat: Seat) -> Holder {
        Holder(Hash::of(format!("seat {seat} {game}").as_bytes()))
    }

    pub(in crate::club) fn member(evening: &Evening, MemberNumber(number): MemberNumber) -> Holder {
        Holder(Hash::of(format!("member {number} {}", evening.opening().hash()).as_bytes()))
    }
}

/// A device that has opened a link to the asker's cards.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Device {
    /// When it first did, in milliseconds since 1970.
    time: u64,
    /// Whether it is the one that asks.
    pub(in crate::club) is_this: bool,
}

/// All who name no device count as one.
fn hash(device: Option<&str>) -> Hash {
    Hash::of(device.unwrap_or_default().as_bytes())
}

impl Club {
    /// Call it before the link leads to a token.
    pub(in crate::club) fn note_device(
        &self,
        Holder(holder): Holder,
        link: &str,
        device: Option<&str>,
    ) -> Result<(), Refusal> {
        let (link, device) = (Hash::of(link.as_bytes()), hash(device));
        self.write_ledger(|ledger| {
            let earlier = || ledger.visits.get(&holder).into_iter().flatten();
            if earlier().any(|visit| visit.device == device) {
                return Ok(None);
            }
            match earlier().filter(|visit| visit.link == link).count() {
                MAX_DEVICES.. => Err(Refusal::TooManyDevices { most: MAX_DEVICES }),
                _ => Ok(Some(Line::Device(Visit { holder, link, device, time: self.now() }))),
            }
        })
    }

    /// A seat's token leads to the table's next game, so whoever had it is still to be shown there.
    pub(in crate::club) fn carry_devices(
        &self,
        from: &str,
        to: &str,
        seat: Seat,
    ) -> Result<(), Refusal> {
        let (Holder(old), Holder(holder)) = (Holder::seat(from, seat), Holder::seat(to, seat));
        for visit in self.ledger(|ledger| ledger.visits.get(&old).cloned())?.unwrap_or_default() {
            self.write_ledger(|ledger| {
                let mut known = ledger.visits.get(&holder).into_iter().flatten();
                let is_new = !known.any(|known| known.device == visit.device);
                Ok(is_new.then_some(Line::Device(Visit { holder, ..visit })))
            })?;
        }
        Ok(())
    }

    /// Oldest first.
    pub(in crate::club) fn devices(
        &self,
        holders: &[Holder],
        asking: Option<&str>,
    ) -> Result<Vec<Device>, Refusal> {
        let mut visits: Vec<_> = self.ledger(|ledger| {
            let all = holders.iter().filter_map(|Holder(holder)| ledger.visits.get(holder));
            all.flatten().map(|visit| (visit.time, visit.device)).collect()
        })?;
        visits.sort_by_key(|(time, _)| *time);
        let (asking, mut seen) = (hash(asking), std::collections::HashSet::new());
        visits.retain(|(_, device)| seen.insert(*device));
        Ok(visits
            .iter()
            .map(|&(time, device)| Device { time, is_this: device == asking })
            .collect())
    }
}
