//! A seat at its table: its view, its moves, and its marks on a score sheet.

use super::values::{DeviceId, Handling, Head, LangCode, UnreadMotion, UnreadRow, Whole, language};
use super::{Answered, Request};
use crate::bots::registry::DEFAULT_OPPONENT;
use crate::club::access::{Actor, Cards, Holder, Need};
use crate::club::answer::{Calling, ClockFace, Hint, Landing, Proof, Resumed, Scene, Seen, Stored};
use crate::club::subject::{GameId, MemberNumber};
use crate::club::{Club, Refusal};
use crate::deal::Seed;
use crate::engine::Legal;
use crate::log::clock::Wait;
use crate::log::{Change, Clock, Fault, GameLog, Hash, Mark, Signature, Status, Waiting};
use crate::rules::Seat;
use crate::store::{Feed, Instruction, Submission};
use crate::tournament::Checkpoint;
use crate::web::scene;
use crate::witness::notes::{self, ViewNote};

requests! {
    /// A seat's own view, or a spectator's
    GetView {}

    /// Make a move
    Act {
        /// The revision that the move was chosen at.
        revision: Whole,
        /// The head at that revision.
        head: Option<Head>,
        /// Unique for this seat in this game, and the same in each retry.
        command_id: String,
        handling: Handling,
        /// Needed if the seat has a key, but not for `NESTE`.
        signature: Option<Signature>,
    }

    /// Propose, confirm or dispute a round of a paper game. A director writes one
    #[derive(serde::Serialize)]
    MarkSheet {
        revision: Whole,
        head: Option<Head>,
        command_id: String,
        propose: Option<UnreadMotion>,
        confirm: Option<UnreadMotion>,
        /// Why.
        dispute: Option<String>,
        write: Option<UnreadRow>,
        /// Needed if the seat has a key.
        signature: Option<Signature>,
    }

    /// A move that a bot would make with the seat's view. Only against bots
    GetHint {}

    /// Start the clock of a table that has paused
    Resume {}

    /// Call for the director, or stop calling
    CallDirector { calling: bool }

    /// A table as its page draws it. It waits up to 2 seconds for news after `since`
    #[derive(Clone)]
    GetScene {
        since: Option<u64>,
        head: Option<Head>,
        /// Whether the page shows that the table is calling. A change of that is news too.
        calling: Option<bool>,
        lang: Option<LangCode>,
        device: Option<DeviceId>,
    }
}

/// A view without what takes the store: its wait, and the commitment that says whose key is to sign it.
type Unfinished = (Seen, Option<Wait>, Option<Hash>);

fn seen(club: &Club, log: &GameLog, actor: &Actor) -> Unfinished {
    let (seat, now) = (actor.seat(), club.now());
    let visning = log.view(seat);
    let lovlige = match log.waiting_for() {
        _ if matches!(actor, Actor::Away(..)) => None,
        Waiting::NextRound { .. } => seat.map(|_| Legal::Next),
        _ => visning.legal(),
    };
    let face = |(clock, banks): (&Clock, &[u32])| ClockFace {
        now,
        move_ms: clock.move_ms,
        banks_ms: banks.to_vec(),
        paused: log.is_paused(),
    };
    let seen = Seen {
        revision: log.revision(),
        head: log.head(),
        status: log.status(),
        visning,
        lovlige,
        deadline: None,
        clock: log.clock().zip(log.banks_ms()).map(face),
        sheet: log.sheet().cloned(),
        proof: seat.and_then(|seat| {
            Some(Proof {
                note: ViewNote::of(log, seat)?.text(),
                club: None,
                before: log.signer(seat)?.before,
            })
        }),
    };
    (seen, club.wait_in(log), log.header().commitment())
}

/// Nobody else can be wronged by a hint.
fn may_hint(log: &GameLog, seat: Seat) -> bool {
    let mut others = log.players().iter().enumerate().filter(|&(place, _)| place != seat.index());
    let first = &log.header().setup().players;
    log.header().commitment().is_none()
        && others.all(|(place, it)| it.bot.is_some() && first[place].bot.is_some())
}

