//! States by their exact text. Reading a state plays its round again, and most states that come in
//! are ones that just went out. A changed state has another text, so it is checked in full.

use std::collections::HashMap;

use amerikaner_replay::Game;

use crate::message::{Refusal, to_json};

/// The states in each of the two generations. One takes about 6 KB.
const GENERATION: usize = 256;
/// A longer text carries fields of the caller's own, and is not worth its memory.
const MOST_BYTES: usize = 16 << 10;

#[derive(Default)]
pub struct States {
    newer: HashMap<Vec<u8>, Game>,
    older: HashMap<Vec<u8>, Game>,
}

impl States {
    pub fn read(&mut self, text: &[u8]) -> Result<Game, Refusal> {
        if let Some(game) = self.newer.get(text).or_else(|| self.older.get(text)) {
            return Ok(game.clone());
        }
        let game: Game =
            serde_json::from_slice(text).map_err(|error| Refusal::malformed("state", error))?;
        self.remember(text, game.clone());
        Ok(game)
    }

    pub fn write(&mut self, game: Game) -> String {
        let text = to_json(&game);
        self.remember(text.as_bytes(), game);
        text
    }

    fn remember(&mut self, text: &[u8], game: Game) {
        if self.newer.len() == GENERATION {
            self.older = std::mem::take(&mut self.newer);
        }
        if text.len() <= MOST_BYTES {
            self.newer.insert(text.to_vec(), game);
        }
    }
}
