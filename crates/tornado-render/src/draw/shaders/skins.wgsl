// The textured surfaces of imported models.

// Eight texels for each piece, and 256 pieces to a row.
@group(2) @binding(0) var piece_poses: texture_2d<f32>;
// Its colours are multiplied by their opacity.
@group(3) @binding(0) var skin_picture: texture_2d<f32>;
@group(3) @binding(1) var skin_sampler: sampler;

struct SkinVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) paint: vec4f,  // then the opacity under which it is cut away
    @location(4) piece: u32,
}

struct Skin {
    @builtin(position) clip: vec4f,
    @location(0) spot: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec4f,     // then its offset from the hole in it
    @location(3) paint: vec4f,
    @location(4) @interpolate(flat) coded: vec4f,
}

fn pose_texel(piece: u32, texel: u32) -> vec4f {
    return textureLoad(piece_poses, vec2u(piece % 256u * 8u + texel, piece / 256u), 0);
}

fn pose_row(piece: u32, row: u32) -> vec4f {
    return mix(pose_texel(piece, row), pose_texel(piece, row + 3u), globals.fraction);
}

fn posed_skin(it: SkinVertex, projection: mat4x4f) -> Skin {
    let rows = mat3x4f(pose_row(it.piece, 0u), pose_row(it.piece, 1u), pose_row(it.piece, 2u));
    let spot = vec4f(it.position, 1.0) * rows - globals.eye;
    let uv = vec4f(it.uv, it.position.xy - pose_texel(it.piece, 6u).xy);
    return Skin(projection * vec4f(spot, 1.0), spot, vec4f(it.normal, 0.0) * rows, uv, it.paint, pose_texel(it.piece, 7u));
}

@vertex
fn skin_vertex(it: SkinVertex) -> Skin {
    return posed_skin(it, globals.view_projection);
}

@vertex
fn skin_shadow_vertex(it: SkinVertex) -> Skin {
    return posed_skin(it, globals.sun_projection);
}

// Its colour, and then a number that is negative where it is cut away.
fn skin_colour(skin: Skin) -> vec4f {
    let texel = textureSample(skin_picture, skin_sampler, skin.uv.xy);
    // Averaged over many texels, thin leaves would all fall under the cutoff.
    let spread = fwidth(skin.uv.xy) * vec2f(textureDimensions(skin_picture));
    let opacity = texel.a * (1.0 + 0.12 * clamp(log2(max(spread.x, spread.y) + 1e-6), 0.0, 6.0));
    let ragged = 0.16 + 0.14 * chance(floor(clamp(skin.uv.zw, vec2f(-9.0), vec2f(9.0)) * 14.0));
    return vec4f(skin.paint.rgb * texel.rgb / max(texel.a, 0.02), min(opacity - skin.paint.a, length(skin.uv.zw) - ragged));
}

@fragment
fn skin_shadow_fragment(skin: Skin) {
    if skin_colour(skin).a < 0.0 {
        discard;
    }
}

@fragment
fn skin_fragment(skin: Skin) -> @location(0) vec4f {
    let own = skin_colour(skin);
    // Either side may be the one that is seen, whichever way the file has it.
    let across = cross(dpdx(skin.spot), dpdy(skin.spot));
    let facing = normalize(across * -sign(dot(across, skin.spot)) + vec3f(0.0, 1e-15, 0.0));
    if own.a < 0.0 {
        discard;
    }
    let smoothed = normalize(skin.normal) * select(1.0, -1.0, dot(skin.normal, facing) < 0.0);
    // Light comes through leaves, so their cards do not show as such.
    let is_leaf = skin.paint.a > 0.0;
    let normal = normalize(smoothed + select(0.0, 1.3, is_leaf) * vec3f(0.0, 1.0, 0.0));
    let lit = shading(normal, select(vec4f(own.rgb, 0.0), skin.coded, skin.coded.a > 0.0));
    let undusted = select(vec3f(1.0), vec3f(0.62, 0.74, 0.5), STORM && is_leaf && skin.coded.a == 0.0);
    let light = (lit.shade + lit.sun * sunlit(skin.spot, facing)) * undusted + own.rgb * own.rgb * arclight(skin.spot);
    let range = length(skin.spot);
    return vec4f(veiled(hazed(light, skin.spot, range), veil_before(skin.clip.xy * globals.pixel, range)), 1.0);
}