impl Club {
    /// It may ask the store, so no game may be locked meanwhile.
    fn finish_view(&self, (mut seen, wait, commitment): Unfinished) -> Result<Seen, Refusal> {
        if let Some(proof) = &mut seen.proof
            && let Some(key) = self.key_for(commitment)?
        {
            (proof.note, proof.club) =
                (notes::signed(&proof.note, &key), Some(key.verifying_key().to_string()));
        }
        Ok(Seen { deadline: wait.map(|wait| self.deadline_of(wait)).transpose()?, ..seen })
    }

    fn with_checkpoint(&self, id: &GameId, stored: Stored) -> Stored {
        let commitment = self.store.read(id, |log| log.header().commitment());
        let key = commitment.ok().and_then(|commitment| self.key_for(commitment).ok()?);
        let signed = key.map(|key| Checkpoint::of_game(&key, id, stored.revision, stored.head));
        Stored { checkpoint: signed.map(|note| note.to_string()), ..stored }
    }

    /// Whose links lead to a seat.
    fn holders(&self, id: &GameId, seat: Seat) -> Result<Vec<Holder>, Refusal> {
        let mut holders = vec![Holder::seat(id, seat)];
        if let Some((place, evening)) =
            self.evening_of(id)?.and_then(|it| Some((it.place_of(id)?, it)))
        {
            let member = self.store.read(id, |log| evening.holder(place, log, seat))?;
            holders.extend(member.map(|member| Holder::member(&evening, MemberNumber(member))));
        }
        Ok(holders)
    }
}

impl Request for GetView {
    type About = GameId;
    type Answer = Seen;
    const NEED: Need = Need::Follow;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        club.may_see(actor, id, Cards::InPlay)?;
        club.finish_view(club.store.read(id, |log| seen(club, log, actor))?)
    }
}

impl Request for Act {
    type About = GameId;
    type Answer = Stored;
    const NEED: Need = Need::Play;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let seat = actor.seat().ok_or(Refusal::NeedsSeat)?;
        let action = self.handling.0.map_err(Refusal::Illegal)?;
        let submission = Submission {
            expected_head: self.head.map(|Head(head)| head),
            signature: self.signature.filter(|_| action.seat().is_some()),
            ..Submission::new(seat, action, self.revision.0, self.command_id)
        };
        let stored = club.submit(id, &submission)?.try_into()?;
        let has_duties = |log: &GameLog| {
            log.clock().is_some() || log.players().iter().any(|player| player.bot.is_some())
        };
        if club.store.peek(id, has_duties).unwrap_or(true) {
            club.wake(id);
        }
        Ok(club.with_checkpoint(id, stored))
    }

    fn has_moved(stored: &Stored) -> bool {
        stored.outcome == Landing::Applied
    }
}

impl Request for GetHint {
    type About = GameId;
    type Answer = Hint;
    const NEED: Need = Need::Play;
    const IS_HEAVY: bool = true;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let seat = actor.seat().ok_or(Refusal::NeedsSeat)?;
        let (view, revision, may) = club
            .store
            .read(id, |log| (log.view(Some(seat)), log.revision(), may_hint(log, seat)))?;
        if !may || !view.is_to_act() {
            return Err(Refusal::NoHint);
        }
        // The game's own key is left out of it, so the view is all that the hint can tell of.
        let decision =
            club.named_bot(DEFAULT_OPPONENT, "bot")?.decide(&view, &Seed::for_simulation(0));
        Ok(Hint { revision, handling: decision.map_err(Refusal::failed)?.action })
    }
}

impl MarkSheet {
    fn mark(&self, seat: Option<Seat>, log: &GameLog) -> Result<Mark, Fault> {
        Ok(match (seat, &self.propose, &self.confirm, &self.dispute, &self.write) {
            (Some(seat), Some(asked), None, None, None) => {
                match log.sheet().is_some_and(|sheet| sheet.house().unconfirmed) {
                    true => Mark::Keep { seat, motion: asked.read(log)? },
                    false => Mark::Propose { seat, motion: asked.read(log)? },
                }
            }
            (Some(seat), None, Some(asked), None, None) => {
                Mark::Confirm { seat, motion: asked.read(log)? }
            }
            (Some(seat), None, None, Some(why), None) => Mark::Dispute { seat, why: why.clone() },
            (None, None, None, None, Some(row)) => Mark::Write(row.read(log)?),
            _ => Err(Fault::malformed(
                r#"a seat sends one of "propose", "confirm" and "dispute", and a director "write""#,
            ))?,
        })
    }
}

