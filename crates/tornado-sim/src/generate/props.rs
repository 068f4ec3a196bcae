//! Hidden bars that hold a frame up under the `verlet` solver, whose one pass leaves long paths of load soft.

use crate::model::{Frame, Member, Part, Role};

/// Each point stands on this many props, which fix it in every direction.
const LEGS: usize = 4;

/// Ties each of `joints` straight to the nearest of `feet`, which are anchors.
pub(crate) fn prop(frame: &mut Frame, joints: impl IntoIterator<Item = u32>, feet: &[u32]) {
    let mut feet = feet.to_vec();
    for joint in joints {
        let distance = |foot: &u32| frame.at(*foot).distance_squared(frame.at(joint));
        feet.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let prop = |&foot| Member { ends: [foot, joint], role: Role::Brace, part: Part::Other, ..Member::default() };
        frame.members.extend(feet.iter().take(LEGS).map(prop));
    }
}

/// Props every joint of a building's roof trusses.
pub(crate) fn prop_roof(frame: &mut Frame) {
    let trusses = frame.members.iter().filter(|member| member.part == Part::Truss);
    let joints: std::collections::BTreeSet<u32> = trusses.flat_map(|member| member.ends).collect();
    let feet: Vec<u32> = (0..).zip(&frame.joints).filter(|(_, joint)| joint.anchored).map(|(foot, _)| foot).collect();
    prop(frame, joints, &feet);
}
