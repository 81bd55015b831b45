//! What a seat may do. Each rule is here twice: as the moves it offers, and as its refusal.

use super::{Action, Illegal, Phase, Table};
use crate::cards::{Card, CardSet, Suit};
use crate::rules::{Bid, Seat};

/// Whether the declarer calls a card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Call {
    /// He must: its holder is his partner.
    Required,
    /// He may, on SOLO.
    Optional,
    /// He cannot, on AMERIKANER played alone.
    Forbidden,
}

/// The legal actions of the seat to act. They tell of its hand, so show them to that seat only.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Legal {
    /// None: the game waits for a deal given by hand.
    Dealing,
    /// One of `bids`, which begin with the pass and then rise.
    Bid { seat: Seat, bids: Vec<Bid> },
    /// Any `count` cards of `hand`.
    Discard { seat: Seat, hand: CardSet, count: usize },
    /// One of `trumps`, with a card of that suit from `callable` as `call` says.
    Choose { seat: Seat, trumps: Vec<Suit>, callable: CardSet, call: Call },
    /// One of `cards`.
    Play { seat: Seat, cards: CardSet },
    /// [`Action::Next`].
    Next,
    /// None: the game is over.
    Finished,
}

impl Legal {
    /// Every legal action, in a fixed order. A discard can have 1,820.
    pub fn actions(&self) -> Vec<Action> {
        match *self {
            Legal::Dealing | Legal::Finished => Vec::new(),
            Legal::Bid { seat, ref bids } => {
                bids.iter().map(|&bid| Action::Bid { seat, bid }).collect()
            }
            Legal::Discard { seat, hand, count } => subsets(hand, count)
                .into_iter()
                .map(|cards| Action::Discard { seat, cards })
                .collect(),
            Legal::Choose { seat, ref trumps, callable, call } => {
                let choices = |&trump: &Suit| {
                    let no_call = (call != Call::Required).then_some(None);
                    let calls = callable.in_suit(trump).iter().map(Some).chain(no_call);
                    calls.map(move |called| Action::Choose { seat, trump, called })
                };
                trumps.iter().flat_map(choices).collect()
            }
            Legal::Play { seat, cards } => {
                cards.iter().map(|card| Action::Play { seat, card }).collect()
            }
            Legal::Next => vec![Action::Next],
        }
    }
}

fn subsets(mut cards: CardSet, size: usize) -> Vec<CardSet> {
    if size == 0 {
        return vec![CardSet::EMPTY];
    }
    let mut found = Vec::new();
    while let Some(card) = cards.lowest() {
        cards -= card;
        found.extend(subsets(cards, size - 1).into_iter().map(|rest| rest | card));
    }
    found
}

/// The cards of `hand` that may be played (REGLER.md §§ 6 and 7). A round's first trick has the
/// duties that go with its trump and called card.
#[inline]
pub(crate) fn playable(
    hand: CardSet,
    led: Option<Suit>,
    first_trick: Option<(Option<Suit>, Option<Card>)>,
) -> CardSet {
    let (trump, called) = first_trick.unwrap_or_default();
    let cards = led.or(trump).map_or(hand, |suit| hand.in_suit(suit).or(hand));
    called.filter(|&called| cards.contains(called)).map_or(cards, CardSet::from)
}

impl Table {
    /// The legal actions, given the hand and the discard of the seat to act.
    pub(super) fn legal(&self, hand: CardSet, discard: CardSet) -> Legal {
        match (self.phase, self.turn) {
            (Phase::Auction, Some(seat)) => Legal::Bid { seat, bids: self.legal_bids().collect() },
            (Phase::Discard, Some(seat)) => {
                Legal::Discard { seat, hand, count: self.rules.kitty_size() }
            }
            (Phase::Choose, Some(seat)) => {
                let call = self.call();
                let callable = if call == Call::Forbidden {
                    CardSet::EMPTY
                } else {
                    self.rules.deck() - hand - discard
                };
                let can_be_trump =
                    |&suit: &Suit| call != Call::Required || !callable.in_suit(suit).is_empty();
                Legal::Choose {
                    seat,
                    trumps: Suit::ALL.into_iter().filter(can_be_trump).collect(),
                    callable,
                    call,
                }
            }
            (Phase::Play, Some(seat)) => Legal::Play { seat, cards: self.legal_cards(hand) },
            (Phase::Dealing, _) => Legal::Dealing,
            (Phase::RoundOver, _) => Legal::Next,
            _ => Legal::Finished,
        }
    }

    pub(crate) fn legal_bids(&self) -> impl Iterator<Item = Bid> + Clone + use<> {
        self.rules.bids_over(self.auction.highest.map_or(Bid::Pass, |(_, bid)| bid))
    }

    pub(crate) fn call(&self) -> Call {
        match self.contract {
            Some(contract) if contract.bid == Bid::Solo => Call::Optional,
            _ if self.is_alone() => Call::Forbidden,
            _ => Call::Required,
        }
    }

    /// REGLER.md § 5.
    pub(super) fn check_call(
        &self,
        hand: CardSet,
        discard: CardSet,
        trump: Suit,
        called: Option<Card>,
    ) -> Result<(), Illegal> {
        match (called, self.call()) {
            (None, Call::Required) => Err(Illegal::MustCall),
            (Some(_), Call::Forbidden) => Err(Illegal::CannotCall),
            (Some(card), _) if card.suit() != trump => Err(Illegal::CalledNotTrump { trump }),
            (Some(card), _) if hand.contains(card) => Err(Illegal::CalledOwnCard { card }),
            (Some(card), _) if discard.contains(card) => Err(Illegal::CalledDiscardedCard { card }),
            (Some(card), _) if !self.rules.deck().contains(card) => {
                Err(Illegal::CalledDroppedCard { card })
            }
            _ => Ok(()),
        }
    }

    /// The cards of `hand` that the seat to act may play.
    #[inline]
    pub(crate) fn legal_cards(&self, hand: CardSet) -> CardSet {
        playable(
            hand,
            self.led_suit(),
            (self.tricks_played == 0).then_some((self.trump, self.called)),
        )
    }

    /// Why a card that is not legal is refused.
    #[cold]
    pub(crate) fn refuse_card(&self, hand: CardSet, card: Card) -> Illegal {
        match (self.led_suit(), self.trump, self.called) {
            _ if !hand.contains(card) => Illegal::CardNotInHand { card },
            (_, _, Some(called))
                if self.tricks_played == 0 && self.legal_cards(hand).contains(called) =>
            {
                Illegal::MustPlayCalledCard { card: called }
            }
            (Some(led), _, _) => Illegal::MustFollowSuit { led },
            (None, trump, _) => Illegal::MustLeadTrump { trump: trump.unwrap_or(card.suit()) },
        }
    }
}
