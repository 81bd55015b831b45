use arrayvec::ArrayVec;

use crate::cards::{Card, CardSet, Suit};
use crate::engine::{Game, Phase, Table};
use crate::rules::{MAX_SEATS, PerSeat, Seat};

/// A position as someone describes it. [`Position::new`] checks it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// The cards still held, clockwise from seat 0.
    pub hands: Vec<CardSet>,
    /// The trump suit, if there is one.
    pub trump: Option<Suit>,
    /// The seat that leads, or has led, to this trick.
    pub leader: Seat,
    /// The seats whose tricks are counted. The others defend together.
    pub team: Vec<Seat>,
    /// The cards already in this trick, from the leader's on.
    pub trick: Vec<Card>,
    /// Whether this is the round's first trick, to which the leader must lead a trump if he has one.
    pub first_trick: bool,
    /// The card that its holder must play to this trick if he may. It makes this the first trick.
    pub called: Option<Card>,
}

/// Why no game can come to this position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PositionError(String);

/// A checked position in card play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub(crate) hands: PerSeat<CardSet>,
    pub(crate) trump: Option<Suit>,
    pub(crate) leader: Seat,
    /// A mask of seats.
    pub(crate) team: u8,
    pub(crate) trick: ArrayVec<Card, MAX_SEATS>,
    pub(crate) first_trick: bool,
    pub(crate) called: Option<Card>,
}

macro_rules! require {
    ($holds:expr, $($message:tt)*) => {
        if !$holds {
            return Err(PositionError(format!($($message)*)));
        }
    };
}

impl Position {
    /// Checks a layout.
    pub fn new(layout: &Layout) -> Result<Position, PositionError> {
        let Layout { hands, trump, leader, team, trick, first_trick, called } = layout;
        let seats = hands.len();
        require!((3..=MAX_SEATS).contains(&seats), "there must be 3 to 6 hands, not {seats}");
        for seat in team.iter().chain([leader]) {
            require!(seat.index() < seats, "a table of {seats} has no seat {seat}");
        }
        let team_mask = team.iter().fold(0u8, |mask, seat| mask | seat.bit());
        require!(team_mask.count_ones() as usize == team.len(), "the team names a seat twice");
        require!(
            (1..seats).contains(&team.len()),
            "the team must have at least one seat, and one opponent"
        );
        require!(trick.len() < seats, "the trick is whole: give the position after it");

        let mut seen = CardSet::EMPTY;
        for card in hands.iter().flat_map(|hand| hand.iter()).chain(trick.iter().copied()) {
            require!(!seen.contains(card), "{card} is in two places");
            seen |= card;
        }
        // Take the trick back, so that each of its cards can be checked as it is played again.
        let mut hands = PerSeat::from_fn(seats, |seat| hands[seat.index()]);
        trick
            .iter()
            .enumerate()
            .for_each(|(place, &card)| hands[leader.after(place, seats).index()] |= card);
        for (seat, hand) in hands.iter().enumerate() {
            let (size, expected) = (hand.len(), hands[leader.index()].len());
            require!(
                size == expected,
                "seat {seat} began the trick with {size} cards, and the leader with {expected}"
            );
        }
        if let Some(card) = *called {
            require!(Some(card.suit()) == *trump, "the called card, {card}, is not a trump");
            require!(seen.contains(card), "nobody holds the called card, {card}");
            require!(
                !hands[leader.index()].contains(card),
                "the leader cannot have called his own {card}"
            );
        }
        let first_trick = *first_trick || called.is_some();
        let mut position = Position {
            hands,
            trump: *trump,
            leader: *leader,
            team: team_mask,
            trick: ArrayVec::new(),
            first_trick,
            called: *called,
        };
        for &card in trick {
            require!(
                position.legal_cards().contains(card),
                "seat {} could not legally play {card} to this trick",
                position.turn()
            );
            position.put(card);
        }
        Ok(position)
    }

    /// The position of a game in card play, with the declaring side as the team.
    pub fn of(game: &Game) -> Option<Position> {
        let declarer =
            game.table().contract().filter(|_| game.table().phase() == Phase::Play)?.declarer;
        Some(Position::at(
            game.table(),
            game.hands(),
            declarer.bit() | game.secret_partner().map_or(0, Seat::bit),
        ))
    }

    /// The table's position in card play, were these the hands.
    pub(crate) fn at(table: &Table, hands: PerSeat<CardSet>, team: u8) -> Position {
        let (trick, first_trick) = (table.current_trick(), table.tricks_played() == 0);
        let called = table.called().filter(|_| first_trick);
        Position {
            hands,
            trump: table.trump(),
            leader: trick.leader(),
            team,
            trick: trick.cards().iter().copied().collect(),
            first_trick,
            called,
        }
    }

    /// The seat to play.
    pub fn turn(&self) -> Seat {
        self.leader.after(self.trick.len(), self.hands.len())
    }

    /// The tricks that remain, this one included.
    pub fn tricks_left(&self) -> usize {
        self.hands[self.turn().index()].len()
    }

    /// The cards that the seat to play may play.
    pub fn legal_cards(&self) -> CardSet {
        let led = self.trick.first().map(|card| card.suit());
        crate::engine::playable(
            self.hands[self.turn().index()],
            led,
            self.first_trick.then_some((self.trump, self.called)),
        )
    }

    pub(crate) fn is_team(&self, seat: Seat) -> bool {
        self.team & seat.bit() != 0
    }

    /// Moves a card from the hand of the seat to play to the trick, which may become whole.
    pub(crate) fn put(&mut self, card: Card) {
        let seat = self.turn();
        self.hands[seat.index()] -= card;
        self.trick.push(card);
    }
}
