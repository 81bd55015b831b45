use std::collections::{BTreeSet, HashMap, HashSet};
use std::convert::Infallible;
use std::ops::ControlFlow;

#[cfg(feature = "bots")]
use super::budget::Budget;
use super::comparison::{Comparison, Met, Purpose};
use super::erased::why_none;
use super::game_check::GameCheck;
use super::memory::LogEnd;
use super::source::{Found, GameLines};
use super::valid::{Known, Valid};
use super::{Code, Erased, Finding, Item, Level, Options, ReadGame, Remembered, Report, Source};
use crate::lang::{Words, say, words};
use crate::log::items::items;
use crate::log::relation::History;
use crate::log::{Erasure, GameLog, Hash, Record, RecordKind, Status};
#[cfg(feature = "tournament")]
use crate::tournament::{Evening, Ranking};

/// An audit under way. It keeps a few dozen bytes for each good game, or a few hundred with a memory
/// or evidence.
pub struct Audit {
    options: Options,
    report: Report,
    /// The levels that have failed for some game, or could not be checked for it.
    lost: BTreeSet<Level>,
    /// The games' first hashes, so that a copy does not count as another game.
    distinct: HashSet<u128>,
    /// Each game's head, by its commitment and id, to tell of copies that differ.
    heads: HashMap<u128, u128>,
    /// Where the games of text files stand, by source and id.
    lines: HashMap<u128, GameLines>,
    /// Unset, with every level lost, when something could not be read.
    saw_everything: bool,
    with_memory: Comparison,
    with_before: Comparison,
    remembered: Remembered,
    #[cfg(feature = "bots")]
    budget: Budget,
    #[cfg(feature = "tournament")]
    proofs: super::proofs::Proofs,
}

impl Audit {
    /// Starts an audit.
    pub fn new(options: Options) -> Audit {
        Audit {
            report: Report::new(options.lang, !options.recomputes_bots()),
            lost: (!options.recomputes_bots()).then_some(Level::Bots).into_iter().collect(),
            distinct: HashSet::new(),
            heads: HashMap::new(),
            lines: HashMap::new(),
            saw_everything: true,
            with_memory: Comparison::new(Purpose::Remember),
            with_before: Comparison::new(Purpose::Against),
            remembered: Remembered::default(),
            #[cfg(feature = "bots")]
            budget: Budget::default(),
            #[cfg(feature = "tournament")]
            proofs: super::proofs::Proofs::new(&options),
            options,
        }
    }

    /// Sets who is told how much of the bots' work is done, and how much there is, both as about the
    /// time of one core. Most of that work is done in [`Audit::finish`], and on any thread.
    #[cfg(feature = "bots")]
    pub fn on_bot_progress(
        &mut self,
        tell: impl Fn(std::time::Duration, std::time::Duration) + Send + Sync + 'static,
    ) {
        self.budget.progress = Some(std::sync::Arc::new(tell));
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
            source.only(options.game.as_deref()).lang(options.lang).recall(options.recall());
        self.with_memory.enter(&name);
        #[cfg(feature = "tournament")]
        self.proofs.tournaments.add_register(&source);
        let mut genomes = Vec::new();
        let ControlFlow::Continue(()) = source.scan::<_, Infallible>(
            |game, genomes, beside| GameCheck::of(game, genomes, beside, &name, &options),
            |found, game_check, lines| {
                let mut place =
                    |id: &str| self.lines.extend(lines.map(|lines| (key_of(&name, id), lines)));
                match &found {
                    Found::Known(known) => place(&known.header.setup.id),
                    Found::Item(Item::Game(game)) => {
                        game.log.iter().for_each(|log| place(log.id()))
                    }
                    Found::Item(_) => {}
                }
                match found {
                    Found::Known(known) => {
                        self.take_known(&known, &name);
                        progress(&known.header.setup.id, None);
                        self.take_inspections(game_check);
                    }
                    Found::Item(Item::Game(game)) => {
                        if let Some((log, game_check)) =
                            self.take_game(*game, &name).zip(game_check)
                        {
                            progress(log.id(), Some(&log));
                            self.take_or_queue(log, &genomes, game_check);
                        }
                    }
                    Found::Item(Item::Problem(problem)) => self.fail_all_levels(*problem),
                    Found::Item(Item::Note(note)) => self.report.notes.push(note),
                    Found::Item(Item::Record(record)) => {
                        self.take_record(&record, &name);
                        genomes.extend(Some(record).filter(|it| it.kind() == RecordKind::Genome));
                    }
                }
                ControlFlow::Continue(())
            },
        );
    }

