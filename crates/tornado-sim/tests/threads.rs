//! Worlds share a host's pool without blocking one another, and one thread needs no pool.

mod common;

use rayon::prelude::*;
use std::{
    sync::{Arc, Mutex, mpsc},
    thread,
    time::Duration,
};
use tornado_sim::{Options, Simd, ThreadPoolBuilder, World};

const BODIES: &str =
    "tornado = [{ model = 'lerp', path = { kind = 'still' } }]\nbodies = [{ at = [0, 1, 0], grid = [3, 3, 3] }]";

fn play(options: &Options) -> u64 {
    let mut world = World::with_options(&common::scene(BODIES), options).unwrap();
    (0..100).for_each(|_| world.run(3));
    world.hash()
}

#[test]
fn worlds_with_bodies_share_a_pool_from_outside_it_and_from_inside() {
    let (expected, (sender, receiver)) = (play(&Options::default()), mpsc::channel());
    thread::spawn(move || {
        for threads in [1, 2, 3] {
            let (mut options, pool) =
                (Options::default(), Arc::new(ThreadPoolBuilder::new().num_threads(threads).build().unwrap()));
            options.pool = Some(pool.clone());
            let outside =
                thread::scope(|scope| [(); 4].map(|()| scope.spawn(|| play(&options))).map(|it| it.join().unwrap()));
            let inside: Vec<u64> = pool.install(|| (0..4).into_par_iter().map(|_| play(&options)).collect());
            sender.send([outside.to_vec(), inside].concat()).unwrap();
        }
    });
    for _ in 0..3 {
        // Long enough for any machine: it only turns a deadlock into a failure.
        assert_eq!(receiver.recv_timeout(Duration::from_secs(600)).unwrap(), [expected; 8]);
    }
}

#[test]
fn one_thread_means_the_callers() {
    let (mut options, seen) = (common::options(1, Simd::Auto), Arc::new(Mutex::new(Vec::new())));
    let log = seen.clone();
    options.progress = Some(Arc::new(move |_| log.lock().unwrap().push(thread::current().id())));
    World::with_options(&common::scene("structure = [{ kind = 'city', bars = 200000 }]"), &options).unwrap();
    let seen = seen.lock().unwrap();
    assert!(seen.len() > 3 && seen.iter().all(|&id| id == thread::current().id()));
}

#[test]
fn every_stage_of_the_tick_is_timed() {
    let mut world = common::world(&format!("{BODIES}\nstructure = [{{ kind = 'town' }}]"));
    world.glide("gravity", "5", 1.0).unwrap();
    world.run(50);
    let it = world.profile();
    let stages =
        [it.wind_seconds, it.bars_seconds, it.rapier_seconds, it.bodies_seconds, it.cubes_seconds, it.keys_seconds];
    assert!(stages.iter().all(|&seconds| seconds > 0.0), "{it:?}");
}
