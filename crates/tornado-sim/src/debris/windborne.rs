//! Which clusters a storm takes from the solver into the flock, and what comes of their flight.
//!
//! A storm keeps tens of thousands of pieces on the move, and the solver's contacts among them would take nearly all of the
//! time. So there they pass through one another, and heap up as a field of depths.

use super::{
    Debris, LANDED, STORM, StepContext,
    aabb_tree::{Aabb, AabbTree},
    air::{AeroShape, GROUND_LAYER},
    cells::Cells,
    cluster::{Cluster, WIDEST, Windborne},
    collider::{Collider, ColliderKey, Owner, TICK},
    contacts::CachedContact,
    flock::{shape_of, tearing_pressure},
    frame_loads::{Kick, shake},
    moving::FASTEST,
    rest::WEAK_GRAVITY,
    survey::berths,
    tiles::SIDE,
    windborne_step::{BATCH, Event, Flight, Report},
};
use crate::{
    lanes::ROW,
    model::{Cause, Reason},
    support::bounds::Bounds,
    wind::{self, WindField},
};
use glam::{DVec3, Vec3, Vec3Swizzles};

/// Nothing is windborne so many metres from zero, where single precision cannot count tiles.
pub(super) const FURTHEST: f64 = 1e8;

impl Debris {
    /// The size of the flock, as a share of what it should be at the most.
    pub(super) fn crowding(&self, context: &StepContext) -> f32 {
        context.structures.scene.solver.max_debris.map_or(0.0, |most| self.wreckage.flock.count as f32 / most as f32)
    }

    /// Moves into the flock each cluster that a storm has, and that can do without the solver.
    pub(super) fn launch(&mut self, context: &StepContext) {
        let is_allowed =
            context.structures.scene.solver.exact_debris != Some(true) && context.gravity().length() >= WEAK_GRAVITY;
        let is_stormy = is_allowed && context.winds.iter().any(WindField::drags);
        let is_in_storm = |&cluster: &u32| {
            let cluster @ Cluster { motion, .. } = &self.wreckage.clusters[cluster as usize];
            let is_fit = !cluster.is_bulky && (!cluster.is_thick() || motion.velocity.length() > LANDED);
            let place = || motion.centre.with_y(context.land.altitude(motion.centre).max(GROUND_LAYER.into()));
            is_fit
                && motion.centre.abs().max_element() < FURTHEST
                && wind::flow_at(context.winds, place()).length() > STORM
        };
        let caught = Vec::from_iter(self.wreckage.solved.iter().copied().take_while(|_| is_stormy).filter(is_in_storm));
        if !caught.is_empty() || self.wreckage.flock.count > 0 {
            self.visitors.proxies.rebuild(berths(context).map(Aabb::from).zip(0..), context.structures.method);
        }
        let mut found = Vec::new();
        for cluster in caught {
            let own = &self.wreckage.clusters[cluster as usize];
            self.visitors.proxies.find(own.bounds().into(), context.structures.method, &mut found);
            if found.drain(..).next().is_none() && !self.bears_sleepers(own) {
                self.take_off(cluster);
            }
        }
        self.wreckage.tidy();
    }

    /// Only the solver would tell those that it has gone.
    fn bears_sleepers(&self, cluster: &Cluster) -> bool {
        let is_settled = |other: &Cluster| !other.is_awake && other.windborne.is_none();
        let touches = cluster.pieces.iter().flat_map(|&piece| &self.wreckage.pieces[piece as usize].touches);
        touches
            .filter_map(|touch| self.wreckage.find(touch.other))
            .any(|other| is_settled(self.wreckage.cluster_of(other)))
    }

    fn take_off(&mut self, number: u32) {
        let (cluster, pieces) = (&mut self.wreckage.clusters[number as usize], &mut self.wreckage.pieces);
        let mut own = Windborne {
            passes: Windborne::PASSES_NOTHING,
            suction: shape_of(cluster, pieces).0.suction,
            wind: Vec3::ZERO,
        };
        for &piece in &cluster.pieces {
            let piece = &mut pieces[piece as usize];
            if std::mem::take(&mut piece.is_fresh) || piece.touches.iter().any(|touch| touch.is_ghost) {
                own.passes = piece.block.island;
            }
            piece.block.suction = 0.0;
        }
        (cluster.windborne, cluster.is_flying, cluster.calm_ticks) = (Some(own), false, 0);
        self.join_flock(number);
    }

