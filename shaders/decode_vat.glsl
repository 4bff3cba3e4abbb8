// The `vat` mode, for a vertex shader. After decode_common.glsl.

uniform highp usampler2DArray mari_vertices;

in uvec4 mari_ids;

vec3 mari_unfold_normal(uint bytes)
{
    vec2 folded = vec2(float(bytes & 255u), float(bytes >> 8)) / 127.0 - 1.0;
    vec3 normal = vec3(folded, 1.0 - abs(folded.x) - abs(folded.y));
    float under = max(-normal.z, 0.0);
    normal.xy += mix(vec2(under), vec2(-under), greaterThanEqual(folded, vec2(0.0)));
    return normalize(normal);
}

void mari_add_points(inout vec3 steps, inout vec3 normal, mari_cursor cursor, float share)
{
    uvec4 a = mari_fetch(mari_vertices, cursor.frame * MARI_VERTEX_COUNT + int(mari_ids.x));
    uvec4 b = mari_fetch(mari_vertices, cursor.next * MARI_VERTEX_COUNT + int(mari_ids.x));
    steps += share * mix(vec3(a.xyz), vec3(b.xyz), cursor.blend);
    normal += share * mix(mari_unfold_normal(a.w), mari_unfold_normal(b.w), cursor.blend);
}

// This vertex in the instance's own space. The normal has unit length.
void mari_decode(out vec3 position, out vec3 normal, mari_playback playback)
{
    vec3 steps = vec3(0.0);
    normal = vec3(0.0);
#ifdef MARI_CROSS_FADE
    mari_add_points(steps, normal, playback.now, 1.0 - playback.fade);
    if (playback.fade > 0.0) mari_add_points(steps, normal, playback.before, playback.fade);
#else
    mari_add_points(steps, normal, playback.now, 1.0);
#endif
    position = mix(MARI_VAT_MIN, MARI_VAT_MAX, steps / 65535.0);
    normal = mari_unit(normal);
    mari_apply_root(position, normal, mari_root(playback));
}
