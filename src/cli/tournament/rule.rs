use std::path::PathBuf;

use anyhow::Context;

use crate::cli::output::Out;
use crate::cli::{Common, args, inputs};
use crate::log::{Change, Ruling, Verdict};
use crate::store::StoreError;
use crate::{Points, Seat};

/// Adjust a score or void a game, with who and why
///
/// The ruling is appended to the game's log. What happened at the table stays there.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  amerikaner-replay tournament rule club --game friday-r1-t2 --player Åse --adjust -5 \\
    --by \"Head judge\" --why \"Showed a card\"")]
#[command(group = clap::ArgGroup::new("verdict").required(true).args(["adjust", "void"]))]
#[command(group = clap::ArgGroup::new("whose").args(["seat", "player"]).conflicts_with("void"))]
pub struct Args {
    /// The store
    store: PathBuf,
    /// The game
    #[arg(long, value_name = "ID")]
    game: String,
    /// Points to add, or with a minus to take, in steps of 0.25
    #[arg(long, value_name = "POINTS", allow_hyphen_values = true, value_parser = points, requires = "whose")]
    adjust: Option<Points>,
    /// Whose score to adjust, by seat
    #[arg(long, value_name = "N", value_parser = args::seat)]
    seat: Option<Seat>,
    /// Whose score to adjust, by name
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// The game does not count, and ends if it is running
    #[arg(long)]
    void: bool,
    /// Who decided
    #[arg(long, value_name = "NAME")]
    by: String,
    /// Why
    #[arg(long, value_name = "TEXT")]
    why: String,
    /// Names the ruling, so that repeating the command adds it once
    #[arg(long, value_name = "ID")]
    command_id: Option<String>,
}

fn points(text: &str) -> Result<Points, &'static str> {
    // Three digits after the mark could be thousands.
    let is_plain = text.split_once(['.', ',']).is_none_or(|(_, decimals)| decimals.len() < 3);
    let number =
        text.replace(',', ".").parse::<f64>().ok().filter(|number| is_plain && number.abs() <= 1e6);
    number
        .and_then(Points::from_f64)
        .ok_or("expected points in steps of 0.25, such as -5 or 2.5, up to a million")
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let store = inputs::open_store(&args.store, false)?;
    let log = store.log(&args.game)?;
    let verdict = match args.adjust {
        Some(points) => {
            let mut named = log
                .game()
                .table()
                .rules()
                .seats()
                .filter(|&seat| args.player == Some(log.player_name(seat, common.lang)));
            let seat = args.seat.or_else(|| named.next().filter(|_| named.next().is_none()));
            Verdict::Adjust {
                seat: seat
                    .context("the game has not exactly one player of that name; use --seat")?,
                points,
            }
        }
        None => Verdict::Void,
    };
    let ruling = Change::Ruling(Ruling::new(verdict, args.by, args.why));
    let command_id = args.command_id.unwrap_or_else(|| format!("ruling-{}", log.revision() + 1));
    let version =
        store.append_once(&args.game, ruling, &command_id).map_err(|error| {
            match error {
        StoreError::Io { .. } => anyhow::Error::from(error).context(format!(
            "the ruling may or may not be stored; repeat the command with --command-id {command_id}"
        )),
        error => error.into(),
    }
        })?;
    store.close()?;
    let text =
        format!("The ruling is entry {} of {}. Seal the store again.", version.revision, args.game);
    super::tell(
        common,
        out,
        serde_json::json!({ "revision": version.revision, "head": version.head }),
        text,
    )
}
