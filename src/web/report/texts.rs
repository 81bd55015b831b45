//! The report's texts, each kept once in both languages, and long lists of JSON.

use std::collections::HashMap;
use std::fmt;

use serde::Serialize;

use crate::lang::Lang;

pub(super) const LANGUAGES: [Lang; 2] = [Lang::English, Lang::Norwegian];

/// A text's place in the list of texts.
pub(super) type TextId = usize;

#[derive(Default)]
pub(super) struct Texts(HashMap<[String; 2], TextId>);

impl Texts {
    pub(super) fn add(&mut self, write: impl Fn(Lang) -> String) -> TextId {
        self.add_pair(LANGUAGES.map(write))
    }

    /// Sentences that correspond one to one, in the order of [`LANGUAGES`].
    pub(super) fn add_all(&mut self, [english, norwegian]: [Vec<String>; 2]) -> Vec<TextId> {
        english.into_iter().zip(norwegian).map(|pair| self.add_pair(pair.into())).collect()
    }

    fn add_pair(&mut self, pair: [String; 2]) -> TextId {
        let next = self.0.len();
        *self.0.entry(pair).or_insert(next)
    }

    pub(super) fn into_list(self) -> JsonList {
        let (mut texts, mut list) = (Vec::from_iter(self.0), JsonList::default());
        texts.sort_by_key(|&(_, id)| id);
        texts.into_iter().for_each(|(pair, _)| list.push(&pair));
        list
    }
}

/// A JSON array that is kept as text while it grows.
#[derive(Default)]
pub(super) struct JsonList {
    items: String,
    count: usize,
}

impl JsonList {
    pub(super) fn push(&mut self, item: &impl Serialize) {
        if self.count > 0 {
            self.items.push(',');
        }
        self.items += &serde_json::to_string(item).expect("the report's keys are strings");
        self.count += 1;
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }
}

impl fmt::Display for JsonList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}]", self.items)
    }
}
