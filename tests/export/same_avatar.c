#include "export/same_avatar.h"

#include "base/buffer.h"
#include "export/fixture.h"
#include "export/vrm0.h"
#include "formats/gltf/names.h"
#include "harness/harness.h"
#include <stdlib.h>

static const float metres = 1e-4f, slight = 1e-4f;

/* The two may number their joints differently, and 0.x gives them other axes. */
typedef struct pair {
    const mari_avatar *a, *b;
    bool is_vrm0;
} pair;

static mari_vec3 in_model(const mari_avatar *avatar, int joint, mari_vec3 point)
{
    return mari_mat34_point(avatar->skeleton->rest_model[joint], point);
}

static void same_point(pair both, int joint_a, mari_vec3 a, int joint_b, mari_vec3 b)
{
    assert_vec3_near(in_model(both.a, joint_a, a), in_model(both.b, joint_b, b), metres);
}

static void same_joint(pair both, int a, int b)
{
    assert_int_equal(a == MARI_NONE, b == MARI_NONE);
    if (a != MARI_NONE) same_point(both, a, MARI_VEC3_ZERO, b, MARI_VEC3_ZERO);
}

static void same_floats(const void *a, const void *b, int count)
{
    for (int i = 0; i < count; i++)
        assert_near(((const float *)a)[i], ((const float *)b)[i], slight);
}

/* Corner by corner, with every morph target half on, since vertices may be renumbered. */
static void same_triangles(pair both)
{
    const mari_avatar *avatars[] = {both.a, both.b};
    mari_vec3 *skins[2];
    for (int i = 0; i < 2; i++) {
        mari_take *take = mari_take_create(avatars[i], "", 1, 30.0f, NULL);
        require(take);
        for (int morph = 0; morph < avatars[i]->morph_count; morph++) take->morphs[morph] = 0.5f;
        skins[i] = fixture_skin(take, 0);
        mari_take_destroy(take);
    }
    require(both.a->mesh_count == both.b->mesh_count &&
            both.a->vertex_count == both.b->vertex_count);
    for (int m = 0; m < both.a->mesh_count; m++) {
        const mari_mesh *a = &both.a->meshes[m], *b = &both.b->meshes[m];
        require(a->index_count == b->index_count && a->morph_count == b->morph_count);
        for (int i = 0; i < a->index_count; i++) {
            assert_vec3_near(skins[0][a->first_vertex + (int)a->indices[i]],
                             skins[1][b->first_vertex + (int)b->indices[i]], metres);
            if (a->uvs[0]) same_floats(&a->uvs[0][a->indices[i]], &b->uvs[0][b->indices[i]], 2);
        }
    }
    free(skins[0]);
    free(skins[1]);
}

static void same_texture(pair both, const mari_texture_use *a, const mari_texture_use *b)
{
    require(b->texture != MARI_NONE);
    mari_bytes file_a = both.a->images[both.a->textures[a->texture].image].file;
    mari_bytes file_b = both.b->images[both.b->textures[b->texture].image].file;
    require(file_a.size == file_b.size);
    assert_memory_equal(file_a.data, file_b.data, file_a.size);
    assert_int_equal(both.a->textures[a->texture].wrap_u, both.b->textures[b->texture].wrap_u);
    if (!both.is_vrm0) same_floats(&a->offset, &b->offset, 6);
}

