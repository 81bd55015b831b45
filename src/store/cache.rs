//! The games that are in use, each behind its own lock.

use std::collections::{HashMap, VecDeque};
use std::ops::Deref;
use std::sync::{Arc, Mutex};

use super::lock;
use crate::log::{GameLog, Status};

/// Beyond this many games, those that nobody is using are dropped, and read again when needed.
const CAPACITY: usize = 4096;
/// A game of this size stays a while after its end, since reading it anew for each poll would be slow.
const LONG_BYTES: usize = 256 << 10;
const LINGERING_BYTES: usize = 32 << 20;

#[derive(Default)]
pub(super) struct Slot {
    /// The game as it was last read or stored, if it has been.
    pub(super) log: Mutex<Option<GameLog>>,
}

#[derive(Default)]
pub(super) struct Cache {
    slots: Mutex<HashMap<String, Arc<Slot>>>,
    /// The long games that are over and were used last, with their sizes. Locked after `slots`.
    lingering: Mutex<VecDeque<(String, Arc<Slot>, usize)>>,
}

impl Cache {
    /// Makes every game be read anew.
    pub(super) fn clear(&self) {
        let slots: Vec<_> = lock(&self.slots).values().cloned().collect();
        slots.iter().for_each(|slot| *lock(&slot.log) = None);
    }

    pub(super) fn slot<'a>(&'a self, id: &'a str) -> SlotRef<'a> {
        let mut slots = lock(&self.slots);
        let slot = slots.get(id).cloned().unwrap_or_else(|| {
            // Sweeping only at multiples keeps a large batch, whose slots are all in use, linear.
            if slots.len().is_multiple_of(CAPACITY) {
                slots.retain(|_, slot| Arc::strong_count(slot) > 1);
            }
            slots.entry(id.to_owned()).or_default().clone()
        });
        SlotRef { cache: self, id, slot: Some(slot) }
    }
}

/// Keeps a slot in the cache. The last one to go takes the slot along, unless its game is running.
pub(super) struct SlotRef<'a> {
    cache: &'a Cache,
    id: &'a str,
    slot: Option<Arc<Slot>>,
}

impl SlotRef<'_> {
    /// A reference that keeps the slot in the cache for as long as it lives.
    pub(super) fn share(&self) -> Arc<Slot> {
        self.slot.clone().expect("the slot is held until the drop")
    }
}

impl Deref for SlotRef<'_> {
    type Target = Slot;

    fn deref(&self) -> &Slot {
        self.slot.as_ref().expect("the slot is held until the drop")
    }
}

impl Drop for SlotRef<'_> {
    fn drop(&mut self) {
        // References are made and dropped under the cache's lock, so the count can be trusted.
        let mut slots = lock(&self.cache.slots);
        let Some(slot) = self.slot.take().filter(|slot| Arc::strong_count(slot) == 2) else {
            return;
        };
        let bytes = match &*lock(&slot.log) {
            Some(log) if log.status() == Status::Running => return,
            log => log.as_ref().map_or(0, |log| log.body().len()),
        };
        if bytes < LONG_BYTES {
            slots.remove(self.id);
            return;
        }
        let mut lingering = lock(&self.cache.lingering);
        while lingering.iter().map(|(.., bytes)| bytes).sum::<usize>() + bytes > LINGERING_BYTES
            && let Some((id, oldest, _)) = lingering.pop_front()
        {
            if Arc::strong_count(&oldest) == 2 {
                slots.remove(&id);
            }
        }
        lingering.push_back((self.id.to_owned(), slot, bytes));
    }
}
