use crate::lang::Lang;
use crate::log::{Fault, GameLog, Ruling, Verdict};
use crate::paper::Motion;
use crate::rules::{Points, Seat};

/// A ruling as a director words it: by a seat or a name, and with just one of its verdicts.
#[derive(Default, serde::Serialize)]
pub(crate) struct Wording {
    pub(crate) adjust: Option<Points>,
    pub(crate) absent: bool,
    pub(crate) void: bool,
    pub(crate) end: bool,
    pub(crate) undo: Option<u64>,
    pub(crate) paper: bool,
    pub(crate) round: Option<Motion>,
    pub(crate) seat: Option<Seat>,
    pub(crate) player: Option<String>,
    pub(crate) by: String,
    pub(crate) why: String,
    pub(crate) evidence: Option<String>,
}

impl Wording {
    pub(crate) fn ruling(&self, log: &GameLog, lang: Lang) -> Result<Ruling, Fault> {
        let named = self.player.as_deref().map(|name| log.seat_named(name, lang)).transpose()?;
        let seats: Vec<_> = self.seat.into_iter().chain(named).collect();
        let seat = seats.first().copied().unwrap_or_default();
        let verdicts = [
            self.adjust.map(|points| (Verdict::Adjust { seat, points }, 1)),
            self.absent.then_some((Verdict::Absent { seat }, 1)),
            self.void.then_some((Verdict::Void, 0)),
            self.end.then_some((Verdict::End, 0)),
            self.undo.map(|revision| (Verdict::Undo { revision }, 0)),
            self.paper.then_some((Verdict::Paper, 0)),
            self.round.map(|motion| match motion {
                Motion::Round { number, row } => (Verdict::Round { number, row }, 0),
                Motion::Stop => (Verdict::End, 0),
            }),
        ];
        match Vec::from_iter(verdicts.into_iter().flatten())[..] {
            [(verdict, needed)] if seats.len() == needed => Ok(Ruling {
                evidence: self.evidence.clone(),
                ..Ruling::new(verdict, &self.by, &self.why)
            }),
            _ => Err(Fault::malformed(
                r#"a ruling has "adjust" or "absent":true, with "seat" or "player"; or else one of "void":true, "end":true, "paper":true, "undo" and "round""#,
            )),
        }
    }
}
