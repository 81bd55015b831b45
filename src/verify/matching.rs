//! The end of an audit: each tournament is held against itself, and each piece of evidence finds its games.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::checkpoints::{Checkpoints, Keys};
use super::evening_check::EveningCheck;
use super::tournaments::Tournaments;
use super::unused::Unused;
use super::witnesses::{MOST_THROWN_AWAY, Witnessed};
use super::{Code, Evidence, Finding, Options, Report, dice, schedule_check};
use crate::lang::{Lang, say, words};
use crate::log::Hash;
use crate::tournament::evening::Breach;
use crate::tournament::{Act, Commitment, Evening, Opening, VerifyingKey};

/// A tournament that was run round by round, as an audit found it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AuditedTournament {
    /// Its name, which another may share.
    pub name: String,
    /// The hash of its commitment, which tells it from all others.
    pub commitment: Hash,
    /// The file or store.
    pub source: String,
    /// Whether its standings are final.
    pub closed: bool,
    /// How many have checked in.
    pub players: usize,
    /// How many rounds were drawn.
    pub rounds: usize,
    /// The dice of each round that has any.
    pub dice: Vec<String>,
    /// Whether its seats and deals held against the auditor's own commitment and dice, or her phone.
    pub deals: bool,
    /// Whether its closing is signed by a key that she brought.
    pub seal: bool,
    /// All that the organizer did which can change a result.
    pub acts: Vec<Act>,
}

impl AuditedTournament {
    /// One line for people. It quotes users' text.
    pub fn describe(&self, lang: Lang) -> String {
        let AuditedTournament { name, commitment, source, players, rounds, .. } = self;
        let state = if self.closed {
            lang.pick("closed", "avsluttet")
        } else {
            lang.pick("not closed", "ikke avsluttet")
        };
        let proof = match (self.deals, self.seal) {
            (true, true) => {
                lang.pick("Its draws and its seal are proved", "Trekningene og seglet er bevist")
            }
            (true, false) => lang.pick(
                "Its draws are proved, but no seal",
                "Trekningene er bevist, men ikke noe segl",
            ),
            (false, true) => lang.pick(
                "Its seal is proved, but not its draws",
                "Seglet er bevist, men ikke trekningene",
            ),
            (false, false) => lang.pick("It is not proved", "Den er ikke bevist"),
        };
        say!(
            lang,
            "{source}: the tournament {name:?} is {state}; players: {players}, rounds: {rounds}, commitment: {commitment}. {proof}",
            "{source}: turneringen {name:?} er {state}; spillere: {players}, runder: {rounds}, forpliktelse: {commitment}. {proof}"
        )
    }
}

pub(super) struct Matching<'a> {
    all: &'a Tournaments,
    evenings: &'a [&'a Evening],
    options: &'a Options,
    saw_everything: bool,
    keys: Keys<'a>,
    /// The commitments that the auditor or her league has from before play, each with the dice that they saw.
    witnessed: HashMap<Hash, Vec<String>>,
    /// The commitments whose deals, and those whose seal, hold.
    dealt: HashSet<Hash>,
    sealed: HashSet<Hash>,
    phones: Witnessed,
    findings: Vec<Finding>,
    notes: Vec<String>,
}

