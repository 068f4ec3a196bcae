//! The sliders.

use super::*;

#[test]
fn a_slider_acts_at_once_and_outlasts_a_restart() {
    let mut window = Window::open();
    let rail = window.0.get_by_role_and_label(Role::Slider, "Reach").rect();
    window.drag(rail.center(), rail.right_center());
    let reach = window.setting("tornado.0.reach");
    assert!(reach > 30.0);
    assert_eq!(window.world().funnels().next().unwrap().reach, reach);
    window.press(Key::R);
    assert_eq!(window.setting("tornado.0.reach"), reach);
}

#[test]
fn a_typed_value_is_accepted_or_refused_by_name() {
    let mut window = Window::open();
    window.type_into("Damping", "0,25");
    assert_eq!(window.setting("solver.damping"), 0.25);
    window.type_into("Damping", "-3");
    assert_eq!(window.setting("solver.damping"), 0.25);
    window.settle();
    window.0.get_by_label_contains("solver.damping");
    window.click("Dismiss");
    window.settle();
    assert!(window.0.query_by_label("Dismiss").is_none());
}

#[test]
fn a_change_of_speed_does_not_move_the_tornado() {
    let mut window = Window::open();
    window.play(20);
    window.click("TORNADO 1 PATH");
    window.0.run_steps(10);
    let before = window.tornadoes()[0];
    window.type_into("Period", "7");
    assert_eq!(window.setting("tornado.0.path.period"), 7.0);
    assert!(window.tornadoes()[0].distance(before) < 0.01);
}

#[test]
fn a_vortex_has_a_slider_for_its_rating_and_an_added_tornado_is_like_it() {
    let mut window = Window::with_scene("version = 1\n[[tornado]]\nmodel = 'vortex'\nfade_in = 0\ncore_radius = 9");
    assert_eq!(["ef", "reach"].map(|key| window.setting(&format!("tornado.0.{key}"))), [3.0, 45.0]);
    let rail = window.0.get_by_role_and_label(Role::Slider, "EF rating").rect();
    window.drag(rail.center(), rail.lerp_inside(vec2(0.76, 0.5)));
    assert_eq!(window.setting("tornado.0.ef"), 4.0);
    window.click("Add tornado");
    window.click_at(pos2(100.0, 650.0));
    (0..4).for_each(|_| window.press(Key::L));
    let cores: Vec<_> = window.world().funnels().map(|funnel| funnel.core.unwrap()).collect();
    assert!(cores[1].radius == 9.0 && (cores[1].peak_speed - cores[0].peak_speed).abs() < 5.0, "{cores:?}");
    window.assert_take_replays();
}

#[test]
fn a_number_can_be_pasted_with_its_unit() {
    let mut window = Window::open();
    window.0.get_by_role_and_label(Role::SpinButton, "Reach").click();
    window.settle();
    window.paste("41.5 m");
    window.press(Key::Enter);
    assert_eq!(window.setting("tornado.0.reach"), 41.5);
    assert!(window.0.query_by_label_contains("copy it or its path").is_none());
}

#[test]
fn a_reset_gives_the_value_that_the_scene_opened_with() {
    let mut window = Window::open();
    window.type_into("Reach", "44");
    window.press(Key::R);
    window.click("Reset Reach");
    assert_eq!(window.setting("tornado.0.reach"), 30.0);
}

#[test]
fn the_seed_the_towers_and_the_bodies_are_built_again_at_the_same_moment() {
    let mut window = Window::with_scene(&format!("{SMALL_TOWN}[[bodies]]\n[[bodies]]\nat = [5, 2, 0]"));
    window.press(Key::L);
    window.click("BUILD");
    window.0.run_steps(10);
    for (name, value) in [("Seed", "7"), ("Towers", "2"), ("Bodies' mass", "5 kg"), ("Bodies' damping", "2")] {
        window.type_into(name, value);
        window.settle();
    }
    window.click("Reset Bodies' damping");
    window.settle();
    let text = SMALL_TOWN.replace("towers = 4", "towers = 2");
    let scene =
        Scene::from_toml(&format!("seed = 7\n{text}[[bodies]]\nmass = 5\n[[bodies]]\nmass = 5\nat = [5, 2, 0]"));
    let mut wanted = World::new(&scene.unwrap()).unwrap();
    wanted.run(50);
    assert_eq!(window.world().hash(), wanted.hash());
}

#[test]
fn an_added_tornado_has_the_chosen_model_and_a_click_gives_it_one_centre() {
    let mut window = Window::with_scene("version = 2\n[[tornado]]");
    window.click("Add tornado");
    window.0.run_steps(3);
    window.click("Lerp");
    window.click_at(pos2(100.0, 650.0));
    window.settle();
    assert_eq!(window.world().lerp_centres().count(), 16);
    window.click("One centre");
    assert_eq!(window.world().lerp_centres().count(), 1);
    window.assert_take_replays();
}
