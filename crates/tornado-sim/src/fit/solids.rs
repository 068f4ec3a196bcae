//! Models that are never cut: props, what is fixed, and an artist's own pieces. Boxes stand in for them.

use super::{
    Sewing,
    clip::ClippedPolygon,
    objects::is_flat,
    soup::{MeshTriangle, TriangleSoup, cell_of, cuts},
};
use crate::{
    Error, Result,
    model::fitting::{Block, FittedBody, Glued},
    scene::Mesh,
    support::bounds::Bounds,
};
use glam::{DAffine3, DMat3, DQuat, DVec3};
use std::collections::BTreeMap;

/// In kg/m³: of the box around a car, a bin or a bench; and of masonry.
const PROP_DENSITY: f64 = 100.0;
const PIECE_DENSITY: f64 = 1800.0;
/// In pascals.
const GLUE: f64 = 100e3;
const MOST_PIECES: usize = 5000;
/// In metres: the least side of a box, and how far paving lies over the ground.
const THINNEST: f64 = 0.04;
const PAVING: f64 = 0.012;

/// Its y is its longest side and its z its shortest, as the air has a lump.
pub(super) fn block_around(bounds: Bounds) -> Block {
    let (size, mut order) = (bounds.size().max(DVec3::splat(THINNEST)), [0, 1, 2]);
    order.sort_by(|&a, &b| size[a].total_cmp(&size[b]));
    turned_block(bounds, [order[1], order[2], order[0]])
}

/// With its own axes along these.
fn turned_block(bounds: Bounds, order: [usize; 3]) -> Block {
    let [x, y, _] = order.map(|axis| DVec3::AXES[axis]);
    let rotation = DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))).normalize().into();
    Block { centre: bounds.centre().into(), rotation, sides: order.map(|axis| bounds.size()[axis].max(THINNEST)) }
}

/// Each figure goes whole on the component of its number.
fn whole(figures: Vec<TriangleSoup>) -> Sewing {
    Box::new(move |skin_builder| {
        (0..).zip(&figures).for_each(|(index, own)| {
            own.0.iter().for_each(|facet| skin_builder.attach(index, &ClippedPolygon::from(facet)))
        })
    })
}

/// One box, or two if its top is much the smaller, as a cab is.
pub(super) fn prop(figure: TriangleSoup, mass: Option<f64>) -> (FittedBody, Sewing) {
    let (all, samples) = (figure.bounds(), figure.samples(0.0, 20_000).all);
    let all = Bounds { low: all.low.with_y(all.low.y.max(0.0).min(all.high.y)), ..all };
    let waist = all.low.y + 0.7 * all.size().y;
    let top = Bounds::around(samples.iter().map(|it| it.at).filter(|at| at.y > waist + 0.08 * all.size().y));
    let has_cab = !top.is_empty() && top.size().x * top.size().z < 0.6 * all.size().x * all.size().z;
    let two = [Bounds { high: all.high.with_y(waist), ..all }, Bounds { low: top.low.with_y(waist), ..top }];
    let order = if all.size().x > all.size().z { [1, 0, 2] } else { [1, 2, 0] };
    let blocks = if has_cab { two.to_vec() } else { vec![all] }.into_iter().map(|it| turned_block(it, order)).collect();
    let mass = mass.unwrap_or(PROP_DENSITY * all.size().max(DVec3::splat(THINNEST)).element_product());
    (FittedBody::Prop { blocks, mass }, whole(vec![figure]))
}

/// A box around what it has in each cell of a grid.
pub(super) fn fixed(figure: TriangleSoup) -> (FittedBody, Sewing) {
    let bounds = figure.bounds();
    if is_flat(bounds) && bounds.high.y < 0.1 {
        let lift = DAffine3::from_translation(DVec3::Y * (PAVING - bounds.high.y).max(0.0));
        return (FittedBody::Fixed(Vec::new()), whole(vec![figure.moved(lift)]));
    }
    let (samples, size) = (figure.samples(0.0, 100_000), (bounds.size().max_element() / 12.0).max(1.0));
    let (lines, mut cells) = ([0, 1, 2].map(|axis| cuts([bounds.low[axis], bounds.high[axis]], size)), BTreeMap::new());
    for at in samples.all.iter().map(|it| it.at) {
        let cell = cells.entry([0, 1, 2].map(|axis| cell_of(&lines[axis], at[axis]))).or_insert(Bounds::EMPTY);
        *cell = cell.union(Bounds::around([at]));
    }
    let blocks = cells.into_values().map(|cell| block_around(cell.widened(samples.spacing / 2.0)));
    (FittedBody::Fixed(blocks.collect()), whole(vec![figure]))
}

