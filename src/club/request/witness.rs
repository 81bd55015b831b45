//! What a player's phone sends as her witness: its key, and its part in each draw.

use super::values::{Head, OwnKey};
use super::{Answered, Request};
use crate::club::access::{Actor, Need};
use crate::club::answer::{DrawNotes, Keyed};
use crate::club::subject::{GameId, TournamentName};
use crate::club::{Club, Refusal};
use crate::log::{Chance, Hash, Header};
use crate::tournament::SigningKey;
use crate::witness::notes::{self, DrawNote, Stage};

requests! {
    /// Give the seat a key, without which it then takes no move
    SetSeatKey { key: OwnKey }

    /// Give a player a key, with which each of her games then begins
    SetPlayerKey { key: OwnKey }

    Contribution {
        /// The hash of the last note that the phone has.
        after: Option<Head>,
        promise: Option<Head>,
        value: Option<Head>,
    }
}

/// Take part in a tournament's draws, and get what the club has signed of them
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct ContributeToDraw(Contribution);

/// Take part in a table's shuffle, and get what the club has signed of it
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct ContributeToShuffle(Contribution);

impl Contribution {
    /// A phone that lacks a note has slept, and its promise is of an attempt that is over.
    fn parts(&self, all: &[DrawNote<'_>], key: &SigningKey) -> [Option<Hash>; 2] {
        let [promise, value] =
            [&self.promise, &self.value].map(|part| part.as_ref().map(|Head(hash)| *hash));
        [promise.filter(|_| self.answer(all, key).notes.is_empty()), value]
    }

    /// It signs from the end, since a phone nearly always lacks only the last.
    fn answer(&self, all: &[DrawNote<'_>], key: &SigningKey) -> DrawNotes {
        let after = self.after.as_ref().map(|Head(hash)| *hash);
        let signed = all.iter().rev().map(|note| notes::signed(&note.text(), key));
        let mut notes =
            Vec::from_iter(signed.take_while(|note| Some(Hash::of(note.as_bytes())) != after));
        notes.reverse();
        let (club, follows) =
            (key.verifying_key().to_string(), after.is_none() || notes.len() < all.len());
        DrawNotes { club, commitment: None, member: None, gathering: false, follows, notes }
    }
}

impl Request for SetSeatKey {
    type About = GameId;
    type Answer = Keyed;
    const NEED: Need = Need::Play;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let (seat, OwnKey(key)) = (actor.seat().ok_or(Refusal::NeedsSeat)?, self.key);
        // Its phone would warn of every view that came unsigned.
        club.key_for(club.store.read(id, |log| log.header().commitment())?)?
            .ok_or(Refusal::SignsNothing)?;
        let own = club.store.step(|step| club.key_seat(step, id, seat, key))?;
        club.wake(id);
        own.map_or(Err(Refusal::GameEnded), |own| {
            (own == key).then_some(Keyed { key }).ok_or(Refusal::OtherKey)
        })
    }
}

steps! {
    SetPlayerKey: Attend -> Keyed, |SetPlayerKey { key: OwnKey(key) }, club, actor, name| {
        let member = actor.member().ok_or(Refusal::Unauthorized)?;
        club.step(name, |_| club.key_member(name, member.0, key))?;
        let evening = club.evening_named(name)?;
        evening.present_round().iter().flat_map(|it| &it.tables).for_each(|it| club.wake(&it.game));
        Ok(Keyed { key })
    }

    ContributeToDraw: Attend -> DrawNotes, |ContributeToDraw(sent), club, actor, name| {
        let (member, evening) = (actor.member().ok_or(Refusal::Unauthorized)?, club.evening_named(name)?);
        let key = club.desk(name).committed_key(&evening)?;
        let [promise, value] = sent.parts(&DrawNote::of_evening(&evening), &key);
        club.contribute(&evening, member, promise, value)?;
        // In this order, since a gathering is closed only after its roll call is stored.
        let (gathering, evening) = (club.is_gathering(&evening)?, club.evening_named(name)?);
        let is_called = evening.call.as_ref().is_some_and(|call| call.awaits_values());
        Ok(DrawNotes {
            commitment: Some(evening.opening().hash()),
            member: Some(evening.members()[member.0].id.clone()),
            gathering: gathering && !is_called && evening.members()[member.0].present,
            ..sent.answer(&DrawNote::of_evening(&evening), &key)
        })
    }
}

impl Request for ContributeToShuffle {
    type About = GameId;
    type Answer = DrawNotes;
    const NEED: Need = Need::Sit;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let seat = actor.seat().ok_or(Refusal::NeedsSeat)?;
        let shuffle = |promise, value| {
            Ok::<_, Refusal>(match club.contribute_to_table(id, seat, promise, value)? {
                Some(table) => (table.game()?.header().clone(), table.chance()),
                None => club.store.read(id, |log| {
                    (
                        log.header().clone(),
                        log.chance.clone().map(|chance| (*chance, Stage::Drawn(""))),
                    )
                })?,
            })
        };
        let before = shuffle(None, None)?;
        let key = club.key_for(before.0.commitment())?.ok_or(Refusal::SignsNothing)?;
        let now = match self.0.parts(&notes_of(&before), &key) {
            [None, None] => before,
            [promise, value] => shuffle(promise, value)?,
        };
        Ok(DrawNotes {
            commitment: now.1.as_ref().map(|(chance, _)| chance.commitment()),
            gathering: now.1.as_ref().is_some_and(|(_, stage)| *stage == Stage::Listed),
            ..self.0.answer(&notes_of(&now), &key)
        })
    }
}

fn notes_of<'a>(
    (header, chance): &'a (Header, Option<(Chance, Stage<'static>)>),
) -> Vec<DrawNote<'a>> {
    chance.iter().flat_map(|(chance, stage)| DrawNote::of_table(header, chance, *stage)).collect()
}
