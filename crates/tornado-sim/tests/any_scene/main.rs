//! Whatever scene the schema allows is either refused, or runs soundly: with no panic, in finite numbers, to the plain
//! solver's bits and through a snapshot. Every pair of its booleans, enums and kinds is tried, in each version.
//!
//! For a longer search, give a range of seeds: `TORNADO_SEEDS=1..20`.

#[path = "../common/mod.rs"]
mod common;
mod cover;
mod draw;

use common::{options, plain};
use cover::Cover;
use serde_json::Value;
use std::panic::catch_unwind;
use tornado_sim::{Files, Options, Scene, Simd, World};

/// For one seed and version. Covering the pairs takes far fewer.
const MOST_SCENES: usize = 600;

fn files() -> Files {
    let shed = "v 0 0 0\nv 6 0 0\nv 6 0 6\nv 0 0 6\nv 0 3 0\nv 6 3 0\nv 6 3 6\nv 0 3 6\nv 3 5 3
        f 5 8 7 6\nf 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\nl 5 9 7";
    let points =
        "id,x,y,z,anchored,mass\n0,0,0,0,1,0\n1,2,0,0,1,0\n2,1,0,2,1,0\n3,1,3,1,0,40\n4,1,3,1,0,0\n5,4,4,4,0,0";
    let texts = [
        ("shed.obj", shed),
        ("flat.obj", "v 0 0 0\nv 4 0 0\nv 4 0 4\nv 0 0 4\nv 8 0 0\nf 1 4 3 2\nf 1 2 5"),
        ("points.csv", points),
        ("plots.csv", "lat,lon,building\n38.5,-98,shed\n38.5001,-98,church"),
        ("storm.csv", "om,mag,wid,slat,slon,elat,elon\n7,4,100,38.5,-98.001,38.5,-97.9"),
        ("bars.csv", "a,b\n0,3\n1,3\n2,3\n4,5\n0,1"),
        ("loaded-bars.csv", "a,b,thickness,strength\n0,3,0.1,50\n1,3,0.1,1e9\n2,4,0.01,1e4\n3,5,1,1e3"),
    ];
    let (mut files, mut picture) = (Files::in_memory(), Vec::new());
    texts.into_iter().for_each(|(name, text)| files.insert(name, text.as_bytes()));
    png::Encoder::new(&mut picture, 3, 2).write_header().unwrap().write_image_data(&[0, 90, 255, 30, 0, 120]).unwrap();
    files.insert("hills.png", picture);
    files
}

fn assert_finite(world: &World) {
    let are_finite = |places: &[[f64; 3]]| places.as_flattened().iter().all(|number| number.is_finite());
    for bar in world.bars() {
        assert!(are_finite(&bar.ends) && bar.load.is_finite() && bar.force.is_none_or(f32::is_finite), "{bar:?}");
    }
    world.faces().for_each(|face| assert!(are_finite(&face.corners), "{face:?}"));
    for body in world.bodies() {
        let mut numbers = body.rotation.iter().chain(&body.velocity).chain(&body.spin);
        assert!(are_finite(&[body.position]) && numbers.all(|number| number.is_finite()), "{body:?}");
    }
    world.cubes().for_each(|cube| assert!(cube.position.iter().all(|number| number.is_finite()), "{cube:?}"));
    for building in world.damage() {
        assert!(building.peak_gust.is_none_or(f32::is_finite) && building.bars_broken.is_finite(), "{building:?}");
    }
}

/// Returns how many joints split, or why the scene was refused.
fn run(text: &str, is_surveyed: bool) -> Result<u64, String> {
    let scene = Scene::from_toml(text).unwrap();
    let [fast, plain] = [options(2, Simd::Auto), plain()].map(|mut options: Options| {
        options.files = files();
        options
    });
    let mut world = World::with_options(&scene, &fast).map_err(|error| error.to_string())?;
    let mut wanted = World::with_options(&scene, &plain).unwrap();
    world.run(8);
    assert_finite(&world);
    let mut resumed = World::from_snapshot(&world.snapshot(), &fast).unwrap();
    assert_eq!(resumed.hash(), world.hash(), "a snapshot opens as another state");
    world.run(12);
    resumed.run(12);
    wanted.run(20);
    assert_finite(&world);
    assert_eq!(world.hash(), wanted.hash(), "the plain solver has other bits");
    assert_eq!(resumed.hash(), world.hash(), "a snapshot resumes to other bits");
    if is_surveyed {
        assert!(world.survey().size.iter().all(|side| side.is_finite()));
    }
    Ok(world.counts().breaks)
}

