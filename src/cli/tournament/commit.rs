use std::path::PathBuf;

use anyhow::Context;

use crate::Seed;
use crate::cli::Common;
use crate::cli::args::{self, RulesArgs};
use crate::cli::output::Out;
use crate::log::{Hash, Player};
use crate::printable::printable;
use crate::tournament::{Commitment, Entrant, Plan, read_roster};

/// Fix a whole schedule beforehand, and write its commitment. For an evening, use `open`
///
/// The roster is CSV or .xlsx with a column "navn" or "name", and perhaps "bot". Where the players do
/// not come out even, some tables get one seat more or less.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  amerikaner-replay tournament commit roster.csv --name friday --rounds 3 \\
    --outside-source \"Friday's lottery draw at 18:00\" \\
    --outside-spelling \"the seven main numbers, rising, with commas and no blanks\" \\
    --out commitment.json --secret friday.secret")]
pub struct Args {
    /// The players
    roster: PathBuf,
    /// The tournament's name, which starts each game's id
    #[arg(long)]
    name: String,
    /// How many games each player gets
    #[arg(long, value_name = "N", default_value_t = 3)]
    rounds: usize,
    /// Give all tables of a round the same deals
    #[arg(long)]
    duplicate: bool,
    /// Where a value that nobody knows yet, or can sway, will be published
    #[arg(long, value_name = "TEXT")]
    outside_source: String,
    /// Exactly how that value will be written
    #[arg(long, value_name = "TEXT")]
    outside_spelling: String,
    #[command(flatten)]
    rules: RulesArgs,
    /// The commitment's file, to publish
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The secret's file, to keep until the games are over
    #[arg(long, value_name = "FILE")]
    secret: PathBuf,
}

#[derive(serde::Serialize)]
struct Committed<'a> {
    commitment: Hash,
    games: Vec<Seated<'a>>,
}

#[derive(serde::Serialize)]
struct Seated<'a> {
    id: String,
    players: Vec<&'a str>,
}

pub fn run(args: Args, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    super::refuse_to_replace(&[&args.out, &args.secret])?;
    let player = |entrant: Entrant| {
        let bot = entrant.bot.as_deref().map(args::bot).transpose();
        let mut player = Player::named(entrant.name);
        player.bot = bot
            .with_context(|| format!("{}: line {}", args.roster.display(), entrant.line))?
            .map(|bot| bot.pin());
        Ok(player)
    };
    let players = super::read(&args.roster, read_roster)?
        .into_iter()
        .map(player)
        .collect::<anyhow::Result<_>>()?;
    let mut plan = Plan::new(&args.name, players, &args.outside_source, &args.outside_spelling);
    (plan.rules, plan.rounds, plan.duplicate) =
        (args.rules.resolve()?, args.rounds, args.duplicate);
    let secret = Seed::random()?;
    let commitment = Commitment::new(&plan, &secret)?;
    super::write(&args.secret, true, &format!("{}\n", secret.reveal()))?;
    // Again, since the two names may be one file.
    super::refuse_to_replace(&[&args.out])?;
    super::write(&args.out, false, &commitment.to_json(None))?;

    let mut tables = Vec::new();
    for (id, seated) in commitment.tables() {
        let names: Vec<&str> = seated.iter().filter_map(|player| player.name.as_deref()).collect();
        if !common.json {
            out.say(printable(&format!("{id}: {}", names.join(", "))))?;
        }
        tables.push(Seated { id, players: names });
    }
    let text = format!(
        "Publish {} before the outside value is known. Its hash is {}.",
        args.out.display(),
        commitment.hash()
    );
    super::tell(common, out, Committed { commitment: commitment.hash(), games: tables }, text)
}
