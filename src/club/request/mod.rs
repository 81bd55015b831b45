//! The one door: a struct for each use case, and [`Club::handle`], which the server and the command both go through.
//!
//! `schemas/openapi.json` is made from these structs, so their comments are written for its readers.

/// Defines requests. Other keys are refused, so that a misspelt one is never passed over.
macro_rules! requests {
    ($($(#[$meta:meta])* $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(serde::Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields, rename_all = "camelCase")]
        $(#[$meta])*
        pub(crate) struct $name { $($(#[$field_meta])* pub(crate) $field: $type),* }
    )*};
}

/// Implements requests about one tournament.
macro_rules! steps {
    ($($name:ident: $need:ident $(+ $quality:ident)? -> $answer:ty, |$this:pat_param, $club:ident, $actor:pat_param, $about:ident| $work:block)*) => {$(
        impl Request for $name {
            type About = TournamentName;
            type Answer = $answer;
            const NEED: Need = Need::$need;
            $(const $quality: bool = true;)?

            fn carry_out(self, $club: &Club, $actor: &Actor, $about: &TournamentName) -> Answered<Self> {
                let $this = self;
                $work
            }
        }
    )*};
}

mod access;
mod analysis;
mod check_in;
mod directing;
mod games;
mod logs;
mod new_game;
mod people;
mod play;
mod tables;
mod tournaments;
pub(crate) mod values;
mod witness;

pub(crate) use {
    access::*, analysis::*, check_in::*, directing::*, games::*, logs::*, new_game::*, people::*,
    play::*, requests, tables::*, tournaments::*, witness::*,
};

use super::access::{Actor, Need};
use super::answer::{Landing, Stored};
use super::subject::Subject;
use super::{Club, Refusal};
use crate::store::Outcome;

pub(crate) trait Request: Send + 'static {
    type About: Subject;
    type Answer: Send + 'static;
    const NEED: Need;
    /// Whether it may read much, so that only a few should run at a time.
    const IS_HEAVY: bool = false;
    /// Whether the answer may have a token that replaces the asker's own, if that is revoked meanwhile.
    const LEADS_TO_SEAT: bool = false;
    const STATUSES: &[u16] = &[200];

    /// Only [`Club::handle`] calls it, once the actor is let in.
    fn carry_out(self, club: &Club, actor: &Actor, about: &Self::About) -> Answered<Self>;

    /// The HTTP status of an answer: one of `STATUSES`.
    fn status(_: &Self::Answer) -> u16 {
        Self::STATUSES[0]
    }

    /// Whether the answer tells of a new move, which is counted.
    fn has_moved(_: &Self::Answer) -> bool {
        false
    }
}

pub(crate) type Answered<R> = Result<<R as Request>::Answer, Refusal>;

impl Club {
    /// Checks that the actor may make the request, and carries it out.
    pub(crate) fn handle<R: Request>(
        &self,
        actor: &Actor,
        about: &R::About,
        request: R,
    ) -> Answered<R> {
        actor.may(R::NEED, about.scope())?;
        request.carry_out(self, actor, about)
    }
}

impl TryFrom<Outcome> for Stored {
    type Error = Refusal;

    fn try_from(outcome: Outcome) -> Result<Stored, Refusal> {
        let (outcome, version) = match outcome {
            Outcome::Applied(version) => (Landing::Applied, version),
            Outcome::Duplicate(version) => (Landing::Duplicate, version),
            Outcome::Conflict { revision } => return Err(Refusal::Conflict { revision }),
            Outcome::Illegal(illegal) => return Err(Refusal::Illegal(illegal)),
        };
        let (revision, head) = (version.revision, version.head);
        Ok(Stored { outcome, revision, head, checkpoint: None, token: None, link: None })
    }
}
