//! Timbers and sheets that fall into heaps in calm air, on one thread: our debris against Rapier's rigid bodies.
//!
//! Run it with `cargo bench --bench heaps`. Houses are cut into their parts and tossed. Both sides take the same boxes from
//! there, with the same speeds, friction and tick, and run until they sleep.

use rapier3d::prelude::*;
use std::time::Instant;
use tornado_sim::{Fragment, Options, Scene, TICK_SECONDS, World};

const PIECES: usize = 10_000;
/// In metres, from one house to the next.
const PITCH: f64 = 40.0;
/// By then the parts are clear of one another.
const TOSSING_TICKS: u64 = 30;
const MOST_TICKS: u64 = 1500;
const FRICTION: f32 = 0.6;

struct Outcome {
    seconds: f64,
    ticks: u64,
    awake: usize,
    /// Of the pieces' centres, at the end.
    mean_height: f64,
}

fn main() -> tornado_sim::Result<()> {
    let mut world = tossed()?;
    let pieces = Vec::from_iter(world.fragments());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("one thread");
    let (theirs, ours) = (pool.install(|| run_rapier(&pieces)), run_tornado(&mut world));
    println!("{} pieces, on one thread\n", pieces.len());
    println!("{:<10}{:>10}{:>8}{:>8}{:>16}", "", "seconds", "ticks", "awake", "mean height");
    for (name, Outcome { seconds, ticks, awake, mean_height }) in [("Rapier", &theirs), ("Tornado", &ours)] {
        println!("{name:<10}{seconds:>10.2}{ticks:>8}{awake:>8}{mean_height:>14.2} m");
    }
    println!("\n{:.1} times as fast", theirs.seconds / ours.seconds);
    assert!((ours.mean_height / theirs.mean_height - 1.0).abs() < 0.5, "the heaps are not alike");
    Ok(())
}

fn tossed() -> tornado_sim::Result<World> {
    let scene = Scene::from_toml(&format!(
        "version = 2\nsolver = {{ kind = 'physical', friction = {FRICTION} }}\n[[structure]]\nkind = 'house'"
    ))?;
    let (mut options, mut house) = (Options::default(), scene.structures[0].clone());
    options.threads = Some(1);
    let (mut world, mut first) = (World::with_options(&scene, &options)?, 0);
    world.stop_recording();
    loop {
        let ids = std::mem::replace(&mut first, world.counts().bars as u32)..first;
        ids.into_iter().try_for_each(|id| world.cut(id).map(drop))?;
        world.strike([house.at[0], -8.0, 0.0], 20.0, 16.0)?;
        if world.fragments().len() >= PIECES {
            world.run(TOSSING_TICKS);
            return Ok(world);
        }
        house.at[0] += PITCH;
        world.add_structure(&house)?;
    }
}

/// `step` does a tick, and tells how many are awake.
fn until_rest(mut step: impl FnMut() -> usize) -> Outcome {
    let (started, mut ticks, mut awake) = (Instant::now(), 0, usize::MAX);
    while awake > 0 && ticks < MOST_TICKS {
        (awake, ticks) = (step(), ticks + 1);
    }
    Outcome { seconds: started.elapsed().as_secs_f64(), ticks, awake, mean_height: 0.0 }
}

fn run_tornado(world: &mut World) -> Outcome {
    let outcome = until_rest(|| {
        world.step();
        world.counts().awake_bars as usize
    });
    Outcome {
        mean_height: world.fragments().map(|it| it.position[1]).sum::<f64>() / world.fragments().len() as f64,
        ..outcome
    }
}

fn run_rapier(pieces: &[Fragment]) -> Outcome {
    let mut physics = PhysicsWorld::new();
    physics.integration_parameters.dt = TICK_SECONDS as f32;
    let floor = ColliderBuilder::cuboid(5000.0, 10.0, 100.0).friction(FRICTION);
    physics.insert(RigidBodyBuilder::fixed().translation(Vector::NEG_Y * 10.0), floor);
    let mut insert = |piece: &Fragment| {
        let pose =
            Pose::from_parts(piece.position.map(|axis| axis as f32).into(), Rotation::from_array(piece.rotation));
        let body = RigidBodyBuilder::dynamic().pose(pose).linvel(piece.velocity.into()).angvel(piece.spin.into());
        let [x, y, z] = piece.extents.map(|side| side / 2.0);
        physics.insert(body, ColliderBuilder::cuboid(x, y, z).mass(piece.mass).friction(FRICTION)).0
    };
    let handles = Vec::from_iter(pieces.iter().map(&mut insert));
    let outcome = until_rest(|| {
        physics.step();
        physics.islands.active_bodies().count()
    });
    let heights = handles.iter().map(|&handle| f64::from(physics.bodies[handle].translation().y));
    Outcome { mean_height: heights.sum::<f64>() / pieces.len() as f64, ..outcome }
}
