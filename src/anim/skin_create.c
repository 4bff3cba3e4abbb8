/* Checking a skin's description and laying it out in blocks. */
#include "anim/skin.h"
#include "math/geometry.h"
#include <limits.h>

enum {
    max_block_binds = MARI_SKIN_BLOCK * MARI_SKIN_MAX_INFLUENCES,
    max_vertices = INT_MAX / max_block_binds * MARI_SKIN_BLOCK /* so that rows count in an int */
};

static bool check_counts(const mari_skin_desc *desc, mari_error *error)
{
    if (desc->vertex_count < 0 || desc->bind_count < 0 || desc->morph_count < 0) {
        return mari_fail(error, MARI_ERROR_INVALID, "a count in the skin is negative");
    }
    if (desc->vertex_count > max_vertices) {
        return mari_fail(error, MARI_ERROR_LIMIT,
                         "the skin has %d vertices; split it into parts with fewer than %d",
                         desc->vertex_count, max_vertices);
    }
    if (desc->influence_count < 1 || desc->influence_count > MARI_SKIN_MAX_INFLUENCES) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "the skin has %d influences for each vertex, but it must have 1 to %d",
                         desc->influence_count, MARI_SKIN_MAX_INFLUENCES);
    }
    if ((desc->vertex_count > 0 && !(desc->positions && desc->binds && desc->weights)) ||
        (desc->bind_count > 0 && !(desc->bind_joints && desc->joint_from_mesh)) ||
        (desc->morph_count > 0 && !desc->morphs)) {
        return mari_fail(error, MARI_ERROR_INVALID,
                         "an array of the skin is NULL; only normals and tangents may be NULL");
    }
    return true;
}

static bool check_binds(const mari_skin_desc *desc, mari_error *error)
{
    for (int bind = 0; bind < desc->bind_count; bind++) {
        int joint = desc->bind_joints[bind];
        if (joint >= 0 && joint < desc->joint_count) continue;
        return mari_fail(error, MARI_ERROR_INVALID,
                         "bind %d of a skin names joint %d, but joint_count is %d", bind, joint,
                         desc->joint_count);
    }
    return true;
}

static bool check_morphs(const mari_skin_desc *desc, mari_error *error)
{
    for (int index = 0; index < desc->morph_count; index++) {
        const mari_morph *morph = &desc->morphs[index];
        if (morph->delta_count < 0 ||
            (morph->delta_count > 0 && !(morph->vertices && morph->position_deltas))) {
            return mari_fail(error, MARI_ERROR_INVALID,
                             "morph target %d lacks its count, vertices or position deltas", index);
        }
        for (int i = 0; i < morph->delta_count; i++) {
            if (morph->vertices[i] < (uint32_t)desc->vertex_count) continue;
            return mari_fail(error, MARI_ERROR_INVALID,
                             "morph target %d moves vertex %lu, but the skin has %d", index,
                             (unsigned long)morph->vertices[i], desc->vertex_count);
        }
    }
    return true;
}

/* Where `bind` is in a rising list, or where it belongs. */
static int find_bind(const uint16_t *binds, int count, uint16_t bind)
{
    int at = 0;
    while (at < count && binds[at] < bind) at++;
    return at;
}

/* Adds `bind` to a rising list unless it is there, and returns the new count. */
static int insert_bind(uint16_t *binds, int count, uint16_t bind)
{
    int at = find_bind(binds, count, bind);
    if (at < count && binds[at] == bind) return count;
    for (int i = count; i > at; i--) binds[i] = binds[i - 1];
    binds[at] = bind;
    return count + 1;
}

