//! The beliefs of version 2. They weigh whole suits too, since a declarer's are long, or empty by design.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::beliefs::{FACE_DOWN, IMPOSSIBLE, holder_of, may_hold};
use super::network::{CERTAIN, Network, odds};
use super::traces::{Division, Holding, Traces};
use super::vectors::with_vectors;
use crate::bots::sampler::World;
use crate::cards::{Card, CardSet, Suit};
use crate::deal::Draws;

const HOLDERS: usize = FACE_DOWN + 1;
/// A longer suit is judged as one of this length.
const LONGEST: usize = 9;
const MOST_PUT_AWAY: usize = 4;

/// The unseen cards of each holder.
type Hands = [CardSet; HOLDERS];

/// A world is as likely as the product of the odds of its cards, its holdings and its divisions.
pub(crate) struct Beliefs {
    unseen: CardSet,
    declarer: usize,
    /// For each suit, its highest unseen card and the next.
    tops: [[CardSet; 2]; 4],
    cards: ArrayVec<(Card, [i32; HOLDERS]), 52>,
    /// By a holding's code: four times its length, and its tops. So each card adds its own part to it.
    holdings: [[[i32; 64]; 4]; HOLDERS],
    /// What each card adds, in the byte of its suit.
    codes: [u32; 52],
    divisions: [[[[i32; 2]; MOST_PUT_AWAY + 1]; LONGEST + 1]; 4],
}

impl Beliefs {
    pub(crate) fn new(network: &Network<32>, traces: &Traces<'_>) -> Box<Beliefs> {
        let known = traces.known;
        let score = |facts: &[u16]| network.score(network.add([0; 32], facts));
        let fit = |card, holder| match may_hold(known, card, holder) {
            true => score(&traces.of_card(card, holder)),
            false => IMPOSSIBLE,
        };
        let fits = |card| (card, std::array::from_fn(|holder| fit(card, holder)));
        let mut beliefs = Box::new(Beliefs {
            unseen: known.unseen,
            declarer: traces.declarer,
            tops: Default::default(),
            cards: known.unseen.iter().map(fits).collect(),
            holdings: [[[0; 64]; 4]; HOLDERS],
            codes: [0; 52],
            divisions: Default::default(),
        });
        let hides_discard = !known.is_declarer() && known.rules().kitty_size() > 0;
        for suit in Suit::ALL {
            let mut unseen = known.unseen.in_suit(suit);
            let longest = unseen.len().min(LONGEST);
            for top in &mut beliefs.tops[suit.index()] {
                *top = unseen.highest().into_iter().collect();
                unseen -= *top;
            }
            for card in known.unseen.in_suit(suit) {
                let tops = beliefs.holding(card.into(), suit).tops as u32;
                beliefs.codes[usize::from(card.number())] = (4 + tops) << (8 * suit.index());
            }
            let others = known.rules().seats().filter(|&seat| seat != known.seat);
            let holders = others.map(|seat| seat.index()).chain(hides_discard.then_some(FACE_DOWN));
            for holder in holders {
                for code in 0..4 * (known.unseen.in_suit(suit).len() + 1) {
                    let holding = Holding { length: (code / 4).min(LONGEST), tops: code % 4 };
                    beliefs.holdings[holder][suit.index()][code] =
                        score(&traces.of_holding(holder, suit, holding));
                }
            }
            for kept in (0..=longest).filter(|_| hides_discard) {
                beliefs.divisions[suit.index()][kept] = std::array::from_fn(|put_away| {
                    [false, true].map(|kept_lower| {
                        score(&traces.of_division(suit, Division { kept, put_away, kept_lower }))
                    })
                });
            }
        }
        beliefs
    }

    pub(crate) fn hands(&self, world: &World) -> Hands {
        let hand = |holder| {
            if holder == FACE_DOWN { Some(&world.face_down) } else { world.hands.get(holder) }
        };
        std::array::from_fn(|holder| {
            hand(holder).map_or(CardSet::EMPTY, |&hand| hand & self.unseen)
        })
    }

