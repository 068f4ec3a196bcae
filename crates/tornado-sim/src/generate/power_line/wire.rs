//! One span of one conductor.

use crate::{
    generate::Context,
    model::{Frame, Member, Part, Rod, UNBREAKABLE},
    scene::MaterialId,
    support::random::scatter,
};
use glam::DVec3;

/// A conductor of 28 mm, in SI units.
const MASS: f64 = 1.6;
const WIDTH: f64 = 0.028;
const STIFFNESS: f64 = 3.5e7;
const STRENGTH: f64 = 60e3;
/// The straight pieces of one span.
pub(super) const LINKS: usize = 6;

/// The place at `share` of the way along a parabola, which is how links of equal weight hang.
pub(super) fn along([start, end]: [DVec3; 2], sag: f64, share: f64) -> DVec3 {
    start.lerp(end, share) - DVec3::Y * (4.0 * sag * share * (1.0 - share))
}

/// Equal spans and sags pull equally on a tower's two sides, whatever their slopes.
pub(super) fn hang(frame: &mut Frame, [from, to]: [u32; 2], sag: f64, material: MaterialId, context: &Context) {
    let (start, end, mut last) = (frame.at(from), frame.at(to), from);
    // Each link is cut short by its stretch, so that the wire starts at rest and does not bounce.
    let pull = MASS * context.scene.gravity * (end.x - start.x) * (end.x - start.x) / (8.0 * sag);
    let strain = if context.is_physical() { pull / STIFFNESS } else { 0.0 };
    for link in 1..=LINKS {
        let at = along([start, end], sag, link as f64 / LINKS as f64);
        let next = if link == LINKS { to } else { frame.add_joint(at, false) };
        let (length, random) = ((end.x - start.x) / LINKS as f64, &mut context.random_for(frame.members.len()));
        let rod = Rod {
            stiffness: (STIFFNESS / length) as f32,
            mass: (MASS * length) as f32,
            drag_area: (WIDTH * length) as f32,
            tension: (STRENGTH * scatter(0.1, random)) as f32,
            compression: UNBREAKABLE,
            sheltered: false,
        };
        let rest = Some((frame.at(last).distance(frame.at(next)) / (1.0 + strain)) as f32);
        let (ends, thickness, material) = ([last, next], Some(0.07), Some(material));
        frame.add_member(Member { ends, rest, thickness, material, part: Part::Other, ..Member::default() }, rod);
        last = next;
    }
}
