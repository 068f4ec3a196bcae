//! Models read as their tools meant them, stand in calm air, fail in a storm, and are refused by place when damaged.

use std::path::PathBuf;

use base64::Engine;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::{ErrorKind, Scene, World, support::files::Resolver};

const TRIANGLE: &str = "v 0 0 0\nv 2 0 0\nv 0 2 0\n";

/// The first of these files is the model.
fn read(contents: &[(&str, &[u8])]) -> Result<PolyMesh> {
    let mut files = Files::in_memory();
    contents.iter().for_each(|&(name, bytes)| files.insert(name, bytes));
    mesh::read(contents[0].0.as_ref(), &Resolver::new(files))
}

fn bare(model: Result<PolyMesh>) -> Result<Frame> {
    build(model?, &Mesh { brace: false, ..Mesh::default() }, 9.81, Workers::Serial)
}

fn from_obj(text: &str) -> Result<Frame> {
    bare(read(&[("a.obj", text.as_bytes())]))
}

fn from_gltf(document: &Value) -> Result<Frame> {
    bare(read(&[("a.gltf", document.to_string().as_bytes())]))
}

fn counts(frame: Result<Frame>) -> [usize; 3] {
    frame.map(|frame| [frame.joints.len(), frame.members.len(), frame.faces.len()]).unwrap()
}

#[track_caller]
fn assert_refused(frame: Result<Frame>, naming: &str) {
    let Err(error) = frame else { panic!("read without complaint; wanted {naming:?}") };
    assert!(error.kind() == ErrorKind::Input && error.to_string().contains(naming), "{naming:?} is not in: {error}");
}

/// An upright square, as a strip of two triangles.
fn square() -> Value {
    let corners: [[f32; 3]; 4] = [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [1., 1., 0.]];
    let bytes = [bytemuck::bytes_of(&corners), &[0, 1, 2, 2, 1, 3, 9, 9]].concat();
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [1, 0.214, 0, 1] } }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 48, "componentType": 5121, "count": 6, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 56 }],
        "buffers": [{ "uri": format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes)) }],
    })
}

fn square_with(changes: &[(&str, &str, Value)]) -> Result<Frame> {
    let mut document = square();
    changes.iter().for_each(|(place, key, value)| document.pointer_mut(place).unwrap()[key] = value.clone());
    from_gltf(&document)
}

/// A tank on four thin legs: five hollow parts that share no vertex.
fn water_tower(metre: f64) -> String {
    let mut text = String::new();
    let mut lathe = |x: f64, z: f64, profile: &[(f64, f64)]| {
        for pair in profile.windows(2) {
            for side in 0..16 {
                for (ring, step) in [(0, 0), (1, 0), (1, 1), (0, 1)] {
                    let ((radius, y), (sin, cos)) =
                        (pair[ring], libm::sincos(f64::from(side + step) * 22.5f64.to_radians()));
                    let at = DVec3::new(x + radius * cos, y, z + radius * sin) * metre;
                    text += &format!("v {} {} {}\n", at.x, at.y, at.z);
                }
                text += "f -4 -3 -2 -1\n";
            }
        }
    };
    lathe(0.0, 0.0, &[(0.0, 7.0), (3.0, 7.0), (3.0, 9.0), (3.0, 11.0), (0.0, 12.0)]);
    for (x, z) in [(2.0, 2.0), (2.0, -2.0), (-2.0, 2.0), (-2.0, -2.0)] {
        lathe(x, z, &[(0.2, 0.0), (0.2, 3.5), (0.2, 7.2)]);
    }
    text
}

fn opened(text: &str, settings: &[(&str, &str)]) -> World {
    let folder = tempfile::tempdir().unwrap();
    let path: PathBuf = folder.path().join("model.OBJ");
    std::fs::write(&path, text).unwrap();
    let mut scene = Scene::open(&path).unwrap();
    scene.set_all(settings).unwrap();
    World::new(&scene).unwrap()
}

