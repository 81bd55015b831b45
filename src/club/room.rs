//! The laptop that serves a room: its addresses, whether it is open to them, and its backup.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::sync::watch;

use super::Refusal;
use super::answer::{Adapter, BackupState, Room};

/// The default has no network of its own, and no backup.
#[derive(Debug, Default)]
pub(crate) struct Laptop {
    pub(crate) network: Option<Network>,
    invited: watch::Sender<bool>,
    state: Mutex<State>,
}

#[derive(Debug)]
pub(crate) struct Network {
    pub(crate) port: u16,
    /// Each adapter's name and address as they are now, the likeliest first.
    pub(crate) adapters: fn() -> Vec<(String, IpAddr)>,
    /// Where to listen once somebody is invited, if the server does not from the start.
    pub(crate) later: Option<SocketAddr>,
}

#[derive(Debug, Default)]
struct State {
    /// By name, since its address can change.
    chosen: Option<String>,
    /// When another machine first got through to each address.
    reached: HashMap<IpAddr, u64>,
    backup: Option<BackupState>,
}

impl Laptop {
    #[cfg(feature = "cli")]
    pub(crate) fn on(network: Option<Network>) -> Laptop {
        Laptop { network, ..Laptop::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn invite(&self) {
        self.invited.send_replace(true);
    }

    /// Gives the address to go on at, when the first guest is invited.
    pub(crate) async fn opening(&self) -> Option<SocketAddr> {
        let later = self.network.as_ref()?.later?;
        self.invited.subscribe().wait_for(|&is_invited| is_invited).await.ok().map(|_| later)
    }

    pub(super) fn choose(&self, name: String) -> Result<(), Refusal> {
        if !self.network.iter().flat_map(|network| (network.adapters)()).any(|(own, _)| own == name)
        {
            return Err(Refusal::NoSuchAdapter { name });
        }
        self.state().chosen = Some(name);
        Ok(())
    }

    pub(crate) fn note_connection(&self, own: SocketAddr, peer: SocketAddr, now: u64) {
        if self.network.is_some() && own.ip() != peer.ip() && !peer.ip().is_loopback() {
            self.state().reached.entry(own.ip().to_canonical()).or_insert(now);
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn note_backup(&self, change: impl FnOnce(&mut BackupState)) {
        change(self.state().backup.get_or_insert_default());
    }

    /// It looks at the adapters anew. `fixed` is an address that the operator has given.
    pub(crate) fn room(&self, fixed: Option<&str>) -> Room {
        let network = self.network.as_ref().filter(|_| fixed.is_none());
        let (all, state) =
            (Vec::from_iter(network.iter().flat_map(|network| (network.adapters)())), self.state());
        let used = all.iter().find(|(name, _)| Some(name) == state.chosen.as_ref()).or(all.first());
        let link = |ip: IpAddr| {
            format!("http://{}/", SocketAddr::new(ip, network.map_or(0, |network| network.port)))
        };
        Room {
            address: fixed.map(String::from).or(used.map(|&(_, ip)| link(ip))),
            adapters: network.map(|_| {
                all.iter()
                    .map(|(name, ip)| Adapter { name: name.clone(), address: link(*ip) })
                    .collect()
            }),
            open: network.is_none_or(|network| network.later.is_none()) || *self.invited.borrow(),
            reached: used.and_then(|(_, ip)| state.reached.get(ip).copied()),
            backup: state.backup.clone(),
        }
    }
}
