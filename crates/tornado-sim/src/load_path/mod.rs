//! Whether an assembly's connections hold. The wind's force on each component is added up, section by section, down to
//! the ground, and set against each strength on the way.
//!
//! This is statics: a building is stiff, so it takes up a gust far sooner than the gust changes.

mod condition;
mod pressure;
mod reasons;
mod sway;

pub(crate) use condition::{Condition, Conditions};
pub(crate) use pressure::safe_pressure;
pub use reasons::Uplift;
pub(crate) use sway::Sway;

use crate::{
    contact::Land,
    lanes::{Level, prefetch_all},
    model::{Assembly, Connection, Exposure, FailureMode, Layout, Loading, Reason, Section},
    support::time::TICK_SECONDS,
    wind::{self, Air, AirQuery, WindField},
};
use glam::{Vec2, Vec3, Vec3Swizzles};
use pressure::{Enclosure, Gust};

/// A section falls when no more than these shares of its members, or of its supports, are left.
const LEAST_MEMBERS: f32 = 0.5;
const LEAST_SUPPORT: f32 = 0.34;
/// Between a building and its foundation.
const FRICTION: f32 = 0.5;
/// The share of its weight that the wind must reach before something that is parked may move.
const STIRRING: f32 = 0.2;
/// In radians a second: how fast a footing yields to twice what it holds, and at the most.
const YIELDING: [f32; 2] = [1.2, 0.9];
/// In radians: the lean at which a footing lets go, and that which pulls down a pole's wires.
const UPROOTED: f32 = 0.42;
const SLACK: f32 = 0.06;

/// The weather that assemblies are examined in.
#[derive(Clone, Copy)]
pub(crate) struct LoadEnvironment<'a> {
    pub winds: &'a [WindField],
    pub land: &'a Land,
    pub level: Level,
    pub gravity: f32,
}

/// What acts on a section, with all that hangs on it.
#[derive(Clone, Copy, Default)]
struct Total {
    /// Of the wind. The moment is about the assembly's origin.
    force: Vec3,
    moment: Vec3,
    mass: f32,
    /// The sum of each mass times its height.
    height: f32,
    /// What its sections' seats hold together.
    seats: f32,
    /// Its own alone.
    wholeness: f32,
    firmness: f32,
    standing: u16,
}

impl Total {
    fn add(&mut self, is_member: bool, mass: f32, height: f32) {
        self.standing += u16::from(is_member);
        (self.mass, self.height) = (self.mass + mass, self.height + mass * height);
    }
}

/// One assembly's loads. It keeps its memory from one to the next.
#[derive(Default)]
pub(crate) struct LoadAnalysis {
    airs: Vec<Air>,
    gusts: Vec<Gust>,
    totals: Vec<Total>,
    /// The components that their own forces tear off.
    torn: Vec<u32>,
    /// Scratch.
    standing: Vec<u32>,
    /// By component: the wind's force on it.
    pub forces: Vec<Vec3>,
    /// By section: its load as a share of what it holds. Infinite for one that has lost its members or its supports.
    pub shares: Vec<f32>,
}

/// What an analysis has found.
#[derive(Default)]
pub(crate) struct AnalysisResult {
    /// Those that leave together follow one another.
    pub failed: Vec<FailedComponent>,
    /// How much further it leans.
    pub yielding: Vec2,
}

/// A component that lets go.
#[derive(Clone, Copy)]
pub(crate) struct FailedComponent {
    pub component: u32,
    /// The section whose connection has failed, if it is not its own fastening that has.
    pub with: Option<u32>,
    /// The coefficient of the pressure that pushed it outward.
    pub suction: f32,
    pub reason: Reason,
}

impl LoadAnalysis {
    /// Reads the wind at an assembly's stations, and returns the greatest pressure there.
    pub fn read_wind(&mut self, assembly: &Assembly, around: LoadEnvironment) -> f32 {
        let origin = assembly.origin();
        self.airs.clear();
        self.airs.resize(assembly.stations.len().max(1), Air::default());
        let probe = |&station: &Vec3| {
            let offset = around.land.in_wind(origin.xz(), station + Vec3::Y * origin.y as f32);
            AirQuery { offset, identity: assembly.id(), mass: 1.0 }
        };
        wind::on_points(
            around.level,
            around.winds,
            origin.xz(),
            assembly.stations.iter().map(probe).zip(&mut self.airs),
        );
        self.gusts.clear();
        self.gusts.extend(self.airs.iter().map(Gust::of));
        self.gusts.iter().map(Gust::most_pressure).fold(0.0, f32::max)
    }

