// Moves a vertex of `tornado bake --vat` with its piece. It is GLSL ES 3.0, as three.js and Godot take it, and ports to HLSL
// line for line. Load the texture as 32-bit floats with no filtering, and with its top row as row 0.

vec3 vat_turned(vec4 rotation, vec3 vector) {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

// `piece` is the x of the second texture coordinates, and `frame` is the time in seconds times the bake's frame rate.
void vat_move(highp sampler2D vat, float piece, float frame, inout vec3 position, inout vec3 normal) {
    int column = int(piece + 0.5);
    int last = (textureSize(vat, 0).y - 3) / 2;
    int before = clamp(int(frame), 0, last);
    int after = min(before + 1, last);
    vec3 pivot = texelFetch(vat, ivec2(column, 0), 0).xyz;
    vec4 from = texelFetch(vat, ivec2(column, 1 + 2 * before), 0);
    vec4 to = texelFetch(vat, ivec2(column, 1 + 2 * after), 0);
    float share = fract(frame) * to.w;
    vec4 rotation = normalize(mix(
        texelFetch(vat, ivec2(column, 2 + 2 * before), 0), texelFetch(vat, ivec2(column, 2 + 2 * after), 0), share));
    // A piece that is not there shrinks to a point.
    position = mix(from.xyz, to.xyz, share) + vat_turned(rotation, position - pivot) * from.w;
    normal = vat_turned(rotation, normal);
}
