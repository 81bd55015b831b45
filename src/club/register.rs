//! A club's evenings and members, kept folded, so that a step costs the same however many came before.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::{ClubError, Refusal};
use crate::log::{Hash, Record, RecordKind};
use crate::store::RecordFold;
use crate::tournament::evening::{Breach, Chains};
use crate::tournament::{Evening, Opening, TournamentError, folded};

#[derive(Default)]
pub(super) struct Register {
    chains: Chains,
    /// In the order of the openings. The maps give places here.
    evenings: Vec<Kept>,
    by_name: HashMap<String, usize>,
    by_commitment: HashMap<Hash, usize>,
    /// Of the sound ones.
    by_head: HashMap<Hash, usize>,
    /// For each folded name and each id that has it, the evenings' and the members' numbers.
    bearers: HashMap<String, BTreeMap<String, BTreeSet<(usize, usize)>>>,
}

struct Kept {
    evening: Arc<Evening>,
    breach: Option<Breach>,
    /// The names that its members are filed under in `bearers`.
    filed: Vec<String>,
}

impl Kept {
    fn sound(&self) -> Result<Arc<Evening>, ClubError> {
        let Some(breach) = &self.breach else { return Ok(self.evening.clone()) };
        let cause = format!("the tournament {:?}: {}", self.evening.name(), breach.words.english);
        Err(TournamentError::Contradiction(cause).into())
    }
}

impl Register {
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

    /// The id of each who has been called about this, with her latest spelling of it.
    pub(super) fn namesakes(&self, name: &str) -> Vec<(String, String)> {
        let ids = self.bearers.get(&folded(name)).into_iter().flatten();
        let latest = BTreeSet::from_iter(ids.filter_map(|(_, places)| places.last()));
        let members =
            latest.into_iter().map(|&(at, nth)| &self.evenings[at].evening.members()[nth]);
        members.map(|member| (member.id.clone(), member.name.clone())).collect()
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
            if member.name != *filed {
                let old =
                    self.bearers.get_mut(&folded(filed)).and_then(|it| it.get_mut(&member.id));
                if let Some(old) = old {
                    old.remove(&(place, number));
                }
                let ids = self.bearers.entry(folded(&member.name)).or_default();
                ids.entry(member.id.clone()).or_default().insert((place, number));
                filed.clone_from(&member.name);
            }
        }
    }
}

impl RecordFold for Register {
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
            *self = Register { chains: std::mem::take(&mut self.chains), ..Register::default() };
            for opening in self.openings().to_vec() {
                let place = self.open(opening);
                self.fold_on(place);
                changed.insert(place);
            }
        }
        changed.into_iter().for_each(|place| self.file_members(place));
    }
}
