//! Scenes read as people write them, and mistakes are refused by name.

mod common;

use common::{scene, world};
use tornado_sim::{ErrorKind, Files, Scene, World, scene::Wind};

fn refusal(toml: &str) -> String {
    let error = Scene::from_toml(toml).and_then(|scene| World::new(&scene)).err().expect(toml);
    assert_eq!(error.kind(), ErrorKind::Input);
    error.to_string()
}

#[test]
fn mistakes_are_refused_with_the_place_and_the_cure() {
    let cases: &[(&str, &[&str])] = &[
        ("[[tornado]]\nstrenght = 3", &["line 3", "tornado.0.strenght", "did you mean `strength`"]),
        ("[[tornado]]\nreach = nan", &["line 3", "reach", "NaN"]),
        ("[[tornado]]\npath = { centre = [0, inf] }", &["path.centre.1", "inf"]),
        ("[[tornado]]\npath.centre = [0, 0, 0]", &["must have 2 entries, not 3"]),
        ("[[tornado]]\npath.kind = 'waypoints'", &["path.points", "at least one"]),
        ("[[tornado]]\nmodel = 'swril'", &["did you mean `swirl`"]),
        ("[[tornado]]\ncubes = 5", &["belongs in `funnel`"]),
        ("[solver]\ngravity = 5", &["top of the file"]),
        ("[solver]\ndamping = 2", &["from 0 to 1, not 2"]),
        ("[[tornados]]", &["did you mean `tornado`"]),
        ("gravity = '9.81'", &["must be a number"]),
        ("gravity = 9,81", &["line 2", "not valid TOML"]),
        ("seed = -1", &["seed"]),
        ("seed = 9223372036854775808", &["line 2", "9223372036854775807"]),
        ("seed = 1e19", &["line 2", "seed", "at most"]),
        ("[[structure]]\nkind = 'mesh'\nfile = \"C:\\models\\a.obj\"", &["line 4", "single quotes"]),
        ("[[structure]]\nkind = 'mesh'\nfile = \"C:\\Users\\a.obj\"", &["line 4", "single quotes"]),
        ("[[structure]]\nkind = 'mesh'\nfile = \"C:\\new\\barn.obj\"", &["no such file", "single quotes"]),
        ("[[structure]]\ntowers = 3", &["`kind` is missing", "town"]),
        ("[[structure]]\nkind = 'town'\nbars = 3", &["belongs with `kind = \"city\"`"]),
        ("[[structure]]\nkind = 'town'\ntowers = 2.5", &["whole number"]),
        ("[[structure]]\nkind = 'table'\npoints = 'p.csv'", &["`bars` is missing"]),
        ("[[structure]]\nkind = 'table'\npoints = 'gone.csv'\nbars = 'gone.csv'", &["gone.csv", "no such file"]),
        ("[[structure]]\nkind = 'city'\nbars = 1e12", &["bars"]),
        ("[[structure]]\nkind = 'lattice'\ncells = [100000, 100000, 100000]", &["cells", "limit"]),
        ("[[structure]]\nkind = 'lattice'\ncells = [4, 0, 4]", &["cells.1"]),
    ];
    for (toml, words) in cases {
        let message = refusal(&format!("version = 1\n{toml}"));
        assert!(words.iter().all(|word| message.contains(word)), "{toml}\n{message}");
    }
    assert!(refusal("version = 99\nnovelty = true").contains("upgrade"));
    assert!(refusal("").contains("`version` is missing"));
}

#[test]
fn a_scene_built_in_code_is_checked_too() {
    let mut scene = Scene::default();
    scene.solver.friction = f64::NAN;
    assert!(World::new(&scene).err().unwrap().to_string().contains("solver.friction"));
}

#[test]
fn a_seed_too_large_for_toml_is_refused_by_name() {
    let mut scene = Scene::default();
    scene.seed = 1 << 63;
    for error in [World::new(&scene).err(), scene.to_toml().err()] {
        assert_eq!(error.unwrap().to_string(), "`seed`: must be from 0 to 9223372036854775807");
    }
}

