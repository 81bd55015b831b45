//! The rules as a pure function from a game and an action to the next game and its events.
//!
//! Nothing here does I/O, reads a clock or draws entropy. What every seat may know lives in
//! [`Table`], and the secrets beside it in [`Game`], so a [`View`] cannot hold one by accident.

mod action;
mod auction;
mod event;
mod game;
mod illegal;
mod layout;
mod legal;
mod restore;
mod score;
mod table;
mod trick;
mod view;

pub use action::Action;
pub use event::{Event, Events};
pub use game::Game;
pub use illegal::Illegal;
#[cfg(feature = "tournament")]
pub(crate) use layout::phase_code;
pub(crate) use layout::{SIGHT_BYTES, STATE_BYTES};
#[cfg(feature = "bots")]
pub(crate) use legal::playable;
pub use legal::{Call, Legal};
pub(crate) use restore::Saved;
pub use score::RoundResult;
pub(crate) use score::Scoreboard;
pub use table::{Contract, Phase, Table};
pub use trick::Trick;
pub use view::View;
