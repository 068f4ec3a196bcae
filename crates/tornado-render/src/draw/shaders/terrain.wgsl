// Uneven ground, which unlike the flat kind has slopes, throws shadows, and may stand in front of a funnel.

struct Node {
    @location(6) place: vec3f,
    @location(7) normal: vec3f,
}

@vertex
fn terrain_vertex(node: Node) -> Surface {
    return surface(Corner(node.place - globals.eye, node.normal), vec4f(0.0));
}

// Sunk a little, or its flat triangles would show in the shade that they throw on their own smooth lighting.
@vertex
fn terrain_shadow_vertex(node: Node) -> @builtin(position) vec4f {
    return globals.sun_projection * vec4f(node.place - globals.eye - node.normal * 0.4, 1.0);
}

@fragment
fn terrain_fragment(ground: Surface) -> @location(0) vec4f {
    let normal = normalize(ground.normal);
    if ALPHA {
        return clear_ground(ground.spot, normal, ground.clip.xy);
    }
    let range = length(ground.spot);
    var sun = saturate(dot(normal, globals.sun));
    if STORM {
        sun *= sun_on_ground(ground.spot) * sunlit(ground.spot, normal);
    }
    let colour = hazed(ground_colour(ground.spot, normal.y) * (ambient(normal) + globals.sunlight * sun + arclight(ground.spot)), ground.spot, range);
    return vec4f(veiled(colour, veil_before(ground.clip.xy * globals.pixel, range)), 1.0);
}
