//! Debris in a storm, where it does without most of its contacts.

use crate::{HILLS, common, scene, storm, world};
use glam::{DVec3, Mat3, Quat, Vec3};
use tornado_sim::{ColliderId, Fragment, Simd, World};

fn lowest_corner(world: &World, fragment: &Fragment) -> f64 {
    let axes = Mat3::from_quat(Quat::from_array(fragment.rotation));
    let corner = |bits: u32| {
        let signs = Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
        let at = DVec3::from(fragment.position) + (axes * (signs * Vec3::from(fragment.extents))).as_dvec3();
        at.y - world.ground_height([at.x, at.z])
    };
    (0..8).map(corner).fold(f64::MAX, f64::min)
}

#[test]
fn it_has_the_same_bits_on_any_lanes_and_threads_and_from_any_snapshot_even_on_hills_and_far_from_zero() {
    let driven = "bodies = [{ sides = [4, 1.2, 2], at = [30, 1, 10], mass = 1500 }]\nwall = [{ at = [20, 0, -20], size = [30, 3, 1] }]";
    for text in [storm(0.0, &format!("{HILLS}\n{driven}")), storm(3e6, "")] {
        let mut plain = World::with_options(&scene(&text), &common::plain()).unwrap();
        let levels = Simd::available().into_iter().map(|simd| common::options(2, simd));
        let mut others = Vec::from_iter(levels.map(|options| World::with_options(&scene(&text), &options).unwrap()));
        for _ in 0..7 {
            others[0] = World::from_snapshot(&plain.snapshot(), &common::options(1, Simd::Auto)).unwrap();
            plain.run(67);
            others.iter_mut().for_each(|other| other.run(67));
            assert!(
                others.iter().all(|other| other.hash() == plain.hash() && other.impacts() == plain.impacts()),
                "at {}",
                plain.ticks()
            );
        }
        assert!(plain.fragments().len() > 300);
    }
}

/// Idle threads examine the next tick's houses ahead of time, and none of that may outlast a change.
#[test]
fn changes_between_ticks_have_the_same_outcome_on_any_threads() {
    let text =
        storm(0.0, "").replace("structure = [", "structure = [{ kind = 'suburb', houses = 12, at = [20, 0, 70] }, ");
    let text = text.replace("core_radius = 18", "core_radius = 45").replacen("'house',", "'house', id = 'first',", 1);
    let mut worlds =
        [1, 2, 3].map(|threads| World::with_options(&scene(&text), &common::options(threads, Simd::Auto)).unwrap());
    let mut saved = Vec::new();
    for tick in 0..400 {
        for world in &mut worlds {
            match tick % 40 {
                3 => world.set("gravity", if tick % 80 < 40 { "3" } else { "12" }).unwrap(),
                8 => world.set("tornado.0.clockwise", if tick % 80 < 40 { "true" } else { "false" }).unwrap(),
                13 => world.hold("first").unwrap(),
                18 => world.release("first").unwrap(),
                23 => world.strike([f64::from(tick) / 8.0, 2.0, 0.0], 8.0, 30.0).unwrap(),
                28 => saved = world.checkpoint(),
                33 => world.restore(&saved).unwrap(),
                _ => {}
            }
            world.step();
        }
        let [one, others @ ..] = &worlds;
        assert!(others.iter().all(|other| other.breaks() == one.breaks()), "at {tick}");
    }
    assert!(worlds.iter().all(|world| world.hash() == worlds[0].hash()));
    assert!(worlds[0].fragments().len() > 1000);
}

