//! The steps of one evening. Each is stored whole or not at all, and repeating one changes nothing.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use super::evenings::Games;
use super::people::Register;
use super::{Attendance, Closed, Club, ClubError, Drawn, Refusal, RollCall};
use crate::bots::genomes_of;
use crate::deal::Seed;
use crate::log::{Change, GameLog, Hash, LogWriter, RecordKind, Status};
use crate::rules::Seat;
use crate::store::{Step, StoreError};
use crate::tournament::evening::Entry;
use crate::tournament::evening::chance::{check_dice, without_separators};
use crate::tournament::{Evening, Ranking, SigningKey};

/// Where a tournament is run from. Rulings and substitutes go through [`Club::instruct`].
///
/// ```
/// use amerikaner_replay::club::Club;
/// use amerikaner_replay::store::Store;
/// use amerikaner_replay::tournament::{Arrival, Terms};
///
/// # let folder = tempfile::tempdir()?;
/// let club = Club::new(Store::create(folder.path())?);
/// let commitment = club.open_tournament(&Terms::new("friday"), None)?.opening.to_json();
/// let desk = club.desk("friday");
/// desk.check_in(&["Åse", "Per", "Kari", "Ola", "Liv", "Nils", "Siri"].map(Arrival::named))?;
/// println!("{commitment}{}", desk.roll_call(false)?.signed_head);
/// let drawn = desk.draw("3 5 1 6 6 2 4 1", false)?;
/// assert_eq!(drawn.round().tables.len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Desk<'a> {
    pub(super) club: &'a Club,
    pub(super) name: String,
    /// Who is at the desk, if that is known.
    pub(super) director: Option<String>,
}

