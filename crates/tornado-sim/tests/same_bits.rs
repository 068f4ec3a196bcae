//! The fast solver gives the bits of the plain one, on any threads and at any lane width.

mod common;

use common::{Tables, options, plain, scene};
use proptest::{
    collection::vec,
    prelude::*,
    test_runner::{RngSeed, TestRunner},
};
use std::cell::Cell;
use tornado_sim::{Scene, Simd, World};

/// Steps the plain solver beside every fast one, and returns the plain world. `changes` are made after each stretch.
fn assert_same_bits(scene: &Scene, stretches: &[(u64, Option<(&str, &str)>)]) -> World {
    let mut plain = World::with_options(scene, &plain()).unwrap();
    let ways = Simd::available().into_iter().zip([1, 3, 2, 5]);
    let mut fast: Vec<World> = ways.map(|(simd, n)| World::with_options(scene, &options(n, simd)).unwrap()).collect();
    for &(ticks, change) in stretches {
        plain.run(ticks);
        for world in &mut fast {
            world.run(ticks);
            let way = format!("{} on {} threads by tick {}", world.simd(), world.threads(), world.ticks());
            assert!(world.breaks() == plain.breaks(), "other breaks with {way}");
            assert_eq!((world.counts(), world.hash()), (plain.counts(), plain.hash()), "with {way}");
            assert!(world.bars().eq(plain.bars()), "other bars with {way}");
        }
        if let Some((key, value)) = change {
            fast.iter_mut().chain([&mut plain]).for_each(|world| world.set(key, value).unwrap());
        }
    }
    plain
}

type Model = (Vec<([f64; 3], bool)>, Vec<[usize; 2]>);

/// Any graph at all, with repeated bars, coincident points and bars between anchors.
fn model() -> impl Strategy<Value = Model> {
    let point = ((0..5, 0..6, 0..5), prop::bool::weighted(0.2));
    let point = point.prop_map(|((x, y, z), anchored)| ([x, y, z].map(f64::from), anchored));
    vec(point, 2..14).prop_flat_map(|points| {
        let count = points.len();
        (Just(points), vec((0..count, 1..count).prop_map(move |(a, step)| [a, (a + step) % count]), 1..40))
    })
}

/// Copies of each model at different sizes, on both sides of a line between origins, with their bars interleaved.
fn district(models: &[(Model, usize)]) -> Tables {
    let (mut points, mut bars) = (Vec::new(), Vec::new());
    for (row, ((own_points, own_bars), copies)) in models.iter().enumerate() {
        for copy in 0..*copies {
            let (first, size, x, z) = (points.len(), 1.0 + copy as f64 / 50.0, copy as f64 * 4.0, row as f64 * 7.0);
            points.extend(own_points.iter().map(|&(at, fixed)| ([at[0] * size + x, at[1] * size, at[2] + z], fixed)));
            bars.extend(own_bars.iter().enumerate().map(|(rank, ends)| (rank, ends.map(|end| first + end))));
        }
    }
    bars.sort_by_key(|&(rank, _)| rank);
    Tables::new(&points, &bars.into_iter().map(|(_, ends)| ends).collect::<Vec<_>>())
}

/// Runs `check` on seeded cases. It returns how many joints broke, which in most cases must be some: the solvers are
/// likeliest to part there.
fn on_cases<S: Strategy>(cases: u32, seed: u64, strategy: S, check: impl Fn(S::Value) -> u64) {
    let config =
        ProptestConfig { cases, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Default::default() };
    let broken = Cell::new(0);
    let outcome = TestRunner::new(config).run(&strategy, |case| {
        broken.set(broken.get() + u32::from(check(case) > 0));
        Ok(())
    });
    outcome.unwrap();
    assert!(4 * broken.get() >= 3 * cases, "something broke in only {} cases of {cases}", broken.get());
}

#[test]
fn on_random_structures() {
    let cases = (vec((model(), 1..24usize), 1..5), 0..1000, any::<bool>(), prop::bool::weighted(0.8), 1..=2);
    on_cases(40, 1, cases, |(models, seed, uproot, sleep, version)| {
        let tables = district(&models);
        let mut scene = scene(&format!(
            "seed = {seed}\nsleep = {sleep}\nsolver = {{ break_stretch = 0.1, uproot = {uproot} }}
            [[tornado]]\nfade_in = 0\nreach = 12\nstrength = 90\nfunnel.cubes = 20
            path = {{ kind = 'waypoints', points = [[-10, 5], [120, 15]], speed = 15, loop = true }}
            [[tornado]]\nreach = 6\npath = {{ size = 10, period = 6 }}\nfunnel.cubes = 0\n{}",
            tables.toml()
        ));
        scene.version = version as u32;
        let stretches =
            [(3, None), (390, Some(("tornado.0.reach", "20"))), (230, Some(("gravity", "14"))), (250, None)];
        assert_same_bits(&scene, &stretches).counts().breaks
    });
}

