//! What a model is taken for, and how each role breaks.

use proptest::prelude::*;
use tornado_sim::{BuildingKind::*, DamageState, Part, Prepared, Scene, World};

use super::{after, cottage, shapes::*, street};

fn roles(world: &World) -> Vec<(&str, tornado_sim::BuildingKind)> {
    world.model_objects().map(|object| (object.name, object.kind)).collect()
}

#[test]
fn things_are_told_apart_by_their_shapes_even_in_one_object() {
    let world = street().world("", "role = 'auto'");
    assert_eq!(roles(&world), [("a", House), ("b", Tree), ("fence", Fence), ("c", Prop), ("d", Fixed)]);
    let mut joined = street().turned(25.0);
    joined.faces.iter_mut().for_each(|face| face.0 = "house".into());
    assert!(joined.world("", "role = 'auto'").model_objects().map(|it| it.kind).eq([House, Tree, Fence, Prop, Fixed]));
}

#[test]
fn names_come_before_shapes_and_the_scene_before_both() {
    let terrace = cottage().house("Shop_2", 11.0, [11.0, 7.0, 2.0]).house("SchoolBus", 30.0, [11.0, 3.0, 0.3]);
    assert_eq!(roles(&terrace.world("", "role = 'auto'")), [("home", House), ("Shop_2", House), ("SchoolBus", Prop)]);
    let world = street().world("", "role = 'auto'\nroles = { a = 'fixed', 'Cube.3' = 'prop' }\nmass = 900");
    assert_eq!((roles(&world)[0], roles(&world)[5]), (("a", Fixed), ("Cube.3", Prop)));
    assert!(world.props().map(|it| it.mass.round()).eq([900.0; 2]));
}

#[test]
fn what_cannot_take_a_role_is_refused_with_the_cause() {
    for (keys, cause) in [
        ("role = 'auto'\nroles = { hom = 'prop' }", "did you mean `home`"),
        ("role = 'auto'\nroles = { home = 'hose' }", "did you mean `house`"),
        ("role = 'auto'\nroles = { home = 'edges' }", "one object can be"),
        ("role = 'house'\nroles = { home = 'prop' }", "auto"),
        ("role = 'house'\nmass = 5", "mass"),
        ("role = 'house'\npanels = true", "edges"),
        ("role = 'house'\nscale = 0.01", "set `scale`"),
        ("role = 'house'\nscale = 1000", "set `scale`"),
        ("role = 'tree'\nscale = 1000", "set `scale`"),
        ("role = 'fence'\nscale = 0.001", "set `scale`"),
    ] {
        let error = cottage().try_world("", keys).err().expect(keys).to_string();
        assert!(error.contains(cause), "{keys}: {error}");
    }
    assert!(Scene::from_toml("version = 1\n[[structure]]\nkind = 'mesh'\nfile = 'm.obj'\nrole = 'house'").is_err());
    let guessed = cottage().world("", "role = 'auto'\nscale = 0.1");
    assert!(roles(&guessed) == [("home", Fixed)] && guessed.survey().warnings[0].contains("stays fixed"));
}

#[test]
fn each_role_stands_in_calm_air_and_fails_in_its_own_way() {
    assert_eq!(after(street().world("sleep = false", "role = 'auto'"), 3).counts().breaks, 0);
    let [mild, violent] = [0, 5].map(|rating| after(street().world(&passing(rating), "role = 'auto'"), 8).damage());
    assert!(mild[0].degree <= Some(3) && violent[0].degree >= Some(7), "{mild:?} {violent:?}");
    assert!(violent[1].fell_toward.is_some() && violent[2].state > DamageState::Intact);
    assert!(mild[3].moved < 0.3 && violent[3].moved > 3.0);
    assert_eq!((violent[4].state, violent[4].name.as_deref()), (DamageState::Intact, Some("d")));
}

