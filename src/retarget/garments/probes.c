/* Scatters probes over hair and clothes. Lengths are metres on a person of ordinary size. */
#include "retarget/garments/probes.h"

#include "anim/humanoid.h"
#include "base/sort.h"
#include "body/parts.h"
#include "body/scatter.h"
#include "body/surface.h"
#include "retarget/passes/hair_webs.h"

/* There is one probe in each cube of a grid; in hair, one for each chain. */
static const float skirt_spacing = 0.04f, hair_spacing = 0.03f;

/* The gaps that are kept. A skirt's is enough that a thigh does not show between its probes. */
static const float skirt_gap = 0.009f, hair_gap = 0.004f;

/* What rests nearer than that may sink this much further, so that it is not held fast. */
static const float skirt_slack = 0.001f, hair_slack = 0.004f;

/* Hair that swinging bones move less than this is part of the head. */
static const float least_swing = 0.15f;

/* A hand presses a skirt in by up to this, and by this share of the cloth's length above it. */
static const float most_give = 0.028f, give_share = 0.2f;

static const float cluster_side = 0.1f;
enum { most_cuts = 24, table_bits = 14, most_probes = 1 << (table_bits - 1) };

/* The best point so far in one cube of the grid. */
typedef struct cell {
    uint64_t key; /* 0 while it is empty */
    int group;    /* 0 for a skirt, or 1 + a chain */
    float score;
    const mari_mesh *mesh;
    const uint32_t *indices;
    float shares[3];
    mari_vec3 at, facing;
} cell;

typedef struct scatterer {
    mari_garments *garments;
    const mari_avatar *avatar;
    const mari_garment_source *source;
    int *groups;     /* for each vertex, as a cell has it, or MARI_NONE */
    uint16_t *table; /* an open hash table of the numbers of cells, from 1 */
    cell *cells;
    int cell_count, cell_capacity;
    mari_arena *scratch;
} scatterer;

float mari_garments_usual_gap(const mari_garments *garments, int probe)
{
    return (probe < garments->skirt_probe_count ? skirt_gap : hair_gap) * garments->hulls.size;
}

static int slot_of_bind(const scatterer *s, int bind)
{
    return s->source->slot_of_joint[s->avatar->binds[bind].joint];
}

/* A skirt includes what no bone swings: its waistband, or all of a skirt that has no springs. */
static int group_of_vertex(const scatterer *s, const mari_mesh *mesh, int vertex)
{
    const mari_garments *garments = s->garments;
    size_t first = (size_t)vertex * (size_t)mesh->influence_count;
    int heaviest = MARI_NONE;
    float swing = 0.0f;
    bool is_rigid = true;
    for (size_t k = first; k < first + (size_t)mesh->influence_count && mesh->weights[k] > 0.0f;
         k++) {
        int slot = slot_of_bind(s, mesh->binds[k]);
        is_rigid = is_rigid && !s->source->swings[s->avatar->binds[mesh->binds[k]].joint];
        if (slot >= garments->bone_count) continue;
        if (heaviest == MARI_NONE) heaviest = slot;
        swing += mesh->weights[k];
    }
    if (heaviest != MARI_NONE) {
        const mari_garment_bone *bone = &garments->bones[heaviest];
        return bone->is_skirt ? 0 : swing < least_swing ? MARI_NONE : 1 + bone->chain;
    }
    int joint = s->avatar->binds[mesh->binds[first]].joint;
    return is_rigid && mari_joint_hangs_low(joint, s->avatar) ? 0 : MARI_NONE;
}

static mari_vec3 from_middle(const scatterer *s, mari_vec3 at)
{
    return (mari_vec3){at.x - s->garments->hips.x, 0.0f, at.z - s->garments->hips.z};
}

/* A cube keeps its lowest point, so that hems and tips have probes; in hair, one that is also near
 * the body. */
static void add_sample(scatterer *s, cell sample)
{
    float spacing = (sample.group ? hair_spacing : skirt_spacing) * s->garments->hulls.size;
    sample.key = mari_grid_key(1 + sample.group % 255, sample.at, spacing);
    sample.score = -sample.at.y;
    if (sample.group) sample.score -= mari_vec3_length(from_middle(s, sample.at));
    size_t place = mari_grid_hash(sample.key, table_bits);
    while (s->table[place] && s->cells[s->table[place] - 1].key != sample.key)
        place = (place + 1) % (1u << table_bits);
    if (!s->table[place]) {
        cell *cells = s->cell_count < most_probes
                          ? mari_arena_grow(s->scratch, s->cells, s->cell_count, &s->cell_capacity,
                                            sizeof *cells)
                          : NULL;
        if (!cells) return;
        s->cells = cells;
        s->table[place] = (uint16_t)++s->cell_count;
    }
    cell *kept = &s->cells[s->table[place] - 1];
    mari_vec3 facing = mari_vec3_add(kept->facing, sample.facing);
    if (!kept->key || sample.score > kept->score) *kept = sample;
    kept->facing = facing;
}

