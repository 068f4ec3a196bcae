//! The sum of all the winds at some points, for any lanes. It must round as the plain solver's does.

use super::{Field, WindField};
use crate::lanes::{Real, V3};
use glam::{DVec2, Vec3};

pub(crate) struct WindSum<F> {
    /// From the winds that push, and have no velocity, in newtons.
    pub force: V3<F>,
    /// From the `vortex` and `straight` winds.
    pub velocity: V3<F>,
    /// How far the pressure is below normal, in pascals.
    pub pressure_drop: F,
    /// 1 within the reach of any of those, and 0 elsewhere. `None` if that is 0 in every lane.
    pub in_flow: Option<F>,
}

/// Where each wind's centre is, measured from the same origin as the points.
pub(crate) trait Centres<F: Real> {
    fn of(&self, token: F::Token, index: usize, wind: &WindField) -> [F; 2];
}

/// For points that all have one origin.
pub(crate) struct Origin(pub DVec2);

impl<F: Real> Centres<F> for Origin {
    #[inline(always)]
    fn of(&self, token: F::Token, _: usize, wind: &WindField) -> [F; 2] {
        let [x, z] = wind.centre_from(self.0);
        [F::splat(token, x), F::splat(token, z)]
    }
}

/// `keys` are the points' identities after [`scramble`](crate::lanes::scramble).
///
/// Pushes and flows have a loop each, as together they need more registers than there are.
#[inline(always)]
pub(crate) fn sum<F: Real>(
    winds: &[WindField],
    centres: &impl Centres<F>,
    position: V3<F>,
    keys: F::Words,
    mass: F,
) -> WindSum<F> {
    let token = mass.token();
    let mut total = V3::splat(token, Vec3::ZERO);
    for (index, wind) in winds.iter().enumerate() {
        let centre = centres.of(token, index, wind);
        if !wind.drags()
            && wind.may_reach(centre, position)
            && let Some(force) = wind.push(centre, position, keys, mass)
        {
            total = total + force;
        }
    }
    with_flows(total, winds, centres, position)
}

/// Joins the winds that have a velocity to the `force` of those that push.
#[inline(always)]
pub(crate) fn with_flows<F: Real>(
    force: V3<F>,
    winds: &[WindField],
    centres: &impl Centres<F>,
    position: V3<F>,
) -> WindSum<F> {
    let (token, zero) = (force.x.token(), force.x.constant(0.0));
    let mut sum = WindSum { force, velocity: V3::splat(token, Vec3::ZERO), pressure_drop: zero, in_flow: None };
    for (index, wind) in winds.iter().enumerate() {
        let field = match &wind.field {
            Field::Vortex(field) => field,
            Field::Straight(field) if wind.range > 0.0 => {
                (sum.velocity, sum.in_flow) = (sum.velocity + field.at(position.y), Some(zero.constant(1.0)));
                continue;
            }
            _ => continue,
        };
        let centre = centres.of(token, index, wind);
        if wind.range > 0.0 && wind.may_reach(centre, position) {
            let flow = field.flow(centre, position);
            sum.velocity = sum.velocity + flow.velocity;
            sum.pressure_drop = sum.pressure_drop + flow.pressure_drop;
            sum.in_flow =
                Some(F::select(field.holds(centre, position), zero.constant(1.0), sum.in_flow.unwrap_or(zero)));
        }
    }
    sum
}

impl<F: Real> WindSum<F> {
    /// What it does to `verlet` points, which count as 1 kg, and which moved by `step` in the last tick.
    #[inline(always)]
    pub fn acceleration(&self, step: V3<F>) -> V3<F> {
        let Some(in_flow) = self.in_flow else { return self.force };
        let in_flow = in_flow.constant(0.0).less(in_flow);
        if F::bits(in_flow, 0) == 0 {
            return self.force;
        }
        V3::select(in_flow, super::with_point_drag(self.force, self.velocity, step), self.force)
    }
}
