//! A fold over the records of one kind, which is kept, and reads only what is new.

use std::sync::Mutex;

use super::backend::Growing;
use super::{Store, StoreError, lock};
use crate::log::{Record, RecordKind};

/// What the records of one kind come to.
pub(crate) trait RecordFold: Default {
    const KIND: RecordKind;

    /// Takes in the next records, oldest first.
    fn take(&mut self, records: &[Record]);
}

/// It must always be read against the same store.
#[derive(Default)]
pub(crate) struct Folded<T>(Mutex<(Bookmark, T)>);

#[derive(Clone, Default, PartialEq)]
struct Bookmark {
    count: usize,
    last: Option<Vec<u8>>,
}

impl<T: RecordFold> Folded<T> {
    /// Reads the fold with all that any process has acknowledged. `read` must not call the store.
    pub(crate) fn read<R>(
        &self,
        store: &Store,
        read: impl FnOnce(&T) -> R,
    ) -> Result<R, StoreError> {
        self.read_from(&*store.0.backend, read).map(|(answer, _)| answer)
    }

    /// Also gives the number of records, of all kinds, that the answer stands for.
    pub(super) fn read_from<R>(
        &self,
        store: &dyn Growing,
        read: impl FnOnce(&T) -> R,
    ) -> Result<(R, usize), StoreError> {
        loop {
            // Unlocked while a database answers, so that readers do not wait for each other.
            let known = lock(&self.0).0.clone();
            let new = store.records_after(T::KIND, known.count)?;
            let ([last_known, last], mut state) = (new.ends, lock(&self.0));
            if new.count < known.count || last_known != known.last {
                // The store was put back to an earlier time.
                *state = Default::default();
                continue;
            }
            if state.0 == known {
                state.1.take(&new.records);
                state.0 = Bookmark { count: new.count, last };
            }
            if state.0.count >= new.count {
                return Ok((read(&state.1), state.0.count));
            }
        }
    }
}
