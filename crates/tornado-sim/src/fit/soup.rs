//! Some of a model's triangles, and what can be measured of them.

use crate::{
    Error, Result,
    import::mesh::{Colour, PolyMesh},
    model::SkinVertex,
    support::{bounds::Bounds, memory, sets::Sets},
};
use glam::{DAffine3, DVec2, DVec3, IVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const MOST_TRIANGLES: usize = 4_000_000;
/// At the peak of fitting.
const BYTES_A_TRIANGLE: u64 = 1200;
/// In metres. Corners that are nearer than about this are one.
const WELD: f64 = 1e-4;
/// How far apart two faces are put that lie back to back, each with a look of its own.
const LINING: f32 = 0.002;

#[derive(Clone, Copy)]
pub(super) struct MeshTriangle {
    pub corners: [SkinVertex; 3],
    pub material: u32,
    pub object: u32,
    colour: Colour,
}

#[derive(Clone, Default)]
pub(super) struct TriangleSoup(pub Vec<MeshTriangle>);

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub at: DVec3,
    /// Of its triangle, to either side.
    pub normal: DVec3,
}

/// Points that are strewn evenly, each of which stands for a square with a side of `spacing`.
pub(super) struct Samples {
    pub all: Vec<Sample>,
    pub spacing: f64,
}

impl MeshTriangle {
    pub fn places(&self) -> [DVec3; 3] {
        self.corners.map(|corner| corner.at().into())
    }

    pub fn centre(&self) -> DVec3 {
        self.places().iter().sum::<DVec3>() / 3.0
    }

    /// Its normal, and its area.
    pub fn facing(&self) -> (DVec3, f64) {
        let [a, b, c] = self.places();
        ((b - a).cross(c - a) / 2.0).normalize_and_length()
    }

    fn welded(&self) -> [[i64; 3]; 3] {
        self.places().map(|at| (at / WELD).round().as_i64vec3().into())
    }
}

impl TriangleSoup {
    /// Refuses a model that cannot be fitted, and leaves it only the vertices of its faces.
    pub fn admit(model: &mut PolyMesh) -> Result<()> {
        if model.paths.iter().any(|path| path.face.is_none()) {
            model.warn("its lines are left out, as only `role = \"edges\"` has a use for them".into());
        }
        model.paths.retain(|path| path.face.is_some());
        let triangles: usize = model.paths.iter().map(|path| path.corners.len().saturating_sub(2)).sum();
        if triangles > MOST_TRIANGLES {
            return Err(Error::input(format!(
                "it has {triangles} triangles, and a role takes {MOST_TRIANGLES}. Decimate it"
            )));
        }
        let first = model.paths.first().map(|path| model.vertices[model.corners_of(path)[0] as usize]);
        let first =
            first.ok_or_else(|| Error::input("it has no faces. For a model of lines, use `role = \"edges\"`"))?;
        let mut used = vec![first; model.vertices.len()];
        let corners = model.paths.iter().flat_map(|path| model.corners_of(path));
        corners.for_each(|&corner| used[corner as usize] = model.vertices[corner as usize]);
        model.vertices = used;
        memory::ensure_room(triangles as u64 * BYTES_A_TRIANGLE, "its triangles", "decimate the model")
    }