#[test]
fn obj_is_read_in_all_its_forms() {
    for (rest, wanted) in [
        ("v 2 2 1\nl 1 2 3 4\n", [4, 3, 0]),
        ("v 9 9 9\nf 1 2 3 # a comment\nf 3 2 1\n", [3, 3, 2]),
        ("f -1 -2 -3\no next\nv 0 0 0,00001\nv 2 0 5\nv 0 2 5\nf -1 -2 -3\n", [5, 6, 2]),
        ("mtllib gone.mtl\r\nusemtl\r\nf 1/1/1 \\\r\n2//1 3/1", [3, 3, 1]),
        ("F 1 2 4 3\nV 2 2 0 0.5 0.5 0.5\n", [4, 4, 2]),
        ("deg 1\ncurv 0 1 1 2 3\nend\ndeg 3\ncurv 0 1 1 3 2 1\nend\n", [3, 2, 0]),
        ("v 7 7 7\nl 4 4\nl 1 1 3 3\nf 1 2 2\n", [3, 2, 0]),
    ] {
        assert_eq!(counts(from_obj(&format!("{TRIANGLE}{rest}"))), wanted, "{rest}");
    }
}

#[test]
fn a_concave_polygon_is_covered_exactly() {
    let frame = from_obj("v 0 0 0\nv 4 0 0\nv 4 4 0\nv 2 1 0\nv 0 4 0\nf 3 4 5 1 2\n").unwrap();
    let areas = frame.faces.iter().map(|face| {
        let [a, b, c] = face.joints.map(|joint| frame.joints[joint as usize].at);
        (b - a).cross(c - a).z / 2.0
    });
    assert_eq!(areas.inspect(|&area| assert!(area > 0.0)).sum::<f64>(), 10.0);
}

#[test]
fn faces_take_their_materials_colours() {
    let text = format!("mtllib my paint.mtl\n{TRIANGLE}usemtl rusty red\nf 1 2 3\n");
    for frame in [
        bare(read(&[("a.obj", text.as_bytes()), ("my paint.mtl", b"newmtl rusty red\nKd 1 0.214 0\n")])),
        from_gltf(&square()),
    ] {
        assert_eq!(frame.unwrap().faces[0].colour.map(|part| (100.0 * part).round()), [100.0, 50.0, 0.0]);
    }
}

const BLUE_JPEG: &str = "\
    /9j/4AAQSkZJRgABAgAAAQABAAD/2wBDAAgEBAQEBAUFBQUFBQYGBgYGBgYGBgYGBgYHBwcICAgHBwcGBgcHCAgICAkJCQgICAgJCQoKCgwMCw\
    sODg4RERT/xABMAAEBAAAAAAAAAAAAAAAAAAAABwEBAQAAAAAAAAAAAAAAAAAABQcQAQAAAAAAAAAAAAAAAAAAAAARAQAAAAAAAAAAAAAAAAAA\
    AAD/wAARCAAIAAgDASIAAhEAAxEA/9oADAMBAAIRAxEAPwCOAL+Lf//Z";

/// Red and green above, blue and white below.
fn chequered_png() -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 2);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&[255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255]).unwrap();
    file
}

#[test]
fn faces_take_the_colour_of_their_part_of_a_texture() {
    let colours = |frame: Frame| Vec::from_iter(frame.faces.iter().map(|face| face.colour.map(f32::round)));
    let paints = b"newmtl a\nKd 0 0 0\nmap_Kd C:\\maps\\my wall.png\n";
    let faces = "vt 0.2 0.2\nvt 1.7 0.8\nf 1/1 2/1 3/1\nf 1/-1 2/-1 3/-1\nf 1 2 3\n";
    let text = format!("mtllib a.mtl\nusemtl a\n{TRIANGLE}{faces}");
    let frame = bare(read(&[("a.obj", text.as_bytes()), ("a.mtl", paints), ("my wall.png", &chequered_png())]));
    assert_eq!(colours(frame.unwrap()), [[0.0, 0.0, 1.0], [0.0, 1.0, 0.0], [0.0; 3]]);

    let textured = |picture: &[u8]| {
        let transform = json!({ "KHR_texture_transform": { "offset": [0.6, 0.1], "scale": [0.3, 0.3] } });
        let uri = format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(picture));
        square_with(&[
            ("/materials/0", "pbrMetallicRoughness", json!({ "baseColorTexture": { "extensions": transform } })),
            ("/meshes/0/primitives/0/attributes", "TEXCOORD_0", json!(1)),
            ("/accessors/1", "type", json!("VEC2")),
            ("/accessors/1", "count", json!(4)),
            ("/accessors/1", "normalized", json!(true)),
            ("", "textures", json!([{ "source": 0 }])),
            ("", "images", json!([{ "uri": uri }])),
        ])
        .unwrap()
    };
    assert_eq!(colours(textured(&chequered_png())), [[0.0, 1.0, 0.0]; 2]);
    assert_eq!(colours(textured(&base64::prelude::BASE64_STANDARD.decode(BLUE_JPEG).unwrap())), [[0.0, 0.0, 1.0]; 2]);
    assert!(textured(&chequered_png()[..40]).warnings[0].contains("texture is left out"));
}

