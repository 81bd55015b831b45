//! Links as QR codes.

use qrcode::{EcLevel, QrCode};

use crate::club::access::{Actor, Need};
use crate::club::request::{Answered, Request, requests};
use crate::club::{Club, Refusal};
use crate::json::answers;

requests! {
    /// Links as QR codes
    QrCodes { links: Vec<String> }
}

answers! {
    Codes {
        /// Each is its rows, with `#` for a dark square.
        codes: Vec<Vec<String>>,
    }
}

impl Request for QrCodes {
    type About = ();
    type Answer = Codes;
    const NEED: Need = Need::Direct;
    const IS_HEAVY: bool = true;

    fn carry_out(self, _: &Club, _: &Actor, (): &()) -> Answered<Self> {
        if self.links.len() > 100 {
            return Err(Refusal::malformed("links: at most 100 at a time"));
        }
        Ok(Codes { codes: self.links.iter().map(|link| rows(link)).collect::<Result<_, _>>()? })
    }
}

fn rows(link: &str) -> Result<Vec<String>, Refusal> {
    let code = QrCode::with_error_correction_level(link, EcLevel::L)
        .map_err(|error| Refusal::malformed(format!("links: {error}")))?;
    let squares = code.to_colors();
    let rows = squares.chunks(code.width());
    Ok(rows.map(|row| row.iter().map(|square| square.select('#', ' ')).collect()).collect())
}
