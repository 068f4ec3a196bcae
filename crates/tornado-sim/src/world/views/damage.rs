//! What has become of each building. This is read from where its bars are, and never from the wind's speed.

use super::components::Reader;
use crate::{
    contact::Land,
    model::{BuildingKind, Island, Lot, MapFeature, Part, Role, Site},
    scene::LatLon,
    solver::{Shape, State},
    support::bounds::Bounds,
    world::World,
};
use glam::{DVec2, Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use std::{fmt, ops::Range, sync::Arc};

/// A bar whose middle has moved this many metres is gone from its place.
const GONE: f32 = 1.0;
/// Or this share of its island's size, if that is less.
const GONE_SHARE: f32 = 1.0 / 3.0;
/// A collapse takes this share of displaced bars, as a tall frame that only sways is `GONE` too.
const FALLEN: f32 = 0.25;

/// How badly a building is damaged, from the least to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DamageState {
    /// No joint has split, and it has its shape and its place.
    Intact,
    /// Some joint has split, or some of it has folded, toppled or been carried off.
    Damaged,
    /// A twentieth of its roof sheets are gone.
    RoofSheetsLost,
    /// Half of its roof trusses are gone or, if it has none, half of its roof sheets.
    RoofGone,
    /// Half of its outer walls are gone.
    OuterWallsDown,
    /// Nine tenths of its walls are gone, the inner ones included.
    AllWallsDown,
    /// It has no walls, and half of its frame is gone, by more than swaying.
    Collapsed,
}

impl DamageState {
    /// Every state, from the least to the worst.
    pub const ALL: &[Self] = &[
        Self::Intact,
        Self::Damaged,
        Self::RoofSheetsLost,
        Self::RoofGone,
        Self::OuterWallsDown,
        Self::AllWallsDown,
        Self::Collapsed,
    ];
}

impl fmt::Display for DamageState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Intact => "intact",
            Self::Damaged => "damaged",
            Self::RoofSheetsLost => "roof-sheets-lost",
            Self::RoofGone => "roof-gone",
            Self::OuterWallsDown => "outer-walls-down",
            Self::AllWallsDown => "all-walls-down",
            Self::Collapsed => "collapsed",
        })
    }
}

/// One building's damage. Shares run from 0 to 1, and are `None` for a part that it does not have.
///
/// A part is gone when its middle is over a metre from where it started, or a third of the size of a smaller structure.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BuildingDamage {
    /// The ids of its bars. The first of them names it for as long as the world lasts.
    pub bars: Range<u32>,
    /// What it is.
    pub kind: BuildingKind,
    /// The middle of where it stood, as `[x, z]` in metres.
    pub position: [f64; 2],
    /// How far it reached along x, y and z, in metres.
    pub size: [f64; 3],
    /// The highest 3-second mean of the level wind 10 m above `position`, in m/s. Only `vortex` and `straight` winds have a
    /// speed, so this is `None` until one reaches it.
    pub peak_gust: Option<f32>,
    /// The worst state that it has reached. It counts as having passed through the lesser ones.
    pub state: DamageState,
    /// The share of its bars that have split from a joint, leaving out fasteners and hidden braces.
    pub bars_broken: f32,
    /// The share of its frame that is gone, leaving out the roof's.
    pub frame_gone: Option<f32>,
    /// The share of its roof sheets that are gone.
    pub roof_sheets_gone: Option<f32>,
    /// The share of its roof trusses that are gone or, if it has none, of its roof sheets.
    pub roof_gone: Option<f32>,
    /// The share of its outer walls that are gone.
    pub outer_walls_gone: Option<f32>,
    /// The share of all its walls that are gone.
    pub walls_gone: Option<f32>,
    /// How many [impacts](World::impacts) it has taken from bodies and from other buildings' debris, where it stood.
    pub hits: u32,
    /// The [`id`](crate::scene::Structure::id) of the structure that built it, or its own on a map.
    pub id: Option<String>,
    /// Its name, if it is one of a model's [objects](World::model_objects) or has one on a map.
    pub name: Option<String>,
    /// Its degree of damage on the Enhanced Fujita scale, and 0 if it is untouched. What the scale does not describe gets
    /// at most 1, and a car or a [fixed](BuildingKind::Fixed) thing has none.
    pub degree: Option<u8>,
    /// How far it has moved over the ground as a whole, in metres. This is 0 while it is anchored.
    pub moved: f64,
    /// Which way a tree, a pole or a tower has fallen, in compass degrees: 0 is north (−z), and 90 east (+x).
    pub fell_toward: Option<f64>,
    /// Where `position` is on the Earth, if the scene has an [`origin`](crate::Scene::origin).
    pub place: Option<LatLon>,
    /// What a map says of it.
    pub feature: Option<Arc<MapFeature>>,
}

