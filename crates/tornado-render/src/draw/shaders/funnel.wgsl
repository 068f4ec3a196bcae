// A tornado as a volume: a condensation column, a skirt of dust at its foot and a wall cloud at its head.
// Points are offsets from the foot; a "level" is a height as a share of the cloud base.

// How far the volume extends from the axis, in reaches, and upward, in levels.
const FUNNEL_WIDTH = 2.3;
const FUNNEL_TOP = 1.2;
// The shortest step of a ray, in reaches.
const STRIDE = array(0.08, 0.04, 0.025)[QUALITY];

struct Puff {
    light: vec3f,
    density: f32,    // optical depth for each reach travelled
    clearance: f32,  // how far away, at least, anything denser than air is, in reaches
}

fn axis_at(funnel: Funnel, height: f32) -> vec2f {
    let level = height / (CLOUD_BASE * funnel.height);
    let sway = 0.45 * funnel.sway * sin(height / 5.0 + globals.seconds / 4.0) * saturate(1.0 - level);
    let phase = globals.seconds * 0.21 + funnel.seed;
    let bend = vec2f(sin(phase + level * 3.6), cos(phase * 0.8 + level * 2.9));
    return vec2f(sway, 0.0) + bend * level * select(0.26, 0.1, funnel.core > 0.0) * funnel.reach;
}

// Cloud forms where the vortex's drop in pressure, suction / (1 + x²) at x core radii, and the drop with height add up to
// that at the cloud base. So a weak vortex hangs from the cloud, and a violent one is a broad wedge.
fn condensation_radius(funnel: Funnel, level: f32) -> f32 {
    let lacking = max(1.0 - level, 0.03);
    return min(funnel.core * sqrt(max(funnel.suction / lacking - 1.0, 0.0)), 1.45);
}

// In reaches. A forming tornado hangs from the cloud, and has not touched down.
fn column_radius(funnel: Funnel, level: f32) -> f32 {
    if funnel.core > 0.0 {
        return condensation_radius(funnel, level);
    }
    let flare = level * level * level;
    let tip = 0.7 - 1.9 * sqrt(funnel.power);
    return (0.12 + 0.22 * level + 0.3 * flare + 0.62 * flare * flare * flare) * ramp(tip, tip + 0.6, level);
}

// The light on cloud that the storm shades. `rim` is how far it looks toward the low sun, up to 1.
fn under_cloud(grain: f32, rim: f32) -> vec3f {
    let lit = saturate(rim);
    return vec3f(0.016, 0.023, 0.035) * (0.45 + 1.4 * grain) + vec3f(0.15, 0.135, 0.12) * lit * lit;
}

fn column(funnel: Funnel, offset: vec2f, level: f32) -> Puff {
    let radius = max(column_radius(funnel, min(level, 1.0)), 1e-3);
    let distance = length(offset);
    let clearance = (distance - 1.35 * radius) * 0.7;
    if clearance > 0.0 || level > 1.1 {
        return Puff(vec3f(0.0), 0.0, max(clearance, 0.0));
    }
    let turned = rotated(offset / radius * (0.55 + 2.6 * radius), funnel.turn * (globals.seconds * 2.2 - level * 14.0));
    let climb = level - globals.seconds * 0.085 + funnel.seed;
    var grain = billows(vec3f(turned * 0.17, climb * 2.3));
    if QUALITY > 0 {
        grain += (billows(vec3f(turned * 0.3, climb * 9.0)) - 0.5) * 0.45;
    }
    if QUALITY > 1 {
        grain += (billows(vec3f(turned * 0.9, climb * 15.0)) - 0.5) * 0.25;
    }
    let body = ramp(1.0, 0.72, distance / radius - (grain - 0.5) * 0.6) * ramp(1.35, 1.2, distance / radius);
    let facing = dot(offset / max(distance, 1e-4), globals.sun.xz) * 1.15;
    let sun = ramp(-0.3, 1.3, facing + (grain - 0.5) * 1.7) * ramp(0.9, 0.3, level);
    let tint = mix(vec3f(0.27, 0.215, 0.15), vec3f(0.44, 0.46, 0.49), ramp(0.05, 0.4, level));
    let open = tint * (SKYLIGHT * (0.12 + 0.7 * grain) + SUNLIGHT * sun * 0.55);
    let light = mix(open, under_cloud(grain, facing * 0.3 + grain - 0.4), ramp(0.35, 0.88, level));
    return Puff(light, body * mix(13.0, 22.0, level) * ramp(1.1, 0.75, level) * saturate(radius * 30.0), 0.0);
}

// Noise at a point that turns with the storm, and how much thinner it is toward the sun.
fn lit_billows(point: vec3f, angle: f32, rise: f32) -> vec2f {
    let at = vec3f(rotated(point.xz, angle), point.y - rise);
    let here = billows(at);
    return vec2f(here, here - billows(at + vec3f(rotated(globals.sun.xz, angle), globals.sun.y) * 0.035));
}

