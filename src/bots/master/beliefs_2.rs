//! The beliefs of version 2. They weigh whole suits too, since a declarer's are long, or empty by design.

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
    holdings: [[[[i32; 4]; LONGEST + 1]; 4]; HOLDERS],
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
            holdings: Default::default(),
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
            let others = known.rules().seats().filter(|&seat| seat != known.seat);
            let holders = others.map(|seat| seat.index()).chain(hides_discard.then_some(FACE_DOWN));
            for holder in holders {
                for length in 0..=longest {
                    beliefs.holdings[holder][suit.index()][length] = std::array::from_fn(|tops| {
                        score(&traces.of_holding(holder, suit, Holding { length, tops }))
                    });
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

    #[inline(always)]
    pub(crate) fn division(&self, hands: &Hands, suit: Suit) -> Division {
        let (kept, put_away) = (hands[self.declarer].in_suit(suit), hands[FACE_DOWN].in_suit(suit));
        Division {
            kept: kept.len().min(LONGEST),
            put_away: put_away.len().min(MOST_PUT_AWAY),
            kept_lower: !kept.is_empty() && 1 << kept.bits().trailing_zeros() < put_away.bits(),
        }
    }

    /// The score of these holders' holdings in a suit, and of its division.
    #[inline(always)]
    fn score_of_suit<const N: usize>(&self, hands: &Hands, holders: [usize; N], suit: Suit) -> i32 {
        let Division { kept, put_away, kept_lower } = self.division(hands, suit);
        let mut score = self.divisions[suit.index()][kept][put_away][usize::from(kept_lower)];
        for holder in holders {
            let Holding { length, tops } = self.holding(hands[holder], suit);
            score += self.holdings[holder][suit.index()][length][tops];
        }
        score
    }

    pub(super) fn score(&self, world: &World) -> i32 {
        let (hands, all) = (self.hands(world), std::array::from_fn::<_, HOLDERS, _>(|at| at));
        let of_cards = self.cards.iter().map(|&(card, fits)| fits[holder_of(world, card)]);
        of_cards.chain(Suit::ALL.map(|suit| self.score_of_suit(&hands, all, suit))).sum()
    }

    /// Exchanges unseen cards at random, the more readily the better they then fit (Metropolis). It tries
    /// this many exchanges for each card.
    pub(crate) fn stir(&self, mut world: World, exchanges: usize, draws: &mut Draws) -> World {
        let (cards, mut hands) = (&self.cards[..], self.hands(&world));
        let mut holders: ArrayVec<usize, 52> =
            cards.iter().map(|&(card, _)| holder_of(&world, card)).collect();
        with_vectors(
            #[inline(always)]
            || {
                for _ in 0..exchanges * cards.len() {
                    let word = draws.word();
                    let [a, b] = [word >> 24, word >> 16 & 255]
                        .map(|byte| byte as usize * cards.len() / 256);
                    let (pair @ [of_a, of_b], (card_a, fits_a), (card_b, fits_b)) =
                        ([holders[a], holders[b]], &cards[a], &cards[b]);
                    let mut loss = fits_a[of_a] + fits_b[of_b] - fits_a[of_b] - fits_b[of_a];
                    if of_a == of_b || loss > -IMPOSSIBLE / 2 {
                        continue;
                    }
                    let mut exchanged = hands;
                    exchanged[of_a] = (hands[of_a] - *card_a) | *card_b;
                    exchanged[of_b] = (hands[of_b] - *card_b) | *card_a;
                    let (suit_a, suit_b) = (card_a.suit(), card_b.suit());
                    loss += self.score_of_suit(&hands, pair, suit_a)
                        - self.score_of_suit(&exchanged, pair, suit_a);
                    if suit_b != suit_a {
                        loss += self.score_of_suit(&hands, pair, suit_b)
                            - self.score_of_suit(&exchanged, pair, suit_b);
                    }
                    if word % CERTAIN < odds(loss.max(0)) {
                        (hands, holders[a], holders[b]) = (exchanged, of_b, of_a);
                    }
                }
            },
        );
        for (hand, unseen) in world.hands.iter_mut().zip(hands) {
            *hand = (*hand - self.unseen) | unseen;
        }
        world.face_down = (world.face_down - self.unseen) | hands[FACE_DOWN];
        world
    }
}
