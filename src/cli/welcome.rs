//! What `serve` tells a person once it is ready: the link to open, and how the room gets in.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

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
    /// As the links begin.
    own: String,
    room: Option<String>,
}

impl Welcome {
    /// `room` is where phones get in, if they are to be invited at once.
    pub fn new(mut own: SocketAddr, room: Option<String>) -> Welcome {
        if own.ip().is_unspecified() {
            own.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        Welcome { own: format!("http://{own}/"), room }
    }

    pub fn open_page(&self, club: &Club) {
        if open::that_detached(link(&self.own, Some(club))).is_err() {
            output::note("no browser could be started, so open the link yourself");
        }
    }

    /// Without the club, the links have no code.
    pub fn tell(&self, club: Option<&Club>, lang: Lang, out: &mut Out) -> io::Result<()> {
        let own = link(&self.own, club);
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
        let Some(link) = self.room.as_ref().map(|address| link(address, club)) else {
            return Ok(());
        };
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
fn link(address: &str, club: Option<&Club>) -> String {
    let invited = club.map(|club| club.handle(&Actor::Operator, &(), Invite {}));
    let invitation =
        invited.and_then(|invited| invited.inspect_err(|error| output::complain(error)).ok());
    let fragment = invitation.map(|invitation| format!("#code={}", invitation.code));
    format!("{address}{}", fragment.unwrap_or_default())
}