fn skirt(funnel: Funnel, point: vec3f) -> Puff {
    let vigour = ramp(0.02, 0.7, funnel.power);
    let distance = length(point.xz);
    let bowl = length(vec2f(distance / (0.7 + 0.4 * point.y), point.y / 0.7));
    let clearance = (bowl - 1.3) * 0.45;
    if clearance > 0.0 || vigour == 0.0 {
        return Puff(vec3f(0.0), 0.0, select(clearance, 1.0, vigour == 0.0));
    }
    let angle = funnel.turn * (globals.seconds * 1.1 + distance * 0.9);
    let rise = globals.seconds * 0.09 + funnel.seed;
    var grain = lit_billows(point * vec3f(0.55, 0.8, 0.55), angle, rise);
    if QUALITY > 0 {
        grain += (lit_billows(point * vec3f(1.5, 2.3, 1.5), angle, 3.0 * rise) - vec2f(0.5, 0.0)) * vec2f(0.4, 0.5);
    }
    let body = ramp(0.0, 0.3, 0.8 * vigour - bowl + (grain.x - 0.5) * 1.3) * ramp(1.3, 1.0, bowl);
    // Deep inside, and near the ground, little light gets in.
    let exposure = ramp(0.1, 1.0, bowl) * (0.45 + 0.55 * ramp(0.0, 0.35, point.y));
    let sun = saturate(0.35 + 0.55 * dot(point, globals.sun) + grain.y * 2.4);
    let light = vec3f(0.25, 0.2, 0.135) * (SKYLIGHT * (0.25 + 0.8 * grain.x) + SUNLIGHT * sun * sun * 0.85);
    // It is thin between the axis and the eye, so that what breaks is seen against it and not lost in it.
    let toward_eye = normalize(vec2f(1e-6) - funnel.foot.xz);
    let before_axis = ramp(-0.15, 0.15, dot(point.xz, toward_eye)) * ramp(0.8, 0.3, abs(point.x * toward_eye.y - point.z * toward_eye.x));
    return Puff(light * (0.45 + 0.55 * exposure), body * mix(8.0, 1.5, before_axis), 0.0);
}

fn wall_cloud(funnel: Funnel, offset: vec2f, level: f32) -> Puff {
    let distance = length(offset);
    let tall = CLOUD_BASE * funnel.height / funnel.reach;
    let lens = length(vec2f(distance / 1.6, (level - 1.02) / 0.14));
    let clearance = (lens - 1.3) * min(0.14 * tall, 1.6);
    if clearance > 0.0 {
        return Puff(vec3f(0.0), 0.0, clearance);
    }
    let point = vec3f(offset.x * 0.3, level * 1.3, offset.y * 0.3);
    let angle = funnel.turn * (globals.seconds * 0.3 + distance * 0.7);
    let grain = lit_billows(point, angle, globals.seconds * 0.015 + funnel.seed);
    let body = ramp(0.0, 0.3, 0.95 - lens + (grain.x - 0.5) * 1.2) * ramp(1.3, 1.05, lens);
    let light = under_cloud(grain.x, 0.1 + 0.2 * dot(offset, globals.sun.xz) + grain.y * 1.8);
    return Puff(light, body * 14.0 * ramp(1.15, 0.9, level) * ramp(2.1, 0.6, distance), 0.0);
}

fn puff_at(funnel: Funnel, point: vec3f) -> Puff {
    let level = point.y / (CLOUD_BASE * funnel.height);
    let offset = (point.xz - axis_at(funnel, point.y)) / funnel.reach;
    let core = column(funnel, offset, level);
    let above_ground = point.y - dot(funnel.slope, point.xz);
    let dust = skirt(funnel, vec3f(offset.x, above_ground / min(funnel.reach, funnel.height), offset.y));
    let cloud = wall_cloud(funnel, offset, level);
    let density = core.density + dust.density + cloud.density;
    // The top would hide the ground from a camera that looks down through it.
    let from_above = ramp(0.35, 0.8, normalize(-funnel.foot).y);
    let thinning = mix(funnel.density, 1.0, ramp(0.05, 0.6, level)) * (1.0 - from_above * ramp(0.1, 0.55, level));
    let buried = ramp(-funnel.sink - 0.02, -0.01, above_ground);
    let light = core.light * core.density + dust.light * dust.density + cloud.light * cloud.density;
    return Puff(light / max(density, 1e-6), density * thinning * buried, min(core.clearance, min(dust.clearance, cloud.clearance)));
}

// Where a ray enters and leaves the cylinder that holds a funnel; it misses if these are in the wrong order.
fn funnel_span(funnel: Funnel, ray: vec3f) -> vec2f {
    let flatness = max(dot(ray.xz, ray.xz), 1e-8);
    let nearest = dot(ray.xz, funnel.foot.xz) / flatness;
    let miss = ray.xz * nearest - funnel.foot.xz;
    let radius = FUNNEL_WIDTH * funnel.reach;
    let half = sqrt(max(radius * radius - dot(miss, miss), 0.0) / flatness);
    let climb = select(ray.y, 1e-6, abs(ray.y) < 1e-6);
    let bottom = -funnel.sink - 1.2 * length(funnel.slope) * funnel.reach;
    let ends = (funnel.foot.y + vec2f(bottom, FUNNEL_TOP * CLOUD_BASE * funnel.height)) / climb;
    return vec2f(max(max(nearest - half, min(ends.x, ends.y)), 0.0), min(nearest + half, max(ends.x, ends.y)));
}

// The share of the sun that gets past a funnel to a spot on the ground.
fn past_funnel(funnel: Funnel, spot: vec3f) -> f32 {
    let toward = funnel.foot.xz - spot.xz;
    let along = max(dot(toward, globals.sun.xz) / dot(globals.sun.xz, globals.sun.xz), 0.0);
    let height = max(along * globals.sun.y + spot.y - funnel.foot.y, 0.0);
    let level = height / (CLOUD_BASE * funnel.height);
    let miss = length(globals.sun.xz * along - toward - axis_at(funnel, height)) / funnel.reach;
    let radius = column_radius(funnel, min(level, 1.0)) + 0.45 * funnel.power * ramp(0.3, 0.0, level) + 1e-3;
    return 1.0 - 0.8 * ramp(1.4, 0.4, miss / radius) * ramp(1.3, 0.8, level);
}

