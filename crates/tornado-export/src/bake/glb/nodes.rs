//! The layout that has a node for each object.

use std::collections::BTreeMap;
use std::io;

use serde_json::{Value, json};

use super::document::Document;
use super::motion;
use crate::bake::object::{Geometry, Group, Object};
use crate::bake::recording::Recording;
use crate::bake::solid::Solid;
use crate::bake::surface::{Paint, Surface};

/// The accessors and the meshes that solids share.
#[derive(Default)]
struct Shared {
    primitives: BTreeMap<Solid, Value>,
    meshes: BTreeMap<(Solid, usize), usize>,
}

/// The objects come first, in order, under a node for each group. Returns the root.
pub fn add(document: &mut Document, recording: &Recording) -> io::Result<usize> {
    add_objects(document, &Vec::from_iter(0..recording.objects.len()), recording)?;
    let mut groups = Vec::from_iter(recording.terrain.as_ref().map(|terrain| document.add_terrain(terrain)));
    for group in Group::ALL {
        let children =
            Vec::from_iter((0..recording.objects.len()).filter(|&object| recording.objects[object].group == group));
        if !children.is_empty() {
            groups.push(document.nodes.add(json!({ "name": group.names().0, "children": children })));
        }
    }
    Ok(document.add_root(groups, recording))
}

/// Returns their nodes. They are in rising order.
pub fn add_objects(document: &mut Document, objects: &[usize], recording: &Recording) -> io::Result<Vec<usize>> {
    let mut shared = Shared::default();
    let nodes = Vec::from_iter(
        objects.iter().map(|&object| add_object(document, &recording.objects[object], &mut shared, recording)),
    );
    let moving = objects.iter().zip(&nodes).filter(|&(&object, _)| recording.objects[object].moves.is_some());
    let (moving, their_nodes): (Vec<usize>, Vec<usize>) = moving.unzip();
    for (motion, node) in motion::of_objects(&moving, recording)?.into_iter().zip(their_nodes) {
        motion.add_to(document, node, recording.fps);
    }
    Ok(nodes)
}

fn add_object(document: &mut Document, object: &Object, shared: &mut Shared, recording: &Recording) -> usize {
    let primitives = |document: &mut Document| {
        Vec::from_iter(Surface::of(object, recording).0.iter().map(|(&paint, own)| document.primitive(paint, own)))
    };
    let (key, index) = match object.geometry {
        Geometry::Camera => ("camera", document.add_camera(recording)),
        Geometry::Solid(solid) => {
            let mesh = shared.meshes.entry((solid, object.colour)).or_insert_with(|| {
                let mut primitive =
                    shared.primitives.entry(solid).or_insert_with(|| primitives(document).remove(0)).clone();
                primitive["material"] = document.materials.index_of(Paint::Colour(object.colour)).into();
                document.meshes.add(json!({ "primitives": [primitive] }))
            });
            ("mesh", *mesh)
        }
        Geometry::Triangle(_) | Geometry::Shard => {
            let primitives = primitives(document);
            ("mesh", document.meshes.add(json!({ "primitives": primitives })))
        }
    };
    let (name, pose) = (format!("{}_{}", object.group.names().1, object.id), object.first);
    document.nodes.add(json!({ "name": name, key: index, "translation": pose.position, "rotation": pose.rotation, "scale": pose.scale }))
}
