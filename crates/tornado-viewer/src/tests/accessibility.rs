//! What a screen reader is told, and can do.

use egui::accesskit::{Action, Live};
use egui_kittest::kittest::{NodeT, by};

use super::*;

#[test]
fn every_control_has_a_name() {
    let mut window = Window::with_scene(&format!("{SMALL_TOWN}[[tornado]]\nmodel = 'lerp'\n[[bodies]]\npad = [0, 0]"));
    for button in ["LOOK", "Draw path", "Help"] {
        window.click(button);
        window.0.run_steps(10);
        let controls =
            by().predicate(|node| node.data().supports_action(Action::Focus) && node.role() != Role::Unknown);
        let controls: Vec<_> = window.0.query_all(controls).collect();
        assert!(controls.len() > 10);
        for control in controls {
            assert!(
                control.accesskit_node().label().is_some_and(|name| name.chars().any(char::is_alphabetic)),
                "{control:?}"
            );
        }
    }
}

#[test]
fn the_timeline_and_the_sliders_answer_a_screen_reader() {
    let mut window = Window::open();
    window.0.get_by_label("Timeline").set_value_accesskit(0.5);
    window.settle();
    window.0.get_by_label("Timeline").increment_accesskit();
    window.settle();
    assert_eq!(window.world().ticks(), 75);
    assert_eq!(window.0.get_by_label("Timeline").accesskit_node().numeric_value(), Some(1.5));
    window.0.get_by_role_and_label(Role::Slider, "Reach").set_value_accesskit(44.0);
    window.settle();
    assert_eq!(window.setting("tornado.0.reach"), 44.0);
}

#[test]
fn an_error_is_spoken() {
    let mut window = Window::open();
    window.rewrite_scene("version = 1\ngravty = 3");
    assert_eq!(window.0.get_by_label_contains("gravty").accesskit_node().live(), Live::Polite);
}
