//! What the steps of an evening answer. Each serializes as its route and its command do.

use serde::{Deserialize, Serialize, Serializer};

use crate::json::{answers, object};
use crate::log::Hash;
use crate::tournament::evening::SeatedRound;
use crate::tournament::{
    DrawnRound, Evening, LeftOut, Member, Opening, Ranking, SignedHead, SigningKey, VerifyingKey,
};

/// A tournament that is open.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(all(test, feature = "server"), derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Opened {
    /// Its hash.
    commitment: Hash,
    /// The commitment to publish.
    pub opening: Opening,
    /// False if the step was a repeat.
    #[serde(rename = "new")]
    pub is_new: bool,
}

impl Opened {
    pub(in crate::club) fn of(opening: &Opening, is_new: bool) -> Opened {
        Opened { commitment: opening.hash(), opening: opening.clone(), is_new }
    }
}

/// Players who came or left.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(all(test, feature = "server"), derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Attendance {
    /// Those that the step named, with their ids.
    pub players: Vec<Member>,
    /// For how many of them it changed anything.
    pub changed: usize,
    /// How many are present now.
    pub present: usize,
    /// The ids of those who were checked in already. If one of them has a namesake, that one is not in yet.
    pub already: Vec<String>,
    /// Those on a roster who were not checked in.
    #[serde(rename = "leftOut")]
    pub left_out: Vec<LeftOut>,
}

impl Attendance {
    pub(in crate::club) fn of(evening: &Evening, ids: &[String], changed: usize) -> Attendance {
        let member =
            |id: &String| evening.members().iter().find(|member| member.id == *id).cloned();
        Attendance {
            players: ids.iter().filter_map(member).collect(),
            changed,
            present: evening.present().len(),
            already: Vec::new(),
            left_out: Vec::new(),
        }
    }
}

/// Who is in the next round.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(all(test, feature = "server"), derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RollCall {
    /// The round, from 1.
    pub round: usize,
    /// Whether it is the final.
    #[serde(rename = "final")]
    pub is_final: bool,
    /// Those who were present.
    pub players: Vec<Member>,
    /// The note for the players to keep.
    pub signed_head: SignedHead,
}

impl RollCall {
    pub(in crate::club) fn of(evening: &Evening, key: &SigningKey) -> RollCall {
        let round = evening.rounds().len() + 1;
        let (call, signed_head) = evening
            .call_of(round)
            .zip(evening.signed_head(round, key))
            .expect("the roll was called");
        let players = call
            .present
            .iter()
            .map(|&number| evening.members()[usize::from(number)].clone())
            .collect();
        RollCall { round, is_final: call.is_final, players, signed_head }
    }
}

/// A round that was drawn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drawn {
    /// The tournament, with that round as its last.
    pub evening: Evening,
    /// False if the step was a repeat.
    pub is_new: bool,
    /// That of the round's roll call, if the club has the commitment's key.
    pub signed_head: Option<SignedHead>,
}

impl Drawn {
    /// The round.
    pub fn round(&self) -> &DrawnRound {
        self.evening.rounds().last().expect("a round was drawn")
    }
}

/// A tournament that is closed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Closed {
    /// The hash that stands for its whole log, and every game.
    pub head: Hash,
    /// The key that sealed it.
    pub key: VerifyingKey,
    /// The final standings.
    pub ranking: Ranking,
    /// After an appeal, the head of the closing that no longer counts.
    pub replaces: Option<Hash>,
    /// False if the step was a repeat.
    pub is_new: bool,
}

answers! {
    /// A round that was drawn.
    #[derive(Deserialize)]
    NewRound {
        #[serde(flatten)]
        round: SeatedRound,
        /// False if the step was a repeat.
        new: bool,
        signed_head: Option<SignedHead>,
    }
}

impl From<&Drawn> for NewRound {
    fn from(drawn: &Drawn) -> NewRound {
        let round = drawn.evening.seated(drawn.round());
        NewRound { round, new: drawn.is_new, signed_head: drawn.signed_head.clone() }
    }
}

impl Serialize for Drawn {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        NewRound::from(self).serialize(out)
    }
}

impl Serialize for Closed {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        object!(out, { "head": self.head, "key": self.key.to_string(), "ranking": self.ranking, "new": self.is_new, "replaces": self.replaces })
    }
}
