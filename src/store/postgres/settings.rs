//! The settings that our statements run under.

/// Every statement finds its rows, and their order, by an index. The planner must not decide
/// otherwise while the tables are small, since a plan is kept as they grow. A frozen process must not
/// keep its locks.
///
/// `synchronous_commit` first drops what another client of a pooler may have left.
const SETTINGS: [&str; 10] = [
    "plan_cache_mode = force_generic_plan",
    "enable_seqscan = off",
    "enable_hashjoin = off",
    "enable_mergejoin = off",
    "enable_sort = off",
    "enable_incremental_sort = off",
    "jit = off",
    "lock_timeout = '10s'",
    "idle_in_transaction_session_timeout = '30s'",
    "synchronous_commit TO DEFAULT",
];

/// `off` answers before the commit is on the disk. Any other level is the operator's choice, and is
/// pinned so that a reload cannot lower it.
const DURABLE: &str = "coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on')";

/// Only for a session that is our own.
pub(super) fn for_session() -> String {
    format!("SET default_transaction_isolation = 'read committed'; {}", script(false))
}

/// They end with the transaction.
pub(super) fn for_transaction() -> String {
    script(true)
}

fn script(is_local: bool) -> String {
    let scope = if is_local { "LOCAL" } else { "SESSION" };
    let sets = SETTINGS.map(|setting| format!("SET {scope} {setting}; ")).concat();
    format!("{sets}SELECT set_config('synchronous_commit', {DURABLE}, {is_local})")
}