#[test]
fn pieces_stay_whole_and_part_by_the_strength_of_their_glue() {
    let brick = |wall: Obj, number: u8| {
        let (x, y) = (f64::from(number % 6) + f64::from(number / 6 % 2) / 2.0, f64::from(number / 6) / 2.0);
        wall.cuboid(&number.to_string(), [x, y, 0.0], [x + 1.0, y + 0.5, 0.2])
    };
    let wall = (0..30).fold(Obj::default(), brick);
    let [loose, glued] = [1e3, 1e8]
        .map(|glue| after(wall.world(&passing(3), &format!("role = 'pieces'\nglue = {glue}\nmass = 5400")), 8));
    assert!(loose.fragments().len() > 12 && loose.fragments().all(|it| (it.mass - 180.0).abs() < 1.0));
    assert_eq!((glued.counts().breaks, loose.components().count()), (0, 30));
}

#[test]
fn what_is_fixed_stops_a_ray_and_a_copy_stands_where_it_is_placed() {
    let (model, mut world) = (cottage(), cottage().world("", "role = 'fixed'"));
    let hit = world.cast_ray([0.0, 1.5, 20.0], [0.0, 0.0, -1.0], 50.0, |_| true).unwrap().unwrap();
    assert!((hit.distance - 16.5).abs() < 0.1, "{hit:?}");
    let prepared = Prepared::new(world.scene(), &world.scene().structures[0], &model.options()).unwrap();
    world.place(&prepared, [40.0, 0.0, 0.0], 90.0).unwrap();
    let hit = world.cast_ray([40.0, 1.5, 20.0], [0.0, 0.0, -1.0], 50.0, |_| true).unwrap().unwrap();
    assert!((hit.distance - 14.5).abs() < 0.1 && world.model_objects().count() == 2, "{hit:?}");
}

#[test]
fn the_frame_does_not_depend_on_the_mesh_and_its_faults() {
    let count = |model: &Obj| model.world("", "role = 'house'").counts().bars as f64;
    let (mut inside_out, mut doubled, mut fine) = (cottage(), cottage(), cottage());
    inside_out.faces.iter_mut().for_each(|face| face.1.reverse());
    doubled.faces.extend(inside_out.faces.clone());
    for _ in 0..5 {
        let fan = |(name, corners): (String, Vec<glam::DVec3>)| {
            let (middle, count) = (corners.iter().sum::<glam::DVec3>() / corners.len() as f64, corners.len());
            let side = move |index: usize, step: usize| {
                corners[index].lerp(corners[(index + step) % count], 0.5 * step.min(1) as f64)
            };
            (0..count).map(move |it| (name.clone(), vec![side(it, 0), side(it, 1), middle, side(it, count - 1)]))
        };
        fine.faces = fine.faces.into_iter().flat_map(fan).collect();
    }
    for model in [inside_out, doubled, fine] {
        assert!(
            (count(&model) / count(&cottage()) - 1.0).abs() < 0.05,
            "{} against {}",
            count(&model),
            count(&cottage())
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_house_is_tiled_all_over_and_hides_its_frame_inside(
        long in 5.0..25.0, wide in 4.0..12.0, rise in 0.3..4.0, yaw in -180.0..180.0,
    ) {
        let model = Obj::default().house("home", 0.0, [long, wide, rise]);
        let world = model.clone().turned(yaw).world("sleep = false", "role = 'house'");
        let sheets = world.components().filter(|it| matches!(it.part, Part::Wall | Part::RoofSheet));
        let area: f32 = sheets.map(|it| it.extents[0] * it.extents[1]).sum();
        prop_assert!((f64::from(area) / model.area() - 1.0).abs() < 0.08, "{area} of {}", model.area());
        for timber in world.components().filter(|it| matches!(it.part, Part::Frame | Part::Truss | Part::Partition)) {
            let at = glam::DQuat::from_rotation_y(-f64::to_radians(yaw)) * glam::DVec3::from(timber.position);
            let is_inside = at.x.abs() < long / 2.0 && at.z.abs() < wide / 2.0 && at.y < 2.8 + rise * (1.0 - 2.0 * at.z.abs() / wide);
            prop_assert!(timber.hidden && is_inside, "{timber:?}");
        }
        prop_assert_eq!(after(world, 1).counts().breaks, 0);
    }
}
