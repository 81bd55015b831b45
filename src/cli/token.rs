//! The commands that let directors and programs in, and shut them out.

use std::path::PathBuf;

use crate::cli::Common;
use crate::cli::door::Door;
use crate::cli::output::{Exit, Out};
use crate::cli::tournament::tell;
use crate::club::access::Role;
use crate::club::answer::ListedTokens;
use crate::club::request::{CreateToken, Invite, ListTokens, OpenRoom, RevokeToken};
use crate::club::subject::TokenId;
use crate::printable::printable;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a link that makes one browser a director. It works once, within an hour
    #[command(after_help = "Example:\n  amerikaner-replay token invite club")]
    Invite {
        /// The store
        store: PathBuf,
    },
    /// Make a token that only reads, for a rating worker or Prometheus
    #[command(after_help = "Example:\n  amerikaner-replay token reader club --name ratings")]
    Reader {
        /// The store
        store: PathBuf,
        /// What the list will call it
        #[arg(long)]
        name: String,
    },
    /// List the directors, readers and projectors that are let in
    #[command(after_help = "Example:\n  amerikaner-replay token list club")]
    List {
        /// The store
        store: PathBuf,
    },
    /// Revoke a listed token, and list those that are left. A projector gets a new one
    #[command(after_help = "Example:\n  amerikaner-replay token revoke club 3f9a1c07b2e4")]
    Revoke {
        /// The store
        store: PathBuf,
        /// Its id, from `token list`
        id: String,
    },
}

pub fn run(command: Command, common: &Common, out: &mut Out) -> anyhow::Result<Exit> {
    match command {
        Command::Invite { store } => {
            let door = Door::to(&store, false)?;
            let base = match (door.ask(&(), OpenRoom { adapter: None })?.address, &door) {
                (Some(address), _) => address,
                (None, Door::Served(server)) => format!("http://{}/", server.address()),
                (None, Door::Open(_)) => "http://SERVER/".into(),
            };
            let invitation = door.ask_last(&(), Invite {})?;
            let text = format!(
                "Open this link, with the address that the browser reaches the server at: {base}#code={}",
                invitation.code
            );
            tell(common, out, &invitation, text)
        }
        Command::Reader { store, name } => {
            let made = Door::to(&store, false)?.ask_last(&(), CreateToken { role: Role::Reader, name })?;
            tell(common, out, &made, made.token.clone())
        }
        Command::List { store } => list(&Door::to(&store, false)?.ask_last(&(), ListTokens {})?, common, out),
        Command::Revoke { store, id } => {
            list(&Door::to(&store, false)?.ask_last(&TokenId(id), RevokeToken {})?, common, out)
        }
    }
    .map(|()| Exit::Fine)
}

fn list(all: &ListedTokens, common: &Common, out: &mut Out) -> anyhow::Result<()> {
    if common.json {
        return Ok(out.json(all)?);
    }
    for token in &all.tokens {
        let role = format!("{:?}", token.role).to_lowercase();
        let by = token
            .invited_by
            .as_ref()
            .map(|name| format!(", invited by {name}"))
            .unwrap_or_default();
        out.say(printable(&format!("{}  {role:<9}  {}{by}", &*token.id, token.name)))?;
    }
    Ok(())
}
