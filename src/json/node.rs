//! Reading JSON by hand, so that each error names its place and its cause.

use std::fmt;
use std::ops::RangeInclusive;

use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::composed;
use crate::log::Fault;

/// A JSON value with composed keys, none of them twice: two readers could disagree on such an object.
pub(crate) struct Unambiguous(pub(crate) Value);

impl<'de> Deserialize<'de> for Unambiguous {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Unambiguous, D::Error> {
        deserializer.deserialize_any(ValueVisitor).map(Unambiguous)
    }
}

struct ValueVisitor;

macro_rules! visit_scalars {
    ($($method:ident($type:ty)),*) => {
        $(fn $method<E>(self, value: $type) -> Result<Value, E> {
            Ok(value.into())
        })*
    };
}

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    visit_scalars!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| access.next_element().transpose())
            .map(|item| item.map(|Unambiguous(item)| item))
            .collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut map = Map::new();
        while let Some((key, Unambiguous(value))) = access.next_entry::<String, _>()? {
            let key = if key.is_ascii() { key } else { composed(&key).into_owned() };
            if map.contains_key(&key) {
                return Err(A::Error::custom(format!(
                    "the key {} appears twice",
                    brief(&key.into())
                )));
            }
            map.insert(key, value);
        }
        Ok(Value::Object(map))
    }
}

/// A value as it is quoted in a message.
pub(crate) fn brief(value: &Value) -> String {
    let text = value.to_string();
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

#[derive(Clone, Copy)]
enum Path<'a> {
    Root,
    Key(&'a Path<'a>, &'a str),
    Index(&'a Path<'a>, usize),
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Path::Root => Ok(()),
            Path::Key(Path::Root, key) => f.write_str(key),
            Path::Key(parent, key) => write!(f, "{parent}.{key}"),
            Path::Index(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

/// A place in a JSON value. A missing key reads as null.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    pub(crate) value: &'a Value,
    path: Path<'a>,
    /// Whether [`Node::expect_keys`] refuses other keys.
    strict: bool,
    /// Whether a later program may have written this, with codes that we do not know.
    may_be_newer: bool,
}

impl<'a> Node<'a> {
    pub(crate) fn root(value: &'a Value) -> Node<'a> {
        Node { value, path: Path::Root, strict: false, may_be_newer: false }
    }

    /// A line of a hashed log. Programs write those, so an unknown code is no misspelling.
    pub(crate) fn of_hashed_log(value: &'a Value) -> Node<'a> {
        Node { strict: true, may_be_newer: true, ..Node::root(value) }
    }

    pub(crate) fn strict(self) -> Node<'a> {
        Node { strict: true, ..self }
    }

    pub(crate) fn get<'b>(&'b self, key: &'b str) -> Node<'b> {
        Node { value: &self.value[key], path: Path::Key(&self.path, key), ..*self }
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        !self.value[key].is_null()
    }

    pub(crate) fn error(&self, cause: impl fmt::Display) -> Fault {
        match self.path {
            Path::Root => Fault::malformed(cause),
            path => Fault::Malformed(format!("{path}: {cause}")),
        }
    }

    pub(crate) fn expected(&self, what: impl fmt::Display) -> Fault {
        match self.value {
            Value::Null => self.error(format!("expected {what}, but it is missing")),
            value => self.error(format!("expected {what}, not {}", brief(value))),
        }
    }

    /// Checks that this is an object, and in strict reading that it has no other keys than these.
    pub(crate) fn expect_keys(&self, known: &[&str]) -> Result<(), Fault> {
        let object = self.value.as_object().ok_or_else(|| self.expected("an object"))?;
        match object.keys().find(|key| self.strict && !known.contains(&key.as_str())) {
            Some(key) => Err(self.error(format!(
                "unknown key {}; the keys are {}",
                brief(&key.as_str().into()),
                known.join(", ")
            ))),
            None => Ok(()),
        }
    }

    pub(crate) fn optional<T>(
        &self,
        read: impl FnOnce(Node<'a>) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        if self.value.is_null() { Ok(None) } else { read(*self).map(Some) }
    }

    pub(crate) fn list<T>(
        &self,
        mut read: impl FnMut(Node<'_>) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let items = self.value.as_array().ok_or_else(|| self.expected("a list"))?;
        let nodes = items.iter().enumerate();
        nodes
            .map(|(index, value)| {
                read(Node { value, path: Path::Index(&self.path, index), ..*self })
            })
            .collect()
    }

    pub(crate) fn text(self) -> Result<&'a str, Fault> {
        self.value.as_str().ok_or_else(|| self.expected("a string"))
    }

    pub(crate) fn string(self) -> Result<String, Fault> {
        self.text().map(str::to_owned)
    }

    pub(crate) fn flag(self) -> Result<bool, Fault> {
        self.value.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    /// A whole number within a range. JSON does not tell 7 from 7.0.
    pub(crate) fn whole<T>(self, range: RangeInclusive<T>) -> Result<T, Fault>
    where
        T: TryFrom<i128> + PartialOrd + fmt::Display,
    {
        let exact =
            |number: f64| (number.fract() == 0.0 && number.abs() < 9e15).then_some(number as i128);
        let number = self
            .value
            .as_number()
            .and_then(|number| number.as_i128().or_else(|| exact(number.as_f64()?)));
        number
            .and_then(|number| T::try_from(number).ok())
            .filter(|number| range.contains(number))
            .ok_or_else(|| {
                self.expected(format!("a whole number from {} to {}", range.start(), range.end()))
            })
    }

    /// The value with this name, in any letter case.
    pub(crate) fn named<T: Copy>(self, names: &[(&str, T)]) -> Result<T, Fault> {
        let given = self.value.as_str().unwrap_or_default();
        let same = |name: &str| {
            name.eq_ignore_ascii_case(given)
                || (!name.is_ascii() && name == composed(given).to_uppercase())
        };
        let found = names.iter().find(|(name, _)| same(name)).map(|&(_, value)| value);
        found.ok_or_else(|| {
            self.expected(format!(
                "one of {}",
                names.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
            ))
        })
    }

    /// Like [`Node::named`], for a list of names that a later version may add to.
    pub(crate) fn code<T: Copy>(self, names: &[(&str, T)]) -> Result<T, Fault> {
        self.named(names).map_err(|fault| match self.may_be_newer && self.value.is_string() {
            true => self.unsupported(),
            false => fault,
        })
    }

    pub(crate) fn unsupported(&self) -> Fault {
        Fault::Unsupported(format!("{} {}", self.path, brief(self.value)))
    }

    /// A string that its type parses.
    pub(crate) fn parsed<T: std::str::FromStr<Err: fmt::Display>>(self) -> Result<T, Fault> {
        self.text()?.parse().map_err(|error| self.error(error))
    }
}
