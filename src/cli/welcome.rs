//! What `serve` tells a person once it is ready: the link to open, and how the room gets in.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use anstyle::{AnsiColor, Color, Style};
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};

use crate::cli::output::{self, Out};
use crate::club::Club;
use crate::club::access::Actor;
use crate::club::request::Invite;
use crate::lang::{Lang, say};

/// A camera needs dark on light, whatever the terminal's own colours are.
const PAPER: Style =
    AnsiColor::Black.on_default().bg_color(Some(Color::Ansi(AnsiColor::BrightWhite)));

pub struct Welcome {
    own: SocketAddr,
    room: Option<SocketAddr>,
}

impl Welcome {
    pub fn new(address: SocketAddr, is_for_room: bool) -> io::Result<Welcome> {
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
        Ok(Welcome { own, room })
    }

    pub fn room_address(&self) -> Option<String> {
        self.room.map(|address| format!("http://{address}/"))
    }

    pub fn open_page(&self, club: &Club) {
        if open::that_detached(link(self.own, Some(club))).is_err() {
            output::note("no browser could be started, so open the link yourself");
        }
    }

    /// Without the club, the links have no code.
    pub fn tell(&self, club: Option<&Club>, lang: Lang, out: &mut Out) -> io::Result<()> {
        let own = link(self.own, club);
        out.say(match club {
            Some(_) => say!(
                lang,
                "Open this link to direct. It works once, so keep it to yourself: {own}",
                "Åpne denne lenken for å lede. Den virker én gang, så hold den for deg selv: {own}"
            ),
            None => say!(
                lang,
                "The pages are at {own}, and `amerikaner-replay token invite STORE` lets a director in.",
                "Sidene er på {own}, og `amerikaner-replay token invite STORE` slipper inn en turneringsleder."
            ),
        })?;
        let Some(link) = self.room.map(|address| link(address, club)) else { return Ok(()) };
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

/// Each has a code of its own. A browser that is a director already needs none.
fn link(address: SocketAddr, club: Option<&Club>) -> String {
    let invited = club.map(|club| club.handle(&Actor::Operator, &(), Invite {}));
    let invitation =
        invited.and_then(|invited| invited.inspect_err(|error| output::complain(error)).ok());
    let fragment = invitation.map(|invitation| format!("#code={}", invitation.code));
    format!("http://{address}/{}", fragment.unwrap_or_default())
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
