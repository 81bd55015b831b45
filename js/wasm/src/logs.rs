//! The logs that were used lately, by their numbers. JavaScript has every move too, and opens a log
//! again when it is gone from here, so it has nothing to free.

use std::collections::BTreeMap;

use amerikaner_replay::Action;
use amerikaner_replay::json::numbers::Numbers;

use crate::log_file::File;
use crate::message::{Answer, Refusal, Request};

/// About how much each of the two generations holds.
const GENERATION_BYTES: usize = 16 << 20;
const LOG_BYTES: usize = 2048;
const ENTRY_BYTES: usize = 80;

#[derive(Default)]
pub struct Logs {
    newer: BTreeMap<i32, Box<File>>,
    older: BTreeMap<i32, Box<File>>,
    newer_bytes: usize,
}

impl Logs {
    pub fn find(&mut self, number: i32) -> Option<&mut File> {
        if self.newer_bytes > GENERATION_BYTES {
            (self.older, self.newer_bytes) = (std::mem::take(&mut self.newer), 0);
        }
        if let Some(file) = self.older.remove(&number) {
            self.keep(number, file);
        }
        // Whoever asks may add an entry.
        self.newer_bytes += ENTRY_BYTES;
        self.newer.get_mut(&number).map(Box::as_mut)
    }

    fn keep(&mut self, number: i32, file: Box<File>) {
        let records: usize = file.records.iter().map(|record| record.data().len()).sum();
        self.newer_bytes += LOG_BYTES + records + ENTRY_BYTES * file.log.revision() as usize;
        self.newer.insert(number, file);
    }

    pub fn open(&mut self, request: &Request<'_>) -> Result<Answer, Refusal> {
        let file = File::read_all("log", request.data())?.pop();
        self.keep(request.get("log")?, Box::new(file.ok_or(Refusal::new("no-games", "no game"))?));
        Ok(Answer::of(&()))
    }

    /// Whether the log is open.
    pub fn append(
        &mut self,
        number: i32,
        action: Action,
        out: &mut Numbers,
    ) -> Result<bool, Refusal> {
        self.find(number).map_or(Ok(false), |file| file.append(action, out).map(|()| true))
    }

    /// The answer is null if the log is not open.
    pub fn ask(
        &mut self,
        request: &Request<'_>,
        answer: impl FnOnce(&mut File) -> Result<Answer, Refusal>,
    ) -> Result<Answer, Refusal> {
        self.find(request.get("log")?).map_or_else(|| Ok(Answer::of(&())), answer)
    }
}
