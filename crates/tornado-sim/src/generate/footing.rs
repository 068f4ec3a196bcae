//! Standing frames on uneven ground.

use crate::{
    contact::Land,
    model::{Footing, Frame},
    support::sets::Sets,
};
use glam::Vec3Swizzles;

/// An anchor within this many metres of y = 0 was meant to be on the ground.
const ON_GROUND: f64 = 0.01;

/// Raises a frame that was built on y = 0.
pub(crate) fn stand(frame: &mut Frame, land: &Land) {
    if !land.lifts || frame.footing == Footing::Fitted {
        return;
    }
    let span = |frame: &Frame, [a, b]: [u32; 2]| frame.joints[a as usize].at.distance(frame.joints[b as usize].at);
    let given = frame.members.iter().enumerate().filter(|(_, member)| member.rest.is_some());
    let spans: Vec<(usize, f64)> = given.map(|(bar, member)| (bar, span(frame, member.ends))).collect();
    match frame.footing {
        Footing::Draped => frame.joints.iter_mut().for_each(|joint| joint.at = land.above_ground(joint.at)),
        footing => keep_level(frame, footing == Footing::Level, land),
    }
    // A bar that was given a rest length keeps its strain.
    for (bar, before) in spans.into_iter().filter(|&(_, before)| before > 0.0) {
        let growth = (span(frame, frame.members[bar].ends) / before) as f32;
        frame.members[bar].rest.iter_mut().for_each(|rest| *rest *= growth);
    }
}

/// Each island, or else the frame `as_one`, keeps its shape and rests on the highest ground under it. Its feet reach
/// down to the rest, unless panels are fitted to them.
fn keep_level(frame: &mut Frame, as_one: bool, land: &Land) {
    let mut islands = Sets::default();
    islands.reset(frame.joints.len());
    frame.members.iter().for_each(|member| _ = islands.join(member.ends[0], member.ends[1]));
    let mut whole_of = |joint: u32| if as_one { 0 } else { islands.root(joint) as usize };
    let mut lifts = vec![f64::NEG_INFINITY; frame.joints.len()];
    for (index, joint) in (0..).zip(&frame.joints).filter(|(_, joint)| !joint.peg) {
        let lift = &mut lifts[whole_of(index)];
        *lift = lift.max(land.height(joint.at.xz()));
    }
    for (index, joint) in (0..).zip(&mut frame.joints) {
        let is_foot = joint.anchored && !joint.peg && joint.at.y.abs() <= ON_GROUND && frame.panels.is_empty();
        joint.at.y += if is_foot { land.height(joint.at.xz()) } else { lifts[whole_of(index)] };
    }
}
