//! What a game asks of a world in every frame: a storm's debris, poses, rollback and spawns.

#[path = "../common/mod.rs"]
mod common;
mod drawing;
mod rollback;
mod spawning;
mod windborne;

use tornado_sim::{Scene, World, scene::Structure};

fn scene(text: &str) -> Scene {
    Scene::from_toml(&format!("version = 2\nsolver.kind = 'physical'\n{text}")).unwrap()
}

fn world(text: &str) -> World {
    World::new(&scene(text)).unwrap()
}

fn structure(keys: &str) -> Structure {
    scene(&format!("structure = [{{ {keys} }}]")).structures.remove(0)
}

/// An EF4 that crosses a few houses, a tree and a car between ticks 100 and 400. They stand `x` metres from zero.
fn storm(x: f64, more: &str) -> String {
    let things = [("house", 0.0, 0), ("house", 22.0, 4), ("tree", 10.0, -12), ("car", 8.0, 14), ("house", 40.0, -20)];
    let built =
        things.map(|(kind, east, z)| format!("{{ kind = '{kind}', at = [{}, 0, {z}], yaw = {} }}", x + east, 7 * z));
    let path = format!("{{ kind = 'waypoints', points = [[{}, 0], [{}, 0]], speed = 18 }}", x - 60.0, x + 900.0);
    format!(
        "{more}\nstructure = [{}]\n[[tornado]]\nmodel = 'vortex'\nef = 4\ncore_radius = 18\nfunnel.cubes = 0\npath = {path}",
        built.join(", ")
    )
}

const HILLS: &str =
    "ground = { size = [120, 120], heights = [[0, 4, 0, 5], [3, 0, 1, 2], [0, 1, 0, 9], [5, 0, 6, 0]] }";
