//! The table at each frame, as what changed since the frame before.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::cards::CardSet;
use crate::engine::{Game, Trick};
use crate::rules::{Bid, Seat};
use crate::text::{Sight, signs};

/// What a view has that the page rebuilds from the hands, or does not draw.
const LEFT_OUT: [&str; 5] = ["deg", "dinHånd", "dittVrak", "lovligeKort", "historikk"];

#[derive(Serialize)]
struct Said {
    spiller: Seat,
    bud: Bid,
}

/// Values, since they are compared key by key.
fn value(of: impl Serialize) -> Value {
    serde_json::to_value(of).expect("a view has string keys")
}

/// Such as "2♠A 3♠10".
fn plays(trick: Trick) -> Value {
    let each = trick.plays().map(|(seat, card)| format!("{seat}{}", card.pretty()));
    Vec::from_iter(each).join(" ").into()
}

/// A spectator's `View`, with its tricks in short.
pub(super) fn public(game: &Game) -> Map<String, Value> {
    let (table, view) = (game.table(), value(game.spectator_view()));
    let Value::Object(mut view) = view else { unreachable!("a view is an object") };
    view.retain(|key, _| !LEFT_OUT.contains(&key.as_str()));
    view["bord"] = plays(table.current_trick());
    if let Some((trick, _)) = table.tricks().next_back() {
        view["forrigeStikk"]["kort"] = plays(trick);
    }
    view
}

/// [`public`] just after the last pass of a round in which all passed. The engine never rests there:
/// it goes straight on to the next deal.
pub(super) fn all_passed(before: &Game, last: Seat) -> Map<String, Value> {
    let mut view = public(before);
    view["iTur"] = Value::Null;
    view["budrunde"]["passet"][last.index()] = true.into();
    if let Some(bids) = view["budhistorikk"].as_array_mut() {
        bids.push(value(Said { spiller: last, bud: Bid::Pass }));
    }
    view
}

/// What the reader may see beyond [`public`]: hands by their seats, the cards face down, and the partner.
pub(super) fn secrets(game: &Game, sight: Sight) -> Map<String, Value> {
    let (table, mut secrets) = (game.table(), Map::new());
    for seat in table.rules().seats().filter(|&seat| sight.sees(seat)) {
        secrets.insert(seat.to_string(), signs::cards(game.view(seat).hand()).into());
    }
    let face_down = match sight {
        Sight::Everybody => game.face_down(),
        Sight::Seat(seat) => game.view(seat).discard(),
        Sight::Nobody => CardSet::EMPTY,
    };
    secrets.insert("faceDown".into(), signs::cards(face_down).into());
    secrets.insert("partner".into(), value(game.secret_partner().filter(|&seat| sight.sees(seat))));
    secrets
}

/// An object whose keys stay the same, and whose values change a few at a time.
#[derive(Default)]
pub(super) struct Changes(Map<String, Value>);

impl Changes {
    /// The keys whose values differ from the last call's.
    pub(super) fn take(&mut self, now: Map<String, Value>) -> Map<String, Value> {
        let changed = now.iter().filter(|&(key, value)| self.0.get(key) != Some(value));
        let changed = changed.map(|(key, value)| (key.clone(), value.clone())).collect();
        self.0 = now;
        changed
    }
}
