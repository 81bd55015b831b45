//! A log cut into deals, and each deal into the decisions that were made in it.

use std::sync::Arc;

use crate::bots::master::yardstick::{Declaration, Move};
use crate::cards::CardSet;
use crate::engine::{Action, Game, Phase};
use crate::log::kinds::Effect;
use crate::log::{GameLog, Player};
use crate::rules::Seat;
use crate::text::signs;

/// From its first bid, as far as it came.
pub(crate) struct Deal {
    pub(crate) start: Game,
    pub(crate) acts: Vec<Act>,
    /// Whether it was played out, or passed out.
    pub(crate) is_whole: bool,
}

/// Who had a seat, and from which revision.
#[cfg_attr(not(feature = "server"), allow(dead_code, reason = "only an analysis asks since when"))]
pub(crate) struct Sitter {
    pub(crate) player: Player,
    pub(crate) since: u64,
}

#[cfg_attr(
    not(feature = "cli"),
    allow(dead_code, reason = "only the rows of an analysis have times")
)]
pub(crate) struct Act {
    pub(crate) action: Action,
    pub(crate) seat: Seat,
    pub(crate) step: u64,
    pub(crate) sitter: Arc<Sitter>,
    pub(crate) is_clocks: bool,
    /// Whether it is a discard whose trump somebody else chose.
    pub(crate) is_shared: bool,
    /// Since the move before, if both have times.
    pub(crate) thinking_ms: Option<u64>,
}

/// A move, and the game just before it.
pub(crate) struct Decision {
    /// The place of its first action in the deal.
    pub(crate) place: usize,
    pub(crate) before: Game,
    pub(crate) made: Move,
}

impl Act {
    pub(crate) fn is_persons(&self) -> bool {
        !self.is_clocks && !self.is_shared && self.sitter.player.bot.is_none()
    }
}

pub(crate) fn deals(log: &GameLog) -> Vec<Deal> {
    let seated = |player: &Player, since| Arc::new(Sitter { player: player.clone(), since });
    let mut sitters = Vec::from_iter(log.header().setup().players.iter().map(|it| seated(it, 0)));
    let (mut deals, mut last_time) = (Vec::<Deal>::new(), None);
    for step in log.steps() {
        let effect = step.entry.change.effect();
        if let Effect::Seat(seat, player) = effect {
            sitters[seat.index()] = seated(player, step.revision);
        }
        let Some(action) = step.entry.action() else {
            // Nobody thinks while the table waits for its clock to start.
            last_time = step
                .entry
                .time
                .filter(|_| matches!(effect, Effect::SetClock(_) | Effect::Resume))
                .or(last_time);
            continue;
        };
        let since = std::mem::replace(&mut last_time, step.entry.time);
        let Some(seat) = action.seat() else { continue };
        if deals.last().is_none_or(|deal| deal.is_whole) {
            deals.push(Deal { start: step.before.clone(), acts: Vec::new(), is_whole: false });
        }
        let (deal, after) = (deals.last_mut().expect("one was just added"), step.after.table());
        let (sitter, is_clocks) =
            (sitters[seat.index()].clone(), matches!(effect, Effect::TimeOut(_)));
        if let (Action::Choose { .. }, Some(last @ Act { action: Action::Discard { .. }, .. })) =
            (action, deal.acts.last_mut())
        {
            last.is_shared = is_clocks || !Arc::ptr_eq(&last.sitter, &sitter);
        }
        deal.acts.push(Act {
            action,
            seat,
            step: step.step,
            sitter,
            is_clocks,
            is_shared: false,
            thinking_ms: step.entry.time.zip(since).and_then(|(now, since)| now.checked_sub(since)),
        });
        deal.is_whole = matches!(after.phase(), Phase::RoundOver | Phase::Finished)
            || after.round() != deal.start.table().round();
    }
    deals
}

impl Deal {
    /// From 1, as a report counts rounds.
    #[cfg(feature = "server")]
    pub(crate) fn number(&self) -> u32 {
        u32::from(self.start.table().round()) + 1
    }

    pub(crate) fn decisions(&self) -> Vec<Decision> {
        decisions(&self.start, &Vec::from_iter(self.acts.iter().map(|act| act.action))).0
    }
}

/// The decisions in these legal actions, and the game after them.
pub(crate) fn decisions(start: &Game, actions: &[Action]) -> (Vec<Decision>, Game) {
    let (mut game, mut all, mut begun) = (start.clone(), Vec::new(), None);
    for (place, &action) in actions.iter().enumerate() {
        let before = game.clone();
        game.advance(action).expect("the action is legal");
        let (place, before, discard) = begun.take().unwrap_or((place, before, CardSet::EMPTY));
        let made = match action {
            Action::Bid { bid, .. } => Move::Bid(bid),
            Action::Play { card, .. } => Move::Play(card),
            Action::Discard { cards, .. } if game.table().phase() == Phase::Choose => {
                begun = Some((place, before, cards));
                continue;
            }
            Action::Discard { cards, .. } => {
                Move::Declare(Declaration { discard: cards, trump: None, called: None })
            }
            Action::Choose { trump, called, .. } => {
                Move::Declare(Declaration { discard, trump: Some(trump), called })
            }
            Action::Next => continue,
        };
        all.push(Decision { place, before, made });
    }
    (all, game)
}

impl Move {
    /// The same in both languages. A declaration is its discard, and then its call or trump.
    pub(crate) fn signs(self) -> String {
        match self {
            Move::Bid(bid) => bid.to_string(),
            Move::Play(card) => card.pretty(),
            Move::Declare(Declaration { discard, trump, called }) => {
                let choice =
                    called.map(|card| card.pretty()).or(trump.map(|suit| suit.symbol().into()));
                let discard = (!discard.is_empty()).then(|| signs::cards(discard));
                Vec::from_iter(discard.into_iter().chain(choice)).join(" / ")
            }
        }
    }
}
