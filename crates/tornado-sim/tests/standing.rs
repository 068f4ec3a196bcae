//! What our generators make stands in calm air, and what cannot stand is named in a warning.

mod common;

use common::{Tables, distance, options};
use proptest::{prelude::*, test_runner::RngSeed};
use tornado_sim::{DamageState, Role, Scene, Simd, World};

const VERLET: &str = "solver.kind = 'verlet'";
const PHYSICAL: &str = "solver = { kind = 'physical', substeps = 20 }";

fn calm(version: u32, settings: &str, structure: &str) -> World {
    let toml = format!("version = {version}\nsleep = false\n{settings}\nstructure = [{{ kind = {structure} }}]");
    World::with_options(&Scene::from_toml(&toml).unwrap(), &options(1, Simd::Auto)).unwrap()
}

/// Hills up to `height` metres, 50 m apart.
fn hills(height: f64) -> String {
    let at = |x: u32, z: u32| height * f64::from((7 * x * x + 3 * z * z + 5 * x * z + x) % 11) / 10.0;
    let rows = Vec::from_iter((0..13).map(|z| Vec::from_iter((0..13).map(|x| at(x, z)))));
    format!("ground = {{ size = [600, 600], heights = {rows:?} }}")
}

fn stands(world: &mut World) -> bool {
    world.run(if world.substeps() == 1 { 900 } else { 150 });
    world.counts().breaks == 0 && world.damage().iter().all(|building| building.state == DamageState::Intact)
}

fn warnings(world: &World) -> Vec<String> {
    world.survey().warnings.into_iter().filter(|warning| warning.contains("stand in calm air")).collect()
}

/// Every way to give each key one of its values.
fn corners(kind: &str, keys: &[(&str, &[&str])]) -> Vec<String> {
    keys.iter().fold(vec![format!("'{kind}'")], |all, (key, values)| {
        all.iter().flat_map(|some| values.iter().map(move |value| format!("{some}, {key} = {value}"))).collect()
    })
}

fn assert_all_stand(structures: &[String], solvers: &[&str], grounds: &[String]) {
    let mut fallen = Vec::new();
    for (version, structure) in [1, 2].into_iter().flat_map(|it| structures.iter().map(move |own| (it, own))) {
        for settings in solvers.iter().flat_map(|solver| grounds.iter().map(move |it| format!("{solver}\n{it}"))) {
            let mut world = calm(version, &settings, structure);
            if !stands(&mut world) {
                fallen.push(format!("{structure} in version {version}, {settings:.99}: {}", world.counts().breaks));
            }
        }
    }
    assert!(fallen.is_empty(), "these fell:\n{}", fallen.join("\n"));
}

#[test]
fn houses_barns_towers_and_cities_stand_at_the_corners_of_their_settings() {
    let house =
        [("length", &["8", "20"][..]), ("width", &["5", "11"]), ("pitch", &["15", "45"]), ("sheathing", &["500"])];
    let barn = [("length", &["10", "25"][..]), ("width", &["6", "14"]), ("roof_joints", &["'toenails'"])];
    let others =
        ["'tower', height = 15", "'tower', height = 60", "'city', bars = 900", "'lattice', cells = [1, 10, 1]"];
    let all = [corners("house", &house), corners("barn", &barn), others.map(String::from).into()].concat();
    assert_all_stand(&all, &[VERLET], &[String::new(), hills(30.0)]);
    assert_all_stand(&all, &[PHYSICAL], &[hills(30.0)]);
}

#[test]
fn so_do_power_lines_on_level_ground_and_over_hills() {
    let sizes = [("height", &["15", "60"][..]), ("span", &["30", "150"]), ("towers", &["1", "3"])];
    let lines = corners("power-line", &sizes);
    assert_all_stand(&lines, &[VERLET], &[String::new(), hills(10.0), hills(40.0)]);
    assert_all_stand(&lines[..4], &[PHYSICAL], &[String::new(), hills(40.0)]);
}

#[test]
fn so_do_suburbs_and_the_lowest_lattices_of_the_sample() {
    assert_all_stand(&["'suburb', houses = 100".into()], &[VERLET], &[hills(20.0)]);
    assert_all_stand(&["'suburb', houses = 2, barns = 1, yaw = 20".into()], &[PHYSICAL], &[hills(30.0)]);
    let sample =
        ["'city', bars = 4000", "'lattice', cells = [1, 6, 1]", "'lattice', cells = [9, 10, 2], spacing = 3.2"];
    assert_all_stand(&sample.map(String::from), &["gravity = 25"], &[String::new()]);
    let squat =
        [1, 3, 10].map(|high| format!("'lattice', cells = [1, {high}, 1], spacing = {}", f64::from(high) / 8.0));
    assert_all_stand(&squat, &["gravity = 10"], &[String::new()]);
}

fn any_building() -> impl Strategy<Value = String> {
    prop_oneof![
        (8.0..20.0, 5.0..11.0, 15.0..32.0).prop_map(|(length, width, pitch): (f64, f64, f64)| {
            format!("'house', length = {length}, width = {width}, pitch = {pitch}")
        }),
        (1..4u32, 30.0..150.0, 15.0..45.0).prop_map(|(towers, span, height): (u32, f64, f64)| {
            format!("'power-line', towers = {towers}, span = {span}, height = {height}")
        }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: std::env::var("PROPTEST_CASES").map_or(32, |it| it.parse().unwrap()), ..Default::default() })]

    #[test]
    fn and_at_any_setting_between(
        building in any_building(),
        (version, solver) in (1..=2u32, prop::sample::select(vec![VERLET, VERLET, PHYSICAL])),
        (height, yaw, seed) in (-10.0..40.0f64, 0..360, 0..1000),
    ) {
        let settings = format!("seed = {seed}\n{solver}\n{}", if height > 0.0 { hills(height) } else { String::new() });
        let mut world = calm(version, &settings, &format!("{building}, yaw = {yaw}"));
        prop_assert!(stands(&mut world), "{:?}", world.damage());
    }
}

