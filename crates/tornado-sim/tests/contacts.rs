//! Things hit each other, break each other, pile up and come to rest.

mod common;

use common::{Tables, options, plain};
use glam::{DVec3, Quat, Vec3};
use proptest::prelude::*;
use tornado_sim::{ColliderId, Fragment, Part, Scene, Simd, World};

const HEAVY: &str = "[[material]]\nname = 'heavy'\ndensity = 8000\nmodulus = 1e9\ntensile_strength = 1e12\n";
const GEM: &str = "points = [[0.2, 0, 0], [-0.2, 0, 0], [0, 0.15, 0], [0, -0.15, 0], [0, 0, 0.3], [0, 0, -0.3]]";
const HOUSE: &str = "[[structure]]\nkind = 'house'\n";

fn scene(text: &str) -> Scene {
    Scene::from_toml(&format!("version = 2\nsolver = {{ kind = 'physical' }}\n{text}")).unwrap()
}

fn after(text: &str, ticks: u64) -> World {
    let mut world = World::with_options(&scene(text), &options(1, Simd::Auto)).unwrap();
    world.run(ticks);
    world
}

fn body(at: [f64; 3], velocity: [f64; 3], mass: f64, size: f64, more: &str) -> String {
    let keys = format!("at = {at:?}\nvelocity = {velocity:?}\nmass = {mass}\nsize = {size}");
    format!("[[bodies]]\n{keys}\ndamping = 0\nangular_damping = 0\n{more}\n")
}

/// Separate bars, of which the first `anchored` are fixed.
fn sticks(segments: &[[[f64; 3]; 2]], thickness: f64, anchored: usize, material: &str) -> Tables {
    let (mut points, mut bars) = (String::from("id,x,y,z,anchored\n"), String::from("a,b,thickness,material\n"));
    for (bar, ends) in segments.iter().enumerate() {
        for (end, [x, y, z]) in ends.iter().enumerate() {
            points += &format!("{},{x:.6},{y:.6},{z:.6},{}\n", 2 * bar + end, u8::from(bar < anchored));
        }
        bars += &format!("{},{},{thickness:.6},{material}\n", 2 * bar, 2 * bar + 1);
    }
    Tables::from_text(&points, &bars)
}

fn velocity(world: &World) -> Vec3 {
    world.bodies().next().unwrap().velocity.into()
}

#[test]
fn a_car_rams_a_house_and_a_nudge_does_not() {
    let car = body([0.0, 0.9, -12.0], [0.0, 0.0, 30.0], 1500.0, 1.8, "friction = 0");
    let rammed = after(&format!("{HOUSE}{car}"), 50);
    let reached = rammed.bodies().next().unwrap().position[2];
    assert!(
        rammed.counts().breaks > 0 && reached > 1.0 && velocity(&rammed).z < 25.0,
        "{reached} {}",
        velocity(&rammed)
    );
    let first = rammed.impacts().first().unwrap();
    assert!(
        first.broke && first.striker.id == ColliderId::Body(0) && (first.position[2] + 4.0).abs() < 0.3,
        "{first:?}"
    );
    assert!(rammed.damage()[0].hits > 0);

    let mut without = scene(&format!("{HOUSE}{car}"));
    without.solver.contacts = Some(false);
    let mut without = World::new(&without).unwrap();
    without.run(50);
    assert_eq!((without.counts().breaks, velocity(&without).z.round()), (0, 30.0));

    let nudged = after(&format!("{HOUSE}{}", body([1.0, 0.25, -5.0], [0.0, 0.0, 1.0], 20.0, 0.5, "friction = 0")), 400);
    assert!(nudged.counts().breaks == 0 && nudged.bodies().next().unwrap().position[2] < -4.2);
}

/// The speed that a 4 kg timber has left after it meets a wall end on, and whether it got in.
fn missile(speed: f64, seed: u64) -> (f32, bool) {
    let timber = sticks(&[[[0.55, 0.7, -7.2], [0.55, 0.7, -4.4]]], 0.058, 0, "timber");
    let mut world = after(&format!("seed = {seed}\ngravity = 0\n{HOUSE}{}", timber.toml()), 0);
    world.strike([0.55, 0.7, -5.9], 1.0, speed / 0.9).unwrap();
    world.run(12);
    let timber = world.fragments().next().unwrap();
    (timber.velocity[2], timber.position[2] > -5.0)
}

