//! What is fixed before anybody has come: the first entry of an evening's log, and its published file.

use crate::log::disallowed;
use std::io::Read;
use std::str::FromStr;

use serde::Serialize;
use serde_bytes::ByteArray;

use crate::deal::Seed;
use crate::json::composed;
use crate::json::lines::Line;
use crate::json::node::Node;
use crate::json::{hashed, read};
use crate::log::wire::{self, PlayerV1, RulesV1};
use crate::log::{BotPin, Clock, Fault, Hash, Player, Record, RecordKind, check_house};
use crate::paper::HouseRules;
use crate::rules::Rules;
use crate::tournament::promise::{FORMAT, secret_hash};
use crate::tournament::{TournamentError, VerifyingKey, invalid, read_text};

/// The kind of this entry.
pub(super) const OPEN: u8 = 0;
/// It stands for the entries' forms, the draw and the scoring.
const LOG_VERSION: u8 = 2;
const MAX_NAME_BYTES: usize = 100;

/// Defines a choice of method. A variant's code is its place, and its name is used in files and commands.
macro_rules! method {
    ($(#[$doc:meta])* $type:ident: $($(#[$each:meta])* $variant:ident = $name:literal,)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $type { $($(#[$each])* $variant,)* }

        impl $type {
            const NAMED: &[(&str, $type)] = &[$(($name, $type::$variant)),*];

            /// A stable name for programs.
            pub fn name(self) -> &'static str {
                $type::NAMED[self as usize].0
            }

            fn of_code(code: u8) -> Result<$type, Fault> {
                let newer = || Fault::Unsupported(format!("{} {code}", stringify!($type).to_lowercase()));
                $type::NAMED.get(usize::from(code)).map(|&(_, method)| method).ok_or_else(newer)
            }
        }

        impl FromStr for $type {
            type Err = TournamentError;

            fn from_str(text: &str) -> Result<$type, TournamentError> {
                let found = $type::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
                found.map(|&(_, method)| method).ok_or_else(|| invalid(format!("expected one of {}", [$($name),*].join(", "))))
            }
        }
    };
}

method! {
    /// How a game's result becomes a score in the standings.
    Scoring:
    /// From 0 for the last place at the table to 100 for the first, whatever the table's size.
    #[default]
    Placement = "placement",
    /// The game's own points.
    Points = "points",
    /// The tables share their deals. From 0 to 100, by how the seat did beside the same seat elsewhere.
    Duplicate = "duplicate",
}

method! {
    /// Who sits with whom.
    Pairing:
    /// The same players meet as seldom as can be.
    #[default]
    Rotate = "rotate",
    /// Those who stand near each other sit together.
    Swiss = "swiss",
}

/// What an evening is to be. It does not say who comes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Terms {
    /// Its name, which starts each game's id: at most 100 bytes.
    pub name: String,
    /// The rules. Their number of seats is the size that tables have where the players come out even.
    pub rules: Rules,
    /// How results are scored.
    pub scoring: Scoring,
    /// How players are seated.
    pub pairing: Pairing,
    /// A bot that takes the empty seats, so that all tables have one size. It is not ranked, and must do fixed work.
    pub fill: Option<BotPin>,
    /// If all tables play with real cards and keep score sheets, their house rules. A number of tricks is
    /// that of a table of the usual size; the others get as many as the fewest jokers give.
    pub paper: Option<HouseRules>,
    /// The clock of every table. Its stand-in must do fixed work.
    pub clock: Option<Clock>,
}

impl Terms {
    /// The standard rules, scored by placement, in rotation.
    pub fn new(name: impl Into<String>) -> Terms {
        let (scoring, pairing) = Default::default();
        Terms {
            name: name.into(),
            rules: Rules::STANDARD,
            scoring,
            pairing,
            fill: None,
            paper: None,
            clock: None,
        }
    }

    fn check(&self) -> Result<(), Fault> {
        super::entry::check_text(
            crate::lang::words!("a tournament's name", "navnet på en turnering"),
            &self.name,
            MAX_NAME_BYTES,
        )?;
        if matches!(&*self.name, "." | "..") {
            return Err(disallowed!(
                "a tournament cannot be called . or .., which clients drop from an address",
                "en turnering kan ikke hete . eller .."
            ));
        }
        self.paper.map_or(Ok(()), |house| check_house(house, &self.rules))?;
        let needs_deals =
            self.fill.is_some() || self.clock.is_some() || self.scoring == Scoring::Duplicate;
        if self.paper.is_some() && needs_deals {
            return Err(disallowed!(
                "tables with real cards can have no bots, no clock and no shared deals",
                "bord med ekte kort kan verken ha boter, klokke eller felles kortgivinger"
            ));
        }
        self.clock.iter().try_for_each(Clock::check)?;
        let stand_in = self.clock.iter().map(|clock| &clock.stand_in);
        self.fill.iter().chain(stand_in).try_for_each(super::entry::check_bot)
    }
}

