//! An evening's draw from its players' phones: their promises are gathered, the roll is called, and their values come.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::subject::MemberNumber;
use super::{Club, ClubError, Desk, Drawn, Refusal};
use crate::log::Hash;
use crate::log::chance::Pledge;
use crate::store::kept::GATHERINGS;
use crate::tournament::evening::chance::PHONES_EACH;
use crate::tournament::evening::{Entry, Mend};
use crate::tournament::{Evening, Grounds};

/// A page that is awake looks at least this often.
pub(super) const PROMISES_MS: u64 = 2000;
pub(super) const VALUES_MS: u64 = 2500;
/// For a draw whose server stopped in the middle of it.
const FORGOTTEN_AFTER_MS: u64 = 30_000;
const LOOK_EVERY: Duration = Duration::from_millis(20);

#[derive(Clone, Default, Serialize, Deserialize)]
struct Gathering {
    began: u64,
    is_open: bool,
    promises: Vec<(u16, Hash)>,
    values: Vec<Hash>,
}

/// By commitment.
type Gatherings = BTreeMap<Hash, Gathering>;

/// A folder has one server, and phones send again what a crash has lost. So there nothing need wait for the disk.
#[derive(Default)]
pub(super) struct InMemory(Mutex<Gatherings>);

impl Club {
    fn gathering(&self, evening: &Evening) -> Result<Gathering, Refusal> {
        let own = match self.store.is_shared() {
            true => {
                parse(self.store.kept(GATHERINGS)?.as_deref()).remove(&evening.opening().hash())
            }
            false => {
                let all = self.host.gatherings.0.lock().unwrap_or_else(PoisonError::into_inner);
                all.get(&evening.opening().hash()).cloned()
            }
        };
        Ok(own.filter(|own| self.is_recent(own)).unwrap_or_default())
    }

    fn is_recent(&self, gathering: &Gathering) -> bool {
        self.now().abs_diff(gathering.began) < FORGOTTEN_AFTER_MS
    }

    fn change_gathering(
        &self,
        evening: &Evening,
        change: impl Fn(&mut Gathering),
    ) -> Result<(), Refusal> {
        let change = |all: &mut Gatherings| {
            all.retain(|_, gathering| self.is_recent(gathering));
            let new = || Gathering { began: self.now(), ..Gathering::default() };
            change(all.entry(evening.opening().hash()).or_insert_with(new));
        };
        if !self.store.is_shared() {
            change(&mut self.host.gatherings.0.lock().unwrap_or_else(PoisonError::into_inner));
            return Ok(());
        }
        self.store.change_kept(GATHERINGS, |text| {
            let mut all = parse(text);
            change(&mut all);
            Ok((serde_json::to_string(&all).expect("a hash is a string"), ()))
        })
    }

    pub(super) fn is_gathering(&self, evening: &Evening) -> Result<bool, Refusal> {
        Ok(self.gathering(evening)?.is_open)
    }

    /// Takes what a member's phone has sent, as far as it is wanted now.
    pub(super) fn contribute(
        &self,
        evening: &Evening,
        MemberNumber(member): MemberNumber,
        promise: Option<Hash>,
        value: Option<Hash>,
    ) -> Result<(), Refusal> {
        let pledges =
            evening.call.iter().filter(|call| call.awaits_values()).flat_map(|call| &call.pledges);
        let promised = Vec::from_iter(pledges.map(|pledge| pledge.promise));
        let is_new_value = |value: &Hash, gathering: &Gathering| {
            promised.contains(&Pledge::promise_of(*value)) && !gathering.values.contains(value)
        };
        let is_new_promise = |promise: &Hash, Gathering { is_open, promises, .. }: &Gathering| {
            let own = promises.iter().filter(|(own, _)| usize::from(*own) == member);
            *is_open && own.count() < PHONES_EACH && promises.iter().all(|(_, it)| it != promise)
        };
        let known = self.gathering(evening)?;
        if !promise.is_some_and(|it| is_new_promise(&it, &known))
            && !value.is_some_and(|it| is_new_value(&it, &known))
        {
            return Ok(());
        }
        self.change_gathering(evening, |gathering| {
            let promise = promise.filter(|it| is_new_promise(it, gathering));
            gathering.promises.extend(promise.map(|promise| (member as u16, promise)));
            gathering.values.extend(value.filter(|it| is_new_value(it, gathering)));
        })
    }
}

/// What cannot be read is sent again.
fn parse(text: Option<&str>) -> Gatherings {
    text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}

