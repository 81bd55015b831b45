//! How a command reaches the server that has a folder open, since a folder has one writer.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use crate::cli::door::Refused;
use crate::cli::output;
use crate::server::{Config, Error, InPath, Messages, PathValues, Route};
use crate::{Seed, Words};

const FILE: &str = "serving";
const MAX_ANSWER_BYTES: u64 = 4 << 30;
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

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Gives the answer's bytes.
    pub fn send<R: Route + Serialize>(
        &self,
        about: &R::About,
        request: &R,
    ) -> anyhow::Result<Vec<u8>> {
        // The token must not go to a proxy that the environment names, nor follow a redirection.
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(PATIENCE));
        let PathValues { id, n } = about.values();
        let id = utf8_percent_encode(&id, NON_ALPHANUMERIC).to_string();
        let has_body = matches!(R::METHOD, "post" | "put");
        let request = ureq::http::Request::builder()
            .method(&*R::METHOD.to_uppercase())
            .uri(format!(
                "http://{}{}",
                self.address,
                R::PATH.replace("{n}", &n).replace("{id}", &id)
            ))
            .header("authorization", format!("Bearer {}", self.token))
            .body(if has_body { serde_json::to_string(request)? } else { String::new() })?;
        let in_doubt = |error: ureq::Error| InDoubt(error.to_string());
        let mut response = config.build().new_agent().run(request).map_err(in_doubt)?;
        let body = response.body_mut().with_config().limit(MAX_ANSWER_BYTES);
        let bytes = body.read_to_vec().map_err(in_doubt)?;
        if response.status().is_success() {
            return Ok(bytes);
        }
        Err(match serde_json::from_slice::<Error>(&bytes) {
            Ok(Error { reason, messages: Messages { en, no }, .. })
                if response.status().is_client_error() =>
            {
                Refused { reason, words: Words { english: en, norwegian: no } }.into()
            }
            error => {
                InDoubt(error.map_or("it gave no reason".into(), |error| error.message)).into()
            }
        })
    }
}
