//! Single entries. Those that arrive during one commit share the next statement, and so its sync.

use std::sync::Mutex;
use std::sync::mpsc::{SyncSender, sync_channel};

use super::connection::column;
use super::failure::Failure;
use super::pool::Pool;
use super::rows::{EntryRows, GameRow};
use crate::log::{GameLog, Hash};
use crate::store::backend::Written;
use crate::store::lock;

/// Each game moves on only from the head that its writer saw, and only then gets the entry.
const APPEND: &str = "
    WITH moved AS (
        UPDATE amerikaner.games
        SET revision = sent.revision, head = sent.head, status = sent.status, summary = sent.summary
        FROM unnest($1::text[], $2::bytea[], $3::bigint[], $4::bytea[], $5::text[], $6::text[],
            $7::bytea[], $8::smallint[], $9::text[])
            AS sent (id, old_head, revision, head, status, summary, entry, command_seat, command_id)
        WHERE games.id = sent.id AND games.revision = sent.revision - 1
            AND games.head = sent.old_head
        RETURNING number, sent.revision, entry, sent.head, command_seat, command_id
    )
    INSERT INTO amerikaner.entries (game, revision, entry, hash, command_seat, command_id)
    SELECT * FROM moved RETURNING hash";

#[derive(Default)]
pub(super) struct Appends(Mutex<State>);

#[derive(Default)]
struct State {
    waiting: Vec<Append>,
    has_sender: bool,
}

struct Append {
    old_head: Hash,
    game: GameRow,
    summary: String,
    entry: EntryRows,
    caller: SyncSender<Word>,
}

/// What a waiting caller is told.
enum Word {
    Done(Result<Written, Failure>),
    /// It is to send all that waits.
    YourTurn,
}

/// The right to send. It is passed on also in a panic.
struct Turn<'a>(&'a Appends);

impl Appends {
    /// Stores the log's last entry, and returns when it is committed.
    pub(super) fn store(&self, pool: &Pool, log: &GameLog) -> Result<Written, Failure> {
        let ((caller, words), game) = (sync_channel(1), GameRow::of(log));
        let append = Append {
            old_head: log.head_at(log.revision() - 1).expect("the log has an entry"),
            summary: game.summary_json(),
            game,
            entry: EntryRows::of(log, log.revision()),
            caller,
        };
        let mut state = lock(&self.0);
        if !std::mem::replace(&mut state.has_sender, true) {
            append.tell(Word::YourTurn);
        }
        state.waiting.push(append);
        drop(state);
        loop {
            match words.recv() {
                Ok(Word::YourTurn) => self.send_waiting(pool),
                Ok(Word::Done(outcome)) => return outcome,
                Err(_) => return Err(Failure::lost("the thread that used it panicked")),
            }
        }
    }

    fn send_waiting(&self, pool: &Pool) {
        let turn = Turn(self);
        let mut appends = std::mem::take(&mut lock(&self.0).waiting);
        // Every writer locks rows in this order, so no two wait for each other.
        appends.sort_unstable_by(|a, b| a.game.id.cmp(&b.game.id));
        let stored = send(pool, &appends);
        drop(turn);
        for append in &appends {
            let stored = match &stored {
                // What is wrong with one game must not fail the others.
                Err(Failure::Damaged(_)) if appends.len() > 1 => {
                    &send(pool, std::slice::from_ref(append))
                }
                stored => stored,
            };
            append.tell(Word::Done(match stored {
                Ok(heads) if heads.contains(&append.game.head) => Ok(Written::Stored),
                Ok(_) => Ok(Written::Overtaken),
                Err(failure) => Err(failure.clone()),
            }));
        }
    }
}

impl Append {
    fn tell(&self, word: Word) {
        // The caller waits for each word before there is another, so this never blocks.
        let _ = self.caller.send(word);
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.0.0);
        match state.waiting.first() {
            Some(next) => next.tell(Word::YourTurn),
            None => state.has_sender = false,
        }
    }
}

/// The new heads of the games that took their entries.
fn send(pool: &Pool, appends: &[Append]) -> Result<Vec<Vec<u8>>, Failure> {
    fn each<'a, T>(appends: &'a [Append], field: impl Fn(&'a Append) -> T) -> Vec<T> {
        appends.iter().map(field).collect()
    }
    let stored = pool.with(|connection| {
        connection.query(
            APPEND,
            &[
                &each(appends, |append| &append.game.id),
                &each(appends, |append| &append.old_head.0[..]),
                &each(appends, |append| append.game.revision),
                &each(appends, |append| &append.game.head),
                &each(appends, |append| &append.game.status),
                &each(appends, |append| &append.summary),
                &each(appends, |append| &append.entry.entries[0]),
                &each(appends, |append| append.entry.command_seats[0]),
                &each(appends, |append| &append.entry.command_ids[0]),
            ],
        )
    })?;
    stored.iter().map(|row| column(row, "hash")).collect()
}