#[test]
fn on_random_structures_under_the_physical_solver() {
    on_cases(8, 2, (vec((model(), 1..20usize), 1..4), 5..7), |(models, substeps)| {
        let tables = district(&models);
        let scene = scene(&format!(
            "solver = {{ kind = 'physical', substeps = {substeps} }}
            material = [{{ name = 'chalk', density = 2000, modulus = 1e9, tensile_strength = 2e5 }}]
            [[tornado]]\nfade_in = 0\nreach = 12\nstrength = 900\nfunnel.cubes = 0
            path = {{ kind = 'waypoints', points = [[-10, 5], [120, 15]], speed = 15, loop = true }}\n{}material = 'chalk'",
            tables.toml()
        ));
        assert_same_bits(&scene, &[(3, None), (390, Some(("gravity", "14"))), (250, None)]).counts().breaks
    });
}

/// Two vortices that overlap each other and a swirl, over bars and bodies, with each profile in turn.
#[test]
fn in_vortices_under_both_solvers() {
    for solver in ["verlet", "physical"] {
        let scene = scene(&format!(
            "solver.kind = '{solver}'
            [[tornado]]\nmodel = 'vortex'\nef = 5\ncore_radius = 6\nfade_in = 0.2\nfunnel.cubes = 40
            path = {{ kind = 'waypoints', points = [[-50, 0], [200, 20]], speed = 25 }}
            [[tornado]]\nmodel = 'vortex'\npeak_speed = 70\ncore_radius = 4\nclockwise = true\nfunnel.cubes = 0
            [[tornado]]\nreach = 10\nfade_in = 0\npath.size = 10\nfunnel.cubes = 0
            [[structure]]\nkind = 'town'\ntowers = 4\nlitter = 60
            [[bodies]]\nshape = 'capsule'\nsize = 0.5\ngrid = [3, 1, 3]\nat = [-20, 1, 0]"
        ));
        let profile = |name| Some(("tornado.0.profile", name));
        let world = assert_same_bits(&scene, &[(70, profile("rankine")), (50, profile("burgers-rott")), (80, None)]);
        assert!(world.counts().breaks > 0);
        assert!(world.bars().any(|bar| common::distance(bar.ends[0], bar.start[0]) > 20.0));
    }
}

#[test]
fn where_winds_of_every_model_overlap() {
    on_cases(8, 4, vec((model(), 1..20usize), 1..4), |models| {
        let tables = district(&models);
        let scene = scene(&format!(
            "solver.break_stretch = 0.1
            [[tornado]]\nmodel = 'lerp'\npath = {{ size = 8, period = 3, kind = 'lissajous' }}
            [[tornado]]\nfade_in = 0\nreach = 12\nstrength = 90\npath = {{ size = 15, period = 4 }}
            [[tornado]]\nmodel = 'vortex'\ncore_radius = 3\nfade_in = 1\npath = {{ kind = 'still' }}
            [[tornado]]\nmodel = 'lerp'\nforce_multiplier = -20\nradius = 6\npath = {{ kind = 'still' }}\n{}",
            tables.toml()
        ));
        assert_same_bits(&scene, &[(3, None), (250, None)]).counts().breaks
    });
}

#[test]
fn on_the_town() {
    let world = assert_same_bits(&Scene::open("town").unwrap(), &[(500, None), (500, None)]);
    assert!(world.counts().breaks > 1000);
}

#[test]
fn on_a_city_that_wakes_breaks_and_sleeps_again() {
    let mut scene = Scene::open("city").unwrap();
    scene
        .set_all(&[("structure.0.bars", "70_000"), ("tornado.0.path.speed", "14"), ("tornado.0.fade_in", "0")])
        .unwrap();
    let world = assert_same_bits(&scene, &[(600, None), (700, None)]);
    assert!(world.counts().breaks > 1000);
    assert!(world.bars().any(|bar| bar.split[1] && !bar.awake));
}

#[test]
fn on_an_island_that_is_shared_among_threads() {
    let scene = scene(
        "solver = { break_stretch = 0.1, uproot = true }\n[[tornado]]\nfade_in = 0\nstrength = 150
        [[structure]]\nkind = 'lattice'\ncells = [60, 3, 60]\nspacing = 1.5",
    );
    assert!(assert_same_bits(&scene, &[(210, None)]).counts().breaks > 1000);
}

#[test]
fn on_hills_and_walls() {
    let mut scene = Scene::open("hills").unwrap();
    scene.set_all(&[("bodies", "[]"), ("structure.1", "{ kind = 'city', bars = 9000, at = [30, 0, 45] }")]).unwrap();
    scene
        .set_all(&[("tornado.0.fade_in", "0"), ("wall.3", "{ at = [25, 0, 20], size = [30, 2, 9], yaw = 20 }")])
        .unwrap();
    let mut physical = scene.clone();
    physical.set_all(&[("solver", "{ kind = 'physical', substeps = 6 }"), ("tornado.0.strength", "900")]).unwrap();
    let mut only_walls = scene.clone();
    only_walls.ground = None;
    for (scene, ticks) in [(scene, 300), (only_walls, 200), (physical, 100)] {
        assert!(assert_same_bits(&scene, &[(ticks, None)]).counts().breaks > 100);
    }
}
