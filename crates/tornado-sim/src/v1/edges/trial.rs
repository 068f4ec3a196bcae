//! A few seconds of calm air, to see whether a model stands.
//!
//! This is a sketch of the solver, with no ground and no splits. It is kept apart from the real one so that a model's
//! braces depend on neither the solver's kind nor its settings.

use glam::Vec3;

use super::bars::Ends;
use crate::{model::Joint, support::time::TICK_SECONDS};

const TICKS: usize = 180;
/// Gravity leans one way after another, to upset what is only balanced.
const TILTS: [Vec3; 3] = [Vec3::new(0.2, -1.0, 0.05), Vec3::new(-0.05, -1.0, 0.2), Vec3::new(-0.15, -1.0, -0.15)];
const KEPT_VELOCITY: f32 = 0.988;
/// The trial is this much heavier than the scene, for a margin.
const OVERLOAD: f64 = 1.3;
/// How far a point may stray, in metres.
const MAX_SAG: f32 = 0.35;

/// The points that ever stray too far.
pub(super) fn sagging(joints: &[Joint], bars: &[Ends], gravity: f64) -> Vec<u32> {
    let start: Vec<Vec3> = joints.iter().map(|joint| joint.at.as_vec3()).collect();
    let freedom: Vec<f32> = joints.iter().map(|joint| if joint.anchored { 0.0 } else { 1.0 }).collect();
    let lengths: Vec<f32> = bars.iter().map(|&[a, b]| start[a as usize].distance(start[b as usize])).collect();
    let weight = (OVERLOAD * gravity * TICK_SECONDS * TICK_SECONDS) as f32;
    let (mut now, mut before) = (start.clone(), start.clone());
    let mut has_strayed = vec![false; joints.len()];
    for tick in 0..TICKS {
        let fall = weight * TILTS[tick * TILTS.len() / TICKS];
        for ((now, before), freedom) in now.iter_mut().zip(&mut before).zip(&freedom) {
            (*now, *before) = (*now + (*now - *before + fall) * (KEPT_VELOCITY * freedom), *now);
        }
        for (ends, length) in bars.iter().zip(&lengths) {
            let [a, b] = ends.map(|end| end as usize);
            let span = now[b] - now[a];
            let pull = span * ((1.0 - length / span.length().max(1e-9)) / (freedom[a] + freedom[b]).max(1.0));
            now[a] += pull * freedom[a];
            now[b] -= pull * freedom[b];
        }
        for ((has_strayed, now), start) in has_strayed.iter_mut().zip(&now).zip(&start) {
            *has_strayed |= now.distance_squared(*start) > MAX_SAG * MAX_SAG;
        }
    }
    (0..joints.len() as u32).filter(|&point| has_strayed[point as usize]).collect()
}
