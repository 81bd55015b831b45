//! The original's functions on a state.

use amerikaner_replay::{CardSet, Game, Legal, Suit};

use crate::message::{Answer, Refusal, Request, to_json};
use crate::states::States;

pub fn new(request: &Request<'_>, states: &mut States) -> Result<Answer, Refusal> {
    let game = Game::new(request.get("regler")?, request.deals()?)
        .map_err(|error| Refusal::malformed("frø", error))?;
    Ok(Answer::verbatim(states.write(game)))
}

pub fn apply(request: &Request<'_>, states: &mut States) -> Result<Answer, Refusal> {
    let (game, events) = states.read(request.data)?.apply(request.action()?)?;
    let (state, events) = (states.write(game), to_json(&events));
    Ok(Answer::verbatim(format!(r#"{{"state":{state},"hendelser":{events}}}"#)))
}

pub fn legal_cards(request: &Request<'_>, game: &Game) -> Result<Answer, Refusal> {
    Ok(Answer::of(&game.view(request.seat("spiller", game.table().rules())?).legal_cards()))
}

pub fn callable(request: &Request<'_>, game: &Game) -> Result<Answer, Refusal> {
    let trump: Suit = request.get("trumf")?;
    Ok(Answer::of(&match game.legal() {
        Legal::Choose { callable, .. } => callable.in_suit(trump),
        _ => CardSet::EMPTY,
    }))
}

pub fn view(request: &Request<'_>, game: &Game) -> Result<Answer, Refusal> {
    Ok(Answer::of(&match request.arguments.get("spiller") {
        Some(seat) if seat.is_null() => game.spectator_view(),
        _ => game.view(request.seat("spiller", game.table().rules())?),
    }))
}
