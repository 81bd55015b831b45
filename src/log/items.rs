//! The framing of a game's log: for the header and each entry, its length, its bytes and a hash.

use super::{Fault, Hash, MAX_ENTRY_BYTES};

/// Appends `bytes` behind their length, in LEB128.
#[inline]
pub(crate) fn put_prefixed(out: &mut Vec<u8>, bytes: &[u8]) {
    let mut length = bytes.len();
    while length >= 0x80 {
        out.push(length as u8 | 0x80);
        length >>= 7;
    }
    out.push(length as u8);
    out.extend_from_slice(bytes);
}

#[inline]
pub(crate) fn put_item(out: &mut Vec<u8>, bytes: &[u8], hash: &Hash) {
    put_prefixed(out, bytes);
    out.extend_from_slice(&hash.0);
}

#[inline(always)]
pub(crate) fn take_prefixed<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8], Fault> {
    let mut length = 0;
    for shift in [0, 7, 14] {
        let byte = *rest.split_off_first().ok_or_else(cut_short)?;
        length |= usize::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            if (byte == 0 && shift > 0) || length > MAX_ENTRY_BYTES {
                break;
            }
            return rest.split_off(..length).ok_or_else(cut_short);
        }
    }
    Err(Fault::malformed("an entry's length is padded, or over 1 MiB"))
}

#[inline(always)]
pub(crate) fn take_item<'a>(rest: &mut &'a [u8]) -> Result<(&'a [u8], Hash), Fault> {
    let bytes = take_prefixed(rest)?;
    let (hash, after) = rest.split_first_chunk().ok_or_else(cut_short)?;
    *rest = after;
    Ok((bytes, Hash(*hash)))
}

/// The items of `body`, up to the first that is not whole.
pub(crate) fn items(mut body: &[u8]) -> impl Iterator<Item = (&[u8], Hash)> {
    std::iter::from_fn(move || if body.is_empty() { None } else { take_item(&mut body).ok() })
}

#[cold]
fn cut_short() -> Fault {
    Fault::Truncated("the log ends inside an entry".into())
}
