//! What every request passes through: CORS, the limits, the metrics and the request log.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use serde::Serialize;
use tower_http::cors::{AllowOrigin, CorsLayer};

use super::app::App;
use super::call::{Token, token_in_query};
use super::reply;
use super::{ServerError, streams};
use crate::club::Refusal;
use crate::log::Hash;

/// After so many requests the rate limit forgets the tokens that are idle, made-up ones among them.
const FORGET_EVERY: u64 = 1 << 14;

/// The last layer that is added meets a request first.
pub(super) fn around(routes: Router, app: &Arc<App>) -> Result<Router, ServerError> {
    let mut router = routes;
    if let Some(rate) = app.config.rate_limit {
        let quota = Quota::per_second(rate).allow_burst(rate.saturating_add(rate.get()));
        router = router.layer(from_fn_with_state(
            Arc::new(Rates(RateLimiter::keyed(quota), AtomicU64::new(0))),
            limit_rate,
        ));
    }
    app.config.cors_origins.iter().try_for_each(|text| origin(text).map(drop))?;
    // A client that is hosted elsewhere has an origin that no operator can know. It still needs its token.
    let anywhere = observed(router.clone(), app).layer(cors(AllowOrigin::any()));
    Ok(outermost(router, app).nest("/anywhere", anywhere))
}

/// What a connection beyond the limit is answered by.
pub(super) fn when_full(app: &Arc<App>) -> Router {
    let refuse = async || ([(header::RETRY_AFTER, "1")], Refusal::Full);
    outermost(Router::new().fallback(refuse), app)
}

fn observed(router: Router, app: &Arc<App>) -> Router {
    router.layer(from_fn_with_state(app.clone(), observe)).layer(from_fn(mend_refusal))
}

fn outermost(router: Router, app: &Arc<App>) -> Router {
    let origins: Vec<_> = app.config.cors_origins.iter().flat_map(|text| origin(text)).collect();
    match origins.is_empty() {
        true => observed(router, app),
        false => observed(router, app).layer(cors(origins.into())),
    }
}

fn cors(origins: AllowOrigin) -> CorsLayer {
    CorsLayer::new()
        .allow_origin(origins)
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::DELETE])
        .allow_headers([
            header::AUTHORIZATION,
            header::CONTENT_TYPE,
            HeaderName::from_static("last-event-id"),
        ])
        .expose_headers([header::RETRY_AFTER])
        .max_age(Duration::from_secs(7200))
}

/// As a browser sends it.
fn origin(text: &str) -> Result<HeaderValue, ServerError> {
    let uri = text
        .to_lowercase()
        .parse::<Uri>()
        .ok()
        .filter(|uri| uri.path() == "/" && uri.query().is_none());
    let origin = uri.and_then(|uri| {
        let (scheme, host) = (uri.scheme_str()?, uri.host().filter(|host| !host.contains('*'))?);
        let port =
            uri.port_u16().filter(|&port| !matches!((scheme, port), ("http", 80) | ("https", 443)));
        format!("{scheme}://{host}{}", port.map(|port| format!(":{port}")).unwrap_or_default())
            .parse()
            .ok()
    });
    origin.ok_or_else(|| ServerError::BadOrigin(text.to_owned()))
}

struct Rates(DefaultKeyedRateLimiter<Hash>, AtomicU64);

async fn limit_rate(
    State(rates): State<Arc<Rates>>,
    Token(token): Token,
    request: Request,
    next: Next,
) -> Response {
    let Rates(limiter, count) = &*rates;
    if count.fetch_add(1, Ordering::Relaxed).is_multiple_of(FORGET_EVERY) {
        limiter.retain_recent();
    }
    // Both count, so that a made-up one cannot cover for the one that lets the caller in.
    let in_query = token_in_query(request.uri());
    let mut tokens = in_query.into_iter().chain([token]).filter(|token| !token.is_empty());
    if tokens.any(|token| limiter.check_key(&Hash::of(token.as_bytes())).is_err()) {
        return ([(header::RETRY_AFTER, "1")], Refusal::RateLimited).into_response();
    }
    next.run(request).await
}

#[derive(Serialize)]
struct Logged<'a> {
    time: u64,
    method: &'a str,
    /// None for an unknown route, since a client's slip could have put anything there.
    path: Option<&'a str>,
    status: u16,
    micros: u64,
}

async fn observe(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let (start, method, uri) = (Instant::now(), request.method().clone(), request.uri().clone());
    let route = request.extensions().get::<MatchedPath>().cloned();
    let response = next.run(request).await;
    let (status, time) = (response.status().as_u16(), start.elapsed());
    app.metrics.answered(route.as_ref().map_or("unknown", MatchedPath::as_str), status, time);
    if let Some(log) = app.config.request_log {
        let (path, micros) = (route.map(|_| uri.path()), time.as_micros() as u64);
        log(&reply::text(&Logged {
            time: app.club.now(),
            method: method.as_str(),
            path,
            status,
            micros,
        }));
    }
    response
}

/// Puts a refusal in the form that its client can take.
async fn mend_refusal(headers: HeaderMap, request: Request, next: Next) -> Response {
    let response = next.run(request).await;
    match response.status() {
        // The layer that refuses a large body says so in plain text.
        StatusCode::PAYLOAD_TOO_LARGE => Refusal::TooLarge.into_response(),
        StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS
            if headers
                .get(header::ACCEPT)
                .is_some_and(|accept| accept == streams::CONTENT_TYPE) =>
        {
            reply::typed(streams::CONTENT_TYPE, streams::COME_BACK)
        }
        _ => response,
    }
}
