//! Tells a folder from a URL, and names either without giving away a password.

use std::path::Path;
#[cfg(feature = "postgres")]
use std::sync::Arc;

use super::StoreError;
#[cfg(feature = "postgres")]
use super::postgres::Target;

const SCHEMES: [&str; 2] = ["postgres", "postgresql"];

/// Where a store is. It has no `Debug`, since a URL may hold a password.
pub(super) enum Location<'a> {
    Folder(&'a Path),
    #[cfg(feature = "postgres")]
    Postgres(Arc<Target>),
}

impl Location<'_> {
    pub(super) fn of(location: &Path) -> Result<Location<'_>, StoreError> {
        if !is_url(location) {
            return Ok(Location::Folder(location));
        }
        let url = Url::split(location.to_str().unwrap_or_default()).ok_or_else(|| {
            StoreError::Unsupported(
                "a store at this URL: write it as postgres://USER:PASSWORD@HOST:PORT/DATABASE, \
                 and percent-encode any of @ / ? & = within a part"
                    .into(),
            )
        })?;
        #[cfg(feature = "postgres")]
        return Ok(Location::Postgres(Arc::new(Target::new(&url)?)));
        #[cfg(not(feature = "postgres"))]
        return Err(StoreError::Unsupported(format!(
            "{}: it was built without the cargo feature `postgres`",
            url.name()
        )));
    }
}

/// Whether a location is meant as a URL, and so may hold a password. A mistyped URL counts, so that
/// it never becomes a folder of that name.
pub fn is_url(location: impl AsRef<Path>) -> bool {
    let text = location.as_ref().to_string_lossy().to_ascii_lowercase();
    text.contains("://")
        || text.contains("password=")
        || text.split_once([':', '/']).is_some_and(|(scheme, rest)| {
            SCHEMES.contains(&scheme) && rest.contains(':') && rest.contains('@')
        })
}

/// What to call a path or a URL in a message. A URL loses its password and its parameters.
///
/// ```
/// use amerikaner_replay::store::display_name;
///
/// assert_eq!(display_name("postgres://club:secret@db/games"), "postgres://club@db/games");
/// assert_eq!(display_name("backups/club"), "backups/club");
/// ```
pub fn display_name(location: impl AsRef<Path>) -> String {
    let location = location.as_ref();
    if !is_url(location) {
        return location.display().to_string();
    }
    location.to_str().and_then(Url::split).map_or("URL".into(), |url| url.name())
}

/// The parts of a PostgreSQL URL, still percent-encoded. One that is left out is empty.
#[cfg_attr(not(feature = "postgres"), allow(dead_code, reason = "only a connection needs all"))]
pub(super) struct Url<'a> {
    scheme: &'a str,
    pub(super) user: &'a str,
    pub(super) password: &'a str,
    servers: &'a str,
    pub(super) database: &'a str,
    pub(super) parameters: &'a str,
}

impl<'a> Url<'a> {
    /// None if a password might be taken for another part, and so be shown or sent elsewhere.
    fn split(text: &'a str) -> Option<Url<'a>> {
        let (scheme, rest) = text.split_once("://")?;
        let (rest, parameters) = cut(rest, '?');
        let (authority, database) = cut(rest, '/');
        let (login, servers) = authority.rsplit_once('@').unwrap_or(("", authority));
        let (user, password) = cut(login, ':');
        let url = Url { scheme, user, password, servers, database, parameters };
        let is_clear = SCHEMES.contains(&scheme)
            && !parameters.contains('@')
            && !database.contains('@')
            && [user, servers, database].iter().all(|part| !part.contains(['=', '&']))
            && url.servers().all(|(_, port)| port.is_empty() || port.parse::<u16>().is_ok());
        is_clear.then_some(url)
    }

    /// Each host, with its port.
    pub(super) fn servers(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.servers.split(',').map(|server| {
            match server.strip_prefix('[').and_then(|ipv6| ipv6.split_once(']')) {
                Some((host, port)) => (host, port.strip_prefix(':').unwrap_or(port)),
                None => cut(server, ':'),
            }
        })
    }

    pub(super) fn name(&self) -> String {
        let Url { scheme, user, servers, database, .. } = self;
        format!("{scheme}://{user}{}{servers}/{database}", if user.is_empty() { "" } else { "@" })
    }
}

fn cut(text: &str, at: char) -> (&str, &str) {
    text.split_once(at).unwrap_or((text, ""))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_name_keeps_the_user_the_servers_and_the_database() {
        for (location, name) in [
            ("postgresql://a:s@h:1,[::1]:2/d?sslmode=require", "postgresql://a@h:1,[::1]:2/d"),
            ("postgres://h/d?password=s", "postgres://h/d"),
            ("postgres://a:s@s@h", "postgres://a@h/"),
            ("postgres://a:forgot-the-host/d", "URL"),
            ("mysql://a:s@h/d", "URL"),
            ("postgres/club", "postgres/club"),
        ] {
            assert_eq!(display_name(location), name);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_part_of_a_password_is_shown_however_it_is_spelt(password in "[Z7@/?&=:#%, ]{1,8}") {
            for form in [
                "postgres://club:*@db:5432/games",
                "postgres://db/games?password=*",
                "postgres://db:5432?user=club&password=*&sslmode=require",
                "postgres://db/games&password=*",
                "postgres:/club:*@db/games",
                "postgres//club:*@db/games",
                "host=db password=*",
            ] {
                let name = display_name(form.replace('*', &password));
                prop_assert!(!name.contains(['Z', '7']), "{name}");
            }
        }
    }
}
