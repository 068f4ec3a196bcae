//! Refusing what the machine cannot hold, before trying to.

use crate::{Error, Result};
#[cfg(not(target_arch = "wasm32"))]
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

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

/// A browser does not tell, and ends a page that asks for too much. Memory that was freed cannot be counted, so this is a fixed budget.
#[cfg(target_arch = "wasm32")]
fn available() -> Option<u64> {
    Some(1_000_000_000)
}

/// The least of what the machine, the process's cgroup and its `ulimit` leave. `None` where the system does not say.
#[cfg(not(target_arch = "wasm32"))]
fn available() -> Option<u64> {
    let (mut system, pid) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory_only);
    let process = system.process(pid);
    let cgroup = process.and_then(Process::cgroup_limits).or_else(|| system.cgroup_limits());
    let limits = [
        Some(system.available_memory()).filter(|&free| free > 0),
        cgroup.map(|limits| limits.total_memory.saturating_sub(limits.rss)),
        process.and_then(left_by_ulimit),
    ];
    limits.into_iter().flatten().min()
}

#[cfg(unix)]
fn left_by_ulimit(process: &Process) -> Option<u64> {
    let used = [(rlimit::Resource::AS, process.virtual_memory()), (rlimit::Resource::DATA, process.memory())];
    used.into_iter().filter_map(|(resource, used)| Some(resource.get_soft().ok()?.saturating_sub(used))).min()
}

#[cfg(not(any(unix, target_arch = "wasm32")))]
fn left_by_ulimit(_: &Process) -> Option<u64> {
    None
}
