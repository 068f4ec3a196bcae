//! A snapshot resumes to the very bits, opens for ever, and is refused when damaged.

mod common;

use common::{options, plain, world};
use proptest::{prelude::*, test_runner::RngSeed};
use std::ops::Range;
use tornado_sim::{ErrorKind, Options, Scene, Simd, World};

/// [`sampler`] after 100 ticks, as version 1 of the format was released, and its [`summary`]. Never renew them.
const VERSION_1: &[u8] = include_bytes!("snapshots/version-1.snapshot");
const VERSION_1_SUMMARY: &str = include_str!("snapshots/version-1.txt");
/// The same for [`gale`].
const PHYSICAL_1: &[u8] = include_bytes!("snapshots/physical-1.snapshot");
const PHYSICAL_1_SUMMARY: &str = include_str!("snapshots/physical-1.txt");

/// Some of everything that a snapshot holds, from a model that is gone by the time that it is opened.
fn sampler() -> World {
    let folder = tempfile::tempdir().unwrap();
    let tent = "v 0 0 0\nv 4 0 0\nv 0 0 4\nv 1 5 1\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";
    std::fs::write(folder.path().join("tent.obj"), tent).unwrap();
    let text = "version = 1
        floor = { size = [30, 30] }
        ground = { size = [60, 60], heights = [[0, 0, 1], [0, 0, 0], [2, 0, 0.5]] }
        wall = [{ at = [0, 0, 9] }]
        tornado = [
            { fade_in = 0, strength = 150, path = { kind = 'still', centre = [-20, 0] }, funnel = { cubes = 5 } },
            { model = 'lerp', path = { kind = 'still', centre = [3, 0] }, funnel = { cubes = 3 } },
        ]
        structure = [{ kind = 'mesh', file = 'tent.obj' }, { kind = 'lattice', cells = [1, 5, 1], at = [-12, 0, 0] }]
        bodies = [
            { at = [10, 1, 0], grid = [2, 2, 1] },
            { shape = 'capsule', at = [14, 0.2, 14], times = [0, 2.4] },
        ]
        key = [{ at = 1, set = 'tornado.1.radius', to = 8, over = 2 }, { at = 2.6, remove = 'tornado.0' }]";
    std::fs::write(folder.path().join("scene.toml"), text).unwrap();
    World::new(&Scene::open(folder.path().join("scene.toml")).unwrap()).unwrap()
}

/// What the `physical` solver and the `vortex` wind add: a house that is coming apart by tick 100.
fn gale() -> World {
    let mut world = world(
        "solver.kind = 'physical'\nwall = [{ at = [0, 0, -15] }]\nstructure = [{ kind = 'house' }]
        [[tornado]]\nmodel = 'vortex'\npeak_speed = 80\ncore_radius = 20\nfade_in = 2
        path = { kind = 'still', centre = [20, 0] }\nfunnel = { cubes = 2 }",
    );
    world.add_bodies(&Default::default()).unwrap();
    world
}

fn summary(world: &World) -> String {
    format!("{} breaks, hash {:016x}", world.counts().breaks, world.hash())
}

#[test]
#[ignore = "writes the kept files of a version that is not released yet"]
fn keep_this_version() {
    for (name, mut world) in [("version", sampler()), ("physical", gale())] {
        world.run(100);
        let file = world.snapshot();
        let name = format!("{}/tests/snapshots/{name}-{}", env!("CARGO_MANIFEST_DIR"), file[8]);
        std::fs::write(format!("{name}.snapshot"), file).unwrap();
        std::fs::write(format!("{name}.txt"), summary(&world) + "\n").unwrap();
    }
}

/// Scenes of version 2 and their snapshots, with the breaks, buildings and hash of each. Never renew them.
const SCENES_2: [(&str, u64, usize, u64); 4] = [
    ("cottage", 75, 1, 0xa27a57f5f2bb9198),
    ("pylon", 138, 1, 0xe09fa6dd171009ce),
    ("arena", 0, 0, 0xd59117d2a18c454a),
    ("hamlet", 1338, 51, 0x06edd679feff8d19),
];

