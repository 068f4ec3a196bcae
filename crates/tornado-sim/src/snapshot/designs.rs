//! A model's assemblies as snapshots hold them: by their designs. This is a file format, which must never change.

use crate::{
    Result,
    build::{assembly_of, measure},
    error::ensure_sound,
    model::{Design, Measures, Model, Totals},
    support::executor::Workers,
};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// A design that is said to have more components than this is measured again, as a wrong count could fill the memory.
const MOST_TRUSTED: u32 = 20_000;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SavedDesigns<'a> {
    /// By structure: how many of them it has.
    counts: Vec<u32>,
    /// Each with its first id, and its measures, which spare laying it out.
    designs: Vec<(u32, Cow<'a, Design>, Cow<'a, Measures>)>,
}

impl<'a> SavedDesigns<'a> {
    /// `None` if it has none.
    pub fn new(model: &'a Model) -> Option<Self> {
        (!model.assemblies.is_empty()).then(|| Self {
            counts: model.structures.iter().map(|structure| structure.assemblies).collect(),
            designs: model
                .assemblies
                .iter()
                .map(|it| (it.id(), Cow::Borrowed(&it.design), Cow::Borrowed(&it.measures)))
                .collect(),
        })
    }

    /// Adds them to a model that has its islands.
    pub fn restore(self, mut model: Model, workers: Workers) -> Result<Model> {
        let count: u64 = self.counts.iter().copied().map(u64::from).sum();
        let is_sound = count == self.designs.len() as u64
            && self.designs.iter().all(|(_, design, measures)| design.is_sound() && measures.is_sound());
        ensure_sound(is_sound && self.counts.len() <= model.structures.len(), "its designs are impossible")?;
        let assemblies = workers.map(&self.designs, |(first, design, measures)| {
            let measures = if measures.components > MOST_TRUSTED { measure(design) } else { Measures::clone(measures) };
            assembly_of(Design::clone(design), measures).starting_at(*first)
        });
        let fits = |it: &crate::model::Assembly| {
            let later = model.islands.partition_point(|island| island.id() < it.id());
            !it.ids.is_empty()
                && it.ids.end <= model.islands.get(later).map_or(model.next_ids.bar, |island| island.id())
        };
        let is_sound = assemblies.iter().all(fits) && assemblies.is_sorted_by(|a, b| a.ids.end <= b.ids.start);
        ensure_sound(is_sound, "its designs are of another release")?;
        let mut rest = assemblies.iter();
        for (structure, count) in model.structures.iter_mut().zip(self.counts) {
            let own = rest.by_ref().take(count as usize).map(Totals::of_assembly);
            (structure.assemblies, structure.totals) = (count, own.fold(structure.totals, Totals::plus));
        }
        (model.totals, model.assemblies) = (Totals::of(&model.structures), assemblies);
        Ok(model)
    }
}
