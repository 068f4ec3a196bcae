//! Rays, sweeps and overlaps find what is there, and a caller's blows break it.

mod common;

use common::distance;
use tornado_sim::{BuildingId, ColliderId, ColliderInfo, Hit, Part, QueryShape, Scene, World};

const DOWN: [f64; 3] = [0.0, -1.0, 0.0];
const SOUTH: [f64; 3] = [0.0, 0.0, 1.0];

/// A house at `x`, with a wall and a ball to the north of it.
fn yard(head: &str, x: f64) -> World {
    let text = format!(
        "{head}\nstructure = [{{ kind = 'house', at = [{x}, 0, 0] }}]\nwall = [{{ at = [{x}, 0, -20], size = [4, 1, 1] }}]
        bodies = [{{ shape = 'sphere', size = 1, at = [{x}, 0.5, -30] }}]"
    );
    World::new(&Scene::from_toml(&text).unwrap()).unwrap()
}

const LATEST: &str = "version = 2\nsolver.kind = 'physical'";

fn ray(world: &World, from: [f64; 3], direction: [f64; 3]) -> Hit {
    world.cast_ray(from, direction, f64::INFINITY, |_| true).unwrap().unwrap()
}

#[test]
fn a_ray_meets_each_kind_of_thing_under_either_solver_anywhere() {
    for (head, x) in [(LATEST, 0.0), (LATEST, 500_000.0), ("version = 1", 0.0)] {
        let world = yard(head, x);
        let along = |accept: &dyn Fn(&ColliderInfo) -> bool| {
            world.cast_ray([x, 0.5, -40.0], SOUTH, 99.0, accept).unwrap().unwrap()
        };
        let hits = [along(&|_| true), along(&|it| it.id != ColliderId::Body(0)), along(&|it| it.building.is_some())];
        assert_eq!([hits[0].collider.id, hits[1].collider.id], [ColliderId::Body(0), ColliderId::Wall(0)]);
        assert_eq!((hits[2].collider.building, hits[2].collider.part), (Some(BuildingId(0)), Some(Part::Wall)));
        for (hit, z) in hits.iter().zip([-30.5, -20.5, if head == LATEST { -4.0 } else { -4.09 }]) {
            assert!(distance(hit.position, [x, 0.5, z]) < 0.01 && hit.normal[2] < -0.99, "{hit:?}");
            assert!((hit.distance - 40.0 - z).abs() < 0.01);
        }
        assert_eq!(ray(&world, [x + 50.0, 9.0, 0.0], DOWN).collider.id, ColliderId::Ground);
        assert_eq!(world.cast_ray([x, 0.5, -40.0], SOUTH, 9.0, |_| true).unwrap(), None);
    }
}

#[test]
fn a_ray_meets_uneven_ground_where_it_is() {
    let world = common::world("ground = { heights = [[0, 9, 0], [4, 0, 7], [0, 5, 1]], size = [40, 40] }");
    for step in 0..30 {
        let (sin, cos) = f64::from(step).sin_cos();
        let [x, y, z] = ray(&world, [0.0, 12.0, 0.0], [cos, -0.3, sin]).position;
        assert!((y - world.ground_height([x, z])).abs() < 1e-3, "{x} {y} {z}");
    }
}

#[test]
fn probes_stop_at_their_own_size_and_list_what_they_touch() {
    let world = yard(LATEST, 0.0);
    let upright = [0.0, 0.0, 0.0, 1.0];
    let probes = [
        QueryShape::Sphere { radius: 0.4 },
        QueryShape::Box { sides: [1.0, 1.0, 0.8], rotation: upright },
        QueryShape::Capsule { radius: 0.4, height: 1.8 },
    ];
    for shape in probes {
        let hit = world.cast_shape(shape, [0.6, 1.0, -10.0], SOUTH, 50.0, |_| true).unwrap().unwrap();
        assert!(
            (hit.distance - 5.6).abs() < 0.06 && hit.collider.part == Some(Part::Wall) && hit.normal[2] < -0.9,
            "{hit:?}"
        );
        assert_eq!(world.overlaps(shape, [0.6, 1.0, -10.0]).unwrap(), []);
    }
    let things =
        world.overlaps(QueryShape::Sphere { radius: 6.0 }, [0.0, 0.0, -25.0]).unwrap().into_iter().map(|it| it.id);
    assert!(things.eq([ColliderId::Ground, ColliderId::Wall(0), ColliderId::Body(0)]));
}

