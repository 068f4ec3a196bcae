//! What a windborne cluster hits: the floor, and the face of any box that its middle comes against.

use super::{
    LEAST_IMPACT,
    aabb_tree::Aabb,
    advance::FRICTION,
    blows::{Blow, ImpactSide, LEAST_KICK, SLOWEST, breaking_impulse, goes_through},
    cluster::Windborne,
    collider::{Collider, Motion, Owner, PieceKind, SKIN, TICK},
    flock::{WindborneRow, vector},
    moving::EASING_SPEED,
    plane_contact::{CornerImpact, PlaneContact, Solid},
    sleepers::RestState,
    windborne_passes::HASTE,
    windborne_step::{Event, WindborneStep},
};
use crate::{
    lanes::{Rotation, V3, prefetch},
    model::Reason,
    support::bounds::Bounds,
};
use glam::{Mat3, Vec3};
use smallvec::SmallVec;

/// A cluster hits a face that this share of its half width overlaps. Only its centre counts on one that faces up, or it
/// would seem to hang in the air.
const MIDDLE: f32 = 0.5;
/// In metres: a face that is only grazed counts as so much further, which puts it after all others.
const GRAZING: f32 = 100.0;
/// In m/s. A bulky cluster that sleeps passes on to the ground a blow that would give it less.
const NUDGE: f32 = 1.0;
/// In metres: about the furthest that what it meets in a tick can turn its centre aside.
const SWERVE: f32 = 0.4;
/// It meets no more faces than this in a tick.
const MOST_FACES: usize = 4;

pub(super) struct ObstacleFace<'a> {
    of: &'a Collider,
    /// Out of it.
    normal: Vec3,
    /// To the cluster's centre.
    distance: f32,
    /// Of two faces, the one with the lower is met first.
    remoteness: f32,
    /// Whether only the edge of the cluster meets it. It then takes its share of a blow, and does no more.
    is_grazed: bool,
}

/// What a cluster may be near, by its tile.
pub(super) struct NearbyObstacles<'a> {
    /// `None` if it reaches past what that knows.
    pub frames: Option<&'a [(Aabb, u32)]>,
    /// Frames or walls, bulky clusters that sleep, and visitors.
    pub may_stand: bool,
    pub may_sleep: bool,
    pub may_pass: bool,
}

/// A cluster as one box.
struct WindborneBox<'a> {
    motion: Motion,
    axes: Mat3,
    half: Vec3,
    /// Around all that it may touch, from its centre.
    reach: [Vec3; 2],
    passes: u32,
    is_passing: bool,
    /// The standing sheets that its centre is close in front of.
    screens: SmallVec<[&'a Collider; 4]>,
}

