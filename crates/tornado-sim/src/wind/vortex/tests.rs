use super::*;
use crate::scene::{Path, PathKind};
use glam::DVec3;

const PROFILES: [VortexProfile; 3] = [VortexProfile::Smooth, VortexProfile::Rankine, VortexProfile::BurgersRott];

fn steady(profile: VortexProfile) -> Vortex {
    Vortex { peak_speed: Some(60.0), profile, gusts: 0.0, fade_in: 0.0, ..Vortex::default() }
}

fn path(speed: f64) -> Path {
    Path { kind: PathKind::Waypoints, points: vec![[0.0, 0.0], [3000.0, 4000.0]], speed, ..Path::default() }
}

fn field(vortex: &Vortex, speed: f64, seconds: f64, seed: u64) -> Field {
    let [from, to] = [seconds, seconds + TICK_SECONDS].map(|time| DVec2::from(path(speed).position(time)));
    Field::new(vortex, to - from, seconds, Random::new(seed))
}

fn velocity(field: &Field, at: DVec3) -> DVec3 {
    Vec3::from(field.flow([0.0; 2], at.as_vec3().into()).velocity).as_dvec3()
}

fn formula(profile: VortexProfile, x: f64) -> f64 {
    match profile {
        VortexProfile::Smooth => 2.0 * x / (1.0 + x * x),
        VortexProfile::Rankine => x.min(1.0 / x),
        VortexProfile::BurgersRott => 1.39795 * (1.0 - (-1.25643 * x * x).exp()) / x,
    }
}

#[test]
fn inside_the_tapers_it_follows_the_formulas() {
    for (profile, clockwise) in PROFILES.into_iter().zip([false, true, false]) {
        let field = field(&Vortex { clockwise, reach: Some(600.0), ..steady(profile) }, 0.0, 0.0, 0);
        for (step, y) in (1..200).flat_map(|step| [0.01, 0.4, 3.0, 6.0, 20.0, 74.0].map(|y: f64| (step, y))) {
            let (x, level) = (f64::from(step) / 20.0, y / 15.0);
            let (m, s) = (1.0 + x * x, level.hypot(1.0));
            let around = 60.0 * formula(profile, x) * (y / 6.0).min(1.0).powf(1.0 / 6.0);
            let around = if clockwise { around } else { -around };
            let wanted = DVec3::new(-30.0 * 2.0 * x / m / s.powi(3), 60.0 * level / s / (m * m), around);
            let got = velocity(&field, DVec3::new(30.0 * x, y, 0.0));
            assert!(got.distance(wanted) < 0.03, "{profile:?} at {x} radii, {y} m up: {got} for {wanted}");
        }
    }
}

#[test]
fn the_pressure_holds_the_air_on_its_circle() {
    for profile in PROFILES {
        let field = field(&Vortex { reach: Some(3000.0), ..steady(profile) }, 0.0, 0.0, 0);
        for x in [0.0, 0.3, 0.8, 1.0, 1.4, 2.0, 4.0] {
            let places = (0..200_000).map(|step| x + (f64::from(step) + 0.5) * 1e-3);
            let wanted = 1.2 * 3600.0 * places.map(|x| formula(profile, x).powi(2) / x * 1e-3).sum::<f64>();
            let got = field.flow([0.0; 2], Vec3::new(30.0 * x as f32, 5.0, 0.0).into()).pressure_drop;
            assert!((f64::from(got) / wanted - 1.0).abs() < 0.004, "{profile:?} at {x} radii: {got} Pa for {wanted}");
        }
    }
}

/// With the tapers, the travel and the gusts, and past the reach and the top.
#[test]
fn it_is_free_of_divergence_and_bounded() {
    let mut random = Random::new(1);
    for seed in 0..60 {
        let (reach, height) = (random.between(60.0, 200.0), random.between(40.0, 200.0));
        let profile = PROFILES[seed % 3];
        let vortex = Vortex { reach: Some(reach), height: Some(height), gusts: 0.2, ..steady(profile) };
        let field = field(&vortex, 15.0, seed as f64, seed as u64);
        for _ in 0..300 {
            let [x, z] = [(); 2].map(|()| random.between(-reach, reach));
            let at = DVec3::new(x, random.between(0.1, 1.1 * height), z);
            // Differences across a kink say nothing of the derivative.
            let straddles = |place: f64, kinks: &[f64]| kinks.iter().any(|kink| (place - kink).abs() < 0.06);
            if straddles(x.hypot(z), &[30.0, reach / 2.0, reach]) || straddles(at.y, &[height / 2.0, height]) {
                continue;
            }
            let slope =
                |axis: DVec3| (velocity(&field, at + axis * 0.05) - velocity(&field, at - axis * 0.05)).dot(axis);
            let divergence = DVec3::AXES.map(slope).iter().sum::<f64>() / 0.1;
            // Its terms are of the order of V/R, which is 2 a second.
            assert!(divergence.abs() < 0.004, "{divergence} a second at {at} in {vortex:?}");
            assert!(velocity(&field, at).length() < 150.0);
        }
    }
}

