/* Checks a description of cloth, and measures its folds and its distance from the colliders. */
#include "math/elementary.h"
#include "math/geometry.h"
#include "sim/cloth.h"

/* Probes lie along an edge at about this share of the mean collider's radius. */
static const float probe_spacing = 0.6f;
enum { most_probes_an_edge = 6 };

static const float standard_gravity = 9.81f;
static const float farthest = 1e6f; /* metres from the origin; squares must not overflow */

mari_fabric mari_fabric_defaults(void)
{
    return (mari_fabric){.stretch = 0.05f,
                         .bend_length = 0.05f,
                         .bend_limit = 2.0f,
                         .shape_hertz = 0.6f,
                         .air_drag = 3.0f,
                         .friction = 0.15f,
                         .thickness = 0.016f,
                         .gravity = standard_gravity,
                         .pinned_share = 0.1f};
}

static bool check_fabric(const mari_fabric *fabric, mari_error *error)
{
    const float values[] = {fabric->stretch,     fabric->bend_length, fabric->bend_limit,
                            fabric->shape_hertz, fabric->air_drag,    fabric->friction,
                            fabric->thickness,   fabric->gravity,     fabric->pinned_share};
    for (int i = 0; i < MARI_COUNT_OF(values); i++) {
        if (values[i] >= 0.0f && values[i] <= 1000.0f) continue;
        return mari_fail(error, MARI_ERROR_INVALID,
                         "each value of a fabric must be from 0 to 1000");
    }
    return true;
}

static bool check_desc(const mari_cloth_desc *desc, const mari_skeleton *skeleton,
                       mari_error *error)
{
    if (desc->vertex_count < 0 || desc->index_count < 0 || desc->index_count % 3 != 0) {
        return mari_fail(error, MARI_ERROR_INVALID, "cloth needs three indices for each triangle");
    }
    for (int i = 0; i < desc->index_count; i++) {
        uint32_t vertex = desc->indices[i];
        if (vertex >= (uint32_t)desc->vertex_count ||
            !(mari_vec3_length(desc->positions[vertex]) < farthest)) {
            return mari_fail(error, MARI_ERROR_INVALID,
                             "index %d of the cloth names a vertex that is missing or not finite",
                             i);
        }
    }
    if (desc->collider_count < 0 || desc->collider_count > MARI_CLOTH_MAX_COLLIDERS) {
        return mari_fail(error, MARI_ERROR_LIMIT, "cloth can have at most %d colliders, not %d",
                         MARI_CLOTH_MAX_COLLIDERS, desc->collider_count);
    }
    return check_fabric(&desc->fabric, error) &&
           mari_colliders_check(desc->colliders, desc->collider_count, skeleton, error);
}

static mari_vec3 rest_position(const mari_cloth *cloth, const mari_cloth_desc *desc, int particle)
{
    return desc->positions[cloth->sheet.particles[particle].vertex];
}

/* False for a hinge of slivers, or one folded flat, which has no shape to keep. */
static bool measure_hinge(mari_cloth_hinge *hinge, const mari_vec3 *corners,
                          const mari_fabric *fabric)
{
    mari_vec3 edge = mari_vec3_sub(corners[1], corners[0]), out[2], normal;
    float length = mari_vec3_length(edge), along[2], reach[2];
    edge = mari_vec3_normalize(edge, MARI_AXIS_X);
    for (int k = 0; k < 2; k++) {
        mari_vec3 tip = mari_vec3_sub(corners[2 + k], corners[0]);
        along[k] = mari_vec3_dot(tip, edge);
        out[k] = mari_vec3_reject(tip, edge);
        reach[k] = mari_vec3_length(out[k]);
        if (!(reach[k] > 0.01f * length)) return false;
    }
    float opening = mari_vec3_angle(out[0], out[1]);
    if (opening < 0.2f || !mari_hinge_height(&hinge->height, &normal, corners[0], corners[1],
                                             corners[2], corners[3])) {
        return false;
    }
    hinge->along_tips = reach[0] / (reach[0] + reach[1]);
    hinge->along_edge =
        mari_clamp(mari_lerp(along[0], along[1], hinge->along_tips) / length, -0.5f, 1.5f);
    /* A plate of bending length c has a stiffness over its density of g c^3 (Peirce, 1930). */
    float c = fabric->bend_length, span_sq = reach[0] * reach[1];
    hinge->rate_sq = 4.0f * standard_gravity * c * c * c / (span_sq * span_sq);
    float least_opening = mari_max(opening - fabric->bend_limit, 0.0f);
    float skew = along[0] - along[1];
    hinge->least_gap = sqrtf(mari_max(skew * skew + reach[0] * reach[0] + reach[1] * reach[1] -
                                          2.0f * span_sq * mari_cosf(least_opening),
                                      0.0f));
    return true;
}

