//! Tables that wait for their players, and a player's coming and going.

use super::new_game::{CreateGame, Planned};
use super::values::{AccountId, BotName, DeviceId, LangCode, OwnKey, language};
use super::{Answered, Request};
use crate::bots::registry::DEFAULT_OPPONENT;
use crate::club::access::{Actor, Holder, Need};
use crate::club::answer::{Leaving, Lobbies, Lobby, LobbySeat, OpenedTable, Seated, Stopping};
use crate::club::subject::GameId;
use crate::club::tables::{Place, WaitingTable, away_from};
use crate::club::{Club, Refusal};
use crate::deal::Seed;
use crate::json::composed;
use crate::lang::Lang;
use crate::log::{Change, GameLog, Header, Player, Signature, Status, disallowed};
use crate::rules::Seat;
use crate::web::scene::house_rules;

/// Open a table that waits for its players. A null in `spillere` is an open seat
#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(crate) struct OpenTable(CreateGame);

requests! {
    /// The tables that wait for players
    ListTables { lang: Option<LangCode> }

    /// Who has come to a table, and whether its game has started
    GetTable { lang: Option<LangCode> }

    /// Take an open seat. The last to do so starts the game
    JoinTable {
        name: String,
        /// The host's own id for her. The games of an account can be listed.
        account: Option<AccountId>,
        /// With it, a repeated request gets the same seat.
        device: Option<DeviceId>,
        /// With it she signs her moves, and the table waits a moment for her part in the shuffle.
        key: Option<OwnKey>,
    }

    /// Give the open seats to bots, and start. For a director, or at a table that plays again for any of its players
    FillTable { bot: Option<BotName> }

    /// Call off a table that has not started
    CallOffTable {}

    /// Offer the table another game, or accept the offer. It starts when every person has
    PlayAgain {
/// As for joining a table.
key: Option<OwnKey> }

    /// Let a bot play the seat
    LeaveSeat { signature: Option<Signature> }

    /// Take back the seat that one has left
    ReturnToSeat {}

    /// Say whether to stop unfinished, with the scores so far. The game ends when every person wants to
    WishToStop { stop: bool, signature: Option<Signature> }
}

impl Club {
    fn lobby(
        &self,
        log: &GameLog,
        table: Option<&WaitingTable>,
        actor: &Actor,
        lang: Lang,
    ) -> Result<Lobby, Refusal> {
        let rules = log.header().setup().rules;
        let seat = |(seat, player): (Seat, &Player)| LobbySeat {
            name: (*player != Player::default()).then(|| player.shown(seat, lang)),
            bot: player.bot.is_some(),
            taken: table.is_none_or(|table| table.places[seat.index()].is_taken),
        };
        let may_invite = table.is_some_and(|table| table.previous.is_none())
            && (actor.seat().is_some() || actor.may_direct());
        Ok(Lobby {
            id: log.id().into(),
            seats: rules.seats().zip(log.players()).map(seat).collect(),
            seat: actor.seat(),
            started: table.is_none(),
            expires: table.map(WaitingTable::expires),
            invitation: self.tokens()?.filter(|_| may_invite).map(|it| it.invitation_to(log)),
            again: table.is_some_and(|table| table.previous.is_some()),
            paper: log.sheet().is_some(),
            rules: house_rules(&rules, lang),
        })
    }

    /// The first token of a seat in a game that has started, unless the seat has had another since.
    fn first_token(
        &self,
        id: &str,
        seat: Seat,
        player: &Player,
    ) -> Result<Option<String>, Refusal> {
        let tokens = self.served_tokens()?;
        Ok(self.store.read(id, |log| {
            let is_hers =
                log.players()[seat.index()] == *player && log.revocations(Some(seat)) == 0;
            tokens.of_seat(log, seat).filter(|_| is_hers)
        })?)
    }

    fn seated(&self, table: &WaitingTable, seat: Seat) -> Result<Seated, Refusal> {
        let token =
            self.served_tokens()?.of_seat(&table.game()?, seat).ok_or(Refusal::SeatTaken)?;
        Ok(Seated { id: table.id.as_str().into(), seat, token, started: table.is_ready() })
    }

    /// A token alone must not take a seat out of play.
    fn check_wish(
        &self,
        id: &str,
        seat: Seat,
        route: &str,
        signature: Option<Signature>,
    ) -> Result<(), Refusal> {
        let signer = self
            .store
            .read(id, |log| log.signer(seat).map(|it| (it.key, it.moves.derive(route, &[0; 8]))))?;
        let holds =
            signer.is_none_or(|(key, wish)| signature.is_some_and(|it| key.has_signed(wish, &it)));
        holds.then_some(()).ok_or(Refusal::NeedsSignature)
    }

