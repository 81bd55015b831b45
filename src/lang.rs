//! The two languages.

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
    pub(crate) fn pick<T>(self, english: T, norwegian: T) -> T {
        match self {
            Lang::English => english,
            Lang::Norwegian => norwegian,
        }
    }

    /// A number with this language's decimal mark.
    #[cfg(feature = "bots")]
    pub(crate) fn decimal(self, number: impl std::fmt::Display) -> String {
        number.to_string().replace('.', self.pick(".", ","))
    }

    /// A suit's name.
    pub(crate) fn suit(self, suit: Suit) -> &'static str {
        self.pick(["spades", "hearts", "diamonds", "clubs"], ["spar", "hjerter", "ruter", "kløver"])
            [suit.index()]
    }
}

/// `format!` in the given language: the English text, then the Norwegian.
macro_rules! say {
    ($lang:expr, $english:literal, $norwegian:literal $(, $argument:expr)* $(,)?) => {
        match $lang {
            $crate::lang::Lang::English => format!($english $(, $argument)*),
            $crate::lang::Lang::Norwegian => format!($norwegian $(, $argument)*),
        }
    };
}
pub(crate) use say;

/// A sentence in both languages, for one who does not know her reader yet. It displays in English, and with
/// `{:#}` in Norwegian.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words {
    pub(crate) english: String,
    pub(crate) norwegian: String,
}

impl Words {
    pub(crate) fn of(say: impl Fn(Lang) -> String) -> Words {
        Words { english: say(Lang::English), norwegian: say(Lang::Norwegian) }
    }

    /// For a cause that exists only in English, such as a parser's or the system's.
    pub(crate) fn quoting(norwegian: &str, cause: impl ToString) -> Words {
        let english = cause.to_string();
        Words { norwegian: format!("{norwegian} ({english})"), english }
    }

    /// The sentence in one language.
    pub fn get(&self, lang: Lang) -> &str {
        lang.pick(&self.english, &self.norwegian)
    }
}

impl std::fmt::Display for Words {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if f.alternate() { &self.norwegian } else { &self.english })
    }
}

/// `format!` in both languages, as [`Words`].
macro_rules! words {
    ($english:literal, $norwegian:literal $(, $argument:expr)* $(,)?) => {
        $crate::lang::Words {
            english: format!($english $(, $argument)*),
            norwegian: format!($norwegian $(, $argument)*),
        }
    };
}
pub(crate) use words;
