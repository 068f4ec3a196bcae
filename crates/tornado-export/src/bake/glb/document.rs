//! A glTF document, with its one buffer.

use std::collections::HashMap;
use std::io;

use bytemuck::Pod;
use glam::Vec3;
use serde_json::{Value, json};
use tornado_sim::SkinVertex;

use super::materials::Materials;
use super::motion::{self, POINTER};
use crate::bake::curve::KeyframeCurve;
use crate::bake::recording::Recording;
use crate::bake::surface::{Paint, Primitive};
use crate::bake::terrain::Terrain;

/// One of the document's lists. It is kept as text, which takes a fraction of the memory of a tree of values.
#[derive(Default)]
pub struct List(Vec<String>);

impl List {
    pub fn add(&mut self, entry: Value) -> usize {
        self.0.push(entry.to_string());
        self.0.len() - 1
    }

    /// As a member of an object, with a comma before it. An empty list must be left out.
    fn member(&self, name: &str) -> String {
        if self.0.is_empty() { String::new() } else { format!(",\"{name}\":[{}]", self.0.join(",")) }
    }
}

#[derive(Default)]
pub struct Document {
    pub nodes: List,
    pub meshes: List,
    pub skins: List,
    pub materials: Materials,
    cameras: List,
    accessors: List,
    views: List,
    samplers: List,
    channels: List,
    pub buffer: Vec<u8>,
    /// Accessors of times, which curves share.
    times: HashMap<Vec<u32>, usize>,
}

/// What a buffer view is for.
pub const VERTICES: Option<u32> = Some(34962);
const INDICES: Option<u32> = Some(34963);

pub fn floats(shape: &str) -> Value {
    json!({ "componentType": 5126, "type": shape })
}

impl Document {
    pub fn add_camera(&mut self, recording: &Recording) -> usize {
        let lens =
            json!({ "yfov": recording.fields_of_view[0], "aspectRatio": 16.0 / 9.0, "znear": 0.1, "zfar": 10_000 });
        self.cameras.add(json!({ "type": "perspective", "perspective": lens }))
    }

    /// Returns its node.
    pub fn add_terrain(&mut self, terrain: &Terrain) -> usize {
        let attributes = json!({ "POSITION": self.add_corners(&terrain.corners), "NORMAL": self.add_accessor(&terrain.normals(), floats("VEC3"), VERTICES) });
        let (indices, material) =
            (self.add_indices(&terrain.indices), self.materials.index_of(Paint::Colour(terrain.colour)));
        let mesh = self
            .meshes
            .add(json!({ "primitives": [{ "attributes": attributes, "indices": indices, "material": material }] }));
        self.nodes.add(json!({ "name": "Ground", "mesh": mesh }))
    }

    /// The node at the recording's origin.
    pub fn add_root(&mut self, children: Vec<usize>, recording: &Recording) -> usize {
        let mut root = json!({ "name": "Tornado", "translation": recording.origin.to_array() });
        if !children.is_empty() {
            root["children"] = children.into();
        }
        self.nodes.add(root)
    }

    /// Adds its accessors, and returns it as an entry of a mesh.
    pub fn primitive(&mut self, paint: Paint, own: &Primitive) -> Value {
        let part =
            |part: fn(&SkinVertex) -> [f32; 3]| Vec::from_iter(own.vertices.iter().map(|it| Vec3::from(part(it))));
        let mut attributes = json!({
            "POSITION": self.add_corners(&part(|it| it.position)),
            "NORMAL": self.add_accessor(&part(|it| it.normal), floats("VEC3"), VERTICES),
        });
        if matches!(paint, Paint::Own(_)) {
            attributes["TEXCOORD_0"] = self
                .add_accessor(&Vec::from_iter(own.vertices.iter().map(|it| it.uv)), floats("VEC2"), VERTICES)
                .into();
        }
        if own.is_tinted() {
            attributes["COLOR_0"] = self.add_accessor(&part(|it| it.colour), floats("VEC3"), VERTICES).into();
        }
        let mut primitive = json!({ "attributes": attributes, "material": self.materials.index_of(paint) });
        if own.indices.len() > own.vertices.len() {
            primitive["indices"] = self.add_indices(&own.indices).into();
        }
        primitive
    }

    fn add_indices(&mut self, indices: &[u32]) -> usize {
        self.add_accessor(indices, json!({ "componentType": 5125, "type": "SCALAR" }), INDICES)
    }

    fn add_corners(&mut self, corners: &[Vec3]) -> usize {
        let [min, max] =
            [Vec3::min, Vec3::max].map(|extreme| corners.iter().copied().fold(corners[0], extreme).to_array());
        self.add_accessor(corners, json!({ "componentType": 5126, "type": "VEC3", "min": min, "max": max }), VERTICES)
    }

    pub fn add_curve<const N: usize>(&mut self, target: Value, curve: &KeyframeCurve<N>, fps: f64)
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

    pub fn add_accessor<T: Pod>(&mut self, elements: &[T], mut accessor: Value, target: Option<u32>) -> usize {
        accessor["bufferView"] = self.add_view(bytemuck::cast_slice(elements), target).into();
        accessor["count"] = elements.len().into();
        self.accessors.add(accessor)
    }

    fn add_view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.buffer.extend_from_slice(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.views.add(view)
    }

    /// Adds what its nodes need, and returns its JSON.
    pub fn finish(&mut self, recording: &Recording, roots: &[usize]) -> io::Result<String> {
        motion::add_zoom(self, recording);
        let looks = std::mem::take(&mut self.materials).into_lists(recording, |file| self.add_view(file, None))?;
        let (mut buffers, mut animations) = <(List, List)>::default();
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
            ("skins", &self.skins),
            ("materials", &looks.materials),
            ("textures", &looks.textures),
            ("samplers", &looks.samplers),
            ("images", &looks.images),
            ("cameras", &self.cameras),
            ("animations", &animations),
            ("accessors", &self.accessors),
            ("bufferViews", &self.views),
            ("buffers", &buffers),
        ];
        let mut asset = json!({ "version": "2.0", "generator": concat!("Tornado ", env!("CARGO_PKG_VERSION")) });
        recording.credit.iter().for_each(|credit| asset["copyright"] = json!(credit));
        let lists = lists.map(|(name, list)| list.member(name)).concat();
        Ok(format!(r#"{{"asset":{asset},"scene":0,"scenes":[{{"nodes":{}}}]{lists}}}"#, json!(roots)))
    }
}
