//! Refusing what the machine cannot hold, before trying to.

use crate::{Error, Result};

/// Less than this is not worth asking the system about.
const SMALL: u64 = 64 << 20;

/// `what` names the thing that needs `bytes`, and `hint` says how to need less.
pub(crate) fn ensure_room(bytes: u64, what: &str, hint: &str) -> Result<()> {
    match (bytes > SMALL).then(available).flatten() {
        Some(free) if bytes > free => {
            let [needed, free] = [bytes, free].map(|bytes| bytes as f64 / 1e9);
            let cause = format!("{what} need about {needed:.1} GB of memory, and {free:.1} GB is free");
            Err(Error::input(format!("{cause}; {hint}")))
        }
        _ => Ok(()),
    }
}

/// `None` where the system does not say.
fn available() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    Some(system.available_memory().min(container)).filter(|&free| free > 0)
}
