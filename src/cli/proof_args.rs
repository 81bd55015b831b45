//! The flags that ask an audit for its further levels.

use std::path::PathBuf;

use crate::cli::tournament::{read, read_secret};
use crate::tournament::{Checkpoint, Commitment, VerifyingKey};
use crate::verify::{Options, Promise};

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
    /// The organizer's public key
    #[arg(long, value_name = "FILE", requires = "checkpoint")]
    key: Option<PathBuf>,
    /// Check that the games and their cards are those that this commitment promised
    #[arg(long, value_name = "FILE", requires = "outside_value")]
    commitment: Option<PathBuf>,
    /// The outside value, as you looked it up yourself
    #[arg(long, value_name = "TEXT", requires = "commitment", allow_hyphen_values = true)]
    outside_value: Option<String>,
    /// The file that `tournament reveal` wrote, when --commitment is your own copy from before play
    #[arg(long, value_name = "FILE", requires = "commitment")]
    secret: Option<PathBuf>,
}

impl ProofArgs {
    pub fn options(&self) -> anyhow::Result<Options> {
        let mut options =
            Options { bots: self.bots, max_worlds: self.max_worlds, ..Options::default() };
        if let (Some(checkpoint), Some(key)) = (&self.checkpoint, &self.key) {
            options.checkpoint =
                Some((read(checkpoint, Checkpoint::read)?, read(key, VerifyingKey::read)?));
        }
        if let (Some(commitment), Some(outside_value)) = (&self.commitment, &self.outside_value) {
            let (commitment, revealed) = read(commitment, Commitment::read)?;
            let secret = self.secret.as_deref().map(read_secret).transpose()?.or(revealed);
            options.promise = Some(Promise::new(commitment, secret, outside_value));
        }
        Ok(options)
    }
}
