//! A textured model with a role: looked over, filmed and baked.

use std::fs;

use glam::{Mat4, Quat, Vec3};
use tornado_sim::scene::ModelRole;
use tornado_sim::{Files, Scene, World};

use crate::bake::{Glb, index};
use crate::desk::Desk;

/// It would end a string, a path or a prim, if it were not kept as text.
const NAME: &str = r#"1 house" @</x> \ é"#;
const SHOT: &str = "hut.obj --role auto --from 6 --seconds 9 --fps 10";
const SMALL: &str = "--size 64x36 --quality low";

/// A box with a hipped roof. Its texture is red above and blue below.
fn with_hut() -> Desk {
    let (desk, mut picture) = (Desk::new(), Vec::new());
    let mut encoder = png::Encoder::new(&mut picture, 1, 8);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&[[255, 0, 0].repeat(4), [0, 0, 255].repeat(4)].concat()).unwrap();
    fs::write(desk.path("hut.png"), picture).unwrap();
    desk.write("hut.mtl", &format!("newmtl {NAME}\nmap_Kd hut.png"));
    let corners = "v 0 0 0\nv 8 0 0\nv 8 0 8\nv 0 0 8\nv 0 3 0\nv 8 3 0\nv 8 3 8\nv 0 3 8\nv 4 5 4\nvt 0 0\nvt 0 1\n";
    let side = |a: u8| format!("f {a}/1 {0}/1 {1}/2 {2}/2\nf {2}/2 {1}/2 9/2\n", a % 4 + 1, a % 4 + 5, a + 4);
    desk.write("hut.obj", &format!("o {NAME}\nusemtl {NAME}\n{corners}{}", [1, 2, 3, 4].map(side).concat()));
    desk
}

fn pixels(desk: &Desk, name: &str) -> Vec<Vec<u8>> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(fs::read(desk.path(name)).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let samples = reader.next_frame(&mut bytes).unwrap().color_type.samples();
    bytes.chunks(samples).map(<[u8]>::to_vec).collect()
}

/// Where the joints put the vertices of the model's own material, leaving out what is hidden.
fn skinned_vertices(glb: &Glb, time: f32) -> Vec<Vec3> {
    let skin = &glb.json["skins"][0];
    let joint = |(node, bind): (&serde_json::Value, Mat4)| {
        let channels = glb.json["animations"][0]["channels"].as_array().unwrap();
        let has = |path: &str| {
            glb.json["nodes"][index(node)][path].is_array()
                || channels.iter().any(|it| it["target"]["node"] == *node && it["target"]["path"] == path)
        };
        let part = |path: &str, usual: glam::Vec4| if has(path) { glb.at(index(node), path, time) } else { usual };
        let (scale, turn) =
            (part("scale", glam::Vec4::ONE).truncate(), Quat::from_vec4(part("rotation", glam::Vec4::W)).normalize());
        Mat4::from_scale_rotation_translation(scale, turn, part("translation", glam::Vec4::ZERO).truncate()) * bind
    };
    let joints = Vec::from_iter(
        skin["joints"].as_array().unwrap().iter().zip(glb.numbers(&skin["inverseBindMatrices"])).map(joint),
    );
    let primitives = glb.json["meshes"][0]["primitives"].as_array().unwrap();
    let own = &primitives.iter().find(|it| glb.json["materials"][index(&it["material"])]["name"] == NAME).unwrap()["attributes"];
    let vertices = glb.numbers::<Vec3>(&own["POSITION"]).into_iter().zip(glb.numbers::<[u16; 4]>(&own["JOINTS_0"]));
    let vertices = vertices.map(|(at, [joint, ..])| (at, joints[usize::from(joint)]));
    vertices.filter(|(_, joint)| joint.determinant() > 0.5).map(|(at, joint)| joint.transform_point3(at)).collect()
}

#[test]
fn inspect_and_the_table_name_each_object() {
    let desk = with_hut();
    let object = &desk.json("inspect hut.obj --role auto")["objects"][0];
    assert!(object["name"] == NAME && object["role"] == "house" && object["size"][1] == 5.0, "{object}");
    desk.succeed("run hut.obj --role house --ticks 0 --buildings table.csv");
    assert!(desk.read("table.csv").contains(",hut,"));
    desk.refuse("inspect hut.obj --role hose", "did you mean `house`");
    desk.refuse("inspect town --role auto", "give the structure a `role`");
}

#[test]
fn a_skinned_glb_puts_every_vertex_where_the_simulation_has_it() {
    let desk = with_hut();
    desk.succeed(&format!("bake {SHOT} -o out.glb"));
    let (glb, scene) =
        (Glb::read(&desk, "out.glb"), Scene::around_model(desk.path("hut.obj"), ModelRole::Auto, &Files::default()));
    assert!(glb.json["meshes"].as_array().unwrap().len() == 1 && glb.json["meshes"][0]["name"] == NAME);
    let mut world = World::new(&scene.unwrap()).unwrap();
    world.run(450);
    let chunk = world.chunk(0).unwrap();
    let (skin, poses) = (chunk.skin().unwrap(), Vec::from_iter(chunk.skin_poses()));
    let own = skin
        .triangles()
        .iter()
        .filter(|it| skin.materials()[it.material as usize].name == NAME && poses[it.piece as usize].shown);
    let place = |piece: u32, at: [f32; 3]| {
        glam::DAffine3::from_cols_array_2d(&poses[piece as usize].axes).as_affine3a().transform_point3(at.into())
    };
    let (wanted, baked) = (
        Vec::from_iter(own.flat_map(|it| it.corners.map(|corner| place(it.piece, corner.position)))),
        skinned_vertices(&glb, 3.0),
    );
    assert!(wanted.iter().any(|at| at.length() > 15.0));
    for (all, others) in [(&wanted, &baked), (&baked, &wanted)] {
        assert!(all.iter().all(|at| others.iter().any(|other| at.distance(*other) < 0.03)));
    }
}

