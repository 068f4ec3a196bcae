//! Binary glTF: a node for each object, with keys only where it moves.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use bytemuck::Pod;
use glam::Vec3;
use serde_json::{Value, json};

use super::curve::Curve;
use super::object::{Geometry, Group, Object, Pose};
use super::recording::Recording;
use super::solid::Solid;
use super::terrain::Terrain;
use crate::failure::Failure;
use crate::words;

/// Editors take hours to import more nodes than this.
const MAX_OBJECTS: u64 = 100_000;
/// The format stops at 4 GiB, and many readers at 2.
const MAX_BYTES: u64 = i32::MAX as u64;
/// A time and a position, and a time and a rotation.
const BYTES_A_KEY: u64 = 36;
const HINT: &str = "Bake fewer --seconds or at a lower --fps, or write a .usda";

/// How far a curve may stray: in metres, in parts of a quaternion, and in scale.
const TOLERANCES: [f32; 3] = [0.002, 0.0005, 0.004];

/// The extension that animates what is not a node.
const POINTER: &str = "KHR_animation_pointer";

pub fn check_fits(objects: u64, awake: u64, frames: u64) -> Result<(), Failure> {
    let bytes = awake.saturating_mul(frames).saturating_mul(BYTES_A_KEY);
    if objects > MAX_OBJECTS {
        let (objects, most) = (words::count(objects), words::count(MAX_OBJECTS));
        Err(Failure::input(format!("the bake has {objects} pieces, and readers of a GLB manage {most}. Write a .usda")))
    } else if bytes > MAX_BYTES {
        let bytes = words::bytes(bytes as usize);
        Err(Failure::input(format!("the GLB could grow to {bytes}, and its readers stop at 2 GiB. {HINT}")))
    } else {
        Ok(())
    }
}

pub fn write(recording: &Recording, out: &mut impl Write) -> io::Result<()> {
    let mut document = Document::default();
    recording.objects.iter().for_each(|object| document.add_object(object, recording));
    for (node, motion) in motions(recording)? {
        let target = |path| json!({ "node": node, "path": path });
        document.add_curve(target("translation"), &motion.position, recording.fps);
        document.add_curve(target("rotation"), &motion.rotation, recording.fps);
        document.add_curve(target("scale"), &motion.scale, recording.fps);
    }
    if recording.zooms() {
        let pointer = json!({ POINTER: { "pointer": "/cameras/0/perspective/yfov" } });
        document.add_curve(json!({ "path": "pointer", "extensions": pointer }), &zoom(recording), recording.fps);
    }
    let root = document.add_groups(recording);
    let mut json = document.to_json(recording, root).into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');

    let chunks = [(b"JSON", &json), (b"BIN\0", &document.buffer)].into_iter().filter(|(_, bytes)| !bytes.is_empty());
    let length = 12 + chunks.clone().map(|(_, bytes)| 8 + bytes.len()).sum::<usize>();
    check_length(length)?;
    out.write_all(&[*b"glTF", 2u32.to_le_bytes(), (length as u32).to_le_bytes()].concat())?;
    for (kind, bytes) in chunks {
        out.write_all(&[(bytes.len() as u32).to_le_bytes(), *kind].concat())?;
        out.write_all(bytes)?;
    }
    Ok(())
}

/// What sleeps at the start may wake, so the first estimate can be too low.
fn check_length(bytes: usize) -> io::Result<()> {
    if bytes as u64 > MAX_BYTES { Err(io::Error::other(format!("it would pass 2 GiB. {HINT}"))) } else { Ok(()) }
}

struct Motion {
    position: Curve<3>,
    rotation: Curve<4>,
    scale: Curve<3>,
}

impl Motion {
    fn new(first: Pose) -> Self {
        let [at, rotation, scale] = TOLERANCES;
        Self {
            position: Curve::new(first.position, at),
            rotation: Curve::new(first.rotation, rotation),
            scale: Curve::new(first.scale, scale),
        }
    }

    fn add(&mut self, frame: u64, pose: Pose) {
        self.position.add(frame as u32, pose.position);
        self.rotation.add(frame as u32, pose.rotation);
        self.scale.add(frame as u32, pose.scale);
    }

    fn bytes(&self) -> usize {
        12 * self.position.values.len() + 16 * self.rotation.values.len()
    }
}