impl<'a> WindborneBox<'a> {
    /// `may_pass` tells whether its centre may go through a sheet.
    fn face_of(&mut self, other: &'a Collider, may_pass: impl Fn(&Collider) -> bool) -> Option<ObstacleFace<'a>> {
        let (axes, half) = (Mat3::from_quat(other.motion.rotation), other.block.half);
        let (offset, extent) = ((self.motion.centre - other.motion.centre).as_vec3(), axes.abs() * half);
        let (at, width) = (axes.mul_transpose_vec3(offset), (axes.transpose() * self.axes).abs() * self.half);
        let travel = axes.mul_transpose_vec3(self.motion.velocity * TICK - other.travel());
        let (outside, side) = (at.abs() - half, Vec3::ONE.copysign(at));
        let (gaps, closing) = (outside - width, -travel * side);
        // Most are ruled out here, with one branch.
        let is_in_reach = (offset + self.reach[0]).cmple(extent) & (offset + self.reach[1]).cmpge(-extent);
        if (is_in_reach & (gaps.cmplt(Vec3::splat(SKIN)) | gaps.cmplt(closing))).bitmask() != 7 {
            return None;
        }
        let is_before_sheet = other.block.kind == PieceKind::Sheet
            && matches!(other.owner, Owner::Frame(..))
            && outside.z > 0.0
            && outside.z < closing.z.max(0.0) + SWERVE
            && outside.truncate().cmplt(travel.truncate().abs() + SWERVE).all()
            && !may_pass(other);
        self.screens.extend(is_before_sheet.then_some(other));
        if other.block.island == self.passes && gaps.cmplt(Vec3::splat(SKIN / 4.0)).all() {
            self.is_passing = true;
            let is_heading_in = is_before_sheet && outside.z < closing.z && outside.truncate().max_element() < 0.0;
            if !is_heading_in {
                return None;
            }
        }
        let (mut best, nearest) = (None::<(f32, ObstacleFace)>, outside.max_position());
        for (axis, own) in Vec3::AXES.into_iter().enumerate() {
            let [gap, distance] = [gaps, outside].map(|it| it.dot(own));
            if distance > 0.0 || axis == nearest {
                let (normal, share) = (axes * (own * side), if gap < SKIN { 0.0 } else { gap / closing.dot(own) });
                let aside = ((at + travel * share).abs() - half) * (Vec3::ONE - own);
                let is_on = aside.cmple(width * if normal.y > 0.5 { 0.0 } else { MIDDLE }).bitmask() == 7;
                let rank = if is_on { gap } else { gap - GRAZING };
                if best.as_ref().is_none_or(|best| rank > best.0) {
                    let remoteness = gap + MIDDLE * aside.max_element() + if is_on { 0.0 } else { GRAZING };
                    best = Some((rank, ObstacleFace { of: other, normal, distance, remoteness, is_grazed: !is_on }));
                }
            }
        }
        best.map(|(_, face)| face)
    }
}

impl<'a> WindborneStep<'a, '_> {
    #[inline(never)]
    pub(super) fn meet_obstacles(&mut self, row: &mut WindborneRow, lane: usize, prospect: NearbyObstacles) {
        let (motion, reach) = (row.motion(lane), self.around.reach.each_ref().map(|lines| vector(lines, lane)));
        let (axes, half) = (Mat3::from_quat(motion.rotation), vector(&row.shapes.half, lane));
        let mut flier = WindborneBox {
            motion,
            axes,
            half,
            reach,
            passes: row.passes[lane],
            is_passing: false,
            screens: SmallVec::new(),
        };
        if self.find_faces(&mut flier, prospect) {
            self.tell(row, lane, Event::Leaves);
        }
        row.passes[lane] = if flier.is_passing { flier.passes } else { Windborne::PASSES_NOTHING };
        let (mut faces, mut last) = (std::mem::take(&mut self.faces), Vec3::ZERO);
        faces.sort_unstable_by(|a, b| a.remoteness.total_cmp(&b.remoteness).then(a.of.key().cmp(&b.of.key())));
        for (index, face) in faces.iter().enumerate().take(MOST_FACES).take_while(|(_, face)| !face.is_grazed) {
            if face.normal.dot(last) < 0.98 {
                if self.meet(row, lane, &flier, face, &faces[index + 1..]) {
                    flier.screens.retain(|sheet| sheet.key() != face.of.key());
                }
                last = face.normal;
            }
        }
        // They were found in no fixed order, and each moves the piece for the next.
        flier.screens.sort_unstable_by_key(|sheet| sheet.key());
        self.screens.extend(flier.screens.into_iter().map(|sheet| (lane, sheet)));
        faces.clear();
        self.faces = faces;
    }

    /// Returns whether a proxy is near.
    fn find_faces(
        &mut self,
        flier: &mut WindborneBox<'a>,
        NearbyObstacles { frames, may_stand, may_sleep, may_pass }: NearbyObstacles,
    ) -> bool {
        let (method, Self { debris, context, bulk, found, faces, .. }) = (self.context.structures.method, self);
        let [low, high] = flier.reach.map(|side| flier.motion.centre + side.as_dvec3());
        let (bounds, has_contacts) = (Bounds { low, high }, context.structures.scene.has_contacts());
        let mut near = SmallVec::<[&Collider; 32]>::new();
        let mut meet = |other: &'a Collider| {
            prefetch(other);
            near.push(other);
        };
        if may_stand {
            debris.walls.tree.find(bounds.into(), method, found);
            found.drain(..).for_each(|wall| meet(&debris.walls.colliders[wall as usize]));
        }
        for &(_, place) in frames.into_iter().flatten().filter(|(own, _)| may_stand && own.overlaps(bounds.into())) {
            debris.frames.find_in(place, bounds.into(), debris.site(context), found, &mut meet);
        }
        if frames.is_none() && has_contacts {
            debris.frames.find(bounds.into(), debris.site(context), found, &mut meet);
        }
        if may_sleep && has_contacts {
            debris.sleepers.find(bounds, &debris.tiles, method, found, |sleeper| {
                (sleeper.repose == RestState::Bulky).then(|| meet(&debris.colliders[sleeper.piece as usize]));
            });
        }
        if may_pass {
            bulk.find(bounds.into(), method, found);
            found.drain(..).for_each(|piece| meet(&debris.colliders[piece as usize]));
            debris.visitors.proxies.find(bounds.into(), method, found);
        }
        faces
            .extend(near.into_iter().filter_map(|other| flier.face_of(other, |sheet| debris.has_hole(sheet, context))));
        found.drain(..).next().is_some()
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
            self.tell(row, lane, Event::Blow(Blow { tick, pair, position, normal: -out, speed, energy, broke }));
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
