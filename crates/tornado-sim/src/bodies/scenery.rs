//! The ground and the walls.

use crate::{contact::Land, scene::Scene};
use glam::{DVec3, Quat, Vec3};
use rapier3d::{
    math::Pose,
    parry::partitioning::{Bvh, BvhBuildStrategy},
    prelude::*,
};
use serde::{Deserialize, Serialize};

/// How thick a floor with edges is. A body that has fallen further has gone past an edge.
pub(super) const FLOOR_DEPTH: f32 = 10.0;

#[derive(Serialize, Deserialize)]
pub(super) struct Scenery {
    /// `None` where it is uneven, and its collider only stands in for it.
    ground: Option<ColliderHandle>,
    walls: Vec<ColliderHandle>,
    /// The boxes around `walls`, apart from Rapier's own tree, which is crowded with bodies.
    tree: Bvh,
}

impl Scenery {
    /// Adds the scene's ground and walls to `colliders`.
    pub fn new(scene: &Scene, land: &Land, origin: DVec3, colliders: &mut ColliderSet) -> Self {
        let block = |centre: DVec3, size: DVec3, rotation: Quat| {
            let (half, pose) = (size.as_vec3() / 2.0, Pose::from_parts((centre - origin).as_vec3(), rotation));
            ColliderBuilder::cuboid(half.x, half.y, half.z).position(pose)
        };
        let depth = f64::from(FLOOR_DEPTH);
        let ground = match scene.floor.as_ref().filter(|_| land.relief.is_none()).map(|floor| floor.bounds()) {
            Some(top) => block(top.centre().with_y(-depth / 2.0), top.size().with_y(depth), Quat::IDENTITY),
            None => ColliderBuilder::new(SharedShape::halfspace(Vec3::Y)),
        };
        let ground = Some(colliders.insert(neutral(ground))).filter(|_| land.relief.is_none());
        let walls = land.walls.iter().map(|wall| block(wall.centre(), wall.size.into(), wall.rotation().as_quat()));
        let walls: Vec<ColliderHandle> = walls.map(|wall| colliders.insert(neutral(wall))).collect();
        let boxes: Vec<Aabb> = walls.iter().map(|&wall| colliders[wall].compute_aabb()).collect();
        Self { ground, walls, tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes) }
    }

    /// Where a point that moves in a line first enters level ground or a wall, as a share of the way.
    pub fn entry(&self, colliders: &ColliderSet, from: Vec3, to: Vec3) -> Option<RayIntersection> {
        let (ray, swept) = (Ray::new(from, to - from), Aabb::new(from.min(to), from.max(to)));
        let walls = self.tree.intersect_aabb(&swept).map(|wall| self.walls[wall as usize]);
        let near = walls.chain(self.ground.filter(|_| to.y < 0.0)).map(|handle| &colliders[handle]);
        let hits = near.filter_map(|fixed| fixed.shape().cast_ray_and_get_normal(fixed.position(), &ray, 1.0, true));
        hits.filter(|hit| hit.time_of_impact > 0.0).min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))
    }
}

/// Multiplying by one leaves each body its own friction and bounce.
fn neutral(collider: ColliderBuilder) -> ColliderBuilder {
    let rule = CoefficientCombineRule::Multiply;
    collider.friction(1.0).restitution(1.0).friction_combine_rule(rule).restitution_combine_rule(rule)
}
