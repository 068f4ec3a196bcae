//! The numbers that every shader shares in a frame. `shaders/globals.wgsl` has the same layout, and says what they mean.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, Mat4, Vec2, Vec3, Vec3Swizzles};
use tornado_sim::TICK_SECONDS;

use crate::draw::resident::Resident;
use crate::draw::slices::Slice;
use crate::frame::Backdrop;
use crate::frame::ground::Ground;
use crate::frame::tornado::TornadoShape;
use crate::view::palette::Colouring;
use crate::view::shot::{SUN, Shot};

/// Only this many tornadoes, the nearest, get a condensation funnel.
const MAX_FUNNELS: usize = 8;

/// However short a tornado is, its funnel is drawn this many metres tall, so that it hangs from the clouds.
const LOWEST_TOP: f64 = 40.0;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Funnel {
    foot: Vec3,
    reach: f32,
    height: f32,
    sway: f32,
    power: f32,
    seed: f32,
    turn: f32,
    density: f32,
    slope: Vec2,
    sink: f32,
    core: f32,
    suction: f32,
    padding: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Uniforms {
    view_projection: Mat4,
    sun_projection: Mat4,
    eye: Vec3,
    fraction: f32,
    forward: Vec3,
    seconds: f32,
    right: Vec3,
    visibility: f32,
    up: Vec3,
    detail_distance: f32,
    sun: Vec3,
    shadow_texel: f32,
    scar_centre: Vec2,
    scar_radius: f32,
    funnel_count: u32,
    pixel: Vec2,
    ground: f32,
    padding: f32,
    funnels: [Funnel; MAX_FUNNELS],
}

impl Uniforms {
    pub fn new(resident: &Resident, shot: &Shot, slice: &Slice, fraction: f32) -> Self {
        let (camera, spread, eye) = (&shot.camera, shot.spread(), shot.camera.eye());
        let Backdrop { origin, seconds, ref ground, floor_height, ref tornadoes } = resident.backdrop;
        let mut tornadoes: Vec<_> = tornadoes.iter().map(|tornado| tornado.at(fraction)).collect();
        if shot.look.colouring != Colouring::Natural {
            // Colours with a meaning must show through the dust.
            tornadoes.iter_mut().for_each(|tornado| tornado.density *= 0.3);
        }
        tornadoes.sort_by(|a, b| a.position.distance(eye).total_cmp(&b.position.distance(eye)));
        Self {
            view_projection: slice.view_projection(shot),
            sun_projection: shot.sun_projection(),
            eye: (eye - origin).as_vec3(),
            fraction,
            forward: camera.forward().as_vec3(),
            seconds: (seconds - f64::from(1.0 - fraction) * TICK_SECONDS) as f32,
            right: (camera.right() * spread.x).as_vec3(),
            visibility: shot.visibility() as f32,
            up: (camera.up() * spread.y).as_vec3(),
            detail_distance: shot.detail_distance(resident.keeps_every_bar) as f32,
            sun: SUN.normalize(),
            shadow_texel: 2.0 * shot.shadow_radius() as f32 / shot.shadow_texels().unwrap_or(1) as f32,
            scar_centre: (resident.scar_region.centre - eye.xz()).as_vec2(),
            scar_radius: resident.scar_region.radius as f32,
            funnel_count: tornadoes.len().min(MAX_FUNNELS) as u32,
            pixel: Vec2::from(shot.size.map(|side| 1.0 / side as f32)),
            ground: (camera.ground - floor_height - eye.y) as f32,
            padding: 0.0,
            funnels: std::array::from_fn(|index| {
                tornadoes.get(index).map(|tornado| funnel(tornado, ground, eye)).unwrap_or_default()
            }),
        }
    }
}

fn funnel(tornado: &TornadoShape, ground: &Ground, eye: DVec3) -> Funnel {
    Funnel {
        foot: (tornado.position - eye).as_vec3(),
        reach: tornado.drawn_radius() as f32,
        height: tornado.height.max(LOWEST_TOP) as f32,
        sway: tornado.sway as f32,
        power: tornado.power,
        seed: tornado.index as f32 * 2.4,
        turn: if tornado.clockwise { -1.0 } else { 1.0 },
        density: tornado.density,
        slope: ground.slope(tornado.position.xz(), DVec2::splat(0.6 * tornado.drawn_radius())).as_vec2(),
        sink: if ground.heightfield.is_some() { 0.2 * tornado.drawn_radius() as f32 } else { 0.0 },
        core: tornado.core_radius.map_or(0.0, |radius| (radius / tornado.drawn_radius()) as f32),
        suction: tornado.suction as f32,
        padding: 0.0,
    }
}
