//! Where work runs: on the caller's thread, or on a pool. Nothing else in the library calls rayon.

mod workers;

pub(crate) use workers::Workers;

use super::floats::StandardFloats;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use std::{
    cell::Cell,
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak,
        atomic::{AtomicBool, Ordering},
    },
};

pub(crate) enum Executor {
    /// The caller's thread. It starts one of its own only for [`Executor::exclusive`], and only where it can.
    Serial(OnceLock<Option<ThreadPool>>),
    Own(ThreadPool),
    /// The host's pool, which other worlds and other work may be using.
    Lent(Arc<ThreadPool>, Arc<Spares>),
}

thread_local! {
    /// Whether this thread is inside [`Executor::exclusive`].
    static IS_EXCLUSIVE: Cell<bool> = const { Cell::new(false) };
}

impl Executor {
    pub fn with_threads(threads: usize) -> Result<Self, ThreadPoolBuildError> {
        if threads == 1 { Ok(Self::Serial(OnceLock::new())) } else { new_pool(threads).map(Self::Own) }
    }

    pub fn lent(pool: Arc<ThreadPool>) -> Self {
        Self::Lent(pool, Spares::shared())
    }

    pub fn threads(&self) -> usize {
        self.pool().map_or(1, ThreadPool::current_num_threads)
    }

    fn pool(&self) -> Option<&ThreadPool> {
        match self {
            Self::Serial(_) => None,
            Self::Own(pool) => Some(pool),
            Self::Lent(pool, _) => Some(pool),
        }
    }

    /// Runs `work` where it can be shared out.
    pub fn run<R: Send>(&self, work: impl FnOnce(Workers) -> R + Send) -> R {
        match self.pool() {
            Some(pool) => pool.install(|| task(|| work(Workers::Parallel))),
            None => task(|| work(Workers::Serial)),
        }
    }

    /// Like [`Executor::run`], for work that shares out many short stages. Waking a thread takes longer than most of those, so
    /// one of our own stays on the lookout meanwhile.
    pub fn run_spinning(&self, work: impl FnOnce(Workers) + Send) {
        let (Self::Own(pool), is_done) = (self, &AtomicBool::new(false)) else { return self.run(work) };
        pool.install(|| {
            let leader = rayon::current_thread_index();
            let lead = || {
                let _finish = Finish(is_done);
                task(|| work(Workers::Parallel));
            };
            rayon::join(lead, || {
                while !is_done.load(Ordering::Relaxed) && rayon::current_thread_index() != leader {
                    look_for_work();
                }
            });
        });
    }

    /// Runs `work` on a pool that nothing else is using.
    ///
    /// Rapier needs this. It takes the pool that it is called on, or else rayon's global one, and blocks its thread
    /// until other threads there have done its tasks. On a shared pool all of those may be blocked in the same way.
    pub fn exclusive<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        let marked = || {
            let was_exclusive = IS_EXCLUSIVE.replace(true);
            let outcome = task(work);
            IS_EXCLUSIVE.set(was_exclusive);
            outcome
        };
        match self {
            _ if IS_EXCLUSIVE.get() => marked(),
            Self::Serial(pool) => install(pool.get_or_init(|| new_pool(1).ok()).as_ref(), marked),
            Self::Own(pool) => pool.install(marked),
            // With one thread, Rapier does its tasks itself.
            Self::Lent(pool, _) if pool.current_num_threads() == 1 => pool.install(marked),
            Self::Lent(pool, spares) => spares.run(pool.current_num_threads(), marked),
        }
    }
}

/// Does a task of the pool's if there is one, and never sleeps.
fn look_for_work() {
    if rayon::yield_now() != Some(rayon::Yield::Executed) {
        std::thread::yield_now();
    }
}

/// Raises its flag when it goes, even in a panic.
struct Finish<'a>(&'a AtomicBool);

impl Drop for Finish<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

fn new_pool(threads: usize) -> Result<ThreadPool, ThreadPoolBuildError> {
    // A new thread may inherit the floating-point mode of the one that starts it.
    let _floats = StandardFloats::enter();
    ThreadPoolBuilder::new().num_threads(threads).thread_name(|index| format!("tornado-{index}")).build()
}

fn install<R: Send>(pool: Option<&ThreadPool>, work: impl FnOnce() -> R + Send) -> R {
    match pool {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

#[inline]
fn task<R>(work: impl FnOnce() -> R) -> R {
    let _floats = StandardFloats::enter();
    work()
}

/// Idle pools, which all the worlds on lent pools share. They stop when the last of those worlds goes.
#[derive(Default)]
pub(crate) struct Spares {
    idle: Mutex<Vec<ThreadPool>>,
    /// Rapier's workers spin, so while one world has several threads the others get one each.
    is_widest_taken: AtomicBool,
}

impl Spares {
    fn shared() -> Arc<Self> {
        static SHARED: Mutex<Weak<Spares>> = Mutex::new(Weak::new());
        let mut shared = lock(&SHARED);
        let spares = shared.upgrade().unwrap_or_default();
        *shared = Arc::downgrade(&spares);
        spares
    }

    fn run<R: Send>(&self, threads: usize, work: impl FnOnce() -> R + Send) -> R {
        let is_first = !self.is_widest_taken.swap(true, Ordering::Relaxed);
        let threads = if is_first { threads } else { 1 };
        let idle = lock(&self.idle).extract_if(.., |pool| pool.current_num_threads() == threads).next();
        let pool = idle.or_else(|| new_pool(threads).ok());
        let outcome = install(pool.as_ref(), work);
        lock(&self.idle).extend(pool);
        if is_first {
            self.is_widest_taken.store(false, Ordering::Relaxed);
        }
        outcome
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
