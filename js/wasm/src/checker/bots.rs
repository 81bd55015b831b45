//! The level `bots`, one game at a time. An audit recomputes many games in a batch, and could tell
//! of no progress in the only part that is slow.

use amerikaner_replay::log::RecordKind;
use amerikaner_replay::verify::{Audit, Item, Level, ReadGame, Report, Source};

use super::pile::{self, Pile};
use crate::log_file::File;

/// Adds to an audit of the other levels.
pub fn recompute(pile: &Pile<'_>, report: &mut Report, mut progress: impl FnMut() + Send) {
    let mut holds = [Level::Rules, Level::Hashes].iter().all(|it| report.checked.contains(it));
    for (source, (name, _)) in pile.sources().zip(&pile.files) {
        let mut genomes = Vec::new();
        pile::for_each(source, |item| match item {
            Item::Record(record) if record.kind() == RecordKind::Genome => genomes.push(record),
            Item::Game(game) => {
                if let ReadGame { log: Some(log), problem: None, hashed: true, .. } = *game {
                    let alone = audit(pile, name, &File { records: genomes.clone(), log });
                    holds &= alone.checked.contains(&Level::Bots);
                    report.bots += alone.bots;
                    report.findings.extend(alone.findings);
                    report.unchecked.extend(alone.unchecked);
                }
                progress();
            }
            _ => {}
        });
    }
    if holds {
        report.checked.push(Level::Bots);
        report.checked.sort();
    }
}

fn audit(pile: &Pile<'_>, name: &str, game: &File) -> Report {
    let mut options = pile.options(None);
    options.bots = true;
    let mut audit = Audit::new(options);
    audit.check(Source::reader(name, &game.bytes()[..]), |_| {});
    audit.finish()
}