#[test]
fn a_timber_goes_through_a_wall_at_about_11_metres_a_second_and_loses_that_energy() {
    for seed in 1..=4 {
        assert!(!missile(9.0, seed).1 && missile(13.5, seed).1, "{:?} {:?}", missile(9.0, seed), missile(13.5, seed));
    }
    let lost = 0.5 * 3.96 * (14.0f32.powi(2) - missile(14.0, 1).0.powi(2));
    assert!((180.0..320.0).contains(&lost), "{lost} J");
}

#[test]
fn a_box_rests_on_a_roof_until_the_house_goes() {
    let mut world =
        after(&format!("{HOUSE}pitch = 15\n{}", body([1.0, 4.2, 2.0], [0.0; 3], 5.0, 0.4, "friction = 1")), 500);
    let resting = world.bodies().next().unwrap();
    assert!(resting.position[1] > 3.2 && !resting.awake && world.counts().breaks == 0, "{resting:?}");
    world.add_structure(&scene(&format!("{HOUSE}at = [99, 0, 0]")).structures[0]).unwrap();
    world.remove_structure(0).unwrap();
    world.run(100);
    assert!(world.bodies().next().unwrap().position[1] < 0.5);
}

#[test]
fn a_bar_lies_across_rails_and_falls_when_they_are_cut() {
    let rail = |z| [[-2.0, 2.0, z], [2.0, 2.0, z]];
    let tables = sticks(&[rail(-1.0), rail(1.0), [[0.3, 2.5, -2.0], [0.3, 2.5, 2.0]]], 0.1, 2, "timber");
    let mut world = after(&tables.toml(), 300);
    let top = world.bar(2).unwrap();
    assert!(top.ends.iter().all(|end| (end[1] - 2.1).abs() < 0.01) && !top.awake, "{top:?}");
    (0..2).for_each(|rail| _ = world.cut(rail).unwrap());
    world.run(200);
    assert!(world.bar(2).unwrap().ends.iter().all(|end| (end[1] - 0.15).abs() < 0.02), "{:?}", world.bar(2));
}

fn timbers(count: usize, layer: f64) -> Tables {
    let chance = |index: usize, salt: f64| ((index as f64 * 12.9898 + salt).sin() * 43_758.545).fract();
    let timber = |index: usize| {
        let (centre, (sin, cos)) = (
            DVec3::new(chance(index, 1.0), 0.2 + layer * index as f64, chance(index, 2.0)),
            (3.0 * chance(index, 3.0)).sin_cos(),
        );
        [-1.2, 1.2].map(|end| (centre + DVec3::new(cos, 0.0, sin) * end).into())
    };
    sticks(&Vec::from_iter((0..count).map(timber)), 0.09, 0, "timber")
}

/// How far two fragments are inside each other. Negative if they are apart.
fn overlap(a: &Fragment, b: &Fragment) -> f32 {
    let axes = [a, b].map(|it| Vec3::AXES.map(|axis| Quat::from_array(it.rotation) * axis));
    let across =
        axes[0].into_iter().flat_map(|own| axes[1].map(|other| own.cross(other))).filter_map(Vec3::try_normalize);
    let depth = |direction: Vec3| {
        let reach = |side: usize, it: &Fragment| {
            Vec3::from(axes[side].map(|axis| axis.dot(direction).abs())).dot(it.extents.into()) / 2.0
        };
        reach(0, a) + reach(1, b) - (DVec3::from(a.position) - DVec3::from(b.position)).as_vec3().dot(direction).abs()
    };
    axes.into_iter().flatten().chain(across).map(depth).fold(f32::MAX, f32::min)
}

