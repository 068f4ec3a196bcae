//! Read-only views of the bars.

use super::{Component, Face, assembly_reader::Reader, ground::GroundHeights};
use crate::{
    debris::DebrisExtent,
    model::{Assembly, PatchFace, Role, Triangle},
    scene::MaterialId,
    support::{
        bounds::Bounds,
        random::{Purpose, Random},
    },
    world::World,
};
use glam::{DVec3, Vec3};
use std::ops::Range;

/// A bar as it is now. Places are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bar {
    /// Its id, which never changes.
    pub id: u32,
    /// Its ends, as the solver left them: one may be a little under the ground. Draw [`Bar::ends_at`] instead.
    pub ends: [[f64; 3]; 2],
    /// Its ends a tick ago.
    pub previous: [[f64; 3]; 2],
    /// Its ends at the start.
    pub start: [[f64; 3]; 2],
    /// The width to draw it with.
    pub thickness: f32,
    /// The colour to draw it in: sRGB, from 0 to 1.
    pub colour: [f32; 3],
    /// What it is made of: see [`Scene::material`](crate::Scene::material). Under the `verlet` solver it may have none.
    pub material: Option<MaterialId>,
    /// Its stretch or, under the `physical` solver, its force, as a share of what breaks it.
    pub load: f32,
    /// Under the `physical` solver, its axial force in newtons, as a mean over the last tick. Tension is positive.
    pub force: Option<f32>,
    /// Under the `physical` solver, the pull and the push that break it, in newtons.
    pub strength: Option<[f32; 2]>,
    /// Whether it is being stepped.
    pub awake: bool,
    /// Whether each end has split off its joint.
    pub split: [bool; 2],
    /// The id of the island that it started in: the lowest id among the bars that it was then connected to. It never
    /// changes.
    pub island: u32,
    /// Its island's place among all the islands. Removing a structure moves later ones up.
    #[deprecated(note = "this numbers islands, not buildings, and can shift; use `island`")]
    pub building: u32,
    /// Whether to draw it. A model's faces are drawn in place of its bars.
    pub role: Role,
    pub(super) floors: [GroundHeights; 2],
}

impl Bar {
    /// Its ends `fraction` of the way from the previous tick to this one, kept above the ground.
    pub fn ends_at(&self, fraction: f32) -> [[f64; 3]; 2] {
        [0, 1].map(|end| self.floors[end].between(self.previous[end], self.ends[end], fraction))
    }
}

/// Up to a few thousand bars that started near one another, or the components of one house, tree or the like: the unit
/// for culling and for uploading.
#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    pub(super) world: &'a World,
    index: usize,
}

impl<'a> Chunk<'a> {
    /// How many bars it has.
    pub fn len(self) -> usize {
        self.spans().map(|(_, bars)| bars.len()).chain(self.assembly().map(|assembly| assembly.ids.len())).sum()
    }

    /// Whether it has no bars.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// A number that changes whenever one of its bars does. A component's load does not count.
    pub fn revision(self) -> u64 {
        let of_pieces = self.trails().map(|trail| trail.revision).max().unwrap_or(0);
        if let Some(assembly) = self.assembly() {
            let swing = if self.world.is_swaying(assembly) { self.world.ticks + 1 } else { 0 };
            return [assembly.id().into(), of_pieces, swing]
                .into_iter()
                .fold(Random::new(assembly.design.seed), Random::stream)
                .bits();
        }
        self.world.solver.chunk(self.index).revision.wrapping_add(of_pieces << 32)
    }

    /// The lowest and the highest corner of a box around its bars' ends. This costs nothing while it sleeps.
    pub fn bounds(self) -> [[f64; 3]; 2] {
        let from_bars = || Bounds::around(self.bars().flat_map(|bar| bar.ends).map(DVec3::from));
        let swayed = |Assembly { bounds, flex, .. }: &Assembly| {
            let aside = DVec3::new(1.0, 0.0, 1.0) * f64::from(flex.height) / 2.0;
            Bounds { low: bounds.low - aside, high: bounds.high + aside }
        };
        let bounds = self
            .assembly()
            .map(swayed)
            .or_else(|| self.world.solver.chunk_bounds(self.index))
            .unwrap_or_else(from_bars);
        let bounds = self.trails().fold(bounds, |bounds, trail| bounds.union(trail.bounds));
        [bounds.low.into(), bounds.high.into()]
    }

