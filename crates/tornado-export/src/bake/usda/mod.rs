//! USD as text. What never moves is kept apart, with no samples.

mod actors;
mod materials;
mod sets;
mod text;

use std::collections::BTreeMap;
use std::io::{self, Write};

use glam::Vec3;

use self::materials::Materials;
use self::sets::{Set, write_plain_mesh};
use super::object::{Geometry, Group};
use super::recording::Recording;
use super::rig::Rig;
use crate::failure::Failure;
use crate::words;

/// Readers hold a whole text file in memory.
const MAX_OBJECTS: u64 = 20_000_000;

pub fn check_fits(objects: u64) -> Result<(), Failure> {
    if objects > MAX_OBJECTS {
        let (objects, most) = (words::count(objects), words::count(MAX_OBJECTS));
        return Err(Failure::input(format!("the bake has {objects} pieces, and a bake holds {most}. Make it smaller")));
    }
    Ok(())
}

/// With no `rig`, objects are sorted by their groups. `images` has the name of each one's file, by its id.
pub fn write(
    recording: &Recording,
    rig: Option<&Rig>,
    images: &BTreeMap<u64, String>,
    out: &mut impl Write,
) -> io::Result<()> {
    let (fps, last) = (recording.fps, recording.frames - 1);
    let [x, y, z] = recording.origin.to_array();
    writeln!(out, "#usda 1.0\n(\n  defaultPrim = \"Tornado\"\n  upAxis = \"Y\"\n  metersPerUnit = 1")?;
    if let Some(credit) = &recording.credit {
        writeln!(out, "  customLayerData = {{\n    string copyright = {}\n  }}", text::quoted(credit))?;
    }
    writeln!(
        out,
        "  startTimeCode = 0\n  endTimeCode = {last}\n  timeCodesPerSecond = {fps}\n  framesPerSecond = {fps}\n)"
    )?;
    writeln!(out, "\ndef Xform \"Tornado\" {{\n  double3 xformOp:translate = ({x}, {y}, {z})")?;
    writeln!(out, "  uniform token[] xformOpOrder = [\"xformOp:translate\"]")?;
    let materials = Materials::write(recording, images, out)?;
    if let Some(terrain) = &recording.terrain {
        let (corners, indices) =
            (terrain.corners.iter().map(Vec3::to_array), terrain.indices.iter().map(|&i| i as usize));
        write_plain_mesh(recording, out, "Ground", corners, indices, terrain.colour)?;
    }
    rig.into_iter().try_for_each(|rig| actors::write(recording, rig, &materials, out))?;
    for set in Group::ALL
        .into_iter()
        .filter(|&group| rig.is_none() || group == Group::Cameras)
        .flat_map(|group| Set::all(recording, group))
    {
        match recording.objects[set.objects[0]].geometry {
            Geometry::Solid(_) => set.write_instancer(out)?,
            Geometry::Triangle(_) => set.write_mesh(&materials, out)?,
            Geometry::Shard => unreachable!("a world with skins is rigged"),
            Geometry::Camera => set.write_camera(out)?,
        }
    }
    writeln!(out, "}}")
}
