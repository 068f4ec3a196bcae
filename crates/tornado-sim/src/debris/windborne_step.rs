//! Taking the flock through a tick. Nothing else changes meanwhile, so any thread can take any of its rows.

use super::{
    Debris, LANDED, StepContext,
    aabb_tree::AabbTree,
    blows::Blow,
    cells::Cells,
    cluster::{WIDEST, Windborne},
    collider::{Collider, ColliderKey, TICK},
    flock::{WindborneRow, vector},
    obstacle_search::ObstacleSearch,
    terrain::{GroundPlanePass, ResurfacePass},
    tiles::SIDE,
    windborne_passes::{AirPass, MovePass, RowEnvironment},
};
use crate::{
    lanes::{Line, ROW, V3, lanes_of, prefetch},
    model::Reason,
    support::bounds::Bounds,
    wind,
};
use glam::{DVec3, Vec3, Vec3Swizzles};

/// So many rows look for obstacles together.
pub(super) const BATCH: usize = 8;
/// Once in so many ticks, a cluster that is propped in calm air and has not yet slept goes to the solver.
const PATIENCE: u64 = 127;

/// What the rest of the world must be told of a windborne cluster.
pub(super) enum Event {
    /// A blow snaps this piece of it, or breaks that off.
    Breaks(u32, Reason),
    /// The air tears off the pieces that cannot take this pressure.
    Tears(f32),
    /// It breaks something at a place, which it may go through, and gives that a velocity.
    Smashes { victim: Box<Collider>, at: DVec3, goes_through: bool, velocity: Vec3, reason: Reason },
    /// It gives the bulky cluster of this piece an impulse, at an arm from its centre.
    Pushes { piece: u32, arm: Vec3, impulse: Vec3 },
    /// It gives a part of the frame at this place a velocity.
    Shakes(usize, ColliderKey, Vec3),
    /// It has come to rest on this depth of rubble, in this wind, and perhaps against something, which is where that is.
    Rests { rubble: f32, wind: Vec3, prop: Option<(ColliderKey, DVec3)> },
    /// Only the solver can go on with it.
    Leaves,
}

/// What has happened to some rows.
pub(super) struct Report {
    /// Each of these two with its cluster.
    pub blows: Vec<(u32, Blow)>,
    pub events: Vec<(u32, Event)>,
    /// The clusters that have come where no tile is, or where nothing of their building has been.
    pub strays: Vec<u32>,
    /// The least and the greatest height of their centres.
    pub heights: [f32; 2],
}

impl Default for Report {
    fn default() -> Self {
        Self { blows: Vec::new(), events: Vec::new(), strays: Vec::new(), heights: [f32::MAX, f32::MIN] }
    }
}

impl Report {
    /// Leaves `other` with no news.
    pub fn append(&mut self, other: &mut Self) {
        self.blows.append(&mut other.blows);
        self.events.append(&mut other.events);
        self.strays.append(&mut other.strays);
        self.heights = [self.heights[0].min(other.heights[0]), self.heights[1].max(other.heights[1])];
    }
}

/// One thread's work.
pub(super) struct Flight<'a, 's> {
    steps: [WindborneStep<'a, 's>; BATCH],
    search: ObstacleSearch<'a, 's>,
}

impl<'a, 's> Flight<'a, 's> {
    /// `bulk` is from [`Debris::bulk`].
    pub fn new(debris: &'a Debris, context: &'a StepContext<'s>, bulk: &'a AabbTree, is_crowded: bool) -> Self {
        let steps = std::array::from_fn(|_| WindborneStep::new(debris, context, is_crowded));
        Self { steps, search: ObstacleSearch::new(debris, context, bulk) }
    }

