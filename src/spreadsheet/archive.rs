//! A look at a workbook's parts before it is opened, since `calamine` sets no limits of its own.

use std::io::{Cursor, Read};

use quick_xml::events::Event;
use zip::ZipArchive;

use super::layout::Layout;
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
pub(super) fn survey(bytes: &[u8]) -> Result<Layout, SheetError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if let Some((_, format)) =
        FOREIGN_PARTS.iter().find(|(part, _)| archive.index_for_name(part).is_some())
    {
        return Err(SheetError::OtherFormat(format));
    }
    let (mut room, mut layout) = (MAX_UNPACKED_BYTES, Layout::default());
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        if part.size() > room {
            return Err(Limit::Unpacked.into());
        }
        let (name, mut content) =
            (String::from_utf8_lossy(part.name_raw()).to_ascii_lowercase(), Vec::new());
        // The stated size may be a lie, so the bytes are counted too.
        part.take(room + 1).read_to_end(&mut content).map_err(damaged)?;
        room = room.checked_sub(content.len() as u64).ok_or(Limit::Unpacked)?;
        if name.ends_with("styles.xml") {
            check_formats(&content)?;
        }
        layout.add(&name, &content);
    }
    Ok(layout)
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
