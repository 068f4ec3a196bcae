//! Ordering bars into batches without changing the result.

use crate::support::sets::Sets;

/// Bars that share a point are kept this many batches apart where others can fill the gap, so that the CPU has work
/// to do while it waits for a square root and a division.
const GAP: u32 = 4;

/// Puts each bar, taken in id order, into the first batch with room that comes after every earlier bar on its points.
pub(super) struct Scheduler {
    capacity: u8,
    /// By point: the first batch that may touch it next.
    ready: Vec<u32>,
    sizes: Vec<u8>,
    /// A batch is joined to the next when it fills, and `last_of_run` then skips the whole run.
    runs: Sets,
    last_of_run: Vec<u32>,
}

impl Scheduler {
    pub fn new(points: usize, capacity: usize) -> Self {
        let (sizes, last_of_run) = (Vec::new(), Vec::new());
        Self { capacity: capacity as u8, ready: vec![0; points], sizes, runs: Sets::default(), last_of_run }
    }

    /// Returns the bar's batch and its lane there. `ends` leaves out anchors, which never move.
    pub fn add(&mut self, ends: [Option<u32>; 2]) -> [u32; 2] {
        let earliest = ends.iter().flatten().map(|&point| self.ready[point as usize]).max().unwrap_or(0);
        self.extend_to(earliest);
        let batch = self.last_of_run[self.runs.root(earliest) as usize];
        ends.iter().flatten().for_each(|&point| self.ready[point as usize] = batch + GAP);
        let lane = self.sizes[batch as usize];
        self.sizes[batch as usize] += 1;
        if lane + 1 == self.capacity {
            self.extend_to(batch + 1);
            let last = self.last_of_run[self.runs.root(batch + 1) as usize];
            self.last_of_run[self.runs.join(batch, batch + 1) as usize] = last;
        }
        [batch, lane.into()]
    }

    fn extend_to(&mut self, batch: u32) {
        while self.sizes.len() <= batch as usize {
            self.sizes.push(0);
            self.last_of_run.push(self.runs.add());
        }
    }

    /// Each batch's number once the empty ones are dropped, and how many are left.
    pub fn finish(self) -> (Vec<u32>, usize) {
        let mut count = 0;
        let number = |&size: &u8| {
            count += u32::from(size > 0);
            count.saturating_sub(1)
        };
        (self.sizes.iter().map(number).collect(), count as usize)
    }
}
