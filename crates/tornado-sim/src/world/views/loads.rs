//! How near each part of a building is to going, whichever of its connections would let it go.

use super::{Bar, Chunk, assembly_reader::Reader};
use crate::{
    load_path::{LoadAnalysis, Uplift},
    model::{Assembly, Connection, Exposure, Island, Mechanics, Part, Place},
    solver::{Tick, panel_pressures, verlet_force},
    support::executor::Workers,
    world::World,
};
use std::ops::Range;

/// The loads on a bar, a panel or a component, as they are now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Load {
    /// The id of its bar. A panel has several, and they all have its loads.
    pub bar: u32,
    /// The force on the connection that is nearest to letting it go, in newtons. That may be its own, or what holds its
    /// wall, its roof or its whole building.
    pub force: f32,
    /// That force, as a share of what breaks the connection. It is the bar's [`load`](crate::Bar::load).
    pub share: f32,
    /// For a panel in its place: the difference in pressure across it, in pascals. Suction is positive.
    pub pressure: Option<f32>,
    /// For a part of a roof in its place: that on its own stretch of the roof or on the whole, whichever is worse.
    pub uplift: Option<Uplift>,
}

impl Load {
    fn worse(self, other: &Self) -> Self {
        if other.share > self.share { Self { force: other.force, share: other.share, ..self } } else { self }
    }
}

impl Chunk<'_> {
    /// The loads of its components, and of the bars of its buildings that have panels, in no set order. For any other bar
    /// [`Bar::load`] says all.
    pub fn loads(self) -> Vec<Load> {
        let of_islands =
            self.spans().filter_map(|(place, bars)| Some(self.world.panelled(place)?.loads[bars].to_vec()));
        of_islands.chain(self.assembly().map(|it| self.world.assembled(it).loads)).flatten().collect()
    }
}

/// The loads of a whole building.
#[derive(Default)]
pub(in crate::world) struct Loads {
    pub loads: Vec<Load>,
    /// On its whole roof, while that is there.
    pub roof: Option<Uplift>,
    /// The share of its strength that the most loaded stretch of the roof has on its joints.
    pub roof_share: f32,
}

impl World {
    /// The loads on the bar, the panel or the component with this id, if there is one.
    pub fn load(&self, bar: u32) -> Option<Load> {
        self.loads_of(bar..bar.checked_add(1)?).loads.into_iter().find(|load| load.bar == bar)
    }

    /// Those of the building that has these bars.
    pub(in crate::world) fn loads_of(&self, bars: Range<u32>) -> Loads {
        if let Some((place, _)) = self.model.find_component(bars.start) {
            return self.assembled(&self.model.assemblies[place]);
        }
        let whole = self.model.find_bar(bars.start).and_then(|(place, _)| self.panelled(place));
        whole.unwrap_or_else(|| Loads {
            loads: bars.filter_map(|id| Some(self.own_load(&self.bar(id)?))).collect(),
            ..Loads::default()
        })
    }

    fn own_load(&self, bar: &Bar) -> Load {
        let force = bar.force.unwrap_or_else(|| verlet_force(bar.load * self.scene.solver.break_stretch as f32));
        Load { bar: bar.id, force: force.abs(), share: bar.load, ..Load::default() }
    }

    fn assembled(&self, assembly: &Assembly) -> Loads {
        let (reader, gravity) = (Reader::still(self, assembly), self.scene.gravity as f32);
        let (analysis, layout) = (reader.examine(), assembly.layout());
        let roof = layout.sections.iter().position(|it| it.connection == Connection::Roof);
        let roof = roof.and_then(|roof| analysis.uplift(layout, roof, gravity));
        let loads = Vec::from_iter((0..layout.components.len()).map(|index| reader.load(index, &analysis)));
        let roof_share = loads.iter().filter_map(|it| it.uplift).map(Uplift::share).fold(0.0, f32::max);
        Loads { loads, roof, roof_share }
    }