    pub(super) fn join_flock(&mut self, number: u32) {
        let (cluster, pieces) = (&mut self.wreckage.clusters[number as usize], &mut self.wreckage.pieces);
        cluster.pieces.iter().for_each(|&piece| pieces[piece as usize].touches = Vec::new());
        self.wreckage.flock.add(number, cluster, pieces, &mut self.tiles);
        self.follow_stray(number).fliers += 1;
    }

    pub(super) fn leave_flock(&mut self, number: u32) {
        self.wreckage.flock.remove(number, &mut self.wreckage.clusters);
        self.clock += 1;
        self.leave_trail(number).fliers -= 1;
    }

    /// Widens a windborne cluster's trail to all that it can reach within its tile.
    fn follow_stray(&mut self, number: u32) -> &mut super::DebrisExtent {
        let (row, lane) = self.wreckage.flock.lane_mut(self.wreckage.clusters[number as usize].slot);
        let (centre, island, reach) = (row.centre(lane), row.islands[lane], f64::from(SIDE + WIDEST));
        row.tiles[lane] = self.tiles.make(super::Tiles::key(centre.xz()));
        let reach = DVec3::new(reach, WIDEST.into(), reach);
        self.note_trail(island, Bounds { low: centre - reach, high: centre + reach })
    }

    /// Moves the flock, and meanwhile does `other_work`, which must not look at that.
    pub(super) fn fly(&mut self, context: &StepContext, other_work: impl FnOnce(&Self) + Send) -> Report {
        let is_crowded = self.crowding(context) > 1.0;
        let (mut flock, workers) = (std::mem::take(&mut self.wreckage.flock), context.structures.workers);
        let length = workers.run_length(flock.rows.len()).next_multiple_of(BATCH);
        let counts = (0..flock.count).step_by(length * ROW).map(|first| (flock.count - first).min(length * ROW));
        let mut runs = Vec::from_iter(flock.rows.chunks_mut(length).zip(counts).map(|run| (run, Report::default())));
        workers.join(
            || other_work(self),
            || {
                let bulk = if runs.is_empty() { AabbTree::default() } else { self.bulk(context) };
                let flight = || Flight::new(self, context, &bulk, is_crowded);
                workers.for_each_with(&mut runs, flight, |flight, ((rows, count), report)| {
                    flight.run(rows, *count, report)
                });
            },
        );
        let mut report = Report::default();
        runs.iter_mut().for_each(|(_, own)| report.append(own));
        self.wreckage.flock = flock;
        report
    }

    /// Carries out what the flight has led to, cluster by cluster.
    pub(super) fn land(
        &mut self,
        Report { mut blows, events, strays, heights: [low, high] }: Report,
        context: &mut StepContext,
    ) {
        let (mut kicks, margin) = (Vec::new(), f64::from(WIDEST + FASTEST * TICK));
        self.heights =
            if low <= high { [f64::from(low) - margin, f64::from(high) + margin] } else { [f64::MAX, f64::MIN] };
        self.for_each_cluster(&strays, |&cluster| cluster, |debris, &cluster| _ = debris.follow_stray(cluster));
        let mut order = Vec::from_iter(&events);
        order.sort_by_key(|&&(cluster, _)| cluster);
        blows.sort_by_key(|&(cluster, _)| cluster);
        blows.into_iter().for_each(|(_, blow)| self.report(blow));
        self.for_each_cluster(
            &order,
            |it| it.0,
            |debris, (cluster, event)| debris.carry_out_event(*cluster, event, &mut kicks, context),
        );
        shake(kicks, context);
    }

    fn carry_out_event(&mut self, cluster: u32, event: &Event, kicks: &mut Vec<Kick>, context: &mut StepContext) {
        match *event {
            Event::Shakes(place, key, kick) => kicks.push((place, key, kick)),
            Event::Smashes { ref victim, at, goes_through, velocity, reason } => {
                self.smash(victim, goes_through.then_some(at), velocity, reason, context)
            }
            Event::Pushes { piece, arm, impulse } => self.shove(piece, arm, impulse),
            _ if !self.wreckage.clusters[cluster as usize].is_in_flock() => {}
            Event::Breaks(piece, reason) => self.break_pieces(&[piece], |_| reason, context),
            Event::Tears(pressure) => self.tear(cluster, pressure, context),
            Event::Rests { rubble, wind, prop } => self.strew(cluster, rubble, wind, prop, context),
            Event::Leaves => _ = self.wake(cluster),
        }
    }

