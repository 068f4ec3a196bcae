//! What blows break. A thing breaks when a blow's energy is more than its toughness, and the blow then loses that much.

use super::{
    Debris, StepContext,
    collider::{Collider, ColliderKey, Owner, PieceKind},
    contacts::Contact,
    wreckage::Wreckage,
};
use crate::{
    model::Reason,
    solver::{self, Break},
};
use glam::{DVec3, Mat3, Vec3};

/// Blows of less energy than this, in joules, are not reported.
pub(crate) const LEAST_IMPACT: f32 = 50.0;
/// In m/s. A slower blow breaks nothing, unless what deals it cannot be stopped.
pub(super) const SLOWEST: f32 = 0.5;
/// In m/s. A weight that gives a frame less than this in a tick is not worth waking it for.
pub(super) const LEAST_KICK: f32 = 0.25;
/// How many times as tough a sheet is against a broad blow as against a narrow one, and edge on as face on.
pub(super) const BROAD: f32 = 3.0;
pub(super) const EDGE_ON: f32 = 8.0;
/// Likewise a timber end on, and anything that is loose, and so can give way.
const END_ON: f32 = 5.0;
const LOOSE: f32 = 4.0;
/// Likewise what stands, against a loose sheet. That spends most of the blow on bending and crushing itself.
const CRUMPLING: f32 = 5.0;
/// What is less wide than this, in metres, makes a hole and goes through it.
const NARROW: f32 = 0.5;

/// A blow, for whoever listens.
#[derive(Clone, Copy)]
pub(crate) struct Blow {
    pub tick: u64,
    /// The faster is first.
    pub pair: [ImpactSide; 2],
    pub position: DVec3,
    /// From the first into the second.
    pub normal: Vec3,
    pub speed: f32,
    pub energy: f32,
    pub broke: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct ImpactSide {
    pub key: ColliderKey,
    pub owner: Owner,
    island: u32,
}

impl ImpactSide {
    pub(super) fn of(collider: &Collider) -> Self {
        Self { key: collider.key(), owner: collider.owner, island: collider.block.island }
    }
}

/// A contact that closes in this tick.
struct Closing {
    contact: usize,
    pair: [Collider; 2],
    /// The two wholes that meet.
    wholes: [Owner; 2],
    /// The side that would break first, and at which energy.
    weaker: usize,
    toughness: f32,
}

/// What is left to do once every blow has been weighed.
#[derive(Default)]
struct PendingBreaks {
    detached: Vec<u32>,
    snapped: Vec<u32>,
    /// What has been knocked out of frames.
    freed: Vec<ColliderKey>,
}

/// A whole, as an impulse at one point finds it.
struct ImpactBody {
    inverse_mass: f32,
    inverse_inertia: Mat3,
    arm: Vec3,
    velocity: Vec3,
}

impl ImpactBody {
    fn give(&self, normal: Vec3) -> f32 {
        self.inverse_mass + (self.inverse_inertia * self.arm.cross(normal)).dot(self.arm.cross(normal))
    }
}

impl Debris {
    /// Returns the pieces that are to snap after the tick, having taken their blows whole.
    pub(super) fn weigh_blows(&mut self, contacts: &mut [Contact], context: &mut StepContext) -> Vec<u32> {
        let closing = contacts.iter().enumerate().filter_map(|(index, contact)| self.closing(index, contact, context));
        let mut closing: Vec<Closing> = closing.collect();
        closing.sort_by_cached_key(|closing| closing.wholes);
        let mut harm = PendingBreaks::default();
        // The places where two wholes meet at once share the blow, as the walls share a falling roof.
        for group in closing.chunk_by(|a, b| a.wholes == b.wholes) {
            let breakable = group.iter().map(|closing| closing.toughness).filter(|toughness| toughness.is_finite());
            let mut left: f32 = breakable.sum();
            for (number, closing) in group.iter().enumerate() {
                let blow = self.strike_once(closing, &mut contacts[closing.contact], left, context, &mut harm);
                left -= if blow.broke { closing.toughness } else { 0.0 };
                if number == 0 && !contacts[closing.contact].is_lasting {
                    self.report(blow);
                }
            }
        }
        self.wreckage.detach(&harm.detached);
        for contact in
            contacts.iter_mut().filter(|it| !harm.freed.is_empty() && matches!(it.owners[1], Owner::Frame(..)))
        {
            match self.wreckage.find(contact.keys[1]) {
                Some(piece) => contact.owners[1] = Owner::Piece(piece),
                None => contact.is_ghost |= harm.freed.contains(&contact.keys[1]),
            }
        }
        harm.snapped
    }

