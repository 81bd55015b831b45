//! An evening as programs are told of it.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{DrawnRound, DrawnTable, Evening, Member, Opening, SignedHead};
use crate::json::{answers, serialize};
use crate::log::{BotPin, Hash, bot_alias};

answers! {
    /// A tournament's players and rounds.
    #[derive(Deserialize)]
    Overview {
        name: String,
        opening: Opening,
        head: Hash,
        players: Vec<Member>,
        rounds: Vec<SeatedRound>,
        roll_called: bool,
        closed: bool,
        cancelled: bool,
        under_appeal: bool,
    }

    #[derive(Deserialize)]
    SeatedRound {
        round: u32,
        r#final: bool,
        /// The dice. It is empty if phones gave all the chance.
        outside_value: String,
        /// Those whose phones took part in the draw.
        phones: Vec<String>,
        /// Those whose phones promised a value that did not come.
        missing: Vec<String>,
        time: u64,
        /// When the round is to be over, if a time is set.
        ends: Option<u64>,
        tables: Vec<SeatedTable>,
        /// Those who were level for a final's last seats, which went by lot.
        by_lot: Vec<String>,
    }

    #[derive(Deserialize)]
    SeatedTable { game: String, players: Vec<SeatedPlayer> }

    #[derive(Deserialize)]
    SeatedPlayer {
        /// Null for a bot that fills the seat.
        id: Option<String>,
        name: String,
        /// What to show, so that namesakes can be told apart.
        label: String,
        bot: Option<BotPin>,
    }
}

impl Evening {
    /// Two who had each other's chairs are shown where they sat.
    pub(crate) fn seated(&self, round: &DrawnRound) -> SeatedRound {
        let (fill, labels) = (&self.terms().fill, self.labels());
        let player = |(seat, member): (usize, Option<usize>)| match member {
            Some(number) => {
                let Member { id, name, bot, .. } = self.members()[number].clone();
                SeatedPlayer { id: Some(id), name, label: labels[number].clone(), bot }
            }
            None => SeatedPlayer {
                id: None,
                name: fill.iter().map(BotPin::name).collect(),
                label: bot_alias(seat),
                bot: fill.clone(),
            },
        };
        let table = |(table, seats): (&DrawnTable, Vec<_>)| SeatedTable {
            game: table.game.clone(),
            players: seats.into_iter().enumerate().map(player).collect(),
        };
        let [phones, missing] = round.call.phones();
        SeatedRound {
            phones,
            missing,
            round: round.number,
            r#final: round.is_final,
            outside_value: round.outside_value.clone(),
            time: round.time,
            ends: round.ends,
            tables: round.tables.iter().zip(self.credited(round)).map(table).collect(),
            by_lot: self.by_lot(&round.call),
        }
    }

    pub(crate) fn overview(&self) -> Overview {
        Overview {
            name: self.name().into(),
            opening: self.opening().clone(),
            head: self.head(),
            players: self.members().to_vec(),
            rounds: self.rounds().iter().map(|round| self.seated(round)).collect(),
            roll_called: self.call.is_some(),
            closed: self.is_closed(),
            cancelled: self.is_cancelled(),
            under_appeal: self.is_under_appeal(),
        }
    }
}

serialize! {
    Evening: |evening, out| evening.overview().serialize(out);
    SignedHead: |note, out| out.collect_str(note);
}

impl<'de> Deserialize<'de> for SignedHead {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<SignedHead, D::Error> {
        SignedHead::read(String::deserialize(input)?.as_bytes()).map_err(de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Opening {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Opening, D::Error> {
        let file = serde_json::Value::deserialize(input)?.to_string();
        Opening::read(file.as_bytes()).map_err(de::Error::custom)
    }
}
