//! What a file holds, so that a slip in a name never replaces it with something else.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::bots::master::weights::{SECOND_BYTES, SHIPPED_BYTES};
use crate::json::encoding::cuttable;
use crate::spreadsheet::{Row, Sheet};
use crate::store::Snapshot;
use crate::tournament::VerifyingKey;

/// Enough for any mark, also in a commitment whose keys a program has sorted.
const START_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub struct FileKind {
    pub name: &'static str,
    /// Unset for what cannot be made again.
    pub is_replaceable: bool,
}

const fn replaceable(name: &'static str) -> FileKind {
    FileKind { name, is_replaceable: true }
}

const fn lasting(name: &'static str) -> FileKind {
    FileKind { name, is_replaceable: false }
}

const ROWS: &str = "an analysis's rows";

/// How a file starts, without its blanks and in lower case, and what else it must have.
const MARKS: [(&str, &str, FileKind); 16] = [
    ("private+key+", "", lasting("a secret key")),
    ("amlog", "", replaceable("a log")),
    ("{", r#""format":"amerikaner-log""#, replaceable("a log")),
    ("{", r#""format":"amerikaner-commitment""#, replaceable("a commitment")),
    ("{", r#""regler":"#, replaceable("a transcript")),
    ("{\"game\":", r#""round":"#, replaceable(ROWS)),
    ("{\"", "", replaceable("JSON")),
    ("amerikaner-replaytournament", "", replaceable("a signed roll call")),
    ("amerikaner-replaycheckpoint", "", replaceable("a seal")),
    ("amerikaner-replayneatcheckpoint", "", replaceable("a run of neat")),
    ("amgenome", "", replaceable("a genome")),
    ("ammemory", "", replaceable("an audit's memory")),
    ("<!doctypehtml", "", replaceable("a web page")),
    ("<?xml", "<testsuites", replaceable("a JUnit report")),
    ("<svg", "", replaceable("a chart")),
    (".ie", ".th", replaceable("a man page")),
];

impl FileKind {
    /// None if there is nothing to lose.
    pub fn of(path: &Path) -> io::Result<Option<FileKind>> {
        let file = match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        let (length, mut start) = (file.metadata()?.len(), Vec::new());
        cuttable(file.take(START_BYTES)).read_to_end(&mut start)?;
        let text = String::from_utf8_lossy(&start);
        let (word, dense) =
            (text.trim(), String::from_iter(text.split_whitespace()).to_lowercase());
        let is_marked = |(first, other, _): &&(&str, &str, _)| {
            dense.starts_with(first) && dense.contains(other)
        };
        let is_ranked = |row: &Row| matches!(row.cell(0), Ok(Some("rank" | "plass")));
        let is_of_games = |row: &Row| {
            matches!(
                (row.cell(0), row.cell(1)),
                (Ok(Some("game" | "kamp")), Ok(Some("round" | "runde")))
            )
        };
        let is_binary = start.contains(&0);
        let fits_weights = [SHIPPED_BYTES, SECOND_BYTES].iter().any(|it| it.len() as u64 == length);
        Ok(Some(match MARKS.iter().find(is_marked) {
            _ if word.is_empty() => return Ok(None),
            Some((.., kind)) => *kind,
            None if Sheet::read(File::open(path)?, is_ranked).is_ok() => replaceable("standings"),
            None if Sheet::read(File::open(path)?, is_of_games).is_ok() => replaceable(ROWS),
            None if is_binary && fits_weights => replaceable("a bot's weights"),
            None if is_binary => lasting("data of an unknown kind"),
            None if VerifyingKey::read(&start[..]).is_ok() => lasting("a public key"),
            None if word.len() >= 16 && !word.contains(char::is_whitespace) => {
                lasting("a secret or a token")
            }
            None => replaceable("other text"),
        }))
    }
}

/// Whether a store has this name for its own use, though the file may be empty or not there just now.
pub fn belongs_to_a_store(path: &Path) -> bool {
    let Some(Ok(folder)) = path.parent().map(|folder| folder.join(".").canonicalize()) else {
        return false;
    };
    let path = folder.join(path.file_name().unwrap_or_default());
    path.ancestors().any(|inner| {
        let name = inner.file_name().unwrap_or_default().to_ascii_lowercase();
        ["journal", "sled", "index", "open", "closed", "lock"].iter().any(|own| name == *own)
            && inner.parent().is_some_and(Snapshot::is_store)
    })
}
