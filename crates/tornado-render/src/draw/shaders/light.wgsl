// Light, shadow and haze. Colours are linear until `develop`.

const GROUNDLIGHT = select(vec3f(0.25), vec3f(0.16, 0.15, 0.09), STORM);

fn ambient(normal: vec3f) -> vec3f {
    return mix(GROUNDLIGHT, globals.skylight, 0.5 + 0.5 * normal.y);
}

// From light to what the screen shows: highlights roll off, and a gamma of 2 stands in for sRGB's.
fn develop(light: vec3f) -> vec3f {
    return sqrt(light * inverseSqrt(1.0 + light * light));
}

// The colour of the horizon: slate under the storm, and warm where the sky clears to one side, and a little behind.
fn haze_colour(ray: vec3f) -> vec3f {
    if !STORM {
        return vec3f(0.52, 0.6, 0.7);
    }
    let sun = normalize(globals.sun.xz);
    let way = vec2f(dot(ray.xz, sun), ray.z * sun.x - ray.x * sun.y);
    let clearing = ramp(-0.1, 1.0, dot(way, vec2f(0.42, 0.9)));
    let chink = ramp(0.45, 1.0, dot(way, vec2f(0.25, -0.96)));
    let slate = mix(vec3f(0.3, 0.42, 0.56), vec3f(0.075, 0.125, 0.175), ramp(0.1, 0.7, globals.cloud));
    let dry = mix(slate, vec3f(1.35, 0.86, 0.4), (clearing * clearing + 0.55 * chink * chink) * ramp(1.1, 0.7, globals.cloud));
    return mix(dry, vec3f(0.15, 0.185, 0.21), 0.8 * globals.rain) + vec3f(0.2, 0.22, 0.3) * globals.lightning;
}

fn haze_share(range: f32) -> f32 {
    let remoteness = saturate(range / globals.visibility * (1.0 + 1.6 * globals.rain));
    let clear = 1.0 - remoteness;
    return 1.0 - clear * clear * (1.0 + 1.75 * remoteness);
}

fn hazed(light: vec3f, spot: vec3f, range: f32) -> vec3f {
    return develop(mix(light, haze_colour(spot / range), haze_share(range)));
}

// What a surface sends back in the shade, and what the sun adds.
struct Shading {
    shade: vec3f,
    sun: vec3f,
}

// `paint` is sRGB. Its alpha is 1 for a colour with a meaning, which gets an even white light.
fn shading(normal: vec3f, paint: vec4f) -> Shading {
    let albedo = paint.rgb * paint.rgb;
    // Dust lifts the blacks, and dulls the whites.
    let dusty = vec3f(0.05, 0.042, 0.034) + albedo * vec3f(1.2, 1.12, 1.02) / (1.0 + 0.9 * albedo);
    let natural = select(albedo, dusty, STORM);
    let shade = mix(natural * ambient(normal), albedo * (0.62 + 0.15 * normal.y), paint.a);
    return Shading(shade, mix(natural * globals.sunlight, albedo * 0.55, paint.a) * saturate(dot(normal, globals.sun)));
}

// The light of an arcing wire.
fn arclight(spot: vec3f) -> vec3f {
    let way = globals.arc - spot;
    return vec3f(0.35, 0.9, 1.0) * globals.arcing * 900.0 / (dot(way, way) + 60.0);
}

// How far toward the edge of a shadow map a point is, from 0 to 1.
fn outwardness(seen: vec3f) -> f32 {
    return max(max(abs(seen.x), abs(seen.y)), abs(2.0 * seen.z - 1.0));
}

// Four filtered taps that add up to a quadratic spline over three texels, so that an edge has no teeth.
fn smoothly_lit(texel: vec2f, depth: f32) -> f32 {
    let size = vec2f(textureDimensions(shadow_map));
    let middle = floor(texel) + 0.5;
    let off = texel - middle;
    let before = 0.5 * (0.5 - off) * (0.5 - off);
    let after = 0.5 * (0.5 + off) * (0.5 + off);
    let weight = 0.5 + 0.5 * (after - before);
    let low = (middle - before / (1.0 - weight)) / size;
    let high = (middle + after / weight) / size;
    let upper = mix(textureSampleCompareLevel(shadow_map, comparing, low, depth), textureSampleCompareLevel(shadow_map, comparing, vec2f(high.x, low.y), depth), weight.x);
    let lower = mix(textureSampleCompareLevel(shadow_map, comparing, vec2f(low.x, high.y), depth), textureSampleCompareLevel(shadow_map, comparing, high, depth), weight.x);
    return mix(upper, lower, weight.y);
}

