//! How a `vortex` carries its funnel's cubes: they go where the air goes.

use super::vortex::Field;
use crate::{
    lanes::{Real, V3, Vector},
    support::time::TICK_SECONDS,
};
use glam::DVec3;

/// A cube that gets this high, as a share of the top, starts again. By then it has flared out with the updraft.
const CEILING: f32 = 0.9;
/// Likewise one this many core radii from the axis, or most of the way to the reach.
const FURTHEST: f32 = 3.0;
const MOST_OF_REACH: f32 = 0.8;

/// A cube's place after a tick, by the midpoint rule, and whether it starts again there. The lower it starts, the
/// closer to the axis it rises, so `spread` (0 to 1) sets that.
#[inline(always)]
pub(super) fn carry<F: Real>(field: &Field, centre: [F; 2], at: V3<F>, spread: F) -> (V3<F>, F::Mask) {
    let tick = spread.constant(TICK_SECONDS as f32);
    let halfway = at + field.flow(centre, at).velocity.scaled(tick * 0.5);
    let next = at + field.flow(centre, halfway).velocity.scaled(tick);
    let next = V3 { y: next.y.abs(), ..next };

    let [x, z] = field.offset(centre, next);
    let (distance, furthest) = ((x * x + z * z).sqrt(), FURTHEST.min(MOST_OF_REACH * field.edge.sqrt()));
    let strayed = (distance * furthest.recip()).at_least(next.y * (CEILING * field.height).recip());
    let again = spread.constant(1.0).less(strayed);
    let out = ((spread * -0.3 + 0.8) * (furthest * field.core_radius)).over(distance);
    let y = (spread * 0.95 + 0.05) * (0.7 * field.inflow_depth).min(0.3 * field.height);
    (V3::select(again, V3 { x: centre[0] + x * out, y, z: centre[1] + z * out }, next), again)
}

/// A place in the column for a new cube, measured from the foot of the axis. The three shares run from 0 to 1.
pub(super) fn birthplace(core_radius: f64, height: f64, [turn, up, spread]: [f64; 3]) -> DVec3 {
    let ((sin, cos), radius) = (libm::sincos(turn * std::f64::consts::TAU), (0.2 + 0.8 * spread) * core_radius);
    DVec3::new(radius * cos, up * up * f64::from(CEILING) * height, radius * sin)
}