/// In compass degrees.
pub(super) fn bearing(way: DVec2) -> f64 {
    libm::atan2(way.x, -way.y).to_degrees().rem_euclid(360.0)
}

impl BuildingDamage {
    /// With the shares that an assembly of its kind has.
    pub(super) fn intact(bars: Range<u32>, kind: BuildingKind, position: DVec2, bounds: Bounds) -> Self {
        let of_shell =
            matches!(kind, BuildingKind::House | BuildingKind::Barn | BuildingKind::MobileHome).then_some(0.0);
        Self {
            bars,
            kind,
            position: position.into(),
            size: bounds.size().into(),
            peak_gust: None,
            state: DamageState::Intact,
            bars_broken: 0.0,
            frame_gone: Some(0.0),
            roof_sheets_gone: of_shell,
            roof_gone: of_shell,
            outer_walls_gone: of_shell,
            walls_gone: of_shell,
            hits: 0,
            id: None,
            name: None,
            degree: (!kind.is_prop() && kind != BuildingKind::Fixed).then_some(0),
            moved: 0.0,
            fell_toward: None,
            place: None,
            feature: None,
        }
    }

    /// For a building of bars, which has fewer ways to fail than the scale lists.
    fn degree_by_state(&self) -> u8 {
        let degrees = match self.kind {
            BuildingKind::House => [0, 1, 4, 6, 7, 9, 9],
            BuildingKind::Barn => [0, 1, 2, 5, 6, 8, 8],
            BuildingKind::Tower => [0, 1, 1, 1, 1, 1, 6],
            _ => [0, 1, 1, 1, 1, 1, 1],
        };
        degrees[self.state as usize]
    }

    /// Whether a building with its parts can be in this state. A tower has no roof to lose.
    pub fn can_reach(&self, state: DamageState) -> bool {
        self.measure(state).is_some()
    }

    /// The share that decides a state, and the least that it must be.
    fn measure(&self, state: DamageState) -> Option<(f32, f32)> {
        let (share, least) = match state {
            DamageState::Intact | DamageState::Damaged => (Some(0.0), 0.0),
            DamageState::RoofSheetsLost => (self.roof_sheets_gone, 0.05),
            DamageState::RoofGone => (self.roof_gone, 0.5),
            DamageState::OuterWallsDown => (self.outer_walls_gone, 0.5),
            DamageState::AllWallsDown => (self.walls_gone, 0.9),
            DamageState::Collapsed => (self.frame_gone.filter(|_| self.walls_gone.is_none()), 0.5),
        };
        Some((share?, least))
    }

    pub(super) fn worst_state(&self, has_fallen: bool) -> DamageState {
        let holds = |&state: &DamageState| self.measure(state).is_some_and(|(share, least)| share >= least);
        let states = DamageState::ALL.iter().copied().filter(|&state| state != DamageState::Collapsed || has_fallen);
        states.rev().find(holds).unwrap_or(DamageState::Damaged)
    }
}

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
struct Tally {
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

impl Tally {
    fn add_island(&mut self, island: &Island, bars: Range<usize>, state: &State, land: &Land) {
        let shape = Shape::of(island, bars.clone(), state, land);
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
            Part::Roof => self.trusses.add(is_gone),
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
    fn assess(&self, lot: &Lot, site: &Site, peak_gust: Option<f32>, state: &mut State) -> BuildingDamage {
        let (islands, mut tally) = (&self.model.islands, Tally::default());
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
