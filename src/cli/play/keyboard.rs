//! Standard input, read on a thread of its own so that the bots can think meanwhile.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

const MAX_LINE_BYTES: u64 = 1024;

pub struct Keyboard(Receiver<String>);

impl Keyboard {
    pub fn new() -> io::Result<Keyboard> {
        let (lines, queue) = mpsc::sync_channel(1);
        thread::Builder::new().spawn(move || {
            while read_line(&mut io::stdin().lock()).is_some_and(|line| lines.send(line).is_ok()) {}
        })?;
        Ok(Keyboard(queue))
    }

    /// The next line, or none at the end of input. Until it comes, `work` is called for as long as
    /// it says that there is more to do.
    pub fn line(&self, mut work: impl FnMut() -> bool) -> Option<String> {
        loop {
            match self.0.try_recv() {
                Ok(line) => return Some(line),
                Err(TryRecvError::Empty) if work() => {}
                Err(_) => return self.0.recv().ok(),
            }
        }
    }
}

fn read_line(input: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    let length = input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok()?;
    if length as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
        // The mark keeps the start of a cut line from passing for a move.
        line.extend("…".bytes());
    }
    (length > 0).then(|| String::from_utf8_lossy(&line).into_owned())
}