/// The curves of the objects that move, each with its index.
fn motions(recording: &Recording) -> io::Result<impl Iterator<Item = (usize, Motion)>> {
    let (objects, mut bytes) = (Vec::from_iter(recording.moving()), 0);
    let mut motions = Vec::from_iter(objects.iter().map(|&object| Motion::new(recording.objects[object].first)));
    let last_poses = recording.replay(&objects, |frame| {
        for place in frame.keyed() {
            let before = motions[place].bytes();
            motions[place].add(frame.number, frame.poses[place]);
            bytes += motions[place].bytes() - before;
        }
        check_length(bytes)
    })?;
    // The last frame keys everything, so that the animation lasts as long as the run.
    motions.iter_mut().zip(last_poses).for_each(|(motion, pose)| motion.add(recording.frames - 1, pose));
    Ok(objects.into_iter().zip(motions))
}

fn zoom(recording: &Recording) -> Curve<1> {
    let mut curve = Curve::new([recording.fields_of_view[0] as f32], 1e-4);
    recording.fields_of_view.iter().zip(0..).for_each(|(&angle, frame)| curve.add(frame, [angle as f32]));
    curve
}

/// One of the document's lists. It is kept as text, which takes a fraction of the memory of a tree of values.
#[derive(Default)]
struct List(Vec<String>);

impl List {
    fn add(&mut self, entry: Value) -> usize {
        self.0.push(entry.to_string());
        self.0.len() - 1
    }

    /// As a member of an object, with a comma before it. An empty list must be left out.
    fn member(&self, name: &str) -> String {
        if self.0.is_empty() { String::new() } else { format!(",\"{name}\":[{}]", self.0.join(",")) }
    }
}

#[derive(Default)]
struct Document {
    /// The objects come first, in order.
    nodes: List,
    meshes: List,
    cameras: List,
    accessors: List,
    views: List,
    samplers: List,
    channels: List,
    buffer: Vec<u8>,
    /// Accessors and meshes that are shared.
    solids: BTreeMap<Solid, [usize; 2]>,
    painted_solids: BTreeMap<(Solid, usize), usize>,
    times: HashMap<Vec<u32>, usize>,
}

/// What a buffer view is for.
const VERTICES: Option<u32> = Some(34962);
const INDICES: Option<u32> = Some(34963);

impl Document {
    fn add_object(&mut self, object: &Object, recording: &Recording) {
        let (key, index) = match object.geometry {
            Geometry::Solid(solid) => ("mesh", self.solid_mesh(solid, object.colour, recording)),
            Geometry::Triangle(corners) => {
                let primitive =
                    json!({ "attributes": { "POSITION": self.add_corners(&corners) }, "material": object.colour });
                ("mesh", self.meshes.add(json!({ "primitives": [primitive] })))
            }
            Geometry::Camera => {
                let angle = recording.fields_of_view[0];
                let lens = json!({ "yfov": angle, "aspectRatio": 16.0 / 9.0, "znear": 0.1, "zfar": 10_000 });
                ("camera", self.cameras.add(json!({ "type": "perspective", "perspective": lens })))
            }
        };
        let (name, pose) = (format!("{}_{}", object.group.names().1, object.id), object.first);
        self.nodes.add(
            json!({ "name": name, key: index, "translation": pose.position, "rotation": pose.rotation, "scale": pose.scale }),
        );
    }

    /// Puts the objects under a node for each group, and those under a root, whose index it gives.
    fn add_groups(&mut self, recording: &Recording) -> usize {
        let mut root = json!({ "name": "Tornado", "translation": recording.origin.to_array() });
        let mut groups = Vec::from_iter(recording.terrain.as_ref().map(|terrain| self.add_terrain(terrain)));
        for group in Group::ALL {
            let children: Vec<_> =
                (0..recording.objects.len()).filter(|&object| recording.objects[object].group == group).collect();
            if !children.is_empty() {
                groups.push(self.nodes.add(json!({ "name": group.names().0, "children": children })));
            }
        }
        if !groups.is_empty() {
            root["children"] = json!(groups);
        }
        self.nodes.add(root)
    }

    fn add_terrain(&mut self, terrain: &Terrain) -> usize {
        let corners = self.add_corners(&terrain.corners);
        let indices = self.add_accessor(&terrain.indices, json!({ "componentType": 5125, "type": "SCALAR" }), INDICES);
        let mesh = self.add_mesh([corners, indices], terrain.colour);
        self.nodes.add(json!({ "name": "Ground", "mesh": mesh }))
    }

