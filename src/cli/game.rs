//! The commands that change one stored game. They work beside a server, by asking it.

use std::path::PathBuf;

use anyhow::bail;
use serde_json::{Value, json};

use crate::cli::output::{Exit, Out};
use crate::cli::remote::{Door, InDoubt, address};
use crate::cli::{Common, args};
use crate::club::{Club, ClubError};
use crate::log::{Change, GameLog, Player};
use crate::store::{Instruction, Outcome, StoreError};
use crate::{Lang, Seat};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Put a person or a bot in a seat
    #[command(
        group = clap::ArgGroup::new("who").required(true).multiple(true).args(["name", "bot"]),
        after_help = "Example:\n  amerikaner-replay game seat club --game final --seat 2 --bot master"
    )]
    Seat {
        #[command(flatten)]
        target: Target,
        /// The seat
        #[arg(long, value_name = "N", value_parser = args::seat)]
        seat: Seat,
        /// The new player's name
        #[arg(long)]
        name: Option<String>,
        /// The bot that is to play there
        #[arg(long)]
        bot: Option<String>,
    },
    /// Replace a token that has leaked
    #[command(after_help = "Example:\n  amerikaner-replay game revoke club --game final --seat 2")]
    Revoke {
        #[command(flatten)]
        target: Target,
        /// The seat whose token it is
        #[arg(long, value_name = "N", value_parser = args::seat, required_unless_present = "spectators")]
        seat: Option<Seat>,
        /// The spectators' token
        #[arg(long, conflicts_with = "seat")]
        spectators: bool,
    },
    /// End a running game unfinished
    #[command(
        after_help = "Example:\n  amerikaner-replay game abandon club --game final --why \"Fire drill\""
    )]
    Abandon {
        #[command(flatten)]
        target: Target,
        /// Why
        #[arg(long, value_name = "TEXT", default_value = "")]
        why: String,
    },
    Sheet(super::sheet::Args),
}

/// The game to change.
#[derive(clap::Args)]
pub struct Target {
    /// The store
    store: PathBuf,
    /// The game
    #[arg(long, value_name = "ID")]
    pub game: String,
    /// Change nothing unless the game is at this revision
    #[arg(long, value_name = "N")]
    revision: Option<u64>,
    /// Names the change, so that repeating the command makes it once
    #[arg(long, value_name = "ID")]
    command_id: Option<String>,
}

/// One change, as a server is asked for it.
pub struct Request {
    pub method: &'static str,
    pub path: String,
    pub body: Value,
}

pub fn run(command: Command, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let (target, answer) = match &command {
        Command::Seat { target, seat, name, bot } => {
            let request = Request {
                method: "PUT",
                path: format!("/seats/{seat}"),
                body: json!({ "name": name, "bot": bot }),
            };
            let change = |club: &Club| {
                let bot = bot
                    .as_deref()
                    .map(|bot| anyhow::Ok(club.enlist_in(&target.game, &args::bot(bot)?)?))
                    .transpose()?;
                Ok(Change::Player {
                    seat: *seat,
                    player: Player { name: name.clone(), ..bot.unwrap_or_default() },
                })
            };
            (target, target.change("seat", request, change)?)
        }
        Command::Sheet(args) => return super::sheet::run(args, common, out).map(|()| Exit::Fine),
        Command::Revoke { target, seat, .. } => {
            let path =
                seat.map_or("/spectators/revoke".into(), |seat| format!("/seats/{seat}/revoke"));
            let request = Request { method: "POST", path, body: json!({}) };
            (target, target.change("revoke", request, |_| Ok(Change::Revoke { seat: *seat }))?)
        }
        Command::Abandon { target, why } => {
            let request =
                Request { method: "POST", path: "/abandon".into(), body: json!({ "reason": why }) };
            (
                target,
                target
                    .change("abandon", request, |_| Ok(Change::Abandon { reason: why.clone() }))?,
            )
        }
    };
    let token =
        answer["token"].as_str().map(|token| format!(" The token is {token}.")).unwrap_or_default();
    let text = format!("It is entry {} of {}.{token}", answer["revision"], target.game);
    super::tournament::tell(common, out, answer, text).map(|()| Exit::Fine)
}

impl Target {
    pub fn log(&self, lang: Lang) -> anyhow::Result<GameLog> {
        Ok(super::inputs::select(&self.store, Some(&self.game), lang)?.log)
    }

    /// Makes a change in the store, or asks the server that has it open. The answer is the server's.
    /// `kind` starts a command id, if none was given.
    pub fn change(
        &self,
        kind: &str,
        request: Request,
        change: impl FnOnce(&Club) -> anyhow::Result<Change>,
    ) -> anyhow::Result<Value> {
        let door = Door::to(&self.store, false, None)?;
        let (revision, is_drawn) = match &door {
            Door::Open(club) => (
                club.store().read(&self.game, GameLog::revision)?,
                club.tournament_of(&self.game)?.is_some(),
            ),
            Door::Served(server) => {
                let game = server.call("GET", &address("games", &self.game, ""), &Value::Null)?;
                (game["revision"].as_u64().unwrap_or(0), game["tournament"].is_string())
            }
        };
        // A tournament knows a repeated decision by its contents.
        let needs_id = !is_drawn || kind == "revoke";
        let command_id =
            self.command_id.clone().or(needs_id.then(|| format!("{kind}-{}", revision + 1)));
        let answer = match &door {
            Door::Open(club) => {
                let instruction = Instruction {
                    expected_revision: self.revision,
                    command_id: command_id.clone(),
                    ..change(club)?.into()
                };
                self.instruct(club, &instruction)
            }
            Door::Served(server) => {
                let Request { method, path, mut body } = request;
                (body["revision"], body["commandId"]) =
                    (self.revision.into(), command_id.clone().into());
                server.call(method, &address("games", &self.game, &path), &body)
            }
        };
        answer.map_err(|error| {
            if error.is::<InDoubt>()
                || matches!(error.downcast_ref(), Some(ClubError::Store(StoreError::Io { .. })))
            {
                let how =
                    command_id.map(|id| format!(" with --command-id {id}")).unwrap_or_default();
                return error.context(format!(
                    "the {kind} may or may not be stored; repeat the command{how}"
                ));
            }
            error
        })
    }

    fn instruct(&self, club: &Club, instruction: &Instruction) -> anyhow::Result<Value> {
        let (outcome, version) = match club.instruct(&self.game, instruction)? {
            Outcome::Applied(version) => ("applied", version),
            Outcome::Duplicate(version) => ("duplicate", version),
            Outcome::Conflict { revision } => bail!("the game is at revision {revision}"),
            Outcome::Illegal(illegal) => bail!(illegal.message(Lang::English)),
        };
        club.store().close()?;
        Ok(json!({ "outcome": outcome, "revision": version.revision, "head": version.head }))
    }
}
