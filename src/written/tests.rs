use super::{Cells, Reading, Written, read_round, read_sheet};
use crate::bots::{Bot, simulate};
use crate::deal::Seed;
use crate::engine::Event;
use crate::log::GameLog;
use crate::paper::HouseRules;
use crate::rules::{Amerikaner, Points, Rules};

const HEADING: &str = "Runde;Budvinner;Bud;Makker;Åse;Ola;Kari;Per\n";
const ROWS: &str = "1;Åse;8;Kari;5;2;4;1\n2;Per;7;Ola;3;;2;\n3;;pass;;;;;\n4;Ola;solo;;0;12;0;0\n";

fn reading(cells: Cells) -> Reading {
    Reading { cells, ..Reading::default() }
}

fn told(written: &Written) -> Vec<String> {
    written
        .faults
        .iter()
        .map(|(fault, line)| format!("{} {}: {fault}", line.unwrap_or(0), fault.code()))
        .collect()
}

#[track_caller]
fn sound(text: &str, reading: Reading) -> GameLog {
    let written = read_sheet(text.as_bytes(), "sheet", &reading);
    assert_eq!(told(&written), [""; 0], "{text}");
    written.log.unwrap()
}

fn scores(log: &GameLog) -> Vec<f64> {
    log.game().table().scores().iter().map(|points| points.to_f64()).collect()
}

fn written_as(log: &GameLog, cells: Cells) -> String {
    let names = &["A", "B", "C", "D", "E", "F"][..log.players().len()];
    let mut text = format!(
        "{}{}\n",
        if cells == Cells::Tricks { "Declarer;Bid;Partner;" } else { "" },
        names.join(";")
    );
    let joined = |points: &[Points]| {
        Vec::from_iter(points.iter().map(|points| points.to_string().replace('.', ","))).join(";")
    };
    for event in log.steps().flat_map(|step| step.events.to_vec()) {
        let Event::RoundOver { result, scores } = event else { continue };
        text += &match cells {
            Cells::Tricks => {
                let partner = result.partner.map_or("", |seat| names[seat.index()]);
                let tricks = Vec::from_iter(result.tricks_won.iter().map(u8::to_string)).join(";");
                format!(
                    "{};{};{partner};{tricks}\n",
                    names[result.contract.declarer.index()],
                    result.contract.bid
                )
            }
            Cells::Points => joined(&result.points) + "\n",
            Cells::Totals => joined(&scores) + "\n",
        };
    }
    text
}

#[test]
fn every_game_that_the_engine_plays_passes_with_its_scores_in_all_three_ways() {
    let bots: [Bot; 3] = ["greedy", "random", "greedy"].map(|name| name.parse().unwrap());
    for seed in 0..120 {
        let mut switches = [Rules::STANDARD, Rules::TRADITIONAL][seed % 2].switches();
        (switches.seats, switches.target) = (3 + (seed / 2 % 4) as u8, [50, 30, 52][seed % 3]);
        switches.rounds = (seed % 5 < 3).then_some(12);
        switches.amerikaner = if seed % 7 == 0 { Amerikaner::Alone } else { switches.amerikaner };
        let (rules, bots) = (
            Rules::new(switches).unwrap(),
            if switches.rounds.is_some() { &bots[..] } else { &bots[..1] },
        );
        let played = simulate("game", rules, Seed::for_simulation(seed as u64), bots).unwrap();
        for cells in [Cells::Tricks, Cells::Points, Cells::Totals] {
            let read = sound(&written_as(&played, cells), Reading { rules, ..reading(cells) });
            assert_eq!(
                (scores(&read), read.status()),
                (scores(&played), played.status()),
                "seed {seed}, {cells:?}"
            );
            let [winner, expected] = [&read, &played].map(|log| log.game().table().winner());
            assert!(
                winner == expected || (winner.is_none() && cells != Cells::Tricks),
                "seed {seed}, {cells:?}"
            );
        }
    }
}

