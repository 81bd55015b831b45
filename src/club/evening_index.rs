//! A club's evenings and members, kept folded, so that a step costs the same however many came before.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::{ClubError, Refusal};
use crate::log::{Hash, Record, RecordKind};
use crate::store::RecordFold;
use crate::tournament::evening::{Breach, Chains};
use crate::tournament::people::{Spelling, number_key};
use crate::tournament::{Evening, Member, Opening, TournamentError};

#[derive(Default)]
pub(super) struct EveningIndex {
    chains: Chains,
    /// In the order of the openings. The maps give places here.
    evenings: Vec<Kept>,
    by_name: HashMap<String, usize>,
    by_commitment: HashMap<Hash, usize>,
    /// Of the sound ones.
    by_head: HashMap<Hash, usize>,
    /// For each member's id, where she has checked in.
    visits: HashMap<String, Vec<Visit>>,
    /// The ids by [`Spelling::key`] of each name that they have had, and by [`number_key`].
    by_spelling: HashMap<String, BTreeSet<String>>,
    by_number: HashMap<String, BTreeSet<String>>,
}

/// An evening's place in the index, and a member's number in it.
pub(super) type Visit = (usize, usize);

struct Kept {
    evening: Arc<Evening>,
    breach: Option<Breach>,
    /// The names that its members are filed under.
    filed: Vec<String>,
}

impl Kept {
    fn sound(&self) -> Result<Arc<Evening>, ClubError> {
        let Some(breach) = &self.breach else { return Ok(self.evening.clone()) };
        let cause = format!("the tournament {:?}: {}", self.evening.name(), breach.words.english);
        Err(TournamentError::Contradiction(cause).into())
    }
}

impl EveningIndex {
    pub(super) fn openings(&self) -> &[Opening] {
        self.chains.openings()
    }

    pub(super) fn all(&self) -> Result<Vec<Arc<Evening>>, ClubError> {
        self.evenings.iter().map(Kept::sound).collect()
    }

    pub(super) fn find(&self, name: &str) -> Result<Option<Arc<Evening>>, ClubError> {
        self.by_name.get(name).map(|&place| self.evenings[place].sound()).transpose()
    }

    pub(super) fn named(&self, name: &str) -> Result<Arc<Evening>, ClubError> {
        self.find(name)?.ok_or_else(|| {
            let names = Vec::from_iter(self.openings().iter().map(|it| &*it.terms().name));
            Refusal::no_such_tournament(name, &names).into()
        })
    }

    pub(super) fn under(&self, commitment: Hash) -> Result<Option<Arc<Evening>>, ClubError> {
        self.by_commitment.get(&commitment).map(|&place| self.evenings[place].sound()).transpose()
    }

    pub(super) fn at(&self, (place, number): Visit) -> (&Arc<Evening>, &Member) {
        let evening = &self.evenings[place].evening;
        (evening, &evening.members()[number])
    }

    pub(super) fn visits(&self, id: &str) -> &[Visit] {
        self.visits.get(id).map_or(&[], Vec::as_slice)
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = &str> {
        self.visits.keys().map(String::as_str)
    }

    pub(super) fn ids_spelt(&self, key: &str) -> impl Iterator<Item = &str> {
        self.by_spelling.get(key).into_iter().flatten().map(String::as_str)
    }

    pub(super) fn ids_numbered(&self, key: &str) -> impl Iterator<Item = &str> {
        self.by_number.get(key).into_iter().flatten().map(String::as_str)
    }

    fn open(&mut self, opening: Opening) -> usize {
        let place = self.evenings.len();
        self.by_name.entry(opening.terms().name.clone()).or_insert(place);
        self.by_commitment.insert(opening.hash(), place);
        let evening = Arc::new(Evening::open(opening));
        self.evenings.push(Kept { evening, breach: None, filed: Vec::new() });
        place
    }

    fn fold_on(&mut self, place: usize) {
        let Kept { evening, breach, .. } = &mut self.evenings[place];
        *breach = self.chains.fold_on(Arc::make_mut(evening));
        self.by_head.extend(breach.is_none().then(|| (evening.head(), place)));
    }

    fn file_members(&mut self, place: usize) {
        let Kept { evening, filed, .. } = &mut self.evenings[place];
        filed.resize(evening.members().len(), String::new());
        for (number, (member, filed)) in evening.members().iter().zip(filed).enumerate() {
            if filed.is_empty() {
                self.visits.entry(member.id.clone()).or_default().push((place, number));
                self.by_number.entry(number_key(&member.id)).or_default().insert(member.id.clone());
            }
            if member.name != *filed {
                self.by_spelling
                    .entry(Spelling::of(&member.name).key())
                    .or_default()
                    .insert(member.id.clone());
                filed.clone_from(&member.name);
            }
        }
    }
}

impl RecordFold for EveningIndex {
    const KIND: RecordKind = RecordKind::Tournament;

    fn take(&mut self, records: &[Record]) {
        let (mut changed, mut is_orderly) = (BTreeSet::new(), true);
        for record in records {
            self.chains.add(record);
            let place = match self.openings().get(self.evenings.len()) {
                Some(opening) => Some(self.open(opening.clone())),
                None => Chains::previous(record).and_then(|head| self.by_head.remove(&head)),
            };
            place.into_iter().for_each(|place| self.fold_on(place));
            changed.extend(place);
            is_orderly &= place.is_some();
        }
        // An entry that follows no head may have forked any log.
        if !is_orderly {
            *self = EveningIndex {
                chains: std::mem::take(&mut self.chains),
                ..EveningIndex::default()
            };
            for opening in self.openings().to_vec() {
                let place = self.open(opening);
                self.fold_on(place);
                changed.insert(place);
            }
        }
        changed.into_iter().for_each(|place| self.file_members(place));
    }
}
