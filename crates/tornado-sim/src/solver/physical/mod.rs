//! The `physical` solver: small-step XPBD, with masses, stiffnesses and forces in newtons.
//!
//! [`Work::prepare`] sets up each bar's [`DistanceConstraint`], and [`Work::apply_loads`] each point's [`Particle`]. The substeps advance
//! those, here one at a time and in the fast solver sixteen at a time.
//! [`Work::finish`] takes the outcome back, and lets overloaded bars go.
//!
//! The substeps move each point's *shift* from where the tick found it. Shifts are small, so single precision resolves
//! the micrometres by which a steel bar stretches.

mod air;
mod drag;
mod hinges;
mod panels;
mod pins;
mod plain;
mod setup;
mod substeps;

pub(crate) use air::panel_pressures;
pub(crate) use substeps::{fit_substeps, shared_substeps, substeps_for_all};

use super::{Break, Cause, Reason, Rules, State, Tension, Tick};
use crate::{
    contact::response::{MOST_FACES, PointContact},
    model::{Island, Mechanics},
    support::time::TICK_SECONDS,
    wind::Air,
};
use glam::Vec3;

const TICK: f32 = TICK_SECONDS as f32;
/// A bar's damper is its stiffness times this many seconds: 2% of critical for a sway at 10 radians a second.
const DAMPING_SECONDS: f32 = 0.004;

/// In m/s², and as the greatest share of a velocity that it takes in a tick.
const RUBBING: f32 = 1.0;
const RUBBING_SHARE: f32 = 0.05;

/// How a tick of this solver is taken.
#[derive(Clone, Copy)]
pub(crate) struct Substepping {
    pub substeps: u32,
    /// Before the first tick, structures settle in calm air, and nothing breaks. This share of velocity survives a tick.
    pub settling: Option<f32>,
}

impl Substepping {
    /// How much of a bar's last stretch its damper remembers.
    pub fn recall(self) -> f32 {
        let damping = DAMPING_SECONDS / self.substep_seconds();
        damping / (1.0 + damping)
    }

    /// The force is the mean over the tick, in which the ringing of single substeps cancels.
    pub fn tension(self, stretch: f32, force_sum: f32) -> Tension {
        Tension { stretch, force: force_sum / self.substeps as f32 }
    }

    fn substep_seconds(self) -> f32 {
        TICK / self.substeps as f32
    }
}

/// A point during the substeps. `T` is a number, or a row of them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Particle<T> {
    /// The shift that the last substep predicted. What the bars then changed becomes velocity.
    pub predicted: [T; 3],
    /// The velocity, in metres a substep. It is kept apart from the shift, in whose rounding gravity would be lost.
    pub velocity: [T; 3],
    /// From the loads, in metres a substep squared.
    pub acceleration: [T; 3],
    /// The shift in y at which it is on the ground.
    pub floor: T,
}

/// A bar during the substeps. Its force is `gain * (stretch - recall * last_stretch)`.
#[derive(Clone, Copy, Default)]
pub(crate) struct DistanceConstraint<T> {
    /// From a to b, before their shifts.
    pub span: [T; 3],
    pub rest: T,
    pub gain: T,
    /// Of each end, times the square of a substep: how far a newton moves it. Zero for an end that stays put.
    pub inverse_mass: [T; 2],
    pub last_stretch: T,
    pub force_sum: T,
}

impl<T> Particle<T> {
    pub fn numbers(&mut self) -> [&mut T; 10] {
        let Self { predicted: [a, b, c], velocity: [d, e, f], acceleration: [g, h, i], floor } = self;
        [a, b, c, d, e, f, g, h, i, floor]
    }
}

impl<T> DistanceConstraint<T> {
    pub fn numbers(&mut self) -> [&mut T; 9] {
        let Self { span: [x, y, z], rest, gain, inverse_mass: [a, b], last_stretch, force_sum } = self;
        [x, y, z, rest, gain, a, b, last_stretch, force_sum]
    }
}

/// What is known of a point in this tick.
#[derive(Clone, Copy, Default)]
pub(crate) struct Node {
    pub shift: Vec3,
    pub particle: Particle<f32>,
    /// Awake and not anchored.
    pub moves: bool,
    awake: bool,
    degree: u32,
    identity: u32,
    mass: f32,
    force: Vec3,
    air: Air,
    /// Whether it is the first corner of a panel that is still part of its island.
    leads_panel_in_place: bool,
}

impl Node {
    /// The part of its mass that each of its bars may count on.
    fn mass_share(&self) -> f32 {
        self.mass / self.degree as f32
    }
}

