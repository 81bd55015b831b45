//! From loose records to evenings. Each entry names the one before it, so their order does not matter.

use std::collections::{HashMap, HashSet};

use super::opening::OPEN;
use super::{Breach, Entry, Evening, Opening, entry};
use crate::lang::{Words, say, words};
use crate::log::{Hash, Record, RecordKind, wire};
use crate::verify::Code;

/// The tournament logs among some records.
#[derive(Default)]
pub(crate) struct Chains {
    openings: Vec<Opening>,
    /// The entries that name each hash as their previous. A sound log has one.
    successors: HashMap<Hash, Vec<Record>>,
    seen: HashSet<Hash>,
    unreadable: Vec<Breach>,
}

impl Chains {
    #[cfg(feature = "club")]
    pub(crate) fn of(records: &[Record]) -> Chains {
        let mut chains = Chains::default();
        records.iter().for_each(|record| chains.add(record));
        chains
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.seen.is_empty()
    }

    /// Copies, and records of other kinds, are passed over.
    pub(crate) fn add(&mut self, record: &Record) {
        if record.kind() != RecordKind::Tournament || !self.seen.insert(record.hash()) {
            return;
        }
        let added = match wire::leading(record.data()) {
            Ok([OPEN]) => Opening::decode(record.data()).map(|opening| self.openings.push(opening)),
            _ => entry::link(record.data()).map(|(previous, _)| {
                self.successors.entry(previous).or_default().push(record.clone())
            }),
        };
        self.unreadable.extend(added.err().map(Breach::from));
    }

    /// Adds a record, unless it would give a log two histories, or two evenings one name. Then the
    /// answer is false, and so it is for all that follow that record.
    #[cfg(feature = "club")]
    pub(crate) fn admit(&mut self, record: &Record) -> bool {
        let fits = self.seen.contains(&record.hash())
            || match (Opening::decode(record.data()), entry::link(record.data())) {
                (Ok(new), _) => {
                    self.openings.iter().all(|known| known.terms().name != new.terms().name)
                }
                (_, Ok((previous, _))) => {
                    self.seen.contains(&previous) && !self.successors.contains_key(&previous)
                }
                _ => false,
            };
        if fits {
            self.add(record);
        }
        fits
    }

    /// The entry that a record follows, unless it is an opening or cannot be read.
    #[cfg(feature = "club")]
    pub(crate) fn previous(record: &Record) -> Option<Hash> {
        entry::link(record.data()).ok().map(|(previous, _)| previous)
    }

    pub(crate) fn openings(&self) -> &[Opening] {
        &self.openings
    }

    /// An evening as far as its log is sound, and what stops it there.
    pub(crate) fn fold(&self, opening: &Opening) -> (Evening, Option<Breach>) {
        let mut evening = Evening::open(opening.clone());
        let breach = self.fold_on(&mut evening);
        (evening, breach)
    }

    /// Takes an evening on from where it is.
    pub(crate) fn fold_on(&self, evening: &mut Evening) -> Option<Breach> {
        while let Some(next) = self.successors.get(&evening.head()) {
            let followed = match &next[..] {
                [only] => evening.follow(only),
                _ => Err(fork(next)),
            };
            if let Err(Breach { code, words }) = followed {
                let entry = evening.records().len() + 1;
                let placed = Words::of(|lang| {
                    say!(
                        lang,
                        "entry {entry} of its log: {}",
                        "oppføring {entry} i loggen: {}",
                        words.get(lang)
                    )
                });
                return Some(Breach::new(code, placed));
            }
        }
        None
    }

    /// What is wrong with records that belong to no evening.
    pub(crate) fn strays(&self) -> Vec<Breach> {
        let gaps = self.successors.keys().filter(|previous| !self.seen.contains(previous)).count();
        let gap = words!(
            "entries are missing from a tournament's log, or were changed; gaps: {gaps}",
            "oppføringer mangler i en turnerings logg, eller er endret; hull: {gaps}"
        );
        self.unreadable
            .iter()
            .cloned()
            .chain((gaps > 0).then(|| Breach::new(Code::LogRewritten, gap)))
            .collect()
    }
}

fn fork(rivals: &[Record]) -> Breach {
    let is_draw = |record: &Record| matches!(Entry::decode(record.data()), Ok(Entry::Draw { .. }));
    match rivals.iter().any(is_draw) {
        true => Breach::new(
            Code::DrawnAgain,
            words!(
                "the log goes on in two ways from a roll call, so a draw was made again",
                "loggen fortsetter på to måter fra et opprop, så en trekning er gjort om igjen"
            ),
        ),
        false => Breach::new(
            Code::LogRewritten,
            words!("the log goes on in two ways from here", "loggen fortsetter på to måter herfra"),
        ),
    }
}