#[test]
fn it_ends_at_its_reach_and_its_top_and_the_air_comes_down_outside() {
    let field = field(&Vortex { gusts: 0.3, ..steady(VortexProfile::BurgersRott) }, 15.0, 1.0, 1);
    for at in [[150.1, 10.0, 0.0], [0.0, 10.0, -1e12], [20.0, 150.0, 0.0], [0.0, 1e12, 0.0]] {
        assert_eq!(velocity(&field, at.into()), DVec3::ZERO, "at {at:?}");
    }
    assert!(velocity(&field, DVec3::new(149.9, 10.0, 0.0)).length() < 0.3);
    assert!(velocity(&field, DVec3::new(115.0, 60.0, 0.0)).y < -1.0);
    assert_eq!(velocity(&field, DVec3::new(9.0, -1.0, 0.0)), velocity(&field, DVec3::new(9.0, 0.0, 0.0)));
}

fn strongest_at_ten_metres(field: &Field) -> f64 {
    let places = (0..72).flat_map(|turn| (10..40).map(move |step| (f64::from(turn) / 72.0, f64::from(step) / 20.0)));
    let speed = |(turn, radii): (f64, f64)| {
        let at = DVec2::from_angle(turn * std::f64::consts::TAU) * radii * f64::from(field.core_radius);
        velocity(field, DVec3::new(at.x, 10.0, at.y)).with_y(0.0).length()
    };
    places.map(speed).fold(0.0, f64::max)
}

#[test]
fn a_rating_gives_the_middle_of_its_range_at_any_size_and_pace() {
    for (ef, wanted) in (0..).zip([33.75, 44.0, 55.2, 67.5, 81.8, 97.0]) {
        for (core_radius, pace) in [(8.0, 0.0), (30.0, 0.0), (30.0, 12.0), (30.0, 40.0), (300.0, 15.0)] {
            for profile in PROFILES {
                let vortex = Vortex { peak_speed: None, ef: Some(ef), core_radius, ..steady(profile) };
                let got = strongest_at_ten_metres(&field(&vortex, pace, 0.0, 0));
                assert!((got / wanted - 1.0).abs() < 0.04, "{got} m/s at a pace of {pace} in {vortex:?}");
            }
        }
    }
}

#[test]
fn travel_carries_the_core_and_strengthens_the_right_flank() {
    let vortex = steady(VortexProfile::Smooth);
    let field = field(&vortex, 10.0, 0.0, 0);
    assert!(velocity(&field, DVec3::Y * 10.0).with_y(0.0).distance(DVec3::new(6.0, 0.0, 8.0)) < 1e-3);
    let right = DVec3::new(0.6, 0.0, 0.8).cross(DVec3::Y) * 30.0;
    let [right, left] = [right, -right].map(|side| velocity(&field, side.with_y(10.0)).length());
    assert!(right > left + 12.0, "{right} and {left} m/s");
}

#[test]
fn gusts_are_as_strong_as_asked_smooth_and_seeded() {
    let (vortex, at) = (Vortex { gusts: 0.1, ..steady(VortexProfile::Smooth) }, DVec3::Y * 10.0);
    let gust = |tick: u32, seed| velocity(&field(&vortex, 0.0, f64::from(tick) * TICK_SECONDS, seed), at).with_y(0.0);
    let gusts: Vec<DVec3> = (0..10_000).map(|tick| gust(tick, 3)).collect();
    let deviation = (gusts.iter().map(|gust| gust.x * gust.x).sum::<f64>() / 1e4).sqrt();
    assert!((deviation - 6.0).abs() < 0.2, "{deviation} m/s");
    assert!(gusts.iter().sum::<DVec3>().length() / 1e4 < 0.1);
    assert!(gusts.windows(2).all(|pair| pair[0].distance(pair[1]) < 1.5));
    assert!(gust(5, 4).distance(gusts[5]) > 0.5);
}