/// One island's tick in progress.
#[derive(Default)]
pub(crate) struct Work {
    /// By point.
    pub nodes: Vec<Node>,
    /// By bar.
    pub constraints: Vec<DistanceConstraint<f32>>,
    /// By point on uneven ground, and otherwise empty.
    pub contacts: Vec<[PointContact<f32>; MOST_FACES]>,
}

impl Work {
    /// Finds the masses and the constraints. Of these only the spans change, until something splits, sleeps or wakes.
    pub fn prepare(&mut self, island: &Island, mechanics: &Mechanics, state: &State, substepping: Substepping) {
        setup::lump_masses(island, mechanics, state, &mut self.nodes);
        setup::prepare_constraints(island, mechanics, state, substepping, &self.nodes, &mut self.constraints);
    }

    /// Finds the loads and the particles.
    pub fn apply_loads(&mut self, island: &Island, mechanics: &Mechanics, state: &mut State, tick: &Tick) {
        setup::apply_steady_loads(mechanics, &mut self.nodes);
        if tick.substepping.settling.is_none() {
            setup::tally_drift(state, &self.nodes, tick);
            air::apply_wind(island, mechanics, state, tick, &mut self.nodes);
        }
        setup::start_particles(island, state, tick, &mut self.nodes);
        setup::find_contacts(island, state, tick, &mut self.nodes, &mut self.contacts);
    }

    /// The substeps must have left their tensions in `state`.
    pub fn finish(
        &mut self,
        island: &Island,
        mechanics: &Mechanics,
        state: &mut State,
        tick: &Tick,
        breaks: &mut Vec<Break>,
    ) {
        self.store_points(state, tick.substepping);
        if tick.rules.has_contacts && state.points.len() > island.points() {
            self.rub(state);
            for (bar, end) in hinges::torn_ends(island, mechanics, state) {
                let point = state.bars[bar].ends[end];
                if island.is_anchor(point) || self.nodes[point as usize].degree > 1 {
                    let reason = Reason { cause: Cause::Bending, force: state.tensions[bar].force.abs() };
                    breaks.push(self.split(island, state, [bar, end], tick, reason));
                }
            }
        }
        pins::to_axial_forces(mechanics, state);
        for (bar, rod) in mechanics.rods.iter().enumerate().filter(|_| tick.substepping.settling.is_none()) {
            let force = state.tensions[bar].force;
            if (force > rod.tension || -force > rod.compression) && state.bars[bar].awake {
                self.break_bar(island, state, bar, tick, breaks);
            }
        }
    }

    fn store_points(&self, state: &mut State, substepping: Substepping) {
        let per_second = substepping.settling.unwrap_or(1.0) / substepping.substep_seconds();
        for ((point, motion), node) in state.points.iter_mut().zip(&mut state.motions).zip(&self.nodes) {
            if node.moves {
                let (Particle { velocity, predicted, .. }, now) = (node.particle, point.now + node.shift);
                motion.velocity = (Vec3::from(velocity) + (node.shift - Vec3::from(predicted))) * per_second;
                motion.remainder = node.shift - (now - point.now);
                (point.before, point.now) = (if substepping.settling.is_some() { now } else { point.now }, now);
            }
        }
    }

    /// Torn joints rub. This takes a fixed speed, as dry friction does: it stops a swing, and hardly slows a fall.
    fn rub(&self, state: &mut State) {
        for (motion, _) in state.motions.iter_mut().zip(&self.nodes).filter(|(_, node)| node.moves) {
            motion.velocity -= (motion.velocity * RUBBING_SHARE).clamp_length_max(RUBBING * TICK);
        }
    }

    fn break_bar(&mut self, island: &Island, state: &mut State, bar: usize, tick: &Tick, breaks: &mut Vec<Break>) {
        let ends = state.bars[bar].ends;
        // A point that a split has just made has no node yet.
        let degrees = ends.map(|end| self.nodes.get(end as usize).map_or(1, |node| node.degree));
        let rules = Rules { uproot: true, ..tick.rules };
        if let Some(end) = rules.end_to_split(ends.map(|end| island.is_anchor(end)), degrees) {
            let reason = Reason::axial(state.tensions[bar].force);
            breaks.push(self.split(island, state, [bar, end], tick, reason));
        }
    }

    fn split(
        &mut self,
        island: &Island,
        state: &mut State,
        [bar, end]: [usize; 2],
        tick: &Tick,
        reason: Reason,
    ) -> Break {
        self.nodes[state.bars[bar].ends[end] as usize].degree -= 1;
        Break::new(tick.number, island, [bar, end], state.split(island, bar, end), reason)
    }
}
