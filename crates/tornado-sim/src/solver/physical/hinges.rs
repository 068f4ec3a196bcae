//! A joint of a damaged frame tears when what it holds has turned far about it.
//!
//! So whatever topples, or swings down, soon becomes debris, and can hit things. Frames meet no other frames.

use crate::{
    model::{Island, Mechanics},
    solver::State,
};

/// The cosine of the turn at which a joint tears, 20°, and of that from which other bars there go with it, 6°.
const TEARING: f32 = 0.94;
const FOLLOWING: f32 = 0.9945;
/// A bar turns about an end that has moved less than this share of what the other has.
const STEADY: f32 = 0.35;
/// In metres. A shorter bar, such as a fastener, has no direction to speak of.
const SHORTEST: f32 = 0.1;

/// The bars that come off their joints, each with the end that does, in order.
pub(super) fn torn_ends(island: &Island, mechanics: &Mechanics, state: &State) -> Vec<(usize, usize)> {
    let frame = HingeFrame { island, mechanics, state };
    let (mut hinges, mut toppled) = (Vec::new(), Vec::new());
    for bar in (0..island.bars()).filter(|&bar| frame.has_turned(bar, TEARING)) {
        hinges.extend(frame.hinge(bar).map(|end| state.bars[bar].ends[end]));
        toppled.extend(state.bars[bar].ends);
    }
    if toppled.is_empty() {
        return Vec::new();
    }
    hinges.sort_unstable();
    toppled.sort_unstable();
    let is_among = |points: &[u32], bar: usize, end: usize| points.binary_search(&state.bars[bar].ends[end]).is_ok();
    let mut torn = Vec::new();
    for bar in (0..island.bars()).filter(|&bar| state.bars[bar].awake) {
        let Some(panel) = island.patches().panel_of[bar] else {
            if frame.is_wire(bar) {
                torn.extend((0..2).filter(|&end| is_among(&toppled, bar, end)).map(|end| (bar, end)));
            } else if frame.has_turned(bar, FOLLOWING) {
                torn.extend(frame.hinge(bar).filter(|&end| is_among(&hinges, bar, end)).map(|end| (bar, end)));
            }
            continue;
        };
        // A panel's own bars never split. Its fastener has its end a on the corner, and lets go at the other.
        if is_among(&hinges, bar, 0) && mechanics.panels[panel as usize].fasteners.contains(&(bar as u32)) {
            torn.push((bar, 1));
        }
    }
    torn
}

struct HingeFrame<'a> {
    island: &'a Island,
    mechanics: &'a Mechanics,
    state: &'a State,
}

impl HingeFrame<'_> {
    fn is_wire(&self, bar: usize) -> bool {
        self.island.rest[bar] >= SHORTEST && self.mechanics.rods[bar].is_wire()
    }

    fn has_turned(&self, bar: usize, cosine: f32) -> bool {
        let (link, [a, b]) = (&self.state.bars[bar], self.island.topology.ends[bar]);
        link.awake && self.island.rest[bar] >= SHORTEST && {
            let (now, first) = (self.state.span(link), self.island.start[b as usize] - self.island.start[a as usize]);
            let along = now.dot(first);
            along * along.abs() < cosine * cosine * now.length_squared() * first.length_squared() && !self.is_wire(bar)
        }
    }

    /// The end that a bar has turned about, if either has stayed.
    fn hinge(&self, bar: usize) -> Option<usize> {
        let moved = [0, 1].map(|end| {
            let (now, first) = (self.state.bars[bar].ends[end], self.island.topology.ends[bar][end]);
            self.state.points[now as usize].now.distance(self.island.start[first as usize])
        });
        (0..2).find(|&end| moved[end] < STEADY * moved[1 - end])
    }
}
