//! A frame carries only what changed, and yet draws what a first frame would.

use glam::DVec3;
use tornado_sim::World;
use tornado_sim::scene::{Form, Lattice, Structure};
use web_time::Instant;

use super::*;

fn shapes(frame: &Frame) -> usize {
    frame.chunks.changed.iter().map(|chunk| chunk.boxes.len() + chunk.triangles.len()).sum()
}

fn sleeping_city() -> (World, Shot) {
    let shot = Shot { camera: Camera { target: DVec3::Y * 2.0, ..Camera::default() }, size: SIZE, look: PLAIN };
    (world("city", &[("structure.0.bars", "1000000"), ("tornado", "[]")]), shot)
}

/// One pipeline that has seen every frame, and one that starts afresh for each.
struct Pair([Pipeline; 2]);

impl Pair {
    fn new(look: Look) -> Self {
        Self([look; 2].map(Pipeline::new))
    }

    #[track_caller]
    fn same_picture(&mut self, world: &World, camera: Camera) -> Picture {
        self.0[1].capture = Capture::default();
        let [kept, fresh] = self.0.each_mut().map(|pipeline| pipeline.picture(world, camera, 0.5));
        assert!(kept == fresh, "{:?} differs in {} of its pixels", self.0[0].shot.look, difference(&kept, &fresh));
        kept
    }
}

#[test]
fn only_what_is_in_sight_and_has_changed_is_in_a_frame() {
    let ((mut city, shot), mut capture, mut frame) = (sleeping_city(), Capture::default(), Frame::default());
    capture.read(&city, &shot, None, &mut frame);
    let first = shapes(&frame);
    assert!((1000..200_000).contains(&first), "{first} bars");
    city.step();
    capture.read(&city, &shot, None, &mut frame);
    assert!(frame.chunks.changed.is_empty() && !frame.chunks.visible.is_empty());
    capture.read(&city, &Shot { look: Look { colouring: Colouring::Sleep, ..PLAIN }, ..shot }, None, &mut frame);
    assert_eq!(shapes(&frame), first);
}

#[test]
fn a_used_frame_keeps_its_buffers() {
    let mut town = world("town", &[("tornado.0.fade_in", "0")]);
    let shot = Shot { camera: Camera::of(&town, 1.0), size: SIZE, look: PLAIN };
    let (mut capture, mut frame) = (Capture::default(), Frame::default());
    capture.read(&town, &shot, None, &mut frame);
    // No new buffer would be this large.
    let room = 1 << 16;
    [&mut frame.cubes, &mut frame.chunks.changed[0].boxes].into_iter().for_each(|buffer| buffer.reserve(room));
    town.step();
    capture.read(&town, &shot, None, &mut frame);
    assert!(frame.cubes.capacity() >= room && frame.chunks.changed[0].boxes.capacity() >= room);
}

#[test]
fn frames_that_are_cut_short_add_up_to_the_whole_picture() {
    let ((city, shot), mut pair) = (sleeping_city(), Pair::new(PLAIN));
    let Pipeline { capture, frame, renderer, .. } = &mut pair.0[0];
    let cut_short = (0..1000).take_while(|_| {
        capture.read(&city, &shot, Some(Instant::now()), frame);
        renderer.load(frame);
        !frame.is_complete()
    });
    assert!((1..1000).contains(&cut_short.count()));
    pair.same_picture(&city, shot.camera);
    assert_eq!(shapes(&pair.0[0].frame), 0);
}

#[test]
fn evicted_chunks_come_back() {
    let (town, mut pair) = (world("town", &[("tornado", "[]")]), Pair::new(PLAIN));
    let camera = Camera::of(&town, 1.0);
    pair.same_picture(&town, camera);
    let Pipeline { capture, frame, renderer, shot } = &mut pair.0[0];
    let away = Shot { camera: Camera { target: DVec3::Z * -3000.0, ..camera }, ..*shot };
    let evictions = (0..200).map(|_| {
        capture.read(&town, &away, None, frame);
        renderer.load(frame);
        frame.chunks.evicted.len()
    });
    assert!(evictions.sum::<usize>() > 0);
    pair.same_picture(&town, camera);
}

