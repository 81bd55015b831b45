//! The steps of a tournament that is run round by round, and what is read of it.

use std::num::NonZeroUsize;
use std::time::Duration;

use serde::Serialize;

use super::values::{
    DeviceId, LangCode, OnPaper, PairingName, ScoringName, SecretKey, SecretSeed, language,
};
use super::{Answered, Request};
use crate::club::access::{Actor, Guest, Holder, Need};
use crate::club::answer::*;
use crate::club::board::version_of;
use crate::club::subject::{MemberName, MemberNumber, TournamentName};
use crate::club::{Club, ClubError, Desk, Refusal};
use crate::log::BotPin;
use crate::rules::Rules;
use crate::store::StoreError;
use crate::tournament::evening::Overview;
use crate::tournament::{Arrival, Entrant, Evening, Ranking, Season, Terms, read_roster};
use crate::web::blank_sheets::blank_pages;

requests! {
    /// Commit to a tournament's terms and secret
    #[derive(Serialize)]
    OpenTournament {
        name: String,
        regler: Option<Rules>,
        scoring: Option<ScoringName>,
        pairing: Option<PairingName>,
        /// A bot for the empty seats.
        fill: Option<String>,
        paper: Option<OnPaper>,
        /// Only the operator may choose it.
        secret: Option<SecretSeed>,
        key: Option<SecretKey>,
    }

    /// Let players in
    #[derive(Serialize)]
    CheckIn { players: Vec<Newcomer> }

    #[derive(Serialize)]
    Newcomer {
        name: String,
        /// Her member number.
        id: Option<String>,
        bot: Option<String>,
    }

    /// Leave a player out of the rounds to come
    #[derive(Serialize)]
    Withdraw { player: MemberName }

    /// Fix who is in the next round, and sign that
    #[derive(Serialize)]
    CallRoll { r#final: Option<bool>, key: Option<SecretKey> }

    /// Seat and deal the next round
    #[derive(Serialize)]
    Draw { outside_value: String, r#final: Option<bool> }

    /// Make the standings final, and seal them
    #[derive(Serialize)]
    CloseTournament { key: Option<SecretKey> }

    /// Set how long the present round has left
    SetTimer { minutes: Option<u16> }

    /// Replace a player's token, and those of her seats
    NewLink { player: MemberName }

    /// The tokens of the players and the projector
    GetLinks {}

    /// Every tournament, oldest first
    ListTournaments {}

    /// A tournament's players and rounds
    GetTournament {}

    /// The standings so far
    GetStandings {}

    /// The closed tournaments, added up
    GetSeason {
        /// Only so many of each player's count.
        best: Option<NonZeroUsize>,
    }

    /// A closed tournament's file
    #[derive(Serialize)]
    GetTournamentLog {}

    /// The last round's blank score sheets
    GetSheets { lang: Option<LangCode> }

    /// A tournament as its pages draw it
    GetBoard {
        /// That of the last answer.
        version: Option<String>,
        /// A player's device is logged, and shown to her.
        device: Option<DeviceId>,
    }
}

/// Let in the players of a CSV or .xlsx file
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct CheckInRoster(pub(crate) Vec<u8>);

/// Implements requests about one tournament.
macro_rules! steps {
    ($($name:ident: $need:ident $(+ $quality:ident)? -> $answer:ty, |$this:pat_param, $club:ident, $actor:pat_param, $about:ident| $work:block)*) => {$(
        impl Request for $name {
            type About = TournamentName;
            type Answer = $answer;
            const NEED: Need = Need::$need;
            $(const $quality: bool = true;)?

            fn carry_out(self, $club: &Club, $actor: &Actor, $about: &TournamentName) -> Answered<Self> {
                let $this = self;
                $work
            }
        }
    )*};
}

steps! {
    CheckIn: Direct -> Attendance, |CheckIn { players }, club, _, name| {
        let arrival = |(place, Newcomer { name, id, bot })| {
            Ok(Arrival { name, id, bot: club.entered(bot, &format!("players[{place}].bot"))? })
        };
        let arrivals: Vec<_> = players.into_iter().enumerate().map(arrival).collect::<Result<_, Refusal>>()?;
        club.step(name, |desk| desk.check_in(&arrivals))
    }

    CheckInRoster: Direct -> Attendance, |CheckInRoster(file), club, _, name| {
        let arrival = |Entrant { line, name, id, bot }| {
            Ok(Arrival { name, id, bot: club.entered(bot, &format!("line {line}"))? })
        };
        let arrivals: Vec<_> = read_roster(&file[..])?.into_iter().map(arrival).collect::<Result<_, Refusal>>()?;
        club.step(name, |desk| desk.check_in(&arrivals))
    }

    Withdraw: Direct -> Attendance, |Withdraw { player }, club, _, name| {
        club.step(name, |desk| desk.withdraw(&player))
    }

    CallRoll: Direct -> RollCall, |CallRoll { r#final, key }, club, actor, name| {
        club.signing(actor, key)?.step(name, |desk| desk.roll_call(r#final.unwrap_or_default()))
    }

    Draw: Direct -> NewRound, |Draw { outside_value, r#final }, club, _, name| {
        let drawn = club.step(name, |desk| desk.draw(&outside_value, r#final.unwrap_or_default()))?;
        drawn.round().tables.iter().for_each(|table| club.wake(&table.game));
        Ok(NewRound::from(&drawn))
    }

    CloseTournament: Direct -> Sealed, |CloseTournament { key }, club, actor, name| {
        // A server's own key does not take the place of the one that the players know.
        let own = club.key_of(&*club.evening_named(name)?)?.or_else(|| club.key.clone());
        let club = Club { key: own, ..club.clone() }.signing(actor, key)?;
        let Closed { head, key, ranking, is_new } = club.step(name, |desk| desk.close())?;
        Ok(Sealed { head, key: key.to_string(), ranking: Relayed::Own(ranking), new: is_new })
    }

    SetTimer: Direct -> Overview, |SetTimer { minutes }, club, _, name| {
        let left = minutes.map(|minutes| Duration::from_secs(60 * u64::from(minutes)));
        Ok(club.step(name, |desk| desk.set_timer(left))?.overview())
    }

    NewLink: Direct -> Links, |NewLink { player }, club, _, name| {
        club.links(&club.step(name, |desk| desk.replace_link(&player))?)
    }

    GetLinks: Direct -> Links, |_, club, _, name| { club.links(&club.desk(name).evening()?) }

    GetTournament: Read -> Overview, |_, club, _, name| { Ok(club.desk(name).evening()?.overview()) }

    GetStandings: Read -> Ranking, |_, club, _, name| { Ok(club.desk(name).ranking()?) }

    // Its players may have it too, since it is theirs to check.
    GetTournamentLog: Follow + IS_HEAVY -> Document, |_, club, _, name| {
        let mut bytes = Vec::new();
        club.desk(name).write_evidence(&mut bytes)?;
        Ok(Document { media_type: "application/octet-stream", bytes })
    }

    GetSheets: Direct + IS_HEAVY -> Document, |GetSheets { lang }, club, _, name| {
        let evening = club.desk(name).evening()?;
        let tables = evening.rounds().last().into_iter().flat_map(|round| &round.tables);
        let logs = tables.map(|table| club.store.log(&table.game));
        let games: Vec<_> = logs.filter(|log| !matches!(log, Err(StoreError::Erased(_)))).collect::<Result<_, _>>()?;
        let bytes = blank_pages(&games, language(&lang)).into();
        Ok(Document { media_type: "text/html; charset=utf-8", bytes })
    }

    GetBoard: Follow + LEADS_TO_SEAT -> Polled, |asked, club, actor, name| { asked.poll(club, actor, name) }
}

impl GetBoard {
    fn poll(self, club: &Club, actor: &Actor, name: &TournamentName) -> Answered<Self> {
        let made = club.board(name)?;
        let common = made.common.clone();
        let (version, board) = if let &Actor::Player(_, number) = actor {
            let (evening, (is_called, games)) = (&made.evening, made.of(number));
            let member = evening.members().get(number.0).ok_or(Refusal::Unauthorized)?.clone();
            let device = self.device.as_ref().map(|DeviceId(id)| id.as_str());
            let holder = Holder::member(evening, number);
            let link = club.served_tokens()?.of_guest(evening, Guest::Player(number));
            club.note_device(holder, &link, device)?;
            let seats = games.iter().map(|own| Holder::seat(&own.game, own.seat));
            let devices = club.devices(&Vec::from_iter(seats.chain([holder])), device)?;
            let own = OwnPart { member, is_called, games: games.to_vec(), devices };
            (version_of(&(made.common_version, &own)), Board::Player(PlayerBoard { common, own }))
        } else {
            (made.room_version, Board::Room(RoomBoard { common, room: made.room.clone() }))
        };
        let version = format!("{version:.16}");
        let board = (self.version.as_ref() != Some(&version)).then_some(board);
        Ok(Polled { board, now: club.now(), version })
    }
}

impl Request for OpenTournament {
    type About = ();
    type Answer = Opened;
    const NEED: Need = Need::Direct;
    const STATUSES: &[u16] = &[200, 201];

    fn carry_out(self, club: &Club, actor: &Actor, (): &()) -> Answered<Self> {
        if self.secret.is_some() {
            actor.be_operator()?;
        }
        let terms = Terms {
            name: self.name,
            rules: self.regler.unwrap_or(Rules::STANDARD),
            scoring: self.scoring.map(|name| name.0).unwrap_or_default(),
            pairing: self.pairing.map(|name| name.0).unwrap_or_default(),
            fill: club.entered(self.fill, "fill")?,
            paper: self.paper.and_then(|paper| paper.0),
        };
        Ok(club
            .signing(actor, self.key)?
            .open_tournament(&terms, self.secret.map(|secret| secret.0))?)
    }

    fn status(opened: &Opened) -> u16 {
        if opened.is_new { 201 } else { 200 }
    }
}

impl Request for ListTournaments {
    type About = ();
    type Answer = Tournaments;
    const NEED: Need = Need::Read;

    fn carry_out(self, club: &Club, _: &Actor, (): &()) -> Answered<Self> {
        let listed = |evening: &Evening| ListedTournament {
            name: evening.name().into(),
            time: evening.opening().time(),
            players: evening.members().len(),
            rounds: evening.rounds().len(),
            closed: evening.is_closed(),
        };
        Ok(Tournaments { tournaments: club.tournaments()?.iter().map(listed).collect() })
    }
}

impl Request for GetSeason {
    type About = ();
    type Answer = Season;
    const NEED: Need = Need::Read;
    const IS_HEAVY: bool = true;

    fn carry_out(self, club: &Club, _: &Actor, (): &()) -> Answered<Self> {
        Ok(club.season(self.best)?)
    }
}

impl Club {
    fn step<T>(
        &self,
        name: &str,
        work: impl FnOnce(Desk<'_>) -> Result<T, ClubError>,
    ) -> Result<T, Refusal> {
        let done = work(self.desk(name));
        self.host.boards.forget();
        Ok(done?)
    }

    fn signing(&self, actor: &Actor, key: Option<SecretKey>) -> Result<Club, Refusal> {
        let Some(SecretKey(key)) = key else { return Ok(self.clone()) };
        actor.be_operator().map(|()| self.clone().with_key(key))
    }

    fn entered(&self, bot: Option<String>, place: &str) -> Result<Option<BotPin>, Refusal> {
        bot.map(|name| Ok(self.enter_bot(&self.named_bot(&name, place)?)?)).transpose()
    }

    fn links(&self, evening: &Evening) -> Result<Links, Refusal> {
        let tokens = self.served_tokens()?;
        let people =
            evening.members().iter().enumerate().filter(|(_, member)| member.bot.is_none());
        let players = people.map(|(number, member)| PlayerLink {
            id: member.id.clone(),
            name: member.name.clone(),
            token: tokens.of_guest(evening, Guest::Player(MemberNumber(number))),
        });
        Ok(Links {
            projector: tokens.of_guest(evening, self.projector_of(evening)?),
            players: players.collect(),
        })
    }
}