static void sample_triangle(scatterer *s, const mari_mesh *mesh, const uint32_t *indices)
{
    mari_vec3 at[3];
    int groups[3];
    for (int k = 0; k < 3; k++) {
        at[k] = s->source->positions[mesh->first_vertex + (int)indices[k]];
        groups[k] = s->groups[mesh->first_vertex + (int)indices[k]];
    }
    if (groups[0] == MARI_NONE && groups[1] == MARI_NONE && groups[2] == MARI_NONE) return;
    for (int k = 0; k < 3; k++) {
        if (!mari_vec3_is_in_reach(at[k])) return;
    }
    float longest = mari_longest_edge(at[0], at[1], at[2]);
    int cuts =
        (int)mari_min(2.0f * longest / (skirt_spacing * s->garments->hulls.size) + 1.0f, most_cuts);
    mari_vec3 facing = mari_vec3_cross(mari_vec3_sub(at[1], at[0]), mari_vec3_sub(at[2], at[0]));
    facing = mari_vec3_scale(facing, copysignf(1.0f / (float)((cuts + 1) * (cuts + 2)),
                                               mari_vec3_dot(facing, from_middle(s, at[0]))));
    for (int i = 0; i <= cuts; i++) {
        for (int j = 0; i + j <= cuts; j++) {
            int k = cuts - i - j, nearest = mari_nearest_corner(i, j, k);
            if (groups[nearest] == MARI_NONE) continue;
            cell sample = {
                .group = groups[nearest],
                .mesh = mesh,
                .indices = indices,
                .shares = {(float)i / (float)cuts, (float)j / (float)cuts, (float)k / (float)cuts},
                .facing = facing};
            for (int c = 0; c < 3; c++)
                sample.at = mari_vec3_add_scaled(sample.at, at[c], sample.shares[c]);
            add_sample(s, sample);
        }
    }
}

static void sample_meshes(scatterer *s)
{
    const mari_avatar *avatar = s->avatar;
    for (const mari_mesh *mesh = avatar->meshes; mesh < avatar->meshes + avatar->mesh_count;
         mesh++) {
        for (int v = 0; v < mesh->vertex_count; v++) {
            bool loose = s->source->parts[mesh->first_vertex + v] == MARI_PART_LOOSE;
            s->groups[mesh->first_vertex + v] = loose ? group_of_vertex(s, mesh, v) : MARI_NONE;
        }
        for (int i = 0; i < mesh->index_count; i += 3) sample_triangle(s, mesh, mesh->indices + i);
    }
}

typedef struct influence {
    int slot;
    float weight;
    mari_vec3 weighted;
} influence;

enum { most_influences = 3 * 8 };

/* Keeps the list in order of weight, with each slot once. */
static void add_influence(influence *list, int *count, influence added)
{
    int at = 0;
    while (at < *count && list[at].slot != added.slot) at++;
    if (at < *count) {
        added.weight += list[at].weight;
        added.weighted = mari_vec3_add(added.weighted, list[at].weighted);
    } else {
        ++*count;
    }
    for (; at > 0 && list[at - 1].weight < added.weight; at--) list[at] = list[at - 1];
    list[at] = added;
}

/* A point of a triangle is a sum over the joints of its corners, just as a vertex is. */
static void skin_probe(mari_probe *probe, const scatterer *s, const cell *sample)
{
    const mari_mesh *mesh = sample->mesh;
    influence list[most_influences] = {{0}};
    int count = 0;
    for (int c = 0; c < 3; c++) {
        size_t first = sample->indices[c] * (size_t)mesh->influence_count;
        mari_vec3 at = s->source->positions[mesh->first_vertex + (int)sample->indices[c]];
        for (size_t k = first; k < first + (size_t)mesh->influence_count; k++) {
            float weight = sample->shares[c] * mesh->weights[k];
            int slot = slot_of_bind(s, mesh->binds[k]);
            if (weight <= 0.0f || slot == MARI_NONE) continue;
            add_influence(list, &count, (influence){slot, weight, mari_vec3_scale(at, weight)});
        }
    }
    probe->slot_count = mari_min_int(count, MARI_PROBE_SLOTS);
    float total = 0.0f;
    for (int k = 0; k < probe->slot_count; k++) total += list[k].weight;
    for (int k = 0; k < probe->slot_count; k++) {
        probe->slots[k] = list[k].slot;
        probe->weights[k] = list[k].weight / total;
        probe->weighted[k] = mari_vec3_scale(list[k].weighted, 1.0f / total);
        probe->at = mari_vec3_add(probe->at, probe->weighted[k]);
    }
}

static int root_of(const mari_garments *garments, int bone)
{
    while (garments->bones[bone].parent < garments->bone_count) bone = garments->bones[bone].parent;
    return bone;
}

static float find_give(const mari_garments *garments, const mari_probe *probe)
{
    float lever = 0.0f;
    for (int k = 0; k < probe->slot_count; k++) {
        if (probe->slots[k] >= garments->bone_count) continue;
        mari_vec3 root = garments->bones[root_of(garments, probe->slots[k])].head;
        lever += probe->weights[k] * mari_max(root.y - probe->at.y, 0.0f);
    }
    return mari_min(give_share * lever, most_give * garments->hulls.size);
}

