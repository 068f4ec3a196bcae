//! Putting a scene on the Earth before it is built: its maps are read, and its origin, its ground and its tracks follow.

use super::tracks;
use crate::{
    Files, Result,
    generate::map::MapTown,
    scene::{Form, Ground, Scene, Structure},
    support::polygon,
};
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::{borrow::Cow, sync::Arc};

pub(super) struct Located<'a> {
    /// It has no path that needs a file or a town.
    pub scene: Cow<'a, Scene>,
    pub towns: Vec<Arc<MapTown>>,
    pub warnings: Vec<String>,
}

impl<'a> Located<'a> {
    pub fn new(scene: &'a Scene, files: &Files) -> Result<Self> {
        let mut located = Self { scene: Cow::Borrowed(scene), towns: Vec::new(), warnings: Vec::new() };
        let (mut places, mut corners) = (Vec::new(), Vec::new());
        for structure in &scene.structures {
            let Form::Map(map) = &structure.form else {
                places.push(in_world(structure, DVec2::ZERO));
                continue;
            };
            let town = MapTown::plan(map, located.scene.origin, files)?;
            places.extend(town.places().map(|at| in_world(structure, at)));
            corners.extend(
                polygon::rectangle(town.limits[0], town.limits[1]).into_iter().map(|at| in_world(structure, at)),
            );
            located.scene.to_mut().origin = Some(town.origin);
            located.towns.push(town.into());
        }
        if !corners.is_empty() {
            located.scene.to_mut().ground.iter_mut().for_each(|ground| spread(ground, polygon::extremes(&corners)));
        }
        if scene.tornadoes.iter().any(|tornado| tornado.path.is_pending()) {
            located.warnings = tracks::lay(located.scene.to_mut(), &places, files)?;
            located.scene.validate()?;
        }
        Ok(located)
    }
}

fn in_world(structure: &Structure, own: DVec2) -> DVec2 {
    let (sin, cos) = libm::sincos(structure.yaw.to_radians());
    DVec3::from(structure.at).xz() + DVec2::new(cos, -sin).rotate(own)
}

/// A GeoTIFF that has been given no size lies under the maps.
fn spread(ground: &mut Ground, [low, high]: [DVec2; 2]) {
    if ground.is_geotiff() && ground.size == Ground::default().size {
        (ground.centre, ground.size) =
            (low.midpoint(high).round().into(), (high - low).ceil().clamp(DVec2::ONE, DVec2::splat(1e6)).into());
    }
}
