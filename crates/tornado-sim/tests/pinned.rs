//! Version-1 scenes end in the state that release 1 gave them, on every CPU.
//!
//! Never edit the files in `tests/scenes`: they stand for what users have stored.

mod common;

use tornado_sim::{
    Scene, Simd, World,
    scene::{Form, House, Structure},
};
use xxhash_rust::xxh3::Xxh3;

/// A scene, the ticks to run, the world's hash, and a digest of what it shows: see [`looks`].
const PINNED: [(&str, u64, u64, u64); 14] = [
    ("town", 1000, 0xef15a58eb12b7cd4, 0),
    ("city", 500, 0x6fd56cf7f765d81f, 0),
    ("twins", 400, 0xc9c194677ff6b84f, 0),
    ("arena", 200, 0x97ab2cc1b65373e3, 0),
    ("house", 300, 0x4d902ce5784448d9, 0xd51da9e9b59d4d32),
    ("suburb", 250, 0x0ec4dc1564fab29c, 0xf3dcd61a07ef78fa),
    ("mixed", 300, 0x449eb37500398edd, 0),
    ("hills", 400, 0x823b068499ca325e, 0),
    ("verlet", 300, 0x32fa5e876610d5e2, 0x32281b7497ebe2d8),
    ("physical", 100, 0xb3e0a69bfb636a77, 0xaffe56e0061d2a32),
    ("physical-hills", 250, 0xab6cdf3631c6e812, 0xdd5f5c79e69cde17),
    ("panels", 150, 0x70b4783bb94251f6, 0xd4017035a1fcf225),
    ("models", 200, 0x23e931e2f47f944b, 0x21ded3db04080309),
    ("materials", 150, 0xadb9aae60a2e5eb0, 0),
];

fn build(name: &str, simd: Simd) -> World {
    let scene = Scene::open(format!("{}/tests/scenes/version-1-{name}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap();
    World::with_options(&scene, &common::options(2, simd)).unwrap()
}

/// The faces, which the hash leaves out. Their order follows the chunks, so it is left out in turn.
fn looks(world: &World) -> u64 {
    let each = world.faces().map(|face| {
        let mut hasher = Xxh3::new();
        hasher.update(bytemuck::bytes_of(&face.corners));
        hasher.update(bytemuck::bytes_of(&face.colour.map(|part| (part * 255.0).round() as u8)));
        hasher.digest()
    });
    each.fold(0, u64::wrapping_add)
}

#[test]
fn hashes_are_the_pinned_ones() {
    for simd in Simd::available() {
        let found = PINNED.map(|(name, ticks, ..)| {
            let mut world = build(name, simd);
            world.run(ticks);
            let counts = world.counts();
            assert!(counts.breaks > 0 || counts.bars == 0, "nothing broke in {name}, so it pins too little");
            (name, ticks, world.hash(), looks(&world))
        });
        let rows = found.map(|(name, ticks, hash, looks)| format!("({name:?}, {ticks}, {hash:#018x}, {looks:#x}),"));
        assert!(found == PINNED, "on {simd}, version 1 has changed to:\n{}", rows.join("\n"));
    }
}

#[test]
fn so_are_those_of_worlds_that_a_game_changes() {
    let found = ["verlet", "physical"].map(|name| {
        let mut world = build(name, Simd::Auto);
        world.run(30);
        world.remove_structure(1).unwrap();
        let mut house = Structure::new(Form::House(House::default()));
        house.at = [400.0, 0.0, 0.0];
        world.add_structure(&house).unwrap();
        world.cut(3).unwrap();
        world.strike([0.0, 1.0, 0.0], 10.0, 20.0).unwrap();
        world.run(270);
        world.hash()
    });
    assert_eq!(found, [0x15ef32e9f0b26dd9, 0xc99db867d08443fa], "{found:#018x?}");
}
