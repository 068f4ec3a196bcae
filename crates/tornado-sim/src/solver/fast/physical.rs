//! The `physical` solver on a tile: particles and constraints go into lanes, take their substeps there, and come back.

use super::{
    contacts::{ContactPass, Contacts},
    formulas,
    layout::{self, BarLayout},
    points::{Points, Positions},
};
use crate::{
    lanes::{Kernel, Line, ROW, Real, V3, Vector},
    model::{Island, Mechanics},
    solver::{
        Break, State, Substepping, Tick,
        physical::{DistanceConstraint, Particle, Work},
    },
};
use std::ops::Range;

pub(super) struct Physical {
    members: Vec<Member>,
    /// By row.
    particles: Vec<Particle<Line>>,
    /// By row on uneven ground, and otherwise empty.
    contacts: Vec<Contacts>,
}

#[derive(Default)]
struct Member {
    state: State,
    work: Work,
    /// By point of `state`.
    slots: Vec<u32>,
    /// Whether the layout has moved points since `slots` was found.
    is_stale: bool,
    /// The substeps for which the layout's constraints are right, if they are.
    prepared_for: Option<u32>,
    /// From the start of its tick to the end.
    is_stepping: bool,
}

impl Physical {
    pub fn new(members: usize) -> Self {
        Self { members: (0..members).map(|_| Member::default()).collect(), particles: Vec::new(), contacts: Vec::new() }
    }

    pub fn state(&self, member: usize) -> &State {
        &self.members[member].state
    }

    /// The layout must have `state` already.
    pub fn write(&mut self, layout: &mut impl BarLayout, member: usize, state: &State) {
        self.members[member].state.clone_from(state);
        self.members[member].prepared_for = None;
        self.forget_slots();
        // A sleeping bar may share its batch with awake ones, and must move nothing there.
        layout.make_constraints();
        (0..state.bars.len()).for_each(|bar| put_constraint(layout, member, bar, DistanceConstraint::default()));
    }

    pub fn step<'a>(
        &mut self,
        layout: &mut impl BarLayout,
        awake: impl Iterator<Item = (usize, &'a Island)> + Clone,
        tick: &Tick,
        breaks: &mut Vec<Break>,
    ) {
        let awake = awake.filter_map(|(member, island)| Some((member, island, island.dynamics.mechanics()?)));
        self.particles.resize_with(layout.points().rows.len(), Particle::default);
        self.contacts.resize(if tick.land.is_uneven() { self.particles.len() } else { 0 }, Contacts::default());
        for (index, island, mechanics) in awake.clone() {
            self.members[index].prepare(layout, index, (island, mechanics), tick);
            self.members[index].load_contacts(&mut self.contacts);
        }
        in_blocks(&mut self.members, |member, index, block| member.load(layout, index, block, &mut self.particles));
        for _ in 0..tick.substepping.substeps {
            tick.level.run(IntegratePass {
                points: layout.points_mut(),
                particles: &mut self.particles,
                friction: tick.rules.friction,
            });
            if !self.contacts.is_empty() {
                let (particles, contacts, friction) = (&mut self.particles, &self.contacts, tick.rules.friction);
                tick.level.run(ContactPass { points: layout.points_mut(), particles, contacts, friction });
            }
            layout.constraint_pass(tick);
        }
        in_blocks(&mut self.members, |member, index, block| {
            member.unload(layout, index, block, &self.particles, tick.substepping)
        });
        let before = breaks.len();
        for (index, island, mechanics) in awake {
            let (member, earlier) = (&mut self.members[index], breaks.len());
            member.is_stepping = false;
            member.work.finish(island, mechanics, &mut member.state, tick, breaks);
            if breaks.len() > earlier {
                member.prepared_for = None;
                layout::follow_splits(layout, island, index, &member.state);
            }
        }
        if breaks.len() > before {
            self.forget_slots();
        }
    }

    /// Making room for one member's split may move the loose points of others.
    fn forget_slots(&mut self) {
        self.members.iter_mut().for_each(|member| member.is_stale = true);
    }

    pub fn memory_bytes(&self) -> usize {
        let member = |Member { state, work, slots, .. }: &Member| {
            state.memory_bytes() + size_of_val(&*work.nodes) + size_of_val(&*work.constraints) + size_of_val(&**slots)
        };
        size_of_val(&*self.particles) + size_of_val(&*self.contacts) + self.members.iter().map(member).sum::<usize>()
    }
}

/// Visits the stepping members in turns, with the numbers of a few points and bars in each turn. Neighbours share their
/// rows, which thus stay in the first-level cache until all have had their turn.
fn in_blocks(members: &mut [Member], mut visit: impl FnMut(&mut Member, usize, Range<usize>)) {
    const BLOCK: usize = 16;
    for (row, neighbours) in members.chunks_mut(ROW).enumerate() {
        let stepping = neighbours.iter().filter(|member| member.is_stepping);
        let longest = stepping.map(|Member { state, .. }| state.points.len().max(state.bars.len())).max();
        for first in (0..longest.unwrap_or(0)).step_by(BLOCK) {
            for (lane, member) in neighbours.iter_mut().enumerate().filter(|(_, member)| member.is_stepping) {
                visit(member, row * ROW + lane, first..first + BLOCK);
            }
        }
    }
}

