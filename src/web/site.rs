//! The files that a server has. Each page is one script and one style sheet, so a phone needs three requests.

use super::assets::{APP, Asset, REPORT, SERVED_REPORT, SHARED};
use super::link::link;

/// No page may run or load anything but these files, or be shown inside another.
pub(crate) const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

/// Each file's name, media type and text.
pub(crate) fn files() -> Vec<(String, &'static str, String)> {
    let viewer = REPORT.iter().filter(|asset| asset.path != "report/main.js");
    let pages = [("app", Vec::from_iter(APP)), ("report", viewer.chain(SERVED_REPORT).collect())];
    let files = |(name, own): (&str, Vec<&Asset>)| {
        let ending_in = |end| {
            SHARED.iter().chain(own.iter().copied()).filter(move |asset| asset.path.ends_with(end))
        };
        [
            (
                format!("{name}.html"),
                "text/html; charset=utf-8",
                include_str!("assets/app/page.html").replace("@PAGE@", name),
            ),
            (
                format!("{name}.css"),
                "text/css; charset=utf-8",
                ending_in(".css").map(|asset| asset.text).collect(),
            ),
            (format!("{name}.js"), "text/javascript; charset=utf-8", link(ending_in(".js"))),
        ]
    };
    pages.into_iter().flat_map(files).collect()
}
