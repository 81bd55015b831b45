//! The dice that an auditor saw, held against those that a tournament's log has.

use super::Code;
use crate::json::composed;
use crate::lang::words;
use crate::tournament::Evening;
use crate::tournament::evening::Breach;

/// Nobody in the room can tell where the organizer typed a blank.
pub(super) fn without_blanks(dice: &str) -> String {
    composed(dice).split_whitespace().collect()
}

fn agree(evening: &Evening, seen: &str, kept: &str) -> bool {
    evening.as_seen(seen) == evening.as_seen(kept)
}

/// Shares out one list among evenings, in order. Each takes the run that it has in its log, if that is
/// there and no other has taken it. Also gives what is left.
pub(super) fn share_out(
    all: Vec<String>,
    evenings: &[&Evening],
) -> (Vec<Option<Vec<String>>>, Vec<String>) {
    let mut all = Vec::from_iter(all.into_iter().map(Some));
    let take_run = |evening: &&Evening| {
        let kept = evening.rounds_with_dice();
        let is_run = |&start: &usize| {
            let mut pairs = kept.iter().zip(&all[start..]);
            pairs.all(|(round, seen)| {
                seen.as_ref().is_some_and(|seen| agree(evening, seen, &round.outside_value))
            })
        };
        let start = (0..(all.len() + 1).saturating_sub(kept.len())).find(is_run)?;
        all[start..][..kept.len()].iter_mut().map(Option::take).collect()
    };
    (evenings.iter().map(take_run).collect(), all.into_iter().flatten().collect())
}

pub(super) fn check(evening: &Evening, seen: &[String]) -> Result<(), Breach> {
    let rounds = evening.rounds_with_dice();
    if let Some((seen, round)) =
        seen.iter().zip(&rounds).find(|(seen, round)| !agree(evening, seen, &round.outside_value))
    {
        let (number, kept) = (round.number, &round.outside_value);
        let cause = words!(
            "for round {number} the file has {kept}, you typed {seen}. If you typed what you saw, the round was drawn from other dice",
            "for runde {number} har filen {kept}, du skrev {seen}. Skrev du det du så, er runden trukket fra andre terninger"
        );
        return Err(Breach::new(Code::DrawnAgain, cause));
    }
    let (seen, kept) = (seen.len(), rounds.len());
    match seen.cmp(&kept) {
        std::cmp::Ordering::Equal => Ok(()),
        std::cmp::Ordering::Greater => Err(Breach::new(
            Code::DroppedRound,
            words!(
                "you saw {seen} rounds drawn with dice, and its log has {kept}",
                "du så {seen} runder bli trukket med terninger, og loggen har {kept}"
            ),
        )),
        std::cmp::Ordering::Less => Err(Breach::new(
            Code::LevelUnchecked,
            words!(
                "it has {kept} rounds with dice, and you gave the dice of {seen}; give each round's, in order",
                "den har {kept} runder med terninger, og du oppga terningene fra {seen}; oppgi hver rundes, i rekkefølge"
            ),
        )),
    }
}
