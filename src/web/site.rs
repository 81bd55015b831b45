//! The files of the pages. Each page is one script and one style sheet, so a phone needs few requests.

use super::assets::{APP, Asset, REPORT, SEASON, SERVED_REPORT, SHARED};
use super::link::link;

/// No page may run or load anything but these files.
const OWN_FILES: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src data:; \
    base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";

/// A server's pages talk to that server alone, and cannot be shown inside another.
pub(crate) fn policy() -> String {
    format!("{OWN_FILES}; connect-src 'self'; frame-ancestors 'none'")
}

/// Each file's name, media type and bytes. `head` goes into each page's head.
pub(crate) fn files(head: &str) -> Vec<(String, &'static str, Vec<u8>)> {
    let viewer = REPORT.iter().filter(|asset| asset.path != "report/main.js");
    let pages = [
        ("app", SEASON.iter().chain(APP).collect::<Vec<_>>()),
        ("report", viewer.chain(SERVED_REPORT).collect()),
    ];
    let files = |(name, own): (&str, Vec<&Asset>)| {
        let ending_in = |end| {
            SHARED.iter().chain(own.iter().copied()).filter(move |asset| asset.path.ends_with(end))
        };
        let page =
            include_str!("assets/app/page.html").replace("@PAGE@", name).replace("@HEAD@", head);
        let style: String = ending_in(".css").map(|asset| asset.text).collect();
        [
            (format!("{name}.html"), "text/html; charset=utf-8", page.into()),
            (format!("{name}.css"), "text/css; charset=utf-8", style.into()),
            (format!("{name}.js"), "text/javascript; charset=utf-8", link(ending_in(".js")).into()),
        ]
    };
    let signer = include_bytes!("assets/witness/signer.wasm").into();
    pages
        .into_iter()
        .flat_map(files)
        .chain([("signer.wasm".into(), "application/wasm", signer)])
        .collect()
}

/// The players' pages for any host, each under its path. They play against the server that their address names.
#[cfg(feature = "cli")]
pub(crate) fn client() -> Vec<(String, Vec<u8>)> {
    let head = format!(
        "<meta name=\"server\" content=\"any\">\n<meta name=\"referrer\" content=\"no-referrer\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{OWN_FILES}; connect-src 'self' https: http://localhost:* http://127.0.0.1:*\">\n"
    );
    let placed = |(name, _, bytes): (String, _, _)| match &*name {
        "app.html" => ("index.html".into(), bytes),
        "report.html" => (name, bytes),
        _ => (format!("assets/{name}"), bytes),
    };
    files(&head).into_iter().map(placed).collect()
}