    fn take_record(&mut self, record: &Record, source: &str) {
        #[cfg(feature = "tournament")]
        self.proofs.add_record(record, source);
        #[cfg(feature = "tournament")]
        if record.kind() == RecordKind::Witness && self.options.evidence.witnesses.is_empty() {
            self.report.notes.push(say!(
                self.options.lang,
                "{source}: what a phone saw was not used. If you saved the file yourself, name it as a path",
                "{source}: det en telefon så, ble ikke brukt. Har du lagret filen selv, så oppgi den ved navn"
            ));
        }
        if let Some(erasure) = Erasure::of(record) {
            if let Some(memory) = &self.options.memory {
                self.with_memory.meet(Met::of_erasure(memory, &erasure, source));
            }
            if let Some(before) = &self.options.against {
                self.with_before.meet(Met::of_erasure(before, &erasure, source));
            }
            self.report.erased.push(Erased { source: source.to_owned(), erasure });
        }
    }

    #[cfg_attr(not(feature = "bots"), allow(unused_variables))]
    fn take_or_queue(&mut self, log: GameLog, genomes: &[Record], mut game_check: GameCheck) {
        // At once, so that they stay in the order that they were read.
        self.report.interventions.add(std::mem::take(&mut game_check.interventions));
        self.report.signatures.add(std::mem::take(&mut game_check.signatures));
        for forgery in std::mem::take(&mut game_check.forgeries) {
            self.lost.insert(Level::Signed);
            self.report.add(forgery.in_source(&game_check.source));
        }
        #[cfg(feature = "bots")]
        if game_check.work.worlds > 0 {
            let genomes = crate::bots::genomes_of(&log, genomes);
            let done = self.budget.add((log, genomes, game_check), &self.options);
            return self.take_inspections(done);
        }
        self.take_inspections([game_check]);
    }

    fn take_inspections(&mut self, game_checks: impl IntoIterator<Item = GameCheck>) {
        for game_check in game_checks {
            self.report.bots += game_check.bots;
            self.report.time_outs += game_check.time_outs;
            self.report.interventions.add(game_check.interventions);
            self.report.signatures.add(game_check.signatures);
            self.report.reach.outside_programs += u64::from(game_check.has_outside_program);
            self.lost.extend(game_check.has_outside_program.then_some(Level::Bots));
            self.remembered.decisions += game_check.remembered_decisions;
            game_check.met.into_iter().for_each(|met| self.with_memory.meet(met));
            for finding in game_check.bot_findings {
                self.lost.insert(Level::Bots);
                self.report.add(finding.in_source(&game_check.source));
            }
        }
    }

    /// Gives the log of a valid game.
    fn take_game(&mut self, game: ReadGame, source: &str) -> Option<GameLog> {
        self.report.games += 1;
        self.report.claims += game.claims;
        if !game.hashed {
            // A transcript does not say who played, so it cannot show that no bot did.
            self.lost.extend([Level::Hashes, Level::Bots]);
            self.report.reach.unhashed += 1;
        }
        game.log.iter().for_each(|log| self.count(log.actions(), log.body()));
        if let Some(problem) = game.problem {
            if let Some(id) = &problem.game {
                #[cfg(feature = "tournament")]
                self.proofs.note_bad_game(id);
                self.with_memory.note_bad_game(id);
                self.with_before.note_bad_game(id);
            }
            self.fail_all_levels(problem);
            return None;
        }
        game.log.inspect(|log| self.take_valid(Valid::Folded(log), source))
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
        let (id, head, lang) = (game.id(), game.end().1.short(), self.options.lang);
        let key =
            Hash::of(id.as_bytes()).short() ^ game.header().commitment().map_or(0, Hash::short);
        if self.heads.insert(key, head).is_some_and(|other| other != head) {
            self.report.notes.push(say!(
                lang,
                "{source}: the game {id:?} differs from an earlier one with that id: it is a newer or older copy, or another game",
                "{source}: kampen {id:?} er ulik en tidligere med samme id: den er en nyere eller eldre kopi, eller en annen kamp"
            ));
        }
        if let Some(sheet) = game.sheet() {
            self.report.paper_games += 1;
            self.report.paper_rounds += sheet.lines().len() as u64;
        }
        self.report.unfinished += u64::from(game.status() == Status::Running);
        self.report.bot_players.add(game);
        if self.options.refuses(game.status()) {
            let (status, log) = (game.status().name(), game.log());
            let cause = Words {
                english: format!("the game is {status}, not finished"),
                norwegian: "kampen er ikke spilt ferdig".into(),
            };
            let finding = Finding::new(Code::Unfinished, cause).in_source(source);
            self.report.add(finding.at_step(&log, log.actions(), log.game().table(), lang));
        }
        let before =
            self.options.against.as_ref().map(|it| Met::new(it, &game, source, None, None));
        #[cfg(feature = "tournament")]
        {
            let old_entries = before.as_ref().and_then(Met::old_entries);
            self.proofs.add_game(game, source, old_entries, &self.options);
        }
        before.into_iter().for_each(|met| self.with_before.meet(met));
    }

    /// What follows a fault was not checked at any level.
    fn fail_all_levels(&mut self, problem: Finding) {
        self.lost.extend(Level::EVERY);
        self.saw_everything &= !problem.is_unchecked();
        self.report.add(problem);
    }

    /// The evenings that were read, with the standings that their games give. There are none if any
    /// evening's log disagrees with its games. The evidence counts only in [`Audit::finish`].
    #[cfg(feature = "tournament")]
    pub fn standings(&self) -> Vec<(Evening, Ranking)> {
        self.proofs.tournaments.ranked(|_| true).unwrap_or_default()
    }

