#include "body/hull_members.h"

#include "anim/humanoid.h"
#include "body/parts.h"

/* Skin is part of the hull whose bone weighs most on it, and of any with this share. */
static const float least_share = 0.35f;

/* This share of a hull's area, at each end of an axis, is taken for spikes and trinkets. */
static const float outlier_share = 0.01f;

enum { bins = 32 };

typedef struct finder {
    mari_hull_members *members;
    const mari_hulls *hulls;
    const mari_avatar *avatar;
    const mari_vec3 *positions;
    float areas[MARI_MOST_HULLS][3][bins]; /* along each axis of each box */
} finder;

/* The hull that a joint's skin is part of, or MARI_NONE. Fingers curl, so only their first bones
 * count as hand. */
static int hull_of_part(const mari_hulls *hulls, int part)
{
    if (part == MARI_PART_LOOSE) return MARI_NONE;
    if (mari_bone_region_of((mari_bone)part) == MARI_REGION_FINGERS &&
        mari_bone_region_of(mari_bone_before((mari_bone)part)) == MARI_REGION_FINGERS) {
        return MARI_NONE;
    }
    for (; part != MARI_NONE; part = mari_bone_parent((mari_bone)part)) {
        for (int i = 0; i < hulls->count; i++) {
            if ((int)hulls->of[i].bone == part) return i;
        }
    }
    return MARI_NONE;
}

static uint32_t hulls_of_vertex(const mari_mesh *mesh, int vertex, const int *hull_of_bind)
{
    float shares[MARI_MOST_HULLS] = {0.0f};
    size_t first = (size_t)vertex * (size_t)mesh->influence_count;
    int heaviest = hull_of_bind[mesh->binds[first]];
    uint32_t found = heaviest == MARI_NONE ? 0 : 1u << heaviest;
    for (size_t k = first; k < first + (size_t)mesh->influence_count; k++) {
        int hull = hull_of_bind[mesh->binds[k]];
        if (hull == MARI_NONE) continue;
        shares[hull] += mesh->weights[k];
        if (shares[hull] >= least_share) found |= 1u << hull;
    }
    return found;
}

static void find_boxes(const finder *f)
{
    mari_box whole = MARI_BOX_EMPTY;
    for (int i = 0; i < f->hulls->count; i++) {
        f->members->boxes[i] = MARI_BOX_EMPTY;
        mari_box_grow(&whole, mari_skeleton_rest_place(f->avatar->skeleton, f->hulls->of[i].joint));
    }
    for (int v = 0; v < f->avatar->vertex_count; v++) {
        uint32_t hulls = f->members->of_vertex[v];
        if (hulls) mari_box_grow(&whole, f->positions[v]);
        for (int i = 0; hulls >> i; i++) {
            if (hulls >> i & 1) mari_box_grow(&f->members->boxes[i], f->positions[v]);
        }
    }
    f->members->height = whole.high.y - whole.low.y;
}

static int bin_of(const mari_box *box, int axis, mari_vec3 point)
{
    float low = mari_vec3_part(box->low, axis), high = mari_vec3_part(box->high, axis);
    return (int)mari_clamp(bins * (mari_vec3_part(point, axis) - low) / (high - low), 0.0f,
                           bins - 1.0f);
}

/* Spreads a triangle's area over the bins that it spans, in each hull that has a corner of it. */
static void count_triangle(finder *f, const mari_mesh *mesh, const uint32_t *indices)
{
    const mari_vec3 *positions = f->positions + mesh->first_vertex;
    const uint32_t *members = f->members->of_vertex + mesh->first_vertex;
    uint32_t hulls = members[indices[0]] | members[indices[1]] | members[indices[2]];
    if (!hulls) return;
    mari_vec3 a = positions[indices[0]], b = positions[indices[1]], c = positions[indices[2]];
    mari_box span = {mari_vec3_min(a, mari_vec3_min(b, c)), mari_vec3_max(a, mari_vec3_max(b, c))};
    float area = mari_vec3_length(mari_vec3_cross(mari_vec3_sub(b, a), mari_vec3_sub(c, a)));
    for (int i = 0; hulls >> i && area < INFINITY; i++) {
        for (int axis = 0; (hulls >> i & 1) && axis < 3; axis++) {
            int first = bin_of(&f->members->boxes[i], axis, span.low);
            int last = bin_of(&f->members->boxes[i], axis, span.high);
            float share = area / (float)(last - first + 1);
            for (int bin = first; bin <= last; bin++) f->areas[i][axis][bin] += share;
        }
    }
}

