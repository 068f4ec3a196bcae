//! Why things fail: the causes and names of breaks, loads, and meters.

mod common;

use common::{Tables, options};
use tornado_sim::{Break, Cause, Scene, Simd, World};

fn physical(text: &str) -> World {
    World::new(&Scene::from_toml(&format!("version = 2\nsolver.kind = 'physical'\n{text}")).unwrap()).unwrap()
}

fn breaks_of(world: &mut World, ticks: u64) -> Vec<Break> {
    world.run(ticks);
    world.breaks().to_vec()
}

#[test]
fn a_bar_says_whether_it_was_pulled_crushed_or_buckled() {
    for (length, load, cause) in
        [(1.0, 1e6, Cause::Tension), (0.1, -1e6, Cause::Compression), (4.0, -1e5, Cause::Buckling)]
    {
        let points = format!(
            "id,x,y,z,anchored,mass,fy\nfoot,0,5,0,1,0,0\ntop,0,{},0,0,50000,{}",
            5.0 + length,
            490_500.0 + load
        );
        let tables = Tables::from_text(&points, "id,a,b,thickness\nleg C1,foot,top,0.05");
        let mut world = physical(&tables.toml());
        let [pull, push] = world.bar(0).unwrap().strength.unwrap();
        let first = breaks_of(&mut world, 50)[0];
        assert_eq!((first.cause, world.bar_name(first.bar)), (cause, Some("leg C1")));
        assert!(first.force > if load > 0.0 { pull } else { push }, "{first:?}");
    }
}

#[test]
fn names_follow_their_rows_and_outlast_the_files() {
    let points = "id,x,y,z,anchored\n1,0,0,0,1\n2,1,0,0,1\n3,0,0,1,1\ntop,0,2,0,0";
    let tables = Tables::from_text(points, "id,a,b\n30,1,top\n007,2,top\n12,3,top");
    let mut world = physical(&format!("[[structure]]\nkind = 'tower'\nat = [50, 0, 0]\n{}", tables.toml()));
    drop(tables);
    let checkpoint = world.checkpoint();
    world.remove_structure(1).unwrap();
    world.restore(&checkpoint).unwrap();
    let world = World::from_snapshot(&world.snapshot(), &options(1, Simd::Auto)).unwrap();
    let names = [0, 4, 181, 182, 183, 184].map(|id| world.bar_name(id));
    assert_eq!(names, [Some("leg"), Some("brace"), Some("007"), Some("12"), Some("30"), None]);
    assert_eq!(world.meter("12").unwrap(), tornado_sim::Meter::of_bar(182));
    assert!(world.meter("bracce").unwrap_err().to_string().contains("`brace`"));
}

#[test]
fn every_break_has_a_name_and_a_force() {
    use Cause::*;
    for (name, ticks, causes) in [
        ("town", 500, &[Tension, Compression][..]),
        ("house", 300, &[Tension]),
        ("pylon", 400, &[Buckling, Bending]),
        ("suburb", 700, &[Suction, Pressure, Uplift, Drag, Bending, Overturning, Blow]),
    ] {
        let mut world = World::new(&Scene::open(name).unwrap()).unwrap();
        let breaks = breaks_of(&mut world, ticks);
        let is_told = |it: &&Break| {
            let may_be_idle = matches!(it.cause, Unsupported | Bending);
            world.bar_name(it.bar).is_some() && it.force.is_finite() && (it.force > 0.0 || may_be_idle)
        };
        assert_eq!(breaks.iter().find(|it| !is_told(it)), None, "{name}");
        causes.iter().for_each(|&cause| assert!(breaks.iter().any(|it| it.cause == cause), "{name}: {cause}"));
    }
}

#[test]
fn a_roof_shows_its_load_just_before_it_leaves() {
    for (name, seed) in ["house", "cottage"].into_iter().flat_map(|name| [1, 2, 3].map(|seed| (name, seed))) {
        let mut scene = Scene::open(name).unwrap();
        scene.set_all(&[("seed", &seed.to_string()), ("tornado.0.peak_speed", "58")]).unwrap();
        let mut world = World::new(&scene).unwrap();
        let (roof, mut before) = (world.meter("roof").unwrap(), (0.0, 0.0));
        while !world.breaks().iter().any(|it| it.cause != Cause::Blow && roof.covers(&world, it.bar)) {
            let sheets = world
                .chunks()
                .flat_map(|chunk| chunk.loads())
                .filter(|it| it.uplift.is_some() && it.pressure.is_some());
            before = (sheets.map(|it| it.share).fold(0.0, f32::max), world.read_meter(&roof).load);
            world.step();
            assert!(world.ticks() < 600, "{name} {seed} kept its roof");
        }
        assert!(before.0 > 0.7 && before.1 > 0.7, "{name} {seed}: {before:?}");
    }
}

#[test]
fn uplift_goes_as_the_square_of_the_wind_and_clips_add_only_fastening() {
    let read = |speed: u32, joints: &str| {
        let wind = format!("[[tornado]]\nmodel = 'straight'\nspeed = {speed}\nfade_in = 0");
        let world =
            physical(&format!("{wind}\n[[structure]]\nkind = 'house'\nid = 'No. 1/2'\nroof_joints = '{joints}'"));
        world.read_meter(&world.meter("no. 1/2/Roof").unwrap())
    };
    let [calm, breeze, gale, clipped] =
        [read(0, "toenails"), read(10, "toenails"), read(20, "toenails"), read(20, "heavy-clips")];
    assert!(calm.force == 0.0 && calm.weight.unwrap() > 2e4 && calm.strength == gale.strength, "{calm:?}");
    assert!((gale.force / breeze.force - 4.0).abs() < 0.01, "{breeze:?} {gale:?}");
    assert!((clipped.force, clipped.weight) == (gale.force, gale.weight) && clipped.load < 0.8 * gale.load);
}

#[test]
fn the_arena_carries_bodies_all_the_way_up_and_one_centre_is_the_old_vortex() {
    let mut scene = Scene::open("arena").unwrap();
    let mut world = World::new(&scene).unwrap();
    world.run(1100);
    let counts =
        [2.0, 10.0, 18.0].map(|low| world.bodies().filter(|it| (low..low + 8.0).contains(&it.position[1])).count());
    assert!(counts.iter().all(|&count| count > 25), "{counts:?}");

    let hash = |scene: &Scene| {
        let mut world = World::new(scene).unwrap();
        world.run(100);
        (world.hash(), world.lerp_centres().count())
    };
    scene.set("tornado.0.spiral.centres", "1").unwrap();
    let without = Scene::built_ins()[1].text.replace("spiral = {", "# ");
    assert_eq!(hash(&scene), hash(&Scene::from_toml(&without).unwrap()));
}
