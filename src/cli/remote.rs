//! How a command reaches the server that has a folder open, since a folder has one writer.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Seed;
use crate::cli::{inputs, output};
use crate::club::Club;
use crate::server::Config;
use crate::store::StoreError;
use crate::tournament::SigningKey;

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

    pub fn call(&self, method: &str, path: &str, body: &Value) -> anyhow::Result<Value> {
        serde_json::from_slice(&self.fetch(method, path, body)?)
            .context("the store's server did not answer in JSON")
    }

    pub fn fetch(&self, method: &str, path: &str, body: &Value) -> anyhow::Result<Vec<u8>> {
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
        let bytes = response
            .body_mut()
            .with_config()
            .limit(MAX_ANSWER_BYTES)
            .read_to_vec()
            .map_err(in_doubt)?;
        let message = || {
            let answer: Value = serde_json::from_slice(&bytes).unwrap_or_default();
            answer["message"].as_str().unwrap_or("the store's server gave no reason").to_owned()
        };
        match response.status() {
            status if status.is_success() => Ok(bytes),
            status if status.is_server_error() => Err(InDoubt(message()).into()),
            _ => Err(anyhow!(message())),
        }
    }
}

/// The address of a game or a tournament, and then `rest`.
pub fn address(kind: &str, id: &str, rest: &str) -> String {
    format!("/{kind}/{}{rest}", utf8_percent_encode(id, NON_ALPHANUMERIC))
}

/// The way to write to a store: it is open here, or its server is asked.
pub enum Door {
    Open(Club),
    Served(Remote),
}

impl Door {
    pub fn to(location: &Path, may_create: bool, key: Option<SigningKey>) -> anyhow::Result<Door> {
        match (inputs::open_store(location, may_create), Remote::of(location)) {
            (Err(error), Some(server))
                if matches!(error.downcast_ref(), Some(StoreError::Locked(_))) =>
            {
                Ok(Door::Served(server))
            }
            (store, _) => Ok(Door::Open(key.into_iter().fold(Club::new(store?), Club::with_key))),
        }
    }

    /// Does `work`, or posts the request that does the same. Both answer alike.
    pub fn post<T: Serialize>(
        &self,
        path: &str,
        body: &Value,
        work: impl FnOnce(&Club) -> anyhow::Result<T>,
    ) -> anyhow::Result<Value> {
        match self {
            Door::Open(club) => Ok(serde_json::to_value(work(club)?)?),
            Door::Served(server) => server.call("POST", path, body),
        }
    }

    pub fn close(self) -> anyhow::Result<()> {
        match self {
            Door::Open(club) => Ok(club.store().close()?),
            Door::Served(_) => Ok(()),
        }
    }
}
