//! What maps say of a model's assemblies, as snapshots hold it. This is a file format, which must never change.

use crate::{
    Result,
    error::ensure_sound,
    model::{FeatureKind, MapFeature, Model},
    scene::LatLon,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Each with the first id of its assembly.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SavedFeatures(Vec<(u32, SavedFeature)>);

#[derive(Serialize, Deserialize)]
struct SavedFeature {
    kind: FeatureKind,
    id: String,
    name: Option<String>,
    outline: Vec<Vec<LatLon>>,
    plan: Vec<Vec<[f64; 2]>>,
    width: Option<f64>,
    credit: Option<Arc<str>>,
}

impl SavedFeatures {
    /// `None` if it has none.
    pub fn new(model: &Model) -> Option<Self> {
        let all = Vec::from_iter(model.assemblies.iter().filter_map(|assembly| {
            let MapFeature { kind, id, name, outline, plan, width, credit } =
                assembly.design.feature.as_deref()?.clone();
            Some((assembly.id(), SavedFeature { kind, id, name, outline, plan, width, credit }))
        }));
        (!all.is_empty()).then_some(Self(all))
    }

    pub fn restore(self, mut model: Model) -> Result<Model> {
        for (first, SavedFeature { kind, id, name, outline, plan, width, credit }) in self.0 {
            let degrees = outline.iter().flatten().flat_map(|at| [at.lat, at.lon]);
            let mut numbers = plan.iter().flatten().flatten().copied().chain(degrees).chain(width);
            let place = model.find_component(first).map(|(place, _)| place);
            ensure_sound(place.is_some() && numbers.all(|it| it.abs() < 1e9), "its map is impossible")?;
            let feature = MapFeature { kind, id, name, outline, plan, width, credit };
            model.assemblies[place.unwrap_or_default()].design.feature = Some(feature.into());
        }
        Ok(model)
    }
}
