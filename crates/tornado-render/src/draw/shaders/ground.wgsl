// The ground: farmland for the storm style, a grid for the plain one. Every pattern repeats within 4096 m.

const GROUND_CELLS = 12u;
const FIELD = vec2f(256.0, 128.0);

struct Ground {
    @builtin(position) clip: vec4f,
    @location(0) spot: vec3f,
}

// Cells grow with distance from the eye, which keeps interpolation precise nearby.
@vertex
fn ground_vertex(@builtin(vertex_index) index: u32) -> Ground {
    let corner = (0x312210u >> (index % 6u * 4u)) & 3u;
    let node = vec2u(index / 6u % GROUND_CELLS, index / 6u / GROUND_CELLS) + vec2u(corner & 1u, corner >> 1u);
    let share = vec2f(node) / f32(GROUND_CELLS) * 2.0 - 1.0;
    let out = share * share * share * globals.visibility;
    let spot = vec3f(out.x, globals.ground, out.y);
    return Ground(globals.view_projection * vec4f(spot, 1.0), spot);
}

fn dice(cell: vec2f) -> f32 {
    let key = vec2u(vec2i(cell) & vec2i(15, 31));
    let mixed = (key.x * 0x9E3779B9u + key.y * 0x85EBCA6Bu) * (key.x + key.y * 16u + 0x2C1B3C6Du);
    return f32(mixed >> 24u) / 255.0;
}

// `blur` is the width of a pixel on the ground. The origin lies in the middle of a meadow, and no field in a town is sown.
fn farmland(place: vec2f, broad: vec4f, blur: f32) -> vec3f {
    let row = round(place.y / FIELD.y);
    let at = vec2f(place.x / FIELD.x + dice(vec2f(0.0, row)), place.y / FIELD.y);
    let crop = dice(round(at));
    let meadow = mix(vec3f(0.06, 0.105, 0.025), vec3f(0.165, 0.17, 0.045), ramp(0.3, 0.7, broad.r));
    let sown = mix(vec3f(0.045, 0.095, 0.03), vec3f(0.34, 0.25, 0.075), ramp(0.35, 0.8, crop));
    let furrows = (abs(fract(place.y / 4.0) - 0.5) - 0.25) * ramp(2.0, 0.3, blur);
    let field = mix(meadow, sown * (1.0 + 0.6 * furrows), ramp(0.2, 0.3, crop));
    let middle = place + (round(at) - at) * FIELD;
    if all(middle + 0.6 * FIELD > globals.town.xy) && all(middle - 0.6 * FIELD < globals.town.zw) {
        return meadow;
    }
    let to_edge = (0.5 - abs(at - round(at))) * FIELD;
    let verge = ramp(1.2 + blur, 0.4, min(to_edge.x, to_edge.y) + (broad.b - 0.5) * 4.0) / (1.0 + 0.25 * blur);
    return mix(field, vec3f(0.025, 0.048, 0.018), verge * 0.8);
}

fn scar_at(spot: vec3f) -> f32 {
    let at = (spot.xz - globals.scar_centre) / globals.scar_radius;
    let inside = ramp(1.0, 0.9, max(abs(at.x), abs(at.y)));
    return textureSampleLevel(scar_map, clamped, at * vec2f(0.5, -0.5) + 0.5, 0.0).r * inside;
}

fn scoured(grass: vec3f, spot: vec3f, roughness: f32) -> vec3f {
    let depth = scar_at(spot);
    let flattened = mix(grass, vec3f(0.17, 0.135, 0.06), ramp(0.0, 0.3, depth) * 0.55);
    let soil = mix(vec3f(0.16, 0.105, 0.06), vec3f(0.05, 0.032, 0.022), ramp(0.4, 1.0, depth));
    return mix(flattened, soil, ramp(0.25, 0.5, depth * (1.0 + 2.2 * roughness)));
}

fn grid_lines(place: vec2f, spacing: f32, blur: vec2f) -> f32 {
    let to_line = abs(fract(place / spacing + 0.5) - 0.5) * spacing;
    let lines = saturate(1.0 - to_line / (blur + 0.04)) * saturate(0.3 / (blur + 0.25) - 0.2);
    return max(lines.x, lines.y);
}

// `upness` is the y of the ground's normal: grass gives way to rock where it is steep.
fn ground_colour(spot: vec3f, upness: f32) -> vec3f {
    let place = globals.eye.xz + spot.xz;
    let blur = fwidth(place);
    if !STORM {
        return vec3f(0.36 - 0.08 * grid_lines(place, 8.0, blur));
    }
    // Between the sharpness of the two directions, as a cheap stand-in for anisotropic filtering.
    let level = 0.5 * log2(length(dpdx(place)) * length(dpdy(place)) + 1e-12);
    let broad = textureSampleLevel(noise_sheet, mipmapped, place / 256.0, level + 1.0);
    let fine = textureSampleLevel(noise_sheet, mipmapped, place / 32.0, level + 4.0);
    let roughness = (broad.b + broad.a + fine.b + fine.a) * 0.5 - 1.0;
    let cover = mix(farmland(place, broad, max(blur.x, blur.y)), vec3f(0.17, 0.15, 0.125), ramp(0.84, 0.74, upness + 0.4 * roughness));
    return scoured(cover, spot, roughness) * (0.85 + 1.2 * roughness);
}

// It hides what is under it, and shows only the shadows and the dust that lie on it.
fn clear_ground(spot: vec3f, normal: vec3f, pixel: vec2f) -> vec4f {
    let veil = veil_before(pixel * globals.pixel, length(spot));
    return vec4f(veil.rgb, mix(0.35 * (1.0 - sunlit(spot, normal)), 1.0, veil.a));
}

@fragment
fn ground_fragment(ground: Ground) -> @location(0) vec4f {
    if ALPHA {
        return clear_ground(ground.spot, vec3f(0.0, 1.0, 0.0), ground.clip.xy);
    }
    let albedo = ground_colour(ground.spot, 2.0);
    let range = length(ground.spot);
    if !STORM {
        return vec4f(hazed(albedo * (globals.skylight + globals.sunlight * globals.sun.y), ground.spot, range), 1.0);
    }
    let on_screen = ground.clip.xy * globals.pixel;
    let sun = textureSampleLevel(veil_depth_map, clamped, on_screen, 0.0).z * sunlit(ground.spot, vec3f(0.0, 1.0, 0.0));
    let colour = hazed(albedo * (globals.skylight + globals.sunlight * globals.sun.y * sun + arclight(ground.spot)), ground.spot, range);
    return vec4f(veiled(colour, textureSampleLevel(veil_map, clamped, on_screen, 0.0)), 1.0);
}
