#include "body/surface.h"

#include "asset/influences.h"
#include "base/sort.h"
#include "body/blocks.h"
#include "body/parts.h"
#include "body/proportions.h"
#include "body/scatter.h"
#include "body/t_pose.h"

/* In metres on a person of ordinary size. Soles are kept finer, since a millimetre shows there. */
static const float sole_spacing = 0.002f, body_spacing = 0.005f, patch_side = 0.05f;

/* Metres. An edge of an arm that is longer gets points of its own, since it can pass through the
 * body with both its ends outside. There are at most this many for an edge, and in all. */
static const float longest_arm_edge = 0.06f;
enum { most_edge_cuts = 16, most_edge_points = 4096 };

/* The most by which skin between two bones is taken to stretch. */
static const float stretch = 1.5f;

/* A patch whose points all have the same weights cannot stretch, and its sphere is wider only by
 * the first factor. It may stretch in full once a weight differs by the second share. */
static const float rigid_stretch = 1.1f, stretching_difference = 0.3f;

int mari_bone_lower_arm_side(mari_bone bone)
{
    mari_bone left = mari_bone_on_left(bone);
    bool is_part = left == MARI_BONE_LEFT_LOWER_ARM || left == MARI_BONE_LEFT_HAND ||
                   mari_bone_region_of(bone) == MARI_REGION_FINGERS;
    return is_part ? mari_bone_side(bone) : MARI_NONE;
}

void mari_skin_pose_make(mari_skin_pose *skin, const mari_figure *figure,
                         const mari_figure_pose *pose)
{
    for (int i = 0; i < figure->bone_count; i++) {
        mari_bone bone = figure->bones[i];
        skin->of[bone] = mari_skin_matrix(pose->turn[bone], pose->at[bone], figure->t_at[bone]);
    }
}

/* Sums weights by bone, of which it keeps the heaviest. */
typedef struct weight_list {
    int count;
    mari_influence of[3 * MARI_POINT_BONES]; /* each bind is a bone */
} weight_list;

static void add_weight(weight_list *list, uint8_t bone, float weight)
{
    list->count = mari_influences_add(list->of, list->count, (mari_influence){bone, weight});
}

static mari_skin_point point_from(const weight_list *list, mari_vec3 t_at)
{
    mari_skin_point point = {.bone_count = mari_min_int(list->count, MARI_POINT_BONES),
                             .t_at = t_at};
    float total = 0.0f;
    for (int i = 0; i < point.bone_count; i++) total += list->of[i].weight;
    for (int i = 0; i < point.bone_count; i++) {
        point.bones[i] = (uint8_t)list->of[i].bind;
        point.weights[i] = list->of[i].weight / total;
    }
    return point;
}

mari_skin_point mari_skin_point_mix(const mari_skin_point *const *points, const float *shares,
                                    int count)
{
    weight_list list = {0};
    mari_vec3 t_at = MARI_VEC3_ZERO;
    for (int k = 0; k < count; k++) {
        t_at = mari_vec3_add_scaled(t_at, points[k]->t_at, shares[k]);
        for (int i = 0; i < points[k]->bone_count; i++)
            add_weight(&list, points[k]->bones[i], shares[k] * points[k]->weights[i]);
    }
    return point_from(&list, t_at);
}

/* For each joint, the bone that it moves with: its nearest humanoid ancestor, or else the hips. */
static uint8_t *find_carriers(mari_arena *arena, const mari_skeleton *skeleton,
                              const mari_figure *figure)
{
    uint8_t *carriers = MARI_NEW(arena, uint8_t, skeleton->joint_count);
    if (!carriers) return NULL;
    for (int i = 0; i < figure->bone_count; i++)
        carriers[figure->map.joints[figure->bones[i]]] = (uint8_t)figure->bones[i];
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        int parent = skeleton->parents[joint];
        if (!carriers[joint] && parent != MARI_NONE) carriers[joint] = carriers[parent];
    }
    return carriers;
}

