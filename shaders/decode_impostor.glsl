// Impostors: a far character as one card with a small picture of its pose. The native renderer and
// the web player both use this file. It needs decode_common.glsl before it.
//
// A cell is the picture of one moment of a clip, seen from one direction. It holds what the surface
// is made of and not its lit colour, so any light and any instance's colours can be applied later.
// A page holds 8 by 4 cells, each of MARI_CELL_WIDTH by MARI_CELL_HEIGHT texels.

// What one texel of a cell holds. The colours are linear, and are not yet tinted or dyed.
struct mari_paint {
    vec3 base;
    vec3 shade;   // of MToon; for PBR, the roughness, the metalness and the occlusion
    vec3 glow;    // what shows without light
    vec3 normal;  // in the cell's axes: right, up, and towards the viewer
    int material; // at most 254
};

// From 0 up to 1, and evenly spread among neighbouring pixels: Roberts's R2 sequence.
float mari_pixel_rank(vec2 pixel)
{
    return fract(dot(floor(pixel), vec2(0.75487767, 0.56984029)));
}

// 5, 6 and 5 bits of the square root. Rounding by `rank` keeps the mean of an area exact.
uint mari_pack_color(vec3 color, float rank)
{
    const vec3 most = vec3(31.0, 63.0, 31.0);
    uvec3 steps = uvec3(min(sqrt(clamp(color, 0.0, 1.0)) * most + rank, most));
    return steps.r << 11 | steps.g << 5 | steps.b;
}

vec3 mari_unpack_color(uint bits)
{
    vec3 root = vec3(ivec3(uvec3(bits >> 11, bits >> 5 & 63u, bits & 31u))) / vec3(31.0, 63.0, 31.0);
    return root * root;
}

// For an RGBA16UI texture. A texel that shows nothing is all zeros.
uvec4 mari_pack_paint(mari_paint paint, float rank)
{
    uvec2 lean = uvec2(clamp(7.0 + 7.0 * paint.normal.xy + rank, 0.0, 14.0));
    return uvec4(mari_pack_color(paint.base, rank), mari_pack_color(paint.shade, rank),
                 mari_pack_color(paint.glow, rank), uint(paint.material + 1) << 8 | lean.x << 4 | lean.y);
}

mari_paint mari_unpack_paint(uvec4 texel)
{
    vec2 lean = vec2(ivec2(uvec2(texel.w >> 4, texel.w) & 15u) - 7) / 7.0;
    return mari_paint(mari_unpack_color(texel.x), mari_unpack_color(texel.y), mari_unpack_color(texel.z),
                      vec3(lean, sqrt(max(1.0 - dot(lean, lean), 0.0))), int(texel.w >> 8) - 1);
}

// A cell's rectangle in the instance's own space, with the rotation of the cell's axes.
struct mari_card {
    vec3 corner;
    vec3 across;
    vec3 up;
    vec4 rotation;
    ivec3 place; // the cell's first texel, and its page
};

// `strip` is a clip's cells for one direction, in the form that mari_seek takes. `cards` has a row
// for each page, with four texels for each cell.
mari_card mari_find_card(highp sampler2D cards, vec4 strip, float seconds)
{
    mari_cursor cursor = mari_seek(strip, seconds);
    int cell = cursor.blend < 0.5 ? cursor.frame : cursor.next;
    ivec2 at = ivec2(4 * (cell & 31), cell >> 5);
    return mari_card(texelFetch(cards, at, 0).xyz, texelFetch(cards, at + ivec2(1, 0), 0).xyz,
                     texelFetch(cards, at + ivec2(2, 0), 0).xyz, texelFetch(cards, at + ivec2(3, 0), 0),
                     ivec3((cell & 7) * MARI_CELL_WIDTH, (cell >> 3 & 3) * MARI_CELL_HEIGHT, cell >> 5));
}

// A card seen from above reaches below the feet, where the floor would hide it. So such a corner
// slides along the line of sight, `to_eye`, until it is at the height `ground`.
vec3 mari_card_corner(mari_card card, vec2 corner, vec3 to_eye, float ground)
{
    vec3 point = card.corner + corner.x * card.across + corner.y * card.up;
    float below = to_eye.y > 0.0 ? max(ground - point.y, 0.0) : 0.0;
    return point + to_eye * min(below / max(to_eye.y, 1e-6), 0.5 * length(card.up));
}

// `texel` counts from the cell's corner.
uvec4 mari_cell_texel(highp usampler2DArray cells, ivec3 place, vec2 texel)
{
    vec2 inside = clamp(texel, vec2(0.0), vec2(MARI_CELL_WIDTH - 1, MARI_CELL_HEIGHT - 1));
    return texelFetch(cells, place + ivec3(inside, 0), 0);
}

// For multisampling: averages four places in a pixel, whose sides are `dx` and `dy` in texels. It
// returns the share of them that shows something.
float mari_average_paint(out mari_paint paint, highp usampler2DArray cells, ivec3 place, vec2 texel,
                         vec2 dx, vec2 dy)
{
    paint = mari_paint(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), 0);
    float count = 0.0;
    vec2 offset = vec2(0.125, 0.375); // a rotated grid
    for (int i = 0; i < 4; i++) {
        mari_paint one = mari_unpack_paint(mari_cell_texel(cells, place, texel + offset.x * dx + offset.y * dy));
        offset = vec2(-offset.y, offset.x);
        float shows = one.material < 0 ? 0.0 : 1.0;
        paint = mari_paint(paint.base + one.base, paint.shade + one.shade, paint.glow + one.glow,
                           paint.normal + shows * one.normal, one.material < 0 ? paint.material : one.material);
        count += shows;
    }
    float share = 1.0 / max(count, 1.0);
    paint = mari_paint(paint.base * share, paint.shade * share, paint.glow * share, paint.normal * share, paint.material);
    return 0.25 * count;
}
