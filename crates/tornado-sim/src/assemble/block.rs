//! Buildings that are not modelled: walls and a flat roof that nothing moves.

use super::builder::{Builder, Colour, GROUND, PlaneAxes};
use crate::{
    model::{Component, ComponentKind, Depth, FailureMode, Monolith, Part, Surface},
    support::polygon::{self, Polygon},
};
use glam::{DVec2, DVec3};

/// In metres: the thickness of walls and roof, and how far each stops short of the next, so that no two faces coincide.
const THICKNESS: f64 = 0.4;
const SEAM: f64 = 0.01;
/// From one window to the next along a wall, as [`Surface::Facade`] has them.
const BAY: f64 = 3.0;
/// A box with a half-side this small is drawn as a wire.
const SLIVER: f32 = 0.02;
const PARAPET: f64 = 0.3;
const ROOF: Colour = [0.47, 0.47, 0.48];

pub(super) fn raise(builder: &mut Builder, block: &Monolith) {
    let surface = if block.has_windows { Surface::Facade } else { Surface::Concrete };
    for ring in &block.rings {
        for [from, to] in polygon::edges(&Vec::from_iter(ring.iter().copied().map(DVec2::from))) {
            let [start, way] = [from, to - from].map(|at| DVec3::new(at.x, 0.0, at.y));
            let face = polygon::rectangle(DVec2::new(SEAM, -block.drop), DVec2::new(way.length() - SEAM, block.height));
            let wall = Component::sheet(&PlaneAxes::new(start, way, DVec3::Y), &[face], THICKNESS);
            let Some(mut wall) = wall else { continue };
            wall.look.pattern.x = ((way.length() / BAY).floor() - 1.0) as f32 % 2.0 * (BAY / 2.0) as f32;
            add(builder, wall.painted(surface, block.colour, Depth::Outside));
        }
    }
    lay_roof(builder, block);
}

/// In squares, which boxes fit.
fn lay_roof(builder: &mut Builder, block: &Monolith) {
    let plane = PlaneAxes::new(DVec3::Y * (block.height - PARAPET), DVec3::X, DVec3::NEG_Z);
    let own = |triangle: &[[f64; 2]; 3]| {
        polygon::counter_clockwise(Polygon::from_iter(triangle.map(|[x, z]| DVec2::new(x, -z))))
    };
    for cell in polygon::in_squares(&Vec::from_iter(block.roof.iter().map(own)), 6.0, 1600.0) {
        let slab = Component::sheet(&plane, &cell, THICKNESS);
        slab.into_iter().for_each(|slab| add(builder, slab.painted(Surface::Gravel, ROOF, Depth::Outside)));
    }
}

fn add(builder: &mut Builder, part: Component) {
    if part.half.min_element() > SLIVER {
        builder.add(
            GROUND,
            Component { make: ComponentKind::Block, part: Part::Foundation, failure_mode: FailureMode::Stays, ..part },
        );
    }
}
