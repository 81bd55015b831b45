//! The answers that show every hand of a game: its log and its report.

use std::io;

use super::values::{LangCode, language};
use super::{Answered, Request};
use crate::bots::genomes_of;
use crate::club::access::{Actor, Cards, Need};
use crate::club::answer::{Document, ReportLinks};
use crate::club::subject::GameId;
use crate::club::{Club, Refusal};
use crate::json::JsonLogWriter;
use crate::log::{Change, GameLog, Hash, LogWriter, Record, RecordKind};
use crate::rules::Seat;
use crate::store::Feed;
use crate::verify::{Audit, Options, Report, Source};
use crate::web::{ReportOptions, reason_data, report_data, report_page};

requests! {
    /// The hashed log, with every secret
    GetLog {
        /// The operator asks for it although its cards are in play. The log then shows that she did.
        include_running: Option<bool>,
    }

    /// The same as `.amlog`, once the game is over
    GetLogFile {}

    /// The data of a game's report, once it is over
    GetReport { lang: Option<LangCode> }

    /// The same as one HTML file
    GetReportFile {
        lang: Option<LangCode>,
        /// Holds only what this seat knew.
        seat: Option<u8>,
    }

    /// A bot's reasons for the move at a revision, for the report's page
    GetReason { revision: u64 }

    /// Tokens for sending a game's report to others
    GetReportLinks {}
}

impl Request for GetLog {
    type About = GameId;
    type Answer = Download;
    const NEED: Need = Need::Follow;
    const IS_HEAVY: bool = true;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        if self.include_running.unwrap_or_default() && club.is_in_play(id)? {
            actor.be_operator()?;
            club.may_see(actor, id, Cards::InPlay)?;
            club.decide(actor, id, Change::Shown.into())?;
        } else {
            club.may_see(actor, id, Cards::All)?;
        }
        Download::begin(club, id)
    }
}

impl Request for GetLogFile {
    type About = GameId;
    type Answer = Document;
    const NEED: Need = Need::Follow;
    const IS_HEAVY: bool = true;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let (log, genomes, _) = club.for_review(actor, id)?;
        Ok(Document { media_type: "application/octet-stream", bytes: file_of(&log, &genomes)? })
    }
}

impl Club {
    /// A game that the actor may see the report of, and the one seat that her link keeps her to.
    fn for_review(
        &self,
        actor: &Actor,
        id: &GameId,
    ) -> Result<(GameLog, Vec<Record>, Option<Seat>), Refusal> {
        self.may_see(actor, id, Cards::All)?;
        let seat = if let Actor::Reviewer(_, seat) = actor { *seat } else { None };
        Ok((self.store.log(id)?, self.store.records_of(RecordKind::Genome)?, seat))
    }
}

fn file_of(log: &GameLog, genomes: &[Record]) -> Result<Vec<u8>, Refusal> {
    let write = || {
        let mut writer = LogWriter::new(Vec::new())?;
        genomes_of(log, genomes).iter().try_for_each(|genome| writer.record(genome))?;
        writer.game(log).and_then(|()| writer.finish())
    };
    write().map_err(Refusal::failed)
}

fn audit(log: &GameLog) -> Result<Report, Refusal> {
    let file = file_of(log, &[])?;
    // This club made the bots' moves itself, and a report must be quick.
    let mut audit = Audit::new(Options { no_bots: true, ..Options::default() });
    audit.check(Source::reader("game.amlog", &file[..]), |_| {});
    Ok(audit.finish())
}

impl Request for GetReport {
    type About = GameId;
    type Answer = Document;
    const NEED: Need = Need::Review;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let (log, genomes, seat) = club.for_review(actor, id)?;
        let lang = language(&self.lang);
        let options = ReportOptions { lang, seat, reasons_later: true, ..ReportOptions::default() };
        let data = report_data(&log, &genomes, &audit(&log)?, None, &options);
        Ok(Document { media_type: "application/json", bytes: data.into() })
    }
}

impl Request for GetReportFile {
    type About = GameId;
    type Answer = Document;
    const NEED: Need = Need::Review;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let (log, genomes, own) = club.for_review(actor, id)?;
        let asked = self.seat.map(|seat| {
            Seat::new(seat.into())
                .ok_or_else(|| Refusal::malformed("seats are numbered from 0 to 5"))
        });
        let (lang, seat) = (language(&self.lang), own.or(asked.transpose()?));
        let options = ReportOptions { lang, seat, ..ReportOptions::default() };
        let page = report_page(&log, &genomes, &audit(&log)?, None, &options);
        Ok(Document { media_type: "application/octet-stream", bytes: page.into() })
    }
}

impl Request for GetReason {
    type About = GameId;
    type Answer = Document;
    const NEED: Need = Need::Review;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let (log, genomes, seat) = club.for_review(actor, id)?;
        let data = reason_data(&log, &genomes, self.revision, seat);
        let data = data
            .ok_or_else(|| Refusal::malformed("this report has no bot's move at that revision"))?;
        Ok(Document { media_type: "application/json", bytes: data.into() })
    }
}

impl Request for GetReportLinks {
    type About = GameId;
    type Answer = ReportLinks;
    const NEED: Need = Need::Follow;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        club.may_see(actor, id, Cards::All)?;
        let tokens = club.served_tokens()?;
        Ok(club.store.read(id, |log| ReportLinks {
            all: tokens.of_reviewers(log, None),
            seats: (log.header().setup().rules.seats())
                .map(|seat| tokens.of_reviewers(log, Some(seat)))
                .collect(),
        })?)
    }
}

/// A log as it was at one revision, on its way out as JSON Lines.
pub(crate) struct Download {
    id: GameId,
    writer: Option<JsonLogWriter<Vec<u8>>>,
    sent: u64,
    end: (u64, Hash),
    /// Keeps the game in memory meanwhile.
    _feed: Feed,
}

impl Download {
    /// Its genomes come along, as in an export, so that the bots' moves can be audited.
    fn begin(club: &Club, id: &GameId) -> Result<Download, Refusal> {
        let (_feed, genomes) =
            (club.store.follow(id, 0)?, club.store.records_of(RecordKind::Genome)?);
        let mut writer = JsonLogWriter::new(Vec::new());
        let end = club.store.read(id, |log| {
            genomes_of(log, &genomes).iter().try_for_each(|genome| writer.record(genome))?;
            writer.header(log).map(|()| (log.revision(), log.head()))
        })?;
        let end = end.map_err(Refusal::failed)?;
        Ok(Download { id: id.clone(), writer: Some(writer), sent: 0, end, _feed })
    }

    /// Adds up to so many entries, and says whether there are more.
    pub(crate) fn write(
        &mut self,
        club: &Club,
        entries: usize,
        out: &mut Vec<u8>,
    ) -> Result<bool, Refusal> {
        let (Some(mut writer), (last, head)) = (self.writer.take(), self.end) else {
            return Ok(false);
        };
        let until = last.min(self.sent + entries as u64);
        let written = club.store.read(&self.id, |log| match log.head_at(last) == Some(head) {
            true => writer.entries(log, self.sent, until),
            false => Err(io::Error::other("the store was restored while a log was being sent")),
        })?;
        written.map_err(Refusal::failed)?;
        self.sent = until;
        if until == last {
            out.extend(writer.finish().map_err(Refusal::failed)?);
        } else {
            out.extend(std::mem::take(writer.get_mut()));
            self.writer = Some(writer);
        }
        Ok(until < last)
    }
}
