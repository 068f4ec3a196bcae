//! The camera, and the pointer in the view.

use super::*;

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