    /// `None` for a contact that is too gentle to break anything, or to be reported.
    fn closing(&self, index: usize, contact: &Contact, context: &StepContext) -> Option<Closing> {
        let speed = contact.closing.1;
        if contact.is_ghost || speed < SLOWEST / 10.0 {
            return None;
        }
        let masses = contact.owners.map(|owner| self.mass_of(owner, context));
        let lighter = masses[0].min(masses[1]);
        let is_unstoppable =
            contact.owners.iter().zip(masses).any(|it| matches!(it, (Owner::BodyProxy(_), f32::INFINITY)));
        if speed < SLOWEST && !is_unstoppable {
            return None;
        }
        let pair = [0, 1].map(|side| self.collider(contact.owners[side], contact.keys[side], context));
        let energy = 0.5 * lighter * speed * speed;
        if energy < LEAST_IMPACT.min(pair[0].block.toughness).min(pair[1].block.toughness) {
            return None;
        }
        let toughness = [0, 1].map(|side| self.toughness(&pair[side], &pair[1 - side], contact.manifold.normal));
        let weaker = usize::from(toughness[1] <= toughness[0]);
        let wholes = contact.owners.map(|owner| match owner {
            Owner::Piece(piece) => Owner::Piece(self.wreckage.pieces[piece as usize].cluster),
            Owner::Frame(place, _) => Owner::Frame(place, 0),
            other => other,
        });
        (energy > toughness[weaker] || !contact.is_lasting).then_some(Closing {
            contact: index,
            pair,
            wholes,
            weaker,
            toughness: toughness[weaker],
        })
    }

    pub(super) fn toughness(&self, own: &Collider, other: &Collider, normal: Vec3) -> f32 {
        let facing = (own.motion.rotation.inverse() * normal).abs();
        let shape = match own.block.kind {
            PieceKind::Sheet if facing.z < 0.5 => EDGE_ON,
            PieceKind::Sheet if !is_narrow(other, normal) => BROAD,
            PieceKind::Timber if facing.y > 0.85 => END_ON,
            _ => 1.0,
        };
        let Owner::Piece(piece) = own.owner else {
            return self.standing_toughness(own)
                * shape
                * if other.block.kind == PieceKind::Sheet { CRUMPLING } else { 1.0 };
        };
        match self.wreckage.cluster_of(piece).pieces.len() {
            _ if own.block.kind == PieceKind::Lump => f32::INFINITY,
            1 if !Wreckage::can_snap(&own.block) => f32::INFINITY,
            1 => own.block.toughness * shape * LOOSE,
            _ => own.block.toughness * shape,
        }
    }

    pub(super) fn standing_toughness(&self, own: &Collider) -> f32 {
        let is_held = matches!(own.owner, Owner::Frame(..)) && self.held.contains(&own.block.island);
        if is_held { crate::model::UNBREAKABLE } else { own.block.toughness }
    }

