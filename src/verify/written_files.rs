//! Files that people wrote, known by their names: a sheet in `.csv` or `.xlsx`, and a typed round in `.txt`.

use std::io::{self, Read};
use std::path::Path;

use super::Finding;
use super::pieces::{self, Piece, Pieces};
use crate::json::composed;
use crate::json::encoding::cuttable;
use crate::lang::Lang;
use crate::log::{Checked, file};
use crate::rules::Rules;
use crate::spreadsheet::MAX_FILE_BYTES;
use crate::written::{Reading, Written, read_round, read_sheet};

pub(super) fn split<'a>(
    name: &str,
    mut input: impl Read + Send + 'a,
    reading: &Reading,
) -> io::Result<Pieces<'a>> {
    let path = Path::new(name);
    let read = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("csv" | "xlsx") => read_sheet,
        Some("txt") => read_round,
        _ => return pieces::split(name, input),
    };
    let mut bytes = Vec::new();
    input.by_ref().take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if holds_a_log(&bytes) {
        return pieces::split(name, io::Cursor::new(bytes).chain(input));
    }
    let Written { log, faults } =
        read(&bytes, &composed(&path.file_stem().unwrap_or_default().to_string_lossy()), reading);
    let mut faults = faults.into_iter();
    let (fault, line) = faults.next().unzip();
    let game = Piece::Written(Box::new(Checked { log, fault }), line.flatten());
    Ok(Box::new(
        [game].into_iter().chain(faults.map(|(fault, line)| Piece::Broken(fault, line))).map(Ok),
    ))
}

/// A transcript or a log is read as one, whatever its name. So is an empty file.
fn holds_a_log(bytes: &[u8]) -> bool {
    let mut text = io::BufReader::new(cuttable(bytes)).bytes().map_while(Result::ok);
    let first = text.find(|byte| !byte.is_ascii_whitespace());
    bytes.starts_with(file::MAGIC) || first.is_none_or(|first| first == b'{')
}

/// What is wrong in a typed round that a ruling carries.
pub(super) fn fault_in(text: &str, rules: Rules, lang: Lang) -> Option<String> {
    let Written { log, faults } =
        read_round(text.as_bytes(), "evidence", &Reading { rules, ..Reading::default() });
    let finding = Finding::of_fault(&faults.first()?.0);
    let mut placed =
        log.iter().fold(finding, |finding, log| finding.at_step(log, 0, log.game().table(), lang));
    (placed.game, placed.step, placed.round) = (None, None, None);
    Some(placed.describe(lang))
}
