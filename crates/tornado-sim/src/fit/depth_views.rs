//! What can be seen of a building from around it and from above. That is its outside, whichever way its faces point.

use super::soup::{Sample, Samples};
use glam::{DVec3, IVec2};
use rustc_hash::FxHashMap;

/// In metres. What lies further behind something else is hidden.
const DEPTH: f64 = 0.1;

/// A picture of depths, from far away.
struct View {
    toward_eye: DVec3,
    /// Scaled to pixels.
    axes: [DVec3; 2],
    /// The nearest sample in each.
    front: FxHashMap<IVec2, DVec3>,
}

/// From above; along x and z, each way; and then along the diagonals.
pub(super) struct DepthViews([View; 9]);

impl View {
    fn new(toward_eye: DVec3, samples: &Samples) -> Self {
        let (across, pixel) = (DVec3::Y.cross(toward_eye).normalize_or(DVec3::X), 3.0 * samples.spacing);
        let mut view = Self {
            toward_eye,
            axes: [across, toward_eye.cross(across)].map(|axis| axis / pixel),
            front: Default::default(),
        };
        for &Sample { at, .. } in &samples.all {
            let front = view.front.entry(view.pixel(at)).or_insert(at);
            *front = if (at - *front).dot(toward_eye) > 0.0 { at } else { *front };
        }
        view
    }

    fn pixel(&self, at: DVec3) -> IVec2 {
        self.axes.map(|axis| at.dot(axis).floor() as i32).into()
    }

    /// How far in front of a place the nearest thing is, as measured along `way`.
    fn cover(&self, at: DVec3, way: DVec3) -> f64 {
        self.front.get(&self.pixel(at)).map_or(f64::MIN, |&front| (front - at).dot(way))
    }
}

impl DepthViews {
    pub fn new(samples: &Samples) -> Self {
        let around = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];
        let way = |index: usize| {
            index.checked_sub(1).map_or(DVec3::Y, |it| DVec3::new(around[it][0].into(), 0.0, around[it][1].into()))
        };
        Self(std::array::from_fn(|index| View::new(way(index).normalize(), samples)))
    }

    /// The sample with its normal outward, if it can be seen.
    pub fn outside(&self, &Sample { at, normal }: &Sample) -> Option<Sample> {
        self.0.iter().find_map(|view| {
            let facing = normal.dot(view.toward_eye);
            let normal = normal * facing.signum();
            (facing.abs() > 0.34 && normal.y > -0.3 && view.cover(at, normal) < DEPTH).then_some(Sample { at, normal })
        })
    }

    /// Whether something is at least `margin` over a place.
    pub fn is_roofed(&self, at: DVec3, margin: f64) -> bool {
        self.0[0].cover(at, DVec3::Y) > margin
    }

    /// Likewise on all four sides of it.
    pub fn is_walled(&self, at: DVec3, margin: f64) -> bool {
        self.0[1..5].iter().all(|view| view.cover(at, view.toward_eye) > margin)
    }
}
