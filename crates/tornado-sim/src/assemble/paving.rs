//! Streets, drives, water and the floors of woods. They are for the eye alone.

use super::builder::{Builder, GROUND, PlaneAxes};
use crate::{
    model::{Component, Cover, Depth, FailureMode, Part, Strip, Surface},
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
            let plane = PlaneAxes::new(from - up * up.dot(from - a), ahead.cross(up), ahead);
            // The inside of a sharp bend folds over.
            let Some(mut sheet) = flat_sheet(&plane, &corners).filter(|_| up.y > 0.0) else { continue };
            sheet.look.pattern.y += along as f32;
            builder.add(GROUND, sheet.painted(surface, colour, Depth::Outside));
        }
        along += ahead.length();
    }
}

pub(super) fn spread(builder: &mut Builder, cover: Cover, facets: &[[[f64; 3]; 3]]) {
    let (surface, colour) = match cover {
        Cover::Litter => (Surface::Gravel, [0.27, 0.31, 0.17]),
        Cover::Paved => (Surface::Gravel, [0.33, 0.33, 0.34]),
        Cover::Water => (Surface::Water, [0.16, 0.27, 0.34]),
    };
    for corners @ [a, b, c] in facets.iter().map(|facet| facet.map(DVec3::from)) {
        let up = (b - a).cross(c - a).normalize_or(DVec3::Y);
        // Every plane starts over the same place, so that the pattern runs on.
        let plane = PlaneAxes::new(up * up.dot(a), DVec3::X.reject_from_normalized(up), up.cross(DVec3::X));
        let sheet = flat_sheet(&plane, &corners).map(|sheet| sheet.painted(surface, colour, Depth::Outside));
        sheet.into_iter().for_each(|sheet| _ = builder.add(GROUND, sheet));
    }
}

fn flat_sheet(plane: &PlaneAxes, corners: &[DVec3]) -> Option<Component> {
    let own = |at: &DVec3| DVec2::new((at - plane.origin).dot(plane.x), (at - plane.origin).dot(plane.y));
    let sheet = Component::sheet(plane, &[Polygon::from_iter(corners.iter().map(own))], 0.001)?;
    Some(Component { part: Part::Foundation, ..sheet.intangible(FailureMode::Stays) })
}
