//! The tournaments that were run round by round, as an audit meets them. Each is always checked
//! against itself; a [`Witness`] binds the organizer too.

use std::collections::HashSet;

use super::evening::Inquiry;
use super::evening_games::EveningGames;
use super::fair_deals::Foreign;
use super::{Finding, Level, Options, Report, Witness};
use crate::deal::Seed;
use crate::lang::Lang;
use crate::log::{Erasure, GameLog, Hash, Header, Record, RecordKind};
use crate::tournament::Evening;
use crate::tournament::evening::{Breach, Chains};

#[derive(Default)]
pub(crate) struct Evenings {
    chains: Chains,
    secrets: Vec<Record>,
    /// The commitments that fix a whole schedule, whose games are of no evening.
    schedules: HashSet<Hash>,
    games: EveningGames,
}

/// What the evenings' audit comes to.
#[derive(Default)]
pub(super) struct Conclusion {
    pub(super) findings: Vec<Finding>,
    /// Whether every evening that the witness speaks of has a seal that holds.
    pub(super) is_sealed: bool,
}

impl Evenings {
    pub(crate) fn add_record(&mut self, record: &Record) {
        match record.kind() {
            RecordKind::Secret => self.secrets.push(record.clone()),
            RecordKind::Commitment => drop(self.schedules.insert(record.hash())),
            _ => self.chains.add(record),
        }
        if let Some(Erasure { game, why, .. }) = Erasure::of(record) {
            self.games.excused.insert(game, Some(why));
        }
    }

    /// A game that names no commitment can only be a copy, and is looked at once there is an evening.
    pub(crate) fn wants(&self, header: &Header) -> bool {
        header.commitment().map_or(!self.chains.is_empty(), |hash| !self.schedules.contains(&hash))
    }

    pub(crate) fn add_game(&mut self, log: &GameLog, lang: Lang) {
        self.games.add(log, lang);
    }

    /// A bad game has its finding already, and is not missing too.
    pub(super) fn excuse(&mut self, id: &str) {
        self.games.excused.entry(id.to_owned()).or_default();
    }

    fn secret_of(&self, evening: &Evening) -> Option<Seed> {
        let revealed = evening.closings.last().map(|closing| closing.secret);
        revealed.or_else(|| evening.opening().secret_among(&self.secrets))
    }

