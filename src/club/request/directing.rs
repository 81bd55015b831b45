//! What a director does to one game: seats, tokens, rulings and its end.

use super::values::{BotName, Head, UnreadMotion, Whole};
use super::{Answered, Request};
use crate::club::access::{Actor, Need};
use crate::club::answer::Stored;
use crate::club::subject::GameId;
use crate::club::{Club, ClubError, Refusal};
use crate::lang::Lang;
use crate::log::{Change, Fault, GameLog, Player, Ruling, Verdict, disallowed};
use crate::paper::Motion;
use crate::rules::{Points, Seat};
use crate::store::{Instruction, Outcome};
use crate::tournament::{Evening, Grounds, called};

/// A request with the keys that make it safe to repeat.
pub(crate) trait Decision: Request<Answer = Stored> {
    /// The revision that the game must be at, and the request's name.
    #[cfg(feature = "cli")]
    fn guard(&mut self, revision: Option<u64>, command_id: Option<String>);

    fn instruction(&self, change: Change) -> Instruction;
}

/// serde cannot both flatten a struct and refuse unknown keys.
macro_rules! decisions {
    ($($(#[$meta:meta])* $name:ident { $($fields:tt)* })*) => {$(
        requests! {
            $(#[$meta])*
            #[derive(Default, serde::Serialize)]
            $name {
                $($fields)*
                /// Nothing is changed unless the game is at this revision.
                revision: Option<Whole>,
                /// The head at that revision.
                head: Option<Head>,
                /// Names the request, so that repeating it makes the change once.
                command_id: Option<String>,
            }
        }

        impl Decision for $name {
            #[cfg(feature = "cli")]
            fn guard(&mut self, revision: Option<u64>, command_id: Option<String>) {
                (self.revision, self.command_id) = (revision.map(Whole), command_id);
            }

            fn instruction(&self, change: Change) -> Instruction {
                Instruction {
                    expected_revision: self.revision.as_ref().map(|revision| revision.0),
                    expected_head: self.head.as_ref().map(|head| head.0),
                    command_id: self.command_id.clone(),
                    ..change.into()
                }
            }
        }
    )*};
}

decisions! {
    /// Put a person or a bot in a seat
    SeatPlayer {
        name: Option<String>,
        bot: Option<BotName>,
        /// With `why`, it declares a substitute, which a tournament requires. A director's own name is used.
        by: Option<String>,
        why: Option<String>,
    }

    /// Replace a seat's token
    RevokeSeat {}

    /// Replace the spectators' token
    RevokeSpectators {}

    /// End a running game unfinished
    AbandonGame { reason: Option<String>, }

    /// Adjust a score, mark a player absent, end or void the game, or undo a ruling
    Rule {
        /// The operator must say who decided. A director's own name is used.
        by: Option<String>,
        why: String,
        adjust: Option<Points>,
        absent: Option<bool>,
        /// Whom `adjust` or `absent` is about.
        seat: Option<Seat>,
        /// The same, by name.
        player: Option<String>,
        void: Option<bool>,
        end: Option<bool>,
        /// The revision of a ruling.
        undo: Option<Whole>,
        /// The table goes on with real cards.
        paper: Option<bool>,
        round: Option<UnreadMotion>,
        /// A typed round.
        evidence: Option<String>,
        /// Sets its tournament's closing aside, if there is one. Close it again afterwards.
        appeal: Option<bool>,
    }
}

impl Club {
    pub(super) fn decide(
        &self,
        actor: &Actor,
        id: &GameId,
        instruction: Instruction,
    ) -> Result<Stored, Refusal> {
        self.decide_by(Club::instruct, actor, id, instruction)
    }

    fn decide_by(
        &self,
        way: fn(&Club, &str, &Instruction) -> Result<Outcome, ClubError>,
        actor: &Actor,
        id: &GameId,
        instruction: Instruction,
    ) -> Result<Stored, Refusal> {
        let names_her = matches!(instruction.change, Change::Ruling(_) | Change::Substitute { .. });
        let actor = actor.name().filter(|_| !names_her).map(str::to_owned);
        let stored = way(self, id, &Instruction { actor, ..instruction })?.try_into()?;
        self.wake(id);
        self.host.boards.forget();
        Ok(stored)
    }

    /// Adds the way in to a seat, if `is_still` holds of whoever sits there.
    fn with_way_in(
        &self,
        stored: Stored,
        actor: &Actor,
        (id, seat): &(GameId, Seat),
        is_still: impl Fn(&Player) -> bool,
    ) -> Result<Stored, Refusal> {
        let Some(tokens) = self.tokens()? else { return Ok(stored) };
        let (token, link) =
            self.store.read(id, |log| match is_still(&log.players()[seat.index()]) {
                true => (actor.token_for(&tokens, log, *seat), tokens.link_to_seat(log, *seat)),
                false => (None, None),
            })?;
        Ok(Stored { token: Some(token), link, ..stored })
    }
}

impl Request for SeatPlayer {
    type About = (GameId, Seat);
    type Answer = Stored;
    const NEED: Need = Need::Direct;

    fn carry_out(self, club: &Club, actor: &Actor, about: &(GameId, Seat)) -> Answered<Self> {
        let (id, seat, name) = (&about.0, about.1, &self.name);
        let bot = self.bot.as_ref().and_then(|BotName(name)| name.as_deref());
        if name.is_none() && bot.is_none() {
            Err(disallowed!(
                "say who is to sit there, with name or bot",
                "si hvem som skal sitte der"
            ))?;
        }
        if bot.is_none() {
            club.may_seat_person(actor, id, seat)?;
        }
        let bot = bot.map(|name| club.named_bot(name, "bot")).transpose()?;
        let (player, change) = if self.by.is_some() || self.why.is_some() {
            let player = club.substitute(id, seat, name.as_deref(), bot.as_ref())?;
            let Grounds { by, why } =
                actor.grounds(self.by.clone(), self.why.clone().unwrap_or_default());
            (player.clone(), Change::Substitute { seat, player, by, why })
        } else {
            let bot = bot.map(|bot| club.enlist_in(id, &bot)).transpose()?;
            let player = Player { name: name.clone(), ..bot.unwrap_or_default() };
            (player.clone(), Change::Player { seat, player })
        };
        let stored = club.decide(actor, id, self.instruction(change))?;
        // After a repeated request, the seat may be a later player's.
        club.with_way_in(stored, actor, about, |now| *now == player)
    }
}

impl Request for RevokeSeat {
    type About = (GameId, Seat);
    type Answer = Stored;
    const NEED: Need = Need::Direct;

    fn carry_out(self, club: &Club, actor: &Actor, about: &(GameId, Seat)) -> Answered<Self> {
        let instruction = self.instruction(Change::Revoke { seat: Some(about.1) });
        club.with_way_in(club.decide(actor, &about.0, instruction)?, actor, about, |_| true)
    }
}

impl Request for RevokeSpectators {
    type About = GameId;
    type Answer = Stored;
    const NEED: Need = Need::Direct;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let stored = club.decide(actor, id, self.instruction(Change::Revoke { seat: None }))?;
        let Some(tokens) = club.tokens()? else { return Ok(stored) };
        Ok(Stored {
            token: Some(Some(club.store.read(id, |log| tokens.of_spectators(log))?)),
            ..stored
        })
    }
}

impl Request for AbandonGame {
    type About = GameId;
    type Answer = Stored;
    const NEED: Need = Need::Direct;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let reason = self.reason.clone().unwrap_or_default();
        club.decide(actor, id, self.instruction(Change::Abandon { reason }))
    }
}