#[test]
fn timbers_pile_up_and_sleep() {
    let world = after(&timbers(100, 0.1).toml(), 1000);
    let heap: Vec<Fragment> = world.fragments().collect();
    let top = heap.iter().map(|timber| timber.position[1]).fold(0.0, f64::max);
    assert!((0.5..3.0).contains(&top) && world.counts().awake_bars == 0, "{top} m, {:?}", world.counts());
    for (index, timber) in heap.iter().enumerate() {
        let deepest =
            heap.iter().filter(|other| other.id != timber.id).map(|other| overlap(timber, other)).fold(-9.0, f32::max);
        let lowest = world.bar(index as u32).unwrap().ends.map(|end| end[1]).into_iter().fold(9.0, f64::min);
        assert!(deepest < 0.03 && (deepest > -0.01 || lowest < 0.08), "timber {index} is {deepest} m inside another");
    }
}

#[test]
fn a_thousand_timbers_in_one_spot_ease_apart() {
    let world = after(&timbers(1000, 0.0).toml(), 10);
    assert!(world.fragments().all(|timber| Vec3::from(timber.velocity).length() < 3.0));
    let two = after(
        &sticks(&[[[0.0, 0.05, 0.0], [2.0, 0.05, 0.0]], [[0.0, 0.05, 0.03], [2.0, 0.05, 0.03]]], 0.1, 0, "timber")
            .toml(),
        50,
    );
    let two: Vec<Fragment> = two.fragments().collect();
    assert!(overlap(&two[0], &two[1]) < 0.01 && (two[0].position[2] - two[1].position[2]).abs() < 0.2);
}

#[test]
fn a_wind_picks_up_a_lying_timber_and_bowls_it_along() {
    let wind = "[[tornado]]\nmodel = 'vortex'\nef = 4\nfade_in = 6\nfunnel = { cubes = 0 }\npath = { kind = 'still', centre = [30, 0] }";
    let timber = sticks(&[[[-1.0, 0.03, 0.0], [1.0, 0.03, 0.3]]], 0.058, 0, "timber");
    let mut world = after(&format!("{}{wind}", timber.toml()), 40);
    assert_eq!(world.counts().awake_bars, 0);
    let mut highest = 0.0f64;
    for _ in 0..700 {
        world.step();
        highest = highest.max(world.fragments().next().unwrap().position[1]);
    }
    let [x, _, z] = world.fragments().next().unwrap().position;
    assert!(highest > 0.4 && x.hypot(z) > 50.0, "it rose {highest} m, and ended at {x}, {z}");
}

#[test]
fn a_roof_that_is_cut_to_pieces_lands_on_its_walls() {
    let mut world = after(HOUSE, 0);
    let roof = world.components().filter(|it| matches!(it.part, Part::Truss | Part::RoofSheet));
    Vec::from_iter(roof.map(|it| it.id.bar())).into_iter().for_each(|bar| _ = world.cut(bar).unwrap());
    world.run(1500);
    let lying_on_walls = world.fragments().filter(|it| it.position[1] > 2.4).count();
    assert!(
        lying_on_walls > 15 && world.fragments().all(|it| !it.awake),
        "{lying_on_walls} of {}",
        world.fragments().len()
    );
    assert!(world.damage()[0].outer_walls_gone < Some(0.1));
}

#[test]
fn a_whole_roof_that_a_gust_lifts_falls_back_on_its_walls() {
    let gust = "[[tornado]]\nmodel = 'straight'\nspeed = 58\nfade_in = 3\ntoward = 0\nlulls = 0\n";
    let mut world = after(&format!("{HOUSE}bolted = true\nsheathing = 1e5\n{gust}"), 0);
    let heights = |world: &World| {
        let roof = world.fragments().filter(|it| it.collider.part == Some(Part::RoofSheet));
        Vec::from_iter(roof.map(|it| it.position[1]))
    };
    let mean = |heights: Vec<f64>| heights.iter().sum::<f64>() / heights.len() as f64;
    while world.fragments().all(|it| it.cluster_size < 60) {
        world.step();
        assert!(world.ticks() < 1000, "the roof has not gone whole");
    }
    let seated = mean(heights(&world));
    while mean(heights(&world)) < seated + 0.15 {
        world.step();
    }
    world.remove_tornado(0).unwrap();
    let mut highest = seated;
    for _ in 0..500 {
        world.step();
        highest = highest.max(mean(heights(&world)));
    }
    let now = mean(heights(&world));
    assert!(highest > now + 0.15 && (now - seated).abs() < 0.3, "from {seated} m to {highest} and {now}");
    assert!(world.damage()[0].outer_walls_gone < Some(0.1) && world.counts().awake_bars == 0);
}

