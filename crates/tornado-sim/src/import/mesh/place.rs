//! Turns a model upright, sizes it, and centres it on the ground.

use std::ops::RangeInclusive;

use glam::{DAffine3, DVec3, Vec3};

use super::poly_mesh::PolyMesh;
use crate::{
    Error, Result,
    scene::{Mesh, Up},
    support::bounds::Bounds,
};

/// The largest sides, in metres, of models that `fit` leaves alone.
const SENSIBLE: RangeInclusive<f64> = 2.0..=250.0;
/// What `fit` gives the others: this height, unless that makes them wider than this.
const FITTED: [f64; 2] = [12.0, 40.0];
/// Any other largest side gets a warning, unless the scene gives a scale.
const LIKELY: RangeInclusive<f64> = 0.1..=1000.0;
/// A base this many times as wide as what stands on it is the ground.
const GROUND: f64 = 4.0;
const POSSIBLE: RangeInclusive<f64> = 1e-4..=1e7;
/// A model that is lower than this share of its largest side is flat.
const FLAT: f64 = 1e-5;

/// Returns what it has done to the places in the file.
pub(crate) fn set_on_ground(model: &mut PolyMesh, mesh: &Mesh) -> Result<DAffine3> {
    if mesh.up == Up::Z {
        model.vertices.iter_mut().for_each(|at| *at = DVec3::new(at.x, at.z, -at.y));
        model.looks.iter_mut().for_each(|it| it.normal = Vec3::new(it.normal.x, it.normal.z, -it.normal.y));
    }
    let bounds = Bounds::around(model.vertices.iter().copied());
    let (height, side) = (bounds.size().y, bounds.size().max_element());
    let other_way = format!("If it should stand up, set `up` to \"{}\"", if mesh.up == Up::Z { 'y' } else { 'z' });
    if height <= FLAT * side {
        if mesh.height.is_some() {
            return Err(Error::input(format!("it lies flat, so `height` cannot size it; use `scale`. {other_way}")));
        }
        model.warn(format!("it lies flat on the ground. {other_way}"));
    }

    let standing = standing_side(model, bounds);
    let scale = match (mesh.scale, mesh.height) {
        (Some(_), Some(_)) => return Err(Error::input("it has both a `scale` and a `height`. Remove one")),
        (Some(scale), None) => scale,
        (None, Some(wanted)) => wanted / height,
        (None, None) if mesh.fit && !SENSIBLE.contains(&side) && !SENSIBLE.contains(&standing) => {
            let scale = (FITTED[0] / height).min(FITTED[1] / standing);
            let (was, is) = (rounded(standing), scale * standing);
            model.warn(format!(
                "its largest side is {was} units, so it was fitted to {is:.1} m. To choose, set `scale` or `height`"
            ));
            scale
        }
        (None, None) => {
            if height > *SENSIBLE.end() || !LIKELY.contains(&standing) {
                let (height, side) = (rounded(height), rounded(standing));
                model.warn(format!(
                    "it is {height} m tall and {side} m across. If its units are not metres, set `scale`: 0.001 for \
                     millimetres, 0.01 for centimetres or 0.0254 for inches"
                ));
            }
            1.0
        }
    };
    if !POSSIBLE.contains(&(scale * side)) {
        let (side, least, most) = (scale * side, POSSIBLE.start(), POSSIBLE.end());
        return Err(Error::input(format!(
            "it is {side:.1e} m across. Set `scale` or `height` to make that {least:e} to {most:e}"
        )));
    }
    let turn = DAffine3::from_rotation_x(if mesh.up == Up::Z { -std::f64::consts::FRAC_PI_2 } else { 0.0 });
    Ok(DAffine3::from_scale(DVec3::splat(scale)) * DAffine3::from_translation(-centre(model, scale)) * turn)
}

/// The model's largest side, leaving out any ground that it stands on.
fn standing_side(model: &PolyMesh, bounds: Bounds) -> f64 {
    let upper = Bounds::around(model.vertices.iter().copied().filter(|at| at.y >= bounds.centre().y));
    let (own, whole) = (upper.size().max_element().max(bounds.size().y), bounds.size().max_element());
    if whole > GROUND * own && bounds.size().y > FLAT * whole { own } else { whole }
}

fn rounded(size: f64) -> f64 {
    format!("{size:.2e}").parse().unwrap_or(size)
}

/// Scales a model about the middle of its base and moves that to the origin. Returns where it was.
pub(crate) fn centre(model: &mut PolyMesh, scale: f64) -> DVec3 {
    let bounds = Bounds::around(model.vertices.iter().copied());
    let foot = bounds.centre().with_y(bounds.low.y);
    model.vertices.iter_mut().for_each(|at| *at = (*at - foot) * scale);
    foot
}
