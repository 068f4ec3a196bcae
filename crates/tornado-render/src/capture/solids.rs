//! Rigid bodies and debris, and the fixed things that they meet: walls, the floor and the pads on it.

use std::sync::Arc;

use glam::DVec3;
use tornado_sim::scene::Shape;
use tornado_sim::{Fragment, World};

use crate::frame::Frame;
use crate::frame::paint::{Finish, Paint};
use crate::frame::solids::{HullInstances, Mesh, SolidInstance};
use crate::view::palette::{self, Colouring, Rgb};

/// A floor with edges is drawn as a slab that stands this many metres above the ground.
pub(crate) const FLOOR_HEIGHT: f64 = 6.0;
const CONCRETE: Rgb = [62, 68, 78];
const WALL: Rgb = [122, 124, 128];
const PAD_HEIGHT: f64 = 0.02;

/// Replaces a frame's solids and hulls. Bodies are kept if their bounds pass `is_needed`.
pub(crate) fn read(
    world: &World,
    origin: DVec3,
    colouring: Colouring,
    is_needed: impl Fn([DVec3; 2]) -> bool,
    Frame { solids, hulls, .. }: &mut Frame,
) {
    solids.iter_mut().for_each(Vec::clear);
    hulls.clear();
    for body in world.bodies() {
        let (centre, margin) = (DVec3::from(body.position), f64::from(body.size) + 3.0);
        if is_needed([centre - margin, centre + margin]) {
            let instance = SolidInstance::body(&body, origin, colouring);
            match (world.body_hull(body.id), hulls.last_mut()) {
                (None, _) => solids[mesh_of(body.shape) as usize].push(instance),
                (Some(hull), Some(last)) if *hull == last.hull => last.instances.push(instance),
                (Some(hull), _) => hulls.push(HullInstances { hull: Arc::clone(hull), instances: vec![instance] }),
            }
        }
    }
    let is_shown = |fragment: &Fragment| {
        let (centre, margin) = (DVec3::from(fragment.position), f64::from(fragment.extents[1]) + 3.0);
        fragment.drawn
            && world.component_as_built(fragment.id.bar()).is_none()
            && is_needed([centre - margin, centre + margin])
    };
    let fragments = world.fragments().filter(is_shown).map(|fragment| SolidInstance::fragment(&fragment, origin));
    solids[Mesh::Cube as usize].extend(fragments.chain(fixtures(world, origin)));
}

fn mesh_of(shape: Shape) -> Mesh {
    match shape {
        Shape::Sphere => Mesh::Sphere,
        Shape::Cylinder => Mesh::Cylinder,
        Shape::Capsule => Mesh::Capsule,
        _ => Mesh::Cube,
    }
}

fn fixtures(world: &World, origin: DVec3) -> impl Iterator<Item = SolidInstance> {
    let slab = move |[x, z]: [f64; 2], bottom: f64, size: DVec3, paint| {
        SolidInstance::block(DVec3::new(x, bottom, z) - origin, size, 0.0, paint)
    };
    let walls = world.walls().iter().map(move |wall| {
        SolidInstance::block(
            DVec3::from(wall.at) - origin,
            wall.size.into(),
            wall.yaw,
            Paint::new(WALL, Finish::Natural),
        )
    });
    let pads = world.pads().flat_map(move |pad| {
        // On a slope it is a level terrace.
        let corners = [[-0.6, -0.6], [-0.6, 0.6], [0.6, -0.6], [0.6, 0.6], [0.0; 2]];
        let heights =
            corners.map(|[x, z]| world.ground_height([pad.centre[0] + x * pad.width, pad.centre[1] + z * pad.width]));
        let [low, high] = [f64::min, f64::max].map(|pick| heights.into_iter().fold(heights[0], pick));
        let square = |width: f64, height: f64, colour| {
            slab(pad.centre, low, DVec3::new(width, high - low + height, width), Paint::new(colour, Finish::Coded))
        };
        [
            square(pad.width, PAD_HEIGHT, [255; 3]),
            square(1.15 * pad.width, PAD_HEIGHT / 2.0, palette::bytes(pad.colour)),
        ]
    });
    let floor = world.scene().floor.iter().filter(|_| world.ground().is_none()).map(move |floor| {
        let size = DVec3::new(floor.size[0], FLOOR_HEIGHT, floor.size[1]);
        slab(floor.centre, -FLOOR_HEIGHT, size, Paint::new(CONCRETE, Finish::Paved))
    });
    walls.chain(pads).chain(floor)
}
