//! A full table's shuffle from its players' phones. It has no thread: each request moves it on by the clock.

use serde::{Deserialize, Serialize};

use crate::club::phones::{PROMISES_MS, VALUES_MS};
use crate::log::Hash;
use crate::log::chance::{MAX_ATTEMPTS, Pledge};

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::club) struct Shuffle {
    /// The line of the key that signs for the table.
    pub(super) club: String,
    /// Those whose promises are fixed.
    pub(super) attempts: Vec<Vec<Pledge>>,
    /// The promises so far, while they are gathered.
    pub(super) open: Option<Vec<Pledge>>,
    until: u64,
}

impl Shuffle {
    pub(super) fn begin(club: String, now: u64) -> Shuffle {
        Shuffle { club, attempts: Vec::new(), open: Some(Vec::new()), until: now + PROMISES_MS }
    }

    pub(super) fn is_done(&self) -> bool {
        self.open.is_none() && self.attempts.last().is_some_and(|last| Pledge::are_kept(last))
    }

    pub(super) fn contribute(&mut self, who: u16, promise: Option<Hash>, value: Option<Hash>) {
        if let Some(open) = &mut self.open {
            if let (Some(promise), Err(place)) =
                (promise, open.binary_search_by_key(&who, |it| it.who))
            {
                open.insert(place, Pledge { who, promise, value: None });
            }
        } else if let Some(value) = value {
            let last = self.attempts.last_mut().into_iter().flatten();
            last.filter(|it| it.promise == Pledge::promise_of(value))
                .for_each(|it| it.value = Some(value));
        }
    }

    /// `phones` is how many seats have one.
    pub(super) fn advance(&mut self, now: u64, phones: usize) {
        // A clock that is set back must not keep a table waiting.
        let is_late = now >= self.until || self.until - now > PROMISES_MS.max(VALUES_MS);
        if let Some(promises) = self.open.take_if(|open| is_late || open.len() == phones) {
            self.attempts.push(promises);
            self.until = now + VALUES_MS;
        } else if is_late && !self.is_done() && self.attempts.len() + 1 < MAX_ATTEMPTS {
            (self.open, self.until) = (Some(Vec::new()), now + PROMISES_MS);
        } else if is_late && !self.is_done() {
            self.attempts.push(Vec::new());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_never_comes_costs_three_attempts_and_no_table_waits_for_good() {
        let (mut shuffle, value) = (Shuffle::begin(String::new(), 0), Hash::of(b"value"));
        let mut now = 0;
        while !shuffle.is_done() {
            shuffle.contribute(0, Some(Pledge::promise_of(value)), Some(value));
            shuffle.contribute(1, Some(Hash::of(b"sleeps")), Some(Hash::of(b"wrong")));
            now += 100;
            shuffle.advance(now, 3);
        }
        assert_eq!(Vec::from_iter(shuffle.attempts.iter().map(Vec::len)), [2, 2, 2, 0]);
        assert_eq!(
            Vec::from_iter(shuffle.attempts[0].iter().map(|it| it.value)),
            [Some(value), None]
        );
        assert_eq!(now, 3 * (PROMISES_MS + VALUES_MS));
    }
}
