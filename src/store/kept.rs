//! The secrets that a store keeps beside its history: in a folder as private files, and in a database as rows.

use super::{Store, StoreError};

pub(crate) const CLUB_KEY: &str = "club.key";
pub(crate) const PUBLIC_KEY: &str = "club.key.pub";
pub(crate) const OPERATOR_TOKEN: &str = "operator-token";
pub(crate) const TOKEN_SALT: &str = "token-salt";
/// A backup copies just these, in this order.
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
