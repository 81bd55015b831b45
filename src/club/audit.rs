//! The whole audit of some paths: their games, the evidence among them, and a league's policy.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::league_file::LeagueFile;
use super::paths::{Input, Meter, OpenSnapshot};
use super::{ClubError, Inputs, Refusal};
use crate::lang::say;
use crate::store::{Snapshot, display_name};
use crate::tournament::MAX_FILE_BYTES;
use crate::verify::{Audit, Code, EvidenceKind, Memory, Options, Report};

/// What a door adds to an audit.
pub(crate) struct Conduct<'a> {
    pub(crate) open_store: OpenSnapshot,
    pub(crate) meter: &'a dyn Meter,
    pub(crate) prepare: &'a dyn Fn(&mut Audit),
    /// Gets the source and the id of each valid game.
    pub(crate) on_game: &'a mut (dyn FnMut(&str, &str) + Send),
}

impl Inputs {
    /// Audits all that these paths hold, under any `league.toml` at the top of a folder. A path that
    /// names a key, a commitment, a seal or a witness file is taken as evidence.
    ///
    /// With `before`, all that it has must still be there, and the policy is that of `before`.
    pub fn audit(&self, options: Options, before: Option<&Inputs>) -> Result<Report, ClubError> {
        let open_store = |path: &Path| Snapshot::open_for_audit(path);
        self.conduct_audit(
            options,
            before,
            Conduct { open_store, meter: &(), prepare: &|_| (), on_game: &mut |_, _| () },
        )
    }

    pub(crate) fn conduct_audit(
        &self,
        mut options: Options,
        before: Option<&Inputs>,
        conduct: Conduct<'_>,
    ) -> Result<Report, ClubError> {
        let Conduct { open_store, meter, prepare, on_game } = conduct;
        let (own, lang) = (self.league()?, options.lang);
        let old = before.map(Inputs::league).transpose()?;
        let ruling = old.as_ref().unwrap_or(&own).as_ref();
        let contents = |file: Option<&'_ LeagueFile>| file.map(|file| file.contents.clone());
        let is_changed = contents(ruling) != contents(own.as_ref());
        options.policy = ruling.map(|file| file.policy.clone()).or(options.policy);
        if let Some(policy) = options.policy.as_mut().filter(|_| is_changed) {
            policy.proposed_dice =
                Some(own.as_ref().map(|file| file.policy.dice.clone()).unwrap_or_default());
        }
        options.against = before.map(Inputs::contents).transpose()?.or(options.against);
        // A league begins with its policy, and no game.
        options.may_be_empty = own.is_some() && before.is_some();

        let mut games = Vec::new();
        for input in
            self.each.iter().filter(|input| !(options.may_be_empty && input.is_empty_folder()))
        {
            let Some((path, kind)) = input.as_evidence() else {
                games.push(input);
                continue;
            };
            match kind {
                EvidenceKind::Witness => games.push(input),
                _ => options.evidence.may_be_stray = true,
            }
            let added = options.evidence.add(kind, &read_file(path)?);
            added.map_err(|error| {
                Refusal::unusable(format!("{} could not be used: {error}", input.name))
            })?;
        }
        meter.lengthen(games.iter().map(|input| input.size()).sum());
        let mut audit = Audit::new(options);
        prepare(&mut audit);
        for input in games {
            input.open(open_store, meter, |source| {
                audit.check_each(source, |id, _| {
                    input.count_game(meter);
                    on_game(&input.name, id);
                });
            });
        }
        let mut report = audit.finish();

        let is_used =
            |path: &&std::path::PathBuf| own.as_ref().is_some_and(|file| file.paths.contains(path));
        report.skipped =
            self.skipped.iter().filter(|path| !is_used(path)).map(display_name).collect();
        let place = |file: &LeagueFile| display_name(&file.paths[0]);
        if let Some(policy) = ruling.map(place) {
            report.notes.push(say!(
                lang,
                "the league's policy is {policy}",
                "ligaens regler står i {policy}"
            ));
        }
        report.changed_policy = own.as_ref().or(ruling).filter(|_| is_changed).map(place);
        Ok(report)
    }

    fn league(&self) -> Result<Option<LeagueFile>, ClubError> {
        match &self.policies[..] {
            [] => Ok(None),
            [only] => LeagueFile::read(only).map(Some),
            [one, other, ..] => Err(Refusal::unusable(format!(
                "both {} and {} state a policy; audit each league by itself",
                display_name(one),
                display_name(other)
            ))),
        }
    }

    /// The sound games and tournaments here. What is broken may be mended, but what cannot be read is not known to be gone.
    fn contents(&self) -> Result<Memory, ClubError> {
        let options = Options {
            no_bots: true,
            memory: Some(Memory::default()),
            lang: self.lang,
            ..Options::default()
        };
        let mut audit = Audit::new(options);
        let check = |input: &Input| {
            input.open(|path| Snapshot::open(path), &(), |source| audit.check(source, |_| ()))
        };
        self.each.iter().for_each(check);
        let mut report = audit.finish();
        report
            .unchecked
            .retain(|it| [Code::Unreadable, Code::Unsupported].map(Code::name).contains(&it.code));
        match report.unchecked.is_empty() {
            true => Ok(report.remembered.unwrap_or_default().memory),
            false => Err(ClubError::Found(report.unchecked)),
        }
    }
}

/// A key, a commitment or a seal. Its reader refuses one that is over the limit.
pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, ClubError> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(2 * MAX_FILE_BYTES + 4).read_to_end(&mut bytes));
    read.map(|_| bytes)
        .map_err(|error| Refusal::unusable(format!("{}: {error}", display_name(path))))
}
