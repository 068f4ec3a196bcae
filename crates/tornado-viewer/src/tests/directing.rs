//! Leading tornadoes, and drawing their paths.

use super::*;

#[test]
fn a_take_with_a_drag_and_a_slider_move_plays_again_to_the_bit() {
    let mut window = Window::open();
    window.press(Key::O);
    window.play(5);
    let knob = window.0.get_by_label("Move tornado 1").rect().center();
    let goal = knob + vec2(-120.0, 30.0);
    window.drag(knob, goal);
    window.play(16);
    assert!(window.tornadoes()[0].distance(window.ground_at(goal)) < 0.02);
    let rail = window.0.get_by_role_and_label(Role::Slider, "Strength").rect();
    window.drag(rail.center(), rail.right_center());
    window.play(10);
    window.assert_take_replays();

    let mut untouched = World::new(&Scene::from_toml(SMALL_TOWN).unwrap()).unwrap();
    untouched.run(window.world().ticks());
    assert_ne!(untouched.hash(), window.world().hash());
}

#[test]
fn tornadoes_are_added_sent_along_a_drawn_path_and_removed() {
    let mut window = Window::open();
    window.press(Key::O);
    let [born, wrong, edited, end] = [100.0, 200.0, 300.0, 130.0].map(|x| pos2(x, 680.0));
    window.click("Add tornado");
    window.click_at(born);
    assert!(window.tornadoes()[1].distance(window.ground_at(born)) < 0.02);
    window.click("Remove");
    window.play(3);
    window.click("Draw path");
    window.click_at(wrong);
    window.click_at(edited);
    window.0.get_by_label("Waypoint 2").click_secondary();
    window.drag(edited, end);
    window.click("Go");
    window.play(60);
    assert_eq!(window.tornadoes().len(), 1);
    assert!(window.tornadoes()[0].distance(window.ground_at(end)) < 0.02);
    window.assert_take_replays();
}
