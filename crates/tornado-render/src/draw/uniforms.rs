//! The numbers that every shader shares in a frame. `shaders/globals.wgsl` has the same layout, and says what they mean.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, Mat4, Vec2, Vec3, Vec3Swizzles};
use tornado_sim::TICK_SECONDS;

use crate::draw::resident::Resident;
use crate::draw::slices::Slice;
use crate::frame::Backdrop;
use crate::frame::ground::Ground;
use crate::frame::tornado::TornadoShape;
use crate::view::look::Style;
use crate::view::palette::Colouring;
use crate::view::shot::Shot;

/// Only this many tornadoes, the nearest, get a condensation funnel.
const MAX_FUNNELS: usize = 8;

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
    width: f32,
    rope: f32,
    suction_vortices: f32,
    suction_angle: f32,
    padding: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Uniforms {
    view_projection: Mat4,
    sun_projection: Mat4,
    near_sun_projection: Mat4,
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
    near_shadow_texel: f32,
    sunlight: Vec3,
    cloud: f32,
    skylight: Vec3,
    rain: f32,
    arc: Vec3,
    arcing: f32,
    bolt: Vec2,
    lightning: f32,
    padding: f32,
    town: [Vec2; 2],
    funnels: [Funnel; MAX_FUNNELS],
}

impl Uniforms {
    pub fn new(resident: &Resident, shot: &Shot, slice: &Slice, fraction: f32) -> Self {
        let (camera, spread, eye) = (&shot.camera, shot.spread(), shot.camera.eye());
        let Backdrop { origin, seconds, ref ground, floor_height, town, ref tornadoes, weather } = resident.backdrop;
        let (seconds, is_storm) = (seconds - f64::from(1.0 - fraction) * TICK_SECONDS, shot.look.style == Style::Storm);
        let ((wide, near), (arc, arcing), (bolt, lightning)) =
            (shot.cascades(weather.sun()), weather.arc_at(seconds), weather.lightning(seconds));
        let mut tornadoes: Vec<_> = tornadoes.iter().map(|tornado| tornado.at(fraction)).collect();
        if shot.look.colouring != Colouring::Natural {
            // Colours with a meaning must show through the dust.
            tornadoes.iter_mut().for_each(|tornado| tornado.density *= 0.3);
        }
        tornadoes.sort_by(|a, b| a.position.distance(eye).total_cmp(&b.position.distance(eye)));
        Self {
            view_projection: slice.view_projection(shot),
            sun_projection: wide.projection(eye),
            near_sun_projection: near.unwrap_or(wide).projection(eye),
            eye: (eye - origin).as_vec3(),
            fraction,
            forward: camera.forward().as_vec3(),
            seconds: seconds as f32,
            right: (camera.right() * spread.x).as_vec3(),
            visibility: shot.visibility() as f32,
            up: (camera.up() * spread.y).as_vec3(),
            detail_distance: shot.detail_distance(resident.keeps_every_bar) as f32,
            sun: weather.sun(),
            shadow_texel: wide.texel() as f32,
            scar_centre: (resident.scar_region.centre - eye.xz()).as_vec2(),
            scar_radius: resident.scar_region.radius as f32,
            funnel_count: tornadoes.len().min(MAX_FUNNELS) as u32,
            pixel: Vec2::from(shot.size.map(|side| 1.0 / side as f32)),
            ground: (camera.ground - floor_height - eye.y) as f32,
            near_shadow_texel: near.map_or(0.0, |near| near.texel() as f32),
            sunlight: if is_storm { weather.sunlight() } else { Vec3::splat(0.85) },
            cloud: weather.sky.cloud as f32,
            skylight: if is_storm { weather.skylight(seconds) } else { Vec3::splat(0.5) },
            rain: weather.sky.rain as f32,
            arc: (arc - eye).as_vec3(),
            arcing,
            bolt,
            lightning,
            padding: 0.0,
            town: town.map_or([Vec2::MAX, Vec2::MIN], |corners| corners.map(|at| (at - origin.xz()).as_vec2())),
            funnels: std::array::from_fn(|index| {
                tornadoes.get(index).map(|tornado| funnel(tornado, ground, eye)).unwrap_or_default()
            }),
        }
    }

    /// For drawing the near shadow map.
    pub fn near(self) -> Self {
        Self { sun_projection: self.near_sun_projection, ..self }
    }

    /// For drawing the picture's own depth as a shadow map is drawn.
    pub fn through_camera(self) -> Self {
        Self { sun_projection: self.view_projection, ..self }
    }

    /// Whether anything is drawn over the picture.
    pub fn has_weather(&self) -> bool {
        self.rain > 0.0 || self.arcing > 0.0
    }
}

fn funnel(tornado: &TornadoShape, ground: &Ground, eye: DVec3) -> Funnel {
    Funnel {
        foot: (tornado.position - eye).as_vec3(),
        reach: tornado.grown_radius() as f32,
        height: tornado.drawn_height() as f32,
        sway: tornado.sway as f32,
        power: tornado.power,
        seed: tornado.seed() as f32,
        turn: if tornado.clockwise { -1.0 } else { 1.0 },
        density: tornado.density,
        slope: ground.slope(tornado.position.xz(), DVec2::splat(0.6 * tornado.drawn_radius())).as_vec2(),
        sink: if ground.heightfield.is_some() { 0.2 * tornado.drawn_radius() as f32 } else { 0.0 },
        core: tornado.core.map_or(0.0, |core| (core.radius / tornado.grown_radius()) as f32),
        suction: tornado.suction() as f32,
        width: (tornado.drawn_radius() / tornado.grown_radius()) as f32,
        rope: tornado.rope() as f32,
        suction_vortices: tornado.core.map_or(0.0, |core| core.suction_vortices.into()),
        suction_angle: tornado.core.map_or(0.0, |core| core.suction_angle as f32),
        padding: 0.0,
    }
}
