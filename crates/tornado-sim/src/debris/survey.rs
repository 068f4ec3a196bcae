//! Keeping the tiles up to date with what stands and passes in them.

use super::{
    Debris, StepContext,
    aabb_tree::{Aabb, AabbTree},
    cells::{Cell, Footprint},
    cluster::Cluster,
    frames::reach_of,
    shelter::Shelter,
    tiles::{APRON, DirtyFlag, GroundTile, TURNS},
};
use crate::support::bounds::Bounds;
use glam::DVec3;
use smallvec::SmallVec;

/// In metres. Nothing is windborne so near a proxy, besides the way that this goes in two ticks.
const BERTH: f64 = 3.0;
/// A tile forgets what no longer stands in it once in so many of its turns.
const FORGETTING: u64 = 4;

/// What the flock can meet that moves, as it is at the start of the tick.
#[derive(Default)]
pub(super) struct MovingObstacles {
    /// With their berths.
    pub proxies: AabbTree,
    /// Those that know of any.
    tiles: Vec<u32>,
}

pub(super) fn berths<'a>(context: &'a StepContext) -> impl Iterator<Item = Bounds> + 'a {
    (0..).zip(&*context.proxies).map(|(index, proxy)| {
        let collider = proxy.collider(index);
        collider.bounds().widened(BERTH + f64::from(collider.travel().length()))
    })
}

impl Debris {
    /// Notes where assemblies have changed.
    pub(super) fn age_tiles(&mut self, context: &StepContext) {
        let tiles = &mut self.tiles;
        for (place, assembly) in
            self.frames.changed.drain(..).filter_map(|it| Some((it, context.structures.assembly(it)?)))
        {
            // Only what leans can come to stand where nothing did.
            let (reach, leans) = (reach_of(assembly), self.conditions.of(assembly).lean != glam::Vec2::ZERO);
            let leans = leans && context.structures.scene.has_contacts();
            for tile in tiles.near(reach) {
                tiles.all[tile as usize].is_stale = true;
                leans.then(|| tiles.cover(tile, reach.into(), place));
            }
        }
        let is_due = |place: u32| (u64::from(place) + context.tick / TURNS).is_multiple_of(FORGETTING);
        let due = tiles.due(context.tick).iter().copied().filter(|&it| is_due(it) && tiles.all[it as usize].is_stale);
        Vec::from_iter(due).into_iter().for_each(|place| tiles.dirty(place, DirtyFlag::Footprint));
    }

    /// Brings the dirty tiles up to date, if anything may read them.
    pub(super) fn survey_tiles(&mut self, context: &StepContext) {
        if self.wreckage.flock.count == 0 && !self.sleepers.has_had_strewn {
            return;
        }
        let places = std::mem::take(&mut self.tiles.doubtful);
        let surveys = context.structures.workers.map(&places, |&place| {
            let (tile, mut cells) = (&self.tiles.all[place as usize], self.tiles.cells[place as usize]);
            if tile.dirty_flags[DirtyFlag::Shelter as usize] {
                let mut shelter = Shelter::new(context.structures, &self.frames, &self.conditions);
                Cell::set_shelter(&mut cells, &shelter.lees(tile.column(0.0), tile.corner()));
            }
            let standing = tile.dirty_flags[DirtyFlag::Footprint as usize].then(|| self.footprint_of(tile, context));
            standing.iter().for_each(|(footprint, ..)| Cell::set_room(&mut cells, footprint));
            (cells, standing)
        });
        for (place, (cells, standing)) in places.into_iter().map(|place| place as usize).zip(surveys) {
            let tile = &mut self.tiles.all[place];
            (self.tiles.cells[place], tile.dirty_flags) = (cells, [false; 2]);
            if let Some((footprint, top, frames)) = standing {
                tile.frames = frames;
                (tile.footprint, tile.is_stale, self.tiles.summaries[place].top) = (footprint, false, top);
            }
        }
    }

    /// With the height of its top, and its frames.
    fn footprint_of(&self, tile: &GroundTile, context: &StepContext) -> (Footprint, f32, SmallVec<[(Aabb, u32); 4]>) {
        let mut frames = SmallVec::<[(Aabb, u32); 4]>::new();
        let (mut footprint, mut top, mut found) = (Footprint::default(), f32::MIN, Vec::new());
        let (column, corner, mut has_sleepers) = (tile.column(APRON), tile.corner().as_vec2(), false);
        let mut add = |bounds: Aabb| {
            footprint.add(bounds, corner);
            top = top.max(bounds.high.y);
        };
        self.walls.tree.find(column.into(), context.structures.method, &mut found);
        found.drain(..).for_each(|wall| add(self.walls.colliders[wall as usize].reach()));
        if context.structures.scene.has_contacts() {
            self.frames.outline(column.into(), self.site(context), &mut found, |bounds, place| {
                add(bounds);
                match frames.last_mut().filter(|last| last.1 == place) {
                    Some(last) => last.0 = last.0.union(bounds),
                    None => frames.push((bounds, place)),
                }
            });
            self.sleepers.each_bulky(column, &self.tiles, |bounds| {
                add(bounds);
                has_sleepers = true;
            });
        }
        footprint.has_sleepers = has_sleepers;
        (footprint, top, frames)
    }

    /// Of the pieces of the bulky clusters that are awake, whose colliders must be up to date.
    pub(super) fn bulk(&self, context: &StepContext) -> AabbTree {
        let bulky =
            self.wreckage.solved().filter(|cluster| cluster.is_bulky && context.structures.scene.has_contacts());
        let pieces = bulky.flat_map(|cluster| &cluster.pieces);
        AabbTree::new(pieces.map(|&piece| (self.colliders[piece as usize].reach(), piece)), context.structures.method)
    }

    /// Tells the tiles what passes.
    pub(super) fn announce_visitors(&mut self, context: &StepContext) {
        let Self { tiles, visitors, wreckage, .. } = self;
        if wreckage.flock.count == 0 {
            return;
        }
        for place in visitors.tiles.drain(..).map(|place| place as usize) {
            (tiles.all[place].visitors, tiles.summaries[place].has_visitors) = (Aabb::default(), false);
        }
        let bulky = wreckage.solved().filter(|cluster| cluster.is_bulky && context.structures.scene.has_contacts());
        for bounds in bulky.map(Cluster::bounds).chain(berths(context)) {
            let bounds = bounds.widened(0.01 + 1e-6 * bounds.low.abs().max_element());
            for place in tiles.near(bounds) {
                let tile = &mut tiles.all[place as usize];
                let corner = DVec3::new(tile.corner().x, 0.0, tile.corner().y);
                tile.visitors =
                    tile.visitors.union(Bounds { low: bounds.low - corner, high: bounds.high - corner }.into());
                tiles.summaries[place as usize].has_visitors = true;
                visitors.tiles.push(place);
            }
        }
    }
}