    /// Finds the forces and the shares, in the wind that was last read. `next` is what its wires run to.
    pub fn weigh(
        &mut self,
        assembly: &Assembly,
        condition: &Condition,
        next: Option<(&Layout, &Condition)>,
        gravity: f32,
    ) {
        let (layout, loading) = (assembly.layout(), assembly.loading());
        prefetch_all(&loading.exposed);
        prefetch_all(&loading.hidden);
        prefetch_all(&layout.sections);
        self.add_up(layout, loading, condition);
        let is_upright = |condition: &Condition| condition.lean.length() < SLACK;
        let is_strung = is_upright(condition)
            && next.is_none_or(|(next, its)| {
                is_upright(its) && next.crossarm.is_some_and(|arm| !its.has_lost(arm as usize))
            });
        self.shares.clear();
        self.shares.resize(layout.sections.len(), 0.0);
        for (index, section) in layout.sections.iter().enumerate().skip(1).rev() {
            let total = self.totals[index];
            if total.wholeness == 0.0 && total.mass == 0.0 && total.force == Vec3::ZERO {
                self.shares[index] = f32::INFINITY;
                continue;
            }
            let firmness = self.firmness(index, section, is_strung);
            self.totals[index].firmness = firmness;
            self.shares[index] = match firmness > 0.0 {
                true => share(section.connection, &total, condition.lean, gravity) / firmness,
                false => f32::INFINITY,
            };
            let parent = &mut self.totals[section.parent as usize];
            (parent.force, parent.moment) = (parent.force + total.force, parent.moment + total.moment);
            (parent.mass, parent.height) = (parent.mass + total.mass, parent.height + total.height);
            if let Connection::Seat { pull } = section.connection {
                // All together, they have no neighbours to share a load with.
                parent.seats += pull * firmness * if total.mass > 0.0 { 0.85 } else { 0.0 };
            }
        }
    }

    fn add_up(&mut self, layout: &Layout, loading: &Loading, condition: &Condition) {
        let Self { gusts, totals, forces, torn, standing, .. } = self;
        let is_calm = gusts.iter().all(|gust| gust.most_pressure() == 0.0);
        let envelope = if is_calm {
            Enclosure::default()
        } else {
            Enclosure::survey(loading, condition, gusts.iter().map(|gust| gust.heading).sum())
        };
        let is_there =
            |own: u32, carrier: u32| !(condition.has_lost(own as usize) | condition.has_lost(carrier as usize));
        torn.clear();
        totals.clear();
        totals.resize(layout.sections.len(), Total::default());
        forces.clear();
        forces.resize(layout.components.len(), Vec3::ZERO);
        for own in kept(&loading.hidden, standing, |it| is_there(it.index, it.carrier)) {
            totals[own.section as usize].add(own.is_member, own.mass, own.height);
        }
        for own in kept(&loading.exposed, standing, |it| is_there(it.index, it.carrier)) {
            let (section, total) = (&layout.sections[own.section as usize], &mut totals[own.section as usize]);
            let force = if is_calm { Vec3::ZERO } else { envelope.force_on(own, &gusts[section.station as usize]) };
            forces[own.index as usize] = force;
            // What holds a car against a push does not part it in a wind.
            if force.length_squared() > own.hold * own.hold && section.connection != Connection::Parked {
                torn.push(own.index);
            }
            let is_borne = !matches!(own.exposure, Exposure::Covering { .. });
            total.add(own.is_member, if is_borne { own.mass } else { 0.0 }, own.centre.y);
            if is_borne {
                (total.force, total.moment) = (total.force + force, total.moment + own.centre.cross(force));
            }
        }
        for (total, &members) in totals.iter_mut().zip(&loading.members) {
            total.wholeness = 1.0 - f32::from(members - total.standing) / f32::from(members.max(1));
        }
    }

    /// The factor on a section's strength for what is left of it, and of what holds it. Zero if it cannot stand.
    fn firmness(&self, index: usize, section: &Section, is_strung: bool) -> f32 {
        let wholeness = |section: u32| self.totals[section as usize].wholeness;
        let lost: f32 = section.supports.iter().map(|&support| 1.0 - wholeness(support)).sum();
        let (own, support) = (wholeness(index as u32), 1.0 - lost / section.supports.len().max(1) as f32);
        let is_cut = matches!(section.connection, Connection::Wire { .. }) && (own < 1.0 || !is_strung);
        if own <= LEAST_MEMBERS || support < LEAST_SUPPORT || is_cut {
            return 0.0;
        }
        own * support * (1.0 + section.braces.iter().map(|&(brace, gain)| gain * wholeness(brace)).sum::<f32>())
    }

