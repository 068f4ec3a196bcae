//! The options that put more maps, a part of one or a recorded storm in a scene.

use std::path::{Path, PathBuf};

use tornado_export::Failure;
use tornado_sim::Scene;
use tornado_sim::scene::{Form, Ground, Map, Tornado};

#[derive(Clone, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Maps and recorded storms")]
pub struct Geography {
    /// Send a recorded tornado in place of the scene's first; `tornado tracks FILE` lists the ids
    #[arg(long, value_name = "FILE[:ID]")]
    track: Option<PathBuf>,
    /// Move that track onto the town
    #[arg(long, requires = "track")]
    here: bool,
    /// A further file for the map, such as its roads, or a GeoTIFF for the ground; repeatable
    #[arg(long, value_name = "FILE")]
    with: Vec<PathBuf>,
    /// Build only this part of the map, in degrees
    #[arg(long, value_name = "SOUTH,WEST,NORTH,EAST", allow_hyphen_values = true, value_parser = numbers::<4>)]
    area: Option<[f64; 4]>,
    /// The map's coordinate system if it names none, as in EPSG:32615
    #[arg(long, value_name = "CODE")]
    crs: Option<String>,
}

impl Geography {
    pub fn apply(&self, scene: &mut Scene) -> Result<(), Failure> {
        let is_heights = |file: &&PathBuf| {
            file.extension().is_some_and(|it| it.to_ascii_lowercase().to_string_lossy().starts_with("tif"))
        };
        let (heights, others): (Vec<_>, Vec<_>) = self.with.iter().partition(is_heights);
        if let Some(&file) = heights.last() {
            scene.ground.insert(Ground::default()).image = Some(file.clone());
        }
        if !others.is_empty() || self.area.is_some() || self.crs.is_some() {
            let map = first_map(scene)
                .ok_or_else(|| Failure::input("--with, --area and --crs go with a map, and this has none"))?;
            map.file.extend(others.into_iter().cloned());
            (map.area, map.crs) = (self.area.or(map.area), self.crs.clone().or(map.crs.take()));
        }
        if let Some(track) = &self.track {
            let (file, id) = split_id(track);
            let mut tornado = Tornado::recorded(file, id);
            // Only a scene with a place of its own can be missed.
            tornado.path.here = (self.here
                || scene.origin.is_none() && first_map(scene).is_none_or(|map| map.file.is_empty()))
            .then_some(true);
            scene.tornadoes.splice(..scene.tornadoes.len().min(1), [tornado]);
            // The funnel may be of any size.
            scene.camera.distance = scene.camera.distance.filter(|_| scene.camera.target.is_some());
        }
        Ok(())
    }
}

fn first_map(scene: &mut Scene) -> Option<&mut Map> {
    scene.structures.iter_mut().find_map(|it| if let Form::Map(map) = &mut it.form { Some(map) } else { None })
}

/// A file's name and an id may both have colons, so the file is the first part that exists.
fn split_id(text: &Path) -> (&Path, Option<&str>) {
    let Some(whole) = text.to_str().filter(|_| !text.exists()) else { return (text, None) };
    let mut cuts = whole.match_indices(':').map(|(at, _)| (Path::new(&whole[..at]), Some(&whole[at + 1..])));
    cuts.clone().find(|(file, _)| file.is_file()).or(cuts.next_back()).unwrap_or((text, None))
}

/// A parser for so many numbers with commas between them.
pub fn numbers<const COUNT: usize>(text: &str) -> Result<[f64; COUNT], String> {
    let all: Option<Vec<f64>> =
        text.split(',').map(|it| it.trim().parse().ok().filter(|it: &f64| it.is_finite())).collect();
    all.and_then(|all| all.try_into().ok())
        .ok_or_else(|| format!("give {COUNT} numbers of degrees, with commas between them"))
}
