//! Whose link leads to which seat: new links, and members who stand in for others.

use super::{Club, ClubError, Desk};
use crate::log::{Change, Player, Status};
use crate::rules::Seat;
use crate::store::{Instruction, Outcome, Step, StoreError};
use crate::tournament::Evening;
use crate::tournament::evening::{Entry, StandIn};
#[cfg(feature = "server")]
use {super::Refusal, crate::log::PlayerKey};

impl Desk<'_> {
    /// Revokes a player's link, and the token of each seat that it leads to.
    pub fn replace_link(&self, id_or_name: &str) -> Result<Evening, ClubError> {
        self.step(|evening, step| {
            self.club.renew_link(evening, step, evening.member_called(id_or_name)?)?;
            Ok(evening.clone())
        })
    }
}

#[cfg(feature = "server")]
impl Club {
    /// Logs a member's key, and gives it to her seats that have none.
    pub(super) fn key_member(
        &self,
        name: &str,
        member: usize,
        key: PlayerKey,
    ) -> Result<(), ClubError> {
        self.desk(name).step(|evening, step| {
            match evening.members()[member].key {
                Some(own) if own != key => return Err(Refusal::OtherKey.into()),
                None if evening.takes_phones() && !evening.has_ended() => {
                    evening.append(Entry::Key(member as u16, key), self.now())?
                }
                _ => {}
            }
            let seats = seats_held(evening, step, member)?;
            Ok(seats
                .iter()
                .try_for_each(|(game, seat)| self.key_seat(step, game, *seat, key).map(drop))?)
        })
    }

    /// Gives a person's seat in a running game this key, unless it has one. It answers with the one that it then has.
    pub(super) fn key_seat(
        &self,
        step: &mut Step<'_>,
        game: &str,
        seat: Seat,
        key: PlayerKey,
    ) -> Result<Option<PlayerKey>, StoreError> {
        let log = step.log(game)?;
        if log.key_of(seat).is_none()
            && log.status() == Status::Running
            && log.players()[seat.index()].bot.is_none()
        {
            let time = Some(self.now().saturating_add(self.lead_of(log)));
            let _ =
                step.instruct(game, &Instruction { time, ..Change::Key { seat, key }.into() })?;
        }
        Ok(step.log(game)?.key_of(seat))
    }
}

impl Club {
    pub(super) fn renew_link(
        &self,
        evening: &mut Evening,
        step: &mut Step<'_>,
        member: usize,
    ) -> Result<(), ClubError> {
        evening.append(Entry::NewLink(member as u16), self.now())?;
        for (game, seat) in seats_held(evening, step, member)? {
            self.revoke(step, &game, seat)?;
        }
        Ok(())
    }

    fn revoke(&self, step: &mut Step<'_>, game: &str, seat: Seat) -> Result<(), ClubError> {
        let revoke =
            Instruction { time: Some(self.now()), ..Change::Revoke { seat: Some(seat) }.into() };
        Ok(step.instruct(game, &revoke).map(drop)?)
    }

    /// The member who is meant by a substitute's name. One who is playing elsewhere is not, though she has that name.
    pub(super) fn standing_in(
        &self,
        evening: &Evening,
        step: &mut Step<'_>,
        player: &Player,
    ) -> Result<Option<usize>, ClubError> {
        let name = player.name.as_ref().filter(|_| player.bot.is_none());
        let Some(member) = evening.labels().iter().position(|label| Some(label) == name) else {
            return Ok(None);
        };
        for (game, _) in seats_held(evening, step, member)? {
            if step.log(&game)?.status() == Status::Running {
                return Ok(None);
            }
        }
        Ok(Some(member).filter(|&member| evening.members()[member].bot.is_none()))
    }

    /// Follows up a substitution, so that the link of whoever now has the seat leads to it, and no lost one does.
    pub(super) fn hand_over(
        &self,
        evening: &mut Evening,
        step: &mut Step<'_>,
        (game, seat): (&str, Seat),
        (member, outcome): (Option<usize>, &Outcome),
    ) -> Result<(), ClubError> {
        let (Outcome::Applied(version), Some(place)) = (outcome, evening.place_of(game)) else {
            return Ok(());
        };
        let first = evening.holder(place, step.log(game)?, seat);
        if let (None, Some(member)) = (first, member) {
            let stand_in = StandIn {
                game: place as u32,
                seat: seat.index() as u8,
                member: member as u16,
                revision: version.revision,
            };
            evening.append(Entry::StandIn(stand_in), self.now())?;
        }
        // A seat's token comes back with its player, so one from before her new link would too.
        match first.or(member).is_some_and(|member| evening.members()[member].lost_links > 0) {
            true => self.revoke(step, game, seat),
            false => Ok(()),
        }
    }
}

/// The seats that a member's link leads to now.
fn seats_held(
    evening: &Evening,
    step: &mut Step<'_>,
    member: usize,
) -> Result<Vec<(String, Seat)>, StoreError> {
    let (games, mut held) = (evening.games_with(member), Vec::new());
    step.hold(games.iter().map(String::as_str))?;
    for game in games {
        let log = match step.log(&game) {
            Err(StoreError::Erased(_)) => continue,
            log => log?,
        };
        let place = evening.place_of(&game).expect("it was drawn");
        let seats = log
            .header()
            .setup()
            .rules
            .seats()
            .filter(|&seat| evening.holder(place, log, seat) == Some(member));
        held.extend(seats.map(|seat| (game.clone(), seat)));
    }
    Ok(held)
}
