//! What a windborne cluster hits: the floor, and the face of any box that its middle comes against.

use super::{
    LEAST_IMPACT,
    advance::FRICTION,
    blows::{Blow, ImpactSide, LEAST_KICK, SLOWEST, breaking_impulse, goes_through},
    cluster::Windborne,
    collider::{Collider, Motion, Owner, PieceKind, SKIN, TICK},
    faces::{ObstacleFace, WindborneBox},
    flock::{WindborneRow, vector},
    moving::EASING_SPEED,
    plane_contact::{CornerImpact, PlaneContact, Solid},
    windborne_passes::HASTE,
    windborne_step::{Event, WindborneStep},
};
use crate::{
    lanes::{ROW, Rotation, V3},
    model::Reason,
};
use glam::Vec3;

/// In m/s. A bulky cluster that sleeps passes on to the ground a blow that would give it less.
const NUDGE: f32 = 1.0;
/// It meets no more faces than this in a tick.
const MOST_FACES: usize = 4;

impl<'a> WindborneStep<'a, '_> {
    /// `faces` are those in its way, in the order that it meets them.
    pub(super) fn meet_obstacles(
        &mut self,
        row: &mut WindborneRow,
        flier: &mut WindborneBox<'a>,
        faces: &[ObstacleFace],
    ) {
        let (lane, mut last) = (flier.slot % ROW, Vec3::ZERO);
        if flier.is_near_proxy {
            self.tell(row, lane, Event::Leaves);
        }
        row.passes[lane] = if flier.is_passing { flier.passes } else { Windborne::PASSES_NOTHING };
        for (index, face) in faces.iter().enumerate().take(MOST_FACES).take_while(|(_, face)| !face.is_grazed) {
            if face.normal.dot(last) < 0.98 {
                if self.meet(row, lane, flier, face, &faces[index + 1..]) {
                    flier.screens.retain(|sheet| sheet.key() != face.of.key());
                }
                last = face.normal;
            }
        }
        // They were found in no fixed order, and each moves the piece for the next.
        flier.screens.sort_unstable_by_key(|sheet| sheet.key());
        self.screens.extend(flier.screens.iter().map(|&sheet| (lane, sheet)));
    }

    /// Returns whether it breaks that.
    fn meet(
        &mut self,
        row: &mut WindborneRow,
        lane: usize,
        &WindborneBox { axes, half, .. }: &WindborneBox,
        face: &ObstacleFace,
        others: &[ObstacleFace],
    ) -> bool {
        let (motion, other) = (row.motion(lane), face.of);
        let arm = (motion.centre - other.motion.centre).as_vec3();
        let carried = if matches!(other.owner, Owner::Piece(_)) { other.motion.velocity_at(arm) } else { Vec3::ZERO };
        let [velocity, spin, normal] =
            [motion.velocity - carried, motion.spin, face.normal].map(|it| V3::from(axes.mul_transpose_vec3(it)));
        let mut solid = Solid { half: half.into(), give: V3::load((), &row.give, lane), velocity, spin };
        let mut press = PlaneContact::new(&solid, normal, face.distance);
        let knock = press.knock(&solid);
        let breach = self.strike(row, lane, (face, others), knock, row.lying_ticks.0[lane] > 0.0);
        match breach {
            Some(impulse) => solid.take(normal, knock.arm, impulse),
            None => press.solve(&mut solid, FRICTION),
        }
        let mut velocity = axes * Vec3::from(solid.velocity);
        if breach.is_some() {
            row.passes[lane] = other.block.island;
        } else {
            // A corner that is stopped only turns the box, whose centre could then swing on through.
            let room = (face.distance - half.min_element()).max(0.0);
            velocity -= face.normal * (velocity.dot(face.normal) + room / TICK).min(0.0);
            self.ease_out(row, lane, face, press.gap, velocity);
        }
        let (mut velocity, mut spin) = (velocity + carried, axes * Vec3::from(solid.spin));
        if let (Owner::Piece(piece), None) = (other.owner, breach) {
            let share = self.push(row, lane, piece, velocity - motion.velocity);
            (velocity, spin) = (motion.velocity.lerp(velocity, share), motion.spin.lerp(spin, share));
        }
        V3::from(velocity).store(&mut row.velocity, lane);
        V3::from(spin).store(&mut row.spin, lane);
        breach.is_some()
    }

    /// Takes back to the near side each centre that other faces, or the floor, have turned aside through a standing sheet.
    pub(super) fn hold_back(&mut self, row: &mut WindborneRow) {
        for (lane, Collider { block, motion, .. }) in self.screens.drain(..) {
            let [to, from] = row.poses(lane).map(|(at, _)| motion.rotation.inverse() * (at - motion.centre).as_vec3());
            let [before, after] = [from, to].map(|at| at.z * from.z.signum() - block.half.z);
            let entry = from.lerp(to, before / (before - after).max(1e-9));
            if after < 0.0 && entry.abs().truncate().cmple(block.half.truncate() + SKIN).all() {
                let (out, velocity) = (motion.rotation * Vec3::Z * from.z.signum(), vector(&row.velocity, lane));
                V3::from(vector(&row.place, lane) + out * (SKIN / 4.0 - after)).store(&mut row.place, lane);
                V3::from(velocity - out * velocity.dot(out).min(0.0)).store(&mut row.velocity, lane);
                self.around.has_left_tile |= 1 << lane;
            }
        }
    }

    /// A bulky cluster gives way. This returns the share that then comes about of the `change` that a fixed one would make.
    fn push(&mut self, row: &WindborneRow, lane: usize, piece: u32, change: Vec3) -> f32 {
        let (other, mass) = (self.debris.wreckage.cluster_of(piece), row.shapes.mass.0[lane]);
        if mass * change.length() <= if other.is_awake { 0.0 } else { other.mass * NUDGE } {
            return 1.0;
        }
        let arm = (row.centre(lane) - other.motion.centre).as_vec3();
        let lever = arm.cross(change.normalize_or_zero());
        let share = (1.0 + mass * (other.mass.recip() + (other.inverse_inertia_now() * lever).dot(lever))).recip();
        self.tell(row, lane, Event::Pushes { piece, arm, impulse: change * (-mass * share) });
        share
    }

    fn ease_out(&mut self, row: &mut WindborneRow, lane: usize, face: &ObstacleFace, gap: f32, velocity: Vec3) {
        let way = face.normal * (-gap).clamp(0.0, (EASING_SPEED + HASTE * velocity.length()) * TICK);
        V3::from(vector(&row.place, lane) + way).store(&mut row.place, lane);
        self.around.clearance.0[lane] += way.dot(vector(&self.around.up, lane));
        if gap + velocity.dot(face.normal) * TICK < SKIN {
            if self.around.is_propped >> lane & 1 == 0 || face.normal.y > 0.5 {
                self.props[lane] = (face.of.key(), face.of.motion.centre);
            }
            self.around.is_propped |= 1 << lane;
        }
    }

    pub(super) fn hit_floor(&mut self, row: &WindborneRow, lane: usize) {
        let (up, was_lying) = (vector(&self.around.up, lane), self.around.was_lying >> lane & 1 == 1);
        let floor =
            ObstacleFace { of: &Collider::ground(), normal: up, distance: 0.0, remoteness: 0.0, is_grazed: false };
        self.strike(row, lane, (&floor, &[]), self.around.knock(lane), was_lying);
    }

    /// Weighs a blow as the solver does. The faces that it meets at once share it. If it breaks the first, this returns the speed that the cluster loses by that.
    fn strike(
        &mut self,
        row: &WindborneRow,
        lane: usize,
        (face, others): (&ObstacleFace, &[ObstacleFace]),
        knock: CornerImpact<f32>,
        is_lasting: bool,
    ) -> Option<f32> {
        let (other, out) = (face.of, face.normal);
        let (debris, speed, whole) = (self.debris, knock.speed, row.shapes.mass.0[lane]);
        let (mass, arm) = (whole * knock.mass, Vec3::from(knock.arm));
        let energy = 0.5 * mass * speed * speed;
        if speed < SLOWEST || energy < LEAST_IMPACT.min(other.block.toughness) {
            return None;
        }
        let own = self.nearest_piece(row, lane, arm);
        let toughness = [debris.toughness(&own, other, out), debris.toughness(other, &own, out)];
        let alike = others.iter().filter(|it| it.of.block.island == other.block.island && it.normal.dot(out) > 0.5);
        let shared: f32 = alike.map(|it| debris.toughness(it.of, &own, out).min(toughness[0])).sum();
        let (broke, is_stronger) = (energy > toughness[0].min(toughness[1]) + shared, toughness[1] <= toughness[0]);
        let corner = row.poses(lane)[1].0 + (Rotation::get(&row.rotation_before, lane) * arm).as_dvec3();
        let position = match other.owner {
            Owner::Land if other.key().wall_index().is_none() => self.context.land.above_ground(corner.with_y(0.0)),
            _ => other.nearest(corner),
        };
        if !is_lasting {
            let (pair, tick) = ([ImpactSide::of(&own), ImpactSide::of(other)], self.context.tick);
            let broke = broke && !(is_stronger && other.block.kind == PieceKind::Lump);
            let blow = Blow { tick, pair, position, normal: -out, speed, energy, broke };
            self.report.blows.push((row.clusters[lane], blow));
        }
        if !(broke && is_stronger) {
            match (own.owner, other.owner) {
                (Owner::Piece(piece), _) if broke => self.tell(
                    row,
                    lane,
                    Event::Breaks(piece, Reason::blow(breaking_impulse(toughness[0], speed, mass))),
                ),
                (_, Owner::Frame(place, _)) if self.context.structures.assembly(place).is_none() => {
                    let kick = (mass * speed / other.block.mass).min(speed);
                    (kick > LEAST_KICK)
                        .then(|| self.tell(row, lane, Event::Shakes(place as usize, other.key(), -out * kick)));
                }
                _ => {}
            }
            return None;
        }
        let (goes_through, breaking) = (goes_through(&own, other, out), breaking_impulse(toughness[1], speed, mass));
        let left = speed - breaking / mass;
        // What it does not go through, it takes along.
        let impulse = breaking + if goes_through { 0.0 } else { left / (mass.recip() + other.block.mass.recip()) };
        let velocity = -out * (impulse / other.block.mass).min(left);
        self.tell(
            row,
            lane,
            Event::Smashes {
                victim: Box::new(*other),
                at: position,
                goes_through,
                velocity,
                reason: Reason::blow(breaking),
            },
        );
        Some(impulse / whole)
    }

    /// `arm` is in the cluster's axes.
    fn nearest_piece(&self, row: &WindborneRow, lane: usize, arm: Vec3) -> Collider {
        let (wreckage, (centre, rotation)) = (&self.debris.wreckage, row.poses(lane)[1]);
        let pieces =
            wreckage.clusters[row.clusters[lane] as usize].pieces.iter().map(|&it| (it, &wreckage.pieces[it as usize]));
        let nearest =
            pieces.min_by(|a, b| a.1.centre.distance_squared(arm).total_cmp(&b.1.centre.distance_squared(arm)));
        let (piece, own) = nearest.expect("a cluster has a piece");
        let motion = Motion { centre, rotation: rotation * own.rotation, ..Motion::default() };
        Collider { owner: Owner::Piece(piece), block: own.block, motion, swing: 0.0 }
    }
}
