//! The steps of one evening. Each is stored whole or not at all, and repeating one changes nothing.

use std::io::Write;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use super::evenings::sound;
use super::{Attendance, Closed, Club, ClubError, Drawn, Refusal, RollCall};
use crate::bots::genomes_of;
use crate::deal::Seed;
use crate::json::composed;
use crate::log::outcome::Outcome;
use crate::log::{Change, GameLog, LogWriter, RecordKind, Status};
use crate::store::StoreError;
use crate::tournament::evening::{Deed, Entry};
use crate::tournament::{Act, Arrival, Evening, Ranking, SigningKey};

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
/// let drawn = desk.draw("3 5 1 6 6 2", false)?;
/// assert_eq!(drawn.round().tables.len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Desk<'a> {
    pub(super) club: &'a Club,
    pub(super) name: String,
}

/// Only the last entry is judged, so that a name which an older release let through can be given back.
fn refuse_taken_name(evening: &Evening) -> Result<(), ClubError> {
    match evening.taken_names().pop() {
        Some(Act { entry, kind: Deed::Rename { id, from, to, .. }, .. })
            if entry == evening.records().len() =>
        {
            Err(Refusal::PlayersName { id, from, to }.into())
        }
        _ => Ok(()),
    }
}

impl Desk<'_> {
    /// The tournament as it is now.
    pub fn evening(&self) -> Result<Evening, ClubError> {
        let chains = self.club.chains()?;
        let names = || chains.openings().iter().map(|opening| &*opening.terms().name);
        match names().position(|name| name == self.name) {
            Some(place) => sound(&chains, &chains.openings()[place]),
            None => Err(Refusal::no_such_tournament(&self.name, &Vec::from_iter(names())).into()),
        }
    }

    /// The standings as they are now.
    pub fn ranking(&self) -> Result<Ranking, ClubError> {
        self.club.ranking(&self.evening()?)
    }

    /// Lets players in for the rounds whose roll is not called yet. One who is known by her id gets the new name,
    /// unless another has played under it.
    pub fn check_in(&self, arrivals: &[Arrival]) -> Result<Attendance, ClubError> {
        self.step(|evening, _| {
            let mut players = evening.identify(arrivals, &self.club.tournaments()?)?;
            let ids: Vec<_> = players.iter().map(|(id, _)| id.clone()).collect();
            players.retain(|(id, player)| {
                let mut members = evening.members().iter();
                !members.any(|known| {
                    known.present
                        && known.id == *id
                        && Some(&known.name) == player.name.as_ref()
                        && known.bot == player.bot
                })
            });
            let changed = players.len();
            if changed > 0 {
                evening.append(Entry::CheckIn(players), self.club.now())?;
                refuse_taken_name(evening)?;
            }
            Ok(Attendance::of(evening, &ids, changed))
        })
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
        self.step(|evening, _| {
            let key = self.committed_key(evening)?;
            if self.call_roll(evening, is_final)? {
                // A roll call cannot be taken back, so its draw must be known to work.
                self.seat(&mut evening.clone(), "a trial")?;
            }
            Ok(RollCall::of(evening, &key))
        })
    }

    /// Seats and deals the next round, and calls the roll first if that has not been done. The same
    /// outside value again gives the round that it drew.
    pub fn draw(&self, outside_value: &str, is_final: bool) -> Result<Drawn, ClubError> {
        let outside_value = composed(outside_value.trim());
        self.step(|evening, games| {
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
                    self.call_roll(evening, is_final)?;
                    *games = self.seat(evening, &outside_value)?;
                }
            }
            let key = self.committed_key(evening).ok();
            let signed_head = key.and_then(|key| evening.signed_head(evening.rounds().len(), &key));
            Ok(Drawn { evening: evening.clone(), is_new: !games.is_empty(), signed_head })
        })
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

    /// Revokes a player's link, and the token of each seat that it has led to.
    pub fn replace_link(&self, id_or_name: &str) -> Result<Evening, ClubError> {
        let (evening, number) = self.step(|evening, _| {
            let number = evening.member_called(id_or_name)?;
            evening.append(Entry::NewLink(number as u16), self.club.now())?;
            Ok((evening.clone(), number))
        })?;
        for (table, seat) in evening.seats_of(number) {
            // Also where a substitute sits, since the old token would come back with the seat.
            let _ = self.club.instruct(&table.game, &Change::Revoke { seat: Some(seat) }.into())?;
        }
        Ok(evening)
    }

    /// Makes the standings final, puts the secret in the log, and seals it.
    pub fn close(&self) -> Result<Closed, ClubError> {
        let close = || {
            self.step(|evening, _| {
                let key = self.club.key.clone().map_or_else(|| self.committed_key(evening), Ok)?;
                let games = self.games_over(evening)?;
                let pins = evening.new_pins(&games);
                let is_new = !pins.is_empty() || evening.check_seal(&key.verifying_key()).is_err();
                if is_new {
                    let (standings, secret) =
                        (evening.tally(&games).standings(), self.secret(evening)?);
                    evening.append(Entry::Close { pins, standings, secret }, self.club.now())?;
                    evening
                        .append(evening.seal(&key).expect("it was just closed"), self.club.now())?;
                }
                Ok(Closed {
                    head: evening.head(),
                    key: key.verifying_key(),
                    ranking: self.club.ranking(evening)?,
                    is_new,
                })
            })
        };
        // In a database, another process can rule on a game while the first closing is being made.
        let is_new = close()?.is_new;
        Ok(Closed { is_new, ..close()? })
    }

    /// Writes the one file that a player needs, as `.amlog`: the closed tournament's log, and its games.
    pub fn write_evidence(&self, out: impl Write) -> Result<(), ClubError> {
        let (evening, store) = (self.evening()?, &self.club.store);
        if !evening.is_closed() {
            return Err(Refusal::NotClosed.into());
        }
        let failed = |source| StoreError::Io { place: "the tournament's file".into(), source };
        let (mut writer, mut genomes) =
            (LogWriter::new(out).map_err(failed)?, store.records_of(RecordKind::Genome)?);
        evening.records().iter().try_for_each(|record| writer.record(record)).map_err(failed)?;
        for table in evening.tables() {
            let log = store.log(&table.game)?;
            let own = genomes_of(&log, &genomes);
            own.iter()
                .try_for_each(|genome| writer.record(genome))
                .and_then(|()| writer.game(&log))
                .map_err(failed)?;
            genomes.retain(|genome| !own.contains(genome));
        }
        Ok(writer.finish().map(drop).map_err(failed)?)
    }

    /// Stores the entries that `work` appends, with the games that it makes.
    fn step<T>(
        &self,
        work: impl Fn(&mut Evening, &mut Vec<GameLog>) -> Result<T, ClubError>,
    ) -> Result<T, ClubError> {
        let _alone = self.club.desk.lock().unwrap_or_else(PoisonError::into_inner);
        self.club.store.add_planned(|| {
            let (mut evening, mut games) = (self.evening()?, Vec::new());
            let stored = evening.records().len();
            let answer = work(&mut evening, &mut games)?;
            Ok((games, evening.records()[stored..].to_vec(), answer))
        })
    }

    /// Whether the roll had not been called already.
    fn call_roll(&self, evening: &mut Evening, is_final: bool) -> Result<bool, ClubError> {
        match &evening.call {
            Some(call) if is_final && !call.is_final => {
                return Err(Refusal::CalledOrdinary.into());
            }
            Some(_) => return Ok(false),
            None => {}
        }
        let games = self.games_over(evening)?;
        let tally = evening.tally(&games);
        if tally.is_decided && !evening.is_closed() {
            return Err(Refusal::FinalPlayed.into());
        }
        let (pins, ranks) = (evening.new_pins(&games), tally.ranks(&evening.present()));
        evening.append(Entry::RollCall { is_final, pins, ranks }, self.club.now())?;
        Ok(true)
    }

    fn seat(&self, evening: &mut Evening, outside_value: &str) -> Result<Vec<GameLog>, ClubError> {
        let (secret, time) = (self.secret(evening)?, self.club.now());
        let call = evening.call.as_ref().expect("the roll was called");
        let tables = evening.seating(evening.rounds().len(), call, &secret, outside_value);
        evening.append(Entry::Draw { outside_value: outside_value.into(), tables }, time)?;
        let mut games =
            evening.games(evening.rounds().last().expect("it was just drawn"), &secret)?;
        games.iter_mut().for_each(|log| log.created = Some(time));
        Ok(games)
    }

    fn games_over(&self, evening: &Evening) -> Result<Vec<Outcome>, ClubError> {
        let games = self.club.outcomes(evening)?;
        let running =
            evening.tables().zip(&games).filter(|(_, game)| game.status == Status::Running);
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
        let is_committed = |key: &Arc<SigningKey>| key.verifying_key() == *evening.opening().key();
        let key =
            self.club.key.clone().filter(is_committed).map_or_else(|| self.club.kept_key(), Ok)?;
        Some(key)
            .filter(is_committed)
            .ok_or_else(|| Refusal::KeyMissing { key: evening.opening().key().to_string() }.into())
    }
}
