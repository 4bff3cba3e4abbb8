// The `geometry` mode. After decode_common.glsl, in the vertex shader with MARI_VERTEX_STAGE
// defined, and in the geometry shader without. The first hands a mari_corner to the second.

struct mari_corner {
    vec3 position; // now
    vec3 first_position;
    vec3 last_position;
    vec3 first_normal;
    vec3 last_normal;
    float progress; // through the span, 0 to 1; negative when the span is not live
};

#ifdef MARI_VERTEX_STAGE

in vec3 mari_frame0;
in vec3 mari_frame1;
in vec3 mari_frame2;
in vec3 mari_frame3;
in vec3 mari_frame4;
in vec3 mari_first_normal;
in vec3 mari_last_normal;
in vec4 mari_span; // its first record, its intervals, the frame rate, the clip

mari_corner mari_read_corner(mari_cursor cursor)
{
    float whole = float(cursor.frame) - mari_span.x;
    vec4 steps = clamp(whole + cursor.blend - vec4(0.0, 1.0, 2.0, 3.0), 0.0, 1.0);
    vec3 position = mix(mari_frame0, mari_frame1, steps.x);
    position = mix(mix(mix(position, mari_frame2, steps.y), mari_frame3, steps.z), mari_frame4,
                   steps.w);
    float intervals = max(mari_span.y, 1.0);
    float progress = whole >= 0.0 && whole < intervals ? (whole + cursor.blend) / intervals : -1.0;
    return mari_corner(position, mari_frame0, mari_frame4, mari_first_normal, mari_last_normal,
                       progress);
}

#else

// Axes that turn with a triangle. False for one too thin to have any.
bool mari_triangle_axes(out mat3 axes, vec3 a, vec3 b, vec3 c)
{
    vec3 along = b - a, across = c - a;
    vec3 face = cross(along, across);
    axes = mat3(1.0);
    float size = dot(along, along) + dot(across, across);
    if (!(dot(face, face) > 1e-8 * size * size)) return false;
    face = normalize(face);
    along = normalize(along);
    axes = mat3(along, cross(face, along), face);
    return true;
}

// The triangle in the instance's own space, `root` being mari_root's. False, and nothing is to
// be drawn, when its span is not the live one.
bool mari_decode_triangle(out vec3 positions[3], out vec3 normals[3], mari_corner a, mari_corner b,
                          mari_corner c, vec4 root)
{
    mat3 now, first, last;
    bool turns = mari_triangle_axes(now, a.position, b.position, c.position);
    bool from_first =
        mari_triangle_axes(first, a.first_position, b.first_position, c.first_position);
    bool from_last = mari_triangle_axes(last, a.last_position, b.last_position, c.last_position);
    first = turns && from_first ? now * transpose(first) : mat3(1.0);
    last = turns && from_last ? now * transpose(last) : mat3(1.0);
    mari_corner corners[3] = mari_corner[3](a, b, c);
    for (int i = 0; i < 3; i++) {
        positions[i] = corners[i].position;
        normals[i] = mari_unit(
            mix(first * corners[i].first_normal, last * corners[i].last_normal, a.progress));
        mari_apply_root(positions[i], normals[i], root);
    }
    return a.progress >= 0.0;
}

#endif
