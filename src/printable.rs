//! Users' text, made safe to show.

use std::borrow::Cow;

/// England, Scotland and Wales: the only emoji that are spelt with tags, which can hide any text.
const TAGGED_FLAGS: [&str; 3] = [
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}",
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
];

/// The text with every character escaped that could steer a terminal, reorder a line or hide in it.
/// An invisible character that shapes the emoji or letter before it is kept.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unseen) {
        return text.into();
    }
    let (mut shown, mut rest) = (String::new(), text);
    while let Some(sign) = rest.chars().next() {
        let flag = TAGGED_FLAGS.iter().find(|flag| rest.starts_with(*flag));
        let (taken, after) = rest.split_at(flag.map_or(sign.len_utf8(), |flag| flag.len()));
        // An escape ends in ASCII, so nothing is taken to shape a character that was escaped.
        let is_shaping = shown.chars().next_back().is_some_and(|last| shapes(last, sign, after));
        if is_unseen(sign) && !is_shaping {
            shown.extend(sign.escape_default());
        } else {
            shown.push_str(taken);
        }
        rest = after;
    }
    shown.into()
}

/// Controls, separators, and what Unicode calls default ignorable, which has every bidi control.
fn is_unseen(sign: char) -> bool {
    sign.is_control()
        || is_variation_selector(sign)
        || matches!(sign,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}'
            | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
            | '\u{3164}' | '\u{feff}' | '\u{ffa0}' | '\u{fff0}'..='\u{fffb}' | '\u{fffe}' | '\u{ffff}'
            | '\u{13430}'..='\u{1343f}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e0fff}')
}

fn is_variation_selector(sign: char) -> bool {
    matches!(sign,
        '\u{180b}'..='\u{180d}' | '\u{180f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

/// Whether an invisible `sign` has a use after `last`. A run of them has none.
fn shapes(last: char, sign: char, after: &str) -> bool {
    // Latin, Greek and Cyrillic lie below this, and in them a joiner only hides.
    let can_be_shaped = last >= '\u{590}' && !is_unseen(last);
    match sign {
        '\u{200c}' | '\u{200d}' => can_be_shaped || last == '\u{fe0f}',
        '\u{fe0f}' if matches!(last, '©' | '®') || after.starts_with('\u{20e3}') => true,
        _ => is_variation_selector(sign) && can_be_shaped,
    }
}

#[cfg(test)]
mod tests {
    use icu_properties::CodePointSetData;
    use icu_properties::props::{BidiControl, DefaultIgnorableCodePoint};

    use super::printable;

    #[test]
    fn all_that_unicode_calls_invisible_is_escaped_in_a_name_and_in_a_run() {
        let invisible = CodePointSetData::new::<DefaultIgnorableCodePoint>();
        let signs: Vec<_> =
            (char::MIN..=char::MAX).filter(|&sign| invisible.contains(sign)).collect();
        assert!(signs.len() > 4000);
        for sign in signs {
            let escape = sign.escape_default();
            assert_eq!(printable(&format!("{sign}Å{sign}se")), format!("{escape}Å{escape}se"));
            assert!(printable(&format!("😀{sign}{sign}")).ends_with(&escape.to_string()));
            if CodePointSetData::new::<BidiControl>().contains(sign) {
                assert_eq!(printable(&format!("ع{sign}ل")), format!("ع{escape}ل"));
            }
        }
    }

    #[test]
    fn emoji_and_names_stay_as_they_are() {
        for name in [
            "A\u{30a}se Ødegård",
            "שרה",
            "علی\u{200c}رضا",
            "ശ്രീധരന്\u{200d}",
            "葛\u{e0100}城",
            "👩🏽\u{200d}💻 👨\u{200d}👩\u{200d}👧",
            "❤\u{fe0f}\u{200d}🔥 ♠\u{fe0f} 1\u{fe0f}\u{20e3} ©\u{fe0f}",
            super::TAGGED_FLAGS[1],
        ] {
            assert_eq!(printable(name), name);
        }
        assert_eq!(printable("🏴\u{e0068}\u{e007f}"), r"🏴\u{e0068}\u{e007f}");
    }
}