    /// Those who have offered the table of this game another, or accepted.
    pub(super) fn offering_again(&self, next: &str) -> Result<Vec<Seat>, Refusal> {
        let places = self.waiting_table(next)?.map(|table| table.places).unwrap_or_default();
        let has_come = |place: &Place| place.is_taken && place.player().bot.is_none();
        Ok(Seat::all(places.len()).filter(|seat| has_come(&places[seat.index()])).collect())
    }
}

/// All who ask for another game get the same one.
pub(super) fn next_id(log: &GameLog) -> String {
    hex::encode(&log.header().key.derive("again", 0).to_bytes()[..12])
}

impl Request for OpenTable {
    type About = ();
    type Answer = OpenedTable;
    const NEED: Need = Need::Direct;
    const STATUSES: &[u16] = &[201];

    fn carry_out(self, club: &Club, actor: &Actor, (): &()) -> Answered<Self> {
        let Planned { setup, seed, is_chosen, clock, house, accounts } =
            self.0.plan(club, actor)?;
        let opening = house.map(Change::Paper).or(clock.map(Change::Clock));
        let place = |(seat, player): (Seat, &Player)| {
            let mut place = Place::of(player.clone(), *player != Player::default());
            place.account =
                accounts.iter().find(|it| it.0 == seat && place.is_taken).map(|it| it.1);
            place
        };
        // This refuses a wrong number of players, which the zip would cut short.
        GameLog::new(Header::live(setup.clone(), seed))?;
        let places = setup.rules.seats().zip(&setup.players).map(place).collect();
        let mut table = WaitingTable::new(&setup.id, setup.rules, seed, places, opening)?;
        table.is_chosen = is_chosen;
        club.check_not_waiting(&setup.id)?;
        if is_chosen && !club.store.take_seed(&table.game()?)? {
            return Err(Refusal::SeedUsed);
        }
        let (table, tokens) = (club.open_table(table)?, club.served_tokens()?);
        let log = table.game()?;
        let token = |seat: Seat| {
            actor.token_for(&tokens, &log, seat).filter(|_| table.places[seat.index()].is_taken)
        };
        Ok(OpenedTable {
            id: log.id().into(),
            invitation: tokens.invitation_to(&log),
            tokens: setup.rules.seats().map(token).collect(),
            expires: table.expires(),
        })
    }
}

impl Request for ListTables {
    type About = ();
    type Answer = Lobbies;
    const NEED: Need = Need::Read;
    const IS_HEAVY: bool = true;

    fn carry_out(self, club: &Club, actor: &Actor, (): &()) -> Answered<Self> {
        let lobby = |table: &WaitingTable| {
            club.lobby(&table.game()?, Some(table), actor, language(&self.lang))
        };
        Ok(Lobbies {
            tables: club.waiting_tables()?.values().map(lobby).collect::<Result<_, _>>()?,
        })
    }
}

impl Request for GetTable {
    type About = GameId;
    type Answer = Lobby;
    const NEED: Need = Need::Gather;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let table = club.waiting_table(id)?;
        let log = table.as_ref().map_or_else(|| Ok(club.store.log(id)?), WaitingTable::game)?;
        club.lobby(&log, table.as_ref(), actor, language(&self.lang))
    }
}

impl Request for JoinTable {
    type About = GameId;
    type Answer = Seated;
    const NEED: Need = Need::SitDown;

    fn carry_out(self, club: &Club, _: &Actor, id: &GameId) -> Answered<Self> {
        let (name, device) = (composed(self.name.trim()), self.device.map(|DeviceId(id)| id));
        if name.is_empty() {
            Err(disallowed!("give your name", "skriv navnet ditt"))?;
        }
        let account = self.account.map(|AccountId(id)| club.account_hash(&id)).transpose()?;
        let mut place = Place::person(name.into_owned(), device.clone(), account);
        place.key = self.key.map(|OwnKey(key)| key);
        if let Some((table, seat)) = club.change_table(id, |table| table.seat(&place))? {
            return club.seated(&table, seat);
        }
        // The answer that started the game may have been lost.
        if let Some(table) = club.waiting_table(id)? {
            return club.seated(&table, table.clone().seat(&place)?);
        }
        let first = club.store.read(id, |log| log.header().setup().players.clone())?;
        for (seat, player) in Seat::all(first.len()).zip(&first).filter(|_| device.is_some()) {
            let devices = club.devices(&[Holder::seat(id, seat)], device.as_deref())?;
            if devices.first().is_some_and(|device| device.is_this)
                && let Some(token) = club.first_token(id, seat, player)?
            {
                return Ok(Seated { id: id.clone(), seat, token, started: true });
            }
        }
        Err(Refusal::TableFull)
    }
}

