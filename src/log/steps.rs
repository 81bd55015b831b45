use super::kinds::Effect;
use super::sheet::{self, AnySheet};
use super::{Change, Entry, Fault, GameLog, Hash};
use crate::engine::{Events, Game};

/// One entry of a log, with what it did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The log's revision after this entry.
    pub revision: u64,
    /// The number of actions before this entry. For an action, that is its step.
    pub step: u64,
    /// The entry.
    pub entry: Entry,
    /// The log's head after it.
    pub head: Hash,
    /// The state before it.
    pub before: Game,
    /// The state after it.
    pub after: Game,
    /// Its events.
    pub events: Events,
}

impl Change {
    /// Folds a change into the engine's state and any sheet, and nothing else.
    pub(super) fn replay(&self, game: &mut Game, sheet: &mut AnySheet) -> Result<Events, Fault> {
        let mut events = Events::default();
        let outcome = match self.effect() {
            Effect::Move(action) | Effect::TimeOut(action) => {
                game.step(action, &mut |event| events.push(event))
            }
            Effect::Deal(deal) => game.give(deal, &mut |event| events.push(event)),
            effect @ (Effect::Rule(_) | Effect::Paper(_) | Effect::Mark(_)) => {
                sheet::fold(effect, game, sheet, &mut |event| events.push(event))?;
                Ok(())
            }
            Effect::Seat(..)
            | Effect::End(_)
            | Effect::SetClock(_)
            | Effect::Resume
            | Effect::Revoke(_)
            | Effect::Shown
            | Effect::Chance(_)
            | Effect::Key(..) => Ok(()),
        };
        outcome.map(|()| events).map_err(|illegal| Fault::Illegal { seat: None, illegal })
    }
}

impl GameLog {
    /// The state before the first entry.
    pub fn first_state(&self) -> Game {
        let setup = self.header().setup();
        Game::new(setup.rules, setup.deals).expect("a log's header is checked")
    }

    /// The steps after a revision that the log has, without folding all that came before. They do not count their actions.
    #[cfg(feature = "server")]
    pub(crate) fn steps_after(&self, revision: u64) -> impl Iterator<Item = Step> + '_ {
        let start = self.cursor_at(revision).expect("the log has come that far");
        self.steps_from(start.game, start.sheet, revision)
    }

    /// Folds the log again from its start, one entry at a time.
    pub fn steps(&self) -> impl Iterator<Item = Step> + '_ {
        self.steps_from(self.first_state(), None, 0)
    }

    fn steps_from(
        &self,
        mut game: Game,
        mut sheet: AnySheet,
        revision: u64,
    ) -> impl Iterator<Item = Step> + '_ {
        let mut actions = 0;
        self.entries_after(revision).zip(revision + 1..).map(move |((entry, head), revision)| {
            let (before, step) = (game.clone(), actions);
            let events =
                entry.change.replay(&mut game, &mut sheet).expect("a log holds only legal entries");
            let after = game.clone();
            actions += u64::from(entry.action().is_some());
            Step { revision, step, entry, head, before, after, events }
        })
    }
}
