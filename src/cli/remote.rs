//! How a command reaches the server that has a folder open, since a folder has one writer.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Seed;
use crate::cli::output;
use crate::server::Config;

const FILE: &str = "serving";
const PATIENCE: Duration = Duration::from_secs(60);

/// A running server, as its calling card describes it. The token is good for this run alone.
#[derive(Serialize, Deserialize)]
pub struct Remote {
    address: SocketAddr,
    token: String,
}

/// The file in a store's folder that tells of its server. Only its owner can read it, and he can
/// write to the store anyway.
pub struct CallingCard(PathBuf);

impl CallingCard {
    pub fn leave(
        folder: &Path,
        mut address: SocketAddr,
        config: &mut Config,
    ) -> anyhow::Result<CallingCard> {
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
        }
        let (remote, path) =
            (Remote { address, token: Seed::random()?.reveal() }, folder.join(FILE));
        config.add_deputy(&remote.token);
        output::write_file(&path, true, |file| Ok(serde_json::to_writer(file, &remote)?))?;
        Ok(CallingCard(path))
    }
}

impl Drop for CallingCard {
    fn drop(&mut self) {
        // One that a kill leaves is read only while the folder is locked, and the next server replaces it.
        let _ = std::fs::remove_file(&self.0);
    }
}

/// No answer came, or one that leaves it open whether the request was carried out.
#[derive(Debug, thiserror::Error)]
#[error("the store's server: {0}")]
pub struct InDoubt(String);

impl Remote {
    pub fn of(folder: &Path) -> Option<Remote> {
        serde_json::from_slice(&std::fs::read(folder.join(FILE)).ok()?).ok()
    }

    /// `path` is what follows the game's own address.
    pub fn call_game(
        &self,
        method: &str,
        game: &str,
        path: &str,
        body: &Value,
    ) -> anyhow::Result<Value> {
        self.call(
            method,
            &format!("/games/{}{path}", utf8_percent_encode(game, NON_ALPHANUMERIC)),
            body,
        )
    }

    pub fn call(&self, method: &str, path: &str, body: &Value) -> anyhow::Result<Value> {
        // The token must not go to a proxy that the environment names, nor follow a redirection.
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(PATIENCE));
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("http://{}{path}", self.address))
            .header("authorization", format!("Bearer {}", self.token))
            .body(if body.is_null() { String::new() } else { body.to_string() })?;
        let in_doubt = |error: ureq::Error| InDoubt(error.to_string());
        let mut response = config.build().new_agent().run(request).map_err(in_doubt)?;
        let text = response.body_mut().read_to_string().map_err(in_doubt)?;
        let answer: Value =
            serde_json::from_str(&text).context("the store's server did not answer in JSON")?;
        let message = || answer["message"].as_str().unwrap_or("it gave no reason").to_owned();
        match response.status() {
            status if status.is_success() => Ok(answer),
            status if status.is_server_error() => Err(InDoubt(message()).into()),
            _ => Err(anyhow!(message())),
        }
    }
}
