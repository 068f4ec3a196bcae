//! Taking the flock through a tick. Nothing else changes meanwhile, so any thread can take any of its rows.

use super::{
    Debris, LANDED, Stage,
    blows::Blow,
    cells::Cells,
    cluster::{WIDEST, Windborne},
    collider::{Collider, Key, TICK},
    drift::{Around, Blown, Moved},
    flock::{Row, vector},
    obstacles::{Face, Prospect},
    terrain::{Grounded, Surfaced},
    tiles::{APRON, SIDE},
    tree::{Aabb, Tree},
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
    Shakes(usize, Key, Vec3),
    /// It has come to rest on this depth of rubble, in this wind, and perhaps against something, which is where that is.
    Rests {
        rubble: f32,
        wind: Vec3,
        prop: Option<(Key, DVec3)>,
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
pub(super) struct Flight<'a, 's> {
    pub debris: &'a Debris,
    pub stage: &'a Stage<'s>,
    /// See [`Debris::bulk`].
    pub bulk: &'a Tree,
    pub around: Around,
    pub report: Report,
    /// By lane, for those that are propped.
    pub props: [(Key, DVec3); ROW],
    pub found: Vec<u32>,
    pub faces: Vec<Face<'a>>,
    /// The standing sheets that the centres of the row in hand are close in front of, each with its lane.
    pub screens: Vec<(usize, &'a Collider)>,
}

impl<'a, 's> Flight<'a, 's> {
    pub fn new(debris: &'a Debris, stage: &'a Stage<'s>, bulk: &'a Tree, is_crowded: bool) -> Self {
        let mut around = Around { lodging: f32::from(is_crowded), ..Around::default() };
        around.up[1].0.fill(1.0);
        Self {
            debris,
            stage,
            bulk,
            around,
            report: Report { heights: [f32::MAX, f32::MIN], ..Report::default() },
            props: [(Key::GROUND, DVec3::ZERO); _],
            found: Vec::new(),
            faces: Vec::new(),
            screens: Vec::new(),
        }
    }

    /// Moves the first `count` clusters of these rows.
    pub fn run(mut self, rows: &mut [Row], count: usize) -> Report {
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
    fn step(&mut self, row: &mut Row, lanes: usize, later: *const [u8; size_of::<Row>() / 2]) {
        let (stage, level) = (self.stage, self.stage.town.method.level);
        let (live, is_visited) = (u16::MAX >> (ROW - lanes), self.look_down(row, lanes));
        prefetch(later);
        level.run(Blown { row, around: &mut self.around, winds: stage.winds, gravity: stage.gravity().length() });
        self.around.is_propped = 0;
        let passes = std::mem::replace(&mut row.passes, [Windborne::PASSES_NOTHING; ROW]);
        lanes_of((self.around.is_near | is_visited) & live).for_each(|lane| self.look_ahead(row, lane, passes[lane]));
        prefetch(later.wrapping_add(1));
        level.run(Moved { row, around: &mut self.around, friction: stage.town.scene.solver.friction as f32 });
        self.hold_back(row);

        let Around { is_knocked, is_torn, is_spent, is_sleepy, has_left_tile, .. } = self.around;
        let [knocked, torn, spent, sleepy, moved] =
            [is_knocked, is_torn, is_spent, is_sleepy, has_left_tile].map(|mask| lanes_of(mask & live));
        knocked.for_each(|lane| self.hit_floor(row, lane));
        for lane in torn {
            self.tell(row, lane, Event::Tears(self.around.force.0[lane].sqrt() / row.shapes.area.0[lane]));
        }
        let stuck = lanes_of(self.around.is_propped & live).filter(|&lane| is_stuck(row, lane, stage));
        spent.chain(stuck).for_each(|lane| self.tell(row, lane, Event::Leaves));
        for lane in sleepy.filter(|_| stage.town.scene.sleep) {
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
        stage.land.relief.iter().for_each(|relief| level.run(Surfaced { row, relief }));
        moved.for_each(|lane| self.change_tile(row, lane));
    }

    pub fn tell(&mut self, row: &Row, lane: usize, event: Event) {
        self.report.events.push((row.clusters[lane], event));
    }

    /// Finds each one's cell and ground. Returns the lanes whose tiles have visitors.
    fn look_down(&mut self, row: &Row, lanes: usize) -> u16 {
        let (tiles, mut is_visited, [mut low, mut high]) = (&self.debris.tiles, 0, self.report.heights);
        (self.around.altitude, self.around.clearance) = (row.place[1], row.place[1]);
        for lane in 0..lanes.min(ROW) {
            let (brief, y) = (tiles.briefs[row.tiles[lane] as usize], row.place[1].0[lane]);
            (self.around.cells[lane], self.around.top.0[lane]) = (row.cell(lane, tiles).0, brief.top);
            is_visited |= u16::from(brief.has_visitors) << lane;
            (low, high) = (if y < low { y } else { low }, if y > high { y } else { high });
        }
        self.report.heights = [low, high];
        if let Some(relief) = &self.stage.land.relief {
            let mut is_crossing = 0;
            self.stage.town.method.level.run(Grounded {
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
    fn look_ahead(&mut self, row: &mut Row, lane: usize, passes: u32) {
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
                Prospect { frames: (!is_far_reaching).then_some(&tile.frames[..]), may_stand, may_sleep, may_pass },
            );
        }
    }

    /// For one that is about to go into the ground elsewhere than by the facet under it, such as into a cliff.
    fn meet_other_facet(&mut self, row: &Row, lane: usize) {
        let from = row.centre(lane);
        if let Some(plane) = self.stage.land.ground_met(from, from + (vector(&row.velocity, lane) * TICK).as_dvec3()) {
            self.around.clearance.0[lane] = plane.gap(from) as f32;
            V3::from(plane.normal.as_vec3()).store(&mut self.around.up, lane);
        }
    }

    fn change_tile(&mut self, row: &mut Row, lane: usize) {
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
fn is_stuck(row: &Row, lane: usize, stage: &Stage) -> bool {
    (stage.tick + u64::from(row.clusters[lane])).is_multiple_of(PATIENCE)
        && wind::flow_at(stage.winds, row.centre(lane)).length() < LANDED
}
