//! Writes the pages that the tests in `tools/web` open, and runs those.

use std::process::Command;

use amerikaner_replay::log::Change;
use serde_json::json;

use super::faults::{revoke, with_step};
use super::{MARKUP, live_game, save, simulate_bots};
use crate::samples;
use crate::support::{Scratch, run};

fn write_pages(scratch: &Scratch) {
    let page = |name: &str, arguments: &str, status| {
        scratch.run(&format!("report {arguments} --out {name}.html"), status);
    };
    let mut classic = samples::recorded("match-classic-t52");
    classic[0]["spillere"] = json!(["Åse", "Ola", "Kari", "Per"]);
    for (name, lines, status) in [
        ("classic", classic, 0),
        ("passed", samples::recorded("all-pass-full-circle-4p-t30"), 0),
        ("revoke", revoke(), 1),
        ("turn", with_step(4, json!({ "type": "SPILL", "spiller": 0, "kort": "S2" })), 1),
        ("damaged", with_step(9, json!({ "type": "SPILL" })), 1),
    ] {
        scratch.write_lines(&format!("{name}.jsonl"), &lines);
        page(name, &format!("{name}.jsonl"), status);
    }
    page("own", "classic.jsonl --seat 1", 0);

    let mut marked = live_game(2);
    marked.append(&Change::Abandon { reason: MARKUP.into() }.into()).unwrap();
    save(scratch, "markup.amlog", &marked);
    page("markup", "markup.amlog", 0);

    simulate_bots(scratch, "pimc:fast,greedy", 2);
    page("bots", "bots.amlog", 0);
    scratch.write("bots.views", scratch.run("replay bots.amlog --json --views", 0).stdout);

    // The other sizes of table, with long names.
    let names = ["Ragnhild Margrethe", "Ole Kristian", "Bjørn-Tore", "Åse", "Gunnhild", "Torbjørn"];
    for (seats, name) in
        [(3, "match-3p-t30"), (5, "fractional-amerikaner-made-5p-t50"), (6, "match-6p-t25")]
    {
        let mut lines = samples::recorded(name);
        lines[0]["spillere"] = json!(names[..seats]);
        scratch.write_lines("sized.jsonl", &lines);
        page(&seats.to_string(), "sized.jsonl --lang no", 0);
    }
}

#[test]
#[ignore = "needs Chromium, Firefox, Node.js and `npm ci` in tools/web"]
fn the_pages_work_in_chromium_and_firefox() {
    let scratch = Scratch::new();
    write_pages(&scratch);
    let mut node = Command::new("node");
    node.args(["tools/web/run.js", "report"]).current_dir(env!("CARGO_MANIFEST_DIR"));
    print!("{}", run(node.env("PAGES", scratch.path("")), 0).stdout);
}