/// An evening's commitment: its terms, the club's public key, and a hash of the secret that its seats
/// and cards will come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    version: u8,
    terms: Terms,
    secret_hash: Hash,
    key: VerifyingKey,
    time: u64,
    record: Record,
}

/// An array. The last field is there only if it is true.
#[derive(Serialize, serde::Deserialize)]
struct HouseWire {
    alone: bool,
    tricks: Option<u8>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    unconfirmed: bool,
}

/// An array of the fields in this order. Version 1 lacks the last, and so does a tournament with no clock.
#[derive(Serialize, serde::Deserialize)]
struct Wire {
    kind: u8,
    version: u8,
    time: u64,
    name: String,
    secret_hash: ByteArray<32>,
    key: String,
    rules: RulesV1,
    scoring: u8,
    pairing: u8,
    fill: PlayerV1,
    paper: Option<HouseWire>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    clock: Option<(u32, u32, (String, u32, String))>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct File<'a> {
    format: &'static str,
    version: u8,
    hash: Hash,
    name: &'a str,
    time: u64,
    secret_hash: Hash,
    key: String,
    regler: Rules,
    scoring: &'static str,
    pairing: &'static str,
    fill: &'a Option<BotPin>,
    paper: Option<HouseRules>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<&'a Clock>,
}

impl Opening {
    /// Commits to a secret, which must be random and kept until the end. `key` is that which will sign
    /// the log's heads, and `time` is in milliseconds since 1970.
    pub fn new(
        terms: &Terms,
        secret: &Seed,
        key: &VerifyingKey,
        time: u64,
    ) -> Result<Opening, TournamentError> {
        let terms = Terms { name: composed(&terms.name).into_owned(), ..terms.clone() };
        Opening::checked(LOG_VERSION, terms, secret_hash(secret), key.clone(), time).map_err(
            |fault| match fault {
                Fault::Disallowed(words) => TournamentError::Disallowed(words),
                fault => invalid(fault),
            },
        )
    }

    pub(super) fn checked(
        version: u8,
        terms: Terms,
        secret_hash: Hash,
        key: VerifyingKey,
        time: u64,
    ) -> Result<Opening, Fault> {
        terms.check()?;
        if version == 1 && (terms.clock.is_some() || terms.paper.is_some_and(|it| it.unconfirmed)) {
            return Err(Fault::malformed(
                "version 1 of a tournament has no clock, and no unconfirmed rounds",
            ));
        }
        let Terms { name, rules, scoring, pairing, fill, paper, clock } = terms.clone();
        let fields = Wire {
            kind: OPEN,
            version,
            time,
            name,
            secret_hash: secret_hash.0.into(),
            key: key.to_string(),
            rules: wire::rules_to_wire(rules.switches()),
            scoring: scoring as u8,
            pairing: pairing as u8,
            fill: wire::player_to_wire(&Player { name: None, bot: fill }),
            paper: paper.map(|HouseRules { alone, tricks, unconfirmed }| HouseWire {
                alone,
                tricks,
                unconfirmed,
            }),
            clock: clock.map(|Clock { move_ms, bank_ms, stand_in: bot }| {
                (move_ms, bank_ms, (bot.name, bot.version, bot.settings))
            }),
        };
        let mut bytes = Vec::new();
        wire::put(&mut bytes, &fields);
        let record = Record::new(RecordKind::Tournament, bytes);
        Ok(Opening { version, terms, secret_hash, key, time, record })
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Opening, Fault> {
        let [_, version] = wire::leading(bytes)?;
        if version != 1 {
            wire::check_version("tournament version", version.into(), LOG_VERSION)?;
        }
        let fields: Wire = wire::read(bytes)?;
        let terms = Terms {
            name: fields.name,
            rules: wire::rules_from_wire(fields.rules)?,
            scoring: Scoring::of_code(fields.scoring)?,
            pairing: Pairing::of_code(fields.pairing)?,
            fill: wire::player_from_wire(fields.fill).bot,
            paper: fields.paper.map(|HouseWire { alone, tricks, unconfirmed }| HouseRules {
                alone,
                tricks,
                unconfirmed,
            }),
            clock: fields.clock.map(|(move_ms, bank_ms, (name, version, settings))| Clock {
                move_ms,
                bank_ms,
                stand_in: BotPin { name, version, settings },
            }),
        };
        let (secret_hash, key) = (Hash(*fields.secret_hash), read_key(&fields.key)?);
        let opening = Opening::checked(version, terms, secret_hash, key, fields.time)?;
        if opening.record.data() == bytes { Ok(opening) } else { Err(wire::not_canonical()) }
    }

    /// Whether it has the first version of the draw and of the scoring.
    pub(super) fn is_first_version(&self) -> bool {
        self.version == 1
    }

    /// The log's version, if a commitment's file of this version is an evening's. Version 1 is a whole schedule's.
    pub(in crate::tournament) fn log_version(file: &serde_json::Value) -> Option<u8> {
        (1..=LOG_VERSION).find(|version| file["version"] == version + 1)
    }

    /// What the evening is to be.
    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    /// The key that signs the log's heads.
    pub fn key(&self) -> &VerifyingKey {
        &self.key
    }

    /// When it was opened, in milliseconds since 1970.
    pub fn time(&self) -> u64 {
        self.time
    }

    /// The hash that stands for the whole commitment. Every game's header holds it.
    pub fn hash(&self) -> Hash {
        self.record.hash()
    }

    /// Whether the same club has opened both, under one name.
    pub(crate) fn is_rival_of(&self, other: &Opening) -> bool {
        self != other && self.key == other.key && self.terms.name == other.terms.name
    }

    pub(crate) fn record(&self) -> &Record {
        &self.record
    }

    pub(crate) fn is_of(&self, secret: &Seed) -> bool {
        secret_hash(secret) == self.secret_hash
    }

    /// The secret, if it is among a store's records.
    pub(crate) fn secret_among(&self, records: &[Record]) -> Option<Seed> {
        let kept = records.iter().filter(|record| record.kind() == RecordKind::Secret);
        kept.filter_map(|record| record.data().try_into().ok().map(Seed::from_bytes))
            .find(|secret| self.is_of(secret))
    }

    /// The file to publish before the first draw. It holds no secret.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a commitment has string keys") + "\n"
    }

