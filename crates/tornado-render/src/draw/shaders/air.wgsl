// Everything soft, worked out first and for fewer pixels than the picture has. Solid things then look up how much of
// it lies in front of them, so their edges stay sharp.

const MOST_STEPS = 96;

struct Veil {
    light: vec3f,
    opacity: f32,
    // The first two moments of the distance at which light is stopped, weighted by opacity.
    moments: vec2f,
}

// Each ray samples its steps at its own `jitter`, from 0 to 1. If all did so alike, the steps would show as ripples.
fn through_funnel(before: Veil, funnel: Funnel, ray: vec3f, sky: vec3f, jitter: f32) -> Veil {
    var veil = before;
    let span = funnel_span(funnel, ray);
    let haze = mix(haze_colour(ray), sky, ramp(0.0, 0.15, ray.y));
    let hidden = haze_share(0.6 * length(funnel.foot));
    var range = span.x;
    for (var step = 0; step < MOST_STEPS && range < span.y && veil.opacity < 0.99; step++) {
        let stride = min(STRIDE * (1.0 + f32(step) / 32.0), (span.y - range) / funnel.reach + 1e-3);
        let puff = puff_at(funnel, ray * (range + jitter * stride * funnel.reach) - funnel.foot);
        let stopped = (1.0 - veil.opacity) * (1.0 - exp(-puff.density * stride));
        veil.light += mix(puff.light, haze, hidden) * stopped;
        veil.opacity += stopped;
        veil.moments += vec2f(range, range * range) * stopped;
        range += (stride + puff.clearance) * funnel.reach;
    }
    return veil;
}

// The share of the sun that gets past the clouds and funnels to a spot on the ground.
fn sun_on_ground(spot: vec3f) -> f32 {
    let drift = (globals.eye.xz + spot.xz + globals.seconds * vec2f(3.0, 1.0)) / 1024.0;
    let clouds = ramp(0.38, 0.56, textureSampleLevel(noise_sheet, mipmapped, drift, 2.0).g);
    var sun = mix(1.0, 0.15 + 0.85 * clouds, ramp(90.0, 260.0, length(spot.xz)));
    for (var index = 0u; index < globals.funnel_count; index++) {
        sun *= past_funnel(globals.funnels[index], spot);
    }
    return sun;
}

// Up to half a step of a byte, which breaks up the bands in a smooth sky.
fn dither(pixel: vec2f) -> f32 {
    return (fract(dot(pixel, vec2f(0.7548777, 0.5698403))) - 0.5) / 255.0;
}

struct Air {
    @location(0) sky: vec4f,
    @location(1) veil: vec4f,   // developed, and multiplied by its opacity
    @location(2) depth: vec4f,  // where the veil starts and how deep it is, both times its opacity; then `sun_on_ground`
}

@fragment
fn air_fragment(screen: Screen) -> Air {
    let ray = normalize(screen.ray);
    let sky = storm_sky(ray);
    var veil = Veil(vec3f(0.0), 0.0, vec2f(0.0));
    for (var index = 0u; index < globals.funnel_count; index++) {
        veil = through_funnel(veil, globals.funnels[index], ray, sky, 255.0 * dither(screen.clip.xy) + 0.5);
    }
    let weight = max(veil.opacity, 1e-5);
    let opacity = saturate(veil.opacity / 0.99);
    let colour = develop(veil.light / weight) * opacity;
    let mean = veil.moments.x / weight;
    let spread = 1.7 * sqrt(max(veil.moments.y / weight - mean * mean, 0.1));
    let on_flat_ground = ray * -globals.ground / max(-ray.y, 1e-3);
    return Air(
        vec4f(develop(sky) * (1.0 - opacity) + colour + dither(screen.clip.xy), 1.0),
        vec4f(colour, opacity),
        vec4f(min(vec2f(mean - spread, 2.0 * spread) * opacity, vec2f(6e4)), sun_on_ground(on_flat_ground), 1.0),
    );
}

