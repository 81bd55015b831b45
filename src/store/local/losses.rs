//! What a journal has lost, as far as sled and the journal's own numbering can tell.

use std::collections::HashSet;

use super::copy::{CopyResult, SledCopy};
use super::scan::Contents;

pub(super) struct Losses {
    /// The games that sled alone holds.
    pub(super) named: Vec<String>,
    /// The games that only a hole in the journal's numbering tells of.
    unnamed: u64,
    /// Whether frames are lost that nothing else covers. They may have held any number of games.
    may_be_more: bool,
    /// The games that have parts after one that is lost, by their numbers.
    with_gaps: HashSet<u32>,
    lacks_record: bool,
}

impl Losses {
    pub(super) fn of_journal_alone(contents: &Contents) -> Losses {
        let with_gaps: HashSet<u32> = contents.orphans.iter().map(|(_, part)| part.game).collect();
        Losses {
            named: Vec::new(),
            unnamed: games_numbered(contents) - contents.games.len() as u64,
            may_be_more: contents.damaged_until.is_some(),
            with_gaps,
            lacks_record: false,
        }
    }

    /// sled only follows the journal, so whatever it alone holds is lost from the journal, or forged.
    pub(super) fn against(copy: &SledCopy, contents: &Contents) -> CopyResult<Losses> {
        let (mut losses, numbered) = (Losses::of_journal_alone(contents), games_numbered(contents));
        let ids: HashSet<&str> = contents.kept_games().map(|tip| &*tip.id).collect();
        for found in copy.rows("") {
            let (id, row) = found?;
            if !ids.contains(&*id) {
                let was_counted = u64::from(row.number) < numbered;
                losses.unnamed = losses.unnamed.saturating_sub(was_counted.into());
                losses.named.push(id);
            }
        }
        // A sled that was closed where the journal was knows every game.
        let closed_at = copy.level().filter(|level| level.closed).map(|level| level.offset);
        losses.may_be_more &= closed_at.is_none_or(|end| end < contents.known_length);
        losses.lacks_record = !copy.has_only(&contents.records)?;
        Ok(losses)
    }

    pub(super) fn has_gap(&self, game_number: u32) -> bool {
        self.with_gaps.contains(&game_number)
    }

    /// What is wrong with the store as a whole.
    pub(super) fn describe(&self) -> impl Iterator<Item = String> {
        let Losses { unnamed, may_be_more, lacks_record, .. } = *self;
        let lost = self.named.len() as u64 + unnamed;
        let mut games = match (lost, may_be_more) {
            (0, false) => None,
            (0, true) => Some("games may be lost from the journal, and cannot be counted".into()),
            (_, false) => Some(format!("games lost from the journal: {lost}")),
            (_, true) => Some(format!("games lost from the journal: at least {lost}")),
        };
        if let Some(games) = games.as_mut().filter(|_| unnamed > 0) {
            *games += &format!(", of which {unnamed} cannot be named");
        }
        let record = lacks_record.then(|| "sled holds a record that the journal lacks".into());
        games.into_iter().chain(record)
    }
}

/// Games are numbered from 0 as they are created, so the highest number in sight counts them.
fn games_numbered(contents: &Contents) -> u64 {
    let orphans = contents.orphans.iter().map(|(_, part)| part.game);
    let numbers = contents.games.last().map(|tip| tip.number).into_iter().chain(orphans);
    numbers.max().map_or(0, |highest| u64::from(highest) + 1)
}
