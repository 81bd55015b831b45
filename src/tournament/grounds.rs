//! Who decided something, and why.

use crate::lang::{Lang, say};
use crate::log::{Fault, check_grounds};

/// Who mends a mistake, and why. Every audit shows both.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(all(test, feature = "server"), derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Grounds {
    /// Who decided: at most 256 bytes.
    pub by: String,
    /// Why: at most 4,096 bytes.
    pub why: String,
}

impl Grounds {
    /// Neither may be blank.
    pub fn new(by: impl Into<String>, why: impl Into<String>) -> Grounds {
        Grounds { by: by.into(), why: why.into() }
    }

    /// To follow the sentence that tells what was decided.
    pub(crate) fn describe(&self, lang: Lang) -> String {
        let Grounds { by, why } = self;
        say!(lang, " Decided by {by}: {why}", " Avgjort av {by}: {why}")
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        check_grounds(&self.by, &self.why)
    }
}