#[test]
fn gltf_is_read_in_every_mode_and_under_its_nodes() {
    let primitive = "/meshes/0/primitives/0";
    for (mode, wanted) in
        [(1, [4, 2, 0]), (2, [4, 4, 0]), (3, [4, 3, 0]), (4, [3, 3, 1]), (5, [4, 5, 2]), (6, [4, 5, 2])]
    {
        assert_eq!(counts(square_with(&[(primitive, "mode", json!(mode))])), wanted, "mode {mode}");
    }
    assert_eq!(counts(square_with(&[(primitive, "mode", json!(4)), (primitive, "indices", json!(1))])), [4, 5, 2]);

    let nodes = json!([{ "mesh": 0, "children": [1], "scale": [2, 3, 1] }, { "mesh": 0, "translation": [1, 0, 0] }]);
    let twice = square_with(&[("", "nodes", nodes)]).unwrap();
    assert_eq!(twice.joints.iter().map(|joint| joint.at).reduce(DVec3::max), Some(DVec3::new(2.0, 3.0, 0.0)));
    assert_eq!(counts(Ok(twice)), [6, 9, 4]);

    let instanced = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } });
    assert_eq!(counts(square_with(&[("/nodes/0", "extensions", instanced)])), [9, 16, 8]);
}

#[test]
fn a_large_model_is_numbered_patch_by_patch_with_the_seams_last() {
    let side = 128;
    let vertices = (0..side * side).map(|i| format!("v {} {} 0\n", i % side, i / side));
    let cells = (1..side * (side - 1)).filter(|i| i % side != 0);
    let faces = cells.map(|i| format!("f {i} {} {} {}\n", i + 1, i + side + 1, i + side));
    let frame = from_obj(&vertices.chain(faces).collect::<String>()).unwrap();
    let patches = Vec::from_iter(frame.members.iter().map(|member| member.ends.map(|point| point / 2048)));
    let inside = patches.iter().take_while(|[a, b]| a == b).count();
    assert!(patches[..inside].is_sorted() && inside > patches.len() * 97 / 100, "{inside} of {}", patches.len());
    let length =
        |&Member { ends: [a, b], .. }: &Member| frame.joints[a as usize].at.distance(frame.joints[b as usize].at);
    assert!(frame.members.iter().all(|member| length(member) == 1.0));
}

#[test]
fn geometry_stays_where_its_vertices_put_it() {
    let world = |lists: &str| {
        let vertices = "vertices = [[10, 0, 5], [14, 0, 5], [10, 3, 5], [10, 0, 9], [10, 3, 5]]";
        World::new(&Scene::from_toml(&format!("version = 1\n[[structure]]\nkind = 'geometry'\n{vertices}\n{lists}"))?)
    };
    let tripod = world("faces = [[0, 1, 2]]\nlines = [[3, 4]]\nbrace = false").unwrap();
    assert_eq!([tripod.survey().points, tripod.survey().bars, tripod.survey().anchors], [4, 4, 3]);
    assert_eq!(tripod.faces().next().unwrap().start, [[10.0, 0.0, 5.0], [14.0, 0.0, 5.0], [10.0, 3.0, 5.0]]);
    for (lists, naming) in [("faces = [[0, 1, 5]]", "`faces.0`: there is no vertex 5"), ("lines = [[]]", "`lines.0`")] {
        assert!(world(lists).err().unwrap().to_string().contains(naming), "{lists}");
    }
}

