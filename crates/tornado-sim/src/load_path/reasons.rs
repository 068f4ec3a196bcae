//! What the figures of a load analysis mean, for whoever asks why something has failed or is about to.

use super::LoadAnalysis;
use crate::model::{Cause, Connection, Exposure, Layout, Reason};
use glam::Vec3Swizzles;

/// What lifts a roof, and what holds it down, in newtons.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Uplift {
    /// The wind's, upward.
    pub force: f32,
    /// That of what is left of it.
    pub weight: f32,
    /// The pull that its nails or clips can take. It leaves when the force passes this and its weight together.
    pub fastening: f32,
}

impl Uplift {
    /// The force, as a share of what takes the roof off.
    pub fn share(self) -> f32 {
        self.force.max(0.0) / (self.weight + self.fastening).max(1e-3)
    }
}

/// For a force along a surface's outward normal.
fn through(force: f32) -> Reason {
    Reason { cause: if force > 0.0 { Cause::Suction } else { Cause::Pressure }, force: force.abs() }
}

impl LoadAnalysis {
    /// How a component is loaded against its own fastening.
    pub fn reason_for(&self, layout: &Layout, index: usize) -> Reason {
        let (own, force) = (&layout.components[index], self.forces[index]);
        match own.exposure {
            Exposure::None | Exposure::Drag | Exposure::Crown | Exposure::Furniture => {
                Reason { cause: Cause::Drag, force: force.length() }
            }
            _ => through(force.dot(own.normal())),
        }
    }

    /// How a section's connection is loaded.
    pub fn reason_at(&self, layout: &Layout, section: usize, gravity: f32) -> Reason {
        let total = &self.totals[section];
        let (force, weight) = (total.force, total.mass * gravity);
        let (cause, force) = match layout.sections[section].connection {
            _ if self.shares[section].is_infinite() => (Cause::Unsupported, weight),
            // A share that lifting alone does not explain is that of sliding.
            Connection::Anchorage { pull, .. }
                if self.shares[section] * total.firmness > 1.001 * force.y / (weight + pull) =>
            {
                (Cause::Sliding, force.xz().length())
            }
            Connection::Anchorage { .. } | Connection::Roof | Connection::Seat { .. } => {
                (Cause::Uplift, force.y.max(0.0))
            }
            Connection::Wall { normal, .. } => return through(force.dot(normal)),
            Connection::Stem { .. } => (Cause::Bending, force.length()),
            Connection::Soil { .. } => (Cause::Overturning, force.length()),
            Connection::Wire { .. } => (Cause::Tension, force.length()),
            Connection::Fixed | Connection::Parked => (Cause::Drag, force.length()),
        };
        Reason { cause, force }
    }

    /// For a whole roof or a section of one, while that is there.
    pub fn uplift(&self, layout: &Layout, section: usize, gravity: f32) -> Option<Uplift> {
        let (total, own) = (&self.totals[section], &layout.sections[section]);
        let pull = match (own.connection, layout.sections[own.parent as usize].connection) {
            (Connection::Roof, _) => total.seats,
            (Connection::Seat { pull }, Connection::Roof) => pull,
            _ => return None,
        };
        let (weight, held) = (total.mass * gravity, (total.mass * gravity + pull) * total.firmness);
        let weight = weight.min(held);
        (total.mass > 0.0).then_some(Uplift { force: total.force.y, weight, fastening: held - weight })
    }

    /// Of a section and those that it hangs on, the one that is nearest to failing.
    pub fn weakest(&self, layout: &Layout, section: usize) -> usize {
        let parent = |&it: &usize| Some(layout.sections[it].parent as usize).filter(|&parent| parent > 0);
        // A parked car's share tells only when it starts to be moved.
        let chain = std::iter::successors(Some(section), parent)
            .filter(|&it| layout.sections[it].connection != Connection::Parked);
        chain.max_by(|&a, &b| self.shares[a].total_cmp(&self.shares[b])).unwrap_or(0)
    }
}