static bool read_influences(mari_skin_influences *set, const mari_skin_desc *desc, int vertex,
                            mari_error *error)
{
    const uint16_t *binds = desc->binds + (size_t)vertex * (size_t)desc->influence_count;
    const float *weights = desc->weights + (size_t)vertex * (size_t)desc->influence_count;
    float sum = 0.0f;
    set->vertex = vertex;
    for (int i = 0; i < desc->influence_count; i++) {
        if (weights[i] == 0.0f) continue;
        if (binds[i] >= desc->bind_count) {
            return mari_fail(error, MARI_ERROR_INVALID,
                             "vertex %d of a skin uses bind %d, but there are %d", vertex, binds[i],
                             desc->bind_count);
        }
        sum += weights[i] > 0.0f ? weights[i] : NAN;
        set->count = insert_bind(set->binds, set->count, binds[i]);
    }
    if (!(sum > 0.0f && isfinite(sum))) {
        return mari_fail(
            error, MARI_ERROR_INVALID,
            "the weights of vertex %d in the skin must be finite, not negative, and not all 0",
            vertex);
    }
    for (int i = 0; i < desc->influence_count; i++) {
        if (weights[i] == 0.0f) continue;
        set->weights[find_bind(set->binds, set->count, binds[i])] += weights[i] / sum;
    }
    return true;
}

/* The vertices in the order of the output. */
static const mari_skin_influences *order_vertices(mari_arena *arena, const mari_skin_desc *desc,
                                                  mari_error *error)
{
    mari_skin_influences *vertices = MARI_NEW(arena, mari_skin_influences, desc->vertex_count);
    if (!mari_arena_check(arena, error)) return NULL;
    for (int vertex = 0; vertex < desc->vertex_count; vertex++) {
        if (!read_influences(&vertices[vertex], desc, vertex, error)) return NULL;
    }
    if (desc->keep_order) return vertices;
    vertices = mari_skin_cluster(arena, vertices, desc->vertex_count, desc->bind_count);
    return mari_arena_check(arena, error) ? vertices : NULL;
}

static const mari_skin_influences *in_lane(const mari_skin *skin,
                                           const mari_skin_influences *ordered, int block, int lane)
{
    return &ordered[mari_min_int(block * MARI_SKIN_BLOCK + lane, skin->vertex_count - 1)];
}

static int list_block_binds(uint16_t *binds, const mari_skin *skin,
                            const mari_skin_influences *ordered, int block)
{
    int count = 0;
    for (int lane = 0; lane < MARI_SKIN_BLOCK; lane++) {
        const mari_skin_influences *set = in_lane(skin, ordered, block, lane);
        for (int i = 0; i < set->count; i++) count = insert_bind(binds, count, set->binds[i]);
    }
    return count;
}

static void fill_block_weights(mari_skin *skin, const mari_skin_influences *ordered, int index)
{
    const mari_skin_block *block = &skin->blocks[index];
    uint16_t *binds = skin->block_binds + block->first_bind;
    mari_skin_row *rows = skin->weights + block->first_weight;
    list_block_binds(binds, skin, ordered, index);
    for (int i = 0; i < block->bind_count; i++) skin->bind_is_used[binds[i]] = true;
    for (int lane = 0; lane < MARI_SKIN_BLOCK; lane++) {
        const mari_skin_influences *set = in_lane(skin, ordered, index, lane);
        for (int i = 0; i < set->count; i++) {
            rows[find_bind(binds, block->bind_count, set->binds[i])].lanes[lane] =
                set->count == 1 ? 1.0f : set->weights[i];
        }
    }
}

static bool lay_out_weights(mari_skin *skin, const mari_skin_influences *ordered)
{
    skin->blocks = MARI_NEW(&skin->arena, mari_skin_block, skin->block_count);
    if (!skin->blocks) return false;
    int bind_total = 0, row_total = 1;
    for (int block = 0; block < skin->block_count; block++) {
        uint16_t binds[max_block_binds] = {0};
        int count = list_block_binds(binds, skin, ordered, block);
        skin->blocks[block] =
            (mari_skin_block){bind_total, count, count > 1 ? row_total : 0, MARI_NONE};
        bind_total += count;
        if (count > 1) row_total += count;
    }
    skin->block_binds = MARI_NEW(&skin->arena, uint16_t, bind_total);
    skin->weights = MARI_NEW(&skin->arena, mari_skin_row, row_total);
    skin->bind_is_used = MARI_NEW(&skin->arena, bool, skin->bind_count);
    if (!skin->block_binds || !skin->weights || !skin->bind_is_used) return false;
    for (int block = 0; block < skin->block_count; block++) {
        fill_block_weights(skin, ordered, block);
    }
    return true;
}