    /// Breaks off the pieces that cannot take this pressure.
    fn tear(&mut self, cluster: u32, pressure: f32, context: &mut StepContext) {
        let own = self.wreckage.clusters[cluster as usize].pieces.iter().copied();
        let torn = own.filter(|&piece| tearing_pressure(&self.wreckage.pieces[piece as usize]) <= 1.001 * pressure);
        let reason =
            |piece: &Collider| Reason { cause: Cause::Drag, force: pressure * AeroShape::of(&piece.block, true).area };
        self.break_pieces(&Vec::from_iter(torn), reason, context);
    }

    /// A piece that has just broken off its cluster is too light for what that was to take.
    fn shove(&mut self, piece: u32, arm: Vec3, impulse: Vec3) {
        let number = self.wreckage.pieces[piece as usize].cluster;
        if self.wreckage.clusters[number as usize].is_bulky {
            self.wake(number);
            let cluster = &mut self.wreckage.clusters[number as usize];
            cluster.motion.spin += cluster.inverse_inertia_now() * arm.cross(impulse);
            cluster.motion.velocity += impulse / cluster.mass;
        }
    }

    /// Snaps a lone piece, or breaks some off their cluster.
    fn break_pieces(&mut self, pieces: &[u32], reason: impl Fn(&Collider) -> Reason, context: &mut StepContext) {
        for own in Vec::from_iter(pieces.iter().map(|&piece| (piece, self.wreckage.collider(piece)))) {
            self.wake(self.wreckage.pieces[own.0 as usize].cluster);
            self.record_break(context, own.1.key(), own.1.motion.centre, reason(&own.1));
        }
        match *pieces {
            [piece] if self.wreckage.cluster_of(piece).pieces.len() == 1 => self.wreckage.snap(piece),
            _ => self.wreckage.detach(pieces),
        }
    }

    /// Something else may have broken the victim since it was hit. `hole` is where the blow goes through it.
    fn smash(
        &mut self,
        victim: &Collider,
        hole: Option<DVec3>,
        velocity: Vec3,
        reason: Reason,
        context: &mut StepContext,
    ) {
        let freed = match (victim.owner, self.wreckage.find(victim.key())) {
            (Owner::Piece(_), Some(piece)) if self.wreckage.cluster_of(piece).pieces.len() > 1 => {
                self.break_pieces(&[piece], |_| reason, context);
                Some(piece)
            }
            (Owner::Frame(..), None) if self.still_stands(victim, context) => {
                let is_pierced = hole.is_some_and(|at| self.pierce(victim, at, reason, context));
                if is_pierced { None } else { self.knock_out(victim, reason, context) }
            }
            _ => None,
        };
        if let Some(piece) = freed {
            let cluster = &mut self.wreckage.clusters[self.wreckage.pieces[piece as usize].cluster as usize];
            cluster.motion.velocity += velocity * (victim.block.mass / cluster.mass).min(1.0);
        }
    }

    fn still_stands(&self, part: &Collider, context: &StepContext) -> bool {
        let (Owner::Frame(place, _), Some(id)) = (part.owner, part.key().bar()) else { return false };
        match context.structures.assembly(place) {
            Some(assembly) => !self.conditions.of(assembly).has_lost((id - assembly.id()) as usize),
            // A timber that has been knocked out and has snapped has another key.
            None => self
                .wreckage
                .find(ColliderKey::piece(id, 2))
                .is_none_or(|it| self.wreckage.pieces[it as usize].block.kind == super::PieceKind::Sheet),
        }
    }

    /// Lets a cluster sleep where it lies, unless another has just done so under it.
    fn strew(
        &mut self,
        number: u32,
        rubble: f32,
        wind: Vec3,
        prop: Option<(ColliderKey, DVec3)>,
        context: &StepContext,
    ) {
        let (row, lane) = self.wreckage.flock.lane_mut(self.wreckage.clusters[number as usize].slot);
        if Cells::<f32>(row.cell(lane, &self.tiles).0).rubble() > rubble + 0.01 {
            row.calm_ticks.0[lane] = 0.0;
            return;
        }
        self.leave_flock(number);
        let cluster = &mut self.wreckage.clusters[number as usize];
        cluster.windborne.iter_mut().for_each(|own| own.wind = wind);
        let first = cluster.pieces[0];
        self.wreckage.pieces[first as usize]
            .touches
            .extend(prop.map(|(key, at)| CachedContact::leaning(key, key.bar().map(|_| at))));
        self.put_to_sleep(number, context.land);
    }
}
