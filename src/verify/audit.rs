use std::collections::{BTreeSet, HashMap, HashSet};
use std::convert::Infallible;
use std::ops::ControlFlow;

#[cfg(feature = "bots")]
use super::budget::{self, Budget};
use super::inspection::Inspection;
use super::{Finding, Item, Level, ReadGame, Report, Source};
use crate::lang::Lang;
use crate::log::{GameLog, Hash, Status};
#[cfg(feature = "tournament")]
use crate::tournament::{Checkpoint, VerifyingKey};

/// What an audit is to check, beyond the rules and any hashes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The language of findings about the rules.
    pub lang: Lang,
    /// Checks this game alone.
    pub game: Option<String>,
    /// Recomputes every move of a bot's seat. It asks for the level `bots`.
    #[cfg(feature = "bots")]
    pub bots: bool,
    /// The most worlds to recompute in the whole audit. If the receipts ask for more, the level
    /// `bots` is left unchecked. With [`Audit::foresee`] that is known before any work is done.
    #[cfg(feature = "bots")]
    pub max_worlds: Option<u64>,
    /// Checks the games against a commitment. It asks for the level `deals`.
    #[cfg(feature = "tournament")]
    pub promise: Option<super::Promise>,
    /// Checks the games against a checkpoint that this key signed. It asks for the level `seal`.
    #[cfg(feature = "tournament")]
    pub checkpoint: Option<(Checkpoint, VerifyingKey)>,
    /// Levels that must be checked for the audit to pass.
    pub require: Vec<Level>,
    /// How many different games there must be.
    pub expect_games: Option<u64>,
    /// Makes a game that is still running, or was abandoned, a finding.
    pub require_finished: bool,
    /// Lets an abandoned game pass `require_finished`.
    pub allow_abandoned: bool,
}

