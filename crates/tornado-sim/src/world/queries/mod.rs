//! Rays, sweeps and overlaps.

mod targets;

use super::{ColliderInfo, World};
use crate::{Error, Result, support::swept_ray::SweptRay};
use glam::{Quat, Vec3};
use rapier3d::{
    math::Pose,
    parry::{
        query::{self, Ray, ShapeCastOptions},
        shape::SharedShape,
    },
};
use targets::QueryCandidate;

/// In metres.
const LARGEST: f64 = 1e3;

/// A solid to sweep through a world, or to test a place with. Lengths are in metres, up to 1,000.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum QueryShape {
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f64,
    },
    /// A box.
    Box {
        /// Its sides, along its own axes.
        sides: [f64; 3],
        /// A quaternion, as `[x, y, z, w]`.
        rotation: [f32; 4],
    },
    /// An upright capsule, such as a player.
    Capsule {
        /// Its radius.
        radius: f64,
        /// From its bottom to its top.
        height: f64,
    },
}

/// The first thing in the way of a ray or a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What it is.
    pub collider: ColliderInfo,
    /// Where it is touched, in metres.
    pub position: [f64; 3],
    /// Out of its surface there.
    pub normal: [f32; 3],
    /// How far the ray or the shape got, in metres. Zero if it started inside.
    pub distance: f64,
}

impl QueryShape {
    fn solid(self) -> Result<(SharedShape, Quat)> {
        let (sizes, rotation) = match self {
            Self::Sphere { radius } => ([radius; 3], Quat::IDENTITY),
            Self::Box { sides, rotation } => (sides, Quat::from_array(rotation)),
            Self::Capsule { radius, height } => ([radius, height, height], Quat::IDENTITY),
        };
        if !sizes.iter().all(|&size| size > 0.0 && size <= LARGEST) || !rotation.length().is_normal() {
            return Err(Error::input(format!("{self:?} needs sizes above 0 and up to {LARGEST} m, and a rotation")));
        }
        let [x, y, z] = sizes.map(|size| size as f32);
        let shape = match self {
            Self::Sphere { .. } => SharedShape::ball(x),
            Self::Box { .. } => SharedShape::cuboid(x / 2.0, y / 2.0, z / 2.0),
            Self::Capsule { .. } => SharedShape::capsule_y((y / 2.0 - x).max(0.0), x),
        };
        Ok((shape, rotation.normalize()))
    }
}

impl World {
    /// The first thing that a ray meets within `range` metres, of those that `accept` passes. It looks at most 100 km.
    ///
    /// This works under either solver. Hidden braces and fittings are never met, and neither are a funnel's cubes.
    ///
    /// ```
    /// use tornado_sim::{Part, Scene, World};
    ///
    /// let world = World::new(&Scene::open("house")?)?;
    /// let hit = world.cast_ray([1.0, 20.0, 2.0], [0.0, -1.0, 0.0], 100.0, |_| true)?.unwrap();
    /// assert_eq!(hit.collider.part, Some(Part::RoofSheet));
    /// # Ok::<(), tornado_sim::Error>(())
    /// ```
    pub fn cast_ray(
        &self,
        from: [f64; 3],
        direction: [f64; 3],
        range: f64,
        accept: impl Fn(&ColliderInfo) -> bool,
    ) -> Result<Option<Hit>> {
        Ok(self.first_hit(SweptRay::new(from, direction, range, 0.0)?, accept, |target, pose, direction, range| {
            let hit = target.shape.cast_ray_and_get_normal(pose, &Ray::new(Vec3::ZERO, direction), range, true)?;
            let normal = if hit.normal.dot(direction) > 0.0 { -hit.normal } else { hit.normal };
            Some((hit.time_of_impact, direction * hit.time_of_impact, normal.normalize_or(-direction)))
        }))
    }

    /// Like [`World::cast_ray`], for a shape whose centre moves along the ray.
    pub fn cast_shape(
        &self,
        shape: QueryShape,
        from: [f64; 3],
        direction: [f64; 3],
        range: f64,
        accept: impl Fn(&ColliderInfo) -> bool,
    ) -> Result<Option<Hit>> {
        let (shape, rotation) = shape.solid()?;
        let way = SweptRay::new(from, direction, range, shape.compute_local_bounding_sphere().radius.into())?;
        let own = Pose::from_parts(Vec3::ZERO, rotation);
        Ok(self.first_hit(way, accept, |target, pose, direction, range| {
            let options = ShapeCastOptions::with_max_time_of_impact(range);
            let hit = query::cast_shapes(pose, Vec3::ZERO, target.shape, &own, direction, &*shape, options).ok()??;
            Some((hit.time_of_impact, *pose * hit.witness1, (pose.rotation * hit.normal1).normalize_or(-direction)))
        }))
    }

    /// Everything that a shape at this place touches, each once, in a fixed order.
    pub fn overlaps(&self, shape: QueryShape, at: [f64; 3]) -> Result<Vec<ColliderInfo>> {
        let (shape, rotation) = shape.solid()?;
        let way = SweptRay::new(at, [1.0; 3], 0.0, shape.compute_local_bounding_sphere().radius.into())?;
        let (own, mut found) = (Pose::from_parts(Vec3::ZERO, rotation), Vec::new());
        self.each_target(&way.into(), &mut |target| {
            let touch = query::contact(&target.pose_from(way.from), target.shape, &own, &*shape, 0.0);
            found.extend(matches!(touch, Ok(Some(_))).then(|| self.collider_info(target.key, target.is_loose)));
        });
        found.sort_by_key(|collider| collider.id);
        found.dedup();
        Ok(found)
    }

    /// `cast` is given a target, its pose from a start near it, the direction and the range that is left. It gives a
    /// distance and a place from that start, and a normal. Single precision thus never has to reach far.
    fn first_hit(
        &self,
        way: SweptRay,
        accept: impl Fn(&ColliderInfo) -> bool,
        cast: impl Fn(&QueryCandidate, &Pose, Vec3, f32) -> Option<(f32, Vec3, Vec3)>,
    ) -> Option<Hit> {
        let (way, mut first) = (std::cell::Cell::new(way), None::<Hit>);
        self.each_target(&way, &mut |target| {
            let now = way.get();
            let Some(entry) = now.entry(target.bounds).map(|entry| (entry - 1.0).max(0.0)) else { return };
            let (start, left) = (now.at(entry), (now.range - entry) as f32 + 1e-3);
            let Some((further, place, normal)) = cast(target, &target.pose_from(start), now.direction.as_vec3(), left)
            else {
                return;
            };
            let (collider, distance) = (self.collider_info(target.key, target.is_loose), entry + f64::from(further));
            // Ties go by what is hit, never by the order in which the solver holds things.
            let is_first = first.is_none_or(|first| (distance, collider.id) < (first.distance, first.collider.id));
            if distance <= now.range && is_first && accept(&collider) {
                first = Some(Hit {
                    collider,
                    position: (start + place.as_dvec3()).into(),
                    normal: normal.into(),
                    distance,
                });
                way.set(SweptRay { range: distance, ..now });
            }
        });
        first
    }
}
