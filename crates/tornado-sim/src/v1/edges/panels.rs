//! A model's faces as panels, which feel the wind and tear off.

use glam::{DVec3, Vec3};

use crate::{
    generate::Context,
    model::{Frame, FrameFace, Part, Place, Role},
    scene::Mesh,
    support::bounds::Bounds,
    v1::sheeting::Sheet,
};

/// A face that looks upward by at least this much, which is a slope of 60°, is a roof.
const ROOF_NORMAL: f64 = 0.5;
/// The outer part of a model's plan in which a roof has the suction of an edge.
const RIM: f64 = 0.8;
/// A face stays a plain face if its area is less than this share of its longest side's square.
const SLIVER: f64 = 1e-4;

pub(super) fn hang(frame: &mut Frame, mesh: &Mesh, context: &Context) {
    let bounds = Bounds::around(frame.joints.iter().filter(|joint| !joint.peg).map(|joint| joint.at));
    for (index, member) in frame.members.iter_mut().enumerate().filter(|(_, member)| member.role != Role::Bare) {
        frame.rods.get_mut(index).into_iter().for_each(|rod| rod.sheltered = true);
        // The frame shows once its panels have gone.
        if member.role == Role::Edge {
            member.role = Role::Bare;
        }
    }
    for face in std::mem::take(&mut frame.faces) {
        let (normal, area) = frame.area_vector(&face.joints).normalize_and_length();
        let corners = face.joints.map(|joint| frame.at(joint));
        let longest = (0..3).map(|side| corners[side].distance_squared(corners[(side + 1) % 3])).fold(0.0, f64::max);
        if area <= SLIVER * longest || corners.iter().all(|corner| corner.y <= 0.0) {
            frame.faces.push(face);
            continue;
        }
        let (place, part) = if normal.y >= ROOF_NORMAL {
            (Place::Roof { rim: rim(corners.iter().sum::<DVec3>() / 3.0, bounds) }, Part::RoofSheet)
        } else {
            (Place::Wall, Part::Wall)
        };
        let sheet = Sheet { mass: mesh.panel_mass, strength: mesh.panel_strength, part };
        let board = frame.add_panel(&face.joints, sheet, place, context);
        frame.faces.push(FrameFace { joints: board.joints, members: board.members, ..face });
    }
}

fn rim(middle: DVec3, bounds: Bounds) -> Vec3 {
    let (offset, half) = (middle - bounds.centre(), bounds.size() / 2.0);
    let outward = |offset: f64, half: f64| if offset.abs() > RIM * half { 0.5 * offset.signum() as f32 } else { 0.0 };
    Vec3::new(outward(offset.x, half.x), 0.0, outward(offset.z, half.z))
}
