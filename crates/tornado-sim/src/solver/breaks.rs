//! What is told of each break.

use super::TICK_SQUARED;
use crate::model::{Cause, Island, Reason};
use glam::{DVec3, Vec3};
use std::fmt;

/// One of a bar's two ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The end that a table calls `a`: index 0 of [`Bar::ends`](crate::Bar::ends).
    A,
    /// The end that a table calls `b`: index 1.
    B,
}

impl fmt::Display for End {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if *self == Self::A { "a" } else { "b" })
    }
}

/// A bar's end splitting off its joint.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Break {
    /// The tick in which it happened, counted from 0.
    pub tick: u64,
    /// The bar's id.
    pub bar: u32,
    /// The end that came away.
    pub end: End,
    /// Where, in metres.
    pub position: [f64; 3],
    /// Why.
    pub cause: Cause,
    /// The size of the force that broke it, in newtons. What leaves together, as a roof does, has the force on the whole.
    /// That of a blow is a mean over one tick, and a cut has what the bar was carrying.
    pub force: f32,
}

/// What a `verlet` bar's stretch stands for: the force that takes a point of 1 kg back by that much in a tick.
pub(crate) fn verlet_force(stretch: f32) -> f32 {
    stretch / TICK_SQUARED
}

impl Break {
    pub(crate) fn at(tick: u64, bar: u32, position: DVec3, Reason { cause, force }: Reason) -> Self {
        Self { tick, bar, end: End::A, position: position.into(), cause, force }
    }

    pub(super) fn new(tick: u64, island: &Island, [bar, end]: [usize; 2], at: Vec3, reason: Reason) -> Self {
        Self { end: [End::A, End::B][end], ..Self::at(tick, island.bar_ids.get(bar), island.to_world(at), reason) }
    }
}