#[test]
fn damaged_files_are_refused_by_place() {
    for (rest, naming) in [
        ("f 1 2 7\n", "line 4: there is no vertex 7"),
        ("f 0 1 2\n", "line 4: `0`"),
        ("l 1 -9\n", "line 4: `-9`"),
        ("v nan 0 0\n", "line 4: `nan`"),
        ("v 1e300 0 0\n", "line 4: a vertex lies at"),
        ("f 1 2 3\nv 1 2", "line 5"),
        ("f 1 2", "line 4"),
        ("l 1 1\n", "no faces or lines"),
    ] {
        assert_refused(from_obj(&format!("{TRIANGLE}{rest}")), naming);
    }
    for (change, naming) in [
        (("/accessors/0", "count", json!(u64::MAX)), "accessor 0: it promises"),
        (("/bufferViews/0", "byteOffset", json!(u64::MAX)), "buffer view 0"),
        (("/nodes/0", "children", json!([0])), "cycle"),
        (("/nodes/0", "mesh", json!(3)), "no mesh 3"),
        (("/nodes/0", "scale", json!([1e300, 1, 1])), "node 0: mesh 0"),
        (("/buffers/0", "uri", json!("gone.bin")), "gone.bin"),
        (("", "extensionsRequired", json!(["KHR_gaussian_splatting"])), "KHR_gaussian_splatting"),
    ] {
        assert_refused(square_with(&[change]), naming);
    }
    assert_refused(square_with(&[("", "scenes", json!([])), ("/nodes/0", "children", json!([0]))]), "cycle");
    let past_the_end = [("/meshes/0/primitives/0", "indices", json!(1)), ("/accessors/1", "count", json!(8))];
    assert_refused(square_with(&past_the_end), "the index 9");
    assert_refused(bare(read(&[("a.glb", b"glTF\x02\0\0\0\xff\0\0\0")])), "cut off");
}

#[test]
fn a_model_keeps_its_size_unless_that_is_absurd_or_it_is_given_one() {
    let height = |metre, settings| opened(&water_tower(metre), settings).survey().size[1].round();
    assert_eq!(height(2.0, &[]), 24.0);
    assert_eq!(height(1000.0, &[]), 12.0);
    assert_eq!(height(1000.0, &[("structure.0.scale", "0.002")]), 24.0);
    assert_eq!(height(1.0, &[("structure.0.height", "30")]), 30.0);
    assert_eq!(height(1.0, &[("structure.0.up", "'z'")]), 6.0);
    assert!(opened(&water_tower(1000.0), &[]).survey().warnings[0].contains("fitted"));
}

#[test]
fn braces_hold_a_hollow_model_up_in_calm_air() {
    let sag = |settings: &[(&str, &str)]| {
        let mut world = opened(&water_tower(1.0), &[&[("tornado.0.strength", "0")], settings].concat());
        world.run(500);
        let moved = world.bars().map(|bar| DVec3::from(bar.ends[0]).distance(bar.start[0].into()));
        (moved.fold(0.0, f64::max), world.counts().breaks, world.survey().warnings)
    };
    for gravity in ["9.81", "25"] {
        let (moved, breaks, warnings) = sag(&[("gravity", gravity)]);
        assert!(moved < 0.5 && breaks == 0 && warnings.is_empty(), "{moved} m, {breaks} breaks, {warnings:?}");
    }
    let (moved, _, warnings) = sag(&[("structure.0.brace", "false")]);
    assert!(moved > 5.0 && warnings[0].contains("1 of its 5 parts"), "{moved} m, {warnings:?}");
}

#[test]
fn in_the_storm_faces_come_away_and_keep_their_shape() {
    let mut world = opened(&water_tower(1.0), &[]);
    assert!(world.faces().all(|face| !face.loose && face.corners == face.start && face.bar.role == Role::Edge));
    world.run(800);
    let shards: Vec<_> = world.faces().filter(|face| face.loose).collect();
    assert!(shards.len() > world.faces().count() / 4, "{} shards", shards.len());
    let sides = |corners: [[f64; 3]; 3]| {
        DVec3::from([0, 1, 2].map(|i| DVec3::from(corners[i]).distance(corners[(i + 1) % 3].into())))
    };
    assert!(shards.iter().all(|shard| sides(shard.corners).abs_diff_eq(sides(shard.start), 1e-6)));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_soup_of_polygons_gives_faces_that_its_bars_hold(
        vertices in prop::collection::vec([0..3, 0..3, 0..3], 8),
        polygons in prop::collection::vec(prop::collection::vec(1..=8, 3..9), 1..6),
    ) {
        let line = |keyword, numbers: &[i32]| numbers.iter().fold(keyword, |line, n| format!("{line} {n}")) + "\n";
        let text: String = vertices.iter().map(|v| line("v".into(), v)).chain(polygons.iter().map(|p| line("f".into(), p))).collect();
        if let Ok(frame) = build(read(&[("a.obj", text.as_bytes())]).unwrap(), &Mesh::default(), 9.81, Workers::Serial) {
            prop_assert!(frame.members.iter().all(|member| member.ends[0] != member.ends[1]));
            for face in &frame.faces {
                prop_assert!((0..3).all(|i| frame.members[face.members[i] as usize].ends.contains(&face.joints[i])));
            }
        }
    }
}