#[test]
fn a_sheet_as_people_keep_it_is_the_same_game_as_a_clean_one() {
    let clean = sound(&format!("{HEADING}{ROWS}"), Reading::default());
    assert_eq!(scores(&clean), [19.0, 109.0, 10.0, 15.0]);
    for text in [
        format!(
            "Fredag;bord 2;25.12.2026\n\n{HEADING}\n{ROWS};;;;;;;\n5;;;;;;;\nSum;;;;19;109;10;15\n"
        ),
        format!("{HEADING}{ROWS};;;;8;14;6;1\n").replace(';', "\t"),
        format!(
            "ROUND,declarer:,Bid,PARTNER,Åse,Ola,Kari,Per\r\n{}",
            ROWS.to_uppercase().replace(';', ",")
        ),
        format!(
            "{HEADING}1.;åse;8,0;kari;5;2;4;1\n2.;Per;7;Ola;3;-;2;–\n3.;-;Alle pass;-;;;;\n4.;Ola;SOLO;alene;-;12;-;-\n"
        ),
    ] {
        assert_eq!(sound(&text, Reading::default()).head(), clean.head(), "{text}");
    }
    let mut switches = Rules::STANDARD.switches();
    switches.target = 50;
    let rules = Rules::new(switches).unwrap();
    let points = sound(
        "Bord 2;fredag;klubben\nÅse;Ola;Kari;Per\n−25;2;−12,5;1\n16;8;;3\n-9;10;-12,5;4\n",
        Reading { rules, ..reading(Cells::Points) },
    );
    let tricks = sound(
        &format!("{HEADING}1;Åse;am;Kari;;2;;1\n2;Åse;8;Ola;;;0;3\n"),
        Reading { rules, ..Reading::default() },
    );
    assert_eq!([scores(&points), scores(&tricks)], [[-9.0, 10.0, -12.5, 4.0]; 2]);
}

#[test]
fn every_impossible_row_is_named_with_its_likely_slip() {
    for (cells, row, cause) in [
        (Cells::Tricks, "1;Åse;8;Kari;5;3;4;1", "the tricks add up to 13, and a round has 12"),
        (Cells::Tricks, "1;Åse;4;Kari;5;2;4;1", "a bid must be from 5 to 12"),
        (Cells::Tricks, "1;Åse;8;;9;2;0;1", "a bid of 8 needs a partner under these rules"),
        (Cells::Tricks, "1;Åse;8;Åse;5;2;4;1", "the declarer cannot be the partner too"),
        (Cells::Tricks, "1;Åse;solo;Ola;12;0;0;0", "SOLO is played alone, so there is no partner"),
        (Cells::Tricks, "1;Åse;8;Kari;;2;;", "a defender's tricks are missing; write 0 for none"),
        (
            Cells::Points,
            "1;;;;16;4;8;3",
            "the defenders have 7 tricks, so a bid of 8 cannot have been made",
        ),
        (
            Cells::Points,
            "1;;;;-16;1;-8;3",
            "the defenders have only 4 tricks, so a bid of 8 cannot have failed",
        ),
        (
            Cells::Points,
            "1;;;;16;1;9;3",
            "if the bid was 8, this player should have 8 points, not 9",
        ),
        (Cells::Totals, "1;;;;3;3;3;3", "no bid gives these points under these rules"),
    ] {
        let written =
            read_sheet(format!("{HEADING}\n{row}\n").as_bytes(), "sheet", &reading(cells));
        assert_eq!(told(&written), [format!("3 impossible-round: {cause}")]);
    }
    let faults = |rows: &str| {
        told(&read_sheet(format!("{HEADING}{rows}").as_bytes(), "sheet", &Reading::default()))
    };
    assert_eq!(faults(&ROWS.replace(";4;1", ";4;2").replace(";12;", ";11;")).len(), 2);
    assert!(
        faults(&format!("{ROWS}{ROWS}"))[0]
            .starts_with("6 impossible-round: the game was over after round 4")
    );
    assert!(faults(&format!("{ROWS}Sum;;;;19;109;10;16"))[0].starts_with("6 wrong-claim"));
}

#[test]
fn doubt_names_the_cell_and_the_flag() {
    for (text, cell) in [
        ("Åse;Ola;Kari;Per\n16;2;8;1\n".to_owned(), "cell A1"),
        (format!("{HEADING}1;Åse;8;Kari;-16;4;-8;1\n"), "cell E2"),
        (format!("{HEADING}1;Åse;8;Kari;16;2;8;1\n"), "cell E2"),
    ] {
        let told = told(&read_sheet(text.as_bytes(), "sheet", &Reading::default())).join("\n");
        assert!(
            [" ambiguous: ", cell, "--cells points"].iter().all(|part| told.contains(part)),
            "{told}"
        );
    }
}

#[test]
fn house_rules_allow_a_bid_alone_and_the_tricks_of_jokers() {
    let text = format!("{HEADING}1;Åse;14;;14;0;0;0\n2;Ola;am;Per;1;;0;\n");
    assert_eq!(read_sheet(text.as_bytes(), "sheet", &Reading::default()).faults.len(), 1);
    let log = sound(
        &text,
        Reading {
            house: HouseRules { alone: true, tricks: Some(14), unconfirmed: false },
            ..Reading::default()
        },
    );
    assert_eq!(scores(&log), [29.0, -50.0, 0.0, -25.0]);
}

const ROUND: &str = include_str!("../../fixtures/paper/round.txt");

