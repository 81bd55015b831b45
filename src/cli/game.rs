//! The commands that change one stored game. They work beside a server, by asking it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::cli::door::Door;
use crate::cli::output::{Exit, Out};
use crate::cli::remote::InDoubt;
use crate::cli::{Common, args};
use crate::club::Refusal;
use crate::club::answer::Stored;
use crate::club::request::values::BotName;
use crate::club::request::{
    AbandonGame, Decision, GetGame, RevokeSeat, RevokeSpectators, SeatPlayer,
};
use crate::club::subject::GameId;
use crate::log::GameLog;
use crate::server::Route;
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
    pub game: GameId,
    /// Change nothing unless the game is at this revision
    #[arg(long, value_name = "N")]
    revision: Option<u64>,
    /// Names the change, so that repeating the command makes it once
    #[arg(long, value_name = "ID")]
    command_id: Option<String>,
}

pub fn run(command: Command, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    let (stored, target) = match command {
        Command::Seat { target, seat, name, bot } => {
            (target.seat("seat", seat, SeatPlayer { name, ..SeatPlayer::default() }, bot)?, target)
        }
        Command::Sheet(args) => return super::sheet::run(&args, common, out).map(|()| Exit::Fine),
        Command::Revoke { target, seat: Some(seat), .. } => {
            let about = (target.game.clone(), seat);
            (target.change(target.door()?, "revoke", &about, RevokeSeat::default())?, target)
        }
        Command::Revoke { target, seat: None, .. } => (
            target.change(target.door()?, "revoke", &target.game, RevokeSpectators::default())?,
            target,
        ),
        Command::Abandon { target, why } => {
            let request = AbandonGame { reason: Some(why), ..AbandonGame::default() };
            (target.change(target.door()?, "abandon", &target.game, request)?, target)
        }
    };
    let token = stored.token.iter().flatten().map(|token| format!(" The token is {token}."));
    let text = format!(
        "It is entry {} of {}.{}",
        stored.revision,
        &*target.game,
        String::from_iter(token)
    );
    super::tournament::tell(common, out, &stored, text).map(|()| Exit::Fine)
}

/// As much of a game's row as names a change.
#[derive(Deserialize)]
struct Standing {
    revision: u64,
    tournament: Option<String>,
}

impl Target {
    pub fn log(&self, lang: Lang) -> anyhow::Result<GameLog> {
        Ok(super::inputs::select(&self.store, Some(&self.game), lang)?.log)
    }

    pub fn door(&self) -> anyhow::Result<Door> {
        Door::to(&self.store, false)
    }

    pub fn seat(
        &self,
        kind: &str,
        seat: Seat,
        request: SeatPlayer,
        bot: Option<String>,
    ) -> anyhow::Result<Stored> {
        let door = self.door()?.with_bots(bot.iter().map(|bot| (bot, "--bot".into())))?;
        self.change(
            door,
            kind,
            &(self.game.clone(), seat),
            SeatPlayer { bot: Some(BotName(bot)), ..request },
        )
    }

    /// `kind` starts a command id, if none was given.
    pub fn change<R: Route + Decision + Serialize>(
        &self,
        door: Door,
        kind: &str,
        about: &R::About,
        mut request: R,
    ) -> anyhow::Result<Stored> {
        let Standing { revision, tournament } = match &door {
            Door::Open(club) => Standing {
                revision: club.store().read(&self.game, GameLog::revision)?,
                tournament: club.evening_of(&self.game)?.map(|evening| evening.name().into()),
            },
            Door::Served(server) => serde_json::from_slice(&server.send(&self.game, &GetGame {})?)?,
        };
        // A tournament knows a repeated decision by its contents.
        let needs_id = tournament.is_none() || kind == "revoke";
        let command_id =
            self.command_id.clone().or(needs_id.then(|| format!("{kind}-{}", revision + 1)));
        request.guard(self.revision, command_id.clone());
        door.ask_last(about, request).map_err(|error| {
            if error.is::<InDoubt>()
                || matches!(error.downcast_ref(), Some(Refusal::Unavailable { .. }))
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
}
