//! The layout that has a mesh for each actor: skinned, with a joint for each piece, or else moved by a texture.

use std::io;

use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use super::document::{Document, VERTICES, floats};
use super::motion::Motion;
use super::nodes;
use crate::bake::object::Group;
use crate::bake::recording::Recording;
use crate::bake::rig::{Actor, Joint, Rig};
use crate::bake::surface::Primitive;

/// Returns the scene's roots. A skinned mesh must be one, as only its joints move it.
pub fn add(document: &mut Document, recording: &Recording, rig: &Rig, texture: Option<&str>) -> io::Result<Vec<usize>> {
    let cameras =
        Vec::from_iter((0..recording.objects.len()).filter(|&it| recording.objects[it].group == Group::Cameras));
    let (mut children, mut roots, mut first) = (nodes::add_objects(document, &cameras, recording)?, Vec::new(), 1);
    children.extend(recording.terrain.as_ref().map(|terrain| document.add_terrain(terrain)));
    for actor in &rig.actors {
        if let Some(texture) = texture {
            let mesh = add_mesh(document, actor, first, recording, add_piece_numbers);
            let extras = json!({ "vat": texture, "frames": recording.frames, "fps": recording.fps });
            children.push(document.nodes.add(json!({ "name": actor.name, "mesh": mesh, "extras": extras })));
            first += actor.joints.len() as u32;
        } else if actor.joints.is_empty() {
            let mesh = add_mesh(document, actor, 1, recording, |_, _, _| ());
            children.push(document.nodes.add(json!({ "name": actor.name, "mesh": mesh })));
        } else {
            let (mesh, (skin, skeleton)) =
                (add_mesh(document, actor, 1, recording, add_weights), add_skin(document, actor, recording));
            roots.push(document.nodes.add(json!({ "name": actor.name, "mesh": mesh, "skin": skin })));
            children.push(skeleton);
        }
    }
    roots.insert(0, document.add_root(children, recording));
    Ok(roots)
}

fn add_mesh(
    document: &mut Document,
    actor: &Actor,
    first: u32,
    recording: &Recording,
    bind: fn(&mut Document, &Primitive, &mut Value),
) -> usize {
    let mut primitives = Vec::new();
    for (&paint, own) in &actor.surface(first, recording).0 {
        let mut primitive = document.primitive(paint, own);
        bind(document, own, &mut primitive["attributes"]);
        primitives.push(primitive);
    }
    document.meshes.add(json!({ "name": actor.name, "primitives": primitives }))
}

fn add_weights(document: &mut Document, own: &Primitive, attributes: &mut Value) {
    let joints = Vec::from_iter(own.pieces.iter().map(|&piece| [piece as u16, 0, 0, 0]));
    attributes["JOINTS_0"] =
        document.add_accessor(&joints, json!({ "componentType": 5123, "type": "VEC4" }), VERTICES).into();
    let kind = json!({ "componentType": 5121, "type": "VEC4", "normalized": true });
    attributes["WEIGHTS_0"] = document.add_accessor(&vec![[u8::MAX, 0, 0, 0]; joints.len()], kind, VERTICES).into();
}

/// As a second set of texture coordinates, which every engine passes on.
fn add_piece_numbers(document: &mut Document, own: &Primitive, attributes: &mut Value) {
    let numbers = Vec::from_iter(own.pieces.iter().map(|&piece| [piece as f32, 0.0]));
    attributes["TEXCOORD_1"] = document.add_accessor(&numbers, floats("VEC2"), VERTICES).into();
    if attributes["TEXCOORD_0"].is_null() {
        attributes["TEXCOORD_0"] = attributes["TEXCOORD_1"].clone();
    }
}

/// Returns it, and the node that its joints are under. Its first joint never moves.
fn add_skin(document: &mut Document, actor: &Actor, recording: &Recording) -> (usize, usize) {
    let still = document.nodes.add(json!({ "name": "still" }));
    let moving = actor.joints.iter().zip(1..).map(|(joint, number)| add_joint(document, joint, number, recording.fps));
    let joints = Vec::from_iter([still].into_iter().chain(moving));
    let bind = |joint: &Joint| {
        let turn = joint.bind.rotation().inverse();
        Mat4::from_rotation_translation(turn, turn * -Vec3::from(joint.bind.position))
    };
    let binds = Vec::from_iter([Mat4::IDENTITY].into_iter().chain(actor.joints.iter().map(bind)));
    let (binds, name) = (document.add_accessor(&binds, floats("MAT4"), None), format!("{} pieces", actor.name));
    let skeleton = document.nodes.add(json!({ "name": name, "children": joints }));
    (document.skins.add(json!({ "name": name, "joints": joints, "inverseBindMatrices": binds })), skeleton)
}

fn add_joint(document: &mut Document, joint: &Joint, number: u32, fps: f64) -> usize {
    // A node with no size spoils an editor's bones, so only its curve hides it.
    let first = joint.poses[0];
    let node = document
        .nodes
        .add(json!({ "name": format!("piece_{number}"), "translation": first.position, "rotation": first.rotation }));
    let mut motion = Motion::new(first);
    joint.poses.iter().zip(0..).for_each(|(&pose, frame)| motion.add(frame, pose));
    motion.add_to(document, node, fps);
    node
}