    fn add_mesh(&mut self, [corners, indices]: [usize; 2], colour: usize) -> usize {
        let primitive = json!({ "attributes": { "POSITION": corners }, "indices": indices, "material": colour });
        self.meshes.add(json!({ "primitives": [primitive] }))
    }

    fn solid_mesh(&mut self, solid: Solid, colour: usize, recording: &Recording) -> usize {
        if !self.solids.contains_key(&solid) {
            let mesh = solid.mesh(&recording.meshes);
            let indices = json!({ "componentType": 5125, "type": "SCALAR" });
            let accessors = [
                self.add_corners(&mesh.corners.iter().map(|&at| at.into()).collect::<Vec<_>>()),
                self.add_accessor(&mesh.indices, indices, INDICES),
            ];
            self.solids.insert(solid, accessors);
        }
        if !self.painted_solids.contains_key(&(solid, colour)) {
            let mesh = self.add_mesh(self.solids[&solid], colour);
            self.painted_solids.insert((solid, colour), mesh);
        }
        self.painted_solids[&(solid, colour)]
    }

    fn add_corners(&mut self, corners: &[Vec3]) -> usize {
        let [min, max] =
            [Vec3::min, Vec3::max].map(|extreme| corners.iter().copied().fold(corners[0], extreme).to_array());
        self.add_accessor(corners, json!({ "componentType": 5126, "type": "VEC3", "min": min, "max": max }), VERTICES)
    }

    fn add_curve<const N: usize>(&mut self, target: Value, curve: &Curve<N>, fps: f64)
    where
        [f32; N]: Pod,
    {
        if !curve.matters() {
            return;
        }
        if !self.times.contains_key(&curve.frames) {
            let times: Vec<f32> = curve.frames.iter().map(|&frame| (f64::from(frame) / fps) as f32).collect();
            let kind = json!({ "componentType": 5126, "type": "SCALAR", "min": [times[0]], "max": [times.last()] });
            let accessor = self.add_accessor(&times, kind, None);
            self.times.insert(curve.frames.clone(), accessor);
        }
        let shape = if N == 1 { "SCALAR".to_owned() } else { format!("VEC{N}") };
        let output = self.add_accessor(&curve.values, json!({ "componentType": 5126, "type": shape }), None);
        let sampler = self.samplers.add(json!({ "input": self.times[&curve.frames], "output": output }));
        self.channels.add(json!({ "sampler": sampler, "target": target }));
    }

    fn add_accessor<T: Pod>(&mut self, elements: &[T], mut accessor: Value, target: Option<u32>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": size_of_val(elements) });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.buffer.extend_from_slice(bytemuck::cast_slice(elements));
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        accessor["bufferView"] = self.views.add(view).into();
        accessor["count"] = elements.len().into();
        self.accessors.add(accessor)
    }

    fn to_json(&self, recording: &Recording, root: usize) -> String {
        let (mut materials, mut buffers, mut animations) = <(List, List, List)>::default();
        for (index, &[red, green, blue]) in recording.palette.colours.iter().enumerate() {
            let surface =
                json!({ "baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0, "roughnessFactor": 0.7 });
            materials.add(
                json!({ "name": format!("colour_{index}"), "pbrMetallicRoughness": surface, "doubleSided": true }),
            );
        }
        if !self.buffer.is_empty() {
            buffers.add(json!({ "byteLength": self.buffer.len() }));
        }
        if !self.channels.0.is_empty() {
            let (samplers, channels) = (self.samplers.member("samplers"), self.channels.member("channels"));
            animations.0.push(format!(r#"{{"name":"Storm"{samplers}{channels}}}"#));
        }
        let extensions = List(Vec::from_iter(recording.zooms().then(|| json!(POINTER).to_string())));
        let lists = [
            ("extensionsUsed", &extensions),
            ("nodes", &self.nodes),
            ("meshes", &self.meshes),
            ("materials", &materials),
            ("cameras", &self.cameras),
            ("animations", &animations),
            ("accessors", &self.accessors),
            ("bufferViews", &self.views),
            ("buffers", &buffers),
        ];
        let asset = json!({ "version": "2.0", "generator": concat!("Tornado ", env!("CARGO_PKG_VERSION")) });
        let lists = lists.map(|(name, list)| list.member(name)).concat();
        format!(r#"{{"asset":{asset},"scene":0,"scenes":[{{"nodes":[{root}]}}]{lists}}}"#)
    }
}
