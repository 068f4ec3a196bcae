//! From a map and a recorded storm to results that go back on a map.

use serde_json::{Value, json};

use crate::desk::Desk;

pub const HAMLET: &str = include_str!("../../../tornado-sim/tests/maps/files/hamlet.osm");
/// The first runs east through the hamlet.
pub const STORMS: &str = "\
296616,2011,5,22,2011-05-22,16:34:00,3,KS,20,1,4,0,0,0,0,38.5,-98.1,38.5,-97.9,10.84,200,1,1,1,0,0,0,0
8,2011,6,1,2011-06-01,01:00:00,3,OK,40,1,1,0,0,0,0,36,-97,36.1,-97,7,50,1,1,1,0,0,0,0
";
pub const SURVEY: &str = "objectid,damage,dod,lat,lon
1,2,10,38.5,-98\n1,2,10,38.5,-98\n2,2,2,38.499,-98.0005\n3,2,4,38.51,-97.9995\n4,27,3,38.5002,-98\n";

fn desk() -> Desk {
    let desk = Desk::new();
    [("town.osm", HAMLET), ("storms.csv", STORMS), ("survey.csv", SURVEY)]
        .iter()
        .for_each(|(name, text)| desk.write(name, text));
    desk
}

fn features(desk: &Desk, name: &str) -> Vec<Value> {
    serde_json::from_str::<Value>(&desk.read(name)).unwrap()["features"].as_array().unwrap().clone()
}

#[test]
fn damage_goes_back_with_each_id_outline_and_credit_and_names_stay_text() {
    let desk = desk();
    desk.succeed("run town.osm --seconds 18 --buildings a.geojson --swath swath.geojson --map a.png --save a.snapshot");
    desk.succeed("run a.snapshot --seconds 0 --buildings a.csv");
    let (all, rows) = (features(&desk, "a.geojson"), desk.rows("a.csv"));
    let ring = all[0]["geometry"]["coordinates"][0].as_array().unwrap();
    assert!(ring.len() == 5 && ring.iter().all(|at| HAMLET.contains(&format!(r#"lat="{}" lon="{}""#, at[1], at[0]))));
    assert_eq!([&all[0]["properties"]["id"], &all[0]["properties"]["name"]], ["way/1", "=Rose & Crown"]);
    assert!(
        all.iter().any(|it| it["properties"]["dod"].as_u64() >= Some(6))
            && desk.read("a.geojson").contains("OpenStreetMap")
    );
    let cell = |row: usize, name: &str| rows[row][rows[0].iter().position(|it| it == name).unwrap()].as_str();
    assert_eq!(
        [cell(1, "name"), cell(1, "use"), cell(12, "dod"), cell(12, "assessed")],
        ["'=Rose & Crown", "house", "", "0"]
    );
    assert!(cell(1, "credit").contains("ODbL") && rows.len() == all.len() + 1);
    assert_eq!(
        Vec::from_iter(features(&desk, "swath.geojson").iter().map(|it| it["properties"]["ef"].clone()))[..4],
        [0, 1, 2, 3]
    );
    desk.refuse("run house --buildings b.geojson", "origin");
}

#[test]
fn each_building_lies_in_the_band_of_its_own_gust() {
    let desk = desk();
    desk.succeed("run town.osm --track storms.csv:296616 --set solver.contacts=false --seconds 30 --buildings a.geojson --swath swath.geojson");
    let crosses = |ring: &Value, at: &Value| {
        let [x, y] = [&at["lon"], &at["lat"]].map(|it| it.as_f64().unwrap());
        let ring: Vec<[f64; 2]> = serde_json::from_value(ring.clone()).unwrap();
        ring.windows(2)
            .filter(|it| {
                (it[0][1] > y) != (it[1][1] > y)
                    && x < it[0][0] + (y - it[0][1]) / (it[1][1] - it[0][1]) * (it[1][0] - it[0][0])
            })
            .count()
    };
    let mut checked = 0;
    for (band, building) in features(&desk, "swath.geojson")
        .iter()
        .flat_map(|band| features(&desk, "a.geojson").into_iter().map(move |it| (band, it)))
    {
        let rings = band["geometry"]["coordinates"].as_array().unwrap().iter().flat_map(|it| it.as_array().unwrap());
        if rings.map(|ring| crosses(ring, &building["properties"])).sum::<usize>() % 2 == 1 {
            let [least, most] =
                ["least_gust", "most_gust"].map(|key| band["properties"][key].as_f64().unwrap_or(200.0));
            assert!(
                (least - 0.7..most + 0.7).contains(&building["properties"]["peak_gust"].as_f64().unwrap()),
                "{building}"
            );
            checked += 1;
        }
    }
    assert!(checked > 20, "{checked}");
}

#[test]
fn chances_add_up_over_the_seeds() {
    let desk = desk();
    desk.succeed("sweep town.osm --set structure.0.dress=false --seeds 3 --seconds 14 --chances a.geojson");
    let chances =
        |it: &Value| Vec::from_iter((0..=10).filter_map(|degree| it["properties"][format!("dod_{degree}")].as_f64()));
    let all = Vec::from_iter(features(&desk, "a.geojson").iter().map(chances).filter(|it| !it.is_empty()));
    assert!(
        all.iter().all(|it| (it.iter().sum::<f64>() - 1.0).abs() < 1e-3) && all.iter().any(|it| !it.contains(&1.0))
    );
    desk.refuse("sweep suburb --seeds 3 --ticks 0 --chances a.csv", "other buildings");
}

#[test]
fn tracks_are_listed_by_date_rating_and_place() {
    let desk = desk();
    let ids = |options: &str| {
        Value::from_iter(
            desk.json(&format!("tracks storms.csv {options}"))["tracks"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["id"].clone()),
        )
    };
    assert_eq!(ids("--date 2011"), json!(["296616", "8"]));
    ["--date ..2011-5", "--rating EF3..", "--place ks", "--near 38.6,-98"]
        .iter()
        .for_each(|it| assert_eq!(ids(it), json!(["296616"]), "{it}"));
    assert_eq!(ids("--near 38.6,-98 --within 10"), json!([]));
    desk.refuse("tracks storms.csv --date 22/5/2011", "year first");
    let path = &desk.json("inspect town.osm --track storms.csv:8 --here")["paths"][0];
    assert!(
        (path["length"].as_f64().unwrap() - 11_096.0).abs() < 2.0 && path["at"][1].as_f64().unwrap() < 200.0,
        "{path}"
    );
}

#[test]
fn a_survey_is_set_against_the_run_house_by_house() {
    let (desk, line) = (desk(), "compare survey.csv survey.csv --track storms.csv:296616");
    let report = desk.json(&format!("{line} --plot a.png -o a.csv"));
    let [hit, right, missed] = [0, 1, 2].map(|index| &report["houses"][index]);
    assert!(hit["simulated"].as_u64() >= Some(6) && hit["lookup"].as_u64() >= Some(7), "{hit}");
    assert!((right["across"].as_f64().unwrap() - 111.0).abs() < 8.0, "{right}");
    assert_eq!(
        [&missed["simulated"], &report["simulated"]["table"][4][0], &report["lookup"]["table"][4][0]],
        [0, 1, 1]
    );
    assert_eq!(
        (
            desk.rows("a.csv").len(),
            desk.json(&format!("{line} --east-of -98.0002"))["houses"].as_array().unwrap().len()
        ),
        (4, 2)
    );
    desk.refuse("compare town.osm storms.csv", "no damage points");
}
