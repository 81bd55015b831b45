//! Values in requests that are read as a log's are, and not as serde would.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::deal::Seed;
use crate::engine::{Action, Illegal};
use crate::json::node::Node;
use crate::json::{paper, read, serialize};
use crate::lang::Lang;
use crate::log::{Fault, GameLog, Hash, PlayerKey, Status};
use crate::paper::{HouseRules, Motion, Row};
use crate::store::Position;
use crate::tournament::{Pairing, Scoring, SigningKey};

/// Defines a type that deserializes through a strict [`Node`].
macro_rules! values {
    ($($(#[$doc:meta])* $name:ident($type:ty) = $read:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone)]
        pub(crate) struct $name(pub(crate) $type);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<$name, D::Error> {
                let (value, read): (_, fn(Node<'_>) -> Result<$type, Fault>) = (Value::deserialize(input)?, $read);
                read(Node::root(&value).strict()).map($name).map_err(D::Error::custom)
            }
        }
    )*};
}

const LARGEST_PAGE: usize = 1000;

values! {
    /// JSON does not tell 7 from 7.0.
    Whole(u64) = |node| node.whole(0..=u64::MAX);

    /// An action, or the rule that it breaks by its form alone.
    Handling(Result<Action, Illegal>) = |node| match read::action(node) {
        Err(Fault::Illegal { illegal, .. }) => Ok(Err(illegal)),
        action => action.map(Ok),
    };

    /// A number is refused, since a player could find it from one hand. Errors do not quote a seed.
    SecretSeed(Seed) = |node| {
        let seed = node.value.as_str().and_then(|text| text.parse().ok());
        seed.ok_or_else(|| node.error("expected a string of 64 hex digits"))
    };

    /// The line of a key's file. Errors do not quote it.
    SecretKey(SigningKey) = |node| SigningKey::read(node.text()?.as_bytes()).map_err(|error| node.error(error));

    ScoringName(Scoring) = |node| node.text()?.parse().map_err(|error| node.error(error));

    PairingName(Pairing) = |node| node.text()?.parse().map_err(|error| node.error(error));

    /// True for real cards with no house rules.
    OnPaper(Option<HouseRules>) = |node| match node.value {
        Value::Bool(is_on_paper) => Ok(is_on_paper.then(HouseRules::default)),
        _ => paper::house(node).map(Some),
    };

    NewId(String) = |node| match node.text()? {
        "." | ".." => Err(node.error("clients drop . and .. from an address")),
        id => Ok(id.to_owned()),
    };

    OwnKey(PlayerKey) = |node| {
        let key = Some(node.parsed::<PlayerKey>()?).filter(PlayerKey::is_sound);
        key.ok_or_else(|| node.expected("the public half of an Ed25519 key"))
    };
    Head(Hash) = |node| node.parsed();

    After(Position) = |node| node.parsed();

    /// The order of a listing: whether it is the newest first.
    Order(bool) = |node| node.named(&[("id", false), ("newest", true)]);

    Millis(u32) = |node| node.whole(0..=u32::MAX);

    LangCode(Lang) = |node| node.named(&[("en", Lang::English), ("no", Lang::Norwegian)]);

    StatusName(Status) = |node| node.named(&Status::ALL.iter().map(|&it| (it.name(), it)).collect::<Vec<_>>());

    /// In a query string.
    PageSize(usize) = |node| {
        let size = node.text()?.parse().ok().filter(|size| (1..=LARGEST_PAGE).contains(size));
        size.ok_or_else(|| node.expected(format!("a whole number from 1 to {LARGEST_PAGE}")))
    };

    /// What a device calls itself. It is secret, so that no other can pass for it.
    DeviceId(String) = |node| match node.text()? {
        id if (16..=128).contains(&id.len()) => Ok(id.to_owned()),
        _ => Err(node.expected("16 to 128 random characters")),
    };

    AccountId(String) = |node| match node.text()? {
        id if (1..=256).contains(&id.len()) => Ok(id.to_owned()),
        _ => Err(node.expected("1 to 256 bytes")),
    };

    /// It is read once the number of seats is known.
    UnreadMotion(Value) = |node| Ok(node.value.clone());

    /// The same, for a row.
    UnreadRow(Value) = |node| Ok(node.value.clone());

    /// The name of a bot, or none for a person.
    BotName(Option<String>) = |node| match node.value {
        Value::Null | Value::Bool(false) => Ok(None),
        Value::Bool(true) => Ok(Some(crate::bots::registry::DEFAULT_OPPONENT.into())),
        Value::String(name) => Ok(Some(name.clone())),
        _ => Err(node.expected("true, false or a bot's name")),
    };
}

impl Default for PageSize {
    fn default() -> PageSize {
        PageSize(100)
    }
}

// Those that a command sends to its server.
serialize! {
    Whole: |Whole(number), out| number.serialize(out);
    Millis: |Millis(number), out| number.serialize(out);
    Head: |Head(hash), out| hash.serialize(out);
    SecretSeed: |SecretSeed(seed), out| seed.reveal().serialize(out);
    SecretKey: |SecretKey(key), out| key.reveal().serialize(out);
    ScoringName: |ScoringName(scoring), out| scoring.name().serialize(out);
    PairingName: |PairingName(pairing), out| pairing.name().serialize(out);
    OnPaper: |OnPaper(house), out| house.serialize(out);
    BotName: |BotName(name), out| name.serialize(out);
    UnreadMotion: |UnreadMotion(value), out| value.serialize(out);
    UnreadRow: |UnreadRow(value), out| value.serialize(out);
}

impl UnreadMotion {
    pub(super) fn read(&self, log: &GameLog) -> Result<Motion, Fault> {
        paper::motion(Node::root(&self.0).strict(), log.players().len())
    }
}

impl UnreadRow {
    pub(super) fn read(&self, log: &GameLog) -> Result<Row, Fault> {
        paper::row(Node::root(&self.0).strict(), log.players().len())
    }
}

pub(crate) fn language(code: &Option<LangCode>) -> Lang {
    code.as_ref().map(|LangCode(lang)| *lang).unwrap_or_default()
}
