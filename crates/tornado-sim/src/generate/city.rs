//! Separate towers on a street grid.

use super::{Context, Generator, SizeEstimate, is_as_tested, town};
use crate::{
    Files, Result,
    model::{BuildingKind, Buildings, Footing, Frame, Joint, Member},
    scene::{City, Scene, Structure},
    support::random::Random,
};
use glam::DVec3;
use std::sync::OnceLock;

/// A block is four towers by four.
const BLOCK_SIDE: usize = 4;
const TOWER_PITCH: f64 = 10.0;
const BLOCK_PITCH: f64 = 50.0;
const TOWERS_A_FRAME: usize = 512;

pub(crate) struct CityGenerator<'a> {
    city: &'a City,
    layout: Random,
    /// Counting the towers takes time, so it waits until the estimate has passed.
    plan: OnceLock<Plan>,
}

impl<'a> CityGenerator<'a> {
    pub fn new(city: &'a City, layout: Random) -> Self {
        Self { city, layout, plan: OnceLock::new() }
    }

    fn plan(&self) -> &Plan {
        self.plan.get_or_init(|| Plan::new(self.city.bars, self.layout))
    }
}

impl Generator for CityGenerator<'_> {
    fn estimate(&self, _: &Files) -> SizeEstimate {
        SizeEstimate { bars: self.city.bars, bytes_a_bar: 30 }
    }

    fn frames(&self) -> usize {
        self.plan().towers.div_ceil(TOWERS_A_FRAME)
    }

    fn frame(&self, index: usize, context: &Context) -> Result<Frame> {
        let mut frame = self.plan().frame(index);
        context.assign_materials(&mut frame, "timber");
        Ok(frame)
    }

    fn stands(&self, scene: &Scene, structure: &Structure) -> bool {
        is_as_tested(scene, structure)
    }
}

/// A city of any size is the middle of every larger one with the same seed.
struct Plan {
    random: Random,
    /// One tower of each height, at the origin.
    models: Vec<Frame>,
    towers: usize,
}

impl Plan {
    fn new(at_least_bars: u64, random: Random) -> Self {
        let models = town::LEVELS.map(|levels| town::join_neighbours(town::tower(DVec3::ZERO, levels).collect()));
        let mut plan = Self { random, models: models.collect(), towers: 0 };
        let mut bars = 0;
        while bars < at_least_bars {
            bars += plan.model(plan.towers).members.len() as u64;
            plan.towers += 1;
        }
        plan
    }

    fn frame(&self, index: usize) -> Frame {
        let buildings = Buildings::Whole(BuildingKind::CityTower);
        let mut frame = Frame { buildings, footing: Footing::LevelByIsland, ..Frame::default() };
        for tower in (index * TOWERS_A_FRAME..self.towers).take(TOWERS_A_FRAME) {
            let (model, foot, first) = (self.model(tower), foot(tower), frame.joints.len() as u32);
            frame.joints.extend(model.joints.iter().map(|&joint| Joint { at: joint.at + foot, ..joint }));
            frame
                .members
                .extend(model.members.iter().map(|&bar| Member { ends: bar.ends.map(|end| end + first), ..bar }));
        }
        frame
    }

    fn model(&self, tower: usize) -> &Frame {
        &self.models[self.random.stream(tower as u64).below(self.models.len())]
    }
}

fn foot(tower: usize) -> DVec3 {
    let (block, lot) = (tower / BLOCK_SIDE.pow(2), tower % BLOCK_SIDE.pow(2));
    let along = |block: i64, lot: usize| block as f64 * BLOCK_PITCH + (lot as f64 - 1.5) * TOWER_PITCH;
    let (x, z) = spiral(block as i64);
    DVec3::new(along(x, lot % BLOCK_SIDE), 0.0, along(z, lot / BLOCK_SIDE))
}

/// The squares of a grid, ring by ring from the origin.
fn spiral(index: i64) -> (i64, i64) {
    let ring = (index.isqrt() + 1) / 2;
    if ring == 0 {
        return (0, 0);
    }
    let step = index - (2 * ring - 1).pow(2);
    let along = step % (2 * ring) - ring + 1;
    [(ring, along), (-along, ring), (-ring, -along), (along, -ring)][(step / (2 * ring)) as usize]
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_spiral_fills_a_square_with_no_block_twice() {
        let blocks: std::collections::HashSet<_> = (0..81).map(super::spiral).collect();
        assert_eq!(blocks.len(), 81);
        assert!(blocks.iter().all(|&(x, z)| x.abs() <= 4 && z.abs() <= 4));
    }
}
