//! Streets and drives. They are for the eye alone.

use super::builder::{Builder, GROUND, Plane};
use crate::{
    model::{Component, Depth, Fate, Part, Strip, Surface},
    scene::Paving,
    support::polygon::Polygon,
};
use glam::{DVec2, DVec3};

pub(super) fn lay(builder: &mut Builder, paving: Paving, strip: &Strip) {
    let (surface, colour) = match paving {
        _ if strip.is_border => (Surface::Concrete, [0.7, 0.69, 0.66]),
        Paving::Town | Paving::Asphalt => (Surface::Asphalt, [0.27, 0.27, 0.29]),
        Paving::Concrete => (Surface::Concrete, [0.66, 0.65, 0.62]),
        Paving::Gravel => (Surface::Gravel, [0.6, 0.55, 0.46]),
    };
    let mut along = strip.start;
    for pair in strip.ribs.windows(2) {
        let [[a, b], [d, c]] = [pair[0], pair[1]].map(|rib| rib.map(DVec3::from));
        let (from, ahead) = (a.midpoint(b), c.midpoint(d) - a.midpoint(b));
        let is_flat = (b - a).cross(d - a).normalize_or_zero().dot(c - a).abs() < 1e-3;
        for corners in if is_flat { vec![vec![a, b, c, d]] } else { vec![vec![a, b, c], vec![a, c, d]] } {
            let up = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or(DVec3::Y);
            let plane = Plane::new(from - up * up.dot(from - a), ahead.cross(up), ahead);
            let own = |at: &DVec3| DVec2::new((at - plane.origin).dot(plane.x), (at - plane.origin).dot(plane.y));
            let outline = Polygon::from_iter(corners.iter().map(own));
            // The inside of a sharp bend folds over.
            let Some(mut sheet) = Component::sheet(&plane, &[outline], 0.001).filter(|_| up.y > 0.0) else { continue };
            sheet.look.pattern.y += along as f32;
            let sheet = sheet.painted(surface, colour, Depth::Outside).intangible(Fate::Stays);
            builder.add(GROUND, Component { part: Part::Foundation, ..sheet });
        }
        along += ahead.length();
    }
}
