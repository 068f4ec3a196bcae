//! Each building's peak gust and damage.

mod common;

use common::{Tables, distance, plain, scene, world};
use tornado_sim::{BuildingKind, DamageState, World};

const PHYSICAL: &str = "solver = { kind = 'physical', substeps = 20 }";

/// A vortex whose stronger flank crosses the origin after 5 s.
fn passing(speed: &str) -> String {
    format!(
        "[[tornado]]\nmodel = 'vortex'\n{speed}\nfunnel.cubes = 0
        path = {{ kind = 'waypoints', points = [[-75, -30], [5000, -30]], speed = 15 }}"
    )
}

#[test]
fn the_peak_gust_is_the_highest_three_second_mean_ten_metres_up() {
    let mut world = world(&format!(
        "{}\n[[structure]]\nkind = 'lattice'\ncells = [1, 1, 1]\n[[structure]]\nkind = 'lattice'\nat = [0, 0, 900]",
        passing("ef = 2")
    ));
    let [x, z] = world.damage()[0].position;
    let mut speeds = Vec::new();
    for _ in 0..1000 {
        let mut wind = [[0.0; 3]];
        world.wind_velocity_at(&[[x, 10.0, z]], &mut wind).unwrap();
        speeds.push(wind[0][0].hypot(wind[0][2]));
        world.step();
    }
    let wanted = speeds.windows(150).map(|window| window.iter().sum::<f32>() / 150.0).fold(0.0, f32::max);
    let gusts: Vec<_> = world.damage().iter().map(|building| building.peak_gust).collect();
    let [Some(gust), None] = gusts[..] else { panic!("{gusts:?}") };
    assert!((gust - wanted).abs() < 0.3 && (49.6..60.8).contains(&gust), "{gust} m/s for {wanted}");
}

#[test]
fn a_gauge_forgets_the_wind_while_it_is_out_of_reach() {
    let mut world = world(
        "[[tornado]]\nmodel = 'vortex'\nfade_in = 0\ngusts = 0\npath = { kind = 'still', centre = [30, 0] }
        [[structure]]\nkind = 'lattice'\ncells = [1, 1, 1]",
    );
    let mut visit = |ticks| {
        for (place, ticks) in [("[30, 0]", ticks), ("[900, 0]", 200)] {
            world.set("tornado.0.path.centre", place).unwrap();
            world.run(ticks);
        }
        world.damage()[0].peak_gust.unwrap()
    };
    let [once, twice, long] = [50, 50, 200].map(&mut visit);
    assert!((once - twice).abs() < 1e-3 && (long / once - 3.0).abs() < 1e-3, "{once}, {twice} and {long} m/s");
}

#[test]
fn buildings_are_told_apart_and_stand_intact_in_calm_air() {
    let kinds = ["house", "barn", "power-line'\ntowers = 2\n#", "lattice"];
    let structures = kinds
        .iter()
        .zip(0..)
        .map(|(kind, row)| format!("[[structure]]\nat = [0, 0, {}]\nkind = '{kind}'\n", 200 * row));
    let mut world = world(&format!("sleep = false\n{PHYSICAL}\n{}", structures.collect::<String>()));
    world.run(500);
    let (damage, tower) = (world.damage(), BuildingKind::Tower);
    let kinds: Vec<_> = damage.iter().map(|building| building.kind).collect();
    assert_eq!(kinds, [BuildingKind::House, BuildingKind::Barn, tower, tower, BuildingKind::Structure]);
    assert_eq!(world.survey().buildings, 5);
    assert!(damage.iter().all(|building| building.state == DamageState::Intact && building.bars_broken == 0.0));
    assert!(damage[2].position[0] < -10.0 && damage[3].position[0] > 10.0 && damage[3].size[0] < 10.0);
    assert!(damage[0].can_reach(DamageState::RoofGone) && !damage[0].can_reach(DamageState::Collapsed));
    assert!(damage[2].can_reach(DamageState::Collapsed) && damage[2].roof_gone.is_none());
}

#[test]
fn a_weak_wind_leaves_a_house_and_a_tower_whole_and_a_violent_one_levels_them() {
    let states = |speed| {
        let structures = "[[structure]]\nkind = 'house'\n[[structure]]\nkind = 'tower'\nat = [0, 0, 1]";
        let mut world = world(&format!("{PHYSICAL}\n{}\n{structures}", passing(speed)));
        world.run(500);
        world.damage().iter().map(|building| building.state).collect::<Vec<_>>()
    };
    assert_eq!(states("peak_speed = 10"), [DamageState::Intact; 2]);
    assert_eq!(states("peak_speed = 130"), [DamageState::AllWallsDown, DamageState::Collapsed]);
}

