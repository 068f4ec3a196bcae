//! The timbers and patches that are still part of a frame, as colliders.

use super::{
    collider::{Block, Collider, Key, Motion, Owner, Stuff},
    tree::Tree,
    wreckage::strands_of,
};
use crate::{
    model::{Island, Mechanics, Panel, Patch, Role, UNBREAKABLE},
    scene::Scene,
    solver::{Holes, State, Store},
    support::{bounds::Bounds, executor::Workers},
};
use glam::{DVec3, Quat, Vec3};
use std::collections::BTreeMap;

/// A 4 kg timber at 11 m/s, end on, just goes through a sided wall of this mass in kg/m² and this strength in Pa.
const WALL_TOUGHNESS: f32 = 242.0;
const WALL_MASS: f32 = 25.0;
const WALL_STRENGTH: f32 = 2800.0;
/// A bar breaks at this share of strength² / modulus for each m³ of it: 245 J for a stud.
const BENDING_WORK: f64 = 0.7;
/// In joules: what knocks off a bar that hangs by one end.
const DANGLING_TOUGHNESS: f32 = 25.0;
/// In metres. A thinner bar counts as this thick.
const THINNEST: f32 = 0.01;

/// One island's state, read as blocks.
pub(super) struct Reading<'a> {
    pub scene: &'a Scene,
    pub island: &'a Island,
    pub mechanics: &'a Mechanics,
    pub state: &'a State,
}