static void set_lane(mari_skin_vectors *vectors, int lane, mari_vec3 value)
{
    vectors->x.lanes[lane] = value.x;
    vectors->y.lanes[lane] = value.y;
    vectors->z.lanes[lane] = value.z;
}

static void fill_lane(mari_skin *skin, const mari_skin_desc *desc, int block, int lane, int vertex)
{
    set_lane(&skin->rest[MARI_SKIN_POSITION][block], lane, desc->positions[vertex]);
    if (desc->normals) set_lane(&skin->rest[MARI_SKIN_NORMAL][block], lane, desc->normals[vertex]);
    if (!desc->tangents) return;
    mari_vec4 t = desc->tangents[vertex];
    set_lane(&skin->rest[MARI_SKIN_TANGENT][block], lane, (mari_vec3){t.x, t.y, t.z});
    skin->bitangent_signs[block].lanes[lane] = t.w;
}

static bool lay_out_vertices(mari_skin *skin, const mari_skin_desc *desc,
                             const mari_skin_influences *ordered)
{
    const bool given[MARI_SKIN_ATTRIBUTE_COUNT] = {true, desc->normals, desc->tangents};
    for (int i = 0; i < MARI_SKIN_ATTRIBUTE_COUNT; i++) {
        if (given[i]) skin->rest[i] = MARI_NEW(&skin->arena, mari_skin_vectors, skin->block_count);
    }
    if (desc->tangents) {
        skin->bitangent_signs = MARI_NEW(&skin->arena, mari_skin_row, skin->block_count);
    }
    skin->places = MARI_NEW(&skin->arena, uint32_t, skin->vertex_count);
    if (skin->arena.failure != MARI_OK) return false;
    for (int i = 0; i < skin->vertex_count; i++) skin->places[ordered[i].vertex] = (uint32_t)i;
    for (int block = 0; block < skin->block_count; block++) {
        for (int lane = 0; lane < MARI_SKIN_BLOCK; lane++) {
            fill_lane(skin, desc, block, lane, in_lane(skin, ordered, block, lane)->vertex);
        }
    }
    return true;
}

/* Gives the block a slot if it has none. */
static uint32_t morph_place(mari_skin *skin, uint32_t place)
{
    mari_skin_block *block = &skin->blocks[place / MARI_SKIN_BLOCK];
    if (block->morph_slot == MARI_NONE) {
        block->morph_slot = skin->morph_slot_count++;
        skin->morph_blocks[block->morph_slot] = (int)(place / MARI_SKIN_BLOCK);
    }
    return (uint32_t)block->morph_slot * MARI_SKIN_BLOCK + place % MARI_SKIN_BLOCK;
}

static mari_skin_deltas *gather_deltas(mari_skin *skin, const mari_morph *given,
                                       const mari_vec3 *deltas, int quad_count, const int *entries)
{
    mari_skin_deltas *quads = MARI_NEW(&skin->arena, mari_skin_deltas, quad_count);
    for (int i = 0; quads && i < given->delta_count; i++) {
        uint32_t place = skin->places[given->vertices[i]];
        mari_skin_deltas *quad = &quads[entries[place / MARI_SKIN_QUAD] - 1];
        quad->x[place % MARI_SKIN_QUAD] += deltas[i].x;
        quad->y[place % MARI_SKIN_QUAD] += deltas[i].y;
        quad->z[place % MARI_SKIN_QUAD] += deltas[i].z;
    }
    return quads;
}

/* Meanwhile `entries` holds, for each quad of the mesh, 1 + its number in the target. It is all
 * zeros before and after. */
