//! The original's functions, on the state that JavaScript handed over last.

use amerikaner_replay::json::numbers::{self, Numbers};
use amerikaner_replay::{Action, CardSet, Game, Legal, Suit, View};

use crate::message::{self, Answer, Refusal, Request};

/// A state and its numbers. Reading one plays its round again, which the one that just went out is spared.
pub struct Held {
    game: Option<Game>,
    numbers: Numbers,
}

impl Default for Held {
    fn default() -> Held {
        Held { game: None, numbers: Numbers::EMPTY }
    }
}

impl Held {
    pub fn game(&self) -> &Game {
        self.game.as_ref().expect("a state is handed over before it is asked about")
    }

    /// Whether these numbers are a possible state, which is then held.
    pub fn take(&mut self, state: &[i32]) -> bool {
        if self.game.is_none() || !self.numbers.are(state) {
            self.game = numbers::game(state, &mut self.numbers);
        }
        self.game.is_some()
    }

    fn keep(&mut self, game: Game) {
        self.numbers.clear().game(&game);
        self.game = Some(game);
    }

    /// Takes a state in any spelling, or says what is wrong with it.
    pub fn read(&mut self, request: &Request<'_>) -> Result<Answer, Refusal> {
        let game = serde_json::from_slice(request.data());
        self.keep(game.map_err(|error| Refusal::malformed("state", error))?);
        Ok(Answer::of(&()))
    }

    pub fn start(&mut self, request: &Request<'_>, out: &mut Numbers) -> Result<Answer, Refusal> {
        let game = Game::new(request.get("regler")?, request.deals()?);
        self.keep(game.map_err(|error| Refusal::malformed("frø", error))?);
        out.extend(&self.numbers);
        Ok(Answer::of(&()))
    }

    pub fn apply(&mut self, action: Action, out: &mut Numbers) -> Result<(), Refusal> {
        let (game, events) = self.game().apply(action)?;
        self.keep(game);
        out.extend(&self.numbers);
        out.events(&events);
        Ok(())
    }

    /// A negative seat is a spectator.
    pub fn view(&self, seat: i32) -> Result<View, Refusal> {
        let game = self.game();
        Ok(match seat.try_into() {
            Ok(seat) => game.view(message::seat_at("spiller", seat, game.table().rules())?),
            Err(_) => game.spectator_view(),
        })
    }

    pub fn callable(&self, request: &Request<'_>) -> Result<Answer, Refusal> {
        let trump: Suit = request.get("trumf")?;
        Ok(Answer::of(&match self.game().legal() {
            Legal::Choose { callable, .. } => callable.in_suit(trump),
            _ => CardSet::EMPTY,
        }))
    }
}
