//! The steps of a tournament that is run round by round, and what is read of it.

use std::num::NonZeroUsize;
use std::time::Duration;

use serde::Serialize;

use super::values::{
    DeviceId, LangCode, OnPaper, PairingName, ScoringName, SecretKey, SecretSeed, language,
};
use super::{Answered, NewClock, Request};
use crate::club::access::{Actor, Guest, Holder, Need};
use crate::club::answer::*;
use crate::club::board::version_of;
use crate::club::subject::{MemberName, MemberNumber, TournamentName};
use crate::club::{Club, ClubError, Desk, Refusal};
use crate::log::BotPin;
use crate::rules::Rules;
use crate::spreadsheet::Table;
use crate::store::StoreError;
use crate::tournament::evening::Overview;
use crate::tournament::{Evening, Ranking, Season, Terms};
use crate::web::blank_sheets::blank_pages;

pub(crate) const WORKBOOK: &str =
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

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
        /// Every table's.
        clock: Option<NewClock>,
        /// Only the operator may choose it.
        secret: Option<SecretSeed>,
        key: Option<SecretKey>,
    }

    /// Leave a player out of the rounds to come
    #[derive(Serialize)]
    Withdraw { player: MemberName }

    /// Fix who is in the next round, and sign that
    #[derive(Serialize)]
    CallRoll {
        r#final: Option<bool>,
        /// Takes back the roll call that waits for its dice. It needs `why`, and from the operator `by`.
        again: Option<bool>,
        by: Option<String>,
        why: Option<String>,
        key: Option<SecretKey>,
    }

    /// Give two players who had each other's chairs the results that they played for
    #[derive(Serialize)]
    Swap {
        players: Vec<MemberName>,
        /// By default the last.
        round: Option<u32>,
        /// Sets the closing aside, if there is one.
        appeal: Option<bool>,
        by: Option<String>,
        why: String,
    }

    /// Call a tournament off, so that it counts in no season
    #[derive(Serialize)]
    Cancel {
        /// Lets it count after all.
        undo: Option<bool>,
        by: Option<String>,
        why: String,
        key: Option<SecretKey>,
    }

    /// The standings as a workbook for Excel
    GetResults { lang: Option<LangCode> }

    /// The season as a workbook for Excel
    GetSeasonResults { best: Option<NonZeroUsize>, lang: Option<LangCode> }

    /// Seat and deal the next round. Without dice it asks the players' phones, which takes up to five seconds
    #[derive(Serialize)]
    Draw {
        /// At least eight dice.
        outside_value: Option<String>,
        r#final: Option<bool>,
        /// Makes a draw from phones safe to repeat.
        round: Option<usize>,
        /// Throws away a roll call that waits for dice, and asks the phones again.
        again: Option<bool>,
    }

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

steps! {
    Withdraw: Direct -> Attendance, |Withdraw { player }, club, _, name| {
        club.step(name, |desk| desk.withdraw(&player))
    }

    CallRoll: Direct -> RollCall, |CallRoll { r#final, again, by, why, key }, club, actor, name| {
        let (is_final, grounds) = (r#final.unwrap_or_default(), actor.grounds(by, why.unwrap_or_default()));
        club.signing(actor, key)?.step(name, |desk| match again {
            Some(true) => desk.roll_call_again(is_final, &grounds),
            _ => desk.roll_call(is_final),
        })
    }

    Swap: Direct -> Overview, |Swap { players, round, appeal, by, why }, club, actor, name| {
        let [one, other] = &players[..] else { return Err(Refusal::malformed("players: expected two")) };
        let (is_appeal, grounds) = (appeal.unwrap_or_default(), actor.grounds(by, why));
        Ok(club.step(name, |desk| desk.swap([one, other], round, is_appeal, &grounds))?.overview())
    }

    Cancel: Direct -> Sealed, |Cancel { undo, by, why, key }, club, actor, name| {
        let grounds = actor.grounds(by, why);
        club.sealing(actor, key, name, |desk| desk.cancel(undo != Some(true), &grounds))
    }

    GetResults: Read + IS_HEAVY -> Document, |GetResults { lang }, club, _, name| {
        workbook(&club.desk(name).ranking()?.table(language(&lang)))
    }

    Draw: Direct -> NewRound, |Draw { outside_value, r#final, round, again }, club, actor, name| {
        let (is_final, by) = (r#final.unwrap_or_default(), Some("the operator".into()));
        let again = (again == Some(true)).then(|| actor.grounds(by, "the phones are asked again".into()));
        let drawn = club.step(name, |desk| match &outside_value {
            Some(dice) => desk.draw(dice, is_final),
            None => desk.draw_from_phones(round, is_final, again.as_ref()),
        })?;
        drawn.round().tables.iter().for_each(|table| club.wake(&table.game));
        Ok(NewRound::from(&drawn))
    }

    CloseTournament: Direct -> Sealed, |CloseTournament { key }, club, actor, name| {
        club.sealing(actor, key, name, |desk| desk.close())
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
            let own = OwnPart {
                key: member.key,
                member,
                label: made.labels[number.0].clone(),
                is_called,
                games: games.to_vec(),
                devices,
            };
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
            clock: self.clock.map(|clock| clock.grant(club)).transpose()?,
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
            cancelled: evening.is_cancelled(),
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

impl Request for GetSeasonResults {
    type About = ();
    type Answer = Document;
    const NEED: Need = Need::Read;
    const IS_HEAVY: bool = true;

    fn carry_out(self, club: &Club, _: &Actor, (): &()) -> Answered<Self> {
        workbook(&club.season(self.best)?.table(language(&self.lang)))
    }
}

fn workbook(table: &Table) -> Result<Document, Refusal> {
    Ok(Document { media_type: WORKBOOK, bytes: table.to_xlsx().map_err(Refusal::failed)? })
}

impl Club {
    fn sealing(
        &self,
        actor: &Actor,
        key: Option<SecretKey>,
        name: &str,
        close: impl FnOnce(Desk<'_>) -> Result<Closed, ClubError>,
    ) -> Result<Sealed, Refusal> {
        // A server's own key does not take the place of the one that the players know.
        let own = self.key_of(&*self.evening_named(name)?)?.or_else(|| self.key.clone());
        let club = Club { key: own, ..self.clone() }.signing(actor, key)?;
        let Closed { head, key, ranking, is_new, replaces } = club.step(name, close)?;
        Ok(Sealed {
            head,
            key: key.to_string(),
            ranking: Relayed::Own(ranking),
            new: is_new,
            replaces,
        })
    }

    pub(super) fn step<T>(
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

    pub(super) fn entered(
        &self,
        bot: Option<String>,
        place: &str,
    ) -> Result<Option<BotPin>, Refusal> {
        bot.map(|name| Ok(self.enter_bot(&self.named_bot(&name, place)?)?)).transpose()
    }

    fn links(&self, evening: &Evening) -> Result<Links, Refusal> {
        let (tokens, labels) = (self.served_tokens()?, evening.labels());
        let people =
            evening.members().iter().enumerate().filter(|(_, member)| member.bot.is_none());
        let players = people.map(|(number, member)| PlayerLink {
            id: member.id.clone(),
            name: member.name.clone(),
            label: labels[number].clone(),
            token: tokens.of_guest(evening, Guest::Player(MemberNumber(number))),
        });
        Ok(Links {
            projector: tokens.of_guest(evening, self.projector_of(evening)?),
            players: players.collect(),
        })
    }
}
