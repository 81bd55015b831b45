//! What a player saw of an evening, held against its log.

use crate::json::composed;
use crate::tournament::evening::Breach;
use crate::tournament::{Evening, Opening, SignedHead, VerifyingKey};

/// What an auditor brings to check a tournament that was run round by round. Without it, an audit
/// only finds out whether the organizer's log agrees with itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Witness {
    /// The commitment, as it was published before the first draw. It asks for the level `deals`.
    pub opening: Option<Opening>,
    /// Each round's outside value, in order, as she saw it.
    pub outside_values: Vec<String>,
    /// Heads that she was shown before the dice.
    pub signed_heads: Vec<SignedHead>,
    /// The key that sealed the closing. It asks for the level `seal`. Without it, the commitment's is tried.
    pub key: Option<VerifyingKey>,
}

impl Witness {
    /// With no commitment, she speaks of every evening.
    pub(super) fn is_of(&self, evening: &Evening) -> bool {
        self.opening.as_ref().is_none_or(|opening| opening == evening.opening())
    }

    pub(super) fn check_dice(&self, evening: &Evening) -> Result<(), Breach> {
        let (seen, rounds) = (&self.outside_values, evening.rounds());
        if seen.len() > rounds.len() {
            let (seen, kept) = (seen.len(), rounds.len());
            let cause = format!("you saw {seen} rounds drawn, and its log has {kept}");
            return Err(Breach::new("dropped-round", cause));
        }
        match seen
            .iter()
            .zip(rounds)
            .find(|(seen, round)| composed(seen.trim()) != round.outside_value)
        {
            Some((seen, round)) => Err(Breach::new(
                "drawn-again",
                format!(
                    "round {} was drawn from {:?}, and you saw {seen:?}; unless that is only another spelling, the draw was made again",
                    round.number, round.outside_value
                ),
            )),
            None => Ok(()),
        }
    }
}
