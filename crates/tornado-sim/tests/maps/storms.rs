//! Recorded storms.

use super::*;
use tornado_sim::{
    Track,
    scene::{Vortex, Wind},
};

const SPC_HEADER: &str =
    "om,yr,mo,dy,date,time,tz,st,stf,stn,mag,inj,fat,loss,closs,slat,slon,elat,elon,len,wid,ns,sn,sg,f1,f2,f3,f4\n";
/// The first runs east through the hamlet, and is listed again for one of its states. The last has no end.
const SPC: &str = "7,2011,5,22,2011-05-22,16:34:00,3,KS,20,1,4,0,0,0,0,38.5,-98.1,38.5,-97.9,10.84,800,2,0,1,0,0,0,0
7,2011,5,22,2011-05-22,16:34:00,3,KS,20,1,4,0,0,0,0,38.5,-98.1,38.5,-98,5.42,800,2,1,2,0,0,0,0
7,2012,1,2,2012-01-02,01:00:00,3,OK,40,1,-9,0,0,0,0,36,-97,0,0,2,0,1,1,1,0,0,0,0
";
const BULK: &str = "BEGIN_YEARMONTH,BEGIN_DAY,BEGIN_TIME,END_TIME,EVENT_ID,STATE,EVENT_TYPE,TOR_F_SCALE,TOR_WIDTH,BEGIN_LAT,BEGIN_LON,END_LAT,END_LON
201105,22,2355,10,7,KANSAS,Tornado,EF4,800,38.5,-98.1,38.5,-97.9
201105,22,1,2,8,KANSAS,Hail,,,38.5,-98.1,38.5,-97.9";
const SEARCH: &str = "EVENT_ID;BEGIN_DATE;BEGIN_TIME;END_TIME;TOR_F_SCALE;TOR_WIDTH;BEGIN_LAT;BEGIN_LON;END_LAT;END_LON
7;05/22/2011;1634;1649;F4;800;38,5;-98,1;38,5;-97,9";
const TOOLKIT: &str = r#"{"type": "Feature", "geometry": {"type": "MultiLineString", "coordinates": [[[-98.1, 38.5], [-98, 38.5]], [[-98, 38.5], [-97.9, 38.5]]]},
"properties": {"objectid": 7, "event_id": "Hamlet", "starttime": 1306082040000, "endtime": 1306082940000, "efscale": "EF4", "width": 800}}"#;
const KML: &str = "<kml><Placemark><name>Hamlet</name><description><![CDATA[<table><tr><td>objectid</td><td>7</td></tr>
<tr><td>efscale</td><td>EF4</td></tr><tr><td>width</td><td>800</td></tr></table>]]></description><ExtendedData>
<Data name='date'><value>2011/05/22</value></Data></ExtendedData>
<LineString><coordinates>-98.1,38.5,0 -97.9,38.5,0</coordinates></LineString></Placemark></kml>";

fn tracks(text: &str) -> Vec<Track> {
    Track::read_all("storms", &options(&[("storms", text.as_bytes())]).files).unwrap().0
}

fn send(text: &str, wind: &str, path: &str) -> Result<World> {
    let tornado = format!(
        "[[tornado]]\nmodel = 'vortex'\nfunnel.cubes = 0\n{wind}\npath = {{ kind = 'track', file = 'storms', {path} }}"
    );
    build(
        &format!("structure = [{{ kind = 'map', file = 'hamlet.osm', dress = false }}]\n{tornado}"),
        &[("storms", text.as_bytes())],
    )
}

fn vortex(world: &World) -> &Vortex {
    let Wind::Vortex(vortex) = &world.scene().tornadoes[0].wind else { panic!("no vortex") };
    vortex
}

#[test]
fn every_layout_gives_the_same_storm() {
    let with_header = format!("{SPC_HEADER}{SPC}");
    for (text, seconds, count) in [
        (SPC, None, 2),
        (&with_header, None, 2),
        (BULK, Some(900.0), 1),
        (SEARCH, Some(900.0), 1),
        (TOOLKIT, Some(900.0), 1),
        (KML, None, 1),
    ] {
        let all = tracks(text);
        let Track { date, rating, width, .. } = &all[0];
        assert_eq!(
            (date.as_deref(), *rating, all[0].seconds, all.len()),
            (Some("2011-05-22"), Some(4), seconds, count),
            "{text}"
        );
        assert!((width.unwrap() - 731.52).abs() < 1e-6 && (all[0].length() - 17_446.5).abs() < 1.0, "{text}");
        assert!(all[0].id.ends_with('7') && all[0].distance_to(ORIGIN) < 10.0, "{text}");
    }
}