impl Reading<'_> {
    /// Whether a bar is a thing that can be hit, and no mere fitting or hidden brace.
    pub fn is_timber(&self, bar: usize) -> bool {
        matches!(self.island.role(bar), Role::Bare | Role::Edge)
    }

    pub fn is_wire(&self, bar: usize) -> bool {
        self.mechanics.rods[bar].compression >= UNBREAKABLE && self.mechanics.rods[bar].tension < UNBREAKABLE
    }

    pub fn strands(&self, bar: usize) -> u8 {
        let rod = &self.mechanics.rods[bar];
        let is_built = rod.sheltered && self.island.patches().patches.iter().any(|patch| patch.number > 0);
        if is_built { strands_of(rod.mass, self.island.rest[bar]) } else { 1 }
    }

    pub fn timber(&self, bar: usize) -> (Block, Motion) {
        let (Self { island, state, .. }, rod) = (self, &self.mechanics.rods[bar]);
        let ends = state.bars[bar].ends.map(|end| end as usize);
        let ([a, b], [from, to]) = (ends.map(|end| state.points[end].now), ends.map(|end| state.motions[end].velocity));
        let (length, along) = (island.rest[bar].max(THINNEST), (b - a).normalize_or(Vec3::Y));
        let side = island.thickness.get(bar).copied().unwrap_or(0.0).max(THINNEST);
        let block = Block {
            key: Key::piece(island.bar_ids.get(bar), 0),
            island: island.id(),
            stuff: Stuff::Timber,
            half: Vec3::new(side, length, side) / 2.0,
            mass: rod.mass.max(1e-3),
            toughness: self.toughness(bar, f64::from(side * side * length)),
            hold: rod.tension,
        };
        let (velocity, spin) = (from.midpoint(to), along.cross(to - from) / length);
        (block, Motion { centre: island.to_world(a.midpoint(b)), rotation: squarely(along), velocity, spin })
    }

    /// `volume` is that of its box, which is the most that it can have.
    fn toughness(&self, bar: usize, volume: f64) -> f32 {
        let material = self.island.materials.get(bar).copied().flatten().and_then(|id| self.scene.material(id));
        material.map_or(UNBREAKABLE, |material| {
            let volume = (f64::from(self.mechanics.rods[bar].mass) / material.density).min(2.0 * volume);
            let work = BENDING_WORK * material.tensile_strength * material.tensile_strength / material.modulus;
            (work * volume).min(UNBREAKABLE.into()) as f32
        })
    }

    /// Each patch of a panel that has not been knocked out of it.
    pub fn patches(&self, index: usize, holes: u16) -> impl Iterator<Item = (&Patch, Block, Motion)> {
        let (Self { island, state, .. }, panel) = (self, &self.mechanics.panels[index]);
        let (axes, whole) = (panel.axes(|point| state.points[point].now), self.motion_of(panel));
        let fastening: f32 = panel.fasteners.iter().map(|&bar| self.mechanics.rods[bar as usize].tension).sum();
        let (patches, strength) = (island.patches().of(index), fastening / panel.area.max(1e-6));
        patches.iter().filter(move |patch| holes >> patch.number & 1 == 0).map(move |patch| {
            let ((centre, rotation), area) = (patch.pose(&axes), 4.0 * patch.half.x * patch.half.y);
            let weight = patch.mass * patches.len() as f32 / panel.area.max(1e-6) / WALL_MASS;
            let block = Block {
                key: patch_key(island, panel, patch),
                island: island.id(),
                stuff: Stuff::Sheet,
                half: patch.half,
                mass: patch.mass,
                toughness: WALL_TOUGHNESS * weight * (strength / WALL_STRENGTH).sqrt(),
                hold: strength * area,
            };
            let (velocity, centre) = (whole.velocity_at((centre - whole.centre).as_vec3()), centre.as_vec3());
            (patch, block, Motion { centre: island.to_world(centre), rotation, velocity, spin: whole.spin })
        })
    }

    /// Within the island. The spin is the least that its corners allow, so it has no more energy than they do.
    fn motion_of(&self, panel: &Panel) -> Motion {
        let corners = || {
            panel
                .corners
                .iter()
                .map(|&it| (self.state.points[it as usize].now, self.state.motions[it as usize].velocity))
        };
        let count = panel.corners.len() as f32;
        let centre = corners().map(|(at, _)| at).sum::<Vec3>() / count;
        let velocity = corners().map(|(_, own)| own).sum::<Vec3>() / count;
        let momentum: Vec3 = corners().map(|(at, own)| (at - centre).cross(own - velocity)).sum();
        let inertia: f32 = corners().map(|(at, _)| at.distance_squared(centre)).sum();
        Motion { centre: centre.into(), rotation: Quat::IDENTITY, velocity, spin: momentum / inertia.max(1e-9) }
    }

    pub fn is_panel_there(&self, panel: &Panel) -> bool {
        // A panel's own bars come just before its fasteners, and never split.
        panel.fasteners.first().is_some_and(|&first| !self.state.bars[first.saturating_sub(1) as usize].is_loose)
    }

    /// In the order of their keys.
    fn colliders(&self, place: u32, holes: &Holes) -> Vec<Collider> {
        let collider = |block, motion| Collider { owner: Owner::Frame(place), block, motion };
        let mut degrees = vec![0u32; self.state.points.len()];
        self.state.bars.iter().flat_map(|link| link.ends).for_each(|end| degrees[end as usize] += 1);
        let mut all = Vec::new();
        for (bar, link) in self.state.bars.iter().enumerate().filter(|&(bar, it)| !it.is_loose && self.is_timber(bar)) {
            let (mut block, motion) = self.timber(bar);
            if link.ends.iter().any(|&end| end as usize >= self.island.points() && degrees[end as usize] == 1) {
                block.toughness = block.toughness.min(DANGLING_TOUGHNESS);
            }
            all.push(collider(block, motion));
        }
        for (index, _) in self.mechanics.panels.iter().enumerate().filter(|(_, panel)| self.is_panel_there(panel)) {
            let patches = self.patches(index, holes.of(self.island).get(index).copied().unwrap_or(0));
            all.extend(patches.map(|(_, block, motion)| collider(block, motion)));
        }
        all.sort_unstable_by_key(Collider::key);
        all
    }
}

pub(crate) fn patch_key(island: &Island, panel: &Panel, patch: &Patch) -> Key {
    Key::piece(island.bar_ids.get(panel.fasteners.first().map_or(0, |&bar| bar as usize)), patch.number)
}