typedef struct bin_range {
    int first, end;
    float area;
} bin_range;

/* The unbroken run of bins that holds the most area. */
static bin_range main_run(const float *areas)
{
    bin_range best = {0, bins, 0.0f}, run = {0, 0, 0.0f};
    for (int bin = 0; bin < bins; bin++) {
        run = areas[bin] > 0.0f ? (bin_range){run.first, bin + 1, run.area + areas[bin]}
                                : (bin_range){bin + 1, bin + 1, 0.0f};
        if (run.area > best.area) best = run;
    }
    return best;
}

static bin_range trimmed(bin_range run, const float *areas)
{
    float spare = outlier_share * run.area, low = 0.0f, high = 0.0f;
    while (run.first + 1 < run.end && (low += areas[run.first]) < spare) run.first++;
    while (run.first + 1 < run.end && (high += areas[run.end - 1]) < spare) run.end--;
    return run;
}

static mari_vec3 corner_at(const mari_box *box, int x, int y, int z)
{
    mari_vec3 share = {(float)x / bins, (float)y / bins, (float)z / bins};
    return mari_vec3_add(box->low, mari_vec3_mul(mari_vec3_sub(box->high, box->low), share));
}

/* Files often leave a stray piece on the wrong bone, such as an earring on the hips. A hull that
 * took it in would fill all the air between. */
static void drop_strays(const finder *f)
{
    bin_range runs[MARI_MOST_HULLS][3];
    for (int i = 0; i < f->hulls->count; i++) {
        for (int axis = 0; axis < 3; axis++) runs[i][axis] = main_run(f->areas[i][axis]);
    }
    for (int v = 0; v < f->avatar->vertex_count; v++) {
        uint32_t *hulls = &f->members->of_vertex[v];
        for (int i = 0; *hulls >> i; i++) {
            for (int axis = 0; (*hulls >> i & 1) && axis < 3; axis++) {
                int bin = bin_of(&f->members->boxes[i], axis, f->positions[v]);
                if (bin < runs[i][axis].first || bin >= runs[i][axis].end) *hulls &= ~(1u << i);
            }
        }
    }
    for (int i = 0; i < f->hulls->count; i++) {
        mari_box *box = &f->members->boxes[i];
        bin_range *run = runs[i];
        if (box->low.x > box->high.x) continue;
        for (int axis = 0; axis < 3; axis++) run[axis] = trimmed(run[axis], f->areas[i][axis]);
        *box = (mari_box){corner_at(box, run[0].first, run[1].first, run[2].first),
                          corner_at(box, run[0].end, run[1].end, run[2].end)};
    }
}

bool mari_hull_members_find(mari_hull_members *members, const mari_hulls *hulls,
                            const mari_avatar *avatar, const mari_vec3 *positions,
                            const uint8_t *parts, mari_arena *arena)
{
    const uint8_t *joint_parts = mari_avatar_joint_parts(arena, avatar);
    int *hull_of_bind = MARI_NEW(arena, int, avatar->bind_count);
    members->of_vertex = MARI_NEW(arena, uint32_t, avatar->vertex_count);
    if (arena->failure) return false;
    for (int i = 0; i < avatar->bind_count; i++)
        hull_of_bind[i] = hull_of_part(hulls, joint_parts[avatar->binds[i].joint]);
    const mari_mesh *end = avatar->meshes + avatar->mesh_count;
    for (const mari_mesh *mesh = avatar->meshes; mesh < end; mesh++) {
        for (int v = 0; v < mesh->vertex_count; v++) {
            int vertex = mesh->first_vertex + v;
            if (parts[vertex] != MARI_PART_LOOSE && mari_vec3_is_in_reach(positions[vertex]))
                members->of_vertex[vertex] = hulls_of_vertex(mesh, v, hull_of_bind);
        }
    }
    finder f = {.members = members, .hulls = hulls, .avatar = avatar, .positions = positions};
    find_boxes(&f);
    for (const mari_mesh *mesh = avatar->meshes; mesh < end; mesh++) {
        for (int i = 0; i < mesh->index_count; i += 3) count_triangle(&f, mesh, mesh->indices + i);
    }
    drop_strays(&f);
    return true;
}
