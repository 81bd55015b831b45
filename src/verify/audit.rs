use std::collections::{BTreeSet, HashMap, HashSet};
use std::convert::Infallible;
use std::ops::ControlFlow;

#[cfg(feature = "bots")]
use super::budget::Budget;
use super::comparison::{Comparison, Met};
use super::erased::why_none;
use super::inspection::Inspection;
use super::memory::Recall;
use super::source::Found;
use super::valid::{Known, Valid};
use super::{Erased, Finding, Item, Level, Memory, ReadGame, Remembered, Report, Source};
use crate::lang::Lang;
use crate::log::items::items;
use crate::log::relation::History;
use crate::log::{Erasure, GameLog, Hash, Record, RecordKind, Status};
#[cfg(feature = "tournament")]
use crate::tournament::{Checkpoint, Evening, Ranking, VerifyingKey};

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
    /// Checks a tournament that was run round by round against what a player saw of it.
    #[cfg(feature = "tournament")]
    pub witness: Option<super::Witness>,
    /// Levels that must be checked for the audit to pass.
    pub require: Vec<Level>,
    /// How many different games there must be.
    pub expect_games: Option<u64>,
    /// Makes a game that is still running, or was abandoned, a finding.
    pub require_finished: bool,
    /// Lets an abandoned game pass `require_finished`.
    pub allow_abandoned: bool,
    /// Skips what earlier audits found valid, and makes it a finding if one of their games is
    /// rewritten, shorter or gone. Start with the default, and go on with [`Report::remembered`].
    pub memory: Option<Memory>,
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
            #[cfg(feature = "tournament")]
            self.witness
                .as_ref()
                .and_then(|witness| witness.opening.as_ref())
                .map(|_| Level::Deals),
            #[cfg(feature = "tournament")]
            self.witness.as_ref().and_then(|witness| witness.key.as_ref()).map(|_| Level::Seal),
            None,
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    pub(super) fn recomputes_bots(&self) -> bool {
        #[cfg(feature = "bots")]
        return self.bots;
        #[cfg(not(feature = "bots"))]
        return false;
    }

    fn recall(&self, compares_stores: bool) -> Option<Recall> {
        Some(Recall { memory: self.memory.clone()?, bots: self.recomputes_bots(), compares_stores })
    }

    fn refuses(&self, status: Status) -> bool {
        match status {
            Status::Running => self.require_finished,
            Status::Abandoned => self.require_finished && !self.allow_abandoned,
            Status::Finished | Status::Voided | Status::Ended => false,
        }
    }
}

/// An audit under way. It keeps a few dozen bytes for each good game, or a few hundred with a memory.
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
    comparison: Comparison,
    remembered: Remembered,
    #[cfg(feature = "bots")]
    budget: Budget,
    #[cfg(feature = "tournament")]
    proofs: super::proofs::Proofs,
}

