//! How a world is run, as opposed to what is in it.

use crate::{Error, Files, Result, Simd, support::executor::Executor};
use rayon::ThreadPool;
use std::sync::Arc;

const MOST_THREADS: usize = 1024;

/// How a world is run. None of this changes its result.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// How many threads to use, from 1 to 1,024. By default, one a core. With 1, bars run on the caller's thread.
    pub threads: Option<usize>,
    /// A pool to run on, in place of threads of the world's own. `threads` is then ignored.
    ///
    /// Rapier blocks the threads that it runs on, so rigid bodies get spare threads, which all such worlds share.
    pub pool: Option<Arc<ThreadPool>>,
    /// Which vector instructions to use.
    pub simd: Simd,
    /// Use the plain sequential solver, which is many times slower, to check or time the fast one.
    pub reference: bool,
    /// Is told the share of building that is done, from 0 to 1, on any thread.
    pub progress: Option<Arc<dyn Fn(f64) + Send + Sync>>,
    /// Where the scene's tables, models and heightmap are read from, now and when a structure is added.
    pub files: Files,
}

impl Options {
    pub(super) fn executor(&self) -> Result<Executor> {
        if let Some(lent) = &self.pool {
            return Ok(Executor::lent(lent.clone()));
        }
        let threads = self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        if self.threads.is_some() && !(1..=MOST_THREADS).contains(&threads) {
            return Err(Error::input(format!("`threads` must be from 1 to {MOST_THREADS}, not {threads}")));
        }
        Executor::with_threads(threads)
            .map_err(|error| Error::other(format!("cannot start {threads} threads: {error}")))
    }

    pub(super) fn report(&self, share: f64) {
        if let Some(progress) = &self.progress {
            progress(share);
        }
    }
}
