//! Tables that wait for their players. They are kept beside the logs, so that one that never starts leaves nothing behind.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::shuffle::Shuffle;
use crate::club::access::Holder;
use crate::club::{Club, Refusal};
use crate::deal::{Deals, Seed};
use crate::lang::words;
use crate::log::{
    BotPin, Chance, Change, Clock, Entry, GameLog, Hash, Header, Player, PlayerKey, Setup,
};
use crate::paper::HouseRules;
use crate::rules::{Rules, Seat};
use crate::store::StoreError;
use crate::store::kept::WAITING_TABLES;
use crate::tournament::people::folded;
use crate::witness::notes::Stage;

const LIFETIME_MS: u64 = 24 * 3_600_000;
const MAX_TABLES: usize = 1000;

type Pin = (String, u32, String);

fn stored(BotPin { name, version, settings }: BotPin) -> Pin {
    (name, version, settings)
}

fn pin((name, version, settings): Pin) -> BotPin {
    BotPin { name, version, settings }
}

/// A seat. The default is open.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(in crate::club) struct Place {
    pub(in crate::club) name: Option<String>,
    bot: Option<Pin>,
    pub(in crate::club) is_taken: bool,
    device: Option<String>,
    pub(in crate::club) account: Option<Hash>,
    pub(in crate::club) key: Option<PlayerKey>,
}

impl Place {
    pub(in crate::club) fn of(Player { name, bot }: Player, is_taken: bool) -> Place {
        Place { name, bot: bot.map(stored), is_taken, ..Place::default() }
    }

    pub(in crate::club) fn person(
        name: String,
        device: Option<String>,
        account: Option<Hash>,
    ) -> Place {
        Place { name: Some(name), bot: None, is_taken: true, device, account, key: None }
    }

    pub(in crate::club) fn player(&self) -> Player {
        Player { name: self.name.clone(), bot: self.bot.clone().map(pin) }
    }
}

/// Its game's key is fixed already, since a seat's token follows from it.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::club) struct WaitingTable {
    pub(in crate::club) id: String,
    rules: Rules,
    /// The game's, or where phones shuffle the server's secret.
    seed: [u8; 32],
    /// Whether the operator gave the seed, which then stands.
    pub(in crate::club) is_chosen: bool,
    shuffle: Option<Shuffle>,
    key: [u8; 32],
    pub(in crate::club) places: Vec<Place>,
    clock: Option<(u32, u32, Pin)>,
    paper: Option<(bool, Option<u8>, bool)>,
    /// When it was opened, or once it is ready, when that happened.
    time: u64,
    /// The game that it follows. Its seats are kept for that game's players.
    pub(in crate::club) previous: Option<String>,
}

type Tables = BTreeMap<String, WaitingTable>;

impl WaitingTable {
    /// `opening` is its game's first entry: a clock, or paper.
    pub(in crate::club) fn new(
        id: &str,
        rules: Rules,
        seed: Seed,
        places: Vec<Place>,
        opening: Option<Change>,
    ) -> Result<WaitingTable, Refusal> {
        let (clock, paper) = match opening {
            Some(Change::Clock(it)) => (Some((it.move_ms, it.bank_ms, stored(it.stand_in))), None),
            Some(Change::Paper(it)) => (None, Some((it.alone, it.tricks, it.unconfirmed))),
            _ => (None, None),
        };
        let (seed, key) = (seed.to_bytes(), Seed::random().map_err(Refusal::failed)?.to_bytes());
        let id = id.to_owned();
        let (is_chosen, shuffle, time, previous) = Default::default();
        Ok(WaitingTable {
            id,
            rules,
            seed,
            is_chosen,
            shuffle,
            key,
            places,
            clock,
            paper,
            time,
            previous,
        })
    }

    pub(in crate::club) fn expires(&self) -> u64 {
        self.time.saturating_add(LIFETIME_MS)
    }

    fn is_full(&self) -> bool {
        self.places.iter().all(|place| place.is_taken)
    }

    /// Whether its game can start.
    pub(in crate::club) fn is_ready(&self) -> bool {
        self.is_full() && self.shuffle.as_ref().is_none_or(Shuffle::is_done)
    }

    fn phones(&self) -> usize {
        self.places.iter().filter(|place| place.key.is_some()).count()
    }

    /// The shuffle so far, and how far its last attempt has come.
    pub(in crate::club) fn chance(&self) -> Option<(Chance, Stage<'static>)> {
        let Shuffle { club, attempts, open, .. } = self.shuffle.clone()?;
        let stage = match open {
            Some(_) => Stage::Listed,
            None if self.is_ready() => Stage::Drawn(""),
            None => Stage::Called,
        };
        Some((Chance { secret: Seed::from_bytes(self.seed), club, attempts }, stage))
    }

