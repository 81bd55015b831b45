//! The flags that ask an audit for its further levels.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

use crate::cli::tournament::{read, read_secret};
use crate::tournament::{Checkpoint, Commitment, Opening, SignedHead, VerifyingKey};
use crate::verify::{Options, Promise, Witness};

#[derive(clap::Args)]
pub struct ProofArgs {
    /// Recompute every move of a bot's seat
    #[arg(long)]
    bots: bool,
    /// Leave the bots unchecked if their receipts ask for more than N worlds in all
    #[arg(long, value_name = "N", requires = "bots")]
    max_worlds: Option<u64>,
    /// Check that nothing was rewritten or removed since this signed checkpoint
    #[arg(long, value_name = "FILE", requires = "key")]
    checkpoint: Option<PathBuf>,
    /// The organizer's public key, for a checkpoint or a closed tournament's seal
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// Check that the games and their cards are those that this commitment promised
    #[arg(long, value_name = "FILE", requires = "outside_value")]
    commitment: Option<PathBuf>,
    /// The outside value, as you saw it yourself. Repeat it for each round that was drawn, in order
    #[arg(long, value_name = "TEXT", requires = "commitment", allow_hyphen_values = true)]
    outside_value: Vec<String>,
    /// A signed head that you were shown before a round's dice. Repeat it for each
    #[arg(long, value_name = "FILE")]
    signed_head: Vec<PathBuf>,
    /// The file that `tournament reveal` wrote, when --commitment is your own copy from before play
    #[arg(long, value_name = "FILE", requires = "commitment")]
    secret: Option<PathBuf>,
}

impl ProofArgs {
    pub fn options(&self) -> anyhow::Result<Options> {
        let mut options =
            Options { bots: self.bots, max_worlds: self.max_worlds, ..Options::default() };
        let mut witness = Witness::default();
        let key = self.key.as_deref().map(|key| read(key, VerifyingKey::read)).transpose()?;
        match (&self.checkpoint, key) {
            (Some(checkpoint), Some(key)) => {
                options.checkpoint = Some((read(checkpoint, Checkpoint::read)?, key))
            }
            (_, key) => witness.key = key,
        }
        match &self.commitment {
            Some(path) if read(path, Opening::is_file)? => {
                ensure!(
                    self.secret.is_none(),
                    "this tournament's secret is in its own log, so leave out --secret"
                );
                witness.opening = Some(read(path, Opening::read)?);
                witness.outside_values.clone_from(&self.outside_value);
            }
            Some(path) => options.promise = Some(self.promise(path)?),
            None => {}
        }
        for path in &self.signed_head {
            witness.signed_heads.push(read(path, SignedHead::read)?);
        }
        let has_seen =
            witness.opening.is_some() || witness.key.is_some() || !witness.signed_heads.is_empty();
        options.witness = has_seen.then_some(witness);
        Ok(options)
    }

    fn promise(&self, path: &Path) -> anyhow::Result<Promise> {
        let (commitment, revealed) = read(path, Commitment::read)?;
        let [outside_value] = &self.outside_value[..] else {
            bail!("this commitment fixes a whole schedule, so it takes one --outside-value");
        };
        let secret = self.secret.as_deref().map(read_secret).transpose()?.or(revealed);
        Ok(Promise::new(commitment, secret, outside_value))
    }
}
