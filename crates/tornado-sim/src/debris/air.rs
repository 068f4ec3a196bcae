//! What the air does to loose pieces.

use super::{
    collider::{Collider, Key, Stuff, TICK},
    wreckage::{Cluster, Wreckage},
};
use crate::{
    contact::Land,
    lanes::scramble,
    wind::{self, AIR_DENSITY, Origin, WindField},
};
use glam::{Vec3, Vec3Swizzles};

/// The coefficient of the force along a plate's normal, and the sine of the angle of attack below which it falls off.
const PLATE: f32 = 1.15;
const STALL: f32 = 0.6;
/// Across a timber.
const ROD: f32 = 0.95;
/// Along either, on the same area.
const SKIN_DRAG: f32 = 0.08;
/// How much more of the force the leading side takes, which makes a piece tumble.
const LEADING: f32 = 0.5;
/// No real piece is even, so one side takes up to this much more whichever way it faces.
const LOPSIDED: f32 = 0.25;
/// Air that cannot pass under a piece lifts it. The lift is gone at this height in metres, where the wind is read.
const GROUND_LIFT: f32 = 0.6;
const GROUND_LAYER: f32 = 0.6;
/// The share of its drag that a timber keeps in a cluster.
const SHIELDED: f32 = 0.5;
/// A piece's parts feel the air at this share of the way to its edge, where they have its true inertia.
const GYRATION: f32 = 0.577;

#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    pub force: Vec3,
    pub torque: Vec3,
}

pub(super) struct Air<'a> {
    pub winds: &'a [WindField],
    pub land: &'a Land,
    /// Things that move on their own in no gravity are in a vacuum, as rigid bodies are with no tornado.
    pub is_vacuum: bool,
}

/// What the air does to one cluster.
#[derive(Default)]
pub(super) struct Blown {
    pub load: Load,
    /// The strongest wind on it, in m/s.
    pub wind_speed: f32,
    /// The patches that it tears off.
    pub torn: Vec<u32>,
}

impl Air<'_> {
    pub fn on(&self, cluster: &Cluster, wreckage: &Wreckage) -> Blown {
        let mut blown = Blown::default();
        for &index in cluster.pieces.iter().filter(|_| !self.is_vacuum) {
            let piece = wreckage.collider(index);
            let is_shielded = cluster.pieces.len() > 1 && piece.block.stuff == Stuff::Timber;
            let (Load { force, torque }, speed) = self.on_piece(&piece, if is_shielded { SHIELDED } else { 1.0 });
            blown.load.force += force;
            blown.load.torque += torque + (piece.motion.centre - cluster.motion.centre).as_vec3().cross(force);
            blown.wind_speed = blown.wind_speed.max(speed);
            if cluster.pieces.len() > 1 && force.length() > piece.block.hold {
                blown.torn.push(index);
            }
        }
        blown
    }

    fn on_piece(&self, piece: &Collider, exposure: f32) -> (Load, f32) {
        let (centre, half) = (piece.motion.centre, piece.block.half);
        let altitude = self.land.altitude(centre) as f32;
        let place = Vec3::Y * altitude.max(GROUND_LAYER);
        let air =
            wind::sum(self.winds, &Origin(centre.xz()), place.into(), scramble(word(piece.key())), piece.block.mass);
        let (wind, lift) = (Vec3::from(air.velocity), GROUND_LIFT * (1.0 - altitude / GROUND_LAYER).clamp(0.0, 1.0));
        let (corners, axis): (&[[f32; 2]], _) = match piece.block.stuff {
            Stuff::Sheet => (&[[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]], Vec3::Z),
            _ => (&[[0.0, 1.0], [0.0, -1.0]], Vec3::Y),
        };
        let (axis, share) = (piece.motion.rotation * axis, (corners.len() as f32).recip());
        let scale = 0.5 * AIR_DENSITY * 4.0 * half.x * half.y * share * exposure;
        let lopsided = LOPSIDED * (scramble(word(piece.key())) as i32 as f32 / i32::MAX as f32);
        let mut load = Load { force: air.force.into(), torque: Vec3::ZERO };
        for &[x, y] in corners {
            let arm = piece.motion.rotation * (Vec3::new(x, y, 0.0) * half * GYRATION);
            let flow = wind - piece.motion.velocity_at(arm);
            let (heading, speed) = flow.normalize_and_length();
            let weight = 1.0 - LEADING * arm.normalize_or_zero().dot(heading) + lopsided * y;
            let raised = Vec3::Y * (lift * wind.xz().length() * flow.xz().length().min(wind.xz().length()));
            let force = (drag(piece.block.stuff, axis, flow, speed) * speed + raised) * (scale * weight);
            // Eased, so that a tick cannot take its share of the mass past the wind's own speed.
            let momentum = piece.block.mass * share * speed;
            let force = force * (momentum / (momentum + force.length() * TICK).max(1e-20));
            (load.force, load.torque) = (load.force + force, load.torque + arm.cross(force));
        }
        (load, wind.length())
    }
}

/// The flow times its coefficients. `axis` is a sheet's normal, or a timber's length.
fn drag(stuff: Stuff, axis: Vec3, flow: Vec3, speed: f32) -> Vec3 {
    let along = flow.dot(axis);
    let main = match stuff {
        Stuff::Sheet => axis * (PLATE * (along / STALL).clamp(-speed, speed)),
        _ => (flow - axis * along) * ROD,
    };
    main + flow * SKIN_DRAG
}

fn word(key: Key) -> u32 {
    (key.0 >> 8) as u32 ^ u32::from(key.child()) << 24
}
