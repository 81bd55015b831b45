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
use crate::log::{BotPin, Fault, Hash, Player, Record, RecordKind, check_house};
use crate::paper::HouseRules;
use crate::rules::Rules;
use crate::tournament::promise::{FORMAT, secret_hash};
use crate::tournament::{TournamentError, VerifyingKey, invalid, read_text};

/// Version 1 of the file is that of a whole schedule.
pub(in crate::tournament) const FILE_VERSION: u8 = 2;
/// The kind of this entry.
pub(super) const OPEN: u8 = 0;
/// It stands for the entries' forms, the draw and the scoring.
const LOG_VERSION: u8 = 1;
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
    /// If all tables play with real cards and keep score sheets, their house rules.
    pub paper: Option<HouseRules>,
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
        if self.paper.is_some() && (self.fill.is_some() || self.scoring == Scoring::Duplicate) {
            return Err(disallowed!(
                "tables with real cards can have no bots, and no shared deals",
                "bord med ekte kort kan verken ha boter eller felles kortgivinger"
            ));
        }
        self.fill.iter().try_for_each(super::entry::check_bot)
    }
}

/// An evening's commitment: its terms, the club's public key, and a hash of the secret that its seats
/// and cards will come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    terms: Terms,
    secret_hash: Hash,
    key: VerifyingKey,
    time: u64,
    record: Record,
}

type OpeningV1 = (
    u8,
    u8,
    u64,
    String,
    ByteArray<32>,
    String,
    RulesV1,
    u8,
    u8,
    PlayerV1,
    Option<(bool, Option<u8>)>,
);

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
        Opening::checked(terms, secret_hash(secret), key.clone(), time).map_err(|fault| match fault
        {
            Fault::Disallowed(words) => TournamentError::Disallowed(words),
            fault => invalid(fault),
        })
    }

    fn checked(
        terms: Terms,
        secret_hash: Hash,
        key: VerifyingKey,
        time: u64,
    ) -> Result<Opening, Fault> {
        terms.check()?;
        let Terms { name, rules, scoring, pairing, fill, paper } = terms.clone();
        let (rules, fill) = (
            wire::rules_to_wire(rules.switches()),
            wire::player_to_wire(&Player { name: None, bot: fill }),
        );
        let fields: OpeningV1 = (
            OPEN,
            LOG_VERSION,
            time,
            name,
            secret_hash.0.into(),
            key.to_string(),
            rules,
            scoring as u8,
            pairing as u8,
            fill,
            paper.map(|house| (house.alone, house.tricks)),
        );
        let mut bytes = Vec::new();
        wire::put(&mut bytes, &fields);
        Ok(Opening {
            terms,
            secret_hash,
            key,
            time,
            record: Record::new(RecordKind::Tournament, bytes),
        })
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Opening, Fault> {
        let [_, version] = wire::leading(bytes)?;
        wire::check_version("tournament version", version.into(), LOG_VERSION)?;
        let (_, _, time, name, secret_hash, key, rules, scoring, pairing, fill, paper): OpeningV1 =
            wire::read(bytes)?;
        let terms = Terms {
            name,
            rules: wire::rules_from_wire(rules)?,
            scoring: Scoring::of_code(scoring)?,
            pairing: Pairing::of_code(pairing)?,
            fill: wire::player_from_wire(fill).bot,
            paper: paper.map(|(alone, tricks)| HouseRules { alone, tricks }),
        };
        let opening = Opening::checked(terms, Hash(*secret_hash), read_key(&key)?, time)?;
        if opening.record.data() == bytes { Ok(opening) } else { Err(wire::not_canonical()) }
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
        Ok(value["version"] == FILE_VERSION)
    }

    fn of_file(node: Node<'_>) -> Result<Opening, Fault> {
        node.get("format").named(&[(FORMAT, ())])?;
        node.get("version").whole(FILE_VERSION..=FILE_VERSION)?;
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
        ])?;
        let terms = Terms {
            name: node.get("name").string()?,
            rules: read::rules(node.get("regler"))?,
            scoring: node.get("scoring").code(Scoring::NAMED)?,
            pairing: node.get("pairing").code(Pairing::NAMED)?,
            fill: node.get("fill").optional(hashed::pin)?,
            paper: node.get("paper").optional(crate::json::paper::house)?,
        };
        let (key, time) =
            (read_key(node.get("key").text()?)?, node.get("time").whole(0..=u64::MAX)?);
        Opening::checked(terms, node.get("secretHash").parsed()?, key, time)
    }
}

fn read_key(line: &str) -> Result<VerifyingKey, Fault> {
    VerifyingKey::read(line.as_bytes()).map_err(Fault::malformed)
}

/// As in its file.
impl Serialize for Opening {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Terms { name, rules, scoring, pairing, fill, paper } = &self.terms;
        let file = File {
            format: FORMAT,
            version: FILE_VERSION,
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
        };
        file.serialize(out)
    }
}
