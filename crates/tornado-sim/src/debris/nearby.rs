//! Finding what a query or a picture must look at.

use super::{Debris, Pose, Structures, flock::vector};
use crate::{
    lanes::{ROW, lanes_of},
    support::{bounds::Bounds, swept_ray::SweptRay},
};
use glam::Vec3;

impl Debris {
    /// The places among the assemblies of at least those that can reach into these boxes, in order. Paving is left out.
    pub fn assemblies_near(&self, structures: Structures, boxes: impl Iterator<Item = Bounds>) -> Vec<usize> {
        self.frames
            .assemblies_near(structures, boxes)
            .into_iter()
            .map(|place| place as usize - structures.islands.len())
            .collect()
    }

    /// Visits at least the pieces that are on a way.
    pub fn each_piece_on(&self, way: &SweptRay, mut visit: impl FnMut(u32)) {
        let (is_on, flock) = (way.sieve(way.from), &self.wreckage.flock);
        let mut visit_cluster =
            |number: u32| self.wreckage.clusters[number as usize].pieces.iter().for_each(|&it| visit(it));
        for (number, cluster) in self.wreckage.solved.iter().map(|&it| (it, &self.wreckage.clusters[it as usize])) {
            if cluster.is_solved() && is_on((cluster.motion.centre - way.from).as_vec3(), cluster.radius) {
                visit_cluster(number);
            }
        }
        let (coarse, rounding) = (way.from.as_vec3(), way.from.as_vec3().as_dvec3());
        let is_near = way.sieve(rounding);
        for (first, row) in (0..).step_by(ROW).zip(&flock.rows) {
            let hits: [bool; ROW] = std::array::from_fn(|lane| {
                let origin = Vec3::new(row.origin[0].0[lane], 0.0, row.origin[1].0[lane]) - coarse;
                is_near(origin + vector(&row.place, lane), vector(&row.shapes.half, lane).element_sum())
            });
            let mask = (0..ROW).fold(0, |mask, lane| mask | u16::from(hits[lane]) << lane);
            lanes_of(mask).filter(|lane| first + lane < flock.count).for_each(|lane| visit_cluster(row.clusters[lane]));
        }
        let mut beds = vec![&self.sleepers.wide];
        self.tiles.each_near(way.bounds(), self.sleepers.reach, |place| {
            let tile = &self.tiles.all[place as usize];
            beds.extend(
                (!tile.bed.sleepers.is_empty() && way.entry(tile.column(self.sleepers.reach)).is_some())
                    .then_some(&tile.bed),
            );
        });
        let sleepers = beds.into_iter().flat_map(|bed| &bed.sleepers);
        sleepers.filter(|it| is_on((it.centre - way.from).as_vec3(), it.radius)).for_each(|it| visit(it.piece));
    }

    /// Visits each awake cluster, with its pose now and a tick ago.
    pub fn each_awake(&self, mut visit: impl FnMut(u32, [Pose; 2])) {
        let (wreckage, flock) = (&self.wreckage, &self.wreckage.flock);
        for (slot, &number) in (0..).zip(&wreckage.solved) {
            let cluster = &wreckage.clusters[number as usize];
            if cluster.is_solved() && cluster.slot == slot {
                visit(number, wreckage.poses_of(cluster));
            }
        }
        for (first, row) in (0..).step_by(ROW).zip(&flock.rows) {
            (0..ROW.min(flock.count - first)).for_each(|lane| visit(row.clusters[lane], row.poses(lane)));
        }
    }
}
