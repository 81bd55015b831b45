//! An evening's log, folded: who is there, and which rounds were drawn. It needs no game and no secret.

use std::sync::Arc;

use serde::Serialize;

use super::entry::{self, Entry, Mend, Pin};
use super::mending::Mended;
use super::{Opening, Terms};
use crate::deal::Seed;
use crate::lang::{Words, words};
use crate::log::chance::Pledge;
use crate::log::{BotPin, Fault, Hash, Player, PlayerKey, Record};
use crate::tournament::people::{Identities, told_apart};
use crate::tournament::promise::{MAX_PLAYERS, MAX_ROUNDS, game_id};
use crate::verify::Code;

const MAX_ENTRIES: usize = 100_000;

/// Somebody who has checked in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[cfg_attr(all(test, feature = "server"), derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Member {
    /// What she is known by, also from one evening to the next.
    pub id: String,
    /// Her name, which others may share.
    pub name: String,
    /// The bot that plays under this name, if it is no person.
    pub bot: Option<BotPin>,
    /// False once she has withdrawn.
    pub present: bool,
    /// How often her link was replaced.
    #[serde(skip)]
    pub(crate) lost_links: u32,
    /// That of the phone which first opened her present link.
    #[serde(skip)]
    pub(crate) key: Option<PlayerKey>,
}

/// A round that was drawn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DrawnRound {
    /// From 1.
    pub number: u32,
    /// Whether it seats the leaders alone.
    pub is_final: bool,
    /// The dice that the room saw. It is empty if phones gave all the chance.
    pub outside_value: String,
    /// When it was drawn, in milliseconds since 1970.
    pub time: u64,
    /// When it is to be over, if the director has set a time.
    pub ends: Option<u64>,
    /// The tables, from number 1.
    pub tables: Vec<DrawnTable>,
    pub(crate) call: Call,
}

/// One table of a round.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawnTable {
    /// Its game's id.
    pub game: String,
    /// For each seat a place in [`Evening::members`], or none for the bot that fills.
    pub seats: Vec<Option<usize>>,
}

/// A roll call, with what it fixed.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub(crate) is_final: bool,
    pub(crate) pins: Vec<Pin>,
    pub(crate) present: Vec<u16>,
    pub(crate) ranks: Vec<u16>,
    /// Each of those present, as a game's header is to have her.
    pub(super) players: Vec<Player>,
    pub(crate) pledges: Vec<Pledge>,
    /// Whether the values that came are in the log.
    pub(crate) is_listed: bool,
    /// The number of entries with this one, and its hash.
    pub(crate) end: (usize, Hash),
}

#[derive(Clone, Debug)]
pub(crate) struct Closing {
    pub(crate) pins: Vec<Pin>,
    pub(crate) standings: Vec<(u16, i64)>,
    pub(crate) secret: Seed,
    pub(crate) end: (usize, Hash),
    pub(super) signatures: Option<String>,
    /// The head that an appeal set aside.
    pub(crate) replaces: Option<Hash>,
}

/// Why an entry cannot follow a log.
#[derive(Clone, Debug)]
pub(crate) struct Breach {
    pub(crate) code: Code,
    pub(crate) words: Words,
}

impl Breach {
    pub(crate) fn new(code: Code, words: Words) -> Breach {
        Breach { code, words }
    }

    pub(super) fn unless(holds: bool, words: impl FnOnce() -> Words) -> Result<(), Breach> {
        if holds { Ok(()) } else { Err(Breach::new(Code::Malformed, words())) }
    }
}

impl From<Fault> for Breach {
    fn from(fault: Fault) -> Breach {
        let code = Code::of_fault(&fault);
        Breach::new(code, code.telling(&fault))
    }
}

/// A tournament that is run round by round, as far as its log goes.
#[derive(Clone, Debug)]
pub struct Evening {
    opening: Opening,
    records: Vec<Record>,
    pub(super) members: Vec<Member>,
    rounds: Vec<DrawnRound>,
    /// A roll call that waits for its draw.
    pub(crate) call: Option<Call>,
    /// More than one if it was sealed again, with another key or longer games. The last counts.
    pub(crate) closings: Vec<Closing>,
    /// The latest for each game.
    pinned: Vec<Option<Pin>>,
    pub(crate) mended: Mended,
    /// The whole register of the store that it was read from. A file has only what its closings took along.
    pub(crate) register: Option<Arc<Identities>>,
}

