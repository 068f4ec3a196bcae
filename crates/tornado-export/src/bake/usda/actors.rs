//! The layout that has a prim for each actor: a mesh of what never moves, and a point instancer of its pieces.

use std::fmt::Display;
use std::io::{self, Write};

use glam::Vec3;
use tornado_sim::SkinVertex;

use super::materials::Materials;
use super::text::{List, Names, Tuple, display_name, real_first, write_triangles};
use crate::bake::object::Pose;
use crate::bake::recording::Recording;
use crate::bake::rig::{Actor, Rig};
use crate::bake::surface::Surface;

pub fn write(recording: &Recording, rig: &Rig, materials: &Materials, out: &mut impl Write) -> io::Result<()> {
    let mut names = Names::besides(["Materials", "Ground", "Camera"].map(String::from));
    for actor in &rig.actors {
        let name = names.add(&actor.name);
        writeln!(out, "\n  def Xform \"{name}\" {} {{", display_name(&actor.name))?;
        if !actor.still.is_empty() {
            write_mesh("still", &surface(&actor.still, &Pose::ORIGIN, recording), materials, out)?;
        }
        if !actor.joints.is_empty() {
            write_instancer(actor, &name, recording, materials, out)?;
        }
        writeln!(out, "  }}")?;
    }
    Ok(())
}

/// In the axes of `bind`.
fn surface(objects: &[usize], bind: &Pose, recording: &Recording) -> Surface {
    let mut surface = Surface::default();
    for object in objects.iter().map(|&object| &recording.objects[object]) {
        let Pose { position, scale, .. } = object.rest;
        let pose = Pose::new(
            bind.offset_of(position.into()),
            bind.rotation().inverse() * object.rest.rotation(),
            scale.into(),
        );
        surface.add(object, &pose, 0, recording);
    }
    surface
}

fn write_instancer(
    actor: &Actor,
    name: &str,
    recording: &Recording,
    materials: &Materials,
    out: &mut impl Write,
) -> io::Result<()> {
    let (numbers, fps) = (1..=actor.joints.len(), recording.fps as f32);
    let paths = numbers.clone().map(|number| format!("</Tornado/{name}/pieces/Prototypes/piece_{number}>"));
    writeln!(out, "  def PointInstancer \"pieces\" {{\n    rel prototypes = {}", List(paths))?;
    writeln!(out, "    int64[] ids = {}\n    int[] protoIndices = {}", List(numbers), List(0..actor.joints.len()))?;
    write_samples("point3f[] positions", actor, out, |pose, _| Tuple(pose.position, 3))?;
    write_samples("quath[] orientations", actor, out, |pose, _| real_first(pose.rotation))?;
    write_samples("float3[] scales", actor, out, |pose, _| Tuple(pose.scale, 3))?;
    // Toward the next frame, so that a reader which goes by them arrives there.
    write_samples("vector3f[] velocities", actor, out, |pose, next| {
        Tuple(((Vec3::from(next.position) - Vec3::from(pose.position)) * fps).into(), 2)
    })?;
    write_samples("vector3f[] angularVelocities", actor, out, |pose, next| {
        Tuple(
            ((next.following(pose).rotation() * pose.rotation().inverse()).to_scaled_axis() * fps.to_degrees()).into(),
            0,
        )
    })?;
    writeln!(out, "  def Scope \"Prototypes\" {{")?;
    for (joint, number) in actor.joints.iter().zip(1..) {
        write_mesh(&format!("piece_{number}"), &surface(&joint.objects, &joint.bind, recording), materials, out)?;
    }
    writeln!(out, "  }}\n  }}")
}

/// In the frames around those in which one of its joints moves. `value` gets a pose, and that of the next frame.
fn write_samples<T: Display>(
    attribute: &str,
    actor: &Actor,
    out: &mut impl Write,
    value: impl Fn(&Pose, &Pose) -> T,
) -> io::Result<()> {
    let last = actor.joints[0].poses.len() - 1;
    let is_keyed = |&frame: &usize| {
        let around = frame.saturating_sub(1)..=(frame + 1).min(last);
        frame == 0
            || actor.joints.iter().any(|joint| joint.poses[around.clone()].iter().any(|it| *it != joint.poses[frame]))
    };
    writeln!(out, "    {attribute}.timeSamples = {{")?;
    for frame in (0..=last).filter(is_keyed) {
        let values = actor.joints.iter().map(|joint| value(&joint.poses[frame], &joint.poses[(frame + 1).min(last)]));
        out.write_all(format!("      {frame}: {},\n", List(values)).as_bytes())?;
    }
    writeln!(out, "    }}")
}

fn write_mesh(
    name: &str,
    Surface(primitives): &Surface,
    materials: &Materials,
    out: &mut impl Write,
) -> io::Result<()> {
    let (mut vertices, mut indices) = (Vec::<SkinVertex>::new(), Vec::new());
    for own in primitives.values() {
        indices.extend(own.indices.iter().map(|&index| vertices.len() + index as usize));
        vertices.extend(&own.vertices);
    }
    writeln!(out, "  def Mesh \"{name}\" {{\n    uniform bool doubleSided = 1")?;
    writeln!(out, "    point3f[] points = {}", List(vertices.iter().map(|it| Tuple(it.position, 4))))?;
    write_triangles(out, "    ", indices.into_iter())?;
    writeln!(
        out,
        "    normal3f[] normals = {} (interpolation = \"vertex\")",
        List(vertices.iter().map(|it| Tuple(it.normal, 3)))
    )?;
    write_places(vertices.iter(), out)?;
    if primitives.values().any(|own| own.is_tinted()) {
        let colours = List(vertices.iter().map(|it| Tuple(it.colour, 3)));
        writeln!(out, "    color3f[] primvars:displayColor = {colours} (interpolation = \"vertex\")")?;
    }
    materials.write_subsets(
        primitives.iter().flat_map(|(&paint, own)| std::iter::repeat_n(paint, own.indices.len() / 3)),
        out,
    )?;
    writeln!(out, "  }}")
}

/// USD counts them from an image's bottom.
pub fn write_places<'a>(
    vertices: impl Iterator<Item = &'a SkinVertex> + Clone,
    out: &mut impl Write,
) -> io::Result<()> {
    let places = List(vertices.map(|it| Tuple([it.uv[0], 1.0 - it.uv[1]], 5)));
    writeln!(out, "    texCoord2f[] primvars:st = {places} (interpolation = \"vertex\")")
}
