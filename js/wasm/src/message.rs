//! A request or an answer in text is JSON, and then data: a state's text or files' bytes.

use std::fmt::Display;

#[cfg(feature = "bots")]
use amerikaner_replay::bots::BotError;
use amerikaner_replay::log::Fault;
use amerikaner_replay::verify::Finding;
use amerikaner_replay::{Action, Card, Deals, Illegal, Lang, Rules, Seat, Seed};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub struct Request<'a> {
    pub arguments: Value,
    pub files: &'a [Vec<u8>],
}

impl<'a> Request<'a> {
    pub fn read(parts: &'a [Vec<u8>]) -> Result<Request<'a>, Refusal> {
        let arguments = serde_json::from_slice(&parts[0])
            .map_err(|error| Refusal::malformed("the arguments", error))?;
        Ok(Request { arguments, files: &parts[1..] })
    }

    /// The one file, or the state.
    pub fn data(&self) -> &'a [u8] {
        &self.files[0]
    }

    /// An argument. A missing one reads as null.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<T, Refusal> {
        read(name, &self.arguments[name])
    }

    pub fn seat(&self, name: &str, rules: &Rules) -> Result<Seat, Refusal> {
        seat_at(name, self.get::<Seat>(name)?.index(), rules)
    }

    /// The random bits that came with the request.
    pub fn entropy(&self, name: &str) -> Result<Seed, Refusal> {
        self.get::<String>(name)?.parse().map_err(|error| Refusal::malformed(name, error))
    }

    pub fn deals(&self) -> Result<Deals, Refusal> {
        // The original computes modulo 2³², so a timestamp is a valid seed.
        seed(&self.arguments["frø"], Deals::Seeded, |number| Deals::Original(number as u32))
    }

    pub fn action(&self) -> Result<Action, Refusal> {
        self.get("handling").map_err(|refusal| {
            // An action holds a set of cards, so this one rule is broken before there is an action.
            let action = &self.arguments["handling"];
            let is_discard =
                action["type"].as_str().is_some_and(|name| name.eq_ignore_ascii_case("VRAK"));
            let cards: Vec<Card> = read("kort", &action["kort"]).unwrap_or_default();
            let doubled = cards.iter().enumerate().find(|(at, card)| cards[..*at].contains(card));
            match doubled {
                Some((_, &card)) if is_discard => Illegal::DuplicateDiscard { card }.into(),
                _ => refusal,
            }
        })
    }
}

pub fn seat_at(name: &str, index: usize, rules: &Rules) -> Result<Seat, Refusal> {
    let seat = Seat::new(index).filter(|_| index < rules.seat_count());
    seat.ok_or_else(|| Refusal::malformed(name, format!("the table has no seat {index}")))
}

pub fn read<T: DeserializeOwned>(name: &str, value: &Value) -> Result<T, Refusal> {
    T::deserialize(value).map_err(|error| Refusal::malformed(name, error))
}

/// A `frø`. The error does not quote it, since it may be nearly a secret.
pub fn seed<T>(value: &Value, long: fn(Seed) -> T, short: fn(i64) -> T) -> Result<T, Refusal> {
    let is_exact = |number: &i64| number.unsigned_abs() < 1 << 53;
    let seed = match value.as_str() {
        Some(text) => text.parse().ok().map(long),
        None => value.as_i64().filter(is_exact).map(short),
    };
    let expected = "expected a whole number, or a string of 64 hex digits";
    seed.ok_or_else(|| Refusal::malformed("frø", expected))
}

/// Refuses anything but an object with some of these keys, so that a misspelt option is never ignored.
pub fn check_keys(name: &str, object: &Value, known: &[&str]) -> Result<(), Refusal> {
    let object = object.as_object().ok_or(Refusal::malformed(name, "expected an object"))?;
    match object.keys().find(|key| !known.contains(&key.as_str())) {
        Some(key) => Err(Refusal::malformed(
            name,
            format!("unknown key {key:?}; the keys are {}", known.join(", ")),
        )),
        None => Ok(()),
    }
}

pub struct Answer {
    pub json: String,
    pub data: Vec<u8>,
}

impl Answer {
    pub fn of(value: &impl Serialize) -> Answer {
        Answer::verbatim(serde_json::to_string(value).expect("our values have string keys"))
    }

    pub fn verbatim(json: String) -> Answer {
        Answer { json, data: Vec::new() }
    }
}

/// What JavaScript throws.
#[derive(Serialize)]
pub struct Refusal {
    pub code: &'static str,
    pub message: String,
    pub paragraph: Option<u8>,
}

impl Refusal {
    pub fn new(code: &'static str, message: impl ToString) -> Refusal {
        Refusal { code, message: message.to_string(), paragraph: None }
    }

    pub fn malformed(place: &str, cause: impl Display) -> Refusal {
        Refusal::new("malformed", format!("{place}: {cause}"))
    }

    #[cfg(not(feature = "bots"))]
    pub fn no_bots() -> Refusal {
        let advice = "import GameLog from 'amerikaner-replay'";
        Refusal::new("unsupported", format!("'amerikaner-replay/engine' has no bots: {advice}"))
    }
}

impl From<Refusal> for Answer {
    fn from(refusal: Refusal) -> Answer {
        Answer::of(&refusal)
    }
}

impl From<Illegal> for Refusal {
    fn from(illegal: Illegal) -> Refusal {
        Refusal { paragraph: Some(illegal.paragraph()), ..Refusal::new(illegal.code(), illegal) }
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Refusal {
        match fault {
            Fault::Illegal { illegal, .. } => illegal.into(),
            _ => Refusal::new(fault.code(), fault),
        }
    }
}

impl From<Finding> for Refusal {
    fn from(finding: Finding) -> Refusal {
        let message = finding.describe(Lang::English);
        Refusal { code: finding.code, message, paragraph: finding.paragraph }
    }
}

#[cfg(feature = "bots")]
impl From<BotError> for Refusal {
    fn from(error: BotError) -> Refusal {
        match error {
            BotError::NotToAct => Refusal::new("not-your-turn", error),
            _ => Refusal::new("unknown-bot", error),
        }
    }
}