#[test]
fn it_stays_above_the_ground_moves_without_jumps_and_comes_to_rest_on_something() {
    for ground in ["", HILLS] {
        let mut world = world(&storm(0.0, ground));
        for _ in 0..450 {
            let before = Vec::from_iter(world.fragments().map(|it| (it.id, it.position, it.cluster_size)));
            world.step();
            for (now, (id, position, joined)) in world.fragments().zip(before) {
                assert!(
                    now.id != id || now.cluster_size != joined || common::distance(now.previous, position) < 0.3,
                    "{now:?}"
                );
                let [x, y, z] = now.position;
                assert!(now.cluster_size > 1 || y >= world.ground_height([x, z]) - 0.01, "{now:?}");
            }
        }
        world.run(200);
        world.remove_tornado(0).unwrap();
        world.run(1500);
        assert_eq!(world.counts().awake_bars, 0);
        let heights =
            Vec::from_iter(world.fragments().filter(|it| it.cluster_size == 1).map(|it| lowest_corner(&world, &it)));
        let share =
            |is: fn(f64) -> bool| heights.iter().filter(|&&height| is(height)).count() as f64 / heights.len() as f64;
        assert!(share(|height| height < -0.25) < 0.02 && share(|height| height < 0.3) > 0.85, "{heights:?}");
    }
}

#[test]
fn trunks_that_keep_a_limb_come_to_rest() {
    let tree = |it: i32| format!("{{ kind = 'tree', at = [{}, 0, {}] }}", it / 5 * 9, it % 5 * 9 - 18);
    let (trees, storm) = (Vec::from_iter((0..30).map(tree)).join(", "), storm(0.0, ""));
    let tornado = &storm[storm.find("[[tornado]]").unwrap()..];
    for seed in 1..=8 {
        let mut world = world(&format!("seed = {seed}\nstructure = [{trees}]\n{tornado}"));
        world.run(500);
        world.remove_tornado(0).unwrap();
        world.run(1500);
        assert!(world.fragments().any(|it| (2..5).contains(&it.cluster_size)));
        assert_eq!(world.fragments().find(|it| it.awake), None, "seed {seed}");
    }
}

#[test]
fn a_gale_pins_it_against_a_wall_until_the_wind_drops() {
    let mut world = world(
        "structure = [{ kind = 'house', bolted = true }]\nwall = [{ at = [30, 0, 0], size = [0.2, 60, 400] }]\n\
         tornado = [{ model = 'straight', speed = 85, toward = 90, lulls = 0 }]",
    );
    world.run(700);
    assert!(world.impacts().iter().any(|impact| impact.struck.id == ColliderId::Wall(0) && impact.speed > 10.0));
    assert!(world.fragments().filter(|it| it.position[0] > 27.0).count() > 60);
    assert!(world.fragments().all(|it| it.position[0] < 30.0 || it.position[1] > 60.0 || it.cluster_size > 1));
    world.remove_tornado(0).unwrap();
    world.run(1500);
    assert!(world.counts().awake_bars == 0 && world.fragments().all(|it| it.position[1] < 5.0));
}

#[test]
fn it_does_about_the_damage_that_exact_debris_does() {
    let [exact, windborne] = [true, false].map(|is_exact| {
        let degrees = (1..=4).flat_map(|seed| {
            let mut world = world(&storm(0.0, &format!("seed = {seed}\nsolver.exact_debris = {is_exact}")));
            world.run(500);
            world.damage().into_iter().filter_map(|damage| damage.degree)
        });
        degrees.map(f64::from).sum::<f64>()
    });
    assert!(exact > 60.0 && (windborne / exact - 1.0).abs() < 0.12, "{windborne} against {exact}");
}

#[test]
fn rays_find_it_in_the_air_and_at_rest() {
    let mut world = world(&storm(0.0, ""));
    for ticks in [300, 700] {
        world.run(ticks);
        for fragment in world.fragments().step_by(7) {
            let (from, id) = (DVec3::from(fragment.position) + DVec3::new(30.0, 40.0, 0.0), fragment.collider.id);
            assert!(
                world.cast_ray(from.into(), [-3.0, -4.0, 0.0], 51.0, |it| it.id == id).unwrap().is_some(),
                "{fragment:?}"
            );
        }
    }
}

#[test]
fn beyond_the_max_debris_pieces_lodge_and_under_it_nothing_changes() {
    let [free, roomy, tight] = ["", "solver.max_debris = 1000000", "solver.max_debris = 100"].map(|limit| {
        let mut world = world(&storm(0.0, limit));
        world.run(350);
        (world.counts().awake_bars, world.counts().breaks)
    });
    assert!(roomy == free && 0 < tight.0 && 4 * tight.0 < 3 * free.0, "{free:?} {roomy:?} {tight:?}");
}
