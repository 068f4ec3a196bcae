//! Turning and moving islands whole.

use super::{Dynamics, Island, Place, separate::ORIGIN_PITCH};
use glam::{DQuat, DVec2, DVec3, Vec3, Vec3Swizzles};

/// A turn about the origin, and then a move.
#[derive(Clone, Copy)]
pub(crate) struct RigidTransform {
    turn: DQuat,
    at: DVec3,
}

impl RigidTransform {
    /// `yaw` is in degrees.
    pub fn new(at: DVec3, yaw: f64) -> Self {
        Self { turn: DQuat::from_rotation_y(yaw.to_radians()), at }
    }

    /// So that it stands on the highest ground under these islands. `height` gives that of a place on the scene's level.
    pub fn raised(self, islands: &[Island], height: impl Fn(DVec3) -> f64) -> Self {
        let points = islands.iter().flat_map(|island| island.start.iter().map(|&at| self.place(island.to_world(at))));
        Self {
            at: self.at + DVec3::Y * points.map(|at| height(at.with_y(0.0))).reduce(f64::max).unwrap_or(0.0),
            ..self
        }
    }

    fn place(&self, at: DVec3) -> DVec3 {
        self.at + self.turn * at
    }

    pub fn direction(&self, way: Vec3) -> Vec3 {
        (self.turn * way.as_dvec3()).as_vec3() + Vec3::ZERO
    }

    fn origin(&self, original: &Island) -> DVec2 {
        (self.place(original.to_world(original.start[0])).xz() / ORIGIN_PITCH).round() * ORIGIN_PITCH
    }

    /// Takes an offset in an island to that in its copy.
    pub fn offsets(self, original: &Island) -> impl Fn(Vec3) -> Vec3 {
        let origin = self.origin(original);
        move |offset| {
            (self.place(original.to_world(offset)) - DVec3::new(origin.x, 0.0, origin.y)).as_vec3() + Vec3::ZERO
        }
    }

    pub fn island(&self, original: &Island) -> Island {
        let Island { starts_asleep, least_substeps, .. } = *original;
        let mut copy = Island {
            origin: self.origin(original),
            topology: original.topology.clone(),
            start: original.start.iter().copied().map(self.offsets(original)).collect(),
            rest: original.rest.clone(),
            point_ids: original.point_ids.clone(),
            bar_ids: original.bar_ids.clone(),
            thickness: original.thickness.clone(),
            materials: original.materials.clone(),
            cladding: original.cladding.clone(),
            dynamics: original.dynamics.clone(),
            starts_asleep,
            least_substeps,
            patches: Default::default(),
        };
        if let Dynamics::Physical(mechanics) = &mut copy.dynamics {
            let rims = mechanics
                .panels
                .iter_mut()
                .filter_map(|it| if let Place::Roof { rim } = &mut it.place { Some(rim) } else { None });
            let (loads, axes) =
                (mechanics.lumps.iter_mut().map(|it| &mut it.load), mechanics.pins.iter_mut().map(|it| &mut it.axis));
            loads.chain(axes).chain(rims).for_each(|way| *way = self.direction(*way));
        }
        copy
    }
}
