//! In version 2, bodies roll, fall and bounce as physics says. In any version, a crowd of them has a bounded cost.

mod common;

use common::options;
use proptest::prelude::*;
use tornado_sim::{Body, Scene, Simd, World, scene::Bodies};

const SHAPES: [&str; 4] = ["cube", "sphere", "cylinder", "capsule"];
/// Each has its top at y = 2 or y = 0.
const GROUNDS: [(&str, f64); 4] = [
    ("", 0.0),
    ("floor = {}", 0.0),
    ("wall = [{ size = [60, 2, 60] }]", 2.0),
    ("ground = { heights = [[0, 0, 0], [0, 0, 0], [0, 0, 0]] }", 0.0),
];
const UNDAMPED: &str = "damping = 0\nangular_damping = 0";

fn open(toml: &str) -> tornado_sim::Result<World> {
    World::with_options(&Scene::from_toml(&format!("version = 2\n{toml}"))?, &options(1, Simd::Auto))
}

fn after(ticks: u64, toml: &str) -> World {
    let mut world = open(toml).unwrap();
    world.run(ticks);
    world
}

fn first(world: &World) -> Body {
    world.bodies().next().unwrap()
}

/// The first body, after each of so many ticks.
fn trace(ticks: usize, toml: &str) -> Vec<Body> {
    let mut world = open(toml).unwrap();
    let step = |_| {
        world.step();
        first(&world)
    };
    (0..ticks).map(step).collect()
}

/// The share of its speed with which a body that is dropped flat leaves the ground, and its spin then.
fn first_bounce(shape: &str, (ground, top): (&str, f64), drop: f64, restitution: f64) -> (f64, f32) {
    let at = [1.3, top + 0.15 + drop, 0.4];
    let toml =
        format!("{ground}\n[[bodies]]\nshape = '{shape}'\nat = {at:?}\nrestitution = {restitution:?}\n{UNDAMPED}");
    let rising = trace(110, &toml).into_iter().find(|body| body.velocity[1] > 0.0);
    rising.map_or((0.0, 0.0), |body| {
        let spin = body.spin.iter().map(|part| part * part).sum::<f32>().sqrt();
        (f64::from(body.velocity[1]) / (2.0 * 9.81 * drop).sqrt(), spin)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: proptest::test_runner::RngSeed::Fixed(6), ..Default::default() })]

    #[test]
    fn any_shape_keeps_its_share_of_the_speed_on_any_ground(
        shape in 0..4usize, ground in 0..4usize, drop in 0.5..20.0f64, restitution in 0.2..1.0f64,
    ) {
        let (share, spin) = first_bounce(SHAPES[shape], GROUNDS[ground], drop, restitution);
        prop_assert!((share - restitution).abs() < 0.05, "it kept {share}, and spins at {spin}");
    }

    #[test]
    fn a_tumbling_body_never_rises_higher_than_its_energy_allows(
        shape in 0..4usize, ground in 0..4usize, drop in 0.5..6.0f64, speed in 0.0..3.0f64, restitution in 0.5..1.3f64,
    ) {
        let ((ground, top), restitution) = (GROUNDS[ground], restitution.min(1.0));
        let keys = format!("at = [0, {}, 0]\nvelocity = [{speed:?}, 0, 0.3]\nrestitution = {restitution:?}", top + drop);
        let energy = |body: &Body| {
            body.position[1] - top + body.velocity.iter().map(|&part| f64::from(part * part)).sum::<f64>() / 19.62
        };
        let bodies = trace(300, &format!("{ground}\n[[bodies]]\nshape = '{}'\n{keys}\n{UNDAMPED}", SHAPES[shape]));
        let most = bodies.iter().map(energy).fold(0.0, f64::max);
        prop_assert!(most < energy(&bodies[0]) * 1.02 + 0.08, "from {} to {most}", energy(&bodies[0]));
    }
}

#[test]
fn no_cube_lands_dead_on_a_floor() {
    for step in 0..200 {
        let drop = 4.852 + 0.001 * f64::from(step);
        let (share, spin) = first_bounce("cube", GROUNDS[1], drop, 0.8);
        assert!((share - 0.8).abs() < 0.03 && spin < 1.0, "from {drop} m it kept {share}, and spins at {spin}");
    }
}

#[test]
fn two_balls_part_at_their_mean_restitution_and_keep_their_momentum() {
    let ball = |keys: &str| format!("[[bodies]]\nshape = 'sphere'\n{UNDAMPED}\n{keys}\n");
    let balls = ball("at = [0, 5, 0]\nvelocity = [2, 0, 0]\nrestitution = 1") + &ball("at = [1, 5, 0]\nmass = 3");
    let world = after(50, &format!("gravity = 0\n{balls}"));
    let [light, heavy] = [0, 1].map(|id| world.body(id).unwrap().velocity[0]);
    assert!((heavy - light - 1.0).abs() < 0.02 && (light + 3.0 * heavy - 2.0).abs() < 1e-3, "{light} and {heavy}");
}

#[test]
fn a_bouncy_heap_comes_to_rest_and_resumes_to_the_bit() {
    let grid = |shape| format!("[[bodies]]\nshape = '{shape}'\ngrid = [2, 4, 2]\nscatter = 0.1\nrestitution = 0.7\n");
    let mut world = after(45, &(grid("cube") + "at = [0, 5, 0]\n" + &grid("cube")));
    let mut resumed = World::from_snapshot(&world.snapshot(), &options(2, Simd::Off)).unwrap();
    world.run(900);
    resumed.run(900);
    assert_eq!((world.hash(), world.counts().awake_bodies), (resumed.hash(), 0));
}

