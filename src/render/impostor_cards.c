/* The sizes, moments and rectangles of an impostor's cells, measured on the CPU. */
#include "render/impostors.h"

static const float texels_a_cell = 2304.0f; /* about 34 by 68 for a person */
static const int most_materials = 255;      /* a texel names one in a byte */

/* `used` has a flag for each vertex, and is left clear. */
static void list_vertices(mari_impostors *impostors, bool *used, const mari_bake_mesh *mesh,
                          int level)
{
    mari_bake_range range = mari_bake_surface(&mesh->levels[level]);
    for (int i = 0; i < range.index_count; i++)
        used[mari_bake_index(mesh, range.first_index + i)] = true;
    impostors->level = level;
    impostors->vertex_count = 0;
    for (int vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (used[vertex]) impostors->vertices[impostors->vertex_count++] = (uint32_t)vertex;
        used[vertex] = false;
    }
}

/* The mean width and height of some poses, spread over the clips. */
static mari_vec2 usual_size(mari_impostors *impostors, const mari_bake *bake)
{
    enum { POSE_COUNT = 8 };
    mari_vec3 sum = MARI_VEC3_ZERO;
    for (int i = 0; i < POSE_COUNT; i++) {
        int clip = i * bake->clip_count / POSE_COUNT;
        float seconds = mari_bake_clip_duration(bake, clip) * (float)i / POSE_COUNT;
        mari_impostors_pose(impostors, bake, mari_bake_seek(&bake->clips[clip], seconds));
        mari_box box = mari_box_around(impostors->points, impostors->vertex_count);
        sum = mari_vec3_add_scaled(sum, mari_box_size(box), 1.0f / POSE_COUNT);
    }
    /* Seen from above, even a flat creature is tall. */
    float width = mari_max(mari_max(sum.x, sum.z), 0.25f * sum.y);
    return (mari_vec2){width, mari_max(sum.y, 0.7f * width)};
}

bool mari_impostors_begin(mari_impostors *impostors, mari_arena *arena, const mari_bake *bake,
                          mari_error *error)
{
    const mari_bake_mesh *mesh = &bake->mesh;
    if (bake->clip_count == 0 || bake->mode == MARI_BAKE_GEOMETRY || mesh->level_count < 2 ||
        bake->material_count > most_materials)
        return true;
    size_t strip_count = (size_t)bake->clip_count * MARI_VIEW_COUNT;
    bool *used = MARI_NEW(arena, bool, mesh->vertex_count);
    impostors->vertices = MARI_NEW(arena, uint32_t, mesh->vertex_count);
    impostors->points = MARI_NEW(arena, mari_vec3, mesh->vertex_count);
    impostors->timings = MARI_NEW(arena, mari_strip_timing, bake->clip_count);
    impostors->strips = MARI_NEW(arena, mari_strip, strip_count);
    impostors->demands = MARI_NEW(arena, mari_strip_demand, strip_count);
    if (!mari_arena_check(arena, error)) return false;
    for (size_t i = 0; i < strip_count; i++) impostors->strips[i].first_page = MARI_NONE;

    list_vertices(impostors, used, mesh, mesh->level_count - 1);
    if (impostors->vertex_count == 0) return true;
    mari_vec2 size = usual_size(impostors, bake);
    float texel = sqrtf(size.x * size.y / texels_a_cell);
    if (!(texel > 0.0f && isfinite(texel))) return true;
    impostors->texel = texel;
    impostors->cell_width = (int)roundf(size.x / texel);
    impostors->cell_height = (int)roundf(size.y / texel);

    /* The level that the mesh has where the impostor takes over, so that the two look alike. */
    int level = mesh->level_count - 1;
    while (level > 0 && mesh->levels[level].error >= texel / MARI_WHOLE_TEXEL_SHARE) level--;
    list_vertices(impostors, used, mesh, level);
    return true;
}

/* In metres a second, among vertices spread over the mesh. */
static float highest_speed(const mari_impostors *impostors, const mari_bake *bake, int clip)
{
    enum { PROBE_COUNT = 64 };
    uint32_t probes[PROBE_COUNT];
    for (int i = 0; i < PROBE_COUNT; i++)
        probes[i] = impostors->vertices[(int64_t)i * impostors->vertex_count / PROBE_COUNT];
    const mari_bake_clip *frames = &bake->clips[clip];
    mari_vec3 places[2][PROBE_COUNT];
    float step = 0.0f;
    for (int frame = 0; frame < frames->frame_count; frame++) {
        mari_bake_cursor moment = {frames->first_frame + frame, frames->first_frame + frame, 0.0f};
        mari_bake_decode_positions(places[frame % 2], bake, moment, probes, PROBE_COUNT);
        for (int i = 0; frame > 0 && i < PROBE_COUNT; i++)
            step = mari_max(step, mari_vec3_distance(places[0][i], places[1][i]));
    }
    return step * frames->frame_rate;
}