impl Evening {
    pub(crate) fn open(opening: Opening) -> Evening {
        let (members, rounds, call, closings, pinned) = Default::default();
        Evening {
            records: vec![opening.record().clone()],
            opening,
            members,
            rounds,
            call,
            closings,
            pinned,
            mended: Mended::default(),
            register: None,
        }
    }

    /// The commitment.
    pub fn opening(&self) -> &Opening {
        &self.opening
    }

    pub(crate) fn terms(&self) -> &Terms {
        self.opening.terms()
    }

    /// The tournament's name.
    pub fn name(&self) -> &str {
        &self.terms().name
    }

    /// Everybody who has checked in, in the order that they first did.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The rounds so far.
    pub fn rounds(&self) -> &[DrawnRound] {
        &self.rounds
    }

    /// The tables of all rounds, in order.
    pub fn tables(&self) -> impl Iterator<Item = &DrawnTable> {
        self.rounds.iter().flat_map(|round| &round.tables)
    }

    /// Whether its standings are final, and its secret is in the log. An appeal opens it until the next closing.
    pub fn is_closed(&self) -> bool {
        self.has_ended() && !self.is_under_appeal()
    }

    /// Whether it has ever been closed, so that its cards are known and play is over for good.
    pub(crate) fn has_ended(&self) -> bool {
        !self.closings.is_empty()
    }

    /// The last round, unless the evening has gone on from it. Its stopped tables can still play on.
    pub(crate) fn present_round(&self) -> Option<&DrawnRound> {
        self.rounds.last().filter(|_| self.call.is_none() && !self.has_ended())
    }

    /// The log, with a record for each entry.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// The hash of the last entry, which stands for the whole log.
    pub fn head(&self) -> Hash {
        self.records.last().expect("a log has its opening").hash()
    }

    /// When its last entry was made.
    #[cfg(feature = "cli")]
    pub(crate) fn last_time(&self) -> u64 {
        let last = self.records[1..].last().and_then(|record| entry::link(record.data()).ok());
        last.map_or(self.opening.time(), |(_, time)| time)
    }

    pub(crate) fn present(&self) -> Vec<u16> {
        (0..)
            .zip(&self.members)
            .filter(|(_, member)| member.present)
            .map(|(number, _)| number)
            .collect()
    }

    /// The pins of those games that are not pinned as they are now.
    #[cfg(feature = "club")]
    pub(crate) fn new_pins(&self, games: &[crate::log::outcome::Outcome]) -> Vec<Pin> {
        let pins = games.iter().enumerate().map(|(game, outcome)| Pin::of(game, outcome));
        // An erasure keeps the head, and not the count of rulings.
        pins.filter(|pin| self.pinned[pin.game as usize].is_none_or(|old| old.head != pin.head))
            .collect()
    }

    /// Takes in a record that names the head as its previous entry.
    pub(super) fn follow(&mut self, record: &Record) -> Result<(), Breach> {
        let (entry, (_, time)) = (Entry::decode(record.data())?, entry::link(record.data())?);
        self.append(entry, time)
    }

