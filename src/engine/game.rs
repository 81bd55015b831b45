use std::fmt;

use super::{Action, Contract, Event, Events, Illegal, Legal, Phase, Scoreboard, Table, View};
use crate::cards::{Card, CardSet, Suit};
use crate::deal::{Deal, DealError, Deals};
use crate::rules::{Bid, MAX_DEALS, PerSeat, Rules, Seat};

/// The whole state of a game, secrets included.
///
/// ```
/// use amerikaner_replay::{Action, Bid, Deals, Event, Game, Rules, Seed};
///
/// let game = Game::new(Rules::STANDARD, Deals::Seeded(Seed::for_simulation(7)))?;
/// let seat = game.table().turn().unwrap();
/// let (game, events) = game.apply(Action::Bid { seat, bid: Bid::Tricks(7) })?;
/// assert_eq!(events[..], [Event::Bid { seat, bid: Bid::Tricks(7) }]);
/// assert_eq!(game.view(seat).hand().len(), 12);
///
/// let refusal = game.apply(Action::Bid { seat, bid: Bid::Tricks(8) }).unwrap_err();
/// assert_eq!((refusal.code(), refusal.paragraph()), ("not-your-turn", 10));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Game {
    pub(super) table: Table,
    pub(super) deals: Deals,
    pub(super) hands: PerSeat<CardSet>,
    /// The cards face down: the kitty until the auction ends, and then the discard.
    pub(super) aside: CardSet,
}

impl Game {
    /// A game at its first bid, or waiting for its first deal when deals are given by hand.
    pub fn new(rules: Rules, deals: Deals) -> Result<Game, DealError> {
        deals.check(&rules)?;
        let mut game = Game::undealt(Table::new(rules, 0), deals);
        game.deal_from_seed(&mut |_| {});
        Ok(game)
    }

    pub(super) fn undealt(table: Table, deals: Deals) -> Game {
        Game { table, deals, hands: PerSeat::new(table.rules.seat_count()), aside: CardSet::EMPTY }
    }

    /// Takes every card away, and shows these scores. It then waits for a deal that never comes.
    pub(crate) fn show(
        &mut self,
        Scoreboard { scores, round, rounds_played, end }: Scoreboard,
        emit: &mut impl FnMut(Event),
    ) {
        let before = (self.table.phase == Phase::Finished).then_some(self.table.winner);
        *self = Game::undealt(
            Table { rounds_played, scores, ..Table::new(self.table.rules, round) },
            Deals::Given,
        );
        if let Some(winner) = end {
            self.finish(winner, &mut |event| {
                (before != end).then_some(event).into_iter().for_each(&mut *emit)
            });
        }
    }

    /// The game that this table would be, were these the hidden cards. It deals no further round.
    #[cfg(feature = "bots")]
    pub(crate) fn imagined(table: &Table, hands: PerSeat<CardSet>, face_down: CardSet) -> Game {
        Game { table: *table, deals: Deals::Given, hands, aside: face_down }
    }

    /// What everybody knows.
    #[inline]
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// What one seat knows. A seat that the table lacks gets a spectator's view.
    #[inline]
    pub fn view(&self, seat: Seat) -> View {
        let Some(&hand) = self.hands.get(seat.index()) else { return self.spectator_view() };
        let declares = self.table.contract.is_some_and(|contract| contract.declarer == seat);
        let discard = if declares { self.aside } else { CardSet::EMPTY };
        View { table: self.table, seat: Some(seat), hand, discard }
    }

    /// What a spectator knows.
    pub fn spectator_view(&self) -> View {
        View { table: self.table, seat: None, hand: CardSet::EMPTY, discard: CardSet::EMPTY }
    }

    /// The legal actions. [`Game::apply`] accepts exactly these.
    pub fn legal(&self) -> Legal {
        let hand = self.table.turn.map_or(CardSet::EMPTY, |seat| self.hands[seat.index()]);
        self.table.legal(hand, self.aside)
    }

    /// Every seat's cards. They are secret.
    pub fn hands(&self) -> PerSeat<CardSet> {
        self.hands
    }

    /// The cards face down: the kitty during the auction, and later the discard. They are secret.
    pub fn face_down(&self) -> CardSet {
        self.aside
    }

    pub(crate) fn deals(&self) -> &Deals {
        &self.deals
    }

