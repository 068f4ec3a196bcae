//! glTF and GLB: the lines and triangles of a file's scene, where its nodes put them.

mod data;
mod document;
mod paint;

use std::path::Path;

use glam::DMat4;

use self::{
    data::Data,
    document::{Document, InstanceAttributes, Node, Primitive, damaged, entry},
    paint::Painter,
};
use super::poly_mesh::{MAX_FILE_BYTES, PolyMesh, check_count};
use crate::{
    Error, Result,
    support::text::{decode, quoted, read_bytes},
};

/// The beginnings of the names of extensions that we read, or that do not bear on the shape.
const HARMLESS: [&str; 9] = [
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_animation_",
];

pub(crate) fn read(path: &Path) -> Result<PolyMesh> {
    let file = read_bytes(path, MAX_FILE_BYTES)?;
    parse(&file, path.parent().unwrap_or(Path::new(""))).map_err(|error| error.in_file(path))
}

pub(crate) fn parse(file: &[u8], folder: &Path) -> Result<PolyMesh> {
    let (json, own_buffer) = data::split(file)?;
    let document = parse_json(json)?;
    let data = Data::load(&document, own_buffer, folder);
    let painter = Painter::new(&document, &data);
    let mut reader = Reader { document: &document, data: &data, painter, model: PolyMesh::default(), work: 0 };
    for (index, node, transform) in placed_nodes(&document)? {
        reader.add_node(node, transform).map_err(|error| error.at(format_args!("node {index}")))?;
    }
    Ok(reader.model)
}

fn parse_json(json: &[u8]) -> Result<Document> {
    let text = decode(json.to_vec());
    let document: Document = serde_json::from_str(text.trim_end_matches('\0')).map_err(|error| {
        Error::input(format!("this is not glTF 2.0, or it is damaged or cut off: {error}. Export it again"))
    })?;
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

/// The nodes of the file's scene, each with its index and its transform into the scene.
fn placed_nodes(document: &Document) -> Result<Vec<(usize, &Node, DMat4)>> {
    let roots = if document.scenes.is_empty() {
        let children: rustc_hash::FxHashSet<_> = document.nodes.iter().flat_map(|node| &node.children).collect();
        (0..document.nodes.len()).filter(|index| !children.contains(index)).collect()
    } else {
        entry(&document.scenes, "scene", document.scene.unwrap_or(0))?.nodes.clone()
    };
    let mut waiting: Vec<_> = roots.into_iter().rev().map(|root| (root, DMat4::IDENTITY)).collect();
    let mut is_placed = vec![false; document.nodes.len()];
    let mut placed = Vec::new();
    while let Some((index, parent)) = waiting.pop() {
        let node = entry(&document.nodes, "node", index)?;
        if std::mem::replace(&mut is_placed[index], true) {
            return Err(damaged(format!("node {index} is in a cycle, or has two parents")));
        }
        let transform = parent * node.transform();
        waiting.extend(node.children.iter().rev().map(|&child| (child, transform)));
        placed.push((index, node, transform));
    }
    match is_placed.iter().position(|&is_placed| !is_placed).filter(|_| document.scenes.is_empty()) {
        Some(index) => Err(damaged(format!("node {index} hangs from a cycle of nodes"))),
        None => Ok(placed),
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
    fn add_node(&mut self, node: &Node, transform: DMat4) -> Result<()> {
        let Some(index) = node.mesh else { return Ok(()) };
        let mesh = entry(&self.document.meshes, "mesh", index)?;
        let instances = match &node.extensions.instancing {
            Some(instancing) => self.instances(&instancing.attributes, transform)?,
            None => vec![transform],
        };
        self.work += instances.len().max(1) * mesh.primitives.len().max(1);
        check_count(3 * self.work)?;
        mesh.primitives.iter().enumerate().try_for_each(|(number, primitive)| {
            self.add_primitive(primitive, &instances)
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

    fn add_primitive(&mut self, primitive: &Primitive, instances: &[DMat4]) -> Result<()> {
        let positions = self.data.optional::<3>(primitive.attributes.position)?;
        if positions.is_empty() {
            return Ok(());
        }
        let (corners, sides) = shapes(primitive.mode.unwrap_or(4), self.indices(primitive, positions.len())?)?;
        let triangles = if sides == 3 { corners.as_chunks().0 } else { &[] };
        let colours = self.painter.colours(primitive, triangles, &mut self.model)?;
        check_count(self.model.corners.len() + instances.len() * corners.len().max(positions.len()))?;
        for transform in instances {
            let first = self.model.vertices.len() as u32;
            positions.iter().try_for_each(|&at| self.model.add_vertex(transform.transform_point3(at.into())))?;
            let is_mirrored = transform.determinant() < 0.0;
            for (index, shape) in corners.chunks(sides).enumerate() {
                let corner = |i: usize| first + shape[if is_mirrored { sides - 1 - i } else { i }];
                self.model.add_path((0..sides).map(corner), colours.get(index).copied())?;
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
