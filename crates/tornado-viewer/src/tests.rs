//! The real interface, driven with no window.

use std::sync::Arc;

use eframe::egui::{self, Key, accesskit::Role, pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::DVec3;
use tornado_render::Style;
use tornado_sim::{Scene, World};

use crate::app::Viewer;
use crate::rig::Mode;
use crate::{Launch, Loader};

const SMALL_TOWN: &str =
    "version = 1\n[[tornado]]\nfade_in = 0\n[[structure]]\nkind = 'town'\ntowers = 4\nlitter = 20\n";

struct Window(Harness<'static, Viewer>, tempfile::TempDir);

impl Window {
    fn open() -> Self {
        Self::with_scene(SMALL_TOWN)
    }

    /// In the plain style, paused before the first tick. A frame lasts 50 ms.
    fn with_scene(text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let source = folder.path().join("scene.toml");
        std::fs::write(&source, text).unwrap();
        let load: Loader = Arc::new(|path, options| Ok(World::with_options(&Scene::open(path)?, &options)?));
        let launch =
            Launch { world: load(&source, Default::default()).unwrap(), source, load, options: Default::default() };
        let builder = Harness::builder().with_size(vec2(900.0, 800.0)).with_step_dt(0.05).wgpu();
        let mut window = Self(
            builder.build_eframe(|context| {
                let mut viewer = Viewer::new(context, launch, std::sync::mpsc::channel().0).unwrap();
                (viewer.playback.paused, viewer.viewport.look.style) = (true, Style::Plain);
                viewer
            }),
            folder,
        );
        window.settle();
        window
    }

    fn settle(&mut self) {
        let gave_up = std::time::Instant::now() + std::time::Duration::from_secs(120);
        self.0.step();
        while self.0.state().playback.paused && !self.0.state().is_still() {
            assert!(std::time::Instant::now() < gave_up, "the window never came to rest");
            self.0.step();
        }
        self.0.state().viewport.gpu.check().unwrap();
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.settle();
    }

    fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    fn drag(&mut self, from: egui::Pos2, to: egui::Pos2) {
        self.0.hover_at(from);
        self.0.drag_at(from);
        self.0.hover_at(from.lerp(to, 0.5));
        self.0.hover_at(to);
        self.0.drop_at(to);
        self.settle();
    }

    fn play(&mut self, frames: usize) {
        self.click("Play");
        let until = self.0.state().session.status.ticks + frames as u64;
        self.0.run_steps(frames);
        // On a busy machine the simulation may be behind.
        while self.0.state().playback.speed() == 1.0 && self.0.state().session.status.ticks < until {
            self.0.step();
        }
        self.click("Pause");
    }

    fn world(&self) -> &World {
        &self.0.state().session.simulation().unwrap().world
    }

    fn setting(&self, key: &str) -> f64 {
        self.world().scene().settings().iter().find(|setting| setting.key == key).unwrap().value
    }

    /// Lets the window notice a change to its file.
    fn rewrite_scene(&mut self, text: &str) {
        std::fs::write(self.1.path().join("scene.toml"), text).unwrap();
        self.0.run_steps(20);
        self.settle();
        self.settle();
    }

    fn click_at(&mut self, point: egui::Pos2) {
        self.0.hover_at(point);
        self.0.drag_at(point);
        self.0.drop_at(point);
        self.settle();
    }

    fn tornadoes(&self) -> Vec<DVec3> {
        self.world().funnels().map(|funnel| funnel.position.into()).collect()
    }

    fn ground_at(&self, point: egui::Pos2) -> DVec3 {
        self.0.state().viewport.projection(self.0.get_by_label("3D view").rect()).ground(point).unwrap()
    }

    /// Saves the take, and plays the file with no window up to the same tick.
    fn assert_take_replays(&mut self) {
        self.0.key_press_modifiers(egui::Modifiers::COMMAND, Key::S);
        self.0.run_steps(3);
        self.click("Save file");
        let mut replay = World::new(&Scene::open(self.1.path().join("scene-take.toml")).unwrap()).unwrap();
        replay.run(self.world().ticks());
        assert_eq!(replay.hash(), self.world().hash());
    }

    fn type_into(&mut self, label: &str, text: &str) {
        self.0.get_by_role_and_label(Role::SpinButton, label).click();
        self.settle();
        self.0.event(egui::Event::Text(text.into()));
        self.press(Key::Enter);
    }
}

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
fn a_typed_value_is_taken_or_refused_by_name() {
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
fn the_camera_follows_until_it_is_slid_away() {
    let mut window = Window::open();
    let camera = |window: &Window| window.0.state().viewport.rig.camera();
    let first = camera(&window);
    window.play(20);
    window.0.run_steps(40);
    let [x, _, z] = window.world().funnels().next().unwrap().position;
    assert!((camera(&window).target.x - x).hypot(camera(&window).target.z - z) < 0.5);
    assert!(camera(&window).target.distance(first.target) > 1.0);

    window.drag(pos2(60.0, 60.0), pos2(160.0, 110.0));
    assert!(camera(&window).yaw < first.yaw && camera(&window).pitch > first.pitch);
    assert_eq!(window.0.state().viewport.rig.mode(), Mode::Follow);
    window.0.key_down(Key::W);
    window.settle();
    assert_eq!(window.0.state().viewport.rig.mode(), Mode::Orbit);
}

#[test]
fn a_window_of_any_size_is_drawn() {
    let mut window = Window::open();
    for size in [vec2(0.0, 0.0), vec2(1.0, 1.0), vec2(40_000.0, 60.0), vec2(300.0, 200.0)] {
        window.0.set_size(size);
        window.press(Key::Period);
    }
    assert_eq!(window.world().ticks(), 4);
}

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

#[test]
fn a_change_of_pace_does_not_move_the_tornado() {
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
fn the_camera_goes_where_the_scenes_keys_put_it() {
    let camera = "[camera]\ntarget = [1, 2, 3]\n[[key]]\nat = 0.02\nset = 'camera.yaw'\nto = 90\n";
    let mut window = Window::with_scene(&format!("{SMALL_TOWN}{camera}"));
    window.press(Key::Period);
    let camera = window.0.state().viewport.rig.camera();
    assert_eq!((camera.target, camera.yaw), (DVec3::new(1.0, 2.0, 3.0), 90f64.to_radians()));
}

#[test]
fn a_white_square_answers_a_click_or_its_key_but_not_a_drag() {
    let pad = "[[bodies]]\ngrid = [2, 2, 2]\ntimes = []\npad = [0, 0]\nat = [0, 2, 0]";
    let mut window = Window::with_scene(&format!(
        "version = 1\ncamera = {{ target = [0, 0, 0], distance = 12, pitch = 50 }}\n{pad}"
    ));
    let middle = window.0.get_by_label("3D view").rect().center();
    window.drag(middle, middle + vec2(20.0, 0.0));
    window.click_at(middle + vec2(0.0, 300.0));
    assert_eq!(window.world().counts().bodies, 0);
    window.click_at(middle);
    window.play(5);
    window.press(Key::Num1);
    window.press(Key::Num2);
    assert_eq!(window.world().counts().bodies, 16);
    window.play(5);
    window.assert_take_replays();
    window.click("Clear the floor");
    assert_eq!(window.world().counts().bodies, 0);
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
    let first_take = window.world().hash();
    window.drag(at_seconds(5.0), at_seconds(1.7));
    assert_eq!((window.world().ticks(), window.world().counts().bodies), (85, 8));
    window.type_into("Strength", "90");
    window.play(5);
    window.click_at(at_seconds(5.0));
    assert_eq!((window.world().ticks(), window.world().counts().bodies), (250, 16));
    assert_ne!(window.world().hash(), first_take);
    window.assert_take_replays();
}

#[test]
fn what_is_doubtful_about_a_scene_is_said_when_it_opens() {
    let mut window = Window::with_scene("version = 1\n[[bodies]]\ntimes = []\nat = [0, 5, 0]");
    window.settle();
    window.0.get_by_label_contains("no `times` and no `pad`");
}

#[test]
fn the_pointer_reads_the_wind_and_the_force_in_a_bar() {
    let mut window = Window::open();
    let tables = [
        ("p.csv", "id,x,y,z,anchored,mass\n0,0,9,0,1,1\n1,0,5,0,0,100"),
        ("b.csv", "id,a,b,area,modulus,strength\n0,0,1,1e-6,2e11,5000"),
    ];
    tables.iter().for_each(|(name, rows)| std::fs::write(window.1.path().join(name), rows).unwrap());
    window.rewrite_scene(
        "version = 1\nsolver.kind = 'physical'\ncamera = { target = [0, 7, 0], distance = 30, yaw = 0, pitch = 30 }\n\
         structure = [{ kind = 'table', points = 'p.csv', bars = 'b.csv' }]",
    );
    assert!(window.0.query_by_label("Break stretch").is_none());
    window.press(Key::L);
    window.0.hover_at(window.0.get_by_label("3D view").rect().center());
    window.0.run_steps(3);
    ["0 m/s, 0 mph", "Tension", "5 kN", "20% of breaking"].iter().for_each(|text| _ = window.0.get_by_label(text));

    window.rewrite_scene(
        "version = 1\ncamera = { target = [30, 0, 0], distance = 60, yaw = 0, pitch = 80 }\n[[tornado]]\n\
         model = 'vortex'\npeak_speed = 50\ninflow = 0\ngusts = 0\nfade_in = 0\npath.kind = 'still'",
    );
    window.0.run_steps(3);
    window.0.get_by_label("50 m/s, 112 mph");
}

#[test]
fn a_vortex_has_a_slider_for_its_rating_and_an_added_tornado_takes_after_it() {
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
