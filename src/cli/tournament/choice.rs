//! The evenings that a command is about. Several can have one name, and their commitments tell them apart.

use anyhow::bail;

use crate::club::{self, ClubError, Inputs};
use crate::tournament::evening::Substitutes;
use crate::tournament::{Evening, Opening, Ranking, TournamentError};

/// [`club::rankings`], with the bots that came into the games after the draw.
pub fn all(games: &mut Inputs, names: &[&str]) -> Result<Vec<(Evening, Ranking)>, ClubError> {
    games.make_rereadable()?;
    let (mut evenings, mut substitutes) = (club::rankings(games, names)?, Substitutes::default());
    games.each_item(None, |item| {
        item.valid_game().map(|log| log.into_iter().for_each(|log| substitutes.add(log)))
    })?;
    evenings.iter_mut().for_each(|(evening, ranking)| substitutes.name_in(ranking, evening));
    Ok(evenings)
}

/// The evening of this name that has the commitment, or else the only one.
pub fn one(
    games: &mut Inputs,
    name: &str,
    opening: Option<&Opening>,
) -> anyhow::Result<(Evening, Ranking)> {
    pick(all(games, &[name])?, name, opening)
}

fn pick(
    mut evenings: Vec<(Evening, Ranking)>,
    name: &str,
    opening: Option<&Opening>,
) -> anyhow::Result<(Evening, Ranking)> {
    evenings.retain(|(evening, _)| {
        opening.is_none_or(|opening| opening.hash() == evening.opening().hash())
    });
    if evenings.len() > 1 {
        let each = evenings.iter().map(|(evening, _)| {
            format!("{} (opened {})", evening.opening().hash(), evening.story()[0].when())
        });
        bail!(
            "{} tournaments are called {name:?}; choose one with --commitment FILE, or name its file alone. Their commitments are {}",
            evenings.len(),
            Vec::from_iter(each).join(", ")
        );
    }
    let cause = || format!("the tournament {name:?} was not opened with this commitment");
    Ok(evenings.pop().ok_or_else(|| TournamentError::Contradiction(cause()))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn namesakes_get_a_question_that_a_commitment_answers() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/data/faults/three-fridays");
        let read = |club| all(&mut Inputs::find([format!("{folder}/{club}.amlog")]), &[]).unwrap();
        let evenings = ["bergen", "oslo", "tromso"].map(read).concat();
        let question = pick(evenings.clone(), "fredag", None).unwrap_err().to_string();
        for (evening, ranking) in &evenings {
            assert!(question.contains(&evening.opening().hash().to_string()), "{question}");
            let picked = pick(evenings.clone(), "fredag", Some(evening.opening())).unwrap();
            assert_eq!((picked.0.head(), &picked.1), (evening.head(), ranking));
        }
        assert!(pick(evenings[1..].to_vec(), "fredag", Some(evenings[0].0.opening())).is_err());
    }
}