impl Desk<'_> {
    /// The tournament as it is now.
    pub fn evening(&self) -> Result<Evening, ClubError> {
        let evening = Arc::unwrap_or_clone(self.club.evening_named(&self.name)?);
        Ok(evening.with_register(self.club.identities()?))
    }

    /// The standings as they are now.
    pub fn ranking(&self) -> Result<Ranking, ClubError> {
        self.club.ranking(&*self.club.evening_named(&self.name)?)
    }

    /// Leaves a player out of the rounds whose roll is not called yet. Her results stand.
    pub fn withdraw(&self, id_or_name: &str) -> Result<Attendance, ClubError> {
        self.step(|evening, _| {
            let number = evening.member_called(id_or_name)?;
            let member = evening.members()[number].clone();
            if member.present {
                evening.append(Entry::Withdraw(number as u16), self.club.now())?;
            }
            Ok(Attendance::of(evening, &[member.id], member.present.into()))
        })
    }

    /// Fixes who is in the next round, and signs that. Show it to the room before the dice are rolled.
    pub fn roll_call(&self, is_final: bool) -> Result<RollCall, ClubError> {
        self.step(|evening, step| self.signed_roll_call(evening, step, is_final))
    }

    pub(super) fn signed_roll_call(
        &self,
        evening: &mut Evening,
        step: &mut Step<'_>,
        is_final: bool,
    ) -> Result<RollCall, ClubError> {
        let key = self.committed_key(evening)?;
        if self.call_roll(evening, step, is_final, &[])? {
            // The room is about to roll its dice, so the draw must be known to work.
            self.seat(&mut evening.clone(), "11111111")?;
        }
        Ok(RollCall::of(evening, &key))
    }

    /// Seats and deals the next round from dice: at least eight digits from 1 to 6, with any separators. If people are
    /// playing, the roll must have been called. The same dice again give the round that they drew.
    pub fn draw(&self, dice: &str, is_final: bool) -> Result<Drawn, ClubError> {
        let outside_value = without_separators(dice);
        check_dice(&outside_value).map_err(|words| Refusal::Malformed { words })?;
        self.step(|evening, step| {
            let drawn = evening.rounds().len();
            let used = evening.rounds().iter().find(|round| round.outside_value == outside_value);
            match used.map(|round| (round.number as usize, round.is_final || !is_final)) {
                Some((number, true))
                    if number == evening.rounds().len() && evening.call.is_none() => {}
                Some((number, _)) => {
                    return Err(Refusal::DiceUsed {
                        round: number,
                        dice: outside_value.to_string(),
                    }
                    .into());
                }
                None => {
                    let is_new = self.call_roll(evening, step, is_final, &[])?;
                    if is_new && evening.members().iter().any(|it| it.present && it.bot.is_none()) {
                        return Err(Refusal::CallRollFirst.into());
                    }
                    if evening.call.as_ref().is_some_and(|call| !call.needs_dice()) {
                        return Err(Refusal::NeedsNoDice.into());
                    }
                    step.add(self.seat(evening, &outside_value)?, Vec::new());
                }
            }
            Ok(self.drawn(evening, evening.rounds().len() > drawn))
        })
    }

    pub(super) fn drawn(&self, evening: &Evening, is_new: bool) -> Drawn {
        let key = self.committed_key(evening).ok();
        let signed_head = key.and_then(|key| evening.signed_head(evening.rounds().len(), &key));
        Drawn { evening: evening.clone(), is_new, signed_head }
    }

    /// Sets how long the present round has left, or with none takes the limit away. No table stops by itself.
    pub fn set_timer(&self, left: Option<Duration>) -> Result<Evening, ClubError> {
        self.step(|evening, _| {
            let ends = left.map(|left| {
                self.club.now().saturating_add(left.as_millis().try_into().unwrap_or(u64::MAX))
            });
            evening.append(Entry::Timer(ends), self.club.now())?;
            Ok(evening.clone())
        })
    }

    /// Makes the standings final, puts the secret in the log, and seals it with the tournament's own key.
    /// Only a club that lacks that seals with its organizer's.
    pub fn close(&self) -> Result<Closed, ClubError> {
        self.step(|evening, step| self.seal(evening, step))
    }

    pub(super) fn seal(
        &self,
        evening: &mut Evening,
        step: &mut Step<'_>,
    ) -> Result<Closed, ClubError> {
        let key =
            self.club.key.clone().map_or_else(|| self.club.key_of(evening), |own| Ok(Some(own)))?;
        let key = key.ok_or_else(|| key_missing(evening))?;
        let games = self.games_over(evening, step)?;
        let pins = evening.new_pins(&games.outcomes);
        let is_new = !pins.is_empty()
            || !evening.is_closed()
            || evening.check_seal(&key.verifying_key()).is_err();
        if is_new {
            let standings = match evening.closings.last() {
                Some(last) if games.outcomes.iter().any(|it| it.is_erased) => {
                    last.standings.clone()
                }
                _ => evening.tally(&games.outcomes, usize::MAX).standings(),
            };
            let (secret, now) = (self.secret(evening)?, self.club.now());
            let register = step.read(&self.club.register, Register::sound)??;
            if let Some(entry) = evening.news_of(&register) {
                evening.append(entry, now)?;
            }
            evening.append(Entry::Close { pins, standings, secret }, now)?;
            evening.append(evening.seal(&key).expect("it was just closed"), now)?;
        }
        let replaces = evening.closings.last().and_then(|closing| closing.replaces);
        Ok(Closed {
            head: evening.head(),
            key: key.verifying_key(),
            ranking: games.ranking(evening),
            is_new,
            replaces,
        })
    }

    /// Writes the one file that a player needs, as `.amlog`: the closed tournament's log, and its games.
    /// Of an erased game it has the erasure.
    pub fn write_evidence(&self, out: impl Write) -> Result<(), ClubError> {
        let (evening, store) = (self.club.evening_named(&self.name)?, &self.club.store);
        if !evening.is_closed() {
            return Err(Refusal::NotClosed.into());
        }
        let failed = |source| StoreError::Io { place: "the tournament's file".into(), source };
        let (mut writer, mut genomes) =
            (LogWriter::new(out).map_err(failed)?, store.records_of(RecordKind::Genome)?);
        evening.records().iter().try_for_each(|record| writer.record(record)).map_err(failed)?;
        for table in evening.tables() {
            let log = match store.log(&table.game) {
                Err(StoreError::Erased(id)) => {
                    writer.record(&self.club.erasure_of(&id)?.record()).map_err(failed)?;
                    continue;
                }
                log => log?,
            };
            let own = genomes_of(&log, &genomes);
            own.iter()
                .try_for_each(|genome| writer.record(genome))
                .and_then(|()| writer.game(&log))
                .map_err(failed)?;
            genomes.retain(|genome| !own.contains(genome));
        }
        Ok(writer.finish().map(drop).map_err(failed)?)
    }

    /// Stores the entries that `work` appends, with all else that it does in the step.
    pub(super) fn step<T>(
        &self,
        work: impl Fn(&mut Evening, &mut Step<'_>) -> Result<T, ClubError>,
    ) -> Result<T, ClubError> {
        self.club.store.step(|step| {
            let evening = step.read(&self.club.evenings, |index| index.named(&self.name))??;
            let (stored, mut evening) = (evening.records().len(), Arc::unwrap_or_clone(evening));
            let answer = work(&mut evening, step)?;
            step.add(Vec::new(), evening.records()[stored..].to_vec());
            Ok(answer)
        })
    }

    /// Whether the roll had not been called already.
    pub(super) fn call_roll(
        &self,
        evening: &mut Evening,
        step: &mut Step<'_>,
        is_final: bool,
        promises: &[(u16, Hash)],
    ) -> Result<bool, ClubError> {
        match &evening.call {
            Some(call) if is_final && !call.is_final => {
                return Err(Refusal::CalledOrdinary.into());
            }
            Some(_) => return Ok(false),
            None => {}
        }
        let games = self.games_over(evening, step)?.outcomes;
        let tally = evening.tally(&games, usize::MAX);
        if tally.is_decided && !evening.has_ended() {
            return Err(Refusal::FinalPlayed.into());
        }
        let (pins, ranks) = (evening.new_pins(&games), tally.ranks(&evening.present()));
        evening.append(
            Entry::RollCall { is_final, pins, ranks, promises: promises.into() },
            self.club.now(),
        )?;
        Ok(true)
    }

    pub(super) fn seat(
        &self,
        evening: &mut Evening,
        outside_value: &str,
    ) -> Result<Vec<GameLog>, ClubError> {
        let (secret, time) = (self.secret(evening)?, self.club.now());
        let call = evening.call.as_ref().expect("the roll was called");
        let tables = evening.seating(evening.rounds().len(), call, &secret, outside_value);
        evening.append(Entry::Draw { outside_value: outside_value.into(), tables }, time)?;
        let round = evening.rounds().last().expect("it was just drawn");
        let mut games = evening.games(round, &secret)?;
        for (log, table) in games.iter_mut().zip(&round.tables) {
            log.created = Some(time);
            // So nobody can move for one whose phone sleeps.
            for (seat, member) in Seat::all(table.seats.len()).zip(&table.seats) {
                let key = member.and_then(|member| evening.members()[member].key);
                if let Some(key) = key.filter(|_| log.players()[seat.index()].bot.is_none()) {
                    let entry =
                        crate::log::Entry { time: Some(time), ..Change::Key { seat, key }.into() };
                    log.append(&entry).map_err(StoreError::Refused)?;
                }
            }
        }
        Ok(games)
    }

    fn games_over(&self, evening: &Evening, step: &mut Step<'_>) -> Result<Games, ClubError> {
        let games = self.club.games_of(evening, Some(step))?;
        let running = evening
            .tables()
            .zip(&games.outcomes)
            .filter(|(_, game)| game.status == Status::Running);
        let ids: Vec<_> = running.map(|(table, _)| &*table.game).collect();
        match ids.len() {
            0 => Ok(games),
            count => Err(Refusal::RoundNotOver {
                round: evening.rounds().len(),
                count,
                games: ids[..count.min(10)].join(", "),
            }
            .into()),
        }
    }

    fn secret(&self, evening: &Evening) -> Result<Seed, ClubError> {
        let kept = evening.opening().secret_among(&self.club.store.records_of(RecordKind::Secret)?);
        let secret = kept.or(evening.closings.last().map(|closing| closing.secret));
        Ok(secret.ok_or(Refusal::SecretMissing)?)
    }

    /// The key that the commitment names.
    pub(crate) fn committed_key(&self, evening: &Evening) -> Result<Arc<SigningKey>, ClubError> {
        self.club.key_of(evening)?.ok_or_else(|| key_missing(evening))
    }
}

fn key_missing(evening: &Evening) -> ClubError {
    Refusal::KeyMissing { key: evening.opening().key().to_string() }.into()
}
