//! Structures whose bars are a model's edges.
//!
//! A file is read, welded and set on the ground. Its edges become bars and its faces their skin; anchors and braces
//! then make what is usually a hollow shell stand up.

mod anchors;
mod bars;
mod brace;
mod faces;
mod panels;
#[cfg(test)]
mod tests;
mod trial;

use glam::DVec3;
use rustc_hash::FxHashMap;

use self::bars::Ends;
use crate::{
    Error, Files, Result,
    generate::{Context, Generator, SizeEstimate, context::SLENDERNESS},
    import::mesh::{self, PolyMesh, listed, place, weld},
    model::{Frame, Joint, Member, Role},
    scene::{Geometry, Mesh},
    support::{executor::Workers, memory, sets::Sets},
};

/// At the peak of building, with its share of the braces.
const BYTES_A_CORNER: u64 = 150;

impl Generator for &Mesh {
    fn estimate(&self, files: &Files) -> SizeEstimate {
        SizeEstimate::of_file(&self.file, files)
    }

    fn frame(&self, _: usize, context: &Context) -> Result<Frame> {
        let mut model = mesh::read(&self.file, context.resolver)?;
        if self.panels && !context.is_physical() {
            model.warn("`panels` is ignored, as only `solver.kind = \"physical\"` has pressure".into());
        }
        let frame = build(model, self, context.scene.gravity, context.workers);
        let mut frame = frame.map_err(|error| error.in_file(&self.file))?;
        frame.warnings.iter_mut().for_each(|warning| *warning = format!("{}: {warning}", self.file.display()));
        Ok(with_materials(frame, self, context))
    }
}

impl Generator for &Geometry {
    fn estimate(&self, _: &Files) -> SizeEstimate {
        SizeEstimate::one_frame(6 * self.vertices.len() as u64)
    }

    fn frame(&self, _: usize, context: &Context) -> Result<Frame> {
        let &&Geometry { anchors, brace, thickness, .. } = self;
        let mesh = Mesh { anchors, brace, thickness, ..Mesh::default() };
        let frame = listed::read(self).and_then(|model| build(model, &mesh, context.scene.gravity, context.workers));
        Ok(with_materials(frame.map_err(|error| error.at("a `geometry`"))?, &mesh, context))
    }
}

fn with_materials(mut frame: Frame, mesh: &Mesh, context: &Context) -> Frame {
    if context.is_physical() {
        stouten(&mut frame, mesh);
    }
    context.assign_materials(&mut frame, "timber");
    lighten_braces(&mut frame);
    if mesh.panels && context.is_physical() {
        panels::hang(&mut frame, mesh, context);
    }
    frame
}

/// Braces stand for a stiffness that the model lacks, so they catch no wind and do not buckle, however long they are.
fn lighten_braces(frame: &mut Frame) {
    for (rod, _) in frame.rods.iter_mut().zip(&frame.members).filter(|(_, member)| member.role == Role::Brace) {
        (rod.drag_area, rod.compression) = (0.0, rod.compression.max(rod.tension));
    }
}

/// Widens the long bars whose thickness the scene does not give, which would otherwise buckle in calm air.
fn stouten(frame: &mut Frame, mesh: &Mesh) {
    for bar in 0..frame.members.len() {
        let least = (frame.length(&frame.members[bar]) / SLENDERNESS) as f32;
        let member = &mut frame.members[bar];
        if mesh.thickness.is_none() && member.role != Role::Brace {
            member.thickness = member.thickness.map(|usual| usual.max(least));
        }
    }
}

fn build(mut model: PolyMesh, mesh: &Mesh, gravity: f64, workers: Workers) -> Result<Frame> {
    memory::ensure_room(model.corners.len() as u64 * BYTES_A_CORNER, "its bars", "decimate the model")?;
    weld::weld(&mut model);
    if model.paths.is_empty() {
        let notes: String = model.warnings.iter().map(|warning| format!("\n{warning}")).collect();
        return Err(Error::input(format!("it has no faces or lines to make bars of. Export a mesh{notes}")));
    }
    let home = if model.stays_put {
        place::centre(&mut model, 1.0)
    } else {
        place::set_on_ground(&mut model, mesh)?;
        DVec3::ZERO
    };
    bars::number_by_patch(&mut model, workers);

    let mut edges: Vec<_> = model.paths.iter().flat_map(|path| model.edges_of(path)).collect();
    bars::put_in_order(&mut edges, workers);
    let mut joints = anchors::joints(&model.vertices, mesh.anchors, mesh.brace);
    let all = if mesh.brace { brace::braced(&joints, &edges, gravity, workers) } else { edges.clone() };

    let thickness = Some(mesh.thickness.unwrap_or_else(|| thickness(&joints, &edges)) as f32);
    // Both lists are in the same order, so one pass tells the braces from the model's own edges.
    let mut own = edges.iter().peekable();
    let member = |ends: &Ends| {
        let role = if own.next_if_eq(&ends).is_some() { Role::Bare } else { Role::Brace };
        Member { ends: *ends, thickness, role, ..Member::default() }
    };
    let mut members: Vec<_> = all.iter().map(member).collect();
    let faces = faces::faces(&model, &all);
    faces.iter().flat_map(|face| face.members).for_each(|edge| members[edge as usize].role = Role::Edge);
    if !mesh.brace {
        model.warnings.extend(hanging_parts(&joints, &edges));
    }
    joints.iter_mut().for_each(|joint| joint.at += home);
    let skin = model.has_skin().then(|| faces::skin(&model, mesh.name()).into());
    Ok(Frame { joints, members, faces, skin, warnings: model.warnings, ..Frame::default() })
}

fn hanging_parts(joints: &[Joint], edges: &[Ends]) -> Option<String> {
    let mut sets = Sets::default();
    sets.reset(joints.len());
    for &[a, b] in edges {
        sets.join(a, b);
    }
    let mut is_held = FxHashMap::default();
    for (point, joint) in (0..).zip(joints) {
        *is_held.entry(sets.root(point)).or_insert(false) |= joint.anchored;
    }
    let (parts, hanging) = (is_held.len(), is_held.values().filter(|&&held| !held).count());
    (hanging > 0).then(|| {
        format!("{hanging} of its {parts} parts hang from nothing, and will fall. `brace = true` ties them on")
    })
}

/// Thin enough that the bars of a fine mesh do not merge into a solid.
fn thickness(joints: &[Joint], edges: &[Ends]) -> f64 {
    let total: f64 = edges.iter().map(|&[a, b]| joints[a as usize].at.distance(joints[b as usize].at)).sum();
    (0.06 * total / edges.len() as f64).clamp(0.005, 0.3)
}