#[test]
fn kept_scenes_of_version_2_and_their_snapshots_open_whole() {
    let kept = |file: String| format!("{}/tests/{file}", env!("CARGO_MANIFEST_DIR"));
    for (name, breaks, buildings, hash) in SCENES_2 {
        let saved = resume(&std::fs::read(kept(format!("snapshots/scene-2-{name}.snapshot"))).unwrap()).unwrap();
        assert_eq!((saved.counts().breaks, saved.damage().len(), saved.hash()), (breaks, buildings, hash), "{name}");
        let built = World::new(&Scene::open(kept(format!("scenes/version-2-{name}.toml"))).unwrap()).unwrap();
        assert_eq!((built.counts().bars, built.damage().len()), (saved.counts().bars, buildings), "{name}");
        assert_resumes(saved, 20, &options(2, Simd::Auto));
    }
}

fn resume(bytes: &[u8]) -> tornado_sim::Result<World> {
    World::from_snapshot(bytes, &options(1, Simd::Auto))
}

fn refusal(bytes: &[u8]) -> String {
    let error = resume(bytes).err().expect("a refusal");
    assert_eq!(error.kind(), ErrorKind::Input);
    error.to_string()
}

/// Where a section is, with its tag and length.
fn section(file: &[u8], tag: &[u8]) -> Range<usize> {
    let end = |at: usize| at + 12 + u64::from_le_bytes(file[at + 4..at + 12].try_into().unwrap()) as usize;
    let start = std::iter::successors(Some(20), |&at| Some(end(at))).find(|&at| file[at..].starts_with(tag)).unwrap();
    start..end(start)
}

/// Makes an edited file's length and checksum right again.
fn sealed(mut file: Vec<u8>) -> Vec<u8> {
    let (length, end) = (file.len() as u64, file.len() - 8);
    file[12..20].copy_from_slice(&length.to_le_bytes());
    let checksum = xxhash_rust::xxh3::xxh3_64(&file[..end]);
    file[end..].copy_from_slice(&checksum.to_le_bytes());
    file
}

fn assert_resumes(mut unbroken: World, ticks: u64, options: &Options) {
    let mut resumed = World::from_snapshot(&unbroken.snapshot(), options).unwrap();
    assert!(resumed.bars().eq(unbroken.bars()) && resumed.faces().eq(unbroken.faces()));
    assert!(resumed.bodies().eq(unbroken.bodies()) && resumed.cubes().eq(unbroken.cubes()));
    for _ in 0..ticks / 10 {
        unbroken.run(10);
        resumed.run(10);
        assert_eq!((resumed.hash(), resumed.counts()), (unbroken.hash(), unbroken.counts()), "{}", resumed.ticks());
        assert_eq!(resumed.breaks(), unbroken.breaks());
    }
    assert!(resumed.snapshot() == unbroken.snapshot() && resumed.notices().is_empty());
}

#[test]
fn a_collapse_resumes_on_any_solver_threads_and_simd() {
    for options in [plain(), options(1, Simd::Off), options(3, Simd::Auto)] {
        let mut town = World::new(&Scene::open("town").unwrap()).unwrap();
        town.run(390);
        assert!(town.counts().breaks > 100);
        assert_resumes(town, 120, &options);
    }
}

#[test]
fn a_house_resumes_and_rolls_back_in_the_middle_of_its_collapse() {
    for options in [plain(), options(1, Simd::Off), options(3, Simd::Auto)] {
        let mut world = gale();
        world.run(80);
        let (checkpoint, earlier) = (world.checkpoint(), world.counts().breaks);
        world.run(40);
        let later = (world.hash(), world.counts());
        assert!(0 < earlier && earlier < later.1.breaks, "{earlier} breaks, and then {later:?}");
        world.restore(&checkpoint).unwrap();
        world.run(40);
        assert_eq!((world.hash(), world.counts()), later);
        world.restore(&checkpoint).unwrap();
        assert_resumes(world, 40, &options);
    }
}

