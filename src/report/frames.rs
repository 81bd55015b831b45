//! A game as frames: what the page draws for each entry. `page/types.d.ts` describes them.

use serde_json::{Value, json};

use super::words::{self, Narrators, Text};
use super::{checks, hindsight, reasons};
use crate::cards::CardSet;
use crate::engine::{Action, Event, Game, Legal, Phase, Trick};
use crate::lang::say;
use crate::log::kinds::{Audience, Effect};
use crate::log::{GameLog, Record, Step};
use crate::rules::Seat;
use crate::text::signs;
use crate::verify::Finding;

/// A longer game keeps its last entries, where any fault and most rulings are.
const MAX_ENTRIES: u64 = 20_000;

#[derive(Default)]
pub(super) struct Story {
    /// The seats' names at the start, and after each change of player.
    pub(super) lineups: Vec<Vec<Text>>,
    pub(super) frames: Vec<Value>,
    /// The totals after each scored round.
    pub(super) scores: Vec<Value>,
    /// Rulings, changes of player and abandonment.
    pub(super) notices: Vec<Value>,
    /// How many of the first entries have no frame.
    pub(super) omitted: u64,
}

pub(super) fn story(log: &GameLog, records: &[Record], fault: Option<&[Finding; 2]>) -> Story {
    let omitted = log.revision().saturating_sub(MAX_ENTRIES);
    let mut story = Story { omitted, ..Story::default() };
    let mut narrators = Narrators::new(log);
    let lineup = |narrators: &Narrators| {
        log.header().setup().rules.seats().map(|seat| narrators.name(seat)).collect()
    };
    story.lineups.push(lineup(&narrators));
    if omitted == 0 {
        let text = Text::new(|lang| say!(lang, "The game begins.", "Kampen begynner."));
        story.push(&log.first_state(), None, json!({ "entry": 0, "text": text }));
    }

    let shown: Vec<Step> = log.steps().skip(omitted as usize).collect();
    let mut verdicts = hindsight::solve(&shown);
    let mut reasons = reasons::recompute(log, records, omitted + 1);
    for step in log.steps() {
        let (entry, text) = (step.revision, narrators.tell(&step));
        if let Effect::Seat(..) = step.entry.change.effect() {
            story.lineups.push(lineup(&narrators));
        }
        if step.entry.change.audience() == Audience::Everybody {
            story.notices.push(json!({ "entry": entry, "text": text }));
        }
        let mut whole_trick = None;
        for event in &step.events {
            match *event {
                Event::TrickWon { winner, trick } => whole_trick = Some((trick, winner)),
                Event::RoundOver { scores, .. } => {
                    let round = u32::from(step.before.table().round()) + 1;
                    story.scores.push(json!({ "entry": entry, "round": round, "totals": scores }));
                }
                _ => {}
            }
        }
        if entry > omitted {
            let unsolved = || hindsight::is_choice(&step).then(|| json!("unsolved"));
            // When all pass, the table already holds the next deal.
            let same_deal = step.before.table().round() == step.after.table().round();
            let action = step.entry.action();
            let details = json!({
                "entry": entry,
                "step": action.map(|_| step.step),
                "text": text,
                "move": action.and_then(|action| choice(&step.before, Some(action), same_deal)),
                "hindsight": verdicts.remove(&entry).or_else(unsolved),
                "reasons": reasons.remove(&entry),
            });
            story.push(&step.after, whole_trick, details);
        }
    }
    if let Some([english, norwegian]) = fault {
        let details = json!({
            "entry": log.revision() + 1,
            "step": english.step,
            "text": Text::new(|lang| say!(lang, "The valid record ends here.", "Den gyldige loggen slutter her.")),
            "move": choice(log.game(), None, true).filter(|_| english.step == Some(log.actions())),
            "fault": checks::finding(english, norwegian),
        });
        story.push(log.game(), None, details);
    }
    story
}

impl Story {
    fn push(&mut self, game: &Game, whole_trick: Option<(Trick, Seat)>, mut frame: Value) {
        frame["lineup"] = json!(self.lineups.len() - 1);
        frame["table"] = table(game, whole_trick);
        self.frames.push(frame);
    }
}

/// What the seat to act could do in `game`, and what it did.
fn choice(game: &Game, action: Option<Action>, same_deal: bool) -> Option<Value> {
    let (seat, legal) = (game.table().turn()?, game.legal());
    let (cards, options) = match &legal {
        Legal::Play { cards, .. } => (Some(*cards), words::cards(*cards)),
        Legal::Discard { hand, .. } => (Some(*hand), String::new()),
        Legal::Bid { bids, .. } => {
            (None, bids.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "))
        }
        _ => (None, String::new()),
    };
    let given = match action {
        Some(Action::Play { card, .. }) => card.into(),
        Some(Action::Discard { cards, .. }) => cards,
        _ => CardSet::EMPTY,
    };
    let held = cards.filter(|_| same_deal).map(|legal| {
        json!({
            "hand": words::cards(game.view(seat).hand()),
            "legal": words::cards(legal),
            "given": words::cards(given),
        })
    });
    Some(json!({
        "seat": seat,
        "made": action.map(signs::action),
        "options": options,
        "rule": Text::new(|lang| words::rule(game, &legal, lang)),
        "held": held,
    }))
}

/// A trick that has just become whole stays on the table, with its winner.
fn table(game: &Game, whole_trick: Option<(Trick, Seat)>) -> Value {
    let table = game.table();
    let trick = whole_trick.map_or(table.current_trick(), |(trick, _)| trick);
    let last_bid = |seat: Seat| table.bids()?.filter(|bid| bid.0 == seat).last();
    let seats = table.rules().seats().map(|seat| {
        json!({
            "hand": words::cards(game.view(seat).hand()),
            "tricks": table.tricks_won()[seat.index()],
            "score": table.scores()[seat.index()],
            "bid": last_bid(seat).filter(|_| table.contract().is_none()).map(|bid| bid.1.to_string()),
        })
    });
    let in_trick = table.phase() == Phase::Play && whole_trick.is_none();
    json!({
        "round": u32::from(table.round()) + 1,
        "trickNumber": table.tricks_played() + usize::from(in_trick),
        "dealer": table.dealer(),
        "seats": seats.collect::<Vec<_>>(),
        "declarer": table.contract().map(|contract| contract.declarer),
        "bid": table.contract().map(|contract| contract.bid.to_string()),
        "trump": table.trump().map(|trump| trump.symbol()),
        "called": table.called().map(|card| card.pretty()),
        "partner": table.partner(),
        "secretPartner": game.secret_partner(),
        "faceDown": words::cards(game.face_down()),
        "discarder": table.rules().seats().find(|&seat| !game.view(seat).discard().is_empty()),
        "trick": trick.plays().map(|(seat, card)| (seat, card.pretty())).collect::<Vec<_>>(),
        "winner": whole_trick.map(|(_, winner)| winner),
    })
}
