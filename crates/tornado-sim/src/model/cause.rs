//! Why things break.

use crate::support::time::TICK_SECONDS;
use std::fmt;

/// Why something broke.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// It was pulled apart, or its fastener was pulled out.
    Tension,
    /// It was crushed.
    Compression,
    /// It was pushed along its length, and bowed out.
    Buckling,
    /// It was bent or twisted off.
    Bending,
    /// The wind pushed it in.
    Pressure,
    /// The wind sucked it out.
    Suction,
    /// The wind dragged it away.
    Drag,
    /// The wind lifted it harder than its weight and its fastening held it down.
    Uplift,
    /// Its building slid off its foundation.
    Sliding,
    /// Its roots or its footing gave way.
    Overturning,
    /// What held it had gone.
    Unsupported,
    /// Something hit it.
    Blow,
    /// It was [cut](crate::World::cut).
    Cut,
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Tension => "tension",
            Self::Compression => "compression",
            Self::Buckling => "buckling",
            Self::Bending => "bending",
            Self::Pressure => "pressure",
            Self::Suction => "suction",
            Self::Drag => "drag",
            Self::Uplift => "uplift",
            Self::Sliding => "sliding",
            Self::Overturning => "overturning",
            Self::Unsupported => "unsupported",
            Self::Blow => "blow",
            Self::Cut => "cut",
        })
    }
}

/// A break's cause and force.
#[derive(Clone, Copy)]
pub(crate) struct Reason {
    pub cause: Cause,
    pub force: f32,
}

impl Reason {
    pub const CUT: Self = Self { cause: Cause::Cut, force: 0.0 };

    /// Tension is positive.
    pub fn axial(force: f32) -> Self {
        Self { cause: if force > 0.0 { Cause::Tension } else { Cause::Compression }, force: force.abs() }
    }

    pub fn blow(impulse: f32) -> Self {
        Self { cause: Cause::Blow, force: impulse / TICK_SECONDS as f32 }
    }
}
