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

const PAINTED: &str = "mtllib wall.mtl\nusemtl paint\nv 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n";

#[test]
fn the_files_that_a_model_refers_to_are_watched_even_if_a_key_adds_it() {
    let model = "{ kind = 'mesh', file = 'wall.obj' }";
    for scene in [format!("structure = [{model}]"), format!("key = [{{ at = 0.5, add_structure = {model} }}]")] {
        let mut window = Window::open();
        window.rewrite("wall.obj", PAINTED);
        window.rewrite("wall.mtl", "newmtl paint\nKd 1 0 0");
        window.rewrite_scene(&format!("version = 2\n{scene}"));
        window.press(Key::L);
        window.rewrite("wall.mtl", "newmtl paint\nKd 0 0 1.0");
        assert_eq!(window.world().ticks(), 0, "{scene}");
        window.press(Key::L);
        let [red, _, blue] = window.world().faces().next().unwrap().colour;
        assert!(blue > red);
    }
}

#[test]
fn a_pasted_file_opens_and_other_text_is_explained() {
    let mut window = Window::open();
    window.paste("hello");
    window.0.get_by_label_contains("copy it or its path");
    let files = ["notes.txt", "my scene.toml"].map(|name| window.1.path().join(name));
    files.iter().for_each(|file| std::fs::write(file, "version = 1").unwrap());
    window.paste(&format!("{}\n{}\n", files[0].display(), files[1].display()));
    assert_eq!((&window.0.state().session.source, window.world().counts().bars), (&files[1], 0));
}

#[test]
fn a_desktop_that_drops_no_files_is_owned_up_to() {
    let window = Window::on(Desktop { drops_files: false, has_dialogs: false }, SMALL_TOWN);
    window.0.get_by_label(crate::ui::help::NO_DROPS);
}

#[test]
fn the_dialog_fits_the_smallest_window() {
    let mut window = Window::open();
    window.resize(vec2(480.0, 320.0));
    window.0.key_press_modifiers(egui::Modifiers::COMMAND, Key::S);
    window.0.run_steps(4);
    for label in ["Save the take", "Save file"] {
        assert!(window.0.ctx.content_rect().contains_rect(window.0.get_by_label(label).rect()), "{label}");
    }
}

#[test]
fn a_map_opens_with_its_credit_and_a_button_goes_down_into_its_street() {
    let mut window = Window::open();
    let path = window.1.path().join("hamlet.osm");
    std::fs::write(&path, include_str!("../../../tornado-sim/tests/maps/files/hamlet.osm")).unwrap();
    window.paste(&path.to_string_lossy());
    window.settle();
    window.0.get_by_label_contains("OpenStreetMap contributors");
    window.click("Street");
    let camera = window.0.state().viewport.rig.camera();
    let street = window.world().map_features().find(|it| it.name.as_deref() == Some("High Street")).unwrap();
    let [from, to] = [0, 1].map(|end| DVec3::new(street.plan[0][end][0], 1.8, street.plan[0][end][1]));
    let way = (to - from).normalize();
    assert!((camera.eye() - from).cross(way).length() < 0.1 && camera.forward().dot(way).abs() > 0.99, "{camera:?}");
}

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_map_opens_and_its_tornado_follows_a_drawn_path() {
    let mut window = Window::open();
    let path = window.1.path().join("hamlet.osm");
    std::fs::write(&path, include_str!("../../../tornado-sim/tests/maps/files/hamlet.osm")).unwrap();
    window.0.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    window.settle();
    window.settle();
    window.0.get_by_label_contains("OpenStreetMap contributors");
    // Its warnings lie over the ground.
    window.0.run_steps(3);
    window.click("Dismiss");
    window.press(Key::O);
    let (point, start) = (pos2(100.0, 640.0), window.tornadoes()[0]);
    let goal = window.ground_at(point);
    window.click("Draw path");
    window.0.run_steps(3);
    window.click_at(point);
    window.0.get_by_label("Waypoint 1");
    window.click("Go");
    window.play(20);
    let way = (window.tornadoes()[0] - start).normalize();
    assert!(way.dot((goal - start).normalize()) > 0.999, "{way} from {start} to {goal}");
}

#[test]
fn two_dropped_tables_open_as_one_structure_and_are_both_watched() {
    let mut window = Window::open();
    window.rewrite("bars.csv", "a,b\n0,3\n1,3\n2,3\n");
    window.rewrite("points.csv", "id,x,y,z,anchored\n0,0,0,0,1\n1,2,0,0,1\n2,0,0,2,1\n3,1,2,1,0\n");
    for name in ["bars.csv", "points.csv"] {
        window.0.input_mut().dropped_files.push(Arc::new(Dropped(window.1.path().join(name))));
    }
    window.settle();
    window.settle();
    assert_eq!(window.world().counts().bars, 3);
    window.rewrite("bars.csv", "a,b\n0,3\n1,3\n2,3\n0,1\n");
    assert_eq!(window.world().counts().bars, 4);
}
