//! What a server is started with.

use std::collections::BTreeMap;
use std::num::{NonZeroU16, NonZeroU32};
use std::sync::Arc;
use std::time::Duration;

use super::ServerError;
use crate::club::access::OperatorToken;
use crate::club::room::Laptop;

/// The operator's token and the limits.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    pub(super) operator: OperatorToken,
    pub(crate) laptop: Arc<Laptop>,
    /// Connections beyond this many get 503. An event stream holds one.
    pub max_connections: NonZeroU16,
    /// How long a client may take over a request's headers, over its body, or to go on reading.
    pub client_timeout: Duration,
    /// The key that signs checkpoints and tournaments, in place of the one that the store keeps.
    pub signing_key: Option<crate::tournament::SigningKey>,
    /// Further bots that a new game can name, such as those of genome files. The server never opens
    /// a path that a client names.
    pub named_bots: BTreeMap<String, crate::bots::Bot>,
    /// The origins whose pages may call the server, each as `https://host` or `https://host:port`.
    pub cors_origins: Vec<String>,
    /// The requests a second that each token may make, after a burst of twice as many.
    pub rate_limit: Option<NonZeroU32>,
    /// Where the room's phones reach the server, such as `http://192.168.1.20:8080/`, if not where the operator's browser does.
    pub room_address: Option<String>,
    /// The longest that a bot with a time budget thinks about a move, whatever its budget is.
    pub max_bot_time: Duration,
    /// Where the archive keeps the deals that it has judged.
    pub analyses: Arc<crate::analysis::Memory>,
    /// Gets a line of JSON for each request. It holds no token, query string or body.
    pub request_log: Option<fn(&str)>,
    /// Gets a line for each failure that is no client's fault. The default writes to standard error.
    pub report: fn(&str),
}

impl Config {
    /// The default of `max_connections`. It leaves room under the usual limit of 1,024 open files.
    pub const MAX_CONNECTIONS: NonZeroU16 = NonZeroU16::new(900).unwrap();
    /// The default of `client_timeout`.
    pub const CLIENT_TIMEOUT: Duration = Duration::from_secs(30);

    /// The defaults, with this token for the operator: at least 16 characters, and random.
    pub fn new(operator_token: &str) -> Result<Config, ServerError> {
        Ok(Config {
            operator: OperatorToken::new(operator_token).ok_or(ServerError::BadToken)?,
            laptop: Arc::default(),
            max_connections: Config::MAX_CONNECTIONS,
            client_timeout: Config::CLIENT_TIMEOUT,
            signing_key: None,
            named_bots: BTreeMap::new(),
            cors_origins: Vec::new(),
            rate_limit: None,
            room_address: None,
            max_bot_time: Duration::MAX,
            analyses: Arc::default(),
            request_log: None,
            report: |line| eprintln!("{}", crate::printable::printable(line)),
        })
    }

    /// Lets in the holder of this token as the operator too. No seat's token depends on it.
    #[cfg(feature = "cli")]
    pub(crate) fn add_deputy(&mut self, token: &str) {
        self.operator.add_deputy(token);
    }
}
