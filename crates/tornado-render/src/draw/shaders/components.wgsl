// The components of houses, trees and the like: meshes that are stretched over a quadrilateral, and the shade under them.

struct Component {
    @location(0) previous: vec3f,
    @location(1) position: vec3f,
    @location(2) previous_rotation: vec4f,
    @location(3) rotation: vec4f,
    @location(4) foot: vec4f,     // two corners each
    @location(5) head: vec4f,
    @location(8) pattern_and_hole: vec4f,
    @location(9) half: vec3f,
    @location(10) paint: vec4f,
    @location(11) look: vec4u,    // its surface, whether it is loose, a seed, and whether it is round
    @location(6) vertex: vec3f,
    @location(7) normal: vec3f,
}

// A corner in the component's own axes.
fn own_corner(it: Component) -> Corner {
    let share = it.vertex.xy + 0.5;
    let left = mix(it.foot.xy, it.head.zw, share.y);
    let right = mix(it.foot.zw, it.head.xy, share.y);
    if it.look.w == 1u {
        let lumps = chance(round(it.vertex.xz * 20.0 + it.vertex.y * 90.0) + f32(it.look.z)) - 0.5;
        let swell = 1.0 + select(0.0, 0.35 * lumps, it.look.x == LEAVES);
        let across = it.vertex.xz * (right.x - left.x) * swell;
        return Corner(vec3f(across.x, left.y * swell, across.y), it.normal);
    }
    let edge = (right - left) * -it.normal.y + (mix(it.head.zw, it.head.xy, share.x) - mix(it.foot.xy, it.foot.zw, share.x)) * it.normal.x;
    let normal = select(normalize(vec3f(edge.y, -edge.x, 1e-6)), it.normal, it.normal.z != 0.0);
    return Corner(vec3f(mix(left, right, share.x), 2.0 * it.vertex.z * it.half.z), normal);
}

fn placed_corner(it: Component, own: Corner) -> Corner {
    let rotation = between_ticks(it.previous_rotation, it.rotation);
    let centre = mix(it.previous, it.position, globals.fraction) - globals.eye;
    // Much thinner than a pixel, a wire would break up into dots.
    let thinnest = array(0.35, 0.35, 0.18)[QUALITY] * length(centre) * 2.0 * length(globals.up) * globals.pixel.y;
    let swell = select(1.0, max(thinnest / it.half.x, 1.0), it.half.x < 0.02 && it.half.y > 1.0 && it.half.z > 0.0);
    return Corner(centre + turned_by(rotation, own.spot * vec3f(swell, 1.0, swell)), turned_by(rotation, own.normal));
}

@vertex
fn component_shadow_vertex(it: Component) -> @builtin(position) vec4f {
    var own = own_corner(it);
    // Leaves let some sun through, and must not shade themselves all over.
    own.spot *= select(1.0, 0.8, it.look.x == LEAVES);
    return globals.sun_projection * vec4f(placed_corner(it, own).spot, 1.0);
}

struct Coat {
    @builtin(position) clip: vec4f,
    @location(0) spot: vec3f,
    @location(1) normal: vec3f,
    @location(2) at: vec4f,       // on its face, from its centre and in its pattern; the last three are a place, for leaves
    @location(3) @interpolate(flat) paint: vec4f,
    @location(4) @interpolate(flat) tiles: vec4f,
    @location(5) @interpolate(flat) joints: vec4f,
    @location(6) @interpolate(flat) grain: vec4f,     // then how muddy it is
    @location(7) @interpolate(flat) limits: vec4f,    // half of its face, and its hole
    @location(8) @interpolate(flat) look: vec4u,
}

