//! The secrets that a store keeps beside its history: in a folder as private files, and in a database as rows.

use super::{Store, StoreError};

pub(crate) const CLUB_KEY: &str = "club.key";
pub(crate) const PUBLIC_KEY: &str = "club.key.pub";
pub(crate) const OPERATOR_TOKEN: &str = "operator-token";
pub(crate) const TOKEN_SALT: &str = "token-salt";
/// The full names of those who go by a nickname. They are in no log, so that they can be forgotten.
#[cfg(feature = "club")]
pub(crate) const FULL_NAMES: &str = "full-names";
/// Tables that wait for their players. No backup has them.
#[cfg(feature = "server")]
pub(crate) const WAITING_TABLES: &str = "waiting-tables";
/// What phones have sent for a draw that is under way, where several servers must know. No backup has it.
#[cfg(feature = "server")]
pub(crate) const GATHERINGS: &str = "gatherings";
/// These never change. A backup copies them, in this order.
pub(crate) const NAMES: [&str; 4] = [CLUB_KEY, PUBLIC_KEY, OPERATOR_TOKEN, TOKEN_SALT];

/// What a reader finds under a name.
#[cfg(feature = "cli")]
pub(crate) enum Kept {
    Text(String),
    Nothing,
    /// The reader lacks the right.
    Hidden,
}

impl Store {
    /// The text that is kept under one of [`NAMES`]. The first call's `offer` becomes that text, durably.
    pub(crate) fn keep(&self, name: &str, offer: &str) -> Result<String, StoreError> {
        assert!(NAMES.contains(&name), "a backup would not have {name}");
        let lost = || StoreError::Damaged(format!("{name} was not kept"));
        self.0.backend.keep(name, Some(offer))?.ok_or_else(lost)
    }

    /// Replaces a text that is not among [`NAMES`] by what `change` makes of it, durably. The old text is not kept.
    #[cfg(feature = "club")]
    pub(crate) fn change_kept<T, E: From<StoreError>>(
        &self,
        name: &str,
        change: impl Fn(Option<&str>) -> Result<(String, T), E>,
    ) -> Result<T, E> {
        // Writers of one process take turns, so that none is overtaken until it gives up.
        let _turn = self.0.keeping.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        super::handle::until_not_overtaken(|| {
            let old = self.kept(name)?;
            let (new, answer) = match change(old.as_deref()) {
                Ok(changed) => changed,
                Err(error) => return Ok(Some(Err(error))),
            };
            let is_done = old.as_ref() == Some(&new)
                || self.0.backend.replace_kept(name, old.as_deref(), &new)?;
            self.0.changes.fetch_add(1, std::sync::atomic::Ordering::SeqCst);
            Ok(is_done.then_some(Ok(answer)))
        })?
    }

    /// The text that is kept under a name, if any is.
    pub(crate) fn kept(&self, name: &str) -> Result<Option<String>, StoreError> {
        self.0.backend.keep(name, None)
    }

    /// The token that all servers of the store share, made at the first call.
    #[cfg(feature = "cli")]
    pub(crate) fn operator_token(&self) -> Result<String, StoreError> {
        let offer = crate::deal::Seed::random().map_err(StoreError::no_entropy)?;
        self.keep(OPERATOR_TOKEN, &offer.reveal())
    }
}
