//! Puts scraps of a model's surface on the components that are to carry them.

use super::clip::ClippedPolygon;
use crate::{
    assemble,
    import::picture,
    model::{
        Component, ComponentKind, Design, Image, Skin, SkinBinding, SkinMaterial, SkinTriangle, SkinVertex, Texture,
        TextureSlot,
    },
    support::random::Random,
};
use glam::{Affine3A, DVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;
use std::sync::{Arc, LazyLock};

/// In metres: the thickness of a sheet, and that of its shingles.
const THICKNESS: f32 = 0.04;
const SHINGLES: f32 = 0.012;
/// The picture of raw board is so many pixels a side, and so many metres.
const BOARD: (u32, f32) = (128, 1.2);

pub(super) struct SkinBuilder {
    /// In the model's own axes.
    pub components: Vec<Component>,
    /// The component of each of the parts that its fitting lists.
    pub listed: Vec<u32>,
    raw: u32,
    pieces: FxHashMap<SkinBinding, u32>,
    bearers: Vec<SkinBinding>,
    triangles: Vec<SkinTriangle>,
}

impl SkinBuilder {
    pub fn new(design: &Design, raw: u32) -> Self {
        let ((layout, listed), (pieces, bearers, triangles)) = (assemble::lay_out_model(design), Default::default());
        Self { components: layout.components, listed, raw, pieces, bearers, triangles }
    }

    pub fn attach(&mut self, component: u32, scrap: &ClippedPolygon) {
        self.halves(component, scrap).for_each(|(bearer, half)| self.add(bearer, &half));
    }

    /// For the face of a sheet, which gets a raw back and raw edges. On a roof it lies on raw board too, and can peel off.
    pub fn attach_backed(&mut self, sheet: u32, scrap: &ClippedPolygon) {
        let is_shingles = |&index: &u32| self.components[index as usize].carrier() == Some(sheet as usize);
        let shingles = Vec::from_iter((sheet + 1..self.components.len() as u32).take_while(is_shingles));
        for (bearer, half) in self.halves(sheet, scrap) {
            let covering = if bearer.is_upper { shingles.last() } else { shingles.first() };
            let top = covering.map_or(0.0, |_| SHINGLES);
            if let Some(&component) = covering {
                let onto_own = self.axes(component).inverse() * self.axes(sheet);
                self.add(SkinBinding { component, is_upper: false }, &half.moved(&onto_own));
                self.add(bearer, &self.raw_copy(&half, top, Vec3::Z));
            } else {
                self.add(bearer, &half);
            }
            self.add(bearer, &self.raw_copy(&half, THICKNESS, Vec3::NEG_Z));
            self.add_edges(bearer, &half, top);
        }
    }

    pub fn finish(self, name: String, materials: &[Arc<SkinMaterial>]) -> Skin {
        Skin::new(name, materials, self.triangles, self.bearers)
    }

    fn axes(&self, component: u32) -> Affine3A {
        let own = &self.components[component as usize];
        Affine3A::from_rotation_translation(own.rotation, own.centre)
    }

    /// In the component's axes, and cut where that may snap or tear.
    fn halves(
        &self,
        component: u32,
        scrap: &ClippedPolygon,
    ) -> impl Iterator<Item = (SkinBinding, ClippedPolygon)> + use<> {
        let can_part =
            !matches!(self.components[component as usize].make, ComponentKind::Block | ComponentKind::Foliage);
        let halves =
            scrap.moved(&self.axes(component).inverse()).sliced(DVec3::ZERO, DVec3::Y, &[0.0][..can_part.into()]);
        halves
            .into_iter()
            .map(move |half| (SkinBinding { component, is_upper: can_part && half.centre().y > 0.0 }, half))
    }

    fn add(&mut self, bearer: SkinBinding, scrap: &ClippedPolygon) {
        let piece = *self.pieces.entry(bearer).or_insert_with(|| {
            self.bearers.push(bearer);
            self.bearers.len() as u32 - 1
        });
        self.triangles.extend(scrap.triangles().map(|corners| SkinTriangle {
            corners,
            material: scrap.material,
            piece,
        }));
    }

    fn add_edges(&mut self, bearer: SkinBinding, face: &ClippedPolygon, top: f32) {
        let middle = face.centre().as_vec3();
        for (&(from, _), &(to, _)) in
            face.corners.iter().zip(face.corners.iter().cycle().skip(1)).filter(|(from, _)| from.1)
        {
            let out = (from.at() - middle).reject_from(to.at() - from.at()).normalize_or(Vec3::X);
            let corners = [(from, top), (from, THICKNESS), (to, THICKNESS), (to, top)];
            self.add(bearer, &self.raw_face(corners.into_iter().map(|(it, depth)| it.at() - Vec3::Z * depth), out));
        }
    }

    fn raw_copy(&self, face: &ClippedPolygon, depth: f32, normal: Vec3) -> ClippedPolygon {
        self.raw_face(face.corners.iter().map(|(it, _)| it.at() - Vec3::Z * depth), normal)
    }

    fn raw_face(&self, places: impl Iterator<Item = Vec3>, normal: Vec3) -> ClippedPolygon {
        let uv = |at: Vec3| ((at.truncate() + at.z) / BOARD.1).into();
        let corner = |at: Vec3| {
            (SkinVertex { position: at.into(), normal: normal.into(), uv: uv(at), ..SkinVertex::PLAIN }, false)
        };
        let mut face = ClippedPolygon { corners: places.map(corner).collect(), material: self.raw };
        if face.triangles().map(|[a, b, c]| (b.at() - a.at()).cross(c.at() - a.at()).dot(normal)).sum::<f32>() < 0.0 {
            face.corners.reverse();
        }
        face
    }
}

/// Flakes of wood, pressed flat.
pub(super) fn raw_board() -> Arc<SkinMaterial> {
    static MATERIAL: LazyLock<Arc<SkinMaterial>> = LazyLock::new(|| {
        let (side, mut random) = (BOARD.0, Random::new(0));
        let mut pixels = image::RgbImage::from_pixel(side, side, [194, 158, 107].into());
        for _ in 0..side * side / 12 {
            let [x, y, east, south, shade] = [(); 5].map(|()| random.between(0.0, 1.0) as f32);
            let (way, colour) = (
                (Vec2::new(east, south) - 0.5).normalize_or(Vec2::X),
                [194.0, 158.0, 107.0].map(|it| (it * (0.78 + 0.36 * shade)) as u8),
            );
            for (along, across) in itertools::iproduct!(0..9_u8, 0..2_u8) {
                let at = (Vec2::new(x, y) + 1.0) * side as f32 + way.rotate(Vec2::new(along.into(), across.into()));
                pixels.put_pixel(at.x as u32 % side, at.y as u32 % side, colour.into());
            }
        }
        let texture = Texture {
            channel: TextureSlot::Colour,
            image: Image::new(picture::to_png(&pixels.into())),
            wraps: Default::default(),
        };
        Arc::new(SkinMaterial {
            name: "raw_board".into(),
            roughness: 0.9,
            textures: vec![texture],
            ..SkinMaterial::plain([1.0; 3])
        })
    });
    MATERIAL.clone()
}
