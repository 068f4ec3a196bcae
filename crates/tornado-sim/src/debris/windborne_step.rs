//! Taking the flock through a tick. Nothing else changes meanwhile, so any thread can take any of its rows.

use super::{
    Debris, LANDED, StepContext,
    aabb_tree::{Aabb, AabbTree},
    blows::Blow,
    cells::Cells,
    cluster::{WIDEST, Windborne},
    collider::{Collider, ColliderKey, TICK},
    flock::{WindborneRow, vector},
    obstacles::{NearbyObstacles, ObstacleFace},
    terrain::{GroundPlanePass, ResurfacePass},
    tiles::{APRON, SIDE},
    windborne_passes::{AirPass, MovePass, RowEnvironment},
};
use crate::{
    lanes::{ROW, V3, lanes_of, prefetch},
    model::Reason,
    support::bounds::Bounds,
    wind,
};
use glam::{DVec3, Vec3, Vec3Swizzles};

/// Once in so many ticks, a cluster that is propped in calm air and has not yet slept goes to the solver.
const PATIENCE: u64 = 127;

/// What the rest of the world must be told of a windborne cluster.
pub(super) enum Event {
    Blow(Blow),
    /// A blow snaps this piece of it, or breaks that off.
    Breaks(u32, Reason),
    /// The air tears off the pieces that cannot take this pressure.
    Tears(f32),
    /// It breaks something at a place, which it may go through, and gives that a velocity.
    Smashes {
        victim: Box<Collider>,
        at: DVec3,
        goes_through: bool,
        velocity: Vec3,
        reason: Reason,
    },
    /// It gives the bulky cluster of this piece an impulse, at an arm from its centre.
    Pushes {
        piece: u32,
        arm: Vec3,
        impulse: Vec3,
    },
    /// It gives a part of the frame at this place a velocity.
    Shakes(usize, ColliderKey, Vec3),
    /// It has come to rest on this depth of rubble, in this wind, and perhaps against something, which is where that is.
    Rests {
        rubble: f32,
        wind: Vec3,
        prop: Option<(ColliderKey, DVec3)>,
    },
    /// Only the solver can go on with it.
    Leaves,
}

/// What has happened to some rows.
#[derive(Default)]
pub(super) struct Report {
    /// Each with its cluster.
    pub events: Vec<(u32, Event)>,
    /// The clusters that have come where no tile is, or where nothing of their building has been.
    pub strays: Vec<u32>,
    /// The least and the greatest height of their centres.
    pub heights: [f32; 2],
}

/// One thread's work.
pub(super) struct WindborneStep<'a, 's> {
    pub debris: &'a Debris,
    pub context: &'a StepContext<'s>,
    /// See [`Debris::bulk`].
    pub bulk: &'a AabbTree,
    pub around: RowEnvironment,
    pub report: Report,
    /// By lane, for those that are propped.
    pub props: [(ColliderKey, DVec3); ROW],
    pub found: Vec<u32>,
    pub faces: Vec<ObstacleFace<'a>>,
    /// The standing sheets that the centres of the row in hand are close in front of, each with its lane.
    pub screens: Vec<(usize, &'a Collider)>,
}

impl<'a, 's> WindborneStep<'a, 's> {
    pub fn new(debris: &'a Debris, context: &'a StepContext<'s>, bulk: &'a AabbTree, is_crowded: bool) -> Self {
        let mut around = RowEnvironment { lodging: f32::from(is_crowded), ..RowEnvironment::default() };
        around.up[1].0.fill(1.0);
        Self {
            debris,
            context,
            bulk,
            around,
            report: Report { heights: [f32::MAX, f32::MIN], ..Report::default() },
            props: [(ColliderKey::GROUND, DVec3::ZERO); _],
            found: Vec::new(),
            faces: Vec::new(),
            screens: Vec::new(),
        }
    }

    /// Moves the first `count` clusters of these rows.
    pub fn run(mut self, rows: &mut [WindborneRow], count: usize) -> Report {
        for (index, first) in (0..count).step_by(ROW).enumerate() {
            if let Some(next) = rows.get(index + 1) {
                (0..ROW).for_each(|lane| prefetch(next.cell(lane, &self.debris.tiles)));
            }
            let later = rows.as_ptr().wrapping_add(index + 2);
            self.step(&mut rows[index], (count - first).min(ROW), later.cast());
        }
        self.report
    }

    /// `later` is a row to fetch meanwhile, a half at a time.
    fn step(&mut self, row: &mut WindborneRow, lanes: usize, later: *const [u8; size_of::<WindborneRow>() / 2]) {
        let (context, level) = (self.context, self.context.structures.method.level);
        let (live, is_visited) = (u16::MAX >> (ROW - lanes), self.look_down(row, lanes));
        prefetch(later);
        level.run(AirPass { row, around: &mut self.around, winds: context.winds, gravity: context.gravity().length() });
        self.around.is_propped = 0;
        let passes = std::mem::replace(&mut row.passes, [Windborne::PASSES_NOTHING; ROW]);
        lanes_of((self.around.is_near | is_visited) & live).for_each(|lane| self.look_ahead(row, lane, passes[lane]));
        prefetch(later.wrapping_add(1));
        level.run(MovePass {
            row,
            around: &mut self.around,
            friction: context.structures.scene.solver.friction as f32,
        });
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

    /// Meets whatever stands or passes in its way.
    #[inline]
    fn look_ahead(&mut self, row: &mut WindborneRow, lane: usize, passes: u32) {
        let (tile, at) =
            (&self.debris.tiles.all[row.tiles[lane] as usize], vector(&row.place, lane) - Vec3::new(SIDE, 0.0, SIDE));
        let [low, high] = self.around.reach.each_ref().map(|lines| at + vector(lines, lane));
        let is_far_reaching = low.x < -APRON || low.z < -APRON || high.x > SIDE + APRON || high.z > SIDE + APRON;
        let may_stand =
            is_far_reaching || self.around.is_near >> lane & 1 == 1 && tile.footprint.has_any(low.xz(), high.xz());
        let may_pass = is_far_reaching || tile.visitors.overlaps(Aabb { low, high });
        if may_stand || may_pass {
            row.passes[lane] = passes;
            let may_sleep = is_far_reaching || may_stand && tile.footprint.has_sleepers;
            self.meet_obstacles(
                row,
                lane,
                NearbyObstacles {
                    frames: (!is_far_reaching).then_some(&tile.frames[..]),
                    may_stand,
                    may_sleep,
                    may_pass,
                },
            );
        }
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
