//! Figures about the world as a whole.

use crate::{
    model::{Assembly, BuildingKind, Island, Role},
    solver::State,
    support::floats::StandardFloats,
    wind::Swarm,
    world::World,
};
use std::ops::Range;
use xxhash_rust::xxh3::Xxh3;

/// How many there are of each thing, now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Bars, of which each component is one. Breaking never changes their number.
    pub bars: u64,
    /// Points. Each break adds one.
    pub points: u64,
    /// Bars, and loose fragments, that are being stepped.
    pub awake_bars: u64,
    /// Breaks since the start.
    pub breaks: u64,
    /// Rigid bodies.
    pub bodies: u64,
    /// Rigid bodies that are being stepped.
    pub awake_bodies: u64,
}

/// What a scene built, as it stood at the start.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Survey {
    /// Points.
    pub points: u64,
    /// Bars.
    pub bars: u64,
    /// Points that never move.
    pub anchors: u64,
    /// Sets of bars that are joined through their points.
    pub islands: u64,
    /// Buildings, as [`World::damage`] tells them apart.
    pub buildings: u64,
    /// Rigid bodies, with every grid dropped once, and [props](World::props).
    pub bodies: u64,
    /// Bars that only hold models up. They are counted in `bars` too.
    pub braces: u64,
    /// Houses, trees and the like, which are made of [components](World::components). Streets count too.
    pub assemblies: u64,
    /// Triangles of models' surfaces.
    pub faces: u64,
    /// The size of the box around everything, in metres.
    pub size: [f64; 3],
    /// The middle of that box.
    pub centre: [f64; 3],
    /// As [`World::memory_bytes`].
    pub memory_bytes: usize,
    /// What is allowed but probably not meant.
    pub warnings: Vec<String>,
}

impl World {
    /// How many there are of each thing. This is cheap.
    pub fn counts(&self) -> Counts {
        Counts {
            bars: self.model.totals.bars,
            points: self.model.totals.points + self.split_points,
            awake_bars: self.solver.awake_bars() + self.debris.awake_pieces(),
            breaks: self.break_count,
            bodies: self.bodies.len() as u64,
            awake_bodies: self.bodies.awake() as u64,
        }
    }

    /// How many buildings there are, as [`World::damage`] tells them apart.
    pub fn building_count(&self) -> u64 {
        let of_islands = self.model.lots.iter().map(|lot| lot.sites(&self.model.islands).len());
        (of_islands.sum::<usize>() + self.model.assemblies.iter().filter_map(Assembly::kind).count()) as u64
    }

    /// What the scene built. This looks at every island. The first call also tries in calm air each structure that is
    /// not known to stand, which takes up to about half a second.
    pub fn survey(&self) -> Survey {
        let model = &self.model;
        let bounds = model.totals.bounds.union(self.arena_bounds());
        let claddings = || model.islands.iter().filter_map(|island| island.cladding.as_ref());
        let cars = model.assemblies.iter().filter(|assembly| assembly.kind().is_some_and(BuildingKind::is_prop));
        Survey {
            points: model.totals.points,
            bars: model.totals.bars,
            anchors: model.totals.anchors,
            islands: model.islands.len() as u64,
            buildings: self.building_count(),
            braces: claddings().flat_map(|cladding| &cladding.roles).filter(|&&role| role == Role::Brace).count()
                as u64,
            assemblies: model.assemblies.len() as u64,
            faces: claddings().map(|cladding| cladding.triangles.len() as u64).sum(),
            bodies: self.scene.bodies.iter().map(|bodies| bodies.count()).sum::<u64>() + cars.count() as u64,
            size: bounds.size().into(),
            centre: bounds.centre().into(),
            memory_bytes: self.memory_bytes(),
            warnings: model
                .warnings
                .iter()
                .chain(&self.land.warnings)
                .cloned()
                .chain(self.doubts())
                .chain(self.doubts_about_standing())
                .chain(self.doubts_about_bodies())
                .collect(),
        }
    }

    fn doubts(&self) -> impl Iterator<Item = String> {
        let islands = &self.model.islands;
        let sum = |count: &dyn Fn(&Island) -> usize| islands.iter().map(count).sum::<usize>() as u64;
        let unused = self.model.totals.points - sum(&Island::points);
        let buried =
            sum(&|island| island.start.iter().filter(|&&at| self.land.altitude(island.to_world(at)) < -1e-3).count());
        let unanchored = self.model.totals.anchors == 0 && !islands.is_empty();
        [
            (unused > 0).then(|| format!("points that no bar uses are not simulated; there are {unused}")),
            (buried > 0).then(|| format!("free points under the ground jump up to it; {buried} points start there")),
            unanchored.then(|| "no point is anchored, so nothing holds the structures down".into()),
            self.scene.tornadoes.is_empty().then(|| "there is no [[tornado]], so the air is calm".into()),
        ]
        .into_iter()
        .flatten()
    }

    /// About how much memory the world holds. It grows as joints split.
    pub fn memory_bytes(&self) -> usize {
        let cubes: usize = self.weather.swarms.iter().map(Swarm::memory_bytes).sum();
        self.model.memory_bytes()
            + self.solver.memory_bytes()
            + self.bodies.memory_bytes()
            + self.debris.memory_bytes()
            + self.land.memory_bytes()
            + cubes
    }

    /// A fingerprint of the whole simulated state, whatever its layout in memory. This reads every point.
    pub fn hash(&self) -> u64 {
        let _floats = StandardFloats::enter();
        let (islands, keys) = (&self.model.islands, self.scene.conventions().island_keys);
        let hash_run = |run: Range<usize>| {
            let (mut state, mut bytes) = (State::default(), Vec::new());
            run.fold(0, |sum: u64, place| {
                self.solver.read(islands, place, &mut state);
                sum.wrapping_add(state.hash(&islands[place], islands[place].key(place, keys), &mut bytes))
            })
        };
        let runs = self.executor.run(|workers| workers.map_runs(islands.len(), hash_run));
        let mut hasher = Xxh3::new();
        hasher.update(&self.ticks.to_le_bytes());
        hasher.update(&runs.into_iter().fold(0, u64::wrapping_add).to_le_bytes());
        self.cubes().for_each(|cube| hasher.update(bytemuck::bytes_of(&cube.position)));
        self.bodies.hash(&mut hasher);
        self.debris.hash(&mut hasher);
        hasher.digest()
    }
}