#[test]
fn gusts_and_damage_carry_on_through_a_snapshot_and_follow_the_structures() {
    let structures = "[[structure]]\nkind = 'tower'\n[[structure]]\nkind = 'barn'\nat = [0, 0, 15]";
    let mut world = world(&format!("{PHYSICAL}\n{}\n{structures}", passing("ef = 3")));
    world.run(205);
    let (earlier, checkpoint) = (world.damage(), world.checkpoint());
    let mut resumed = World::from_snapshot(&world.snapshot(), &plain()).unwrap();
    world.run(150);
    resumed.run(150);
    let later = world.damage();
    assert!(later == resumed.damage() && later[1].peak_gust > earlier[1].peak_gust);
    resumed.restore(&checkpoint).unwrap();
    assert_eq!(resumed.damage(), earlier);

    let tower = world.scene().structures[0].clone();
    world.remove_structure(0).unwrap();
    world.add_structure(&tower).unwrap();
    let [barn, tower] = &world.damage()[..] else { panic!("{:?}", world.damage()) };
    assert_eq!((barn, tower.peak_gust, tower.state), (&later[1], None, DamageState::Intact));
}

#[test]
fn a_city_lists_just_the_towers_that_something_happened_to() {
    let scene = scene("[[tornado]]\nfade_in = 0\nstrength = 90\n[[structure]]\nkind = 'city'\nbars = 70_000");
    let [mut fast, mut plain] =
        [Default::default(), plain()].map(|options| World::with_options(&scene, &options).unwrap());
    assert!(fast.damage().is_empty());
    fast.run(150);
    plain.run(150);
    let (damage, bars) = (fast.damage(), fast.bars().collect::<Vec<_>>());
    assert_eq!(damage, plain.damage());
    assert!(!damage.is_empty() && fast.survey().buildings == fast.survey().islands);
    let torn = |bars: &[tornado_sim::Bar]| bars.iter().filter(|bar| bar.split != [false; 2]).count();
    let mut listed = 0;
    for tower in damage {
        let own = &bars[tower.bars.start as usize..tower.bars.end as usize];
        assert_eq!((tower.bars_broken, tower.peak_gust), (torn(own) as f32 / own.len() as f32, None));
        listed += torn(own);
    }
    assert_eq!(listed, torn(&bars));
}

/// A square tower of `storeys`, each a cube of `side` metres, with diagonals in those for which `is_braced` holds.
fn tower(storeys: usize, side: f64, is_anchored: bool, is_braced: impl Fn(usize) -> bool) -> Tables {
    let corners = [[0.0, 0.0], [side, 0.0], [side, side], [0.0, side]];
    let ring = |level: usize| corners.map(|[x, z]| ([x, level as f64 * side, z], is_anchored && level == 0));
    let mut bars = vec![[0, 1], [1, 2], [2, 3], [3, 0], [0, 2]];
    for top in 4..4 * (storeys + 1) {
        let next = top - top % 4 + (top + 1) % 4;
        bars.extend([[top - 4, top], [top, next]]);
        if is_braced(top / 4 - 1) {
            bars.extend([[top - 4, next], [next - 4, top], [top, top - top % 4 + (top + 2) % 4]]);
        }
    }
    Tables::new(&Vec::from_iter((0..=storeys).flat_map(ring)), &bars)
}

/// The damage after a shove, with nothing able to break, and how far the top ever strayed.
fn after_shove(tables: &Tables, settings: &str, speed: f64) -> (DamageState, f64) {
    let mut world = world(&format!("sleep = false\nsolver.break_stretch = 1e9\n{settings}\n{}", tables.toml()));
    let (mut worst, mut strayed) = (DamageState::Intact, 0.0_f64);
    world.strike([-1000.0, 0.0, -300.0], 1e6, speed).unwrap();
    for _ in 0..40 {
        world.run(10);
        worst = worst.max(world.damage()[0].state);
        strayed = world.bars().map(|bar| distance(bar.ends[1], bar.start[1])).fold(strayed, f64::max);
    }
    assert_eq!(world.counts().breaks, 0);
    (worst, strayed)
}

#[test]
fn what_folds_topples_or_is_carried_off_whole_is_not_intact_at_any_size() {
    for side in [0.5 / 3.0, 3.0, 40.0] {
        let state =
            |tables, speed: f64| after_shove(&tables, &format!("gravity = {}", 3.0 * side), speed * side / 2.0).0;
        assert_eq!(state(tower(3, side, true, |_| false), 1.0), DamageState::Collapsed, "folded, at {side} m");
        assert_eq!(state(tower(3, side, false, |_| true), 20.0), DamageState::Collapsed, "thrown, at {side} m");
        assert_eq!(state(tower(3, side, true, |_| true), 0.3), DamageState::Intact, "braced, at {side} m");
    }
}

#[test]
fn one_folded_storey_of_many_is_damage() {
    assert_eq!(after_shove(&tower(10, 3.0, true, |storey| storey < 9), "", 1.0).0, DamageState::Damaged);
}

#[test]
fn a_tall_mast_that_sways_by_metres_is_intact() {
    let (state, strayed) = after_shove(&tower(16, 5.0, true, |_| true), "", 6.0);
    assert!(state == DamageState::Intact && strayed > 4.0, "{state} after {strayed} m");
}