impl Request for FillTable {
    type About = GameId;
    type Answer = Lobby;
    const NEED: Need = Need::TakePart;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let name = self.bot.and_then(|BotName(name)| name);
        // A player could name a bot that takes the server's whole time.
        let name = name.filter(|_| actor.may_direct());
        let bot =
            club.enlist(&club.named_bot(name.as_deref().unwrap_or(DEFAULT_OPPONENT), "bot")?)?;
        club.change_table(id, |table| {
            if table.previous.is_none() && !actor.may_direct() {
                return Err(Refusal::NeedsDirector);
            }
            let open = table.places.iter_mut().filter(|place| !place.is_taken);
            open.for_each(|place| *place = Place::of(bot.clone(), true));
            Ok(())
        })?;
        GetTable { lang: None }.carry_out(club, actor, id)
    }
}

impl Request for CallOffTable {
    type About = GameId;
    type Answer = Lobbies;
    const NEED: Need = Need::Direct;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        club.call_off_table(id)?;
        ListTables { lang: None }.carry_out(club, actor, &())
    }
}

impl Request for PlayAgain {
    type About = GameId;
    type Answer = Seated;
    const NEED: Need = Need::Sit;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let (seat, old) = (actor.seat().ok_or(Refusal::NeedsSeat)?, club.store.log(id)?);
        if old.status() == Status::Running || old.header().commitment().is_some() {
            return Err(Refusal::CannotPlayAgain);
        }
        let (next, house) = (next_id(&old), old.sheet().map(|sheet| sheet.house()));
        // Where one phone keeps the score, nobody else has to answer.
        let has_one_phone = house.is_some_and(|house| house.unconfirmed);
        let place =
            |player: &Player| Place::of(player.clone(), player.bot.is_some() || has_one_phone);
        let own =
            |(seat, now): (Seat, &Player)| away_from(&old, seat).unwrap_or_else(|| now.clone());
        let players = Vec::from_iter(Seat::all(old.players().len()).zip(old.players()).map(own));
        let (places, seed) = (players.iter().map(place).collect(), Seed::random());
        let opening = house.map(Change::Paper).or(old.clock().cloned().map(Change::Clock));
        let rules = old.header().setup().rules;
        let mut table =
            WaitingTable::new(&next, rules, seed.map_err(Refusal::failed)?, places, opening)?;
        table.previous = Some(id.to_string());
        match club.open_table(table) {
            Ok(_) | Err(Refusal::IdTaken { .. }) => {}
            Err(refusal) => return Err(refusal),
        }
        // An old link must not open a seat that has since got a new player, or a new token.
        let (player, key) = (&players[seat.index()], self.key.map(|OwnKey(key)| key));
        let accepted = club.change_table(&next, |table| {
            let place = &mut table.places[seat.index()];
            (place.is_taken, place.key) = (true, place.key.or(key));
            (place.player() == *player).then_some(()).ok_or(Refusal::SeatTaken)
        })?;
        if let Some((table, ())) = accepted {
            return club.seated(&table, seat);
        }
        if let Some(table) = club.waiting_table(&next)? {
            let is_hers = table.places[seat.index()].player() == *player;
            return is_hers.then(|| club.seated(&table, seat)).ok_or(Refusal::SeatTaken)?;
        }
        let token = club.first_token(&next, seat, player)?.ok_or(Refusal::SeatTaken)?;
        club.carry_devices(id, &next, seat)?;
        Ok(Seated { id: GameId(next), seat, token, started: true })
    }
}

impl Request for LeaveSeat {
    type About = GameId;
    type Answer = Leaving;
    const NEED: Need = Need::Sit;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let seat = actor.seat().ok_or(Refusal::NeedsSeat)?;
        club.check_wish(id, seat, "leave", self.signature)?;
        club.leave_seat(id, seat, true).map(|()| Leaving { away: true })
    }
}

impl Request for ReturnToSeat {
    type About = GameId;
    type Answer = Leaving;
    const NEED: Need = Need::Sit;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        club.leave_seat(id, actor.seat().ok_or(Refusal::NeedsSeat)?, false)
            .map(|()| Leaving { away: false })
    }
}

impl Request for WishToStop {
    type About = GameId;
    type Answer = Stopping;
    const NEED: Need = Need::Sit;

    fn carry_out(self, club: &Club, actor: &Actor, id: &GameId) -> Answered<Self> {
        let seat = actor.seat().ok_or(Refusal::NeedsSeat)?;
        self.stop.then(|| club.check_wish(id, seat, "stop", self.signature)).transpose()?;
        club.wish_to_stop(id, seat, self.stop)?;
        let status = club.store.read(id, GameLog::status)?;
        Ok(Stopping { wishing: club.wishing_to_stop(id)?, status })
    }
}
