//! A look at a workbook's parts before it is opened, since `calamine` sets no limits of its own.

use std::io::{self, Cursor, Read};

use quick_xml::events::Event;
use zip::ZipArchive;

use super::limits::{Limit, MAX_UNPACKED_BYTES};
use super::{SheetError, damaged};

/// Parts that give away a spreadsheet of another format.
const FOREIGN_PARTS: [(&str, &str); 3] = [
    ("content.xml", "an OpenDocument file, such as .ods"),
    ("xl/workbook.bin", "a binary .xlsb workbook"),
    ("Index/Document.iwa", "from Apple's Numbers"),
];
/// About what a cell format takes in memory, without its texts.
const FORMAT_BYTES: u64 = 512;
const MAX_FORMATS_BYTES: u64 = 256 << 20;

/// Refuses another format, and a workbook that would take too much memory.
pub(super) fn check(bytes: &[u8]) -> Result<(), SheetError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if let Some((_, format)) =
        FOREIGN_PARTS.iter().find(|(part, _)| archive.index_for_name(part).is_some())
    {
        return Err(SheetError::OtherFormat(format));
    }
    let mut room = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        if part.size() > room {
            return Err(Limit::Unpacked.into());
        }
        let holds_formats = part.name_raw().to_ascii_lowercase().ends_with(b"styles.xml");
        // The stated size may be a lie, so the bytes are counted too.
        let (mut part, mut formats) = (part.take(room + 1), Vec::new());
        let size = match holds_formats {
            true => io::copy(&mut part, &mut formats),
            false => io::copy(&mut part, &mut io::sink()),
        };
        room = room.checked_sub(size.map_err(damaged)?).ok_or(Limit::Unpacked)?;
        check_formats(&formats)?;
    }
    Ok(())
}

/// Each cell format gets its own copy of a font's name and a number's pattern, so a small part can
/// fill the memory.
fn check_formats(xml: &[u8]) -> Result<(), SheetError> {
    let mut reader = quick_xml::Reader::from_reader(xml);
    reader.config_mut().check_end_names = false;
    let (mut tags, mut longest) = (0, 0);
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) => {
                (tags, longest) = (tags + 1, longest.max(tag.len() as u64));
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
        if tags * (longest + FORMAT_BYTES) > MAX_FORMATS_BYTES {
            return Err(Limit::Formats.into());
        }
    }
}
