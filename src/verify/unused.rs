//! Evidence that fits nothing here. Beside other evidence of its kind that does, it is only another
//! club's or another evening's. Alone, it means that these are not the files that the auditor was promised.

use super::{Code, Evidence, Finding};
use crate::lang::{Lang, Words, say, words};
use crate::tournament::{Commitment, Evening, VerifyingKey};

pub(super) struct Unused<'a> {
    evidence: &'a Evidence,
    evenings: &'a [&'a Evening],
    lang: Lang,
    /// Whether a league's own evidence fits something here.
    pub(super) has_league: bool,
    /// What each commitment that fits nothing would mean, and whether any other fits.
    commitments: (Vec<Finding>, bool),
    complaints: Vec<Finding>,
    remarks: Vec<String>,
}

impl<'a> Unused<'a> {
    pub(super) fn new(
        evidence: &'a Evidence,
        evenings: &'a [&'a Evening],
        lang: Lang,
    ) -> Unused<'a> {
        let (commitments, complaints, remarks) = Default::default();
        let mut unused = Unused {
            evidence,
            evenings,
            lang,
            has_league: false,
            commitments,
            complaints,
            remarks,
        };
        unused.openings();
        let is_here = |hash| evenings.iter().any(|evening| evening.opening().hash() == hash);
        let (own, others): (Vec<_>, Vec<_>) =
            evidence.signed_heads.iter().partition(|head| is_here(head.commitment()));
        let cause = words!(
            "the seal of a roll call is of a tournament that is not here",
            "seglet på et opprop gjelder en turnering som ikke er her"
        );
        let finding = Finding::new(unused.code_for_other_tournament(), cause);
        unused.weigh(others.iter().map(|_| finding.clone()).collect(), !own.is_empty());
        unused
    }

    fn code_for_other_tournament(&self) -> Code {
        if self.evenings.is_empty() { Code::LevelUnchecked } else { Code::OtherCommitment }
    }

    fn openings(&mut self) {
        let openings = &self.evidence.openings;
        let (own, others): (Vec<_>, Vec<_>) =
            self.evenings.iter().map(|it| it.opening()).partition(|it| openings.contains(it));
        self.commitments.1 = !own.is_empty();
        for opening in openings.iter().filter(|opening| !own.contains(opening)) {
            let (name, hash) = (&opening.terms().name, opening.hash());
            if let Some(rival) = others.iter().find(|other| other.is_rival_of(opening)) {
                let cause = words!(
                    "the club's tournament {name:?} here was not opened with your commitment, {hash:.12}",
                    "klubbens turnering {name:?} her ble ikke åpnet med din forpliktelse, {hash:.12}"
                );
                // Among several, an older one may be last year's.
                let is_in_its_place = own.is_empty() || rival.time() >= opening.time();
                let code =
                    if is_in_its_place { Code::OtherCommitment } else { Code::UnusedEvidence };
                self.complaints.push(Finding::new(code, cause));
            } else {
                let cause = words!(
                    "no tournament's log here was opened with your commitment of {name:?}, {hash:.12}; give the file that its closing wrote",
                    "ingen turneringslogg her ble åpnet med din forpliktelse for {name:?}, {hash:.12}; legg ved filen fra avslutningen"
                );
                self.commitments.0.push(Finding::new(self.code_for_other_tournament(), cause));
            }
        }
    }

    pub(super) fn schedule(&mut self, schedule: &Commitment, is_here: bool) {
        let name = &schedule.plan().name;
        let cause = words!(
            "none of the games that the commitment of {name:?} promises is here",
            "ingen av kampene som forpliktelsen for {name:?} lover, er her"
        );
        self.commitments.0.extend((!is_here).then(|| Finding::new(Code::DroppedGame, cause)));
        self.commitments.1 |= is_here;
    }

    /// The dice that no round has. Says whether that is none, or they may be of a commitment whose tournament is not here.
    pub(super) fn dice(&mut self, left: &[String]) -> bool {
        let cause = words!(
            "these dice fit no round here, or lack their commitment: {}",
            "disse terningene passer ikke til noen runde her, eller mangler forpliktelsen: {}",
            left.join("; ")
        );
        match (left, self.commitments.0.is_empty() && self.complaints.is_empty()) {
            ([], _) => {}
            (_, false) => self.remarks.push(cause.get(self.lang).to_owned()),
            (_, true) => {
                self.complaints.push(Finding::new(Code::UnusedEvidence, cause));
                return false;
            }
        }
        true
    }

    pub(super) fn deals_of_other_games(&mut self) {
        let cause = words!(
            "your commitment and dice are of other games than were checked",
            "forpliktelsen og terningene dine gjelder andre kamper enn de som ble kontrollert"
        );
        self.complaints.extend(
            (!self.evidence.dice.is_empty()).then(|| Finding::new(Code::LevelUnchecked, cause)),
        );
    }

    pub(super) fn checkpoints(&mut self, unused: Vec<Finding>, does_any_fit: bool) {
        self.weigh(unused, does_any_fit);
    }

    /// `signers` have sealed something here, and `is_any_sealed` says whether that gave the level to a game.
    pub(super) fn keys(&mut self, signers: &[&VerifyingKey], is_any_sealed: bool) {
        let (own, others): (Vec<_>, Vec<_>) =
            self.evidence.keys.iter().partition(|key| signers.contains(key));
        let is_other_clubs = |key: &VerifyingKey| {
            let mut closed = self.evenings.iter().filter(|evening| evening.is_closed());
            !is_any_sealed && closed.any(|evening| evening.is_sealed_by_other_than(key))
        };
        let finding = |key: &VerifyingKey| match is_other_clubs(key) {
            true => Finding::new(
                Code::SealSignature,
                words!(
                    "no tournament here is sealed with your key, {key}: either the file or the key is not the club's",
                    "ingen turnering her er forseglet med din nøkkel, {key}: enten filen eller nøkkelen er ikke klubbens"
                ),
            ),
            false => Finding::new(
                Code::LevelUnchecked,
                words!(
                    "the key {key} has sealed nothing here; it takes a closed tournament, or a seal of the games",
                    "nøkkelen {key} har ikke forseglet noe her; det krever en avsluttet turnering, eller et segl på kampene"
                ),
            ),
        };
        // A key that came for a seal shares that seal's fate.
        let is_explained =
            !own.is_empty() || self.has_league || !self.evidence.checkpoints.is_empty();
        self.weigh(others.into_iter().map(finding).collect(), is_explained);
    }

    fn weigh(&mut self, unused: Vec<Finding>, does_any_fit: bool) {
        for finding in unused {
            let words = Words::of(|lang| {
                say!(
                    lang,
                    "could not be used: {}",
                    "kunne ikke brukes: {}",
                    finding.clone().in_lang(lang).message
                )
            });
            match (does_any_fit, self.evidence.may_be_stray) {
                (true, _) if self.remarks.iter().any(|known| known == words.get(self.lang)) => {}
                (true, _) => self.remarks.push(words.get(self.lang).to_owned()),
                (false, true) => self.complaints.push(Finding::new(Code::UnusedEvidence, words)),
                (false, false) => self.complaints.push(finding),
            }
        }
        self.complaints.dedup();
    }

    /// The findings and the notes. There are none unless the audit `is_whole`, since what it could not read may fit.
    pub(super) fn finish(mut self, is_whole: bool) -> (Vec<Finding>, Vec<String>) {
        let (unused, does_any_fit) = std::mem::take(&mut self.commitments);
        self.weigh(unused, does_any_fit || self.has_league);
        if is_whole { (self.complaints, self.remarks) } else { Default::default() }
    }
}
