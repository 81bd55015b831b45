//! How long recomputing a decision takes, told from its receipt before any of the work is done.

use std::time::Duration;

use super::Bot;
use super::bot::Kind;
use crate::engine::{Phase, Table};
use crate::log::Receipt;

/// A solve of no tricks, and by how many tenths each trick multiplies it at three to six seats.
/// `cargo bench --bench verify -- budget` holds these and the other figures here against the clock.
const SOLVE_NANOS: u64 = 20;
const GROWTH_TENTHS: [u64; 4] = [24, 27, 32, 37];
/// For each trick of one world.
const RULES_OF_THUMB_NANOS: u64 = 500;

impl Bot {
    /// The time of one core, as a count of work: it is the same on every machine.
    pub(crate) fn cost(&self, table: &Table, receipt: &Receipt) -> Duration {
        let tricks = table.rules().tricks() - table.tricks_played();
        let (settings, world) = match self.kind() {
            Kind::Random | Kind::Greedy | Kind::Neat(_) => return Duration::ZERO,
            Kind::Master(master) => (master.work, master.nanos_for_a_trick() * tricks as u64),
            Kind::Pimc(settings) => {
                let growth = GROWTH_TENTHS[table.rules().seat_count() - 3];
                let solved = tricks.min(settings.exact as usize);
                let solve = (0..solved).fold(SOLVE_NANOS, |nanos, _| nanos * growth / 10);
                let candidates = match table.phase() {
                    Phase::Auction => 1,
                    Phase::Play => 3,
                    _ => 6,
                };
                (*settings, candidates * (solve + RULES_OF_THUMB_NANOS * tricks as u64))
            }
        };
        // A receipt for more worlds than the settings allow is refused without any work.
        let worlds = Some(receipt.worlds()).filter(|&worlds| worlds <= settings.worlds);
        Duration::from_nanos(world * u64::from(worlds.unwrap_or(0)))
    }
}
