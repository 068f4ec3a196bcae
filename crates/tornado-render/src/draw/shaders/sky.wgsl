// The underside of the storm: a ceiling of cloud that winds around the nearest tornado.

// The height of the cloud base, as a multiple of a tornado's.
const CLOUD_BASE = 1.5;

fn billows(at: vec3f) -> f32 {
    return textureSampleLevel(noise_block, repeating, at, 0.0).r;
}

fn cloud_thickness(at: vec2f, blur: f32) -> f32 {
    let broad = textureSampleLevel(noise_sheet, mipmapped, at * 0.31, max(blur - 1.7, 0.0));
    let fine = textureSampleLevel(noise_sheet, mipmapped, at + broad.gr * 0.12, blur);
    var thickness = 0.55 * broad.r + 0.45 * fine.g;
    if QUALITY > 0 {
        let lumps = billows(vec3f(at * 2.6 + fine.rg * 0.1, globals.seconds * 0.004)) - 0.5;
        thickness += (0.17 * lumps + 0.1 * (fine.b - 0.5)) * ramp(2.6, 0.5, blur);
    }
    return thickness;
}

fn storm_sky(ray: vec3f) -> vec3f {
    let haze = haze_colour(ray);
    if ray.y <= 0.0 {
        return haze;
    }
    let storm = globals.funnels[0];
    let size = max(storm.height, 50.0);
    // The ceiling curves down to the horizon, and stays overhead however high the camera goes.
    let overhead = max(CLOUD_BASE * 1.15 * size + globals.ground, size);
    let range = overhead / (ray.y + 0.16);
    let from_axis = (ray.xz * range - storm.foot.xz) / size;
    let radius = length(from_axis);
    let wound = rotated(from_axis, storm.turn * (globals.seconds * 0.035 + 1.7 / (1.0 + 0.5 * radius))) * 0.085;
    let blur = max(log2(range / size * 0.16), 0.0);
    let thickness = cloud_thickness(wound, blur);
    let relief = thickness - cloud_thickness(wound + normalize(wound + 1e-6) * 0.011, blur);

    let core = ramp(6.0, 0.5, radius);
    let thin = ramp(0.66, 0.34, thickness + 0.1 * core);
    var cloud = mix(vec3f(0.017, 0.025, 0.038), vec3f(0.085, 0.115, 0.15), thin * thin);
    cloud += (haze * 0.22 * ramp(0.55, 0.0, ray.y) + vec3f(0.04, 0.05, 0.055)) * ramp(-0.02, 0.11, relief) * (1.0 - 0.6 * core);
    cloud += vec3f(0.5, 0.55, 0.75) * globals.lightning * (0.1 + thin) * ramp(-0.3, 1.0, dot(ray.xz, globals.bolt));
    // With less cloud the ceiling breaks up, furthest from the tornado first.
    let broken = ramp(0.0, 0.12, (0.7 - globals.cloud) * 0.95 + 0.08 - thickness - 0.3 * core);
    cloud = mix(cloud + vec3f(0.3) * saturate(0.7 - globals.cloud) * thin, mix(haze, vec3f(0.1, 0.24, 0.6), sqrt(ray.y)), broken * ramp(0.7, 0.6, globals.cloud));
    let gap = ramp(0.2 + 0.35 * globals.rain, 0.0, ray.y + (thickness - 0.5) * 0.55 * saturate(ray.y * 14.0));
    // Curtains of rain slant across the gap.
    let rain = textureSampleLevel(noise_sheet, mipmapped, ray.xz * 0.3 + ray.y * 0.16, 1.0).g;
    return mix(cloud, haze, gap * gap * (1.0 - 0.55 * ramp(0.4, 0.75, rain) * ramp(0.0, 0.07, ray.y)));
}

@fragment
fn sky_fragment(screen: Screen) -> @location(0) vec4f {
    if ALPHA {
        return veil_before(screen.clip.xy * globals.pixel, 1e7);
    }
    if STORM {
        let at = screen.clip.xy * globals.pixel;
        var sky = textureSampleLevel(sky_map, clamped, at, 0.0).rgb;
        if globals.lightning > 0.0 {
            sky += bolt(normalize(screen.ray)) * (1.0 - textureSampleLevel(veil_map, clamped, at, 0.0).a);
        }
        return vec4f(sky, 1.0);
    }
    let ray = normalize(screen.ray);
    return vec4f(develop(mix(haze_colour(ray), vec3f(0.13, 0.24, 0.5), sqrt(saturate(ray.y)))), 1.0);
}

