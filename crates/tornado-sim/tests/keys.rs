//! Timed keys do what they say, and a recorded take plays again to the bit.

use proptest::prelude::*;
use tornado_sim::{Scene, World};

const BASE: &str = "version = 1
[[tornado]]
fade_in = 0
funnel = { cubes = 20 }
[[structure]]
kind = 'town'
towers = 2
litter = 10
";

fn keyed(keys: &str) -> tornado_sim::Result<Scene> {
    Scene::from_toml(&format!("key = [{keys}]\n{BASE}"))
}

fn reaches(world: &World) -> Vec<f64> {
    world.funnels().map(|funnel| funnel.reach).collect()
}

#[test]
fn keys_jump_glide_add_and_remove_in_the_order_of_time() {
    let keys = "{ at = 3, remove = 'tornado.0' },
        { at = 0, set = 'tornado.0.reach', to = 10 },
        { at = 1, set = 'tornado.0.reach', to = 15, over = 1 },
        { at = 2, set = 'tornado.1', to = { reach = 40 } },
        { at = 2, set = 'tornado.1.reach', to = 80, over = 2 }";
    let mut world = World::new(&keyed(keys).unwrap()).unwrap();
    let wanted: [(u64, &[f64]); 6] =
        [(0, &[10.0]), (75, &[12.5]), (100, &[15.0, 40.0]), (150, &[60.0]), (175, &[70.0]), (300, &[80.0])];
    for (tick, wanted) in wanted {
        world.run(tick - world.ticks());
        assert_eq!(reaches(&world), wanted, "at tick {tick}");
    }
}

#[test]
fn a_key_that_cannot_be_played_is_refused_with_its_line() {
    for (key, cause) in [
        ("set = 'tornado.0.raech', to = 1", "reach"),
        ("set = 'tornado.0.reach', to = -1, over = 2", "must be from"),
        ("set = 'tornado.0.reach', to = 5, from = nan, over = 2", "must be from"),
        ("set = 'seed', to = 2", "cannot change while"),
        ("set = 'sleep', to = false, over = 1", "only a number"),
        ("set = 'camera.distance', to = 9, over = 1", "add `from`"),
        ("set = 'gravity'", "`set` and `to`"),
        ("remove = 'tornado.1'", "cannot remove"),
    ] {
        let error = keyed(&format!("\n{{ at = 1, {key} }}")).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("line 2"), "{key}: {error}");
    }
}

#[test]
fn a_live_change_takes_over_from_the_keys_of_its_setting_only() {
    let keys = "{ at = 0, set = 'tornado.0.reach', to = 90, over = 9 }, { at = 1, set = 'tornado.0.reach', to = 5 },
        { at = 1, set = 'gravity', to = 3 }";
    let mut world = World::new(&keyed(keys).unwrap()).unwrap();
    world.run(10);
    world.set("tornado.0.reach", "44").unwrap();
    world.run(60);
    assert_eq!((reaches(&world), world.scene().gravity), (vec![44.0], 3.0));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(4), ..Default::default() })]

    #[test]
    fn any_take_plays_again_to_the_bit(moves in prop::collection::vec((0..7, 0..3usize, 1.0..60.0f64, 0..12u64), 1..20)) {
        let keys = "{ at = 0.3, set = 'tornado.1', to = {} }, { at = 0.9, set = 'tornado.1.lift', to = 4, over = 1 }";
        let mut world = World::new(&keyed(keys).unwrap()).unwrap();
        for (kind, tornado, amount, wait) in moves {
            let key = |name: &str| format!("tornado.{tornado}.{name}");
            // A refused change is part of the test: it must leave no trace.
            _ = match kind {
                0 => world.set(&key("reach"), &amount.to_string()),
                1 => world.glide(&key("path.centre"), &format!("[{amount}, 3]"), 0.3),
                2 => world.glide(&key("funnel.cubes"), &amount.round().to_string(), 0.1),
                3 => world.glide("gravity", &amount.to_string(), 0.2),
                4 => world.set(&key("path"), "{ kind = 'still' }"),
                5 => world.set(&key("noise"), "-1"),
                _ => world.remove_tornado(tornado),
            };
            world.run(wait);
        }
        let mut again = World::new(&Scene::from_toml(&world.take().unwrap().to_toml().unwrap()).unwrap()).unwrap();
        again.run(world.ticks());
        prop_assert_eq!(again.hash(), world.hash());
        again.run(60);
        world.run(60);
        prop_assert_eq!((again.hash(), again.scene()), (world.hash(), world.scene()));
    }
}