static void measure_hinges(mari_cloth *cloth, const mari_cloth_desc *desc)
{
    mari_cloth_sheet *sheet = &cloth->sheet;
    int kept = 0;
    for (int i = 0; i < sheet->hinge_count; i++) {
        mari_cloth_hinge hinge = sheet->hinges[i];
        mari_vec3 corners[4];
        for (int k = 0; k < 4; k++) corners[k] = rest_position(cloth, desc, hinge.corners[k]);
        if (measure_hinge(&hinge, corners, &cloth->fabric)) sheet->hinges[kept++] = hinge;
    }
    sheet->hinge_count = kept;
}

static int probes_on(const mari_cloth_edge *edge, float spacing)
{
    return (int)mari_clamp(edge->length / spacing, 0.0f, most_probes_an_edge);
}

static bool add_probes(mari_cloth *cloth, const mari_placed_collider *placed)
{
    const mari_cloth_sheet *sheet = &cloth->sheet;
    float radii = 0.0f;
    for (int i = 0; i < cloth->collider_count; i++) radii += placed[i].radius;
    float spacing = radii > 0.0f ? probe_spacing * radii / (float)cloth->collider_count : INFINITY;
    size_t count = (size_t)(sheet->particle_count - sheet->pin_count);
    for (int i = 0; i < sheet->edge_count; i++)
        count += (size_t)probes_on(&sheet->edges[i], spacing);
    cloth->probes = MARI_NEW(&cloth->arena, mari_cloth_probe, count);
    cloth->probe_radii = MARI_NEW(&cloth->arena, float, (size_t)cloth->collider_count *count);
    if (!cloth->probes || !cloth->probe_radii) return false;
    for (const mari_cloth_edge *edge = sheet->edges; edge < sheet->edges + sheet->edge_count;
         edge++) {
        int probes = probes_on(edge, spacing);
        for (int k = 1; k <= probes; k++) {
            cloth->probes[cloth->probe_count++] =
                (mari_cloth_probe){{edge->ends[0], edge->ends[1]}, (float)k / (float)(probes + 1)};
        }
    }
    for (int i = sheet->pin_count; i < sheet->particle_count; i++) {
        cloth->probes[cloth->probe_count++] = (mari_cloth_probe){{i, i}, 0.0f};
    }
    return true;
}

static void size_probes(const mari_cloth *cloth, const mari_cloth_desc *desc,
                        const mari_placed_collider *placed)
{
    float *radius = cloth->probe_radii;
    for (const mari_cloth_probe *probe = cloth->probes; probe < cloth->probes + cloth->probe_count;
         probe++) {
        mari_vec3 point = mari_vec3_lerp(rest_position(cloth, desc, probe->ends[0]),
                                         rest_position(cloth, desc, probe->ends[1]), probe->along);
        for (int i = 0; i < cloth->collider_count; i++) {
            *radius++ = mari_collider_room(point, cloth->fabric.thickness, &cloth->colliders[i],
                                           &placed[i]);
        }
    }
}

static bool build(mari_cloth *cloth, const mari_cloth_desc *desc, const mari_skeleton *skeleton,
                  mari_error *error)
{
    if (!mari_cloth_sew(&cloth->sheet, &cloth->arena, desc, error)) return false;
    measure_hinges(cloth, desc);
    mari_placed_collider placed[MARI_CLOTH_MAX_COLLIDERS];
    mari_colliders_place(placed, desc->colliders, desc->collider_count, skeleton->rest_model);
    cloth->colliders =
        MARI_COPY(&cloth->arena, mari_collider, desc->colliders, desc->collider_count);
    if (!cloth->colliders || !add_probes(cloth, placed))
        return mari_arena_fail(&cloth->arena, error);
    size_probes(cloth, desc, placed);
    return true;
}

mari_cloth *mari_cloth_create(const mari_cloth_desc *desc, const mari_skeleton *skeleton,
                              const mari_allocator *allocator, mari_error *error)
{
    if (!check_desc(desc, skeleton, error)) return NULL;
    mari_arena arena = mari_arena_begin(allocator, SIZE_MAX);
    mari_cloth *cloth = MARI_NEW(&arena, mari_cloth, 1);
    if (!cloth) {
        mari_arena_explain(&arena, error);
        return NULL;
    }
    *cloth = (mari_cloth){.arena = arena,
                          .joint_count = skeleton->joint_count,
                          .vertex_count = desc->vertex_count,
                          .fabric = desc->fabric,
                          .collider_count = desc->collider_count};
    if (build(cloth, desc, skeleton, error)) return cloth;
    mari_cloth_destroy(cloth);
    return NULL;
}

void mari_cloth_destroy(mari_cloth *cloth)
{
    if (cloth) mari_arena_release(&cloth->arena);
}
