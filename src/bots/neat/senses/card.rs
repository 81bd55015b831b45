//! A card to the trick.

use super::odds::{Fate, Odds};
use super::{count, count_above, flag, height, is_barely_guarded, ratio, times};
use crate::bots::knowledge::{Knowledge, above, winners};
use crate::bots::neat::head::{Head, Purpose, Role};
use crate::bots::neat::network::{ONE, Probe};
use crate::bots::neat::player::Question;
use crate::cards::{Card, CardSet};
use crate::rules::Seat;

pub(crate) const CARD_INPUTS: usize = 26 + SETTING_INPUTS;
const SETTING_INPUTS: usize = 10;

/// The lowest of each run of legal cards that no card in play comes between.
pub(crate) fn distinct_cards(known: &Knowledge<'_>) -> CardSet {
    let legal = known.view.legal_cards();
    let on_table: CardSet = known.table.current_trick().cards().iter().copied().collect();
    let in_play = known.unseen | on_table | legal;
    let starts_run = |&card: &Card| {
        let below = in_play.in_suit(card.suit()) - above(card) - card;
        below.highest().is_none_or(|next| !legal.contains(next))
    };
    legal.iter().filter(starts_run).collect()
}

pub(crate) fn cards(known: &Knowledge<'_>, cards: CardSet) -> impl Question<Card> {
    let scene = Scene::new(known);
    cards.iter().map(move |card| {
        let mut probe = Probe::new(scene.head(card), scene.inputs(card));
        probe.inputs[CARD_INPUTS - SETTING_INPUTS..CARD_INPUTS].copy_from_slice(&scene.setting);
        (card, probe)
    })
}

/// What all the candidates have in common.
struct Scene<'a> {
    known: &'a Knowledge<'a>,
    odds: Odds,
    role: Role,
    trumps: CardSet,
    /// The card that holds the trick so far.
    best: Option<Card>,
    friend_holds: bool,
    /// What may happen to the trick as it stands.
    standing: Fate,
    has_trumps: bool,
    /// Whether an opponent can hold a trump.
    trumps_are_out: bool,
    /// The called card, while it is still to fall in the first trick.
    called_comes: Option<Card>,
    winners: CardSet,
    /// The last inputs, which do not depend on the card.
    setting: [i32; SETTING_INPUTS],
}

impl<'a> Scene<'a> {
    fn new(known: &'a Knowledge<'a>) -> Scene<'a> {
        let (table, friends) = (known.table, known.friends());
        let (trick, odds) = (table.current_trick(), Odds::new(known, friends));
        let trumps = table.trump().map_or(CardSet::EMPTY, CardSet::of_suit);
        let is_friend = |seat: Seat| friends & seat.bit() != 0;
        let trumps_of = |friendly: bool| {
            let seats = known.rules().seats().filter(|&seat| is_friend(seat) == friendly);
            (seats.map(|seat| known.possible[seat.index()]).collect::<CardSet>() & trumps).len()
        };
        let best = trick.best(table.trump());
        let friend_holds = best.is_some_and(|(holder, _)| is_friend(holder));
        let standing = best.zip(table.led_suit()).map(|((_, card), led)| odds.fate(card, led));
        let role = match (known.is_declarer(), known.attacks()) {
            (true, _) => Role::Declarer,
            (_, true) => Role::Partner,
            _ => Role::Defender,
        };
        let declarer = table.contract().map(|contract| contract.declarer);
        let (own_trumps, trumps_against) = ((known.hand & trumps).len(), trumps_of(false));
        let (winners, played) = (winners(known.hand, known.unseen), trick.cards().len());
        Scene {
            known,
            odds,
            role,
            trumps,
            best: best.map(|(_, card)| card),
            friend_holds,
            standing: standing.unwrap_or_default(),
            has_trumps: own_trumps > 0,
            trumps_are_out: trumps_against > 0,
            called_comes: (table.called())
                .filter(|&called| table.tricks_played() == 0 && known.unseen.contains(called)),
            winners,
            setting: [
                ratio(own_trumps, 4),
                ratio(trumps_against, 4),
                flag(trumps_against == 0),
                flag(own_trumps > trumps_against),
                flag(trumps_of(true) > 0),
                ratio((winners - trumps).len(), 4),
                flag(played + 1 == known.rules().seat_count()),
                flag(played == 1),
                flag(!known.is_declarer() && trick.plays().all(|(seat, _)| Some(seat) != declarer)),
                ONE / 2 - ratio(table.tricks_played(), known.rules().tricks()),
            ],
        }
    }

    fn takes_over(&self, card: Card) -> bool {
        self.best.is_none_or(|best| card.beats(best, self.known.table.trump()))
    }

    fn head(&self, card: Card) -> Head {
        let purpose = match (self.known.table.led_suit(), self.takes_over(card)) {
            (None, _) if self.trumps.contains(card) => Purpose::LeadTrump,
            (None, _) => Purpose::LeadSide,
            (Some(led), true) if led == card.suit() => Purpose::Overtake,
            (Some(led), false) if led == card.suit() => Purpose::Duck,
            (Some(_), true) => Purpose::Ruff,
            (Some(_), false) => Purpose::Shed,
        };
        Head::card(self.role, purpose)
    }

    #[inline]
    fn inputs(&self, card: Card) -> [i32; CARD_INPUTS - SETTING_INPUTS] {
        let (known, led) = (self.known, self.known.table.led_suit().unwrap_or(card.suit()));
        let (suit, unseen) = (known.hand.in_suit(card.suit()), known.unseen.in_suit(card.suit()));
        let (length, out) = (count(suit, card.suit()), count(unseen, card.suit()));
        let higher = count_above(unseen, card);
        let held = if self.friend_holds { self.standing.holds } else { 0 };
        let fate = match self.takes_over(card) {
            true => self.odds.fate(card, led),
            false => Fate { holds: held, ..self.standing },
        };
        let next_up = ((unseen | suit) & above(card)).lowest();
        let called_is_top = self.called_comes.is_some() && self.called_comes == unseen.highest();
        [
            ONE,
            height(card),
            flag(higher == 0),
            flag(higher == 1),
            ratio(out - higher, out + 1),
            fate.holds,
            flag(fate.holds == ONE),
            held,
            flag(self.friend_holds),
            times(fate.friend_has_top, ONE - fate.holds),
            times(fate.friend_ruffs, ONE - fate.holds),
            fate.ruffed,
            ratio(length, 4),
            flag(length == 1 && self.has_trumps),
            flag(suit.lowest() == Some(card)),
            flag(next_up.is_some_and(|next| suit.contains(next))),
            flag(higher > 0 && !(suit & self.winners).is_empty()),
            flag(is_barely_guarded(suit, unseen)),
            suit.highest().map_or(0, |top| flag(count_above(unseen, top) == 1)),
            ratio(out, 8),
            flag(out == 0),
            flag(self.trumps.contains(card)),
            flag(higher == 0 && self.trumps_are_out),
            flag(self.called_comes.is_some_and(|called| called > card)),
            if called_is_top { height(card) + ONE / 2 } else { 0 },
            flag(self.called_comes.is_some() && higher == 0),
        ]
    }
}
