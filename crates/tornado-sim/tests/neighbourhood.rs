//! Houses of any plan, and what else stands in a street.

mod common;

use common::{options, plain};
use glam::{DVec2, DVec3, Quat, Vec3};
use proptest::prelude::*;
use std::collections::BTreeMap;
use tornado_sim::{BuildingDamage, Part, Piece, Role, Scene, Shown, Simd, World};

const ELL: &str = "footprint = [[0, 0], [15, 0], [15, 7], [7, 7], [7, 14], [0, 14]]";

fn try_scene(text: &str) -> tornado_sim::Result<Scene> {
    Scene::from_toml(&format!("version = 2\nsolver = {{ kind = 'physical' }}\n{text}"))
}

fn after(text: &str, seconds: u64) -> World {
    let mut world = World::with_options(&try_scene(text).unwrap(), &options(1, Simd::Auto)).unwrap();
    world.run(50 * seconds);
    world
}

fn one(kind: &str, keys: &str) -> String {
    format!("[[structure]]\nkind = '{kind}'\n{keys}\n")
}

/// Twelve, across a wind that blows toward the east.
fn in_a_gale(kind: &str, keys: &str, speed: f64) -> Vec<BuildingDamage> {
    let row = (0..12).map(|index| one(kind, &format!("at = [0, 0, {}]\nyaw = {}\n{keys}", 60 * index, 37 * index)));
    after(&format!("[[tornado]]\nmodel = 'straight'\nspeed = {speed}\ntoward = 90\n{}", String::from_iter(row)), 8)
        .damage()
}

fn middling_degree(found: &[BuildingDamage]) -> u8 {
    let mut degrees = Vec::from_iter(found.iter().map(|it| it.degree.unwrap()));
    degrees.sort_unstable();
    degrees[degrees.len() / 2]
}

/// Its stronger flank passes over the origin after four seconds.
fn vortex(keys: &str) -> String {
    let path = "path = { kind = 'waypoints', points = [[-80, -30], [2000, -30]], speed = 20 }";
    format!("[[tornado]]\nmodel = 'vortex'\ncore_radius = 30\nfunnel.cubes = 0\n{path}\n{keys}\n")
}

#[test]
fn houses_climb_the_ladder_with_the_rating() {
    let row = String::from_iter((0..5).map(|it| one("house", &format!("at = [{}, 0, 0]\nbolted = true", 50 * it))));
    for (ef, expected) in [0..=2, 2..=4, 4..=6, 6..=8, 8..=10, 9..=10].into_iter().enumerate() {
        let degree = middling_degree(&after(&(vortex(&format!("ef = {ef}")) + &row), 18).damage());
        assert!(expected.contains(&degree), "an EF{ef} leaves degree {degree}");
    }
}

#[test]
fn clips_and_nails_keep_a_roof_on() {
    let roofs = |keys| in_a_gale("house", keys, 80.0).iter().map(|it| it.roof_gone.unwrap()).sum::<f32>();
    let [weak, strong] = ["bolted = true", "roof_joints = 'heavy-clips'\nsheathing = 6000"].map(roofs);
    assert!(weak > 2.0 * strong && weak > 3.0, "{weak} {strong}");
}

#[test]
fn the_degree_is_read_from_the_pieces_and_not_from_the_wind() {
    let ram = "[[bodies]]\nat = [0, 8.1, -25]\nsize = 16\nmass = 1e6\nvelocity = [0, 0, 30]\nfriction = 0\n";
    let damage = &after(&(one("house", "") + ram), 4).damage()[0];
    assert!(damage.peak_gust.is_none() && damage.degree.unwrap() >= 7, "{damage:?}");
}

#[test]
fn trees_fall_downwind_and_stand_in_a_breeze() {
    for species in ["species = 'hardwood'", "species = 'softwood'"] {
        assert!(middling_degree(&in_a_gale("tree", species, 20.0)) == 0);
        let fallen = Vec::from_iter(in_a_gale("tree", species, 62.0).iter().filter_map(|it| it.fell_toward));
        assert!(fallen.len() >= 8 && fallen.iter().all(|way| (way - 90.0).abs() < 45.0), "{species}: {fallen:?}");
    }
}

#[test]
fn a_falling_tree_breaks_a_roof() {
    let gale = "[[tornado]]\nmodel = 'straight'\nspeed = 50\ntoward = 90\n";
    let trees = [-3, 0, 3].map(|z| one("tree", &format!("at = [-14, 0, {z}]\nheight = 22"))).concat();
    let [alone, beside] = ["", &trees].map(|trees| after(&(gale.to_owned() + &one("house", "") + trees), 10).damage());
    assert!(beside[0].hits > 0 && beside[0].roof_sheets_gone > alone[0].roof_sheets_gone, "{:?}", beside[0]);
}