#[test]
fn every_built_in_scene_resumes() {
    for built_in in Scene::built_ins() {
        let mut world = World::new(&Scene::open(built_in.name).unwrap()).unwrap();
        world.run(40);
        assert_resumes(world, 10, &options(2, Simd::Auto));
    }
}

#[test]
fn sleepers_take_no_room_and_wake_on_time() {
    let storm = "[[tornado]]\nfade_in = 0\nfunnel = { cubes = 0 }\npath = { size = 90 }";
    let mut city = world(&format!("{storm}\n[[structure]]\nkind = 'city'\nbars = 60_000"));
    assert!(city.checkpoint().len() < 5000);
    city.run(150);
    assert!((1..60_000).contains(&city.counts().awake_bars));
    assert_resumes(city, 200, &options(2, Simd::Auto));
}

#[test]
fn bodies_glides_and_models_resume_from_any_tick() {
    for ticks in [0, 1, 60, 120, 140] {
        let mut world = sampler();
        world.run(ticks);
        world.drop_bodies(0).unwrap();
        assert_resumes(world, 60, &options(2, Simd::Off));
    }
}

#[test]
fn a_crowd_of_bodies_resumes() {
    let mut arena = World::new(&Scene::open("arena").unwrap()).unwrap();
    for group in 1..4 {
        let shape = ["sphere", "cylinder", "capsule"][group - 1];
        let grid = format!("{{ at = [10, {group}, 14], grid = [6, 1, 6], shape = '{shape}' }}");
        arena.set(&format!("bodies.{group}"), &grid).unwrap();
    }
    arena.run(100);
    assert_resumes(arena, 60, &options(3, Simd::Auto));
}

#[test]
fn restoring_undoes_ticks_and_changes() {
    let (mut world, mut untouched) = (sampler(), sampler());
    world.run(70);
    let (checkpoint, take) = (world.checkpoint(), world.take().unwrap());
    world.set("gravity", "3").unwrap();
    world.clear_bodies().unwrap();
    world.run(90);
    let revision = world.chunk(0).unwrap().revision();
    world.restore(&checkpoint).unwrap();
    assert!(world.take().unwrap() == take && world.chunk(0).unwrap().revision() != revision);
    world.run(90);
    untouched.run(160);
    assert_eq!(world.hash(), untouched.hash());
}

#[test]
fn rolling_a_city_back_and_forth_touches_only_what_changed() {
    let storm = "[[tornado]]\nfade_in = 0\nfunnel = { cubes = 0 }\npath = { size = 90, period = 20 }";
    let mut city = world(&format!("{storm}\n[[structure]]\nkind = 'city'\nbars = 200_000"));
    let moments = [0, 60, 60].map(|ticks| {
        city.run(ticks);
        (city.checkpoint(), city.hash())
    });
    let chunks = |world: &World| world.chunks().map(|chunk| (chunk.len(), chunk.revision())).collect::<Vec<_>>();
    let before = chunks(&city);
    for moment in [0, 2, 1, 0, 1] {
        city.restore(&moments[moment].0).unwrap();
        assert!((city.checkpoint(), city.hash()) == moments[moment], "{moment}");
    }
    assert!(chunks(&city).iter().zip(&before).all(|(now, before)| now.0 == before.0));
    assert!(chunks(&city).iter().zip(&before).any(|(now, before)| now == before));
    city.run(60);
    assert_eq!(city.hash(), moments[2].1);
}

#[test]
fn a_checkpoint_needs_its_own_buildings() {
    let (checkpoint, mut other) = (sampler().checkpoint(), sampler());
    other.remove_structure(1).unwrap();
    let before = other.hash();
    assert!(other.restore(&checkpoint).unwrap_err().to_string().contains("other buildings"));
    assert_eq!(other.hash(), before);
    assert!(refusal(&checkpoint).contains("checkpoint"));
}

#[test]
fn version_1_still_opens() {
    let mut world = resume(VERSION_1).unwrap();
    let counts = world.counts();
    assert_eq!((world.ticks(), counts.bodies, world.faces().count(), world.cubes().count()), (100, 5, 3, 8));
    assert_eq!(summary(&world), VERSION_1_SUMMARY.trim());
    world.run(50);
    assert_eq!((world.scene().tornadoes.len(), world.bodies().last().unwrap().id), (1, 5));
}

