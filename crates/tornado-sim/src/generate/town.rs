//! The town of the Unity sample.

use super::{Context, Generator, SizeEstimate};
use crate::{
    Files, Result,
    model::{Footing, Frame, Joint, Member},
    scene::Town,
    support::random::Random,
};
use glam::DVec3;
use std::ops::RangeInclusive;

pub(super) const LEVELS: RangeInclusive<usize> = 4..=11;

impl Generator for &Town {
    fn estimate(&self, _: &Files) -> SizeEstimate {
        SizeEstimate::one_frame(expected_bars(self))
    }

    fn frame(&self, _: usize, context: &Context) -> Result<Frame> {
        let mut frame = Frame { footing: Footing::Draped, ..generate(self, context.layout) };
        context.assign_materials(&mut frame, "timber");
        Ok(frame)
    }
}

fn generate(town: &Town, mut random: Random) -> Frame {
    let mut joints = Vec::new();
    for _ in 0..town.towers {
        let foot = DVec3::new(random.between(-45.0, 45.0), 0.0, random.between(-45.0, 45.0));
        joints.extend(tower(foot, LEVELS.start() + random.below(LEVELS.count())));
    }
    for _ in 0..town.litter {
        joints.extend(litter(&mut random));
    }
    join_neighbours(joints)
}

/// Generous: every point within 5 m of a point is a bar, so bars grow with the square of the points.
fn expected_bars(town: &Town) -> u64 {
    let points = u64::from(town.towers) * 23 + u64::from(town.litter) * 2;
    points * points / 300 + points * 5
}

pub(super) fn tower(foot: DVec3, levels: usize) -> impl Iterator<Item = Joint> {
    (0..levels).flat_map(move |level| {
        [(2.0, -2.0), (-2.0, -2.0), (0.0, 2.0)].map(|(x, z)| Joint {
            at: foot + DVec3::new(x, 2.0 * level as f64, z),
            anchored: level == 0,
            peg: false,
        })
    })
}

fn litter(random: &mut Random) -> [Joint; 2] {
    let (x, z) = (random.between(-55.0, 55.0), random.between(-55.0, 55.0));
    let high = DVec3::new(x - random.between(0.1, 0.2), random.between(0.0, 3.0), z + random.between(0.1, 0.2));
    let low = DVec3::new(x + random.between(0.1, 0.2), random.between(0.0, 0.2), z - random.between(0.1, 0.2));
    [Joint { at: high, anchored: false, peg: false }, Joint { at: low, anchored: random.below(10) == 0, peg: false }]
}

/// A bar between every two points that are more than 0.2 m and less than 5 m apart, numbered by their ends.
pub(super) fn join_neighbours(joints: Vec<Joint>) -> Frame {
    let places =
        joints.iter().enumerate().map(|(id, joint)| rstar::primitives::GeomWithData::new(joint.at.to_array(), id));
    let tree = rstar::RTree::bulk_load(places.collect());
    let mut members = Vec::new();
    for (a, joint) in joints.iter().enumerate() {
        let first = members.len();
        let near = tree.locate_within_distance(joint.at.to_array(), 26.0).map(|place| place.data);
        let joined =
            near.filter(|&b| b > a && matches!(joint.at.distance(joints[b].at), gap if gap > 0.2 && gap < 5.0));
        members.extend(joined.map(|b| Member::between(a, b)));
        members[first..].sort_unstable_by_key(|member| member.ends);
    }
    Frame { joints, members, ..Frame::default() }
}
