//! Bodies that are convex hulls.

mod common;

use glam::{DVec3, Quat, Vec3};
use proptest::prelude::*;
use tornado_sim::{ColliderId, Scene, World};

const WEDGE: [[f64; 3]; 6] =
    [[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [0.0, 0.9, 0.0], [0.0, 0.0, 2.0], [3.0, 0.0, 2.0], [0.0, 0.9, 2.0]];

fn scene(points: &[[f64; 3]], more: &str) -> tornado_sim::Result<Scene> {
    Scene::from_toml(&format!("version = 2\n[[bodies]]\nshape = 'hull'\nmass = 50\npoints = {points:?}\n{more}"))
}

fn barrel() -> Vec<[f64; 3]> {
    let corner = |index: i32| (f64::from(index / 2) * std::f64::consts::TAU / 24.0).sin_cos();
    (0..48).map(|index| [0.4 * corner(index).0, f64::from(index % 2), 0.4 * corner(index).1]).collect()
}

/// The height of its lowest corner above the ground.
fn clearance(world: &World, id: u64) -> f64 {
    let body = world.body(id).unwrap();
    let corners = world.body_hull(id).unwrap().triangles().flatten().map(|corner| {
        DVec3::from(body.position)
            + (Quat::from_array(body.rotation) * (Vec3::from(corner) * Vec3::from(body.extents))).as_dvec3()
    });
    corners.map(|at| at.y - world.ground_height([at.x, at.z])).fold(f64::MAX, f64::min)
}

#[test]
fn a_wedge_starts_where_its_points_are_and_a_ray_meets_its_slope() {
    let mut world = World::new(&scene(&WEDGE, "at = [10, 0, 0]").unwrap()).unwrap();
    world.run(100);
    let wedge = world.body(0).unwrap();
    assert!(common::distance(wedge.position, [11.0, 0.3, 1.0]) < 0.01 && !wedge.awake, "{wedge:?}");
    assert!(Vec3::from(world.body_hull(0).unwrap().centre()).distance(Vec3::new(1.0, 0.3, 1.0)) < 1e-5);
    let hit = world.cast_ray([12.0, 5.0, 1.0], [0.0, -1.0, 0.0], 9.0, |_| true).unwrap().unwrap();
    assert!(hit.collider.id == ColliderId::Body(0) && (hit.distance - 4.7).abs() < 0.01, "{hit:?}");
}

#[test]
fn barrels_stand_on_their_many_sided_ends_on_any_ground() {
    let uneven = "[ground]\nheights = [[0, 0.2], [0, 0.2]]\nsize = [20, 20]";
    for ground in ["", "[floor]", "[[wall]]\nat = [0, -0.98, 0]\nsize = [0.9, 1, 0.9]", uneven] {
        let stack = format!("at = [0, 0.1, 0]\ngrid = [1, 2, 1]\nspacing = 1.05\n{ground}");
        let mut world = World::new(&scene(&barrel(), &stack).unwrap()).unwrap();
        world.run(200);
        let top = world.body(1).unwrap();
        let is_upright = (Quat::from_array(top.rotation) * Vec3::Y).y > 0.999;
        assert!(is_upright && !top.awake && (clearance(&world, 1) - 1.0).abs() < 0.03, "on {ground:?}: {top:?}");
    }
}

#[test]
fn a_hull_breaks_a_wall_and_goes_on_the_same_from_a_snapshot() {
    let rest = "at = [0, 0.5, -9]\nvelocity = [0, 0, 40]\n[solver]\nkind = 'physical'\n[[structure]]\nkind = 'house'";
    let mut world = World::new(&scene(&barrel(), rest).unwrap()).unwrap();
    world.run(3);
    let mut resumed = World::from_snapshot(&world.snapshot(), &common::plain()).unwrap();
    [&mut world, &mut resumed].into_iter().for_each(|world| world.run(20));
    assert!(world.impacts().iter().any(|impact| impact.broke && impact.striker.id == ColliderId::Body(0)));
    assert!(resumed.hash() == world.hash() && resumed.body_hull(0) == world.body_hull(0));
}

#[test]
fn points_that_make_no_hull_are_refused() {
    let refusal = |points: &[[f64; 3]], more| scene(points, more).unwrap_err().to_string();
    assert!(refusal(&WEDGE.map(|[x, _, z]| [x, x + z, z]), "").contains("flat"));
    assert!(refusal(&[[1.0; 3]; 4], "").contains("flat") && refusal(&WEDGE[..3], "").contains("points"));
    assert!(refusal(&WEDGE.map(|[x, y, z]| [x + 90.0, y, z]), "").contains("`at`"));
    assert!(refusal(&WEDGE, "sides = [1, 1, 1]").contains("only a cube"));
    for keys in ["shape = 'hull'", "points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]"] {
        assert!(
            Scene::from_toml(&format!("version = 2\n[[bodies]]\n{keys}")).unwrap_err().to_string().contains("hull")
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// On a coarse grid many points are alike, or lie in a line or a plane.
    #[test]
    fn any_rock_comes_to_rest_on_the_ground(
        cells in prop::collection::vec([0..1000u32, 0..1000, 0..1000], 8..60),
        steps in prop::sample::select(vec![3, 5, 1000]),
        sides in [0.1..2.0, 0.1..2.0, 0.1..2.0],
    ) {
        let place = |cell: &[u32; 3]| [0, 1, 2].map(|axis| f64::from(cell[axis] % steps) / f64::from(steps) * sides[axis]);
        let points = Vec::from_iter(cells.iter().map(place));
        let mut world = World::new(&scene(&points, "velocity = [3, -20, 0]").unwrap()).unwrap();
        world.run(1000);
        let rock = world.body(0).unwrap();
        prop_assert!(clearance(&world, 0).abs() < 0.012 && Vec3::from(rock.velocity).length() < 0.03, "{} {rock:?}", clearance(&world, 0));
    }
}