    /// The game as it would begin with those who sit here now.
    pub(in crate::club) fn game(&self) -> Result<GameLog, Refusal> {
        if self.paper.is_some() && self.places.iter().any(|place| place.bot.is_some()) {
            return Err(Refusal::BotOnPaper);
        }
        let paper = self.paper.map(|(alone, tricks, unconfirmed)| {
            Change::Paper(HouseRules { alone, tricks, unconfirmed })
        });
        let clock = self.clock.clone().map(|(move_ms, bank_ms, bot)| {
            Change::Clock(Clock { move_ms, bank_ms, stand_in: pin(bot) })
        });
        let chance = self.chance().map(|(chance, _)| chance).filter(|_| self.is_ready());
        let seed = chance.as_ref().map_or(Seed::from_bytes(self.seed), Chance::seed);
        let deals = if paper.is_some() { Deals::Given } else { Deals::Seeded(seed) };
        let players = self.places.iter().map(Place::player).collect();
        let setup = Setup { id: self.id.clone(), rules: self.rules, players, deals };
        let mut log = GameLog::new(Header::live(setup, Seed::from_bytes(self.key)))?;
        log.created = Some(self.time);
        let keys = self
            .rules
            .seats()
            .zip(&self.places)
            .filter_map(|(seat, place)| Some(Change::Key { seat, key: place.key? }));
        for change in paper.or(clock).into_iter().chain(chance.map(Change::Chance)).chain(keys) {
            log.append(&Entry { time: Some(self.time), ..change.into() })?;
        }
        Ok(log)
    }

    /// Gives a newcomer the first open seat. A device that asks again gets the same one.
    pub(in crate::club) fn seat(&mut self, new: &Place) -> Result<Seat, Refusal> {
        let find = |is_it: &dyn Fn(&Place) -> bool| self.places.iter().position(is_it);
        let own = find(&|place| new.device.is_some() && place.device == new.device);
        let open = find(&|place| !place.is_taken).filter(|_| self.previous.is_none());
        let place = own.or(open).ok_or(Refusal::TableFull)?;
        if own.is_none() {
            let name = new.name.clone().unwrap_or_default();
            if find(&|it| it.name.as_deref().map(folded) == Some(folded(&name))).is_some() {
                return Err(Refusal::NameAtTable { name });
            }
            if find(&|place| new.account.is_some() && place.account == new.account).is_some() {
                return Err(Refusal::AccountAtTable);
            }
            self.places[place] = new.clone();
        }
        Ok(Seat::new(place).expect("the table's rules were checked"))
    }
}

fn parse(text: Option<&str>, now: u64) -> Result<Tables, StoreError> {
    let mut tables: Tables = serde_json::from_str(text.unwrap_or("{}"))
        .map_err(|error| StoreError::Damaged(format!("{WAITING_TABLES}: {error}")))?;
    tables.retain(|_, table| now < table.expires() || table.is_full());
    Ok(tables)
}

impl Club {
    pub(in crate::club) fn waiting_tables(&self) -> Result<Tables, Refusal> {
        Ok(parse(self.store.kept(WAITING_TABLES)?.as_deref(), self.now())?)
    }

    /// None once it has started. A start that a crash cut off is finished here.
    pub(in crate::club) fn waiting_table(&self, id: &str) -> Result<Option<WaitingTable>, Refusal> {
        match self.waiting_tables()?.remove(id) {
            Some(table) if table.is_full() => self.shuffle_table(id, |_| ()),
            table => Ok(table),
        }
    }

    /// [`Club::waiting_table`], after a seat's phone has sent its part of the shuffle.
    pub(in crate::club) fn contribute_to_table(
        &self,
        id: &str,
        seat: Seat,
        promise: Option<Hash>,
        value: Option<Hash>,
    ) -> Result<Option<WaitingTable>, Refusal> {
        self.shuffle_table(id, |shuffle| shuffle.contribute(seat.index() as u16, promise, value))
    }

    fn shuffle_table(
        &self,
        id: &str,
        change: impl Fn(&mut Shuffle),
    ) -> Result<Option<WaitingTable>, Refusal> {
        let table = self.change_tables(|tables| {
            let Some(table) = tables.get_mut(id) else { return Ok(None) };
            let (now, phones) = (self.now(), table.phones());
            if let Some(shuffle) = table.shuffle.as_mut().filter(|shuffle| !shuffle.is_done()) {
                change(shuffle);
                shuffle.advance(now, phones);
                table.time = if shuffle.is_done() { now } else { table.time };
            }
            Ok(Some(table.clone()))
        })?;
        match table {
            Some(table) if table.is_ready() => self.start_table(&table).map(|()| None),
            table => Ok(table),
        }
    }

