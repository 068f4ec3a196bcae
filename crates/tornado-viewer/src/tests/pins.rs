//! Plots that a click pins.

use super::*;

#[test]
fn a_click_on_a_house_pins_its_plot_and_going_back_fills_that_in() {
    let mut window = Window::with_scene(Scene::built_ins().iter().find(|it| it.name == "cottage").unwrap().text);
    (0..2).for_each(|_| window.press(Key::L));
    let middle = window.0.get_by_label("3D view").rect().center();
    (0..2).for_each(|_| window.click_at(middle));
    window.0.get_by_label("Plot of house");
    let readings = |window: &Window| window.0.state().session.simulation().unwrap().traces[0].readings().count();
    assert_eq!(readings(&window), 1);
    window.press(Key::J);
    (0..2).for_each(|_| window.press(Key::L));
    assert!(readings(&window) >= 100);
    window.0.get_by_label_contains("Failed at 2.34 s: covering, suction");
    window.press(Key::R);
    window.click("Unpin house");
    window.settle();
    assert!(window.0.query_by_label("Plot of house").is_none());
}
