// Bars and cubes. Only the three faces that look toward the viewer are made, from seven corners.

struct Box {
    @location(0) previous_a: vec3f,
    @location(1) previous_b: vec3f,
    @location(2) a: vec3f,
    @location(3) b: vec3f,
    @location(4) thickness_and_rank: vec2f,
    @location(5) paint: vec4f,
    @location(6) across: vec4f,
}

// Far off, only a share of the bars is drawn. Each shrinks away as its turn comes, and the rest swell to make up.
fn drawn_thickness(box: Box, range: f32) -> f32 {
    let remoteness = max(range / globals.detail_distance, 1.0);
    let share = 1.0 / (remoteness * remoteness);
    let rank = box.thickness_and_rank.y;
    let presence = saturate((share - rank) / (0.3 * share * (1.0 - share) + 1e-6));
    // Much thinner than a pixel, a wire would break up into dots. A short stud must not swell through its wall.
    let thinnest = array(0.7, 0.7, 0.35)[QUALITY] * range * 2.0 * length(globals.up) * globals.pixel.y;
    return max(box.thickness_and_rank.x, min(thinnest, 0.03 * distance(box.a, box.b))) * select(presence * remoteness * sqrt(remoteness), 1.0, rank < 0.0);
}

fn box_corner(box: Box, index: u32, from_sun: bool) -> Corner {
    let a = mix(box.previous_a, box.a, globals.fraction) - globals.eye;
    let b = mix(box.previous_b, box.b, globals.fraction) - globals.eye;
    let centre = (a + b) / 2.0;
    // The nudges give a direction to a bar of no length, and to one that lies along its own `across`.
    let along = normalize(b - a + vec3f(0.0, 1e-7, 0.0));
    let flank = normalize(cross(along, box.across.xyz) + vec3f(1e-6, 0.0, 1e-6));
    let axes = mat3x3f(along, flank, cross(along, flank));

    let thickness = drawn_thickness(box, length(centre));
    let half = vec3f(select(0.0, distance(a, b), thickness > 0.0), thickness, thickness) / 2.0;
    let near_side = select(vec3f(-1.0), vec3f(1.0), select(-centre, globals.sun, from_sun) * axes > vec3f(0.0));
    let far = vec3f((vec3u(index) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
    return Corner(centre + axes * (near_side * (1.0 - 2.0 * far) * half), axes * (near_side * (1.0 - far)));
}

@vertex
fn box_vertex(box: Box, @builtin(vertex_index) index: u32) -> Facet {
    let corner = box_corner(box, index, false);
    return facet(corner.spot, corner.normal, box.paint);
}

@vertex
fn box_shadow_vertex(box: Box, @builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return globals.sun_projection * vec4f(box_corner(box, index, true).spot, 1.0);
}

