// Lightning, rain, and the glow of an arcing wire.

// From -0.5 to 0.5, in straight runs between whole numbers.
fn zigzag(along: f32, seed: f32) -> f32 {
    return mix(chance(vec2f(floor(along), seed)), chance(vec2f(floor(along) + 1.0, seed)), fract(along)) - 0.5;
}

fn bolt(ray: vec3f) -> vec3f {
    let seed = floor(globals.bolt.x * 997.0);
    let crook = 0.07 * zigzag(ray.y * 13.0, seed) + 0.02 * zigzag(ray.y * 47.0, seed + 1.0) + 0.006 * zigzag(ray.y * 170.0, seed + 2.0);
    let aside = ray.x * globals.bolt.y - ray.z * globals.bolt.x - crook;
    let fork = aside - max(0.2 - ray.y, 0.0) * 0.6 - 0.03 * zigzag(ray.y * 37.0, seed + 3.0) * ramp(0.2, 0.17, ray.y);
    let off = min(abs(aside), 2.0 * abs(fork) + 0.02 * ramp(0.15, 0.05, ray.y));
    let width = max(0.001, 1.5 * length(globals.up) * globals.pixel.y);
    let glow = ramp(2.0 * width, 0.0, off) + 0.25 * exp(-off * 70.0);
    return vec3f(0.9, 0.92, 1.0) * glow * sqrt(globals.lightning) * ramp(0.4, 0.28, ray.y) * step(0.0, dot(ray.xz, globals.bolt));
}

// One triangle that covers the picture, in front of everything.
@vertex
fn overlay_vertex(@builtin(vertex_index) index: u32) -> Screen {
    let corner = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(corner, 1.0, 1.0), globals.forward + globals.right * corner.x + globals.up * corner.y);
}

// A curtain of streaks around the eye, with so many columns to a radian.
fn streaks(angles: vec2f, columns: f32) -> f32 {
    let across = (angles.x + 0.22 * angles.y) * columns;
    let along = angles.y * columns * 0.06 + globals.seconds * 14.0 + 9.0 * chance(vec2f(floor(across), columns));
    let is_drop = chance(floor(vec2f(across, along))) < 0.35 * globals.rain;
    return select(0.0, ramp(0.3, 0.0, abs(fract(across) - 0.5)) * fract(-along), is_drop);
}

@fragment
fn weather_fragment(screen: Screen) -> @location(0) vec4f {
    let ray = normalize(screen.ray);
    let angles = vec2f(atan2(ray.z, ray.x), ray.y / max(length(ray.xz), 0.2));
    let rain = 0.22 * streaks(angles, 90.0) + 0.15 * streaks(angles, 230.0);
    let miss = length(ray * max(dot(globals.arc, ray), 0.0) - globals.arc);
    let glow = globals.arcing * (1.2 * exp(-miss * 1.2) + 0.55 * exp(-miss * 0.16));
    return vec4f(develop(globals.skylight) * rain + vec3f(0.45, 0.85, 1.0) * glow, rain);
}
