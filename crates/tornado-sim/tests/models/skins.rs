//! A model keeps its look, however it is cut and wherever its pieces go.

use glam::{DAffine3, DVec3, Vec3};
use tornado_sim::{Options, SkinVertex, TextureSlot, World};

use super::{after, cottage, shapes::passing, street};

/// The model's own triangles, with each corner's place now.
fn surface(world: &World) -> Vec<[(DVec3, SkinVertex); 3]> {
    let mut all = Vec::new();
    for (chunk, skin) in world.chunks().filter_map(|chunk| Some((chunk, chunk.skin()?))) {
        let poses = Vec::from_iter(chunk.skin_poses());
        let own = skin.triangles().iter().filter(|it| skin.materials()[it.material as usize].name == "paint");
        for triangle in own.filter(|it| poses[it.piece as usize].shown) {
            let axes = DAffine3::from_cols_array_2d(&poses[triangle.piece as usize].axes);
            all.push(triangle.corners.map(|mut it| {
                it.normal = axes.transform_vector3(Vec3::from(it.normal).into()).as_vec3().into();
                (axes.transform_point3(Vec3::from(it.position).into()), it)
            }));
        }
    }
    all
}

#[test]
fn under_every_role_the_pieces_make_up_the_model_with_its_texture_in_place() {
    for keys in [
        "role = 'house'",
        "role = 'tree'",
        "role = 'fence'",
        "role = 'prop'",
        "role = 'fixed'",
        "role = 'pieces'",
        "",
        "panels = true",
    ] {
        let world = cottage().world("", keys);
        let triangles = surface(&world);
        let area: f64 = triangles.iter().map(|[a, b, c]| (b.0 - a.0).cross(c.0 - a.0).length() / 2.0).sum();
        assert!((area / cottage().area() - 1.0).abs() < 0.01, "{keys}: {area}");
        // A panel sags a little as it settles.
        let slack = if keys.starts_with("role") { 0.02 } else { 0.1 };
        for (at, corner) in triangles.as_flattened() {
            assert!(at.truncate().distance(glam::Vec2::from(corner.uv).into()) < slack, "{keys}: {at} has {corner:?}");
        }
        let skin = world.chunks().find_map(|chunk| chunk.skin()).unwrap();
        let texture =
            skin.materials().iter().find(|it| it.name == "paint").unwrap().texture(TextureSlot::Colour).unwrap();
        assert_eq!(texture.image.pixels(9).unwrap(), ([2, 1], vec![255, 0, 0, 255, 0, 0, 255, 255]));
    }
}

#[test]
fn the_pieces_of_a_wreck_are_small_and_lie_with_their_components() {
    let world = after(cottage().world(&passing(4), "role = 'house'"), 7);
    let (components, triangles) = (Vec::from_iter(world.components().filter(|it| it.skinned)), surface(&world));
    assert!(triangles.iter().any(|[(at, _), ..]| at.length() > 30.0));
    for [(a, _), (b, _), _] in triangles {
        assert!(a.distance(b) < 4.0 && components.iter().any(|it| a.distance(it.position.into()) < 2.5));
    }
}

#[test]
fn a_snapshot_has_each_picture_once_and_a_checkpoint_has_none() {
    for keys in ["role = 'auto'", "panels = true"] {
        let model = if keys.starts_with("role") { street() } else { cottage() };
        let mut world = after(model.world(&passing(3), keys), 4);
        let pictures = |bytes: Vec<u8>| bytes.windows(4).filter(|it| it == b"IHDR").count();
        // A house has raw board too.
        assert_eq!(
            [world.snapshot(), world.checkpoint()].map(pictures),
            [1 + usize::from(keys.starts_with("role")), 0]
        );
        let mut options = Options::default();
        (options.threads, options.reference) = (Some(1), true);
        let mut resumed = World::from_snapshot(&world.snapshot(), &options).unwrap();
        [&mut world, &mut resumed].into_iter().for_each(|it| it.run(25));
        assert!(world.hash() == resumed.hash() && surface(&world) == surface(&resumed), "{keys}");
    }
}

fn beside_this(name: &str) -> String {
    format!("{}/tests/models/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// The packed ones are what glTF-Transform makes of the plain one. That for Draco has a WebP.
#[test]
fn draco_and_meshopt_read_like_the_plain_file_and_damage_to_them_is_no_panic() {
    let open = |bytes: Vec<u8>| {
        let mut options = Options::default();
        options.files.insert("tent.glb", bytes);
        let scene = tornado_sim::Scene::around_model("tent.glb", tornado_sim::scene::ModelRole::Fixed, &options.files)?;
        World::with_options(&scene, &options).map(|world| surface(&world))
    };
    let plain = open(std::fs::read(beside_this("tent.glb")).unwrap()).unwrap();
    for bytes in ["tent-draco.glb", "tent-meshopt.glb"].map(|name| std::fs::read(beside_this(name)).unwrap()) {
        let numbers = |(at, it): &(DVec3, SkinVertex)| [&at.as_vec3().to_array()[..], &it.normal, &it.uv].concat();
        let is_near = |a, b| numbers(a).iter().zip(numbers(b)).all(|(a, b)| (a - b).abs() < 0.02);
        let packed = open(bytes.clone()).unwrap();
        assert_eq!([packed.len(), plain.len()], [4; 2]);
        assert!(
            packed.as_flattened().iter().all(|own| plain.as_flattened().iter().any(|it| is_near(own, it))),
            "{packed:?} {plain:?}"
        );
        let buffer = 28 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        let spoilt = |at: usize| {
            Vec::from_iter(bytes.iter().zip(0..).map(|(&byte, place)| if place == at { !byte } else { byte }))
        };
        assert!((buffer..bytes.len()).filter(|&at| open(spoilt(at)).is_err()).count() > 3);
    }
}

/// It is of [`street`] under an EF4, with its second house held. Never renew it.
#[test]
fn a_stored_snapshot_of_a_model_opens_whole() {
    let path = beside_this("street.snapshot");
    let world = World::open_snapshot(&path, &Options::default()).unwrap();
    let area: f64 = surface(&world).iter().map(|[a, b, c]| (b.0 - a.0).cross(c.0 - a.0).length() / 2.0).sum();
    assert!((area / street().area() - 1.0).abs() < 0.001);
    let damage = after(world, 6).damage();
    assert!(damage[0].degree > Some(5) && damage[1].degree == Some(0), "{damage:?}");
}