impl Desk<'_> {
    /// Draws this round, or else the next, and takes up to five seconds. With `again`, a roll call that waits for dice is
    /// taken back first. A repeat goes on from where the first has come.
    pub(super) fn draw_from_phones(
        &self,
        round: Option<usize>,
        is_final: bool,
        again: Option<&Grounds>,
    ) -> Result<Drawn, ClubError> {
        let evening = self.club.evening_named(&self.name)?;
        let next = evening.rounds().len() + 1;
        match round.unwrap_or(next) {
            round if round == next => {}
            round if round + 1 == next && round > 0 => return Ok(self.drawn(&evening, false)),
            round => {
                let words = crate::lang::words!(
                    "the next round is {next}, not {round}",
                    "neste runde er {next}, ikke {round}"
                );
                return Err(Refusal::OutOfOrder { words }.into());
            }
        }
        match &evening.call {
            Some(call) if call.awaits_values() => {}
            Some(_) if again.is_none() => return Err(Refusal::NeedsDice.into()),
            _ if !evening.takes_phones() => return Err(Refusal::CallRollFirst.into()),
            _ => self.call_phones(&evening, is_final, again)?,
        }
        let evening = self.club.evening_named(&self.name)?;
        let call = evening.call.as_ref().filter(|call| call.awaits_values());
        let promises = Vec::from_iter(call.iter().flat_map(|it| &it.pledges).map(|it| it.promise));
        let values_of = |gathering: &Gathering| {
            let known = BTreeMap::from_iter(
                gathering.values.iter().map(|&it| (Pledge::promise_of(it), it)),
            );
            Vec::from_iter(promises.iter().map(|promise| known.get(promise).copied()))
        };
        let values =
            values_of(&self.wait(&evening, VALUES_MS, |it| !values_of(it).contains(&None))?);
        let drawn = self.step(|now, step| {
            let is_open = call
                .zip(now.call.as_ref())
                .is_some_and(|(it, now)| it.end == now.end && now.awaits_values());
            if is_open {
                now.append(Entry::Values(values.clone()), self.club.now())?;
            }
            if is_open && !values.contains(&None) {
                step.add(self.seat(now, "")?, Vec::new());
            }
            Ok((now.rounds().len() == next).then(|| self.drawn(now, is_open)))
        })?;
        Ok(drawn.ok_or(Refusal::NeedsDice)?)
    }

    /// Gathers promises, and calls the roll with them.
    fn call_phones(
        &self,
        before: &Evening,
        is_final: bool,
        again: Option<&Grounds>,
    ) -> Result<(), ClubError> {
        let is_final = is_final || before.call.as_ref().is_some_and(|call| call.is_final);
        let stage = |evening: &Evening| {
            (evening.rounds().len(), evening.call.as_ref().map(|call| call.end))
        };
        let call = |evening: &mut Evening,
                    step: &mut crate::store::Step<'_>,
                    promises: &[(u16, Hash)]| {
            // Otherwise a second tap has come first.
            if stage(evening) == stage(before) {
                self.committed_key(evening)?;
                if let Some(grounds) = again.filter(|_| evening.call.is_some()) {
                    evening.append(Entry::Mend(Mend::Recall, grounds.clone()), self.club.now())?;
                }
                self.call_roll(evening, step, is_final, promises)?;
            }
            Ok::<_, ClubError>(())
        };
        // A refusal should come at once, and before any phone is asked.
        self.step(|evening, step| call(&mut evening.clone(), step, &[]))?;
        self.club.change_gathering(before, |gathering| {
            if !gathering.is_open {
                *gathering =
                    Gathering { began: self.club.now(), is_open: true, ..Gathering::default() };
            }
        })?;
        self.club.host.boards.forget();
        let people = (0..).zip(before.members()).filter(|(_, it)| it.present && it.bot.is_none());
        let has_all = |it: &Gathering| {
            !it.is_open
                || people
                    .clone()
                    .all(|(number, _)| it.promises.iter().any(|(own, _)| *own == number))
        };
        let mut promises = self.wait(before, PROMISES_MS, has_all)?.promises;
        promises.sort_unstable();
        let called = self.step(|evening, step| {
            let is_present =
                |(member, _): &(u16, Hash)| evening.members()[usize::from(*member)].present;
            match Vec::from_iter(promises.iter().copied().filter(is_present)) {
                none if none.is_empty() && stage(evening) == stage(before) => {
                    Err(Refusal::NoPhones.into())
                }
                promises => call(evening, step, &promises),
            }
        });
        // Only now, so that a phone never finds neither a gathering nor its roll call.
        self.club.change_gathering(before, |gathering| gathering.is_open = false)?;
        self.club.host.boards.forget();
        called
    }

    fn wait(
        &self,
        evening: &Evening,
        most_ms: u64,
        is_done: impl Fn(&Gathering) -> bool,
    ) -> Result<Gathering, Refusal> {
        let end = Instant::now() + Duration::from_millis(most_ms);
        loop {
            let gathering = self.club.gathering(evening)?;
            if is_done(&gathering) || Instant::now() >= end {
                return Ok(gathering);
            }
            std::thread::sleep(LOOK_EVERY);
        }
    }
}