impl Request for Rule {
    type About = GameId;
    type Answer = Stored;
    const NEED: Need = Need::Direct;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let evening = club.evening_of(id)?;
        let verdict = club.store.read(id, |log| self.verdict(log, evening.as_deref()))??;
        let Grounds { by, why } = actor.grounds(self.by.clone(), self.why.clone());
        let ruling = Ruling { evidence: self.evidence.clone(), ..Ruling::new(verdict, by, why) };
        let way = if self.appeal == Some(true) { Club::appeal } else { Club::instruct };
        club.decide_by(way, actor, id, self.instruction(Change::Ruling(ruling)))
    }
}

impl Rule {
    fn verdict(&self, log: &GameLog, evening: Option<&Evening>) -> Result<Verdict, Fault> {
        let named = self.player.as_deref().map(|name| {
            evening
                .and_then(|evening| seat_credited(evening, log.id(), name))
                .map_or_else(|| seat_named(log, name), Ok)
        });
        let seats: Vec<_> = self.seat.into_iter().chain(named.transpose()?).collect();
        let seat = seats.first().copied().unwrap_or_default();
        let round = self.round.as_ref().map(|round| round.read(log)).transpose()?;
        let asked = |flag: Option<bool>, verdict| flag.unwrap_or_default().then_some(verdict);
        let verdicts = [
            self.adjust.map(|points| Verdict::Adjust { seat, points }),
            asked(self.absent, Verdict::Absent { seat }),
            asked(self.void, Verdict::Void),
            asked(self.end, Verdict::End),
            asked(self.paper, Verdict::Paper),
            self.undo.as_ref().map(|&Whole(revision)| Verdict::Undo { revision }),
            round.map(|motion| match motion {
                Motion::Round { number, row } => Verdict::Round { number, row },
                Motion::Stop => Verdict::End,
            }),
        ];
        let needs_seat =
            |verdict| matches!(verdict, Verdict::Adjust { .. } | Verdict::Absent { .. });
        match Vec::from_iter(verdicts.into_iter().flatten())[..] {
            [verdict] if seats.len() == usize::from(needs_seat(verdict)) => Ok(verdict),
            _ => Err(Fault::malformed(
                r#"a ruling has "adjust" or "absent":true, with "seat" or "player"; or else one of "void":true, "end":true, "paper":true, "undo" and "round""#,
            )),
        }
    }
}

