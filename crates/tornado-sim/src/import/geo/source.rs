//! A geographic file as it was downloaded: its format, and its bytes or its text, unpacked.

use super::{MOST_SIFTED, MOST_WHOLE, damaged};
use crate::{
    Error, Files, Result,
    scene::Map,
    support::{memory, text},
};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::{
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

/// So many bytes show the format.
const START: u64 = 4096;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Osm,
    Pbf,
    GeoJson,
    Shapefile,
    Kml,
    Csv,
    Zip,
}

pub(super) struct Source<'a> {
    pub path: &'a Path,
    pub files: &'a Files,
    pub format: Format,
    /// In bytes, as it is stored.
    pub size: u64,
    is_gzipped: bool,
}

impl<'a> Source<'a> {
    pub fn new(path: &'a Path, files: &'a Files) -> Result<Self> {
        let (size, is_gzipped) = (files.size(path)?, files.start_of(path)?.starts_with(b"\x1f\x8b"));
        let source = Self { path, files, format: Format::Csv, size, is_gzipped };
        let mut start = Vec::new();
        source.bytes()?.take(START).read_to_end(&mut start).map_err(damaged)?;
        Ok(Self { format: format_of(&start).map_err(Error::input)?, ..source })
    }

    /// Each call starts again.
    pub fn bytes(&self) -> Result<Box<dyn BufRead + Send + 'a>> {
        let file = BufReader::with_capacity(1 << 16, self.files.open(self.path)?);
        if !self.is_gzipped {
            return Ok(Box::new(file));
        }
        Ok(Box::new(BufReader::new(flate2::bufread::MultiGzDecoder::new(file).take(MOST_SIFTED))))
    }

    /// As UTF-8.
    pub fn text(&self) -> Result<impl BufRead + use<'a>> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        let decoded = decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(self.bytes()?);
        Ok(BufReader::with_capacity(1 << 16, decoded))
    }

    pub fn whole(&self) -> Result<Vec<u8>> {
        read_within(self.bytes()?, MOST_WHOLE)
    }

    /// The file beside it that has this extension.
    pub fn sibling(&self, extension: &str) -> Option<PathBuf> {
        let names = [extension.to_owned(), extension.to_uppercase()].map(|it| self.path.with_extension(it));
        names.into_iter().find(|name| self.files.has(name))
    }

    /// An archive's files, and the names of those that have features.
    pub fn unpack(&self) -> Result<(Vec<PathBuf>, Files)> {
        let mut archive = zip::ZipArchive::new(self.files.open(self.path)?).map_err(damaged)?;
        let (mut names, mut files, mut room) = (Vec::new(), Files::in_memory(), MOST_WHOLE);
        for index in 0..archive.len() {
            let member = archive.by_index(index).map_err(damaged)?;
            // macOS adds a hidden twin of each file.
            let is_hidden = |name: &PathBuf| name.file_name().is_none_or(|it| it.as_encoded_bytes().starts_with(b"."));
            let Some(name) = member.enclosed_name().filter(|name| !is_hidden(name)) else { continue };
            let extension = name.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            let has_features = Map::EXTENSIONS.iter().chain(&["json", "csv"]).any(|&it| it == extension);
            if has_features || ["dbf", "prj", "cpg"].contains(&extension.as_str()) {
                ensure_within(member.size(), room)?;
                let bytes = read_within(member, room)?;
                room -= bytes.len() as u64;
                files.insert(&name, bytes);
                names.extend(has_features.then_some(name));
            }
        }
        if names.is_empty() {
            return Err(Error::input("this archive has no .osm, .pbf, .geojson, .shp, .kml or .csv file"));
        }
        Ok((names, files))
    }
}

fn read_within(reader: impl Read, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(most + 1).read_to_end(&mut bytes).map_err(damaged)?;
    ensure_within(bytes.len() as u64, most).map(|()| bytes)
}

fn ensure_within(size: u64, most: u64) -> Result<()> {
    if size > most {
        return Err(Error::input(format!(
            "unpacked, it holds over {} MiB; unpack it, or cut it down",
            MOST_WHOLE >> 20
        )));
    }
    memory::ensure_room(2 * size, "its contents", "cut it down")
}

/// The error says what it is instead.
fn format_of(start: &[u8]) -> std::result::Result<Format, &'static str> {
    match start {
        [b'P', b'K', 3 | 5, ..] => return Ok(Format::Zip),
        [0, 0, 0x27, 0x0a, ..] => return Ok(Format::Shapefile),
        [0, 0, _, _, 0x0a, _, b'O', b'S', b'M', ..] => return Ok(Format::Pbf),
        [b'B', b'Z', b'h', ..] => return Err("this is packed with bzip2; unpack it, or download the .osm.pbf"),
        [b'P', b'A', b'R', b'1', ..] | [b'S', b'Q', b'L', b'i', b't', b'e', ..] => {
            return Err("GeoParquet and GeoPackage are not read; convert it, as with `ogr2ogr town.geojson FILE`");
        }
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => {
            return Err("this is a TIFF. For heights, name it as the ground: `ground = { image = 'heights.tif' }`");
        }
        _ => {}
    }
    let text = text::decode(start).to_lowercase();
    match text.trim_start_matches(|it: char| it.is_whitespace() || it == '\u{1e}').chars().next() {
        None => Err("it is empty; download it again"),
        Some('{' | '[') => Ok(Format::GeoJson),
        Some('<') if text.contains("<osm") => Ok(Format::Osm),
        Some('<') if text.contains("<kml") || text.contains(":kml") => Ok(Format::Kml),
        Some('<') if text.contains("<html") => {
            Err("this is a web page, not a map. The server may have turned the download down; try it again")
        }
        Some('<') => Err("this XML is neither OpenStreetMap's nor KML; save it as GeoJSON"),
        _ if text.contains(|it: char| it < '\t') => Err("this is no map that can be read; save it as GeoJSON"),
        _ => Ok(Format::Csv),
    }
}