    /// What fails under the loads that were last weighed. Where two sections do, the one nearer the ground goes whole.
    pub fn judge(&self, layout: &Layout, condition: &Condition, gravity: f32) -> AnalysisResult {
        let (mut verdict, mut falls_with) = (AnalysisResult::default(), Vec::new());
        for (index, section) in layout.sections.iter().enumerate().filter(|&(index, _)| self.shares[index] > 1.0) {
            let (total, share) = (&self.totals[index], self.shares[index]);
            if matches!(section.connection, Connection::Soil { .. })
                && share.is_finite()
                && condition.lean.length() < UPROOTED
            {
                let rate = (YIELDING[0] * (share - 1.0) + 0.05).min(YIELDING[1]);
                verdict.yielding =
                    toppling(total, condition.lean, gravity).normalize_or_zero() * rate * TICK_SECONDS as f32;
            } else if total.mass > 0.0 {
                falls_with.resize(layout.sections.len(), None);
                falls_with[index] = Some(index as u32);
            }
        }
        for index in 1..falls_with.len() {
            falls_with[index] = falls_with[layout.sections[index].parent as usize].or(falls_with[index]);
        }
        let all = (0..layout.components.len() as u32).take_while(|_| !falls_with.is_empty());
        for index in self.torn.iter().copied().take_while(|_| falls_with.is_empty()).chain(all) {
            let (component, force) = (&layout.components[index as usize], self.forces[index as usize]);
            let is_torn = self.torn.binary_search(&index).is_ok();
            let with = falls_with.get(component.section as usize).copied().flatten().filter(|_| !is_torn);
            if is_torn
                || with.is_some()
                    && !matches!(component.failure_mode, FailureMode::Rides(_))
                    && !condition.has_lost(index as usize)
            {
                let pressure = self.gusts[layout.sections[component.section as usize].station as usize].pressure;
                let suction = (force.dot(component.normal()) / (component.area * pressure).max(1.0)).clamp(0.0, 2.0);
                let reason = match with {
                    Some(section) => self.reason_at(layout, section as usize, gravity),
                    None => self.reason_for(layout, index as usize),
                };
                verdict.failed.push(FailedComponent { component: index, with, suction, reason });
            }
        }
        verdict.failed.sort_by_key(|leaver| leaver.with);
        verdict
    }
}

/// Like a filter, with no branch for each item: what a house has lost is too random to predict. `places` is scratch.
fn kept<'a, T>(items: &'a [T], places: &'a mut Vec<u32>, is_kept: impl Fn(&T) -> bool) -> impl Iterator<Item = &'a T> {
    let mut count = 0;
    places.resize(places.len().max(items.len()), 0);
    for (place, item) in (0..).zip(items) {
        places[count] = place;
        count += usize::from(is_kept(item));
    }
    places[..count].iter().map(|&place| &items[place as usize])
}

/// The moment on a footing, as the way that it would tip and in N·m.
fn toppling(total: &Total, lean: Vec2, gravity: f32) -> Vec2 {
    Vec2::new(-total.moment.z, total.moment.x) + lean * total.height * gravity
}

fn share(connection: Connection, total: &Total, lean: Vec2, gravity: f32) -> f32 {
    let (force, weight) = (total.force, total.mass * gravity);
    let lifting = |pull: f32| force.y.max(0.0) / (weight + pull).max(1e-3);
    match connection {
        Connection::Fixed => 0.0,
        Connection::Anchorage { pull, shear } => {
            lifting(pull).max(force.xz().length() / (shear + FRICTION * (weight - force.y).max(0.0)))
        }
        Connection::Roof => lifting(total.seats),
        Connection::Seat { pull } => lifting(pull),
        Connection::Wall { normal, force: strength } => force.dot(normal).abs() / strength.max(1e-3),
        Connection::Stem { base, moment } => (total.moment - base.cross(force)).length() / moment,
        Connection::Soil { moment, hardening } => {
            toppling(total, lean, gravity).length() / (moment * (1.0 + hardening * lean.length()).max(0.1))
        }
        Connection::Wire { force: strength } => force.length() / strength.max(1e-3),
        Connection::Parked => force.length() / (STIRRING * weight).max(1e-3),
    }
}