    /// Breaks the weaker side if the blow has more energy than `resistance`.
    fn strike_once(
        &mut self,
        closing: &Closing,
        contact: &mut Contact,
        resistance: f32,
        context: &mut StepContext,
        harm: &mut PendingBreaks,
    ) -> Blow {
        let (normal, point) = (contact.manifold.normal, usize::from(contact.closing.0));
        let arms = contact.manifold.arms(point);
        let targets = [0, 1].map(|side| self.target(&closing.pair[side], arms[side], context));
        let speed = (targets[0].velocity - targets[1].velocity).dot(normal).max(0.0);
        let mass = (targets[0].give(normal) + targets[1].give(normal)).max(1e-9).recip();
        let (energy, victim) = (0.5 * mass * speed * speed, closing.pair[closing.weaker]);
        let is_new = !harm.freed.contains(&victim.key());
        let broke = is_new && energy > resistance.max(closing.toughness);
        if broke {
            let impulse = breaking_impulse(closing.toughness, speed, mass);
            let reason = Reason::blow(impulse);
            match victim.owner {
                Owner::Piece(piece) if self.wreckage.cluster_of(piece).pieces.len() == 1 => harm.snapped.push(piece),
                Owner::Piece(piece) => harm.detached.push(piece),
                _ => {
                    let goes_through = goes_through(&closing.pair[0], &victim, normal);
                    let is_pierced = goes_through
                        && self.pierce(&victim, victim.motion.centre + arms[1].as_dvec3(), reason, context);
                    let piece = if is_pierced { None } else { self.knock_out(&victim, reason, context) };
                    harm.freed.push(victim.key());
                    contact.is_ghost = goes_through || piece.is_none();
                    // What goes through leaves the patch with the momentum that it has lost.
                    if let Some(piece) = piece.filter(|_| goes_through) {
                        let cluster = self.wreckage.pieces[piece as usize].cluster as usize;
                        let gain = (impulse / victim.block.mass).min(speed - impulse / mass);
                        self.wreckage.clusters[cluster].motion.velocity += normal * gain;
                    }
                }
            }
            if let Owner::Piece(piece) = victim.owner {
                self.wake(self.wreckage.pieces[piece as usize].cluster);
                self.record_break(context, victim.key(), victim.motion.centre, reason);
            }
            for (side, sign) in [(0, -1.0), (1, 1.0)] {
                self.push(closing.pair[side].owner, &targets[side], normal * (sign * impulse), context);
            }
        }
        let is_reversed = targets[1].velocity.length_squared() > targets[0].velocity.length_squared();
        let [a, b] = closing.pair;
        let (pair, normal) = if is_reversed { ([b, a], -normal) } else { ([a, b], normal) };
        let gap = contact.manifold.normal * contact.manifold.points()[point].gap;
        let position = if b.key() == ColliderKey::GROUND {
            a.motion.centre + (arms[0] + gap).as_dvec3()
        } else {
            b.motion.centre + arms[1].as_dvec3()
        };
        // Between two things that cannot give way, what counts is breaking one and taking it along.
        let taken_along = closing.toughness + 0.5 * victim.block.mass * speed * speed;
        let energy =
            if targets.iter().all(|target| target.inverse_mass == 0.0) { energy.min(taken_along) } else { energy };
        Blow {
            tick: context.tick,
            pair: pair.each_ref().map(ImpactSide::of),
            position,
            normal,
            speed,
            energy,
            broke: broke && victim.block.kind != PieceKind::Lump,
        }
    }

    fn target(&self, collider: &Collider, arm: Vec3, context: &StepContext) -> ImpactBody {
        let (motion, inverse_mass, inverse_inertia) = match collider.owner {
            Owner::Piece(piece) => {
                let cluster = self.wreckage.cluster_of(piece);
                (cluster.motion, cluster.mass.recip(), cluster.inverse_inertia_now())
            }
            Owner::BodyProxy(index) => {
                let proxy = &context.proxies[index as usize];
                (proxy.motion, proxy.inverse_mass, proxy.inverse_inertia)
            }
            Owner::Frame(..) | Owner::Land => (collider.motion, 0.0, Mat3::ZERO),
        };
        let arm = arm + (collider.motion.centre - motion.centre).as_vec3();
        ImpactBody { inverse_mass, inverse_inertia, arm, velocity: motion.velocity_at(arm) }
    }

