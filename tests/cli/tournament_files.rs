//! Rosters and tables, as other programs write and read them.

use amerikaner_replay::tournament::read_roster;
use rust_xlsxwriter::{Formula, Workbook};

use crate::support::{Scratch, assert_contains};
use crate::tournament::COMMIT;

#[test]
fn a_roster_reads_the_same_however_it_is_saved() {
    let utf16: Vec<u8> = "\u{feff}navn\tbot\r\nÅse Ås\t\r\nPer, jr.\tgreedy\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for saved in [
        "name,bot\nÅse Ås,\n\"Per, jr.\",greedy\n".as_bytes(),
        "\u{feff}Navn;Bot\r\nÅse Ås;\r\nPer, jr.;Greedy\r\n;\r\n".as_bytes(),
        "sep=;\nKlubbkveld;;\n\nNr;Bot;NAVN\n1;; A\u{30a}se A\u{30a}s \n\n2;greedy;Per, jr."
            .as_bytes(),
        b"Fornavn;Etternavn;Bot\r\xC5se;\xC5s;\rPer,;jr.;greedy\r",
        "Spiller;Navn;Etternavn;Bot\n1;Åse;Ås;\n2;Per,;jr.;greedy\n".as_bytes(),
        &utf16,
    ] {
        let entrants: Vec<_> = read_roster(saved)
            .unwrap()
            .into_iter()
            .map(|entrant| (entrant.name, entrant.bot))
            .collect();
        assert_eq!(entrants, [("Åse Ås".into(), None), ("Per, jr.".into(), Some("greedy".into()))]);
    }
}

#[test]
fn a_bad_roster_names_its_line_and_writes_nothing() {
    for (roster, cause) in [
        ("Åse\nPer\nKari\n", "needs a heading"),
        ("navn\nÅse\nPer\n\nåse\n", "line 5: \"åse\" is on line 2 too"),
        ("navn;bot\nÅse;\n;greedy\n", "line 3: the row has no name"),
        ("name,bot\nÅs, Åse,greedy\n", "line 2: the row has more cells"),
        ("navn\n\"Åse\nPer\nKari\n", "line 2"),
        ("navn;bot\nA;\nB;\nC;exec:evil\n", "line 4: there is no bot"),
        ("navn;bot\nA;\nB;\nC;pimc:quality\n", "fixed work"),
        ("navn;betalt\nA;1\nB;1\nC;1\nTotalt;3\n", "line 5: the row looks like"),
        ("navn\nA\nB\nC\n---\n", "line 5: the row has no name"),
        ("navn\nÅse\nPer\n", "3 to 1,000 players"),
    ] {
        let scratch = Scratch::new();
        scratch.write("roster.csv", roster);
        assert_contains(&scratch.run(COMMIT, 2).stderr, cause);
        assert!(!scratch.path("cup.secret").exists() && !scratch.path("commitment.json").exists());
    }
}

fn ids(roster: &str) -> Vec<Option<String>> {
    read_roster(roster.as_bytes()).unwrap().into_iter().map(|entrant| entrant.id).collect()
}

#[test]
fn a_member_number_is_an_id_and_a_row_count_is_not() {
    for title in ["Medlemsnummer", "medlemsnr.", "Medlem nr", "Member No:", "member_id", "ID"] {
        let roster = format!("navn;{title}\nOla;007\nOla;8\nPer;-\nLiv;-\n");
        assert_eq!(ids(&roster), [Some("007".into()), Some("8".into()), None, None], "{title}");
    }
    for title in ["nr", "No.", "#"] {
        assert_eq!(ids(&format!("{title};navn\n1;Ola\n")), [None]);
    }
    assert_eq!(ids("id;navn;medlemsnr\n1;Ola;1042\n"), [Some("1042".into())]);
}

#[test]
fn players_who_cannot_be_told_apart_are_refused() {
    for (rows, cause) in [
        ("Ola;\nOla;", "line 3: \"Ola\" is on line 2 too; are they one person?"),
        ("Ola Ås;1\nola\u{a0} ås;", "line 2 too, as \"Ola Ås\"; are they one person?"),
        ("Ola;\nOla;1", "are they one person?"),
        ("Ola;a1\nPer;A1", "line 3: the member number \"A1\" is on line 2 too"),
    ] {
        let refusal = read_roster(format!("navn;id\n{rows}").as_bytes()).unwrap_err();
        assert_contains(&refusal.to_string(), cause);
    }
}

