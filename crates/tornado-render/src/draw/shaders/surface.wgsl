// Surfaces that may be large or curved, and so are lit pixel by pixel; and the faces of models.

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) spot: vec3f,
    @location(1) normal: vec3f,
    @location(2) @interpolate(flat) paint: vec4f,
}

fn surface(corner: Corner, paint: vec4f) -> Surface {
    return Surface(globals.view_projection * vec4f(corner.spot, 1.0), corner.spot, corner.normal, paint);
}

// Slabs 4 m square, each of its own shade, and scuffed along the storm's track.
fn paving(spot: vec3f, blur: vec2f) -> f32 {
    let place = globals.eye.xz + spot.xz;
    let stains = textureSampleLevel(noise_sheet, mipmapped, place / 64.0, log2(min(blur.x, blur.y) * 8.0 + 1e-6) + 1.0);
    let shade = 0.7 + 0.1 * dice(floor(place / 4.0)) + 0.25 * (stains.r + stains.a);
    return shade * (1.0 - 0.4 * grid_lines(place, 4.0, blur)) * (1.0 - select(0.0, 0.22 * scar_at(spot), STORM));
}

@fragment
fn surface_fragment(face: Surface) -> @location(0) vec4f {
    let blur = fwidth(face.spot.xz);
    var paint = face.paint;
    if paint.a > 0.0 && paint.a < 0.5 {
        paint = vec4f(paint.rgb * paving(face.spot, blur), 0.0);
    }
    let normal = normalize(face.normal);
    let range = length(face.spot);
    let lit = shading(normal, paint);
    let colour = hazed(lit.shade + lit.sun * sunlit(face.spot, normal), face.spot, range);
    return vec4f(veiled(colour, veil_before(face.clip.xy * globals.pixel, range)), 1.0);
}

struct Triangle {
    @location(0) previous_a: vec3f,
    @location(1) previous_b: vec3f,
    @location(2) previous_c: vec3f,
    @location(3) a: vec3f,
    @location(4) b: vec3f,
    @location(5) c: vec3f,
    @location(6) paint: vec4f,
}

// Both sides of a face are seen, so its normal is the one toward the eye.
fn triangle_corner(triangle: Triangle, index: u32) -> Corner {
    let a = mix(triangle.previous_a, triangle.a, globals.fraction);
    let b = mix(triangle.previous_b, triangle.b, globals.fraction);
    let c = mix(triangle.previous_c, triangle.c, globals.fraction);
    let normal = normalize(cross(b - a, c - a) + vec3f(0.0, 1e-12, 0.0));
    let spot = select(select(c, b, index == 1u), a, index == 0u) - globals.eye;
    return Corner(spot, select(normal, -normal, dot(normal, a - globals.eye) > 0.0));
}

@vertex
fn triangle_vertex(triangle: Triangle, @builtin(vertex_index) index: u32) -> Surface {
    return surface(triangle_corner(triangle, index), triangle.paint);
}

@vertex
fn triangle_shadow_vertex(triangle: Triangle, @builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return globals.sun_projection * vec4f(triangle_corner(triangle, index).spot, 1.0);
}