    /// Recomputes the bots that were left for last, and gives the outcome. An audit of no games never passes.
    pub fn finish(mut self) -> Report {
        #[cfg(feature = "bots")]
        {
            let done = self.budget.settle(&self.options);
            self.take_inspections(done);
            if let Some(overrun) = self.budget.overrun(&self.options) {
                self.lost.insert(Level::Bots);
                self.report.add(overrun);
            }
        }
        #[cfg(feature = "tournament")]
        let logs = self.proofs.finish(&self.options, self.saw_everything, &mut self.report);
        #[cfg(not(feature = "tournament"))]
        let logs = Vec::new();
        self.finish_comparisons(&logs);
        self.finish_count();
        self.finish_levels();
        for finding in self.report.findings.iter_mut().chain(&mut self.report.unchecked) {
            let place = finding.source.as_deref().zip(finding.game.as_deref());
            let lines = place.and_then(|(source, id)| self.lines.get(&key_of(source, id)));
            finding.line = finding.line.or(lines.map(|lines| lines.of_entry(finding.entry)));
        }
        self.report
    }

    /// Tells what has become of what was there before, and makes the next memory.
    fn finish_comparisons(&mut self, logs: &[LogEnd]) {
        let (one_game, saw_everything) = (self.options.game.as_deref(), self.saw_everything);
        let both =
            [(&self.with_before, &self.options.against), (&self.with_memory, &self.options.memory)];
        for (comparison, memory) in both {
            let Some(memory) = memory else { continue };
            let findings = comparison.findings(memory, logs, one_game, saw_everything);
            findings.into_iter().for_each(|finding| self.report.add(finding));
        }
        if let Some(memory) = &self.options.memory {
            self.remembered.memory =
                self.with_memory.next_memory(memory, logs, &self.report.findings);
            self.report.remembered = Some(std::mem::take(&mut self.remembered));
        }
    }

    fn finish_count(&mut self) {
        let erased = why_none(self.report.erased.iter().map(|erased| &erased.erasure));
        if self.report.games == 0 {
            self.lost.extend(Level::EVERY);
        }
        if self.report.games == 0 && self.report.is_ok() && !self.options.may_be_empty {
            let cause = match &self.options.game {
                Some(id) => words!(
                    "there is no game {id:?}{erased}",
                    "det finnes ingen kamp {id:?}{erased}"
                ),
                None if self.report.witnesses > 0 => words!(
                    "this has only what a phone saw; give the file that was published at the end too",
                    "her er bare det en telefon så; legg også ved filen som ble delt til slutt"
                ),
                None => words!("there are no games{erased}", "det finnes ingen kamper{erased}"),
            };
            self.report.add(Finding::new(Code::NoGames, cause));
        }
        let (found, has_games) = (self.distinct.len() as u64, self.report.games > 0);
        if let Some(expected) = self.options.expect_games.filter(|&it| it != found && has_games) {
            let cause = words!(
                "there are {found} different games, not the {expected} expected{erased}",
                "det er {found} ulike kamper, ikke {expected} som ventet{erased}"
            );
            self.report.add(Finding::new(Code::GameCount, cause));
        }
    }

    /// Paper games lose the levels that need cards. That fails an audit only if such a level is
    /// required by name, so that the bots can still be checked where some tables had real cards.
    fn finish_levels(&mut self) {
        let Report { games, paper_games, reach, .. } = self.report;
        self.lost.extend((reach.dealt < games).then_some(Level::Deals));
        self.lost.extend((reach.sealed < games).then_some(Level::Seal));
        self.lost.extend((!self.report.signatures.are_whole()).then_some(Level::Signed));
        self.lost.extend(
            self.report.doubts.iter().map(|&(level, _)| level).filter(|&it| it != Level::Deals),
        );
        let needs_cards =
            |level| paper_games > 0 && [Level::Rules, Level::Bots, Level::Deals].contains(&level);
        let applies =
            |level| level != Level::Scores || paper_games > 0 || self.options.asks_for(level);
        let holds =
            |&level: &Level| applies(level) && !needs_cards(level) && !self.lost.contains(&level);
        self.report.checked = Level::EVERY.into_iter().filter(holds).collect();
        if !self.report.is_ok() {
            return;
        }
        for level in Level::EVERY.into_iter().filter(|&level| self.options.asks_for(level)) {
            if self.lost.contains(&level)
                || (needs_cards(level) && self.options.require.contains(&level))
            {
                let cause = Words::of(|lang| {
                    let why = self.report.why_not(level, lang);
                    say!(
                        lang,
                        "the level {level} was asked for. {why}",
                        "det ble bedt om nivået {level}. {why}"
                    )
                });
                self.report.add(Finding::new(Code::LevelUnchecked, cause));
            }
        }
    }
}

fn key_of(source: &str, id: &str) -> u128 {
    Hash::of([source, id].join("\n").as_bytes()).short()
}
