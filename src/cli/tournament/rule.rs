use serde_json::json;

use crate::cli::game::{Request, Target};
use crate::cli::output::Out;
use crate::cli::{Common, args};
use crate::club::wording::Wording;
use crate::log::{Change, Ruling};
use crate::{Points, Seat};

/// Adjust a score, mark a player absent, void a game or undo a ruling, with who and why
///
/// The ruling is appended to the game's log. What happened at the table stays there.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  amerikaner-replay tournament rule club --game friday-r1-t2 --player Åse --adjust -5 \\
    --by \"Head judge\" --why \"Showed a card\"")]
#[command(group = clap::ArgGroup::new("verdict").required(true).args(["adjust", "absent", "void", "undo"]))]
#[command(group = clap::ArgGroup::new("whose").args(["seat", "player"]).conflicts_with_all(["void", "undo"]))]
pub struct Args {
    #[command(flatten)]
    decision: Decision,
    /// Points to add, or with a minus to take, in steps of 0.25
    #[arg(long, value_name = "POINTS", allow_hyphen_values = true, value_parser = points, requires = "whose")]
    adjust: Option<Points>,
    /// The player who was drawn did not take part, so she has missed the round
    #[arg(long, requires = "whose")]
    absent: bool,
    /// Whom it is about, by seat, from 0
    #[arg(long, value_name = "N", value_parser = args::seat)]
    seat: Option<Seat>,
    /// Whom it is about, by name
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// The game does not count, and ends if it is running
    #[arg(long)]
    void: bool,
    /// The ruling that is this entry of the game no longer holds
    #[arg(long, value_name = "REVISION")]
    undo: Option<u64>,
}

/// End a table that is out of time. The scores so far stand
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  amerikaner-replay tournament end club --game friday-r1-t2 --by Kari --why \"Time is up\"")]
pub struct End {
    #[command(flatten)]
    decision: Decision,
}

/// The game that a decision is about, who made it, and why.
#[derive(clap::Args)]
pub struct Decision {
    #[command(flatten)]
    pub target: Target,
    /// Who decided
    #[arg(long, value_name = "NAME")]
    pub by: String,
    /// Why
    #[arg(long, value_name = "TEXT")]
    pub why: String,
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
    let Args { decision, adjust, absent, seat, player, void, undo } = args;
    decide(decision, &Wording { adjust, absent, void, end: false, undo, seat, player: player.as_deref() }, common, out)
}

pub fn end(End { decision }: End, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    decide(decision, &Wording { end: true, ..Wording::default() }, common, out)
}

fn decide(Decision { target, by, why }: Decision, wording: &Wording<'_>, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let mut body = serde_json::to_value(wording)?;
    (body["by"], body["why"]) = (json!(by), json!(why));
    let answer = target.change("ruling", Request { method: "POST", path: "/rulings".into(), body }, |club| {
        let verdict = club.store().read(&target.game, |log| wording.verdict(log, common.lang))??;
        Ok(Change::Ruling(Ruling::new(verdict, by, why)))
    })?;
    let (revision, game) = (&answer["revision"], &target.game);
    let text = match answer["outcome"] == "duplicate" {
        true => format!("The ruling is entry {revision} of {game} already; nothing changed."),
        false => format!("The ruling is entry {revision} of {game}; `tournament rule --undo {revision}` takes it back."),
    };
    super::tell(common, out, answer, text)
}
