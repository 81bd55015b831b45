//! Answers about who people are.

use serde::{Deserialize, Serialize};

use crate::club::Person;
use crate::club::people::Doubt;
use crate::json::answers;
use crate::tournament::LeftOut;

/// What a check-in would do with an arrival.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Footing {
    New,
    Known,
    /// She is checked in already.
    Present,
    Withdrawn,
    /// The director must say who she is.
    Doubtful,
}

answers! {
    #[derive(Deserialize)]
    People {
        people: Vec<Person>,
        /// The register's entries, oldest first, in words.
        entries: Vec<RegisterEntry>,
    }

    #[derive(Deserialize)]
    RegisterEntry { time: u64, text: String }

    /// What a check-in would do. Nothing is stored.
    Preview { rows: Vec<PreviewRow>, left_out: Vec<LeftOut> }

    PreviewRow {
        name: String,
        id: Option<String>,
        nickname: Option<String>,
        bot: Option<String>,
        footing: Footing,
        doubt: Option<Doubt>,
        /// Who she is taken for.
        person: Option<Candidate>,
        /// Whether that person would get the member number.
        gets_number: bool,
        /// Others that she could be.
        candidates: Vec<Candidate>,
    }

    Candidate { id: String, name: String, evenings: usize }
}
