use std::path::PathBuf;

use crate::Seed;
use crate::cli::Common;
use crate::cli::output::Out;
use crate::tournament::SigningKey;

/// Make the key that seals are signed with
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay tournament keygen --name klubben.example --out club.key"
)]
pub struct Args {
    /// Whose key it is, without blanks
    #[arg(long)]
    name: String,
    /// The secret key's file. The public key goes to FILE.pub
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(serde::Serialize)]
struct Made {
    key: String,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let public_path = args.out.with_added_extension("pub");
    super::refuse_to_replace(&[&args.out, &public_path])?;
    let key = SigningKey::new(&args.name, &Seed::random()?)?;
    let public = key.verifying_key().to_string();
    super::write(&args.out, true, &format!("{}\n", key.reveal()))?;
    super::write(&public_path, false, &format!("{public}\n"))?;
    let text = format!(
        "Keep {} secret, and publish {}: {public}",
        args.out.display(),
        public_path.display()
    );
    super::tell(common, out, Made { key: public }, text)
}
