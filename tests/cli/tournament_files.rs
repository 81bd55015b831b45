//! Rosters and tables, as other programs write and read them.

use amerikaner_replay::tournament::read_roster;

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
