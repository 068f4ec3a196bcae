//! Designs for the objects of an imported model that has a role.

use super::{
    Context, Generator, SizeEstimate,
    buildings::{COMPONENTS, DEEPEST, SLAB},
    site::Site,
};
use crate::{
    Files, Result, fit,
    import::mesh,
    model::{
        Design, DesignKind,
        fitting::{FittedBody, Fitting},
    },
    scene::Mesh,
};
use glam::{DVec2, Vec3Swizzles};

#[derive(Clone, Copy)]
pub(crate) struct ModelGenerator<'a>(pub &'a Mesh);

impl Generator for ModelGenerator<'_> {
    fn estimate(&self, _: &Files) -> SizeEstimate {
        SizeEstimate::of_components(COMPONENTS)
    }

    fn imported_designs(&self, context: &Context) -> Result<(Vec<Design>, Vec<String>)> {
        let (Self(mesh), mut site) = (*self, Site::of(context));
        let in_file = |error: crate::Error| error.in_file(&mesh.file);
        let split = fit::split(mesh::read(&mesh.file, context.resolver)?, mesh).map_err(in_file)?;
        let (mut designs, mut warnings) = (Vec::new(), split.warnings);
        for fitted in context.workers.map(&split.objects, |object| fit::fit(object, mesh, &split.materials)) {
            let mut fitted = fitted.map_err(in_file)?;
            warnings.extend(fitted.warning.take());
            let design = site.at(fitted.foot, fitted.yaw).stand(fitted.fitting.clone());
            designs.push(Design { skin: Some(fitted.into_skin(&design, &split.materials).into()), ..design });
        }
        Ok((designs, warnings.into_iter().map(|warning| format!("{}: {warning}", mesh.file.display())).collect()))
    }
}

/// The design of an `original` at the origin, where the context's structure has it.
pub(crate) fn copy_of(original: &Design, context: &Context) -> Option<Design> {
    let DesignKind::Model(fitting) = &original.pattern else { return None };
    let design =
        Site::of(context).at(glam::DVec3::from(original.origin).xz(), original.yaw).stand(Fitting::clone(fitting));
    // Its skin has been cut for the layout of its seed, on level ground.
    Some(Design { origin: design.origin, yaw: design.yaw, ..original.clone() })
}

impl Site<'_> {
    /// A house or a prop stands on the highest ground under it, and a house's foundation reaches down to the lowest.
    fn stand(&mut self, mut fitting: Fitting) -> Design {
        let half = DVec2::new(fitting.size[0], fitting.size[2]) / 2.0;
        let under = itertools::iproduct!([-1.0, 0.0, 1.0], [-1.0, 0.0, 1.0]).map(|share| half * DVec2::from(share));
        let highest = under.clone().map(|at| self.level(at)).fold(f64::MIN, f64::max);
        let height = match &mut fitting.body {
            FittedBody::House(building, _) => {
                building.drop = under.map(|at| highest + SLAB - self.ground(at)).fold(0.0, f64::max).min(DEEPEST);
                highest + SLAB
            }
            FittedBody::Prop { .. } => highest,
            _ => self.level(DVec2::ZERO),
        };
        self.design_at(height, DesignKind::Model(fitting.into()))
    }
}
