//! Measuring what has become of each building. This is read from where its bars are, and never from the wind's speed.

use super::assembly_reader::Reader;
use super::{BuildingDamage, DamageState, damage::bearing};
use crate::{
    contact::Land,
    model::{BuildingKind, BuildingSite, Island, Lot, Part, Role},
    solver::{Deformation, State},
    world::World,
};
use glam::{Vec2, Vec3Swizzles};
use std::ops::Range;

/// A bar whose middle has moved this many metres is gone from its place.
const GONE: f32 = 1.0;
/// Or this share of its island's size, if that is less.
const GONE_SHARE: f32 = 1.0 / 3.0;
/// A collapse takes this share of displaced bars, as a tall frame that only sways is `GONE` too.
const FALLEN: f32 = 0.25;

#[derive(Clone, Copy, Default)]
struct Count {
    hit: u32,
    all: u32,
}

impl Count {
    fn add(&mut self, is_hit: bool) {
        (self.hit, self.all) = (self.hit + u32::from(is_hit), self.all + 1);
    }

    fn share(self) -> Option<f32> {
        (self.all > 0).then(|| self.hit as f32 / self.all as f32)
    }
}

#[derive(Default)]
struct DamageTally {
    is_damaged: bool,
    is_anchored: bool,
    /// The sum of how far each member has gone along x and z.
    drift: Vec2,
    displaced: Count,
    broken: Count,
    frame: Count,
    trusses: Count,
    sheets: Count,
    outer_walls: Count,
    walls: Count,
}

impl DamageTally {
    fn add_island(&mut self, island: &Island, bars: Range<usize>, state: &State, land: &Land) {
        let shape = Deformation::of(island, bars.clone(), state, land);
        self.is_damaged |= shape.is_lost();
        self.is_anchored |= island.topology.anchored.contains(&true);
        self.displaced = Count { hit: self.displaced.hit + shape.displaced, all: self.displaced.all + shape.bars };
        let gone = if shape.size > 0.0 { GONE.min(GONE_SHARE * shape.size) } else { GONE };
        bars.for_each(|bar| self.add_bar(island, state, bar, gone));
    }

    fn add_bar(&mut self, island: &Island, state: &State, bar: usize, gone: f32) {
        let ([a, b], [first_a, first_b]) = (state.bars[bar].ends, island.topology.ends[bar]);
        let is_split = [a, b] != [first_a, first_b];
        let now = state.points[a as usize].now.midpoint(state.points[b as usize].now);
        let drift = now - island.start[first_a as usize].midpoint(island.start[first_b as usize]);
        let is_gone = drift.length() > gone;
        let cladding = island.cladding.as_ref();
        let (role, part) = cladding.map_or((Role::Bare, Part::Frame), |it| (it.roles[bar], it.parts[bar]));
        let is_member = !matches!(role, Role::Brace | Role::Fitting);
        self.is_damaged |= is_split;
        if is_member {
            self.broken.add(is_split);
            self.drift += drift.xz();
        }
        match part {
            Part::Frame if is_member => self.frame.add(is_gone),
            Part::Truss => self.trusses.add(is_gone),
            Part::RoofSheet => self.sheets.add(is_gone),
            Part::Wall => [&mut self.outer_walls, &mut self.walls].into_iter().for_each(|count| count.add(is_gone)),
            Part::Partition => self.walls.add(is_gone),
            _ => {}
        }
    }
}

