//! What the air does to the clusters that are solved.

use super::{
    Debris, LANDED, STORM, StepContext,
    collider::{PieceKind, PieceProperties, TICK},
    picked,
    shelter::Shelter,
    windborne_passes::PEELING,
};
use crate::model::{Cause, Reason};

/// Fewer pieces than this are not worth handing to another thread.
const LEAST_RUN: usize = 48;

impl Debris {
    /// Finds where each solved piece is, and the air's load on it.
    pub(super) fn find_loads(&mut self, context: &StepContext) {
        let (Self { wreckage, colliders, loads, frames, conditions, .. }, air, structures) =
            (self, context.air(), context.structures);
        let mut pieces = Vec::from_iter(wreckage.solved().flat_map(|cluster| &cluster.pieces).copied());
        pieces.sort_unstable();
        let mut own = Vec::from_iter(pieces.iter().zip(picked(colliders, &pieces).zip(picked(loads, &pieces))));
        let mut runs = Vec::from_iter(own.chunks_mut(structures.workers.run_length(pieces.len()).max(LEAST_RUN)));
        structures.workers.for_each(&mut runs, |run| {
            let placed = run.iter_mut().map(|(piece, (collider, load))| {
                **collider = wreckage.collider(**piece);
                (&**collider, wreckage.cluster_of(**piece).pieces.len() > 1, &mut **load)
            });
            air.blow(&mut Shelter::new(structures, frames, conditions), placed);
        });
    }

    /// Tears off the joined pieces that their loads are too much for, and finds which lone ones fly.
    pub(super) fn tear_and_throw(&mut self, context: &mut StepContext) {
        let mut torn = Vec::new();
        for &cluster in &self.wreckage.solved {
            let cluster = &mut self.wreckage.clusters[cluster as usize];
            let kept = (1.0 - cluster.motion.velocity.length() * (TICK / PEELING)).max(0.0);
            for &piece in cluster.pieces.iter().filter(|&&piece| self.colliders[piece as usize].block.suction > 0.0) {
                let suction = &mut self.wreckage.pieces[piece as usize].block.suction;
                *suction = if *suction > 0.05 { *suction * kept } else { 0.0 };
            }
            if let [piece] = cluster.pieces[..] {
                let is_thrown = cluster.is_flying || self.loads[piece as usize].wind_speed > STORM;
                cluster.is_flying = is_thrown && cluster.motion.velocity.length_squared() > LANDED * LANDED;
            } else {
                let is_torn = |piece: usize| {
                    let PieceProperties { hold, kind, .. } = self.colliders[piece].block;
                    self.loads[piece].force.length() > hold && kind != PieceKind::Lump
                };
                torn.extend(cluster.pieces.iter().filter(|&&piece| is_torn(piece as usize)));
            }
        }
        for (piece, load) in torn.iter().map(|&piece| (&self.colliders[piece as usize], &self.loads[piece as usize])) {
            let reason = Reason { cause: Cause::Drag, force: load.force.length() };
            self.record_break(context, piece.key(), piece.motion.centre, reason);
        }
        self.wreckage.detach(&torn);
    }
}
