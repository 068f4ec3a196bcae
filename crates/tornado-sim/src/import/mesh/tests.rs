//! What the formats allow, and what exporters write, is read rightly or named in a warning.

use base64::Engine;
use glam::DVec3;
use serde_json::{Value, json};

use super::*;
use crate::{Files, scene::Mesh};

const TRIANGLE: &str = "v 0 0 0\nv 2 0 0\nv 0 2 0\n";
const RED: [f32; 3] = [1.0, 0.0, 0.0];
const GREEN: [f32; 3] = [0.0, 1.0, 0.0];
const BLUE: [f32; 3] = [0.0, 0.0, 1.0];

fn resolver(contents: &[(&str, &[u8])]) -> Resolver {
    let mut files = Files::in_memory();
    contents.iter().for_each(|&(name, bytes)| files.insert(name, bytes));
    Resolver::new(files)
}

/// The first of these files is the model.
fn load(contents: &[(&str, &[u8])]) -> Result<PolyMesh> {
    read(contents[0].0.as_ref(), &resolver(contents))
}

fn colour(model: &PolyMesh) -> [f32; 3] {
    model.paths[0].face.unwrap().map(|part| (part * 20.0).round() / 20.0)
}

#[track_caller]
fn assert_warns(model: &PolyMesh, naming: &str) {
    assert!(model.warnings.iter().any(|it| it.contains(naming)), "{naming:?} is not in {:?}", model.warnings);
}

/// Red, green, blue and a clear black, from the left.
fn stripes(format: image::ImageFormat) -> Vec<u8> {
    let pixels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0; 4]].concat();
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_raw(4, 1, pixels).unwrap().write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes))
}

/// One triangle. Accessor 1 puts its corners at u = 1.3, 2 has joints, 3 has weights and 4 is a matrix that halves.
fn triangle() -> Value {
    let mut numbers = vec![0.0f32, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 2.0, 0.0];
    numbers.extend([1.3, 0.5].repeat(3));
    numbers.extend([0.0; 3]);
    numbers.extend([1.0, 0.0, 0.0, 0.0].repeat(3));
    numbers.extend(glam::Mat4::from_scale(glam::Vec3::splat(0.5)).to_cols_array());
    let accessor = |first: usize, component: u32, count: usize, shape: &str| json!({ "bufferView": 0, "byteOffset": 4 * first, "componentType": component, "count": count, "type": shape });
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 }] }],
        "materials": [{}],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": data_uri(&stripes(image::ImageFormat::Png)) }],
        "accessors": [
            accessor(0, 5126, 3, "VEC3"),
            accessor(9, 5126, 3, "VEC2"),
            accessor(15, 5121, 3, "VEC4"),
            accessor(18, 5126, 3, "VEC4"),
            accessor(30, 5126, 1, "MAT4"),
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 4 * numbers.len() }],
        "buffers": [{ "uri": data_uri(bytemuck::cast_slice(&numbers)) }],
    })
}

type Change = (&'static str, &'static str, Value);

fn text_of(changes: &[Change]) -> String {
    let mut document = triangle();
    changes.iter().for_each(|(place, key, value)| document.pointer_mut(place).unwrap()[key] = value.clone());
    document.to_string()
}

fn gltf(changes: &[Change]) -> PolyMesh {
    load(&[("a.gltf", text_of(changes).as_bytes())]).unwrap()
}

fn textured() -> Change {
    ("/materials/0", "pbrMetallicRoughness", json!({ "baseColorTexture": { "index": 0 } }))
}

