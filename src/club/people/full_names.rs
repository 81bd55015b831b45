//! The full names of those who go by a nickname. They are kept beside the logs, so that one can be deleted.

use std::collections::BTreeMap;

use crate::club::{Club, ClubError};
use crate::store::StoreError;
use crate::store::kept::FULL_NAMES;

/// By id.
pub(in crate::club) type FullNames = BTreeMap<String, String>;

fn parse(text: Option<&str>) -> Result<FullNames, StoreError> {
    serde_json::from_str(text.unwrap_or("{}"))
        .map_err(|error| StoreError::Damaged(format!("{FULL_NAMES}: {error}")))
}

impl Club {
    pub(in crate::club) fn full_names(&self) -> Result<FullNames, ClubError> {
        Ok(parse(self.store.kept(FULL_NAMES)?.as_deref())?)
    }

    pub(in crate::club) fn change_full_names(
        &self,
        change: impl Fn(&mut FullNames),
    ) -> Result<(), ClubError> {
        self.store.change_kept(FULL_NAMES, |text| {
            let mut names = parse(text)?;
            change(&mut names);
            Ok((serde_json::to_string(&names).expect("it has string keys"), ()))
        })
    }
}
