//! The manual's lessons, run just as they are written, and what they rest on.

use crate::desk::Desk;

const LESSONS: &str = include_str!("../../../../docs/lessons.md");

/// What the command that writes this file prints.
fn lesson(desk: &Desk, file: &str) -> String {
    let text = LESSONS.replace("\\\n", " ");
    let line = text.lines().filter_map(|line| line.strip_prefix("tornado ")).find(|line| line.contains(file)).unwrap();
    let printed = desk.succeed(line);
    assert!(std::fs::read(desk.path(file)).unwrap().starts_with(b"\x89PNG"));
    printed
}

/// The median on the line that starts so.
fn median(printed: &str, case: &str) -> f64 {
    let line = printed.lines().find(|line| line.trim().starts_with(case)).unwrap();
    let figure = line.split_once("gust ").unwrap().1.split(' ').next().unwrap();
    assert!(LESSONS.contains(&format!("{figure} m/s")), "the lesson does not tell of: {line}");
    figure.parse().unwrap()
}

#[test]
fn a_roof_comes_off_by_uplift_and_clips_hold_it_longer() {
    let desk = Desk::new();
    let printed = lesson(&desk, "roof.png");
    assert!(printed.contains("“roof” failed at 4.9 s: truss, uplift") && LESSONS.contains("4.9 s"), "{printed}");
    let printed = lesson(&desk, "clips.png");
    assert!(median(&printed, "House, heavy-clips") > median(&printed, "House, toenails") + 8.0);
    let rows = desk.rows("class.csv");
    assert_eq!(rows[0][..4], ["tornado.0.peak_speed", "structure.0.roof_joints", "intact", "damaged"]);
    assert_eq!((rows.len(), &*rows[1][5], &*rows[21][5]), (23, "0", "1"));
}

#[test]
fn a_tower_needs_one_diagonal_and_gains_little_from_a_second() {
    let printed = lesson(&Desk::new(), "bracing.png");
    assert!(printed.lines().any(|line| line.contains("none") && line.ends_with("always half or more")), "{printed}");
    assert!((0.0..8.0).contains(&(median(&printed, "Tower, cross") - median(&printed, "Tower, single"))));
}

#[test]
fn two_tables_open_with_no_scene_and_their_names_stay_text() {
    let desk = Desk::new();
    desk.write("p.csv", "id,x,y,z,anchored,mass\nhook,500,10,0,1,0\nweight,500,9,0,0,100");
    desk.write("b.csv", "id,a,b,strength\n=rope,hook,weight,5000");
    desk.succeed("run b.csv p.csv --seconds 0.2 --watch =rope --series s.csv --bars out.csv");
    let (series, bars) = (desk.rows("s.csv"), desk.rows("out.csv"));
    assert_eq!((series.len(), &*series[0][1], &*series[11][0], &*bars[1][9]), (12, "'=rope", "0.2", "'=rope"));
    assert!((series[1][1].parse::<f64>().unwrap() / 981.0 - 1.0).abs() < 0.02, "{series:?}");
    assert!(desk.json("run p.csv b.csv --seconds 12")["buildings"][0]["peak_gust"].as_f64().unwrap() > 50.0);

    desk.refuse("run p.csv b.csv --watch roap", "=rope");
    desk.refuse("run p.csv b.csv --series s.csv", "--watch");
    desk.refuse("run p.csv b.csv --bars b.csv", "b.csv");
    desk.refuse("run town b.csv", "unexpected argument");
    desk.refuse("sweep pylon --vary gravity=1,2 --vary gravity=3", "twice");
    desk.refuse("sweep pylon --vary gravity=1,2 --vary solver.friction=0..1:0.1 --plot p.png", "11 curves");
}