#[test]
fn a_track_is_picked_by_its_number_or_its_name_and_a_slip_gets_a_hint() {
    assert!(
        send(TOOLKIT, "", "id = 'hamlet'").is_ok()
            && send(TOOLKIT, "", "id = 7").is_ok()
            && send(TOOLKIT, "", "").is_ok()
    );
    assert_refused(send(TOOLKIT, "", "id = 'Hamlt'"), &["storms", "`Hamlet`"]);
    assert_refused(send(SPC, "", "id = 7"), &["2 tracks", "`2011-7`"]);
    assert_refused(send(HAMLET, "", ""), &["no tornado"]);
}

#[test]
fn the_record_gives_only_what_the_scene_leaves_out() {
    let recorded = send(TOOLKIT, "", "").unwrap();
    assert_eq!(
        (vortex(&recorded).ef, vortex(&recorded).core_radius, recorded.scene().tornadoes[0].path.speed),
        (Some(4), 103.0, 19.39)
    );
    let own = send(TOOLKIT, "peak_speed = 50\ncore_radius = 30", "speed = 5").unwrap();
    assert_eq!((vortex(&own).ef, vortex(&own).core_radius, own.scene().tornadoes[0].path.speed), (None, 30.0, 5.0));

    let mut scene =
        Scene::from_toml("version = 2\ntornado = [{ model = 'vortex', path = { kind = 'track', file = 'storms' } }]")
            .unwrap();
    scene.set("tornado.0.ef", "2").unwrap();
    let mut world = World::with_options(&scene, &options(&[("storms", TOOLKIT.as_bytes())])).unwrap();
    assert_eq!((vortex(&world).ef, vortex(&world).core_radius), (Some(2), 103.0));
    assert!(world.set("tornado.0.path.kind", "across").is_err() && world.files().contains(&"storms".into()));
}

#[test]
fn the_swath_of_damaging_gusts_is_as_wide_as_the_record_says() {
    for rating in 1..=5 {
        let world = &mut send(&TOOLKIT.replace("EF4", &format!("EF{rating}")), "gusts = 0\nfade_in = 0", "").unwrap();
        let [x, _, z] = world.funnels().next().unwrap().position;
        let gust_at = |aside: f64| {
            let (places, mut winds) =
                (Vec::from_iter((-60..60).map(|step| [x + 8.0 * f64::from(step), 10.0, z + aside])), [[0.0; 3]; 120]);
            world.wind_velocity_at(&places, &mut winds).unwrap();
            winds.iter().map(|[x, _, z]| x.hypot(*z)).fold(0.0, f32::max)
        };
        let width = 10 * (-80..80).filter(|&step| gust_at(10.0 * f64::from(step)) > 29.1).count();
        assert!((620..840).contains(&width), "EF{rating}: {width} m");
    }
}

#[test]
fn it_starts_near_the_town_and_lifts_at_its_end() {
    let start = |world: &World| world.funnels().next().unwrap().position[0];
    let [near, far] = ["", "skip = false"].map(|keys| send(TOOLKIT, "", keys).unwrap());
    assert!((-500.0..-300.0).contains(&start(&near)) && start(&far) < -8000.0, "{}", start(&near));
    let mut late = send(TOOLKIT, "", "skip = false, start = -898").unwrap();
    late.run(300);
    assert_eq!(late.funnels().next().unwrap().core.unwrap().peak_speed, 0.0);
}

#[test]
fn a_track_that_misses_gets_a_warning_until_it_is_moved_onto_the_town() {
    let [missed, moved] = ["", ", here = true"].map(|keys| send(SPC, "", &format!("id = '2012-7'{keys}")).unwrap());
    assert!(
        ["misses", "no rating", "no width", "north-east"].iter().all(|words| warnings(&missed).contains(words)),
        "{}",
        warnings(&missed)
    );
    assert!(!warnings(&moved).contains("misses") && !warnings(&send(TOOLKIT, "", "").unwrap()).contains("misses"));
    assert!((moved.scene().tornadoes[0].path.length() - 3218.7).abs() < 1.0);
}
