use crate::lang::Lang;
use crate::log::{Fault, GameLog, Verdict};
use crate::rules::{Points, Seat};

/// A ruling as a director words it: by a seat or a name, and with just one of its verdicts.
#[derive(Default, serde::Serialize)]
pub(crate) struct Wording<'a> {
    pub(crate) adjust: Option<Points>,
    pub(crate) absent: bool,
    pub(crate) void: bool,
    pub(crate) end: bool,
    pub(crate) undo: Option<u64>,
    pub(crate) seat: Option<Seat>,
    pub(crate) player: Option<&'a str>,
}

impl Wording<'_> {
    pub(crate) fn verdict(&self, log: &GameLog, lang: Lang) -> Result<Verdict, Fault> {
        let named = self.player.map(|name| log.seat_named(name, lang)).transpose()?;
        let seats: Vec<_> = self.seat.into_iter().chain(named).collect();
        Ok(match (self.adjust, self.absent, self.void, self.end, self.undo, &seats[..]) {
            (Some(points), false, false, false, None, &[seat]) => Verdict::Adjust { seat, points },
            (None, true, false, false, None, &[seat]) => Verdict::Absent { seat },
            (None, false, true, false, None, []) => Verdict::Void,
            (None, false, false, true, None, []) => Verdict::End,
            (None, false, false, false, Some(revision), []) => Verdict::Undo { revision },
            _ => Err(Fault::malformed(
                r#"a ruling has "adjust" or "absent":true, with "seat" or "player"; or else one of "void":true, "end":true and "undo""#,
            ))?,
        })
    }
}