#[test]
fn a_windborne_timber_shares_its_momentum_with_a_bulky_thing() {
    let breeze = "[[tornado]]\nmodel = 'straight'\nspeed = 16\nfade_in = 0\ntoward = 90\nlulls = 0\n";
    for off_centre in [0.0, 2.0, 6.0] {
        let start = DVec3::new(off_centre, 100.0, -2.5);
        let beam = sticks(&[stick(DVec3::Y * 100.0, DVec3::X * 8.0)], 0.3, 0, "heavy");
        let timber = sticks(&[stick(start, DVec3::Y)], 0.2, 0, "heavy");
        let mut world = after(&format!("{HEAVY}{}{}{breeze}", beam.toml(), timber.toml()), 0);
        launch(&mut world, start, DVec3::Z * 40.0);
        let (momentum, energy) = totals(&world);
        world.run(6);
        let ((now, left), struck) = (totals(&world), world.fragments().next().unwrap());
        assert!((now.z / momentum.z - 1.0).abs() < 0.02 && left < energy, "{momentum} became {now}");
        assert!(struck.velocity[2] > 1.2, "{struck:?}");
    }
}

#[test]
fn a_tower_that_topples_comes_down_on_a_house_and_not_through_it() {
    let mut world = after(&format!("[[structure]]\nkind = 'tower'\nat = [0, 0, -16]\n{HOUSE}"), 0);
    let is_near_foot = |[_, y, z]: [f64; 3]| y < 0.1 && (-16.0..-8.0).contains(&z);
    let legs = world.bars().filter(|bar| bar.ends.into_iter().any(is_near_foot));
    Vec::from_iter(legs.map(|bar| bar.id)).into_iter().for_each(|leg| _ = world.cut(leg).unwrap());
    world.run(300);
    let on_roof = |impact: &&tornado_sim::Impact| impact.struck.part == Some(Part::Truss) && !impact.struck.loose;
    assert!(world.impacts().iter().find(on_roof).is_some_and(|impact| impact.position[1] > 2.4));
    assert!(world.damage()[1].hits > 0);
}

#[test]
fn a_kinematic_car_ploughs_on_and_reports_what_it_took() {
    let car = "[[bodies]]\nsides = [1.8, 1.4, 4.5]\nkinematic = true\ntag = 7\nat = [0, 0.8, -10]\n";
    let lying = sticks(&[[[-0.5, 0.5, -6.0], [0.5, 0.5, -6.0]]], 0.1, 0, "heavy");
    let ball = body([0.0, 1.2, -6.0], [0.0; 3], 20.0, 0.3, "");
    let mut world = after(&format!("gravity = 0\n{HEAVY}{}{car}{ball}", lying.toml()), 0);
    world.move_body(0, [0.0, 0.8, -5.0], [0.0, 0.0, 0.0, 1.0], 1.0).unwrap();
    world.run(50);
    let (car, pushed) = (
        world.body(0).unwrap(),
        80.0 * world.fragments().next().unwrap().velocity[2] + 20.0 * world.body(1).unwrap().velocity[2],
    );
    assert!((car.position[2] + 5.0).abs() < 1e-3 && (car.tag, car.extents) == (7, [1.8, 1.4, 4.5]), "{car:?}");
    assert!(
        pushed > 490.0 && (world.impulse_on(0)[2] + pushed).abs() < 0.05 * pushed,
        "{:?}, {pushed}",
        world.impulse_on(0)
    );

    let mut resumed = World::from_snapshot(&world.snapshot(), &plain()).unwrap();
    let mut replayed = World::new(&world.take().unwrap()).unwrap();
    for (world, ticks) in [(&mut world, 10), (&mut resumed, 10), (&mut replayed, 60)] {
        world.run(ticks);
    }
    assert!(resumed.bodies().eq(world.bodies()) && replayed.hash() == world.hash());
}

