//! Bytes as text. With `--cfg utf8_only`, which the npm package's small builds have, the tables of
//! all other encodings and of Unicode's composition are left out: they are almost half of such a build.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::log::Fault;

/// Text in its composed form, in which å is one character.
#[cfg(not(utf8_only))]
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    use unicode_normalization::{UnicodeNormalization, is_nfc};
    if text.is_ascii() || is_nfc(text) {
        text.into()
    } else {
        text.nfc().collect::<String>().into()
    }
}

/// The host's own composition, which it sets before any text is read.
#[cfg(utf8_only)]
pub static COMPOSER: std::sync::OnceLock<fn(&str) -> String> = std::sync::OnceLock::new();

#[cfg(utf8_only)]
pub(crate) fn composed(text: &str) -> Cow<'_, str> {
    // Nothing before the combining accents changes.
    if text.chars().all(|letter| letter < '\u{300}') {
        return text.into();
    }
    COMPOSER.get().expect("the host has set it")(text).into()
}

/// Bytes that are not UTF-8 are taken for Windows-1252.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    std::str::from_utf8(bytes)
        .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::from)
}

/// [`decode`], where this build can.
pub(super) fn text_of(bytes: &[u8]) -> Result<Cow<'_, str>, Fault> {
    if cfg!(utf8_only) {
        let refusal = |_| Fault::malformed("the text is not UTF-8, and this build reads no other");
        return std::str::from_utf8(bytes).map(Cow::from).map_err(refusal);
    }
    Ok(decode(bytes))
}

/// A whole text, decoded, with plain line endings.
#[cfg(feature = "tournament")]
pub(crate) fn plain_text(bytes: &[u8]) -> String {
    decode(bytes).replace("\r\n", "\n").replace('\r', "\n")
}

/// The input without its BOM, and in UTF-8 if it was in UTF-16.
pub(crate) fn transcoded<'a>(
    mut input: impl Read + Send + 'a,
) -> io::Result<Box<dyn Read + Send + 'a>> {
    if cfg!(utf8_only) {
        return Ok(Box::new(input));
    }
    let mut start = Vec::new();
    input.by_ref().take(2).read_to_end(&mut start)?;
    // Our files start with an ASCII character, so a zero byte gives away UTF-16 that has no BOM.
    let encoding = match start[..] {
        [1..=0x7F, 0] => Some(UTF_16LE),
        [0, 1..=0x7F] => Some(UTF_16BE),
        _ => None,
    };
    let whole = io::Cursor::new(start).chain(input);
    let mut reader = DecodeReaderBytesBuilder::new();
    Ok(Box::new(reader.encoding(encoding).utf8_passthru(true).strip_bom(true).build(whole)))
}