#[test]
fn a_budget_of_pieces_is_kept_and_the_house_still_starts_whole() {
    let desk = with_hut();
    let [whole, cut] = ["", "--pieces 30"].map(|budget| {
        let report = desk.json(&format!("bake {SHOT} {budget} -o out.glb"));
        (report, skinned_vertices(&Glb::read(&desk, "out.glb"), 0.0))
    });
    assert!(index(&whole.0["moving"]) > 60 && (20..=30).contains(&index(&cut.0["moving"])), "{}", cut.0);
    assert!(cut.0["warnings"][0].as_str().unwrap().contains(&format!("--pieces {}", whole.0["moving"])));
    assert!(whole.1.iter().all(|at| cut.1.iter().any(|other| at.distance(*other) < 1e-3)));
}

#[test]
fn usd_a_texture_and_the_storm_go_in_files_beside_the_bake() {
    let desk = with_hut();
    let report = desk.json(&format!("bake {SHOT} --storm -o o@t.usda"));
    let names = ["o_t-scar.png", "o_t-storm.json", "o_t-texture-1.png", "o_t-texture-2.png"];
    assert!(report["other_files"] == serde_json::json!(names) && names.iter().all(|name| desk.path(name).is_file()));
    let (text, storm) =
        (desk.read("o@t.usda"), serde_json::from_str::<serde_json::Value>(&desk.read(names[1])).unwrap());
    assert!(
        text.contains(r#"def Xform "_1_house_____x_____" (displayName = "1 house\" @</x> \\ é")"#),
        "{}",
        &text[..3000]
    );
    assert!(text.contains("@./o_t-texture-1.png@") && text.contains("velocities.timeSamples"));
    let foot = |frame: usize| storm["funnels"][frame][0]["axis"][0][0].as_f64().unwrap();
    assert!((foot(30) - foot(0) - 45.0).abs() < 0.1 && storm["breaks"].as_array().unwrap().len() > 50);
    assert!(pixels(&desk, names[0]).iter().any(|grey| grey[0] > 150));

    desk.succeed(&format!("bake {SHOT} --vat -o out.glb"));
    let glb = Glb::read(&desk, "out.glb");
    assert!(
        glb.json["skins"].is_null()
            && glb.json["nodes"][0]["extras"]["vat"] == "out-vat.exr"
            && desk.path("out-vat.exr").is_file()
    );
    desk.refuse(&format!("bake {SHOT} --vat -o out.usda"), ".glb");
}

#[test]
fn a_picture_has_the_texture_and_can_have_alpha_and_depth() {
    let desk = with_hut();
    let view = "--set camera.yaw=0 --set camera.pitch=0 --set camera.distance=12 --set camera.target=[0,1.5,0] --style plain --ticks 0";
    for role in ["house", "edges"] {
        desk.succeed(&format!("render hut.obj --role {role} {view} {SMALL} --alpha --depth z.exr -o out.png"));
        let (all, middle) = (pixels(&desk, "out.png"), |row: usize| 64 * row + 32);
        let [upper, lower] = [14, 21].map(|row| &all[middle(row)]);
        assert!(upper[0] > 100 && upper[2] < 30 && lower[2] > 100 && lower[0] < 30, "{role}: {upper:?} {lower:?}");
        assert_eq!([all[0][3], upper[3], all[middle(35)][3]], [0, 255, 0]);
        let depths = exr::prelude::read_first_flat_layer_from_file(desk.path("z.exr"))
            .unwrap()
            .layer_data
            .channel_data
            .list
            .remove(0);
        let depths = Vec::from_iter(depths.sample_data.values_as_f32());
        assert!((depths[middle(18)] - 8.0).abs() < 0.05 && depths[0] > 1e9 && (2.8..3.1).contains(&depths[middle(35)]));
    }
    desk.refuse("render hut.obj --alpha -o out.gif", "PNG");
    desk.refuse("render hut.obj --depth z.exr -o out-%d.png", "depth-%04d.exr");
}

#[test]
fn frames_are_numbered_from_one_and_a_shutter_blurs_them() {
    let desk = with_hut();
    let film = format!("render hut.obj --role house --from 8 --seconds 8.5 --fps 4 --style plain {SMALL}");
    desk.succeed(&format!("{film} -o sharp-%03d.png"));
    desk.succeed(&format!("{film} --motion-blur 1 -o soft-%d.png"));
    assert!(desk.path("sharp-002.png").is_file() && !desk.path("sharp-003.png").exists());
    let contrast = |name| {
        pixels(&desk, name).windows(2).map(|pair| u32::from(pair[0][1].abs_diff(pair[1][1])).pow(2)).sum::<u32>()
    };
    assert!(contrast("soft-1.png") < contrast("sharp-001.png"));
    fs::rename(desk.path("hut.png"), desk.path("2.png")).unwrap();
    desk.write("hut.mtl", &format!("newmtl {NAME}\nmap_Kd 2.png"));
    desk.refuse(&format!("{film} -o %d.png"), "the scene is read from this file");
}