#[test]
fn wires_hang_between_upright_towers_and_clear_the_hills() {
    for solver in [VERLET, PHYSICAL] {
        let ridges = format!("ground = {{ size = [560, 90], heights = {:?} }}", [[0, 0, 0, 0, 5, 35, 0, 20, 0]; 2]);
        let mut world = calm(2, &format!("{solver}\n{ridges}"), "'power-line', towers = 3, span = 140, yaw = 185");
        let towers = world.damage();
        assert!(towers[0].size[1] > 45.0 && towers[2].size[1] < 33.0, "{towers:?}");
        world.run(100);
        let wires = world.bars().skip(towers[2].bars.end as usize).filter(|bar| bar.role == Role::Bare);
        let middles =
            Vec::from_iter(wires.map(|bar| [0, 1, 2].map(|axis| bar.ends[0][axis].midpoint(bar.ends[1][axis]))));
        assert_eq!(middles.len(), 6 * 6 * 4);
        for [x, y, z] in middles {
            assert!(y > world.ground_height([x, z]), "a wire is in the ground at {x}, {z} under {solver}");
        }
    }
}

#[test]
fn in_version_1_only_what_fell_in_release_1_has_changed() {
    let kept = [
        (VERLET.to_owned(), "'power-line', height = 26", 0x57659e77589637e3_u64),
        (VERLET.to_owned(), "'house', pitch = 20", 0x5341d329043d03e5),
        (format!("{PHYSICAL}\n{}", hills(5.0)), "'power-line', towers = 2", 0x5003dfe86bd5673d),
        (PHYSICAL.to_owned(), "'power-line', towers = 1, height = 15", 0x0073198886c41898),
    ];
    for (settings, structure, hash) in kept {
        let mut world = calm(1, &settings, structure);
        world.run(20);
        assert_eq!(world.hash(), hash, "{structure}");
    }
    for fallen in ["'power-line', height = 15", "'house', length = 20, width = 5, pitch = 15"] {
        assert!(calm(1, VERLET, fallen).survey().braces > 0, "{fallen}");
    }
}

#[test]
fn what_cannot_stand_gets_a_warning_and_what_can_gets_none() {
    let cases = [
        (VERLET, "'lattice', cells = [2, 70, 2]", true),
        (VERLET, "'lattice', cells = [60, 80, 60]", true),
        (VERLET, "'lattice', cells = [1, 10, 1], spacing = 0.05", true),
        (VERLET, "'lattice', cells = [4, 15, 4]", false),
        (PHYSICAL, "'lattice', cells = [1, 10, 1], spacing = 100", true),
        (PHYSICAL, "'lattice', cells = [2, 2, 2]", false),
        (PHYSICAL, "'house', material = 'steel'", false),
        ("gravity = 400\nsolver.kind = 'physical'", "'tower'", true),
        ("gravity = 400", "'city', bars = 90_000", true),
        ("solver.break_stretch = 0.001", "'tower'", true),
    ];
    for (settings, structure, is_warned) in cases {
        let world = calm(2, settings, structure);
        let (hash, found) = (world.hash(), warnings(&world));
        assert_eq!(found.len(), usize::from(is_warned), "{structure}: {found:?}");
        assert!(world.hash() == hash && warnings(&world) == found);
    }
}

#[test]
fn a_warning_names_its_structure_and_goes_with_it() {
    let points = [([0.0, 0.0, 0.0], true), ([3.0, 0.0, 0.0], true), ([1.0, 2.0, 1.0], false), ([1.0, 0.0, 3.0], true)];
    let [tripod, hinge] = [&[[0, 2], [1, 2], [3, 2]][..], &[[0, 2], [1, 2]]].map(|bars| Tables::new(&points, bars));
    for solver in [VERLET, PHYSICAL] {
        let mut world = common::world(&format!("{solver}\n{}{}", tripod.toml(), hinge.toml()));
        assert!(matches!(&warnings(&world)[..], [only] if only.starts_with("structure 1 does not")));
        let hinge = world.scene().structures[1].clone();
        world.remove_structure(1).unwrap();
        assert!(warnings(&world).is_empty());
        world.add_structure(&hinge).unwrap();
        assert!(matches!(&warnings(&world)[..], [only] if only.starts_with("structure 2 does not")));
    }
}

#[test]
fn the_town_s_breaks_in_calm_air_are_those_of_its_litter() {
    let breaks = |litter| {
        let mut scene = Scene::open("town").unwrap();
        scene.set_all(&[("tornado", "[]"), ("structure.0.litter", litter)]).unwrap();
        let mut world = World::new(&scene).unwrap();
        world.run(300);
        let is_low = |bar| world.bar(bar).unwrap().start.iter().all(|&end| distance(end, [end[0], 0.0, end[2]]) < 3.0);
        assert!(world.breaks().iter().all(|event| is_low(event.bar)));
        world.counts().breaks
    };
    assert_eq!(["600", "0"].map(breaks), [36, 0]);
}

#[test]
fn no_built_in_scene_is_warned_of() {
    for name in ["town", "twins", "hills", "house", "suburb"] {
        assert_eq!(warnings(&World::new(&Scene::open(name).unwrap()).unwrap()), [""; 0], "{name}");
    }
}
