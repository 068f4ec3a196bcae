//! The list of keys.

use super::*;
use crate::ui::help;

#[test]
fn every_key_has_its_meaning_in_sight_or_a_scroll_away() {
    let mut window = Window::open();
    window.press(Key::Questionmark);
    for (size, scrolls) in [(vec2(1280.0, 720.0), false), (vec2(800.0, 600.0), true), (vec2(480.0, 320.0), true)] {
        window.resize(size);
        for (_, about) in help::lines(true) {
            if scrolls {
                window.0.get_by_label(about).scroll_to_me();
                window.0.run_steps(8);
            }
            let sheet = window.0.ctx.memory(|memory| memory.area_rect(egui::Id::unique("help"))).unwrap();
            assert!(window.0.ctx.content_rect().contains_rect(sheet), "{sheet} in {size}");
            assert!(sheet.contains_rect(window.0.get_by_label(about).rect()), "{about} in {size}");
        }
    }
}

#[test]
fn the_question_mark_closes_it_though_shift_is_let_go_first() {
    let mut window = Window::open();
    for is_open in [true, false, true] {
        for (key, pressed) in [(Key::Questionmark, true), (Key::Slash, false)] {
            let (physical_key, modifiers) = (Some(Key::Slash), Default::default());
            window.0.event(egui::Event::Key { key, physical_key, pressed, repeat: false, modifiers });
        }
        window.0.run_steps(3);
        assert_eq!(window.0.query_by_label("Close").is_some(), is_open);
    }
    window.click("Close");
    window.settle();
    assert!(window.0.query_by_label("Close").is_none());
}
