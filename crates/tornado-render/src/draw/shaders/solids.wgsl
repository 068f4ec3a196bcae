// Rigid bodies, walls and floors: meshes that are scaled, turned and placed.

struct Solid {
    @location(0) previous: vec3f,
    @location(1) position: vec3f,
    @location(2) previous_rotation: vec4f,
    @location(3) rotation: vec4f,
    @location(4) scale: vec3f,
    @location(5) paint: vec4f,
    @location(6) vertex: vec3f,
    @location(7) normal: vec3f,
}

fn turned_by(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

// A quaternion and its negative are one rotation; blending the nearer pair takes the short way round.
fn between_ticks(before: vec4f, now: vec4f) -> vec4f {
    return normalize(mix(before * select(1.0, -1.0, dot(before, now) < 0.0), now, globals.fraction));
}

fn solid_corner(solid: Solid) -> Corner {
    let rotation = between_ticks(solid.previous_rotation, solid.rotation);
    let centre = mix(solid.previous, solid.position, globals.fraction) - globals.eye;
    return Corner(centre + turned_by(rotation, solid.vertex * solid.scale), turned_by(rotation, normalize(solid.normal / solid.scale)));
}

@vertex
fn solid_vertex(solid: Solid) -> Surface {
    return surface(solid_corner(solid), solid.paint);
}

@vertex
fn solid_shadow_vertex(solid: Solid) -> @builtin(position) vec4f {
    return globals.sun_projection * vec4f(solid_corner(solid).spot, 1.0);
}

