//! A model as snapshots hold it. These types are a file format: their fields and order must never change.

use super::records::{Saved, SavedMechanics, restore_all, save_all};
use crate::{
    Error, Result,
    error::ensure_sound,
    model::{
        Cladding, Dynamics, Ids, Island, MOST_BARS, Model, NextIds, Part, Role, StructureRecord, Topologies, Topology,
        Totals, Triangle,
    },
    scene::MaterialId,
    support::bounds::Bounds,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::{borrow::Cow, sync::Arc};
use xxhash_rust::xxh3::Xxh3;

/// Beyond anything that a scene can place, in metres.
const FURTHEST: f64 = 1e12;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedModel<'a> {
    next_ids: Saved<NextIds>,
    structures: Vec<SavedStructure>,
    warnings: Cow<'a, [String]>,
    topologies: Vec<SavedTopology<'a>>,
    islands: Vec<SavedIsland<'a>>,
}

#[derive(Serialize, Deserialize)]
struct SavedStructure {
    id: u32,
    islands: u32,
    points: u32,
    anchors: u32,
    bounds: [[f64; 3]; 2],
}

#[derive(Serialize, Deserialize)]
struct SavedTopology<'a> {
    ends: Cow<'a, [[u32; 2]]>,
    anchored: Cow<'a, [bool]>,
}

#[derive(Serialize, Deserialize)]
struct SavedIsland<'a> {
    origin: [f64; 2],
    topology: u32,
    start: Cow<'a, [[f32; 3]]>,
    rest: Cow<'a, [f32]>,
    point_ids: Saved<Ids>,
    bar_ids: Saved<Ids>,
    thickness: Cow<'a, [f32]>,
    /// Empty for an island with no cladding.
    roles: Vec<Saved<Role>>,
    parts: Vec<Saved<Part>>,
    triangles: Vec<Saved<Triangle>>,
    materials: Cow<'a, [Option<MaterialId>]>,
    mechanics: Option<SavedMechanics>,
    starts_asleep: bool,
}

/// Tells whether a state belongs to this model.
pub(crate) fn fingerprint(model: &Model) -> u64 {
    *model.fingerprint.get_or_init(|| {
        let mut hasher = Xxh3::new();
        let NextIds { structure, bar, point } = model.next_ids;
        let ids = model.structures.iter().map(|record| record.id).chain([structure, bar, point]);
        ids.for_each(|id| hasher.update(&id.to_le_bytes()));
        model.islands.iter().for_each(|island| hash_island(island, &mut hasher));
        for assembly in &model.assemblies {
            hasher.update([assembly.id().into(), assembly.digest].map(u64::to_le_bytes).as_flattened());
        }
        hasher.digest()
    })
}

fn hash_island(island: &Island, hasher: &mut Xxh3) {
    hasher.update(bytemuck::bytes_of(&island.origin));
    hasher.update(bytemuck::cast_slice(&island.start));
    hasher.update(bytemuck::cast_slice(&island.rest));
    hasher.update(bytemuck::cast_slice(&island.topology.ends));
    hasher.update(bytemuck::cast_slice(&island.topology.anchored));
    hasher.update(&[island.starts_asleep.into()]);
    if island.is_physical() || !island.materials.is_empty() {
        let mechanics = (island.dynamics.mechanics().map(SavedMechanics::new), &island.materials);
        hasher.update(&postcard::to_stdvec(&mechanics).expect("plain numbers can be written"));
    }
}

impl<'a> SavedModel<'a> {
    pub fn new(model: &'a Model) -> Self {
        let (mut numbers, mut topologies, mut islands) = (FxHashMap::default(), Vec::new(), Vec::new());
        for island in &model.islands {
            let topology = *numbers.entry(Arc::as_ptr(&island.topology)).or_insert_with(|| {
                let Topology { ends, anchored } = &*island.topology;
                topologies.push(SavedTopology { ends: Cow::Borrowed(ends), anchored: Cow::Borrowed(anchored) });
                topologies.len() as u32 - 1
            });
            islands.push(SavedIsland::new(island, topology));
        }
        let structures = model.structures.iter().map(SavedStructure::new).collect();
        Self { next_ids: Saved(model.next_ids), structures, warnings: Cow::from(&model.warnings), topologies, islands }
    }

    pub fn restore(self) -> Result<Model> {
        let Saved(next_ids) = self.next_ids;
        let (bars, points) = (u64::from(next_ids.bar), u64::from(next_ids.point));
        ensure_sound(bars <= MOST_BARS && points <= 2 * MOST_BARS + 1, "its counts of points and bars are impossible")?;
        let known = Topologies::default();
        let topologies: Vec<_> = self.topologies.into_iter().map(|saved| Some(known.share(saved.restore()?))).collect();
        let restore = |(index, saved): (usize, SavedIsland)| {
            let topology = topologies.get(saved.topology as usize).cloned().flatten();
            let island = topology.and_then(|topology| saved.restore(topology));
            let fault = || Error::damaged(format_args!("the plan of island {index} is impossible"));
            island.filter(|island| is_sound(island, points, bars)).ok_or_else(fault)
        };
        let islands: Vec<_> = self.islands.into_iter().enumerate().map(restore).collect::<Result<_>>()?;
        let structures = SavedStructure::restore_all(&self.structures, &islands, next_ids)
            .ok_or_else(|| Error::damaged("its list of structures is impossible"))?;
        let (totals, warnings) = (Totals::of(&structures), self.warnings.into());
        Ok(Model { islands, structures, totals, warnings, topologies: known, ..Model::starting_at(next_ids) })
    }
}