// The share of the sun that reaches a surface.
fn sunlit(spot: vec3f, normal: vec3f) -> f32 {
    if !STORM || QUALITY == 0 {
        return 1.0;
    }
    // The filter reaches a texel and a half, over which a surface that the sun only grazes would shade itself.
    let clear = normal * (1.0 + 1.2 * (1.0 - saturate(dot(normal, globals.sun)))) + globals.sun;
    let near = (globals.near_sun_projection * vec4f(spot + clear * globals.near_shadow_texel * select(1.0, 1.6, QUALITY > 1), 1.0)).xyz;
    let wide = (globals.sun_projection * vec4f(spot + clear * globals.shadow_texel, 1.0)).xyz;
    let is_near = globals.near_shadow_texel > 0.0 && outwardness(near) < 0.99;
    let seen = select(wide, near, is_near);
    let size = vec2f(textureDimensions(shadow_map));
    let texel = (seen.xy * vec2f(0.25, -0.5) + vec2f(select(0.25, 0.75, is_near), 0.5)) * size;
    var lit = 0.0;
    if QUALITY > 1 && is_near {
        // From close by even that would show a ripple along an edge.
        lit = 0.25 * (smoothly_lit(texel + vec2f(0.9, 0.45), seen.z) + smoothly_lit(texel - vec2f(0.9, 0.45), seen.z)
            + smoothly_lit(texel + vec2f(-0.45, 0.9), seen.z) + smoothly_lit(texel - vec2f(-0.45, 0.9), seen.z));
    } else {
        lit = smoothly_lit(texel, seen.z);
    }
    return mix(lit, 1.0, select(ramp(0.85, 1.0, outwardness(wide)), 0.0, is_near));
}

// As much of the dust and funnels as lies nearer than `range`, at a point of the picture.
fn veil_before(on_screen: vec2f, range: f32) -> vec4f {
    if !STORM {
        return vec4f(0.0);
    }
    let veil = textureSampleLevel(veil_map, clamped, on_screen, 0.0);
    let span = textureSampleLevel(veil_depth_map, clamped, on_screen, 0.0).xy;
    return veil * saturate((range * veil.a - span.x) / max(span.y, 1e-3));
}

fn veiled(colour: vec3f, veil: vec4f) -> vec3f {
    return colour * (1.0 - veil.a) + veil.rgb;
}

// A flat face, lit and hazed once at its first corner.
struct Facet {
    @builtin(position) clip: vec4f,
    @location(0) spot: vec3f,
    @location(1) @interpolate(flat) normal: vec3f,
    @location(2) @interpolate(flat) in_shade: vec3f,
    @location(3) @interpolate(flat) in_sun: vec3f,
}

fn facet(spot: vec3f, normal: vec3f, paint: vec4f) -> Facet {
    let lit = shading(normal, paint);
    let range = length(spot);
    let clip = globals.view_projection * vec4f(spot, 1.0);
    var in_sun = hazed(lit.shade + lit.sun, spot, range);
    if QUALITY == 0 {
        // A CPU pays dearly for each pixel of a thin face, so the whole face takes the veil of this corner.
        in_sun = veiled(in_sun, veil_before(clip.xy / max(clip.w, 1e-3) * vec2f(0.5, -0.5) + 0.5, range));
    }
    return Facet(clip, spot, normal, hazed(lit.shade, spot, range), in_sun);
}

@fragment
fn facet_fragment(face: Facet) -> @location(0) vec4f {
    if QUALITY == 0 {
        return vec4f(face.in_sun, 1.0);
    }
    let colour = mix(face.in_shade, face.in_sun, sunlit(face.spot, face.normal));
    return vec4f(veiled(colour, veil_before(face.clip.xy * globals.pixel, length(face.spot))), 1.0);
}

