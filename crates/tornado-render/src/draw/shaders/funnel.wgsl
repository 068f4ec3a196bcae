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

// How far it is a wedge, from 0 to 1.
fn violence(funnel: Funnel) -> f32 {
    return ramp(1.4, 3.2, funnel.suction) * f32(funnel.core > 0.0);
}

// A violent one draws its wall cloud down.
fn cloud_base(funnel: Funnel) -> f32 {
    return CLOUD_BASE * funnel.height * (1.0 - 0.42 * violence(funnel));
}

fn axis_at(funnel: Funnel, height: f32) -> vec2f {
    let level = height / cloud_base(funnel);
    let sway = 0.45 * funnel.sway * sin(height / 5.0 + globals.seconds / 4.0) * saturate(1.0 - level);
    let phase = globals.seconds * 0.21 + funnel.seed;
    let bend = vec2f(sin(phase + level * 3.6), cos(phase * 0.8 + level * 2.9));
    let coil = vec2f(sin(phase + level * 8.0), cos(phase + level * 6.5)) * 0.35 + vec2f(0.5, -0.55) * level;
    return vec2f(sway, 0.0) + (bend * select(0.26, 0.1, funnel.core > 0.0) + coil * funnel.rope * 1.2) * level * funnel.reach;
}

// Cloud forms where the vortex's drop in pressure, suction / (1 + x²) at x core radii, and the drop with height add up to
// that at the cloud base. So a weak vortex hangs from the cloud, and a violent one is a broad wedge.
fn condensation_radius(funnel: Funnel, level: f32) -> f32 {
    let lacking = max(1.0 - level, 0.03);
    let radius = funnel.core * sqrt(max(funnel.suction / lacking - 1.0, 0.0));
    // A rope has been stretched until it is about as thin at its top as at its foot.
    let rope = (0.035 + 0.05 * level * level) * ramp(0.0, 0.3, funnel.suction + level - 0.15);
    return mix(min(radius, 1.68), rope, funnel.rope);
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

// Offsets from the axis: the nearest suction vortex's. They trail behind as they rise.
fn from_suction_vortex(funnel: Funnel, offset: vec2f, level: f32) -> vec2f {
    let apart = 6.2831853 / funnel.suction_vortices;
    let first = funnel.suction_angle + funnel.turn * level * 5.0;
    let angle = first + apart * round((atan2(offset.y, offset.x + 1e-6) - first) / apart);
    return offset - vec2f(cos(angle), sin(angle)) * 0.7 * funnel.core;
}

fn column_grain(funnel: Funnel, offset: vec2f, radius: f32, level: f32) -> f32 {
    // A broad column winds less steeply, or its bands would be finer than a ray's steps.
    let twist = level * 9.0 / (1.0 + 3.0 * violence(funnel));
    let turned = rotated(offset / radius * (0.55 + 2.2 * radius), funnel.turn * (globals.seconds * 2.2 - twist));
    let climb = (level - globals.seconds * 0.085) * (1.0 - 0.5 * violence(funnel)) + funnel.seed;
    var grain = billows(vec3f(turned * 0.17, climb * 2.3));
    if QUALITY > 0 {
        grain += (billows(vec3f(turned * 0.36, climb * 6.0)) - 0.5) * 0.4;
    }
    if QUALITY > 1 {
        grain += (billows(vec3f(turned * 0.9, climb * 11.0)) - 0.5) * 0.2;
    }
    return grain;
}

// `facing` is how far a side of it looks toward the sun. The bright horizon lights the other side, so that shows against the cloud.
fn column_light(level: f32, grain: f32, facing: f32) -> vec3f {
    let sun = ramp(-0.3, 1.3, facing + (grain - 0.5) * 1.7) * ramp(1.0, 0.3, level);
    let tint = mix(vec3f(0.27, 0.215, 0.15), vec3f(0.44, 0.46, 0.49), ramp(0.05, 0.4, level));
    let bounce = vec3f(0.2, 0.185, 0.17) * (0.15 + 1.2 * grain) * ramp(0.6, -0.8, facing) * ramp(0.0, 0.4, level) * length(globals.skylight);
    let open = tint * (globals.skylight * (0.12 + 0.7 * grain) + globals.sunlight * sun * 0.55 + bounce);
    return mix(open, under_cloud(grain, facing * 0.3 + grain - 0.3), ramp(0.55, 1.05, level));
}

fn column(funnel: Funnel, offset: vec2f, level: f32) -> Puff {
    let whole = max(column_radius(funnel, min(level, 1.0)), 1e-3);
    let clearance = (length(offset) - max(1.35 * whole, 1.2 * funnel.core * saturate(funnel.suction_vortices))) * 0.7;
    if clearance > 0.0 || level > 1.1 {
        return Puff(vec3f(0.0), 0.0, max(clearance, 0.0));
    }
    var own = offset;
    var radius = whole;
    // Near the ground the cloud is all in the suction vortices.
    if funnel.suction_vortices > 0.0 {
        let parted = ramp(0.55, 0.08, level);
        own = mix(offset, from_suction_vortex(funnel, offset, level), parted);
        radius = mix(whole, 0.27 * funnel.core * saturate(2.0 * funnel.suction) + 1e-3, sqrt(parted));
    }
    let across = length(own) / radius;
    let grain = column_grain(funnel, own, radius, level);
    let fraying = min(0.6, 0.2 / radius);
    let edge = ramp(1.0, 1.0 - 0.47 * fraying, across - (grain - 0.5) * fraying) * ramp(1.35, 1.2, across);
    // Air sinks in the eye of a broad vortex, and clears it. From there its wall is lit from above.
    let eye = ramp(0.1, 0.22, radius) * f32(funnel.core > 0.0);
    let wall = across + (grain - 0.5) * 0.35;
    let inside = eye * ramp(0.74, 0.6, wall);
    let facing = dot(own / max(length(own), 1e-4), globals.sun.xz) * 1.15;
    let within = vec3f(0.33, 0.3, 0.27) * globals.skylight * (0.1 + 2.0 * grain * grain) * (0.7 + 2.6 * level - 0.25 * facing);
    let light = mix(column_light(level, grain, facing) * (1.0 - 0.25 * violence(funnel)), within, inside);
    let body = edge * (1.0 - eye * ramp(0.6, 0.48, wall));
    let density = mix(13.0, 22.0, level) * max(1.0, 0.12 / radius) * ramp(1.1, 0.8, level) * saturate(radius * 30.0);
    return Puff(light, body * density, 0.0);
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
    let light = vec3f(0.25, 0.2, 0.135) * (globals.skylight * (0.25 + 0.8 * grain.x) + globals.sunlight * sun * sun * 0.85);
    // It is thin between the axis and the eye, so that what breaks is seen against it and not lost in it.
    let toward_eye = normalize(vec2f(1e-6) - funnel.foot.xz);
    let before_axis = ramp(-0.15, 0.15, dot(point.xz, toward_eye)) * ramp(0.8, 0.3, abs(point.x * toward_eye.y - point.z * toward_eye.x));
    let clear_eye = select(1.0, ramp(0.5, 1.1, distance * funnel.width / funnel.core), funnel.core > 0.0);
    return Puff(light * (0.45 + 0.55 * exposure), body * mix(8.0, 1.5, before_axis) * clear_eye, 0.0);
}

fn wall_cloud(funnel: Funnel, offset: vec2f, level: f32) -> Puff {
    let distance = length(offset);
    let tall = cloud_base(funnel) / funnel.reach;
    let lens = length(vec2f(distance / (1.6 + 0.15 * violence(funnel)), (level - 1.02) / 0.14));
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
    let level = point.y / cloud_base(funnel);
    let offset = (point.xz - axis_at(funnel, point.y)) / funnel.reach;
    let core = column(funnel, offset, level);
    let above_ground = point.y - dot(funnel.slope, point.xz);
    let spread = max(funnel.width, 0.3);
    var dust = skirt(funnel, vec3f(offset.x, above_ground / min(funnel.reach, funnel.height), offset.y) / spread);
    dust = Puff(dust.light, dust.density / spread, dust.clearance * spread);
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
    let ends = (funnel.foot.y + vec2f(bottom, FUNNEL_TOP * cloud_base(funnel))) / climb;
    return vec2f(max(max(nearest - half, min(ends.x, ends.y)), 0.0), min(nearest + half, max(ends.x, ends.y)));
}

// The share of the sun that gets past a funnel to a spot on the ground.
fn past_funnel(funnel: Funnel, spot: vec3f) -> f32 {
    let toward = funnel.foot.xz - spot.xz;
    let along = max(dot(toward, globals.sun.xz) / dot(globals.sun.xz, globals.sun.xz), 0.0);
    let height = max(along * globals.sun.y + spot.y - funnel.foot.y, 0.0);
    let level = height / cloud_base(funnel);
    let miss = length(globals.sun.xz * along - toward - axis_at(funnel, height)) / funnel.reach;
    let radius = column_radius(funnel, min(level, 1.0)) + 0.45 * funnel.power * ramp(0.3, 0.0, level) + 1e-3;
    return 1.0 - 0.8 * ramp(1.4, 0.4, miss / radius) * ramp(1.3, 0.8, level);
}

