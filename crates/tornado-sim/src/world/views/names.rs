//! What bars are called.

use crate::{
    model::{Component, Exposure, Island, Lot, Part, Surface},
    world::World,
};

impl World {
    /// What a bar is called: its id in your table, or else its part, such as `leg`, `roof-sheet` or `fastener`. It is the
    /// same after a snapshot. `None` if there is no such bar.
    pub fn bar_name(&self, id: u32) -> Option<&str> {
        if let Some((place, index)) = self.model.find_component(id) {
            return Some(name_of_component(&self.model.assemblies[place].layout().components[index]));
        }
        let own = Lot::find(&self.model.lots, id).and_then(|lot| lot.names.get((id - lot.bars.start) as usize));
        own.or_else(|| self.model.find_bar(id).map(|(place, bar)| name_of_bar(&self.model.islands[place], bar)))
    }
}

fn name_of_component(component: &Component) -> &'static str {
    match (component.part, component.exposure, component.look.surface) {
        (Part::Other, Exposure::Furniture, _) => "furniture",
        (Part::Other, _, Surface::Door) => "front-door",
        (Part::Other, Exposure::Wall, _) => "gable",
        (Part::Other, _, Surface::Insulation) => "ceiling",
        (Part::Other, Exposure::Drag, Surface::Brick) => "chimney",
        (part, ..) => part.name(),
    }
}

fn name_of_bar(island: &Island, bar: usize) -> &'static str {
    match island.dynamics.mechanics() {
        Some(mechanics) if mechanics.pins.iter().any(|pin| pin.bar as usize == bar) => {
            if island.patches().panel_of[bar].is_some() { "fastener" } else { "roof-joint" }
        }
        Some(mechanics) if mechanics.rods[bar].is_wire() => Part::Wire.name(),
        _ => island.part(bar).name(),
    }
}
