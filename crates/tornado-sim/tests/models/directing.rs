//! Holding a building, easing a key, and filming through a file's camera.

use base64::Engine;
use glam::DVec3;
use tornado_sim::{Files, Scene, World};

use super::{after, cottage, shapes::passing, street};

#[test]
fn a_held_building_is_harmed_by_nothing_until_it_is_let_go() {
    let mut world = street().world(&passing(5), "role = 'auto'\n[[key]]\nat = 0\nhold = 'a'");
    world.run(190);
    world.punch([0.0, 1.5, 3.5], [0.0, 0.0, -1.0], 1e6, 2.0).unwrap();
    let (held, broken) = (world.checkpoint(), |world: &World| world.damage()[0].bars_broken);
    world.release("a").unwrap();
    world.run(30);
    assert!(broken(&world) > 0.3);
    let replayed =
        World::with_options(&world.take().unwrap(), &street().options()).map(|mut it| (it.run(220), it.hash()).1);
    assert_eq!(replayed.unwrap(), world.hash());

    world.restore(&held).unwrap();
    let world = after(world, 4);
    assert!(world.damage()[0].degree == Some(0) && world.damage()[1].degree > Some(1));
    assert!(
        cottage().world("", "role = 'house'\nid = 'manor'").hold("manr").unwrap_err().to_string().contains("`manor`")
    );
}

#[test]
fn an_eased_key_is_slow_where_it_says_and_goes_on_after_a_snapshot() {
    for (ease, wanted) in [("in", 1.0), ("out", 7.0), ("in-out", 2.5)] {
        let text = format!(
            "version = 2\ngravity = 0\nkey = [{{ at = 0, set = 'gravity', to = 16, over = 4, ease = '{ease}' }}]"
        );
        let start = World::new(&Scene::from_toml(&text).unwrap()).unwrap().snapshot();
        assert_eq!(after(World::from_snapshot(&start, &Default::default()).unwrap(), 1).scene().gravity, wanted);
        assert!(Scene::from_toml(&text.replace("over = 4,", "")).unwrap_err().to_string().contains("`over`"));
    }
}

#[test]
fn a_gltf_camera_is_followed_through_its_parent() {
    let numbers: [f32; 8] = [0.0, 2.0, 0.0, 3.0, 10.0, 0.0, 3.0, 30.0];
    let text = format!(
        r#"{{"asset": {{"version": "2.0"}}, "cameras": [{{"perspective": {{"yfov": 0.5}}}}],
        "nodes": [{{"children": [1], "rotation": [0, 0.70710678, 0, 0.70710678]}}, {{"camera": 0}}],
        "animations": [{{"channels": [{{"sampler": 0, "target": {{"node": 1, "path": "translation"}}}}], "samplers": [{{"input": 0, "output": 1}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"}},
            {{"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 32}}], "buffers": [{{"uri": "data:;base64,{}"}}]}}"#,
        base64::prelude::BASE64_STANDARD.encode(bytemuck::bytes_of(&numbers))
    );
    let (mut files, mut scene) = (Files::in_memory(), Scene::latest());
    files.insert("shot.gltf", text.clone().into_bytes());
    files.insert("none.gltf", text.replace("\"camera\": 0", "").into_bytes());
    assert!(scene.use_camera_of("none.gltf", &files).unwrap_err().to_string().contains("no perspective camera"));
    assert!(scene.use_camera_of("shot.gltf", &files).unwrap().is_empty());
    let camera = after(World::new(&scene).unwrap(), 1).camera_at(1.0);
    let eye = DVec3::from(camera.target.unwrap()) + DVec3::X * camera.distance.unwrap();
    assert!(eye.distance(DVec3::new(20.0, 3.0, 0.0)) < 1e-3 && (camera.yaw - 90.0).abs() < 1e-3, "{camera:?}");
    assert!((camera.field_of_view.to_radians() - 0.5).abs() < 1e-9);
}
