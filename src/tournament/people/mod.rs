//! A club's people: how their names and numbers are compared, and the log that says who is who.

mod names;
mod register;

#[cfg(feature = "club")]
pub(crate) use names::{Spelling, id_from_name, is_numberless, listed};
pub(crate) use names::{called, folded, member_number, number_key, told_apart};
pub(crate) use register::{Amendment, Identities, Revision};