#[test]
fn version_1_of_the_physical_solver_still_opens() {
    let mut world = resume(PHYSICAL_1).unwrap();
    assert_eq!(summary(&world), PHYSICAL_1_SUMMARY.trim());
    world.run(5);
    assert!(world.damage()[0].peak_gust.is_some() && world.bars().all(|bar| bar.force.is_some()));
}

#[test]
fn another_rapier_gets_the_plain_bodies_and_a_note() {
    let mut unbroken = sampler();
    unbroken.run(100);
    let mut file = unbroken.snapshot();
    let version = section(&file, b"rapi").start + 12 + "_Rapier ".len();
    file[version] = b'9';
    let mut resumed = resume(&sealed(file)).unwrap();
    assert!(resumed.bodies().eq(unbroken.bodies()) && resumed.notices()[0].text.contains("last bits"));
    unbroken.run(10);
    resumed.run(10);
    for (ours, theirs) in resumed.bodies().zip(unbroken.bodies()) {
        assert!(common::distance(ours.position, theirs.position) < if theirs.awake { 0.05 } else { 0.001 }, "{ours:?}");
    }
}

#[test]
fn newer_files_are_read_as_far_as_is_safe() {
    let with = |tag: &[u8]| sealed([&VERSION_1[..20], tag, &1u64.to_le_bytes(), &[7], &VERSION_1[20..]].concat());
    assert_eq!(summary(&resume(&with(b"more")).unwrap()), VERSION_1_SUMMARY.trim());
    assert!(refusal(&with(b"MORE")).contains("upgrade"));
    assert!(refusal(&[&VERSION_1[..8], &[2], &VERSION_1[9..]].concat()).contains("version 2"));
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused() {
    for at in (0..40).chain((40..VERSION_1.len()).step_by(7)) {
        let mut flipped = VERSION_1.to_vec();
        flipped[at] ^= 1 << (at % 8);
        assert!(refusal(&flipped).contains("snapshot") && refusal(&VERSION_1[..at]).contains("snapshot"));
    }
}

#[test]
fn a_number_whose_square_overflows_is_refused() {
    let mut file = VERSION_1.to_vec();
    let end = section(&file, b"BARS").end;
    file[end - 4..end].copy_from_slice(&1e30f32.to_le_bytes());
    assert!(refusal(&sealed(file)).contains("impossible"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn wrong_bytes_under_a_right_checksum_are_refused_or_run(
        edits in prop::collection::vec((0..7usize, any::<prop::sample::Index>(), any::<u8>()), 1..3),
    ) {
        let mut file = VERSION_1.to_vec();
        file.drain(section(VERSION_1, b"rapi"));
        let sections = [b"TIME", b"SCEN", b"BARS", b"CUBE", b"BODY", b"PLAN", b"LAND"].map(|tag| section(&file, tag));
        for (which, place, byte) in edits {
            file[sections[which].start + place.index(sections[which].len())] = byte;
        }
        match resume(&sealed(file)) {
            Ok(mut world) => {
                world.run(3);
                prop_assert_eq!(world.bars().count() as u64, world.counts().bars);
                prop_assert_eq!(world.faces().count(), 3);
            }
            Err(error) => prop_assert_eq!(error.kind(), ErrorKind::Input),
        }
    }
}

#[test]
fn a_cut_is_reported_by_the_next_tick_after_a_restore() {
    let mut world = world("structure = [{ kind = 'lattice', cells = [2, 2, 2] }]");
    let cuts = world.cut(40).unwrap();
    let (checkpoint, mut resumed) =
        (world.checkpoint(), World::from_snapshot(&world.snapshot(), &Options::default()).unwrap());
    world.step();
    world.restore(&checkpoint).unwrap();
    for world in [&mut world, &mut resumed] {
        world.step();
        assert!(!cuts.is_empty() && world.breaks() == cuts, "{:?}", world.breaks());
    }
}
