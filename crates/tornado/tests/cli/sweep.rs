//! `tornado sweep`, and the buildings in `tornado run`.

use crate::desk::Desk;

const TOWER: &str = "version = 1
solver = { kind = 'physical', substeps = 20 }
[[tornado]]
model = 'vortex'
ef = 5
path = { kind = 'waypoints', points = [[-45, -30], [1000, -30]], speed = 15 }
[[structure]]
kind = 'tower'";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("tower.toml", TOWER);
    desk
}

#[test]
fn each_row_is_what_run_gives_on_any_threads() {
    let desk = desk();
    let sweep = "sweep tower.toml --vary tornado.0.peak_speed=10..130:60 --seeds 2 --seed 7 --seconds 6";
    let report = desk.json(&format!("{sweep} -o one.csv --threads 1"));
    let summary = desk.succeed(&format!("{sweep} -o three.csv --plot curves.png --threads 3"));
    assert_eq!(desk.read("one.csv"), desk.read("three.csv"));
    assert!(summary.contains("Tower: collapsed") && summary.contains("mph"), "{summary}");
    assert!(std::fs::read(desk.path("curves.png")).unwrap().starts_with(b"\x89PNG"));

    let rows = desk.rows("one.csv");
    let runs: Vec<_> = rows[1..].iter().map(|row| row[..2].join(" ")).collect();
    assert_eq!(runs, ["10 7", "10 8", "70 7", "70 8", "130 7", "130 8"]);
    let run =
        desk.json("run tower.toml --set tornado.0.peak_speed=130 --seed 8 --seconds 6 --buildings run.csv --map m.png");
    assert_eq!(desk.rows("run.csv"), [&rows[0][3..], &rows[6][3..]]);
    assert_eq!((&run["building_states"]["collapsed"], &run["buildings"][0]["kind"]), (&1.into(), &"tower".into()));

    let median = report["buildings"][0]["curves"][1]["median"].as_f64().unwrap();
    assert!(median > rows[1][7].parse().unwrap() && median < rows[6][7].parse().unwrap());
}

#[test]
fn values_need_not_be_numbers_and_a_scene_needs_no_buildings() {
    let desk = desk();
    let summary =
        desk.succeed("sweep tower.toml --vary tornado.0.path.centre=[0,0],[0,900] --seeds 1 --seconds 6 -o a.csv");
    assert!(summary.contains("100% with [0,0], 0% with [0,900]"), "{summary}");
    assert!(desk.read("a.csv").contains("\n\"[0,900]\",1,0,"));
    desk.succeed("sweep arena --vary gravity=5 --seeds 1 --ticks 1 -o b.csv");
    assert_eq!(desk.rows("b.csv").iter().map(Vec::len).collect::<Vec<_>>(), [26, 26]);
}

#[cfg(unix)]
#[test]
fn an_interrupted_sweep_leaves_the_earlier_file_and_no_other() {
    let desk = desk();
    desk.write("a.csv", "earlier");
    let mut sweep = desk.command("sweep tower.toml --vary gravity=9 --seconds 1e8 -o a.csv").spawn().unwrap();
    while desk.files() < 3 && sweep.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", sweep.id())]).status().unwrap();
    assert_eq!(sweep.wait().unwrap().code(), Some(130));
    assert_eq!((desk.read("a.csv"), desk.files()), ("earlier".to_owned(), 2));
}

#[test]
fn bad_input_is_refused_before_any_work() {
    let desk = desk();
    for (options, naming) in [
        ("--vary tornado.0.ef=0..6", "from 0 to 5"),
        ("--vary tornado.0.speed=1..2", "path.speed"),
        ("--vary tornado.0.ef", "KEY=VALUES"),
        ("--vary seed=1..5", "--seeds"),
        ("--vary gravity=0..100:0.1 --seeds 5000", "limit"),
        ("--vary gravity=1 --seeds 0", "--seeds"),
        ("--vary gravity=1 --seed 9223372036854775807", "seed"),
        ("--vary gravity=1 --plot nowhere/a.png", "folder"),
        ("--vary gravity=1 --plot a.svg", ".png"),
    ] {
        desk.refuse(&format!("sweep tower.toml --seconds 1e8 -o a.csv {options}"), naming);
    }
    assert_eq!(desk.files(), 1);
}

#[test]
fn what_goes_amiss_in_its_runs_is_told() {
    let desk = desk();
    desk.write("cut.toml", &TOWER.replace("version = 1", "version = 2\nkey = [{ at = 0.1, cut = 99999 }]"));
    let report = desk.json("sweep cut.toml --vary tornado.0.ef=1,2 --seeds 4 --seed 1 --ticks 10");
    let warnings = Vec::from_iter(report["warnings"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()));
    assert!(warnings[0].contains("3 s") && warnings.len() == 7, "{warnings:?}");
    assert!(warnings[1].starts_with("with tornado.0.ef = 1, seed 1: at 0.10 s") && warnings[1].contains("99999"));
    assert_eq!(warnings[6], "3 more runs had warnings too");
}
