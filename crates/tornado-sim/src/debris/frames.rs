//! The timbers, patches and components that are still part of a frame or an assembly, as colliders. This is only a cache.
//!
//! What has hardly moved counts as where it was built. So a house that strains in the wind keeps its tree, and what
//! lies on it does not feel it tremble.

use super::{
    aabb_tree::{Aabb, AabbTree, Method},
    assemblies::{block_of, motion_of},
    collider::{Collider, Motion, Owner, PieceProperties},
    island_reader::IslandReader,
};
use crate::{
    load_path::{Conditions, Sway},
    model::{Assembly, Island},
    scene::Scene,
    solver::{Holes, Solver, State},
    support::{bounds::Bounds, executor::Workers},
};
use glam::DVec3;
use std::sync::{Mutex, OnceLock, PoisonError};

/// In metres: how far a point may be from where it was built, and still count as there.
const IN_PLACE: f32 = 0.025;
/// In joules: what knocks off a bar that hangs by one end.
const DANGLING_TOUGHNESS: f32 = 25.0;

/// What does not change while debris is stepped.
#[derive(Clone, Copy)]
pub(crate) struct Structures<'a> {
    pub scene: &'a Scene,
    pub islands: &'a [Island],
    pub assemblies: &'a [Assembly],
    pub method: Method,
    pub workers: Workers,
}

/// What frames are read from.
#[derive(Clone, Copy)]
pub(super) struct FrameSource<'a> {
    pub structures: Structures<'a>,
    pub solver: &'a dyn Solver,
    pub holes: &'a Holes,
    pub conditions: &'a Conditions,
}

/// Colliders that stand still, with their tree.
#[derive(Default)]
pub(super) struct StaticColliders {
    pub colliders: Vec<Collider>,
    pub tree: AabbTree,
}

impl StaticColliders {
    pub fn new(colliders: Vec<Collider>, method: Method) -> Self {
        Self { tree: AabbTree::new(colliders.iter().map(Collider::reach).zip(0..), method), colliders }
    }

    pub fn parts(&self) -> (&AabbTree, TreeItems<'_>) {
        (&self.tree, TreeItems::all(&self.colliders))
    }
}

/// The colliders that a tree's items stand for.
#[derive(Clone, Copy)]
pub(super) struct TreeItems<'a> {
    colliders: &'a [Collider],
    /// By item, if some have gone since the tree was built.
    is_there: Option<&'a [bool]>,
}

impl<'a> TreeItems<'a> {
    pub fn all(colliders: &'a [Collider]) -> Self {
        Self { colliders, is_there: None }
    }

    #[inline]
    pub fn get(self, item: u32) -> Option<&'a Collider> {
        self.is_there.is_none_or(|is_there| is_there[item as usize]).then(|| &self.colliders[item as usize])
    }
}

/// Each island is read when something first comes near it, on whichever thread that is.
#[derive(Default)]
pub(super) struct Frames {
    /// A tree over all that each anchored island and each assembly can reach, and those by place.
    index: OnceLock<(AabbTree, Vec<Cached>)>,
    /// The places of those that have a `now`.
    current: Mutex<Vec<u32>>,
    /// The assemblies that have been added since the index was made.
    newcomers: AabbTree,
    /// The places of those that have changed, until the tiles have been told.
    pub changed: Vec<u32>,
}

#[derive(Default)]
struct Cached {
    /// Each timber, and then each patch.
    built: OnceLock<Box<StaticColliders>>,
    now: OnceLock<Box<Standing>>,
}

struct Standing {
    /// `None` once a hole has been made, which no revision tells of.
    revision: Option<u64>,
    /// For each of those that were built.
    is_in_place: Vec<bool>,
    /// A tree of only those, once they are few.
    remnant: Option<AabbTree>,
    /// Those that have moved, and are not loose. They are numbered after those that were built.
    strays: StaticColliders,
}