const mari_strip_timing *mari_impostors_timing(mari_impostors *impostors, const mari_bake *bake,
                                               int clip)
{
    static const float highest_rate = 30.0f; /* cells a second */
    static const float unseen_step = 0.5f;   /* texels from one cell to the next */
    static const float spare_page = 0.25f;   /* no page is added for less of one than this */
    mari_strip_timing *timing = &impostors->timings[clip];
    if (timing->page_count > 0) return timing;

    float duration = mari_bake_clip_duration(bake, clip);
    float rate = highest_speed(impostors, bake, clip) / (unseen_step * impostors->texel);
    float intervals = mari_clamp(roundf(duration * mari_min(rate, highest_rate)), 1.0f, 1e6f);
    timing->page_count =
        mari_max_int((int)ceilf((intervals + 1.0f) / MARI_CELLS_A_PAGE - spare_page), 1);
    timing->intervals = mari_min_int((int)intervals, timing->page_count * MARI_CELLS_A_PAGE - 1);
    timing->rate = duration > 0.0f ? (float)timing->intervals / duration : 0.0f;
    return timing;
}

mari_bake_cursor mari_impostors_moment(const mari_impostors *impostors, const mari_bake *bake,
                                       int clip, int cell)
{
    float share = (float)cell / (float)impostors->timings[clip].intervals;
    return mari_bake_seek(&bake->clips[clip], share * mari_bake_clip_duration(bake, clip));
}

void mari_impostors_pose(mari_impostors *impostors, const mari_bake *bake, mari_bake_cursor moment)
{
    mari_bake_decode_positions(impostors->points, bake, moment, impostors->vertices,
                               impostors->vertex_count);
}

/* The cell's right and up, and the direction to its viewer. */
static void view_axes(mari_vec3 axes[3], int view)
{
    int column = view % MARI_VIEW_SIDE, row = view / MARI_VIEW_SIDE % MARI_VIEW_SIDE;
    float x = (float)(column - MARI_VIEW_RADIUS), z = (float)(row - MARI_VIEW_RADIUS);
    float y = MARI_VIEW_RADIUS - fabsf(x) - fabsf(z);
    axes[2] =
        mari_vec3_normalize((mari_vec3){x, view < MARI_VIEW_COUNT / 2 ? y : -y, z}, MARI_AXIS_Z);
    axes[0] = mari_vec3_normalize(mari_vec3_cross(MARI_AXIS_Y, axes[2]), MARI_AXIS_X);
    axes[1] = mari_vec3_cross(axes[2], axes[0]);
}

/* The card lies in the plane that fits the points' depths best, by least squares. Seen from a
 * little to the side of its own direction, it then shows each part nearest to where it belongs. */
mari_card mari_impostors_card(const mari_impostors *impostors, int view, float outline)
{
    mari_vec3 axes[3], origin = impostors->points[0];
    view_axes(axes, view);
    mari_box box = MARI_BOX_EMPTY;
    mari_vec3 mean = MARI_VEC3_ZERO, by_x = MARI_VEC3_ZERO, by_y = MARI_VEC3_ZERO;
    float weight = 1.0f / (float)impostors->vertex_count;
    for (int i = 0; i < impostors->vertex_count; i++) {
        mari_vec3 from = mari_vec3_sub(impostors->points[i], origin);
        mari_vec3 p = {mari_vec3_dot(from, axes[0]), mari_vec3_dot(from, axes[1]),
                       mari_vec3_dot(from, axes[2])};
        mari_box_grow(&box, p);
        mean = mari_vec3_add_scaled(mean, p, weight);
        by_x = mari_vec3_add_scaled(by_x, p, weight * p.x);
        by_y = mari_vec3_add_scaled(by_y, p, weight * p.y);
    }
    by_x = mari_vec3_add_scaled(by_x, mean, -mean.x); /* rows of the covariance */
    by_y = mari_vec3_add_scaled(by_y, mean, -mean.y);
    float firmness = 4.0f * impostors->texel * impostors->texel; /* lest a thin body tip the card */
    float xx = by_x.x + firmness, yy = by_y.y + firmness, xy = by_x.y;
    float determinant = xx * yy - xy * xy;
    mari_vec3 right =
        mari_vec3_add_scaled(axes[0], axes[2], (by_x.z * yy - by_y.z * xy) / determinant);
    mari_vec3 up =
        mari_vec3_add_scaled(axes[1], axes[2], (by_y.z * xx - by_x.z * xy) / determinant);

    mean.z += 2.0f * impostors->texel; /* what shows is in front of the middle */
    float margin = outline + 0.25f * impostors->texel;
    mari_vec3 corner = mari_vec3_add_scaled(origin, axes[0], mean.x);
    corner = mari_vec3_add_scaled(mari_vec3_add_scaled(corner, axes[1], mean.y), axes[2], mean.z);
    corner = mari_vec3_add_scaled(corner, right, box.low.x - margin - mean.x);
    corner = mari_vec3_add_scaled(corner, up, box.low.y - margin - mean.y);
    mari_vec3 size = mari_box_size(box);
    return (mari_card){mari_vec4_make(corner, 0.0f),
                       mari_vec4_make(mari_vec3_scale(right, size.x + 2.0f * margin), 0.0f),
                       mari_vec4_make(mari_vec3_scale(up, size.y + 2.0f * margin), 0.0f),
                       mari_quat_from_axes(axes[0], axes[1], axes[2])};
}
