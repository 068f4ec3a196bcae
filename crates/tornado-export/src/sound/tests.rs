use tornado_sim::Scene;

use super::*;

const STORM: &str = "[[tornado]]\nmodel = 'vortex'\nfade_in = 0\npath.kind = 'still'";

fn heard(scene: &str, [x, z]: [f64; 2], seconds: u64, speed: f64) -> Vec<Sample> {
    let camera = format!("camera = {{ position = [{x}, 1.7, {z}], target = [{x}, 1.7, -5000] }}");
    let scene = Scene::from_toml(&format!("version = 2\nsolver.kind = 'physical'\n{camera}\n{scene}")).unwrap();
    let (mut world, mut sound) = (World::new(&scene).unwrap(), Sound::new(0.0));
    let slice = |_| {
        world.run(5);
        sound.listen(&world, &Camera::of(&world, 1.0), speed)
    };
    (0..10 * seconds).flat_map(slice).collect()
}

fn level(samples: &[Sample], side: usize) -> f32 {
    (samples.iter().map(|it| it[side] * it[side]).sum::<f32>() / samples.len() as f32).sqrt()
}

#[test]
fn a_break_is_heard_as_late_as_sound_is_slow() {
    let cut = "[[structure]]\nkind = 'tower'\n[[key]]\nat = 0.5\ncut = 0";
    for (distance, speed) in [(100.0, 1.0), (700.0, 1.0), (700.0, 0.5)] {
        let samples = heard(cut, [0.0, distance], 3, speed);
        let first = samples.iter().position(|it| it[0] != 0.0).unwrap() as f64 / f64::from(RATE) * speed;
        assert!((first - 0.5 - distance / noises::SPEED_OF_SOUND).abs() < 0.04, "{first} s from {distance} m");
        assert!((samples.len() as f64 - 3.0 / speed * f64::from(RATE)).abs() <= 1.0);
    }
}

#[test]
fn the_roar_fades_with_distance_comes_from_its_side_and_never_clips() {
    let [inside, near, far] = [30.0, 400.0, 1600.0].map(|z| heard(STORM, [0.0, z], 4, 1.0));
    assert!(inside.as_flattened().iter().all(|it| it.abs() <= 0.9) && level(&inside, 0) > 0.15);
    assert!((3.0..5.0).contains(&(level(&near, 0) / level(&far, 0))));
    let on_the_left = heard(STORM, [400.0, 0.0], 4, 1.0);
    assert!(level(&on_the_left, 0) > 1.7 * level(&on_the_left, 1));
    assert_eq!(level(&heard("", [0.0, 0.0], 1, 1.0), 0), 0.0);
}
