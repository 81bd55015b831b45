//! Users' text, made safe to show.

use std::borrow::Cow;

/// The text with every character escaped that could steer a terminal or reorder a line.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let steers = |sign: char| {
        sign.is_control()
            || matches!(sign, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(steers) {
        return text.into();
    }
    let mut shown = String::new();
    for sign in text.chars() {
        if steers(sign) { shown.extend(sign.escape_default()) } else { shown.push(sign) }
    }
    shown.into()
}