    /// The partner, also while the called card is in his hand.
    pub(crate) fn secret_partner(&self) -> Option<Seat> {
        let called = self.table.called.filter(|_| !self.table.is_alone())?;
        self.table.called_from.or_else(|| {
            self.table.rules.seats().find(|seat| self.hands[seat.index()].contains(called))
        })
    }

    /// The game after an action, and what happened.
    #[inline]
    pub fn apply(&self, action: Action) -> Result<(Game, Events), Illegal> {
        let mut next = self.clone();
        let events = next.advance(action)?;
        Ok((next, events))
    }

    /// [`Game::apply`] in place, which spares a fold the copies. A refused action changes nothing.
    #[inline]
    pub fn advance(&mut self, action: Action) -> Result<Events, Illegal> {
        let mut events = Events::default();
        self.step(action, &mut |event| events.push(event))?;
        Ok(events)
    }

    /// The game after the deal that it was waiting for, and what happened.
    pub fn deal(&self, deal: &Deal) -> Result<(Game, Events), Illegal> {
        let (mut next, mut events) = (self.clone(), Events::default());
        next.give(deal, &mut |event| events.push(event))?;
        Ok((next, events))
    }

    pub(crate) fn give(
        &mut self,
        deal: &Deal,
        emit: &mut impl FnMut(Event),
    ) -> Result<(), Illegal> {
        self.check_phase(Phase::Dealing)?;
        if Deal::new(&self.table.rules, &deal.hands()) != Ok(*deal) {
            return Err(Illegal::DealDoesNotFit);
        }
        self.take_cards(deal, emit);
        Ok(())
    }

    #[inline]
    pub(crate) fn step(
        &mut self,
        action: Action,
        emit: &mut impl FnMut(Event),
    ) -> Result<(), Illegal> {
        self.check_phase(action.phase())?;
        if let Some(turn) = self.table.turn.filter(|&turn| Some(turn) != action.seat()) {
            return Err(Illegal::NotYourTurn { turn });
        }
        match action {
            Action::Play { seat, card } => self.play(seat, card, emit),
            Action::Bid { seat, bid } => self.bid(seat, bid, emit),
            Action::Discard { seat, cards } => self.discard(seat, cards, emit),
            Action::Choose { seat, trump, called } => self.choose(seat, trump, called, emit),
            Action::Next => {
                self.next_round(emit);
                Ok(())
            }
        }
    }

    #[inline]
    fn check_phase(&self, needed: Phase) -> Result<(), Illegal> {
        let phase = self.table.phase;
        if phase == needed { Ok(()) } else { Err(Illegal::WrongPhase { phase }) }
    }

    fn deal_from_seed(&mut self, emit: &mut impl FnMut(Event)) {
        if let Some(deal) = self.deals.deal(&self.table.rules, self.table.round) {
            self.take_cards(&deal, emit);
        }
    }

    fn take_cards(&mut self, deal: &Deal, emit: &mut impl FnMut(Event)) {
        (self.hands, self.aside) = (deal.hands(), deal.kitty());
        (self.table.phase, self.table.turn) = (Phase::Auction, Some(self.table.first_bidder()));
        emit(Event::Dealt { round: self.table.round });
    }

    fn next_round(&mut self, emit: &mut impl FnMut(Event)) {
        let Table { rules, round, rounds_played, scores, .. } = self.table;
        let table = Table { rounds_played, scores, ..Table::new(rules, round + 1) };
        *self = Game::undealt(table, self.deals);
        emit(Event::NewRound { round: table.round, dealer: table.dealer() });
        self.deal_from_seed(emit);
    }

    fn bid(&mut self, seat: Seat, bid: Bid, emit: &mut impl FnMut(Event)) -> Result<(), Illegal> {
        let table = &mut self.table;
        table.auction.check(&table.rules, bid)?;
        table.auction.record(seat, bid);
        emit(if bid == Bid::Pass { Event::Passed { seat } } else { Event::Bid { seat, bid } });

        table.turn = table.auction.next_bidder(seat, table.rules.seat_count());
        match table.auction.highest {
            // The turn comes back to the standing bid only when all the others have passed.
            Some((declarer, bid)) if table.turn == Some(declarer) || table.rules.is_alone(bid) => {
                emit(Event::AuctionWon { seat: declarer, bid });
                self.win_auction(Contract { declarer, bid });
            }
            None if table.turn.is_none() => {
                emit(Event::AllPassed);
                if self.is_last_deal() { self.finish(None, emit) } else { self.next_round(emit) }
            }
            _ => {}
        }
        Ok(())
    }

