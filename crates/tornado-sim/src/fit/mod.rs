//! Fits our structures to imported models, and cuts the models' surfaces into the pieces that those carry.
//!
//! Shapes are judged from points that are strewn over a surface, never from its topology. So faces that are inside out or
//! doubled, holes and parts that cross do no harm, and the structure does not depend on how fine the mesh is.

mod clip;
mod depth_views;
mod fence;
mod hints;
mod house;
mod objects;
mod rooms;
mod sides;
mod skin_builder;
mod solids;
mod soup;
mod tree;

use crate::{
    Error, Result,
    import::mesh::{PolyMesh, place},
    model::{
        Design, Skin, SkinMaterial,
        fitting::{FittedBody, Fitting},
    },
    scene::{Mesh, ModelRole},
    support::text::quoted,
};
use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};
use objects::Object;
use skin_builder::SkinBuilder;
use soup::TriangleSoup;
use std::sync::Arc;

/// Puts an object's surface on its components, once those have been laid out.
type Sewing = Box<dyn FnOnce(&mut SkinBuilder) + Send>;

/// A model, split into its objects.
pub(crate) struct SplitModel {
    pub objects: Vec<Object>,
    pub materials: Vec<Arc<SkinMaterial>>,
    pub warnings: Vec<String>,
    /// From the file's axes to the structure's.
    pub placement: DAffine3,
}

/// One object, in axes of its own.
pub(crate) struct Fitted {
    /// Where those are in the structure's, with the yaw in degrees.
    pub foot: DVec2,
    pub yaw: f64,
    pub fitting: Fitting,
    pub warning: Option<String>,
    name: String,
    sewing: Sewing,
}

pub(crate) fn split(mut model: PolyMesh, mesh: &Mesh) -> Result<SplitModel> {
    TriangleSoup::admit(&mut model)?;
    let placement = place::set_on_ground(&mut model, mesh)?;
    let (objects, level) = objects::find(&model, mesh, placement.translation.y)?;
    let placement = DAffine3::from_translation(DVec3::NEG_Y * level) * placement;
    model.materials.push(skin_builder::raw_board());
    Ok(SplitModel { objects, materials: model.materials, warnings: model.warnings, placement })
}

/// An object that cannot take a role which was only guessed stays fixed.
pub(crate) fn fit(object: &Object, mesh: &Mesh, materials: &[Arc<SkinMaterial>]) -> Result<Fitted> {
    fit_as(object, object.role, mesh, materials).or_else(|error| {
        let error = error.at(quoted(&object.name));
        let fixed =
            if object.is_guessed { fit_as(object, ModelRole::Fixed, mesh, materials)? } else { return Err(error) };
        Ok(Fitted { warning: Some(format!("{error}. It stays fixed")), ..fixed })
    })
}

fn fit_as(object: &Object, role: ModelRole, mesh: &Mesh, materials: &[Arc<SkinMaterial>]) -> Result<Fitted> {
    let yaw = if role == ModelRole::Tree { 0.0 } else { object.figure.yaw() };
    let turned = object.figure.moved(DAffine3::from_rotation_y(-yaw.to_radians()));
    let middle = if role == ModelRole::Tree { tree::foot(&turned) } else { turned.bounds().centre().with_y(0.0) };
    let figure = turned.moved(DAffine3::from_translation(-middle));
    let (bounds, colour, mut warning) = (figure.bounds(), figure.colour(|_| true), None);
    let (body, sewing): (FittedBody, Sewing) = match role {
        ModelRole::House => house::fit(figure, &mut warning)?,
        ModelRole::Tree => tree::fit(figure, object.is_conifer, materials)?,
        ModelRole::Fence => fence::fit(figure)?,
        ModelRole::Prop => solids::prop(figure, mesh.mass),
        ModelRole::Pieces => solids::pieces(figure, mesh)?,
        _ => solids::fixed(figure),
    };
    let height = if role == ModelRole::Tree { bounds.high.y } else { bounds.size().y };
    let fitting = Fitting { body, size: bounds.size().with_y(height).into(), colour };
    if !fitting.is_sound() {
        return Err(Error::input("it is too small or too large for its role; set `scale` or `height`"));
    }
    let warning = warning.map(|text: String| format!("{}: {text}", quoted(&object.name)));
    let foot = DAffine3::from_rotation_y(yaw.to_radians()).transform_point3(middle).xz();
    Ok(Fitted { foot, yaw, fitting, warning, name: object.name.clone(), sewing })
}

impl Fitted {
    /// `design` is that of its fitting. The last of the materials is raw board.
    pub fn into_skin(self, design: &Design, materials: &[Arc<SkinMaterial>]) -> Skin {
        let mut skin_builder = SkinBuilder::new(design, materials.len() as u32 - 1);
        (self.sewing)(&mut skin_builder);
        skin_builder.finish(self.name, materials)
    }
}
