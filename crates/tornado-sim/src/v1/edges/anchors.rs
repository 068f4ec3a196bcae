//! How much of a model to anchor: its lowest points, and more if it would topple over those.

use glam::{DMat2, DVec2, DVec3};

use crate::{model::Joint, support::bounds::Bounds};

/// The heights up to which anchoring is tried, as shares of the model's.
const LEVELS: [f64; 10] = [0.01, 0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5];
/// How many of those a braced model tries, before it gets pegs instead.
const BRACED_LEVELS: usize = 3;
/// About any level axis, the anchors' lever must be this share of the whole model's.
const LEVER: f64 = 0.2;

/// The model's points, anchored up to `level` if that is given. A braced model that would topple gets further
/// anchors after them: pegs in the ground around it, for braces to guy it to.
pub(super) fn joints(points: &[DVec3], level: Option<f64>, is_braced: bool) -> Vec<Joint> {
    let size = Bounds::around(points.iter().copied()).size();
    let levels = LEVELS.map(|share| share * size.y);
    let tried = if is_braced { &levels[..BRACED_LEVELS] } else { &levels };
    let enough = level.or_else(|| tried.iter().copied().find(|&level| holds(points, level)));
    let level = enough.unwrap_or(if is_braced { levels[0] } else { levels[levels.len() - 1] });
    let mut joints: Vec<_> = points.iter().map(|&at| Joint { at, anchored: at.y <= level, peg: false }).collect();
    if is_braced && enough.is_none() {
        let corner = (size / 2.0).max(DVec3::splat(0.4 * size.y));
        let around = [(-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)];
        joints.extend(around.map(|(x, z)| Joint {
            at: corner * DVec3::new(x.into(), 0.0, z.into()),
            anchored: true,
            peg: true,
        }));
    }
    joints
}

fn holds(points: &[DVec3], level: f64) -> bool {
    let anchors: Vec<_> = points.iter().copied().filter(|at| at.y <= level).collect();
    let pivot = anchors.iter().sum::<DVec3>() / anchors.len() as f64;
    let spare = levers(&anchors, pivot) - levers(points, pivot) * (LEVER * LEVER);
    spare.x_axis.x > 0.0 && spare.determinant() > 0.0
}

/// The points' mean square distance from each level axis through `pivot`, as a quadratic form in its (x, z).
fn levers(points: &[DVec3], pivot: DVec3) -> DMat2 {
    let lever = |&at: &DVec3| {
        let DVec3 { x, y, z } = at - pivot;
        DMat2::from_cols(DVec2::new(y * y + z * z, -x * z), DVec2::new(-x * z, y * y + x * x))
    };
    points.iter().map(lever).sum::<DMat2>() / points.len() as f64
}
