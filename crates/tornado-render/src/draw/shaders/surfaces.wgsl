// What components are made of. One pattern with a few numbers serves every surface, as a CPU pays for every branch.

struct Pattern {
    tiles: vec4f,   // a tile's width and height; how far each row is staggered; and how much tiles differ
    joints: vec4f,  // their widths along x and y; their brightness; and how much each row darkens under the next
    grain: vec3f,   // its frequencies along x and y, and its strength
    back: u32,      // the surface of its back and its edges
}

const PAINT = 0u;
const WOOD = 1u;
const BOARD = 2u;
const WINDOW = 9u;
const DOOR = 10u;
const ASPHALT = 13u;
const BARK = 15u;
const LEAVES = 16u;
const CAB = 17u;
const FACADE = 18u;
const WATER = 19u;
// For `back`: the same as the front, and plaster.
const SAME = 98u;
const PLASTER = 99u;

const NO_TILES = vec4f(99.0, 99.0, 0.0, 0.0);
const NO_JOINTS = vec4f(0.0, 0.0, 1.0, 0.0);

var<private> patterns = array(
    Pattern(NO_TILES, NO_JOINTS, vec3f(0.02, 0.02, 0.1), SAME),                                          // paint
    Pattern(NO_TILES, NO_JOINTS, vec3f(0.6, 0.02, 0.7), SAME),                                           // wood
    Pattern(NO_TILES, NO_JOINTS, vec3f(0.12, 0.2, 1.0), SAME),                                           // board
    Pattern(NO_TILES, NO_JOINTS, vec3f(0.12, 0.2, 1.0), PLASTER),                                        // sheathing
    Pattern(vec4f(0.33, 0.145, 0.5, 0.3), vec4f(0.012, 0.016, 0.55, 0.2), vec3f(0.06, 0.06, 0.6), BOARD),  // shingles
    Pattern(vec4f(99.0, 0.17, 0.0, 0.03), vec4f(0.0, 0.018, 0.6, 0.1), vec3f(0.01, 0.1, 0.12), BOARD),   // siding
    Pattern(vec4f(0.22, 0.075, 0.5, 0.35), vec4f(0.011, 0.011, 1.9, 0.0), vec3f(0.05, 0.05, 0.4), SAME), // brick
    Pattern(vec4f(0.15, 99.0, 0.0, 0.22), vec4f(0.012, 0.0, 0.45, 0.0), vec3f(0.4, 0.02, 0.5), SAME),    // planks
    Pattern(vec4f(0.3, 99.0, 0.0, 0.05), vec4f(0.04, 0.0, 0.72, 0.0), vec3f(0.06, 0.01, 0.3), SAME),     // metal
    Pattern(NO_TILES, NO_JOINTS, vec3f(0.004, 0.004, 0.2), SAME),                                        // window
    Pattern(NO_TILES, NO_JOINTS, vec3f(0.3, 0.02, 0.2), SAME),                                           // door
    Pattern(vec4f(0.6, 99.0, 0.0, 0.1), vec4f(0.05, 0.0, 0.6, 0.0), vec3f(0.04, 0.04, 0.7), PLASTER),    // insulation
    Pattern(vec4f(3.4, 1.5, 0.0, 0.07), vec4f(0.0, 0.025, 0.65, 0.0), vec3f(0.03, 0.03, 0.35), SAME),    // concrete
    Pattern(NO_TILES, NO_JOINTS, vec3f(0.05, 0.02, 0.5), SAME),                                          // asphalt
    Pattern(NO_TILES, NO_JOINTS, vec3f(0.12, 0.12, 1.1), SAME),                                          // gravel
    Pattern(NO_TILES, NO_JOINTS, vec3f(0.35, 0.04, 1.6), SAME),                                          // bark
    Pattern(NO_TILES, NO_JOINTS, vec3f(0.06, 0.06, 2.0), SAME),                                          // leaves
    Pattern(NO_TILES, NO_JOINTS, vec3f(0.004, 0.004, 0.1), SAME),                                        // cab
    Pattern(vec4f(99.0, 3.2, 0.0, 0.04), vec4f(0.0, 0.12, 0.8, 0.0), vec3f(0.02, 0.01, 0.25), SAME),     // facade
    Pattern(NO_TILES, NO_JOINTS, vec3f(0.006, 0.02, 0.5), SAME),                                         // water
);

const RAW = vec3f(0.76, 0.62, 0.42);
const TRIM = vec3f(0.92, 0.92, 0.89);
const GLASS = vec3f(0.12, 0.17, 0.22);

// How much of a pixel that is `blur` wide is covered by lines of a width, which repeat at a pitch from zero.
fn lines(at: vec2f, pitch: vec2f, width: vec2f, blur: vec2f) -> vec2f {
    let off = abs(fract(at / pitch + 0.5) - 0.5) * pitch;
    let sharp = saturate((0.5 * (width + blur) - off) / blur) * saturate(width / blur);
    return mix(sharp, width / pitch, saturate(2.0 * blur / pitch - 0.6));
}

// A factor on a surface's colour. `noise` is its grain, from -0.5 to 0.5.
fn patterned(at: vec2f, blur: vec2f, tiles: vec4f, joints: vec4f, noise: f32) -> f32 {
    let row = floor(at.y / tiles.y);
    let staggered = vec2f(at.x + row * tiles.z * tiles.x, at.y);
    let clarity = ramp(1.6, 0.4, max(blur.x / tiles.x, blur.y / tiles.y));
    let own = (chance(vec2f(floor(staggered.x / tiles.x), row)) - 0.5) * tiles.w - (fract(at.y / tiles.y) - 0.5) * joints.w;
    let joint = lines(staggered, tiles.xy, joints.xy, blur);
    return mix(1.0 + own * clarity, joints.z, max(joint.x, joint.y)) * (1.0 + noise);
}

// How much of a pixel is within `margin` of an edge that is `inside` away.
fn border(inside: vec2f, margin: vec2f, blur: vec2f) -> f32 {
    let near = saturate((margin - inside) / blur + 0.5);
    return max(near.x, near.y);
}

// A dashed line down the middle of a road, and wear where the wheels run.
fn marked(colour: vec3f, at: vec2f, blur: vec2f) -> vec3f {
    let line = lines(at, vec2f(400.0, 9.0), vec2f(0.13, 3.0), blur);
    return mix(colour * (1.0 + 0.06 * cos(at.x * 3.6)), vec3f(0.85, 0.7, 0.2), 0.9 * line.x * line.y);
}
