//! Unpacking what Draco and meshopt have compressed.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use optimesh::{indexcodec, vertexcodec, vertexfilter};

use super::document::{Draco, Meshopt, Primitive, damaged};
use crate::{Result, import::mesh::poly_mesh::check_count};

/// What an accessor holds, before it is normalised.
pub(super) struct Unpacked {
    pub numbers: Vec<f64>,
    pub width: usize,
}

/// By accessor.
pub(super) fn draco(bytes: &[u8], primitive: &Primitive, ids: &Draco) -> Result<Vec<(usize, Unpacked)>> {
    let mut mesh = draco_core::Mesh::new();
    draco_core::MeshDecoder::new()
        .decode(&mut draco_core::DecoderBuffer::new(bytes), &mut mesh)
        .map_err(|error| damaged(format!("its Draco data cannot be unpacked ({error})")))?;
    check_count(mesh.num_points().max(3 * mesh.faces().len()))?;
    let corners = Unpacked { numbers: mesh.faces().iter().flatten().map(|corner| corner.0.into()).collect(), width: 1 };
    let attributes = primitive.attributes.iter().filter_map(|(name, &accessor)| {
        let attribute = mesh.attribute_by_unique_id(*ids.attributes.get(name)?)?;
        let width = usize::from(attribute.num_components()).clamp(1, 4);
        let numbers = attribute.read_f32s(mesh.num_points(), width).into_iter().map(f64::from).collect();
        Some((accessor, Unpacked { numbers, width }))
    });
    Ok(attributes.chain(primitive.indices.map(|accessor| (accessor, corners))).collect())
}

pub(super) fn meshopt(bytes: &[u8], view: &Meshopt) -> Result<Vec<u8>> {
    let &Meshopt { count, byte_stride: stride, .. } = view;
    let unpacked = match (&*view.mode, stride) {
        ("ATTRIBUTES", 4..=256) if stride.is_multiple_of(4) => vertices(bytes, view),
        ("TRIANGLES", 2) if count.is_multiple_of(3) => {
            filled::<u16, _>(count, |out| indexcodec::decode_index_buffer(out, bytes))
        }
        ("TRIANGLES", 4) if count.is_multiple_of(3) => {
            filled::<u32, _>(count, |out| indexcodec::decode_index_buffer(out, bytes))
        }
        ("INDICES", 2) => filled::<u16, _>(count, |out| indexcodec::decode_index_sequence(out, bytes)),
        ("INDICES", 4) => filled::<u32, _>(count, |out| indexcodec::decode_index_sequence(out, bytes)),
        _ => None,
    };
    unpacked.ok_or_else(|| damaged("its meshopt data cannot be unpacked"))
}

fn filled<T: Pod, E>(count: usize, fill: impl FnOnce(&mut [T]) -> std::result::Result<(), E>) -> Option<Vec<u8>> {
    let mut numbers = vec![T::zeroed(); count];
    fill(&mut numbers).ok().map(|()| cast_slice(&numbers).to_vec())
}

fn vertices(bytes: &[u8], view: &Meshopt) -> Option<Vec<u8>> {
    filled(view.count * view.byte_stride / 4, |words: &mut [u32]| {
        vertexcodec::decode_vertex_buffer(cast_slice_mut(words), view.count, view.byte_stride, bytes).map_err(drop)?;
        match (&*view.filter, view.byte_stride) {
            ("" | "NONE", _) => {}
            ("OCTAHEDRAL", 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(words)),
            ("OCTAHEDRAL", 8) => vertexfilter::decode_filter_oct16(cast_slice_mut(words)),
            ("QUATERNION", 8) => vertexfilter::decode_filter_quat(cast_slice_mut(words)),
            ("EXPONENTIAL", _) => vertexfilter::decode_filter_exp(words),
            ("COLOR", 4) => vertexfilter::decode_filter_color8(cast_slice_mut(words)),
            ("COLOR", 8) => vertexfilter::decode_filter_color16(cast_slice_mut(words)),
            _ => return Err(()),
        }
        Ok(())
    })
}
