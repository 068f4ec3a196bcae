//! Sequential impulses with soft contacts, in a few substeps: the method of Box2D's third version.
//!
//! Contacts start before things touch, and only take away the speed that would carry them inside. So nothing bounces,
//! and no energy is gained.
//!
//! The answer is that of solving the links one after another: first those between two movers, and then those with
//! something fixed. Links share a row of lanes only where that leaves every mover with its links in this order.

use super::{
    collider::TICK,
    contacts::Contact,
    row::{ContactRow, Pass, Setup},
};
use crate::lanes::{Kernel, Level, Quad, ROW, Real};
use glam::{Mat3, Vec3};

pub(super) const SUBSTEPS: usize = 4;
pub(super) const SUBSTEP: f32 = TICK / SUBSTEPS as f32;

/// A cluster or a proxy, during the substeps.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct SolverBody {
    /// Linear and angular.
    pub velocity: [Quad; 2],
    /// How far it has gone, and turned, in this tick.
    pub shift: [Quad; 2],
}

/// What does not change about a mover within a tick.
#[derive(Clone, Copy)]
pub(super) struct SolverMass {
    pub inverse_mass: f32,
    pub inverse_inertia: Mat3,
    /// What it gains in each substep.
    pub gain: [Quad; 2],
}

impl SolverMass {
    pub const FIXED: Self = Self { inverse_mass: 0.0, inverse_inertia: Mat3::ZERO, gain: [[0.0; 4]; 2] };
}

pub(super) fn quads(vectors: [Vec3; 2]) -> [Quad; 2] {
    vectors.map(|vector| vector.extend(0.0).into())
}

pub(super) fn vectors(quads: [Quad; 2]) -> [Vec3; 2] {
    quads.map(|quad| Vec3::from_slice(&quad))
}

#[inline(always)]
fn add(sum: &mut [Quad; 2], term: [Quad; 2], factor: f32) {
    for index in 0..8 {
        sum.as_flattened_mut()[index] += term.as_flattened()[index] * factor;
    }
}

impl SolverBody {
    /// After a tick in which it touches nothing.
    pub fn flown(mut self, mobility: &SolverMass) -> Self {
        add(&mut self.shift, self.velocity, TICK);
        add(&mut self.shift, mobility.gain, TICK * (SUBSTEPS + 1) as f32 / 2.0);
        add(&mut self.velocity, mobility.gain, SUBSTEPS as f32);
        self
    }
}

/// A contact, as the solver sees it.
pub(super) struct ContactConstraint<'a> {
    /// Places among the movers. The one at zero is fixed.
    pub movers: [u32; 2],
    /// From each mover's centre to the centre of the contact's first collider.
    pub offsets: [Vec3; 2],
    pub friction: f32,
    /// The greatest impulse that one of its points gives in a substep.
    pub most_push: f32,
    pub contact: &'a mut Contact,
}

/// Takes the movers through a tick, and leaves the impulses in the contacts.
pub(super) fn solve(
    movers: &mut [SolverBody],
    mobilities: &[SolverMass],
    links: &mut [ContactConstraint],
    level: Level,
) {
    let plans = [true, false].map(|is_paired| plan(links, is_paired, movers.len(), level));
    let mut setup = Setup::default();
    let mut rows = plans.each_ref().map(|plan| vec![<ContactRow as bytemuck::Zeroable>::zeroed(); plan.len()]);
    for (row, lanes) in rows.iter_mut().flatten().zip(plans.iter().flatten()) {
        setup.prepare(row, lanes.links().map(|link| &links[link]), mobilities, level);
    }
    level.run(Substeps { movers, mobilities, rows: &mut rows });
    for (row, lanes) in rows.iter().flatten().zip(plans.iter().flatten()) {
        lanes.links().enumerate().for_each(|(lane, link)| row.report(lane, links[link].contact));
    }
}

/// The links of one row.
#[derive(Clone, Copy, Default)]
struct Lanes {
    links: [u32; ROW],
    count: usize,
}

impl Lanes {
    fn links(&self) -> impl Iterator<Item = usize> {
        self.links[..self.count].iter().map(|&link| link as usize)
    }
}

/// Puts each link of one kind in the first row that has room, and comes after its movers' earlier links.
fn plan(links: &[ContactConstraint], is_paired: bool, movers: usize, level: Level) -> Vec<Lanes> {
    let (mut rows, mut free_from, mut open) = (Vec::<Lanes>::new(), vec![0; movers], 0);
    for (index, link) in (0..).zip(links).filter(|(_, link)| (link.movers[1] > 0) == is_paired) {
        let [a, b] = link.movers.map(|mover| mover as usize);
        // With no SIMD a row's lanes take turns, so they need not be independent.
        let earliest = if matches!(level, Level::Off) { open } else { free_from[a].max(free_from[b]).max(open) };
        let row = (earliest..rows.len()).find(|&row| rows[row].count < ROW).unwrap_or(rows.len());
        rows.resize(rows.len().max(row + 1), Lanes::default());
        let lanes = &mut rows[row];
        (lanes.links[lanes.count], lanes.count) = (index, lanes.count + 1);
        (free_from[a], free_from[b], free_from[0]) = (row + 1, row + 1, 0);
        while rows.get(open).is_some_and(|lanes| lanes.count == ROW) {
            open += 1;
        }
    }
    rows
}

struct Substeps<'a> {
    movers: &'a mut [SolverBody],
    mobilities: &'a [SolverMass],
    rows: &'a mut [Vec<ContactRow>; 2],
}

impl Kernel for Substeps<'_> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        let Self { movers, mobilities, rows: [paired, fixed] } = self;
        for _ in 0..SUBSTEPS {
            for (mover, mobility) in movers.iter_mut().zip(mobilities) {
                add(&mut mover.velocity, mobility.gain, 1.0);
            }
            for pass in [Pass::WarmStart, Pass::First, Pass::Second, Pass::Relax] {
                for mover in movers.iter_mut().take_while(|_| pass == Pass::Relax) {
                    add(&mut mover.shift, mover.velocity, SUBSTEP);
                }
                for row in paired.iter_mut() {
                    row.solve::<F, 2>(token, pass, movers);
                }
                for row in fixed.iter_mut() {
                    row.solve::<F, 1>(token, pass, movers);
                }
            }
        }
    }
}
