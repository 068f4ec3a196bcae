//! The snapshot file: a header, tagged sections and a checksum. `docs/snapshots.md` gives the layout.
//!
//! What a section holds never changes within a version. New state goes in a new section.

pub(crate) mod bars;
pub(crate) mod designs;
pub(crate) mod features;
pub(crate) mod model;
pub(crate) mod records;
pub(crate) mod skins;

use crate::{Error, Result, error::ensure_sound};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

const MAGIC: &[u8; 8] = b"TORNADO\0";
const VERSION: u32 = 1;
/// Where the file's length is, after the magic and the version.
const LENGTH_AT: usize = 12;
const HEADER: usize = LENGTH_AT + 8;
const CHECKSUM: usize = 8;

/// A section's name. A reader may skip one that it does not know only if it starts with a small letter.
pub(crate) type Tag = &'static [u8; 4];

pub(crate) const TIME: Tag = b"TIME";
pub(crate) const SCENE: Tag = b"SCEN";
pub(crate) const SCRIPT: Tag = b"SCRP";
pub(crate) const PLAN: Tag = b"PLAN";
pub(crate) const GROUND: Tag = b"LAND";
pub(crate) const BARS: Tag = b"BARS";
pub(crate) const CUBES: Tag = b"CUBE";
pub(crate) const BODIES: Tag = b"BODY";
pub(crate) const BODY_EXTRAS: Tag = b"BODX";
pub(crate) const DEBRIS: Tag = b"DEBR";
pub(crate) const DESIGNS: Tag = b"DSGN";
pub(crate) const LEADS: Tag = b"LEAD";
pub(crate) const RAPIER: Tag = b"rapi";
pub(crate) const LOTS: Tag = b"lots";
pub(crate) const GUSTS: Tag = b"gust";
pub(crate) const SKINS: Tag = b"skin";
pub(crate) const HELD: Tag = b"HELD";
pub(crate) const FEATURES: Tag = b"maps";
pub(crate) const NAMES: Tag = b"name";
pub(crate) const PENDING_BREAKS: Tag = b"cuts";
const KNOWN: [Tag; 20] = [
    TIME,
    SCENE,
    SCRIPT,
    PLAN,
    GROUND,
    BARS,
    CUBES,
    BODIES,
    BODY_EXTRAS,
    DEBRIS,
    DESIGNS,
    LEADS,
    RAPIER,
    LOTS,
    GUSTS,
    SKINS,
    HELD,
    FEATURES,
    NAMES,
    PENDING_BREAKS,
];

pub(crate) struct Writer(Vec<u8>);

impl Writer {
    pub fn new() -> Self {
        Self([MAGIC.as_slice(), &VERSION.to_le_bytes(), &[0; 8]].concat())
    }

    /// Adds a section of the bytes that `fill` appends.
    pub fn section(&mut self, tag: Tag, fill: impl FnOnce(&mut Vec<u8>)) {
        self.0.extend_from_slice(tag);
        self.0.extend_from_slice(&[0; 8]);
        let start = self.0.len();
        fill(&mut self.0);
        self.put_length(start - 8, self.0.len() - start);
    }

    /// Adds a section in Postcard's wire format, which lays out fields in their order and without names.
    pub fn record(&mut self, tag: Tag, value: &impl Serialize) {
        self.section(tag, |bytes| {
            *bytes = postcard::to_extend(value, std::mem::take(bytes)).expect("every list knows its length");
        });
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.put_length(LENGTH_AT, self.0.len() + CHECKSUM);
        let checksum = xxh3_64(&self.0);
        self.0.extend_from_slice(&checksum.to_le_bytes());
        self.0.shrink_to_fit();
        self.0
    }

    fn put_length(&mut self, at: usize, length: usize) {
        self.0[at..at + 8].copy_from_slice(&(length as u64).to_le_bytes());
    }
}

/// The known sections of a file whose checksum is right.
pub(crate) struct Sections<'a>([Option<&'a [u8]>; KNOWN.len()]);

impl<'a> Sections<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self> {
        let (mut rest, mut sections) = (contents(file)?, Self([None; KNOWN.len()]));
        while !rest.is_empty() {
            let (tag, section, after) = split_section(rest).ok_or_else(|| Error::damaged("a section is too long"))?;
            match KNOWN.iter().position(|&known| known == tag) {
                Some(index) => ensure_sound(sections.0[index].replace(section).is_none(), "a section is repeated")?,
                None if tag[0].is_ascii_lowercase() => {}
                None => return Err(too_new(&format!("has a section called `{}`", tag.escape_ascii()))),
            }
            rest = after;
        }
        Ok(sections)
    }

    pub fn find(&self, tag: Tag) -> Option<&'a [u8]> {
        self.0[KNOWN.iter().position(|&known| known == tag)?]
    }

    pub fn get(&self, tag: Tag) -> Result<&'a [u8]> {
        self.find(tag).ok_or_else(|| Error::damaged(format_args!("it has no `{}` section", tag.escape_ascii())))
    }

    /// Like [`Sections::record`], for a section that may be left out.
    pub fn record_if_any<T: Deserialize<'a>>(&self, tag: Tag) -> Result<Option<T>> {
        self.find(tag).map(|_| self.record(tag)).transpose()
    }

    /// The reverse of [`Writer::record`].
    pub fn record<T: Deserialize<'a>>(&self, tag: Tag) -> Result<T> {
        match postcard::take_from_bytes(self.get(tag)?) {
            Ok((value, [])) => Ok(value),
            _ => Err(Error::damaged(format_args!("its `{}` section cannot be read", tag.escape_ascii()))),
        }
    }
}

/// What lies between the header and the checksum, once both are found right.
fn contents(file: &[u8]) -> Result<&[u8]> {
    if file.is_empty() || !file.iter().zip(MAGIC).all(|(found, wanted)| found == wanted) {
        return Err(Error::input("this is not a snapshot; make one with `tornado run --save`"));
    }
    let size = file.len();
    ensure_sound(size >= HEADER + CHECKSUM, format_args!("it is cut off after {size} bytes"))?;
    let version = u32::from_le(bytemuck::pod_read_unaligned(&file[MAGIC.len()..LENGTH_AT]));
    if version > VERSION {
        return Err(too_new(&format!("is of version {version}")));
    }
    let number_at = |at: usize| u64::from_le(bytemuck::pod_read_unaligned(&file[at..at + 8]));
    let (promised, end) = (number_at(LENGTH_AT), size - CHECKSUM);
    ensure_sound(promised == size as u64, format_args!("it should have {promised} bytes, and has {size}"))?;
    ensure_sound(number_at(end) == xxh3_64(&file[..end]), "its checksum is wrong")?;
    Ok(&file[HEADER..end])
}

fn split_section(bytes: &[u8]) -> Option<(&[u8; 4], &[u8], &[u8])> {
    let (tag, rest) = bytes.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let (section, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    Some((tag, section, rest))
}

fn too_new(how: &str) -> Error {
    Error::input(format!("this snapshot {how}, which this Tornado does not know; upgrade Tornado"))
}
