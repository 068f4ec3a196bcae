//! Towns from maps, and recorded storms.

mod formats;
mod storms;
mod towns;

use serde_json::{Value, json};
use tornado_sim::{BuildingDamage, Files, Options, Result, Scene, World, scene::LatLon};

const HAMLET: &str = include_str!("files/hamlet.osm");
const ORIGIN: LatLon = LatLon { lat: 38.5, lon: -98.0 };
const AT_ORIGIN: &str = "origin = { lat = 38.5, lon = -98 }";

fn options(files: &[(&str, &[u8])]) -> Options {
    let mut options = Options::default();
    options.files = Files::in_memory();
    options.files.insert("hamlet.osm", HAMLET.as_bytes());
    files.iter().for_each(|&(name, bytes)| options.files.insert(name, bytes));
    options
}

fn build(text: &str, files: &[(&str, &[u8])]) -> Result<World> {
    World::with_options(&Scene::from_toml(&format!("version = 2\nsolver.kind = 'physical'\n{text}"))?, &options(files))
}

/// Undressed, and with its origin left to itself.
fn town(name: &str, bytes: impl AsRef<[u8]>, keys: &str) -> Result<World> {
    build(&format!("[[structure]]\nkind = 'map'\nfile = '{name}'\ndress = false\n{keys}"), &[(name, bytes.as_ref())])
}

#[track_caller]
fn assert_refused(world: Result<World>, words: &[&str]) {
    let message = world.err().expect("it was built").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

fn warnings(world: &World) -> String {
    world.survey().warnings.join("\n")
}

/// Without its trees and poles.
fn buildings(world: &World) -> Vec<BuildingDamage> {
    world
        .damage()
        .into_iter()
        .filter(|it| it.feature.as_ref().is_some_and(|it| it.plan.iter().any(|it| it.len() > 2)))
        .collect()
}

/// From `[x, z]` in metres around [`ORIGIN`].
fn polygon(corners: &[[f64; 2]], properties: Value) -> Value {
    let ring =
        Vec::from_iter(corners.iter().chain(&corners[..1]).map(|&at| ORIGIN.unproject(at)).map(|at| [at.lon, at.lat]));
    json!({ "type": "Feature", "properties": properties, "geometry": { "type": "Polygon", "coordinates": [ring] } })
}

fn oblong([x, z]: [f64; 2], [long, wide]: [f64; 2], properties: Value) -> Value {
    let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|[a, b]| [a * long, b * wide]);
    polygon(&corners.map(|[a, b]| [x + 0.8 * a - 0.6 * b, z + 0.6 * a + 0.8 * b]), properties)
}

fn collection(features: impl IntoIterator<Item = Value>) -> String {
    json!({ "type": "FeatureCollection", "features": Vec::from_iter(features) }).to_string()
}

/// Five houses in a line.
fn row() -> Vec<Value> {
    (0..5).map(|index| oblong([30.0 * f64::from(index), 0.0], [13.0, 9.0], json!({ "id": index + 10 }))).collect()
}
