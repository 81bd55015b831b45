//! What `serve` tells a person once it is ready: the link to open, and how the room gets in.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use anstyle::{AnsiColor, Color, Style};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};

use crate::cli::output::{self, Out};
use crate::lang::{Lang, say};

/// A camera needs dark on light, whatever the terminal's own colours are.
const PAPER: Style =
    AnsiColor::Black.on_default().bg_color(Some(Color::Ansi(AnsiColor::BrightWhite)));

pub struct Welcome {
    own: SocketAddr,
    room: Option<SocketAddr>,
    token: Option<String>,
}

impl Welcome {
    pub fn new(
        address: SocketAddr,
        is_for_room: bool,
        token: Option<String>,
    ) -> io::Result<Welcome> {
        let at = |ip| SocketAddr::new(ip, address.port());
        let (own, room) = match address.ip().is_unspecified() {
            true => (
                at(Ipv4Addr::LOCALHOST.into()),
                is_for_room.then(own_network).transpose()?.flatten().map(at),
            ),
            false => (address, is_for_room.then_some(address)),
        };
        if is_for_room && room.is_none() {
            output::note(
                "this machine is on no network, so no phone can reach it; connect it, and start again",
            );
        }
        Ok(Welcome { own, room, token })
    }

    pub fn room_address(&self) -> Option<String> {
        self.room.map(|address| format!("http://{address}/"))
    }

    fn link(&self, address: SocketAddr) -> String {
        let fragment =
            |token| format!("#operator={}", utf8_percent_encode(token, NON_ALPHANUMERIC));
        format!("http://{address}/{}", self.token.as_deref().map(fragment).unwrap_or_default())
    }

    pub fn open_page(&self) {
        if open::that_detached(self.link(self.own)).is_err() {
            output::note("no browser could be started, so open the link yourself");
        }
    }

    pub fn tell(&self, lang: Lang, out: &mut Out) -> io::Result<()> {
        let link = |address| self.link(address);
        out.say(match self.token {
            Some(_) => say!(
                lang,
                "Open this link, and keep it to yourself: {}",
                "Åpne denne lenken, og hold den for deg selv: {}",
                link(self.own)
            ),
            None => say!(
                lang,
                "Open {}, and give the operator's token there.",
                "Åpne {}, og oppgi operatørens tilgangskode der.",
                link(self.own)
            ),
        })?;
        let Some(link) = self.room.map(link) else { return Ok(()) };
        out.say(say!(
            lang,
            "The same on your own phone: {link}",
            "Det samme på din egen telefon: {link}"
        ))?;
        let code = QrCode::with_error_correction_level(link, EcLevel::L)
            .map_err(|error| io::Error::other(error.to_string()))?;
        code.render::<Dense1x2>()
            .build()
            .lines()
            .try_for_each(|line| out.say(format_args!("{PAPER}{line}{PAPER:#}")))
    }
}

/// A club's router nearly always gives out 192.168 addresses, while virtual machines and tunnels tend to take the others.
fn own_network() -> io::Result<Option<IpAddr>> {
    let addresses = if_addrs::get_if_addrs()?
        .into_iter()
        .filter(|interface| interface.is_oper_up())
        .filter_map(|interface| match interface.ip() {
            IpAddr::V4(ip) if !ip.is_loopback() && !ip.is_link_local() => Some(ip),
            _ => None,
        });
    Ok(addresses
        .min_by_key(|ip| (ip.octets()[..2] != [192, 168], ip.octets()[0] != 10, !ip.is_private()))
        .map(IpAddr::V4))
}