fn below(block: &Range<usize>, count: usize) -> Range<usize> {
    block.start..block.end.min(count)
}

impl Member {
    fn prepare(
        &mut self,
        layout: &mut impl BarLayout,
        member: usize,
        (island, mechanics): (&Island, &Mechanics),
        tick: &Tick,
    ) {
        if self.prepared_for.replace(tick.substepping.substeps) != Some(tick.substepping.substeps) {
            self.work.prepare(island, mechanics, &self.state, tick.substepping);
            self.work
                .constraints
                .iter()
                .enumerate()
                .for_each(|(bar, &constraint)| put_constraint(layout, member, bar, constraint));
        }
        if std::mem::take(&mut self.is_stale) {
            self.find_slots(layout, member);
        }
        self.work.apply_loads(island, mechanics, &mut self.state, tick);
        self.is_stepping = true;
    }

    fn load(
        &mut self,
        layout: &mut impl BarLayout,
        member: usize,
        block: Range<usize>,
        particles: &mut [Particle<Line>],
    ) {
        for point in below(&block, self.slots.len()).filter(|&point| self.slots[point] != NO_SLOT) {
            let (node, slot) = (&mut self.work.nodes[point], self.slots[point] as usize);
            layout.points_mut().now[slot / ROW].store(node.shift.into(), slot % ROW);
            put(particles[slot / ROW].numbers(), slot % ROW, node.particle.numbers());
        }
        for bar in below(&block, self.state.bars.len()) {
            let (constraints, lane) = layout.constraint_mut(member, bar);
            V3::from(self.state.span(&self.state.bars[bar])).store(&mut constraints.span, lane);
            constraints.force_sum.0[lane] = 0.0;
        }
    }

    fn load_contacts(&self, rows: &mut [Contacts]) {
        for (contacts, &slot) in self.work.contacts.iter().zip(&self.slots).filter(|&(_, &slot)| slot != NO_SLOT) {
            rows[slot as usize / ROW].put(slot as usize % ROW, contacts);
        }
    }

    fn unload(
        &mut self,
        layout: &mut impl BarLayout,
        member: usize,
        block: Range<usize>,
        particles: &[Particle<Line>],
        substepping: Substepping,
    ) {
        for point in below(&block, self.slots.len()) {
            let (node, slot) = (&mut self.work.nodes[point], self.slots[point] as usize);
            if node.moves {
                let (particle, lane) = (&particles[slot / ROW], slot % ROW);
                node.shift = layout.points().now[slot / ROW].load::<f32>((), lane).into();
                node.particle.velocity = particle.velocity.each_ref().map(|line| line.0[lane]);
                node.particle.predicted = particle.predicted.each_ref().map(|line| line.0[lane]);
            }
        }
        for bar in below(&block, self.state.bars.len()).filter(|&bar| self.state.bars[bar].awake) {
            let (constraints, lane) = layout.constraint_mut(member, bar);
            self.state.tensions[bar] =
                substepping.tension(constraints.last_stretch.0[lane], constraints.force_sum.0[lane]);
        }
    }

    fn find_slots(&mut self, layout: &impl BarLayout, member: usize) {
        self.slots.clear();
        self.slots.resize(self.state.points.len(), NO_SLOT);
        for (bar, link) in self.state.bars.iter().enumerate() {
            for (point, slot) in link.ends.into_iter().zip(layout.find_bar(member, bar).0) {
                self.slots[point as usize] = slot as u32;
            }
        }
    }
}

/// For an anchor that every bar has left.
const NO_SLOT: u32 = u32::MAX;

fn put<const N: usize>(rows: [&mut Line; N], lane: usize, numbers: [&mut f32; N]) {
    rows.into_iter().zip(numbers).for_each(|(row, number)| row.0[lane] = *number);
}

fn put_constraint(layout: &mut impl BarLayout, member: usize, bar: usize, mut constraint: DistanceConstraint<f32>) {
    let (constraints, lane) = layout.constraint_mut(member, bar);
    put(constraints.numbers(), lane, constraint.numbers());
}

struct IntegratePass<'a, P> {
    points: &'a mut Points<P>,
    particles: &'a mut [Particle<Line>],
    friction: f32,
}

impl<P: Positions> Kernel for IntegratePass<'_, P> {
    #[inline(always)]
    fn run<F: Real>(self, token: F::Token) {
        for ((shifts, row), particle) in self.points.now.iter_mut().zip(&self.points.rows).zip(self.particles) {
            if row.moving == 0 {
                continue;
            }
            for part in 0..F::PARTS {
                let shift = shifts.load::<F>(token, part);
                let velocity = formulas::integrate(particle, part, shift, self.friction);
                let moves = F::select(F::mask(token, row.moving, part), F::splat(token, 1.0), F::splat(token, 0.0));
                shifts.store(shift + velocity.scaled(moves), part);
            }
        }
    }
}
