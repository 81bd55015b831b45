//! Score sheets: how long one of 10,000 rounds takes, and how many single-digit slips an audit catches.

mod support;

use amerikaner_replay::bots::simulate;
use amerikaner_replay::verify::{Audit, Cells, Options, Reading, Source};
use amerikaner_replay::{Event, Points, Rules, Seed};
use support::{median, run, seconds, text};

const NAMES: [&str; 4] = ["Åse", "Ola", "Kari", "Per"];
const WAYS: [(&str, Cells); 4] = [
    ("tricks", Cells::Tricks),
    ("defenders", Cells::Tricks),
    ("points", Cells::Points),
    ("totals", Cells::Totals),
];

/// A game of `greedy`, as the rows of a sheet with its heading.
fn sheet(rules: Rules, seed: u64, way: &str) -> String {
    let log =
        simulate("game", rules, Seed::for_simulation(seed), &["greedy".parse().unwrap()]).unwrap();
    let has_tricks = matches!(way, "tricks" | "defenders");
    let mut sheet =
        format!("{}{}\n", if has_tricks { "Budvinner;Bud;Makker;" } else { "" }, NAMES.join(";"));
    let joined = |points: &[Points]| Vec::from_iter(points.iter().map(Points::to_string)).join(";");
    for event in log.steps().flat_map(|step| step.events.to_vec()) {
        let Event::RoundOver { result, scores } = event else { continue };
        let side = [Some(result.contract.declarer), result.partner]
            .map(|seat| seat.map(|seat| seat.index()));
        let tricks = |seat| {
            if way == "defenders" && side.contains(&Some(seat)) {
                String::new()
            } else {
                result.tricks_won[seat].to_string()
            }
        };
        let [declarer, partner] = side.map(|seat| seat.map_or("", |seat| NAMES[seat]));
        sheet += &match way {
            "points" => joined(&result.points),
            "totals" => joined(&scores),
            _ => format!(
                "{declarer};{};{partner};{}",
                result.contract.bid,
                [0, 1, 2, 3].map(tricks).join(";")
            ),
        };
        sheet.push('\n');
    }
    sheet
}

fn passes(sheet: &[u8], rules: Rules, cells: Cells) -> bool {
    let (mut audit, mut reading) = (Audit::new(Options::default()), Reading::default());
    (reading.rules, reading.cells) = (rules, cells);
    audit.check(Source::reader_with("sheet.csv", sheet, &reading), |_| {});
    audit.finish().is_ok()
}

fn main() {
    let (folder, mut switches) = (tempfile::tempdir().unwrap(), Rules::STANDARD.switches());
    switches.rounds = Some(10_000);
    for (way, _) in WAYS {
        let (path, sheet) =
            (folder.path().join("long.csv"), sheet(Rules::new(switches).unwrap(), 1, way));
        // Deals that all passed count towards the limit of 10,000, so the sheet is filled up from its start.
        let rows = sheet.lines().skip(1).cycle().take(if way == "totals" {
            sheet.lines().count() - 1
        } else {
            10_000
        });
        let lines = Vec::from_iter(sheet.lines().take(1).chain(rows));
        std::fs::write(&path, lines.join("\n")).unwrap();
        let arguments = [
            "verify",
            text(&path),
            "--rules",
            r#"{"antallRunder":10000}"#,
            "--cells",
            if way == "defenders" { "tricks" } else { way },
        ];
        let times = Vec::from_iter((0..5).map(|_| seconds(|| drop(run(&arguments)))));
        println!("{} rounds as {way}: {:.3} s", lines.len() - 1, median(&times));
    }
    for (name, rules) in [("standard", Rules::STANDARD), ("traditional", Rules::TRADITIONAL)] {
        for (way, cells) in WAYS {
            let (mut slips, mut caught) = (0, 0);
            for seed in 1000..1040 {
                let clean = sheet(rules, seed, way).into_bytes();
                assert!(passes(&clean, rules, cells));
                for (place, digit) in (0..clean.len())
                    .flat_map(|place| (b'0'..=b'9').map(move |digit| (place, digit)))
                {
                    if clean[place].is_ascii_digit() && clean[place] != digit {
                        slips += 1;
                        caught += u32::from(!passes(
                            &[&clean[..place], &[digit], &clean[place + 1..]].concat(),
                            rules,
                            cells,
                        ));
                    }
                }
            }
            println!(
                "{name}, {way}: {:.1}% of {slips} slips are caught",
                100.0 * f64::from(caught) / f64::from(slips)
            );
        }
    }
}
