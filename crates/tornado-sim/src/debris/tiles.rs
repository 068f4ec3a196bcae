//! The ground in squares, each with what lies, stands and passes there. None of this is state.

use super::{
    aabb_tree::Aabb,
    cells::{Cell, Footprint},
    sleepers::TileSleepers,
};
use crate::support::bounds::Bounds;
use glam::{DVec2, DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// In metres: a tile's side, and how far around itself it knows what stands and passes. Its cells are a metre square.
pub(super) const SIDE: f32 = 16.0;
pub(super) const APRON: f32 = 8.0;
pub(super) const CELLS: usize = SIDE as usize;
/// Each tile has its turn once in so many ticks.
pub(super) const TURNS: u64 = 8;

#[derive(Default)]
pub(super) struct GroundTile {
    /// Around the proxies and the bulky clusters that pass in this tick, from its corner.
    pub visitors: Aabb,
    pub footprint: Footprint,
    /// The places of the frames in that, each with a box around what it has there.
    pub frames: SmallVec<[(Aabb, u32); 4]>,
    /// Whether that has things that have since gone.
    pub is_stale: bool,
    /// Whether its cells' shelter, and its footprint, must be found again before they are used.
    pub dirty_flags: [bool; 2],
    /// By cell: how deep the sleepers lie, in grains. Whole numbers add up alike in any order.
    rubble: Option<Box<[u32; CELLS * CELLS]>>,
    pub key: [i32; 2],
    pub bed: TileSleepers,
}

/// What every windborne cluster reads of its tile, besides its cell.
#[derive(Clone, Copy, Default)]
pub(super) struct TileSummary {
    /// Nothing stands higher.
    pub top: f32,
    pub has_visitors: bool,
}

impl GroundTile {
    pub fn corner(&self) -> DVec2 {
        DVec2::from(self.key.map(f64::from)) * f64::from(SIDE)
    }

    /// With this margin around it, and at any height.
    pub fn column(&self, margin: f32) -> Bounds {
        let [low, high] = [-margin, SIDE + margin].map(|side| self.corner() + f64::from(side));
        Bounds { low: DVec3::new(low.x, -1e12, low.y), high: DVec3::new(high.x, 1e12, high.y) }
    }

    /// The place among its own of the cell that is under a place.
    pub fn cell_under(&self, place: DVec2) -> usize {
        let [x, z] = (place - self.corner()).to_array().map(|axis| (axis as u32 as usize).min(CELLS - 1));
        z * CELLS + x
    }
}

#[derive(Clone, Copy)]
pub(super) enum DirtyFlag {
    Shelter,
    Footprint,
}

/// A tile is made when something first comes there, and keeps its place in the list.
#[derive(Default)]
pub(super) struct Tiles {
    pub all: Vec<GroundTile>,
    /// These two are apart from the rest, so that the cache can hold them.
    pub summaries: Vec<TileSummary>,
    pub cells: Vec<[Cell; CELLS * CELLS]>,
    /// The places of those that are dirty.
    pub doubtful: Vec<u32>,
    places: FxHashMap<[i32; 2], u32>,
    turns: [Vec<u32>; TURNS as usize],
}

impl Tiles {
    pub fn key(place: DVec2) -> [i32; 2] {
        // Cutting off the fraction is quicker than `floor`, which most targets have no instruction for.
        let floor = |steps: f64| steps as i32 - i32::from(steps < f64::from(steps as i32));
        (place / f64::from(SIDE)).clamp(DVec2::splat(-1e9), DVec2::splat(1e9)).to_array().map(floor)
    }

    pub fn find(&self, key: [i32; 2]) -> Option<u32> {
        self.places.get(&key).copied()
    }

    pub fn make(&mut self, key: [i32; 2]) -> u32 {
        *self.places.entry(key).or_insert_with(|| {
            let place = self.all.len() as u32;
            self.turns[key[0].wrapping_add(key[1].wrapping_mul(3)).rem_euclid(TURNS as i32) as usize].push(place);
            self.all.push(GroundTile { key, dirty_flags: [true; 2], ..GroundTile::default() });
            self.summaries.push(TileSummary::default());
            self.cells.push([Cell::default(); _]);
            self.doubtful.push(place);
            place
        })
    }

    pub fn at(&mut self, place: DVec2) -> &mut GroundTile {
        let place = self.make(Self::key(place));
        &mut self.all[place as usize]
    }

    /// Changes how many grains of rubble there are at a place.
    pub fn heap(&mut self, place: DVec2, change: impl FnOnce(u32) -> u32) {
        let number = self.make(Self::key(place)) as usize;
        let (cell, rubble) = (self.all[number].cell_under(place), &mut self.all[number].rubble);
        let grains = &mut rubble.get_or_insert_with(|| Box::new([0; _]))[cell];
        *grains = change(*grains);
        self.cells[number][cell].set_rubble(*grains);
    }

    /// Tells a tile that the frame at some place may stand anywhere in a box.
    pub fn cover(&mut self, number: u32, bounds: Aabb, frame: u32) {
        let (tile, top) = (&mut self.all[number as usize], &mut self.summaries[number as usize].top);
        let (earlier, corner) = (tile.footprint, tile.corner().as_vec2());
        tile.footprint.add(bounds, corner);
        tile.frames.retain(|own| own.1 != frame);
        tile.frames.push((bounds, frame));
        *top = top.max(bounds.high.y);
        if tile.footprint != earlier {
            Cell::set_room(&mut self.cells[number as usize], &tile.footprint);
        }
    }

    pub fn dirty(&mut self, place: u32, dirty: DirtyFlag) {
        let dirty_flags = &mut self.all[place as usize].dirty_flags;
        self.doubtful.extend((*dirty_flags == [false; 2]).then_some(place));
        dirty_flags[dirty as usize] = true;
    }

    pub fn dirty_near(&mut self, bounds: Bounds, dirty: DirtyFlag) {
        self.near(bounds).into_iter().for_each(|place| self.dirty(place, dirty));
    }

    /// The places of those whose turn it is, in no fixed order.
    pub fn due(&self, tick: u64) -> &[u32] {
        &self.turns[(tick % TURNS) as usize]
    }

    /// Visits the places of those within `margin` of a box, in no fixed order.
    #[inline]
    pub fn each_near(&self, Bounds { low, high }: Bounds, margin: f32, mut visit: impl FnMut(u32)) {
        let [low, high] = [low.xz() - f64::from(margin), high.xz() + f64::from(margin)].map(Self::key);
        let [along, across] = [0, 1].map(|axis| low[axis]..=high[axis]);
        if (i64::from(high[0] - low[0]) + 1) * (i64::from(high[1] - low[1]) + 1) > self.all.len() as i64 {
            let near = (0..).zip(&self.all).filter(|(_, it)| along.contains(&it.key[0]) && across.contains(&it.key[1]));
            return near.for_each(|(place, _)| visit(place));
        }
        across.for_each(|z| along.clone().filter_map(|x| self.find([x, z])).for_each(&mut visit));
    }

    /// The places of those that have a box within their aprons.
    pub fn near(&self, bounds: Bounds) -> SmallVec<[u32; 16]> {
        let mut near = SmallVec::new();
        self.each_near(bounds, APRON, |place| near.push(place));
        near
    }
}