    fn change_tables<T>(
        &self,
        change: impl Fn(&mut Tables) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.store.change_kept(WAITING_TABLES, |text| {
            let mut tables = parse(text, self.now())?;
            let answer = change(&mut tables)?;
            Ok((serde_json::to_string(&tables).expect("it has string keys"), answer))
        })
    }

    /// Refuses an id that a waiting table has.
    pub(in crate::club) fn check_not_waiting(&self, id: &str) -> Result<(), Refusal> {
        if self.waiting_tables()?.contains_key(id) { Err(taken(id)) } else { Ok(()) }
    }

    /// A table with no open seat starts at once.
    pub(in crate::club) fn open_table(&self, table: WaitingTable) -> Result<WaitingTable, Refusal> {
        let table = WaitingTable { time: self.now(), ..table };
        table.game()?;
        self.change_tables(|tables| {
            match self.store.read(&table.id, |_| ()) {
                Err(StoreError::NoSuchGame(_)) if !tables.contains_key(&table.id) => {}
                Ok(()) | Err(StoreError::NoSuchGame(_) | StoreError::Erased(_)) => {
                    return Err(taken(&table.id));
                }
                Err(error) => return Err(error.into()),
            }
            if tables.len() >= MAX_TABLES {
                return Err(Refusal::TooManyTables { most: MAX_TABLES });
            }
            tables.insert(table.id.clone(), table.clone());
            Ok(())
        })?;
        self.waiting_table(&table.id).map(|_| table)
    }

    /// Changes who sits at a table, and if that fills it starts its shuffle or its game. It gives none if no such table waits.
    pub(in crate::club) fn change_table<T>(
        &self,
        id: &str,
        change: impl Fn(&mut WaitingTable) -> Result<T, Refusal>,
    ) -> Result<Option<(WaitingTable, T)>, Refusal> {
        // A club that has lost its key can sign for no shuffle.
        let club = self.signing_key().ok().map(|key| key.verifying_key().to_string());
        let changed = self.change_tables(|tables| {
            let Some(table) = tables.get_mut(id).filter(|table| !table.is_full()) else {
                return Ok(None);
            };
            let answer = change(table)?;
            table.game()?;
            if table.is_full() {
                let has_phones = table.phones() > 0 && table.paper.is_none() && !table.is_chosen;
                table.time = self.now();
                table.shuffle = club
                    .clone()
                    .filter(|_| has_phones)
                    .map(|club| Shuffle::begin(club, table.time));
            }
            Ok(Some((table.clone(), answer)))
        })?;
        self.waiting_table(id).map(|_| changed)
    }

    /// A table that is full has started, and stays.
    pub(in crate::club) fn call_off_table(&self, id: &str) -> Result<(), Refusal> {
        self.change_tables(|tables| {
            tables.retain(|own, table| own != id || table.is_full());
            Ok(())
        })
    }

    /// Every step is safe to repeat, also from two servers at once.
    fn start_table(&self, table: &WaitingTable) -> Result<(), Refusal> {
        let (id, log) = (&*table.id, table.game()?);
        for (seat, place) in table.rules.seats().zip(&table.places) {
            if let Some(device) = &place.device {
                self.note_device(Holder::seat(id, seat), id, Some(device))?;
            }
            place.account.map(|account| self.note_account(account, id, seat)).transpose()?;
            if let Some(previous) = table.previous.as_deref().filter(|_| place.bot.is_none()) {
                self.carry_devices(previous, id, seat)?;
                self.carry_account(previous, id, seat)?;
            }
        }
        match self.store.read(id, |_| ()) {
            Err(StoreError::NoSuchGame(_)) => drop(self.store.add(&[log], &[])?),
            Ok(()) | Err(StoreError::Erased(_)) => {}
            Err(error) => return Err(error.into()),
        }
        self.wake(id);
        self.change_tables(|tables| Ok(tables.remove(id))).map(drop)
    }
}

#[cfg(test)]
#[test]
fn a_table_expires_unless_it_has_filled() {
    let table = |is_taken| {
        let places = vec![Place::of(Player::named("Åse"), is_taken); 4];
        WaitingTable::new("g", Rules::STANDARD, Seed::for_simulation(1), places, None).unwrap()
    };
    let text = serde_json::to_string(&Tables::from([
        ("open".into(), table(false)),
        ("full".into(), table(true)),
    ]));
    let left = |now| Vec::from_iter(parse(Some(text.as_ref().unwrap()), now).unwrap().into_keys());
    assert_eq!((left(LIFETIME_MS - 1).len(), left(LIFETIME_MS)), (2, vec!["full".to_owned()]));
}

fn taken(id: &str) -> Refusal {
    Refusal::IdTaken {
        words: words!("there is a table {id:?} already", "det finnes allerede et bord {id:?}"),
    }
}
