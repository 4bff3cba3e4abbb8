// A material at one fragment: its pictures read, and expressions applied.

struct Kind {
    int shading;
    int alpha_mode;
    bool double_sided;
    int lookup_count;
    float cutoff; // less alpha is discarded
};

Kind read_kind()
{
    vec4 column = material_column(v_material, COLUMN_KIND);
    int bits = int(column.x);
    return Kind(bits & 3, int(column.y), bits > 3, int(column.z), column.w);
}

// Screen derivatives, which must be taken before any fragment is discarded.
struct Slopes {
    vec4 uvs_dx;
    vec4 uvs_dy;
    vec3 world_dx;
    vec3 world_dy;
    vec3 normal_change;
};

Slopes read_slopes()
{
    return Slopes(dFdx(v_uvs), dFdy(v_uvs), dFdx(v_world), dFdy(v_world), fwidth(v_normal));
}

vec4 expression_change(int value)
{
#if MARI_VALUE_COUNT > 0
    if ((DRIVEN_VALUES >> value & 1) != 0) {
        float driven = material_column(v_material, COLUMN_DRIVEN + (value >> 2))[value & 3];
        return mari_material_change(mari_unpack_playback(v_now, v_before), int(driven));
    }
#endif
    return vec4(0.0);
}

// A colour that expressions can drive. The column's fourth number is something else, and stays.
vec4 driven_column(int column, int value)
{
    return material_column(v_material, column) + vec4(expression_change(value).rgb, 0.0);
}

// Apart from `base` and `normal`, these are the pictures alone, without their factors.
struct Surface {
    vec4 base;
    vec3 normal;
    vec3 emission;
    vec3 shade;
    vec3 matcap;
    vec3 rim;
    vec2 roughness_metallic;
    float occlusion;
    float shading_shift;
    float normal_change; // across this pixel
};

vec4 read_lookup(Lookup lookup, vec4 uvs, Slopes slopes)
{
    float level = mari_picture_level(lookup.picture, lookup_direction(lookup, slopes.uvs_dx),
                                     lookup_direction(lookup, slopes.uvs_dy));
    return mari_picture_color(lookup.picture, lookup_uv(lookup, uvs), level);
}

vec4 animate_uvs(vec4 uvs, Slopes slopes)
{
#ifdef HAS_UV_ANIMATION
    vec3 motion = material_column(v_material, COLUMN_UV_SPEED).xyz * scene.time;
#ifdef HAS_UV_MASK
    Lookup mask = material_lookup(v_material, COLUMN_UV_MASK_LOOKUP);
    if (mask.slots != 0) motion *= to_srgb(read_lookup(mask, uvs, slopes).rgb).b;
#endif
    uvs = mtoon_animate_uvs(uvs, motion);
#endif
    return uvs;
}

vec3 bend_normal(vec3 normal, vec3 texel, Slopes slopes)
{
    return map_normal(normal, v_normal, texel, material_column(v_material, COLUMN_PBR).w,
                      slopes.world_dx, slopes.world_dy, slopes.uvs_dx.xy, slopes.uvs_dy.xy);
}

bool serves(Lookup lookup, int slot)
{
    return (lookup.slots & USED_SLOTS & 1 << slot) != 0;
}

// One loop over the pictures that this material has: a material pays only for its own, and the
// program holds the sampling code once.
Surface read_surface(Kind kind, Slopes slopes, vec3 normal, vec3 to_eye)
{
    Surface surface = Surface(vec4(1.0), normal, vec3(1.0), vec3(1.0), vec3(0.0), vec3(1.0),
                              vec2(1.0), 1.0, 0.0, length(slopes.normal_change));
    vec4 uvs = animate_uvs(v_uvs, slopes);
    vec4 uv_change = expression_change(VALUE_UV_TRANSFORM);
    for (int i = 0; i < kind.lookup_count; i++) {
        Lookup lookup = material_lookup(v_material, COLUMN_LOOKUPS + 4 * i);
        lookup.transform += uv_change;
        if (serves(lookup, SLOT_MATCAP)) { // the last, so the normal is already bent
            lookup.transform = vec4(1.0, 1.0, 0.0, 0.0);
#ifdef INTO_CELLS
            uvs = mtoon_matcap_uv(surface.normal, to_eye, vec3(0.0, 1.0, 0.0)).xyxy;
#else
            uvs = mtoon_matcap_uv(surface.normal, to_eye, scene.camera_up.xyz).xyxy;
#endif
            slopes.uvs_dx = slopes.uvs_dy = vec4(0.25 * surface.normal_change);
        }
        vec4 color = read_lookup(lookup, uvs, slopes);
        vec3 data = to_srgb(color.rgb); // the bytes that the sampler took for sRGB
        if (serves(lookup, SLOT_BASE)) surface.base = color;
        if (serves(lookup, SLOT_NORMAL)) surface.normal = bend_normal(normal, data, slopes);
        if (serves(lookup, SLOT_EMISSION)) surface.emission = color.rgb;
        if (serves(lookup, SLOT_METALLIC_ROUGHNESS)) surface.roughness_metallic = data.gb;
        if (serves(lookup, SLOT_OCCLUSION)) surface.occlusion = data.r;
        if (serves(lookup, SLOT_SHADE)) surface.shade = color.rgb;
        if (serves(lookup, SLOT_SHADING_SHIFT)) surface.shading_shift = data.r;
        if (serves(lookup, SLOT_RIM)) surface.rim = color.rgb;
        if (serves(lookup, SLOT_MATCAP)) surface.matcap = color.rgb;
    }
    surface.base *= material_column(v_material, COLUMN_BASE) + expression_change(VALUE_BASE);
#ifdef HAS_VERTEX_COLORS
    if (kind.shading != SHADING_MTOON) surface.base *= v_color;
#endif
    surface.base.rgb = mtoon_dye(surface.base.rgb, v_dye) * v_tint.rgb;
    return surface;
}
