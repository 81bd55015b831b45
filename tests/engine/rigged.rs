//! Rounds at a table of four whose outcome is chosen beforehand.

use amerikaner_replay::{Action, Bid, Card, CardSet, Deal, Game, Phase, Suit};

use crate::seat;

#[derive(Clone, Copy, Debug)]
pub struct Round {
    pub declarer: usize,
    pub bid: Bid,
    /// The seat whose card is called.
    pub calls: Option<usize>,
    pub tricks: [u8; 4],
}

impl Round {
    /// Each trick's cards, by seat. A trick is four cards of one suit, spades first, and its winner
    /// has the highest. The twos come last, as the kitty or the 13th trick, with the trump on top.
    fn tricks(&self) -> Vec<[Card; 4]> {
        let runs = Suit::ALL.into_iter().flat_map(|suit| {
            [14, 10, 6].map(|top| [0, 1, 2, 3].map(|down| Card::new(suit, top - down).unwrap()))
        });
        let twos = Suit::ALL.map(|suit| Card::new(suit, 2).unwrap());
        // Without trump the twos go to the seat that leads them, so the longest streak is last.
        let mut seats = [0, 1, 2, 3];
        seats.sort_by_key(|&seat| self.tricks[seat]);
        let winners = seats.into_iter().flat_map(|seat| vec![seat; self.tricks[seat].into()]);
        let with_winners = runs.chain([twos]).zip(winners);
        with_winners
            .map(|(mut cards, winner)| {
                cards.rotate_right(winner);
                cards
            })
            .collect()
    }

    /// Every state from the deal to the score, in a game that waits for a deal or for NESTE.
    pub fn states(&self, game: &Game) -> Vec<Game> {
        let tricks = self.tricks();
        let hands =
            [0, 1, 2, 3].map(|seat| tricks.iter().map(|trick| trick[seat]).collect::<CardSet>());
        let deal = Deal::new(game.table().rules(), &hands).unwrap();
        let waiting = game.apply(Action::Next).map_or(game.clone(), |(next, _)| next);
        let states = std::iter::successors(Some(waiting.deal(&deal).unwrap().0), |game| {
            let seat = game.table().turn()?;
            let action = match game.table().phase() {
                Phase::Auction if seat.index() == self.declarer => {
                    Action::Bid { seat, bid: self.bid }
                }
                Phase::Auction => Action::Bid { seat, bid: Bid::Pass },
                Phase::Discard => Action::Discard { seat, cards: deal.kitty() },
                Phase::Choose => {
                    let called = self.calls.map(|holder| tricks[0][holder]);
                    Action::Choose { seat, trump: Suit::Spades, called }
                }
                _ => {
                    Action::Play { seat, card: tricks[game.table().tricks_played()][seat.index()] }
                }
            };
            Some(game.apply(action).unwrap().0)
        });
        states.collect()
    }

    pub fn play(&self, game: &Game) -> Game {
        let game = self.states(game).pop().unwrap();
        assert_eq!(game.table().tricks_won()[..], self.tricks);
        assert_eq!(game.table().contract().unwrap().declarer, seat(self.declarer));
        game
    }
}

pub fn round(declarer: usize, bid: Bid, calls: Option<usize>, tricks: [u8; 4]) -> Round {
    Round { declarer, bid, calls, tricks }
}

/// The game after a deal that all pass. It waits for a deal before and after, unless it ends.
pub fn all_pass(game: &Game) -> Game {
    let rules = game.table().rules();
    let deck: Vec<Card> = rules.deck().iter().collect();
    let hands = deck.chunks_exact(rules.tricks()).map(|hand| hand.iter().copied().collect());
    let (dealt, _) = game.deal(&Deal::new(rules, &hands.collect::<Vec<_>>()).unwrap()).unwrap();
    rules.seats().fold(dealt, |game, _| {
        let seat = game.table().turn().unwrap();
        game.apply(Action::Bid { seat, bid: Bid::Pass }).unwrap().0
    })
}
