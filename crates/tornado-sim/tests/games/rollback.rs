//! Checkpoints that follow the damage, and not the town or the take.

use crate::{common, scene, storm, structure, world};
use tornado_sim::World;

const CALM: &str = "tornado = [{ model = 'vortex', funnel.cubes = 0 }]";

fn steer(world: &mut World, ticks: u32, toward: f64) {
    for tick in 0..ticks {
        world.steer_tornado(0, [toward, f64::from(tick)], 12.0).unwrap();
        world.step();
    }
}

fn replayed(world: &World) -> u64 {
    let mut again =
        World::new(&tornado_sim::Scene::from_toml(&world.take().unwrap().to_toml().unwrap()).unwrap()).unwrap();
    again.run(world.ticks());
    again.hash()
}

#[test]
fn a_checkpoint_grows_neither_with_steering_nor_with_untouched_houses() {
    let mut steered = world(CALM);
    let empty = steered.checkpoint().len();
    steer(&mut steered, 500, 50.0);
    steered
        .add_structure(&structure("kind = 'suburb', houses = 50, barns = 0, power_line = false, at = [9000, 0, 0]"))
        .unwrap();
    assert!(steered.checkpoint().len() < empty + 200, "{empty} and {}", steered.checkpoint().len());
}

#[test]
fn the_take_goes_back_and_forth_between_branches() {
    let mut world = world(&storm(0.0, ""));
    steer(&mut world, 60, 10.0);
    let fork = world.checkpoint();
    let branches = [30.0, -30.0].map(|toward| {
        world.restore(&fork).unwrap();
        steer(&mut world, 140, toward);
        (world.checkpoint(), world.hash(), world.take().unwrap())
    });
    assert_ne!(branches[0].1, branches[1].1);
    for (checkpoint, hash, take) in &branches {
        world.restore(checkpoint).unwrap();
        assert!((world.hash(), replayed(&world)) == (*hash, *hash) && world.take().unwrap() == *take);
    }
    world.rewind(&fork).unwrap();
    world.run(140);
    assert_eq!(world.hash(), branches[1].1);
}

#[test]
fn another_world_goes_on_from_a_checkpoint_and_has_its_take_if_it_can_know_that() {
    let keyed =
        format!("key = [{{ at = 0.1, set = 'gravity', to = 5 }}, {{ at = 9, set = 'gravity', to = 3 }}]\n{CALM}");
    for (source, is_steered, has_take) in
        [(scene(&keyed), false, true), (scene(&keyed), true, false), (common::scene(&keyed), true, true)]
    {
        let [mut first, mut second] = [(); 2].map(|()| World::new(&source).unwrap());
        first.run(10);
        steer(&mut first, 20 * u32::from(is_steered), 5.0);
        second.restore(&first.checkpoint()).unwrap();
        assert_eq!(second.take().ok(), first.take().ok().filter(|_| has_take));
        [&mut first, &mut second].into_iter().for_each(|world| world.run(500));
        assert!(first.scene() == second.scene() && second.scene().gravity == 3.0);
    }
}

#[test]
fn a_checkpoint_outlasts_adding_and_removing_even_with_no_take() {
    let mut world = world(&storm(0.0, ""));
    world.stop_recording();
    let changes: [&dyn Fn(&mut World); 5] = [
        &|_| {},
        &|world| _ = world.add_structure(&structure("kind = 'lattice', cells = [2, 2, 2], at = [30, 0, 20]")).unwrap(),
        &|world| world.remove_structure(1).unwrap(),
        &|world| _ = world.add_structure(&structure("kind = 'barn', at = [60, 0, 0]")).unwrap(),
        &|world| world.remove_structure(5).unwrap(),
    ];
    let saved = changes.map(|change| {
        change(&mut world);
        world.run(40);
        let (checkpoint, scene) = (world.checkpoint(), world.scene().clone());
        world.run(20);
        (checkpoint, scene, world.hash())
    });
    for (checkpoint, scene, hash) in [1, 4, 0, 2, 3, 1].map(|index| &saved[index]) {
        world.restore(checkpoint).unwrap();
        world.run(20);
        assert!(world.hash() == *hash && world.scene() == scene);
        // It takes the id that another has in a later checkpoint.
        world.add_structure(&structure("kind = 'tree'")).unwrap();
    }
}

#[test]
fn steering_that_is_out_of_range_is_refused_by_name() {
    let mut world = world(CALM);
    for (target, speed, key) in [
        ([0.0; 2], 1001.0, "speed"),
        ([0.0; 2], f64::NAN, "speed"),
        ([2e7, 0.0], 1.0, "points"),
        ([0.0; 2], -1.0, "speed"),
    ] {
        assert!(world.steer_tornado(0, target, speed).unwrap_err().to_string().contains(key));
    }
    world.steer_tornado(0, [1e7, -1e7], 1000.0).unwrap();
    world.take().unwrap().validate().unwrap();
}
