//! Names and member numbers, without what people vary by accident.

use std::collections::HashMap;

use crate::json::composed;

/// What people write where they have no member number, by its letters alone.
const NO_NUMBER: [&str; 17] = [
    "",
    "na",
    "nil",
    "null",
    "none",
    "no",
    "nei",
    "ingen",
    "haringen",
    "harikke",
    "mangler",
    "ukjent",
    "unknown",
    "vetikke",
    "ikkemedlem",
    "gjest",
    "guest",
];

/// A name without its case, its blanks, and how its letters are composed.
pub(crate) fn folded(name: &str) -> String {
    composed(&name.to_lowercase()).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The places of those who are called so: exactly if any are, and otherwise but for case and blanks.
pub(crate) fn called<'a>(
    name: &str,
    names: impl Iterator<Item = &'a String> + Clone,
) -> Vec<usize> {
    let alike = |spell: fn(&str) -> String| {
        let (wanted, places) = (spell(name), names.clone().enumerate());
        Vec::from_iter(places.filter(|(_, known)| spell(known) == wanted).map(|(place, _)| place))
    };
    Some(alike(|name| composed(name.trim()).into_owned()))
        .filter(|exact| !exact.is_empty())
        .unwrap_or_else(|| alike(folded))
}

/// The id of one who has no member number. It is the same in any store, so that a season adds up.
#[cfg(feature = "club")]
pub(crate) fn id_from_name(name: &str) -> String {
    format!("p{:.10}", crate::log::Hash::of(folded(name).as_bytes()))
}

/// Whether an id was made from a name.
pub(crate) fn is_numberless(id: &str) -> bool {
    id.strip_prefix('p')
        .is_some_and(|hash| hash.len() == 10 && hash.bytes().all(|it| it.is_ascii_hexdigit()))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A member number as it is to be kept, unless the text says that there is none. A spreadsheet makes 42.0 of 42.
pub(crate) fn member_number(text: &str) -> Option<String> {
    let text = composed(text.trim());
    let whole = text
        .split_once(['.', ','])
        .filter(|&(whole, zeros)| is_digits(whole) && matches!(zeros, "0" | "00"));
    let letters = text.to_lowercase().replace(|sign: char| !sign.is_alphanumeric(), "");
    (!NO_NUMBER.contains(&&*letters)).then(|| whole.map_or(&*text, |(whole, _)| whole).to_owned())
}

/// The same for `42`, `0042` and `42.0`.
pub(crate) fn number_key(id: &str) -> String {
    let id = folded(member_number(id).as_deref().unwrap_or(id));
    if is_digits(&id) { format!("{:0>1}", id.trim_start_matches('0')) } else { id }
}

/// Each one's name, and her id after it if another has that name too. Unless `shows_every_id`, one
/// without a number keeps her bare name if that is enough.
pub(crate) fn told_apart<'a>(
    people: impl Iterator<Item = (&'a str, &'a str)>,
    shows_every_id: bool,
) -> Vec<String> {
    let people = Vec::from_iter(people.map(|(id, name)| (id, name, folded(name))));
    let mut bearers = HashMap::<&str, (usize, usize)>::new();
    for (id, _, key) in &people {
        let (all, numberless) = bearers.entry(key).or_default();
        (*all, *numberless) = (*all + 1, *numberless + usize::from(is_numberless(id)));
    }
    let label = |(id, name, key): &(&str, &str, String)| match bearers[&**key] {
        (1, _) => name.to_string(),
        (_, 1) if is_numberless(id) && !shows_every_id => name.to_string(),
        _ => format!("{name} ({id})"),
    };
    people.iter().map(label).collect()
}

/// Ids and names, for a question.
#[cfg(feature = "club")]
pub(crate) fn listed<'a>(people: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    const MOST: usize = 50;
    let mut each: Vec<_> =
        people.take(MOST + 1).map(|(id, name)| format!("{name:?} (id {id})")).collect();
    each.iter_mut().skip(MOST).for_each(|last| *last = "…".into());
    each.join(", ")
}

/// A name as the words that one person's spellings have in common.
#[cfg(feature = "club")]
pub(crate) struct Spelling {
    words: Vec<String>,
    /// Whether something follows in brackets, as in `Jan Olsen (Moss)`, to tell her from a namesake.
    pub(crate) has_remark: bool,
}

#[cfg(feature = "club")]
impl Spelling {
    pub(crate) fn of(name: &str) -> Spelling {
        use unicode_normalization::UnicodeNormalization;
        use unicode_normalization::char::is_combining_mark;

        let name = folded(name);
        let bare = name.strip_suffix(')').and_then(|it| it.rsplit_once('(')).map(|(bare, _)| bare);
        let bare = bare.filter(|bare| !bare.is_empty());
        let text = bare.unwrap_or(&name);
        let text =
            text.split_once(',').map_or(text.into(), |(last, first)| format!("{first} {last}"));
        let plain = String::from_iter(text.nfd().filter(|&sign| !is_combining_mark(sign)));
        let plain =
            plain.replace('ø', "o").replace("oe", "o").replace('æ', "ae").replace("aa", "a");
        let words =
            plain.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty());
        let words = Vec::from_iter(words.map(str::to_owned));
        Spelling {
            has_remark: bare.is_some(),
            words: if words.is_empty() { vec![name] } else { words },
        }
    }

    /// Equal for all names that are alike.
    pub(crate) fn key(&self) -> String {
        format!("{} {}", self.words[0], self.words[1..].last().map_or("", String::as_str))
    }

    /// Whether they differ at most in middle names that one of them shortens or leaves out.
    pub(crate) fn is_like(&self, other: &Spelling) -> bool {
        let is_within = |some: &[String], all: &[String]| {
            let mut all = all.iter();
            some.iter().all(|word| {
                all.any(|own| own == word || (is_initial(word, own) || is_initial(own, word)))
            })
        };
        self.key() == other.key()
            && (is_within(&self.words, &other.words) || is_within(&other.words, &self.words))
    }
}

#[cfg(feature = "club")]
fn is_initial(short: &str, word: &str) -> bool {
    short.chars().count() == 1 && short.starts_with(char::is_alphabetic) && word.starts_with(short)
}

#[cfg(all(test, feature = "club"))]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_the_same_however_a_spreadsheet_shows_it() {
        assert!(["0042", "42.0", " 42,0", "042.00"].iter().all(|text| number_key(text) == "42"));
        assert_eq!(
            ["0", "000", "A07", "4.5", "1.000"].map(number_key),
            ["0", "0", "a07", "4.5", "1.000"]
        );
        assert!(
            ["n/a", "N.A.", "-", "?", "Vet ikke"].iter().all(|text| member_number(text).is_none())
        );
    }

    #[test]
    fn names_are_alike_if_one_person_could_write_both() {
        let alike = |a, b| Spelling::of(a).is_like(&Spelling::of(b));
        for other in ["Åse J. Bø", "aase bo", "Bø, Åse", "Åse Johanne Bø", "Åse Bø (Moss)"]
        {
            assert!(alike("Åse Bø", other) && alike(other, "Åse J Bø"), "{other}");
        }
        for (a, b) in [
            ("Ola Johan Berg", "Ola Petter Berg"),
            ("Ola", "Ola Berg"),
            ("P 1", "P 11"),
            ("🂡", "🂢"),
        ] {
            assert!(!alike(a, b), "{a}");
        }
    }
}
