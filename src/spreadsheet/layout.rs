//! What `calamine` does not tell of a workbook: which part each worksheet is, and what in it is hidden.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use super::limits::MAX_COLUMNS;

#[derive(Default)]
pub(super) struct Layout {
    /// By file name, in lower case.
    parts: HashMap<String, Part>,
    /// Each worksheet's relationships, and each of those' files. A sound workbook has one of each.
    relationships: HashMap<String, HashSet<String>>,
    targets: HashMap<String, HashSet<String>>,
    /// A program that cannot calculate stores 0 for each formula, and asks Excel to do them all.
    pub(super) is_uncalculated: bool,
}

#[derive(Default)]
pub(super) struct Part {
    pub(super) bytes: u64,
    /// From 1.
    pub(super) hidden_rows: HashSet<u64>,
    /// From 0.
    pub(super) hidden_columns: Vec<RangeInclusive<usize>>,
}

fn file_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase()
}

/// Without its namespace.
fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let mut all = tag.attributes();
    let found = all
        .with_checks(false)
        .map_while(Result::ok)
        .filter(|it| it.key.local_name().as_ref() == name)
        .last()?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

fn is_set(tag: &BytesStart<'_>, name: &str) -> bool {
    matches!(attribute(tag, name).as_deref(), Some("1" | "true"))
}

impl Layout {
    /// Takes in any part. A picture is no XML, and ends at its first fault.
    pub(super) fn add(&mut self, path: &str, bytes: &[u8]) {
        let (part, mut reader) =
            (self.parts.entry(file_name(path)).or_default(), quick_xml::Reader::from_reader(bytes));
        part.bytes += bytes.len() as u64;
        reader.config_mut().check_end_names = false;
        let mut row = 0_u64;
        loop {
            let tag = match reader.read_event() {
                Ok(Event::Start(tag) | Event::Empty(tag)) => tag,
                Ok(Event::Eof) | Err(_) => return,
                Ok(_) => continue,
            };
            let (text, number) = (
                |name| attribute(&tag, name).unwrap_or_default(),
                |name| attribute(&tag, name)?.parse::<u32>().ok(),
            );
            match tag.local_name().as_ref() {
                "row" => {
                    row = number("r").map_or(row + 1, u64::from);
                    part.hidden_rows.extend(is_set(&tag, "hidden").then_some(row));
                }
                "col" if is_set(&tag, "hidden") && part.hidden_columns.len() < MAX_COLUMNS => {
                    let [first, last] = ["min", "max"]
                        .map(|end| number(end).unwrap_or(1).saturating_sub(1) as usize);
                    part.hidden_columns.push(first..=last);
                }
                "sheet" => {
                    _ = self.relationships.entry(text("name")).or_default().insert(text("id"))
                }
                "Relationship" if text("Type").ends_with("worksheet") => {
                    self.targets.entry(text("Id")).or_default().insert(file_name(&text("Target")));
                }
                "calcPr" => self.is_uncalculated |= is_set(&tag, "fullCalcOnLoad"),
                _ => {}
            }
        }
    }

    /// None unless the worksheet is exactly one part.
    pub(super) fn part_of(&self, worksheet: &str) -> Option<&Part> {
        fn only(all: Option<&HashSet<String>>) -> Option<&String> {
            all.filter(|all| all.len() == 1)?.iter().next()
        }
        self.parts.get(only(self.targets.get(only(self.relationships.get(worksheet))?))?)
    }
}
