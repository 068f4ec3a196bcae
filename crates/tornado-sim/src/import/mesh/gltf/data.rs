//! A glTF file's bytes: the container, the buffers, and the arrays of numbers in them.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use rustc_hash::FxHashMap;

use super::compressed::{self, Unpacked};
use super::document::{Accessor, Buffer, Document, Image, Primitive, damaged, entry};
use crate::{
    Error, Result,
    import::mesh::{
        folder::Folder,
        poly_mesh::{MAX_FILE_BYTES, check_count},
        texture,
    },
    support::text::quoted,
};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Splits a file into its JSON and, if it is a GLB, its own buffer.
pub(super) fn split(file: &[u8]) -> Result<(&[u8], &[u8])> {
    if !file.starts_with(b"glTF") {
        return Ok((file, &[]));
    }
    let word =
        |at: usize| file.get(at..).and_then(<[u8]>::first_chunk).map(|bytes| u32::from_le_bytes(*bytes) as usize);
    if let Some(version) = word(4).filter(|&version| version != 2) {
        return Err(Error::input(format!("this is a GLB of version {version}. Export it as glTF 2.0")));
    }
    if word(8).is_none_or(|promised| promised > file.len()) {
        return Err(damaged(format!("the file ends at byte {}, sooner than its header says", file.len())));
    }
    let chunk = |at: usize| {
        let contents = word(at).and_then(|length| file.get(at + 8..)?.get(..length));
        contents.ok_or_else(|| damaged(format!("the chunk at byte {at} runs past the end of the file")))
    };
    let json = chunk(12)?;
    let next = 20 + json.len();
    Ok((json, if file.get(next + 4..next + 8) == Some(b"BIN\0") { chunk(next)? } else { &[] }))
}

pub(super) struct Data<'a> {
    document: &'a Document,
    folder: &'a Folder<'a>,
    /// A buffer that cannot be loaded matters only if the shape needs it.
    buffers: Vec<Result<Cow<'a, [u8]>>>,
    /// By buffer view, for meshopt; and how many more bytes those may have.
    views: Vec<OnceCell<Result<Vec<u8>>>>,
    allowance: Cell<usize>,
    /// By accessor, for the last primitive that Draco had packed.
    unpacked: RefCell<FxHashMap<usize, Unpacked>>,
}

/// Where an array lies, and how its numbers are stored.
struct AccessorLayout {
    view: usize,
    offset: usize,
    count: usize,
    component: u32,
    width: usize,
    normalized: bool,
}

impl<'a> Data<'a> {
    pub fn load(document: &'a Document, own: &'a [u8], folder: &'a Folder<'a>) -> Self {
        let mut allowance = MAX_FILE_BYTES;
        let load = |(index, buffer): (usize, &Buffer)| match &buffer.uri {
            None if index == 0 => Ok(own.into()),
            None => Err(damaged(format!("buffer {index} has no data"))),
            Some(uri) => {
                fetch(uri, folder, allowance).inspect(|bytes| allowance = allowance.saturating_sub(bytes.len() as u64))
            }
        };
        // Every picture is one of the model's files, though not all are read.
        let pictures = document.images.iter().filter_map(|image| image.uri.as_ref());
        pictures.filter(|uri| !uri.starts_with("data:")).for_each(|uri| _ = find(uri, folder));
        let (buffers, views) = (
            document.buffers.iter().enumerate().map(load).collect(),
            vec![OnceCell::new(); document.buffer_views.len()],
        );
        Self {
            document,
            folder,
            buffers,
            views,
            allowance: Cell::new(MAX_FILE_BYTES as usize),
            unpacked: RefCell::default(),
        }
    }

    /// Call this before reading a primitive's accessors.
    pub fn unpack(&self, primitive: &Primitive) -> Result<()> {
        let unpacked =
            primitive.extensions.draco.as_ref().map(|it| compressed::draco(self.view(it.buffer_view)?, primitive, it));
        self.unpacked.replace(unpacked.transpose()?.into_iter().flatten().collect());
        Ok(())
    }

    /// Colours or weights, from 0 to 1 even if the exporter forgot to say that their integers are normalised.
    pub fn shares<const N: usize>(&self, accessor: Option<usize>) -> Result<Vec<[f64; N]>> {
        let mut elements = self.optional(accessor)?;
        if let Some(raw) = accessor.map(|index| &self.document.accessors[index]).filter(|it| !it.normalized) {
            let (_, largest, _) = component(raw.component_type)?;
            elements.as_flattened_mut().iter_mut().for_each(|number| *number /= largest);
        }
        Ok(elements)
    }

    /// The first `N` numbers of each of an accessor's elements.
    pub fn read<const N: usize>(&self, index: usize) -> Result<Vec<[f64; N]>> {
        let accessor = entry(&self.document.accessors, "accessor", index)?;
        if let Some(Unpacked { numbers, width }) = self.unpacked.borrow().get(&index) {
            let largest = if accessor.normalized { component(accessor.component_type)?.1 } else { 1.0 };
            let element = |own: &[f64]| std::array::from_fn(|part| own.get(part).map_or(0.0, |it| it / largest));
            return Ok(numbers.chunks(*width).map(element).collect());
        }
        self.read_accessor(accessor).map_err(|error| error.at(format_args!("accessor {index}")))
    }

    /// Nothing if there is no accessor.
    pub fn optional<const N: usize>(&self, accessor: Option<usize>) -> Result<Vec<[f64; N]>> {
        accessor.map_or(Ok(Vec::new()), |accessor| self.read(accessor))
    }

