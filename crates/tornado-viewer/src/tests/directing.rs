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
    window.0.get_by_label("Waypoint 1").click_secondary();
    window.drag(edited, end);
    window.click("Go");
    window.play(60);
    assert_eq!(window.tornadoes().len(), 1);
    assert!(window.tornadoes()[0].distance(window.ground_at(end)) < 0.02);
    window.assert_take_replays();
}

const ON_A_LOOP: &str = "version = 1\ncamera = { target = [0, 0, 0], distance = 150, pitch = 60 }\n[[tornado]]\n\
    path = { kind = 'waypoints', centre = [5, 0], points = [[-30, 0], [0, 0], [0, 40]], speed = 20, loop = true }";

#[test]
fn a_drawn_path_starts_afresh_from_where_the_tornado_is() {
    let mut window = Window::with_scene(ON_A_LOOP);
    let [wrong, goal] = [pos2(150.0, 500.0), pos2(400.0, 550.0)];
    window.click("Draw path");
    assert!(window.0.query_by_label("Waypoint 1").is_none());
    window.click_at(wrong);
    window.click("Clear");
    window.click_at(goal);
    window.press(Key::L);
    let before = window.tornadoes()[0];
    window.click("Go");
    assert!(window.tornadoes()[0].distance(before) < 0.01);
    assert_eq!(window.world().scene().tornadoes[0].path.points.len(), 2);
    (0..5).for_each(|_| window.press(Key::L));
    assert!(window.tornadoes()[0].distance(window.ground_at(goal)) < 0.02);
    window.assert_take_replays();
}

#[test]
fn a_path_drawn_straight_after_a_drag_is_not_moved_by_it() {
    let (mut window, goal) = (Window::with_scene(ON_A_LOOP), pos2(400.0, 550.0));
    let knob = window.0.get_by_label("Move tornado 1").rect().center();
    window.drag(knob, knob + vec2(-60.0, 90.0));
    window.press(Key::Period);
    window.click("Draw path");
    window.click_at(goal);
    window.click("Go");
    (0..15).for_each(|_| window.press(Key::L));
    assert!(window.tornadoes()[0].distance(window.ground_at(goal)) < 0.02);
}

#[test]
fn a_path_that_is_opened_for_editing_goes_on_as_before() {
    for looped in ["true", "false"] {
        let text = ON_A_LOOP.replace("true", looped);
        let (mut window, path) = (Window::with_scene(&text), Scene::from_toml(&text).unwrap().tornadoes.remove(0).path);
        (0..2).for_each(|_| window.press(Key::L));
        window.click("Edit path");
        window.settle();
        window.click("Go");
        for _ in 0..8 {
            let [x, z] = path.position(window.world().seconds());
            assert!(window.tornadoes()[0].distance(DVec3::new(x, 0.0, z)) < 0.02, "at {} s", window.world().seconds());
            window.press(Key::L);
        }
    }
}

#[test]
fn a_speed_of_nothing_holds_the_tornado_where_it_is() {
    let mut window = Window::with_scene(ON_A_LOOP);
    window.press(Key::L);
    window.click("TORNADO 1 WIND");
    window.0.run_steps(10);
    window.click("TORNADO 1 PATH");
    window.0.run_steps(10);
    let before = window.tornadoes()[0];
    window.type_into("Speed", "0");
    window.press(Key::L);
    window.type_into("Speed", "9");
    assert_eq!(window.setting("tornado.0.path.speed"), 9.0);
    assert!(window.tornadoes()[0].distance(before) < 0.01);
}
