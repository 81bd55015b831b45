//! A decision that is made in slices, so that many can share a few threads.

use std::time::{Duration, Instant};

use super::bot::{Plan, working_time};
use super::clock::Deadline;
use super::{Bot, BotError, Decision};
use crate::deal::Seed;
use crate::engine::View;

pub(crate) struct Thought {
    plan: Plan,
    deadline: Deadline,
    /// The worlds that are judged between two looks at the time.
    batch: u32,
}

impl Thought {
    /// `most` shortens a time budget. A bot without one must finish its worlds to pass an audit.
    pub(crate) fn begin(
        bot: &Bot,
        view: &View,
        key: &Seed,
        most: Duration,
    ) -> Result<Thought, BotError> {
        let deadline =
            bot.time_budget().map_or(Deadline::NEVER, |budget| working_time(budget.min(most)));
        Ok(Thought { plan: bot.plan(view, key)?, deadline, batch: 2 })
    }

    pub(crate) fn is_done(&self) -> bool {
        match &self.plan {
            Plan::Ready(_) => true,
            Plan::Study(study) => study.is_complete() || self.deadline.has_passed(),
        }
    }

    /// Works for about this long. A world that is begun is finished, so that no work is thrown away.
    pub(crate) fn advance(&mut self, slice: Duration) {
        let start = Instant::now();
        while !self.is_done()
            && start.elapsed() < slice
            && let Plan::Study(study) = &mut self.plan
        {
            let before = Instant::now();
            study.work(study.worlds().saturating_add(self.batch), self.deadline);
            self.batch =
                if before.elapsed() < slice / 4 { self.batch * 2 } else { (self.batch / 2).max(2) };
        }
    }

    pub(crate) fn conclude(self) -> Decision {
        match self.plan {
            Plan::Ready(decision) => decision,
            Plan::Study(study) => study.conclude(),
        }
    }
}

impl From<Decision> for Thought {
    fn from(decision: Decision) -> Thought {
        Thought { plan: Plan::Ready(decision), deadline: Deadline::NEVER, batch: 0 }
    }
}
