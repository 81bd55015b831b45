use std::io::{Cursor, Read, Write};

use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::limits::{MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS, MAX_UNPACKED_BYTES};
use super::{COMPOUND_FILE_START, Cell, Sheet, SheetError, Table};
use crate::lang::Lang;

const FIRST_SHEET: &str = "xl/worksheets/sheet1.xml";

fn read(bytes: &[u8]) -> Result<Sheet, SheetError> {
    Sheet::read(bytes, |row| row.texts().any(|(_, text)| text == "navn"))
}

#[track_caller]
fn assert_refused(bytes: &[u8], cause: &str) {
    let message = read(bytes).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

/// Each cell below the heading, as `C7=text`.
fn listed(sheet: &Sheet) -> Vec<String> {
    let cells = sheet.rows.iter().flat_map(|row| row.texts().map(move |cell| (row, cell)));
    cells.map(|(row, (column, text))| format!("{}={text}", row.cell_name(column))).collect()
}

/// A workbook with `navn` in A1.
fn workbook(fill: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    fill(workbook.add_worksheet().write(0, 0, "navn").unwrap());
    workbook.save_to_buffer().unwrap()
}

fn part(workbook: &[u8], name: &str) -> String {
    let mut text = String::new();
    let mut archive = ZipArchive::new(Cursor::new(workbook)).unwrap();
    archive.by_name(name).unwrap().read_to_string(&mut text).unwrap();
    text
}

/// The workbook with one part added or replaced.
fn with_part(workbook: &[u8], name: &str, content: &[u8]) -> Vec<u8> {
    let mut old = ZipArchive::new(Cursor::new(workbook)).unwrap();
    let (mut new, replaced) = (ZipWriter::new(Cursor::new(Vec::new())), old.index_for_name(name));
    for index in (0..old.len()).filter(|&index| Some(index) != replaced) {
        new.raw_copy_file(old.by_index(index).unwrap()).unwrap();
    }
    new.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    new.write_all(content).unwrap();
    new.finish().unwrap().into_inner()
}

fn edited(workbook: &[u8], name: &str, from: &str, to: &str) -> Vec<u8> {
    let text = part(workbook, name);
    assert!(text.contains(from), "{text}");
    with_part(workbook, name, text.replacen(from, to, 1).as_bytes())
}

#[test]
fn the_heading_settles_the_separator_and_rows_keep_their_lines() {
    for separator in [";", ",", "\t"] {
        let text =
            "Fredag; 3, mai\r\n\r\nnr|navn\r\n1|\"to\nlinjer\"\r\n|\r\n\r\n2| A\u{30a}se \r\n";
        let sheet = read(text.replace('|', separator).as_bytes()).unwrap();
        assert_eq!(listed(&sheet), ["A4=1", "B4=to\nlinjer", "A8=2", "B8=Åse"]);
        assert_eq!(sheet.heading.number, 3);
    }
    assert!(matches!(read(b""), Err(SheetError::NoHeading)));
}

#[test]
fn cells_are_named_as_in_a_spreadsheet() {
    let heading = read(b"navn").unwrap().heading;
    let names = [0, 25, 26, 701, 702, 16_383].map(|column| heading.cell_name(column));
    assert_eq!(names, ["A1", "Z1", "AA1", "ZZ1", "AAA1", "XFD1"]);
}

#[test]
fn a_number_reads_as_it_is_shown() {
    let bytes = workbook(|sheet| {
        sheet.write_row(1, 0, [1042.0, -2.5, 0.1 + 0.2, 123_456_789_012.0, -0.0]).unwrap();
        sheet.write_with_format(2, 0, 42, &Format::new().set_num_format("00000")).unwrap();
        sheet.write(2, 1, Formula::new("=1+2").set_result("3")).unwrap();
    });
    assert_eq!(
        listed(&read(&bytes).unwrap()),
        ["A2=1042", "B2=-2.5", "C2=0.3", "D2=123456789012", "E2=0", "A3=00042", "B3=3"]
    );
}

#[test]
fn a_date_an_error_or_a_formula_without_a_result_is_refused_only_when_asked_for() {
    let bytes = workbook(|sheet| {
        let date = ExcelDateTime::from_ymd(2026, 4, 3).unwrap();
        sheet.write_with_format(6, 0, &date, &Format::new().set_num_format("d.mmm")).unwrap();
        sheet.write(6, 1, Formula::new("=1/0").set_result("#DIV/0!")).unwrap();
        sheet.write(6, 2, Formula::new("=7").set_result("7")).unwrap();
        sheet.write(6, 3, "Åse").unwrap();
    });
    let sheet = read(&edited(&bytes, FIRST_SHEET, "<v>7</v>", "<v></v>")).unwrap();
    assert_eq!(listed(&sheet), ["D7=Åse"]);
    let causes = ["A7 holds a date", "B7 holds the error #DIV/0!", "C7 holds a formula"];
    for (column, cause) in causes.into_iter().enumerate() {
        let message = sheet.rows[0].cell(column).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_heading_settles_the_worksheet_unless_two_that_are_shown_have_it() {
    let mut workbook = Workbook::new();
    for (name, first_cell) in [("Om", "klubben"), ("Vår", "navn"), ("Høst", "navn")] {
        workbook.add_worksheet().set_name(name).unwrap().write(0, 0, first_cell).unwrap();
    }
    assert_refused(&workbook.save_to_buffer().unwrap(), "the worksheets \"Vår\", \"Høst\" each");
    workbook.worksheet_from_name("Vår").unwrap().set_hidden(true);
    assert_eq!(read(&workbook.save_to_buffer().unwrap()).unwrap().worksheet.unwrap(), "Høst");
}

#[test]
fn the_last_cell_of_the_grid_is_one_cell() {
    let bytes = workbook(|sheet| _ = sheet.write(1_048_575, 16_383, "x").unwrap());
    assert_eq!(listed(&read(&bytes).unwrap()), ["XFD1048576=x"]);
}

#[test]
fn text_over_a_limit_is_refused() {
    assert_refused(&vec![b'\n'; MAX_FILE_BYTES as usize + 1], "over 16 MiB");
    assert_refused(format!("navn\n{}", ";".repeat(MAX_COLUMNS)).as_bytes(), "line 2 has over");
    assert_refused("navn\n".repeat(MAX_ROWS + 1).as_bytes(), "over 200000 rows");
}

#[test]
fn a_small_workbook_that_unpacks_to_much_is_refused() {
    let plain = workbook(|_| {});
    let mut bomb = with_part(&plain, FIRST_SHEET, &vec![b' '; MAX_UNPACKED_BYTES as usize + 1]);
    assert_refused(&bomb, "unpacked");
    // The same, with the size understated in the archive's directory.
    let entry = bomb.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[entry + 24..entry + 28].copy_from_slice(&100_u32.to_le_bytes());
    assert!(matches!(read(&bomb), Err(SheetError::TooLarge(_) | SheetError::Damaged(_))));

    let repeated = workbook(|sheet| _ = sheet.write_column(1, 0, ["x"; 100]).unwrap());
    let long = format!(">{}<", "x".repeat(1 << 20));
    assert_refused(&edited(&repeated, "xl/sharedStrings.xml", ">x<", &long), "unpacked");

    let long_font = edited(&plain, "xl/styles.xml", "Calibri", &"x".repeat(1 << 20));
    let formats = "<xf fontId=\"0\"/>".repeat(1000) + "</cellXfs>";
    assert_refused(&edited(&long_font, "xl/styles.xml", "</cellXfs>", &formats), "cell formats");
}

#[test]
fn another_format_is_named() {
    assert_refused(COMPOUND_FILE_START, "an old .xls workbook");
    assert_refused(&with_part(&workbook(|_| {}), "content.xml", b""), ".ods; save it as .xlsx");
}

#[test]
fn a_damaged_workbook_is_refused() {
    let bytes = workbook(|sheet| _ = sheet.write_row(1, 0, [1, 2]).unwrap());
    for length in (4..bytes.len()).step_by(97) {
        assert_refused(&bytes[..length], "damaged");
    }
    for (from, to) in [("\"B2\"", "\"A2\""), ("\"B2\"", "\"B99999999999\""), ("</sheetData>", "")] {
        assert_refused(&edited(&bytes, FIRST_SHEET, from, to), "damaged");
    }
}

fn table(title: &str) -> Table {
    let rows = vec![
        vec![Cell::Text("=1+1".into()), Cell::Number(-2.5)],
        vec![Cell::Text("Ås; \"Å\"\n".into()), Cell::Empty],
    ];
    Table { title: title.into(), heading: vec!["navn".into(), "poeng".into()], rows }
}

#[test]
fn csv_follows_the_language_and_a_file_is_marked_for_excel() {
    let english = "navn,poeng\n'=1+1,-2.5\n\"Ås; \"\"Å\"\"\\n\",\n";
    let norwegian = "\u{feff}navn;poeng\n'=1+1;-2,5\n\"Ås; \"\"Å\"\"\\n\";\n";
    let table = table("");
    assert_eq!(
        [Lang::English, Lang::Norwegian].map(|lang| table.to_csv(lang)),
        [english, norwegian]
    );
    let as_file = |text: &str| text.replace('\n', "\r\n").into_bytes();
    assert_eq!(table.to_csv_file(Lang::English), as_file(&format!("\u{feff}{english}")));
    assert_eq!(table.to_csv_file(Lang::Norwegian), as_file(norwegian));
}

#[test]
fn a_workbook_has_real_numbers_a_frozen_heading_and_no_formula() {
    let bytes = table("Fredag").to_xlsx().unwrap();
    assert_eq!(listed(&read(&bytes).unwrap()), ["A2==1+1", "B2=-2.5", "A3=Ås; \"Å\"\\n"]);
    let xml = part(&bytes, FIRST_SHEET);
    assert!(xml.contains("<c r=\"B2\"><v>-2.5</v>") && xml.contains("\"frozen\""), "{xml}");
    assert!(!xml.contains("<f>") && part(&bytes, "xl/styles.xml").contains("<b/>"));
}

#[test]
fn any_title_gives_a_name_that_excel_allows() {
    for (title, name) in [
        ("'Cup 3/4: [A]'", "Cup 3-4- -A-"),
        (&"🂡".repeat(40), &*"🂡".repeat(15)),
        ("''", "Sheet1"),
        ("History", "Sheet1"),
    ] {
        assert_eq!(read(&table(title).to_xlsx().unwrap()).unwrap().worksheet.unwrap(), name);
    }
}

#[test]
fn worksheets_that_share_a_part_count_it_for_each() {
    let plain = workbook(|_| {});
    let padded =
        edited(&plain, FIRST_SHEET, "<sheetData>", &format!("<sheetData>{}", " ".repeat(1 << 20)));
    let copies = String::from_iter(
        (2..=70).map(|id| format!(r#"<sheet name="{id}" sheetId="{id}" r:id="rId1"/>"#)),
    );
    assert!(read(&padded).is_ok());
    assert_refused(
        &edited(&padded, "xl/workbook.xml", "</sheets>", &(copies + "</sheets>")),
        "unpacked",
    );
}