    #[inline(always)]
    pub(crate) fn holding(&self, hand: CardSet, suit: Suit) -> Holding {
        let [first, second] =
            self.tops[suit.index()].map(|top| usize::from(!(hand & top).is_empty()));
        Holding { length: hand.in_suit(suit).len().min(LONGEST), tops: 2 * first + second }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn division(&self, hands: &Hands, suit: Suit) -> Division {
        divide([hands[self.declarer], hands[FACE_DOWN]], suit.index())
    }

    #[inline(always)]
    fn of_division(&self, kept_and_put_away: [CardSet; 2], suit: usize) -> i32 {
        let Division { kept, put_away, kept_lower } = divide(kept_and_put_away, suit);
        self.divisions[suit % 4][kept][put_away][usize::from(kept_lower)]
    }

    /// `codes` has a byte for each suit.
    #[inline(always)]
    fn of_holding(&self, holder: usize, codes: u32, suit: usize) -> i32 {
        self.holdings[holder][suit % 4][(codes >> (8 * suit)) as usize % 64]
    }

    pub(crate) fn deal(&self, world: &World) -> Dealt {
        let mut dealt = Dealt { hands: self.hands(world), holders: [0; 64], codes: [0; HOLDERS] };
        for (place, &(card, _)) in self.cards.iter().enumerate() {
            let holder = holder_of(world, card);
            dealt.holders[place] = holder as u8;
            dealt.codes[holder] += self.codes[usize::from(card.number())];
        }
        dealt
    }

    /// `world`, with its unseen cards dealt so.
    pub(crate) fn world(&self, mut world: World, dealt: &Dealt) -> World {
        for (hand, unseen) in world.hands.iter_mut().zip(dealt.hands) {
            *hand = (*hand - self.unseen) | unseen;
        }
        world.face_down = (world.face_down - self.unseen) | dealt.hands[FACE_DOWN];
        world
    }

    pub(super) fn score(&self, Dealt { hands, holders, codes }: &Dealt) -> i32 {
        let of_cards =
            self.cards.iter().zip(holders).map(|((_, fits), &holder)| fits[usize::from(holder)]);
        let of_suit = |suit| {
            let holdings = (0..HOLDERS).map(|holder| self.of_holding(holder, codes[holder], suit));
            holdings.sum::<i32>() + self.of_division([hands[self.declarer], hands[FACE_DOWN]], suit)
        };
        of_cards.chain((0..4).map(of_suit)).sum()
    }

    /// Exchanges unseen cards at random, the more readily the better they then fit (Metropolis). It tries
    /// this many exchanges for each card.
    pub(crate) fn stir(&self, dealt: &mut Dealt, exchanges: usize, draws: &mut Draws) {
        let (cards, Dealt { hands, holders, codes }) = (&self.cards[..], dealt);
        with_vectors(
            #[inline(always)]
            || {
                for _ in 0..exchanges * cards.len() {
                    let word = draws.word();
                    let [a, b] = [word >> 24, word >> 16 & 255]
                        .map(|byte| byte as usize * cards.len() / 256);
                    let ([of_a, of_b], (card_a, fits_a), (card_b, fits_b)) =
                        ([holders[a % 64], holders[b % 64]].map(usize::from), &cards[a], &cards[b]);
                    let mut loss = fits_a[of_a] + fits_b[of_b] - fits_a[of_b] - fits_b[of_a];
                    if (of_a == of_b) | (loss > -IMPOSSIBLE / 2) {
                        continue;
                    }
                    let [code_a, code_b] =
                        [card_a, card_b].map(|card| self.codes[usize::from(card.number())]);
                    let (gain, both) =
                        (code_b.wrapping_sub(code_a), CardSet::from(*card_a) | *card_b);
                    let swapped = |hand: CardSet, is_so: bool| {
                        select_unpredictable(is_so, (hand | both) - (hand & both), hand)
                    };
                    let divided = [hands[self.declarer], hands[FACE_DOWN]];
                    let is_divided = |holder| (of_a == holder) | (of_b == holder);
                    let exchanged = [
                        swapped(divided[0], is_divided(self.declarer)),
                        swapped(divided[1], is_divided(FACE_DOWN)),
                    ];
                    let (suit_a, suit_b) = (
                        code_a.trailing_zeros() as usize / 8,
                        code_b.trailing_zeros() as usize / 8,
                    );
                    for (suit, counts) in [(suit_a, true), (suit_b, suit_b != suit_a)] {
                        let before = self.of_holding(of_a, codes[of_a], suit)
                            + self.of_holding(of_b, codes[of_b], suit)
                            + self.of_division(divided, suit);
                        let after = self.of_holding(of_a, codes[of_a].wrapping_add(gain), suit)
                            + self.of_holding(of_b, codes[of_b].wrapping_sub(gain), suit)
                            + self.of_division(exchanged, suit);
                        loss += select_unpredictable(counts, before - after, 0);
                    }
                    let is_taken = word % CERTAIN < odds(loss.max(0));
                    let gain = select_unpredictable(is_taken, gain, 0);
                    (codes[of_a], codes[of_b]) =
                        (codes[of_a].wrapping_add(gain), codes[of_b].wrapping_sub(gain));
                    (hands[of_a], hands[of_b]) =
                        (swapped(hands[of_a], is_taken), swapped(hands[of_b], is_taken));
                    holders[a % 64] = select_unpredictable(is_taken, of_b, of_a) as u8;
                    holders[b % 64] = select_unpredictable(is_taken, of_a, of_b) as u8;
                }
            },
        );
    }
}

/// Who has the unseen cards: as sets, for each card by its place among them, and as the codes of each holder's four holdings.
#[derive(Clone, Copy)]
pub(crate) struct Dealt {
    hands: Hands,
    holders: [u8; 64],
    codes: [u32; HOLDERS],
}

#[inline(always)]
fn divide(kept_and_put_away: [CardSet; 2], suit: usize) -> Division {
    let [kept, put_away] =
        kept_and_put_away.map(|cards| (cards.bits() >> (13 * suit)) as u32 & 0x1FFF);
    Division {
        kept: (kept.count_ones() as usize).min(LONGEST),
        put_away: (put_away.count_ones() as usize).min(MOST_PUT_AWAY),
        // With none kept, the lowest bit is none, and this wraps to the greatest number.
        kept_lower: (kept & kept.wrapping_neg()).wrapping_sub(1) < put_away.saturating_sub(1),
    }
}
