use serde_json::json;

use crate::cli::game::{Request, Target};
use crate::cli::output::Out;
use crate::cli::{Common, args};
use crate::log::{Change, GameLog, Ruling, Verdict};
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
    #[command(flatten)]
    target: Target,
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
    let Args { target, adjust, seat, player, void, by, why } = args;
    let body = json!({ "adjust": adjust, "seat": seat, "player": player, "void": void, "by": by, "why": why });
    let answer = target.change(
        "ruling",
        Request { method: "POST", path: "/rulings".into(), body },
        |club| {
            let verdict = match (adjust, seat) {
                (Some(points), Some(seat)) => Verdict::Adjust { seat, points },
                (Some(points), None) => {
                    let named = |log: &GameLog| {
                        log.seat_named(player.as_deref().unwrap_or_default(), common.lang)
                    };
                    Verdict::Adjust { seat: club.store().read(&target.game, named)??, points }
                }
                (None, _) => Verdict::Void,
            };
            Ok(Change::Ruling(Ruling::new(verdict, by, why)))
        },
    )?;
    let text = format!(
        "The ruling is entry {} of {}. Seal the store again.",
        answer["revision"], target.game
    );
    super::tell(
        common,
        out,
        json!({ "revision": answer["revision"], "head": answer["head"] }),
        text,
    )
}