    fn inquire<'a>(
        &'a self,
        evening: &'a Evening,
        breach: Option<Breach>,
        misses: &dyn Fn(&str) -> bool,
    ) -> Inquiry<'a> {
        let mut inquiry = Inquiry::hold(evening, self.secret_of(evening), &self.games, misses);
        if let Some(breach) = breach {
            // The games after the breach are unknown to the log, which is no further fault.
            inquiry
                .findings
                .retain(|finding| !matches!(finding.code, "dropped-round" | "unpromised-game"));
            inquiry.findings.insert(0, breach.in_evening(evening));
        }
        inquiry
    }

    fn strays(&self) -> Vec<Finding> {
        let finding = |Breach { code, message }| match code {
            "unsupported" => Finding::unchecked(code, message),
            _ => Finding::new(code, message),
        };
        let (mut findings, mut names) =
            (Vec::from_iter(self.chains.strays().into_iter().map(finding)), HashSet::new());
        let mut all = self.chains.openings().iter().map(|opening| &opening.terms().name);
        if let Some(name) = all.find(|name| !names.insert(*name)) {
            findings.push(Finding::new(
                "other-commitment",
                format!("two tournaments are called {name:?}"),
            ));
        }
        findings
    }

    /// The evenings that are wanted, with their standings, if nothing is wrong with them.
    pub(crate) fn ranked(
        &self,
        is_wanted: impl Fn(&crate::tournament::Opening) -> bool,
    ) -> Result<Vec<(Evening, crate::tournament::Ranking)>, Vec<Finding>> {
        let (mut ranked, mut findings) = (Vec::new(), self.strays());
        for opening in self.chains.openings().iter().filter(|opening| is_wanted(opening)) {
            let (evening, breach) = self.chains.fold(opening);
            let inquiry = self.inquire(&evening, breach, &|_| true);
            let ranking = inquiry.outcomes().map(|games| evening.ranking(&games));
            findings.extend(inquiry.findings);
            ranked.extend(ranking.map(|ranking| (evening, ranking)));
        }
        if findings.is_empty() { Ok(ranked) } else { Err(findings) }
    }

    #[cfg(feature = "club")]
    pub(crate) fn names(&self) -> Vec<&str> {
        self.chains.openings().iter().map(|opening| &*opening.terms().name).collect()
    }

    pub(super) fn finish(&self, options: &Options, report: &mut Report) -> Conclusion {
        let (one_game, witness) = (options.game.as_deref(), options.witness.as_ref());
        let (mut findings, mut witnessed) = (self.strays(), Vec::new());
        for opening in self.chains.openings() {
            let (evening, breach) = self.chains.fold(opening);
            let is_witnessed = witness.is_some_and(|witness| witness.is_of(&evening));
            if is_witnessed
                || one_game.is_none_or(|id| evening.tables().any(|table| table.game == id))
            {
                let inquiry =
                    self.inquire(&evening, breach, &|id| one_game.is_none_or(|only| only == id));
                report.newer.extend(inquiry.newer);
                findings.extend(inquiry.findings);
                report.notes.push(describe(&evening, one_game.is_some()));
            }
            witnessed.extend(is_witnessed.then_some(evening));
        }
        let mut conclusion = Conclusion { findings, is_sealed: !witnessed.is_empty() };
        if let Some(witness) = witness {
            self.hear(witness, &witnessed, &mut conclusion);
            let drawn: HashSet<_> =
                witnessed.iter().flat_map(Evening::tables).map(|table| &table.game).collect();
            let own = self.games.played.keys().filter(|id| drawn.contains(id)).count() as u64;
            if !witnessed.is_empty() && conclusion.findings.is_empty() {
                conclusion
                    .findings
                    .extend(Foreign(report.games.saturating_sub(own)).tell(own > 0, report));
            }
        }
        conclusion
    }

    fn hear(
        &self,
        witness: &Witness,
        evenings: &[Evening],
        Conclusion { findings, is_sealed }: &mut Conclusion,
    ) {
        let unchecked = |cause: String| Finding::unchecked("level-unchecked", cause);
        if evenings.is_empty() {
            return findings.push(match self.chains.openings() {
                [] => unchecked(format!("there is no tournament's log here; give the file that `tournament close` wrote, or for the level {} a --checkpoint", Level::Seal)),
                _ => Finding::new("other-commitment", "no tournament here was opened with your commitment"),
            });
        }
        for head in &witness.signed_heads {
            findings.extend(
                match evenings.iter().find(|evening| evening.opening().hash() == head.commitment())
                {
                    Some(evening) => {
                        evening.check_head(head).err().map(|breach| breach.in_evening(evening))
                    }
                    None => Some(Finding::new(
                        "other-commitment",
                        "a signed head is of a tournament that is not here",
                    )),
                },
            );
        }
        for evening in evenings {
            let (name, rounds) = (evening.name(), evening.rounds().len());
            let seal = evening.check_seal(witness.key.as_ref().unwrap_or(evening.opening().key()));
            *is_sealed &= seal.is_ok();
            match seal {
                Err(_) if witness.key.is_some() && !evening.is_closed() => findings.push(
                    unchecked(format!("the tournament {name:?} is not closed, so it has no seal")),
                ),
                Err(breach) if witness.key.is_some() => findings.push(breach.in_evening(evening)),
                _ => {}
            }
            if witness.opening.is_none() {
                continue;
            }
            findings
                .extend(witness.check_dice(evening).err().map(|breach| breach.in_evening(evening)));
            if witness.outside_values.len() < rounds {
                let given = witness.outside_values.len();
                findings.push(unchecked(format!("the tournament {name:?} has {rounds} rounds, and the outside values given are {given}; give each, in order")));
            }
            if self.secret_of(evening).is_none() {
                findings.push(Finding::unchecked("secret-unrevealed", "seats and deals cannot be checked before `tournament close` has published the secret"));
            }
        }
    }
}

fn describe(evening: &Evening, is_one_game: bool) -> String {
    let (name, rounds, players) = (evening.name(), evening.rounds().len(), evening.members().len());
    let state = if evening.is_closed() { "closed" } else { "not closed" };
    let caveat =
        if is_one_game { "; its standings need all its games, and were not checked" } else { "" };
    format!(
        "the tournament {name:?} is {state}; players: {players}, rounds: {rounds}, commitment: {}{caveat}",
        evening.opening().hash()
    )
}
