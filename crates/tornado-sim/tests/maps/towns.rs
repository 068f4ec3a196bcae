//! From outlines to a town.

use super::*;
use proptest::prelude::*;
use tornado_sim::{BuildingKind, FeatureKind::*};

const STORM: &str = "tornado = [{ model = 'vortex', ef = 4, funnel.cubes = 0, path = { kind = 'across', speed = 30 } }]
structure = [{ kind = 'map', file = 'hamlet.osm' }]";

fn count(world: &World, kind: BuildingKind) -> usize {
    world.damage().iter().filter(|it| it.kind == kind).count()
}

#[test]
fn kinds_come_from_tags_or_else_from_size_shape_and_neighbours() {
    let world = town("a.osm", HAMLET, "").unwrap();
    let all = buildings(&world);
    let kinds = Vec::from_iter(all.iter().map(|it| it.feature.as_ref().unwrap().kind));
    assert_eq!(kinds, [House, House, House, House, Garage, Shed, MobileHome, House, House, House, Shop, Block, Block]);
    let [named, tower, court] = [0, 11, 12].map(|index| &all[index]);
    assert_eq!((named.id.as_deref(), court.id.as_deref()), (Some("way/1"), Some("relation/1")));
    assert!(named.size[1] > 6.0 && (tower.size[1] - 24.9).abs() < 0.1, "{:?}", tower.size);
    assert_eq!((tower.kind, tower.degree, court.feature.as_ref().unwrap().plan.len()), (BuildingKind::Fixed, None, 2));
    assert!(warnings(&world).contains("not assessed: 2 of"));
}

#[test]
fn what_is_mapped_is_built_and_only_dressing_adds_more() {
    let [bare, dressed] = [town("a.osm", HAMLET, "").unwrap(), build(STORM, &[]).unwrap()];
    assert_eq!([BuildingKind::Pole, BuildingKind::Car, BuildingKind::Fence].map(|kind| count(&bare, kind)), [4, 0, 0]);
    assert!((12..=28).contains(&count(&bare, BuildingKind::Tree)), "a wood of 2,400 m², and one tree");
    assert!(
        count(&dressed, BuildingKind::Car) > 0
            && count(&dressed, BuildingKind::Tree) > count(&bare, BuildingKind::Tree)
    );
    assert_eq!(count(&dressed, BuildingKind::Pole), 4);
    assert!([Street, Water, Wood].iter().all(|&kind| bare.map_features().any(|it| it.kind == kind)));
    assert!(bare.survey().size[0] < 600.0, "the street is cut off at the edge of the town");
}

#[test]
fn an_outline_that_was_traced_from_pixels_gets_square_walls() {
    let is_inside = |[x, z]: [f64; 2]| (0.8 * x + 0.6 * z).abs() < 7.0 && (0.8 * z - 0.6 * x).abs() < 4.0;
    let edge =
        |x: f64, sign: f64| (0..40).map(|step| sign * (10.0 - 0.5 * f64::from(step))).find(|&z| is_inside([x, z]));
    let side = |sign: f64| {
        let columns = (-20..=20).map(move |step| sign * 0.5 * f64::from(step));
        columns
            .filter_map(move |x| edge(x, sign).map(|z| [-0.25, 0.25].map(|aside| [x + sign * aside, z + sign * 0.25])))
    };
    let ragged = Vec::from_iter(side(1.0).chain(side(-1.0)).flatten());
    let house = &buildings(&town("a.geojson", collection([polygon(&ragged, json!({}))]), "").unwrap())[0];
    let plan = Vec::from_iter(house.feature.as_ref().unwrap().plan[0].iter().map(|&at| glam::DVec2::from(at)));
    let area = plan[0].distance(plan[1]) * plan[1].distance(plan[2]);
    assert!(plan.len() == 4 && (area - 112.0).abs() < 6.0, "{plan:?}");
}

#[test]
fn the_seed_changes_the_damage_and_not_the_town() {
    let [first, second] = [1, 2].map(|seed| {
        let mut world = build(&format!("seed = {seed}\n{STORM}"), &[]).unwrap();
        world.run(450);
        world.damage()
    });
    let outline = |all: &[BuildingDamage]| Vec::from_iter(all.iter().map(|it| (it.kind, it.id.clone())));
    assert!(outline(&first) == outline(&second) && first != second);
    assert!(
        first.iter().any(|it| it.degree >= Some(6))
            && first.iter().any(|it| it.kind == BuildingKind::Fixed && it.hits > 0)
    );
}

#[test]
fn a_town_goes_on_from_a_snapshot_with_no_files_and_plays_again_from_its_take() {
    let mut world = build(STORM, &[]).unwrap();
    world.run(300);
    let mut resumed = World::from_snapshot(&world.snapshot(), &Options::default()).unwrap();
    let mut plain = options(&[]);
    (plain.reference, plain.threads) = (true, Some(1));
    let mut again =
        World::with_options(&Scene::from_toml(&world.take().unwrap().to_toml().unwrap()).unwrap(), &plain).unwrap();
    [(&mut world, 40), (&mut resumed, 40), (&mut again, 340)].into_iter().for_each(|(world, ticks)| world.run(ticks));
    assert_eq!([resumed.hash(), again.hash()], [world.hash(); 2]);
    assert_eq!((resumed.damage(), resumed.credit()), (world.damage(), world.credit()));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_scribbles_give_a_town_that_stands(outlines in prop::collection::vec(prop::collection::vec([-20.0..20.0, -20.0..20.0], 3..12), 1..6)) {
        let kinds = ["yes", "house", "garage", "barn", "static_caravan", "church"];
        let features = outlines.iter().map(|it| polygon(it, json!({ "building": kinds[it.len() % kinds.len()] })));
        let mut world = town("a.geojson", collection(features), "").unwrap();
        world.run(5);
        prop_assert!(world.counts().breaks == 0 && buildings(&world).len() <= outlines.len());
        prop_assert!(World::from_snapshot(&world.snapshot(), &Options::default()).is_ok());
    }
}
