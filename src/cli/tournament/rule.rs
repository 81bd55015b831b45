use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::Why;
use crate::cli::game::Target;
use crate::cli::output::Out;
use crate::cli::sheet::names;
use crate::cli::{Common, args};
use crate::club::answer::Landing;
use crate::club::request::Rule;
use crate::club::request::values::{UnreadMotion, Whole};
use crate::paper::Motion;
use crate::written::{Cells, Columns, decode_round};
use crate::{Points, Seat};

/// Adjust a score, mark a player absent, void a game or undo a ruling, with who and why
///
/// The ruling is appended to the game's log. What happened at the table stays there.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  amerikaner-replay tournament rule club --game friday-r1-t2 --player Åse --adjust -5 \\
    --by \"Head judge\" --why \"Showed a card\"")]
#[command(group = clap::ArgGroup::new("verdict").required(true).args(["adjust", "absent", "void", "undo", "paper", "round"]))]
#[command(group = clap::ArgGroup::new("whose").args(["seat", "player"]).conflicts_with_all(["void", "undo", "paper", "round"]))]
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
    /// The table goes on with real cards, from its scores so far
    #[arg(long)]
    paper: bool,
    /// Write or correct this round of the sheet, even if it is impossible
    #[arg(long, value_name = "N", requires = "row", value_parser = clap::value_parser!(u16).range(1..))]
    round: Option<u16>,
    /// That round: the declarer, the bid, the partner and each seat's tricks, as in "Åse;8;Kari;5;2;4;1"
    #[arg(long, value_name = "TEXT", requires = "round", allow_hyphen_values = true)]
    row: Option<String>,
    /// The row has points in place of tricks
    #[arg(long, requires = "row")]
    points: bool,
    /// A typed round to keep with the ruling, legal or not
    #[arg(long, value_name = "FILE")]
    evidence: Option<PathBuf>,
    /// Set the tournament's closing aside, if there is one. Then close again
    #[arg(long)]
    appeal: bool,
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
    #[command(flatten)]
    pub(super) why: Why,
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
    let Args {
        decision: Decision { target, why: Why { by, why } },
        adjust,
        absent,
        seat,
        player,
        void,
        undo,
        paper,
        ..
    } = args;
    let round = args.round.zip(args.row).map(|(number, line)| {
        let cells = if args.points { Cells::Points } else { Cells::Tricks };
        let row =
            Columns::read_line(names(&target.log(common.lang)?), &line, cells).context("--row")?;
        anyhow::Ok(UnreadMotion(serde_json::to_value(Motion::Round { number, row })?))
    });
    let evidence =
        args.evidence.map(|path| read_evidence(&path).with_context(|| path.display().to_string()));
    let (round, evidence) = (round.transpose()?, evidence.transpose()?);
    decide(
        &target,
        Rule {
            adjust,
            absent: Some(absent),
            void: Some(void),
            undo: undo.map(Whole),
            paper: Some(paper),
            round,
            seat,
            player,
            by: Some(by),
            why,
            evidence,
            appeal: Some(args.appeal),
            ..Rule::default()
        },
        common,
        out,
    )
}

pub fn end(
    End { decision: Decision { target, why: Why { by, why } } }: End,
    common: &Common,
    out: &mut Out,
) -> anyhow::Result<()> {
    decide(&target, Rule { end: Some(true), by: Some(by), why, ..Rule::default() }, common, out)
}

fn read_evidence(path: &Path) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(1 << 20).read_to_end(&mut bytes)?;
    Ok(decode_round(&bytes)?)
}

fn decide(target: &Target, request: Rule, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let next = if request.appeal == Some(true) {
        " It counts once the tournament is closed again."
    } else {
        ""
    };
    let stored = target.change(target.door()?, "ruling", &target.game, request)?;
    let (revision, game) = (stored.revision, &*target.game);
    let text = match stored.outcome {
        Landing::Duplicate => {
            format!("The ruling is entry {revision} of {game} already; nothing changed.")
        }
        Landing::Applied => format!("The ruling is entry {revision} of {game}.{next}"),
    };
    super::tell(common, out, stored, text)
}