impl Options {
    /// The levels that these options ask for.
    fn further_levels(&self) -> Vec<Level> {
        [
            #[cfg(feature = "bots")]
            self.bots.then_some(Level::Bots),
            #[cfg(feature = "tournament")]
            self.promise.as_ref().map(|_| Level::Deals),
            #[cfg(feature = "tournament")]
            self.checkpoint.as_ref().map(|_| Level::Seal),
            None,
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn refuses(&self, status: Status) -> bool {
        match status {
            Status::Running => self.require_finished,
            Status::Abandoned => self.require_finished && !self.allow_abandoned,
            Status::Finished | Status::Voided => false,
        }
    }
}

/// An audit under way. It keeps a few dozen bytes for each good game.
pub struct Audit {
    options: Options,
    report: Report,
    /// The levels that have failed for some game, or could not be checked for it.
    lost: BTreeSet<Level>,
    /// The games' first hashes, so that a copy does not count as another game.
    distinct: HashSet<u128>,
    /// Each id's head, to tell of copies that differ.
    heads: HashMap<u128, u128>,
    /// Unset, with every level lost, when something could not be read.
    saw_everything: bool,
    #[cfg(feature = "bots")]
    budget: Budget,
    #[cfg(feature = "tournament")]
    proofs: super::proofs::Proofs,
}

impl Audit {
    /// Starts an audit.
    #[cfg_attr(not(feature = "tournament"), allow(unused_mut, clippy::let_and_return))]
    pub fn new(mut options: Options) -> Audit {
        let asked = options.further_levels();
        let lost = [Level::Bots, Level::Deals, Level::Seal]
            .into_iter()
            .filter(|level| !asked.contains(level))
            .collect();
        options.require.extend(asked);
        options.require.sort();
        options.require.dedup();
        let mut audit = Audit {
            report: Report::default(),
            lost,
            distinct: HashSet::new(),
            heads: HashMap::new(),
            saw_everything: true,
            #[cfg(feature = "bots")]
            budget: Budget::new(options.max_worlds),
            #[cfg(feature = "tournament")]
            proofs: Default::default(),
            options,
        };
        #[cfg(feature = "tournament")]
        {
            let findings = audit.proofs.start(&audit.options, &mut audit.report);
            audit.fail(findings, None);
        }
        audit
    }

    /// Counts the worlds that the bots' receipts in a source ask for, and returns the sum over the
    /// sources foreseen so far. Nothing is recomputed or reported.
    ///
    /// Call it for every source before the first [`Audit::check`]. Then an audit that is over
    /// [`Options::max_worlds`] recomputes nothing; otherwise it stops when it gets that far.
    #[cfg(feature = "bots")]
    pub fn foresee(&mut self, source: Source<'_>) -> u64 {
        let source = source.only(self.options.game.as_deref());
        let ControlFlow::Continue(()) = source.scan::<_, Infallible>(
            budget::worlds_of,
            |_, _| (),
            |_, worlds| {
                self.budget.foresee(worlds.unwrap_or(0));
                ControlFlow::Continue(())
            },
        );
        self.budget.foresee(0)
    }

    /// Checks every game of a source. `progress` is called with each valid game.
    pub fn check(&mut self, source: Source<'_>, mut progress: impl FnMut(&GameLog) + Send) {
        let source = source.only(self.options.game.as_deref()).lang(self.options.lang);
        let (name, options) = (source.name().to_owned(), self.options.clone());
        #[cfg(feature = "bots")]
        let mut budget = self.budget;
        let ControlFlow::Continue(()) = source.scan::<_, Infallible>(
            |log| Inspection::of(log, &name, &options),
            #[cfg(feature = "bots")]
            |games, records| Inspection::recompute_bots(games, records, &options, &mut budget),
            #[cfg(not(feature = "bots"))]
            |_, _| (),
            |item, inspection| {
                inspection
                    .into_iter()
                    .for_each(|inspection| self.take_inspection(inspection, &name));
                match item {
                    Item::Game(game) => self.take_game(*game, &name, &mut progress),
                    Item::Problem(problem) => self.fail_all_levels(*problem),
                    Item::Note(note) => self.report.notes.push(note),
                    Item::Record(_) => {}
                }
                ControlFlow::Continue(())
            },
        );
        #[cfg(feature = "bots")]
        {
            self.budget = budget;
        }
    }

    fn take_inspection(&mut self, inspection: Inspection, source: &str) {
        self.report.bots += inspection.bots;
        self.report.interventions.add(inspection.interventions);
        let findings = inspection.bot_findings.into_iter().map(|finding| (Level::Bots, finding));
        self.fail(findings.collect(), Some(source));
    }

    fn fail(&mut self, findings: Vec<(Level, Finding)>, source: Option<&str>) {
        for (level, mut finding) in findings {
            self.lost.insert(level);
            finding.source = source.map(str::to_owned);
            self.report.add(finding);
        }
    }

    fn take_game(&mut self, game: ReadGame, source: &str, progress: &mut impl FnMut(&GameLog)) {
        self.report.games += 1;
        self.report.claims += game.claims;
        if !game.hashed {
            // A transcript does not say who played, so it cannot show that no bot did.
            self.lost.extend([Level::Hashes, Level::Bots]);
        }
        if let Some(log) = &game.log {
            self.report.actions += log.actions();
            if self.options.expect_games.is_some() {
                self.distinct.extend(log.head_at(0).map(|first| first.short()));
            }
        }
        match (game.problem, game.log) {
            (Some(problem), _) => {
                #[cfg(feature = "tournament")]
                problem.game.iter().for_each(|id| self.proofs.excuse(id));
                self.fail_all_levels(problem);
            }
            (None, Some(log)) => {
                let (id, head) = (Hash::of(log.id().as_bytes()).short(), log.head().short());
                if self.heads.insert(id, head).is_some_and(|other| other != head) {
                    self.report.notes.push(format!("{source}: the game {:?} differs from an earlier one with that id: it is a newer or older copy, or another game", log.id()));
                }
                self.report.unfinished += u64::from(log.status() == Status::Running);
                if self.options.refuses(log.status()) {
                    let mut finding = Finding::new(
                        "unfinished",
                        format!("the game is {}, not finished", log.status().name()),
                    );
                    finding.source = Some(source.to_owned());
                    self.report.add(finding.at_step(
                        &log,
                        log.actions(),
                        log.game().table(),
                        self.options.lang,
                    ));
                }
                #[cfg(feature = "tournament")]
                {
                    let findings = self.proofs.check(&log, &self.options, &mut self.report);
                    self.fail(findings, Some(source));
                }
                progress(&log);
            }
            (None, None) => {}
        }
    }

    /// What follows a fault was not checked at any level.
    fn fail_all_levels(&mut self, problem: Finding) {
        self.lost.extend(Level::ALL);
        self.saw_everything &= !problem.is_unchecked();
        self.report.add(problem);
    }

    /// The outcome. An audit of no games never passes.
    pub fn finish(mut self) -> Report {
        #[cfg(feature = "bots")]
        if let Some(overrun) = self.budget.overrun().filter(|_| self.options.bots) {
            self.fail(vec![(Level::Bots, overrun)], None);
        }
        // A game in a path that could not be read is not known to be missing.
        #[cfg(feature = "tournament")]
        if self.saw_everything {
            self.fail(self.proofs.finish(&self.options, self.report.games), None);
        }
        if self.report.games == 0 {
            self.lost.extend(Level::ALL);
        }
        if self.report.games == 0 && self.report.is_ok() {
            let message = self
                .options
                .game
                .as_ref()
                .map_or("there are no games".into(), |id| format!("there is no game {id:?}"));
            self.report.add(Finding::unchecked("no-games", message));
        }
        let found = self.distinct.len() as u64;
        if let Some(expected) =
            self.options.expect_games.filter(|&expected| expected != found && self.report.games > 0)
        {
            self.report.add(Finding::new(
                "game-count",
                format!("there are {found} different games, not the {expected} expected"),
            ));
        }
        if self.report.is_ok() {
            for level in self.options.require.iter().filter(|level| self.lost.contains(level)) {
                let message =
                    format!("the level {level} was asked for, and needs {}", needs(*level));
                self.report.add(Finding::unchecked("level-unchecked", message));
            }
        }
        self.report.checked =
            Level::ALL.iter().copied().filter(|level| !self.lost.contains(level)).collect();
        self.report
    }
}

fn needs(level: Level) -> &'static str {
    match level {
        Level::Rules => "a game",
        Level::Hashes => "a log or a store: a transcript has no hashes",
        Level::Bots => "--bots, and a log or a store",
        Level::Deals => "--commitment and --outside-value",
        Level::Seal => "--checkpoint and --key",
    }
}
