//! `run`, and the commands that need no graphics.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::desk::Desk;

impl Desk {
    /// How many pixels of the map itself, left of its legend, have the colours of damage and of the track.
    fn map_colours(&self, name: &str) -> (usize, usize) {
        let file = BufReader::new(fs::File::open(self.path(name)).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        let map = || pixels.chunks(frame.line_size).flat_map(|row| row.chunks(3).take(1200));
        let leaning = |to: usize, from: usize| map().filter(|rgb| rgb[to].saturating_sub(rgb[from]) > 70).count();
        (leaning(0, 2), leaning(2, 0))
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_bare_command_runs_the_town_and_maps_it() {
    let desk = Desk::new();
    let summary = desk.succeed("");
    assert!(summary.contains("after 30 s") && summary.contains("Bars torn off"), "{summary}");
    let (damage, track) = desk.map_colours("damage.png");
    assert!(damage > 20_000 && track > 2000, "{damage} pixels of damage, {track} of track");
}

#[test]
fn the_files_agree_with_the_report() {
    let desk = Desk::new();
    let report = desk.json("run town --seconds 12.5 --bars bars.csv --breaks breaks.csv --cubes cubes.csv");
    assert_eq!((report["ticks"].as_u64(), report["seconds"].as_f64()), (Some(625), Some(12.5)));

    let [bars, breaks, cubes] = ["bars.csv", "breaks.csv", "cubes.csv"].map(|name| desk.rows(name));
    let headers = [&bars, &breaks, &cubes].map(|rows| rows[0].join(","));
    assert_eq!(headers, ["bar,ax,ay,az,bx,by,bz,load,name", "tick,bar,end,x,y,z,name,force,cause", "cube,x,y,z"]);
    assert_eq!(
        (report["bars"].clone(), report["breaks"].clone()),
        ((bars.len() - 1).into(), (breaks.len() - 1).into())
    );
    assert_eq!(cubes.len() - 1, 1000);
    assert!(bars[1..].iter().enumerate().all(|(id, row)| row[0] == id.to_string()));

    let mut splits: Vec<[u64; 2]> = breaks[1..].iter().map(|row| [0, 1].map(|i| row[i].parse().unwrap())).collect();
    assert!(splits.len() > 100 && splits.is_sorted());
    splits.sort_by_key(|&[_, bar]| bar);
    splits.dedup_by_key(|&mut [_, bar]| bar);
    let summary = desk.succeed("run town --seconds 12.5").replace(',', "");
    assert!(summary.contains(&format!(" {} of {} ", splits.len(), report["bars"])), "{summary}");
}

#[test]
fn the_scene_decides_the_hash_and_the_machine_does_not() {
    let desk = Desk::new();
    let hash = |options: &str| desk.json(&format!("run town --ticks 400 {options}"))["hash"].clone();
    assert_eq!(hash("--threads 1 --simd off"), hash("--threads 3"));
    assert_eq!(hash("--seed 7"), hash("--set seed=7"));
    assert_ne!(hash("--seed 7"), hash(""));
    assert_ne!(hash("--set tornado.0.reach=40"), hash(""));
}

#[test]
fn every_listed_scene_can_be_written_out_and_is_then_the_same_scene() {
    let desk = Desk::new();
    let listed = desk.json("scenes")["scenes"].as_array().unwrap().clone();
    assert!(listed.len() >= 2);
    for name in listed.iter().map(|scene| scene["name"].as_str().unwrap()) {
        desk.succeed(&format!("new {name} -o mine.toml --force"));
        let hash = |scene: &str| desk.json(&format!("run {scene} --ticks 5"))["hash"].clone();
        assert_eq!(hash("mine.toml"), hash(name));
    }
}

#[test]
fn the_manuals_tripod_is_read_as_written() {
    let desk = Desk::with_tripod();
    let survey = desk.json("inspect tripod.toml");
    assert_eq!(["points", "bars", "anchors", "islands"].map(|key| survey[key].as_u64().unwrap()), [4, 3, 3, 1]);
    assert_eq!(survey["size"], serde_json::json!([4.0, 5.0, 4.0]));
    desk.succeed("run tripod.toml --seconds 0 --bars start.csv");
    assert_eq!(desk.rows("start.csv")[2][..7], ["1", "32", "0", "-2", "30", "5", "0"]);
}

#[test]
fn a_map_shows_only_what_happened() {
    let desk = Desk::with_tripod();
    desk.write("empty.toml", "version = 1");
    for (line, has_track) in [
        ("empty.toml", false),
        ("town --ticks 0", true),
        ("tripod.toml --set tornado.0.strength=0 --set tornado.0.reach=1e5", true),
    ] {
        desk.succeed(&format!("run {line} --map map.png"));
        let (damage, track) = desk.map_colours("map.png");
        assert_eq!((damage, track > 0), (0, has_track), "{line}");
    }
}

#[test]
fn mistakes_are_refused_by_name_and_nothing_is_touched() {
    let desk = Desk::with_tripod();
    fs::create_dir(desk.path("folder")).unwrap();
    let before = (desk.files(), desk.read("bars.csv"), desk.read("tripod.toml"));
    for (line, naming) in [
        ("run twon", "town"),
        ("tripod.toml", "`view` or `run`"),
        ("run town --seconds -1", "--seconds"),
        ("run town --seconds nan", "--seconds"),
        ("run town --seconds 1 --ticks 1", "--ticks"),
        ("run town --threads 0", "--threads"),
        ("run town --simd mmx", "mmx"),
        ("run town --set reach", "tornado.0.reach=40"),
        ("run town --set tornado.0.raech=1", "reach"),
        ("run town --seconds 1e9 --bars nowhere/bars.csv", "nowhere"),
        ("run town --seconds 1e9 --bars folder", "folder"),
        ("run town --seconds 1e9 --map map.jpg", ".png"),
        ("run town --seconds 1e9 --bars out.csv --breaks folder/../out.csv", "two outputs"),
        ("run tripod.toml --bars bars.csv", "bars.csv"),
        ("run tripod.toml --cubes ./tripod.toml", "tripod.toml"),
        ("new -o tripod.toml", "--force"),
        ("new twon -o other.toml", "town"),
        ("bench twon", "town"),
    ] {
        desk.refuse(line, naming);
    }
    assert_eq!((desk.files(), desk.read("bars.csv"), desk.read("tripod.toml")), before);
}

#[test]
fn the_benchmark_sets_the_fast_solver_beside_the_plain_one() {
    let report = Desk::new().json("bench town --threads 1 --simd auto");
    let [plain, fast] = &report["bars"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!((plain["plain"].as_bool(), fast["plain"].as_bool()), (Some(true), Some(false)));
    assert!(plain["hash"] == fast["hash"] && plain["breaks"].as_u64() > Some(1000));
}

#[cfg(unix)]
#[test]
fn a_reader_that_stops_early_is_no_fault() {
    let desk = Desk::new();
    let mut command = desk.command("run town --ticks 1 --bars /dev/stdout");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let header = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let done = child.wait_with_output().unwrap();
    assert!(header.starts_with("bar,"));
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_the_earlier_file_and_no_litter() {
    let desk = Desk::new();
    desk.write("breaks.csv", "earlier");
    let mut child = desk.command("run town --seconds 1e5 --breaks breaks.csv").spawn().unwrap();
    let is_draft =
        |entry: fs::DirEntry| entry.file_name() != "breaks.csv" && entry.metadata().is_ok_and(|m| m.len() > 0);
    while !fs::read_dir(&desk.0).unwrap().flatten().any(is_draft) {
        assert_eq!(child.try_wait().unwrap(), None, "the run ended before it wrote anything");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!((desk.files(), desk.read("breaks.csv").as_str()), (1, "earlier"));
}

#[test]
fn bodies_are_listed_counted_and_mapped() {
    let desk = Desk::new();
    desk.write(
        "drop.toml",
        "version = 1\n[[bodies]]\nshape = 'sphere'\nat = [3, 50, 4]\ngrid = [2, 1, 1]\ndamping = 0",
    );
    assert_eq!(desk.json("inspect drop.toml")["bodies"], 2);
    let summary = desk.succeed("run drop.toml --seconds 1 --bodies bodies.csv --map map.png");
    assert!(summary.lines().any(|line| line.contains("in the air") && line.contains("2 of 2")), "{summary}");
    let rows = desk.rows("bodies.csv");
    assert_eq!((rows.len(), rows[0][..8].join(",")), (3, "body,shape,x,y,z,vx,vy,vz".to_owned()));
    assert_eq!(rows[2][..2], ["1", "sphere"]);
    assert!((rows[2][6].parse::<f64>().unwrap() + 9.81).abs() < 0.01, "{:?}", rows[2]);
}

#[test]
fn the_outputs_tell_of_the_structures_that_there_are_at_the_end() {
    let desk = Desk::new();
    let house = |x| format!("{{ kind = 'house', at = [{x}, 0, 0] }}");
    let keys = [0, 30, 60].map(|x| format!("{{ at = 0.02, add_structure = {} }}", house(x))).join(",");
    let more = "{ at = 0.04, remove_structure = 1 }, { at = 0.06, add_bodies = {} }, { at = 0.1, remove_body = 7 }";
    desk.write("late.toml", &format!("version = 2\nsolver.kind = 'physical'\nkey = [{keys}, {more}]"));
    let report = desk.json("run late.toml --ticks 6 --buildings houses.csv --bars bars.csv");
    assert_eq!((&report["building_count"], &report["building_states"]["intact"]), (&2.into(), &2.into()));
    assert_eq!((desk.rows("houses.csv").len(), report["bars"].clone()), (3, (desk.rows("bars.csv").len() - 1).into()));
    assert!(report["warnings"].to_string().contains("passed over"), "{report}");
    let summary = desk.succeed("run late.toml --ticks 6 --map map.png");
    assert!(summary.contains("2 intact") && summary.contains("Bodies") && !summary.contains("of 0"), "{summary}");
}

#[test]
fn a_cut_at_either_end_of_a_run_is_in_its_breaks() {
    let desk = Desk::new();
    let keys = "key = [{ at = 0, cut = 30 }, { at = 0.1, cut = 40 }, { at = 0.2, cut = 50 }]";
    desk.write("cut.toml", &format!("version = 2\nstructure = [{{ kind = 'lattice', cells = [2, 2, 2] }}]\n{keys}"));
    let report = desk.json("run cut.toml --ticks 10 --breaks breaks.csv --save cut.snapshot");
    assert!(report["breaks"].as_u64() >= Some(3));
    assert_eq!(report["breaks"], desk.rows("breaks.csv").len() - 1);
    let resumed = desk.json("run cut.snapshot --ticks 10 --breaks later.csv");
    assert_eq!(resumed["breaks"], desk.rows("breaks.csv").len() + desk.rows("later.csv").len() - 2);
}

#[test]
fn a_model_that_a_key_adds_has_its_warnings_given() {
    let desk = Desk::new();
    desk.write("tent.obj", "mtllib gone.mtl\nv 0 0 0\nv 4 0 0\nv 2 3 0\nf 1 2 3");
    desk.write("late.toml", "version = 2\nkey = [{ at = 0.02, add_structure = { kind = 'mesh', file = 'tent.obj' } }]");
    for line in ["run late.toml --ticks 5", "bake late.toml --ticks 5 -o late.glb"] {
        assert_eq!(desk.json(line)["warnings"].to_string().matches("gone.mtl").count(), 1, "{line}");
    }
}