#[test]
fn a_workbook_is_a_roster_whatever_its_name() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Om klubben").unwrap();
    let sheet = workbook.add_worksheet().write(0, 1, "Fredag").unwrap();
    sheet.write_row(2, 1, ["Medlemsnr", "Navn"]).unwrap();
    sheet.write_column(3, 1, [1042, 7, 19]).unwrap();
    sheet.write_column(3, 2, [" A\u{30a}se ", "Per", "Kari"]).unwrap();
    sheet.write(3, 5, "har betalt").unwrap();
    let saved = workbook.save_to_buffer().unwrap();
    let first = read_roster(&saved[..]).unwrap().remove(0);
    assert_eq!((first.line, &*first.name, first.id.as_deref()), (4, "Åse", Some("1042")));
    let scratch = Scratch::new();
    scratch.write("roster.csv", saved);
    assert_contains(&scratch.run(COMMIT, 0).stdout, "Kari");

    let lost = Formula::new("=NA()").set_result("#N/A");
    workbook.worksheet_from_index(1).unwrap().write(4, 2, lost).unwrap();
    let refusal = read_roster(&workbook.save_to_buffer().unwrap()[..]).unwrap_err();
    assert_eq!(refusal.to_string(), "row 5: cell C5 holds the error #N/A");
}

#[test]
fn standings_are_written_in_the_form_that_the_file_name_asks_for() {
    let scratch = Scratch::new();
    scratch.write(
        "game.jsonl",
        r#"{"regler":{"antallSpillere":3},"frø":1,"spillere":["Bo","Per","Åse"]}"#,
    );
    let standings = |flags: &str, status| {
        scratch.run(&format!("tournament standings game.jsonl {flags}"), status)
    };
    assert!(standings("", 0).stdout.starts_with(
        " rank  name   points   wins    best   games  adjustments\n    \
         1  Bo          0      0               0            0\n"
    ));
    standings("--out table.CSV", 0);
    let printed = standings("--csv", 0).stdout;
    assert_eq!(
        scratch.read_text("table.CSV"),
        format!("\u{feff}{}", printed.replace('\n', "\r\n"))
    );
    standings("--out table.xlsx --lang no", 0);
    let saved = scratch.read("table.xlsx");
    assert!(saved.starts_with(b"PK"));
    assert_eq!(read_roster(&saved[..]).unwrap()[2].name, "Åse");
    assert_contains(&standings("--out table.ods", 2).stderr, "must end in .xlsx or .csv");
    assert_contains(&standings("--out nowhere/table.csv", 2).stderr, "cannot write nowhere");
}

#[test]
fn a_name_stays_text_in_a_spreadsheet() {
    let scratch = Scratch::new();
    scratch.write(
        "game.jsonl",
        r#"{"regler":{"antallSpillere":3},"frø":1,"spillere":["=1+1","a;\"b\"","\u001b[2J"]}"#,
    );
    let csv = scratch.run("tournament standings game.jsonl --csv --lang no", 0).stdout;
    assert!(csv.starts_with("\u{feff}plass;navn;") && !csv.contains('\u{1b}'));
    assert_contains(&csv, "\n1;'=1+1;0;");
    let english = scratch.run("tournament standings game.jsonl --csv", 0).stdout;
    assert_contains(&english, "\n1,\"a;\"\"b\"\"\",0,");
    scratch.write("game.jsonl", r#"{"frø":1,"spillere":["Ola;=1+1;","a,b",null,null]}"#);
    for lang in ["en", "no"] {
        let csv =
            scratch.run(&format!("tournament standings game.jsonl --csv --lang {lang}"), 0).stdout;
        ["\"Ola;=1+1;\"", "\"a,b\""].iter().for_each(|cell| assert_contains(&csv, cell));
    }
    assert_contains(&csv, "\n1;\"a;\"\"b\"\"\";0;");
}
