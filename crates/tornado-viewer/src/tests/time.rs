//! Playing, stepping and the timeline.

use super::*;

#[test]
fn step_runs_one_tick_and_restart_goes_back() {
    let mut window = Window::open();
    let start = window.world().hash();
    window.click("Step");
    window.press(Key::Period);
    assert_eq!(window.world().ticks(), 2);
    window.0.get_by_label("0.04 s");
    window.click("Restart");
    assert_eq!((window.world().ticks(), window.world().hash()), (0, start));
}

#[test]
fn playing_gives_the_bits_of_a_plain_run() {
    let mut window = Window::open();
    window.play(10);
    let mut plain = World::new(window.world().scene()).unwrap();
    plain.run(window.world().ticks());
    assert!(plain.ticks() > 0);
    assert_eq!(plain.hash(), window.world().hash());
}

#[test]
fn slow_motion_runs_fewer_ticks() {
    let mut window = Window::open();
    (0..3).for_each(|_| window.press(Key::OpenBracket));
    window.play(20);
    // About 1.2 s at a tenth of the speed.
    assert!((3..=7).contains(&window.world().ticks()), "{} ticks", window.world().ticks());
}

#[test]
fn the_timeline_goes_back_through_changes_and_forward_again() {
    let mut window = Window::open();
    window.press(Key::L);
    let early = window.world().hash();
    window.press(Key::Period);
    window.type_into("Reach", "45");
    window.press(Key::L);
    let late = window.world().hash();
    window.press(Key::J);
    window.press(Key::Comma);
    assert_eq!((window.world().ticks(), window.world().hash(), window.setting("tornado.0.reach")), (50, early, 30.0));
    window.press(Key::Period);
    window.press(Key::L);
    assert_eq!(window.world().hash(), late);
    (0..3).for_each(|_| window.press(Key::J));
    assert_eq!(window.world().ticks(), 0);
}

#[test]
fn a_take_that_was_scrubbed_back_and_changed_plays_again_to_the_bit() {
    let mut window =
        Window::with_scene(&format!("{SMALL_TOWN}[[bodies]]\ngrid = [2, 2, 2]\npad = [0, 0]\nat = [30, 9, 0]"));
    let rail = window.0.get_by_label("Timeline").rect();
    let at_seconds = |seconds: f32| rail.lerp_inside(vec2(seconds / 30.0, 0.5));
    window.click_at(at_seconds(3.0));
    window.press(Key::Num1);
    window.click_at(at_seconds(5.0));
    let first_hash = window.world().hash();
    window.drag(at_seconds(5.0), at_seconds(1.7));
    assert_eq!((window.world().ticks(), window.world().counts().bodies), (85, 8));
    window.type_into("Strength", "90");
    window.play(5);
    window.click_at(at_seconds(5.0));
    assert_eq!((window.world().ticks(), window.world().counts().bodies), (250, 16));
    assert_ne!(window.world().hash(), first_hash);
    window.assert_take_replays();
}

#[test]
fn structures_and_their_sliders_come_and_go_with_the_timeline() {
    let mut window = Window::with_scene(
        "version = 2\ncamera = { target = [0, 3, 0], distance = 25 }\nkey = [\n\
         { at = 0.5, add_structure = { kind = 'lattice', cells = [3, 3, 3] } },\n\
         { at = 1.5, remove_structure = 0 },\n{ at = 2.5, add_bodies = { at = [0, 9, 0] } },\n]",
    );
    window.0.hover_at(window.0.get_by_label("3D view").rect().center());
    let look = |window: &Window| {
        let offers = |label| window.0.query_by_role_and_label(Role::Slider, label).is_some();
        (window.world().counts().bars > 0, offers("Damping"), offers("Gravity"), window.world().hash())
    };
    let mut seen = vec![look(&window)];
    for _ in 0..3 {
        window.press(Key::L);
        seen.push(look(&window));
    }
    let offered: Vec<_> = seen.iter().map(|&(bars, damping, gravity, _)| [bars, damping, gravity]).collect();
    assert_eq!(offered, [[false; 3], [true; 3], [false; 3], [false, false, true]]);
    window.assert_take_replays();
    for earlier in seen[..3].iter().rev() {
        window.press(Key::J);
        assert_eq!(look(&window), *earlier);
    }
}
