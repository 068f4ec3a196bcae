//! A model as a tree: a trunk, and a limb into each part of its crown.

use super::{
    Sewing,
    clip::ClippedPolygon,
    skin_builder::SkinBuilder,
    soup::{Sample, TriangleSoup},
};
use crate::{
    Error, Result,
    model::{Component, ComponentKind, Part, SkinMaterial, fitting::FittedBody},
    scene::Species,
};
use glam::{DVec3, Vec3Swizzles};
use std::{f64::consts::TAU, sync::Arc};

const LIMBS: usize = 6;
/// As shares of its height: where limbs may leave the trunk, and how far out from that a crown must reach to have one.
const FORKS: [f64; 2] = [0.27, 0.55];
const LEAST_REACH: f64 = 0.06;
const HEIGHTS: std::ops::RangeInclusive<f64> = 0.3..=150.0;

/// The middle of its trunk, on the ground.
pub(super) fn foot(figure: &TriangleSoup) -> DVec3 {
    let (samples, bounds) = (figure.samples(0.0, 50_000).all, figure.bounds());
    let lowest = samples.iter().map(|it| it.at.y).fold(f64::MAX, f64::min);
    let low = Vec::from_iter(samples.iter().map(|it| it.at).filter(|at| at.y <= lowest + 0.08 * bounds.size().y));
    (low.iter().sum::<DVec3>() / low.len() as f64).with_y(0.0)
}

pub(super) fn fit(
    figure: TriangleSoup,
    is_conifer: bool,
    materials: &[Arc<SkinMaterial>],
) -> Result<(FittedBody, Sewing)> {
    let (height, samples) = (figure.bounds().high.y, figure.samples(0.0, 20_000).all);
    if !HEIGHTS.contains(&height) {
        return Err(Error::input(format!("it cannot be a tree, as it is {height:.2} m tall; set `scale` or `height`")));
    }
    let reach = |levels: std::ops::Range<f64>| {
        samples
            .iter()
            .filter(|it| levels.contains(&(it.at.y / height)))
            .map(|it| it.at.xz().length())
            .fold(0.0, f64::max)
    };
    let is_cone = is_conifer || reach(0.7..1.0) < 0.55 * reach(0.0..0.45);
    let species = if is_cone { Species::Softwood } else { Species::Hardwood };
    let limbs = (0..LIMBS).filter_map(|sector| limb(&samples, sector, height, is_cone)).collect();
    let is_leaf = Vec::from_iter(materials.iter().map(|material| material.cutoff().is_some()));
    Ok((
        FittedBody::Tree { species, limbs },
        Box::new(move |skin_builder| attach(figure, height, &is_leaf, skin_builder)),
    ))
}

fn limb(samples: &[Sample], sector: usize, height: f64, is_cone: bool) -> Option<[[f64; 3]; 2]> {
    let is_own = |at: &DVec3| {
        let turn = libm::atan2(at.z, at.x).rem_euclid(TAU) / TAU;
        (turn * LIMBS as f64) as usize == sector && at.y > 0.15 * height && at.xz().length() > LEAST_REACH * height
    };
    // What is further out counts for more.
    let sum = samples
        .iter()
        .map(|it| it.at)
        .filter(is_own)
        .map(|at| at.extend(1.0) * at.xz().length_squared())
        .sum::<glam::DVec4>();
    let tip = (sum.w > 0.0).then(|| sum.truncate() / sum.w)?;
    let fork = tip.y - if is_cone { 0.0 } else { 0.5 * tip.xz().length() };
    Some([[0.0, fork.clamp(FORKS[0] * height, FORKS[1] * height), 0.0], tip.into()])
}

/// What grows from the ground is cut between the logs. Any other shell stays whole, unless it spans much of the crown.
fn attach(figure: TriangleSoup, height: f64, is_leaf: &[bool], skin_builder: &mut SkinBuilder) {
    let of = |is_wanted: fn(&Component) -> bool| {
        Vec::from_iter((0..).zip(skin_builder.components.clone()).filter(|(_, it)| is_wanted(it)))
    };
    let (logs, clumps) =
        (of(|it| matches!(it.part, Part::Trunk | Part::Limb)), of(|it| it.make == ComponentKind::Foliage));
    let trunk = logs.iter().filter(|(_, it)| it.part == Part::Trunk);
    let joints = Vec::from_iter(trunk.map(|(_, it)| f64::from(it.centre.y + it.half.y)));
    let nearest = |among: &[(u32, Component)], at: DVec3| {
        let distance = |it: &Component| {
            let own = it.rotation.inverse() * (at.as_vec3() - it.centre);
            let length = if it.make == ComponentKind::Foliage { 0.5 * it.half.y } else { it.half.y };
            // Where they meet, a trunk is much thicker than a limb.
            own.with_y((own.y.abs() - length).max(0.0)).length()
                - if it.part == Part::Trunk { 0.05 * height as f32 } else { 0.0 }
        };
        among.iter().min_by(|a, b| distance(&a.1).total_cmp(&distance(&b.1))).map_or(0, |it| it.0)
    };
    for shell in figure.shells() {
        let (bounds, is_leaf) = (shell.bounds(), is_leaf[shell.0[0].material as usize]);
        let among = if is_leaf { &clumps } else { &logs };
        let is_whole = bounds.low.y > 0.05 * height
            && (bounds.size().max_element() < 0.6 * height || !is_leaf && bounds.low.y > 0.2 * height);
        let whole = is_whole.then(|| nearest(among, bounds.centre()));
        for scrap in shell.0.iter().flat_map(|facet| {
            ClippedPolygon::from(facet).sliced(DVec3::ZERO, DVec3::Y, if is_whole { &[] } else { &joints })
        }) {
            skin_builder.attach(whole.unwrap_or_else(|| nearest(among, scrap.centre())), &scrap);
        }
    }
}
