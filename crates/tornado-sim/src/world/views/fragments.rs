//! Views of debris, and of the bars and faces that it carries.

use super::{Bar, ColliderInfo, Face};
use crate::{
    debris::{ColliderKey, PieceKind, Pose, patch_key},
    model::{Island, PatchFace, Role},
    solver::State,
    world::World,
};
use glam::{DVec3, Quat, Vec3};

/// The back and the edges of a torn sheet, in sRGB.
const RAW_BOARD: [f32; 3] = [0.72, 0.6, 0.42];

/// In metres: how far apart two ends of one joint must be to have parted.
const PARTED: f32 = 0.3;

/// Names a timber, or a patch of a panel, for as long as its world lasts. It keeps its id when it comes loose. When a
/// timber snaps, or a bar falls into the timbers that it stood for, those get ids of their own. The number's bits have no promised meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FragmentId(pub u64);

impl FragmentId {
    /// The id of the bar that it is or came from. For a patch, that of its panel's first fastener.
    pub fn bar(self) -> u32 {
        (self.0 >> 8) as u32
    }
}

/// A timber, a patch of a panel or a [`Component`](crate::Component) that has come loose, as it is now. It is a rigid box.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fragment {
    /// Its id.
    pub id: FragmentId,
    /// Its building, part and material.
    pub collider: ColliderInfo,
    /// Its centre, in metres.
    pub position: [f64; 3],
    /// Where that was a tick ago.
    pub previous: [f64; 3],
    /// A quaternion, as `[x, y, z, w]`. A timber lies along its own y axis, and a patch faces along its z axis.
    pub rotation: [f32; 4],
    /// How it was turned a tick ago.
    pub previous_rotation: [f32; 4],
    /// Its sides, in metres.
    pub extents: [f32; 3],
    /// Its velocity, in m/s.
    pub velocity: [f32; 3],
    /// Its angular velocity about the world's axes, in radians a second.
    pub spin: [f32; 3],
    /// Its mass, in kilograms.
    pub mass: f32,
    /// The colour of its box: sRGB, from 0 to 1. A patch's outer side is among [`World::faces`].
    pub colour: [f32; 3],
    /// Whether to draw its box. If not, a [`Bar`] or a [`Face`] shows it already.
    pub drawn: bool,
    /// How many fragments are joined into one rigid body with it, itself included.
    pub cluster_size: u32,
    /// Whether it is being stepped.
    pub awake: bool,
}

impl Fragment {
    /// Its centre and rotation `fraction` of the way from the previous tick to this one.
    pub fn pose_at(&self, fraction: f32) -> ([f64; 3], [f32; 4]) {
        let position = DVec3::from(self.previous).lerp(self.position.into(), fraction.into());
        let rotation = Quat::from_array(self.previous_rotation).lerp(Quat::from_array(self.rotation), fraction);
        (position.into(), rotation.into())
    }
}

fn placed((centre, rotation): Pose, offset: Vec3) -> [f64; 3] {
    (centre + (rotation * offset).as_dvec3()).into()
}

impl World {
    /// Every loose fragment. Bars and panels make none without [contacts](crate::Scene::has_contacts).
    pub fn fragments(&self) -> impl ExactSizeIterator<Item = Fragment> {
        (0..self.debris.wreckage.pieces.len() as u32).map(|piece| self.view_fragment(piece))
    }

    /// Those of islands that no bar or face shows.
    pub(super) fn drawn_fragments(&self) -> impl Iterator<Item = Fragment> {
        let pieces = (0..).zip(&self.debris.wreckage.pieces).take_while(|_| !self.model.islands.is_empty());
        let own = pieces.filter(|(_, piece)| self.model.find_component(piece.block.island).is_none());
        own.map(|(piece, _)| self.view_fragment(piece)).filter(|fragment| fragment.drawn)
    }

    /// The fragment with this id, if it is loose.
    pub fn fragment(&self, id: FragmentId) -> Option<Fragment> {
        self.debris.wreckage.find(ColliderKey(id.0)).map(|piece| self.view_fragment(piece))
    }

    fn view_fragment(&self, piece: u32) -> Fragment {
        let wreckage = &self.debris.wreckage;
        let (own, before, cluster) = (wreckage.collider(piece), wreckage.poses(piece)[1], wreckage.cluster_of(piece));
        let (id, collider) = (FragmentId(own.key().0), self.collider_info(own.key(), true));
        let material = collider.material.and_then(|id| self.scene.material(id));
        let component = self
            .model
            .find_component(id.bar())
            .map(|(place, it)| &self.model.assemblies[place].layout().components[it]);
        let is_second_half = component.is_some() && own.block.kind == PieceKind::Timber && own.key().child() > 2;
        let drawn = is_second_half
            || self.model.find_bar(id.bar()).is_some_and(|(place, bar)| {
                let island = &self.model.islands[place];
                match island.patches().panel_of[bar].filter(|_| own.block.kind == PieceKind::Sheet) {
                    Some(panel) => island.patches().of(panel as usize)[0].is_exact,
                    None => island.role(bar) == Role::Bare && own.key().child() > 2,
                }
            });
        Fragment {
            id,
            collider,
            position: own.motion.centre.into(),
            previous: before.0.into(),
            rotation: own.motion.rotation.into(),
            previous_rotation: before.1.into(),
            extents: (2.0 * own.block.half).into(),
            velocity: own.motion.velocity.into(),
            spin: own.motion.spin.into(),
            mass: own.block.mass,
            colour: component
                .map(|it| it.look.colour)
                .or(material.map(|it| it.colour.map(|part| part as f32)))
                .unwrap_or(RAW_BOARD),
            drawn,
            cluster_size: cluster.pieces.len() as u32,
            awake: cluster.is_awake,
        }
    }

