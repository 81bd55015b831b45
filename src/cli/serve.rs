use std::env::{self, VarError};
use std::fs::File;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::num::{NonZeroU16, NonZeroU32};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;

use crate::cli::caretaker::Caretaker;
use crate::cli::output::{self, Exit, Out};
use crate::cli::remote::CallingCard;
use crate::cli::welcome::Welcome;
use crate::cli::{Common, args, inputs, network, tournament};
use crate::club::room::{Laptop, Network};
use crate::printable::printable;
use crate::server::{Config, ServerError, serve_club};
use crate::store::Store;
use crate::store::kept::OPERATOR_TOKEN;
use crate::tournament::SigningKey;

const TOKEN_VARIABLE: &str = "AMERIKANER_TOKEN";
/// A page makes a few requests a second at the most.
const LAN_RATE: NonZeroU32 = NonZeroU32::new(100).unwrap();
/// More than any token, so that a wrong path such as a device is refused and not read without end.
const TOKEN_FILE_BYTES: u64 = 4096;

/// Serve the pages for players and directors, and a store's games over HTTP
///
/// It prints a link that makes one browser a director.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  amerikaner-replay serve --store club --lan")]
pub struct Args {
    /// The store, which is made if it is new: a folder, or a postgres:// URL that servers can share [default: that of `play`]
    #[arg(long)]
    store: Option<PathBuf>,
    /// The IP address and port; port 0 takes a free one [default: 127.0.0.1, or with --lan 0.0.0.0, on the first free port from 8080]
    #[arg(long, value_name = "ADDR")]
    listen: Option<SocketAddr>,
    /// Let the phones on this network in, limit each one's rate, and print a QR code. With --open, they are let in when the page first invites somebody
    #[arg(long)]
    lan: bool,
    /// Open the page in this machine's browser
    #[arg(long)]
    open: bool,
    /// Keep a backup here up to date. It holds every secret
    #[arg(long, value_name = "STORE")]
    backup: Option<PathBuf>,
    /// A file with the operator's token [default: $AMERIKANER_TOKEN, or else the store's own]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Sign checkpoints and tournaments with this secret key, in place of the store's own
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// Let new games name the bot neat:FILE, spelt as here. Repeat it for each genome
    #[arg(long, value_name = "FILE")]
    genome: Vec<String>,
    /// Answer connections beyond this many with 503
    #[arg(long, value_name = "N", default_value_t = Config::MAX_CONNECTIONS)]
    max_connections: NonZeroU16,
    /// Drop a client that is idle, or takes longer than this over headers or a body
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = Config::CLIENT_TIMEOUT.as_secs(),
        value_parser = clap::value_parser!(u64).range(1..=86_400)
    )]
    client_timeout: u64,
    /// Let pages of this origin call the server, such as https://cards.example. Repeat it for each
    #[arg(long, value_name = "ORIGIN")]
    cors_origin: Vec<String>,
    /// Answer a token that makes more than this many requests a second with 429
    #[arg(long, value_name = "N")]
    rate_limit: Option<NonZeroU32>,
    /// Let no bot with a time budget think longer than this about a move
    #[arg(long, value_name = "MS", value_parser = args::count)]
    max_bot_ms: Option<u32>,
    /// Write a line of JSON for each request to standard error
    #[arg(long)]
    log_requests: bool,
}

#[derive(serde::Serialize)]
struct Listening {
    address: SocketAddr,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    // Read first, so that a bad token leaves no new store behind.
    let given = given_token(args.token_file.as_deref())?;
    let signing_key = args.key.map(|path| tournament::read(&path, SigningKey::read)).transpose()?;
    let named = |path: &String| anyhow::Ok((format!("neat:{path}"), args::genome(path)?));
    let named_bots = args.genome.iter().map(named).collect::<Result<_, _>>()?;
    let location = args.store.map_or_else(inputs::default_store, Ok)?;
    let store = inputs::open_store(&location, true)?;
    // Whoever gives a token runs a service, whose output ends up in a log. So no code is printed then.
    let is_attended = given.is_none();
    let mut config = given.map_or_else(|| stored_token(&store, &location), Ok)?;
    config.signing_key = signing_key;
    config.named_bots = named_bots;
    config.analyses = super::analyze::memory().into();
    config.max_connections = args.max_connections;
    config.client_timeout = Duration::from_secs(args.client_timeout);
    (config.cors_origins, config.rate_limit) =
        (args.cors_origin, args.rate_limit.or(args.lan.then_some(LAN_RATE)));
    config.max_bot_time =
        args.max_bot_ms.map_or(Duration::MAX, |millis| Duration::from_millis(millis.into()));
    config.request_log =
        args.log_requests.then_some(|line| _ = writeln!(io::stderr(), "{}", printable(line)));
    config.report = |line| output::complain(line);