/// A panic counts as building, so that the search meets it again and reports its scene.
fn builds(text: &str) -> bool {
    let build = || {
        let mut options = options(1, Simd::Auto);
        options.files = files();
        World::with_options(&Scene::from_toml(text).unwrap(), &options).is_ok()
    };
    catch_unwind(build).unwrap_or(true)
}

/// Returns the scenes that failed.
fn search(schema: &Value, seed: u64, version: u64) -> Vec<String> {
    let (mut cover, mut failed) = (Cover::new(schema, seed, version, builds), Vec::new());
    let (pairs, mut built, mut broken) = (cover.untried.len(), 0, 0);
    for case in 0..MOST_SCENES {
        let (scene, choices) = cover.scene();
        let text = cover::text(&scene);
        match catch_unwind(|| run(&text, case % 16 == 0)) {
            Ok(Ok(breaks)) => (built, broken) = (built + 1, broken + usize::from(breaks > 0)),
            Ok(Err(refusal)) => {
                println!("refused: {refusal}");
                continue;
            }
            Err(_) => failed.push(text),
        }
        cover.note_built(&choices);
        if cover.untried.is_empty() {
            break;
        }
    }
    println!("seed {seed}, version {version}: {built} scenes for {pairs} pairs, {broken} with breaks");
    let untried = Vec::from_iter(cover.untried.iter().map(|pair| pair.map(|choice| &cover.choices[choice])));
    failed.extend((!untried.is_empty()).then(|| format!("(of seed {seed}, never built: {untried:?})\n")));
    assert!(pairs > 1000 && broken > built / 4, "only {broken} of {built} scenes broke anything");
    failed
}

#[test]
fn any_scene_is_refused_or_runs_soundly() {
    let seeds = std::env::var("TORNADO_SEEDS").unwrap_or("0..1".into());
    let (first, end) = seeds.split_once("..").expect("TORNADO_SEEDS is a range, such as 1..20");
    let schema: Value = serde_json::from_str(&Scene::schema()).unwrap();
    let mut failed = Vec::new();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        (1..=Scene::latest().version).for_each(|version| failed.extend(search(&schema, seed, version.into())));
    }
    assert!(failed.is_empty(), "these scenes failed, in the order of the panics above:\n{}", failed.join("-----\n"));
}

#[test]
fn panels_under_verlet_are_ignored_with_a_warning() {
    let mut options = Options::default();
    options.files = files();
    let [with, without] = [true, false].map(|panels| {
        let scene = common::scene(&format!("structure = [{{ kind = 'mesh', file = 'shed.obj', panels = {panels} }}]"));
        let mut world = World::with_options(&scene, &options).unwrap();
        world.run(10);
        (world.hash(), world.survey().warnings.iter().any(|warning| warning.contains("`panels` is ignored")))
    });
    assert_eq!([with, without], [(without.0, true), (without.0, false)]);
}

/// Two sheets hold back one piece here, and a tree finds them in another order than a list does.
#[test]
fn debris_between_standing_sheets_has_the_same_bits() {
    let text = "version = 2
        gravity = 5
        solver.kind = 'physical'
        tornado = [
            { model = 'straight', toward = 67.76, lulls = 0 },
            { model = 'straight', speed = 109.53364823701177, ground_layer = 44.64674572102883, fade_in = 0 },
        ]
        structure = [{ kind = 'mobile-home', yaw = -11.554623098940269 }, { kind = 'mesh', file = 'shed.obj', panels = true }]
        ground = { image = 'hills.png', range = [5000, 7.416], size = [5.555158243178194, 6.884962738464811] }
        key = [{ at = 0.2, add_structure = { kind = 'barn', length = 10, width = 6 } }, { at = 0.15, remove = 'tornado.0' }]";
    assert!(run(text, false).unwrap() > 100);
}