static bool read_vertices(mari_surface *surface, const mari_avatar *avatar,
                          const mari_figure *figure, mari_arena *arena)
{
    const mari_skeleton *skeleton = avatar->skeleton;
    const uint8_t *carriers = find_carriers(arena, skeleton, figure);
    mari_transform *local = MARI_NEW(arena, mari_transform, skeleton->joint_count);
    mari_mat34 *model = MARI_NEW(arena, mari_mat34, skeleton->joint_count);
    mari_mat34 *palette = MARI_NEW(arena, mari_mat34, avatar->bind_count);
    surface->vertices = MARI_NEW(arena, mari_skin_point, avatar->vertex_count);
    surface->parts = mari_avatar_vertex_parts(arena, avatar);
    if (arena->failure) return false;
    mari_avatar_t_pose(local, model, avatar);
    mari_skeleton_to_model(model, skeleton, local);
    mari_avatar_palette(palette, avatar, model);
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (int v = 0; v < mesh->vertex_count; v++) {
            weight_list list = {0};
            mari_vec3 t_at = MARI_VEC3_ZERO;
            size_t first = (size_t)v * (size_t)mesh->influence_count;
            for (size_t k = first;
                 k < first + (size_t)mesh->influence_count && mesh->weights[k] > 0.0f; k++) {
                t_at = mari_vec3_add_scaled(
                    t_at, mari_mat34_point(palette[mesh->binds[k]], mesh->positions[v]),
                    mesh->weights[k]);
                add_weight(&list, carriers[avatar->binds[mesh->binds[k]].joint], mesh->weights[k]);
            }
            surface->vertices[mesh->first_vertex + v] = point_from(&list, t_at);
            if (!mari_vec3_is_finite(t_at))
                surface->parts[mesh->first_vertex + v] = MARI_PART_LOOSE;
        }
    }
    return true;
}

static void measure(mari_surface *surface, const mari_figure *figure, int vertex_count)
{
    float ankle =
        mari_min(figure->t_at[MARI_BONE_LEFT_FOOT].y, figure->t_at[MARI_BONE_RIGHT_FOOT].y);
    float sole = INFINITY, lowest = ankle, body_top = figure->t_at[MARI_BONE_HEAD].y;
    surface->top = body_top;
    for (int v = 0; v < vertex_count; v++) {
        float y = surface->vertices[v].t_at.y;
        surface->top = mari_max(y, surface->top);
        if (surface->parts[v] == MARI_PART_LOOSE) continue;
        body_top = mari_max(body_top, y);
        lowest = mari_min(lowest, y);
        if (mari_bone_is_foot(surface->parts[v])) sole = mari_min(sole, y);
    }
    surface->sole = isfinite(sole) ? sole : lowest;
    surface->size = mari_max(body_top - surface->sole, figure->leg_length) / MARI_ORDINARY_HEIGHT;
}

/* Points on long edges, which are thinned together with the vertices. */
typedef struct edge_points {
    int count;
    mari_skin_point *of;
} edge_points;

/* A point of an edge moves with one bone: weights mixed from its two ends would take it off the
 * edge. */
static void cut_arm_edge(edge_points *more, const mari_figure *figure, mari_limb_bones arm,
                         const mari_vec3 *ends, float longest)
{
    float length = mari_vec3_distance(ends[0], ends[1]);
    int cuts = (int)mari_min(length / longest + 1.0f, most_edge_cuts);
    const mari_vec3 *t_at = figure->t_at;
    for (int cut = 1; cut < cuts && more->count < most_edge_points; cut++) {
        mari_vec3 at = mari_vec3_lerp(ends[0], ends[1], (float)cut / (float)cuts);
        float share = mari_segment_nearest(t_at[arm.lower], t_at[arm.end], at);
        if (share < 1.0f)
            more->of[more->count++] = mari_rigid_point(share > 0.0f ? arm.lower : arm.upper, at);
    }
}

static int arm_side(int part)
{
    bool is_arm =
        part != MARI_PART_LOOSE && mari_bone_region_of((mari_bone)part) == MARI_REGION_ARM;
    return is_arm ? mari_bone_side((mari_bone)part) : MARI_NONE;
}

static void cut_arm_edges(edge_points *more, const mari_surface *surface, const mari_avatar *avatar,
                          const mari_figure *figure)
{
    int sides[MARI_PART_LOOSE + 1];
    for (int part = 0; part <= MARI_PART_LOOSE; part++) sides[part] = arm_side(part);
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (int i = 0; i < mesh->index_count; i++) {
            int from = mesh->first_vertex + (int)mesh->indices[i],
                to = mesh->first_vertex + (int)mesh->indices[i % 3 == 2 ? i - 2 : i + 1];
            int side = sides[surface->parts[from]];
            if (side == MARI_NONE || side != sides[surface->parts[to]]) continue;
            const mari_vec3 ends[2] = {surface->vertices[from].t_at, surface->vertices[to].t_at};
            cut_arm_edge(more, figure, mari_arm_bones(side), ends,
                         longest_arm_edge * surface->size);
        }
    }
}

typedef struct keyed_vertex {
    uint64_t patch, cell;
    int vertex;
    mari_bone bone;
    const mari_skin_point *point;
} keyed_vertex;

static int compare_keyed(const void *a, const void *b)
{
    const keyed_vertex *x = a, *y = b;
    if (x->patch != y->patch) return x->patch < y->patch ? -1 : 1;
    if (x->cell != y->cell) return x->cell < y->cell ? -1 : 1;
    return x->vertex - y->vertex;
}

