//! From a URL to what a connection needs.

use std::collections::BTreeMap;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;

use super::failure::{Failure, cause};
use super::tls::Tls;
use crate::store::StoreError;
use crate::store::location::Url;

/// Those of libpq's parameters that are understood.
const PARAMETERS: [&str; 19] = [
    "application_name",
    "channel_binding",
    "connect_timeout",
    "dbname",
    "host",
    "hostaddr",
    "keepalives",
    "keepalives_idle",
    "keepalives_interval",
    "load_balance_hosts",
    "options",
    "password",
    "port",
    "sslcert",
    "sslkey",
    "sslmode",
    "sslrootcert",
    "target_session_attrs",
    "user",
];

/// What stands in for a parameter that the URL lacks.
const VARIABLES: [(&str, &str); 3] =
    [("password", "PGPASSWORD"), ("sslmode", "PGSSLMODE"), ("sslrootcert", "PGSSLROOTCERT")];

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) type Parameters = BTreeMap<&'static str, String>;

/// A database, and how to reach it.
pub(super) struct Target {
    /// The URL without its password.
    pub(super) name: String,
    pub(super) config: Config,
    pub(super) tls: Tls,
}

impl Target {
    pub(super) fn new(url: &Url<'_>) -> Result<Target, StoreError> {
        let read = || {
            let mut parameters = parameters(url)?;
            for (key, variable) in VARIABLES {
                if let Some(value) = std::env::var(variable).ok().filter(|set| !set.is_empty()) {
                    parameters.entry(key).or_insert(value);
                }
            }
            let tls = Tls::take_from(&mut parameters)?;
            Ok(Target { name: url.name(), config: config(&parameters)?, tls })
        };
        read().map_err(|cause| Failure::Refused(cause).at(&url.name()))
    }

    /// The time for reaching a server and logging in, for all the hosts together.
    pub(super) fn patience(&self) -> Duration {
        let each = self.config.get_connect_timeout().unwrap_or(&CONNECT_TIMEOUT);
        each.saturating_mul(self.config.get_hosts().len().max(1) as u32)
    }
}

/// Errors quote nothing, since any piece may belong to a password with an `&` in it.
fn parameters(url: &Url<'_>) -> Result<Parameters, String> {
    let (hosts, ports): (Vec<_>, Vec<_>) = url.servers().unzip();
    let (hosts, ports) = (hosts.join(","), ports.join(","));
    let mut pairs = vec![
        ("user", url.user),
        ("password", url.password),
        ("host", &hosts),
        ("port", &ports),
        ("dbname", url.database),
    ];
    for pair in url.parameters.split('&').filter(|pair| !pair.is_empty()) {
        let known = pair.split_once('=').and_then(|(key, value)| {
            Some((*PARAMETERS.iter().find(|&&known| known == key)?, value))
        });
        pairs.push(known.ok_or_else(|| {
            format!("each parameter must be KEY=VALUE, for a key among {}", PARAMETERS.join(", "))
        })?);
    }
    let given = pairs.into_iter().filter(|(_, value)| !value.is_empty());
    let parameters = given
        .map(|(key, value)| match percent_decode_str(value).decode_utf8() {
            Ok(value) if !value.contains('\0') => Ok((key, value.into_owned())),
            _ => Err(format!("the URL's {key} is not UTF-8 text")),
        })
        .collect::<Result<Parameters, _>>()?;
    if !parameters.contains_key("host") {
        return Err("the URL names no host; for a Unix socket, add ?host=FOLDER".into());
    }
    Ok(parameters)
}

fn config(parameters: &Parameters) -> Result<Config, String> {
    let quoted = parameters.iter().map(|(key, value)| {
        format!("{key}='{}' ", value.replace('\\', r"\\").replace('\'', r"\'"))
    });
    let mut config: Config = quoted.collect::<String>().parse().map_err(|error| cause(&error))?;
    if config.get_application_name().is_none() {
        config.application_name(env!("CARGO_PKG_NAME"));
    }
    if config.get_connect_timeout().is_none() {
        config.connect_timeout(CONNECT_TIMEOUT);
    }
    Ok(config)
}

#[cfg(test)]
mod tests {
    use tokio_postgres::config::Host;

    use super::*;
    use crate::store::location::Location;

    fn read(text: &str) -> Result<Config, String> {
        let Ok(Location::Postgres(url)) = Location::of(text.as_ref()) else { panic!("{text}") };
        config(&parameters(&url)?)
    }

    #[test]
    fn parts_are_decoded_and_parameters_outrank_them() {
        let config = read(r"postgres://a:p%40'\%20@one,[::1]:7/%C3%A5?user=b").unwrap();
        assert_eq!((config.get_user(), config.get_dbname()), (Some("b"), Some("å")));
        assert_eq!(config.get_password(), Some(&br"p@'\ "[..]));
        assert_eq!(config.get_hosts(), [Host::Tcp("one".into()), Host::Tcp("::1".into())]);
        assert_eq!(config.get_ports(), [5432, 7]);
    }

    #[test]
    fn a_bad_parameter_is_refused_without_being_quoted() {
        for (url, cause) in [
            ("postgres://h/d?password=a&hemmelig=c", "for a key among"),
            ("postgres://h/d?password=a&hemmelig", "KEY=VALUE"),
            ("postgres://h/d?port=hemmelig", "`port`"),
            ("postgres://a:hemmelig%ff@h/d", "password is not UTF-8"),
            ("postgres://a:hemmelig@/d", "no host"),
        ] {
            let error = read(url).unwrap_err();
            assert!(error.contains(cause) && !error.contains("hemmelig"), "{error}");
        }
    }
}
