//! What a URL means. It is read once, and every connection is made from the result.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::str::FromStr;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::ChannelBinding;

use super::failure::Failure;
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
const DEFAULT_PORT: u16 = 5432;

/// libpq's values of `target_session_attrs`.
const KINDS: [(&str, &[Kind]); 6] = [
    ("any", &[Kind::Any]),
    ("read-write", &[Kind::ReadWrite]),
    ("read-only", &[Kind::ReadOnly]),
    ("primary", &[Kind::Primary]),
    ("standby", &[Kind::Standby]),
    ("prefer-standby", &[Kind::Standby, Kind::Any]),
];

const BINDINGS: [(&str, ChannelBinding); 3] = [
    ("disable", ChannelBinding::Disable),
    ("prefer", ChannelBinding::Prefer),
    ("require", ChannelBinding::Require),
];

pub(super) type Parameters = BTreeMap<&'static str, String>;

/// A database, and how to reach it. It has no `Debug`, since it holds the password.
pub(in crate::store) struct Target {
    /// The URL without its password.
    pub(super) name: String,
    pub(super) hosts: Vec<Host>,
    pub(super) shuffles: bool,
    /// All hosts are tried for the first kind, then all for the next.
    pub(super) kinds: &'static [Kind],
    /// The time for reaching one address and logging in.
    pub(super) patience: Duration,
    /// What is the same for all hosts.
    pub(super) config: Config,
    pub(super) tls: Tls,
}

pub(super) struct Host {
    /// A name, an address, or the folder of a Unix socket.
    pub(super) name: String,
    pub(super) address: Option<IpAddr>,
    pub(super) port: u16,
}

impl Host {
    pub(super) fn is_socket(&self) -> bool {
        self.address.is_none() && self.name.starts_with('/')
    }

    /// No name is looked up for this, since whoever answers could then choose plaintext.
    pub(super) fn is_this_machine(&self) -> bool {
        match self.address.or_else(|| self.name.parse().ok()) {
            Some(address) => address.to_canonical().is_loopback(),
            None => self.is_socket() || self.name.eq_ignore_ascii_case("localhost"),
        }
    }
}

/// The kind of server that is wanted.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Any,
    ReadWrite,
    ReadOnly,
    Primary,
    Standby,
}

