//! `bake`. `scripts/check-bakes` tries the same files on other people's readers.

use std::fs;

use glam::{Quat, Vec3, Vec4};
use serde_json::Value;

use crate::desk::Desk;

const SMALL_TOWN: &str = "town --set structure.0.towers=12 --set structure.0.litter=40";

pub struct Glb {
    pub json: Value,
    buffer: Vec<u8>,
}

impl Glb {
    pub fn read(desk: &Desk, name: &str) -> Self {
        let file = fs::read(desk.path(name)).unwrap();
        let word = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize;
        assert_eq!((&file[..4], word(8)), (&b"glTF"[..], file.len()));
        let (json, rest) = file[20..].split_at(word(12));
        Self { json: serde_json::from_slice(json).unwrap(), buffer: rest.get(8..).unwrap_or_default().to_vec() }
    }

    pub fn floats(&self, accessor: &Value) -> Vec<f32> {
        self.numbers(accessor)
    }

    pub fn numbers<T: bytemuck::Pod>(&self, accessor: &Value) -> Vec<T> {
        let view = &self.json["bufferViews"][index(&self.json["accessors"][index(accessor)]["bufferView"])];
        bytemuck::pod_collect_to_vec(&self.buffer[index(&view["byteOffset"])..][..index(&view["byteLength"])])
    }

    /// A node's times and keys for one property. One that is not animated has a single key.
    fn keys(&self, node: usize, path: &str) -> (Vec<f32>, Vec<Vec4>) {
        let animation = &self.json["animations"][0];
        let mut channels = animation["channels"].as_array().into_iter().flatten();
        let (times, values) = match channels.find(|own| own["target"]["node"] == node && own["target"]["path"] == path)
        {
            Some(channel) => {
                let sampler = &animation["samplers"][index(&channel["sampler"])];
                (self.floats(&sampler["input"]), self.floats(&sampler["output"]))
            }
            None => (vec![0.0], serde_json::from_value(self.json["nodes"][node][path].clone()).unwrap()),
        };
        let keys =
            values.chunks(values.len() / times.len()).map(|key| Vec4::from_slice(&[key, &[0.0]].concat())).collect();
        (times, keys)
    }

    pub fn at(&self, node: usize, path: &str, time: f32) -> Vec4 {
        let (times, keys) = self.keys(node, path);
        match times.iter().position(|&key| key > time) {
            Some(next) => keys[next - 1].lerp(keys[next], (time - times[next - 1]) / (times[next] - times[next - 1])),
            None => keys[keys.len() - 1],
        }
    }

    /// The nodes whose names are `kind`, an underscore and a number, each with that number.
    fn nodes(&self, kind: &str) -> Vec<(usize, usize)> {
        let number = |node: &Value| node["name"].as_str()?.strip_prefix(kind)?.strip_prefix('_')?.parse().ok();
        let nodes = self.json["nodes"].as_array().unwrap().iter().enumerate();
        nodes.filter_map(|(index, node)| Some((index, number(node)?))).collect()
    }
}

