//! A picture that is kept up from changes alone must be the one that is read afresh.

use crate::{HILLS, common, storm, structure, world};
use glam::{DVec3, Quat, Vec3};
use std::collections::BTreeMap;
use tornado_sim::{Face, Feed, FeedItem, FeedPose, Piece, Scene, Shown, Transform, World};

#[derive(Default)]
struct Picture {
    feed: Feed,
    items: BTreeMap<u32, (FeedItem, Option<FeedPose>)>,
    shown: Shown,
    transforms: BTreeMap<Piece, Transform>,
}

impl Picture {
    fn update(&mut self, world: &World, fraction: f32, origin: [f64; 3]) {
        self.feed.update(world, fraction, origin).unwrap();
        self.feed.removed().iter().for_each(|id| _ = self.items.remove(id).unwrap());
        self.feed.added().iter().for_each(|item| assert!(self.items.insert(item.id, (*item, None)).is_none()));
        self.feed.poses().iter().for_each(|pose| self.items.get_mut(&pose.id).unwrap().1 = Some(*pose));
        let mut changes = Vec::new();
        world.changed_transforms(fraction, &mut self.shown, &mut changes);
        self.transforms.extend(changes.into_iter().map(|it| (it.piece, it)));
        self.transforms.retain(|_, it| it.scale != [0.0; 3]);
    }

    fn check(&self, world: &World, fraction: f32, origin: [f64; 3]) {
        let mut all = Vec::new();
        world.transforms(fraction, &mut all);
        all.retain(|it| it.scale != [0.0; 3]);
        assert_eq!(self.transforms.len(), all.len());
        for (own, wanted) in all.iter().map(|it| (self.transforms[&it.piece], it)) {
            let turned = Quat::from_array(own.rotation).dot(Quat::from_array(wanted.rotation)).abs();
            let is_like = common::distance(own.position, wanted.position) < 1e-5 && turned > 0.99999;
            assert!(is_like && own.colour == wanted.colour, "at {}: {own:?}, not {wanted:?}", world.ticks());
        }

        let poses: BTreeMap<_, _> = self.items.values().map(|(item, pose)| (item.piece, pose.unwrap())).collect();
        let seen = Vec::from_iter(world.components().filter(|it| !it.hidden));
        for component in &seen {
            let (pose, (position, rotation)) = (poses[&Piece::Fragment(component.id)], component.pose_at(fraction));
            let off = (DVec3::from(origin) + Vec3::from(pose.position).as_dvec3()).distance(position.into());
            // Between ticks a joined piece goes round with its cluster, and not straight.
            assert!(
                off < if fraction == 1.0 { 1e-3 } else { 0.3 } && pose.scale == component.extents,
                "{off} at {}: {component:?}",
                world.ticks()
            );
            assert!(Quat::from_array(pose.rotation).dot(Quat::from_array(rotation)).abs() > 0.999);
        }
        let is_component =
            |piece: &&Piece| matches!(piece, Piece::Fragment(id) if world.component_as_built(id.bar()).is_some());
        assert_eq!(poses.keys().filter(is_component).count(), seen.len());
    }
}

#[test]
fn a_picture_follows_a_storm_a_new_origin_spawns_removals_and_rollback() {
    let (mut world, mut picture) =
        (world(&storm(0.0, &format!("{HILLS}\nbodies = [{{ at = [5, 9, 30] }}]"))), Picture::default());
    let mut checkpoint = Vec::new();
    for frame in 0..130 {
        world.run(if frame > 120 { 300 } else { 1 + frame % 7 });
        match frame {
            40 => checkpoint = world.checkpoint(),
            50 => _ = world.add_structure(&structure("kind = 'barn', at = [50, 0, 20]")).unwrap(),
            55 => world.remove_structure(0).unwrap(),
            60 | 70 => world.restore(&checkpoint).unwrap(),
            61 => _ = world.add_structure(&structure("kind = 'tree', at = [30, 0, 20]")).unwrap(),
            75 => _ = world.add_structure(&structure("kind = 'lattice', cells = [2, 2, 2], at = [60, 0, 9]")).unwrap(),
            _ => {}
        }
        let (fraction, origin) = ([1.0, 0.4][frame as usize % 2], [if frame < 80 { 0.0 } else { 500.0 }, 0.0, 0.0]);
        picture.update(&world, fraction, origin);
        picture.check(&world, fraction, origin);
    }
    world.step();
    picture.update(&world, 0.5, [500.0, 0.0, 0.0]);
    assert!(picture.feed.poses().is_empty() && picture.feed.meshes().len() < picture.items.len() / 4);
}

