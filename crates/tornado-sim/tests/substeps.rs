//! From scene version 2 on, each island takes the substeps that it needs, so their number decides no verdict.

mod common;

use common::{options, plain};
use tornado_sim::{
    Bar, DamageState, Scene, Simd, World,
    scene::{Form, Structure, Tower},
};

fn pass(structures: &str, peak_speed: u32, substeps: u32) -> Scene {
    let toml = format!(
        "version = 2\nsolver = {{ kind = 'physical', substeps = {substeps} }}\nstructure = [{structures}]
        [[tornado]]\nmodel = 'vortex'\npeak_speed = {peak_speed}\nfunnel.cubes = 0\nfade_in = 1
        path = {{ kind = 'waypoints', points = [[-30, -30], [900, -30]], speed = 15 }}"
    );
    Scene::from_toml(&toml).unwrap()
}

fn after(scene: &Scene, ticks: u64) -> World {
    let mut world = World::new(scene).unwrap();
    world.run(ticks);
    world
}

#[test]
fn a_tower_s_forces_and_verdict_are_the_same_at_any_substeps() {
    for height in [15, 30, 60] {
        let forces = |substeps| {
            let world = after(&pass(&format!("{{ kind = 'tower', height = {height} }}"), 35, substeps), 100);
            assert_eq!(world.damage()[0].state, DamageState::Intact);
            Vec::from_iter(world.bars().map(|bar| bar.force.unwrap()))
        };
        let wanted = forces(400);
        let largest = wanted.iter().fold(0.0, |most, force| force.abs().max(most));
        for substeps in [0, 5, 20, 100] {
            let error = forces(substeps).iter().zip(&wanted).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
            assert!(error < 0.02 * largest, "off by {error} of {largest} N at {substeps} substeps and {height} m");
        }
    }
}

#[test]
fn a_tower_does_not_change_the_house_beside_it() {
    let mut scene = pass("{ kind = 'house' }", 70, 0);
    // Otherwise the tower would be hit.
    scene.solver.contacts = Some(false);
    let (alone, mut beside) = (after(&scene, 100), after(&scene, 20));
    let id = beside.add_structure(&Structure::new(Form::Tower(Tower::default()))).unwrap();
    assert!(beside.substeps() > 2 * alone.substeps());
    beside.run(80);
    beside.remove_structure(id).unwrap();
    assert!(alone.counts().breaks > 0 && alone.bars().eq(beside.bars()) && alone.substeps() == beside.substeps());
}

/// Towers have one topology, and each height its own need: enough of two heights to be instanced, and two odd ones.
fn mixed() -> Scene {
    let heights = [30, 60, 30, 60, 30, 60, 30, 60, 30, 60, 15, 45];
    let tower = |(index, height)| format!("{{ kind = 'tower', height = {height}, at = [{}, 0, 0] }}, ", 3 * index);
    pass(&format!("{}{{ kind = 'barn' }}", String::from_iter(heights.iter().enumerate().map(tower))), 90, 0)
}

#[test]
fn islands_of_unequal_needs_keep_the_plain_solver_s_bits_through_changes_and_snapshots() {
    let [wanted, got] = [plain(), options(2, Simd::Auto)].map(|options| {
        let mut world = World::with_options(&mixed(), &options).unwrap();
        world.run(25);
        world = World::from_snapshot(&world.snapshot(), &options).unwrap();
        let checkpoint = world.checkpoint();
        world.remove_structure(2).unwrap();
        world.run(5);
        world.restore(&checkpoint).unwrap();
        world.run(25);
        let midway = world.hash();
        world.set("solver.substeps", "50").unwrap();
        world.run(10);
        (midway, world.hash(), world.counts().breaks)
    });
    assert!(wanted == got && got.2 > 0, "{wanted:?} {got:?}");
    assert_eq!(got.0, after(&mixed(), 50).hash());
}

#[test]
fn a_snapshot_brings_its_version_s_substeps_into_a_world_of_the_other() {
    let new = pass("{ kind = 'tower' }, { kind = 'tower', height = 60 }", 40, 20);
    let mut old = new.clone();
    old.version = 1;
    for (own, other) in [(&old, &new), (&new, &old)] {
        let (mut world, mut wanted) = (after(own, 0), after(other, 10));
        world.restore(&wanted.snapshot()).unwrap();
        [&mut world, &mut wanted].into_iter().for_each(|world| world.run(10));
        assert_eq!((world.hash(), world.substeps()), (wanted.hash(), wanted.substeps()));
    }
    let bars = |scene| -> Vec<Bar> { after(scene, 10).bars().collect() };
    assert!(bars(&old) != bars(&new));
}
