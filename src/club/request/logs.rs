//! The answers that show every hand of a game: its log and its report.

use std::io;

use super::values::{LangCode, language};
use super::{Answered, Request};
use crate::bots::genomes_of;
use crate::club::access::{Actor, Cards, Need};
use crate::club::answer::Document;
use crate::club::subject::GameId;
use crate::club::{Club, Refusal};
use crate::json::JsonLogWriter;
use crate::log::{Change, Hash, LogWriter, RecordKind};
use crate::store::Feed;
use crate::verify::{Audit, Options, Source};
use crate::web::{ReportOptions, report_data};

requests! {
    /// The hashed log, with every secret
    GetLog {
        /// The operator asks for it although its cards are in play. The log then shows that she did.
        include_running: Option<bool>,
    }

    /// The data of a game's report, once it is over
    GetReport { lang: Option<LangCode> }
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

impl Request for GetReport {
    type About = GameId;
    type Answer = Document;
    const NEED: Need = Need::Follow;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        club.may_see(actor, id, Cards::All)?;
        let (log, genomes) = (club.store.log(id)?, club.store.records_of(RecordKind::Genome)?);
        let file = LogWriter::new(Vec::new())
            .and_then(|mut writer| writer.game(&log).and_then(|()| writer.finish()))
            .map_err(Refusal::failed)?;
        // This club made the bots' moves itself, and a report must be quick.
        let mut audit = Audit::new(Options { no_bots: true, ..Options::default() });
        audit.check(Source::reader("game.amlog", &file[..]), |_| {});
        let options = ReportOptions { lang: language(&self.lang), ..ReportOptions::default() };
        let data = report_data(&log, &genomes, &audit.finish(), None, &options);
        Ok(Document { media_type: "application/json", bytes: data.into() })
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