    /// After a refusal the evening must not be written to again.
    pub(crate) fn append(&mut self, entry: Entry, time: u64) -> Result<(), Breach> {
        let record = entry.record(self.head(), time);
        let end = (self.records.len() + 1, record.hash());
        let is_closing = matches!(entry, Entry::Close { .. } | Entry::Seal(_) | Entry::Register(_));
        let may_follow = match entry {
            Entry::Close { .. } | Entry::Seal(_) | Entry::Mend(Mend::Appeal, _) => true,
            Entry::Mend(Mend::Swap { .. } | Mend::Cancel(_) | Mend::Rename(..), _)
            | Entry::Register(_) => !self.is_closed(),
            _ => !self.has_ended(),
        };
        Breach::unless(may_follow, || {
            words!("the tournament is closed", "turneringen er avsluttet")
        })?;
        Breach::unless(end.0 <= MAX_ENTRIES + 3 * usize::from(is_closing), || {
            words!(
                "a tournament's log has at most 100,000 entries",
                "en turnerings logg har høyst 100 000 oppføringer"
            )
        })?;
        match entry {
            Entry::CheckIn(all) => {
                all.into_iter().try_for_each(|(id, player)| self.check_in(id, player))?
            }
            Entry::Withdraw(number) => {
                let member =
                    self.members.get_mut(usize::from(number)).filter(|member| member.present);
                Breach::unless(member.map(|member| member.present = false).is_some(), || {
                    words!(
                        "one who is not present withdraws",
                        "en som ikke er til stede, melder seg av"
                    )
                })?;
            }
            Entry::RollCall { is_final, pins, ranks, promises } => {
                self.call_roll(is_final, pins, ranks, end)?;
                self.take_promises(promises)?
            }
            Entry::Values(values) => self.take_values(values)?,
            Entry::Key(number, key) => self.take_key(number, key)?,
            Entry::Draw { outside_value, tables } => self.draw(outside_value, tables, time)?,
            Entry::Close { pins, standings, secret } => {
                if !self.opening.is_of(&secret) {
                    return Err(Breach::new(
                        Code::WrongSecret,
                        words!(
                            "the secret is not the one that the commitment was made with",
                            "hemmeligheten er ikke den som forpliktelsen ble laget med"
                        ),
                    ));
                }
                self.pin(&pins)?;
                let (replaces, signatures) = (self.mended.appeal.take(), None);
                self.closings.push(Closing { pins, standings, secret, end, signatures, replaces });
            }
            Entry::Mend(mend, grounds) => self.mend(mend, grounds)?,
            Entry::StandIn(stand_in) => self.stand_in(stand_in)?,
            Entry::Register(entries) => self.take_along(&entries)?,
            Entry::Timer(ends) => Breach::unless(
                self.rounds.last_mut().map(|round| round.ends = ends).is_some(),
                || words!("no round is drawn yet", "ingen runde er trukket ennå"),
            )?,
            Entry::NewLink(number) => {
                let member = self.members.get_mut(usize::from(number));
                let renewed = member.map(|it| (it.lost_links, it.key) = (it.lost_links + 1, None));
                Breach::unless(renewed.is_some(), || {
                    words!("a link is of no member", "en lenke hører ikke til noen spiller")
                })?;
            }
            Entry::Seal(signatures) => {
                let closing =
                    self.closings.last_mut().filter(|closing| closing.signatures.is_none());
                Breach::unless(
                    closing.map(|closing| closing.signatures = Some(signatures)).is_some(),
                    || {
                        words!(
                            "a seal follows no closing",
                            "et segl følger ikke etter noen avslutning"
                        )
                    },
                )?;
            }
        }
        self.records.push(record);
        Ok(())
    }

    fn check_in(&mut self, id: String, Player { name, bot }: Player) -> Result<(), Breach> {
        let name = name.unwrap_or_default();
        entry::check_name(&name).and(entry::check_id(&id))?;
        bot.iter().try_for_each(entry::check_bot)?;
        Breach::unless(bot.is_none() || self.terms().paper.is_none(), || {
            words!("a bot cannot play with real cards", "en bot kan ikke spille med ekte kort")
        })?;
        let member = Member { id, name, bot, present: true, lost_links: 0, key: None };
        match self.members.iter().position(|known| known.id == member.id) {
            Some(number) => {
                let Member { lost_links, key, .. } = self.members[number];
                self.members[number] = Member { lost_links, key, ..member }
            }
            None => {
                Breach::unless(self.members.len() < MAX_PLAYERS, || {
                    words!(
                        "a tournament has at most 1,000 players",
                        "en turnering har høyst 1000 spillere"
                    )
                })?;
                self.members.push(member);
            }
        }
        Ok(())
    }

    fn pin(&mut self, pins: &[Pin]) -> Result<(), Breach> {
        for pin in pins {
            let earlier = self
                .pinned
                .get_mut(pin.game as usize)
                .filter(|earlier| earlier.is_none_or(|earlier| earlier.revision < pin.revision));
            Breach::unless(earlier.map(|earlier| *earlier = Some(*pin)).is_some(), || {
                words!(
                    "the log counts a game that was not drawn, or an older state of one",
                    "loggen teller en kamp som ikke ble trukket, eller en eldre utgave av en"
                )
            })?;
        }
        Breach::unless(self.pinned.iter().all(Option::is_some), || {
            words!(
                "the log does not count a game that was drawn",
                "loggen teller ikke med en kamp som ble trukket"
            )
        })
    }