/// The seat whose result is this member's, which after a rename or a swap the game's own names do not tell.
fn seat_credited(evening: &Evening, game: &str, id_or_name: &str) -> Option<Seat> {
    let member = evening.member_called(id_or_name).ok()?;
    let mut tables =
        evening.rounds().iter().flat_map(|round| round.tables.iter().zip(evening.credited(round)));
    let (_, seats) = tables.find(|(table, _)| table.game == game)?;
    Seat::new(seats.iter().position(|&seat| seat == Some(member))?)
}

/// The seat of the one player who is called so, or else was at the start. A seat without a name has one in each language.
fn seat_named(log: &GameLog, name: &str) -> Result<Seat, Fault> {
    let setup = log.header().setup();
    let labels = |players: &[Player], lang| {
        Vec::from_iter(
            setup.rules.seats().zip(players).map(|(seat, player)| player.label(seat, lang)),
        )
    };
    let lists = [log.players(), &setup.players]
        .into_iter()
        .flat_map(|players| [Lang::English, Lang::Norwegian].map(|lang| labels(players, lang)));
    let found = lists.map(|names| called(name, names.iter())).find(|found| !found.is_empty());
    let quoted = labels(log.players(), Lang::English).into_iter().map(|name| format!("{name:?}"));
    let names = Vec::from_iter(quoted).join(", ");
    match found.as_deref() {
        Some(&[seat]) => Ok(Seat::new(seat).expect("it is one of the table's")),
        Some(_) => Err(disallowed!(
            "several players are called {name:?}; from seat 0, the players are {names}",
            "flere spillere heter {name:?}; fra plass 0 er spillerne {names}"
        )),
        None => Err(disallowed!(
            "nobody here is called {name:?}; from seat 0, the players are {names}",
            "ingen her heter {name:?}; fra plass 0 er spillerne {names}"
        )),
    }
}
