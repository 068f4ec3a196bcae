//! In version 2 every call is a key, so takes, snapshots and rewinds replay all that a game does.

mod common;

use proptest::prelude::*;
use tornado_sim::{
    Options, Scene, Simd, World,
    scene::{Bodies, Form, House, Lattice, Structure},
};

fn scene(version: u32, solver: &str, more: &str) -> Scene {
    let text = format!(
        "version = {version}\nsolver.kind = '{solver}'\n\
         tornado = [{{ fade_in = 0, reach = 12, funnel = {{ cubes = 3 }} }}]\n\
         bodies = [{{ at = [3, 1, 3], grid = [2, 1, 2] }}]\n\
         structure = [{{ kind = 'lattice', cells = [1, 2, 1] }}, {{ kind = 'town', towers = 2, litter = 4 }}]\n{more}"
    );
    Scene::from_toml(&text).unwrap()
}

fn block(x: f64) -> Structure {
    let mut lattice = Lattice::default();
    lattice.cells = [1, 1, 1];
    let mut block = Structure::new(Form::Lattice(lattice));
    block.at = [x, 0.0, 0.0];
    block
}

/// Makes one of the calls that change a world. Some are refused, which must leave no trace.
fn call(world: &mut World, which: u8, number: u32) {
    let x = f64::from(number);
    _ = match which {
        0 => world.cut(number).map(drop),
        1 => world.strike([0.0, 1.0, 0.0], x, 25.0),
        2 => world.add_structure(&block(x)).map(drop),
        3 => world.remove_structure(number % 4),
        4 => world.add_bodies(&Bodies::default()).map(drop),
        5 => world.remove_body(u64::from(number % 6)),
        6 => world.glide("gravity", &(number % 20).to_string(), 0.2),
        7 => world.steer_tornado(0, [x, 0.0], 20.0),
        8 => world.drop_bodies(0).map(drop),
        9 => world.clear_bodies(),
        _ => world.remove_tornado(0),
    };
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn takes_and_rewinds_replay_any_calls(
        solver in prop::sample::select(&["verlet", "physical"][..]),
        calls in prop::collection::vec((0..11_u8, 0..40_u32, 0..4_u64), 4..14),
    ) {
        let options = common::options(1, Simd::Auto);
        let mut world = World::with_options(&scene(2, solver, ""), &options).unwrap();
        let mut checkpoints = Vec::new();
        for (which, number, ticks) in calls {
            checkpoints.push(world.checkpoint());
            call(&mut world, which, number);
            world.run(ticks);
        }
        world.run(5);
        let (end, hash, counts, snapshot) = (world.ticks(), world.hash(), world.counts(), world.snapshot());

        let take = world.take().unwrap().to_toml().unwrap();
        let mut replay = World::with_options(&Scene::from_toml(&take).unwrap(), &options).unwrap();
        replay.run(end);
        prop_assert_eq!((replay.hash(), replay.counts()), (hash, counts), "{}", take);
        let resumed = World::from_snapshot(&snapshot, &options).unwrap();
        prop_assert_eq!(resumed.take().unwrap().to_toml().unwrap(), take.clone());

        for checkpoint in checkpoints.iter().step_by(3) {
            world.rewind(checkpoint).unwrap();
            world.run(end - world.ticks());
            prop_assert_eq!((world.hash(), world.counts()), (hash, counts), "{}", take);
            prop_assert_eq!(world.take().unwrap().to_toml().unwrap(), take.clone());
        }
    }
}

#[test]
fn keys_do_what_calls_do() {
    let keys = "key = [{ at = 0.1, cut = 7 }, { at = 0.1, strike = { at = [0, 1, 0], radius = 6, speed = 30 } },\n\
                { at = 0.2, add_structure = { kind = 'house', at = [50, 0, 0] } }, { at = 0.2, remove_structure = 1 },\n\
                { at = 0.3, add_bodies = { shape = 'cube' } }, { at = 0.3, remove_body = 2 }]";
    let (mut keyed, mut called) =
        (World::new(&scene(2, "verlet", keys)).unwrap(), World::new(&scene(2, "verlet", "")).unwrap());
    let mut house = Structure::new(Form::House(House::default()));
    house.at = [50.0, 0.0, 0.0];
    called.run(5);
    called.cut(7).unwrap();
    called.strike([0.0, 1.0, 0.0], 6.0, 30.0).unwrap();
    called.run(5);
    called.add_structure(&house).unwrap();
    called.remove_structure(1).unwrap();
    called.run(5);
    called.add_bodies(&Bodies::default()).unwrap();
    called.remove_body(2).unwrap();
    called.run(5);
    keyed.run(20);
    assert_eq!(keyed.structures().collect::<Vec<_>>(), [0, 2]);
    assert_eq!(keyed.hash(), called.hash());
}