#[test]
fn gltf_colours_come_from_every_kind_of_material() {
    let glossy = |surface| ("/materials/0", "extensions", json!({ "KHR_materials_pbrSpecularGlossiness": surface }));
    let black = ("/materials/0", "pbrMetallicRoughness", json!({ "baseColorFactor": [0, 0, 0, 1] }));
    let sampler = |wrap: u32| {
        vec![textured(), ("", "samplers", json!([{ "wrapS": wrap }])), ("/textures/0", "sampler", json!(0))]
    };
    let webp = [
        textured(),
        ("", "textures", json!([{ "extensions": { "EXT_texture_webp": { "source": 0 } } }])),
        ("/images/0", "uri", json!(data_uri(&stripes(image::ImageFormat::WebP)))),
    ];
    let third_map = [
        ("/materials/0", "pbrMetallicRoughness", json!({ "baseColorTexture": { "texCoord": 2 } })),
        ("/meshes/0/primitives/0", "attributes", json!({ "POSITION": 0, "TEXCOORD_2": 1 })),
    ];
    for (changes, wanted) in [
        (vec![], [1.0; 3]),
        (vec![("/meshes/0/primitives/0", "material", Value::Null)], [1.0; 3]),
        (vec![glossy(json!({ "diffuseFactor": [1, 0, 0, 1] }))], RED),
        (vec![glossy(json!({ "diffuseTexture": { "index": 0 } }))], GREEN),
        (vec![black, ("/materials/0", "emissiveFactor", json!([0, 0, 1]))], BLUE),
        (sampler(10497), GREEN),
        (sampler(33648), BLUE),
        (sampler(33071), [0.0; 3]),
        (webp.into(), GREEN),
        (third_map.into(), GREEN),
    ] {
        let model = gltf(&changes);
        assert_eq!((colour(&model), model.warnings), (wanted, vec![]), "{changes:?}");
    }
}

#[test]
fn gltf_may_have_points_in_its_integers_and_keys_twice() {
    let text = text_of(&[]).replace("\"count\":3", "\"count\":9,\"count\":3.0").replace(":5126", ":5.126e3");
    assert_eq!(load(&[("a.gltf", text.as_bytes())]).unwrap().vertices, gltf(&[]).vertices);
}

