//! A model as a fence, in bays.

use super::{
    Sewing,
    clip::ClippedPolygon,
    skin_builder::SkinBuilder,
    soup::{TriangleSoup, cell_of, cuts},
};
use crate::{
    Error, Result,
    model::{
        ComponentKind,
        fitting::{Bay, FittedBody},
    },
    support::bounds::Bounds,
};
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::collections::BTreeMap;

/// In metres: about a bay's length, and the widest board that is never cut.
const BAY: f64 = 2.4;
const PICKET: f64 = 0.4;

pub(super) fn fit(figure: TriangleSoup) -> Result<(FittedBody, Sewing)> {
    let (bounds, samples) = (figure.bounds(), figure.samples(0.02, 300_000));
    let lines = [0, 2].map(|axis| cuts([bounds.low[axis], bounds.high[axis]], BAY));
    let mut cells = BTreeMap::<_, Vec<_>>::new();
    for at in samples.all.iter().map(|it| it.at) {
        cells.entry([cell_of(&lines[0], at.x), cell_of(&lines[1], at.z)]).or_default().push(at);
    }
    let bays = Vec::from_iter(cells.values().filter_map(|places| bay(places, samples.spacing)));
    if bays.is_empty() {
        let [long, high] = [bounds.size().xz().max_element(), bounds.high.y];
        return Err(Error::input(format!(
            "it cannot be a fence, as it is {long:.2} m long and {high:.2} m tall; set `scale`"
        )));
    }
    Ok((FittedBody::Fence(bays), Box::new(move |skin_builder| attach(figure, bounds, skin_builder))))
}

/// Along the line that best fits the places.
fn bay(places: &[DVec3], spacing: f64) -> Option<Bay> {
    let middle = places.iter().map(|at| at.xz()).sum::<DVec2>() / places.len() as f64;
    let doubled = places.iter().map(|at| at.xz() - middle).map(|off| off.rotate(off)).sum::<DVec2>();
    let along = (doubled.normalize_or(DVec2::X) + DVec2::X).normalize_or(DVec2::Y);
    let own = Bounds::around(places.iter().map(|at| DVec3::new((at.xz() - middle).dot(along), at.y, 0.0)));
    let (span, height) = (own.size().x, own.high.y);
    // Both faces of a board have samples.
    let solidity = (places.len() as f64 * spacing * spacing / (2.4 * span * height)).clamp(0.15, 1.0);
    let feet = [own.low.x, own.high.x].map(|end| (middle + along * end).extend(0.0).xzy().into());
    (span > 0.2 && (0.15..30.0).contains(&height)).then_some(Bay { feet, height, solidity })
}

fn attach(figure: TriangleSoup, bounds: Bounds, skin_builder: &mut SkinBuilder) {
    let sheets = (0..).zip(&skin_builder.components).filter(|(_, it)| it.make == ComponentKind::Sheet);
    let sheets =
        sheets.map(|(index, it): (u32, _)| rstar::primitives::GeomWithData::new(it.centre.xz().to_array(), index));
    let sheets = rstar::RTree::bulk_load(sheets.collect());
    let nearest = |at: DVec3| sheets.nearest_neighbor(&at.xz().as_vec2().to_array()).map_or(0, |it| it.data);
    let lines = [0, 2].map(|axis| {
        let stretch = [bounds.low[axis], bounds.high[axis]];
        cuts(stretch, bounds.size()[axis].max(PICKET) / (2.0 * (cuts(stretch, BAY).len() + 1) as f64))
    });
    for shell in figure.shells() {
        let (own, grid) = (shell.bounds(), [(DVec3::X, &lines[0][..]), (DVec3::Z, &lines[1][..])]);
        let whole = (own.size().xz().max_element() < PICKET).then(|| nearest(own.centre()));
        for scrap in shell
            .0
            .iter()
            .flat_map(|facet| ClippedPolygon::from(facet).diced(DVec3::ZERO, if whole.is_some() { &[] } else { &grid }))
        {
            skin_builder.attach(whole.unwrap_or_else(|| nearest(scrap.centre())), &scrap);
        }
    }
}
