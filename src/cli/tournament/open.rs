use std::path::PathBuf;
use std::time::Duration;

use super::OwnKey;
use crate::cli::Common;
use crate::cli::args::RulesArgs;
use crate::cli::door::Door;
use crate::cli::output::Out;
use crate::cli::paper_args::HouseArgs;
use crate::club::request::values::{Millis, OnPaper, PairingName, ScoringName, SecretSeed};
use crate::club::request::{NewClock, OpenTournament};
use crate::paper::HouseRules;
use crate::tournament::{Opening, Pairing, Scoring};

/// Begin an evening, and write the commitment to publish before the first draw
///
/// It fixes the rules, the methods and a secret, but not who comes. The store keeps the secret, and a
/// key for the club.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  amerikaner-replay tournament open --name friday --store club --out commitment.json"
)]
pub struct Args {
    /// The tournament's name, which starts each game's id
    #[arg(long)]
    name: String,
    /// The store, which is made if it is new
    #[arg(long)]
    store: PathBuf,
    /// The commitment's file, to publish
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How results are scored: placement, points or duplicate
    #[arg(long, value_name = "METHOD", default_value = "placement")]
    scoring: Scoring,
    /// Who sits with whom: rotate or swiss
    #[arg(long, value_name = "METHOD", default_value = "rotate")]
    pairing: Pairing,
    #[command(flatten)]
    rules: RulesArgs,
    /// A bot for the empty seats, so that all tables have one size
    #[arg(long, value_name = "BOT")]
    fill: Option<String>,
    /// The tables play with real cards, and keep score sheets
    #[arg(long)]
    paper: bool,
    #[command(flatten)]
    house: HouseArgs,
    /// On paper, a round counts without a second player's word, so that one phone is enough for a table
    #[arg(long, requires = "paper")]
    no_confirm: bool,
    /// Every table's clock: the time for a move, such as 30 or 2m, and after a + each player's extra time in all
    #[arg(long, value_name = "SECONDS[+SECONDS]", value_parser = clock, conflicts_with = "paper")]
    clock: Option<[u32; 2]>,
    /// Your own secret: a file with 64 random hex digits
    #[arg(long, value_name = "FILE")]
    secret: Option<PathBuf>,
    #[command(flatten)]
    key: OwnKey,
}

/// In milliseconds.
fn clock(text: &str) -> Result<[u32; 2], &'static str> {
    let millis = |text: &str| {
        let time =
            text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let time = time.or_else(|| humantime::parse_duration(text.trim()).ok());
        time.and_then(|time| time.as_millis().try_into().ok())
            .ok_or("expected seconds, such as 30, or 30+120 with extra time")
    };
    let (each, bank) = text.split_once('+').unwrap_or((text, "0"));
    Ok([millis(each)?, millis(bank)?])
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    let Args { name, scoring, pairing, .. } = args;
    anyhow::ensure!(
        args.paper || (args.house.rules() == Default::default() && !args.house.jokers),
        "--alone, --jokers and --tricks are house rules of paper tables, so they need --paper"
    );
    let (rules, key) = (args.rules.resolve()?, args.key.read()?);
    let jokers = args.house.jokers.then(|| HouseRules::tricks_with_jokers(rules.seat_count()));
    let house = args.house.rules();
    let paper = args.paper.then_some(HouseRules {
        tricks: jokers.or(house.tricks),
        unconfirmed: args.no_confirm,
        ..house
    });
    let secret = args.secret.as_deref().map(super::read_secret).transpose()?;
    // An earlier evening's commitment may be the only copy that its players have.
    let there =
        super::read(&args.out, Opening::read).ok().filter(|there| there.terms().name == name);
    if there.is_none() {
        super::refuse_to_replace(&[&args.out])?;
    }
    let door = Door::to(&args.store, true)?
        .with_bots(args.fill.iter().map(|bot| (bot, "--fill".into())))?;
    let request = OpenTournament {
        name,
        regler: Some(rules),
        scoring: Some(ScoringName(scoring)),
        pairing: Some(PairingName(pairing)),
        fill: args.fill,
        paper: Some(OnPaper(paper)),
        clock: args.clock.map(|[each, bank]| NewClock {
            move_ms: Millis(each),
            bank_ms: Some(Millis(bank)),
            stand_in: None,
        }),
        secret: secret.map(SecretSeed),
        key,
    };
    let answer = door.ask_last(&(), request)?;
    let opening = &answer.opening;
    if there.is_some_and(|there| there != *opening) {
        super::refuse_to_replace(&[&args.out])?;
    }
    super::write(&args.out, false, &opening.to_json())?;
    let repeat = if answer.is_new { "" } else { "It was open already; nothing changed. " };
    let text = format!(
        "{repeat}Publish {} before the first draw. Its hash is {}.",
        args.out.display(),
        opening.hash()
    );
    super::tell(common, out, answer, text)
}