    /// Its bars, always in the same order.
    pub fn bars(self) -> impl Iterator<Item = Bar> + use<'a> {
        self.islands_bars().chain(self.reader().into_iter().flat_map(Reader::bars))
    }

    fn islands_bars(self) -> impl Iterator<Item = Bar> + use<'a> {
        self.spans().flat_map(move |(island, bars)| bars.map(move |bar| self.world.view_bar(island, bar)))
    }

    /// Whether it is made of components. This is cheap.
    #[doc(hidden)]
    pub fn has_components(self) -> bool {
        self.assembly().is_some()
    }

    /// Its components, if it is made of those. They show all that its bars and its faces do, and more truly.
    pub fn components(self) -> Option<impl Iterator<Item = Component<'a>> + use<'a>> {
        self.reader().map(Reader::views)
    }

    /// The faces that its bars carry, always in the same order. One may reach a little outside [`Chunk::bounds`].
    pub fn faces(self) -> impl Iterator<Item = Face> + use<'a> {
        let of_components = self.reader().into_iter().flat_map(Reader::faces);
        of_components.chain(self.triangles().map(move |(island, triangle, on_patch)| match on_patch {
            Some(face) => self.world.view_skin(island, face),
            None => self.world.view_face(island, triangle),
        }))
    }

    /// The triangles of its islands, each with its island's place, and with its patch where panels can tear.
    pub(super) fn triangles(self) -> impl Iterator<Item = (usize, &'a Triangle, Option<&'a PatchFace>)> + use<'a> {
        self.spans().flat_map(move |(island, bars)| {
            let own = &self.world.model.islands[island];
            let is_cut = self.world.scene.has_contacts() && own.cladding.is_some();
            let cut = if is_cut { own.patches().carried_by(bars.clone()) } else { &[] };
            let cladding = own.cladding.as_ref().filter(|_| !is_cut);
            let whole = cladding.map_or(&[][..], |cladding| cladding.carried_by(bars));
            whole
                .iter()
                .map(move |it| (island, it, None))
                .chain(cut.iter().map(move |it| (island, &it.triangle, Some(it))))
        })
    }

    pub(super) fn assembly(self) -> Option<&'a Assembly> {
        self.world.model.assemblies.get(self.index.checked_sub(self.world.solver.chunks())?)
    }

    pub(super) fn reader(self) -> Option<Reader<'a>> {
        self.assembly().map(|assembly| Reader::new(self.world, assembly))
    }

    fn trails(self) -> impl Iterator<Item = DebrisExtent> {
        let World { debris, model, .. } = self.world;
        let islands = self.spans().take_while(|_| debris.has_trails()).map(|(island, _)| model.islands[island].id());
        islands.chain(self.assembly().map(Assembly::id)).filter_map(|id| debris.trail(id))
    }

    pub(super) fn spans(self) -> impl Iterator<Item = (usize, Range<usize>)> + use<'a> {
        let chunk = self.assembly().is_none().then(|| self.world.solver.chunk(self.index));
        let (islands, bars) = chunk.map_or((&[][..], 0..0), |chunk| (chunk.islands, chunk.bars));
        islands.iter().map(move |&island| {
            let count = self.world.model.islands[island as usize].bars();
            (island as usize, bars.start..bars.end.min(count))
        })
    }
}

impl World {
    /// Every bar, in the order of its id.
    pub fn bars(&self) -> impl Iterator<Item = Bar> {
        let runs = self.model.runs().into_iter();
        let own = runs.flat_map(move |run| run.bars.map(move |bar| self.view_bar(run.island as usize, bar as usize)));
        let others = self.readers().flat_map(Reader::bars);
        itertools::Itertools::merge_by(own, others, |a, b| a.id < b.id)
    }

    /// The bar with this id, if there is one.
    pub fn bar(&self, id: u32) -> Option<Bar> {
        if let Some((place, index)) = self.model.find_component(id) {
            let reader = Reader::new(self, &self.model.assemblies[place]);
            return Some(reader.bar(index, &reader.loads()));
        }
        self.model.find_bar(id).map(|(island, bar)| self.view_bar(island, bar))
    }

    /// Every bar once, in groups of neighbours. Adding or removing a structure may regroup them; a place in this list
    /// that comes to hold other bars gets a [`Chunk::revision`] that it never had.
    pub fn chunks(&self) -> impl ExactSizeIterator<Item = Chunk<'_>> {
        (0..self.solver.chunks() + self.model.assemblies.len()).map(|index| Chunk { world: self, index })
    }

    /// One of [`World::chunks`], or `None` past the last.
    pub fn chunk(&self, index: usize) -> Option<Chunk<'_>> {
        (index < self.chunks().len()).then_some(Chunk { world: self, index })
    }

    #[inline]
    #[expect(deprecated, reason = "the field must still be filled")]
    pub(in crate::world) fn view_bar(&self, index: usize, bar: usize) -> Bar {
        let island = &self.model.islands[index];
        let state = self.solver.bar(&self.model.islands, index, bar);
        let (id, start) = (island.bar_ids.get(bar), island.topology.ends[bar].map(|end| island.start[end as usize]));
        let to_world = |ends: [Vec3; 2]| ends.map(|end| island.to_world(end).into());
        let stretch = state.ends[0].now.distance(state.ends[1].now) - island.rest[bar];
        let strength =
            island.dynamics.mechanics().map(|mechanics| [mechanics.rods[bar].tension, mechanics.rods[bar].compression]);
        let load = match state.force.zip(strength) {
            Some((force, [pull, push])) => (force / pull).max(-force / push),
            None => stretch.abs() / self.scene.solver.break_stretch as f32,
        };
        let (thickness, grey) = usual_look(id, start[1] - start[0]);
        let material = island.materials.get(bar).copied().flatten();
        let colour = material.and_then(|id| self.scene.material(id)).map(|made| made.colour.map(|part| part as f32));
        let (ends, before) = (to_world(state.ends.map(|end| end.now)), to_world(state.ends.map(|end| end.before)));
        let floors = [0, 1].map(|end| self.floor_under(before[end], ends[end]));
        let mut view = Bar {
            id,
            ends,
            previous: [0, 1].map(|end| floors[end].unmirrored(before[end], ends[end])),
            start: to_world(start),
            thickness: island.thickness.get(bar).copied().filter(|&given| given > 0.0).unwrap_or(thickness),
            colour: colour.unwrap_or([grey; 3]),
            material,
            load,
            force: state.force,
            strength,
            awake: state.awake,
            split: state.split,
            island: island.id(),
            building: index as u32,
            role: island.role(bar),
            floors,
        };
        if state.is_loose {
            self.follow_piece(island, bar, &mut view);
        }
        view
    }
}

/// The Unity sample's thickness and grey for a bar that starts along `span`.
fn usual_look(id: u32, span: Vec3) -> (f32, f32) {
    let mut random = Purpose::Look.random(0, id as usize);
    let tilt = span.normalize_or_zero().y.abs().min(1.0).acos() / std::f32::consts::PI;
    (random.between(0.25, 0.35) as f32, tilt * random.between(0.7, 1.0) as f32)
}