    /// Reads a published file.
    pub fn read(input: impl Read + Send) -> Result<Opening, TournamentError> {
        let value = Line::whole(read_text(input)?).parse().map_err(invalid)?;
        let node = Node::root(&value).strict();
        let opening = Opening::of_file(node).map_err(invalid)?;
        // People compare this line with what was announced, so it must not lie.
        if node.get("hash").parsed::<Hash>().map_err(invalid)? != opening.hash() {
            let cause = "the commitment's contents do not give its hash: it was changed";
            return Err(TournamentError::Contradiction(cause.into()));
        }
        Ok(opening)
    }

    /// Whether a commitment's file is of an evening, and not of a whole schedule.
    pub fn is_file(input: impl Read + Send) -> Result<bool, TournamentError> {
        let value = Line::whole(read_text(input)?).parse().map_err(invalid)?;
        Ok(Opening::log_version(&value).is_some())
    }

    fn of_file(node: Node<'_>) -> Result<Opening, Fault> {
        node.get("format").named(&[(FORMAT, ())])?;
        let version = node.get("version").whole(2..=LOG_VERSION + 1)? - 1;
        node.expect_keys(&[
            "format",
            "version",
            "hash",
            "name",
            "time",
            "secretHash",
            "key",
            "regler",
            "scoring",
            "pairing",
            "fill",
            "paper",
            "clock",
        ])?;
        let terms = Terms {
            name: node.get("name").string()?,
            rules: read::rules(node.get("regler"))?,
            scoring: node.get("scoring").code(Scoring::NAMED)?,
            pairing: node.get("pairing").code(Pairing::NAMED)?,
            fill: node.get("fill").optional(hashed::pin)?,
            paper: node.get("paper").optional(crate::json::paper::house)?,
            clock: node.get("clock").optional(hashed::clock)?,
        };
        let (key, time) =
            (read_key(node.get("key").text()?)?, node.get("time").whole(0..=u64::MAX)?);
        Opening::checked(version, terms, node.get("secretHash").parsed()?, key, time)
    }
}

fn read_key(line: &str) -> Result<VerifyingKey, Fault> {
    VerifyingKey::read(line.as_bytes()).map_err(Fault::malformed)
}

/// As in its file.
impl Serialize for Opening {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Terms { name, rules, scoring, pairing, fill, paper, clock } = &self.terms;
        let file = File {
            format: FORMAT,
            version: self.version + 1,
            hash: self.hash(),
            name,
            time: self.time,
            secret_hash: self.secret_hash,
            key: self.key.to_string(),
            regler: *rules,
            scoring: scoring.name(),
            pairing: pairing.name(),
            fill,
            paper: *paper,
            clock: clock.as_ref(),
        };
        file.serialize(out)
    }
}
