//! Readers of geographic files, which give features in degrees. A file's format is told by its contents.

pub(crate) mod crs;
mod csv;
mod feature;
mod geojson;
mod kml;
mod osm;
mod shapefile;
mod sink;
mod source;
mod xml;

pub(crate) use feature::{Feature, GeoShape, LeftOut, Tags};
pub(crate) use sink::CUT_IT_DOWN;

use crate::{Error, Files, Result, scene::LatLon};
use glam::DVec2;
use sink::Sink;
use source::{Format, Source};
use std::path::Path;

/// In bytes: for a PBF and for any other file that is read whole, and for one of which an area is kept.
const MOST_PBF: u64 = 64 << 20;
const MOST_WHOLE: u64 = 1 << 30;
const MOST_SIFTED: u64 = 64 << 30;

/// What to keep of a file, and what is known of where it lies.
pub(crate) struct Query<'a> {
    pub wanted: fn(GeoShape, &Tags) -> bool,
    /// The least and the greatest longitude and latitude.
    pub area: Option<[DVec2; 2]>,
    pub crs: Option<&'a str>,
    /// In place of that: the place that it measures metres from.
    pub local: Option<LatLon>,
    pub near: Option<LatLon>,
}

impl Query<'_> {
    pub fn of(wanted: fn(GeoShape, &Tags) -> bool) -> Self {
        Self { wanted, area: None, crs: None, local: None, near: None }
    }
}

/// What has been kept of some files.
#[derive(Default)]
pub(crate) struct Layer {
    pub features: Vec<Feature>,
    pub credits: Vec<String>,
    pub left_out: LeftOut,
    pub warnings: Vec<String>,
}

impl Layer {
    fn credit(&mut self, credit: Option<&str>) {
        // One credit may hold another's names.
        let names = |text: &str| text.trim_end_matches(" (ODbL)").to_owned();
        if let Some(credit) =
            credit.filter(|&new| !self.credits.iter().any(|own| own == new || own.contains(&names(new))))
        {
            self.credits.retain(|own| !credit.contains(&names(own)));
            self.credits.push(credit.into());
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.credits.iter().for_each(|credit| self.credit(Some(credit)));
        self.features.extend(other.features);
        self.left_out.merge(other.left_out);
        self.warnings.extend(other.warnings);
    }
}

/// Errors and warnings name the file.
pub(crate) fn read(path: &Path, files: &Files, query: &Query) -> Result<Layer> {
    files.size(path)?;
    let layer = Source::new(path, files).and_then(|source| match source.format {
        Format::Zip => read_archive(&source, query),
        _ => read_plain(&source, query),
    });
    let mut layer = layer.map_err(|error| error.in_file(path))?;
    layer.warnings.iter_mut().for_each(|warning| *warning = format!("{}: {warning}", path.display()));
    Ok(layer)
}

fn read_archive(archive: &Source, query: &Query) -> Result<Layer> {
    let ((names, files), mut all) = (archive.unpack()?, Layer::default());
    for name in &names {
        let layer = Source::new(name, &files).and_then(|source| read_plain(&source, query));
        all.merge(layer.map_err(|error| error.in_file(name))?);
    }
    Ok(all)
}

fn read_plain(source: &Source, query: &Query) -> Result<Layer> {
    let (most, hint) = match (query.area, source.format) {
        (Some(_), _) => (MOST_SIFTED, "Use a smaller extract"),
        (None, Format::Pbf) => (MOST_PBF, CUT_IT_DOWN),
        (None, _) => (MOST_WHOLE, CUT_IT_DOWN),
    };
    if source.size > most {
        let (size, most) = (source.size.div_ceil(1 << 20), most >> 20);
        return Err(Error::input(format!("it holds {size} MiB, and the limit is {most} MiB. {hint}")));
    }
    let mut sink = Sink::new(query)?;
    match source.format {
        Format::Osm | Format::Pbf => osm::read(source, &mut sink),
        Format::GeoJson => geojson::read(source, &mut sink),
        Format::Shapefile => shapefile::read(source, &mut sink),
        Format::Kml => kml::read(source, &mut sink),
        Format::Csv => csv::read(source, &mut sink),
        Format::Zip => Err(Error::input("this is an archive inside an archive; unpack it")),
    }?;
    sink.finish()
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("it is damaged or cut off ({cause}); download it again"))
}