/// Turns y onto `along`, and keeps x level, so that a level bar lies flat.
pub(crate) fn squarely(along: Vec3) -> Quat {
    let level = along.cross(Vec3::Y);
    let level = if level.length_squared() > 1e-4 { level } else { along.cross(Vec3::Z) }.normalize();
    Quat::from_mat3(&glam::Mat3::from_cols(level, along, level.cross(along))).normalize()
}

/// The colliders of the islands that something has come near. This is only a cache.
#[derive(Default)]
pub(super) struct Frames {
    /// Over all that each anchored island can reach.
    islands: Option<Tree>,
    /// By place.
    read: BTreeMap<u32, Standing>,
}

struct Standing {
    revision: u64,
    colliders: Vec<Collider>,
    tree: Tree,
}

/// What frames are read from.
#[derive(Clone, Copy)]
pub(crate) struct Town<'a> {
    pub scene: &'a Scene,
    pub islands: &'a [Island],
    pub is_plain: bool,
    pub workers: Workers,
}

impl Frames {
    /// The places of the islands whose frames may be within any of these boxes, in order.
    pub fn near(&mut self, boxes: impl Iterator<Item = Bounds>, town: Town) -> Vec<u32> {
        let tree =
            self.islands.get_or_insert_with(|| Tree::new(town.islands.iter().map(reach).collect(), town.is_plain));
        let mut places = Vec::new();
        for bounds in boxes {
            tree.each_within(bounds, |place| {
                places.extend((places.last() != Some(&(place as u32))).then_some(place as u32))
            });
        }
        places.sort_unstable();
        places.dedup();
        places
    }

    /// Brings the islands at these places up to date.
    pub fn read(&mut self, places: &[u32], town: Town, store: &(impl Store + Sync + ?Sized), holes: &Holes) {
        let is_stale =
            |place: &u32| self.read.get(place).is_none_or(|it| it.revision != store.revision(*place as usize));
        let stale: Vec<u32> = places.iter().copied().filter(is_stale).collect();
        let read = |&place: &u32| {
            let (island, state) = (&town.islands[place as usize], store.state(town.islands, place as usize));
            let reading = island.dynamics.mechanics().map(|mechanics| Reading {
                scene: town.scene,
                island,
                mechanics,
                state: &state,
            });
            let colliders = reading.map(|reading| reading.colliders(place, holes)).unwrap_or_default();
            let tree = Tree::new(colliders.iter().map(Collider::reach).collect(), town.is_plain);
            (place, Standing { revision: store.revision(place as usize), colliders, tree })
        };
        self.read.extend(town.workers.map(&stale, read));
    }

    pub fn forget(&mut self, place: u32) {
        self.read.remove(&place);
    }

    /// The islands near `bounds` must have been read.
    pub fn each_within(&self, bounds: Bounds, mut visit: impl FnMut(&Collider)) {
        let Some(islands) = &self.islands else { return };
        islands.each_within(bounds, |place| {
            if let Some(Standing { colliders, tree, .. }) = self.read.get(&(place as u32)) {
                tree.each_within(bounds, |item| visit(&colliders[item]));
            }
        });
    }

    pub fn find(&self, place: u32, key: Key) -> Option<&Collider> {
        let colliders = &self.read.get(&place)?.colliders;
        colliders.binary_search_by_key(&key, Collider::key).ok().map(|index| &colliders[index])
    }
}

/// A frame that is still anchored can fall about as far as it is tall.
fn reach(island: &Island) -> Bounds {
    if !island.topology.anchored.contains(&true) {
        return Bounds::EMPTY;
    }
    let Bounds { low, high } = Bounds::around(island.start.iter().map(|&at| island.to_world(at)));
    let thickest = island.thickness.iter().copied().fold(0.0, f32::max);
    let margin = DVec3::splat(high.y - low.y + 1.0 + f64::from(thickest));
    Bounds { low: (low - margin).with_y(low.y - margin.y - 1e4), high: high + margin }
}