    /// Moves the first `count` clusters of these rows.
    pub fn run(&mut self, rows: &mut [WindborneRow], count: usize, report: &mut Report) {
        let Self { steps, search } = self;
        for (rows, first) in rows.chunks_mut(BATCH).zip((0..).step_by(BATCH * ROW)) {
            for (index, step) in steps.iter_mut().enumerate().take(rows.len()) {
                if let Some(next) = rows.get(index + 1) {
                    (0..ROW).for_each(|lane| prefetch(next.cell(lane, &step.debris.tiles)));
                }
                if first == 0 {
                    prefetch(rows.as_ptr().wrapping_add(index + 2));
                }
                step.blow(&mut rows[index], (count - first - index * ROW).min(ROW));
            }
            for ((row, step), first) in rows.iter_mut().zip(&*steps).zip((0..).step_by(ROW)) {
                lanes_of(step.lookers).for_each(|lane| search.add(row, &step.around, first + lane));
                row.passes = [Windborne::PASSES_NOTHING; ROW];
            }
            search.run();
            search.finish(|flier, faces| {
                steps[flier.slot / ROW].meet_obstacles(&mut rows[flier.slot / ROW], flier, faces)
            });
            for (row, step) in rows.iter_mut().zip(&mut *steps) {
                step.finish(row);
                report.append(&mut step.report);
            }
        }
    }
}

/// One row's tick.
pub(super) struct WindborneStep<'a, 's> {
    pub debris: &'a Debris,
    pub context: &'a StepContext<'s>,
    pub around: RowEnvironment,
    /// A bit for each lane that has a cluster, and for each of those that must look for obstacles.
    live: u16,
    lookers: u16,
    pub report: Report,
    /// By lane, for those that are propped.
    pub props: [(ColliderKey, DVec3); ROW],
    /// The standing sheets that its centres are close in front of, each with its lane.
    pub screens: Vec<(usize, &'a Collider)>,
}

impl<'a, 's> WindborneStep<'a, 's> {
    fn new(debris: &'a Debris, context: &'a StepContext<'s>, is_crowded: bool) -> Self {
        let mut around = RowEnvironment { lodging: f32::from(is_crowded), ..RowEnvironment::default() };
        around.up[1].0.fill(1.0);
        let (live, lookers, report, screens) = Default::default();
        Self { debris, context, around, live, lookers, report, props: [(ColliderKey::GROUND, DVec3::ZERO); _], screens }
    }

    /// All that comes before the obstacles.
    fn blow(&mut self, row: &mut WindborneRow, lanes: usize) {
        let (context, level) = (self.context, self.context.structures.method.level);
        let is_visited = self.look_down(row, lanes);
        level.run(AirPass { row, around: &mut self.around, winds: context.winds, gravity: context.gravity().length() });
        (self.live, self.around.is_propped) = (u16::MAX >> (ROW - lanes), 0);
        self.lookers = (self.around.is_near | is_visited) & self.live;
        for tile in lanes_of(self.lookers).map(|lane| &self.debris.tiles.all[row.tiles[lane] as usize]) {
            prefetch(&tile.footprint);
            prefetch(&tile.frames);
        }
    }

    /// All that comes after them. This also fetches a row of the next batch, a half at a time.
    fn finish(&mut self, row: &mut WindborneRow) {
        let (context, level, live) = (self.context, self.context.structures.method.level, self.live);
        let later = std::ptr::from_ref(row)
            .wrapping_add(BATCH)
            .cast::<[Line; size_of::<WindborneRow>() / size_of::<Line>() / 2]>();
        prefetch(later);
        level.run(MovePass {
            row,
            around: &mut self.around,
            friction: context.structures.scene.solver.friction as f32,
        });
        prefetch(later.wrapping_add(1));
        self.hold_back(row);

        let RowEnvironment { is_knocked, is_torn, is_spent, is_sleepy, has_left_tile, .. } = self.around;
        let [knocked, torn, spent, sleepy, moved] =
            [is_knocked, is_torn, is_spent, is_sleepy, has_left_tile].map(|mask| lanes_of(mask & live));
        knocked.for_each(|lane| self.hit_floor(row, lane));
        for lane in torn {
            self.tell(row, lane, Event::Tears(self.around.force.0[lane].sqrt() / row.shapes.area.0[lane]));
        }
        let stuck = lanes_of(self.around.is_propped & live).filter(|&lane| is_stuck(row, lane, context));
        spent.chain(stuck).for_each(|lane| self.tell(row, lane, Event::Leaves));
        for lane in sleepy.filter(|_| context.structures.scene.sleep) {
            let prop = (self.around.is_propped >> lane & 1 == 1).then_some(self.props[lane]);
            self.tell(
                row,
                lane,
                Event::Rests {
                    rubble: Cells::<f32>(self.around.cells[lane]).rubble(),
                    wind: vector(&self.around.wind, lane),
                    prop,
                },
            );
        }
        context.land.relief.iter().for_each(|relief| level.run(ResurfacePass { row, relief }));
        moved.for_each(|lane| self.change_tile(row, lane));
    }

