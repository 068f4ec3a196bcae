//! A bar's strength follows from its material and its size, by the formulas of docs/materials.md.

mod common;

use common::{Tables, world};
use std::f64::consts::PI;
use tornado_sim::{Bar, Scene, World};

const PHYSICAL: &str = "solver = { kind = 'physical', substeps = 20 }\n";
const EXACT: &str = "[[material]]\nname = 'Exact'\ndensity = 1000\nmodulus = 1e10\ntensile_strength = 2e7\n";

/// An upright bar of this length for each row, which holds the cells of `columns`. `top` is the mass on each.
fn posts(settings: &str, length: f64, top: f64, columns: &str, rows: &[&str]) -> World {
    let (mut points, mut bars) = (String::from("id,x,y,z,anchored,mass\n"), format!("a,b,{columns}\n"));
    for (index, row) in rows.iter().enumerate() {
        points += &format!("foot{index},{index},0,0,1,\ntop{index},{index},{length},0,0,{top}\n");
        bars += &format!("foot{index},top{index},{row}\n");
    }
    let tables = Tables::from_text(&points, &bars);
    world(&format!("{PHYSICAL}{settings}\n{}", tables.toml()))
}

fn strength(bar: Bar) -> [f64; 2] {
    bar.strength.unwrap().map(f64::from)
}

#[track_caller]
fn assert_near(got: f64, wanted: f64, share: f64) {
    assert!((got / wanted - 1.0).abs() < share, "{got} is not {wanted}");
}

#[test]
fn a_short_bar_is_crushed_and_a_long_one_buckles() {
    let limits =
        |length| strength(posts(EXACT, length, 0.0, "material,thickness", &["exact,0.1"]).bars().next().unwrap());
    let ([pull, crushing], [_, buckling]) = (limits(0.5), limits(5.0));
    assert_near(pull, 2e5, 1e-5);
    assert_near(crushing, 2e5, 1e-5);
    assert_near(buckling, PI * PI * 1e10 * (1e-4 / 12.0) / 25.0, 1e-5);
}

#[test]
fn of_equal_areas_an_angle_buckles_later_than_a_solid_and_a_tube_later_still() {
    let [solid, angle, tube] = ["solid", "angle", "tube"].map(|section| {
        let world = posts(&format!("{EXACT}section = '{section}'"), 9.0, 0.0, "material,area", &["exact,0.001"]);
        strength(world.bars().next().unwrap())[1]
    });
    assert!(2.0 * solid < angle && 2.0 * angle < tube, "{solid} {angle} {tube}");
}

#[test]
fn a_joint_limits_the_pull_alone() {
    for (key, pull) in [("joint_efficiency = 0.25", 5e4), ("joint_strength = 1234", 1234.0)] {
        let world = posts(&format!("{EXACT}{key}"), 0.5, 0.0, "material,thickness", &["exact,0.1"]);
        let limits = strength(world.bars().next().unwrap());
        assert_near(limits[0], pull, 1e-5);
        assert_near(limits[1], 2e5, 1e-5);
    }
}

#[test]
fn a_post_fails_only_above_its_buckling_load() {
    let buckling_mass = PI * PI * 1e10 * (1e-4 / 12.0) / 25.0 / 9.81;
    let breaks = [0.9, 1.1].map(|share| {
        let mut world = posts(EXACT, 5.0, share * buckling_mass, "material,thickness", &["exact,0.1"]);
        world.run(20);
        world.counts().breaks
    });
    assert!(breaks[0] == 0 && breaks[1] > 0, "{breaks:?}");
}

#[test]
fn scatter_has_its_mean_and_spread_and_follows_the_seed() {
    let pushes = |seed: u32| -> Vec<f64> {
        let settings = format!("seed = {seed}\n{EXACT}scatter = 0.2");
        let world = posts(&settings, 0.5, 0.0, "material,thickness", &["exact,0.1"; 1000]);
        world.bars().map(|bar| strength(bar)[1]).collect()
    };
    let all = pushes(1);
    assert_near(all.iter().sum::<f64>() / 1000.0, 2e5, 0.03);
    assert_near((all.iter().map(|push| (push - 2e5).powi(2)).sum::<f64>() / 1000.0).sqrt(), 0.2 * 2e5, 0.1);
    assert!(all == pushes(1) && all != pushes(2));
}

#[test]
fn a_given_strength_replaces_every_limit_and_has_no_scatter() {
    let world = posts("", 9.0, 0.0, "material,strength (kN)", &["timber,700", "masonry,700", ",700"]);
    assert!(world.bars().all(|bar| strength(bar) == [7e5; 2]));
}

#[test]
fn a_bar_tells_its_material_however_that_was_spelt() {
    let own_steel = EXACT.replace("Exact", "STEEL") + "colour = [1, 0, 0]";
    let world = posts(&own_steel, 1.0, 0.0, "material", &["Aluminum", " WOOD ", "-"]);
    let names: Vec<_> = world.bars().map(|bar| &*world.scene().material(bar.material.unwrap()).unwrap().name).collect();
    assert_eq!(names, ["aluminium", "timber", "STEEL"]);
    assert_eq!(world.bars().last().unwrap().colour, [1.0, 0.0, 0.0]);
}

#[test]
fn wrong_names_are_refused_with_a_cure() {
    let tables = Tables::from_text("id,x,y,z,anchored\n1,0,0,0,1\n2,0,1,0,0\n", "a,b,material\n1,2,steal\n");
    let cases = [
        (
            format!("{PHYSICAL}{}", tables.toml()),
            "line 2: column material: `steal` is not a material; did you mean `steel`",
        ),
        ("[[structure]]\nkind = 'town'\nmaterial = 'glass'".into(), "[[material]]"),
        (format!("{EXACT}{}", EXACT.replace("Exact", "exact ")), "two materials"),
        (EXACT.replace("modulus = 1e10\n", ""), "`modulus` is missing"),
    ];
    for (text, wanted) in cases {
        let built = Scene::from_toml(&format!("version = 1\n{text}")).and_then(|scene| World::new(&scene));
        let message = built.err().unwrap().to_string();
        assert!(message.contains(wanted), "{message}");
    }
}

#[test]
fn generated_structures_carry_their_own_weight() {
    for material in ["timber", "steel", "aluminium"] {
        for kind in ["'town'\ntowers = 6\nlitter = 60", "'city'\nbars = 2000", "'lattice'\ncells = [3, 8, 3]"] {
            let mut world =
                world(&format!("sleep = false\n{PHYSICAL}[[structure]]\nkind = {kind}\nmaterial = '{material}'"));
            world.run(50);
            assert_eq!(world.counts().breaks, 0, "{material} {kind}");
            assert!(world.bars().any(|bar| bar.force.unwrap() < -100.0));
        }
    }
}
