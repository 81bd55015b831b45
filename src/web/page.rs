//! A report or a season as one HTML file.

use super::assets::{Asset, REPORT, SHARED};
use super::link::link;
use super::{ReportOptions, report_data};
use crate::lang::Lang;
use crate::log::{GameLog, Record};
use crate::verify::{Finding, Report};

const TEMPLATE: &str = include_str!("assets/report/page.html");

/// A page that needs no other file and no network: [`report_data`] with the viewer that shows it.
pub fn report_page(
    log: &GameLog,
    records: &[Record],
    audit: &Report,
    fault: Option<&Finding>,
    options: &ReportOptions,
) -> String {
    page(
        &[SHARED, REPORT].concat(),
        &report_data(log, records, audit, fault, options),
        options.lang,
    )
}

/// A season's page to publish, which needs no other file and no network. It has nothing on fair play.
#[cfg(feature = "server")]
pub fn season_page(
    season: &crate::tournament::Season,
    analysis: &crate::analysis::Analysis,
    lang: Lang,
) -> String {
    let data = serde_json::json!({ "lang": lang.pick("en", "no"), "season": season, "players": analysis.published() });
    // It draws no table of cards.
    let shared = SHARED.iter().filter(|asset| !asset.path.starts_with("shared/table."));
    let own = shared.chain(super::assets::SEASON).chain(super::assets::SEASON_FILE);
    page(&Vec::from_iter(own.copied()), &data.to_string(), lang)
}

fn page(own: &[Asset], data: &str, lang: Lang) -> String {
    // So the JSON can neither end its element nor open a comment in it.
    let data = data.replace('<', "\\u003c");
    // Users' text cannot hold a hash of itself, so markup in it could never carry the nonce.
    let nonce = blake3::hash(data.as_bytes()).to_hex();
    let ending_in = |end| own.iter().filter(move |it| it.path.ends_with(end));
    // The data goes in last, so that nothing in it is taken for a placeholder.
    TEMPLATE
        .replace("@LANG@", lang.pick("en", "no"))
        .replace("@NONCE@", &nonce[..32])
        .replace("@STYLE@", &ending_in(".css").map(|asset| asset.text).collect::<String>())
        .replace("@SCRIPT@", &link(ending_in(".js")))
        .replace("@DATA@", &data)
}
