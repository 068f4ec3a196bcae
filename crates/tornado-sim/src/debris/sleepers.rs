//! Which pieces sleep, and where. None of this is state: it follows from the clusters.

use super::{
    aabb_tree::{Aabb, AabbTree, Method},
    cells::{DEEPEST_RUBBLE, GRAIN},
    cluster::WIDEST,
    collider::Collider,
    tiles::{DirtyFlag, Tiles},
};
use crate::{contact::Land, support::bounds::Bounds};
use glam::{DVec3, Vec3, Vec3Swizzles};
use std::{collections::BTreeSet, sync::OnceLock};

/// Each watched sleeper is looked at once in so many ticks.
pub(super) const REVIEW_TICKS: u64 = 5;
/// Rubble takes up so many times the volume of its pieces, and is spread over the cells from points so many metres apart.
const LOOSENESS: f32 = 1.5;
const SPACING: f32 = 0.8;

/// A strewn cluster wakes in a wind that could move it, and that differs from the one it came to rest in by this share: if it
/// lies on the floor, and if it leans on something.
const CHANGE: [f32; 2] = [0.1, 0.35];

/// What wakes a strewn cluster.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Threshold {
    /// See [`AeroShape::sensitivity`](super::air::AeroShape::sensitivity).
    pub sensitivity: f32,
    pub wind: Vec3,
    pub leans: bool,
}

impl Threshold {
    /// `least` is the acceleration that could move it.
    pub fn is_passed(&self, wind: Vec3, least: f32) -> bool {
        let (square, change) = (wind.length_squared().max(self.wind.length_squared()), CHANGE[usize::from(self.leans)]);
        square * self.sensitivity > least && wind.distance_squared(self.wind) > change * change * square
    }
}

/// How a piece came to lie where it does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RestState {
    /// The flock left its cluster there. Only the first piece has a threshold.
    Strewn(Option<Threshold>),
    Settled,
    Bulky,
}

#[derive(Clone, Copy)]
pub(super) struct Sleeper {
    pub piece: u32,
    pub repose: RestState,
    pub bounds: Aabb,
    pub centre: DVec3,
    pub radius: f32,
    /// Whether it counts as rubble.
    is_heaped: bool,
}

/// The sleepers whose centres are in one tile.
#[derive(Default)]
pub(super) struct TileSleepers {
    pub sleepers: Vec<Sleeper>,
    tree: OnceLock<AabbTree>,
}

impl TileSleepers {
    fn find(&self, bounds: Aabb, method: Method, found: &mut Vec<u32>, visit: &mut impl FnMut(&Sleeper)) {
        if !self.sleepers.is_empty() {
            let build = || AabbTree::new(self.sleepers.iter().map(|sleeper| sleeper.bounds).zip(0..), method);
            self.tree.get_or_init(build).find(bounds, method, found);
            found.drain(..).for_each(|place| visit(&self.sleepers[place as usize]));
        }
    }
}

#[derive(Default)]
pub(super) struct Sleepers {
    /// By piece: its place in its bed. It may stop short.
    places: Vec<Option<u32>>,
    count: usize,
    /// For those that reach too far from their centres to be found by tile, and how far any other has reached.
    pub wide: TileSleepers,
    pub reach: f32,
    /// By turn: the clusters that only a look at each of their pieces can tell when to wake.
    pub watched: [BTreeSet<u32>; REVIEW_TICKS as usize],
    pub has_had_strewn: bool,
    /// Whether they make rubble, as they do with contacts.
    pub can_heap: bool,
}