impl Target {
    pub(in crate::store) fn new(url: &Url<'_>) -> Result<Target, StoreError> {
        let read = || {
            let mut parameters = parameters(url)?;
            for (key, variable) in VARIABLES {
                if let Some(value) = std::env::var(variable).ok().filter(|set| !set.is_empty()) {
                    parameters.entry(key).or_insert(value);
                }
            }
            let (hosts, orders) = (hosts(&parameters)?, [("disable", false), ("random", true)]);
            Ok(Target {
                name: url.name(),
                shuffles: choice(&parameters, "load_balance_hosts", &orders)?.unwrap_or(false),
                kinds: choice(&parameters, "target_session_attrs", &KINDS)?.unwrap_or(&[Kind::Any]),
                patience: seconds(&parameters, "connect_timeout")?.unwrap_or(CONNECT_TIMEOUT),
                config: config(&parameters)?,
                tls: Tls::new(&parameters, &hosts)?,
                hosts,
            })
        };
        read().map_err(|cause| Failure::Refused(cause).at(&url.name()))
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
    given
        .map(|(key, value)| match percent_decode_str(value).decode_utf8() {
            Ok(value) if !value.contains('\0') => Ok((key, value.into_owned())),
            _ => Err(format!("the URL's {key} is not UTF-8 text")),
        })
        .collect()
}

fn hosts(parameters: &Parameters) -> Result<Vec<Host>, String> {
    let list = |key| Vec::from_iter(parameters.get(key).iter().flat_map(|list| list.split(',')));
    let (names, addresses, ports) = (list("host"), list("hostaddr"), list("port"));
    if names.is_empty() {
        return Err("the URL names no host; for a Unix socket, add ?host=FOLDER".into());
    }
    if ![0, names.len()].contains(&addresses.len()) {
        return Err("the URL's hostaddr must have one address for each host".into());
    }
    if ![0, 1, names.len()].contains(&ports.len()) {
        return Err("the URL must have one port, or one for each host".into());
    }
    let host = |(index, name): (usize, &str)| {
        let address = addresses.get(index).map(|text| parse("hostaddr", text, "an IP address"));
        let port = ports.get(index).or(ports.first()).filter(|text| !text.is_empty());
        let port = port.map_or(Ok(DEFAULT_PORT), |text| parse("port", text, "0 to 65535"))?;
        Ok(Host { name: name.into(), address: address.transpose()?, port })
    };
    names.into_iter().enumerate().map(host).collect()
}

fn config(parameters: &Parameters) -> Result<Config, String> {
    let mut config = Config::new();
    config.application_name(env!("CARGO_PKG_NAME"));
    for (&key, value) in parameters {
        match key {
            "application_name" => config.application_name(value),
            "dbname" => config.dbname(value),
            "keepalives" => config.keepalives(parse::<u64>(key, value, "0 or 1")? != 0),
            "options" => config.options(value),
            "password" => config.password(value),
            "user" => config.user(value),
            _ => continue,
        };
    }
    if let Some(binding) = choice(parameters, "channel_binding", &BINDINGS)? {
        config.channel_binding(binding);
    }
    if let Some(time) = seconds(parameters, "keepalives_idle")? {
        config.keepalives_idle(time);
    }
    if let Some(time) = seconds(parameters, "keepalives_interval")? {
        config.keepalives_interval(time);
    }
    Ok(config)
}

fn parse<T: FromStr>(key: &str, text: &str, wanted: &str) -> Result<T, String> {
    text.parse().map_err(|_| format!("the URL's {key} must be {wanted}"))
}

/// Zero or less asks for the default.
fn seconds(parameters: &Parameters, key: &str) -> Result<Option<Duration>, String> {
    let Some(text) = parameters.get(key) else { return Ok(None) };
    let count: i64 = parse(key, text, "a whole number of seconds")?;
    Ok((count > 0).then(|| Duration::from_secs(count.unsigned_abs())))
}

fn choice<T: Copy>(
    parameters: &Parameters,
    key: &str,
    choices: &[(&str, T)],
) -> Result<Option<T>, String> {
    let Some(text) = parameters.get(key) else { return Ok(None) };
    let Some(&(_, chosen)) = choices.iter().find(|(name, _)| name == text) else {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        return Err(format!("the URL's {key} must be one of {}", names.join(", ")));
    };
    Ok(Some(chosen))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::store::location::Location;

    fn read(text: &str) -> Result<Arc<Target>, String> {
        match Location::of(text.as_ref()).map_err(|error| error.to_string())? {
            Location::Postgres(target) => Ok(target),
            Location::Folder(_) => panic!("{text}"),
        }
    }

    #[test]
    fn parts_are_decoded_and_parameters_outrank_them() {
        let config = &read(r"postgres://a:p%40'\%20@h/%C3%A5?user=b").unwrap().config;
        assert_eq!((config.get_user(), config.get_dbname()), (Some("b"), Some("å")));
        assert_eq!(config.get_password(), Some(&br"p@'\ "[..]));
    }

    #[test]
    fn each_host_gets_its_port_and_its_address() {
        for (url, expected) in [
            ("postgres://one,[::1]:7/d", "one 5432, ::1 7"),
            ("postgres://h:7/d?host=a,b", "a 7, b 7"),
            ("postgres://%2Frun/d", "/run 5432"),
            ("postgres:///d?host=/run,b&port=,8", "/run 5432, b 8"),
            ("postgres://a,b/d?hostaddr=127.0.0.1,::1", "a 5432 127.0.0.1, b 5432 ::1"),
        ] {
            let describe = |Host { name, address, port }: &Host| match address {
                Some(address) => format!("{name} {port} {address}"),
                None => format!("{name} {port}"),
            };
            let hosts: Vec<_> = read(url).unwrap().hosts.iter().map(describe).collect();
            assert_eq!(hosts.join(", "), expected);
        }
    }

    #[test]
    fn only_this_machine_is_trusted_by_default() {
        for (url, is_strict) in [
            ("postgres://localhost,127.0.0.2,[::1],[::ffff:127.0.0.1],%2Frun/d", false),
            ("postgres://db.example/d?hostaddr=127.0.0.1", false),
            ("postgres://db.example/d?sslmode=prefer", false),
            ("postgres://db.example/d", true),
            ("postgres://localhost,192.0.2.1/d", true),
            ("postgres://localhost/d?hostaddr=192.0.2.1", true),
        ] {
            let tls = &read(url).unwrap().tls;
            assert_eq!((tls.fallback.is_none(), !tls.advice().is_empty()), (is_strict, is_strict));
        }
    }

    #[test]
    fn parameters_mean_what_they_mean_to_the_driver() {
        for parameters in [
            "options=-c%20jit%3Don&channel_binding=require&keepalives=0",
            "channel_binding=disable&keepalives=2&keepalives_idle=7&keepalives_interval=8",
            "dbname=other&keepalives_idle=0&keepalives_interval=-1",
        ] {
            let url = format!("postgres://a:b@/d?application_name=x&{parameters}");
            assert!(
                read(&format!("{url}&host=h")).unwrap().config == url.parse().unwrap(),
                "{url}"
            );
        }
    }

    #[test]
    fn a_bad_parameter_is_refused_without_being_quoted() {
        for (url, cause) in [
            ("postgres://h/d?password=a&hemmelig=c", "for a key among"),
            ("postgres://h/d?password=a&hemmelig", "KEY=VALUE"),
            ("postgres://h/d?port=hemmelig", "port must be"),
            ("postgres://a,b/d?port=1,2,3", "one for each host"),
            ("postgres://h/d?hostaddr=hemmelig", "an IP address"),
            ("postgres://a,b/d?hostaddr=::1", "one address for each"),
            ("postgres://h/d?connect_timeout=hemmelig", "seconds"),
            ("postgres://h/d?target_session_attrs=hemmelig", "primary, standby, prefer-standby"),
            ("postgres://a:hemmelig%ff@h/d", "password is not UTF-8"),
            ("postgres://a:hemmelig@/d", "no host"),
        ] {
            let error = read(url).err().unwrap();
            assert!(error.contains(cause) && !error.contains("hemmelig"), "{error}");
        }
    }
}
