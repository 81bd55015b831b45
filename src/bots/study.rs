//! The work on one decision: worlds are judged on all cores, and count in their order.
//!
//! World n depends on the decision's key and n alone, and exact values are the same in any correct
//! solver. So the number of worlds, and which of them hit the node cap, say all about a decision.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::clock::Deadline;
use super::playout::Judge;
use super::race::Race;
use super::sampler::{Sampler, World};
use super::settings::Settings;
use super::{Candidate, Decision};
use crate::deal::{Draws, Seed};
use crate::engine::Action;
use crate::log::Receipt;
use crate::solver::{Solver, Stopped};

/// Small enough that growing or clearing it never takes a deadline's margin.
const SOLVER_BYTES: usize = 48 << 20;

/// What a bot wants to know of each world, and what it makes of the answers.
pub(super) trait Question: Send + Sync {
    /// Numbers to be summed over the worlds. There are equally many for each world. `draws`
    /// goes on from where the world was drawn.
    fn judge(
        &self,
        world: &World,
        draws: &mut Draws,
        judge: &mut Judge<'_>,
    ) -> Result<Vec<i64>, Stopped>;

    /// Some, if moves are to be dropped along the way.
    fn race(&self) -> Option<Race> {
        None
    }

    /// The move and its reasons, from the sums over at least one world.
    fn conclude(&self, sums: &[i64], worlds: u32) -> (Action, Vec<Candidate>);
}

pub(super) struct Subject {
    pub(super) question: Box<dyn Question>,
    pub(super) sampler: Sampler,
    pub(super) key: Seed,
    pub(super) settings: Settings,
    /// The move when not even one world is finished.
    pub(super) fallback: Action,
}

pub(super) struct Study {
    subject: Arc<Subject>,
    tally: Tally,
    race: Option<Race>,
}

/// The worlds from 0 that are finished.
#[derive(Default)]
struct Tally {
    sums: Vec<i64>,
    receipt: Receipt,
}

impl Study {
    pub(super) fn new(subject: Subject) -> Study {
        Study { race: subject.question.race(), subject: Arc::new(subject), tally: Tally::default() }
    }

    pub(super) fn worlds(&self) -> u32 {
        self.tally.receipt.worlds
    }

    pub(super) fn is_complete(&self) -> bool {
        self.worlds() >= self.subject.settings.worlds
            || self.race.as_ref().is_some_and(Race::is_settled)
    }

    /// Judges worlds until there are `until`, or the bot's full count, or the deadline passes.
    pub(super) fn work(&mut self, until: u32, deadline: Deadline) {
        self.run(until.min(self.subject.settings.worlds), deadline, None);
    }

    /// Does exactly the work of a receipt.
    pub(super) fn repeat(mut self, receipt: &Receipt) -> Result<Decision, String> {
        let Settings { worlds, node_cap, millis, .. } = self.subject.settings;
        let refusal = |asked| {
            format!(
                "the receipt shows {} worlds, and the bot's settings ask for {asked}",
                receipt.worlds
            )
        };
        let may_stop = millis.is_some() || self.race.is_some();
        if receipt.worlds > worlds || (receipt.worlds < worlds && !may_stop) {
            return Err(refusal(worlds.to_string()));
        }
        if node_cap.is_none() && !receipt.capped.is_empty() {
            return Err("the receipt shows worlds that hit a node cap, and the bot has none".into());
        }
        self.run(receipt.worlds, Deadline::NEVER, Some(receipt.capped.clone()));
        match self.is_complete() {
            true if self.worlds() < receipt.worlds => Err(refusal(self.worlds().to_string())),
            false if millis.is_none() => Err(refusal("more".into())),
            _ => Ok(self.conclude()),
        }
    }

    pub(super) fn conclude(&self) -> Decision {
        let (question, sums) = (&self.subject.question, &self.tally.sums);
        let (action, candidates) = match (self.worlds(), &self.race) {
            (0, _) => (self.subject.fallback, Vec::new()),
            (worlds, Some(race)) => question.conclude(&race.completed(sums, worlds), worlds),
            (worlds, None) => question.conclude(sums, worlds),
        };
        let receipt = Some(self.tally.receipt.clone());
        Decision { action, receipt, candidates, is_cut_short: !self.is_complete() }
    }

    /// A race is reviewed at fixed counts of worlds, however the work is cut up.
    fn run(&mut self, until: u32, deadline: Deadline, known_capped: Option<Vec<u32>>) {
        if self.race.is_none() {
            return self.run_shift(until, deadline, known_capped);
        }
        while self.worlds() < until && !self.is_complete() {
            let review = Race::next_review(self.worlds());
            self.run_shift(until.min(review), deadline, None);
            match &mut self.race {
                Some(race) if self.tally.receipt.worlds == review => {
                    race.review(&self.tally.sums, review)
                }
                _ => break,
            }
        }
    }

