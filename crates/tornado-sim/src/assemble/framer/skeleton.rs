//! Sharing a plan out among its walls, as the faces of a roof do.
//!
//! Each wall has a *slab*: the strip in front of it, widened along the valley at a concave corner. A place belongs to the
//! nearest wall whose slab it is in. That is Cheng and Vigneron's form of the straight skeleton, with valleys that never
//! end. It takes only the clipping of convex polygons, so no plan can defeat it. It is exact for convex and right-angled
//! plans, and may leave a small step in the roof of another.

use crate::support::polygon::{self, Polygon};
use glam::DVec2;

/// In m².
const SLIVER: f64 = 1e-6;

/// An edge of a plan. Its own axes run along it, and inward.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub start: DVec2,
    pub along: DVec2,
    pub length: f64,
}

impl Side {
    pub fn all(plan: &[DVec2]) -> Vec<Self> {
        let side =
            |[start, end]: [DVec2; 2]| Self { start, along: (end - start).normalize(), length: start.distance(end) };
        polygon::edges(plan).map(side).collect()
    }

    pub fn outward(&self) -> DVec2 {
        self.along.perp()
    }

    pub fn at(&self, own: DVec2) -> DVec2 {
        self.start + self.along * own.x - self.outward() * own.y
    }

    pub fn own(&self, at: DVec2) -> DVec2 {
        DVec2::new((at - self.start).dot(self.along), -(at - self.start).dot(self.outward()))
    }

    /// How far along it the ridge or valley that it shares with a neighbour goes, for each metre inward.
    fn drift(&self, neighbour: &Self, is_gable: bool) -> f64 {
        let across = -self.along.dot(neighbour.outward());
        let ahead = f64::from(!is_gable) - self.outward().dot(neighbour.outward());
        if across.abs() < 1e-9 { 0.0 } else { ahead / across }
    }
}

pub(super) fn neighbours(index: usize, count: usize) -> [usize; 2] {
    [(index + count - 1) % count, (index + 1) % count]
}

struct Slab {
    side: Side,
    /// Of its two ends.
    drifts: [f64; 2],
}

impl Slab {
    fn new(index: usize, sides: &[Side], gables: &[bool]) -> Self {
        let ([before, after], side) = (neighbours(index, sides.len()), sides[index]);
        let [start, end] = [before, after].map(|other| side.drift(&sides[other], gables[other]));
        // At a hip the neighbour's slab cuts it back. A gable has none.
        Self {
            side,
            drifts: [
                if gables[before] { start } else { start.min(0.0) },
                if gables[after] { end } else { end.max(0.0) },
            ],
        }
    }

    /// How far a place in its own axes is within each of its three bounds.
    fn margins(&self, DVec2 { x, y }: DVec2) -> [f64; 3] {
        [x - self.drifts[0] * y, self.side.length + self.drifts[1] * y - x, y]
    }
}

/// For each side, the convex parts of its face in its own axes. A gable has none.
pub(super) fn faces(plan: &[DVec2], gables: &[bool]) -> Vec<Vec<Polygon>> {
    let (sides, [low, high]) = (Side::all(plan), polygon::extremes(plan));
    let slabs = Vec::from_iter((0..sides.len()).map(|index| Slab::new(index, &sides, gables)));
    let face = |index: usize| {
        let (slab, reach) = (&slabs[index], low.distance(high));
        let whole = polygon::rectangle(DVec2::new(-reach, 0.0), DVec2::splat(reach));
        let mut parts = vec![(0..2).fold(whole, |it, end| polygon::clip(&it, |at| slab.margins(at)[end]))];
        // Neighbours take the most, which leaves fewer parts for the rest to cut.
        let others = (1..sides.len())
            .map(|step| if step % 2 == 1 { index + step.div_ceil(2) } else { index + sides.len() - step / 2 });
        for other in others.map(|other| other % sides.len()).filter(|&other| !gables[other]) {
            let tie = if other < index { 1e-9 } else { -1e-9 };
            let margins = |at: DVec2| {
                let theirs = sides[other].own(slab.side.at(at));
                let [start, end, front] = slabs[other].margins(theirs);
                [at.y - theirs.y + tie, front, start, end]
            };
            std::mem::take(&mut parts).into_iter().for_each(|part| subtract(part, margins, &mut parts));
        }
        parts.retain(|part| {
            polygon::area(part) > SLIVER && polygon::contains(plan, slab.side.at(polygon::centroid(part)))
        });
        parts
    };
    (0..sides.len()).map(|index| if gables[index] { Vec::new() } else { face(index) }).collect()
}

/// Adds to `kept` what is left of `part` without the region in which no margin is negative.
fn subtract(part: Polygon, margins: impl Fn(DVec2) -> [f64; 4], kept: &mut Vec<Polygon>) {
    let (first, mut rest) = (kept.len(), part.clone());
    for bound in 0..4 {
        kept.extend(Some(polygon::clip(&rest, |at| -margins(at)[bound])).filter(|it| polygon::area(it) > SLIVER));
        rest = polygon::clip(&rest, |at| margins(at)[bound]);
        if polygon::area(&rest) <= SLIVER {
            kept.truncate(first);
            return kept.push(part);
        }
    }
}