    /// `None` for an island with no panels.
    fn panelled(&self, place: usize) -> Option<Loads> {
        let island = &self.model.islands[place];
        let mechanics = island.dynamics.mechanics().filter(|it| !it.panels.is_empty())?;
        let bars = Vec::from_iter((0..island.bars()).map(|bar| self.view_bar(place, bar)));
        let (own, pressures) =
            (Vec::from_iter(bars.iter().map(|bar| self.own_load(bar))), self.pressures(place, mechanics));
        let panel_of = &island.patches().panel_of;
        let pins = mechanics.pins.iter().map(|pin| pin.bar as usize);
        let seats = Vec::from_iter(pins.filter(|&pin| panel_of[pin].is_none() && bars[pin].split == [false; 2]));
        let roof = uplift(island, mechanics, &pressures, &seats, self.scene.gravity as f32);
        let load = |bar: usize| {
            let panel = panel_of[bar].map(|panel| panel as usize);
            let pressure = panel.and_then(|panel| pressures[panel]);
            let is_roof = island.part(bar) == Part::Truss || island.part(bar) == Part::RoofSheet && pressure.is_some();
            let fasteners = panel.iter().flat_map(|&panel| &mechanics.panels[panel].fasteners).map(|&it| it as usize);
            let holders = fasteners.chain(seats.iter().copied().filter(|_| is_roof));
            holders
                .map(|it| &own[it])
                .fold(Load { pressure, uplift: roof.filter(|_| is_roof), ..own[bar] }, Load::worse)
        };
        let roof_share = seats.iter().map(|&seat| own[seat].share).fold(0.0, f32::max);
        Some(Loads { loads: (0..bars.len()).map(load).collect(), roof, roof_share })
    }

    fn pressures(&self, place: usize, mechanics: &Mechanics) -> Vec<Option<f32>> {
        let (islands, winds) = (&self.model.islands, Vec::from_iter(self.weather.fields(&self.scene, self.ticks)));
        let calm = Tick::calm(&self.scene, islands, &self.land, self.shared_substeps(), self.level, Workers::Serial);
        let tick = Tick { winds: &winds, holes: &self.debris.holes, ..calm };
        panel_pressures(&islands[place], mechanics, &self.solver.state(islands, place), &tick)
    }
}

/// On the roof of a building of bars, while any of its `seats` holds.
fn uplift(
    island: &Island,
    mechanics: &Mechanics,
    pressures: &[Option<f32>],
    seats: &[usize],
    gravity: f32,
) -> Option<Uplift> {
    let mut uplift =
        Uplift { fastening: seats.iter().map(|&seat| mechanics.rods[seat].tension).sum(), ..Uplift::default() };
    for (panel, pressure) in
        mechanics.panels.iter().zip(pressures).filter(|(it, _)| matches!(it.place, Place::Roof { .. }))
    {
        let [a, b, c] = [0, 1, 2].map(|corner| island.start[panel.corners[corner] as usize]);
        uplift.force += pressure.unwrap_or(0.0) * panel.area * (b - a).cross(c - a).normalize_or_zero().y;
    }
    let is_there = |bar: usize| island.patches().panel_of[bar].is_none_or(|panel| pressures[panel as usize].is_some());
    let own =
        (0..island.bars()).filter(|&bar| matches!(island.part(bar), Part::Truss | Part::RoofSheet) && is_there(bar));
    uplift.weight = gravity * own.map(|bar| mechanics.rods[bar].mass).sum::<f32>();
    (!seats.is_empty()).then_some(uplift)
}

impl Reader<'_> {
    /// `analysis` may be empty, for calm air.
    pub fn load(&self, index: usize, analysis: &LoadAnalysis) -> Load {
        let (layout, gravity, own) =
            (self.assembly.layout(), self.world.scene.gravity as f32, &self.components()[index]);
        let calm = Load { bar: self.assembly.id() + index as u32, ..Load::default() };
        let Some(&force) = analysis.forces.get(index).filter(|_| self.condition.holds(own, index)) else {
            return calm;
        };
        let is_parked = layout.sections[own.section as usize].connection == Connection::Parked;
        let alone =
            Load { force: force.length(), share: if is_parked { 0.0 } else { force.length() / own.hold }, ..calm };
        // A covering hides its sheet, and goes with it.
        if let Some(carrier) = own.carrier() {
            return Load { bar: calm.bar, ..self.load(carrier, analysis) }.worse(&alone);
        }
        let weakest = analysis.weakest(layout, own.section as usize);
        let whole = Load {
            force: analysis.reason_at(layout, weakest, gravity).force,
            share: analysis.shares[weakest].min(2.0),
            ..calm
        };
        let sections = [own.section, layout.sections[own.section as usize].parent];
        let uplifts = sections.into_iter().filter_map(|section| analysis.uplift(layout, section as usize, gravity));
        let is_panel =
            matches!(own.exposure, Exposure::Wall | Exposure::Roof { .. } | Exposure::Plate | Exposure::Partition);
        Load {
            pressure: is_panel.then(|| force.dot(own.normal()) / own.area.max(1e-6)),
            uplift: uplifts.max_by(|a, b| a.share().total_cmp(&b.share())),
            ..calm.worse(&alone).worse(&whole)
        }
    }
}
