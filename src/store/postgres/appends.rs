//! Single entries. Those that arrive during one commit share the next statement, and so its sync.

use std::sync::Mutex;
use std::sync::mpsc::{SyncSender, sync_channel};

use super::failure::Failure;
use super::growth::{self, NewRows};
use super::pool::Pool;
use crate::store::backend::Written;
use crate::store::lock;

#[derive(Default)]
pub(super) struct Appends(Mutex<State>);

#[derive(Default)]
struct State {
    waiting: Vec<Append>,
    has_sender: bool,
}

struct Append {
    rows: NewRows,
    caller: SyncSender<Word>,
}

/// What a waiting caller is told.
enum Word {
    Done(Result<Written, Failure>),
    /// It is to send all that waits.
    YourTurn,
    /// What is wrong with one game, or holds it up, must not stop the others. So each is to try alone.
    TryAlone(Box<NewRows>),
}

/// The right to send. It is passed on also in a panic.
struct Turn<'a>(&'a Appends);

impl Appends {
    /// Stores a game's one new entry, and returns when it is committed.
    pub(super) fn store(&self, pool: &Pool, rows: NewRows) -> Result<Written, Failure> {
        let (caller, words) = sync_channel(1);
        let append = Append { rows, caller };
        let mut state = lock(&self.0);
        if !std::mem::replace(&mut state.has_sender, true) {
            tell(&append.caller, Word::YourTurn);
        }
        state.waiting.push(append);
        drop(state);
        loop {
            match words.recv() {
                Ok(Word::YourTurn) => self.send_waiting(pool),
                Ok(Word::Done(outcome)) => return outcome,
                Ok(Word::TryAlone(rows)) => {
                    return pool.with(|connection| rows.extend(connection, None));
                }
                Err(_) => return Err(Failure::lost("the thread that used it panicked")),
            }
        }
    }

    fn send_waiting(&self, pool: &Pool) {
        let turn = Turn(self);
        let mut appends = std::mem::take(&mut lock(&self.0).waiting);
        // Every writer locks rows in this order, so no two wait for each other.
        appends.sort_unstable_by(|a, b| a.rows.game.id.cmp(&b.rows.game.id));
        let games: Vec<_> = appends.iter().map(|append| &append.rows).collect();
        let outcomes = pool.with(|connection| growth::append(connection, &games));
        drop(turn);
        for (nth, Append { rows, caller }) in appends.into_iter().enumerate() {
            let word = match &outcomes {
                Ok(outcomes) => Word::Done(Ok(outcomes[nth])),
                Err(Failure::Damaged(_) | Failure::Busy(_)) => Word::TryAlone(rows.into()),
                Err(failure) => Word::Done(Err(failure.clone())),
            };
            tell(&caller, word);
        }
    }
}

fn tell(caller: &SyncSender<Word>, word: Word) {
    // The caller waits for each word before there is another, so this never blocks.
    let _ = caller.send(word);
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.0.0);
        match state.waiting.first() {
            Some(next) => tell(&next.caller, Word::YourTurn),
            None => state.has_sender = false,
        }
    }
}