#[test]
fn a_typed_round_may_stop_after_any_line_that_follows_its_hands() {
    let lines: Vec<_> = ROUND.lines().collect();
    let actions = (4..=lines.len()).map(|end| {
        let written =
            read_round(lines[..end].join("\r\n").as_bytes(), "round", &Reading::default());
        assert_eq!(told(&written), [""; 0]);
        written.log.unwrap().actions()
    });
    assert_eq!(Vec::from_iter(actions), [0, 4, 5, 6, 10, 14]);
}

#[test]
fn what_is_wrong_in_a_typed_round_is_named_with_its_line() {
    for (right, wrong, cause) in [
        ("♠K ♠2 ♠6 ♠7", "♠K ♠2 ♥8 ♠7", "9 must-follow-suit"),
        ("♦ 6 5 4", "♦ 6 5 7", "4 malformed: both Ola and Per have ♦7; no hand has ♥4 ♥2 ♦4 ♦3 ♣2"),
        ("♦ 6 5 4", "♦ 6 5", "4 malformed: Per has 11 cards, and a hand has 12; no hand has"),
        ("♦ 6 5 4", "♦ 6 5 5", "4 malformed: ♦5 is there twice"),
        ("spar, ♠D", "KD", "7 ambiguous: K is both"),
        ("Åse 8", "Eva 8", "5 malformed: \"Eva\" is none of the players"),
        ("2: ", "3: ", "9 malformed: expected trick 2 here"),
    ] {
        let told =
            told(&read_round(ROUND.replace(right, wrong).as_bytes(), "round", &Reading::default()))
                .join("\n");
        assert!(told.starts_with(cause), "{told}");
    }
}

#[test]
fn trump_remarks_and_empty_columns_are_no_players() {
    let clean = sound(&format!("{HEADING}1;Åse;8;Kari;5;2;4;1"), Reading::default());
    for text in [
        "Dato;Runde;Budvinner;Bud;Trumf;Makker;Åse;Ola;Kari;Per;Kommentar\n1.3.2026;1;Åse;8;spar;Kari;5;2;4;1;sum",
        "Runde;Budvinner;Bud;Makker;Åse;Ola;Kari;Per;Spiller 5;Spiller 6\n1;Åse;8♠;Kari;5;2;4;1;;\nSum;;;;16;2;8;1;0;0",
        &format!("{HEADING}1;Åse;ruter 8;Kari;5;2;4;1"),
    ] {
        assert_eq!(sound(text, Reading::default()).head(), clean.head(), "{text}");
    }
    assert_eq!(
        scores(&sound(&format!("{HEADING}1;Åse;8;Kari;6;2;4;"), Reading::default())),
        [16.0, 2.0, 8.0, 0.0]
    );
}

#[test]
fn an_empty_column_is_asked_about_where_nothing_shows_the_tables_size() {
    let text = format!("{HEADING}1;Åse;8;Kari;;2;;\n2;Åse;8;Ola;;;3;");
    let told = told(&read_sheet(text.as_bytes(), "sheet", &Reading::default()));
    assert!(told[0].starts_with("1 ambiguous: cell H1: did \"Per\" play?"), "{told:?}");
    let five = sound(&format!("{};Liv\n{ROWS}", HEADING.trim()), Reading::default());
    assert_eq!(five.players().len(), 4);
}

#[test]
fn with_jokers_the_tricks_follow_the_table() {
    let jokers = Reading { jokers: true, ..Reading::default() };
    for (names, tricks) in
        [("A;B;C", "9;5;4"), ("A;B;C;D;E", "5;3;1;1;1"), ("A;B;C;D;E;F", "5;3;1;0;0;0")]
    {
        sound(&format!("Budvinner;Bud;Makker;{names}\nA;8;B;{tricks}"), jokers);
    }
}

#[cfg(feature = "server")]
#[test]
fn what_excel_would_show_otherwise_is_a_question_that_names_the_cell() {
    use rust_xlsxwriter::{Formula, Workbook, Worksheet};
    let changes: [(fn(&mut Worksheet), _); 3] = [
        (|sheet| _ = sheet.set_row_hidden(1), "cell A2 is in a hidden row"),
        (|sheet| _ = sheet.set_column_hidden(7), "cell H1 is in a hidden column"),
        (|sheet| _ = sheet.write(1, 7, Formula::new("=0+1")), "cell H2 holds a formula"),
    ];
    for (change, cause) in changes {
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet();
        sheet.write_row(0, 0, HEADING.trim().split(';')).unwrap();
        change(sheet.write_row(1, 0, "1;Åse;8;Kari;;2;;1".split(';')).unwrap());
        let told =
            told(&read_sheet(&workbook.save_to_buffer().unwrap(), "sheet", &Reading::default()));
        assert!(told[0].contains(&format!("ambiguous: {cause}")), "{told:?}");
    }
}