/// The sides that can be gables together, taken from `wanted` in its order.
pub(super) fn choose_gables(plans: [&[DVec2]; 2], wanted: impl Iterator<Item = usize>) -> Vec<bool> {
    let (sides, mut gables) = (Side::all(plans[0]), vec![false; plans[0].len()]);
    for index in wanted {
        let [before, after] = neighbours(index, sides.len());
        let is_convex = |from: usize, to: usize| sides[from].along.perp_dot(sides[to].along) < -0.5;
        let is_end =
            is_convex(before, index) && is_convex(index, after) && sides[before].along.dot(sides[after].along) < -0.5;
        if is_end && !gables[before] && !gables[after] {
            gables[index] = true;
            gables[index] = plans.into_iter().all(|plan| is_closed(plan, &gables));
        }
    }
    gables
}

/// Whether the faces cover the plan, and each gable is a triangle under those of its two neighbours.
fn is_closed(plan: &[DVec2], gables: &[bool]) -> bool {
    let (sides, faces) = (Side::all(plan), faces(plan, gables));
    let covered: f64 = faces.iter().flatten().map(|part| polygon::area(part)).sum();
    let is_triangle = |gable: usize| {
        let edge = [sides[gable].start, sides[gable].at(DVec2::X * sides[gable].length)];
        let mut others = (0..sides.len()).filter(|other| !neighbours(gable, sides.len()).contains(other));
        others.all(|other| {
            faces[other].iter().flatten().all(|&at| polygon::distance_to_edge(edge, sides[other].at(at)) > 0.01)
        })
    };
    (covered + polygon::area(plan)).abs() < 0.01 && (0..sides.len()).filter(|&index| gables[index]).all(is_triangle)
}

/// The plan with each side moved outward, unless that would tangle it or make a spike.
pub(super) fn widened(plan: &[DVec2], by: f64) -> Option<Vec<DVec2>> {
    let sides = Side::all(plan);
    let corner = |index: usize| {
        let [before, own] = [neighbours(index, sides.len())[0], index].map(|side| sides[side].outward());
        Some((before + own) / (1.0 + before.dot(own)))
            .filter(|mitre| mitre.length() < 2.0)
            .map(|it| plan[index] + it * by)
    };
    let wider: Vec<DVec2> = (0..plan.len()).map(corner).collect::<Option<_>>()?;
    let keeps_its_way = polygon::edges(&wider).zip(&sides).all(|([from, to], side)| (to - from).dot(side.along) > 0.02);
    (keeps_its_way && polygon::self_crossing(&wider, 0.01).is_none()).then_some(wider)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{scene::plan_of, support::random::Random};

    /// By the face that it is in.
    fn depths_at(plan: &[DVec2], faces: &[Vec<Polygon>], at: DVec2) -> Vec<f64> {
        let own = Side::all(plan).into_iter().map(|side| side.own(at)).zip(faces);
        own.filter(|(own, face)| face.iter().any(|part| polygon::contains(part, *own))).map(|(own, _)| own.y).collect()
    }

    fn star(random: &mut Random) -> Vec<[f64; 2]> {
        let count = 3 + random.below(25);
        let turn = |index: usize| DVec2::from_angle(index as f64 / count as f64 * std::f64::consts::TAU);
        (0..count).map(|index| (turn(index) * random.between(4.0, 15.0)).into()).collect()
    }

    /// Columns side by side, on a grid that makes many walls line up.
    fn steps(random: &mut Random) -> Vec<[f64; 2]> {
        let (mut front, mut back, mut x) = (Vec::new(), Vec::new(), 0.0);
        for _ in 0..1 + random.below(5) {
            let [wide, ahead, behind] = [(); 3].map(|()| 2.0 * (1 + random.below(4)) as f64);
            front.extend([[x, ahead], [x + wide, ahead]]);
            back.extend([[x, -behind], [x + wide, -behind]]);
            x += wide;
        }
        front.into_iter().chain(back.into_iter().rev()).collect()
    }

    #[test]
    fn every_place_in_a_plan_is_under_one_face_and_a_right_angled_roof_has_no_step() {
        let mut random = Random::new(1);
        for case in 0..300 {
            let plan = plan_of(&if case % 2 == 0 { steps(&mut random) } else { star(&mut random) }).unwrap();
            let gables = choose_gables([&plan, &plan], 0..if case % 4 < 2 { plan.len() } else { 0 });
            let (faces, [low, high]) = (faces(&plan, &gables), polygon::extremes(&plan));
            for _ in 0..100 {
                let at = DVec2::new(random.between(low.x, high.x), random.between(low.y, high.y));
                let [here, beside] = [at, at + DVec2::new(0.2, 0.13)].map(|at| depths_at(&plan, &faces, at));
                assert_eq!(here.len(), usize::from(polygon::contains(&plan, at)), "{at} in {plan:?}");
                if let ([here], [beside], 0) = (&here[..], &beside[..], case % 2) {
                    assert!((here - beside).abs() < 0.25, "a step at {at} in {plan:?} with {gables:?}");
                }
            }
        }
    }
}