pub fn index(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

/// Each bar's ends after some seconds, kept above the ground as a bake keeps them.
fn ends(desk: &Desk, seconds: u32) -> Vec<[Vec3; 2]> {
    desk.succeed(&format!("run {SMALL_TOWN} --seconds {seconds} --bars bars.csv"));
    let end = |cells: &[String]| Vec3::from_array([0, 1, 2].map(|axis| cells[axis].parse().unwrap()));
    desk.rows("bars.csv")[1..]
        .iter()
        .map(|row| [1, 4].map(|at| end(&row[at..])).map(|at| at.with_y(at.y.max(0.0))))
        .collect()
}

#[test]
fn a_glb_plays_the_run_and_its_rotations_never_flip() {
    let desk = Desk::new();
    desk.succeed(&format!("bake {SMALL_TOWN} --seconds 12 -o town.glb"));
    let glb = Glb::read(&desk, "town.glb");
    for seconds in [0, 7, 12] {
        let ends = ends(&desk, seconds);
        assert_eq!(glb.nodes("bar").len(), ends.len());
        for (node, bar) in glb.nodes("bar").into_iter().step_by(7) {
            let [at, turn, scale] = ["translation", "rotation", "scale"].map(|path| glb.at(node, path, seconds as f32));
            let half = Quat::from_vec4(turn).normalize() * Vec3::Y * scale.y / 2.0;
            let error =
                (at.truncate() - half).distance(ends[bar][0]).max((at.truncate() + half).distance(ends[bar][1]));
            assert!(error < 0.02, "bar {bar} is {error} m off at {seconds} s");
            assert!(glb.keys(node, "rotation").1.windows(2).all(|pair| pair[0].dot(pair[1]) >= 0.0));
        }
    }
}

#[test]
fn a_usd_file_ends_where_the_run_does() {
    let desk = Desk::new();
    desk.succeed(&format!("bake {SMALL_TOWN} --seconds 12 --fps 2 -o town.usda"));
    let (text, ends) = (desk.read("town.usda"), ends(&desk, 12));
    let numbers_after = |start: &str| -> Vec<f32> {
        let list = text.split_once(start).unwrap().1.split_once(']').unwrap().0;
        list.split(['(', ')', ',']).filter_map(|number| number.parse().ok()).collect()
    };
    let (ids, positions) = (numbers_after("ids = ["), numbers_after(" 24: ["));
    assert!(ids.len() > 500 && positions.len() == 3 * ids.len());
    for (&id, at) in ids.iter().zip(positions.chunks(3)) {
        let [a, b] = ends[id as usize];
        assert!(a.midpoint(b).distance(Vec3::from_slice(at)) < 1e-3, "bar {id}");
    }
}

#[test]
fn what_stands_still_has_no_keys() {
    let desk = Desk::new();
    desk.write("calm.toml", "version = 1\n[[structure]]\nkind = 'city'\nbars = 1000");
    assert_eq!(desk.json("bake calm.toml -o calm.glb")["moving"], 0);
    assert!(Glb::read(&desk, "calm.glb").json.get("animations").is_none());
    desk.succeed("bake calm.toml -o calm.usda");
    assert!(!desk.read("calm.usda").contains("timeSamples"));
}

#[test]
fn a_model_is_baked_as_its_faces_and_a_body_is_hidden_until_it_is_dropped() {
    let desk = Desk::new();
    desk.write("roof.obj", "v 0 0 0\nv 4 0 0\nv 4 0 4\nv 0 0 4\nv 2 3 2\nf 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\n");
    desk.write(
        "both.toml",
        "version = 1\n[[structure]]\nkind = 'mesh'\nfile = 'roof.obj'\n[[bodies]]\nsize = 0.5\ntimes = [1]",
    );
    desk.succeed("bake both.toml --seconds 2 --camera -o both.glb");
    let glb = Glb::read(&desk, "both.glb");
    assert_eq!(["face", "bar", "body", "camera"].map(|kind| glb.nodes(kind).len()), [4, 0, 1, 1]);
    assert_eq!([0.9, 1.1].map(|time| glb.at(glb.nodes("body")[0].0, "scale", time).x), [0.0, 0.5]);
    assert_eq!(desk.json("bake roof.obj --seconds 0 --frame -o roof.glb")["pieces"], 12);
}

#[test]
fn uneven_ground_is_baked_facing_up() {
    let desk = Desk::new();
    desk.write("hill.toml", "version = 1\nground = { heights = [[0, 1, 2], [3, 4, 5]], size = [20, 10] }");
    desk.succeed("bake hill.toml --ticks 0 -o hill.glb");
    let glb = Glb::read(&desk, "hill.glb");
    let primitive = &glb.json["meshes"][0]["primitives"][0];
    let corners = Vec::from_iter(glb.floats(&primitive["attributes"]["POSITION"]).chunks(3).map(Vec3::from_slice));
    assert_eq!([corners[1], corners[5]], [Vec3::new(0.0, 1.0, -5.0), Vec3::new(10.0, 5.0, 5.0)]);
    let indices = glb.floats(&primitive["indices"]);
    let triangles = indices.as_chunks().0.iter().map(|&triangle| triangle.map(|i| corners[i.to_bits() as usize]));
    assert_eq!(triangles.map(|[a, b, c]| (b - a).cross(c - a).y / 2.0).sum::<f32>(), 200.0);
    desk.succeed("bake hill.toml --ticks 0 -o hill.usda");
    assert!(desk.read("hill.usda").contains("(10,5,5)]"));
}

#[test]
fn what_readers_could_not_hold_is_refused_before_the_work() {
    let desk = Desk::new();
    desk.refuse("bake city -o city.glb", ".usda");
    desk.refuse("bake town --seconds 3000 -o town.glb", "--seconds");
    desk.refuse("bake town -o town.fbx", ".glb");
    assert_eq!(desk.files(), 0);
}

#[test]
fn structures_and_bodies_are_shown_from_when_a_key_adds_them_until_one_removes_them() {
    let desk = Desk::new();
    let block = |x| format!("{{ kind = 'lattice', cells = [1, 2, 1], at = [{x}, 0, 0] }}");
    let tent = "{ kind = 'geometry', vertices = [[0, 0, 9], [4, 0, 9], [2, 3, 9], [2, 0, 12]], faces = [[0, 1, 2], [1, 3, 2]] }";
    let keys = [
        format!("at = 1, add_structure = {}", block(20)),
        format!("at = 1, add_structure = {tent}"),
        "at = 1, add_bodies = { size = 0.5 }".into(),
        "at = 2, remove_structure = 0".into(),
        "at = 2.2, strike = { at = [20, 0, 0], radius = 15, speed = 60 }".into(),
        "at = 3, remove_structure = 3".into(),
        "at = 3, remove_body = 0".into(),
    ];
    let (first, keys) = ([0, 10].map(block).join(","), keys.map(|key| format!("{{ {key} }}")).join(","));
    desk.write("play.toml", &format!("version = 2\nstructure = [{first}]\nkey = [{keys}]"));
    desk.succeed("bake play.toml --seconds 4 --fps 10 -o play.glb");
    let glb = Glb::read(&desk, "play.glb");
    for (time, faces, bodies) in [(0.5, 0, 0), (1.5, 2, 1), (2.5, 2, 1), (4.0, 0, 0)] {
        let shown = |kind| glb.nodes(kind).into_iter().filter(|&(node, _)| glb.at(node, "scale", time).x > 0.0);
        assert_eq!((shown("face").count(), shown("body").count()), (faces, bodies), "at {time} s");
        desk.succeed(&format!("run play.toml --seconds {time} --bars bars.csv"));
        let rows = desk.rows("bars.csv");
        let per_block = glb.nodes("bar").len() / 3;
        let blocks = Vec::from_iter(rows[1..].iter().filter(|row| row[0].parse::<usize>().unwrap() < 3 * per_block));
        assert_eq!(shown("bar").count(), blocks.len(), "at {time} s");
        for (node, bar) in shown("bar") {
            let row = blocks.iter().find(|row| row[0] == bar.to_string()).unwrap();
            let middle = [1, 4].map(|cell| row[cell].parse::<f32>().unwrap()).iter().sum::<f32>() / 2.0;
            assert!((glb.at(node, "translation", time).x - middle).abs() < 0.02, "bar {bar} at {time} s");
        }
    }
}

#[test]
fn a_keyed_funnel_and_lens_are_baked_or_named_in_a_warning() {
    let desk = Desk::new();
    let keys = "{ at = 1, set = 'tornado.0.funnel.cubes', to = 5 }, { at = 1, set = 'camera.field_of_view', to = 90, over = 1 }";
    let tornadoes = "[{ funnel.cubes = 2 }, { funnel.cubes = 3 }]";
    desk.write(
        "zoom.toml",
        &format!("version = 1\ntornado = {tornadoes}\nkey = [{keys}, {{ at = 2, remove = 'tornado.0' }}]"),
    );
    let warnings = desk.json("bake zoom.toml --seconds 3 -o zoom.glb")["warnings"].to_string();
    assert!(warnings.contains("--camera") && warnings.contains("--funnel"), "{warnings}");

    desk.succeed("bake zoom.toml --seconds 3 --camera --funnel -o zoom.glb");
    let glb = Glb::read(&desk, "zoom.glb");
    let shown = |time| {
        let cubes = glb.nodes("cube").into_iter().filter(|&(node, _)| glb.at(node, "scale", time).x > 0.0);
        Vec::from_iter(cubes.map(|(_, id)| id))
    };
    assert_eq!([0.5, 1.5, 2.5].map(shown), [Vec::from_iter(0..5), Vec::from_iter(0..8), vec![2, 3, 4]]);
    let animation = &glb.json["animations"][0];
    let lens = animation["channels"].as_array().unwrap().iter().find(|it| it["target"]["path"] == "pointer").unwrap();
    let angles = glb.floats(&animation["samplers"][index(&lens["sampler"])]["output"]);
    assert_eq!([angles[0], angles[angles.len() - 1]].map(|angle| angle.to_degrees().round()), [55.0, 90.0]);

    desk.succeed("bake zoom.toml --seconds 3 --camera -o zoom.usda");
    let text = desk.read("zoom.usda");
    assert!(text.split_once("focalLength.timeSamples").unwrap().1.contains("72: 0.10125"));
}

#[test]
fn a_usd_file_grows_with_what_moves_and_not_with_its_square() {
    let desk = Desk::new();
    let [short, long] = [4, 40].map(|drops| {
        let times = |offset: u32| Vec::from_iter((0..drops).map(|drop| 2 * drop + offset));
        let (times, clears) = (times(0), times(1));
        desk.write("rain.toml", &format!("version = 1\nclear_times = {clears:?}\n[[bodies]]\ngrid = [5, 1, 5]\nat = [0, 50, 0]\ntimes = {times:?}"));
        desk.json(&format!("bake rain.toml --seconds {} -o rain.usda", 2 * drops))["bytes"].as_u64().unwrap()
    });
    assert!(long < 12 * short, "{short} bytes, and {long} at ten times the length");
    let text = desk.read("rain.usda");
    let ids = text.split("ids = [").skip(1).flat_map(|rest| rest.split_once(']').unwrap().0.split(','));
    assert_eq!(ids.count(), 1000);
    let last_drop = text.split_once(&format!(" {}: [", 78 * 24 + 12)).unwrap().1.split_once(']').unwrap().0;
    assert_eq!(last_drop.matches(",48.").count(), 25, "{last_drop}");
}
