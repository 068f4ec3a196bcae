//! Copies of prepared structures.

use crate::{HILLS, scene, storm, structure, world};
use tornado_sim::{Options, Prepared, Scene, World};

const KINDS: [&str; 4] = [
    "kind = 'house', storeys = 2",
    "kind = 'tower'",
    "kind = 'geometry', vertices = [[0, 0, 0], [4, 0, 0], [0, 3, 0], [0, 0, 4]], faces = [[0, 2, 1], [0, 3, 2], [1, 2, 3]]",
    "kind = 'suburb', houses = 2",
];

fn prepare(scene: &Scene, keys: &str) -> Prepared {
    Prepared::new(scene, &structure(keys), &Options::default()).unwrap()
}

#[test]
fn a_copy_is_where_a_structure_would_be_built_and_stands() {
    for keys in KINDS {
        let (mut placed, built) =
            (world(""), world(&format!("structure = [{{ {keys}, at = [700, 0, -90], yaw = 33 }}]")));
        placed.place(&prepare(&scene(""), keys), [700.0, 0.0, -90.0], 33.0).unwrap();
        let starts = |world: &World| {
            let starts = Vec::from_iter(world.bars().map(|bar| glam::DVec3::from(bar.start[1])));
            (starts.len(), starts.iter().sum::<glam::DVec3>() / starts.len() as f64)
        };
        let (own, wanted) = (starts(&placed), starts(&built));
        assert!(own.0 == wanted.0 && own.1.distance(wanted.1) < 0.01, "{keys}: {own:?}, not {wanted:?}");
        placed.run(100);
        assert!(placed.counts().breaks == 0 && placed.damage().len() == built.damage().len(), "{keys}");
    }
}

#[test]
fn copies_are_played_again_by_a_take_and_by_a_snapshot_whatever_they_were_prepared_under() {
    for ground in ["", HILLS] {
        let mut world = world(&storm(0.0, ground));
        for (index, keys) in (0..).zip(&KINDS[..3]) {
            let prepared = prepare(&scene(if index == 1 { "gravity = 3" } else { "" }), keys);
            for copy in 0..2 {
                world.run(25);
                assert_eq!(
                    world.place(&prepared, [f64::from(20 * index), 0.0, 60.0 * f64::from(copy) - 30.0], 50.0).unwrap(),
                    5 + 2 * index + copy
                );
            }
        }
        let mut resumed = World::from_snapshot(&world.snapshot(), &Options::default()).unwrap();
        let mut again = World::new(&Scene::from_toml(&world.take().unwrap().to_toml().unwrap()).unwrap()).unwrap();
        [(&mut world, 120), (&mut resumed, 120), (&mut again, 270)]
            .into_iter()
            .for_each(|(world, ticks)| world.run(ticks));
        assert_eq!([resumed.hash(), again.hash()], [world.hash(); 2]);
    }
}

#[test]
fn what_cannot_be_prepared_or_placed_is_refused_and_changes_nothing() {
    let missing = Prepared::new(&scene(""), &structure("kind = 'mesh', file = 'nowhere.obj'"), &Options::default());
    assert!(missing.is_err_and(|error| error.to_string().contains("nowhere.obj")));
    let (mut world, house) = (world(""), prepare(&scene(""), KINDS[0]));
    assert!(world.place(&house, [f64::NAN, 0.0, 0.0], 0.0).is_err() && world.place(&house, [0.0; 3], 1e9).is_err());
    assert_eq!((world.counts().bars, world.place(&house, [0.0; 3], 0.0).unwrap()), (0, 0));
}

#[test]
fn a_copy_on_a_slope_has_the_components_and_the_size_of_a_house_that_is_built_there() {
    for keys in ["kind = 'house'", "kind = 'barn'", "kind = 'mobile-home'"] {
        let (mut placed, built) =
            (world(HILLS), world(&format!("{HILLS}\nstructure = [{{ {keys}, at = [31, 0, -17], yaw = 33 }}]")));
        placed.place(&prepare(&scene(HILLS), keys), [31.0, 0.0, -17.0], 33.0).unwrap();
        let centres = |world: &World| Vec::from_iter(world.components().map(|it| it.position));
        assert_eq!(centres(&placed), centres(&built), "{keys}");
        let [own, wanted] = [&placed, &built].map(|world| glam::DVec3::from(world.damage()[0].size));
        assert!(own.distance(wanted) < 1e-3, "{keys}: {own}, not {wanted}");
    }
}