    fn win_auction(&mut self, contract: Contract) {
        self.hands[contract.declarer.index()] |= std::mem::take(&mut self.aside);
        let table = &mut self.table;
        (table.contract, table.turn) = (Some(contract), Some(contract.declarer));
        table.leaders[0] = contract.declarer;
        self.table.phase =
            if table.rules.kitty_size() > 0 { Phase::Discard } else { self.phase_after_discard() };
    }

    fn phase_after_discard(&self) -> Phase {
        match self.table.contract {
            Some(contract) if !self.table.rules.has_trump(contract.bid) => Phase::Play,
            _ => Phase::Choose,
        }
    }

    fn discard(
        &mut self,
        seat: Seat,
        cards: CardSet,
        emit: &mut impl FnMut(Event),
    ) -> Result<(), Illegal> {
        let count = self.table.rules.kitty_size() as u8;
        if cards.len() != usize::from(count) {
            return Err(Illegal::WrongDiscardCount { expected: count });
        }
        if let Some(card) = (cards - self.hands[seat.index()]).lowest() {
            return Err(Illegal::DiscardNotInHand { card });
        }
        self.hands[seat.index()] -= cards;
        self.aside = cards;
        self.table.phase = self.phase_after_discard();
        emit(Event::Discarded { seat, count });
        Ok(())
    }

    fn choose(
        &mut self,
        seat: Seat,
        trump: Suit,
        called: Option<Card>,
        emit: &mut impl FnMut(Event),
    ) -> Result<(), Illegal> {
        let table = &mut self.table;
        table.check_call(self.hands[seat.index()], self.aside, trump, called)?;
        (table.trump, table.called, table.phase) = (Some(trump), called, Phase::Play);
        emit(Event::TrumpChosen { trump, called });
        Ok(())
    }

    #[inline]
    fn play(
        &mut self,
        seat: Seat,
        card: Card,
        emit: &mut impl FnMut(Event),
    ) -> Result<(), Illegal> {
        let (table, hand) = (&mut self.table, &mut self.hands[seat.index()]);
        if !table.legal_cards(*hand).contains(card) {
            return Err(table.refuse_card(*hand, card));
        }
        *hand -= card;
        table.plays[table.play_count()] = card;
        table.on_table += 1;
        emit(Event::Played { seat, card });
        if table.called == Some(card) {
            table.called_from = Some(seat);
            emit(Event::CalledCardFell { seat });
        }
        let seats = table.rules.seat_count();
        if usize::from(table.on_table) < seats {
            table.turn = Some(seat.after(1, seats));
        } else {
            self.end_trick(emit);
        }
        Ok(())
    }

    #[inline]
    fn end_trick(&mut self, emit: &mut impl FnMut(Event)) {
        let table = &mut self.table;
        let trick = table.current_trick();
        let (winner, _) = trick.best(table.trump).expect("a whole trick has cards");
        table.on_table = 0;
        table.tricks_played += 1;
        table.tricks_won[winner.index()] += 1;
        table.leaders[table.tricks_played()] = winner;
        table.turn = Some(winner);
        emit(Event::TrickWon { winner, trick });
        if table.tricks_played() == table.rules.tricks() {
            self.end_round(emit);
        }
    }

    fn end_round(&mut self, emit: &mut impl FnMut(Event)) {
        let table = &mut self.table;
        let result = table.result().expect("the last trick is played");
        table
            .scores
            .iter_mut()
            .zip(result.points.iter())
            .for_each(|(score, &points)| *score += points);
        table.rounds_played += 1;
        (table.phase, table.turn) = (Phase::RoundOver, None);
        emit(Event::RoundOver { result, scores: table.scores });

        let winner = table.rules.winner(&table.scores, table.rounds_played, &result);
        if winner.is_some() || self.is_last_deal() {
            self.finish(winner, emit);
        }
    }

    fn is_last_deal(&self) -> bool {
        self.table.round + 1 >= MAX_DEALS
    }

    fn finish(&mut self, winner: Option<Seat>, emit: &mut impl FnMut(Event)) {
        (self.table.phase, self.table.winner) = (Phase::Finished, winner);
        emit(Event::GameOver { winner });
    }
}

/// Shows the table alone, so that a log line leaks no card.
impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("table", &self.table).finish_non_exhaustive()
    }
}
