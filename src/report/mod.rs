//! One game as a self-contained web page.
//!
//! All that follows from the rules is worked out here, in both languages. The script in `page/`
//! only draws it.

mod checks;
mod frames;
mod hindsight;
mod reasons;
mod words;

use serde_json::{Value, json};

use crate::lang::Lang;
use crate::log::{GameLog, Record};
use crate::printable::printable;
use crate::verify::{Finding, Report};

const TEMPLATE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/page.css");
const SCRIPT: &str = concat!(
    "'use strict';\n",
    include_str!("page/words.js"),
    include_str!("page/dom.js"),
    include_str!("page/table.js"),
    include_str!("page/move.js"),
    include_str!("page/score.js"),
    include_str!("page/record.js"),
    include_str!("page/main.js"),
);

/// The page for a game, opening in `lang`. It holds every hand, but neither the seed nor the key.
///
/// `records` are those of the game's store or file, and `audit` is an audit of this game alone.
/// `fault` is what cut the log short, if anything did: as read in English, then in Norwegian.
pub fn page(
    log: &GameLog,
    records: &[Record],
    audit: &Report,
    fault: Option<&[Finding; 2]>,
    lang: Lang,
) -> String {
    let code = lang.pick("en", "no");
    let story = frames::story(log, records, fault);
    let data = script_safe(&json!({
        "lang": code,
        "id": printable(log.id()),
        "status": if fault.is_some() { "invalid" } else { log.status().name() },
        "rules": words::house_rules(log.game().table().rules()),
        "lineups": story.lineups,
        "frames": story.frames,
        "scores": story.scores,
        "notices": story.notices,
        "omitted": story.omitted,
        "checks": checks::of(log, audit, fault),
    }));
    // Users' text cannot hold a hash of itself, so markup in it could never carry the nonce.
    let nonce = blake3::hash(data.as_bytes()).to_hex();
    // The data goes in last, so that nothing in it is taken for a placeholder.
    TEMPLATE
        .replace("@LANG@", code)
        .replace("@NONCE@", &nonce[..32])
        .replace("@STYLE@", STYLE)
        .replace("@SCRIPT@", SCRIPT)
        .replace("@DATA@", &data)
}

/// JSON that can neither end its `<script>` element nor open a comment in it.
fn script_safe(data: &Value) -> String {
    data.to_string().replace('<', "\\u003c")
}
