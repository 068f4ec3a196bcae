//! Maps as people get them.

use super::*;
use glam::DVec2;
use std::io::Write;

const PBF: &[u8] = include_bytes!("files/hamlet.osm.pbf");
const ZIP: &[u8] = include_bytes!("files/state-plane.zip");
const SLOPE: &[u8] = include_bytes!("files/slope.tif");

fn places(world: &World) -> Vec<DVec2> {
    buildings(world).iter().map(|it| ORIGIN.project(it.place.unwrap()).into()).collect()
}

#[track_caller]
fn assert_same_places(own: &World, wanted: &World) {
    let [own, wanted] = [own, wanted].map(places);
    assert!(
        own.len() == wanted.len() && own.iter().all(|at| wanted.iter().any(|it| it.distance(*at) < 0.3)),
        "{own:?}"
    );
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

/// Changes each pair of coordinates.
fn moved(features: Vec<Value>, change: impl Fn([f64; 2]) -> [f64; 2]) -> Vec<Value> {
    let change = |mut feature: Value| {
        let ring = feature["geometry"]["coordinates"][0].as_array_mut().unwrap();
        ring.iter_mut().for_each(|at| *at = json!(change([0, 1].map(|axis| at[axis].as_f64().unwrap()))));
        feature
    };
    features.into_iter().map(change).collect()
}

#[test]
fn open_street_map_gives_one_town_however_it_is_saved() {
    let lines = Vec::from_iter(HAMLET.lines());
    let ways_first =
        [&lines[..2], &Vec::from_iter(lines[2..lines.len() - 1].iter().copied().rev()), &["</osm>"]].concat();
    let utf16 = Vec::from_iter(format!("\u{feff}{HAMLET}").encode_utf16().flat_map(u16::to_le_bytes));
    let wanted = town("a.osm", HAMLET, "").unwrap();
    for (name, bytes) in [("a.osm.pbf", PBF.to_vec()), ("a.osm.gz", gzipped(HAMLET.as_bytes())), ("map", utf16)] {
        assert_eq!(town(name, bytes, "").unwrap().damage(), wanted.damage(), "{name}");
    }
    assert_same_places(&town("a.osm", ways_first.join("\r\n"), "").unwrap(), &wanted);
    let causes =
        "left out: 1 that lie on another building, 1 too small for a building, 1 with nodes or ways that are missing";
    assert!(warnings(&wanted).contains(causes), "{}", warnings(&wanted));
    assert_eq!(wanted.credit().unwrap(), "© OpenStreetMap contributors (ODbL)");
}

#[test]
fn a_zipped_shapefile_in_feet_has_its_buildings_in_the_same_places() {
    let world = town("a.zip", ZIP, "").unwrap();
    assert_same_places(&world, &town("a.osm", HAMLET, "").unwrap());
    assert!(buildings(&world).iter().any(|it| it.name.as_deref() == Some("=Rose & Crown")) && world.credit().is_none());
}

#[test]
fn geojson_is_read_by_lines_with_repeats_with_swapped_axes_and_in_a_system_that_comes_last() {
    let wanted = town("a.geojson", collection(row()), "").unwrap();
    let lines = String::from_iter(row().iter().chain(&row()).map(|feature| format!("\u{1e}{feature}\n")));
    let mercator =
        moved(row(), |[lon, lat]| [lon.to_radians(), lat.to_radians().tan().asinh()].map(|it| it * 6_378_137.0));
    let late = json!({ "features": mercator, "crs": { "properties": { "name": "urn:ogc:def:crs:EPSG::3857" } } });
    for (text, warning) in [
        (lines, "5 repeated"),
        (collection(moved(row(), |[lon, lat]| [lat, lon])), "swapped"),
        (format!("\u{feff}{late}"), ""),
        (
            collection(row().into_iter().chain([json!({ "geometry": null }), json!({ "geometry": 4 })])),
            "1 with a broken shape, 1 with no place",
        ),
        (collection(row().into_iter().chain([oblong([2e6, 0.0], [9.0; 2], json!({}))])), "1 over 50 km"),
    ] {
        let world = town("a.json", text, "").unwrap();
        assert_same_places(&world, &wanted);
        assert!(warnings(&world).contains(warning), "{}", warnings(&world));
    }
    assert_refused(town("a.geojson", collection(mercator.clone()), ""), &["a.geojson", "not degrees", "crs"]);
    assert_same_places(&town("a.geojson", collection(mercator), "crs = 'epsg:3857'").unwrap(), &wanted);
}

#[test]
fn swapped_axes_that_could_be_anywhere_are_told_by_the_corners() {
    let to_paris = |[lon, lat]: [f64; 2]| LatLon { lat: 48.9, lon: 2.3 }.unproject(ORIGIN.project(LatLon { lat, lon }));
    for is_swapped in [false, true] {
        let features = moved(row(), |at| {
            Some(to_paris(at)).map(|it| if is_swapped { [it.lat, it.lon] } else { [it.lon, it.lat] }).unwrap()
        });
        let world = town("a.geojson", collection(features), "").unwrap();
        assert!(
            (world.scene().origin.unwrap().lat - 48.9).abs() < 0.01
                && warnings(&world).contains("swapped") == is_swapped
        );
    }
}

#[test]
fn small_metres_are_refused_until_they_are_called_local() {
    let text = collection(moved(row(), |[lon, lat]| ORIGIN.project(LatLon { lat, lon }).map(|it| it / 2.0)));
    assert_refused(town("a.geojson", &text, ""), &["not degrees", "local"]);
    let first = &buildings(&town("a.geojson", &text, "crs = 'local'").unwrap())[1];
    assert!(DVec2::from(first.position).distance(DVec2::X * 15.0) < 0.1, "{:?}", first.position);
}

#[test]
fn an_area_keeps_the_buildings_in_it_and_completes_those_on_its_edge() {
    let whole = buildings(&town("a.osm", HAMLET, "").unwrap());
    let wanted = Vec::from_iter(
        whole.into_iter().filter(|it| it.place.unwrap().lon > -97.9996).map(|it| it.feature.unwrap().outline.clone()),
    );
    for (name, bytes) in [("a.osm", HAMLET.as_bytes()), ("a.pbf", PBF)] {
        let world = town(name, bytes, "area = [38.4, -97.9996, 38.6, -97.9]").unwrap();
        assert_eq!(Vec::from_iter(buildings(&world).into_iter().map(|it| it.feature.unwrap().outline.clone())), wanted);
    }
    assert_eq!(wanted.len(), 2);
    assert_refused(town("a.osm", HAMLET, "area = [1, 2, 3, 4]"), &["a.osm", "no buildings"]);
    assert_refused(town("a.osm", HAMLET, "area = [3, 2, 1, 4]"), &["structure.0.area", "south"]);
}

#[test]
fn each_point_of_a_list_gets_a_house_even_where_two_are_one_place() {
    let list = "My street\nName;Latitude (N);Longitude\nAnn;38,5;-98\nBo;38,5;-98\nCy;38,5003;-98\nDi;;\n";
    let world = town("a.csv", list, "").unwrap();
    let houses = buildings(&world);
    assert_eq!(Vec::from_iter(houses.iter().map(|it| it.name.as_deref().unwrap())), ["Ann", "Bo", "Cy"]);
    assert!(
        DVec2::from(houses[0].position).distance(houses[1].position.into()) > 9.0
            && warnings(&world).contains("1 with no place")
    );
}

#[test]
fn a_geotiff_gives_the_ground_its_slopes() {
    let map = "structure = [{ kind = 'map', file = 'hamlet.osm' }]\nground.image = 'slope.tif'";
    let mut world = build(&format!("{AT_ORIGIN}\n{map}"), &[("slope.tif", SLOPE)]).unwrap();
    let rise = |to: [f64; 2]| world.ground_height(to) - world.ground_height([0.0; 2]);
    assert!(
        (rise([-200.0, 0.0]) + 10.0).abs() < 0.1 && (rise([0.0, 200.0]) - 4.0).abs() < 0.15,
        "{}",
        rise([0.0, 200.0])
    );
    assert!(world.ground_height([0.0; 2]).abs() < 3.0);
    world.run(50);
    assert_eq!(world.counts().breaks, 0);
    let elsewhere = build("origin = { lat = 39, lon = -98 }\nground.image = 'slope.tif'", &[("slope.tif", SLOPE)]);
    assert_refused(elsewhere, &["slope.tif", "no heights where"]);
    assert_refused(build("ground.image = 'slope.tif'", &[("slope.tif", SLOPE)]), &["origin"]);
}

#[test]
fn a_file_that_is_cut_off_or_is_something_else_is_refused_by_name() {
    let geojson = collection(row());
    for (name, whole) in
        [("a.osm", HAMLET.as_bytes()), ("a.pbf", PBF), ("a.zip", ZIP), ("a.geojson", geojson.as_bytes())]
    {
        (0..20).for_each(|part| assert_refused(town(name, &whole[..whole.len() * part / 20], ""), &[name]));
    }
    for (text, cause) in [
        ("<html>Too many requests</html>", "web page"),
        (r#"{"version": 0.6, "elements": []}"#, "not GeoJSON"),
        (r#"{"type": "FeatureCollection", "features": []}"#, "no buildings"),
        ("<osm><remark>runtime error: Query timed out</remark></osm>", "smaller area"),
        ("<kml><Placemark><name>a", "cut off"),
    ] {
        assert_refused(town("a.osm", text, ""), &["a.osm", cause]);
    }
}

#[test]
fn a_list_of_houses_opens_by_itself_under_a_title() {
    let options = options(&[("houses.csv", b"sep=;\nOur street\n\nName;Latitude;Longitude\nAnn;38,5;-98\n")]);
    let world = World::with_options(&Scene::open_with("houses.csv", &options.files).unwrap(), &options).unwrap();
    assert!(world.map_features().any(|it| it.name.as_deref() == Some("Ann")));
}
