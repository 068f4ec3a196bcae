//! glTF and GLB: the lines and triangles of a file's scene, where its nodes put them.

mod camera;
mod compressed;
mod data;
mod document;
mod nodes;
mod paint;
mod pose;

pub(crate) use camera::{Shot, read_camera};

use glam::{DMat3, DMat4};

use self::{
    data::Data,
    document::{Document, InstanceAttributes, Primitive, damaged, entry},
    nodes::Nodes,
    paint::Painter,
    pose::Pose,
};
use super::{
    folder::Folder,
    poly_mesh::{CornerLook, PolyMesh, check_count},
};
use crate::{
    Error, Result,
    support::{
        memory,
        text::{decode, quoted},
    },
};

/// The beginnings of the names of extensions that we read, or that do not bear on the shape.
const HARMLESS: [&str; 16] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_animation_",
    "KHR_node_",
    "KHR_xmp",
    "KHR_interactivity",
    "EXT_mesh_manifold",
];

/// What a corner of a face takes, with its share of a vertex and a path.
const BYTES_A_CORNER: u64 = 115;
/// An object keeps the names of so many of the nodes that it hangs from.
const MOST_NAMES: usize = 8;

pub(super) fn parse(file: &[u8], folder: &Folder) -> Result<PolyMesh> {
    let (json, own_buffer) = data::split(file)?;
    let document = parse_json(json)?;
    let (data, nodes) = (Data::load(&document, own_buffer, folder), Nodes::place(&document)?);
    let painter = Painter::new(&document, &data);
    let mut reader = Reader { document: &document, data: &data, painter, model: PolyMesh::default(), work: 0 };
    for &index in &nodes.shown {
        reader.add_node(index, &nodes).map_err(|error| error.at(format_args!("node {index}")))?;
    }
    omissions(&document, &nodes).for_each(|warning| reader.model.warn(warning));
    Ok(reader.model)
}

fn omissions(document: &Document, nodes: &Nodes) -> impl Iterator<Item = String> {
    let placed: rustc_hash::FxHashSet<_> = document.nodes.iter().filter_map(|node| node.mesh).collect();
    let strays = nodes.strays + document.meshes.len().saturating_sub(placed.len());
    [
        (strays > 0).then(|| format!("meshes that are not in its default scene are left out; there are {strays}")),
        moves_meshes(document, nodes).then(|| "its animations are left out, so it stands in its rest pose".into()),
    ]
    .into_iter()
    .flatten()
}

/// As against just a camera or a light.
fn moves_meshes(document: &Document, nodes: &Nodes) -> bool {
    let mut bearers = rustc_hash::FxHashSet::default();
    for &mesh in nodes.shown.iter().filter(|&&node| document.nodes[node].mesh.is_some()) {
        _ = nodes.lineage(mesh).all(|node| bearers.insert(node as u64));
    }
    let moves =
        |channel: &serde_json::Value| channel["target"]["node"].as_u64().is_some_and(|node| bearers.contains(&node));
    let is_of_meshes = |channels: &Vec<_>| !document.skins.is_empty() || channels.iter().any(moves);
    document.animations.iter().any(|animation| animation["channels"].as_array().is_none_or(is_of_meshes))
}

fn parse_json(json: &[u8]) -> Result<Document> {
    let document: Document = document::parse(&decode(json))?;
    if !document.asset.version.starts_with('2') {
        return Err(Error::input("`asset.version` is not 2.0. Export the model as glTF 2.0"));
    }
    let is_unknown = |name: &&String| !HARMLESS.iter().any(|known| name.starts_with(known));
    match document.extensions_required.iter().find(is_unknown) {
        Some(name) => Err(Error::input(format!(
            "it needs the extension {}, which cannot be read. Export it again without that, or without compression",
            quoted(name)
        ))),
        None => Ok(document),
    }
}

struct Reader<'a> {
    document: &'a Document,
    data: &'a Data<'a>,
    painter: Painter<'a>,
    model: PolyMesh,
    /// Primitives and instances so far. A small file can multiply even empty ones without end.
    work: usize,
}

