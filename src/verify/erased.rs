use crate::lang::{Lang, say};
use crate::log::Erasure;

/// A game that a source has only the [`Erasure`] of.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Erased {
    /// The file or store.
    pub source: String,
    /// What is left of the game.
    #[serde(flatten)]
    pub erasure: Erasure,
}

impl Erased {
    /// One line for people: where, then what. It quotes users' text.
    pub fn describe(&self, lang: Lang) -> String {
        let Erased { source, erasure: Erasure { game, revision, head, why, .. } } = self;
        say!(
            lang,
            "{source}: game {game} was erased, with {revision} entries and the head {head:.12}: {why}",
            "{source}: kamp {game} ble slettet, med {revision} oppføringer og hodet {head:.12}: {why}"
        )
    }
}

impl Erasure {
    /// For an error or a note. It quotes users' text.
    pub(crate) fn told(&self) -> String {
        format!("the game {:?} was erased: {}", self.game, self.why)
    }
}

/// What to add to a message that there are no games, or too few.
pub(crate) fn why_none<'a>(mut erasures: impl ExactSizeIterator<Item = &'a Erasure>) -> String {
    match (erasures.len(), erasures.next()) {
        (_, None) => String::new(),
        (1, Some(only)) => format!("; {}", only.told()),
        (count, _) => format!("; {count} games were erased"),
    }
}
