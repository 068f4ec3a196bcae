//! What has become of each assembly. One that is as it was built takes no room.

use crate::model::{Assembly, Component, Model};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub(crate) struct Condition {
    /// A bit for each component that has left its place. It may stop short.
    lost: Vec<u64>,
    /// Sheets that something has gone through, each with the place in its own axes.
    holes: Vec<(u32, Vec2)>,
    /// In radians, toward x and z, and how much of that came in the last tick.
    pub lean: Vec2,
    pub yielding: Vec2,
    /// Whether it has left its foundation as a whole.
    pub is_adrift: bool,
    /// The share of its walls that still shelter what is among them, and up to which height.
    pub lee: [f32; 2],
}

impl Condition {
    pub const WHOLE: &Self = &Self {
        lost: Vec::new(),
        holes: Vec::new(),
        lean: Vec2::ZERO,
        yielding: Vec2::ZERO,
        is_adrift: false,
        lee: [0.0; 2],
    };

    pub fn is_whole(&self) -> bool {
        self.lost.is_empty() && self.holes.is_empty() && self.lean == Vec2::ZERO
    }

    pub fn has_lost(&self, component: usize) -> bool {
        self.lost.get(component / 64).is_some_and(|bits| bits >> (component % 64) & 1 == 1)
    }

    /// Whether a component is where it was built. What rides on another goes with that.
    pub fn holds(&self, component: &Component, index: usize) -> bool {
        !self.has_lost(index) && component.carrier().is_none_or(|carrier| !self.has_lost(carrier))
    }

    pub fn lose(&mut self, component: usize) {
        self.lost.resize(self.lost.len().max(component / 64 + 1), 0);
        self.lost[component / 64] |= 1 << (component % 64);
    }

    pub fn hole_in(&self, component: usize) -> Option<Vec2> {
        self.holes.iter().find(|&&(own, _)| own as usize == component).map(|&(_, place)| place)
    }

    pub fn is_pierced(&self, component: usize) -> bool {
        self.holes.iter().fold(false, |found, &(own, _)| found | (own as usize == component))
    }

    pub fn has_holes(&self) -> bool {
        !self.holes.is_empty()
    }

    pub fn pierce(&mut self, component: usize, place: Vec2) {
        self.holes.push((component as u32, place));
    }
}

/// By the id of the assembly.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<SavedCondition>", into = "Vec<SavedCondition>")]
pub(crate) struct Conditions(pub BTreeMap<u32, Condition>);

impl Conditions {
    pub fn of(&self, assembly: &Assembly) -> &Condition {
        self.0.get(&assembly.id()).unwrap_or(Condition::WHOLE)
    }

    pub fn edit(&mut self, assembly: &Assembly) -> &mut Condition {
        self.0.entry(assembly.id()).or_default()
    }

    pub fn hash(&self, hasher: &mut xxhash_rust::xxh3::Xxh3) {
        for (id, Condition { lost, holes, lean, .. }) in &self.0 {
            hasher.update(bytemuck::bytes_of(&[*id, holes.len() as u32]));
            hasher.update(bytemuck::cast_slice(lost));
            hasher.update(bytemuck::bytes_of(lean));
        }
    }

    pub fn fit(&self, model: &Model) -> bool {
        self.0.iter().all(|(&id, condition)| {
            let mut vectors =
                condition.holes.iter().map(|&(_, place)| place / 1e3).chain([condition.lean, condition.yielding]);
            (0.0..=1.0).contains(&condition.lee[0])
                && model.find_component(id).is_some_and(|(_, index)| index == 0)
                && vectors.all(|vector| vector.length() < 1.0)
        })
    }
}

/// A file format: its fields and their order must never change.
#[derive(Serialize, Deserialize)]
struct SavedCondition {
    id: u32,
    lost: Vec<u64>,
    holes: Vec<(u32, [f32; 2])>,
    lean: [f32; 2],
    yielding: [f32; 2],
    is_adrift: bool,
    lee: [f32; 2],
}

impl From<Conditions> for Vec<SavedCondition> {
    fn from(conditions: Conditions) -> Self {
        let save = |(id, Condition { lost, holes, lean, yielding, is_adrift, lee })| {
            let holes = holes.into_iter().map(|(sheet, place)| (sheet, place.into())).collect();
            SavedCondition { id, lost, holes, lean: lean.into(), yielding: yielding.into(), is_adrift, lee }
        };
        conditions.0.into_iter().map(save).collect()
    }
}

impl From<Vec<SavedCondition>> for Conditions {
    fn from(saved: Vec<SavedCondition>) -> Self {
        let restore = |SavedCondition { id, lost, holes, lean, yielding, is_adrift, lee }| {
            let holes = holes.into_iter().map(|(sheet, place)| (sheet, place.into())).collect();
            (id, Condition { lost, holes, lean: lean.into(), yielding: yielding.into(), is_adrift, lee })
        };
        Self(saved.into_iter().map(restore).collect())
    }
}
