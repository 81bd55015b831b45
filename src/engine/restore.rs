//! A game from a saved state. The round is dealt and played again through the engine, so a
//! state that no legal play could reach is refused without a second copy of the rules.

use super::{Action, Game, Phase, Table};
use crate::cards::{Card, CardSet, Suit};
use crate::deal::{Deal, Deals};
use crate::rules::{Bid, MAX_DEALS, PerSeat, Points, Rules, Seat};

/// The facts that a state's other fields follow from. Its seats exist at the table.
pub(crate) struct Saved {
    pub(crate) rules: Rules,
    pub(crate) deals: Deals,
    pub(crate) phase: Phase,
    pub(crate) turn: Option<Seat>,
    pub(crate) round: u16,
    pub(crate) rounds_played: Option<u16>,
    pub(crate) scores: PerSeat<Points>,
    /// What this round gave, if it is scored.
    pub(crate) round_points: Option<PerSeat<Points>>,
    pub(crate) hands: PerSeat<CardSet>,
    pub(crate) passed: PerSeat<bool>,
    pub(crate) highest: Option<(Seat, Bid)>,
    pub(crate) bids: Option<Vec<(Seat, Bid)>>,
    pub(crate) discard: CardSet,
    pub(crate) trump: Option<Suit>,
    pub(crate) called: Option<Card>,
    pub(crate) plays: Vec<(Seat, Card)>,
}

impl Saved {
    pub(crate) fn restore(&self) -> Result<Game, String> {
        self.deals.check(&self.rules).map_err(|error| error.to_string())?;
        let mut game = Game::undealt(self.table_before_round()?, self.deals);
        if self.phase == Phase::Dealing && self.deals == Deals::Given {
            if self.bids.as_ref().is_some_and(|bids| !bids.is_empty()) {
                return Err("budhistorikk has bids, but the cards are not dealt yet".into());
            }
            return Ok(game);
        }
        game.give(&self.deal()?, &mut |_| {}).map_err(|error| error.to_string())?;
        match &self.bids {
            Some(bids) => bids
                .iter()
                .try_for_each(|&(seat, bid)| redo(&mut game, Action::Bid { seat, bid }))?,
            None => {
                game = self.find_auction(game).ok_or("no auction leads to this budrunde")?;
                game.table.auction.forget_history();
            }
        }
        if let Some(seat) = game.table.contract.map(|contract| contract.declarer) {
            if !self.discard.is_empty() {
                redo(&mut game, Action::Discard { seat, cards: self.discard })?;
            }
            if let Some(trump) = self.trump {
                redo(&mut game, Action::Choose { seat, trump, called: self.called })?;
            }
        }
        self.plays
            .iter()
            .try_for_each(|&(seat, card)| redo(&mut game, Action::Play { seat, card }))?;
        Ok(game)
    }

    /// The table as it was when this round began.
    fn table_before_round(&self) -> Result<Table, String> {
        if self.round >= MAX_DEALS {
            return Err(format!("a game has at most {MAX_DEALS} deals"));
        }
        let mut table = Table::new(self.rules, self.round);
        table.scores = self.scores;
        if let Some(points) = self.round_points {
            table
                .scores
                .iter_mut()
                .zip(points.iter())
                .for_each(|(score, &points)| *score += -points);
        }
        table.rounds_played = match self.rounds_played {
            Some(rounds) => rounds
                .checked_sub(self.round_points.is_some().into())
                .ok_or("spilteRunder is too low")?,
            None if self.rules.switches().rounds.is_some() => {
                return Err("antallRunder needs spilteRunder".into());
            }
            // The original does not count them, and under its rules the count decides nothing.
            None if table.scores.iter().any(|&score| score != Points::ZERO) => self.round,
            None => 0,
        };
        if table.rounds_played > self.round {
            return Err("spilteRunder and rundeNr do not agree".into());
        }
        check_scores(&table)?;
        Ok(table)
    }

    /// A deal that leads to the saved hands. Which of the declarer's cards were the kitty is not
    /// saved, and makes no difference.
    fn deal(&self) -> Result<Deal, String> {
        let mut hands = self.hands;
        self.plays.iter().for_each(|&(seat, card)| hands[seat.index()] |= card);
        if let (Phase::Discard, Some((declarer, _))) = (self.phase, self.highest) {
            let hand = &mut hands[declarer.index()];
            *hand = hand.iter().skip(self.rules.kitty_size()).collect();
        }
        Deal::new(&self.rules, &hands).map_err(|error| error.to_string())
    }

    /// Any auction that ends as the saved one stands. Bids on the way can be as low as possible.
    fn find_auction(&self, game: Game) -> Option<Game> {
        let table = &game.table;
        let stands = table.auction.highest == self.highest
            && self.rules.seats().all(|seat| table.has_passed(seat) == self.passed[seat.index()]);
        if stands && (table.phase != Phase::Auction || table.turn == self.turn) {
            return Some(game);
        }
        let seat =
            table.turn.filter(|_| table.phase == Phase::Auction && table.round == self.round)?;
        let pass = self.passed[seat.index()].then_some(Bid::Pass);
        let last = self.highest.filter(|&(bidder, _)| bidder == seat).map(|(_, bid)| bid);
        let lowest = table
            .legal_bids()
            .nth(1)
            .filter(|&bid| self.highest.is_some_and(|(_, last)| bid < last));
        [pass, last, lowest]
            .into_iter()
            .flatten()
            .find_map(|bid| self.find_auction(game.apply(Action::Bid { seat, bid }).ok()?.0))
    }
}

fn redo(game: &mut Game, action: Action) -> Result<(), String> {
    game.step(action, &mut |_| {}).map_err(|illegal| format!("its round breaks a rule: {illegal}"))
}

/// Past rounds are not saved, so the scores can only be bounded.
fn check_scores(table: &Table) -> Result<(), String> {
    let switches = table.rules.switches();
    let target = Points::whole(switches.target.into());
    let most_per_round =
        target.quarters().max(Points::whole(2 * table.rules.tricks() as i32).quarters());
    let bound = most_per_round.unsigned_abs() * u32::from(table.rounds_played);
    if table.scores.iter().any(|score| score.quarters().unsigned_abs() > bound) {
        return Err("totalPoeng is more than the rounds played can give".into());
    }
    let was_over = match switches.rounds {
        Some(rounds) => table.rounds_played >= rounds,
        None => table.scores.iter().any(|&score| score >= target),
    };
    if was_over { Err("the game was over before this round".into()) } else { Ok(()) }
}
