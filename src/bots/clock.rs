//! The only place where a bot meets time. A clock decides how many worlds get finished, and nothing else.

use std::time::Duration;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use host::set_clock;

/// The time at which work must end, on the scale of [`now`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Deadline(Option<Duration>);

impl Deadline {
    pub(crate) const NEVER: Deadline = Deadline(None);

    pub(crate) fn after(time: Duration) -> Deadline {
        Deadline(now().checked_add(time))
    }

    /// The time left, if there is a limit.
    pub(super) fn left(self) -> Option<Duration> {
        self.0.map(|end| end.saturating_sub(now()))
    }

    pub(crate) fn has_passed(self) -> bool {
        self.left() == Some(Duration::ZERO)
    }
}

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
fn now() -> Duration {
    use std::{sync::LazyLock, time::Instant};
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
fn now() -> Duration {
    host::CLOCK.get().map_or(Duration::ZERO, |clock| clock())
}

/// Bare WebAssembly has no clock, and `Instant` panics there.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod host {
    use std::{sync::OnceLock, time::Duration};

    pub(super) static CLOCK: OnceLock<fn() -> Duration> = OnceLock::new();

    /// Gives the bots the host's clock: the time since any fixed moment. Only the first call counts.
    /// Without it time stands still, and a bot with a time budget finishes all its worlds.
    pub fn set_clock(clock: fn() -> Duration) {
        CLOCK.get_or_init(|| clock);
    }
}
