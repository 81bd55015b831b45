//! What a club keeps while it answers requests.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::access::{Ledger, OperatorToken};
use super::board::Boards;
use super::room::Laptop;
use super::{Club, Refusal};
use crate::analysis::Memory;
use crate::bots::Bot;
use crate::deal::Seed;
use crate::store::Folded;

/// What a club's door is set up with. The default recognises no token, and hands out none.
#[derive(Default)]
pub(crate) struct Hosting {
    pub(crate) operator: Option<OperatorToken>,
    /// A request names a bot, and never a file.
    pub(crate) named_bots: BTreeMap<String, Bot>,
    pub(crate) room_address: Option<String>,
    pub(crate) laptop: Arc<Laptop>,
    pub(crate) analyses: Arc<Memory>,
    /// Is told of each game that may now wait for a bot or for its clock.
    pub(crate) wake: Option<Wake>,
}

type Wake = Box<dyn Fn(&str) + Send + Sync>;

#[derive(Default)]
pub(super) struct Host {
    pub(super) set_up: Hosting,
    pub(super) salt: OnceLock<Seed>,
    pub(super) ledger: Folded<Ledger>,
    pub(super) boards: Boards,
    pub(super) gatherings: super::phones::InMemory,
    pub(super) presence: super::tables::Presence,
    pub(super) calls: tokio::sync::watch::Sender<()>,
}

impl Club {
    pub(crate) fn hosting(self, set_up: Hosting) -> Club {
        Club { host: Arc::new(Host { set_up, ..Host::default() }), ..self }
    }

    pub(super) fn wake(&self, game: &str) {
        self.host.set_up.wake.iter().for_each(|wake| wake(game));
    }

    /// `place` is where the request named it.
    pub(super) fn named_bot(&self, name: &str, place: &str) -> Result<Bot, Refusal> {
        let bot = self.host.set_up.named_bots.get(name).cloned().map_or_else(|| name.parse(), Ok);
        bot.map_err(|error| Refusal::malformed(format!("{place}: {error}")))
    }
}