    /// The file of a picture.
    pub fn image(&self, image: &Image) -> Result<Cow<'_, [u8]>> {
        match (&image.uri, image.buffer_view) {
            (Some(uri), _) => fetch(uri, self.folder, texture::MAX_FILE_BYTES),
            (None, Some(view)) => self.view(view).map(Cow::from),
            (None, None) => Err(damaged("an image has no data")),
        }
    }

    fn view(&self, index: usize) -> Result<&[u8]> {
        let view = entry(&self.document.buffer_views, "buffer view", index)?;
        let Some(packed) = &view.extensions.meshopt else {
            return self.bytes(index, view.buffer, view.byte_offset, view.byte_length);
        };
        let unpack = || {
            let left = self.allowance.get().checked_sub(packed.count.saturating_mul(packed.byte_stride));
            self.allowance.set(left.ok_or_else(|| Error::input("it unpacks to over 1 GiB. Decimate it"))?);
            compressed::meshopt(self.bytes(index, packed.buffer, packed.byte_offset, packed.byte_length)?, packed)
        };
        self.views[index].get_or_init(unpack).as_deref().map_err(Error::clone)
    }

    fn bytes(&self, view: usize, buffer: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let bytes = entry(&self.buffers, "buffer", buffer)?.as_ref().map_err(Error::clone)?;
        bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            damaged(format!("buffer view {view} runs past the {} bytes of buffer {buffer}", bytes.len()))
        })
    }

    fn read_accessor<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f64; N]>> {
        let &Accessor { byte_offset: offset, count, component_type: component, normalized, .. } = accessor;
        let widths = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let width = widths.iter().find(|(shape, _)| *shape == accessor.shape).map(|&(_, width)| width);
        let width = width.filter(|&width| width == N || (N, width) == (3, 4));
        let width =
            width.ok_or_else(|| damaged(format!("its type {} does not suit its use", quoted(&accessor.shape))))?;
        let layout = |view, offset, count| AccessorLayout { view, offset, count, component, width, normalized };
        let mut elements = match accessor.buffer_view {
            Some(view) => self.read_layout(&layout(view, offset, count))?,
            None => check_count(count).map(|()| vec![[0.0; N]; count])?,
        };
        if let Some(sparse) = &accessor.sparse {
            let [places, values] =
                [&sparse.indices, &sparse.values].map(|part| layout(part.buffer_view, part.byte_offset, sparse.count));
            let places = AccessorLayout {
                component: sparse.indices.component_type.unwrap_or(0),
                width: 1,
                normalized: false,
                ..places
            };
            for ([place], value) in self.read_layout(&places)?.into_iter().zip(self.read_layout(&values)?) {
                let beyond = || damaged(format!("its sparse index {place} is past its {count} elements"));
                *elements.get_mut(place as usize).ok_or_else(beyond)? = value;
            }
        }
        Ok(elements)
    }

    fn read_layout<const N: usize>(&self, layout: &AccessorLayout) -> Result<Vec<[f64; N]>> {
        let bytes = self.view(layout.view)?;
        let (size, largest, decode) = component(layout.component)?;
        let element = size * layout.width;
        let stride = self.document.buffer_views[layout.view].byte_stride.unwrap_or(0).max(element);
        let bytes = bytes.get(layout.offset..).unwrap_or_default();
        let room = bytes.len().checked_sub(element).map_or(0, |spare| spare / stride + 1);
        if layout.count > room {
            return Err(damaged(format!("it promises {} elements, but its buffer view holds {room}", layout.count)));
        }
        check_count(layout.count)?;
        let (scale, least) = if layout.normalized && largest > 1.0 { (largest, -largest) } else { (1.0, f64::MIN) };
        let number = |bytes| decode(bytes).clamp(least, f64::INFINITY) / scale;
        Ok((0..layout.count).map(|i| std::array::from_fn(|k| number(&bytes[i * stride + k * size..]))).collect())
    }
}

type Decode = fn(&[u8]) -> f64;

/// A component type's size in bytes, the value that stands for 1 when it is normalised, and how to read it.
fn component(code: u32) -> Result<(usize, f64, Decode)> {
    Ok(match code {
        5120 => (1, 127.0, |b| (b[0] as i8).into()),
        5121 => (1, 255.0, |b| b[0].into()),
        5122 => (2, 32767.0, |b| i16::from_le_bytes([b[0], b[1]]).into()),
        5123 => (2, 65535.0, |b| u16::from_le_bytes([b[0], b[1]]).into()),
        5125 => (4, 1.0, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
        5126 => (4, 1.0, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
        _ => return Err(damaged(format!("there is no component type {code}"))),
    })
}

fn fetch<'a>(uri: &str, folder: &Folder<'a>, max_bytes: u64) -> Result<Cow<'a, [u8]>> {
    let Some(data) = uri.strip_prefix("data:") else { return folder.read(&find(uri, folder)?, max_bytes) };
    let text = data.split_once(',').map_or(data, |(_, text)| text);
    BASE64.decode(text).map(Cow::from).map_err(|error| damaged(format!("embedded data is not base64 ({error})")))
}

/// Not every exporter escapes a name's percent signs.
fn find(uri: &str, folder: &Folder) -> Result<String> {
    folder.find(&[&percent_encoding::percent_decode_str(uri).decode_utf8_lossy(), uri])
}
