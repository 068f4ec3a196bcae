//! What Ctrl-C does: remove unfinished files, then end the program, unless it has work to save first.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// The shells' exit status for a program that Ctrl-C ended.
pub const INTERRUPTED: u8 = 130;

static IS_PATIENT: AtomicBool = AtomicBool::new(false);
static STOP_IS_WANTED: AtomicBool = AtomicBool::new(false);

/// Makes a write past `ulimit -f` fail like any other. Its signal would end the program and leave drafts behind.
#[allow(unsafe_code)]
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no code of ours and touches no memory.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

/// From now on, the first Ctrl-C only makes [`stop_is_wanted`] true. A second ends the program.
pub fn allow_time_to_save() {
    drop(unfinished());
    IS_PATIENT.store(true, Ordering::SeqCst);
}

pub fn stop_is_wanted() -> bool {
    STOP_IS_WANTED.load(Ordering::SeqCst)
}

/// The files and folders to remove if the program is interrupted. It is not, for as long as the list is held.
pub fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // Without a handler Ctrl-C still ends the program, and harms no earlier file.
        #[cfg(not(target_arch = "wasm32"))]
        keeping_nohup(|| drop(ctrlc::set_handler(clean_up_and_exit)));
    });
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(not(target_arch = "wasm32"))]
fn clean_up_and_exit() {
    if IS_PATIENT.load(Ordering::SeqCst) && !STOP_IS_WANTED.swap(true, Ordering::SeqCst) {
        return;
    }
    let unfinished = unfinished();
    for path in unfinished.iter() {
        let _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path));
    }
    std::process::exit(INTERRUPTED.into());
}

/// `ctrlc` takes over the hang-up signal too, which would end a run that `nohup` was meant to keep going.
#[cfg(unix)]
#[allow(unsafe_code)]
fn keeping_nohup(set_handler: impl FnOnce()) {
    // SAFETY: ignoring a signal runs no code of ours and touches no memory.
    let ignore_hang_up = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore_hang_up() == libc::SIG_IGN;
    set_handler();
    if was_ignored {
        ignore_hang_up();
    }
}

#[cfg(not(any(unix, target_arch = "wasm32")))]
fn keeping_nohup(set_handler: impl FnOnce()) {
    set_handler();
}
