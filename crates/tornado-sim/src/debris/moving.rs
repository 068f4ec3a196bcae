//! Taking each awake cluster to where the tick leaves it.

use super::{
    Debris, StepContext,
    advance::Solved,
    cluster::Cluster,
    collider::{Collider, TICK},
    solve::vectors,
};
use crate::{contact::Land, lanes::Rotation, support::bounds::Bounds};
use glam::{DVec3, Vec3};
use rapier3d::parry::{
    query::{Ray, RayCast},
    shape::Cuboid,
};

/// Fewer clusters than this are not worth handing to another thread.
const LEAST_RUN: usize = 128;
/// In m/s, and in radians a second.
pub(super) const FASTEST: f32 = 400.0;
pub(super) const FASTEST_SPIN: f32 = 60.0;
/// Things ease apart at this speed, in m/s.
pub(super) const EASING_SPEED: f32 = 0.75;
/// In metres. A piece that ends up further than this from where its speed led is checked on its new way.
const DEFLECTED: f32 = 0.02;

impl Debris {
    pub(super) fn move_clusters(&mut self, solved: &Solved, context: &StepContext) {
        let mut clusters = std::mem::take(&mut self.wreckage.clusters);
        let mut numbers = self.wreckage.solved.clone();
        numbers.sort_unstable();
        let mut own = Vec::from_iter(super::picked(&mut clusters, &numbers));
        let mut runs =
            Vec::from_iter(own.chunks_mut(context.structures.workers.run_length(numbers.len()).max(LEAST_RUN)));
        context.structures.workers.for_each(&mut runs, |clusters| {
            let mut found = Vec::new();
            clusters.iter_mut().for_each(|cluster| self.move_cluster(cluster, solved, context, &mut found));
        });
        self.wreckage.clusters = clusters;
    }

    /// `found` is scratch.
    fn move_cluster(&self, cluster: &mut Cluster, solved: &Solved, context: &StepContext, found: &mut Vec<u32>) {
        let index = cluster.slot as usize;
        let mover = solved.mover(index).copied().unwrap_or_else(|| {
            let (mover, mobility) = self.start_of(cluster, context);
            mover.flown(&mobility)
        });
        let ([mut velocity, spin], [mut shift, turn]) = (vectors(mover.velocity), vectors(mover.shift));
        if shift.distance_squared(cluster.motion.velocity * TICK) > DEFLECTED * DEFLECTED
            && let Some((share, normal)) = self.first_obstacle(cluster, shift, context, found)
        {
            (shift, velocity) = (shift * share, velocity - normal * velocity.dot(normal).min(0.0));
        }
        let motion = &mut cluster.motion;
        cluster.before = (motion.centre, motion.rotation);
        motion.centre += shift.as_dvec3();
        motion.rotation =
            Rotation::from(motion.rotation).turned(turn.clamp_length_max(FASTEST_SPIN * TICK).into()).into();
        (motion.velocity, motion.spin) = (velocity.clamp_length_max(FASTEST), spin.clamp_length_max(FASTEST_SPIN));
        cluster.surface(context.land);
        cluster.count_calm(context.gravity().length(), solved.mover(index).is_some());
    }

    /// A piece that a contact has turned aside, or swung around, was not swept along its new way. This gives the share
    /// of the way at which its centre would enter a frame or a wall, and the normal there.
    fn first_obstacle(
        &self,
        cluster: &Cluster,
        shift: Vec3,
        context: &StepContext,
        found: &mut Vec<u32>,
    ) -> Option<(f32, Vec3)> {
        let [piece] = cluster.pieces[..] else { return None };
        let (own, from, mut first) = (&self.wreckage.pieces[piece as usize], cluster.motion.centre, None);
        let mut cast = |other: &Collider| {
            let inward = other.motion.rotation.inverse();
            let ray = Ray::new(inward * (from - other.motion.centre).as_vec3(), inward * shift);
            let is_ghost = own.is_fresh || own.touches.iter().any(|touch| touch.is_ghost && touch.other == other.key());
            let hit = Cuboid::new(other.block.half).cast_local_ray_and_get_normal(&ray, 1.0, true);
            if let Some(hit) = hit.filter(|hit| hit.time_of_impact > 0.0 && !is_ghost)
                && first.is_none_or(|(share, key, _)| (hit.time_of_impact, other.key()) < (share, key))
                && self.wreckage.find(other.key()).is_none()
            {
                first = Some((hit.time_of_impact, other.key(), other.motion.rotation * hit.normal));
            }
        };
        let way = Bounds::around([from, from + DVec3::from(shift)]).into();
        if context.structures.scene.has_contacts() {
            self.frames.find(way, self.site(context), found, &mut cast);
        }
        self.walls.tree.find(way, context.structures.method, found);
        found.drain(..).for_each(|wall| cast(&self.walls.colliders[wall as usize]));
        let clearance = own.block.half.min_element();
        first.map(|(share, _, normal)| ((share - clearance / shift.dot(-normal)).clamp(0.0, 1.0), normal))
    }
}

impl Cluster {
    /// Brings back up a lone piece whose centre has swung or snapped its way under the ground.
    pub(super) fn surface(&mut self, land: &Land) {
        let motion = &mut self.motion;
        if self.pieces.len() == 1 && motion.centre.y < land.top && land.altitude(motion.centre) < 0.0 {
            let up = land.ground_under(motion.centre).normal.as_vec3();
            motion.centre = land.above_ground(motion.centre.with_y(1e-3));
            motion.velocity -= up * motion.velocity.dot(up).min(0.0);
        }
    }
}