static bool lay_out_morph(mari_skin_morph *morph, mari_skin *skin, const mari_morph *given,
                          int *entries)
{
    for (int i = 0; i < given->delta_count; i++) {
        int *entry = &entries[skin->places[given->vertices[i]] / MARI_SKIN_QUAD];
        if (*entry == 0) *entry = ++morph->quad_count;
    }
    const mari_vec3 *deltas[MARI_SKIN_ATTRIBUTE_COUNT] = {
        given->position_deltas, given->normal_deltas, given->tangent_deltas};
    for (int i = 0; i < MARI_SKIN_ATTRIBUTE_COUNT; i++) {
        if (!deltas[i] || !skin->rest[i]) continue;
        morph->deltas[i] = gather_deltas(skin, given, deltas[i], morph->quad_count, entries);
    }
    morph->places = MARI_NEW(&skin->arena, uint32_t, morph->quad_count);
    if (!morph->places) return false;
    for (int i = 0; i < given->delta_count; i++) {
        uint32_t quad = skin->places[given->vertices[i]] / MARI_SKIN_QUAD;
        if (entries[quad] == 0) continue;
        morph->places[entries[quad] - 1] = morph_place(skin, quad * MARI_SKIN_QUAD);
        entries[quad] = 0;
    }
    return true;
}

static bool lay_out_morphs(mari_skin *skin, const mari_skin_desc *desc)
{
    skin->morph_count = desc->morph_count;
    if (desc->morph_count == 0) return true;
    skin->morphs = MARI_NEW(&skin->arena, mari_skin_morph, desc->morph_count);
    skin->morph_blocks = MARI_NEW(&skin->arena, int, skin->block_count);
    int *entries = MARI_NEW(&skin->arena, int, skin->block_count *MARI_SKIN_QUADS);
    if (!skin->morphs || !skin->morph_blocks || !entries) return false;
    for (int i = 0; i < desc->morph_count; i++) {
        if (!lay_out_morph(&skin->morphs[i], skin, &desc->morphs[i], entries)) return false;
    }
    return true;
}

static mari_skin *lay_out(const mari_skin_desc *desc, const mari_skin_influences *ordered,
                          const mari_allocator *allocator, mari_error *error)
{
    mari_skin skin = {.arena = mari_arena_begin(allocator, SIZE_MAX),
                      .simd = mari_simd_choose(),
                      .vertex_count = desc->vertex_count,
                      .block_count = (desc->vertex_count + MARI_SKIN_BLOCK - 1) / MARI_SKIN_BLOCK,
                      .bind_count = desc->bind_count};
    mari_skin *home = MARI_NEW(&skin.arena, mari_skin, 1);
    skin.bind_joints = MARI_COPY(&skin.arena, int, desc->bind_joints, desc->bind_count);
    skin.joint_from_mesh =
        MARI_COPY(&skin.arena, mari_mat34, desc->joint_from_mesh, desc->bind_count);
    if (home && lay_out_weights(&skin, ordered) && lay_out_vertices(&skin, desc, ordered) &&
        lay_out_morphs(&skin, desc) && skin.arena.failure == MARI_OK) {
        *home = skin;
        return home;
    }
    mari_arena_explain(&skin.arena, error);
    mari_arena_release(&skin.arena);
    return NULL;
}

mari_skin *mari_skin_create(const mari_skin_desc *desc, const mari_allocator *allocator,
                            mari_error *error)
{
    if (!check_counts(desc, error) || !check_binds(desc, error) || !check_morphs(desc, error)) {
        return NULL;
    }
    mari_arena temporary = mari_arena_begin(allocator, SIZE_MAX);
    const mari_skin_influences *ordered = order_vertices(&temporary, desc, error);
    mari_skin *skin = ordered ? lay_out(desc, ordered, allocator, error) : NULL;
    mari_arena_release(&temporary);
    return skin;
}

void mari_skin_destroy(mari_skin *skin)
{
    if (skin) mari_arena_release(&skin->arena);
}

int mari_skin_vertex_count(const mari_skin *skin)
{
    return skin->vertex_count;
}

int mari_skin_bind_count(const mari_skin *skin)
{
    return skin->bind_count;
}

int mari_skin_morph_count(const mari_skin *skin)
{
    return skin->morph_count;
}

const uint32_t *mari_skin_places(const mari_skin *skin)
{
    return skin->places;
}