@vertex
fn component_vertex(it: Component) -> Coat {
    let own = own_corner(it);
    let corner = placed_corner(it, own);
    let is_round = it.look.w == 1u;
    var surface = it.look.x;
    var paint = it.paint;
    let back = patterns[surface].back;
    if !is_round && it.normal.z < 0.5 && back != SAME {
        let is_plaster = back == PLASTER && it.normal.z < -0.5;
        surface = select(BOARD, PAINT, is_plaster);
        paint = vec4f(select(RAW, TRIM, is_plaster), paint.a);
    } else if surface == BARK && abs(it.normal.y) > 0.9 {
        surface = BOARD;
        paint = vec4f(RAW * 1.15, paint.a);
    } else if surface == CAB && own.normal.x > 0.95 {
        surface = PAINT;
    }
    var at = own.spot.xy;
    var half = it.half.xy;
    if is_round {
        at = vec2f(own.spot.x + 0.6 * own.spot.z, own.spot.y);
    } else if it.normal.z == 0.0 {
        let is_side = abs(own.normal.x) > abs(own.normal.y) && surface != CAB;
        at = select(own.spot.xz, own.spot.zy, is_side);
        half = select(it.half.xz, it.half.zy, is_side);
    }
    let pattern = patterns[surface];
    let seed = f32(it.look.z);
    let on_face = vec4f(at, at + it.pattern_and_hole.xy + select(0.0, seed, is_round));
    let mud = f32(it.look.y) * (0.35 + 0.4 * fract(seed * 0.37));
    return Coat(
        globals.view_projection * vec4f(corner.spot, 1.0), corner.spot, corner.normal,
        select(on_face, own.spot.zzxy + seed * 0.37, surface == LEAVES), paint, pattern.tiles, pattern.joints,
        vec4f(pattern.grain, mud), vec4f(half, it.pattern_and_hole.zw), vec4u(surface, it.look.yz, u32(it.normal.z != 0.0)),
    );
}

fn grain_at(coat: Coat, blur: vec2f) -> vec4f {
    let spread = blur * coat.grain.xy * 512.0;
    return textureSampleLevel(noise_sheet, mipmapped, coat.at.zw * coat.grain.xy, 0.5 * log2(spread.x * spread.y + 1e-9)) - 0.5;
}

// In sRGB, and then how much of it is glass.
fn coat_colour(coat: Coat, grain: vec4f, blur: vec2f) -> vec4f {
    let colour = coat.paint.rgb * patterned(coat.at.zw, blur, coat.tiles, coat.joints, (0.7 * grain.a + 0.6 * grain.b) * coat.grain.z);
    let inside = coat.limits.xy - abs(coat.at.xy);
    switch coat.look.x {
        case WINDOW: {
            let frame = max(border(inside, vec2f(0.1), blur), border(abs(coat.at.xy), vec2f(0.03, 0.015), blur));
            return vec4f(mix(colour, TRIM, frame), 1.0 - frame);
        }
        case DOOR: {
            let frame = border(vec2f(0.47 - abs(coat.at.x), coat.limits.y - coat.at.y), vec2f(0.0, 0.06), blur);
            let panels = lines(coat.at.xy, vec2f(0.36, 0.62), vec2f(0.04), blur);
            return vec4f(mix(colour * (1.0 - 0.25 * max(panels.x, panels.y)), TRIM, frame), 0.0);
        }
        case CAB: {
            let pillar = max(border(inside, vec2f(0.05, 0.07), blur), f32(coat.look.w) * border(abs(coat.at.yy), vec2f(0.05), blur.yy));
            return vec4f(mix(GLASS, colour, pillar), 1.0 - pillar);
        }
        case FACADE: {
            let panes = lines(coat.at.zw - vec2f(0.0, 1.7), vec2f(3.0, 3.2), vec2f(1.5), blur);
            let glass = panes.x * panes.y * f32(coat.look.w) * (1.0 - border(inside, vec2f(0.5, 0.7), blur));
            return vec4f(mix(colour, GLASS, glass), glass);
        }
        case WATER: {
            return vec4f(colour, 0.6);
        }
        case ASPHALT: {
            return vec4f(marked(colour, coat.at.zw, blur), 0.0);
        }
        default: {
            return vec4f(colour, 0.0);
        }
    }
}

// Mud lies on wreckage, and on whatever is low in the scar.
fn soiled(colour: vec3f, coat: Coat) -> vec3f {
    let is_paving = coat.look.y == 0u && coat.normal.y > 0.9;
    let place = select(coat.at.zw + f32(coat.look.z), globals.eye.xz + coat.spot.xz, is_paving);
    let splashes = textureSampleLevel(noise_sheet, mipmapped, place / 16.0, 1.0);
    let amount = max(coat.grain.w, 0.9 * scar_at(coat.spot) * select(0.45, 1.0, is_paving));
    return mix(colour, vec3f(0.36, 0.28, 0.19), 0.85 * ramp(0.0, 0.5, amount + 1.5 * (splashes.b + 0.5 * splashes.a - 0.75) - 0.42) * ramp(0.0, 0.2, amount));
}

