//! The games that are in use, each behind its own lock.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::{Arc, Mutex};

use super::lock;
use crate::log::{GameLog, Status};

/// Beyond this many games, those that nobody is using are dropped, and read again when needed.
const CAPACITY: usize = 4096;

#[derive(Default)]
pub(super) struct Slot {
    /// The game as it was last read or stored, if it has been.
    pub(super) log: Mutex<Option<GameLog>>,
}

#[derive(Default)]
pub(super) struct Cache(Mutex<HashMap<String, Arc<Slot>>>);

impl Cache {
    /// Makes every game be read anew.
    pub(super) fn clear(&self) {
        let slots: Vec<_> = lock(&self.0).values().cloned().collect();
        slots.iter().for_each(|slot| *lock(&slot.log) = None);
    }

    pub(super) fn slot<'a>(&'a self, id: &'a str) -> SlotRef<'a> {
        let mut slots = lock(&self.0);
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

impl Deref for SlotRef<'_> {
    type Target = Slot;

    fn deref(&self) -> &Slot {
        self.slot.as_ref().expect("the slot is held until the drop")
    }
}

impl Drop for SlotRef<'_> {
    fn drop(&mut self) {
        // References are made and dropped under the cache's lock, so the count can be trusted.
        let mut slots = lock(&self.cache.0);
        let Some(slot) = self.slot.take() else { return };
        if Arc::strong_count(&slot) == 2
            && lock(&slot.log).as_ref().is_none_or(|log| log.status() != Status::Running)
        {
            slots.remove(self.id);
        }
    }
}
