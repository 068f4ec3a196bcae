//! The impulses that contacts pass on to what stands.

use super::blows::{BROAD, EDGE_ON, LEAST_KICK, SLOWEST};
use super::{
    Debris, StepContext,
    collider::{ColliderKey, Owner, TICK},
    contacts::Contact,
};
use crate::{
    model::{Cause, Reason},
    solver::{self},
};
use glam::Vec3;

/// In newtons for each joule of its toughness: the force that crushes what stands, in a blow and under the steady push of weight or wind.
const CRUSHING: [f32; 2] = [50.0, 400.0];

impl Debris {
    /// The most impulse that a contact can take in some time. A frame stops a piece whose blow it has stood, but not the car
    /// behind that piece.
    pub(super) fn bearable(&self, contact: &Contact, seconds: f32) -> f32 {
        let [Owner::Piece(piece), Owner::Frame(place, number)] = contact.owners else { return f32::MAX };
        let own = self.wreckage.cluster_of(piece).mass * (1.0 + 1.5 * contact.closing.1.max(0.0));
        let outrunning =
            self.colliders[piece as usize].motion.velocity.length() - self.loads[piece as usize].wind_speed;
        let is_steady = contact.is_lasting && outrunning < SLOWEST;
        (own + CRUSHING[usize::from(is_steady)]
            * self.standing_toughness(self.frames.collider(place, number))
            * seconds)
            .min(f32::MAX)
    }

    /// Passes the tick's impulses on to the frames that took them. A steady push that is too much breaks them.
    pub(super) fn load_frames(&mut self, contacts: &[Contact], context: &mut StepContext) {
        let mut kicks = Vec::new();
        for contact in contacts.iter().filter(|contact| contact.total != Vec3::ZERO) {
            let Owner::Frame(place, number) = contact.owners[1] else { continue };
            let (struck, speed) = (*self.frames.collider(place, number), contact.closing.1);
            let is_face_on = (struck.motion.rotation.inverse() * contact.manifold.normal).z.abs() > 0.5;
            let hold = struck.block.hold * if is_face_on { BROAD } else { BROAD * EDGE_ON };
            let push = contact.total.length();
            let is_crushed = contact.is_lasting && push > hold * TICK || push > self.bearable(contact, 0.9 * TICK);
            if is_crushed && self.wreckage.find(struck.key()).is_none() {
                let cause = if contact.is_lasting { Cause::Compression } else { Cause::Blow };
                self.knock_out(&struck, Reason { cause, ..Reason::blow(push) }, context);
            } else if speed > LEAST_KICK && context.structures.assembly(place).is_none() {
                // It cannot be sent on faster than it was hit.
                kicks.push((
                    place as usize,
                    struck.key(),
                    (-contact.total / struck.block.mass).clamp_length_max(speed),
                ));
            }
        }
        shake(kicks, context);
    }
}

/// An island's place, a part of it, and a velocity to give that.
pub(super) type Kick = (usize, ColliderKey, Vec3);

pub(super) fn shake(mut kicks: Vec<Kick>, context: &mut StepContext) {
    kicks.retain(|(_, _, kick)| kick.length() > LEAST_KICK);
    kicks.sort_by_key(|&(place, key, _)| (place, key));
    kicks.dedup_by_key(|&mut (_, key, _)| key);
    for same in kicks.chunk_by(|a, b| a.0 == b.0) {
        let island = &context.structures.islands[same[0].0];
        context.solver.edit(context.structures.islands, same[0].0, &mut |state| {
            for &(_, key, kick) in same {
                let Some(bar) = key.bar().and_then(|id| island.bar_ids.find(id, island.bars())) else { continue };
                solver::kick(island, state, bar, kick);
            }
            true
        });
    }
}
