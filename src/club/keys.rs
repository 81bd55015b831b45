//! The keys that a club signs with: its organizer's own, and the one that its store keeps.

use std::sync::Arc;

use super::{Club, ClubError, Refusal};
use crate::deal::Seed;
use crate::log::RecordKind;
use crate::store::StoreError;
use crate::store::kept::{CLUB_KEY, PUBLIC_KEY};
use crate::tournament::{Evening, Opening, SigningKey};

impl Club {
    /// A club that signs with its organizer's own key. Otherwise one is made, and kept with the store.
    pub fn with_key(self, key: SigningKey) -> Club {
        Club { key: Some(Arc::new(key)), ..self }
    }

    /// The organizer's own key, or else the one that the store keeps. That is made at the first need, but not
    /// in a store that has lost an earlier one, since a key is what a season knows its club by.
    pub(crate) fn signing_key(&self) -> Result<Arc<SigningKey>, ClubError> {
        if let Some(key) = self.key.as_ref().or(self.kept_key.get()) {
            return Ok(key.clone());
        }
        // Before the key is looked for, since another server makes that before its first tournament.
        let secrets = self.store.records_of(RecordKind::Secret)?;
        if let Some(key) = self.kept_key()? {
            return Ok(key);
        }
        let is_own = |opening: &&Opening| {
            opening.key().to_string().starts_with("club+")
                && opening.secret_among(&secrets).is_some()
        };
        let last = self.evenings.read(&self.store, |index| {
            index.openings().iter().rfind(is_own).map(|opening| opening.key().to_string())
        })?;
        if let Some(key) = last {
            return Err(Refusal::ClubKeyMissing { key }.into());
        }
        let offer = SigningKey::new("club", &Seed::random().map_err(StoreError::no_entropy)?)?;
        self.adopt(&self.store.keep(CLUB_KEY, &offer.reveal())?)
    }

    /// The key that a tournament's commitment names, if the club has it.
    pub(crate) fn key_of(&self, evening: &Evening) -> Result<Option<Arc<SigningKey>>, ClubError> {
        let is_committed = |key: &Arc<SigningKey>| key.verifying_key() == *evening.opening().key();
        match self.key.clone().filter(is_committed) {
            None => Ok(self.kept_key()?.filter(is_committed)),
            own => Ok(own),
        }
    }

    /// The key that an audit of a game under this commitment will go by. A fixed schedule names no key, so there only
    /// one that was given can be meant.
    #[cfg(feature = "server")]
    pub(crate) fn key_for(
        &self,
        commitment: Option<crate::log::Hash>,
    ) -> Result<Option<Arc<SigningKey>>, ClubError> {
        let Some(commitment) = commitment else { return self.signing_key().map(Some) };
        match self.evenings.read(&self.store, |index| index.under(commitment))?? {
            Some(evening) => self.key_of(&evening),
            None => Ok(self.key.clone()),
        }
    }

    fn kept_key(&self) -> Result<Option<Arc<SigningKey>>, ClubError> {
        match self.kept_key.get() {
            None => self.store.kept(CLUB_KEY)?.map(|text| self.adopt(&text)).transpose(),
            known => Ok(known.cloned()),
        }
    }

    fn adopt(&self, kept: &str) -> Result<Arc<SigningKey>, ClubError> {
        let key = SigningKey::read(kept.as_bytes())?;
        self.store.keep(PUBLIC_KEY, &key.verifying_key().to_string())?;
        Ok(self.kept_key.get_or_init(|| Arc::new(key)).clone())
    }
}
