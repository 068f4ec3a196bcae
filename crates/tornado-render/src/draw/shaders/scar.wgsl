// Footprints on the scar map. Each is a dish with a ring in it, so a track shows the loops that real ones do.

struct Footprint {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
    @location(1) depth: f32,
}

// `stamp` is a centre, a radius and a depth.
@vertex
fn scar_vertex(@location(0) stamp: vec4f, @builtin(vertex_index) index: u32) -> Footprint {
    let offset = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0 - 1.0;
    return Footprint(vec4f(stamp.xy + offset * stamp.z, 0.0, 1.0), offset, stamp.w);
}

@fragment
fn scar_fragment(footprint: Footprint) -> @location(0) vec4f {
    let radius = length(footprint.offset);
    let ring = ramp(0.06, 0.0, abs(radius - 0.5));
    return vec4f(footprint.depth * (0.68 * ramp(1.0, 0.15, radius) + 0.42 * ring));
}
