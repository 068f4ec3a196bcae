//! What a caller can do to debris, and to frames by way of it, between two ticks.

use super::{
    Debris, StepContext,
    cluster::Cluster,
    collider::{Collider, Owner, PieceKind},
};
use crate::{
    model::{Reason, UNBREAKABLE},
    support::bounds::Bounds,
};
use glam::{DVec3, Vec3};

/// In m/s. What a caller's blow has left over sends things off no faster than this.
const FASTEST_THROW: f32 = 100.0;

impl Debris {
    /// Frees a piece from its cluster.
    pub fn cut(&mut self, piece: u32, context: &mut StepContext) {
        if self.wreckage.cluster_of(piece).pieces.len() > 1 {
            self.break_off(&self.wreckage.collider(piece), Reason::CUT, context);
            self.follow_handling(context);
        }
    }

    /// Frees the component with this id from the assembly at `place` among the assemblies.
    pub fn cut_component(&mut self, place: usize, id: u32, context: &mut StepContext) {
        match self.wreckage.find_bar(id) {
            Some(piece) => self.cut(piece, context),
            None => {
                _ = self.knock_out_component(
                    (context.structures.islands.len() + place) as u32,
                    id,
                    Reason::CUT,
                    context,
                )
            }
        }
    }

    /// A blast. Loose things gain the velocities that `velocity_at` gives for their places, and it breaks out of the
    /// frames what it gives more energy than that can take.
    pub fn strike(
        &mut self,
        centre: DVec3,
        radius: f64,
        velocity_at: impl Fn(DVec3) -> Option<Vec3>,
        context: &mut StepContext,
    ) {
        for index in 0..self.wreckage.clusters.len() {
            let pieces = self.wreckage.clusters[index].pieces.iter().map(|&piece| self.wreckage.collider(piece));
            let impulses = pieces.filter_map(|piece| Some(velocity_at(piece.motion.centre)? * piece.block.mass));
            if let Some(impulse) = impulses.reduce(|a, b| a + b) {
                self.throw(index as u32, impulse);
            }
        }
        for (_, collider) in
            self.within(centre, radius, context).iter().filter(|(_, it)| matches!(it.owner, Owner::Frame(..)))
        {
            let Some(velocity) = velocity_at(collider.nearest(centre)) else { continue };
            let left = 0.5 * collider.block.mass * velocity.length_squared() - collider.block.toughness;
            if left > 0.0 {
                let Some(cluster) =
                    self.break_off(collider, Reason::blow(collider.block.mass * velocity.length()), context)
                else {
                    continue;
                };
                self.throw(cluster, velocity.normalize() * (2.0 * left * collider.block.mass).sqrt());
            }
        }
        self.follow_handling(context);
    }

    /// Spends `energy` on breaking what is within `radius` of a place, nearest first, and the rest on throwing that.
    pub fn punch(&mut self, at: DVec3, radius: f64, direction: Vec3, mut energy: f32, context: &mut StepContext) {
        let mut thrown = Vec::new();
        for (_, collider) in self.within(at, radius, context) {
            let is_alone =
                matches!(collider.owner, Owner::Piece(piece) if self.wreckage.cluster_of(piece).pieces.len() == 1);
            let toughness = if is_alone { 0.0 } else { collider.block.toughness };
            if toughness > energy {
                break;
            }
            let reason = Reason::blow((2.0 * energy * collider.block.mass).sqrt());
            energy -= toughness;
            thrown.extend(self.break_off(&collider, reason, context));
        }
        let mass = |&cluster: &u32| self.wreckage.clusters[cluster as usize].mass;
        let speed = (2.0 * energy / thrown.iter().map(mass).sum::<f32>()).sqrt().min(FASTEST_THROW);
        for cluster in thrown {
            self.throw(cluster, direction * (speed * self.wreckage.clusters[cluster as usize].mass));
        }
        self.follow_handling(context);
    }

    /// The timbers and patches near a place, each with its distance, nearest first.
    fn within(&mut self, at: DVec3, radius: f64, context: &StepContext) -> Vec<(f64, Collider)> {
        let bounds = Bounds { low: at - radius, high: at + radius };
        let mut near = Vec::new();
        self.frames.refresh(context.structures, context.solver);
        self.frames.find(bounds.into(), self.site(context), &mut Vec::new(), |collider| near.push(*collider));
        let is_near = |it: &&Cluster| self.wreckage.poses_of(it)[0].0.distance(at) <= radius + f64::from(it.radius);
        let clusters = self.wreckage.clusters.iter().filter(is_near);
        near.extend(clusters.flat_map(|cluster| &cluster.pieces).map(|&piece| self.wreckage.collider(piece)));
        let mut near = Vec::from_iter(near.into_iter().map(|collider| (collider.nearest(at).distance(at), collider)));
        near.retain(|(distance, it)| {
            *distance <= radius && (self.standing_toughness(it) < UNBREAKABLE || !matches!(it.owner, Owner::Frame(..)))
        });
        near.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.key().cmp(&b.1.key())));
        near
    }

    /// Frees a timber or a patch from whatever holds it, and returns its cluster, unless it crumbles.
    fn break_off(&mut self, collider: &Collider, reason: Reason, context: &mut StepContext) -> Option<u32> {
        let piece = match collider.owner {
            Owner::Piece(piece) => piece,
            _ => self.knock_out(collider, reason, context)?,
        };
        if self.wreckage.cluster_of(piece).pieces.len() > 1 && collider.block.kind != PieceKind::Lump {
            self.record_break(context, collider.key(), collider.motion.centre, reason);
            self.wake(self.wreckage.pieces[piece as usize].cluster);
            self.wreckage.detach(&[piece]);
        }
        Some(self.wreckage.pieces[piece as usize].cluster)
    }

    fn throw(&mut self, cluster: u32, impulse: Vec3) {
        self.wake(cluster);
        let cluster = &mut self.wreckage.clusters[cluster as usize];
        cluster.motion.velocity += impulse / cluster.mass;
    }

    fn follow_handling(&mut self, context: &StepContext) {
        self.take_up_newest(context.land);
        self.leave_trails();
    }
}