#[test]
fn a_box_is_placed_pushed_and_lies_on_its_own_side() {
    let mut world = after("[[bodies]]\nsides = [2, 0.5, 1]\nmass = 10\ndamping = 0", 100);
    assert!((world.body(0).unwrap().position[1] - 0.25).abs() < 0.01);
    world.set_body_pose(0, [5.0, 9.0, 0.0], [0.0, 0.0, 0.0, 2.0]).unwrap();
    world.set_body_velocity(0, [1.0, 0.0, 0.0], [0.0; 3]).unwrap();
    world.apply_impulse(0, [0.0, 0.0, 30.0], Some([4.0, 9.0, 0.0])).unwrap();
    let pushed = world.body(0).unwrap();
    assert!(
        pushed.position == [5.0, 9.0, 0.0]
            && pushed.awake
            && Vec3::from(pushed.velocity).distance(Vec3::new(1.0, 0.0, 3.0)) < 1e-4
    );
    assert!((pushed.spin[1] - 30.0 / (10.0 * 5.0 / 12.0)).abs() < 0.01, "{pushed:?}");
    assert!(
        world.apply_impulse(0, [f32::NAN; 3], None).is_err() && world.set_body_pose(0, [0.0; 3], [0.0; 4]).is_err()
    );
    assert!(world.move_body(9, [0.0; 3], [0.0, 0.0, 0.0, 1.0], 1.0).is_err());
}

fn storm(houses: usize) -> String {
    let house = |index: usize| format!("{HOUSE}at = [{}, 0, {}]\n", 20 * (index / 2), 26 * (index % 2));
    let path = "path = { kind = 'waypoints', points = [[-40, 0], [400, 0]], speed = 15 }";
    let tornado =
        format!("[[tornado]]\nmodel = 'vortex'\nef = 4\ncore_radius = 20\nfunnel = {{ cubes = 0 }}\n{path}\n");
    format!("{tornado}[[key]]\nat = 8\nremove = 'tornado.0'\n{}", String::from_iter((0..houses).map(house)))
}

#[test]
fn a_storm_throws_debris_at_the_neighbours_and_all_of_it_sleeps_within_a_minute() {
    let mut world = after(&storm(3), 400);
    assert!(world.damage().iter().filter(|house| house.hits > 0).count() >= 2);
    assert!(world.fragments().any(|it| it.position[1] > 50.0));
    world.run(3000);
    assert_eq!(world.counts().awake_bars, 0, "{:?}", Vec::from_iter(world.fragments().filter(|it| it.awake).take(4)));
    let fragments: Vec<Fragment> = world.fragments().collect();
    assert!(fragments.iter().all(|it| (0.0..8.0).contains(&it.position[1])));
    let wholes = std::collections::BTreeSet::from_iter(fragments.iter().map(|it| it.id.bar()));
    assert!(wholes.len() + 10 < fragments.len(), "hardly any have snapped or torn in two");
}

#[test]
fn a_street_sleeps_although_a_gable_lands_astride_a_wall() {
    let path = "path = { kind = 'waypoints', points = [[-90, 0], [400, 0]], speed = 15 }";
    let tornado = format!("[[tornado]]\nmodel = 'vortex'\nef = 4\ncore_radius = 20\nfunnel.cubes = 0\n{path}\n");
    let houses =
        String::from_iter((0..12).map(|it| format!("{HOUSE}at = [{}, 0, {}]\n", 20 * (it / 3), 26 * (it % 3))));
    let world = after(&format!("seed = 3\n{tornado}{houses}[[key]]\nat = 18\nremove = 'tornado.0'"), 3500);
    assert!(world.fragments().len() > 1000);
    assert_eq!(world.counts().awake_bars, 0);
}