impl Frames {
    /// Forgets the islands that have changed. Until this is called again, each stays as it was first read.
    pub fn refresh(&mut self, structures: Structures, solver: &dyn Solver) {
        let Some((_, islands)) = self.index.get_mut() else { return };
        self.current.get_mut().unwrap_or_else(PoisonError::into_inner).retain(|&place| {
            let now = &mut islands[place as usize].now;
            now.get().is_some_and(|now| now.revision == Some(revision(place, structures, solver)))
                || now.take().is_none()
        });
    }

    /// For the next [`Frames::refresh`].
    pub fn mark_changed(&mut self, place: u32) {
        if self.changed.last() != Some(&place) {
            self.changed.push(place);
        }
        let now = self.index.get_mut().and_then(|(_, islands)| islands[place as usize].now.get_mut());
        now.into_iter().for_each(|now| now.revision = None);
    }

    /// Visits the colliders whose boxes overlap `bounds`, in no fixed order. `found` is scratch.
    pub fn find<'a>(
        &'a self,
        bounds: Aabb,
        site: FrameSource,
        found: &mut Vec<u32>,
        mut visit: impl FnMut(&'a Collider),
    ) {
        self.places_at(bounds, site.structures, found);
        while let Some(place) = found.pop() {
            for (tree, colliders) in self.trees(place, site) {
                let first = found.len();
                tree.find(bounds, site.structures.method, found);
                found.drain(first..).filter_map(|item| colliders.get(item)).for_each(&mut visit);
            }
        }
    }

