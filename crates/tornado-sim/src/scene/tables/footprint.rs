//! Making a building's plan of the outline that a user gives.

use crate::support::polygon;
use glam::DVec2;

/// As given, and once those that make no corner have been dropped.
pub(super) const MOST_POINTS: usize = 2000;
const MOST_CORNERS: usize = 100;
/// In m², and in metres along x or z.
const AREAS: [f64; 2] = [2.0, 10_000.0];
const LONGEST: f64 = 300.0;
/// In metres. A point this near to the line between its neighbours is no corner.
const STRAIGHT: f64 = 0.03;

/// The corners, as x and z, in the order that has each wall's outside at its `perp`. The error is the cause.
pub(crate) fn plan_of(outline: &[[f64; 2]]) -> Result<Vec<DVec2>, String> {
    let mut corners = without_bulges(outline.iter().copied().map(DVec2::from).collect(), STRAIGHT);
    if corners.len() > MOST_CORNERS {
        return Err(format!("it has {} corners, and the limit is {MOST_CORNERS}; simplify it", corners.len()));
    }
    if let Some([[a, b], [c, d]]) = polygon::self_crossing(&corners, STRAIGHT / 3.0) {
        return Err(format!(
            "it crosses itself: the wall from {a} to {b} meets that from {c} to {d}; list its corners in order"
        ));
    }
    let (area, [low, high], [least, most]) = (polygon::area(&corners), polygon::extremes(&corners), AREAS);
    if corners.len() < 3 {
        return Err("it has no area; give three or more corners that are not in a line, in metres".into());
    } else if area.abs() < least {
        return Err(format!(
            "its area is {:.2} m², and the least is {least} m²; give its corners in metres",
            area.abs()
        ));
    } else if !(area.abs() <= most && (high - low).max_element() <= LONGEST) {
        let [wide, deep] = (high - low).to_array();
        return Err(format!("it is {wide:.0} by {deep:.0} m, and the limits are {most} m² and {LONGEST} m across"));
    }
    if area > 0.0 {
        corners.reverse();
    }
    Ok(corners)
}

/// Drops the flattest point for as long as it bulges by less than `least` metres, as Visvalingam does. A repeated one is flat.
pub(crate) fn without_bulges(mut points: Vec<DVec2>, least: f64) -> Vec<DVec2> {
    while points.len() >= 3 {
        let bulge = |index: usize| {
            let [before, own, after] = [points.len() - 1, 0, 1].map(|step| points[(index + step) % points.len()]);
            let longest = before.distance(after).max(own.distance(before)).max(own.distance(after));
            (own - before).perp_dot(after - before).abs() / longest.max(1e-9)
        };
        match (0..points.len()).map(|index| (bulge(index), index)).min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((bulge, index)) if bulge < least => _ = points.remove(index),
            _ => break,
        }
    }
    points
}
