//! What a player's phone sends as her witness: its key, and its part in each draw.

use super::values::{Head, OwnKey};
use super::{Answered, Request};
use crate::club::access::{Actor, Need};
use crate::club::answer::{DrawNotes, Keyed};
use crate::club::subject::{GameId, TournamentName};
use crate::club::{Club, Refusal};
use crate::log::Hash;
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
    fn parts(&self) -> [Option<Hash>; 2] {
        [&self.promise, &self.value].map(|part| part.as_ref().map(|Head(hash)| *hash))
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
        let (member, [promise, value]) = (actor.member().ok_or(Refusal::Unauthorized)?, sent.parts());
        let evening = club.evening_named(name)?;
        club.contribute(&evening, member, promise, value)?;
        // In this order, since a gathering is closed only after its roll call is stored.
        let (gathering, evening) = (club.is_gathering(&evening)?, club.evening_named(name)?);
        let key = club.desk(name).committed_key(&evening)?;
        Ok(DrawNotes {
            commitment: Some(evening.opening().hash()),
            member: Some(evening.members()[member.0].id.clone()),
            gathering: gathering && !evening.call.as_ref().is_some_and(|call| call.awaits_values()),
            ..sent.answer(&DrawNote::of_evening(&evening), &key)
        })
    }
}

impl Request for ContributeToShuffle {
    type About = GameId;
    type Answer = DrawNotes;
    const NEED: Need = Need::Sit;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let (seat, [promise, value]) = (actor.seat().ok_or(Refusal::NeedsSeat)?, self.0.parts());
        let (header, chance) = match club.contribute_to_table(id, seat, promise, value)? {
            Some(table) => (table.game()?.header().clone(), table.chance()),
            None => club.store.read(id, |log| {
                (log.header().clone(), log.chance.clone().map(|chance| (*chance, Stage::Drawn(""))))
            })?,
        };
        let notes =
            chance.iter().flat_map(|(chance, stage)| DrawNote::of_table(&header, chance, *stage));
        let key = club.key_for(header.commitment())?.ok_or(Refusal::SignsNothing)?;
        Ok(DrawNotes {
            commitment: chance.as_ref().map(|(chance, _)| chance.commitment()),
            gathering: chance.as_ref().is_some_and(|(_, stage)| *stage == Stage::Listed),
            ..self.0.answer(&Vec::from_iter(notes), &key)
        })
    }
}