impl Reader<'_> {
    fn add_node(&mut self, place: usize, nodes: &Nodes) -> Result<()> {
        let transforms = &nodes.transforms;
        let (node, transform) = (&self.document.nodes[place], transforms[place].unwrap_or_default());
        let Some(index) = node.mesh else { return Ok(()) };
        let mesh = entry(&self.document.meshes, "mesh", index)?;
        let instances = match &node.extensions.instancing {
            Some(instancing) => self.instances(&instancing.attributes, transform)?,
            None => vec![transform],
        };
        self.work += instances.len().max(1) * mesh.primitives.len().max(1);
        let mut pose = Pose { morph_weights: node.weights.as_ref().unwrap_or(&mesh.weights), ..Pose::default() };
        if let Some(skin) = node.skin {
            pose.joints = pose::joints(entry(&self.document.skins, "skin", skin)?, transforms, self.data)?;
            self.work += pose.joints.len();
        }
        check_count(3 * self.work)?;
        let names = nodes.lineage(place).take(MOST_NAMES).map(|it| self.document.nodes[it].name.text());
        let names = names.chain([mesh.name.text()]).filter(|name| !name.is_empty());
        self.model.objects.push(names.map(str::to_owned).collect());
        self.model.object = self.model.objects.len() as u32 - 1;
        mesh.primitives.iter().enumerate().try_for_each(|(number, primitive)| {
            // A skin puts its vertices straight into the scene.
            let instances = if pose.is_skinned(primitive) { &[DMat4::IDENTITY] } else { &instances[..] };
            self.add_primitive(primitive, &pose, instances)
                .map_err(|error| error.at(format_args!("mesh {index}, primitive {number}")))
        })
    }

    fn instances(&self, attributes: &InstanceAttributes, parent: DMat4) -> Result<Vec<DMat4>> {
        let (moves, scales) = (self.data.optional(attributes.translation)?, self.data.optional(attributes.scale)?);
        let turns = self.data.optional(attributes.rotation)?;
        let count = moves.len().max(turns.len()).max(scales.len());
        check_count(3 * count)?;
        let own = |i: usize| document::transform(moves.get(i).copied(), turns.get(i).copied(), scales.get(i).copied());
        Ok((0..count).map(|i| parent * own(i)).collect())
    }

    fn add_primitive(&mut self, primitive: &Primitive, pose: &Pose, instances: &[DMat4]) -> Result<()> {
        self.data.unpack(primitive)?;
        let positions = pose.vertices(primitive, self.data)?;
        if primitive.mode == Some(0) {
            self.model.warn("points that are on no line or face are left out".into());
        } else if positions.iter().all(|&at| at == positions[0]) {
            self.model.warn("a mesh has no positions, or the same for every vertex, and is left out".into());
        }
        if positions.is_empty() {
            return Ok(());
        }
        let (corners, sides) = shapes(primitive.mode.unwrap_or(4), self.indices(primitive, positions.len())?)?;
        let triangles = if sides == 3 { corners.as_chunks().0 } else { &[] };
        let colours = self.painter.colours(primitive, triangles, &mut self.model)?;
        let looks = self.painter.looks(primitive, &mut self.model)?;
        let more = instances.len() * corners.len().max(positions.len());
        check_count(self.model.corners.len() + more)?;
        memory::ensure_room(more as u64 * BYTES_A_CORNER, "its faces", "decimate the model")?;
        for transform in instances {
            let first = self.model.vertices.len() as u32;
            positions.iter().try_for_each(|&at| self.model.add_vertex(transform.transform_point3(at)))?;
            let is_mirrored = transform.determinant() < 0.0;
            // A skin has turned each face in its own way, so those are left flat.
            let turn = if pose.is_skinned(primitive) { DMat3::ZERO } else { cofactors(transform) };
            let look = |vertex: u32| {
                let own = looks.get(vertex as usize).copied().unwrap_or(CornerLook::PLAIN);
                CornerLook { normal: (turn * own.normal.as_dvec3()).normalize_or_zero().as_vec3(), ..own }
            };
            for (index, shape) in corners.chunks(sides).enumerate() {
                let vertices = (0..sides).map(|i| shape[if is_mirrored { sides - 1 - i } else { i }]);
                self.model.add_path(vertices.clone().map(|vertex| first + vertex), colours.get(index).copied())?;
                if !looks.is_empty() {
                    self.model.dress(self.model.paths.len() - 1, vertices.map(look));
                }
            }
        }
        Ok(())
    }

    fn indices(&self, primitive: &Primitive, vertices: usize) -> Result<Vec<u32>> {
        let Some(accessor) = primitive.indices else { return Ok((0..vertices as u32).collect()) };
        let check = |[index]: [f64; 1]| {
            let valid = (0.0..vertices as f64).contains(&index).then_some(index as u32);
            valid.ok_or_else(|| {
                damaged(format!("accessor {accessor} has the index {index}, but there are {vertices} vertices"))
            })
        };
        self.data.read(accessor)?.into_iter().map(check).collect()
    }
}

/// What a transform does to normals, apart from their lengths.
fn cofactors(transform: &DMat4) -> DMat3 {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = DMat3::from_mat4(*transform);
    DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * transform.determinant().signum()
}

/// A primitive as separate lines or triangles: their corners, and how many corners each has.
fn shapes(mode: u32, mut indices: Vec<u32>) -> Result<(Vec<u32>, usize)> {
    let sides = if mode < 4 { 2 } else { 3 };
    let corners = match mode {
        0 => Vec::new(),
        1 | 4 => {
            indices.truncate(indices.len() / sides * sides);
            indices
        }
        2 | 3 => {
            indices.extend(indices.first().copied().filter(|_| mode == 2));
            indices.windows(2).flatten().copied().collect()
        }
        // Strips are stitched together by triangles with a repeated corner, whose edges are none of the model's.
        5 => (indices.windows(3).enumerate())
            .map(|(i, w)| [w[i % 2], w[1 - i % 2], w[2]])
            .filter(|[a, b, c]| a != b && b != c && c != a)
            .flatten()
            .collect(),
        6 => indices.windows(2).skip(1).flat_map(|pair| [indices[0], pair[0], pair[1]]).collect(),
        _ => return Err(damaged(format!("there is no primitive mode {mode}"))),
    };
    Ok((corners, sides))
}
