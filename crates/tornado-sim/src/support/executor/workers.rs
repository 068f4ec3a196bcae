//! Sharing work among a pool's threads. No result depends on which thread does what.

use super::{Finish, lock, look_for_work, task};
use rayon::prelude::*;
use smallvec::SmallVec;
use std::{
    ops::Range,
    slice::IterMut,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

/// A thread that runs out of work waits for half of another's last run, so runs are short.
const RUNS_A_THREAD: usize = 32;
/// A thread looks for work so many times, which takes a millisecond or two, before it sleeps until another is done.
const PATIENCE: usize = 2000;
const MOST_QUEUES: usize = 16;

/// How the work in hand may be shared out. `Parallel` is only given to code that runs on a pool.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Workers {
    Serial,
    Parallel,
}

impl Workers {
    /// Each item is a task of its own.
    pub fn for_each<T: Send>(self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        self.for_each_with(items, || (), |(), item| work(item));
    }

    /// Likewise, with scratch that each thread makes for itself.
    pub fn for_each_with<T: Send, S>(
        self,
        items: &mut [T],
        scratch: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &mut T) + Sync,
    ) {
        let work_through = |items: &mut dyn Iterator<Item = &mut T>| {
            let mut own = None;
            items.for_each(|item| work(own.get_or_insert_with(&scratch), item));
        };
        match self.threads().min(items.len()) {
            0 | 1 => work_through(&mut items.iter_mut()),
            threads => {
                let queues = Queues::new(items, threads);
                on_threads(threads, &|| work_through(&mut queues.claims()));
            }
        }
    }

    /// In the order of `items`.
    pub fn map<T: Sync, R: Send>(self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        self.map_with(items, || (), |(), item| work(item))
    }

    pub fn map_with<T: Sync, S, R: Send>(
        self,
        items: &[T],
        scratch: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &T) -> R + Sync,
    ) -> Vec<R> {
        let (mut results, length) = (Vec::from_iter(items.iter().map(|_| None)), self.run_length(items.len()));
        let mut runs = Vec::from_iter(items.chunks(length).zip(results.chunks_mut(length)));
        self.for_each_with(&mut runs, scratch, |own, (items, results)| {
            items.iter().zip(&mut **results).for_each(|(item, result)| *result = Some(work(own, item)));
        });
        results.into_iter().map(|result| result.expect("every run is done")).collect()
    }

    /// Cuts `0..count` into runs for the threads to share.
    pub fn runs(self, count: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
        let length = self.run_length(count);
        (0..count).step_by(length).map(move |first| first..count.min(first + length))
    }

    pub fn run_length(self, count: usize) -> usize {
        count.div_ceil(if self == Self::Parallel { RUNS_A_THREAD * self.threads() } else { 1 }).max(1)
    }

    /// The results are in the order of the runs.
    pub fn map_runs<R: Send>(self, count: usize, work: impl Fn(Range<usize>) -> R + Sync) -> Vec<R> {
        self.map(&Vec::from_iter(self.runs(count)), |run| work(run.clone()))
    }

    /// The first stays on this thread.
    pub fn join(self, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
        match self {
            Self::Serial => _ = (first(), second()),
            Self::Parallel => join(first, second),
        }
    }

    pub fn sort_unstable_by_key<T: Send, K: Ord>(self, items: &mut [T], key: impl Fn(&T) -> K + Sync) {
        match self {
            Self::Serial => items.sort_unstable_by_key(key),
            Self::Parallel => items.par_sort_unstable_by_key(key),
        }
    }

    pub fn sort_by_cached_key<T: Send, K: Ord + Send>(self, items: &mut [T], key: impl Fn(&T) -> K + Sync) {
        match self {
            Self::Serial => items.sort_by_cached_key(key),
            Self::Parallel => items.par_sort_by_cached_key(key),
        }
    }

    fn threads(self) -> usize {
        if self == Self::Parallel { rayon::current_num_threads() } else { 1 }
    }
}

/// Rayon's own would soon put the thread that is done first to sleep, and waking it takes longer than most stages do.
fn join(first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    let is_done = &AtomicBool::new(false);
    rayon::join(
        || {
            task(first);
            (0..PATIENCE).take_while(|_| !is_done.load(Ordering::Relaxed)).for_each(|_| look_for_work());
        },
        || {
            let _finish = Finish(is_done);
            task(second);
        },
    );
}

/// Calls `work` so many times, on as many threads as are free.
fn on_threads(count: usize, work: &(dyn Fn() + Sync)) {
    match count {
        1 => work(),
        _ => join(|| on_threads(count / 2, work), || on_threads(count - count / 2, work)),
    }
}

/// Each pair of threads has a stretch of the items, and works from its two ends toward the middle. So a thread gets nearly the same
/// items in every tick, and finds them in its cache. Work stealing would move many, which is slow where cores share no cache.
struct Queues<'a, T>(SmallVec<[Queue<'a, T>; MOST_QUEUES]>);

#[repr(align(128))]
struct Queue<'a, T>(Mutex<IterMut<'a, T>>);

impl<'a, T> Queues<'a, T> {
    fn new(items: &'a mut [T], threads: usize) -> Self {
        let length = (2 * items.len()).div_ceil(threads.min(2 * MOST_QUEUES));
        Self(items.chunks_mut(length).map(|stretch| Queue(Mutex::new(stretch.iter_mut()))).collect())
    }

    /// The items that this thread gets: first from its own stretch, and then from the others.
    fn claims(&self) -> impl Iterator<Item = &'a mut T> {
        let thread = rayon::current_thread_index().unwrap_or(0);
        let (others, own) = self.0.split_at(thread / 2 % self.0.len());
        own.iter().chain(others).flat_map(move |Queue(queue)| {
            std::iter::from_fn(
                move || if thread.is_multiple_of(2) { lock(queue).next() } else { lock(queue).next_back() },
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::support::executor::Executor;

    #[test]
    fn each_item_is_done_once_whatever_the_threads_and_the_nesting() {
        for threads in [1, 2, 3, 8, 35] {
            let executor = Executor::with_threads(threads).unwrap();
            for count in [0, 1, 2, 5, 33, 300] {
                let mut sums = Vec::from_iter(0..count);
                executor.run(|workers| {
                    workers.for_each(&mut sums, |own| {
                        let terms = workers.map(&Vec::from_iter(0..=*own % 7), |term| 2 * term + 1);
                        assert!(terms.is_sorted());
                        *own += terms.iter().sum::<usize>();
                    });
                });
                assert_eq!(sums, Vec::from_iter((0..count).map(|own| own + (own % 7 + 1).pow(2))));
            }
        }
    }
}
