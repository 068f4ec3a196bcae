//! The numbers that every shader shares in a frame. `shaders/frame.wgsl` has the same layout, and says what they mean.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, Mat4, Vec2, Vec3, Vec3Swizzles};

use crate::land::Land;
use crate::palette::Colouring;
use crate::shot::{SUN, Shot};
use crate::stage::Stage;
use crate::storm::Storm;

/// Only this many tornadoes, the nearest, get a condensation funnel.
const MOST_FUNNELS: usize = 8;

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
    land: f32,
    padding: f32,
    funnels: [Funnel; MOST_FUNNELS],
}

impl Uniforms {
    pub fn new(stage: &Stage, shot: &Shot, fraction: f32) -> Self {
        let (camera, spread, eye) = (&shot.camera, shot.spread(), shot.camera.eye());
        let mut storms: Vec<_> = stage.storms_at(fraction).collect();
        if shot.look.colouring != Colouring::Natural {
            // Colours with a meaning must show through the dust.
            storms.iter_mut().for_each(|storm| storm.density *= 0.3);
        }
        storms.sort_by(|a, b| a.position.distance(eye).total_cmp(&b.position.distance(eye)));
        Self {
            view_projection: shot.view_projection(),
            sun_projection: shot.sun_projection(),
            eye: (eye - stage.origin).as_vec3(),
            fraction,
            forward: camera.forward().as_vec3(),
            seconds: stage.seconds_at(fraction) as f32,
            right: (camera.right() * spread.x).as_vec3(),
            visibility: shot.visibility() as f32,
            up: (camera.up() * spread.y).as_vec3(),
            detail_distance: stage.bars.detail_distance(shot) as f32,
            sun: SUN.normalize(),
            shadow_texel: 2.0 * shot.shadow_radius() as f32 / shot.shadow_texels().unwrap_or(1) as f32,
            scar_centre: (stage.scar.region.centre - eye.xz()).as_vec2(),
            scar_radius: stage.scar.region.radius as f32,
            funnel_count: storms.len().min(MOST_FUNNELS) as u32,
            pixel: Vec2::from(shot.size.map(|side| 1.0 / side as f32)),
            land: (camera.ground - stage.plinth - eye.y) as f32,
            padding: 0.0,
            funnels: std::array::from_fn(|index| {
                storms.get(index).map(|storm| funnel(storm, &stage.land, eye)).unwrap_or_default()
            }),
        }
    }
}

fn funnel(storm: &Storm, land: &Land, eye: DVec3) -> Funnel {
    Funnel {
        foot: (storm.position - eye).as_vec3(),
        reach: storm.girth() as f32,
        height: storm.height.max(LOWEST_TOP) as f32,
        sway: storm.sway as f32,
        power: storm.power,
        seed: storm.index as f32 * 2.4,
        turn: if storm.clockwise { -1.0 } else { 1.0 },
        density: storm.density,
        slope: land.slope(storm.position.xz(), DVec2::splat(0.6 * storm.girth())).as_vec2(),
        sink: if land.relief.is_some() { 0.2 * storm.girth() as f32 } else { 0.0 },
        core: storm.core.map_or(0.0, |core| (core.radius / storm.girth()) as f32),
        suction: storm.suction() as f32,
        padding: 0.0,
    }
}