#[test]
fn adding_a_house_gives_that_house_alone_and_one_out_of_range_waits() {
    let (mut world, mut feed) =
        (world("structure = [{ kind = 'house' }, { kind = 'house', at = [900, 0, 0] }]"), Feed::default());
    feed.set_view_range([0.0, 0.0], 100.0).unwrap();
    let xs = |feed: &mut Feed, world: &World| {
        feed.update(world, 1.0, [0.0; 3]).unwrap();
        assert_eq!(feed.added().len(), feed.poses().len());
        std::collections::BTreeSet::from_iter(
            feed.poses().iter().map(|pose| (pose.position[0] / 50.0).round() as i32 * 50),
        )
    };
    assert_eq!(xs(&mut feed, &world), [0].into());
    world.add_structure(&structure("kind = 'house', at = [50, 0, 0]")).unwrap();
    assert_eq!(xs(&mut feed, &world), [50].into());
    feed.set_view_range([880.0, 0.0], 100.0).unwrap();
    assert_eq!(xs(&mut feed, &world), [900].into());
    assert!(feed.set_view_range([0.0; 2], f64::NAN).is_err() && feed.update(&world, 1.0, [f64::INFINITY; 3]).is_err());
}

#[test]
fn a_bar_spans_its_ends_and_a_face_has_its_corners() {
    let mut town = World::new(&Scene::open("town").unwrap()).unwrap();
    let mut transforms = Vec::new();
    town.run(500);
    town.transforms(0.3, &mut transforms);
    for (id, it) in transforms.iter().filter_map(|it| if let Piece::Bar(id) = it.piece { Some((id, it)) } else { None })
    {
        let end = DVec3::from(it.position) + (Quat::from_array(it.rotation) * Vec3::Y * it.scale[1] / 2.0).as_dvec3();
        assert!(common::distance(end.into(), town.bar(id).unwrap().ends_at(0.3)[1]) < 2e-3, "{it:?}");
    }
    let (house, mut feed) =
        (common::world("structure = [{ kind = 'house', at = [7, 0, 3], yaw = 30 }]"), Feed::default());
    feed.update(&house, 1.0, [0.0; 3]).unwrap();
    let first = feed.added().len() - house.faces().count();
    for ((item, pose), face) in feed.added().iter().zip(feed.poses()).skip(first).zip(house.faces()) {
        for (&own, wanted) in feed.meshes()[item.mesh as usize].corners.iter().zip(face.corners) {
            let at = Vec3::from(pose.position)
                + Quat::from_array(pose.rotation) * (Vec3::from(own) * Vec3::from(pose.scale));
            assert!(at.as_dvec3().distance(wanted.into()) < 0.02, "{face:?}");
        }
    }
}

#[test]
fn faces_that_are_kept_are_those_that_are_worked_out() {
    let mut world = world(&storm(0.0, ""));
    let start = world.checkpoint();
    for ticks in [0, 0, 250, 1, 900, 1, 0] {
        if world.ticks() > 1151 {
            world.restore(&start).unwrap()
        } else {
            world.run(ticks)
        }
        let afresh: Vec<Face> = world.chunks().flat_map(|chunk| chunk.faces()).collect();
        assert!(world.faces().eq(afresh), "at {}", world.ticks());
    }
}
