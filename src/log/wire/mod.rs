//! Headers and entries as MessagePack. Frozen, and specified in `docs/format.md`.
//!
//! The wire types are flat tuples, apart from the engine's types and never recursive. The decoder
//! takes many spellings of one value, so whatever it reads is encoded again and compared.

mod entry;
mod header;

use rmp_serde::decode::{Deserializer, ReadRefReader};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::entry::*;
pub(crate) use self::header::*;
use super::Fault;

#[inline]
pub(crate) fn put(out: &mut Vec<u8>, value: &impl Serialize) {
    rmp_serde::encode::write(out, value).expect("wire types encode to memory without fail");
}

#[inline]
pub(crate) fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Fault> {
    rmp_serde::from_slice(bytes).map_err(|_| other_shape())
}

/// [`read`] for an entry, a field at a time. Read whole, each kind would bring its own copy of the decoder, and those came to
/// a tenth of what a page loads of the npm package.
#[inline]
fn fields<T: Fields>(bytes: &[u8]) -> Result<T, Fault> {
    T::of(bytes).ok_or_else(other_shape)
}

trait Fields: Sized {
    fn of(bytes: &[u8]) -> Option<Self>;
}

macro_rules! tuples {
    ($($array:literal: $($field:ident)*;)*) => {$(
        impl<$($field: DeserializeOwned),*> Fields for ($($field,)*) {
            #[inline]
            fn of(bytes: &[u8]) -> Option<Self> {
                let mut from = Deserializer::from_read_ref(bytes.strip_prefix(&[$array])?);
                Some(($(field::<$field>(&mut from)?,)*))
            }
        }
    )*};
}

// Each with the byte that begins an array of its length.
tuples! { 0x92: A B; 0x93: A B C; 0x94: A B C D; 0x95: A B C D E; 0x96: A B C D E F; }

#[inline(never)]
fn field<T: DeserializeOwned>(from: &mut Deserializer<ReadRefReader<'_, [u8]>>) -> Option<T> {
    T::deserialize(from).ok()
}

#[cold]
fn other_shape() -> Fault {
    Fault::malformed("the MessagePack does not have the expected shape")
}

#[cold]
pub(crate) fn not_canonical() -> Fault {
    Fault::malformed("the MessagePack is not in its one allowed spelling")
}

/// The small integers that an array starts with: versions and kinds, which say how to read the rest.
#[inline]
pub(crate) fn leading<const N: usize>(bytes: &[u8]) -> Result<[u8; N], Fault> {
    match bytes.split_first().map(|(array, rest)| (array, rest.first_chunk::<N>())) {
        Some((0x91..=0x9F, Some(numbers))) if numbers.is_ascii() => Ok(*numbers),
        _ => Err(Fault::malformed(
            "the MessagePack is not an array that starts with its kind or version",
        )),
    }
}

pub(crate) fn check_version(what: &str, version: u64, known: u8) -> Result<(), Fault> {
    match version {
        0 => Err(Fault::Malformed(format!("there is no {what} 0"))),
        _ if version > known.into() => Err(Fault::Unsupported(format!("{what} {version}"))),
        _ => Ok(()),
    }
}
