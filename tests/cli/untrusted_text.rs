//! Names and ids come from users, and must steer neither a terminal nor an XML reader.

use serde_json::{Value, json};

use crate::samples;
use crate::support::{Scratch, assert_contains, run};

const NAME: &str = "<b>&\"\u{1b}[2J\u{0}\n\u{9b}\u{202e}\u{200f}\u{61c}]]>";
const SHOWN_NAME: &str = r#"<b>&"\u{1b}[2J\u{0}\n\u{9b}\u{202e}\u{200f}\u{61c}]]>"#;

fn games() -> Scratch {
    let marked = |mut lines: Vec<Value>, id: &str| {
        (lines[0]["id"], lines[0]["spillere"][3]) = (json!(id), json!(NAME));
        lines
    };
    let scratch = Scratch::with("good.jsonl", &marked(samples::finished(), "<good>\u{202e}\"&"));
    scratch.write_lines("bad.jsonl", &marked(samples::illegal(), "</testcase>\u{ffff}"));
    scratch
}

#[track_caller]
fn assert_inert(text: &str) {
    let steers = |sign: char| sign.is_control() || matches!(sign, '\u{202e}' | '\u{ffff}');
    assert!(!text.lines().any(|line| line.contains(steers)), "{text:?}");
}

#[test]
fn the_terminal_gets_control_characters_as_escapes() {
    let scratch = games();
    for (arguments, status) in [
        ("verify bad.jsonl", 1),
        ("list good.jsonl", 0),
        ("list bad.jsonl", 1),
        ("replay good.jsonl", 0),
        ("import bad.jsonl --store club", 1),
    ] {
        let printed = scratch.run(arguments, status);
        let text = printed.stdout + &printed.stderr;
        assert_inert(&text);
        assert_contains(&text, SHOWN_NAME);

        // With colour on, nothing strips escape sequences on the way out.
        let coloured = run(scratch.command(arguments).env("CLICOLOR_FORCE", "1"), status);
        let text = coloured.stdout + &coloured.stderr;
        assert!(text.contains("\u{1b}[0m") && !text.contains("\u{1b}[2J"), "{text:?}");
    }
}

#[test]
fn json_has_the_name_as_it_is() {
    assert_eq!(games().verify("bad.jsonl", 1)["findings"][0]["player"], NAME);
}

#[test]
fn junit_has_a_case_for_each_outcome_and_no_markup_from_users() {
    let scratch = games();
    scratch.run("verify good.jsonl bad.jsonl missing --junit out.xml", 1);
    let xml = scratch.read_text("out.xml");
    assert_inert(&xml);
    let tags: Vec<_> =
        xml.split('<').skip(1).filter_map(|rest| rest.split([' ', '>']).next()).collect();
    assert_eq!(
        tags.join(" "),
        "?xml testsuites testsuite testcase testcase failure /failure /testcase \
         testcase error /error /testcase /testsuite /testsuites"
    );
    assert_contains(&xml, r#" tests="3" "#);
    assert_contains(&xml, r#" failures="1" errors="1""#);
    assert_contains(&xml, r#"name="&lt;good&gt;\u{202e}&quot;&amp;" classname="#);
    assert_contains(&xml, r#"type="card-not-in-hand""#);
}

#[test]
fn junit_gives_no_two_cases_one_name() {
    let game = |id: &str, mut lines: Vec<Value>| {
        lines[0]["id"] = json!(id);
        lines
    };
    let good = [game("a", samples::finished()), game("a (2)", samples::finished())];
    let bad = game("b", samples::illegal());
    let scratch =
        Scratch::with("x.jsonl", &[&good[1][..], &good[0], &good[0], &bad, &bad].concat());
    scratch.run("verify x.jsonl --junit out.xml", 1);
    let xml = scratch.read_text("out.xml");
    let cases = xml.split(r#"<testcase name=""#).skip(1);
    let names: Vec<_> = cases.filter_map(|rest| rest.split('"').next()).collect();
    assert_eq!(names, ["a (2)", "a", "a (2) (2)", "b", "b (2)"]);
}
