//! The secrets that a store keeps beside its history: in a folder as private files, and in a database as rows.

use super::{Store, StoreError};

pub(crate) const CLUB_KEY: &str = "club.key";
pub(crate) const PUBLIC_KEY: &str = "club.key.pub";
pub(crate) const OPERATOR_TOKEN: &str = "operator-token";
pub(crate) const TOKEN_SALT: &str = "token-salt";
/// The full names of those who go by a nickname. They are in no log, so that they can be forgotten.
#[cfg(feature = "club")]
pub(crate) const FULL_NAMES: &str = "full-names";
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

    /// Replaces the text under [`FULL_NAMES`] by what `change` makes of it, durably. The old text is not kept.
    #[cfg(feature = "club")]
    pub(crate) fn change_full_names<E: From<StoreError>>(
        &self,
        change: impl Fn(Option<&str>) -> Result<String, E>,
    ) -> Result<(), E> {
        super::handle::until_not_overtaken(|| {
            let old = self.kept(FULL_NAMES)?;
            let is_done = match change(old.as_deref()) {
                Err(error) => return Ok(Some(Err(error))),
                Ok(new) if old.as_ref() == Some(&new) => true,
                Ok(new) => self.0.backend.replace_kept(FULL_NAMES, old.as_deref(), &new)?,
            };
            self.0.changes.fetch_add(1, std::sync::atomic::Ordering::SeqCst);
            Ok(is_done.then_some(Ok(())))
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