    fn run_shift(&mut self, until: u32, deadline: Deadline, known_capped: Option<Vec<u32>>) {
        let progress = Progress {
            next: self.worlds(),
            tally: std::mem::take(&mut self.tally),
            ..Progress::default()
        };
        let (subject, progress) = (self.subject.clone(), Mutex::new(progress));
        let shift = Arc::new(Shift {
            subject,
            until,
            deadline,
            known_capped,
            dropped: self.race.as_ref().map(Race::dropped),
            progress,
            changed: Condvar::new(),
        });
        // The caller works too and never waits for a helper to start, so a busy pool cannot make it late.
        #[cfg(feature = "parallel")]
        for _ in 1..rayon::current_num_threads() {
            let shift = Arc::downgrade(&shift);
            rayon::spawn(move || shift.upgrade().map_or((), |shift| shift.work()));
        }
        shift.work();
        self.tally = shift.finish();
    }
}

/// One stretch of work, shared between threads.
struct Shift {
    subject: Arc<Subject>,
    until: u32,
    deadline: Deadline,
    /// In an audit, the worlds that the receipt says fell back. No other is capped.
    known_capped: Option<Vec<u32>>,
    /// In a race, the moves that are out.
    dropped: Option<u32>,
    progress: Mutex<Progress>,
    changed: Condvar,
}

#[derive(Default)]
struct Progress {
    next: u32,
    under_way: u32,
    /// Finished worlds that wait for an earlier one, and whether each fell back.
    early: BTreeMap<u32, (Vec<i64>, bool)>,
    tally: Tally,
}

/// Counts a world as under way, also through a panic, so that nobody waits for it for ever.
struct Claim<'a>(&'a Shift, u32);

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        let mut progress = self.0.progress();
        progress.under_way -= 1;
        if progress.under_way == 0 {
            self.0.changed.notify_all();
        }
    }
}

impl Shift {
    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn claim(&self) -> Option<Claim<'_>> {
        let mut progress = self.progress();
        (progress.next < self.until && !self.deadline.has_passed()).then(|| {
            progress.under_way += 1;
            progress.next += 1;
            Claim(self, progress.next - 1)
        })
    }

    fn work(&self) {
        thread_local!(static SOLVER: RefCell<Solver> = RefCell::new(Solver::with_memory(SOLVER_BYTES)));
        SOLVER.with_borrow_mut(|solver| {
            let deadline = self.deadline;
            solver.stop_when(move || deadline.has_passed());
            while let Some(claim) = self.claim() {
                let Ok(mut judged) = self.judge(claim.1, solver) else { return };
                if self.dropped.is_some() {
                    Race::add_squares(&mut judged.0);
                }
                self.progress().record(claim.1, judged);
            }
        });
    }

    fn judge(&self, number: u32, solver: &mut Solver) -> Result<(Vec<i64>, bool), Stopped> {
        let Subject { question, sampler, key, settings, .. } = &*self.subject;
        let mut draws = Draws::new(&key.derive("world", number.into()));
        let (world, dropped) = (sampler.draw(&mut draws), self.dropped.unwrap_or(0));
        if settings.exact > 0 {
            // Where a cap falls must not depend on what this thread did before.
            solver.clear();
        }
        if self.known_capped.as_ref().is_none_or(|capped| capped.binary_search(&number).is_err()) {
            let cap = settings.node_cap.filter(|_| self.known_capped.is_none());
            let last_node = cap.map(|nodes| solver.nodes() + u64::from(nodes));
            match question.judge(
                &world,
                &mut draws,
                &mut Judge { solver, exact: settings.exact as usize, last_node, dropped },
            ) {
                Err(_) if !self.deadline.has_passed() => {}
                judged => return judged.map(|numbers| (numbers, false)),
            }
        }
        question
            .judge(&world, &mut draws, &mut Judge { solver, exact: 0, last_node: None, dropped })
            .map(|numbers| (numbers, true))
    }

    fn finish(&self) -> Tally {
        let mut progress = self.progress();
        while progress.under_way > 0 && !self.deadline.has_passed() {
            progress = match self.deadline.left() {
                Some(left) => {
                    self.changed
                        .wait_timeout(progress, left)
                        .unwrap_or_else(PoisonError::into_inner)
                        .0
                }
                None => self.changed.wait(progress).unwrap_or_else(PoisonError::into_inner),
            };
        }
        std::mem::take(&mut progress.tally)
    }
}

impl Progress {
    fn record(&mut self, number: u32, judged: (Vec<i64>, bool)) {
        self.early.insert(number, judged);
        let Tally { sums, receipt } = &mut self.tally;
        while let Some((numbers, fell_back)) = self.early.remove(&receipt.worlds) {
            sums.resize(numbers.len(), 0);
            sums.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += number);
            receipt.capped.extend(fell_back.then_some(receipt.worlds));
            receipt.worlds += 1;
        }
    }
}