fn lit_coat(coat: Coat, grain: vec4f, blur: vec2f) -> vec4f {
    let own = coat_colour(coat, grain, blur);
    var paint = vec4f(own.rgb, coat.paint.a);
    if STORM && paint.a == 0.0 && coat.look.x != LEAVES {
        paint = vec4f(soiled(own.rgb, coat), 0.0);
    }
    let normal = normalize(coat.normal + select(0.0, 2.5, coat.look.x == LEAVES) * grain.bab * vec3f(1.0, 1.0, -1.0));
    let range = length(coat.spot);
    let lit = shading(normal, paint);
    let mirrored = reflect(coat.spot / range, normal);
    let sky = own.a * (0.12 + 0.3 * ramp(-0.1, 0.3, mirrored.y)) * haze_colour(mirrored);
    // Dust would grey the leaves, which are dark.
    let shade = (lit.shade + lit.sun * sunlit(coat.spot, normalize(coat.normal))) * select(vec3f(1.0), vec3f(0.62, 0.74, 0.5), coat.look.x == LEAVES);
    let colour = hazed(shade + sky + own.rgb * own.rgb * arclight(coat.spot), coat.spot, range);
    return vec4f(veiled(colour, veil_before(coat.clip.xy * globals.pixel, range)), 1.0);
}

@fragment
fn component_fragment(coat: Coat) -> @location(0) vec4f {
    let blur = fwidth(coat.at.zw) + 1e-5;
    return lit_coat(coat, grain_at(coat, blur), blur);
}

// Leaves thin out toward their outline. A loose sheet has bites out of its edges, and a hole has ragged ones.
@fragment
fn torn_fragment(coat: Coat) -> @location(0) vec4f {
    let blur = fwidth(coat.at.zw) + 1e-5;
    var grain = grain_at(coat, blur);
    let rags = textureSampleLevel(noise_sheet, mipmapped, coat.at.zw / 9.0, 1.0) - 0.5;
    let inside = coat.limits.xy - abs(coat.at.xy);
    let bite = select(1.0, min(inside.x, inside.y) - (1.1 * rags.g + 0.5 * rags.b + 0.02) * min(1.2 * min(coat.limits.x, coat.limits.y), 1.0), coat.look.y == 1u);
    var left = min(bite, distance(coat.at.xy, coat.limits.zw) - 0.2 + 0.6 * rags.b);
    if coat.look.x == LEAVES {
        let sprays = billows(coat.at.yzw * 0.22) - 0.5;
        let leaves = (billows(coat.at.wyz * 0.9) - 0.5) * ramp(0.5, 0.1, blur.x);
        grain = vec4f(0.0, 0.0, 0.55 * sprays, 0.6 * leaves);
        left = abs(dot(normalize(coat.normal), normalize(coat.spot))) - 0.45 + 1.5 * leaves + 1.7 * sprays;
    } else if coat.look.w == 0u {
        // Its edges are thin, and have gone where its faces have.
        left = select(1.0, -1.0, coat.look.y == 1u);
    }
    if left < 0.0 {
        discard;
    }
    var torn = coat;
    torn.paint = vec4f(mix(coat.paint.rgb, RAW, select(ramp(0.04, 0.02, left), 0.0, coat.look.x == LEAVES || coat.paint.a > 0.0)), coat.paint.a);
    return lit_coat(torn, grain, blur);
}

struct Patch {
    @builtin(position) clip: vec4f,
    @location(0) at: vec3f,  // from -1 to 1 across it, and then its depth
}

@vertex
fn shade_vertex(@location(0) centre: vec4f, @location(1) axes: vec4f, @builtin(vertex_index) index: u32) -> Patch {
    let bits = (0x312210u >> (index * 4u)) & 3u;
    let corner = vec2f(vec2u(bits & 1u, bits >> 1u)) * 2.0 - 1.0;
    let aside = axes.xy * corner.x + axes.zw * corner.y;
    let spot = centre.xyz + vec3f(aside.x, 0.028, aside.y) - globals.eye;
    return Patch(globals.view_projection * vec4f(spot, 1.0), vec3f(corner, centre.w * (1.0 - haze_share(length(spot)))));
}

@fragment
fn shade_fragment(shade: Patch) -> @location(0) vec4f {
    let veil = textureSampleLevel(veil_map, clamped, shade.clip.xy * globals.pixel, 0.0).a;
    return vec4f(vec3f(0.0), shade.at.z * ramp(1.0, 0.3, abs(shade.at.x)) * ramp(1.0, 0.3, abs(shade.at.y)) * (1.0 - veil));
}