impl World {
    /// Each building's damage and peak gust, in the order of their bars.
    ///
    /// A city's towers are left out until they are damaged or a `vortex` reaches them, so the cost follows the damage
    /// and not the size of the city. [`Survey::buildings`](crate::Survey::buildings) counts them all.
    pub fn damage(&self) -> Vec<BuildingDamage> {
        let stirred = self.stirred_islands();
        let of_lot = |lot: &Lot| {
            let is_city = lot.kind == BuildingKind::CityTower;
            let (mut state, is_read) = (State::default(), self.gauges.has_read(lot));
            let sites = lot.sites(&self.model.islands).enumerate();
            sites
                .filter(|(_, site)| !is_city || is_read || stirred[site.islands.start])
                .map(|(index, site)| self.assess(lot, &site, self.gauges.peak(lot.bars.start, index), &mut state))
                .filter(|damage| !is_city || damage.state > DamageState::Intact || damage.peak_gust.is_some())
                .collect::<Vec<_>>()
        };
        let of_assembly = |assembly| Reader::still(self, assembly).damage();
        let (lots, assemblies) = self.executor.run(|workers| {
            (
                workers.map(&self.model.lots, of_lot),
                workers.map(&Vec::from_iter(&self.model.assemblies), |&it| of_assembly(it)),
            )
        });
        let mut all = Vec::from_iter(lots.into_iter().flatten().chain(assemblies.into_iter().flatten()));
        all.sort_by_key(|building| building.bars.start);
        self.name_structures(&mut all);
        all.iter_mut().for_each(|it| it.place = self.scene.origin.map(|origin| origin.unproject(it.position)));
        all
    }

    /// `buildings` are in the order of their bars.
    fn name_structures(&self, buildings: &mut [BuildingDamage]) {
        let (mut islands, mut assemblies, mut rest) = (0, 0, buildings);
        for (record, structure) in self.model.structures.iter().zip(&self.scene.structures) {
            (islands, assemblies) = (islands + record.islands as usize, assemblies + record.assemblies as usize);
            let end = self.model.first_id_from(islands, assemblies);
            let own = rest.split_off_mut(..rest.partition_point(|building| building.bars.start < end));
            own.into_iter()
                .flatten()
                .filter(|it| it.id.is_none())
                .for_each(|building| building.id.clone_from(&structure.id));
        }
    }

    /// For each island, whether it may be other than it was built.
    fn stirred_islands(&self) -> Vec<bool> {
        let mut stirred = vec![false; self.model.islands.len()];
        let chunks = (0..self.solver.chunks()).map(|index| self.solver.chunk(index));
        for chunk in chunks.filter(|chunk| chunk.revision > 0 && chunk.bars.start == 0) {
            chunk.islands.iter().for_each(|&island| stirred[island as usize] = true);
        }
        stirred
    }

    /// `state` is scratch.
    fn assess(&self, lot: &Lot, site: &BuildingSite, peak_gust: Option<f32>, state: &mut State) -> BuildingDamage {
        let (islands, mut tally) = (&self.model.islands, DamageTally::default());
        for index in site.islands.clone() {
            self.solver.read(islands, index, state);
            self.follow_pieces(&islands[index], state);
            tally.add_island(&islands[index], site.bars_in(&islands[index]), state, &self.land);
        }
        let bounds = site.bounds(islands);
        let damage = BuildingDamage {
            peak_gust,
            moved: if tally.is_anchored { 0.0 } else { (tally.drift.length() / tally.broken.all.max(1) as f32).into() },
            bars_broken: tally.broken.share().unwrap_or(0.0),
            frame_gone: tally.frame.share(),
            roof_sheets_gone: tally.sheets.share(),
            roof_gone: tally.trusses.share().or(tally.sheets.share()),
            outer_walls_gone: tally.outer_walls.share(),
            walls_gone: tally.walls.share(),
            hits: self.debris.hits.range(site.bars.clone()).map(|(_, &hits)| hits).sum(),
            ..BuildingDamage::intact(site.bars.clone(), lot.kind, bounds.centre().xz(), bounds)
        };
        let has_fallen = tally.displaced.share().is_some_and(|share| share >= FALLEN);
        let damage =
            if tally.is_damaged { BuildingDamage { state: damage.worst_state(has_fallen), ..damage } } else { damage };
        let fell_toward = (damage.state == DamageState::Collapsed).then(|| bearing(tally.drift.into()));
        BuildingDamage { degree: Some(damage.degree_by_state()), fell_toward, ..damage }
    }
}
