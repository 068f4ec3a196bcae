//! What pictures show.

use clap::ValueEnum;
use glam::DVec3;
use tornado_sim::{Scene, World};

use super::*;

#[test]
fn every_look_shows_the_bars() {
    let (town, bare) = (world("town", &[]), world("town", &[("structure", "[]")]));
    for (&style, &quality) in Style::value_variants().iter().cycle().zip(Quality::value_variants()) {
        let look = Look { style, quality, ..Look::default() };
        let [with, without] = [&town, &bare].map(|world| picture(world, look));
        assert!(difference(&with, &without) > 0.08, "{look:?}");
    }
}

#[test]
fn a_picture_between_ticks_runs_from_one_to_the_next() {
    let (mut town, mut pipeline) = (world("town", &[("tornado.0.fade_in", "0")]), Pipeline::new(PLAIN));
    town.run(60);
    let camera = Camera::of(&town, 1.0);
    let before = pipeline.picture(&town, camera, 1.0);
    town.step();
    let [start, middle, end] = [0.0, 0.5, 1.0].map(|fraction| pipeline.picture(&town, camera, fraction));
    let whole_tick = difference(&before, &end);
    assert!(difference(&before, &start) < whole_tick / 10.0);
    assert!([&start, &end].iter().all(|side| (0.001..whole_tick).contains(&difference(side, &middle))));
}

#[test]
fn a_town_far_from_zero_looks_the_same() {
    let [near, far] = ["[0, 0, 0]", "[100000, 0, 100000]"].map(|at| {
        let town = world("town", &[("tornado", "[]"), ("structure.0.at", at)]);
        let camera = Camera { distance: 20.0, ..Camera::of(&town, 1.0) };
        Pipeline::new(PLAIN).picture(&town, camera, 1.0)
    });
    assert!(difference(&near, &far) < 0.002);
}

#[test]
fn an_empty_scene_shows_sky_and_ground() {
    let picture = picture(&world("town", &[("tornado", "[]"), ("structure", "[]")]), Look::default());
    let (sky, ground) = (&picture.rgba[4 * 150..], &picture.rgba[picture.rgba.len() - 4..]);
    assert!(sky[2] > sky[0] && ground[1] > ground[2], "{:?} over {:?}", &sky[..3], ground);
}

#[test]
fn a_size_that_the_device_cannot_draw_is_refused() {
    for size in [[0, 10], [10, GPU.largest_side() + 1]] {
        let refusal = Renderer::new(&GPU, &Shot { size, ..Shot::default() }).err().unwrap().to_string();
        assert!(refusal.contains(&format!("1 to {}", GPU.largest_side())), "{refusal}");
    }
}

#[test]
fn each_shape_of_body_is_drawn_in_its_own_outline() {
    let coverage = ["cube", "sphere", "cylinder", "capsule"].map(|shape| {
        let camera = "camera = { target = [0, 5, 0], distance = 100, yaw = 0, field_of_view = 2 }";
        let bodies = format!("[[bodies]]\nshape = '{shape}'\nsize = 2\nat = [0, 5, 0]");
        let [with, without] = [bodies.as_str(), ""].map(|bodies| {
            let world = World::new(&Scene::from_toml(&format!("version = 1\n{camera}\n{bodies}")).unwrap()).unwrap();
            picture(&world, PLAIN)
        });
        difference(&with, &without)
    });
    // Seen from the side, against a square of the same height.
    let areas = [1.0, 0.785, 0.5, 0.446];
    assert!(
        coverage.iter().zip(areas).all(|(seen, area)| (seen / coverage[0] / area - 1.0).abs() < 0.15),
        "{coverage:?}"
    );
}

#[test]
fn a_model_shows_its_faces_or_its_frame() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("wall.obj");
    std::fs::write(&file, "v -9 0 0\nv 9 0 0\nv 9 12 0\nv -9 12 0\nf 1 2 3 4\n").unwrap();
    let mut scene = Scene::open(&file).unwrap();
    scene.set_all(&[("tornado", "[]"), ("camera", "{}")]).unwrap();
    let wall = World::new(&scene).unwrap();
    let [faces, frame] = [Models::Faces, Models::Frame].map(|models| picture(&wall, Look { models, ..PLAIN }));
    assert!(difference(&faces, &frame) > 0.05);
}

/// A ridge along x, 30 m high at z = 0, on a plateau 500 m up.
const RIDGE: &str = "version = 1\n[ground]\nsize = [100, 100]\nheights = [[500, 500], [530, 530], [500, 500]]\n";

#[test]
fn a_hill_hides_what_is_behind_it_and_not_what_is_before_it() {
    let camera = "[camera]\ntarget = [0, 0, 0]\ndistance = 70\nyaw = 0\npitch = -10\n";
    let [bare, before, behind] = ["", "at = [0, 4, 25]", "at = [0, 4, -25]"].map(|at| {
        let bodies = if at.is_empty() { String::new() } else { format!("[[bodies]]\nsize = 8\n{at}") };
        let world = World::new(&Scene::from_toml(&format!("{RIDGE}{camera}{bodies}")).unwrap()).unwrap();
        picture(&world, PLAIN)
    });
    assert!(difference(&bare, &before) > 0.005);
    assert_eq!(difference(&bare, &behind), 0.0);
}

#[test]
fn rays_and_cameras_stop_at_uneven_ground() {
    let ground = Ground::of(&World::new(&Scene::from_toml(RIDGE).unwrap()).unwrap());
    let ray = Ray { start: DVec3::new(7.0, 515.0, 100.0), direction: DVec3::NEG_Z, length: 900.0 };
    assert!((ground.cast_ray(&ray).unwrap() - 75.0).abs() < 1e-3);
    assert_eq!(ground.cast_ray(&Ray { direction: DVec3::Z, ..ray }), None);
    let behind = Camera { target: DVec3::new(0.0, 502.0, -60.0), yaw: 0.0, pitch: 0.0, ..Camera::default() };
    assert!(behind.over(&ground).eye().y > 530.0);
}

#[test]
fn a_stronger_vortex_condenses_a_broader_funnel() {
    let camera = "camera = { target = [0, 110, 0], distance = 900, field_of_view = 5 }";
    let [calm, weak, violent] = [1, 45, 85].map(|speed| {
        let vortex =
            format!("model = 'vortex'\npeak_speed = {speed}\nfade_in = 0\nfunnel.cubes = 0\npath.kind = 'still'");
        let world = World::new(&Scene::from_toml(&format!("version = 1\n{camera}\n[[tornado]]\n{vortex}")).unwrap());
        picture(&world.unwrap(), STORM)
    });
    let [weak, violent] = [weak, violent].map(|picture| difference(&calm, &picture));
    assert!(weak > 0.1 && violent > 1.3 * weak, "{weak} and {violent}");
}

#[test]
fn only_a_colouring_with_a_meaning_has_a_legend() {
    let empty = World::new(&Scene::default()).unwrap();
    let has_legend = |colouring| first_frame(&empty, Look { colouring, ..PLAIN }).legend().is_some();
    assert!(has_legend(Colouring::Load) && !has_legend(Colouring::Natural));
}