#[test]
fn bad_queries_are_refused() {
    let world = yard(LATEST, 0.0);
    for (from, direction, range) in [([f64::NAN; 3], DOWN, 1.0), ([0.0; 3], [0.0; 3], 1.0), ([0.0; 3], DOWN, f64::NAN)]
    {
        assert!(world.cast_ray(from, direction, range, |_| true).is_err());
    }
    for shape in [QueryShape::Sphere { radius: -1.0 }, QueryShape::Box { sides: [1.0; 3], rotation: [0.0; 4] }] {
        assert!(world.overlaps(shape, [0.0; 3]).is_err());
    }
    assert!(yard("version = 1", 0.0).punch([0.0; 3], DOWN, 1.0, 1.0).unwrap_err().to_string().contains("contacts"));
}

#[test]
fn a_punch_opens_a_wall_only_with_the_energy_for_it_and_a_take_replays_it() {
    let (mut world, from) = (yard(LATEST, 0.0), [0.55, 0.7, -10.0]);
    let wall = ray(&world, from, SOUTH);
    world.punch(wall.position, SOUTH, 100.0, 0.05).unwrap();
    assert_eq!(world.counts().breaks, 0);
    world.punch(wall.position, SOUTH, 1000.0, 0.05).unwrap();
    world.run(100);
    assert_eq!(world.collider_of(&world.breaks()[0]).part, Some(Part::Wall));
    assert!(ray(&world, from, SOUTH).distance > wall.distance + 0.5);
    let patch = world.fragments().next().unwrap();
    let from_above = ray(&world, [patch.position[0], 2.0, patch.position[2]], DOWN).collider;
    assert!(from_above.id == wall.collider.id && from_above.loose);

    let mut replay = World::new(&world.take().unwrap()).unwrap();
    replay.run(100);
    assert_eq!(replay.hash(), world.hash());
}

#[test]
fn a_strike_between_the_studs_breaks_the_wall() {
    let mut world = yard(LATEST, 0.0);
    world.strike([0.0, 1.3, -4.3], 0.6, 100.0).unwrap();
    assert!(
        world.fragments().any(|it| it.collider.part == Some(Part::Wall))
            && world.fragments().all(|it| it.velocity[2] > 0.0)
    );
}

#[test]
fn every_part_of_a_house_names_its_material_and_a_scene_may_replace_one() {
    let house = "version = 2\nsolver.kind = 'physical'\nstructure = [{ kind = 'house' }]\n";
    for more in ["", "material = [{ name = 'Glass', density = 9, modulus = 1e9, tensile_strength = 1e6 }]"] {
        let world = World::new(&Scene::from_toml(&format!("{house}{more}")).unwrap()).unwrap();
        let all = world.overlaps(QueryShape::Sphere { radius: 20.0 }, [0.0; 3]).unwrap();
        let name = |part| {
            let own = all.iter().find(|it| it.part == Some(part)).unwrap();
            &*world.scene().material(own.material.unwrap()).unwrap().name
        };
        let glass = if more.is_empty() { "glass" } else { "Glass" };
        let parts = [Part::RoofSheet, Part::Frame, Part::Partition, Part::Window];
        assert_eq!(parts.map(name), ["plywood", "timber", "plasterboard", glass]);
        assert!(all.iter().all(|it| it.material.is_some() == it.part.is_some()));
    }
}