#[test]
fn a_skidding_ball_rolls_on_at_five_sevenths_of_its_speed() {
    for (size, speed) in [(0.3, 20.0), (0.05, 10.0), (2.0, 60.0), (0.3, 60.0), (0.3, 0.08)] {
        let keys = format!("size = {size}\nat = [0, {}, 0]\nvelocity = [{speed}, 0, 0]", size / 2.0);
        let balls = trace(400, &format!("[[bodies]]\nshape = 'sphere'\n{keys}\n{UNDAMPED}"));
        let (told, moved) = (f64::from(balls[399].velocity[0]), balls[399].position[0] - balls[349].position[0]);
        let is_right = |found: f64| (found / speed - 5.0 / 7.0).abs() < 0.03;
        assert!(is_right(told) && is_right(moved), "a ball of {size} m at {speed} m/s: {told} and {moved}");
    }
}

#[test]
fn a_slow_fall_reaches_the_ground_and_sleeps_there() {
    for (gravity, damping) in [(0.2, 0.3), (0.02, 0.3), (9.81, 200.0), (1.0, 30.0)] {
        for shape in SHAPES {
            let keys = format!("shape = '{shape}'\nat = [0, 1, 0]\ndamping = {damping:?}");
            let body = first(&after(5000, &format!("gravity = {gravity}\n[[bodies]]\n{keys}")));
            assert!(body.position[1] < 0.16 && !body.awake, "gravity {gravity}, damping {damping}: {body:?}");
        }
    }
    let high = first(&after(500, "gravity = 0.005\n[[bodies]]\nat = [0, 2000, 0]\ndamping = 0"));
    assert!(high.awake && high.position[1] < 1999.9, "{high:?}");
}

#[test]
fn with_no_gravity_a_drift_goes_on_and_only_a_still_body_sleeps() {
    let mut world = open("bodies = [{ velocity = [0.01, 0, 0], damping = 0 }, { at = [0, 9, 0] }]").unwrap();
    world.set("gravity", "0").unwrap();
    world.run(500);
    assert!((first(&world).position[0] - 0.1).abs() < 1e-3 && !world.body(1).unwrap().awake);
}

#[test]
fn a_crowd_is_refused_at_once_however_it_is_written() {
    let times = format!("[[bodies]]\ntimes = {:?}", [0; 1500]);
    for toml in [
        "[[bodies]]\ngrid = [12, 12, 12]\nsize = 1\nspacing = 0.05",
        "[[bodies]]\ngrid = [12, 12, 12]\nsize = 0.01\nspacing = 0.01",
        "[[bodies]]\ngrid = [1, 1, 1500]\nspacing = 0.001\nscatter = 0.1",
        &"[[bodies]]\nshape = 'capsule'\n".repeat(2000),
        &times,
    ] {
        let error = open(toml).map(drop).unwrap_err().to_string();
        assert!(error.contains("`bodies.") && error.contains("inside one another"), "{error}");
    }
}

#[test]
fn a_small_crowd_and_a_tight_grid_are_dropped_and_their_pairs_take_memory() {
    let [apart, tight, crowd] = [(12, 2.0), (12, 1.0), (6, 0.0)].map(|(side, spacing)| {
        let world = open(&format!("[[bodies]]\ngrid = {:?}\nsize = 1\nspacing = {spacing:?}", [side; 3])).unwrap();
        assert_eq!(world.counts().bodies, side * side * side);
        world.memory_bytes()
    });
    assert!(apart > 1728 * 1000 && tight > 5 * apart && crowd > 216 * 215 / 2 * 1000);
}

#[test]
fn a_crowded_call_is_refused_and_a_crowded_timed_drop_is_noted() {
    let mut world =
        open("[[bodies]]\ngrid = [9, 9, 9]\nspacing = 0\ntimes = [0.1]\n[[bodies]]\ntimes = [0.1]").unwrap();
    assert!(world.drop_bodies(0).unwrap_err().to_string().contains("inside one another"));
    world.run(5);
    assert!(world.counts().bodies == 1 && world.notices()[0].text.contains("`bodies.0` was not dropped"));
    let added = (0..2000).take_while(|_| world.add_bodies(&Bodies::default()).is_ok()).count();
    assert!((300..400).contains(&added) && world.counts().bodies == added as u64 + 1, "{added}");
    (0..=added as u64).for_each(|id| world.remove_body(id).unwrap());
    (0..300).for_each(|_| _ = world.add_bodies(&Bodies::default()).unwrap());
}

#[test]
fn bodies_that_all_meet_in_one_tick_are_thinned_out_with_a_notice() {
    let aimed = |index: i32| {
        let from = [index % 12 - 6, index / 12 % 12 - 6, index / 144 - 6].map(f64::from);
        let (at, velocity) = ([from[0], from[1] + 50.0, from[2]], from.map(|part| -50.0 * part * 0.5));
        format!("[[bodies]]\nshape = 'sphere'\ndamping = 0\nsize = 0.25\nat = {at:?}\nvelocity = {velocity:?}\n")
    };
    let world = after(2, &format!("gravity = 0\n{}", (0..1728).map(aimed).collect::<String>()));
    assert!((300..400).contains(&world.counts().bodies), "{:?}", world.counts());
    assert!(world.notices()[0].text.contains("crowded into one another"));
}
