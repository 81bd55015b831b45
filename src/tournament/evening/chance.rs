//! Where a round's chance comes from: the phones of its roll call, or dice. Specified in `docs/evenings.md`.

use super::entry::check_text;
use super::fold::Call;
use super::{Breach, DrawnRound, Evening};
use crate::json::composed;
use crate::lang::{Words, words};
use crate::log::chance::Pledge;
use crate::log::{Hash, PlayerKey};
use crate::verify::Code;

const MAX_OUTSIDE_BYTES: usize = 1000;
/// With fewer, the organizer could weigh every outcome before she calls the roll.
const FEWEST_DICE: usize = 8;
/// She may have a tablet open too, and whoever has her link cannot shut her phone out.
pub(crate) const PHONES_EACH: usize = 4;

pub(crate) fn check_dice(dice: &str) -> Result<(), Words> {
    let are_dice = dice.bytes().all(|face| matches!(face, b'1'..=b'6'));
    match are_dice && (FEWEST_DICE..=MAX_OUTSIDE_BYTES).contains(&dice.len()) {
        true => Ok(()),
        false => Err(words!(
            "the dice must be 8 to 1,000 digits from 1 to 6, such as 35166241",
            "terningene må være 8 til 1000 sifre fra 1 til 6, for eksempel 35166241"
        )),
    }
}

/// What the room saw, without where blanks and separators were typed.
pub(crate) fn without_separators(dice: &str) -> String {
    let is_kept = |sign: &char| sign.is_alphanumeric();
    composed(dice).chars().filter(is_kept).collect()
}

impl Call {
    pub(crate) fn needs_dice(&self) -> bool {
        self.pledges.is_empty() || (self.is_listed && !Pledge::are_kept(&self.pledges))
    }

    pub(crate) fn awaits_values(&self) -> bool {
        !self.pledges.is_empty() && !self.is_listed
    }

    /// The names of those whose values came, and of those with one that did not.
    pub(crate) fn phones(&self) -> [Vec<String>; 2] {
        [true, false].map(|has_come| {
            let mut members = Vec::from_iter(
                self.pledges.iter().filter(|it| it.value.is_some() == has_come).map(|it| it.who),
            );
            members.dedup();
            self.names_of(&members)
        })
    }

    pub(super) fn names_of(&self, members: &[u16]) -> Vec<String> {
        let name = |member| self.players[self.present.binary_search(member).ok()?].name.clone();
        members.iter().filter_map(name).collect()
    }

    /// All that goes into the round's root. Dice stand alone, since the organizer could say which values had come once she has seen them.
    pub(super) fn chance(&self, dice: &str) -> String {
        match dice {
            "" => Pledge::mix(&self.pledges).to_string(),
            dice => dice.to_owned(),
        }
    }
}

impl Evening {
    /// Whether phones can take part in its draws.
    pub(crate) fn takes_phones(&self) -> bool {
        !self.opening().is_first_version()
    }

    /// The dice of an auditor or of the log, so that they can be compared. Version 1 took any text.
    pub(crate) fn as_seen(&self, dice: &str) -> String {
        match self.takes_phones() || check_dice(&without_separators(dice)).is_ok() {
            true => without_separators(dice),
            false => composed(dice).split_whitespace().collect(),
        }
    }

    pub(crate) fn rounds_with_dice(&self) -> Vec<&DrawnRound> {
        self.rounds().iter().filter(|round| !round.outside_value.is_empty()).collect()
    }

    /// The roll calls of a round that were taken back when phones had promised.
    pub(crate) fn attempts_thrown_away(&self, round: u32) -> usize {
        let recalled = self.mended.recalled.iter();
        recalled.filter(|(own, call, _)| *own == round as usize && !call.pledges.is_empty()).count()
    }

    pub(super) fn take_promises(&mut self, promises: Vec<(u16, Hash)>) -> Result<(), Breach> {
        let takes_phones = self.takes_phones();
        let call = self.call.as_mut().expect("the roll was just called");
        let is_present = |(member, _): &(u16, Hash)| call.present.binary_search(member).is_ok();
        let is_sound = takes_phones
            && promises.is_sorted_by(|a, b| a < b)
            && promises.iter().all(is_present)
            && promises.chunk_by(|a, b| a.0 == b.0).all(|own| own.len() <= PHONES_EACH);
        Breach::unless(is_sound || promises.is_empty(), || {
            words!(
                "a roll call has promises that those present cannot have made",
                "et opprop har løfter som de frammøtte ikke kan ha gitt"
            )
        })?;
        let pledge = |(who, promise)| Pledge { who, promise, value: None };
        call.pledges = promises.into_iter().map(pledge).collect();
        Ok(())
    }

    pub(super) fn take_values(&mut self, values: Vec<Option<Hash>>) -> Result<(), Breach> {
        let call =
            self.call.as_mut().filter(|it| it.awaits_values() && it.pledges.len() == values.len());
        let holds = call.is_some_and(|call| {
            call.is_listed = true;
            call.pledges.iter_mut().zip(values).all(|(pledge, value)| {
                pledge.value = value;
                pledge.is_true()
            })
        });
        let cause = words!(
            "the phones' values are not those that the roll call promised",
            "telefonenes verdier er ikke de som oppropet lovet"
        );
        holds.then_some(()).ok_or(Breach::new(Code::DrawnAgain, cause))
    }

    pub(super) fn take_key(&mut self, number: u16, key: PlayerKey) -> Result<(), Breach> {
        let takes_phones = self.takes_phones();
        let member = self.members.get_mut(usize::from(number));
        let member = member.filter(|it| takes_phones && it.key.is_none() && it.bot.is_none());
        Breach::unless(member.map(|member| member.key = Some(key)).is_some(), || {
            words!(
                "a key is no person's, or she has one already",
                "en nøkkel hører ikke til noen person, eller hun har en fra før"
            )
        })
    }

    pub(super) fn check_chance(&self, call: &Call, dice: &str) -> Result<(), Breach> {
        let number = self.rounds().len() + 1;
        let cause = match () {
            () if !self.takes_phones() => {
                let what = words!("an outside value", "terningkastet");
                return Ok(check_text(what, dice, MAX_OUTSIDE_BYTES)?);
            }
            () if call.needs_dice() => match check_dice(dice) {
                Ok(()) => return Ok(()),
                Err(cause) => words!("round {number}: {cause}", "runde {number}: {cause:#}"),
            },
            () if call.is_listed && dice.is_empty() => return Ok(()),
            () => words!(
                "round {number} was not drawn from the values that its phones promised",
                "runde {number} ble ikke trukket fra verdiene som telefonene lovet"
            ),
        };
        Err(Breach::new(Code::DrawnAgain, cause))
    }
}
