//! Copies of a structure that has been built once.

use super::{BuildContext, Built, StructureSource, assembly_of, measure};
use crate::{
    Result, assemble,
    generate::models,
    model::{Assembly, Design, Lot, Measures, Model, NextIds, RigidTransform, StructureRecord, Totals},
    scene::Scene,
    support::bounds::Bounds,
};

/// One structure at the origin and on level ground, to make copies of.
pub(crate) struct Template {
    pub model: Model,
    /// By assembly, for a building: its drop and its measures on a raised foundation, which has other components.
    raised: Vec<Option<(f64, Measures)>>,
}

impl Template {
    pub fn new(model: Model) -> Self {
        let raise = |it: &Assembly| it.design.with_drop(1.0).map(|design| (1.0, measure(&design)));
        Self { raised: model.assemblies.iter().map(raise).collect(), model }
    }

    /// Those of a design that is the one at `index`, as other ground has made it.
    fn measures(&self, index: usize, design: &Design) -> Option<Measures> {
        let own = self.model.assemblies.get(index)?;
        let Some((level, drop)) = own.design.footing().zip(design.footing()) else {
            return own.design.is_like(design).then(|| own.measures.clone());
        };
        let (measured, measures) = match &self.raised[index] {
            Some((raised, measures)) if assemble::is_raised(drop) != assemble::is_raised(level) => (*raised, measures),
            _ => (level, &own.measures),
        };
        let is_like = assemble::is_raised(drop) == assemble::is_raised(measured)
            && own.design.with_drop(drop).is_some_and(|it| it.is_like(design));
        is_like.then(|| measures.lowered(drop - measured))
    }
}

/// Builds a copy of `template`, which is of the one structure of `scene`, where that structure stands.
///
/// Its islands are turned and moved whole. Its assemblies are fitted to the ground, and measured again only if that bends them.
pub(crate) fn build_copy(
    scene: &Scene,
    template: &Template,
    first: NextIds,
    yard: BuildContext,
) -> Result<(Model, RigidTransform)> {
    let original = &template.model;
    let (structure, source) = (&scene.structures[0], StructureSource::new(scene, &scene.structures[0], 0, yard)?);
    let mut model = Model::starting_at(NextIds { structure: first.structure.saturating_add(1), ..first });
    model.structures.push(StructureRecord { id: first.structure, islands: 0, assemblies: 0, totals: Totals::NONE });
    let placing =
        RigidTransform::new(structure.at.into(), structure.yaw).raised(&original.islands, |at| yard.land.place(at).y);
    let designs =
        (0..source.generator.frames()).flat_map(|index| source.generator.designs(index, &source.context(index, yard)));
    let imported = original.assemblies.iter().filter_map(|it| models::copy_of(&it.design, &source.context(0, yard)));
    let assemblies = designs.chain(imported).enumerate().map(|(index, design)| {
        let measures = template.measures(index, &design).unwrap_or_else(|| measure(&design));
        assembly_of(design, measures)
    });
    let islands = Vec::from_iter(original.islands.iter().map(|island| placing.island(island)));
    let bounds = Bounds::around(islands.iter().flat_map(|island| island.start.iter().map(|&at| island.to_world(at))));
    let corners = [bounds.low, bounds.high].map(|at| [at.x, at.z]);
    // Its islands keep their ids, and its assemblies follow them.
    let bars = original.islands.iter().map(|island| island.bar_ids.get(island.bars() - 1) + 1).max().unwrap_or(0);
    Built {
        islands,
        assemblies: assemblies.filter(|assembly| !assembly.ids.is_empty()).collect(),
        lots: original.lots.iter().map(|lot| Lot { corners, ..lot.clone() }).collect(),
        totals: Totals { bars: original.islands.iter().map(|it| it.bars() as u64).sum(), bounds, ..original.totals },
        ids: bars,
        warnings: Vec::new(),
    }
    .join(&mut model, 0)?;
    Ok((model, placing))
}
