//! OpenGL draws what the other backends do.

use glam::DVec3;

use super::*;

fn differences(world: &World, camera: Camera) -> [f64; 2] {
    let drivers = wgpu::InstanceDescriptor::new_without_display_handle();
    let opengl = Gpu::among(wgpu::InstanceDescriptor { backends: wgpu::Backends::GL, ..drivers });
    let opengl = opengl.expect("Mesa's OpenGL, which `scripts/setup --tests` installs");
    [PLAIN, Look { quality: Quality::Medium, ..STORM }].map(|look| {
        let shot = Shot { camera, size: [320, 180], look };
        let [usual, other] = [&*GPU, &opengl].map(|gpu| Pipeline::on(gpu, shot).picture(world, camera, 1.0));
        difference(&usual, &other)
    })
}

#[test]
fn bars_are_shaded_alike_and_the_slices_leave_no_seam() {
    let town = world("town", &[("tornado", "[]")]);
    let differences = differences(&town, Camera { distance: 15.0, target: DVec3::Y * 3.0, ..Camera::default() });
    assert!(differences.iter().all(|&share| share < 0.003), "{differences:?}");
}

#[test]
fn studs_stay_behind_their_walls_from_far_away() {
    let house = world("house", &[("tornado", "[]")]);
    for distance in [300.0, 2000.0] {
        let camera = Camera { target: DVec3::Y * 2.0, distance, field_of_view: 8.0 / distance, ..Camera::default() };
        let differences = differences(&house, camera);
        assert!(differences.iter().all(|&share| share < 0.003), "{differences:?} at {distance} m");
    }
}
