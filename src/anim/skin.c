/* A frame of skinning: what is derived from the palette, the morph targets, and the kernels. */
#include "anim/skin.h"
#include "math/geometry.h"
#include <assert.h>
#include <string.h>

static mari_skin_function *const builds[] = MARI_KERNEL_TABLE(mari_skin_blocks);

mari_skin_options mari_skin_defaults(void)
{
    return (mari_skin_options){.method = MARI_SKINNING_LINEAR, .unit_directions = true};
}

void mari_skin_palette(mari_mat34 *palette, const mari_skin *skin, const mari_mat34 *model)
{
    for (int bind = 0; bind < skin->bind_count; bind++) {
        palette[bind] = mari_mat34_mul(model[skin->bind_joints[bind]], skin->joint_from_mesh[bind]);
    }
}

/* The scratch memory holds the terms of each bind, then each attribute of the morphed blocks. */
size_t mari_skin_scratch_size(const mari_skin *skin)
{
    return (size_t)skin->bind_count * sizeof(mari_skin_terms) +
           (size_t)skin->morph_slot_count * MARI_SKIN_ATTRIBUTE_COUNT * sizeof(mari_skin_vectors);
}

/* The inverse transpose, at the size of `matrix` itself: the two agree under a uniform scale, and
 * a flattened matrix still has one. */
static mari_mat34 normal_matrix(mari_mat34 matrix)
{
    mari_vec3 cofactors[3];
    float size_sq = 0.0f, cofactor_size_sq = 0.0f;
    for (int i = 0; i < 3; i++) {
        mari_vec3 column = mari_mat34_column(matrix, i);
        cofactors[i] = mari_vec3_cross(mari_mat34_column(matrix, (i + 1) % 3),
                                       mari_mat34_column(matrix, (i + 2) % 3));
        size_sq += mari_vec3_dot(column, column);
        cofactor_size_sq += mari_vec3_dot(cofactors[i], cofactors[i]);
    }
    if (!(cofactor_size_sq > 1e-30f)) return matrix;
    float factor = copysignf(sqrtf(size_sq / cofactor_size_sq), mari_mat34_determinant(matrix));
    for (int i = 0; i < 3; i++) {
        matrix.m[0][i] = cofactors[i].x * factor;
        matrix.m[1][i] = cofactors[i].y * factor;
        matrix.m[2][i] = cofactors[i].z * factor;
    }
    return matrix;
}

static void set_moment(mari_skin_terms *terms, mari_mat34 matrix, mari_quat rotation)
{
    memcpy(terms->rotation, &rotation, sizeof terms->rotation);
    for (int i = 0; i < 4; i++) {
        mari_vec3 column = mari_mat34_column(matrix, i);
        mari_quat moment = mari_quat_mul((mari_quat){column.x, column.y, column.z, 0.0f}, rotation);
        terms->moment[0][i] = moment.x;
        terms->moment[1][i] = moment.y;
        terms->moment[2][i] = moment.z;
        terms->moment[3][i] = moment.w;
    }
}

static void derive_terms(mari_skin_terms *terms, mari_mat34 matrix, mari_skin_options options)
{
    if (options.method == MARI_SKINNING_DUAL_QUATERNION) {
        mari_quat rotation = mari_transform_from_mat34(matrix).rotation;
        set_moment(terms, matrix, rotation);
        if (!options.uneven_scale) return;
        mari_transform back = mari_transform_identity();
        back.rotation = mari_quat_inverse(rotation);
        matrix = mari_mat34_mul(mari_mat34_from_transform(back), matrix);
    }
    terms->tangent_matrix = matrix;
    terms->normal_matrix = normal_matrix(matrix);
}

static void add_quad(float *restrict lanes, const float *restrict deltas, float weight)
{
    for (int i = 0; i < MARI_SKIN_QUAD; i++) lanes[i] += deltas[i] * weight;
}

static void add_morph(mari_skin_vectors *slots, const mari_skin_morph *morph,
                      const mari_skin_deltas *deltas, float weight)
{
    for (int i = 0; i < morph->quad_count; i++) {
        mari_skin_vectors *slot = &slots[morph->places[i] / MARI_SKIN_BLOCK];
        uint32_t lane = morph->places[i] % MARI_SKIN_BLOCK;
        add_quad(slot->x.lanes + lane, deltas[i].x, weight);
        add_quad(slot->y.lanes + lane, deltas[i].y, weight);
        add_quad(slot->z.lanes + lane, deltas[i].z, weight);
    }
}

/* Returns `slots`, filled, or NULL when no target moves the attribute. */
static const mari_skin_vectors *morph_attribute(mari_skin_vectors *slots, const mari_skin *skin,
                                                int attribute, const float *weights)
{
    bool moved = false;
    for (int i = 0; i < skin->morph_count; i++) {
        const mari_skin_deltas *deltas = skin->morphs[i].deltas[attribute];
        if (weights[i] == 0.0f || !deltas) continue;
        for (int slot = 0; !moved && slot < skin->morph_slot_count; slot++) {
            slots[slot] = skin->rest[attribute][skin->morph_blocks[slot]];
        }
        moved = true;
        add_morph(slots, &skin->morphs[i], deltas, weights[i]);
    }
    return moved ? slots : NULL;
}

/* Kernels write whole blocks, and the caller's arrays end within this one. */
static void run_last_block(mari_vertices out, const mari_skin_job *job, int block)
{
    mari_vec3 positions[MARI_SKIN_BLOCK], normals[MARI_SKIN_BLOCK];
    mari_vec4 tangents[MARI_SKIN_BLOCK];
    mari_vertices spare = {positions, out.normals ? normals : NULL, out.tangents ? tangents : NULL};
    builds[job->skin->simd](spare, job, block, block + 1);
    int first = block * MARI_SKIN_BLOCK;
    size_t count = (size_t)(job->skin->vertex_count - first);
    memcpy(out.positions + first, positions, count * sizeof *positions);
    if (out.normals) memcpy(out.normals + first, normals, count * sizeof *normals);
    if (out.tangents) memcpy(out.tangents + first, tangents, count * sizeof *tangents);
}

void mari_skin_run(mari_vertices out, const mari_skin *skin, const mari_mat34 *palette,
                   const float *morph_weights, const mari_skin_options *options, void *scratch)
{
    if (skin->vertex_count == 0) return;
    assert(out.positions && scratch);
    if (!skin->rest[MARI_SKIN_NORMAL]) out.normals = NULL;
    if (!skin->rest[MARI_SKIN_TANGENT]) out.tangents = NULL;

    mari_skin_terms *terms = scratch;
    mari_skin_job job = {.skin = skin, .palette = palette, .terms = terms, .options = *options};
    if (options->method == MARI_SKINNING_DUAL_QUATERNION || options->uneven_scale) {
        for (int i = 0; i < skin->bind_count; i++) {
            if (skin->bind_is_used[i]) derive_terms(&terms[i], palette[i], *options);
        }
    }
    const bool wanted[MARI_SKIN_ATTRIBUTE_COUNT] = {true, out.normals, out.tangents};
    mari_skin_vectors *slots = (void *)(terms + skin->bind_count);
    for (int i = 0; morph_weights && i < MARI_SKIN_ATTRIBUTE_COUNT; i++) {
        if (wanted[i]) job.morphed[i] = morph_attribute(slots, skin, i, morph_weights);
        slots += skin->morph_slot_count;
    }

    int whole_blocks = skin->vertex_count / MARI_SKIN_BLOCK;
    builds[skin->simd](out, &job, 0, whole_blocks);
    if (whole_blocks < skin->block_count) run_last_block(out, &job, whole_blocks);
}