/* Arms are held out at rest, so hair that they pass through then has no right to be in them. A
 * sleeve has. */
static bool may_rest_inside(const mari_garments *garments, const mari_probe *probe,
                            const mari_hull *hull)
{
    if (mari_bone_region_of(hull->bone) != MARI_REGION_ARM) return true;
    const int *joints = garments->avatar->humanoid.joints;
    int head = joints[MARI_BONE_HEAD];
    return !mari_skeleton_is_under(garments->avatar->skeleton, garments->joints[probe->slots[0]],
                                   head);
}

static void find_gaps(mari_garments *garments)
{
    for (int i = 0; i < garments->hulls.count; i++) {
        const mari_hull *hull = &garments->hulls.of[i];
        mari_mat34 hull_from_rest = mari_mat34_inverse(hull->rest_from_hull);
        for (int p = 0; p < garments->probe_count; p++) {
            mari_probe *probe = &garments->probes[p];
            float usual = mari_garments_usual_gap(garments, p);
            float slack =
                (p < garments->skirt_probe_count ? skirt_slack : hair_slack) * garments->hulls.size;
            mari_vec3 out;
            float gap = mari_hull_gap(&out, hull, mari_mat34_point(hull_from_rest, probe->at),
                                      usual + slack);
            bool is_near = gap - slack < usual && may_rest_inside(garments, probe, hull);
            probe->gaps[i] = is_near ? gap - slack : usual;
            probe->floor_gap = mari_min(probe->at.y, usual);
        }
    }
}

static int compare_cells(const void *left, const void *right)
{
    const cell *a = left, *b = right;
    if (a->group != b->group) return a->group - b->group;
    return (a->key > b->key) - (a->key < b->key);
}

static bool make_probes(scatterer *s, mari_arena *arena)
{
    mari_garments *garments = s->garments;
    garments->probes = MARI_NEW(arena, mari_probe, s->cell_count);
    garments->clusters = MARI_NEW(arena, mari_probe_cluster, s->cell_count);
    cell *cells = MARI_NEW(s->scratch, cell, s->cell_count);
    if (arena->failure || s->scratch->failure) return false;
    for (int i = 0; s->cells && i < 1 << table_bits; i++) {
        if (!s->table[i]) continue;
        cell *kept = &cells[garments->probe_count++];
        *kept = s->cells[s->table[i] - 1];
        kept->key = mari_grid_key(0, kept->at, cluster_side * garments->hulls.size);
    }
    mari_sort(cells, (size_t)s->cell_count, sizeof *cells, compare_cells);
    garments->hem = INFINITY;
    for (int i = 0; i < s->cell_count; i++) {
        mari_probe *probe = &garments->probes[i];
        skin_probe(probe, s, &cells[i]);
        if (i == 0 || compare_cells(&cells[i], &cells[i - 1]) != 0)
            garments->clusters[garments->cluster_count++].first = i;
        garments->clusters[garments->cluster_count - 1].count++;
        if (cells[i].group) continue;
        /* Half of the cloth's own normal: pleats face every way. */
        mari_vec3 radial = mari_vec3_normalize(from_middle(s, probe->at), MARI_AXIS_Z);
        probe->normal = mari_vec3_normalize(
            mari_vec3_add(radial, mari_vec3_normalize(cells[i].facing, radial)), radial);
        probe->give = find_give(garments, probe);
        garments->hem = mari_min(probe->at.y, garments->hem);
        garments->skirt_probe_count = i + 1;
        garments->skirt_cluster_count = garments->cluster_count;
    }
    for (int i = 0; i < garments->cluster_count; i++) {
        mari_probe_cluster *cluster = &garments->clusters[i];
        cluster->radius =
            MARI_CLUSTER_CENTRE(mari_probe, garments->probes + cluster->first, cluster->count, at);
    }
    find_gaps(garments);
    return true;
}

bool mari_garments_scatter_probes(mari_garments *garments, const mari_garment_source *source,
                                  mari_arena *arena)
{
    const mari_avatar *avatar = garments->avatar;
    mari_arena scratch = mari_arena_begin(&arena->allocator, arena->budget);
    scatterer s = {.garments = garments,
                   .avatar = avatar,
                   .source = source,
                   .groups = MARI_NEW(&scratch, int, avatar->vertex_count),
                   .table = MARI_NEW(&scratch, uint16_t, 1 << table_bits),
                   .scratch = &scratch};
    garments->skirt_spacing = skirt_spacing * garments->hulls.size;
    if (!scratch.failure) {
        sample_meshes(&s);
        make_probes(&s, arena);
    }
    if (scratch.failure) arena->failure = scratch.failure;
    if (garments->skirt_probe_count > 0) mari_garments_add_arm_balls(garments, source);
    mari_arena_release(&scratch);
    return !arena->failure;
}