/// Its objects or, if it is all one, its shells.
pub(super) fn pieces(figure: TriangleSoup, mesh: &Mesh) -> Result<(FittedBody, Sewing)> {
    let (whole_size, mut all) = (figure.bounds().size(), figure.by_object());
    if all.len() == 1 {
        all = all.remove(0).shells();
    }
    if all.len() > MOST_PIECES {
        return Err(Error::input(format!("it has {} pieces, and the limit is {MOST_PIECES}; join some", all.len())));
    }
    all.sort_by_cached_key(|piece| (piece.bounds().centre().y * 1e4) as i64);
    let (bounds, blocks) =
        (Vec::from_iter(all.iter().map(TriangleSoup::bounds)), Vec::from_iter(all.iter().map(tightest_block)));
    let (volume, face) = (|it: &Block| it.sides.iter().product::<f64>(), |it: &Block| it.sides[0] * it.sides[1]);
    let density = mesh.mass.map_or(PIECE_DENSITY, |mass| mass / blocks.iter().map(volume).sum::<f64>());
    // Pieces shelter one another, so together they catch no more than the whole would.
    let exposure =
        (1.2 * whole_size.y * whole_size.x.max(whole_size.z) / blocks.iter().map(face).sum::<f64>()).clamp(1e-3, 1.2);
    let glued = |(index, block): (usize, &Block)| {
        let joint = block.sides[0].min(block.sides[1]) * block.sides[2];
        Glued {
            block: *block,
            mass: density * volume(block),
            drag: exposure * face(block),
            joint,
            supports: supports(&bounds, index),
        }
    };
    Ok((
        FittedBody::Pieces { pieces: blocks.iter().enumerate().map(glued).collect(), glue: mesh.glue.unwrap_or(GLUE) },
        whole(all),
    ))
}

/// The earlier pieces that one touches, the broadest contact first; or else the nearest, unless it is on the ground.
fn supports(bounds: &[Bounds], index: usize) -> Vec<u32> {
    let (own, slack) = (bounds[index], 0.03 * bounds[index].size().length());
    let contact =
        |other: &Bounds| (own.high.min(other.high) - own.low.max(other.low) + slack).max(DVec3::ZERO).element_product();
    let earlier = (0..).zip(&bounds[..index]).take_while(|_| own.low.y > slack);
    let is_under = |other: &Bounds| other.centre().y < own.centre().y - slack;
    let mut touching = Vec::from_iter(
        earlier.clone().map(|(it, other)| (is_under(other), contact(other), it)).filter(|it| it.1 > 0.0),
    );
    touching.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    let nearest = || earlier.min_by(|a, b| a.1.gap(own).total_cmp(&b.1.gap(own))).map(|it| it.0);
    let bearing = touching.iter().take(3).take_while(|it| it.0 == touching[0].0 && it.1 > 0.3 * touching[0].1);
    bearing.map(|it| it.2).chain(touching.is_empty().then(nearest).flatten()).collect()
}

/// Square to the axes or to its largest face, and shrunk to its volume if it is closed.
fn tightest_block(piece: &TriangleSoup) -> Block {
    let largest = piece.0.iter().max_by(|a, b| a.facing().1.total_cmp(&b.facing().1)).expect("a piece has a face");
    let ([a, b, c], (normal, _)) = (largest.places(), largest.facing());
    let square = [b - a, c - b, a - c]
        .map(|edge| DQuat::from_mat3(&DMat3::from_cols(edge.normalize(), normal.cross(edge).normalize(), normal)));
    let around = |turn: DQuat| {
        (
            turn,
            block_around(Bounds::around(piece.0.iter().flat_map(MeshTriangle::places).map(|at| turn.inverse() * at))),
        )
    };
    let volume = |block: &Block| block.sides.iter().product::<f64>();
    let turns = [DQuat::IDENTITY].into_iter().chain(square.map(DQuat::normalize));
    let (turn, block) = turns.map(around).min_by(|a, b| volume(&a.1).total_cmp(&volume(&b.1))).expect("there are four");
    let centre = turn * DVec3::from(block.centre);
    let enclosed =
        piece.0.iter().map(|it| it.facing().0.dot(it.centre() - centre) * it.facing().1 / 3.0).sum::<f64>().abs();
    let share = libm::cbrt((enclosed / volume(&block)).clamp(0.25, 1.0));
    Block {
        centre: centre.into(),
        rotation: (turn * DQuat::from_array(block.rotation)).normalize().into(),
        sides: block.sides.map(|side| side * share),
    }
}
