//! The evenings that a command is about. Several can have one name, and their commitments tell them apart.

use anyhow::bail;

use crate::club::{self, Inputs};
use crate::tournament::{Evening, Opening, Ranking, TournamentError};

/// The evening of this name that has the commitment, or else the only one.
pub fn one(
    games: &Inputs,
    name: &str,
    opening: Option<&Opening>,
) -> anyhow::Result<(Evening, Ranking)> {
    pick(club::rankings(games, &[name])?, name, opening)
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
        let read =
            |club| club::rankings(&Inputs::find([format!("{folder}/{club}.amlog")]), &[]).unwrap();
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