impl<'a> Matching<'a> {
    pub(super) fn new(
        all: &'a Tournaments,
        evenings: &'a [&'a Evening],
        options: &'a Options,
        saw_everything: bool,
        phones: Witnessed,
    ) -> Matching<'a> {
        let mut witnessed =
            options.policy.as_ref().map(|policy| policy.dice.clone()).unwrap_or_default();
        for opening in &options.evidence.openings {
            witnessed.entry(opening.hash()).or_default();
        }
        let of_evenings: HashMap<_, _> =
            evenings.iter().map(|it| (it.opening().hash(), it.opening().key())).collect();
        let brought = || {
            [&options.evidence]
                .into_iter()
                .chain(options.policy.iter().map(|policy| &policy.evidence))
        };
        let committed = of_evenings
            .iter()
            .filter(|(hash, _)| witnessed.contains_key(hash) || phones.keyed.contains(hash))
            .map(|(_, key)| *key);
        let given =
            brought().flat_map(|it| it.keys.iter().chain(it.openings.iter().map(Opening::key)));
        let keys = Keys { trusted: given.chain(committed).collect(), of_evenings };
        let (dealt, sealed, findings, notes) = Default::default();
        Matching {
            all,
            evenings,
            options,
            saw_everything,
            keys,
            witnessed,
            dealt,
            sealed,
            phones,
            findings,
            notes,
        }
    }

    pub(super) fn hold(
        mut self,
        folded: &[(Evening, Option<Breach>)],
        checkpoints: &Checkpoints,
        tables: &[(usize, Hash)],
        report: &mut Report,
    ) {
        let (evidence, ledger) = (&self.options.evidence, &self.all.ledger);
        let mut unused = Unused::new(evidence, self.evenings, self.options.lang);
        unused.has_league = self
            .options
            .policy
            .as_ref()
            .is_some_and(|it| self.evenings.iter().any(|evening| it.vouches_for(evening)));
        self.findings.extend(
            self.all.strays().into_iter().filter(|it| self.saw_everything || it.is_unchecked()),
        );
        self.findings.append(&mut self.phones.findings);
        report.newer.append(&mut self.phones.newer);
        let mut dice = evidence.dice.clone();
        self.hear_schedules(evidence, &mut dice, &mut unused);
        let are_dice_placed = unused.dice(&self.share_out(dice));
        let mut signers = Vec::new();
        for (evening, breach) in folded {
            self.hear_evening(evening, breach.clone(), &mut signers, report);
            report.interventions.follow_swaps(evening, self.all.source_of(evening));
        }
        self.notes.extend(self.all.register_notes(self.options.lang));
        let mut seals = checkpoints.finish(ledger, &self.keys, self.options.game.as_deref());
        seals.findings.retain(|it| self.saw_everything || it.code != Code::SealRemoved.name());
        unused.checkpoints(seals.unused, !seals.signers.is_empty());
        signers.extend(seals.signers);

        let count = |is_held: &dyn Fn(usize, Option<Hash>) -> bool| {
            ledger
                .rows
                .iter()
                .enumerate()
                .filter(|(place, row)| is_held(*place, row.commitment))
                .count() as u64
        };
        if self.findings.iter().all(Finding::is_unchecked) && are_dice_placed {
            let shuffled = tables.iter().filter(|(row, it)| {
                self.phones.shuffled.contains(row) && self.phones.dealt.get(it) == Some(&true)
            });
            report.reach.dealt = count(&|_, it| it.is_some_and(|it| self.dealt.contains(&it)))
                + shuffled.count() as u64;
        }
        if self.findings.iter().all(Finding::is_unchecked) && seals.findings.is_empty() {
            report.reach.sealed = count(&|place, it| {
                seals.rows.contains(&place)
                    || self.phones.sealed.contains(&place)
                    || it.is_some_and(|it| self.sealed.contains(&it))
            });
        }
        unused.keys(&signers, report.reach.sealed > 0);
        if self.findings.is_empty()
            && are_dice_placed
            && !self.dealt.is_empty()
            && report.reach.dealt == 0
        {
            unused.deals_of_other_games();
        }
        let (complaints, remarks) = unused.finish(self.saw_everything && report.games > 0);
        if complaints.iter().any(|it| !it.is_unchecked()) {
            (report.reach.dealt, report.reach.sealed) = (0, 0);
        }
        let known = Vec::from_iter(report.newer.iter().map(|newer| newer.game.clone()));
        report.newer.extend(seals.newer.into_iter().filter(|newer| !known.contains(&newer.game)));
        report.notes.extend(self.notes.into_iter().chain(remarks));
        self.findings
            .into_iter()
            .chain(seals.findings)
            .chain(complaints)
            .for_each(|finding| report.add(finding));
    }

    fn misses(&self, id: &str) -> bool {
        self.saw_everything && self.options.game.as_deref().is_none_or(|only| only == id)
    }

    /// Takes the schedules' values out of `dice`.
    fn hear_schedules(
        &mut self,
        evidence: &Evidence,
        dice: &mut Vec<String>,
        unused: &mut Unused<'_>,
    ) {
        let fits =
            |schedule: &Commitment, secret: &&crate::Seed| schedule.check_secret(secret).is_ok();
        let has_stray = evidence
            .secrets
            .iter()
            .any(|secret| !evidence.schedules.iter().any(|it| fits(it, &secret)));
        let of_policy = self.options.policy.iter().map(|policy| &policy.evidence);
        let secrets = Vec::from_iter(
            evidence.secrets.iter().chain(of_policy.clone().flat_map(|it| &it.secrets)),
        );
        let own = evidence.schedules.iter().map(|it| (it, true));
        let mut unmatched = Vec::new();
        let given = dice.clone();
        for (schedule, is_own) in
            own.chain(of_policy.flat_map(|it| &it.schedules).map(|it| (it, false)))
        {
            let is_here = schedule_check::is_here(schedule, self.all);
            if is_own {
                unused.schedule(schedule, is_here);
            }
            let values = if is_own {
                &given[..]
            } else {
                self.witnessed.get(&schedule.hash()).map_or(&[][..], Vec::as_slice)
            };
            let secret = secrets.iter().copied().find(|secret| fits(schedule, secret));
            let found = secret
                .and_then(|secret| schedule_check::value_among(values, schedule, secret, self.all));
            dice.retain(|value| {
                !is_own || found.as_ref().is_none_or(|(place, _)| *value != given[*place])
            });
            let value = found
                .map(|(_, value)| value)
                .or_else(|| values.first().filter(|_| !is_own).cloned());
            unmatched.extend(is_here.then_some((schedule, secret, value, is_own)));
        }
        for (schedule, secret, value, is_own) in unmatched {
            let value = value.or_else(|| {
                (is_own && evidence.openings.is_empty() && !dice.is_empty()).then(|| dice.remove(0))
            });
            if secret.is_none() && value.is_some() && is_own {
                self.findings.push(schedule_check::no_secret(has_stray));
            }
            let proof = secret.zip(value.as_deref());
            let findings = schedule_check::check(schedule, proof, self.all, &|id| self.misses(id));
            let (hash, plan) = (schedule.hash(), schedule.plan());
            self.dealt.extend((proof.is_some() && findings.is_empty()).then_some(hash));
            self.findings.extend(findings);
            self.notes.push(say!(
                self.options.lang,
                "the commitment {hash} must be the one published before this was known: {} (written as: {})",
                "forpliktelsen {hash} må være den som ble offentliggjort før dette var kjent: {} (skrevet som: {})",
                plan.outside_source,
                plan.outside_spelling
            ));
        }
    }

    /// Gives each evening its dice, and returns those that are left. Without its commitment they are
    /// compared, and prove nothing.
    fn share_out(&mut self, dice: Vec<String>) -> Vec<String> {
        let Evidence { openings, schedules, .. } = &self.options.evidence;
        let here =
            |opening: &Opening| self.evenings.iter().copied().find(|it| it.opening() == opening);
        let mut evenings = Vec::from_iter(openings.iter().filter_map(here));
        let (owed, is_any_absent) = (evenings.len(), evenings.len() < openings.len());
        evenings.extend(self.evenings.iter().filter(|it| !openings.contains(it.opening())));
        let owed = if openings.is_empty() && schedules.is_empty() { evenings.len() } else { owed };
        let (runs, left) = match (evenings.len(), owed, is_any_absent) {
            (1, 1, false) => (vec![Some(dice)], Vec::new()),
            _ => dice::share_out(dice, &evenings),
        };
        let mut left = left.into_iter();
        for (place, (evening, run)) in evenings.into_iter().zip(runs).enumerate() {
            // What is left may be of a tournament that is not here, and then accuses nobody.
            let is_owed = place < owed && !is_any_absent;
            let count = if is_owed { evening.rounds_with_dice().len() } else { 0 };
            let seen = run.unwrap_or_else(|| left.by_ref().take(count).collect());
            match self.witnessed.get_mut(&evening.opening().hash()) {
                _ if seen.is_empty() => {}
                Some(known) => *known = seen,
                None => {
                    let breach = dice::check(evening, &seen).err();
                    self.findings.extend(
                        breach.map(|it| it.in_evening(evening, self.all.source_of(evening))),
                    );
                }
            }
        }
        left.collect()
    }

    fn hear_evening(
        &mut self,
        evening: &Evening,
        breach: Option<Breach>,
        signers: &mut Vec<&'a VerifyingKey>,
        report: &mut Report,
    ) {
        let (hash, source, lang) =
            (evening.opening().hash(), self.all.source_of(evening), self.options.lang);
        let is_asked_for = self
            .options
            .game
            .as_deref()
            .is_none_or(|id| evening.tables().any(|table| table.game == id));
        if !is_asked_for && !self.options.evidence.openings.contains(evening.opening()) {
            return;
        }
        let mut evening_check =
            EveningCheck::hold(evening, breach, self.all, &|id| self.misses(id));
        let heads =
            self.options.evidence.signed_heads.iter().filter(|head| head.commitment() == hash);
        let mut breaches = Vec::from_iter(heads.filter_map(|head| evening.check_head(head).err()));
        let signer = self.signer(evening).unwrap_or_else(|breach| {
            breaches.push(breach);
            None
        });
        let has_dice = self.has_dice(evening).unwrap_or_else(|breach| {
            breaches.push(breach);
            false
        });
        // What could not be read may hold the rest of the log.
        let breaches = breaches.into_iter().filter(|_| self.saw_everything);
        evening_check.findings.extend(breaches.map(|breach| breach.in_evening(evening, source)));
        let is_sound =
            evening_check.findings.iter().all(Finding::is_unchecked) && self.saw_everything;
        let has_phone =
            self.phones.dealt.get(&hash) == Some(&true) && self.all.secret_of(evening).is_some();
        let (deals, seal) = (is_sound && (has_dice || has_phone), is_sound && signer.is_some());
        self.dealt.extend(deals.then_some(hash));
        self.sealed.extend(seal.then_some(hash));
        signers.extend(signer);
        self.findings.extend(evening_check.findings);
        report.newer.extend(evening_check.newer);

        let (name, dice) = (
            evening.name(),
            Vec::from_iter(evening.rounds_with_dice().iter().map(|it| it.outside_value.clone())),
        );
        if let Some(spaced) = dice.iter().find(|dice| dice.contains(char::is_whitespace)) {
            self.notes.push(say!(
                lang,
                "the tournament {name:?} was drawn from {spaced:?}, with blanks. This older kind of commitment let the spelling matter, so the organizer could choose among draws by where she typed them",
                "turneringen {name:?} ble trukket fra {spaced:?}, med mellomrom. Denne eldre typen forpliktelse lot skrivemåten telle, så arrangøren kunne velge mellom trekninger ved å flytte dem"
            ));
        }
        if evening.is_under_appeal() {
            self.notes.push(say!(
                lang,
                "the tournament {name:?} is under appeal, so its standings are not final until it is closed again",
                "turneringen {name:?} er anket, så resultatene er ikke endelige før den er avsluttet på nytt"
            ));
        }
        if self.options.game.is_some() {
            self.notes.push(say!(
                lang,
                "the standings of {name:?} need all its games, and were not checked",
                "resultatene i {name:?} trenger alle kampene, og ble ikke kontrollert"
            ));
        }
        report.tournaments.push(AuditedTournament {
            name: name.to_owned(),
            commitment: hash,
            source: source.to_owned(),
            closed: evening.is_closed(),
            players: evening.members().len(),
            rounds: evening.rounds().len(),
            dice,
            deals,
            seal,
            acts: evening.story().into_iter().filter(Act::can_change_result).collect(),
        });
    }

    /// The trusted key that sealed the closing. The seal must hold under the evening's own key in any case.
    fn signer(&self, evening: &Evening) -> Result<Option<&'a VerifyingKey>, Breach> {
        let own = evening.opening().key();
        let trusted = self.keys.trusted.iter().copied().find(|key| evening.check_seal(key).is_ok());
        match trusted {
            None if evening.is_sealed_by_other_than(own) => Err(Breach::new(
                Code::LevelUnchecked,
                words!(
                    "it is sealed with another key than its commitment names; if that key is the club's, give it",
                    "den er forseglet med en annen nøkkel enn forpliktelsen nevner; er den nøkkelen klubbens, så legg den ved"
                ),
            )),
            None if evening.has_ended() => evening.check_seal(own).map(|()| None),
            // Anybody can append an appeal, and nothing after it is signed until the next closing.
            _ => Ok(trusted.filter(|_| evening.is_closed())),
        }
    }

    /// Whether every round was drawn from dice that the auditor saw, under a commitment that she had.
    fn has_dice(&self, evening: &Evening) -> Result<bool, Breach> {
        let hash = evening.opening().hash();
        let before = self.options.against.as_ref().and_then(|it| it.tournaments.get(&hash));
        let is_old = before.is_some_and(|then| then.end.1 == evening.head());
        // Dice that come together with their evening cannot vouch for it, but they can refute it.
        let proposed =
            self.options.policy.as_ref().and_then(|policy| policy.proposed_dice.as_ref());
        let refuted = proposed
            .filter(|_| !is_old)
            .and_then(|all| dice::check(evening, all.get(&hash)?).err());
        refuted.filter(|breach| !breach.code.is_unchecked()).map_or(Ok(()), Err)?;
        let Some(seen) = self.witnessed.get(&hash).filter(|seen| !seen.is_empty()) else {
            return Ok(false);
        };
        let unrevealed = || {
            let cause = words!(
                "seats and deals cannot be checked before its closing has published the secret",
                "plasser og kort kan ikke kontrolleres før avslutningen har offentliggjort hemmeligheten"
            );
            Breach::new(Code::SecretUnrevealed, cause)
        };
        let held = dice::check(evening, seen)
            .and_then(|()| self.all.secret_of(evening).ok_or_else(unrevealed));
        // A league's file may lag behind its evenings. And a slip in it must not block the change that mends it.
        let is_leagues = !self.options.evidence.openings.contains(evening.opening());
        match held {
            Err(breach)
                if is_leagues && ((is_old && proposed.is_some()) || breach.code.is_unchecked()) =>
            {
                Ok(false)
            }
            held => held.map(|_| {
                let is_plain = |round: &&crate::tournament::DrawnRound| {
                    evening.attempts_thrown_away(round.number) <= MOST_THROWN_AWAY
                };
                evening.rounds_with_dice().into_iter().filter(is_plain).count()
                    == evening.rounds().len()
            }),
        }
    }
}
