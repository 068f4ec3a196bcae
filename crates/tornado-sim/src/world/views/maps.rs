//! What has been built from maps.

use crate::{model::MapFeature, world::World};
use itertools::Itertools;

impl World {
    /// The buildings, streets, water and so on that its maps gave, in the order that they were built.
    pub fn map_features(&self) -> impl Iterator<Item = &MapFeature> {
        self.model.assemblies.iter().filter_map(|assembly| assembly.design.feature.as_deref())
    }

    /// Whose those maps are. Their licences ask for this on each picture and in each file that is made from them.
    pub fn credit(&self) -> Option<String> {
        let credits = self.map_features().filter_map(|feature| feature.credit.as_deref());
        Some(credits.dedup().unique().join("; ")).filter(|all| !all.is_empty())
    }
}
