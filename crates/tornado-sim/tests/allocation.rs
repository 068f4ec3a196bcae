//! A tick without splits allocates nothing. This is alone in its file, because it counts for the whole process.
#![allow(unsafe_code)]

mod common;

use std::{
    alloc::{GlobalAlloc, Layout, System},
    sync::atomic::{AtomicUsize, Ordering},
};
use tornado_sim::{Simd, World};

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
        // SAFETY: the caller's promises are the system's needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static COUNTING: Counting = Counting;

fn allocations_in(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.load(Ordering::Relaxed);
    work();
    ALLOCATIONS.load(Ordering::Relaxed) - before
}

#[test]
fn a_tick_without_splits_allocates_nothing() {
    let gale = "[[tornado]]\nstrength = 1\nreach = 500\n[[structure]]\nkind = 'city'\nbars = 50000\n";
    let sleepless = format!("sleep = false\n{gale}[[structure]]\nkind = 'lattice'\ncells = [40, 3, 40]");
    let houses = "solver = { kind = 'physical', substeps = 20 }\nstructure = [{ kind = 'suburb', houses = 8 }]\n\
                  tornado = [{ model = 'vortex', peak_speed = 5, core_radius = 100 }]\n";
    let on_hills = format!("{houses}ground = {{ heights = [[0, 0], [0, 0.5]], size = [900, 900] }}");
    for (toml, threads) in [(gale, 1), (&sleepless, 1), (&sleepless, 2), (houses, 1), (houses, 2), (&on_hills, 1)] {
        let mut world = World::with_options(&common::scene(toml), &common::options(threads, Simd::Auto)).unwrap();
        world.run(100);
        // The pool allocates now and then for its own queue and for a thread's first theft, but never once a tick.
        let allowed = if threads == 1 { 0 } else { 16 };
        let counted = allocations_in(|| world.run(300));
        assert!(counted <= allowed, "{counted} allocations on {threads} threads in {toml}");
        assert_eq!(world.counts().breaks, 0);
        assert!(world.counts().awake_bars > 4000);
        assert!(allocations_in(|| world.set("gravity", "9").unwrap()) > 0);
    }
}