static float weight_of(const mari_skin_point *point, uint8_t bone)
{
    for (int k = 0; k < point->bone_count; k++) {
        if (point->bones[k] == bone) return point->weights[k];
    }
    return 0.0f;
}

static float stretch_of(const mari_skin_point *points, int count)
{
    float most = 0.0f;
    for (int i = 1; i < count; i++) {
        float shared = 0.0f;
        for (int k = 0; k < points->bone_count; k++)
            shared += mari_min(points->weights[k], weight_of(&points[i], points->bones[k]));
        most = mari_max(most, 1.0f - shared);
    }
    return mari_lerp(rigid_stretch, stretch, mari_min(most / stretching_difference, 1.0f));
}

static void bound_bone(mari_surface *surface, int bone, const mari_skin_point *centres)
{
    int first = surface->first_patch[bone], end = surface->first_patch[bone + 1];
    if (first == end) return;
    mari_box box = MARI_BOX_EMPTY;
    for (int i = first; i < end; i++) mari_box_grow(&box, centres[i].t_at);
    mari_vec3 middle = mari_box_centre(box);
    float radius = 0.0f;
    for (int i = first; i < end; i++)
        radius = mari_max(radius, stretch * mari_vec3_distance(centres[i].t_at, middle) +
                                      surface->patches[i].radius);
    surface->bone_spheres[bone] = mari_vec4_make(middle, radius);
}

static bool index_patches(mari_surface *surface, const mari_figure *figure, mari_arena *arena)
{
    mari_skin_point *centres = MARI_NEW(arena, mari_skin_point, surface->patch_count);
    mari_block_kernels *kernels = MARI_NEW(arena, mari_block_kernels, 1);
    if (arena->failure) return false;
    *kernels = mari_block_kernels_for(mari_simd_choose());
    surface->kernels = kernels;
    for (int i = 0; i < surface->patch_count; i++) {
        mari_patch *patch = &surface->patches[i];
        mari_skin_point *points = surface->points + patch->first_point;
        float radius = MARI_CLUSTER_CENTRE(mari_skin_point, points, patch->point_count, t_at);
        patch->radius = stretch_of(points, patch->point_count) * radius;
        patch->blocks = mari_blocks_pack(points, patch->point_count, arena);
        centres[i] = points[0];
        float reach =
            stretch * mari_vec3_distance(points->t_at, figure->t_at[patch->bone]) + patch->radius;
        surface->reach[patch->bone] = mari_max(surface->reach[patch->bone], reach);
        surface->first_patch[patch->bone + 1]++;
    }
    surface->centres = mari_blocks_pack(centres, surface->patch_count, arena);
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++) {
        surface->first_patch[bone + 1] += surface->first_patch[bone];
        bound_bone(surface, bone, centres);
    }
    return !arena->failure;
}

bool mari_surface_build(mari_surface *surface, const mari_avatar *avatar, const mari_figure *figure,
                        mari_arena *arena)
{
    int vertex_count = avatar->vertex_count;
    size_t most = (size_t)vertex_count + most_edge_points;
    *surface = (mari_surface){.points = MARI_NEW(arena, mari_skin_point, most),
                              .patches = MARI_NEW(arena, mari_patch, most)};
    keyed_vertex *keyed = MARI_NEW(arena, keyed_vertex, most);
    edge_points more = {.of = MARI_NEW(arena, mari_skin_point, most_edge_points)};
    if (!read_vertices(surface, avatar, figure, arena)) return false;
    measure(surface, figure, vertex_count);
    cut_arm_edges(&more, surface, avatar, figure);

    int count = 0;
    for (int v = 0; v < vertex_count + more.count; v++) {
        const mari_skin_point *point =
            v < vertex_count ? &surface->vertices[v] : &more.of[v - vertex_count];
        int part = v < vertex_count ? surface->parts[v] : point->bones[0];
        if (part == MARI_PART_LOOSE) continue;
        float spacing = mari_bone_is_foot(part) ? sole_spacing : body_spacing;
        mari_vec3 at = point->t_at;
        keyed[count++] = (keyed_vertex){mari_grid_key(part, at, patch_side * surface->size),
                                        mari_grid_key(0, at, spacing * surface->size), v,
                                        (mari_bone)part, point};
    }
    mari_sort(keyed, (size_t)count, sizeof *keyed, compare_keyed);
    for (int i = 0; i < count; i++) {
        if (i == 0 || keyed[i].patch != keyed[i - 1].patch) {
            surface->patches[surface->patch_count++] =
                (mari_patch){keyed[i].bone, .first_point = surface->point_count};
        } else if (keyed[i].cell == keyed[i - 1].cell) {
            continue;
        }
        surface->points[surface->point_count++] = *keyed[i].point;
        surface->patches[surface->patch_count - 1].point_count++;
    }
    return index_patches(surface, figure, arena);
}
