//! Cutting a triangle, with all that its corners carry.

use super::soup::MeshTriangle;
use crate::{model::SkinVertex, support::bounds::Bounds};
use glam::{Affine3A, DVec3};
use smallvec::SmallVec;

/// In metres. What reaches less far past a plane is not cut.
const HAIR: f64 = 1e-4;

/// A convex part of a triangle.
#[derive(Clone)]
pub(super) struct ClippedPolygon {
    /// Each with whether the edge from it to the next is a cut.
    pub corners: SmallVec<[(SkinVertex, bool); 4]>,
    pub material: u32,
}

impl From<&MeshTriangle> for ClippedPolygon {
    fn from(facet: &MeshTriangle) -> Self {
        Self { corners: facet.corners.iter().map(|&corner| (corner, false)).collect(), material: facet.material }
    }
}

impl ClippedPolygon {
    pub fn places(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.corners.iter().map(|(corner, _)| corner.at().into())
    }

    pub fn centre(&self) -> DVec3 {
        self.places().sum::<DVec3>() / self.corners.len() as f64
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.places())
    }

    pub fn moved(&self, motion: &Affine3A) -> Self {
        Self { corners: self.corners.iter().map(|&(corner, is_cut)| (corner.moved(motion), is_cut)).collect(), ..*self }
    }

    pub fn triangles(&self) -> impl Iterator<Item = [SkinVertex; 3]> {
        (2..self.corners.len()).map(|last| [0, last - 1, last].map(|corner| self.corners[corner].0))
    }

    /// Cuts it by the planes that are square to `axis`, at these rising distances along that from `origin`.
    pub fn sliced(mut self, origin: DVec3, axis: DVec3, cuts: &[f64]) -> SmallVec<[Self; 1]> {
        let along = |at: DVec3| (at - origin).dot(axis);
        let [low, high] =
            self.places().map(along).fold([f64::MAX, f64::MIN], |[low, high], at| [low.min(at), high.max(at)]);
        let mut slices = SmallVec::new();
        for cut in cuts[cuts.partition_point(|&cut| cut < low + HAIR)..].iter().take_while(|&&cut| cut < high - HAIR) {
            slices.push(self.clipped(|at| cut - along(at)));
            self = self.clipped(|at| along(at) - cut);
        }
        slices.push(self);
        slices.retain(|slice: &mut Self| slice.corners.len() > 2);
        slices
    }

    /// Likewise along several axes.
    pub fn diced(self, origin: DVec3, grid: &[(DVec3, &[f64])]) -> SmallVec<[Self; 1]> {
        grid.iter().fold(smallvec::smallvec![self], |all: SmallVec<[Self; 1]>, &(axis, cuts)| {
            all.into_iter().flat_map(|scrap| scrap.sliced(origin, axis, cuts)).collect()
        })
    }

    /// The part where `side` is not negative.
    fn clipped(&self, side: impl Fn(DVec3) -> f64) -> Self {
        let mut corners = SmallVec::new();
        for (&(from, is_cut), &(to, _)) in self.corners.iter().zip(self.corners.iter().cycle().skip(1)) {
            let [here, there] = [from, to].map(|corner| side(corner.at().into()));
            corners.extend((here >= 0.0).then_some((from, is_cut || here == 0.0 && there < 0.0)));
            if here * there < 0.0 {
                let share = (here / (here - there)) as f32;
                corners.push((SkinVertex::blend([from, to], [1.0 - share, share]), is_cut || here > 0.0));
            }
        }
        Self { corners, ..*self }
    }
}