#[test]
fn a_file_that_is_no_scene_is_called_what_it_is() {
    let mut files = Files::in_memory();
    for (name, contents, naming) in [
        ("points.csv", b"id,x,y,z\n1,0,0,0".as_slice(), "kind = 'table'"),
        ("hills.PNG", b"\x89PNG\r\n\x1a\n\x01", "heightmap"),
        ("barn.mtl", b"newmtl wood", ".obj"),
    ] {
        files.insert(name, contents);
        let message = Scene::open_with(name, &files).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(naming) && !message.contains("TOML"), "{message}");
    }
    assert!(Scene::open_with("gone.csv", &files).unwrap_err().to_string().contains("no such file"));
}

#[cfg(unix)]
#[test]
fn a_folder_whose_name_is_not_utf_8_is_named_as_the_cause() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::Path};

    let (path, mut files) = (Path::new(OsStr::from_bytes(b"caf\xe9/mine.toml")), Files::in_memory());
    files.insert(path, b"version = 1\n[[structure]]\nkind = 'mesh'\nfile = 'barn.obj'".as_slice());
    let message = World::new(&Scene::open_with(path, &files).unwrap()).err().unwrap().to_string();
    assert!(message.contains("barn.obj") && message.contains("not UTF-8"), "{message}");
}

#[test]
fn forms_with_one_meaning_read_alike() {
    let tidy = scene("[[tornado]]\nmodel = 'swirl'\nreach = 40.0\n[[structure]]\nkind = 'city'\nbars = 1000");
    assert_eq!(scene("[tornado]\r\nreach = 40\r\n[structure]\r\nkind = \"city\"\r\nbars = 1e3"), tidy);
}

#[test]
fn built_in_scenes_survive_being_written_out() {
    for built_in in Scene::built_ins() {
        let scene = Scene::open(built_in.name).unwrap();
        assert_eq!(Scene::from_toml(&scene.to_toml().unwrap()).unwrap(), scene);
    }
    assert!(Scene::open("twon").unwrap_err().to_string().contains("did you mean `town`"));
}

#[test]
fn keys_can_be_set_added_and_switched_in_kind() {
    let mut town = Scene::open("town").unwrap();
    let changes =
        [("tornado.1.reach", "12"), ("structure.0.kind", "city"), ("structure.0.bars", "5"), ("gravity", ".5")];
    town.set_all(&changes).unwrap();
    assert!(matches!(&town.tornadoes[1].wind, Wind::Swirl(swirl) if swirl.reach == 12.0));
    assert_eq!((town.gravity, &town.structures), (0.5, &scene("[[structure]]\nkind = 'city'\nbars = 5").structures));

    let unchanged = town.clone();
    for (key, value) in
        [("tornado.7.reach", "1"), ("tornado.reach", "1"), ("gravity.x", "1"), ("seed", ""), ("seed", "[1")]
    {
        assert!(town.set(key, value).unwrap_err().to_string().contains(key));
    }
    assert_eq!(town, unchanged);
}

#[test]
fn every_slider_can_go_to_both_its_ends_while_the_world_runs() {
    let mut world = World::new(&Scene::open("town").unwrap()).unwrap();
    let settings = world.scene().settings();
    assert!(settings.iter().any(|setting| setting.key == "tornado.0.reach" && setting.unit == "m"));
    for setting in settings {
        for value in setting.usual {
            world.set(&setting.key, &value.to_string()).unwrap();
            world.step();
        }
    }
    assert!(world.set("structure.0.towers", "3").is_err() && world.set("seed", "9").is_err());
}

#[test]
fn a_structure_is_turned_and_then_placed() {
    let bar =
        world("[[structure]]\nkind = 'lattice'\ncells = [1, 1, 1]\nat = [10, 0, 20]\nyaw = 90").bars().next().unwrap();
    assert!(common::distance(bar.ends[0], [9.0, 0.0, 21.0]) < 1e-6, "{:?}", bar.ends);
}