    /// Without the triangles that have no area, or that repeat another of their object.
    pub fn of(model: &PolyMesh) -> Self {
        let (mut facets, mut seen) = (Vec::new(), FxHashMap::default());
        for (path, triangle) in
            model.paths.iter().flat_map(|path| model.triangles_of(path).into_iter().map(move |it| (path, it)))
        {
            let (corners, colour) = (model.skin_of(path, triangle), path.face.unwrap_or_default());
            let mut facet = MeshTriangle { corners, material: path.material, object: path.object, colour };
            let ((normal, area), mut key) = (facet.facing(), facet.welded());
            key.sort_unstable();
            match seen.insert((key, facet.object), facet.material) {
                _ if area < 1e-12 => continue,
                Some(material) if material == facet.material => continue,
                Some(_) => {
                    facet.corners.iter_mut().for_each(|it| it.position = (it.at() + normal.as_vec3() * LINING).into())
                }
                None => {}
            }
            facets.push(facet);
        }
        Self(facets)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.0.iter().flat_map(MeshTriangle::places))
    }

    pub fn area(&self) -> f64 {
        self.0.iter().map(|facet| facet.facing().1).sum()
    }

    /// The mean of the faces whose normals pass a test.
    pub fn colour(&self, is_counted: impl Fn(DVec3) -> bool) -> [f64; 3] {
        let weighed = self.0.iter().map(|it| (it.facing(), it.colour)).filter(|((normal, _), _)| is_counted(*normal));
        let sum =
            weighed.map(|((_, area), colour)| Vec3::from(colour).as_dvec3().extend(1.0) * area).sum::<glam::DVec4>();
        (sum.truncate() / sum.w.max(1e-12)).saturate().into()
    }

    /// `motion` is rigid.
    pub fn moved(&self, motion: DAffine3) -> Self {
        let motion = motion.as_affine3a();
        Self(
            self.0
                .iter()
                .map(|it| MeshTriangle { corners: it.corners.map(|corner| corner.moved(&motion)), ..*it })
                .collect(),
        )
    }

    /// In degrees, from −45 to 45: the yaw of the axes that most of its upright faces are square to.
    pub fn yaw(&self) -> f64 {
        let square = |degrees: f64| (degrees + 45.0).rem_euclid(90.0) - 45.0;
        let faces = self.0.iter().map(MeshTriangle::facing);
        let faces =
            Vec::from_iter(faces.map(|(way, area)| {
                (square(libm::atan2(-way.z, way.x).to_degrees()), area * way.xz().length_squared())
            }));
        let mut bins = [0.0; 90];
        faces.iter().for_each(|&(yaw, weight)| bins[(yaw.round() as i32).rem_euclid(90) as usize] += weight);
        let peak = (0..90).rev().max_by(|&a, &b| f64::total_cmp(&bins[a], &bins[b])).unwrap_or(0) as f64;
        let near = faces.iter().map(|&(yaw, weight)| (square(yaw - peak), weight)).filter(|(off, _)| off.abs() < 1.0);
        let sum = near.map(|(off, weight)| DVec2::new(off * weight, weight)).sum::<DVec2>();
        square(peak + sum.x / sum.y.max(1e-12))
    }

    /// No nearer together than `finest`, and about `most` at the most. There is always one.
    pub fn samples(&self, finest: f64, most: usize) -> Samples {
        /// Roberts's sequence, which covers a square evenly however much of it is taken.
        const STEP: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
        let spacing = finest.max((self.area() / most as f64).sqrt());
        let (mut all, mut due) = (Vec::new(), 1.0);
        for facet in &self.0 {
            let ([a, b, c], (normal, area)) = (facet.places(), facet.facing());
            due += area / (spacing * spacing);
            for _ in 0..due as usize {
                let share = (STEP * all.len() as f64 + 0.25).fract();
                let share = if share.element_sum() > 1.0 { 1.0 - share } else { share };
                all.push(Sample { at: a + (b - a) * share.x + (c - a) * share.y, normal });
            }
            due = due.fract();
        }
        Samples { all, spacing }
    }

    /// In the order of the keys.
    pub fn grouped<K: Ord>(self, keys: impl IntoIterator<Item = K>) -> Vec<Self> {
        let mut groups = BTreeMap::<K, Self>::new();
        self.0.into_iter().zip(keys).for_each(|(facet, key)| groups.entry(key).or_default().0.push(facet));
        groups.into_values().collect()
    }

    pub fn by_object(self) -> Vec<Self> {
        let objects = Vec::from_iter(self.0.iter().map(|facet| facet.object));
        self.grouped(objects)
    }

    /// The sets of triangles that share corners.
    pub fn shells(self) -> Vec<Self> {
        let (mut sets, mut first_at) = (Sets::default(), FxHashMap::default());
        sets.reset(self.0.len());
        for (index, facet) in (0..).zip(&self.0) {
            facet
                .welded()
                .into_iter()
                .for_each(|at| _ = sets.join(index, *first_at.entry((at, facet.object)).or_insert(index)));
        }
        self.grouped((0..).map(|index| sets.root(index)))
    }
}

/// For each place, a label that it shares with all that it is joined to through neighbouring cells of a grid.
pub(super) fn clusters(places: impl IntoIterator<Item = DVec2>, cell: f64) -> Vec<u32> {
    let (mut sets, mut members) = (Sets::default(), FxHashMap::<IVec2, u32>::default());
    let own = Vec::from_iter(
        places.into_iter().map(|at| *members.entry((at / cell).floor().as_ivec2()).or_insert_with(|| sets.add())),
    );
    for (&cell, &member) in &members {
        let around = [[1, -1], [1, 0], [1, 1], [0, 1]]
            .into_iter()
            .filter_map(|step| members.get(&cell.wrapping_add(step.into())));
        around.for_each(|&other| _ = sets.join(member, other));
    }
    own.into_iter().map(|member| sets.root(member)).collect()
}

/// The places that cut a stretch into equal parts of about `size`, without its ends.
pub(super) fn cuts([low, high]: [f64; 2], size: f64) -> Vec<f64> {
    let count = ((high - low) / size).round().clamp(1.0, 1000.0);
    (1..count as u32).map(|index| low + (high - low) * f64::from(index) / count).collect()
}

/// Which of the parts between some cuts a place is in.
pub(super) fn cell_of(cuts: &[f64], place: f64) -> usize {
    cuts.partition_point(|&cut| cut <= place)
}