    pub fn tell(&mut self, row: &WindborneRow, lane: usize, event: Event) {
        self.report.events.push((row.clusters[lane], event));
    }

    /// Finds each one's cell and ground. Returns the lanes whose tiles have visitors.
    fn look_down(&mut self, row: &WindborneRow, lanes: usize) -> u16 {
        let (tiles, mut is_visited, [mut low, mut high]) = (&self.debris.tiles, 0, self.report.heights);
        (self.around.altitude, self.around.clearance) = (row.place[1], row.place[1]);
        for lane in 0..lanes.min(ROW) {
            let (brief, y) = (tiles.summaries[row.tiles[lane] as usize], row.place[1].0[lane]);
            (self.around.cells[lane], self.around.top.0[lane]) = (row.cell(lane, tiles).0, brief.top);
            is_visited |= u16::from(brief.has_visitors) << lane;
            (low, high) = (if y < low { y } else { low }, if y > high { y } else { high });
        }
        self.report.heights = [low, high];
        if let Some(relief) = &self.context.land.relief {
            let mut is_crossing = 0;
            self.context.structures.method.level.run(GroundPlanePass {
                row,
                around: &mut self.around,
                relief,
                is_crossing: &mut is_crossing,
            });
            lanes_of(is_crossing).filter(|&lane| lane < lanes).for_each(|lane| self.meet_other_facet(row, lane));
        }
        is_visited
    }

    /// For one that is about to go into the ground elsewhere than by the facet under it, such as into a cliff.
    fn meet_other_facet(&mut self, row: &WindborneRow, lane: usize) {
        let from = row.centre(lane);
        if let Some(plane) = self.context.land.ground_met(from, from + (vector(&row.velocity, lane) * TICK).as_dvec3())
        {
            self.around.clearance.0[lane] = plane.gap(from) as f32;
            V3::from(plane.normal.as_vec3()).store(&mut self.around.up, lane);
        }
    }

    fn change_tile(&mut self, row: &mut WindborneRow, lane: usize) {
        let key = row.put_places(lane, row.poses(lane).map(|(centre, _)| centre));
        let (tile, at, reach) = (self.debris.tiles.find(key), row.centre(lane).xz(), f64::from(SIDE + WIDEST));
        let trail = self.debris.trails.get(&row.islands[lane]).map_or(Bounds::EMPTY, |trail| trail.bounds);
        row.tiles[lane] = tile.unwrap_or(0);
        if tile.is_none() || trail.nearest(at - reach) != at - reach || trail.nearest(at + reach) != at + reach {
            self.report.strays.push(row.clusters[lane]);
        }
    }
}

/// One box is too rough a shape for some, such as a gable astride a wall, which would sink and be eased out for ever.
fn is_stuck(row: &WindborneRow, lane: usize, context: &StepContext) -> bool {
    (context.tick + u64::from(row.clusters[lane])).is_multiple_of(PATIENCE)
        && wind::flow_at(context.winds, row.centre(lane)).length() < LANDED
}
