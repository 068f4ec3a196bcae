//! Fences of boards, which go over a bay at a time.

use super::builder::{Builder, Colour, GROUND, PlaneAxes};
use crate::{
    model::{Component, Connection, Depth, Exposure, NO_JOINT, Part, Surface, fitting::Bay},
    support::polygon::Polygon,
};
use glam::{DVec2, DVec3};

/// The side of a post, in metres, and the moment that snaps a weathered one, in N·m.
const POST: f64 = 0.09;
const POST_STRENGTH: f64 = 2200.0;
/// In kg/m², in pascals, and in joules.
const BOARDS: f32 = 11.0;
const NAILS: f64 = 2500.0;
const TOUGHNESS: f32 = 90.0;
/// So many bays share a station.
const STATION_BAYS: usize = 3;

pub(super) fn build(builder: &mut Builder, posts: &[[f64; 3]], height: f64, colour: Colour) {
    let bays = posts.windows(2).map(|feet| Bay { feet: [feet[0], feet[1]], height, solidity: 1.0 });
    build_bays(builder, &Vec::from_iter(bays), colour);
}

pub(super) fn build_bays(builder: &mut Builder, bays: &[Bay], colour: Colour) {
    let weathering = builder.scatter(0.2);
    for (index, &Bay { feet, height, solidity }) in bays.iter().enumerate() {
        let [from, to] = feet.map(DVec3::from);
        if index % STATION_BAYS == 0 {
            builder.layout.stations.push((to + DVec3::Y * height).as_vec3());
        }
        let moment = (POST_STRENGTH * weathering * builder.scatter(0.25)) as f32;
        let section = builder.section(GROUND, Connection::Stem { base: from.midpoint(to).as_vec3(), moment }, from);
        let (plane, joints) = (PlaneAxes::new(from, (to - from).with_y(0.0), DVec3::Y), [builder.joint(), NO_JOINT]);
        let far = DVec2::new((to - from).dot(plane.x), to.y - from.y);
        for foot in [DVec2::X * POST / 2.0, far].into_iter().take(if index + 1 == bays.len() { 2 } else { 1 }) {
            let ends = [0.0, height + 0.05].map(|up| plane.at(foot + DVec2::Y * up, -0.03 - POST / 2.0));
            let post = builder.timber(ends, POST, Part::Frame, joints).painted(Surface::Wood, colour, Depth::Outside);
            builder.add(section, post);
        }
        for [left, right] in [[0.0, 0.5], [0.5, 1.0]].map(|shares| shares.map(|share| far * share)) {
            let outline = Polygon::from_slice(&[left, right, right + DVec2::Y * height, left + DVec2::Y * height]);
            let Some(boards) = Component::sheet(&plane, &[outline], 0.03) else { continue };
            let boards = Component { area: boards.area * solidity as f32, ..boards };
            let (mass, hold) = (BOARDS * boards.area, (NAILS * builder.scatter(0.3)) as f32 * boards.area);
            let (boards, exposure) = (boards.painted(Surface::Planks, colour, Depth::Outside), Exposure::Plate);
            builder.add(
                section,
                Component { part: Part::Wall, exposure, mass, hold, toughness: TOUGHNESS, joints, ..boards },
            );
        }
    }
}