#[test]
fn a_rig_and_morph_targets_pose_the_mesh() {
    let rigged = gltf(&[
        ("", "nodes", json!([{ "mesh": 0, "skin": 0, "scale": [9, 9, 9] }, { "translation": [0, 0, 7] }])),
        ("", "skins", json!([{ "joints": [1], "inverseBindMatrices": 4 }])),
        ("/meshes/0/primitives/0", "attributes", json!({ "POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3 })),
    ]);
    assert_eq!(rigged.vertices[1], DVec3::new(1.0, 0.0, 7.0));

    let morphs =
        [("/meshes/0/primitives/0", "targets", json!([{ "POSITION": 0 }])), ("/meshes/0", "weights", json!([0.5]))];
    assert_eq!(gltf(&morphs).vertices[1].x, 3.0);
    assert_eq!(gltf(&[&morphs[..], &[("/nodes/0", "weights", json!([1]))]].concat()).vertices[1].x, 4.0);
}

#[test]
fn what_a_gltf_loses_is_named() {
    for (change, naming) in [
        (("", "nodes", json!([{ "mesh": 0 }, { "mesh": 0 }])), "not in its default scene"),
        (("", "animations", json!([{}])), "animations"),
        (("/meshes/0/primitives/0", "mode", json!(0)), "points"),
        (("/accessors/0", "bufferView", Value::Null), "no positions"),
        (("/materials/0", "extensions", json!({ "KHR_materials_transmission": {} })), "transparent"),
    ] {
        assert_warns(&gltf(&[change]), naming);
    }
    assert!(
        gltf(&[("/nodes/0", "extensions", json!({ "KHR_node_visibility": { "visible": false } }))]).paths.is_empty()
    );
}

#[test]
fn a_model_stays_off_the_network_and_says_when_it_leaves_its_folder() {
    let png = stripes(image::ImageFormat::Png);
    for name in ["//host/share/a.png", r"\\host\share\a.png", r"/\host/a.png", "%2F%2Fhost/a.png", "smb://host/a.png"] {
        let text = text_of(&[textured(), ("/images/0", "uri", json!(name))]);
        assert_warns(&load(&[("a.gltf", text.as_bytes()), ("/host/share/a.png", &png)]).unwrap(), "network");
        let error = load(&[("a.gltf", text_of(&[("/buffers/0", "uri", json!(name))]).as_bytes())]).err().unwrap();
        assert!(error.to_string().contains("network"), "{error}");
    }
    let obj = [r"mtllib \\host\share\b.mtl", "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl b\nf 1 2 3"].join("\n");
    assert_warns(&load(&[("a.obj", obj.as_bytes())]).unwrap(), "network");

    let text = text_of(&[textured(), ("/images/0", "uri", json!("maps/../../a.png"))]);
    let model = load(&[("models/a.gltf", text.as_bytes()), ("a.png", &png)]).unwrap();
    assert_warns(&model, "outside its folder");
    assert_eq!(colour(&model), GREEN);
}

#[test]
fn every_file_that_a_model_refers_to_is_listed() {
    let text = text_of(&[("", "images", json!([{ "uri": "normal%20map.png" }]))]);
    let paints = b"newmtl a\nmap_Bump -bm 1 bumps.png";
    let resolver = resolver(&[("a.gltf", text.as_bytes()), ("a.obj", b"mtllib m/a.mtl"), ("m/a.mtl", paints)]);
    for model in ["a.gltf", "a.obj"] {
        read(model.as_ref(), &resolver).unwrap();
    }
    assert_eq!(resolver.referred(), ["m/a.mtl", "m/bumps.png", "normal map.png"].map(Into::into).into());
}

fn obj(text: &str, paints: &str) -> PolyMesh {
    let [png, tga] = [image::ImageFormat::Png, image::ImageFormat::Tga].map(stripes);
    let files =
        [("a.obj", text.as_bytes()), ("m/a.mtl", paints.as_bytes()), ("m/my wall.png", &png), ("old.tga", &tga)];
    load(&files).unwrap()
}

#[test]
fn mtl_colours_and_textures_are_read_with_their_options() {
    let text = format!("{TRIANGLE}vt 1.3 0.5\nusemtl brick\nf 1/1 2/1 3/1\nmtllib m/a.mtl");
    for (paint, wanted) in [
        ("Kd 1", [1.0; 3]),
        ("Kd 255 0 0", RED),
        ("Kd 0 0 1 1", BLUE),
        ("map_Kd my wall.png", GREEN),
        ("map_Kd -bm 1 -o 0.3 -s 1 1 1 my wall.png", BLUE),
        ("map_Kd -s 0.1 0.1 \"my wall.png\"", RED),
        ("map_Kd -clamp on my wall.png", [0.0; 3]),
        (r"map_Kd D:\art\old.tga", GREEN),
    ] {
        let model = obj(&text, &format!("newmtl brick\n{paint}"));
        assert_eq!((colour(&model), model.warnings), (wanted, vec![]), "{paint}");
    }
    let unnamed = format!("{TRIANGLE}usemtl brick\nf 1 2 3");
    assert_eq!(colour(&load(&[("a.obj", unnamed.as_bytes()), ("a.mtl", b"newmtl brick\nKd 1 0 0")]).unwrap()), RED);
}

#[test]
fn obj_vertex_colours_are_kept_unless_they_are_blank() {
    for (tint, wanted) in
        [("1 0 0", RED), ("0 255 0", GREEN), ("0.5 0.5 0.5 1", [0.5; 3]), ("1 1 1", BLUE), ("1", BLUE)]
    {
        let text = format!("mtllib m/a.mtl\nusemtl a\n{}f 1 2 3", TRIANGLE.replace('\n', &format!(" {tint}\n")));
        assert_eq!(colour(&obj(&text, "newmtl a\nKd 0 0 1")), wanted, "{tint}");
    }
}

#[test]
fn what_an_obj_loses_is_named() {
    for (statement, paint, naming) in [
        ("usemtl brick", "", "`brick`"),
        ("usemtl a", "Kd spectral a.rfl", "not RGB"),
        ("usemtl a", "d 0.5", "transparent"),
        ("usemtl a", "map_Kd my wall.png", "no UV map"),
        ("usemtl a", "map_Kd gone.png", "gone.png"),
        ("mtllib m/a.mtl gone.mtl", "", "gone.mtl"),
        ("p 1", "", "points"),
        ("call other.obj", "", "`call`"),
        ("#MRGB ffff0000", "", "polypaint"),
    ] {
        let text = format!("mtllib m/a.mtl\n{TRIANGLE}{statement}\nf 1 2 3");
        assert_warns(&obj(&text, &format!("newmtl a\n{paint}")), naming);
    }
}

#[test]
fn a_model_is_sized_by_what_stands_on_its_ground() {
    let placed = |height: f64, ground: f64, fit: bool| {
        let plane = format!("v {0} 0 {0}\nv {0} 0 -{0}\nv -{0} 0 0\nf 4 5 6", ground / 2.0);
        let mut model = obj(&format!("v 0 0 0\nv {height} 0 0\nv 0 {height} 0\nf 1 2 3\n{plane}"), "");
        place::set_on_ground(&mut model, &Mesh { fit, ..Mesh::default() }).unwrap();
        (model.vertices[2].y.round(), model.warnings.concat().contains("`scale`"))
    };
    assert_eq!(placed(9.0, 1000.0, true), (9.0, false));
    assert_eq!(placed(9000.0, 1e6, true), (12.0, true));
    assert_eq!(placed(9.0, 5000.0, false), (9.0, false));
    assert_eq!(placed(9000.0, 1.0, false), (9000.0, true));
    assert_eq!(placed(600.0, 1.0, false), (600.0, true));
}

#[test]
fn only_a_model_with_faces_misses_its_material_file() {
    let with =
        |shape: &str| load(&[("a.obj", format!("mtllib gone.mtl\n{TRIANGLE}usemtl m\n{shape} 1 2 3").as_bytes())]);
    assert_warns(&with("f").unwrap(), "gone.mtl");
    assert_eq!(with("l").unwrap().warnings, [""; 0]);
}

#[test]
fn an_obj_is_cut_out_by_a_picture_of_its_own() {
    let obj = format!("mtllib a.mtl\nusemtl a\n{TRIANGLE}vt 0 0\nf 1/1 2/1 3/1");
    let mask = crate::import::picture::to_png(&image::GrayImage::from_raw(4, 1, vec![0, 255, 0, 255]).unwrap().into());
    let (colours, library) = (stripes(image::ImageFormat::Bmp), b"newmtl a\nmap_Kd a.bmp\nmap_d mask.png");
    let model =
        load(&[("a.obj", obj.as_bytes()), ("a.mtl", library), ("a.bmp", &colours), ("mask.png", &mask)]).unwrap();
    let material = &model.materials[model.paths[0].material as usize];
    assert_eq!((&*material.name, material.cutoff(), &model.warnings[..]), ("a", Some(0.5), &[][..]));
    assert_eq!(material.textures[0].image.pixels(4).unwrap().1[..8], [255, 0, 0, 0, 0, 255, 0, 255]);
}

#[test]
fn normals_follow_a_mirrored_and_stretched_node_and_a_moving_camera_is_no_loss() {
    let camera = json!([{ "channels": [{ "target": { "node": 1 } }] }]);
    let normals = ("/meshes/0/primitives/0/attributes", "NORMAL", json!(0));
    let model = gltf(&[normals, ("/nodes/0", "scale", json!([-1, 3, 1])), ("", "animations", camera)]);
    let normals = model.looks.iter().map(|look| look.normal);
    assert!(normals.eq([glam::Vec3::Y, glam::Vec3::NEG_X, glam::Vec3::ZERO]) && model.warnings.is_empty());
}