#[test]
fn cars_and_mobile_homes_leave_in_their_own_winds() {
    let moved = |kind, keys, speed| in_a_gale(kind, keys, speed).iter().filter(|it| it.moved > 1.0).count();
    assert!(moved("car", "", 33.0) == 0 && moved("car", "", 85.0) >= 8);
    let [loose, tied] = ["tied_down = false", "tied_down = true"];
    assert!(moved("mobile-home", loose, 25.0) == 0 && moved("mobile-home", loose, 52.0) >= 6);
    assert!(moved("mobile-home", tied, 52.0) < moved("mobile-home", loose, 52.0));
}

#[test]
fn a_pole_has_a_crossarm_and_no_limbs() {
    let world = after(&one("pole", ""), 0);
    assert!(
        world.components().any(|it| it.part == Part::Crossarm) && world.components().all(|it| it.part != Part::Limb)
    );
}

#[test]
fn poles_and_fences_fall_in_their_own_winds() {
    assert!(middling_degree(&in_a_gale("pole", "", 30.0)) == 0 && middling_degree(&in_a_gale("pole", "", 70.0)) >= 3);
    assert!(middling_degree(&in_a_gale("fence", "", 15.0)) == 0 && middling_degree(&in_a_gale("fence", "", 50.0)) == 1);
}

#[test]
fn a_house_on_a_slope_has_a_level_floor_on_a_foundation() {
    let world = after(&(one("house", ELL) + "[ground]\nheights = [[0, 8], [0, 8]]\nsize = [80, 80]"), 1);
    let ends = |part| {
        let own = world.components().filter(|it| it.part == part);
        let heights = Vec::from_iter(own.flat_map(|it| {
            let corners = Vec::from_iter(it.outline().flatten());
            let backs = corners.into_iter().map(move |[x, y]| Vec3::new(x, y, -it.extents[2] / 2.0));
            backs.map(move |own| DVec3::from(it.position) + (Quat::from_array(it.rotation) * own).as_dvec3())
        }));
        heights.into_iter().map(|at| at.y - world.ground_height([at.x, at.z])).collect::<Vec<_>>()
    };
    assert!(ends(Part::Foundation).iter().all(|&clearance| clearance < 0.0));
    assert!(
        ends(Part::Floor).iter().all(|&clearance| clearance > -0.05) && ends(Part::Floor).iter().any(|&it| it > 1.0)
    );
}

#[test]
fn plans_that_are_no_plans_are_refused_by_name() {
    let refusal = |plan| try_scene(&one("house", &format!("footprint = {plan}"))).unwrap_err().to_string();
    assert!(refusal("[[0, 0], [9, 9], [9, 0], [0, 9]]").contains("crosses itself"));
    assert!(refusal("[[0, 0], [4, 4], [9, 9]]").contains("no area"));
    assert!(refusal("[[0, 0], [900, 0], [900, 900]]").contains("structure.0.footprint"));
    let old = Scene::from_toml(&format!("version = 1\n{}", one("house", ELL))).unwrap_err().to_string();
    assert!(old.contains("version = 2"), "{old}");
}

#[test]
fn a_street_has_the_same_bits_everywhere_and_with_no_shortcuts() {
    let text = vortex("ef = 3\nsuction_vortices = 2\nlife = [1, 30]") + &one("suburb", "houses = 2\nbarns = 0");
    let (mut expected, scene) = (after(&text, 4), try_scene(&text).unwrap());
    let mut resumed = World::from_snapshot(&expected.snapshot(), &options(2, Simd::Off)).unwrap();
    let mut reference = World::with_options(&scene, &plain()).unwrap();
    reference.run(250);
    [&mut expected, &mut resumed].into_iter().for_each(|world| world.run(50));
    assert!(expected.counts().breaks > 100 && [resumed.hash(), reference.hash()] == [expected.hash(); 2]);

    let first_break =
        |sleep| after(&format!("sleep = {sleep}\n{text}"), 4).breaks().first().map(|it| (it.tick, it.bar));
    assert!(first_break(true).is_some() && first_break(true) == first_break(false));
}

#[test]
fn a_straight_wind_blows_at_its_speed_toward_its_bearing() {
    let world = after("[[tornado]]\nmodel = 'straight'\nspeed = 40\ntoward = 180\nlulls = 0", 10);
    let [high, low] = [10.0, 1.0].map(|y| wind_at(&world, [5e4, y, -300.0]));
    assert!(high.distance(Vec3::Z * 40.0) < 0.01 && (20.0..35.0).contains(&low.z), "{high} {low}");
}

fn wind_at(world: &World, at: [f64; 3]) -> Vec3 {
    let mut found = [[0.0; 3]];
    world.wind_velocity_at(&[at], &mut found).unwrap();
    found[0].into()
}

