// What every shader can read. The files of this folder are joined into one module, after three constants:
// STORM (false for the plain style), QUALITY (0 to 2) and ALPHA (true to leave the sky and the ground clear).
// A "spot" is an offset from the eye, and a "place" an offset from the frame's origin, in metres.

struct Funnel {
    foot: vec3f,    // the spot where it touches the ground
    reach: f32,     // `TornadoShape::grown_radius`, the unit of lengths across it
    height: f32,
    sway: f32,
    power: f32,     // how far it has formed, 0 to 1
    seed: f32,
    turn: f32,      // 1 if counter-clockwise from above, and -1 if clockwise
    density: f32,   // of its lower part, where 1 is usual
    slope: vec2f,   // of the ground around its foot
    sink: f32,      // how far its dust goes on below that slope, in case the ground falls away
    core: f32,      // a vortex's core radius, in reaches; 0 for other winds
    suction: f32,   // the drop in pressure on its axis, where 1 is just enough to make cloud at the ground
    width: f32,     // as a share of what it grows to
    rope: f32,      // how far it has become a rope, 0 to 1
    suction_vortices: f32,
    @size(8) suction_angle: f32,
}

struct Globals {
    view_projection: mat4x4f,
    sun_projection: mat4x4f,
    near_sun_projection: mat4x4f,
    eye: vec3f,             // a place
    fraction: f32,          // between the last two ticks
    forward: vec3f,
    seconds: f32,
    right: vec3f,           // to the picture's edge, one metre ahead
    visibility: f32,        // where the haze is complete
    up: vec3f,
    detail_distance: f32,   // where bars start to be thinned out
    sun: vec3f,
    shadow_texel: f32,      // in metres
    scar_centre: vec2f,     // a spot's x and z
    scar_radius: f32,
    funnel_count: u32,
    pixel: vec2f,           // as a share of the picture
    ground: f32,            // the y of the spot under the camera's target
    near_shadow_texel: f32, // zero if there is no near shadow map
    sunlight: vec3f,
    cloud: f32,             // these two as in the scene
    skylight: vec3f,
    rain: f32,
    arc: vec3f,             // the spot where a wire arcs
    arcing: f32,            // and how brightly, 0 to 1
    bolt: vec2f,            // likewise the way to a bolt of lightning
    lightning: f32,
    town: vec4f,            // the least and the greatest x and z of its places
    funnels: array<Funnel, 8>,  // nearest first
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var noise_sheet: texture_2d<f32>;
@group(0) @binding(2) var noise_block: texture_3d<f32>;
@group(0) @binding(3) var mipmapped: sampler;
@group(0) @binding(4) var repeating: sampler;
@group(0) @binding(5) var clamped: sampler;
@group(0) @binding(6) var comparing: sampler_comparison;

@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var scar_map: texture_2d<f32>;
@group(1) @binding(2) var sky_map: texture_2d<f32>;
@group(1) @binding(3) var veil_map: texture_2d<f32>;
@group(1) @binding(4) var veil_depth_map: texture_2d<f32>;

struct Corner {
    spot: vec3f,
    normal: vec3f,
}

struct Screen {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

// One triangle that covers the picture, infinitely far away.
@vertex
fn screen_vertex(@builtin(vertex_index) index: u32) -> Screen {
    let corner = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(corner, 0.0, 1.0), globals.forward + globals.right * corner.x + globals.up * corner.y);
}

fn rotated(point: vec2f, angle: f32) -> vec2f {
    let turn = vec2f(cos(angle), sin(angle));
    return vec2f(point.x * turn.x - point.y * turn.y, point.x * turn.y + point.y * turn.x);
}

// From 0 to 1, for whole numbers.
fn chance(cell: vec2f) -> f32 {
    let key = vec2u(vec2i(cell));
    let mixed = (key.x * 0x9E3779B9u) ^ (key.y * 0x85EBCA6Bu + 0x27D4EB2Fu);
    return f32(((mixed ^ (mixed >> 15u)) * 0x2C1B3C6Du) >> 16u) / 65536.0;
}

// A smooth step from 0 at `start` to 1 at `end`, which may be the lower of the two.
fn ramp(start: f32, end: f32, value: f32) -> f32 {
    let share = saturate((value - start) / (end - start));
    return share * share * (3.0 - 2.0 * share);
}

