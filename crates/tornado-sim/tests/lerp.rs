//! The `lerp` vortex follows its formula, and either wind acts on bodies and on bars.

mod common;

use common::{Tables, distance, options, plain, scene, world};
use proptest::prelude::*;
use tornado_sim::{Simd, World, scene::Wind};

const STILL: &str = "[[tornado]]\nmodel = 'lerp'\npath = { kind = 'still' }\n";

/// A vortex whose centre stays at (0, 20, 0), with no gravity.
fn fixed(keys: &str) -> String {
    format!("gravity = 0\n{STILL}orbit = 0\nlow = 20\nhigh = 20\n{keys}\n")
}

/// The force on a 2 kg body, from its velocity after a tick.
fn force_on_body(weather: &str, at: [f64; 3]) -> [f64; 3] {
    let mut world = world(&format!("{weather}\n[[bodies]]\nat = {at:?}\nmass = 2\ndamping = 0"));
    world.step();
    world.bodies().next().unwrap().velocity.map(|speed| f64::from(speed) * 2.0 / 0.02)
}

#[test]
fn the_pull_grows_toward_the_core_and_reverses_in_it() {
    for (at, wanted) in [
        ([5.0, 20.0, 0.0], [-50.0, 0.0, 0.0]),
        ([0.0, 17.0, 4.0], [0.0, 30.0, -40.0]),
        ([2.0, 20.0, 0.0], [-80.0, 0.0, 0.0]),
        ([1.9, 20.0, 0.0], [300.0, 0.0, 0.0]),
        ([0.0, 20.0, 0.0], [0.0; 3]),
        ([0.0, 31.0, 0.0], [0.0; 3]),
    ] {
        let force = force_on_body(&fixed(""), at);
        assert!(distance(force, wanted) < 1e-3, "{force:?} N at {at:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn bodies_points_and_the_plot_all_follow_the_formula(
        [near, span, radius, away] in prop::array::uniform4(0.1..12.0f64),
        [t_near, t_far, threshold] in prop::array::uniform3(0.0..1.0f64),
        multiplier in -20.0..20.0f64,
    ) {
        let weather = fixed(&format!(
            "near = {near}\nfar = {}\nradius = {radius}\nt_near = {t_near}\nt_far = {t_far}\n\
             reverse_threshold = {threshold}\nforce_multiplier = {multiplier}",
            near + span
        ));
        let share = ((away - near) / span * (t_far - t_near) + t_near).clamp(0.0, 1.0);
        let wanted = 10.0 * multiplier * if away > radius { 0.0 } else if share > threshold { -3.0 } else { share };
        let (world, mut on_point) = (world(&weather), [[0.0; 3]]);
        world.wind_at(&[[-away, 20.0, 0.0]], &mut on_point).unwrap();
        let Wind::Lerp(lerp) = &world.scene().tornadoes[0].wind else { unreachable!() };
        for force in [force_on_body(&weather, [-away, 20.0, 0.0])[0], on_point[0][0].into(), lerp.force_at(away)] {
            prop_assert!((force - wanted).abs() < 0.01, "{force} N, not {wanted}");
        }
        if let Some(edge) = lerp.reverse_radius() {
            prop_assert!(lerp.force_at(edge - 1e-3) * lerp.force_at(edge + 1e-3) < 0.0);
        }
    }
}

#[test]
fn the_centre_spirals_counter_clockwise_around_the_pivot() {
    let mut world = world(&format!("{STILL}turn_rate = 90"));
    for wanted in [[1.3, 4.0, 0.0], [0.0, 4.5, -1.3], [-1.3, 5.0, 0.0], [0.0, 4.5, 1.3]] {
        let vortex = world.lerp_centres().next().unwrap();
        assert!(distance(vortex.centre, wanted) < 1e-9, "{vortex:?}");
        assert!((vortex.reverse_radius.unwrap() - 2.0).abs() < 1e-9);
        world.run(50);
    }
}

#[test]
fn a_force_lasts_one_tick() {
    let mut world = world(&format!("{}[[bodies]]\nat = [1, 20, 0]\ndamping = 0", fixed("radius = 1.01")));
    world.run(20);
    assert!((world.bodies().next().unwrap().velocity[0] - 6.0).abs() < 1e-4);
}

#[test]
fn a_passing_vortex_wakes_and_lifts_a_sleeper() {
    let path = "path = { kind = 'waypoints', points = [[-25, 0], [0, 0]], speed = 5 }";
    let mut world = world(&format!("[[tornado]]\nmodel = 'lerp'\n{path}\n[[bodies]]\nat = [0, 0.15, 0]"));
    world.run(100);
    assert_eq!(world.counts().awake_bodies, 0);
    world.run(150);
    assert!(world.bodies().all(|body| body.awake && body.position[1] > 0.5));
}

#[test]
fn swirl_gives_a_body_its_mass_times_the_acceleration() {
    let swirl = "gravity = 0\n[[tornado]]\nnoise = 0\nsway = 0\nfade_in = 0\npath = { kind = 'still' }";
    assert!(distance(force_on_body(swirl, [15.0, 25.0, 0.0]), [-123.75, 38.5, -27.5]) < 1e-3);
}

#[test]
fn the_vortex_moves_bars_at_the_far_side_of_its_orbit() {
    let bar = Tables::new(&[([39.0, 4.0, 1.0], false), ([39.0, 4.0, -1.0], false)], &[[0, 1]]);
    let mut world = world(&format!("gravity = 0\n{STILL}orbit = 30\n{}", bar.toml()));
    world.step();
    let force = 100.0 * (1.0 - 82f64.sqrt() / 10.0) * 9.0 / 82f64.sqrt();
    let moved = 39.0 - world.bars().next().unwrap().ends[0][0];
    assert!((moved - force * 0.02 * 0.02 * 0.988).abs() < 1e-5, "{moved} m");
}

#[test]
fn bars_in_the_vortex_have_the_same_bits_in_every_lane_width() {
    let scene = scene(&format!("{STILL}force_multiplier = 40\n[[structure]]\nkind = 'lattice'\ncells = [8, 3, 8]"));
    let outcome = |options| {
        let mut world = World::with_options(&scene, &options).unwrap();
        world.run(100);
        (world.hash(), world.counts().breaks)
    };
    let wanted = outcome(plain());
    assert!(wanted.1 > 0);
    Simd::available().into_iter().for_each(|simd| assert_eq!(outcome(options(2, simd)), wanted, "{simd}"));
}
