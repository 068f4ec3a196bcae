//! Placing and moving structures, keying the camera, and baking.

use super::*;

const YARD: &str = "version = 2\nsolver.kind = 'physical'\ncamera = { target = [0, 0, 0], distance = 60, pitch = 50 }\n\
                    [[tornado]]\nmodel = 'vortex'\npath = { kind = 'still', centre = [-300, 0] }";

fn staged() -> Window {
    let mut window = Window::with_scene(YARD);
    window.click("STAGE");
    window.0.run_steps(10);
    window
}

#[test]
fn a_structure_is_placed_moved_turned_and_taken_away_without_losing_the_moment() {
    let mut window = staged();
    window.play(5);
    let ticks = window.world().ticks();
    window.click("Tree");
    let knob = window.0.get_by_label("Move structure 1").rect().center();
    window.drag(knob, knob + vec2(90.0, 40.0));
    let [x, _, z] = window.world().scene().structures[0].at;
    assert!(DVec3::new(x, 0.0, z).distance(window.ground_at(knob + vec2(90.0, 40.0))) < 0.1);

    let field = window.0.get_by_role_and_label(Role::SpinButton, "Yaw").rect().center();
    window.drag(field, field + vec2(30.0, 0.0));
    assert!(window.world().scene().structures[0].yaw > 5.0);
    assert_eq!((window.world().ticks(), window.world().building_count()), (ticks, 1));
    window.click("Take away");
    assert_eq!(window.world().building_count(), 0);
}

#[test]
fn a_keyed_camera_shows_on_the_timeline_and_goes_into_the_bake() {
    let mut window = staged();
    window.click("Frame the shot");
    let [width, height] = window.0.state().viewport.shot().size;
    assert!((f64::from(width) / f64::from(height) - 16.0 / 9.0).abs() < 0.02);
    window.play(10);
    window.0.state_mut().viewport.rig.zoom(2.0);
    window.click("Key camera");
    assert_eq!(window.world().scene().camera.distance, Some(30.0));
    assert_eq!(window.0.state().session.status.timeline.keys_within([3, 4]), ["camera.distance"]);

    window.click("Bake…");
    window.0.run_steps(3);
    window.click("Save file");
    let baked = std::fs::read(window.1.path().join("scene-bake.glb")).unwrap();
    assert!(String::from_utf8_lossy(&baked).contains(r#""path":"translation""#));
    assert!(window.1.path().join("scene-bake-storm.json").is_file());
}