    /// The piece that carries a loose bar, and the bar's ends in that piece's axes.
    fn carrier(&self, island: &Island, bar: usize) -> Option<(u32, [Vec3; 2])> {
        let (wreckage, patches, ends) = (&self.debris.wreckage, island.patches(), island.topology.ends[bar]);
        let Some(index) = patches.panel_of[bar] else {
            // A hidden bar that is no panel's shrinks onto the end of a timber.
            let (timber, end) =
                patches.stand_ins[bar].map_or((bar, None), |(timber, end)| (timber as usize, Some(end)));
            let piece = wreckage.find_bar(island.bar_ids.get(timber))?;
            let half = Vec3::Y * wreckage.pieces[piece as usize].block.half.y;
            return Some((piece, [0, 1].map(|own| [-half, half][usize::from(end.unwrap_or(own))])));
        };
        let (panel, own) = (&island.dynamics.mechanics()?.panels[index as usize], patches.of(index as usize));
        let patch = &own[bar % own.len()];
        let (centre, rotation) = patch.pose(&panel.axes(|point| island.start[point]));
        let local = ends.map(|end| rotation.inverse() * (island.start[end as usize] - centre.as_vec3()));
        Some((wreckage.find(patch_key(island, panel, patch))?, local))
    }

    /// Moves the bars in a copy of an island's state to where their pieces are. Those that have parted get their own points.
    pub(super) fn follow_pieces(&self, island: &Island, state: &mut State) {
        if self.debris.trail(island.id()).is_none() {
            return;
        }
        let mut is_moved = vec![false; state.points.len()];
        for bar in 0..island.bars() {
            let Some((piece, ends)) = self.carrier(island, bar) else { continue };
            for (end, offset) in ends.into_iter().enumerate() {
                let now = (DVec3::from(placed(self.debris.wreckage.poses(piece)[0], offset))
                    - island.to_world(Vec3::ZERO))
                .as_vec3();
                let (mut point, is_loose) = (state.bars[bar].ends[end] as usize, state.bars[bar].is_loose);
                if !is_loose
                    || std::mem::replace(&mut is_moved[point], true) && state.points[point].now.distance(now) > PARTED
                {
                    state.split(island, bar, end);
                    point = state.points.len() - 1;
                }
                state.points[point].now = now;
            }
        }
    }

    /// Takes the view of a loose bar from where it left its frame to where its piece is.
    pub(super) fn follow_piece(&self, island: &Island, bar: usize, view: &mut Bar) {
        let Some((piece, ends)) = self.carrier(island, bar) else { return };
        let (block, cluster) =
            (self.debris.wreckage.pieces[piece as usize].block, self.debris.wreckage.cluster_of(piece));
        [view.ends, view.previous] = self.debris.wreckage.poses(piece).map(|pose| ends.map(|end| placed(pose, end)));
        view.floors = [0, 1].map(|end| self.floor_under(view.previous[end], view.ends[end]));
        view.awake = cluster.is_awake;
        if block.key.bar() == Some(view.id) && block.kind == PieceKind::Timber {
            view.thickness = if block.key.child() > 0 { 2.0 * block.half.x } else { view.thickness };
            view.split = view.split.map(|split| split || cluster.pieces.len() == 1 && island.bars() > 1);
        }
    }

    pub(super) fn view_skin(&self, place: usize, skin: &PatchFace) -> Face {
        let island = &self.model.islands[place];
        let mut face = self.view_face(place, &skin.triangle);
        let on_piece = skin.patch.zip(island.dynamics.mechanics()).and_then(|((patch, corners), mechanics)| {
            let patch = &island.patches().patches[patch as usize];
            let key = patch_key(island, &mechanics.panels[patch.panel as usize], patch);
            Some((self.debris.wreckage.find(key)?, corners))
        });
        if let Some((piece, corners)) = on_piece {
            [face.corners, face.previous] =
                self.debris.wreckage.poses(piece).map(|pose| corners.map(|corner| placed(pose, corner)));
            face.floors = [0, 1, 2].map(|corner| self.floor_under(face.previous[corner], face.corners[corner]));
            face.loose = true;
            face.bar.awake |= self.debris.wreckage.cluster_of(piece).is_awake;
        }
        face
    }
}
