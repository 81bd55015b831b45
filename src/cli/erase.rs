use std::path::PathBuf;

use crate::cli::Common;
use crate::cli::output::{Exit, Out};
use crate::printable::printable;
use crate::store;

/// Remove a game from a store for good
///
/// Its id, length and head stay, with the reason, and every audit shows them. The id cannot be used
/// again. A folder must not be open for writing, so stop its server first. It refuses while the folder has
/// files that recovery set aside. The next backup erases the game from that backup too;
/// exported files keep it.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay erase club --game friday --why \"A player asked for it\""
)]
pub struct Args {
    /// The store: a folder or a postgres:// URL
    store: PathBuf,
    /// The game's id
    #[arg(long, value_name = "ID")]
    game: String,
    /// The reason, which is kept and shown: leave names out of it
    #[arg(long, value_name = "TEXT")]
    why: String,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let erasure = store::erase(&args.store, &args.game, &args.why)?;
    if common.json {
        out.json(&erasure)?;
    } else {
        out.say(format_args!(
            "Erased {}, which had {} entries and the head {:.12}: {}",
            printable(&erasure.game),
            erasure.revision,
            erasure.head,
            printable(&erasure.why)
        ))?;
    }
    Ok(Exit::Fine)
}