    fn call_roll(
        &mut self,
        is_final: bool,
        pins: Vec<Pin>,
        ranks: Vec<u16>,
        end: (usize, Hash),
    ) -> Result<(), Breach> {
        if self.call.is_some() {
            let cause = words!(
                "the roll was called again before its draw, so the first dice may have been thrown away",
                "det ble tatt nytt opprop før trekningen, så de første terningene kan være forkastet"
            );
            return Err(Breach::new(Code::DrawnAgain, cause));
        }
        Breach::unless(self.rounds.len() < MAX_ROUNDS, || {
            words!("a tournament has at most 100 rounds", "en turnering har høyst 100 runder")
        })?;
        Breach::unless(!is_final || !self.rounds.is_empty(), || {
            words!(
                "a final needs a round before it, to find the leaders",
                "en finale trenger en runde før seg, for å finne lederne"
            )
        })?;
        let present = self.present();
        let (count, fewest) = (present.len(), if self.terms().fill.is_some() { 1 } else { 3 });
        Breach::unless(count >= fewest, || {
            words!(
                "a round needs {fewest} or more players, and those present are {count}",
                "en runde trenger minst {fewest} spillere, og {count} er til stede"
            )
        })?;
        Breach::unless(ranks.len() == count, || {
            words!(
                "a roll call does not rank each of those present",
                "et opprop rangerer ikke alle de frammøtte"
            )
        })?;
        self.pin(&pins)?;
        let players = self.labelled(&present);
        self.call = Some(Call {
            is_final,
            pins,
            present,
            ranks,
            players,
            pledges: Vec::new(),
            is_listed: false,
            end,
        });
        Ok(())
    }

    /// What each member is shown as, so that namesakes can be told apart.
    pub(crate) fn labels(&self) -> Vec<String> {
        told_apart(self.members.iter().map(|member| (&*member.id, &*member.name)), false)
    }

    /// The same among those of a roll call, as their games' headers are to have them.
    fn labelled(&self, numbers: &[u16]) -> Vec<Player> {
        let members = numbers.iter().map(|&number| &self.members[usize::from(number)]);
        let people = members.clone().map(|member| (&*member.id, &*member.name));
        let labels = told_apart(people, self.opening.is_first_version());
        members
            .zip(labels)
            .map(|(member, label)| Player { name: Some(label), bot: member.bot.clone() })
            .collect()
    }

    fn draw(
        &mut self,
        outside_value: String,
        tables: Vec<Vec<Option<u16>>>,
        time: u64,
    ) -> Result<(), Breach> {
        let number = self.rounds.len() as u32 + 1;
        let Some(call) = self.call.take() else {
            return Err(Breach::new(
                Code::DrawnAgain,
                words!(
                    "a draw has no roll call of its own",
                    "en trekning har ikke sitt eget opprop"
                ),
            ));
        };
        self.check_chance(&call, &outside_value)?;
        if tables
            .iter()
            .flatten()
            .flatten()
            .any(|member| call.present.binary_search(member).is_err())
        {
            let cause = words!(
                "round {number} seats somebody who was not there at its roll call",
                "runde {number} plasserer en som ikke var der ved oppropet"
            );
            return Err(Breach::new(Code::LateCheckIn, cause));
        }
        let mut seated: Vec<_> = tables.iter().flatten().flatten().collect();
        seated.sort_unstable();
        let is_table = |seats: &Vec<Option<u16>>| {
            (3..=6).contains(&seats.len())
                && seats.iter().any(Option::is_some)
                && (self.terms().fill.is_some() || !seats.contains(&None))
        };
        if !seated.is_sorted_by(|a, b| a < b) || tables.is_empty() || !tables.iter().all(is_table) {
            return Err(Breach::new(
                Code::ChosenSeating,
                words!(
                    "round {number} has tables that no draw gives",
                    "runde {number} har bord som ingen trekning gir"
                ),
            ));
        }
        self.pinned.extend(tables.iter().map(|_| None));
        let table = |(seats, table): (Vec<Option<u16>>, u32)| DrawnTable {
            game: game_id(self.name(), number, table),
            seats: seats.into_iter().map(|seat| seat.map(usize::from)).collect(),
        };
        let tables = tables.into_iter().zip(1..).map(table).collect();
        self.rounds.push(DrawnRound {
            number,
            is_final: call.is_final,
            outside_value,
            time,
            ends: None,
            tables,
            call,
        });
        Ok(())
    }
}
