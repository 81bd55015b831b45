use std::io::{self, Write};

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::write::Source;
use crate::deal::{Deal, Deals};
use crate::engine::{Action, Event, Game};
use crate::log::{Change, GameLog};
use crate::rules::Seat;

/// What a transcript shows.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TranscriptOptions {
    /// Stops after this step.
    pub until: Option<u64>,
    /// Shows only what this seat knew: no seed, no other seat's discard, legal actions or view.
    pub seat: Option<Seat>,
    /// Adds the legal actions before each action (`lovlige`) and the views after it (`visninger`).
    pub views: bool,
}

/// Writes a game as a transcript, with its events. A transcript holds moves only: no hashes,
/// receipts or rulings.
pub fn write_transcript(
    out: &mut impl Write,
    log: &GameLog,
    options: TranscriptOptions,
) -> io::Result<()> {
    let shown = || {
        log.steps().take_while(|step| {
            options.until.is_none_or(|until| step.step <= until || step.entry.action().is_none())
        })
    };
    let deals = shown().filter_map(|step| {
        if let Change::Deal(deal) = step.entry.change { Some(deal) } else { None }
    });
    write_line(out, &FirstLine { log, deals: deals.collect(), options })?;

    // A given deal's event belongs to the action that asked for it.
    let mut pending: Option<StepLine> = None;
    for step in shown() {
        match (step.entry.action(), &mut pending) {
            (Some(action), _) => {
                let line = StepLine {
                    action,
                    events: step.events.to_vec(),
                    before: step.before,
                    after: step.after,
                    options,
                };
                pending.replace(line).map_or(Ok(()), |line| write_line(out, &line))?;
            }
            (None, Some(line)) => {
                line.events.extend(&step.events);
                line.after = step.after;
            }
            (None, None) => {}
        }
    }
    pending.map_or(Ok(()), |line| write_line(out, &line))
}

fn write_line(out: &mut impl Write, line: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    out.write_all(b"\n")
}

struct FirstLine<'a> {
    log: &'a GameLog,
    deals: Vec<Deal>,
    options: TranscriptOptions,
}

impl Serialize for FirstLine<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let setup = self.log.header().setup();
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("regler", &setup.rules)?;
        match (self.options.seat, &setup.deals) {
            (Some(seat), _) => map.serialize_entry("deg", &seat)?,
            (None, Deals::Given) => map.serialize_entry("givinger", &self.deals)?,
            (None, seeded) => map.serialize_entry("frø", &Source(seeded))?,
        }
        map.serialize_entry("id", &setup.id)?;
        if setup.players.iter().any(|player| player.name.is_some()) {
            map.serialize_entry(
                "spillere",
                &setup.players.iter().map(|player| &player.name).collect::<Vec<_>>(),
            )?;
        }
        map.end()
    }
}

/// Another seat's discard, without its cards.
#[derive(serde::Serialize)]
#[serde(tag = "type", rename = "VRAK")]
struct HiddenDiscard {
    spiller: Seat,
}

struct StepLine {
    action: Action,
    events: Vec<Event>,
    before: Game,
    after: Game,
    options: TranscriptOptions,
}

impl Serialize for StepLine {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let may_see = |owner: Seat| self.options.seat.is_none_or(|seat| seat == owner);
        let mut map = out.serialize_map(None)?;
        match self.action {
            Action::Discard { seat, .. } if !may_see(seat) => {
                map.serialize_entry("handling", &HiddenDiscard { spiller: seat })?;
            }
            action => map.serialize_entry("handling", &action)?,
        }
        map.serialize_entry("hendelser", &self.events)?;
        if self.options.views {
            if self.action.seat().is_none_or(may_see) {
                map.serialize_entry("lovlige", &self.before.legal())?;
            }
            let seats = self.after.table().rules().seats().filter(|&seat| may_see(seat));
            map.serialize_entry(
                "visninger",
                &seats.map(|seat| self.after.view(seat)).collect::<Vec<_>>(),
            )?;
        }
        map.end()
    }
}
