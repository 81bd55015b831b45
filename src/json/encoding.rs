//! Bytes as text. With `--cfg utf8_only`, which the npm package's small builds have, the tables of
//! all other encodings and of Unicode's composition are left out: they are almost half of such a build.

use std::borrow::Cow;
use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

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

/// Why bytes give no text, and on which of their lines, from 1.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {cause}; save the file as UTF-8")]
pub(crate) struct NotText {
    pub(crate) line: u64,
    cause: &'static str,
}

impl NotText {
    fn after(before: &[u8], cause: &'static str) -> NotText {
        let plain = String::from_utf8_lossy(before).replace("\r\n", "\n");
        NotText { line: plain.matches(['\n', '\r']).count() as u64 + 1, cause }
    }
}

/// The text that a person saved, with plain line endings. A BOM decides its encoding, and without
/// one it is what a browser would take it for in Norway.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    let text = match std::str::from_utf8(bytes) {
        Ok(text) => text.strip_prefix('\u{feff}').unwrap_or(text).into(),
        Err(error) if cfg!(utf8_only) => {
            return Err(NotText::after(
                &bytes[..error.valid_up_to()],
                "the text is not UTF-8, and this build reads no other",
            ));
        }
        Err(_) => match guess(bytes).decode(bytes) {
            (text, _, false) => text,
            (text, _, true) => {
                let valid = text.split('\u{fffd}').next().unwrap_or_default();
                return Err(NotText::after(
                    valid.as_bytes(),
                    "a letter is not in the encoding of the rest",
                ));
            }
        },
    };
    if let Some((before, _)) = text.split_once('\0') {
        return Err(NotText::after(before.as_bytes(), "this is no text, or UTF-16 without a BOM"));
    }
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    })
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // In any other encoding, UTF-8's æ, ø and å would come out as Ã and a sign.
    if bytes.windows(2).any(|pair| matches!(pair, [0xC3, 0x80..=0xBF])) {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(b"no"), Utf8Detection::Deny)
}

/// A stream that can be cut at ASCII characters, into pieces for [`decode`]: a BOM is obeyed and dropped.
pub(crate) fn cuttable<'a>(input: impl Read + Send + 'a) -> Box<dyn Read + Send + 'a> {
    if cfg!(utf8_only) {
        return Box::new(input);
    }
    Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input))
}

#[cfg(test)]
mod tests {
    use encoding_rs::WINDOWS_1252;

    use super::decode;

    #[test]
    fn even_one_name_in_windows_1252_reads_right() {
        let names = "Å,Ø,ø,Åse,Øy,Bø,Ås,Bjørn Sæther,ÆRLIG ØL PÅ Å,«BLÅ»,Renée,Müller,Jörg,Zoë,Núñez,Þóra,Sigurður,\
            François,João,Ánde,Šárá,O’Neil,Per – Pål,Søren Ågård-Næss";
        for name in names.split(',') {
            for text in [name.into(), format!("navn\n{name}\n"), format!(r#"{{"name":"{name}"}}"#)]
            {
                assert_eq!(decode(&WINDOWS_1252.encode(&text).0).unwrap(), text);
            }
        }
    }

    #[test]
    fn what_would_be_misread_is_refused_with_its_line() {
        for (bytes, line) in [
            (&b"\xEF\xBB\xBFnavn\nBj\xC3\xB8rn\nkaf\xE9\n"[..], 3),
            (b"navn\r\nBj\xC3\xB8rn\r\n\r\nkaf\xE9", 4),
            (b"navn\rK\xE5re\rBj\xC3\xB8rn", 2),
            (b"\xFF\xFEa\0\n\0\0\xD8b\0", 2),
            (b"n\0a\0v\0n\0", 1),
        ] {
            assert_eq!(decode(bytes).unwrap_err().line, line, "{bytes:?}");
        }
    }
}
