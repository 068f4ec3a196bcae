//! A primitive's vertices as its morph targets and its skin pose them, before any animation.

use glam::{DMat4, DVec3};

use super::{
    data::Data,
    document::{Primitive, Skin, damaged, entry},
};
use crate::{Result, import::mesh::poly_mesh::check_count};

#[derive(Default)]
pub(super) struct Pose<'a> {
    pub morph_weights: &'a [f64],
    /// For each joint of a skin, from the mesh into the scene.
    pub joints: Vec<DMat4>,
}

/// `transforms` are those of the nodes.
pub(super) fn joints(skin: &Skin, transforms: &[Option<DMat4>], data: &Data) -> Result<Vec<DMat4>> {
    let binds = data.optional::<16>(skin.inverse_bind_matrices)?;
    let joint = |(place, &node): (usize, &usize)| {
        let bind = binds.get(place).map_or(DMat4::IDENTITY, DMat4::from_cols_array);
        Ok(entry(transforms, "node", node)?.unwrap_or_default() * bind)
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

impl Pose<'_> {
    pub fn is_skinned(&self, primitive: &Primitive) -> bool {
        !self.joints.is_empty() && primitive.attributes.contains_key("JOINTS_0")
    }

    pub fn vertices(&self, primitive: &Primitive, data: &Data) -> Result<Vec<DVec3>> {
        let read = |accessor: Option<&usize>| data.optional::<3>(accessor.copied());
        let mut vertices = Vec::from_iter(read(primitive.attributes.get("POSITION"))?.into_iter().map(DVec3::from));
        let targets = primitive.targets.iter().zip(self.morph_weights).filter(|&(_, &weight)| weight != 0.0);
        check_count(vertices.len() * (targets.clone().count() + primitive.attributes.len()) / 10)?;
        for (target, weight) in targets {
            let moves = read(target.get("POSITION"))?;
            vertices.iter_mut().zip(moves).for_each(|(at, by)| *at += DVec3::from(by) * weight);
        }
        if self.is_skinned(primitive) {
            self.skin(primitive, data, &mut vertices)?;
        }
        Ok(vertices)
    }

    fn skin(&self, primitive: &Primitive, data: &Data, vertices: &mut [DVec3]) -> Result<()> {
        let mut sums = vec![(DVec3::ZERO, 0.0); vertices.len()];
        let named = |name: &str, set: usize| primitive.attributes.get(&format!("{name}_{set}")).copied();
        for (set, joints) in (0..).map_while(|set| Some((set, named("JOINTS", set)?))) {
            let influences = data.read::<4>(joints)?.into_iter().zip(data.shares::<4>(named("WEIGHTS", set))?);
            for ((joints, weights), (&at, (sum, total))) in influences.zip(vertices.iter().zip(&mut sums)) {
                for (joint, weight) in joints.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0) {
                    let lack = || damaged(format!("a vertex follows joint {joint}, which its skin lacks"));
                    *sum += self.joints.get(joint as usize).ok_or_else(lack)?.transform_point3(at) * weight;
                    *total += weight;
                }
            }
        }
        for (at, (sum, total)) in vertices.iter_mut().zip(sums) {
            *at = if total > 0.0 { sum / total } else { self.joints[0].transform_point3(*at) };
        }
        Ok(())
    }
}
