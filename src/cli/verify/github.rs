//! An audit for GitHub Actions: an annotation for each finding, and the job's summary.

use std::fs::OpenOptions;
use std::io::Write;

use anyhow::Context;

use super::text::{self, Section};
use crate::Seed;
use crate::cli::output::Out;
use crate::lang::{Lang, say};
use crate::printable::printable;
use crate::verify::Report;

/// GitHub drops a summary of over 1 MiB.
const MOST_SUMMARY_BYTES: usize = 900_000;

pub(super) fn print(report: &Report, lang: Lang, out: &mut Out) -> anyhow::Result<()> {
    // The runner must take no name in a game for a command.
    let token = Seed::random()?.reveal();
    writeln!(out, "::stop-commands::{token}")?;
    text::print(report, lang, out)?;
    writeln!(out, "::{token}::")?;
    for finding in report.findings.iter().chain(&report.unchecked) {
        annotate(
            out,
            "error",
            finding.source.as_deref(),
            finding.line,
            finding.code,
            &finding.describe(lang),
        )?;
    }
    if let Some(file) = &report.changed_policy {
        let message = say!(
            lang,
            "The league's policy is changed. That applies from the next audit.",
            "Ligaens regler er endret. Det gjelder fra neste kontroll."
        );
        annotate(out, "warning", Some(file), None, "league.toml", &message)?;
    }
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY") else { return Ok(()) };
    let file = OpenOptions::new().append(true).create(true).open(&path);
    file.and_then(|mut file| file.write_all(summary(report, lang).as_bytes()))
        .context("cannot write the job's summary")
}

fn annotate(
    out: &mut Out,
    kind: &str,
    file: Option<&str>,
    line: Option<u64>,
    title: &str,
    message: &str,
) -> std::io::Result<()> {
    let data = |text: &str| printable(text).replace('%', "%25");
    let place = file.map(|file| {
        let file = data(file.trim_start_matches("./")).replace(':', "%3A").replace(',', "%2C");
        format!("file={file},line={},", line.unwrap_or(1))
    });
    writeln!(out, "::{kind} {}title={title}::{}", place.unwrap_or_default(), data(message))
}

/// Markdown. Users' text stands in blocks of HTML, in which no Markdown is read.
fn summary(report: &Report, lang: Lang) -> String {
    let verdict = report.verdict(lang);
    let mut page = format!("## Amerikaner: {}\n\n{}\n", verdict.title, verdict.summary);
    for Section { heading, lines } in text::sections(report, lang) {
        page += &format!("\n**{heading}**\n\n<ul>\n");
        for (sign, line) in lines {
            if page.len() < MOST_SUMMARY_BYTES {
                page +=
                    &format!("<li>{sign} {}</li>\n", html_escape::encode_text(&printable(&line)));
            }
        }
        page += "</ul>\n";
    }
    if page.len() >= MOST_SUMMARY_BYTES {
        page += lang.pick("\nThe job's log has the rest.\n", "\nResten står i jobbens logg.\n");
    }
    page
}
