//! An audit as JUnit XML: a test case for each good game, and one for each finding.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::Lang;
use crate::printable::printable;
use crate::verify::Report;

const NAME: &str = "amerikaner-replay verify";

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
    let (mut suite, mut names) = (TestSuite::new(NAME), CaseNames::default());
    for (source, id) in good() {
        suite.add_test_case(names.case(source, id, TestCaseStatus::success()));
    }
    for finding in problems() {
        let kind =
            if finding.is_unchecked() { NonSuccessKind::Error } else { NonSuccessKind::Failure };
        let mut status = TestCaseStatus::non_success(kind);
        status.set_type(finding.code).set_message(&*printable(&finding.message));
        status.set_description(&*printable(&finding.describe(lang)));
        let source = finding.source.as_deref().unwrap_or("audit");
        suite.add_test_case(names.case(
            source,
            finding.game.as_deref().unwrap_or(finding.code),
            status,
        ));
    }
    let mut junit = quick_junit::Report::new(NAME);
    junit.add_test_suite(suite);
    junit.serialize(out).map_err(io::Error::other)
}

/// GitLab keeps one case of each class and name, so a repeat gets a number.
#[derive(Default)]
struct CaseNames {
    /// How often each was asked for. Class and name are joined, so that they also differ in a
    /// reader that joins them.
    uses: HashMap<String, u64>,
}

impl CaseNames {
    fn case(&mut self, class: &str, name: &str, status: TestCaseStatus) -> TestCase {
        let (class, mut name) = (printable(class), printable(name).into_owned());
        // A game's id may itself end in such a number.
        loop {
            let uses = self.uses.entry(format!("{class}_{name}")).or_default();
            *uses += 1;
            if *uses == 1 {
                let mut case = TestCase::new(name, status);
                case.set_classname(&*class);
                return case;
            }
            name = format!("{name} ({uses})");
        }
    }
}