#[test]
fn debris_has_the_same_bits_on_any_threads_and_through_snapshots_and_rollback() {
    let scene = scene(&format!("{}{}", storm(2), body([5.0, 0.5, 9.0], [0.0; 3], 30.0, 1.0, "")));
    let mut world = World::with_options(&scene, &options(2, Simd::Auto)).unwrap();
    world.run(170);
    let (snapshot, checkpoint) = (world.snapshot(), world.checkpoint());
    world.run(40);
    let wanted = (world.hash(), world.counts());
    assert!(world.fragments().len() > 100 && !world.impacts().is_empty());

    let mut reference = World::with_options(&scene, &plain()).unwrap();
    let mut resumed = World::from_snapshot(&snapshot, &options(1, Simd::Off)).unwrap();
    world.restore(&checkpoint).unwrap();
    for (world, ticks) in [(&mut reference, 210), (&mut resumed, 40), (&mut world, 40)] {
        world.run(ticks);
        assert_eq!((world.hash(), world.counts()), wanted);
    }
    assert!(resumed.fragments().eq(world.fragments()) && resumed.damage() == world.damage());
}

/// How far from the law of Lin, Holmes and Letchford the speed of a thing is, on average, as it flies off in a steady
/// wind. `drag` is that law's coefficient times the thing's area.
fn misfit(structure: &str, drag: f64) -> f64 {
    let wind = "model = 'vortex'\npeak_speed = 40\ncore_radius = 10000\ninflow = 0\ngusts = 0\nfade_in = 0\nground_layer = 0.001";
    let wind =
        format!("[[tornado]]\n{wind}\nfunnel = {{ cubes = 0 }}\npath = {{ kind = 'still', centre = [0, -10000] }}");
    let mut ratios = Vec::new();
    for yaw in [15, 45, 75, 110] {
        let mut world = after(&format!("{structure}at = [0, 300, 0]\nyaw = {yaw}\n{wind}"), 0);
        let mean = |world: &World, of: &dyn Fn(&Fragment) -> f64| {
            world.fragments().map(|it| f64::from(it.mass) * of(&it)).sum::<f64>()
                / world.fragments().map(|it| f64::from(it.mass)).sum::<f64>()
        };
        let (start, mass) =
            (mean(&world, &|it| it.position[0]), world.fragments().map(|it| f64::from(it.mass)).sum::<f64>());
        for _ in 0..4 {
            world.run(25);
            let (gone, speed) = (mean(&world, &|it| it.position[0]) - start, mean(&world, &|it| it.velocity[0].into()));
            ratios.push(speed.abs() / (40.0 * (1.0 - (-(1.2 * drag * gone.abs() / mass).sqrt()).exp())));
        }
    }
    ratios.iter().sum::<f64>() / ratios.len() as f64 - 1.0
}

#[test]
fn plates_and_rods_fly_by_the_published_law() {
    let rod = sticks(&[[[-1.0, -0.66, 0.0], [1.0, 0.66, 0.0]]], 0.06, 0, "timber");
    let corners = "v 0 0 0\nv 1.2 0 0\nv 1.2 0.96 0.72\nv 0 0.96 0.72\nf 1 2 3 4\n";
    let file = tempfile::Builder::new().suffix(".obj").tempfile().unwrap();
    std::fs::write(&file, corners).unwrap();
    let keys = "panels = true\npanel_mass = 8\npanel_strength = 1e6\nanchors = -1\nbrace = false\nthickness = 0.005";
    let plate = format!("[[structure]]\nkind = 'mesh'\nfile = '{}'\n{keys}\n", file.path().display());
    let misfits = [misfit(&rod.toml(), 0.801 * 2.4 * 0.06), misfit(&plate, 0.911 * 1.44)];
    assert!(misfits.iter().all(|misfit| misfit.abs() < 0.12), "{misfits:?}");
}

/// The momentum and the kinetic energy of the fragments, and of the bodies without their spin.
fn totals(world: &World) -> (Vec3, f32) {
    let spinning = world.fragments().map(|it| {
        let (spin, squares) =
            (Quat::from_array(it.rotation).inverse() * Vec3::from(it.spin), Vec3::from(it.extents).powf(2.0));
        0.5 * it.mass * (spin * spin).dot(squares.element_sum() - squares) / 12.0
    });
    let all = world.fragments().map(|it| (it.mass, it.velocity)).chain(world.bodies().map(|it| (it.mass, it.velocity)));
    all.fold((Vec3::ZERO, spinning.sum()), |(momentum, energy), (mass, velocity)| {
        (momentum + Vec3::from(velocity) * mass, energy + 0.5 * mass * Vec3::from(velocity).length_squared())
    })
}

