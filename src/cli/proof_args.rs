//! The flags that say how far to recompute the bots, and that bring an audit its evidence.

use std::path::PathBuf;

use anyhow::Context;

use crate::club::audit::read_file;
use crate::verify::{EvidenceKind, Options};

#[derive(clap::Args)]
pub struct ProofArgs {
    /// Leave the bots' moves unchecked
    #[arg(long, conflicts_with_all = ["bots", "max_worlds"])]
    no_bots: bool,
    /// Recompute every bot, also beyond the default budget of about a minute
    #[arg(long)]
    bots: bool,
    /// Allow the bots N worlds in all, in place of the budget and of the limit for one move
    #[arg(long, value_name = "N")]
    max_worlds: Option<u64>,
    /// A commitment that you got before play. Repeat it for each
    #[arg(long, value_name = "FILE")]
    commitment: Vec<PathBuf>,
    /// The dice that you saw. Repeat it for each round, in order, for one commitment after the other
    #[arg(long, visible_alias = "dice", value_name = "TEXT", allow_hyphen_values = true)]
    outside_value: Vec<String>,
    /// A club's public key. Repeat it for each
    #[arg(long, value_name = "FILE")]
    key: Vec<PathBuf>,
    /// Something that the club signed: a roll call, a game or a store. Repeat it for each
    #[arg(long, visible_aliases = ["checkpoint", "signed-head"], value_name = "FILE")]
    seal: Vec<PathBuf>,
    /// The file that `tournament reveal` wrote, when --commitment is your own copy from before play
    #[arg(long, value_name = "FILE", requires = "commitment")]
    secret: Vec<PathBuf>,
}

impl ProofArgs {
    pub fn options(&self) -> anyhow::Result<Options> {
        let ProofArgs { no_bots, bots, max_worlds, .. } = *self;
        let mut options = Options { no_bots, bots, max_worlds, ..Options::default() };
        options.evidence.dice.clone_from(&self.outside_value);
        for (kind, paths) in [
            (EvidenceKind::Commitment, &self.commitment),
            (EvidenceKind::Key, &self.key),
            (EvidenceKind::Seal, &self.seal),
            (EvidenceKind::Secret, &self.secret),
        ] {
            for path in paths {
                options
                    .evidence
                    .add(kind, &read_file(path)?)
                    .with_context(|| path.display().to_string())?;
            }
        }
        Ok(options)
    }
}
