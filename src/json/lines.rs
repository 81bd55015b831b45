//! Splits text, as people save it, into its top-level JSON objects.
//!
//! Every reader of JSON files goes through here, so all of them take a BOM, UTF-16, Windows-1252,
//! decomposed letters, any line ending, blank lines and indented JSON.

use std::io::{self, BufRead, BufReader, Read};

use serde_json::Value;

use super::composed;
use super::encoding::{cuttable, decode};
use super::node::Unambiguous;
use super::usual_line::UsualLine;
use crate::log::{Fault, MAX_ENTRY_BYTES};

/// The text of one top-level value, which may span lines and need not be valid.
pub(crate) struct Line {
    /// The line of the file that it starts on, from 1.
    pub(crate) number: u64,
    pub(crate) bytes: Vec<u8>,
    /// If not 0, the bytes are no text, but this many [`UsualLine`]s in a row, as the binary form has them.
    pub(super) packed: u64,
}

impl Line {
    /// A file that is one value.
    #[cfg(feature = "tournament")]
    pub(crate) fn whole(text: String) -> Line {
        Line { number: 1, bytes: text.into_bytes(), packed: 0 }
    }

    /// The line of each value in these.
    pub(crate) fn numbers(lines: &[Line]) -> impl Iterator<Item = u64> {
        lines.iter().flat_map(|line| line.number..line.number + line.packed.max(1))
    }

    /// The line of the last value, and the number of values.
    pub(crate) fn end_of(lines: &[Line]) -> Option<(u64, u64)> {
        let last = lines.last()?;
        Some((
            last.number + last.packed.max(1) - 1,
            lines.iter().map(|line| line.packed.max(1)).sum(),
        ))
    }

    /// At least this many bytes of text went into it.
    pub(crate) fn text_length(&self) -> usize {
        self.bytes.len() + 80 * self.packed as usize
    }

    pub(crate) fn is_too_long(&self) -> bool {
        self.bytes.len() > MAX_ENTRY_BYTES
    }

    pub(crate) fn parse(&self) -> Result<Value, Fault> {
        if self.is_too_long() {
            return Err(Fault::malformed("the line is over 1 MiB"));
        }
        let text = decode(&self.bytes).map_err(|mut error| {
            error.line += self.number - 1;
            Fault::malformed(error)
        })?;
        match serde_json::from_str(&composed(&text)) {
            Ok(Unambiguous(value)) if value.is_object() => Ok(value),
            Ok(_) => Err(Fault::malformed("expected one JSON object on each line")),
            Err(_) if self.bytes.starts_with(b"[") => {
                Err(Fault::malformed("expected one JSON object on each line, not a list"))
            }
            Err(error) => {
                let text = error.to_string();
                let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
                let line = self.number + error.line().saturating_sub(1) as u64;
                Err(Fault::Malformed(format!(
                    "invalid JSON: {cause} (line {line}, column {})",
                    error.column()
                )))
            }
        }
    }
}

pub(crate) struct Lines<'a> {
    input: BufReader<Box<dyn Read + Send + 'a>>,
    scanner: Scanner,
    gave_up: bool,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(input: impl Read + Send + 'a) -> Lines<'a> {
        let input = BufReader::with_capacity(1 << 16, cuttable(input));
        Lines { input, scanner: Scanner { line: 1, ..Scanner::default() }, gave_up: false }
    }

    /// The next value. One that is too long is the last, since its end may never come.
    pub(crate) fn read(&mut self) -> io::Result<Option<Line>> {
        loop {
            match self.scan()? {
                // Files that were joined together can have a BOM in the middle.
                Some(line) if line.bytes == b"\xEF\xBB\xBF" => {}
                found => return Ok(found),
            }
        }
    }

    /// [`Lines::read`] among the entries of a hashed log, where usual lines come packed.
    pub(crate) fn read_entries(&mut self) -> io::Result<Option<Line>> {
        let (mut rest, mut bytes, mut packed) = (self.input.buffer(), Vec::new(), 0);
        while let ([b'\n', after @ ..] | [b'\r', b'\n', after @ ..], b'}', false) =
            (rest, self.scanner.previous, self.gave_up)
        {
            let Some(usual) = UsualLine::at_start_of(after) else { break };
            usual.put(&mut bytes);
            (rest, packed) = (&after[usual.length..], packed + 1);
        }
        if packed == 0 {
            return self.read();
        }
        self.input.consume(self.input.buffer().len() - rest.len());
        self.scanner.line += packed;
        Ok(Some(Line { number: self.scanner.line + 1 - packed, bytes, packed }))
    }

    fn scan(&mut self) -> io::Result<Option<Line>> {
        let mut found: Option<Line> = None;
        while !self.gave_up {
            let mut buffer = match self.input.fill_buf() {
                Ok([]) => break,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                buffer => buffer?,
            };
            let mut skipped = 0;
            if found.is_none() {
                skipped = self.scanner.skip_blanks(buffer);
                buffer = &buffer[skipped..];
                found = buffer.first().map(|&first| self.scanner.start(first));
            }
            let end = self.scanner.find_end(buffer);
            let taken = end.unwrap_or(buffer.len());
            if let Some(line) = &mut found {
                line.bytes.extend_from_slice(&buffer[..taken]);
                self.gave_up = line.is_too_long();
            }
            self.input.consume(skipped + taken);
            if end.is_some() {
                break;
            }
        }
        Ok(found)
    }
}

#[derive(Default)]
struct Scanner {
    line: u64,
    previous: u8,
    /// The last byte outside strings that was not blank.
    previous_mark: u8,
    is_object: bool,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Scanner {
    fn count(&mut self, byte: u8) {
        self.line += u64::from(byte == b'\r' || (byte == b'\n' && self.previous != b'\r'));
        self.previous = byte;
    }

    fn skip_blanks(&mut self, bytes: &[u8]) -> usize {
        bytes
            .iter()
            .take_while(|byte| byte.is_ascii_whitespace())
            .map(|&byte| self.count(byte))
            .count()
    }

    fn start(&mut self, first: u8) -> Line {
        *self = Scanner {
            line: self.line,
            previous_mark: b',',
            is_object: first == b'{',
            ..Scanner::default()
        };
        Line { number: self.line, bytes: Vec::new(), packed: 0 }
    }

    /// Where the value ends. A broken one ends at its line, so that the lines after it are still read.
    fn find_end(&mut self, bytes: &[u8]) -> Option<usize> {
        for (at, &byte) in bytes.iter().enumerate() {
            let is_break = matches!(byte, b'\r' | b'\n');
            if !self.is_object {
                if is_break || (byte == b'{' && self.previous == 0xBF) {
                    return Some(at);
                }
            } else if self.in_string {
                if is_break {
                    return Some(at);
                }
                self.in_string = self.escaped || byte != b'"';
                self.escaped = !self.escaped && byte == b'\\';
            } else if !byte.is_ascii_whitespace() {
                match byte {
                    b'{' if matches!(self.previous, b'\r' | b'\n')
                        && !b"[,:".contains(&self.previous_mark) =>
                    {
                        return Some(at);
                    }
                    b'"' => self.in_string = true,
                    b'{' => self.depth += 1,
                    b'}' if self.depth == 1 => {
                        self.previous = byte;
                        return Some(at + 1);
                    }
                    b'}' => self.depth -= 1,
                    _ => {}
                }
                self.previous_mark = byte;
            }
            self.count(byte);
        }
        None
    }
}