    fn push(&mut self, owner: Owner, target: &ImpactBody, impulse: Vec3, context: &mut StepContext) {
        let (velocity, spin) = (impulse * target.inverse_mass, target.inverse_inertia * target.arm.cross(impulse));
        match owner {
            _ if !self.is_awake(owner, context) => {}
            Owner::Piece(piece) => {
                let cluster = self.wreckage.pieces[piece as usize].cluster as usize;
                let motion = &mut self.wreckage.clusters[cluster].motion;
                (motion.velocity, motion.spin) = (motion.velocity + velocity, motion.spin + spin);
            }
            Owner::BodyProxy(index) => context.proxies[index as usize].jolt(velocity, spin, impulse),
            Owner::Frame(..) | Owner::Land => {}
        }
    }

    /// Takes something out of its frame, and returns the piece that it becomes, if any.
    pub(super) fn knock_out(&mut self, collider: &Collider, reason: Reason, context: &mut StepContext) -> Option<u32> {
        let (islands, key, tick) = (context.structures.islands, collider.key(), context.tick);
        let Owner::Frame(place, _) = collider.owner else { unreachable!("only frames are knocked out of") };
        let Some(island) = islands.get(place as usize) else {
            return self.knock_out_component(place, key.bar()?, reason, context);
        };
        let bar = key.bar().and_then(|id| island.bar_ids.find(id, island.bars())).expect("a frame's key names its bar");
        match island.patches().panel_of[bar] {
            Some(panel) => {
                self.holes.add(island, panel as usize, key.child());
                self.record_break(context, key, collider.motion.centre, reason);
            }
            None => context.solver.edit(islands, place as usize, &mut |state| {
                context.events.splits.extend(solver::cut(island, state, bar, tick, reason));
                state.set_loose(bar);
                true
            }),
        }
        self.frames.mark_changed(place);
        context.events.shaken.push(place);
        let piece = self.wreckage.add(collider.block, [u32::MAX; 2]);
        self.wreckage.gather(&[(piece, collider.motion)], None);
        self.make_room();
        Some(piece)
    }

    /// For a break that makes no new point in a frame.
    pub(super) fn record_break(&self, context: &mut StepContext, key: ColliderKey, at: DVec3, reason: Reason) {
        context.events.tears.extend(key.bar().map(|bar| Break::at(context.tick, bar, at, reason)));
    }

    pub(super) fn report(&mut self, blow: Blow) {
        if blow.energy < LEAST_IMPACT {
            return;
        }
        let [first, second] = &blow.pair;
        for (struck, other) in [(first, second), (second, first)] {
            let is_foreign = other.island != struck.island && other.owner != Owner::Land;
            if let Some(bar) = struck.key.bar().filter(|_| is_foreign && matches!(struck.owner, Owner::Frame(..))) {
                *self.hits.entry(bar).or_default() += 1;
            }
        }
        self.blows.push(blow);
    }
}

/// What takes this much energy from a mass at this speed.
pub(super) fn breaking_impulse(toughness: f32, speed: f32, mass: f32) -> f32 {
    2.0 * toughness / (speed + (speed * speed - 2.0 * toughness / mass).max(0.0).sqrt())
}

pub(super) fn goes_through(striker: &Collider, victim: &Collider, normal: Vec3) -> bool {
    victim.block.kind == PieceKind::Sheet && is_narrow(striker, normal)
}

/// Whether something is narrow, as seen along `normal`.
fn is_narrow(collider: &Collider, normal: Vec3) -> bool {
    let along = collider.motion.rotation.inverse() * normal;
    let across = (Vec3::ONE - along * along).max(Vec3::ZERO) * collider.block.half * collider.block.half;
    collider.owner != Owner::Land && 4.0 * across.max_element() < NARROW * NARROW
}