fn direction() -> impl Strategy<Value = DVec3> {
    [-1.0..1.0, -1.0..1.0, -1.0..1.0].prop_filter_map("too short", |parts| DVec3::from(parts).try_normalize())
}

fn stick(centre: DVec3, half: DVec3) -> [[f64; 3]; 2] {
    [(centre - half).into(), (centre + half).into()]
}

/// Sends what is at `place` off with a velocity.
fn launch(world: &mut World, place: DVec3, velocity: DVec3) {
    world.strike((place - velocity.normalize() * 0.01).into(), 0.1, velocity.length() / 0.9).unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_blow_keeps_momentum_gains_no_energy_and_does_not_miss(
        (way, along, other) in (direction(), direction(), direction()),
        (speed, thickness, mass, off_centre) in (3.0..100.0f64, 0.03..0.2f64, 1.0..300.0f64, -0.7..0.7f64),
        shape in prop::sample::select(vec!["cube", "sphere", "cylinder", "capsule", "hull", "timber"]),
        material in prop::sample::select(vec!["heavy", "timber"]),
    ) {
        let target = DVec3::new(0.0, 50.0, 0.0);
        let start = target + along * off_centre - way * 3.0;
        let mut segments = vec![stick(target, along)];
        segments.extend((shape == "timber").then(|| stick(start, other * 0.8)));
        let tables = sticks(&segments, thickness, 0, material);
        let striker = body(start.into(), (way * speed).into(), mass, 0.3, &format!("shape = '{shape}'\n{}", if shape == "hull" { GEM } else { "" }));
        let mut world = after(&format!("gravity = 0\n{HEAVY}{}{}", tables.toml(), if shape == "timber" { "" } else { &striker }), 0);
        if shape == "timber" {
            launch(&mut world, start, way * speed);
        }
        let (momentum, energy) = totals(&world);
        world.run((4.0 / speed / 0.02) as u64 + 3);
        let (now, left) = totals(&world);
        prop_assert!(now.distance(momentum) < 0.005 * momentum.length(), "{momentum} became {now}");
        prop_assert!(left < 1.001 * energy, "{energy} J became {left} J");
        prop_assert!(Vec3::from(world.fragments().next().unwrap().velocity).length() > 1e-4, "it passed through");
    }

    #[test]
    fn nothing_tunnels_through_a_thin_wall_a_strong_panel_or_the_ground(
        (aim, along) in (direction(), direction()),
        (speed, thickness, length) in (20.0..100.0f64, 0.02..0.2f64, 0.2..1.5f64),
        obstacle in 0..3,
    ) {
        let (start, way) = (DVec3::new(0.0, 9.0, -3.0), (DVec3::Z + aim * 0.6).normalize());
        let vertices = "v -20 0 0\nv 20 0 0\nv 20 20 0\nv -20 20 0\nf 1 2 3 4\n";
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("panel.obj"), vertices).unwrap();
        let (obstacle, way) = match obstacle {
            0 => ("[[wall]]\nsize = [200, 200, 0.02]".into(), way),
            1 => {
                let keys = "panels = true\npanel_mass = 10000\npanel_strength = 1e7\nanchors = 99\nmaterial = 'heavy'";
                (format!("[[structure]]\nkind = 'mesh'\nfile = '{}'\n{keys}", folder.path().join("panel.obj").display()), way)
            }
            _ => ("[ground]\nheights = [[0, 3, 0], [2, 0, 4], [0, 5, 1]]\nsize = [20, 20]\nlifts = false".into(), DVec3::new(way.x, -way.z, way.y)),
        };
        let tables = sticks(&[stick(start, along * length)], thickness, 0, "timber");
        let mut world = after(&format!("gravity = 0\n{HEAVY}{}{obstacle}", tables.toml()), 0);
        launch(&mut world, start, way * speed);
        for _ in 0..30 {
            world.step();
            for [x, y, z] in world.fragments().map(|timber| timber.position) {
                let is_past_the_edge = x.abs() > 19.0 || y > 19.0;
                prop_assert!(y >= world.ground_height([x, z]) && (z < 0.0 || world.ground().is_some() || is_past_the_edge), "{x} {y} {z}");
            }
        }
    }
}
