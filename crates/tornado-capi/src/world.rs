//! Making, stepping and freeing worlds.

use std::mem::MaybeUninit;
use std::sync::Arc;

use tornado_sim::{Options, Shown, ThreadPool, ThreadPoolBuilder, Transform, World as Simulation};

use crate::handles::Registry;
use crate::memory::given;
use crate::scene::{SCENES, Scene};
use crate::status::{Failure, Outcome, Status, call};

const MOST_THREADS: u32 = 1024;

static POOLS: Registry<Arc<ThreadPool>> = Registry::new("pool");
pub static WORLDS: Registry<Held> = Registry::new("world");

/// Threads that any number of worlds can share.
#[repr(C)]
pub struct Pool {
    pub id: u64,
}

/// A running simulation. Its state never depends on the threads, the CPU or the frame rate.
#[repr(C)]
pub struct World {
    pub id: u64,
}

/// A world, and what is kept for its caller between calls.
pub struct Held {
    pub world: Simulation,
    pub shown: Shown,
    /// Changes that `shown` counts as given, but that did not fit the caller's list.
    pub owed: Vec<Transform>,
    /// It has never had more pieces.
    pub most_shown: usize,
    pub scratch: Vec<Transform>,
}

impl World {
    pub(crate) fn with(self, work: impl FnOnce(&mut Simulation) -> Outcome) -> Status {
        call(|| WORLDS.with(self.id, |held| work(&mut held.world)))
    }
}

pub fn new_world(
    handle: Option<&mut MaybeUninit<World>>,
    pool: Pool,
    make: impl FnOnce(&Options) -> Outcome<Simulation>,
) -> Status {
    call(|| {
        let (handle, mut options) = (given(handle, "world")?, Options::default());
        options.pool = (pool.id != 0).then(|| POOLS.with(pool.id, |pool| Ok(pool.clone()))).transpose()?;
        let held =
            Held { world: make(&options)?, shown: Shown::default(), owed: vec![], scratch: vec![], most_shown: 0 };
        handle.write(World { id: WORLDS.add(held) });
        Ok(())
    })
}

/// Starts from 1 to 1,024 threads.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_pool_new(threads: u32, pool: Option<&mut MaybeUninit<Pool>>) -> Status {
    call(|| {
        let handle = given(pool, "pool")?;
        if !(1..=MOST_THREADS).contains(&threads) {
            return Err(Failure(
                Status::BadInput,
                format!("`threads` must be from 1 to {MOST_THREADS}, not {threads}"),
            ));
        }
        let pool = ThreadPoolBuilder::new().num_threads(threads as usize).build();
        let pool = pool.map_err(|error| Failure(Status::Failed, format!("cannot start {threads} threads: {error}")))?;
        handle.write(Pool { id: POOLS.add(Arc::new(pool)) });
        Ok(())
    })
}

/// Frees a pool. Its threads end when the last world that uses them is freed too.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_pool_free(pool: Pool) -> Status {
    call(|| POOLS.remove(pool.id))
}

/// Builds a scene. With a zero `pool`, the world starts a thread of its own for each core.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_new(scene: Scene, pool: Pool, world: Option<&mut MaybeUninit<World>>) -> Status {
    new_world(world, pool, |options| {
        let scene = SCENES.with(scene.id, |scene| Ok(scene.clone()))?;
        Ok(Simulation::with_options(&scene, options)?)
    })
}

/// Frees a world.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_free(world: World) -> Status {
    call(|| WORLDS.remove(world.id))
}

/// Does this many ticks, of 0.02 s each.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_run(world: World, ticks: u32) -> Status {
    world.with(|world| {
        world.run(ticks.into());
        Ok(())
    })
}

/// Does the ticks that fall due in a frame, at most 8, and gives how far to draw between the last two, from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn tornado_world_advance(world: World, seconds: f64, fraction: Option<&mut MaybeUninit<f32>>) -> Status {
    world.with(|world| {
        let fraction = given(fraction, "fraction")?;
        if !(0.0..f64::INFINITY).contains(&seconds) {
            return Err(Failure(Status::BadInput, format!("`seconds` must be finite and 0 or more, not {seconds}")));
        }
        fraction.write(world.advance(seconds).fraction);
        Ok(())
    })
}
