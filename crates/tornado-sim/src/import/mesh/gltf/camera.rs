//! The first camera of a glTF file, as its animation moves it.

use std::path::Path;

use glam::{DMat4, DVec4};
use serde::Deserialize;

use super::{
    data::{self, Data},
    document::{self, Document, damaged, entry},
    nodes::Nodes,
};
use crate::{
    Error, Result,
    import::mesh::{folder::Folder, poly_mesh::MAX_FILE_BYTES},
    support::{files::Resolver, text::decode},
};

/// Read apart from the model, which a fault here must not harm.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Film {
    nodes: Vec<Mount>,
    cameras: Vec<Camera>,
    animations: Vec<Animation>,
}

#[derive(Deserialize)]
struct Mount {
    camera: Option<usize>,
}

#[derive(Deserialize)]
struct Camera {
    perspective: Option<Lens>,
}

#[derive(Deserialize)]
struct Lens {
    yfov: f64,
}

#[derive(Deserialize)]
struct Animation {
    channels: Vec<Channel>,
    samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
struct Channel {
    sampler: usize,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    node: Option<usize>,
    path: String,
    #[serde(default)]
    extensions: serde_json::Value,
}

#[derive(Deserialize)]
struct Sampler {
    input: usize,
    output: usize,
    #[serde(default)]
    interpolation: String,
}

struct Curve {
    times: Vec<f64>,
    /// A spline has three for each time: the slope before it, the value, and the slope after it.
    values: Vec<DVec4>,
    is_spline: bool,
    is_stepped: bool,
    is_rotation: bool,
}

/// A node, with what moves, turns and scales it.
struct Link {
    still: DMat4,
    parts: [DVec4; 3],
    curves: [Option<Curve>; 3],
}

pub(crate) struct Shot {
    /// From the camera's node up.
    links: Vec<Link>,
    angle: f64,
    zoom: Option<Curve>,
}

pub(crate) fn read_camera(file: &Path, resolver: &Resolver) -> Result<Shot> {
    let (bytes, folder) = (resolver.files.read(file, MAX_FILE_BYTES)?, Folder::of(file, resolver));
    let read = || {
        let (json, own_buffer) = data::split(&bytes)?;
        let document = super::parse_json(json)?;
        Shot::new(&document, &document::parse(&decode(json))?, &Data::load(&document, own_buffer, &folder))
    };
    read().map_err(|error| error.in_file(file))
}

impl Shot {
    fn new(document: &Document, film: &Film, data: &Data) -> Result<Self> {
        let nodes = Nodes::place(document)?;
        let lens = |&node: &usize| {
            let camera = film.nodes[node].camera?;
            Some((node, camera, film.cameras.get(camera)?.perspective.as_ref()?.yfov))
        };
        let lack = || Error::input("it has no perspective camera. Export it again with its cameras");
        let (node, camera, angle) = nodes.shown.iter().find_map(lens).ok_or_else(lack)?;
        let curve = |is_wanted: &dyn Fn(&Target) -> bool| {
            let mut channels = film.animations.iter().flat_map(|it| it.channels.iter().map(move |own| (it, own)));
            let found = channels.find(|(_, channel)| is_wanted(&channel.target));
            found
                .map(|(it, own)| Curve::read(entry(&it.samplers, "sampler", own.sampler)?, &own.target.path, data))
                .transpose()
        };
        let link = |index: usize| {
            let own = &document.nodes[index];
            let [moves, turns, scales] =
                ["translation", "rotation", "scale"].map(|path| curve(&|it| it.node == Some(index) && it.path == path));
            let parts = [
                padded(own.translation),
                own.rotation.map_or(DVec4::W, DVec4::from),
                own.scale.map_or(DVec4::ONE, padded),
            ];
            Ok(Link { still: own.transform(), parts, curves: [moves?, turns?, scales?] })
        };
        let pointer = format!("/cameras/{camera}/perspective/yfov");
        let zoom = curve(&|it| it.extensions["KHR_animation_pointer"]["pointer"] == pointer)?;
        Ok(Self { links: nodes.lineage(node).map(link).collect::<Result<_>>()?, angle, zoom })
    }

    /// When it last moves.
    pub fn seconds(&self) -> f64 {
        let curves = self.links.iter().flat_map(|link| &link.curves).chain([&self.zoom]).flatten();
        curves.map(|curve| curve.times[curve.times.len() - 1]).fold(0.0, f64::max)
    }

    /// Its axes, of which it looks along −z, and the angle in radians from the top of its picture to the bottom.
    pub fn at(&self, seconds: f64) -> (DMat4, f64) {
        let transform = |link: &Link| {
            let [at, turn, scale] =
                [0, 1, 2].map(|part| link.curves[part].as_ref().map_or(link.parts[part], |it| it.at(seconds)));
            let moved =
                || document::transform(Some(at.truncate().into()), Some(turn.into()), Some(scale.truncate().into()));
            if link.curves.iter().any(Option::is_some) { moved() } else { link.still }
        };
        (self.links.iter().rev().map(transform).product(), self.zoom.as_ref().map_or(self.angle, |it| it.at(seconds).x))
    }
}

fn padded<const N: usize>(parts: [f64; N]) -> DVec4 {
    DVec4::from_array(std::array::from_fn(|part| parts.get(part).copied().unwrap_or(0.0)))
}

impl Curve {
    fn read(sampler: &Sampler, path: &str, data: &Data) -> Result<Self> {
        let values: Vec<_> = match path {
            "rotation" => data.read::<4>(sampler.output)?.into_iter().map(padded).collect(),
            "pointer" => data.read::<1>(sampler.output)?.into_iter().map(padded).collect(),
            _ => data.read::<3>(sampler.output)?.into_iter().map(padded).collect(),
        };
        let (times, is_spline) =
            (data.read::<1>(sampler.input)?.into_flattened(), sampler.interpolation == "CUBICSPLINE");
        if times.is_empty() || !times.is_sorted() || values.len() != times.len() * if is_spline { 3 } else { 1 } {
            return Err(damaged("the times of its camera's animation do not match its values"));
        }
        Ok(Self {
            times,
            values,
            is_spline,
            is_stepped: sampler.interpolation == "STEP",
            is_rotation: path == "rotation",
        })
    }

    fn at(&self, seconds: f64) -> DVec4 {
        let next = self.times.partition_point(|&time| time <= seconds);
        let [first, second] = [next.saturating_sub(1), next.min(self.times.len() - 1)];
        let span = self.times[second] - self.times[first];
        let t = if span > 0.0 && !self.is_stepped { (seconds - self.times[first]) / span } else { 0.0 };
        if self.is_spline {
            let [from, out, into, to] =
                [3 * first + 1, 3 * first + 2, 3 * second, 3 * second + 1].map(|it| self.values[it]);
            return from.lerp(to, t * t * (3.0 - 2.0 * t)) + (out * (1.0 - t) - into * t) * (span * t * (1.0 - t));
        }
        let [from, to] = [self.values[first], self.values[second]];
        if self.is_rotation {
            let [from, to] = [from, to].map(|it| glam::DQuat::from_vec4(it.normalize_or(DVec4::W)));
            return from.slerp(to, t).into();
        }
        from.lerp(to, t)
    }
}
