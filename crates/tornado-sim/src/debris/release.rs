//! Whatever is no longer joined to an anchor leaves its frame, as rigid pieces.

use super::{Debris, collider::Motion, island_reader::IslandReader};
use crate::{
    model::{Cause, Island, Mechanics, Panel, Reason},
    scene::Scene,
    solver::{Break, State, cut},
    support::sets::Sets,
};

impl Debris {
    /// Returns whether `state` has changed. Fasteners that give way with this go into `breaks`.
    pub(super) fn release(
        &mut self,
        scene: &Scene,
        island: &Island,
        state: &mut State,
        tick: u64,
        breaks: &mut Vec<Break>,
    ) -> bool {
        let Some(mechanics) = island.dynamics.mechanics() else { return false };
        let earlier = breaks.len();
        self.tear_off_hanging_panels(island, mechanics, state, tick, breaks);
        let freed = freed_bars(island, state);
        let reading = IslandReader { scene, island, mechanics, state };
        let mut joints = pinned_joints(&reading, &freed);
        let mut parts = self.add_timbers(&reading, &freed, &mut joints);
        self.add_patches(&reading, &freed, &mut joints, &mut parts);
        self.wreckage.gather(&parts, None);
        freed.iter().for_each(|&bar| state.set_loose(bar));
        !freed.is_empty() || breaks.len() > earlier
    }

    /// One fastener cannot hold a panel, and neither can a panel that is mostly holes hold on.
    fn tear_off_hanging_panels(
        &self,
        island: &Island,
        mechanics: &Mechanics,
        state: &mut State,
        tick: u64,
        breaks: &mut Vec<Break>,
    ) {
        for (index, panel) in mechanics.panels.iter().enumerate() {
            let holding: Vec<u32> = holding(panel, island, state).collect();
            let holes = self.holes.of(island).get(index).map_or(0, |holes| holes.count_ones() as usize);
            if holding.len() == 1 || 2 * holes > island.patches().of(index).len() {
                let reason = Reason { cause: Cause::Unsupported, force: 0.0 };
                holding.into_iter().for_each(|bar| breaks.extend(cut(island, state, bar as usize, tick, reason)));
            }
        }
    }

    fn add_timbers(&mut self, reading: &IslandReader, freed: &[usize], joints: &mut Sets) -> Vec<(u32, Motion)> {
        let add = |&bar: &usize| {
            let (block, motion) = reading.timber(bar);
            // A length of wire is not stiff, so it is not rigid with anything.
            let ends = reading.state.bars[bar]
                .ends
                .map(|end| if reading.mechanics.rods[bar].is_wire() { u32::MAX } else { joints.root(end) });
            (self.wreckage.add(block, ends), motion)
        };
        freed.iter().filter(|&&bar| reading.is_timber(bar)).map(add).collect()
    }

    /// Each patch is joined to the others of its panel, and to the frame at the nearest fastener that holds.
    fn add_patches(
        &mut self,
        reading: &IslandReader,
        freed: &[usize],
        joints: &mut Sets,
        parts: &mut Vec<(u32, Motion)>,
    ) {
        let IslandReader { island, state, .. } = reading;
        for (index, panel) in reading.mechanics.panels.iter().enumerate() {
            let is_freed = |&first: &u32| freed.binary_search(&(first.saturating_sub(1) as usize)).is_ok();
            if !panel.fasteners.first().is_some_and(is_freed) {
                continue;
            }
            let held: Vec<u32> = holding(panel, island, state).map(|bar| state.bars[bar as usize].ends[1]).collect();
            for (block, motion) in reading.patches(index, self.holes.of(island).get(index).copied().unwrap_or(0)) {
                let distance = |&point: &u32| island.to_world(state.points[point as usize].now).distance(motion.centre);
                let nearest = held.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
                let ends = [panel.corners[0], nearest.map_or(u32::MAX, |&point| joints.root(point))];
                parts.push((self.wreckage.add(block, ends), motion));
            }
        }
    }
}

fn holding(panel: &Panel, island: &Island, state: &State) -> impl Iterator<Item = u32> {
    let holds = |&bar: &u32| {
        let link = state.bars[bar as usize];
        !link.is_loose && link.ends == island.topology.ends[bar as usize]
    };
    panel.fasteners.iter().copied().filter(holds)
}

/// The bars that no anchor holds, and that are still in the frame.
fn freed_bars(island: &Island, state: &State) -> Vec<usize> {
    let mut sets = Sets::default();
    sets.reset(state.points.len());
    state.bars.iter().for_each(|link| _ = sets.join(link.ends[0], link.ends[1]));
    let mut is_held = vec![false; state.points.len()];
    (0..island.points() as u32)
        .filter(|&it| island.is_anchor(it))
        .for_each(|it| is_held[sets.root(it) as usize] = true);
    let is_freed = |&bar: &usize| !state.bars[bar].is_loose && !is_held[sets.root(state.bars[bar].ends[0]) as usize];
    (0..state.bars.len()).filter(is_freed).collect()
}

/// Points that a fitting or a brace holds together count as one joint. A panel's fittings are left out.
fn pinned_joints(reading: &IslandReader, freed: &[usize]) -> Sets {
    let mut joints = Sets::default();
    joints.reset(reading.state.points.len());
    for &bar in freed.iter().filter(|&&bar| !reading.is_timber(bar) && reading.island.patches().panel_of[bar].is_none())
    {
        joints.join(reading.state.bars[bar].ends[0], reading.state.bars[bar].ends[1]);
    }
    joints
}