#[test]
fn a_frame_outlives_its_world_and_is_drawn_on_another_thread() {
    let hills = world("hills", &[]);
    let (frame, expected) = (first_frame(&hills, PLAIN), picture(&hills, PLAIN));
    drop(hills);
    let drawn = std::thread::spawn(move || Pipeline::new(PLAIN).renderer.picture(&frame, 1.0).unwrap());
    assert!(drawn.join().unwrap() == expected);
}

#[test]
fn breaks_and_rewinds_are_drawn_as_by_a_first_frame() {
    let storms = [
        ("mixed", Colouring::Sleep, ("tornado.0.fade_in", "0")),
        ("town", Colouring::Load, ("tornado.0.fade_in", "0")),
        ("house", Colouring::Natural, ("tornado.0", "{ model = 'vortex', ef = 5, fade_in = 0, path.kind = 'still' }")),
    ];
    for (name, colouring, change) in storms {
        let (mut world, mut pair) = (world(name, &[change]), Pair::new(Look { colouring, ..PLAIN }));
        let (camera, checkpoint) = (Camera::of(&world, 1.0), world.checkpoint());
        let start = pair.same_picture(&world, camera);
        for ticks in [1, 30, 60] {
            world.run(ticks);
            assert!(pair.same_picture(&world, camera) != start);
        }
        assert!(world.counts().breaks > 0, "{name}");
        world.rewind(&checkpoint).unwrap();
        assert!(pair.same_picture(&world, camera) == start);
        world.run(30);
        pair.same_picture(&world, camera);
    }
}

#[test]
fn structures_that_come_and_go_are_drawn_as_by_a_first_frame() {
    for colouring in [Colouring::Natural, Colouring::Island] {
        let camera = Camera { distance: 120.0, ..Camera::default() };
        let (mut world, mut pair) = (world("town", &[("tornado", "[]")]), Pair::new(Look { colouring, ..PLAIN }));
        let town = pair.same_picture(&world, camera);
        let id = world.add_structure(&Structure::new(Form::Lattice(Lattice::default()))).unwrap();
        pair.same_picture(&world, camera);
        world.remove_structure(0).unwrap();
        let replaced = pair.same_picture(&world, camera);
        world.remove_structure(id).unwrap();
        let bare = pair.same_picture(&world, camera);
        assert!(difference(&town, &replaced) > 0.01 && difference(&replaced, &bare) > 0.001);
    }
}

#[test]
fn loads_follow_the_breaking_stretch_with_no_tick_between() {
    let mut town = world("town", &[("tornado.0.fade_in", "0")]);
    town.run(30);
    let (camera, mut pair) = (Camera::of(&town, 1.0), Pair::new(Look { colouring: Colouring::Load, ..PLAIN }));
    let before = pair.same_picture(&town, camera);
    town.set("solver.break_stretch", "0.01").unwrap();
    assert!(pair.same_picture(&town, camera) != before);
}

#[test]
fn the_scar_follows_a_run_that_went_back_and_was_changed() {
    let camera = Camera { distance: 120.0, pitch: 1.2, ..Camera::default() };
    let run = |world: &mut World, pipeline: &mut Pipeline, ticks: u32| {
        for _ in 0..ticks {
            world.step();
            pipeline.capture.record_track(world);
        }
        pipeline.picture(world, camera, 1.0)
    };
    let [mut rewound, mut direct] = [(); 2].map(|()| world("town", &[("structure", "[]"), ("tornado.0.fade_in", "0")]));
    let (mut pipeline, checkpoint) = (Pipeline::new(STORM), rewound.checkpoint());
    run(&mut rewound, &mut pipeline, 100);
    rewound.rewind(&checkpoint).unwrap();
    pipeline.capture.forget_track_after(0);
    [&mut rewound, &mut direct].into_iter().for_each(|world| world.set("tornado.0.path.centre", "[-60, 0]").unwrap());
    let expected = run(&mut direct, &mut Pipeline::new(STORM), 200);
    run(&mut rewound, &mut pipeline, 150);
    assert!(run(&mut rewound, &mut pipeline, 50) == expected);
    assert!(Pipeline::new(STORM).picture(&direct, camera, 1.0) != expected, "no scar shows");
}
