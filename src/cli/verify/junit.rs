//! An audit as JUnit XML: a test case for each good game, and one for each finding.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use crate::Lang;
use crate::printable::printable;
use crate::verify::Report;

/// `valid_games` are the source and id of each game whose rules and hashes held.
pub fn write(
    out: &mut dyn Write,
    report: &Report,
    valid_games: &[(String, String)],
    lang: Lang,
) -> io::Result<()> {
    let problems = || report.findings.iter().chain(&report.unchecked);
    let named: HashSet<_> = problems()
        .filter_map(|finding| finding.source.as_deref().zip(finding.game.as_deref()))
        .collect();
    let good = || valid_games.iter().filter(|(source, id)| !named.contains(&(&**source, &**id)));
    let (failures, errors) = (report.findings.len(), report.unchecked.len());
    let counts = format!(
        r#"tests="{}" failures="{failures}" errors="{errors}""#,
        good().count() + failures + errors
    );

    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        out,
        "<testsuites {counts}>\n  <testsuite name=\"amerikaner-replay verify\" {counts}>"
    )?;
    let mut names = CaseNames::default();
    for (source, id) in good() {
        writeln!(out, "    <testcase {}/>", names.attributes(source, id))?;
    }
    for finding in problems() {
        let source = finding.source.as_deref().unwrap_or("audit");
        let case = names.attributes(source, finding.game.as_deref().unwrap_or(finding.code));
        let element = if finding.is_unchecked() { "error" } else { "failure" };
        let (code, message, detail) =
            (finding.code, escaped(&finding.message), escaped(&finding.describe(lang)));
        writeln!(out, "    <testcase {case}>")?;
        writeln!(
            out,
            r#"      <{element} type="{code}" message="{message}">{detail}</{element}>"#
        )?;
        writeln!(out, "    </testcase>")?;
    }
    writeln!(out, "  </testsuite>\n</testsuites>")
}

/// GitLab keeps one case of each class and name, so a repeat gets a number.
#[derive(Default)]
struct CaseNames {
    /// How often each was asked for. Class and name are joined, so that they also differ in a
    /// reader that joins them.
    uses: HashMap<String, u64>,
}

impl CaseNames {
    fn attributes(&mut self, class: &str, name: &str) -> String {
        let (class, mut name) = (escaped(class), escaped(name));
        // A game's id may itself end in such a number.
        loop {
            let uses = self.uses.entry(format!("{class}_{name}")).or_default();
            *uses += 1;
            if *uses == 1 {
                return format!(r#"classname="{class}" name="{name}""#);
            }
            name = format!("{name} ({uses})");
        }
    }
}

/// XML has no spelling for most control characters, so those are made printable first.
fn escaped(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
