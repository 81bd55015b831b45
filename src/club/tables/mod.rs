//! What a table of friends does outside its game's log: it gathers, sees who is there, and agrees to stop.

mod leaving;
mod presence;
mod shuffle;
mod stopping;
mod waiting;

pub(in crate::club) use leaving::away_from;
pub(in crate::club) use presence::Presence;
pub(in crate::club) use waiting::{Place, WaitingTable};