#[test]
fn a_cut_is_reported_with_the_next_tick() {
    let mut world = common::world("structure = [{ kind = 'lattice', cells = [1, 1, 1] }]");
    let cut = world.cut(0).unwrap();
    world.run(0);
    assert!(world.breaks().is_empty());
    world.step();
    assert_eq!((world.breaks(), world.counts().breaks), (&cut[..], 2));
    world.step();
    assert!(world.breaks().is_empty());
}

#[test]
fn wrong_actions_are_refused_at_once_or_reported_on_time() {
    let refusal = |version: u32, key: &str| {
        Scene::from_toml(&format!("version = {version}\n[[key]]\nat = 1\n{key}")).unwrap_err().to_string()
    };
    for (message, part) in [
        (refusal(1, "cut = 3"), "needs `version = 2`"),
        (refusal(1, "add_structure = { kind = 'house' }"), "needs `version = 2`"),
        (refusal(2, "cut = 3\nremove_body = 1"), "one action"),
        (refusal(2, "cut = 3\nset = 'gravity'"), "one action"),
        (refusal(2, "strike = { at = [0, 0, 0], radius = 0, speed = 1 }"), "radius must be above 0"),
        (refusal(2, "add_structure = { kind = 'house', material = 'stel' }"), "`steel`"),
        (refusal(2, "add_bodies = { grid = [100, 100, 100] }"), "limit"),
        (refusal(3, "novelty = 1"), "upgrade"),
    ] {
        assert!(message.contains(part), "{message}");
    }
    let mut world = World::new(&scene(2, "verlet", "key = [{ at = 0.1, cut = 999999 }]")).unwrap();
    world.run(10);
    let [notice] = world.notices() else { panic!("{:?}", world.notices()) };
    assert!(notice.tick == 5 && notice.text.contains("no bar with the id 999999"), "{notice}");
}

#[test]
fn version_1_stays_the_default_and_records_no_actions() {
    assert_eq!((Scene::default().version, Scene::latest().version), (1, 2));
    let mut world = World::new(&scene(1, "verlet", "")).unwrap();
    world.cut(0).unwrap();
    assert!(world.take().unwrap_err().to_string().contains("`version = 2`"));
}

/// When the second structure falls asleep, and the final hash, if the first is removed at `tick`.
fn after_removal(version: u32, tick: u64, options: &Options) -> (u64, u64) {
    let text = format!(
        "version = {version}\nstructure = [{{ kind = 'town', towers = 3, litter = 0, at = [200, 0, 0] }}, {{ kind = 'lattice', cells = [1, 1, 1] }}]"
    );
    let mut world = World::with_options(&Scene::from_toml(&text).unwrap(), options).unwrap();
    let watched = world.bars().last().unwrap();
    let mut fell_asleep = None;
    for now in 0..400 {
        if now == tick {
            world.remove_structure(0).unwrap();
        }
        world.step();
        fell_asleep = fell_asleep.or((!world.bar(watched.id).unwrap().awake).then_some(now));
    }
    assert_eq!(world.bar(watched.id).unwrap().island, watched.island);
    (fell_asleep.unwrap(), world.hash())
}

#[test]
fn in_version_2_an_island_is_not_affected_by_the_removal_of_others() {
    for options in [common::plain(), Options::default()] {
        assert_eq!(after_removal(2, 0, &options), after_removal(2, 399, &options));
        assert_ne!(after_removal(1, 0, &options).0, after_removal(1, 399, &options).0);
    }
}