    /// One frame's trees: of what is where it was built, and of what has moved.
    #[inline]
    pub fn trees(&self, place: u32, site: FrameSource) -> [(&AabbTree, TreeItems<'_>); 2] {
        let (built, now) = self.read(place, site);
        let is_there = now.remnant.is_none().then_some(&now.is_in_place[..]);
        [(now.tree(built), TreeItems { colliders: &built.colliders, is_there }), now.strays.parts()]
    }

    #[inline]
    fn read(&self, place: u32, site: FrameSource) -> (&StaticColliders, &Standing) {
        let Cached { built, now } = &self.index.get_or_init(|| index(site.structures)).1[place as usize];
        let built = built.get_or_init(|| Box::new(as_built(place, site.structures)));
        let now = now.get_or_init(|| {
            self.current.lock().unwrap_or_else(PoisonError::into_inner).push(place);
            Box::new(Standing::read(place, built, site))
        });
        (built, now)
    }

    /// Visits boxes, frame by frame and with its place, that hold all that stands within `bounds`, until an assembly there leans. `found` is scratch.
    pub fn outline(&self, bounds: Aabb, site: FrameSource, found: &mut Vec<u32>, mut visit: impl FnMut(Aabb, u32)) {
        self.places_at(bounds, site.structures, found);
        for place in found.drain(..) {
            if let Some(island) = site.structures.islands.get(place as usize) {
                visit(reach(island).into(), place);
                continue;
            }
            let (built, now) = self.read(place, site);
            let in_place = now.tree(built).items().iter().filter(|&&(_, item)| now.is_in_place[item as usize]);
            let boxes = in_place.chain(now.strays.tree.items()).map(|&(own, _)| own);
            boxes.filter(|own| own.overlaps(bounds)).for_each(|own| visit(own, place));
        }
    }

    /// Adds the places of at least those that can reach into `bounds`.
    #[inline]
    pub fn places_at(&self, bounds: impl Into<Aabb>, structures: Structures, found: &mut Vec<u32>) {
        let bounds = bounds.into();
        self.index.get_or_init(|| index(structures)).0.find(bounds, structures.method, found);
        self.newcomers.find(bounds, structures.method, found);
    }

    /// For when assemblies, and no islands, have been added.
    pub fn follow_new_assemblies(&mut self, structures: Structures) {
        let Some((_, cached)) = self.index.get_mut() else { return };
        let places = cached.len() as u32..(structures.islands.len() + structures.assemblies.len()) as u32;
        cached.resize_with(places.end as usize, Cached::default);
        let met =
            places.filter_map(|place| Some((structures.assembly(place).filter(|it| it.kind().is_some())?, place)));
        self.newcomers.add(met.map(|(assembly, place)| (reach_of(assembly).into(), place)), structures.method);
    }

    /// For when any of them may have changed.
    pub fn forget_damage(&mut self) {
        let Some((_, cached)) = self.index.get_mut() else { return };
        let current = self.current.get_mut().unwrap_or_else(PoisonError::into_inner);
        current.drain(..).for_each(|place| _ = cached[place as usize].now.take());
    }

    /// The places of at least those assemblies that can reach into these boxes, in order.
    pub fn assemblies_near(&self, structures: Structures, boxes: impl Iterator<Item = Bounds>) -> Vec<u32> {
        let mut found = Vec::new();
        boxes
            .take_while(|_| !structures.assemblies.is_empty())
            .for_each(|bounds| self.places_at(bounds, structures, &mut found));
        found.retain(|&place| place as usize >= structures.islands.len());
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The collider with this [`Owner::Frame`], which must have been found since the last refresh.
    pub fn collider(&self, place: u32, number: u32) -> &Collider {
        let found = self.index.get().and_then(|(_, islands)| {
            let (Cached { built, now }, number) = (&islands[place as usize], number as usize);
            let built = &built.get()?.colliders;
            built.get(number).or_else(|| now.get()?.strays.colliders.get(number - built.len()))
        });
        found.expect("a frame is kept until the next refresh")
    }
}

fn index(structures: Structures) -> (AabbTree, Vec<Cached>) {
    let is_met = |island: &Island| structures.scene.has_contacts() && island.topology.anchored.contains(&true);
    let islands = structures.islands.iter().map(|island| is_met(island).then(|| reach(island)));
    let assemblies = structures.assemblies.iter().map(|assembly| assembly.kind().map(|_| reach_of(assembly)));
    let reaches = islands.chain(assemblies).zip(0..).filter_map(|(reach, place)| Some((reach?.into(), place)));
    (
        AabbTree::new(reaches, structures.method),
        (0..structures.islands.len() + structures.assemblies.len()).map(|_| Cached::default()).collect(),
    )
}

/// An assembly has none, and is marked whenever it changes.
fn revision(place: u32, structures: Structures, solver: &dyn Solver) -> u64 {
    if structures.assembly(place).is_some() { 0 } else { solver.revision(place as usize) }
}

fn solid_components(assembly: &Assembly) -> impl Iterator<Item = usize> {
    assembly.loading().solids.iter().map(|solid| solid.index as usize)
}

fn standing_component(assembly: &Assembly, index: usize, sway: Sway) -> (PieceProperties, Motion) {
    (block_of(assembly, index), motion_of(assembly, index, &sway))
}

/// Around all that can stand of it, however it leans and sways.
pub(crate) fn reach_of(assembly: &Assembly) -> Bounds {
    assembly.bounds.widened(0.1 + f64::from(assembly.flex.height) / 2.0)
}

/// A frame that is still anchored can fall about as far as it is tall.
fn reach(island: &Island) -> Bounds {
    let Bounds { low, high } = Bounds::around(island.start.iter().map(|&at| island.to_world(at)));
    let thickest = island.thickness.iter().copied().fold(0.0, f32::max);
    let margin = DVec3::splat(high.y - low.y + 1.0 + f64::from(thickest));
    Bounds { low: (low - margin).with_y(low.y - margin.y - 1e4), high: high + margin }
}

fn number(place: u32, first: usize, blocks: Vec<(PieceProperties, Motion)>, method: Method) -> StaticColliders {
    let collider = |(number, (block, motion))| Collider::new(Owner::Frame(place, number), block, motion);
    StaticColliders::new((first as u32..).zip(blocks).map(collider).collect(), method)
}

fn as_built(place: u32, structures: Structures) -> StaticColliders {
    if let Some(assembly) = structures.assembly(place) {
        let components = solid_components(assembly).map(|index| standing_component(assembly, index, Sway::default()));
        return number(place, 0, components.collect(), structures.method);
    }
    let island = &structures.islands[place as usize];
    let state = State::at_start(island);
    let Some(reading) = IslandReader::new(structures.scene, island, &state) else { return StaticColliders::default() };
    let timbers = (0..island.bars()).filter(|&bar| reading.is_timber(bar)).map(|bar| reading.timber(bar));
    let patches = (0..reading.mechanics.panels.len()).flat_map(|panel| reading.patches(panel, 0));
    number(place, 0, timbers.chain(patches).collect(), structures.method)
}

impl Standing {
    fn tree<'a>(&'a self, built: &'a StaticColliders) -> &'a AabbTree {
        self.remnant.as_ref().unwrap_or(&built.tree)
    }

    fn read(
        place: u32,
        built: &StaticColliders,
        FrameSource { structures, solver, holes, conditions }: FrameSource,
    ) -> Self {
        let (mut is_in_place, mut strays) = (Vec::with_capacity(built.colliders.len()), Vec::new());
        if let Some(assembly) = structures.assembly(place) {
            let condition = conditions.of(assembly);
            let (is_upright, sway) = (condition.lean == glam::Vec2::ZERO, Sway::leaning(condition.lean));
            is_in_place.extend(solid_components(assembly).map(|index| is_upright && !condition.has_lost(index)));
            let leaning = solid_components(assembly).filter(|&index| !is_upright && !condition.has_lost(index));
            strays.extend(leaning.map(|index| standing_component(assembly, index, sway)));
        } else {
            let (island, state) =
                (&structures.islands[place as usize], solver.state(structures.islands, place as usize));
            if let Some(reading) = IslandReader::new(structures.scene, island, &state) {
                sort_timbers(&reading, &mut is_in_place, &mut strays);
                sort_patches(&reading, holes.of(island), &mut is_in_place, &mut strays);
            }
        }
        let revision = Some(revision(place, structures, solver));
        let left = built.tree.items().iter().copied().filter(|&(_, item)| is_in_place[item as usize]);
        let remnant = (2 * left.clone().count() < is_in_place.len()).then(|| AabbTree::new(left, structures.method));
        Self { revision, remnant, strays: number(place, built.colliders.len(), strays, structures.method), is_in_place }
    }
}

/// A point that a split has made never is.
fn is_where_built(IslandReader { island, state, .. }: &IslandReader, point: u32) -> bool {
    let is_near = |start: &glam::Vec3| start.distance_squared(state.points[point as usize].now) < IN_PLACE * IN_PLACE;
    island.start.get(point as usize).is_some_and(is_near)
}

fn sort_timbers(reading: &IslandReader, is_in_place: &mut Vec<bool>, strays: &mut Vec<(PieceProperties, Motion)>) {
    for (bar, link) in reading.state.bars.iter().enumerate().filter(|&(bar, _)| reading.is_timber(bar)) {
        let is_there = link.ends.into_iter().all(|end| is_where_built(reading, end));
        is_in_place.push(is_there && !link.is_loose);
        if !is_there && !link.is_loose {
            let (mut block, motion) = reading.timber(bar);
            if link.ends.iter().any(|&end| end as usize >= reading.island.points()) {
                block.toughness = block.toughness.min(DANGLING_TOUGHNESS);
            }
            strays.push((block, motion));
        }
    }
}

fn sort_patches(
    reading: &IslandReader,
    holes: &[u16],
    is_in_place: &mut Vec<bool>,
    strays: &mut Vec<(PieceProperties, Motion)>,
) {
    for (index, panel) in reading.mechanics.panels.iter().enumerate() {
        let (is_held, holes) = (reading.is_panel_there(panel), holes.get(index).copied().unwrap_or(0));
        let is_there = panel.corners.iter().all(|&corner| is_where_built(reading, corner));
        let patches = reading.island.patches().of(index).iter();
        is_in_place.extend(patches.map(|patch| is_held && is_there && holes >> patch.number & 1 == 0));
        if is_held && !is_there {
            strays.extend(reading.patches(index, holes));
        }
    }
}