    // Who has the page on her own screen may only want to play alone, and need not meet a firewall.
    let waits = args.lan && args.open && args.listen.is_none();
    let listener = match args.listen {
        Some(listen) => {
            TcpListener::bind(listen).with_context(|| format!("cannot listen on {listen}"))?
        }
        None if args.lan && !waits => {
            network::listen_anywhere(Ipv4Addr::UNSPECIFIED).context("cannot listen")?
        }
        None => network::listen_anywhere(Ipv4Addr::LOCALHOST).context("cannot listen")?,
    };
    let address = listener.local_addr()?;
    let is_for_room = waits || (args.lan && !address.ip().is_loopback());
    if args.lan && !is_for_room {
        output::note(format_args!(
            "no phone can reach {address}; to let the network in, give --listen 0.0.0.0:{}",
            address.port()
        ));
    } else if args.lan {
        output::note("tokens and cards travel unencrypted, so use a network whose users you trust");
    } else if !address.ip().is_loopback() {
        output::note("tokens and cards travel unencrypted: put a proxy with TLS in front");
    }
    let (port, has_any_address) = (address.port(), waits || address.ip().is_unspecified());
    let later = waits.then_some((Ipv4Addr::UNSPECIFIED, port).into());
    let laptop = Arc::new(Laptop::on((args.lan && has_any_address).then_some(Network {
        port,
        adapters: network::adapters,
        later,
    })));
    config.laptop = laptop.clone();
    config.room_address = (is_for_room && !has_any_address).then(|| format!("http://{address}/"));
    let room = laptop.room(config.room_address.as_deref()).address;
    if is_for_room && room.is_none() {
        output::note("this machine is on no network, so no phone can reach it until it is");
    }
    let welcome = Welcome::new(address, room.filter(|_| !waits));
    let backup = args.backup.map(|to| (location.clone(), to));
    let (caretaker, mut _working) =
        (Caretaker { laptop: laptop.clone(), backup, keeps_awake: is_for_room }, None);
    // Other processes can write to a database by themselves.
    let _card = (!store.is_shared())
        .then(|| CallingCard::leave(&location, address, &mut config))
        .transpose()?;
    serve_club(store, listener, config, |club| {
        let said = match common.json {
            true => out.json(&Listening { address }),
            false => out
                .say(format_args!("listening on http://{address}"))
                .and_then(|()| welcome.tell(is_attended.then_some(club), common.lang, out)),
        };
        said.and_then(|()| out.finish()).unwrap_or_else(output::complain);
        if waits && club.has_guests().unwrap_or(true) {
            laptop.invite();
        }
        _working = Some(caretaker.start(club.clone()));
        if args.open {
            welcome.open_page(club);
        }
    })
    .map_err(|error| match error {
        // A damaged store has its own exit status.
        ServerError::Store(error) => anyhow::Error::from(error),
        error => error.into(),
    })?;
    Ok(Exit::Fine)
}

fn given_token(file: Option<&Path>) -> anyhow::Result<Option<Config>> {
    let config = match (file, env::var(TOKEN_VARIABLE)) {
        (Some(file), _) => return token_in(file).map(Some),
        (None, Err(VarError::NotPresent)) => return Ok(None),
        // That error would quote the value.
        (None, Err(VarError::NotUnicode(_))) => Err(ServerError::BadToken),
        (None, Ok(token)) => Config::new(token.trim()),
    };
    config.map(Some).context(TOKEN_VARIABLE)
}

fn stored_token(store: &Store, location: &Path) -> anyhow::Result<Config> {
    let (is_new, token) = (store.kept(OPERATOR_TOKEN)?.is_none(), store.operator_token()?);
    let place = match store.is_shared() {
        true => "the database: SELECT token FROM amerikaner.tokens WHERE name = 'operator'".into(),
        false => location.join(OPERATOR_TOKEN).display().to_string(),
    };
    if is_new || store.is_shared() {
        let verb =
            if store.is_shared() { "the operator's token is" } else { "made the operator's token" };
        output::note(format_args!("{verb} in {place}"));
    }
    Config::new(&token).context(place)
}

fn token_in(file: &Path) -> anyhow::Result<Config> {
    let mut token = String::new();
    File::open(file)
        .and_then(|file| file.take(TOKEN_FILE_BYTES).read_to_string(&mut token))
        .with_context(|| format!("cannot read {}", file.display()))?;
    Config::new(token.trim()).with_context(|| file.display().to_string())
}
