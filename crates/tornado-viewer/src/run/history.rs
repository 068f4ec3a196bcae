//! What a run has been through: checkpoints to go back to, and the breaks along the way.

use std::time::Duration;

use tornado_sim::{Result, World};
use web_time::Instant;

/// The most bytes that checkpoints use.
pub const BUDGET: usize = 256_000_000;
/// The ticks between checkpoints, until the budget is first spent.
const FIRST_SPACING: u64 = 25;
/// A checkpoint waits until the ticks since the last have taken this many times as long as that took.
const COST_RATIO: u32 = 5;

struct Checkpoint {
    tick: u64,
    bytes: Vec<u8>,
}

pub struct History {
    budget: usize,
    /// In the order of time.
    checkpoints: Vec<Checkpoint>,
    spacing: u64,
    /// The time that ticks must still take before the next checkpoint.
    owed: Duration,
    /// The tick at which the world was opened.
    pub start: u64,
    /// The breaks since the start, at each tick from the start to the farthest that this run has got.
    totals: Vec<u64>,
}

impl History {
    pub fn new(world: &World, budget: usize) -> Self {
        let (checkpoints, start) = (Vec::new(), world.ticks());
        let mut history =
            Self { budget, checkpoints, spacing: FIRST_SPACING, owed: Duration::ZERO, start, totals: vec![0] };
        history.keep(world);
        history
    }

    /// The farthest tick that this run has got to.
    pub fn end(&self) -> u64 {
        self.start + self.totals.len() as u64 - 1
    }

    /// Whether the world fits in the budget at all.
    pub fn can_go_back(&self) -> bool {
        !self.checkpoints.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.checkpoints.iter().map(|checkpoint| checkpoint.bytes.len()).sum()
    }

    /// The breaks between two ticks.
    pub fn breaks(&self, ticks: [u64; 2]) -> u64 {
        let [before, after] = ticks.map(|tick| self.totals[(tick.clamp(self.start, self.end()) - self.start) as usize]);
        after - before
    }

    /// Call this after every tick, with the time that it took.
    pub fn note(&mut self, world: &World, cost: Duration) {
        if world.ticks() <= self.end() {
            return;
        }
        self.totals.push(self.totals[self.totals.len() - 1] + world.breaks().len() as u64);
        self.owed = self.owed.saturating_sub(cost);
        if self.owed.is_zero() && self.checkpoints.last().is_some_and(|last| world.ticks() >= last.tick + self.spacing)
        {
            self.keep(world);
        }
    }

    /// Adds a checkpoint. Past the budget every second one goes, so the whole run stays in reach.
    fn keep(&mut self, world: &World) {
        let started = Instant::now();
        let mut bytes = world.checkpoint();
        bytes.shrink_to_fit();
        self.owed = COST_RATIO * started.elapsed();
        self.checkpoints.push(Checkpoint { tick: world.ticks(), bytes });
        while self.bytes() > self.budget && self.checkpoints.len() > 1 {
            self.checkpoints = std::mem::take(&mut self.checkpoints).into_iter().step_by(2).collect();
            self.spacing = self.spacing.saturating_mul(2).min(1 << 32);
        }
        if self.bytes() > self.budget {
            self.checkpoints.clear();
        }
    }

    /// Forgets what came after a tick, at which the world has been changed.
    pub fn forget_after(&mut self, tick: u64) {
        self.checkpoints.retain(|checkpoint| checkpoint.tick <= tick);
        self.totals.truncate((tick - self.start) as usize + 1);
    }

    /// Brings the world to the last checkpoint that is not after `goal`, unless it is nearer to that already.
    pub fn approach(&mut self, world: &mut World, goal: u64) -> Result<()> {
        let nearest = self.checkpoints.iter().rfind(|checkpoint| checkpoint.tick <= goal);
        match nearest.filter(|nearest| !(nearest.tick..=goal).contains(&world.ticks())) {
            Some(nearest) => world.rewind(&nearest.bytes).inspect_err(|_| self.checkpoints.clear()),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use tornado_sim::Scene;

    use super::*;

    fn small_town() -> World {
        let mut scene = Scene::open("town").unwrap();
        scene.set_all(&[("structure.0.towers", "3"), ("structure.0.litter", "9"), ("tornado.0.fade_in", "0")]).unwrap();
        World::new(&scene).unwrap()
    }

    #[test]
    fn a_long_run_stays_within_the_budget_and_within_reach() {
        let mut world = small_town();
        let budget = 8 * world.checkpoint().len();
        let (mut history, mut hashes) = (History::new(&world, budget), vec![world.hash()]);
        for _ in 0..1000 {
            world.step();
            history.note(&world, Duration::MAX);
            hashes.push(world.hash());
            assert!(history.bytes() <= budget);
        }
        assert_eq!(history.breaks([0, 1000]), world.counts().breaks);
        for goal in [0, 999, 500, 1, 730] {
            history.approach(&mut world, goal).unwrap();
            assert!(goal - world.ticks() < 500, "{goal} is reached from {}", world.ticks());
            world.run(goal - world.ticks());
            assert_eq!(world.hash(), hashes[goal as usize]);
        }
    }

    #[test]
    fn a_world_that_outgrows_the_budget_keeps_nothing() {
        let history = History::new(&small_town(), 100);
        assert_eq!((history.can_go_back(), history.bytes()), (false, 0));
    }
}
