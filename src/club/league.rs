//! The games that are judged together: those of some inputs, or all that a club has.

use super::{Club, ClubError, Inputs, rankings};
use crate::analysis::League;
use crate::log::Status;
use crate::store::{Filter, StoreError};
use crate::tournament::{Evening, Ranking};
use crate::verify::Item;

/// The games, which must all be valid, and the tournaments among them. A note says how many were left out.
pub fn league(games: &mut Inputs) -> Result<(League, Vec<(Evening, Ranking)>), ClubError> {
    games.make_rereadable()?;
    let evenings = rankings(games, &[])?;
    let (mut league, mut left_out) = (League::new(&evenings), 0);
    // A ruling may have come after a copy was made, and a transcript does not say who stood in.
    for pass in 0..3 {
        games.each_item(None, |item| {
            if let (Some(log), Item::Game(game)) = (item.valid_game()?, &item)
                && pass == usize::from(log.status() != Status::Voided) + usize::from(!game.hashed)
            {
                left_out += usize::from(game.withheld || !league.add(log));
            }
            Ok::<_, ClubError>(())
        })?;
    }
    if left_out > 0 {
        (games.on_note)(&format!(
            "games that are void, called off or still in play were left out: {left_out}"
        ));
    }
    Ok((league, evenings))
}

impl Club {
    /// [`league`], for every game in the store.
    pub fn league(&self) -> Result<(League, Vec<(Evening, Ranking)>), ClubError> {
        let evenings = self.ranked_tournaments()?;
        let (mut league, mut after) = (League::new(&evenings), None);
        loop {
            let page = self.store.list(&Filter::default(), after.as_deref(), 1000)?;
            for game in page.iter().filter(|game| !game.withheld) {
                match self.store.log(&game.id) {
                    Err(StoreError::Erased(_)) => {}
                    log => drop(league.add(&log?)),
                }
            }
            match page.last() {
                Some(last) => after = Some(last.id.clone()),
                None => return Ok((league, evenings)),
            }
        }
    }
}