#[test]
fn a_camera_move_is_smooth_between_ticks() {
    let mut world =
        World::new(&keyed("{ at = 0, set = 'camera.yaw', from = 0, to = 64, over = 1.28 }").unwrap()).unwrap();
    world.run(10);
    assert_eq!([0.0, 0.25, 1.0].map(|fraction| world.camera_at(fraction).yaw), [9.0, 9.25, 10.0]);
}

const LISTS: &str = "clear_times = [3, 4]
tornado = [
    { funnel = { cubes = 3 } },
    { model = 'lerp', funnel = { cubes = 3 }, path = { kind = 'waypoints', points = [[0, 0], [1, 0], [1, 5], [9, 9]] } },
]
bodies = [{ at = [40, 1, 0], times = [0, 0.04] }, { at = [50, 1, 0], times = [0.1] }, { at = [60, 1, 0] }]";

/// `#` stands for a number of an entry, and `?` for a value.
const EDITS: [(&str, &str); 16] = [
    ("tornado.#.path.points.#", "[?, 2]"),
    ("tornado.#.path.points.#.#", "?"),
    ("tornado.#.path.points", "[[?, 0], [4, 4]]"),
    ("tornado.#.path.kind", "waypoints"),
    ("tornado.#.path.loop", "true"),
    ("tornado.#.model", "vortex"),
    ("tornado.#.near", "?e2"),
    ("tornado.#", "{ reach = ? }"),
    ("bodies.#.times.#", "?"),
    ("bodies.#.times", "[?]"),
    ("bodies.#.mass", "?"),
    ("bodies.#.at.#", "?e3"),
    ("bodies", "[{ times = [?] }]"),
    ("clear_times.#", "?"),
    ("clear_times", "[?]"),
    ("gravity", "?"),
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: proptest::test_runner::RngSeed::Fixed(5), ..Default::default() })]

    /// A snapshot's world measures its paths and sorts its times afresh.
    #[test]
    fn a_live_edit_of_a_list_is_an_edit_of_the_whole_scene(
        version in 1..3u32,
        edits in prop::collection::vec((0..EDITS.len(), 0..4usize, 0..5usize, -1..12i32, 0..2u64), 1..16),
    ) {
        let mut scene = Scene::from_toml(&format!("version = {version}\n{LISTS}")).unwrap();
        let mut world = World::new(&scene).unwrap();
        for (kind, outer, inner, amount, wait) in edits {
            let key = EDITS[kind].0.replacen('#', &outer.to_string(), 1).replacen('#', &inner.to_string(), 1).replace('#', "1");
            let value = EDITS[kind].1.replace('?', &format!("{:.2}", f64::from(amount) * 0.02));
            let [live, whole] = [world.set(&key, &value), scene.set(&key, &value)].map(|done| done.map_err(|error| error.to_string()));
            prop_assert_eq!((live, world.scene()), (whole, &scene));
            world.run(wait);
        }
        let mut resumed = World::from_snapshot(&world.snapshot(), &Default::default()).unwrap();
        let mut again = World::new(&world.take().unwrap()).unwrap();
        again.run(world.ticks());
        let [live, resumed, again] = [&mut world, &mut resumed, &mut again].map(|world| {
            world.run(15);
            (world.hash(), Vec::from_iter(world.funnels()))
        });
        prop_assert_eq!([&resumed, &again], [&live; 2]);
    }
}

#[test]
fn a_full_list_takes_no_more_entries() {
    let mut world =
        World::new(&Scene::from_toml(&format!("version = 2\n{}", "[[tornado]]\n".repeat(64))).unwrap()).unwrap();
    assert!(world.set("tornado.64.reach", "5").unwrap_err().to_string().contains("at most 64"));
}

#[test]
fn a_key_is_checked_against_the_glides_of_its_table() {
    let keys = |near| {
        format!(
        "{{ at = 0, set = 'tornado.1', to = {{ model = 'lerp', far = 10 }} }}, {{ at = 0, set = 'tornado.1.far', to = 30, over = 2 }},
        {{ at = 1, set = 'tornado.1.near', to = {near} }}"
    )
    };
    assert!(keyed(&keys(10)).is_ok() && keyed(&keys(20)).is_err());
}