impl SavedStructure {
    fn new(&StructureRecord { id, islands, totals, .. }: &StructureRecord) -> Self {
        let bounds = [totals.bounds.low.into(), totals.bounds.high.into()];
        Self { id, islands, points: totals.points as u32, anchors: totals.anchors as u32, bounds }
    }

    fn restore_all(all: &[Self], mut islands: &[Island], next_ids: NextIds) -> Option<Vec<StructureRecord>> {
        let ids_rise = all.iter().map(|saved| saved.id).chain([next_ids.structure]).is_sorted_by(|a, b| a < b);
        let restore = |saved: &Self| saved.restore(islands.split_off(..saved.islands as usize)?);
        all.iter().map(restore).collect::<Option<_>>().filter(|_| ids_rise && islands.is_empty())
    }

    fn restore(&self, islands: &[Island]) -> Option<StructureRecord> {
        let sum = |count: fn(&Island) -> usize| islands.iter().map(count).sum::<usize>() as u64;
        let bounds = Bounds { low: self.bounds[0].into(), high: self.bounds[1].into() };
        let totals =
            Totals { bars: sum(Island::bars), points: self.points.into(), anchors: self.anchors.into(), bounds };
        let is_sound = totals.points >= sum(Island::points).max(totals.anchors)
            && (bounds == Bounds::EMPTY || all_near(self.bounds.as_flattened()));
        is_sound.then_some(StructureRecord { id: self.id, islands: self.islands, assemblies: 0, totals })
    }
}

impl SavedTopology<'_> {
    fn restore(self) -> Option<Topology> {
        let joins_two = |&[a, b]: &[u32; 2]| a != b && (a.max(b) as usize) < self.anchored.len();
        let is_sound = !self.ends.is_empty() && self.ends.iter().all(joins_two);
        is_sound.then(|| Topology { ends: self.ends.into(), anchored: self.anchored.into() })
    }
}

impl<'a> SavedIsland<'a> {
    fn new(island: &'a Island, topology: u32) -> Self {
        let cladding = island.cladding.as_deref();
        Self {
            origin: island.origin.into(),
            topology,
            start: Cow::Borrowed(bytemuck::cast_slice(&island.start)),
            rest: Cow::Borrowed(&island.rest),
            point_ids: Saved(island.point_ids.clone()),
            bar_ids: Saved(island.bar_ids.clone()),
            thickness: Cow::Borrowed(&island.thickness),
            roles: cladding.map(|cladding| save_all(&cladding.roles)).unwrap_or_default(),
            parts: cladding.map(|cladding| save_all(&cladding.parts)).unwrap_or_default(),
            triangles: cladding.map(|cladding| save_all(&cladding.triangles)).unwrap_or_default(),
            materials: Cow::Borrowed(&island.materials),
            mechanics: island.dynamics.mechanics().map(SavedMechanics::new),
            starts_asleep: island.starts_asleep,
        }
    }

    fn restore(self, topology: Arc<Topology>) -> Option<Island> {
        let (roles, parts, triangles) = (restore_all(self.roles), restore_all(self.parts), restore_all(self.triangles));
        if roles.len() != parts.len() || roles.is_empty() && !triangles.is_empty() {
            return None;
        }
        Some(Island {
            origin: self.origin.into(),
            topology,
            start: self.start.iter().map(|&at| at.into()).collect(),
            rest: self.rest.into(),
            point_ids: self.point_ids.0,
            bar_ids: self.bar_ids.0,
            thickness: self.thickness.into(),
            cladding: (!roles.is_empty()).then(|| Box::new(Cladding { roles, parts, triangles, skin: None })),
            materials: self.materials.into(),
            dynamics: self.mechanics.map_or(Dynamics::Verlet, |saved| Dynamics::Physical(Box::new(saved.restore()))),
            starts_asleep: self.starts_asleep,
            least_substeps: 0,
            patches: Default::default(),
        })
    }
}

fn is_sound(island: &Island, all_points: u64, all_bars: u64) -> bool {
    let (points, bars) = (island.topology.anchored.len(), island.topology.ends.len());
    (island.points(), island.bars()) == (points, bars)
        && [island.thickness.len(), island.materials.len()].iter().all(|count| [0, bars].contains(count))
        && island.dynamics.mechanics().is_none_or(|mechanics| mechanics.is_sound(points, bars))
        && island.cladding.as_ref().is_none_or(|cladding| is_sound_cladding(cladding, bars))
        && island.point_ids.fit(points, all_points)
        && island.bar_ids.fit(bars, all_bars)
        && all_near(island.origin.as_ref())
        && [bytemuck::cast_slice(&island.start), &*island.rest, &island.thickness].into_iter().all(all_near)
}

fn is_sound_cladding(Cladding { roles, triangles, .. }: &Cladding, bars: usize) -> bool {
    let is_held = |triangle: &Triangle| {
        triangle.holds.iter().all(|&(bar, end)| (bar as usize) < bars && end < 2)
            && all_near(&triangle.colour)
            && triangle.picture.iter().flat_map(|corners| &**corners).all(|corner| all_near(corner.as_ref()))
    };
    roles.len() == bars && triangles.iter().all(is_held) && triangles.is_sorted_by_key(Triangle::carrier)
}

fn all_near<T: Copy + Into<f64>>(numbers: &[T]) -> bool {
    numbers.iter().all(|&number| number.into().abs() < FURTHEST)
}
