//! Opening and reloading scenes.

use super::*;

#[test]
fn a_changed_file_is_reloaded_and_a_mistake_leaves_the_old_scene_running() {
    let mut window = Window::open();
    window.press(Key::Period);
    window.rewrite_scene(&SMALL_TOWN.replace("fade_in = 0", "raech = 45"));
    window.0.get_by_label_contains("raech");
    window.press(Key::Period);
    assert_eq!(window.world().ticks(), 2);
    window.rewrite_scene(&SMALL_TOWN.replace("fade_in = 0", "reach = 45.0"));
    assert_eq!((window.world().ticks(), window.setting("tornado.0.reach")), (0, 45.0));
    assert!(window.0.query_by_label_contains("raech").is_none());
}

#[test]
fn scenes_open_from_the_dialog_and_the_menu() {
    let mut window = Window::open();
    std::fs::write(window.1.path().join("Empty.TOML"), "version = 1").unwrap();
    window.click("Scene");
    for label in ["Open…", "Empty.TOML", "Open file"] {
        window.settle();
        window.click(label);
    }
    assert_eq!(window.world().counts().bars, 0);
    window.click("Scene");
    window.settle();
    window.click("town");
    assert!(window.world().counts().bars > 10_000);
}

#[test]
fn what_is_doubtful_about_a_scene_is_said_when_it_opens() {
    let mut window = Window::with_scene("version = 1\n[[bodies]]\ntimes = []\nat = [0, 5, 0]");
    window.settle();
    window.0.get_by_label_contains("no `times` and no `pad`");
}
