//! Words for people: the two languages, and users' text made safe to show.

use std::borrow::Cow;

use crate::cards::Suit;

/// A language for messages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lang {
    /// English.
    #[default]
    English,
    /// Norwegian Bokmål.
    Norwegian,
}

impl Lang {
    /// The one of two texts that is in this language.
    #[doc(hidden)]
    pub fn pick<T>(self, english: T, norwegian: T) -> T {
        match self {
            Lang::English => english,
            Lang::Norwegian => norwegian,
        }
    }

    /// A suit's name.
    #[doc(hidden)]
    pub fn suit(self, suit: Suit) -> &'static str {
        self.pick(["spades", "hearts", "diamonds", "clubs"], ["spar", "hjerter", "ruter", "kløver"])
            [suit.index()]
    }
}

/// `format!` in the given language: the English text, then the Norwegian.
macro_rules! say {
    ($lang:expr, $english:literal, $norwegian:literal $(, $argument:expr)* $(,)?) => {
        match $lang {
            $crate::text::Lang::English => format!($english $(, $argument)*),
            $crate::text::Lang::Norwegian => format!($norwegian $(, $argument)*),
        }
    };
}
pub(crate) use say;

/// The text with every character escaped that could steer a terminal or reorder a line.
///
/// ```
/// assert_eq!(amerikaner_replay::internal::printable("Åse\u{1b}[2J"), "Åse\\u{1b}[2J");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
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
