//! Rounds among networks and `greedy`, with no log and no explanations.

use crate::bots::greedy;
use crate::bots::knowledge::Knowledge;
use crate::bots::neat::network::Network;
use crate::bots::neat::player;
use crate::deal::{Deals, Seed};
use crate::engine::{Action, Game, RoundResult};
use crate::rules::{Rules, Seat};

#[derive(Clone, Copy)]
pub(super) enum Player<'a> {
    Network(&'a Network),
    Greedy,
}

impl Player<'_> {
    pub(super) fn action(self, known: &Knowledge<'_>) -> Action {
        match self {
            Player::Network(network) => player::action(network, known),
            Player::Greedy => greedy::decide(known),
        }
    }
}

pub(super) fn deal(rules: Rules, seed: Seed) -> Game {
    Game::new(rules, Deals::Seeded(seed)).expect("a full seed fits all rules")
}

/// The seat to act, until the first deal is played or passed out.
pub(super) fn turn(game: &Game) -> Option<Seat> {
    game.table().turn().filter(|_| game.table().round() == 0)
}

/// Calls `think` with what the seat to act knows.
pub(super) fn knowing<T>(game: &Game, seat: Seat, think: impl FnOnce(&Knowledge<'_>) -> T) -> T {
    think(&Knowledge::of(&game.view(seat)).expect("it is the seat's turn"))
}

pub(super) fn after(game: &Game, action: Action) -> Game {
    game.apply(action).expect("only legal moves are candidates").0
}

/// Plays the rest of the first deal. There is no result if all pass.
pub(super) fn finish(mut game: Game, players: &[Player<'_>]) -> Option<RoundResult> {
    while let Some(seat) = turn(&game) {
        let view = game.view(seat);
        let legal = view.legal_cards();
        let action = match legal.lowest().filter(|_| legal.len() == 1) {
            Some(card) => Action::Play { seat, card },
            None => players[seat.index()].action(&Knowledge::of(&view)?),
        };
        game.step(action, &mut |_| {}).expect("a bot's move is legal");
    }
    game.table().result()
}

/// A seat's points less the mean of the others'.
pub(super) fn lead(result: Option<RoundResult>, seat: Seat) -> f32 {
    let Some(RoundResult { points, .. }) = result else { return 0.0 };
    let (all, others) = (points.iter().map(|it| it.quarters()).sum::<i32>(), points.len() - 1);
    let own = points[seat.index()].quarters();
    (own as f32 - (all - own) as f32 / others as f32) / 4.0
}