impl Sleepers {
    pub fn new(can_heap: bool) -> Self {
        Self { can_heap, ..Self::default() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Those that have the same turn as this cluster.
    pub fn watched_with(&mut self, cluster: u32) -> &mut BTreeSet<u32> {
        &mut self.watched[cluster as usize % REVIEW_TICKS as usize]
    }

    pub fn contains(&self, piece: u32) -> bool {
        self.places.get(piece as usize).is_some_and(Option::is_some)
    }

    fn bed<'a>(wide: &'a mut TileSleepers, tiles: &'a mut Tiles, collider: &Collider) -> &'a mut TileSleepers {
        let bed =
            if collider.block.half.length() > WIDEST { wide } else { &mut tiles.at(collider.motion.centre.xz()).bed };
        bed.tree.take();
        bed
    }

    pub fn insert(&mut self, piece: u32, collider: &Collider, repose: RestState, tiles: &mut Tiles, land: &Land) {
        let (bounds, bed) = (collider.bounds(), Self::bed(&mut self.wide, tiles, collider));
        self.places.resize(self.places.len().max(piece as usize + 1), None);
        self.places[piece as usize] = Some(bed.sleepers.len() as u32);
        let centre = collider.motion.centre;
        let is_heaped =
            repose != RestState::Bulky && self.can_heap && land.altitude(centre) < f64::from(DEEPEST_RUBBLE);
        bed.sleepers.push(Sleeper {
            piece,
            repose,
            bounds: bounds.into(),
            centre,
            radius: collider.block.half.length(),
            is_heaped,
        });
        self.count += 1;
        self.has_had_strewn |= matches!(repose, RestState::Strewn(_));
        self.reach = self.reach.max(collider.block.half.length().min(WIDEST) + 0.1);
        if is_heaped {
            heap(collider, tiles, u32::wrapping_add);
        } else if repose == RestState::Bulky {
            tiles.dirty_near(bounds, DirtyFlag::Footprint);
        }
    }

    /// `collider` must be as it was inserted.
    pub fn remove(&mut self, piece: u32, collider: &Collider, tiles: &mut Tiles) {
        let (bed, place) = (Self::bed(&mut self.wide, tiles, collider), self.places[piece as usize]);
        let (place, last) = place.zip(bed.sleepers.last()).expect("it sleeps");
        self.places[last.piece as usize] = Some(place);
        (self.places[piece as usize], self.count) = (None, self.count - 1);
        match bed.sleepers.swap_remove(place as usize) {
            Sleeper { is_heaped: true, .. } => heap(collider, tiles, u32::wrapping_sub),
            Sleeper { centre, .. } => tiles.at(centre.xz()).is_stale = true,
        }
    }

    /// Visits the boxes of the pieces of bulky clusters that overlap `bounds`. This builds no tree.
    pub fn each_bulky(&self, bounds: Bounds, tiles: &Tiles, mut visit: impl FnMut(Aabb)) {
        let mut look = |bed: &TileSleepers| {
            let bulky =
                bed.sleepers.iter().filter(|it| it.repose == RestState::Bulky && it.bounds.overlaps(bounds.into()));
            bulky.for_each(|sleeper| visit(sleeper.bounds));
        };
        tiles.each_near(bounds, self.reach, |tile| look(&tiles.all[tile as usize].bed));
        look(&self.wide);
    }

    /// Visits those whose boxes overlap `bounds`, in no fixed order. `found` is scratch.
    pub fn find(
        &self,
        bounds: Bounds,
        tiles: &Tiles,
        method: Method,
        found: &mut Vec<u32>,
        mut visit: impl FnMut(&Sleeper),
    ) {
        if self.count > 0 {
            // Boxes in single precision can overlap by their rounding.
            let (own, margin) =
                (bounds.into(), self.reach + 1e-6 * bounds.low.xz().abs().max_element().min(1e8) as f32);
            tiles.each_near(bounds, margin, |tile| tiles.all[tile as usize].bed.find(own, method, found, &mut visit));
            self.wide.find(own, method, found, &mut visit);
        }
    }
}

/// Adds a piece's volume to the rubble under it, or takes it away.
fn heap(Collider { block, motion, .. }: &Collider, tiles: &mut Tiles, change: fn(u32, u32) -> u32) {
    let [across, along] = [block.half.x, block.half.y].map(|half| (2.0 * half.min(WIDEST) / SPACING) as u32 + 1);
    let share = (8.0 * block.half.element_product() * (LOOSENESS / GRAIN) / (across * along) as f32) as u32;
    let [x, y] = [Vec3::X, Vec3::Y].map(|axis| motion.rotation * (axis * block.half));
    let step = |index: u32, count: u32| (2 * index + 1) as f32 / count as f32 - 1.0;
    for offset in (0..across * along).map(|it| x * step(it % across, across) + y * step(it / across, along)) {
        tiles.heap(motion.centre.xz() + offset.xz().as_dvec2(), |grains| change(grains, share));
    }
}