#[test]
fn a_vortex_lives_and_dies_and_its_suction_vortices_are_fiercer() {
    let fiercest = |keys: &str, seconds| {
        let world = after(&format!("[[tornado]]\nmodel = 'vortex'\nef = 3\npath.kind = 'still'\n{keys}"), seconds);
        let places = (0..3600).map(|it| [f64::from(it % 60) * 2.0 - 60.0, 10.0, f64::from(it / 60) * 2.0 - 60.0]);
        places.map(|at| wind_at(&world, at).with_y(0.0).length()).fold(0.0, f32::max)
    };
    let [before, grown, after] = [1, 13, 26].map(|seconds| fiercest("life = [5, 25]", seconds));
    assert!(before == 0.0 && grown > 60.0 && after == 0.0, "{before} {grown} {after}");
    assert!(fiercest("suction_vortices = 3", 10) > 1.08 * fiercest("", 10));
}

#[test]
fn a_vortex_that_is_led_carries_its_travel_in_its_wind() {
    let at_its_centre = |metres_a_tick: f64| {
        let mut world = after("[[tornado]]\nmodel = 'vortex'\ngusts = 0\npath.kind = 'still'", 5);
        for tick in 1..=100 {
            world.set("tornado.0.path.centre", &format!("[{}, 0]", f64::from(tick) * metres_a_tick)).unwrap();
            world.step();
        }
        wind_at(&world, [100.0 * metres_a_tick, 10.0, 0.0]).x
    };
    assert!(at_its_centre(0.0).abs() < 0.1 && (8.0..11.0).contains(&at_its_centre(0.2)), "{}", at_its_centre(0.2));
}

/// Seen from above, to within a centimetre.
fn covers(triangle: [[f64; 3]; 3], place: DVec2) -> bool {
    let corners = triangle.map(|[x, _, z]| DVec2::new(x, z));
    let inside = |from: usize| (place - corners[from]).perp_dot((corners[(from + 1) % 3] - corners[from]).normalize());
    (0..3).all(|from| inside(from) > -0.01)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 120,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Plans are stars, which may be deeply concave.
    #[test]
    fn any_plan_gets_a_whole_house_that_stands(
        radii in prop::collection::vec(3.0..14.0, 3..24),
        storeys in 1..=3,
        roof in prop::sample::select(vec!["gable", "hip", "flat"]),
    ) {
        let way = |index: usize| DVec2::from_angle(std::f64::consts::TAU * index as f64 / radii.len() as f64);
        let plan = Vec::from_iter(radii.iter().enumerate().map(|(index, &radius): (_, &f64)| way(index) * radius));
        let keys = format!("footprint = {:?}\nstoreys = {storeys}\nroof = '{roof}'", Vec::from_iter(plan.iter().map(|it| it.to_array())));
        let world = after(&format!("sleep = false\n[[tornado]]\nmodel = 'straight'\nspeed = 12\n{}", one("house", &keys)), 3);
        prop_assert_eq!(world.counts().breaks, 0);
        let roof = Vec::from_iter(world.faces().map(|it| it.corners).filter(|it| it.iter().all(|at| at[1] > 2.0 * f64::from(storeys))));
        for over in plan.iter().flat_map(|&corner| [0.31, 0.83].map(|share| corner * share)) {
            prop_assert!(roof.iter().any(|&triangle| covers(triangle, over)), "the roof has a hole at {over}");
        }
    }
}

#[test]
fn changed_transforms_keep_a_copy_of_a_street_in_a_storm_up_to_date() {
    let mut world = after(&(vortex("ef = 4") + &one("suburb", "houses = 2\nbarns = 0")), 0);
    let (mut shown, mut buffer, mut copy) = (Shown::default(), Vec::new(), BTreeMap::new());
    for fraction in [0.2, 0.9].repeat(60) {
        world.run(if fraction < 0.5 { 5 } else { 0 });
        world.changed_transforms(fraction, &mut shown, &mut buffer);
        copy.extend(buffer.iter().map(|it| (it.piece, *it)));
        world.transforms(fraction, &mut buffer);
        for (now, kept) in buffer.iter().map(|it| (it, copy[&it.piece])) {
            assert!(
                common::distance(now.position, kept.position) < 1e-6,
                "at tick {}: {now:?} {kept:?}",
                world.ticks()
            );
        }
    }
    let bars = buffer.iter().filter(|it| matches!(it.piece, Piece::Bar(_))).count();
    assert_eq!(bars, world.bars().filter(|bar| bar.role == Role::Bare).count());
    assert_eq!(buffer.len() - bars, world.fragments().filter(|it| it.drawn).count());
}
