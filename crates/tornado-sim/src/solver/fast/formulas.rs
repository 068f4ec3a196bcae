//! The two passes' arithmetic, for any lanes and either layout. It must round as the plain solver does.

use crate::{
    contact::response::resolve_level_contact,
    lanes::{Line, Real, V3, Vector},
    solver::{
        Rules, TICK_SQUARED,
        physical::{DistanceConstraint, Particle},
        sleep::Tally,
    },
};

/// A point's next position, if nothing is in its way. One that is not `moving` must be at rest, and stays so.
#[inline(always)]
pub(super) fn predict<F: Real>(rules: &Rules, moving: F::Mask, [now, before]: [V3<F>; 2], wind: V3<F>) -> V3<F> {
    let zero = now.x.constant(0.0);
    let step = V3 { y: wind.y - rules.gravity, ..wind }.scaled(zero.constant(TICK_SQUARED));
    now + (now - before + step).scaled(F::select(moving, zero.constant(rules.keep), zero))
}

/// A point's drift after one more tick.
#[inline(always)]
pub(super) fn tally<F: Real>(Tally { keep, gain }: Tally, moving: F::Mask, drift: V3<F>, now: V3<F>) -> V3<F> {
    let (zero, one) = (now.x.constant(0.0), now.x.constant(1.0));
    drift.scaled(F::select(moving, one * keep, one)) + now.scaled(F::select(moving, one * gain, zero))
}

/// Which of sixteen bars are stepped, and which of their ends stay put. Empty lanes hold bars of no length, which
/// count as free and asleep.
#[derive(Clone, Copy, Default)]
pub(super) struct Lanes {
    pub awake: u16,
    /// For each end: anchored or asleep.
    pub still: [u16; 2],
}

impl Lanes {
    /// Whether each end of the awake bar in `lane` is anchored.
    pub fn anchored(self, lane: usize) -> [bool; 2] {
        self.still.map(|still| still >> lane & 1 != 0)
    }
}

/// How a batch of bars moves its ends. A layout fetches and stores the ends, whichever law it is given.
pub(super) trait Law {
    /// For one part of the batch, whose ends b are `apart` from its ends a.
    fn pull<F: Real, V: Vector<F>>(&mut self, token: F::Token, lanes: &Lanes, part: usize, apart: V) -> Pull<F, V>;
}

pub(super) struct Pull<F, V> {
    pub span: V,
    /// What to add to each end, in spans.
    pub shares: [F; 2],
    /// The awake lanes that were overloaded, as bits of the row.
    pub overloaded: u16,
}

/// The `verlet` solver's bars, which go straight back to their rest lengths.
pub(super) struct Rigid<'a> {
    pub rest: &'a Line,
    pub break_stretch: f32,
    /// Left holding how far each bar was stretched, where any was overloaded.
    pub stretches: &'a mut Line,
}

impl Law for Rigid<'_> {
    #[inline(always)]
    fn pull<F: Real, V: Vector<F>>(&mut self, token: F::Token, lanes: &Lanes, part: usize, span: V) -> Pull<F, V> {
        let length = span.length();
        let extra = length - F::load(token, self.rest, part);
        let whole = extra.over(length);
        let (mut forward, mut back) = (whole * 0.5, whole * -0.5);
        if lanes.still != [0, 0] {
            let (still_a, still_b) = (F::mask(token, lanes.still[0], part), F::mask(token, lanes.still[1], part));
            forward = F::select(still_a, whole.constant(0.0), F::select(still_b, whole, forward));
            back = F::select(still_b, whole.constant(0.0), F::select(still_a, -whole, back));
        }
        let overloaded = F::bits(whole.constant(self.break_stretch).less(extra.abs()), part) & lanes.awake;
        if overloaded != 0 {
            extra.store(self.stretches, part);
        }
        Pull { span, shares: [forward, back], overloaded }
    }
}

/// The `physical` solver's bars. The ends are shifts, and an end that stays put has no inverse mass.
pub(super) struct Elastic<'a> {
    pub constraints: &'a mut DistanceConstraint<Line>,
    pub recall: f32,
}

impl Law for Elastic<'_> {
    #[inline(always)]
    fn pull<F: Real, V: Vector<F>>(&mut self, token: F::Token, _: &Lanes, part: usize, apart: V) -> Pull<F, V> {
        let (constraints, recall) = (&mut *self.constraints, self.recall);
        let span = V::from_axes(V3::load(token, &constraints.span, part)) + apart;
        let length = span.length();
        let stretch = length - F::load(token, &constraints.rest, part);
        let recalled = F::load(token, &constraints.last_stretch, part) * recall;
        let force = F::load(token, &constraints.gain, part) * (stretch - recalled);
        let (w_a, w_b) =
            (F::load(token, &constraints.inverse_mass[0], part), F::load(token, &constraints.inverse_mass[1], part));
        let per_metre = force.over(length);
        (stretch - force * (w_a + w_b)).store(&mut constraints.last_stretch, part);
        (F::load(token, &constraints.force_sum, part) + force).store(&mut constraints.force_sum, part);
        Pull { span, shares: [per_metre * w_a, -(per_metre * w_b)], overloaded: 0 }
    }
}

/// One substep of the `physical` solver's points. Returns the velocity to add to the shift.
#[inline(always)]
pub(super) fn integrate<F: Real>(particle: &mut Particle<Line>, part: usize, shift: V3<F>, friction: f32) -> V3<F> {
    let token = shift.x.token();
    let corrected = V3::load(token, &particle.velocity, part) + (shift - V3::load(token, &particle.predicted, part));
    let free = corrected + V3::load(token, &particle.acceleration, part);
    let depth = F::load(token, &particle.floor, part) - (shift.y + free.y);
    let velocity = resolve_level_contact(depth, free, friction);
    velocity.store(&mut particle.velocity, part);
    (shift + velocity).store(&mut particle.predicted, part);
    velocity
}
