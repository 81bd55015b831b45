//! The pages' files. They hold no data, so anybody may have them.

use std::collections::HashMap;
use std::io::Write;
use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Deserialize;

use super::reply::Reply;
use crate::club::Refusal;
use crate::log::Hash;
use crate::web::site;

struct File {
    media_type: &'static str,
    bytes: Vec<u8>,
    packed: Vec<u8>,
    tag: String,
}

static FILES: LazyLock<HashMap<String, File>> = LazyLock::new(|| {
    let file = |(name, media_type, bytes): (_, _, Vec<u8>)| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        let packed = encoder
            .write_all(&bytes)
            .and_then(|()| encoder.finish())
            .expect("memory takes any bytes");
        (name, File { media_type, packed, tag: format!("W/\"{:.24}\"", Hash::of(&bytes)), bytes })
    };
    site::files("").into_iter().map(file).collect()
});

fn serve(name: &str, asked: &HeaderMap) -> Reply {
    let file = FILES.get(name).ok_or(Refusal::NoSuchRoute)?;
    let has = |name, part: &str| {
        asked
            .get(name)
            .and_then(|value| value.to_str().ok())
            .is_some_and(|value| value.contains(part))
    };
    let policy = site::policy();
    let headers = [
        (header::CONTENT_TYPE, file.media_type),
        // A browser asks each time, so that it never runs an older program's script.
        (header::CACHE_CONTROL, "no-cache"),
        (header::ETAG, &file.tag),
        (header::VARY, "accept-encoding"),
        (header::CONTENT_SECURITY_POLICY, &policy),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    Ok(match (has(header::IF_NONE_MATCH, &file.tag), has(header::ACCEPT_ENCODING, "gzip")) {
        (true, _) => (StatusCode::NOT_MODIFIED, headers).into_response(),
        (false, true) => {
            (headers, [(header::CONTENT_ENCODING, "gzip")], &file.packed[..]).into_response()
        }
        (false, false) => (headers, &file.bytes[..]).into_response(),
    })
}

pub(super) async fn app(asked: HeaderMap) -> Reply {
    serve("app.html", &asked)
}

pub(super) async fn report(asked: HeaderMap) -> Reply {
    serve("report.html", &asked)
}

#[derive(Deserialize)]
pub(super) struct AssetPath {
    file: String,
}

pub(super) async fn asset(
    path: Result<Path<AssetPath>, axum::extract::rejection::PathRejection>,
    asked: HeaderMap,
) -> Reply {
    serve(&path.map_err(|_| Refusal::NoSuchRoute)?.file, &asked)
}