static void same_material(pair both, const mari_material *a, const mari_material *b)
{
    assert_int_equal(a->shading, b->shading);
    assert_int_equal(a->alpha_mode, b->alpha_mode);
    assert_int_equal(a->double_sided, b->double_sided);
    same_floats(&a->base_color, &b->base_color, 4);
    same_floats(&a->emission, &b->emission, 3);
    for (int slot = 0; slot < MARI_SLOT_COUNT; slot++) {
        if (a->slots[slot].texture == MARI_NONE) continue;
        if (!both.is_vrm0 || slot != MARI_SLOT_SHADING_SHIFT)
            same_texture(both, &a->slots[slot], &b->slots[slot]);
    }
    if (a->shading != MARI_SHADING_MTOON) return;
    assert_int_equal(a->mtoon.outline_mode, b->mtoon.outline_mode);
    for (const mari_gltf_field *field = mari_vrm_mtoon_numbers; field->key; field++) {
        bool unused =
            field->offset == offsetof(mari_mtoon, outline_width) && !a->mtoon.outline_mode;
        if (both.is_vrm0 && (unused || field->offset == offsetof(mari_mtoon, matcap_color)))
            continue;
        same_floats((const char *)&a->mtoon + field->offset,
                    (const char *)&b->mtoon + field->offset, field->width);
    }
}

static void same_expression(pair both, const mari_expression *a)
{
    int found = mari_avatar_find_expression(both.b, a->name);
    require(found != MARI_NONE);
    const mari_expression *b = &both.b->expressions[found];
    assert_int_equal(a->binary, b->binary);
    require(a->morph_bind_count == b->morph_bind_count);
    for (int i = 0; i < a->morph_bind_count; i++) {
        assert_int_equal(a->morph_binds[i].morph, b->morph_binds[i].morph);
        assert_near(a->morph_binds[i].weight, b->morph_binds[i].weight, slight);
    }
    for (int i = 0; i < a->material_bind_count; i++) {
        const mari_material_bind *wanted = &a->material_binds[i], *got = b->material_binds;
        if (both.is_vrm0 && wanted->value == MARI_MATERIAL_MATCAP_COLOR) continue;
        const mari_material_bind *end = got + b->material_bind_count;
        while (got < end && (got->material != wanted->material || got->value != wanted->value))
            got++;
        require(got < end);
        same_floats(&wanted->target, &got->target, 4);
    }
    if (!both.is_vrm0) assert_memory_equal(a->overrides, b->overrides, sizeof a->overrides);
}

static mari_vec3 tail_in_model(const mari_avatar *avatar, const mari_spring_bone *bone)
{
    if (bone->tail_joint == MARI_NONE) return in_model(avatar, bone->joint, bone->tail);
    return in_model(avatar, bone->tail_joint, MARI_VEC3_ZERO);
}

static void same_colliders(pair both, const mari_spring_chain *a, const mari_spring_chain *b)
{
    int next = 0;
    for (int i = 0; i < a->collider_count; i++) {
        const mari_collider *wanted = &both.a->springs.colliders[a->colliders[i]];
        if (both.is_vrm0 && (wanted->inside || wanted->shape == MARI_COLLIDER_PLANE)) continue;
        require(next < b->collider_count);
        const mari_collider *got = &both.b->springs.colliders[b->colliders[next++]];
        same_point(both, wanted->joint, wanted->offset, got->joint, got->offset);
        assert_near(wanted->radius, got->radius, metres);
        if (both.is_vrm0) {
            next += wanted->shape == MARI_COLLIDER_CAPSULE;
            continue;
        }
        assert_true(wanted->shape == got->shape && wanted->inside == got->inside);
        if (wanted->shape == MARI_COLLIDER_CAPSULE) same_floats(&wanted->tail, &got->tail, 3);
        if (wanted->shape == MARI_COLLIDER_PLANE) same_floats(&wanted->normal, &got->normal, 3);
    }
    assert_int_equal(next, b->collider_count);
}