impl Request for MarkSheet {
    type About = GameId;
    type Answer = Stored;
    const NEED: Need = Need::TakePart;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let mark = club.store.read(id, |log| self.mark(actor.seat(), log))??;
        let instruction = Instruction {
            expected_revision: Some(self.revision.0),
            expected_head: self.head.map(|Head(head)| head),
            command_id: Some(self.command_id),
            actor: actor.name().map(str::to_owned),
            signature: self.signature,
            ..Change::Sheet(mark).into()
        };
        Ok(club.with_checkpoint(id, club.instruct(id, &instruction)?.try_into()?))
    }
}

impl Request for Resume {
    type About = GameId;
    type Answer = Resumed;
    // Any player may, since the table may be waiting for another who is still away.
    const NEED: Need = Need::TakePart;

    fn carry_out(self, club: &Club, _: &Actor, id: &GameId) -> Answered<Self> {
        let resumed = club.resume(id)?.is_some();
        club.wake(id);
        Ok(Resumed { resumed })
    }
}

impl Request for CallDirector {
    type About = GameId;
    type Answer = Calling;
    const NEED: Need = Need::TakePart;

    fn carry_out(self, club: &Club, _: &Actor, id: &GameId) -> Answered<Self> {
        club.store.read(id, |_| ())?;
        club.set_calling(id, self.calling)?;
        Ok(Calling { calling: self.calling })
    }
}

impl GetScene {
    /// The revision that the page has shown, if its history is this log's.
    fn shown(&self, log: &GameLog) -> Option<u64> {
        let is_same = |own| self.head.as_ref().is_none_or(|Head(head)| *head == own);
        self.since.filter(|&since| log.head_at(since).is_some_and(is_same))
    }
}

impl Request for GetScene {
    type About = GameId;
    type Answer = Scene;
    const NEED: Need = Need::Follow;
    const IS_HEAVY: bool = true;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        club.may_see(actor, id, Cards::InPlay)?;
        let seat = actor.seat();
        seat.inspect(|&seat| club.note_page(id, seat));
        let (drawing, now, is_drawn, out_of_touch, may_hint, next) =
            club.store.read(id, |log| {
                let drawing = scene::drawing(log, seat, self.shown(log), language(&self.lang));
                let (is_drawn, may_hint) = (
                    log.header().commitment().is_some(),
                    seat.is_some_and(|seat| may_hint(log, seat)),
                );
                (
                    drawing,
                    seen(club, log, actor),
                    is_drawn,
                    club.out_of_touch(log),
                    may_hint,
                    super::tables::next_id(log),
                )
            })?;
        let (now, device) = (club.finish_view(now)?, self.device.map(|DeviceId(id)| id));
        let devices = seat.map(|seat| club.devices(&club.holders(id, seat)?, device.as_deref()));
        Ok(Scene {
            is_calling: club.is_calling(id)?,
            devices: devices.transpose()?.unwrap_or_default(),
            wishing: match now.status {
                _ if is_drawn => Vec::new(),
                Status::Running => club.wishing_to_stop(id)?,
                _ => club.offering_again(&next)?,
            },
            out_of_touch,
            may_hint,
            drawing,
            now,
            is_drawn,
        })
    }
}

/// Gives a feed to wait on if the scene would have no news.
pub(crate) struct AwaitScene(pub(crate) GetScene);

impl Request for AwaitScene {
    type About = GameId;
    type Answer = Option<Feed>;
    const NEED: Need = Need::Follow;
    const IS_HEAVY: bool = true;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        club.may_see(actor, id, Cards::InPlay)?;
        let last = club
            .store
            .read(id, |log| self.0.shown(log).filter(|&shown| shown == log.revision()))?;
        let Some(revision) = last else { return Ok(None) };
        if self.0.calling.is_some() && self.0.calling != Some(club.is_calling(id)?) {
            return Ok(None);
        }
        let mut feed = club.store.follow(id, revision)?;
        Ok(feed.page(1)?.is_empty().then_some(feed))
    }
}
