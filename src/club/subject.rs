//! What a request is about. Each has a type of its own, so that none is taken for another.

use std::ops::Deref;

use crate::rules::Seat;

macro_rules! names {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
        pub(crate) struct $name(pub(crate) String);

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> $name {
                $name(text.to_owned())
            }
        }
    )*};
}

names! {
    /// A game's id.
    GameId;
    /// A tournament's name.
    TournamentName;
    /// A player's id, or else her name.
    MemberName;
    /// Names a token in a list, and opens nothing.
    TokenId;
}

/// A player's place among those who have checked in to one tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MemberNumber(pub(crate) usize);

/// Where a token must be good.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope<'a> {
    Club,
    Game(&'a GameId),
    Tournament(&'a TournamentName),
}

pub(crate) trait Subject: Clone + Send + Sync + 'static {
    fn scope(&self) -> Scope<'_> {
        Scope::Club
    }
}

impl Subject for () {}

impl Subject for TokenId {}

impl Subject for GameId {
    fn scope(&self) -> Scope<'_> {
        Scope::Game(self)
    }
}

impl Subject for (GameId, Seat) {
    fn scope(&self) -> Scope<'_> {
        Scope::Game(&self.0)
    }
}

impl Subject for TournamentName {
    fn scope(&self) -> Scope<'_> {
        Scope::Tournament(self)
    }
}