static void same_spring_bone(pair both, const mari_spring_chain *chain, const mari_spring_bone *a)
{
    int joint = mari_skeleton_find(both.b->skeleton, both.a->skeleton->names[a->joint]);
    for (int i = 0; i < both.b->springs.chain_count; i++) {
        const mari_spring_chain *other = &both.b->springs.chains[i];
        for (const mari_spring_bone *b = other->bones; b < other->bones + other->bone_count; b++) {
            if (b->joint != joint) continue;
            same_joint(both, chain->center_joint, other->center_joint);
            same_colliders(both, chain, other);
            if (both.is_vrm0 && a != chain->bones) return;
            assert_vec3_near(tail_in_model(both.a, a), tail_in_model(both.b, b), metres);
            same_floats(&a->stiffness, &b->stiffness, 7);
            if (both.is_vrm0) return;
            assert_int_equal(a->limit.kind, b->limit.kind);
            if (a->limit.kind) same_floats(&a->limit.angle, &b->limit.angle, 6);
            return;
        }
    }
    fail_msg("%s does not swing", both.a->skeleton->names[a->joint]);
}

static void same_constraints(pair both)
{
    require(both.a->constraint_count == both.b->constraint_count);
    for (int i = 0; i < both.a->constraint_count; i++) {
        const mari_constraint *a = &both.a->constraints[i], *b = both.b->constraints;
        const mari_constraint *end = b + both.b->constraint_count;
        int joint = mari_skeleton_find(both.b->skeleton, both.a->skeleton->names[a->joint]);
        while (b < end && b->joint != joint) b++;
        require(b < end && a->kind == b->kind && a->weight == b->weight);
        same_joint(both, a->source_joint, b->source_joint);
        if (a->kind != MARI_CONSTRAINT_ROTATION) same_floats(&a->axis, &b->axis, 3);
    }
}

static void same_terms(const mari_licence *a, const mari_licence *b)
{
    assert_memory_equal(&a->performer, &b->performer,
                        offsetof(mari_licence, waives_credit) + 1 -
                            offsetof(mari_licence, performer));
    if (a->name && a->name[0]) assert_string_equal(a->name, b->name);
    for (int i = 0; i < a->author_count; i++) assert_string_equal(a->authors[i], b->authors[i]);
}

static void assert_same(const mari_avatar *avatar, mari_buffer *file, bool is_vrm0)
{
    mari_avatar *read = fixture_avatar_from(mari_buffer_bytes(file));
    mari_buffer_release(file);
    pair both = {avatar, read, is_vrm0};
    assert_int_equal(read->format, is_vrm0 ? MARI_AVATAR_VRM0 : MARI_AVATAR_VRM1);
    for (int bone = 0; bone < MARI_BONE_COUNT; bone++)
        same_joint(both, avatar->humanoid.joints[bone], read->humanoid.joints[bone]);
    same_triangles(both);
    for (int i = 0; i < avatar->material_count; i++)
        same_material(both, &avatar->materials[i], &read->materials[i]);
    for (int i = 0; i < avatar->expression_count; i++)
        same_expression(both, &avatar->expressions[i]);
    for (int i = 0; i < avatar->springs.chain_count; i++) {
        const mari_spring_chain *chain = &avatar->springs.chains[i];
        for (int bone = 0; bone < chain->bone_count; bone++)
            same_spring_bone(both, chain, &chain->bones[bone]);
    }
    if (avatar->gaze.kind != MARI_GAZE_NONE) {
        same_point(both, avatar->humanoid.joints[MARI_BONE_HEAD], avatar->gaze.origin_in_head,
                   read->humanoid.joints[MARI_BONE_HEAD], read->gaze.origin_in_head);
        same_floats(&avatar->gaze.inner, &read->gaze.inner, 8);
    }
    if (!is_vrm0) {
        same_constraints(both);
        same_terms(&avatar->licence, &read->licence);
    }
    mari_avatar_destroy(read);
}

void assert_survives_vrm1(const mari_avatar *avatar)
{
    mari_error error;
    mari_buffer file = {0};
    assert_done(mari_export_to_bytes(&file, MARI_EXPORT_VRM, avatar, NULL, 0, NULL, &error), error);
    assert_same(avatar, &file, false);
}

void assert_survives_vrm0(const mari_avatar *avatar)
{
    mari_buffer file = {0};
    vrm0_write(&file, avatar);
    assert_same(avatar, &file, true);
}