impl Audit {
    /// Starts an audit.
    #[cfg_attr(not(feature = "tournament"), allow(unused_mut, clippy::let_and_return))]
    pub fn new(options: Options) -> Audit {
        let asked = options.further_levels();
        // An evening's commitment names its key, so whether a seal holds is known only at the end.
        let lost = [
            Level::Bots,
            Level::Deals,
            #[cfg(not(feature = "tournament"))]
            Level::Seal,
        ]
        .into_iter()
        .filter(|level| !asked.contains(level))
        .collect();
        let mut audit = Audit {
            report: Report::default(),
            lost,
            distinct: HashSet::new(),
            heads: HashMap::new(),
            saw_everything: true,
            comparison: Comparison::default(),
            remembered: Remembered::default(),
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
        // Whatever a store keeps beside a game asks for no work.
        let source = source.only(self.options.game.as_deref()).recall(self.options.recall(false));
        let ControlFlow::Continue(()) = source.scan::<_, Infallible>(
            |game, genomes, _| Inspection::worlds(game, genomes, &self.options),
            |_| (),
            |_, worlds| {
                self.budget.foresee(worlds.unwrap_or(0));
                ControlFlow::Continue(())
            },
        );
        self.budget.foresee(0)
    }

    /// Checks every game of a source. `progress` is called with each valid game, but for those that
    /// [`Options::memory`] lets it skip.
    pub fn check(&mut self, source: Source<'_>, mut progress: impl FnMut(&GameLog) + Send) {
        self.check_each(source, |_, log| log.into_iter().for_each(&mut progress));
    }

    /// `progress` gets the id of every valid game, and its log if it was folded.
    pub(crate) fn check_each(
        &mut self,
        source: Source<'_>,
        mut progress: impl FnMut(&str, Option<&GameLog>) + Send,
    ) {
        let (name, options) = (source.name().to_owned(), self.options.clone());
        let source =
            source.only(options.game.as_deref()).lang(options.lang).recall(options.recall(true));
        self.comparison.enter(&name);
        let mut records = Vec::new();
        #[cfg(feature = "bots")]
        let mut budget = self.budget;
        let ControlFlow::Continue(()) = source.scan::<_, Infallible>(
            |game, genomes, beside| Inspection::of(game, genomes, beside, &name, &options),
            #[cfg(feature = "bots")]
            |games| Inspection::recompute_bots(games, &options, &mut budget),
            #[cfg(not(feature = "bots"))]
            |_| (),
            |found, inspection| {
                inspection
                    .into_iter()
                    .for_each(|inspection| self.take_inspection(inspection, &name));
                match found {
                    Found::Known(known) => {
                        self.take_known(&known, &name);
                        progress(&known.header.setup.id, None);
                    }
                    Found::Item(Item::Game(game)) => self.take_game(*game, &name, &mut progress),
                    Found::Item(Item::Problem(problem)) => self.fail_all_levels(*problem),
                    Found::Item(Item::Note(note)) => self.report.notes.push(note),
                    Found::Item(Item::Record(record)) => {
                        #[cfg(feature = "tournament")]
                        self.proofs.add_record(&record);
                        if matches!(record.kind(), RecordKind::Erasure | RecordKind::Commitment) {
                            records.push(record);
                        }
                    }
                }
                ControlFlow::Continue(())
            },
        );
        #[cfg(feature = "bots")]
        {
            self.budget = budget;
        }
        self.take_erasures(records, &name);
    }

    /// `records` are all the erasures and commitments of a source, since they may come in any order.
    fn take_erasures(&mut self, records: Vec<Record>, source: &str) {
        let erasures: Vec<_> = records.iter().filter_map(Erasure::of).collect();
        #[cfg(feature = "tournament")]
        {
            let mut commitments = records;
            commitments.retain(|record| record.kind() == RecordKind::Commitment);
            let findings = self.proofs.check_erasures(
                &erasures,
                &commitments,
                &self.options,
                &mut self.report,
            );
            self.fail(findings, Some(source));
        }
        for erasure in erasures {
            if let Some(memory) = &self.options.memory {
                self.comparison.meet(Met::new(memory, &erasure, source, None, None));
            }
            self.report.erased.push(Erased { source: source.to_owned(), erasure });
        }
    }

    fn take_inspection(&mut self, inspection: Inspection, source: &str) {
        self.report.bots += inspection.bots;
        self.report.time_outs += inspection.time_outs;
        self.report.interventions.add(inspection.interventions);
        self.remembered.decisions += inspection.remembered_decisions;
        inspection.met.into_iter().for_each(|met| self.comparison.meet(met));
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

    fn take_game(
        &mut self,
        game: ReadGame,
        source: &str,
        progress: &mut impl FnMut(&str, Option<&GameLog>),
    ) {
        self.report.games += 1;
        self.report.claims += game.claims;
        if !game.hashed {
            // A transcript does not say who played, so it cannot show that no bot did.
            self.lost.extend([Level::Hashes, Level::Bots]);
        }
        game.log.iter().for_each(|log| self.count(log.actions(), log.body()));
        match (game.problem, game.log) {
            (Some(problem), _) => {
                #[cfg(feature = "tournament")]
                problem.game.iter().for_each(|id| self.proofs.excuse(id));
                problem.game.iter().for_each(|id| self.comparison.excuse(id));
                self.fail_all_levels(problem);
            }
            (None, Some(log)) => {
                self.take_valid(Valid::Folded(&log), source);
                progress(log.id(), Some(&log));
            }
            (None, None) => {}
        }
    }

    fn take_known(&mut self, known: &Known, source: &str) {
        self.report.games += 1;
        self.remembered.games += 1;
        self.remembered.actions += known.facts.actions;
        self.count(known.facts.actions, &known.body);
        self.take_valid(Valid::Known(known), source);
    }

    fn count(&mut self, actions: u64, body: &[u8]) {
        self.report.actions += actions;
        if self.options.expect_games.is_some() {
            self.distinct.extend(items(body).next().map(|(_, first)| first.short()));
        }
    }

    fn take_valid(&mut self, game: Valid<'_>, source: &str) {
        let (id, head) = (Hash::of(game.id().as_bytes()).short(), game.end().1.short());
        if self.heads.insert(id, head).is_some_and(|other| other != head) {
            self.report.notes.push(format!("{source}: the game {:?} differs from an earlier one with that id: it is a newer or older copy, or another game", game.id()));
        }
        if let Some(sheet) = game.sheet() {
            self.report.paper_games += 1;
            self.report.paper_rounds += sheet.lines().len() as u64;
        }
        self.report.unfinished += u64::from(game.status() == Status::Running);
        if self.options.refuses(game.status()) {
            let message = format!("the game is {}, not finished", game.status().name());
            let (mut finding, log) = (Finding::new("unfinished", message), game.log());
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
            let findings = self.proofs.check(game, &self.options, &mut self.report);
            self.fail(findings, Some(source));
        }
    }

    /// Tells what has become of the remembered games, and makes the next memory.
    fn finish_memory(&mut self) {
        let Some(memory) = &self.options.memory else { return };
        let (comparison, one_game) =
            (std::mem::take(&mut self.comparison), self.options.game.as_deref());
        self.report.findings.extend(comparison.findings(memory, one_game, self.saw_everything));
        self.remembered.memory = comparison.next_memory(memory, &self.report.findings);
        self.report.remembered = Some(std::mem::take(&mut self.remembered));
    }

    /// What follows a fault was not checked at any level.
    fn fail_all_levels(&mut self, problem: Finding) {
        self.lost.extend(Level::with_scores());
        self.saw_everything &= !problem.is_unchecked();
        self.report.add(problem);
    }

    /// The evenings that were read, with the standings that their games give. There are none if any
    /// evening's log disagrees with its games. What a witness saw counts only in [`Audit::finish`].
    #[cfg(feature = "tournament")]
    pub fn standings(&self) -> Vec<(Evening, Ranking)> {
        self.proofs.evenings.ranked(|_| true).unwrap_or_default()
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
            let (findings, is_sealed) = self.proofs.finish(&self.options, &mut self.report);
            self.lost.extend((!is_sealed).then_some(Level::Seal));
            self.fail(findings, None);
        }
        self.finish_memory();
        let erased = why_none(self.report.erased.iter().map(|erased| &erased.erasure));
        if self.report.games == 0 {
            self.lost.extend(Level::with_scores());
        }
        if self.report.games == 0 && self.report.is_ok() {
            let message = self
                .options
                .game
                .as_ref()
                .map_or("there are no games".into(), |id| format!("there is no game {id:?}"));
            self.report.add(Finding::unchecked("no-games", message + &erased));
        }
        let found = self.distinct.len() as u64;
        if let Some(expected) =
            self.options.expect_games.filter(|&expected| expected != found && self.report.games > 0)
        {
            self.report.add(Finding::new(
                "game-count",
                format!("there are {found} different games, not the {expected} expected{erased}"),
            ));
        }
        self.finish_levels();
        self.report
    }

    /// Paper games lose the levels that need cards. That fails an audit only if such a level is
    /// required by name, so that a commitment can still be checked where some tables had real cards.
    fn finish_levels(&mut self) {
        let has_paper = self.report.paper_games > 0;
        let needs_cards =
            |level: &Level| has_paper && [Level::Rules, Level::Bots, Level::Deals].contains(level);
        let required = &self.options.require;
        let asked = BTreeSet::from_iter(
            self.options.further_levels().into_iter().chain(required.iter().copied()),
        );
        for level in asked.iter().filter(|_| self.report.is_ok()).collect::<Vec<_>>() {
            let need =
                match (self.lost.contains(level), needs_cards(level) && required.contains(level)) {
                    (_, true) => "recorded cards, which a paper game lacks",
                    (true, false) => needs(*level),
                    (false, false) => continue,
                };
            self.report.add(Finding::unchecked(
                "level-unchecked",
                format!("the level {level} was asked for, and needs {need}"),
            ));
        }
        let applies = |level: &Level| *level != Level::Scores || has_paper || asked.contains(level);
        self.report.checked = Level::with_scores()
            .filter(|level| applies(level) && !needs_cards(level) && !self.lost.contains(level))
            .collect();
    }
}

fn needs(level: Level) -> &'static str {
    match level {
        Level::Rules | Level::Scores => "a game",
        Level::Hashes => "a log or a store: a transcript has no hashes",
        Level::Bots => "--bots, and a log or a store",
        Level::Deals => "--commitment and --outside-value",
        Level::Seal => "--key, with --checkpoint or a closed tournament",
    }
}
