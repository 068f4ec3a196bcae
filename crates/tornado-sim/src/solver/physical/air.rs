//! What the air does to bars and panels.

use super::{Node, drag::drag, panels::PanelEnclosure, setup::lump_masses};
use crate::{
    model::{Island, Mechanics},
    solver::{State, Tick},
    wind::{self, AirQuery},
};

/// By panel: what pushes it outward in this tick, in pascals, if it is still in its place.
pub(crate) fn panel_pressures(island: &Island, mechanics: &Mechanics, state: &State, tick: &Tick) -> Vec<Option<f32>> {
    let mut nodes = Vec::new();
    lump_masses(island, mechanics, state, &mut nodes);
    read_wind(island, state, tick, &mut nodes);
    let envelope = PanelEnclosure::survey(island, mechanics, state, tick.holes.of(island), &mut nodes);
    mechanics.panels.iter().map(|panel| envelope.pressure_on(panel, state, &nodes)).collect()
}

fn read_wind(island: &Island, state: &State, tick: &Tick, nodes: &mut [Node]) {
    let awake = nodes.iter_mut().zip(&state.points).filter(|(node, _)| node.awake);
    let probes = awake.map(|(node, at)| {
        (
            AirQuery { offset: tick.land.in_wind(island.origin, at.now), identity: node.identity, mass: node.mass },
            &mut node.air,
        )
    });
    wind::on_points(tick.level, tick.winds, island.origin, probes);
}

pub(super) fn apply_wind(island: &Island, mechanics: &Mechanics, state: &State, tick: &Tick, nodes: &mut [Node]) {
    read_wind(island, state, tick, nodes);
    nodes.iter_mut().filter(|node| node.awake).for_each(|node| node.force += node.air.force);
    let holes = tick.holes.of(island);
    let envelope = PanelEnclosure::survey(island, mechanics, state, holes, nodes);
    drag_bars(island, mechanics, state, envelope.open, nodes);
    envelope.load(island, mechanics, state, holes, nodes);
}

/// Each end feels half the bar, so that a tumble is damped too. Bars behind panels feel the share `open` of the drag.
fn drag_bars(island: &Island, mechanics: &Mechanics, state: &State, open: f32, nodes: &mut [Node]) {
    for ((link, rod), built) in state.bars.iter().zip(&mechanics.rods).zip(&island.topology.ends) {
        let drag_area = if rod.sheltered && link.ends == *built { open * rod.drag_area } else { rod.drag_area };
        if !link.awake || drag_area == 0.0 {
            continue;
        }
        let [a, b] = link.ends.map(|end| end as usize);
        let along = (state.points[b].now - state.points[a].now).normalize_or_zero();
        for end in [a, b] {
            let node = &mut nodes[end];
            let wind = node.air.velocity - state.motions[end].velocity;
            node.force += drag(wind - along * wind.dot(along), drag_area * 0.5, node.mass_share());
        }
    }
}
